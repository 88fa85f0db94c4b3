package entities

import (
	"unsafe"

	"abasim.example/abasim/mailbox"
)

// PrefetchEvery is the number of holds that one Prefetch is for.
const PrefetchEvery = 32

// Prefetch reads what the next holds will need, for a caller who comes back after every batch. The reads do not wait
// for each other, so their cache misses overlap. ahead is in reverse order, and not empty.
func (w *World) Prefetch(ahead []mailbox.Due) {
	next := ahead[max(0, len(ahead)-PrefetchEvery):]
	if w.Folds.Len() > w.Tokens.Used() {
		w.touched = touchFolded(next, w.Folds.View(), w.rowsOf(w.Folding.First))
		return
	}
	tokens, sum := w.Tokens.View(), uint32(0)
	if rows := w.rowsOf(w.TokenOf(next[0].Token).Subject); rows.size > 0 {
		sum = touchSubjects(next, tokens, rows)
		next = ahead[max(0, len(ahead)-2*PrefetchEvery):][:len(next)] // a token says where its subject is, so is read a batch earlier
	}
	for _, due := range next {
		if int(due.Token) < len(tokens) {
			sum += uint32(tokens[due.Token].At) + tokens[due.Token].Stamp // both ends, which can lie in two cache lines
		}
	}
	w.touched = sum
}

// rawRows is the rows of a permanent type as memory.
type rawRows struct {
	bytes []byte
	size  uintptr
}

// rowsOf returns the rows of an entity's type, or none if that is not permanent.
func (w *World) rowsOf(e mailbox.Entity) rawRows {
	rows := w.rowTables[e.Type()]
	if rows.table == nil {
		return rawRows{}
	}
	table := (*mailbox.Table[byte])(rows.table).View() // its length counts rows
	return rawRows{unsafe.Slice(unsafe.SliceData(table), uintptr(len(table))*rows.size), rows.size}
}

func (r rawRows) touch(slot uint32) uint32 {
	if at := uintptr(slot) * r.size; at < uintptr(len(r.bytes)) {
		return uint32(r.bytes[at])
	}
	return 0
}

// touchFolded and touchSubjects are not inlined, so that their loops keep everything in registers.
//
//go:noinline
func touchFolded(holds []mailbox.Due, folds []mailbox.Fold, rows rawRows) (sum uint32) {
	for i := range holds {
		if slot := holds[i].Token ^ mailbox.Folded; int(slot) < len(folds) {
			sum += uint32(folds[slot].Stamp) + rows.touch(slot)
		}
	}
	return sum
}

//go:noinline
func touchSubjects(holds []mailbox.Due, tokens []mailbox.Token, rows rawRows) (sum uint32) {
	for i := range holds {
		if id := holds[i].Token; int(id) < len(tokens) {
			sum += rows.touch(tokens[id].Subject.Slot())
		}
	}
	return sum
}
