package entities

import (
	"unsafe"

	"abasim.example/abasim/mailbox"
)

// PrefetchEvery is the number of holds that one Prefetch is for.
const PrefetchEvery = 32

// Prefetch reads what the next holds will need, for a caller who comes back after every batch: the permanent subjects
// of the next batch, whose tokens the last call read, and the tokens of the batch after. The reads do not wait for
// each other, so their cache misses overlap. ahead is in reverse order, and not empty.
func (w *World) Prefetch(ahead []mailbox.Due) {
	tokens, sum := w.Tokens.View(), uint32(0)
	next, later := ahead[max(0, len(ahead)-PrefetchEvery):], ahead[max(0, len(ahead)-2*PrefetchEvery):]
	for _, due := range later[:len(next)] {
		t := &tokens[due.Token]
		sum += uint32(t.At) + t.Stamp // both ends, as a token can lie across two cache lines
	}
	if rows := w.rowTables[tokens[next[0].Token].Subject.Type()]; rows.table != nil {
		table := (*mailbox.Table[byte])(rows.table).View() // its length counts rows
		sum += touchRows(next, tokens, unsafe.Slice(unsafe.SliceData(table), uintptr(len(table))*rows.size), rows.size)
	}
	w.touched = sum
}

// touchRows is not inlined, so that its loop keeps everything in registers.
//
//go:noinline
func touchRows(holds []mailbox.Due, tokens []mailbox.Token, rows []byte, size uintptr) (sum uint32) {
	for _, due := range holds {
		if at := uintptr(tokens[due.Token].Subject.Slot()) * size; at < uintptr(len(rows)) {
			sum += uint32(rows[at])
		}
	}
	return sum
}
