package agents

import (
	"abasim.example/abasim/assistants"
	"abasim.example/abasim/mailbox"
)

// step is what happens at one position: work, or else manage.
type step struct {
	work   func(assistants.Process) Next
	manage func(Manager) Next
	rule   *Rule
	agent  int32
}

func (s *step) run(r *Runtime) Next {
	if s.work != nil {
		return s.work(r.Process())
	}
	return s.manage(r.manager())
}

// plan is the steps of one partition by position, and its init rules in order.
type plan struct {
	steps   []step
	inits   []*Rule
	openers []*Rule

	landmarks  []landmark
	dispatches bool
	folder     *Dispatcher // the one whose tokens fold
	foldsAt    mailbox.Position
}

func (p *plan) add(a *Agent) {
	if positions := len(a.Layout.Programs); p.steps == nil {
		p.steps, p.landmarks = make([]step, positions), make([]landmark, positions)
	}
	for _, c := range a.Continuous {
		for i, work := range c.AllSteps() {
			p.steps[c.Entry+mailbox.Position(i)] = step{work: work, agent: a.ID}
		}
		p.steps[c.End] = step{manage: finishAndPassOn(c), agent: a.ID}
	}
	for _, r := range a.Rules {
		for i, manage := range r.allSteps() {
			p.steps[r.Entry+mailbox.Position(i)] = step{manage: manage, rule: r, agent: a.ID}
		}
		p.landmarks[r.End].concludes, p.landmarks[r.End].answer = r, mailbox.None
		for _, c := range r.conclusions {
			at := r.Entry + 1 + mailbox.Position(c.step)
			p.steps[at].manage = r.skipping(c.answer, p.steps[at].manage)
			p.landmarks[at].concludes, p.landmarks[at].answer = r, c.answer
		}
		if r.opens {
			p.openers = append(p.openers, r)
		}
		if r.dispatcher != nil {
			at := r.Entry + 1 + mailbox.Position(r.dispatchStep)
			p.landmarks[at].dispatcher, p.dispatches = r.dispatcher, true
			p.sealFolding(a, r, at)
		}
		if r.shortcut != nil {
			p.steps[r.shortcut.End] = step{manage: finishAndRespond(r.shortcut), agent: a.ID}
			p.landmarks[r.End].shortEnd, p.landmarks[r.End].finished = r.shortcut.End, r.shortcut.Finished()
		}
	}
	if init := a.rules[Init]; init != nil {
		p.inits = append(p.inits, init)
	}
}

// allSteps returns the rule's steps between the kernel's opening step and its two closing ones.
func (r *Rule) allSteps() []func(Manager) Next {
	steps := append(make([]func(Manager) Next, 0, len(r.Steps)+3), func(m Manager) Next { return m.r.receive(r) })
	return append(append(steps, r.Steps...),
		func(m Manager) Next { return m.r.respond(r, mailbox.None) },
		func(m Manager) Next { return m.r.respond(r, m.r.Carrying) })
}
