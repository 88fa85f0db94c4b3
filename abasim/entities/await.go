package entities

import (
	"cmp"
	"slices"

	"abasim.example/abasim/mailbox"
)

// Condition is something that a manager can await.
type Condition struct {
	holds        func(Solver) bool
	number, line uint32
	// private and ofSubject are as in Reads.
	private, ofSubject bool
}

// Condition declares something to await. It must not read the clock or a variable that flows, or draw.
func (o *Owner) Condition(holds func(Solver) bool, reads Reads) *Condition {
	l := o.Layout
	ofSubject := len(reads.OfSubject) > 0
	c := &Condition{holds, uint32(len(l.conditions)), l.newLine(), reads.Private || ofSubject, ofSubject}
	l.conditions = append(l.conditions, c)
	l.watch(reads.Signals, func(w *watch) { w.lines = append(w.lines, c.line) })
	for _, s := range reads.OfSubject {
		s.watchedOnSubject = true
	}
	return c
}

func (w *World) awaited(line uint32) bool { return w.lines.At(line).Head != 0 }

// Await makes the running token wait until a condition holds of a subject.
func (w *World) Await(c *Condition, about mailbox.Entity, timeout mailbox.Time) mailbox.Next {
	if About(w.solver(), about, c.holds) {
		return w.served(mailbox.True)
	}
	id, _ := w.newTicket(wantsCondition, c.number, about)
	w.joinLine(c.line, id)
	if c.ofSubject && about != mailbox.Nobody {
		w.chain(id)
	}
	return w.wait(id, timeout)
}

// Sweep delivers a Sweep message. It stands for a waking of each token that awaits what changed, in the order in which
// they began to wait. Each whose condition holds at its turn is loaded, and resume runs it until it waits again.
func (w *World) Sweep(changed mailbox.Value, resume func()) {
	type cursor struct {
		order  uint64
		ticket uint32
	}
	var buffer [8]cursor
	cursors := buffer[:0] // the next waiter of each condition, the earliest last
	latestFirst := func(a, b cursor) int { return cmp.Compare(b.order, a.order) }
	add := func(id uint32) {
		if t := w.tickets.At(id); t.Kind == wantsCondition {
			cursors = append(cursors, cursor{t.Order, id})
		}
	}
	if changed == mailbox.None { // anything may have
		for _, c := range w.Layout.conditions {
			add(w.lines.At(c.line).Head)
		}
	} else if !changed.IsEntity() {
		*w.sweeps.Edit(uint32(changed)) = false
		for _, line := range w.Layout.watches[changed].lines {
			add(w.lines.At(line).Head)
		}
	} else if w.exists(changed) {
		for id := w.chainOf(mailbox.Entity(changed), 0); id != 0; id = w.tickets.At(id).After {
			add(id)
		}
	}
	if len(cursors) > 1 {
		slices.SortFunc(cursors, latestFirst)
	}

	depth, newest := w.Depth, w.Tickets
	for len(cursors) > 0 {
		id := cursors[len(cursors)-1].ticket
		cursors = cursors[:len(cursors)-1]
		t := w.tickets.At(id)
		c, token, behind := w.Layout.conditions[t.Site], t.Token, t.Next
		w.assume(t.stance(mailbox.None))
		holds := c.holds(w.solver())
		if follower := (cursor{w.tickets.At(behind).Order, behind}); behind != 0 && follower.order <= newest &&
			!changed.IsEntity() && (holds || c.private) {
			at := len(cursors)
			if at > 0 && cursors[at-1].order < follower.order {
				at, _ = slices.BinarySearchFunc(cursors, follower, latestFirst)
			}
			cursors = slices.Insert(cursors, at, follower)
		}
		if holds {
			w.discard(id)
			w.Load(token)
			w.Messages++
			w.Depth, w.Carrying = depth, mailbox.True
			resume()
		}
	}
}
