package entities

import (
	"iter"
	"math"

	"abasim.example/abasim/mailbox"
)

// A claim is one ticket for each resource of a Demand. The first is its lead.

func (w *World) parts(lead uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for part := lead; part != 0; {
			sibling := w.tickets.At(part).Sibling
			if !yield(part) {
				return
			}
			part = sibling
		}
	}
}

// Outcome is what becomes of a claim when it is made.
type Outcome uint8

// A claim is granted at once, waits with its token parked, or finds the line full.
const (
	Granted Outcome = iota
	Waits
	Rejected
)

// Acquire makes the running rule claim units for a holder, or for itself with Nobody.
func (w *World) Acquire(d *Demand, holder mailbox.Entity, terms *Terms) mailbox.Next {
	if holder != mailbox.Nobody {
		w.changing(holder)
	} else if !w.Framed() {
		mailbox.Failf("a light rule needs a subject to hold its units")
	}
	lead, t := w.newTicket(wantsUnits, d.number, holder)
	t.Units = 1
	w.completeClaim(d, lead, terms)
	for part := range w.parts(lead) {
		w.chain(part)
	}
	switch outcome, answer := w.claim(d, lead, terms); outcome {
	case Granted:
		return w.served(answer)
	case Rejected:
		return w.served(mailbox.Failure)
	default:
		return mailbox.Parked
	}
}

// claimForRun is ClaimForRun with no short cut, once the first ticket is made.
func (w *World) claimForRun(d *Demand, lead uint32, terms *Terms) Outcome {
	frame := w.Cur.Frame
	w.completeClaim(d, lead, terms)
	outcome, _ := w.claim(d, lead, terms)
	if outcome == Rejected {
		w.Frames.Edit(frame).Tickets = 0
	}
	return outcome
}

// completeClaim gives a new claim its terms, and a ticket for each further resource.
func (w *World) completeClaim(d *Demand, lead uint32, terms *Terms) {
	t := w.tickets.Edit(lead)
	if terms != nil {
		if terms.Units < 0 || terms.Units > Unlimited || math.IsNaN(terms.Priority) {
			mailbox.Failf("cannot claim %d units at priority %v", terms.Units, mailbox.Number(terms.Priority))
		}
		t.Key, t.Units = -terms.Priority, int32(max(terms.Units, 1))
		if terms.Preempt && d.Preempts && t.Flags&forRun != 0 {
			t.Flags |= preempts
		}
		if d.Splits {
			t.Flags |= split
			t.By = w.group(d.Needs[0].Resource.split, terms.By)
		}
	}
	for need := len(d.Needs) - 1; need > 0; need-- {
		id := w.tickets.Take()
		part, first := w.tickets.Edit(id), w.tickets.Edit(lead)
		*part = *first
		if part.Need, first.Sibling = uint16(need), id; part.Flags&split != 0 {
			part.By = w.group(d.Needs[need].Resource.split, terms.By)
		}
	}
}

func (w *World) claim(d *Demand, lead uint32, terms *Terms) (Outcome, mailbox.Value) {
	t := w.tickets.At(lead)
	var admitted bool
	if r := d.plain; r != nil {
		s := w.stocks.At(r.row)
		admitted = t.Units <= s.Capacity-s.Busy && (w.lines.At(r.line).Head == 0 || !w.heldUp(t))
	} else {
		admitted = w.admissible(lead, 0)
	}
	w.Unsettle()
	if admitted || t.Flags&preempts != 0 && w.preemptFor(lead) {
		answer := w.grant(lead, w.Cur.Frame)
		w.Settle()
		return Granted, answer
	}
	outcome := w.queue(lead, terms)
	w.Settle()
	return outcome, mailbox.None
}

func (w *World) queue(lead uint32, terms *Terms) Outcome {
	outcome := Waits
	for part := lead; part != 0; part = w.tickets.At(part).Sibling {
		t := w.tickets.At(part)
		if r := w.needOf(t).Resource; int(w.lines.At(r.line).Len) >= r.Room {
			w.countClaim(t, rejectedCount)
			outcome = Rejected
		}
	}
	if outcome == Rejected {
		for part := range w.parts(lead) {
			w.discard(part)
		}
		return Rejected
	}
	for part := lead; part != 0; part = w.tickets.At(part).Sibling {
		w.enqueue(part)
	}
	timeout := mailbox.Never
	if terms != nil && terms.Timed {
		timeout = terms.Timeout
	}
	w.wait(lead, timeout)
	if t := w.tickets.At(lead); t.Flags&timed == 0 && w.chainOf(t.Subject, t.Frame) != 0 {
		if t.Flags&forRun != 0 {
			w.chain(lead)
		}
		w.checkCircularWait(lead)
	}
	return Waits
}

// enqueue puts a part of a claim in its resource's line.
func (w *World) enqueue(part uint32) {
	t := w.tickets.At(part)
	r := w.needOf(t).Resource
	w.joinLine(r.line, part)
	w.Shift(r.waiting, 1)
	w.tell(mailbox.Queued, r.Path, t)
	w.Changed(&r.Signal)
}

func (w *World) dequeue(part uint32, r *Resource) {
	w.leaveLine(part)
	w.Shift(r.waiting, -1)
}

// tell tells the observer of a fact about a ticket.
func (w *World) tell(verb mailbox.Verb, name string, t *ticket) {
	if w.Observer != nil {
		w.tellObserver(verb, name, t)
	}
}

func (w *World) tellObserver(verb mailbox.Verb, name string, t *ticket) {
	w.Observer(mailbox.Note{
		At: w.Now, Verb: verb, Name: name, From: w.PartyAt(t.Here), To: w.PartyAt(t.Here),
		Subject: t.Subject, Value: mailbox.Number(float64(t.Units)), Token: t.Token,
	})
}

func (w *World) countClaim(t *ticket, which uint32) {
	if w.counts.Edit(w.needOf(t).Resource.Counts+which).N++; t.Flags&split != 0 {
		w.counts.Edit(t.By.Counts+which).N++
	}
}

func (w *World) countGrant(f Figures, wait mailbox.Time) {
	if w.counts.Edit(f.Counts+grantedCount).N++; wait == 0 {
		w.counts.Edit(f.Counts+zeroWaitCount).N++
	} else {
		w.Observe(Tally(f.Tallies), float64(wait))
	}
}

// grant gives a claim its units, and puts the typed ones in the locals of a frame. It returns the first typed
// unit, or True. Settling must be put off.
func (w *World) grant(lead, frame uint32) mailbox.Value {
	answer := mailbox.True
	for part := lead; part != 0; {
		t := w.tickets.Edit(part)
		need, sibling := w.needOf(t), t.Sibling
		r := need.Resource
		if t.Line != 0 {
			w.dequeue(part, r)
		}
		if t.Kind == wantsUnits {
			if w.countGrant(r.Figures, w.Now-t.Since); t.Flags&split != 0 {
				w.countGrant(t.By, w.Now-t.Since)
			}
		}
		if r.Of != nil {
			if unit := w.assignUnits(part, need, frame); answer == mailbox.True {
				answer = unit
			}
		}
		t.Kind = holding
		w.occupy(r, t.Units)
		w.tell(mailbox.Granted, r.Path, t)
		if t.Flags != forRun || r.preemptible {
			w.hold(part, r)
		}
		for _, other := range r.linked {
			w.unsettle(other)
		}
		w.Changed(&r.Signal)
		part = sibling
	}
	return answer
}

// hold files a granted ticket with the resource's holders, or with the users that can be preempted.
func (w *World) hold(part uint32, r *Resource) {
	t := w.tickets.Edit(part)
	w.stopWaiting(t)
	w.Tickets++
	if t.Flags&forRun == 0 {
		t.Key, t.Order, t.Lead, t.Sibling = 0, w.Tickets, part, 0
		w.joinLine(r.holders, part)
		return
	}
	if w.unchain(t); r.preemptible {
		t.Key, t.Order = -t.Key, ^w.Tickets // the lowest priority first, then the latest granted
		w.joinLine(r.users, part)
	}
}

// returnUnits frees some of the units that a ticket holds.
func (w *World) returnUnits(part uint32, r *Resource, n int32) {
	w.occupy(r, -n)
	if r.Of != nil {
		w.idleUnits(part, r, n)
	}
	w.disturb(r)
	w.Changed(&r.Signal)
}

// WasGranted reports whether a claim has ever had its units.
func (w *World) WasGranted(lead uint32) bool { return w.tickets.At(lead).Kind != wantsUnits }

// Surrender ends a claim, whether it waits, is paused or has its units.
func (w *World) Surrender(lead uint32) {
	w.Unsettle()
	for part := lead; part != 0; {
		t := w.tickets.At(part)
		r, sibling := w.needOf(t).Resource, t.Sibling
		if t.Kind == holding {
			w.tell(mailbox.Released, r.Path, t)
			w.returnUnits(part, r, t.Units)
		} else {
			w.dequeue(part, r)
			w.disturb(r)
			w.Changed(&r.Signal)
		}
		w.discard(part)
		part = sibling
	}
	w.Settle()
}

// Release returns units that a holder acquired, or that the running rule did with Nobody. With 0 it returns all.
func (w *World) Release(r *Resource, holder mailbox.Entity, units int) {
	held, oldest := 0, uint32(0)
	holds := func(t *ticket) bool { return t.Kind == holding && w.needOf(t).Resource == r }
	for id := w.chainOf(holder, w.Cur.Frame); id != 0; id = w.tickets.At(id).After {
		if t := w.tickets.At(id); holds(t) {
			held, oldest = held+int(t.Units), id
		}
	}
	if held == 0 || units > held || units < 0 {
		w.cannotRelease(r, holder, held, units)
	}
	if units == 0 {
		units = held
	}
	w.Unsettle()
	for id := oldest; units > 0; {
		t := w.tickets.Edit(id)
		newer := t.Before
		if holds(t) {
			n := min(t.Units, int32(units))
			w.tell(mailbox.Released, r.Path, t)
			w.returnUnits(id, r, n)
			if units, t.Units = units-int(n), t.Units-n; t.Units == 0 {
				w.discard(id)
			}
		}
		id = newer
	}
	w.Settle()
}

func (w *World) cannotRelease(r *Resource, holder mailbox.Entity, held, units int) {
	who := w.holderName(holder, w.Cur.Here)
	if held == 0 {
		mailbox.Failf("%s does not hold %s, so cannot release it; the units of `using` are released by themselves", who, r.Path)
	}
	mailbox.Failf("%s holds %d of %s, so cannot release %d", who, held, r.Path, units)
}

func (w *World) holderName(holder mailbox.Entity, at mailbox.Position) string {
	if holder == mailbox.Nobody {
		return "the rule " + w.Programs[at].Name
	}
	return View{w}.Name(holder)
}

func (w *World) endedHolding(who string, chain uint32) {
	t := w.tickets.At(chain)
	if t.Kind != holding {
		mailbox.Failf("%s ended while something was still about it", who)
	}
	panic(w.PartyAt(t.Here).Source.Fault("%s ended while holding %s, which it acquired here; release it first, "+
		"or start the work with `using`", who, w.needOf(t).Resource.Path))
}
