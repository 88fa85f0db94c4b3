package entities

import "abasim.example/abasim/mailbox"

// ticket is a place in a line: a wait, some units that are held, an entity in a store or a run that can be broken.
type ticket struct {
	Key   float64 // the line is ordered by Key, then Order
	Order uint64
	Turn  uint64 // its Order when it first joined
	Since mailbox.Time

	Line          uint32 // 0 if it is in none
	Prev, Next    uint32
	Low, High     uint32 // in the line's index
	Before, After uint32 // in its holder's chain
	Lead, Sibling uint32 // the parts of a claim on several resources

	Token, Frame uint32 // whose it is, and whose locals its conditions read
	Here         mailbox.Position
	Subject      mailbox.Entity
	Site         uint32 // the number of its Demand, Taking, Store, Condition or set of runs
	Units        int32
	By           Figures // its group, if it is Split
	Depth        uint32
	Need         uint16
	Kind         ticketKind
	Flags        ticketFlags
}

type ticketKind uint8

const (
	unused ticketKind = iota
	wantsUnits
	wantsEntity
	wantsRoom
	wantsCondition
	paused
	holding
	stored
	running
)

func (k ticketKind) waits() bool { return k >= wantsUnits && k <= paused }

type ticketFlags uint8

const (
	forRun       ticketFlags = 1 << iota // `using`, as against `acquire`
	preempts                             // it may take units from others
	timed                                // its timeout is pending
	chained                              // it is in its holder's chain
	keepsSubject                         // it has a reference to its subject
	split
)

// newTicket makes a ticket for the running token, in no line yet.
func (w *World) newTicket(kind ticketKind, site uint32, subject mailbox.Entity) (uint32, *ticket) {
	id := w.tickets.Take()
	t := w.tickets.Edit(id)
	w.openTicket(t, id, w.Cur.Frame, subject)
	t.Site, t.Kind = site, kind
	return id, t
}

func (w *World) openTicket(t *ticket, id, frame uint32, subject mailbox.Entity) {
	w.Tickets++
	*t = ticket{}
	t.Order, t.Turn, t.Since, t.Lead = w.Tickets, w.Tickets, w.Now, id
	t.Token, t.Frame, t.Here, t.Subject = w.Cur.ID, frame, w.Cur.Here, subject
}

// discard takes a ticket out of its line and chain, and frees it.
func (w *World) discard(id uint32) {
	t := w.tickets.Edit(id)
	if t.Line != 0 {
		w.leaveLine(id)
	}
	if t.Flags != 0 {
		w.stopWaiting(t)
		w.unchain(t)
	}
	t.Kind = unused
	w.tickets.Free(id)
}

// stopWaiting cancels a ticket's timeout, and lets go of its subject.
func (w *World) stopWaiting(t *ticket) {
	flags := t.Flags
	if t.Flags &^= timed | keepsSubject; flags&timed != 0 {
		w.Timeouts.Cancelled(&w.StaleTimeouts, w.LiveTimeout)
	}
	if flags&keepsSubject != 0 {
		if t.Kind != holding {
			w.unchain(t)
		}
		w.Drop(t.Subject)
	}
}

func (t *ticket) stance(candidate mailbox.Value) stance {
	return stance{t.Subject, t.Frame, t.Here, candidate}
}

// A chain links the tickets of one holder: an entity, or a rule that has no subject.

// ruleFrame returns the frame of the rule that a frame is a branch of, or the frame itself.
func (w *World) ruleFrame(frame uint32) uint32 {
	for w.Frames.At(frame).Flags&mailbox.Branch != 0 {
		frame = w.Frames.At(frame).Below
	}
	return frame
}

func (w *World) chainOf(subject mailbox.Entity, frame uint32) uint32 {
	if subject != mailbox.Nobody {
		return w.lifeOf(subject).Tickets
	}
	return w.Frames.At(w.ruleFrame(frame)).Tickets
}

func (w *World) editChain(t *ticket) *uint32 {
	if t.Subject != mailbox.Nobody {
		return &w.poolOf(t.Subject).editLife(t.Subject.Slot()).Tickets
	}
	return &w.Frames.Edit(w.ruleFrame(t.Frame)).Tickets
}

func (w *World) chain(id uint32) {
	t := w.tickets.Edit(id)
	first := w.editChain(t)
	if t.Before, t.After, *first = 0, *first, id; t.After != 0 {
		w.tickets.Edit(t.After).Before = id
	}
	t.Flags |= chained
}

func (w *World) unchain(t *ticket) {
	if t.Flags&chained == 0 {
		return
	}
	if t.Flags &^= chained; t.After != 0 {
		w.tickets.Edit(t.After).Before = t.Before
	}
	if t.Before != 0 {
		w.tickets.Edit(t.Before).After = t.After
	} else {
		*w.editChain(t) = t.After
	}
}
