package assistants

import (
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
)

// Run is a handle of a run: the token that it shares with the rules that wait for it. It is plain data, so an
// entity's row can keep it. It means nothing in another partition.
type Run uint32

// Start makes the running token start an assistant, and wait for its finish.
func (r *Runtime) Start(a *Continuous, about mailbox.Entity, with []mailbox.Value) Next {
	v, fits := entities.Frameless(with)
	if a.framed || !fits || !r.Descend(about) {
		r.enter(a, about, with)
		v = mailbox.None
	}
	if !r.Direct() {
		return r.Send(mailbox.Start, a.Entry, v)
	}
	r.Carrying = v
	return r.Begin(a)
}

func (r *Runtime) enter(a *Continuous, about mailbox.Entity, with []mailbox.Value) *mailbox.Frame {
	f := r.Enter(about)
	if r.GiveLocals(f, a.Locals, with); a.Breakable {
		f.Link = r.Enrol(a.runs)
	}
	return f
}

// StartUsing is Start once a claim on units is granted. They are released when the run ends.
func (r *Runtime) StartUsing(a *Continuous, d *entities.Demand, terms *entities.Terms, about mailbox.Entity, with []mailbox.Value) Next {
	f := r.enter(a, about, with)
	r.Cur.At = a.Entry
	switch r.ClaimForRun(f, d, terms) {
	case entities.Waits:
		return mailbox.Parked
	case entities.Rejected:
		return r.neverBegun()
	}
	if !r.Direct() {
		return r.Send(mailbox.Start, a.Entry, mailbox.None)
	}
	r.Carrying = mailbox.None
	return r.Begin(a)
}

func (r *Runtime) neverBegun() Next {
	r.vacate()
	r.Carrying = mailbox.Failure
	return r.Leave()
}

// Begin is an assistant's opening step.
func (r *Runtime) Begin(a *Continuous) Next {
	if r.Framed() {
		if r.Carrying == mailbox.Failure {
			return r.neverBegun()
		}
		if r.Opened(r.Frames.Edit(r.Cur.Frame)); !a.Light {
			r.EditLevel(a.running).Shift(r.Now, 1)
		}
	}
	r.Add(a.started, 1)
	r.Changed(&a.Signal)
	return a.Entry + 1
}

// Finish is an assistant's closing step.
func (r *Runtime) Finish(a *Continuous, result mailbox.Value) Next {
	next, heir := r.WindUp(a, result)
	if heir != 0 {
		r.Post(mailbox.Start, heir, mailbox.None)
	}
	return next
}

// WindUp is Finish for a caller who sees to the heir, as [entities.World.PassOn] says.
func (r *Runtime) WindUp(a *Continuous, result mailbox.Value) (next Next, heir uint32) {
	r.Add(a.finished, 1)
	if !r.Framed() {
		r.Changed(&a.Signal)
		return r.Answer(mailbox.Finish, r.Leave(), result), 0
	}
	f := r.Frames.Edit(r.Cur.Frame)
	if !a.Light {
		r.Observe(a.duration, float64(r.Now-f.Since))
		r.EditLevel(a.running).Shift(r.Now, -1)
	}
	r.Unsettle() // the finish goes before the start of whoever gets the units
	claim := f.Tickets
	passed := r.Passable(claim)
	if passed != nil {
		f.Tickets = 0
	}
	if f.Tickets|f.Link != 0 {
		r.vacate()
	}
	r.Changed(&a.Signal)
	if next = r.Answer(mailbox.Finish, r.LeaveFrame(f), result); passed != nil {
		return next, r.PassOn(passed, claim)
	}
	r.Settle()
	return next, 0
}

// vacate gives up what the running assistant's frame has: its units or its place in line, and its enrolment.
func (r *Runtime) vacate() {
	f := r.Frames.Edit(r.Cur.Frame)
	claim, enrolment := f.Tickets, f.Link
	if f.Tickets = 0; claim != 0 {
		r.Surrender(claim)
	}
	if enrolment != 0 {
		r.Strike(enrolment)
	}
}

// Break ends an assistant's runs about a subject, or all of them with Nobody, also those that wait or are paused.
func (r *Runtime) Break(a *Continuous, about mailbox.Entity) {
	if !a.Breakable {
		mailbox.Failf("set Breakable on %s before a manager breaks it", a.Name)
	}
	r.announceBreak(a, about)
	r.breaking = r.AppendRuns(r.breaking[:0], a.runs, about)
	r.Unsettle()
	for _, token := range r.breaking {
		r.breakRun(a, token)
	}
	r.Settle()
}

// BreakRun ends one run, if the handle still stands for a run of this assistant about this subject.
func (r *Runtime) BreakRun(a *Continuous, run Run, about mailbox.Entity) bool {
	if r.ProgramOf(run) != &a.Program || r.TokenOf(uint32(run)).Subject != about {
		return false
	}
	r.announceBreak(a, about)
	r.Unsettle()
	r.breakRun(a, uint32(run))
	r.Settle()
	return true
}

// ProgramOf returns the rule or assistant in which another token is parked, or nil.
func (r *Runtime) ProgramOf(run Run) *mailbox.Program {
	if uint32(run) == r.Cur.ID {
		return nil
	}
	return r.Programs[r.TokenOf(uint32(run)).At]
}

func (r *Runtime) announceBreak(a *Continuous, about mailbox.Entity) {
	if r.Messages++; r.Observer != nil {
		r.Tell(mailbox.Break, a.Name, a.Entry, about, mailbox.None)
	}
}

func (r *Runtime) breakRun(a *Continuous, token uint32) {
	breaker := r.Cur
	if token = r.Cancel(token); r.Flows != nil {
		r.Flows.Stop(token)
	}
	r.Load(token)
	begun, granted := r.Cur.At != a.Entry, true
	if r.Framed() {
		f := r.Frames.At(r.Cur.Frame)
		granted = f.Tickets == 0 || r.WasGranted(f.Tickets)
		if r.vacate(); begun && !a.Light {
			r.Shift(a.running, -1)
		}
	}
	if granted {
		if r.Add(a.broken, 1); !begun {
			r.Add(a.started, 1)
		}
	}
	r.Cur.At = r.Leave()
	r.Park()
	r.Cur = breaker
	r.Post(mailbox.Wake, token, mailbox.Failure)
	r.Changed(&a.Signal)
}
