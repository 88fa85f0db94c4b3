package agents

import (
	"abasim.example/abasim/assistants"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
)

// Dispatcher is a step that decides what its subject does next, requests that, and runs again on the response.
//
// If the request is delegated to an [assistants.Staff.Timer], one round is seven messages: two executes, the request,
// the start, the hold, the finish and the response. While nothing can come between them they are direct calls, and
// during the hold the token is parked just as it would be otherwise, so it can be broken, observed or saved.
type Dispatcher struct {
	// Decide does the work of both the Advisor and the built-in Action. It returns the arguments of
	// [Manager.RequestUntil] or, with a nil route, a number for Otherwise. It must not read the step's Value, or
	// end the subject and still return a route.
	Decide  func(assistants.Action) (route *Route, second uint32)
	Advisor *assistants.Prompt
	Action  string
	// Otherwise is the rest of the step if there is no such request to make.
	Otherwise func(m Manager, why uint32) Next
	// Folds, if set, is a permanent type whose entities' tokens take 4 bytes in place of 20 while they are at a timer.
	// The rule must be light, and a partition can have one such dispatcher.
	Folds *entities.Type
	// Renumbered, if set, is told the new handle of a subject's run whenever folding changes it.
	Renumbered func(c assistants.Action, subject mailbox.Entity, run assistants.Run)
}

// Dispatch makes one of the rule's steps, counted from 0, a dispatcher.
func (r *Rule) Dispatch(step int, d *Dispatcher) {
	r.dispatcher, r.dispatchStep = d, step
	r.Steps[step] = func(m Manager) Next {
		m.r.requireOwn(&d.Advisor.Program)
		if m.r.Messages++; m.r.Observer != nil {
			m.r.Tell(mailbox.Execute, d.Advisor.Name, d.Advisor.Entry, m.Subject(), mailbox.None)
		}
		route, second := d.Decide(m.Act(d.Action))
		return d.carryOut(m, route, second)
	}
}

func (d *Dispatcher) carryOut(m Manager, route *Route, second uint32) Next {
	if route == nil {
		return d.Otherwise(m, second)
	}
	m.Again()
	return m.RequestUntil(route, second)
}

// RequestUntil is Request about the rule's own subject, with one named value: a whole second of the run, in the
// model's unit.
func (m Manager) RequestUntil(route *Route, second uint32) Next {
	return m.Request(route, m.Subject(), mailbox.Number(float64(mailbox.Time(second)*mailbox.Second)/m.r.UnitSize))
}

// timedRoute is all that a dispatcher needs of a route that leads to a timer in its sender's partition. For any other
// it is zero.
type timedRoute struct {
	timerEnd, ruleEnd mailbox.Position
	received, started entities.Count
}

func (r *Route) sealTimed() {
	if rule := r.only; rule != nil && rule.shortcut != nil && rule.shortcut.IsTimer() && rule.partition == r.Sender.Layout.Partition {
		r.timed = timedRoute{rule.shortcut.End, rule.End, rule.received, rule.shortcut.Started()}
	}
}

// landmark is what the short cuts need to know of a position.
type landmark struct {
	dispatcher *Dispatcher
	concludes  *Rule // from here on it only responds with answer
	answer     mailbox.Value
	// At the end of a rule that has a shortcut, these are its assistant's end and count of finished runs.
	shortEnd mailbox.Position
	finished entities.Count
}

// Dispatches reports whether DeliverToDispatchers may be called.
func (r *Runtime) Dispatches() bool { return r.dispatches && r.Unhindered() }

// DeliverToDispatchers is DeliverHolds, with a short cut for each hold that leads straight back to a dispatcher.
func (r *Runtime) DeliverToDispatchers(n int) {
	for r.Depth = 2; n > 0; n-- {
		ahead := r.Pending.Sorted()
		if len(ahead) == 0 || mailbox.Time(ahead[len(ahead)-1].At) >= r.Alarm {
			return
		}
		due, c, d := &ahead[len(ahead)-1], &r.Cur, r.folder
		var fold *mailbox.Fold
		var ruleEnd uint16
		if slot := due.Token ^ mailbox.Folded; slot < mailbox.Folded {
			fold = r.Folds.At(slot)
			ruleEnd, c.Here, c.Subject, c.Frame = fold.RuleEnd, r.Folding.Dispatcher, r.Folding.First|mailbox.Entity(slot), 0
			if uint32(fold.Stamp) != due.Stamp {
				d = nil
			}
		} else {
			ruleEnd, d = r.loadRound(due)
		}
		end := &r.landmarks[ruleEnd]
		if d == nil || end.shortEnd == 0 {
			r.DeliverHolds(1)
			r.Depth = 2
			continue
		}
		r.Now, c.ID, c.Stamp, c.Back = mailbox.Time(due.At), due.Token, due.Stamp, 0
		r.Pending.DropFirst()
		r.CountHold()
		r.Tick(end.finished)

		route, second := d.Decide(r.Effector())
		if route == nil || route.timed.timerEnd == 0 || mailbox.Time(second)*mailbox.Second <= r.Now || r.Busy != 0 {
			r.carryOut(d, route, second)
			continue
		}
		r.Messages += 7
		r.Tick(route.timed.received)
		r.Tick(route.timed.started)
		if fold != nil {
			fold.RuleEnd = uint16(route.timed.ruleEnd)
		} else {
			t := r.Tokens.At(r.Cur.ID)
			t.At, t.Back = route.timed.timerEnd, t.Back&^(1<<16-1)|uint32(route.timed.ruleEnd)
		}
		r.Pending.PushSecond(second, r.Cur.ID, r.Cur.Stamp)
	}
}

// loadRound loads a token that is not folded, if its hold leads straight back to a dispatcher that would not fold it.
func (r *Runtime) loadRound(due *mailbox.Due) (ruleEnd uint16, d *Dispatcher) {
	t, c := r.Tokens.At(due.Token), &r.Cur
	ruleEnd, c.Here, c.Subject, c.Frame = uint16(t.Back), mailbox.Position(t.Back>>16), t.Subject, t.Frame
	if t.Stamp != due.Stamp || t.At != r.landmarks[ruleEnd].shortEnd || c.Here == r.Folding.Dispatcher {
		return 0, nil
	}
	return ruleEnd, r.landmarks[c.Here].dispatcher
}

// carryOut goes on by ordinary messages after the finish, the response and the two executes.
func (r *Runtime) carryOut(d *Dispatcher, route *Route, second uint32) {
	c := &r.Cur
	if r.Messages += 4; c.ID >= mailbox.Folded {
		c.ID = r.Unfold(c.ID)
	}
	c.At, c.Stamp, r.Carrying = c.Here+1, r.Tokens.At(c.ID).Stamp, mailbox.None
	r.runAndDrain(d.carryOut(r.manager(), route, second))
	r.Depth = 2
}
