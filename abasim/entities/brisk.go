package entities

import "abasim.example/abasim/mailbox"

// Most claims are a bare `using` of one unit that nothing else depends on. The short cuts here do for those just
// what claim, Surrender and serve do, and leave every other case to them. An observed run takes none.

// sealLone notes the demand's resource, if a change to that concerns only its own line.
func (d *Demand) sealLone() {
	if r := d.plain; r != nil && !r.preemptible && !r.watched && r.linked == nil {
		d.lone = r
	}
}

// ClaimForRun claims units for the assistant whose frame the running token has just entered. If it waits, the token
// is woken at Cur.At, with Failure after a timeout. The claim is in the frame's Tickets until it fails.
func (w *World) ClaimForRun(f *mailbox.Frame, d *Demand, terms *Terms) Outcome {
	id := w.tickets.Take()
	t := w.tickets.Edit(id)
	w.openTicket(t, id, f.Below, w.Cur.Subject)
	f.Tickets, t.Site, t.Units, t.Kind, t.Flags = id, d.number, 1, wantsUnits, forRun
	r := d.lone
	if r == nil || terms != nil || w.Observer != nil {
		return w.claimForRun(d, id, terms)
	}
	s, l := w.stocks.At(r.row), w.lines.At(r.line)
	if s.Busy < s.Capacity && l.Head == 0 {
		t.Kind = holding
		w.countGrant(r.Figures, 0)
		w.occupy(r, 1)
		return Granted
	}
	if s.Busy < s.Capacity || int(l.Len) >= r.Room || w.chainOf(t.Subject, t.Frame) != 0 {
		return w.claimForRun(d, id, nil)
	}
	w.joinLine(r.line, id)
	w.Shift(r.waiting, 1)
	w.Park()
	return Waits
}

// Passable returns the resource of a granted claim, if PassOn can stand in for Surrender, and otherwise nil.
func (w *World) Passable(claim uint32) *Resource {
	if t := w.tickets.At(claim); t.Flags == forRun && t.Units == 1 && w.Observer == nil {
		return w.Layout.demands[t.Site].lone
	}
	return nil
}

// PassOn ends a claim, gives its unit to the first in line, and ends an Unsettle. If the start of that heir's run would
// be the only message in the queue, it returns the heir's token, and the caller must send or deliver that start.
func (w *World) PassOn(r *Resource, claim uint32) (heir uint32) {
	w.tickets.Edit(claim).Kind = unused
	w.tickets.Free(claim)
	s, first := w.stocks.At(r.row), w.lines.At(r.line).Head
	if t := w.tickets.At(first); t.Flags == forRun && t.Units == 1 && s.Busy == s.Capacity {
		w.tickets.Edit(first).Kind = holding
		w.occupy(r, 0)
		w.dequeue(first, r)
		w.countGrant(r.Figures, w.Now-t.Since)
		if heir = t.Token; w.Busy != 0 || len(w.unsettled) != 0 {
			w.Post(mailbox.Start, heir, mailbox.None)
			heir = 0
		}
	} else if w.occupy(r, -1); first != 0 {
		r.serve(w)
	}
	w.Settle()
	return heir
}
