package abasim

import (
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
)

// due returns the time of the earliest thing that is due, but for the end of a flow.
func (p *Partition) due() Time {
	r := p.runtime
	if r.Instant < 0 {
		return 0
	}
	if r.Stopped {
		return Never
	}
	return min(r.Pending.Next(r.LiveHold), r.Timeouts.Next(r.LiveTimeout), r.Inbox.Next(), r.NextScheduleChange())
}

// next returns the next instant, if that is before a limit. The partition has to go on to there.
func (p *Partition) next(limit Time) Time {
	if r := p.runtime; r.Flows.Active() && !r.Stopped {
		return p.nextWithFlows(p.due(), limit)
	}
	return p.due()
}

func (p *Partition) run(limit Time) {
	r := p.runtime
	for next := p.next(limit); next < limit && !p.cancelled; next = p.next(limit) {
		r.Alarm = limit
		p.beginInstant(next)
		p.setAlarm()
		p.deliverHolds()
		p.endInstant()
		p.worked(1)
	}
	r.Rest()
}

// moveTo moves the clock, and what moves with it.
func (p *Partition) moveTo(at Time) {
	r := p.runtime
	if r.Now, r.Instant = at, at; r.Flows.Active() {
		r.Flows.Reach()
	}
	if !r.Warm && at >= r.MeasuredFrom {
		r.EndWarmup()
	}
}

// beginInstant delivers what goes before the holds of an instant.
func (p *Partition) beginInstant(at Time) {
	r := p.runtime
	first, changes := r.Instant < 0, r.NextScheduleChange() == at
	p.moveTo(at)
	r.Cur, r.Depth = mailbox.Running{}, 0
	if first {
		r.SendInits()
		r.SendOpenings()
	} else if changes {
		r.ChangeSchedules()
	}
	r.Drain()
	for r.Inbox.Next() == at {
		r.Arrive(r.Inbox.Take())
		r.Drain()
	}
	if p.model.RandomTies {
		p.shuffleDue(&r.Pending, r.LiveHold)
		p.shuffleDue(&r.Timeouts, r.LiveTimeout)
	}
}

// setAlarm says how far the holds can be delivered, from one instant to the next, with no look at anything else.
func (p *Partition) setAlarm() {
	r := p.runtime
	if p.model.stop != nil || r.Flows.Active() || p.model.RandomTies {
		r.RingBy(r.Now + 1)
		return
	}
	r.RingBy(min(r.Inbox.Next(), r.NextScheduleChange(), min(r.Timeouts.Next(r.LiveTimeout), mailbox.Horizon)+1))
	if !r.Warm {
		r.RingBy(r.MeasuredFrom)
	}
}

// deliverHolds delivers all holds before the alarm, a batch at a time.
func (p *Partition) deliverHolds() {
	const cachedTokens = 4096 // so few stay in the processor's cache anyway
	r := p.runtime
	for {
		ahead := r.Pending.Ahead()
		if len(ahead) == 0 || Time(ahead[len(ahead)-1].At) >= r.Alarm {
			r.Instant = r.Now
			return
		}
		batch, before := lookEvery, r.Holds
		if r.Pending.Len() > cachedTokens {
			r.Prefetch(ahead)
			batch = entities.PrefetchEvery
		}
		if r.Dispatches() {
			r.DeliverToDispatchers(batch)
		} else {
			r.DeliverHolds(batch)
		}
		p.worked(1 + int(r.Holds-before))
	}
}

// lookEvery is the most holds between two looks at whether the run should pause.
const lookEvery = 1024

// worked counts some holds, or an instant, and looks when it is time.
func (p *Partition) worked(n int) {
	if p.untilLook -= n; p.untilLook < 0 {
		p.look()
	}
}

// look sees whether the run should pause.
func (p *Partition) look() {
	r := p.runtime
	p.untilLook = lookEvery
	select {
	case <-p.done:
		p.cancelled = true
		r.RingBy(r.Now + 1)
	default:
	}
}

// endInstant delivers what goes after the holds that were due when the instant began.
func (p *Partition) endInstant() {
	r := p.runtime
	for {
		if hold, ok := r.ReceiveZeroHold(); ok && p.model.RandomTies {
			p.shuffleZeroHolds(hold)
		} else if ok {
			r.Deliver(hold)
		} else if !p.endFlow() && !p.timeOut() {
			break
		}
		r.Drain()
	}
	r.CollectLists()
	if r.Cur = (mailbox.Running{}); p.model.stop != nil {
		r.Stopped = p.model.stop(r.Effector().Solver)
	}
}

func (p *Partition) timeOut() bool {
	r := p.runtime
	if r.Timeouts.Next(r.LiveTimeout) != r.Now {
		return false
	}
	due := r.Timeouts.Pop()
	r.Timeouts.Taken(due)
	r.Messages++
	r.CountHold()
	r.TimeOut(due)
	return true
}
