package entities

import (
	"cmp"
	"slices"

	"abasim.example/abasim/mailbox"
)

// wait parks the running token on a ticket. With a timeout of Never it waits for ever.
func (w *World) wait(id uint32, timeout mailbox.Time) mailbox.Next {
	t := w.tickets.Edit(id)
	if t.Subject != w.Cur.Subject {
		t.Flags |= keepsSubject
		w.Keep(t.Subject)
	}
	if timeout < 0 {
		mailbox.Failf("a timeout of %v: it must be a time of 0 or more", timeout)
	}
	if timeout < mailbox.Horizon-w.Now {
		if t.Flags |= timed; timeout == 0 {
			t.Depth = w.Depth + 1
		}
		due := mailbox.Due{At: int64(w.Now + timeout), Token: id, Stamp: uint32(t.Turn)}
		w.Timeouts.Push(due)
		w.Timeouts.Added(due)
		w.RingBy(w.Now + timeout + 1)
	}
	w.Park()
	return mailbox.Parked
}

// served lets the running token go on at once with an answer.
func (w *World) served(answer mailbox.Value) mailbox.Next {
	w.Carry(answer)
	return w.Cur.At
}

// wake sends a waiting token its answer.
func (w *World) wake(token uint32, answer mailbox.Value) {
	w.keepValue(answer)
	w.Post(mailbox.Wake, token, answer)
}

// LiveTimeout reports whether a pending timeout has not been cancelled.
func (w *World) LiveTimeout(due mailbox.Due) bool {
	t := w.tickets.At(due.Token)
	return t.Flags&timed != 0 && uint32(t.Turn) == due.Stamp
}

// TimeOut fails the step that a live timeout belongs to.
func (w *World) TimeOut(due mailbox.Due) {
	t := w.tickets.Edit(due.Token)
	t.Flags &^= timed
	w.Cur.Here, w.Depth = t.Here, t.Depth
	if w.Observer != nil {
		w.Cur.ID = t.Token
		w.Tell(mailbox.Hold, "timeout", t.Here, t.Subject, mailbox.None)
	}
	w.wake(t.Token, mailbox.Failure)
	if t.Kind != wantsUnits {
		w.discard(due.Token)
		return
	}
	for part := range w.parts(due.Token) {
		w.countClaim(w.tickets.At(part), timedOutCount)
	}
	if t.Flags&forRun != 0 {
		w.Frames.Edit(w.Tokens.At(t.Token).Frame).Tickets = 0
	}
	w.Surrender(due.Token)
}

// Waiting says how many tokens wait at a step.
type Waiting struct {
	At     mailbox.Position
	Tokens int
}

// Waiting lists the steps at which tokens wait for units, a store or a condition.
func (w *World) Waiting() []Waiting {
	tokens := map[mailbox.Position]int{}
	for id, t := range w.tickets.View() {
		if t.Kind.waits() && t.Lead == uint32(id) {
			tokens[t.Here]++
		}
	}
	var list []Waiting
	for at, n := range tokens {
		list = append(list, Waiting{at, n})
	}
	slices.SortFunc(list, func(a, b Waiting) int { return cmp.Compare(a.At, b.At) })
	return list
}

// Standing is a token's or an entity's place in a line, for observers.
type Standing struct {
	Subject mailbox.Entity
	Token   uint32
	At      mailbox.Position // the step that asked
	Since   mailbox.Time
	Units   int
}

// standings lists the first of a line.
func (w *World) standings(line uint32, most int) (list []Standing) {
	for id := w.lines.At(line).Head; id != 0 && len(list) < most; id = w.tickets.At(id).Next {
		t := w.tickets.At(id)
		list = append(list, Standing{t.Subject, t.Token, t.Here, t.Since, int(t.Units)})
	}
	return list
}

// Line lists the first waiters for a resource.
func (c View) Line(r *Resource, most int) []Standing { return c.w.standings(r.line, most) }

// Contents lists the first entities in a store.
func (c View) Contents(s *Store, most int) []Standing { return c.w.standings(s.items, most) }
