package mailbox

import (
	"math"
	"slices"
)

// Journal remembers every write since it was switched on, so that a partition can go back to a Mark.
type Journal struct {
	writers history[writer]
	written int    // ever, less those undone
	era     uint32 // begins at each mark and rollback; only a row's first write in an era needs remembering
}

// writer keeps the details of its own writes, oldest first.
type writer interface {
	undoLatest()
	forgetOldest()
}

func (j *Journal) note(w writer) {
	j.writers.push(w)
	j.written++
}

// Len returns the number of writes that can still be undone.
func (j *Journal) Len() int { return j.writers.len() }

// Mark is a moment between two instants that a partition can go back to.
type Mark struct {
	written int
	totals  Totals
}

// Now returns the partition's time at the mark.
func (k Mark) Now() Time { return k.totals.Now }

// StartJournal switches journalling on, until the next Reset.
func (m *Mailbox) StartJournal() { m.attach(&Journal{era: 1}) }

// StopJournal switches it off, and forgets it.
func (m *Mailbox) StopJournal() { m.attach(nil) }

func (m *Mailbox) attach(j *Journal) {
	if j == m.journal {
		return
	}
	m.journal = j
	for _, t := range m.tables {
		t.attach(j)
	}
}

// Journal returns the journal, or nil if it is off.
func (m *Mailbox) Journal() *Journal { return m.journal }

// Mark names the present moment. The journal must be on, and no instant under way.
func (m *Mailbox) Mark() Mark {
	m.newEra()
	return Mark{m.journal.written, m.Totals}
}

func (m *Mailbox) newEra() {
	if m.journal.era++; m.journal.era == math.MaxUint32 {
		Failf("the journal has been on for more than %d marks", uint32(math.MaxUint32))
	}
}

// Rollback undoes all that happened since the mark, also a part of an instant that ended in a fault.
// It leaves the outbox alone: whoever carries envelopes must withdraw those sent since.
func (m *Mailbox) Rollback(to Mark) {
	for j := m.journal; j.written > to.written; j.written-- {
		j.writers.pop().undoLatest()
	}
	m.Totals = to.totals
	m.newEra()
	m.abandonInstant()
}

// Forget frees the journal's memory of all before the mark.
func (m *Mailbox) Forget(before Mark) {
	for j := m.journal; j.written-j.Len() < before.written; {
		j.writers.shift().forgetOldest()
	}
}

// history is a list that grows and shrinks at its end, and shrinks at its start.
type history[T any] struct {
	items []T
	first int
}

func (h *history[T]) len() int { return len(h.items) - h.first }

func (h *history[T]) push(item T) {
	if len(h.items) == cap(h.items) {
		h.items = slices.Grow(h.items, len(h.items)) // append would grow a long one by only a quarter
	}
	h.items = append(h.items, item)
}

func (h *history[T]) pop() T {
	last := len(h.items) - 1
	item := h.items[last]
	h.items = h.items[:last]
	return item
}

func (h *history[T]) shift() T {
	item := h.items[h.first]
	if h.first++; 2*h.first >= len(h.items) {
		h.items, h.first = h.items[:copy(h.items, h.items[h.first:])], 0
	}
	return item
}

func (h *history[T]) clear() { h.items, h.first = h.items[:0], 0 }
