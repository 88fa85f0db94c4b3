package assistants

import (
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
)

// Process is the context of a process, which takes time and changes things.
type Process struct {
	entities.Effector
	timer
}

// Planner is the context of a planner, which takes time, draws, and changes nothing but agent state.
type Planner struct {
	entities.Recorder
	timer
}

// Monitor is the context of a monitor, which takes time and only watches.
type Monitor struct {
	entities.View
	timer
}

// Process returns the context in which the kernel runs a continuous assistant's steps.
func (r *Runtime) Process() Process { return Process{r.Effector(), timer{r}} }

// Set changes a variable.
func (p Planner) Set(v *entities.Variable, value mailbox.Value) { p.r.Effector().Set(v, value) }

// Count adds one to a count.
func (m Monitor) Count(count entities.Count) { m.r.Effector().Count(count) }

// Record adds an observation to a tally.
func (m Monitor) Record(t entities.Tally, x float64) { m.r.Effector().Record(t, x) }

// timer is what all continuous assistants can do.
type timer struct{ r *Runtime }

// Hold lets time pass. The next step runs when it has, or the assistant finishes if there is none.
func (t timer) Hold(span mailbox.Time) Next {
	r := t.r
	r.Park()
	if due := r.HoldToken(r.Cur.ID, r.Cur.Stamp, span); r.Pausable {
		r.HoldsUntil(due)
	}
	return mailbox.Parked
}

// HoldFor holds for a number of the model's units.
func (t timer) HoldFor(units float64) Next { return t.Hold(t.r.Span(units, "hold")) }

// Then chooses the step, counted from 0, that follows this step's hold.
func (t timer) Then(step int) { t.r.Cur.At = t.r.Step(step) }

// Next goes on with the next step.
func (t timer) Next() Next { return t.r.Cur.At }

// Goto goes on with a step, counted from 0. A million such jumps in which no time passes are an error.
func (t timer) Goto(step int) Next { return t.r.Goto(step) }

// Repeat is Goto for a jump forward, or for the next turn of a loop that is known to end.
func (t timer) Repeat(step int) Next { return t.r.Repeat(step) }

// Finish ends the assistant with a result for the manager that started it.
func (t timer) Finish(result mailbox.Value) Next {
	t.r.Carry(result)
	return t.r.Conclude()
}

// Notice sends a notice to the assistant's own manager, and goes on at once.
func (t timer) Notice(rule Rule, about mailbox.Entity, with ...mailbox.Value) {
	to := t.own(rule)
	t.r.Notify(to, to.Agent, 0, about, with)
}

// NoticeAfter is Notice through a courier, which holds it first.
func (t timer) NoticeAfter(span mailbox.Time, rule Rule, about mailbox.Entity, with ...mailbox.Value) {
	to := t.own(rule)
	t.r.NotifyAfter(span, to, to.Agent, 0, about, with)
}

func (t timer) own(rule Rule) *Addressee {
	to := rule.addressee()
	if to.Agent != t.r.Programs[t.r.Cur.Here].Agent {
		mailbox.Failf("an assistant sends notices only to its own manager, and %s is another agent's rule", to.Name)
	}
	return to
}

// Run returns a handle by which the manager can break this run.
func (t timer) Run() Run { return Run(t.r.Cur.ID) }
