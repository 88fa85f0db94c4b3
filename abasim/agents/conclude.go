package agents

import (
	"abasim.example/abasim/assistants"
	"abasim.example/abasim/mailbox"
)

// conclusion is a step from which a rule runs straight to its end, if the step before it has not failed.
type conclusion struct {
	step   int
	answer mailbox.Value
}

// Concludes tells the kernel that from a step on, counted from 0, the rule does nothing but respond with a constant,
// unless the step before has failed. A run that nobody observes then skips those steps.
func (r *Rule) Concludes(step int, answer mailbox.Value) {
	r.conclusions = append(r.conclusions, conclusion{step, answer})
}

// skipping returns a step that concludes the rule at once where it may, and otherwise does what was written.
func (r *Rule) skipping(answer mailbox.Value, written func(Manager) Next) func(Manager) Next {
	return func(m Manager) Next {
		if m.r.Observer != nil || m.Failed() || m.r.Carrying.IsEntity() {
			return written(m)
		}
		return m.r.respond(r, answer)
	}
}

// finishAndPassOn returns the closing step of an assistant. If its unit goes to the first in line and its rule then
// ends, that heir's start is delivered with no turn in the queue.
func finishAndPassOn(a *assistants.Continuous) func(Manager) Next {
	return func(m Manager) Next {
		r := m.r
		next, heir := r.WindUp(a, mailbox.None)
		if heir == 0 {
			return next
		}
		depth, end := r.Depth+1, &r.landmarks[next]
		if end.concludes == nil || depth >= mailbox.MaxChain {
			r.Post(mailbox.Start, heir, mailbox.None)
			return next
		}
		r.Messages++
		r.Cur.Here = next
		r.Busy++ // the start goes before the response
		r.respond(end.concludes, end.answer)
		r.Busy--
		r.Load(heir)
		if r.Depth, r.Carrying = depth, mailbox.None; r.Cur.At != a.Entry {
			return r.Cur.At
		}
		r.Cur.Here = a.Entry
		return r.Begin(a)
	}
}
