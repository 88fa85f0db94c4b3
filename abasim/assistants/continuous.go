package assistants

import (
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
)

// Continuous is a monitor, a planner or a process. Its Signal changes with the number of its runs.
type Continuous struct {
	mailbox.Program
	entities.Signal
	Steps []func(Process) Next
	// Breakable lets a manager's Break find the runs. BreakRun does without.
	Breakable bool

	framed, timer             bool
	started, finished, broken entities.Count
	duration                  entities.Tally
	running                   entities.Level
	runs                      entities.Runs
}

// Assistant declares a continuous assistant of any kind, for a compiler that enforces the layers itself.
func (s *Staff) Assistant(part mailbox.Part, name string, steps ...func(Process) Next) *Continuous {
	a := &Continuous{Program: s.program(part, name), Steps: steps}
	s.Continuous = append(s.Continuous, a)
	return a
}

// Process declares a process.
func (s *Staff) Process(name string, steps ...func(Process) Next) *Continuous {
	return s.Assistant(mailbox.Process, name, steps...)
}

// Planner declares a planner.
func (s *Staff) Planner(name string, steps ...func(Planner) Next) *Continuous {
	a := s.Assistant(mailbox.Planner, name)
	for _, step := range steps {
		a.Steps = append(a.Steps, func(p Process) Next { return step(Planner{p.Recorder, p.timer}) })
	}
	return a
}

// Monitor declares a monitor.
func (s *Staff) Monitor(name string, steps ...func(Monitor) Next) *Continuous {
	a := s.Assistant(mailbox.Monitor, name)
	for _, step := range steps {
		a.Steps = append(a.Steps, func(p Process) Next { return step(Monitor{p.View, p.timer}) })
	}
	return a
}

func (a *Continuous) seal(o *entities.Owner) {
	l, owner := o.Layout, entities.Owned{Path: o.PathTo(a.Name), Kind: entities.AssistantOwner}
	l.Lay(&a.Program, len(a.Steps))
	a.framed = !a.Light || a.Locals > 0 || a.Breakable
	a.started, a.finished, a.broken = l.Count(owner, "started"), l.Count(owner, "finished"), l.Count(owner, "broken")
	if !a.Light {
		a.duration, a.running = l.Duration(owner, "duration"), l.Level(owner, "running")
	}
	if a.Breakable {
		a.runs = l.NewRuns()
	}
}

// Running returns how many runs are under way, paused ones included.
func (a *Continuous) Running(c entities.View) int64 {
	return c.Total(a.started) - c.Total(a.finished) - c.Total(a.broken)
}

// AllSteps returns the assistant's steps between the kernel's opening step and its two closing ones. The first of those
// is nil: the layer above supplies it, as it can end the rule too.
func (a *Continuous) AllSteps() []func(Process) Next {
	steps := append(make([]func(Process) Next, 0, len(a.Steps)+3), func(p Process) Next { return p.r.Begin(a) })
	return append(append(steps, a.Steps...), nil, func(p Process) Next { return p.r.Finish(a, p.r.Carrying) })
}

// Bare reports whether a run of the sealed assistant takes nothing but two counts: no frame, and nobody to tell.
func (a *Continuous) Bare() bool { return !a.framed && !a.Watched() }

// Started returns the count of runs that began.
func (a *Continuous) Started() entities.Count { return a.started }

// Finished returns the count of runs that finished.
func (a *Continuous) Finished() entities.Count { return a.finished }
