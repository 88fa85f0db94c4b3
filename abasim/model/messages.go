package model

import (
	"slices"

	"abasim.example/abasim/agents"
	"abasim.example/abasim/assistants"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/grammar"
)

func (b *block) notice() {
	s := b.subject()
	with, after := b.namedValues(b.destination(b.step)), b.span(s, "after")
	if b.rule == nil {
		b.noticeManager(s, with, after)
		return
	}
	to, next, failed := b.address(s), b.code.label(), b.code.label()
	b.step.CheckFailure("", false, b.agent.errs)
	b.emit(instruction{manage: func(m agents.Manager) mailbox.Next {
		values := with.into(make([]mailbox.Value, 0, fewValues), m.Solver)
		e := s.of(m.Recorder)
		if route := to.route(m, e); after.units == nil && m.Notice(route, e, values...) ||
			after.units != nil && m.NoticeAfter(after.of(m.Solver, e), route, e, values...) {
			return next.at
		}
		return failed.at
	}}, next)
	b.fork(b.inner(false), b.step.Then, failed, b.step.Else)
}

// noticeManager compiles an assistant's notice.
func (b *block) noticeManager(s subject, with *namedValues, after span) {
	a := b.agent
	message := a.message(b.step.Value)
	if message == nil {
		return
	}
	receiver := a.rules.Get(message.Text)
	if receiver == nil {
		d := a.errs.Add(message.Pos, "an assistant notifies its own manager, which has no rule for `%s`", message.Text)
		d.Suggest("add one under `manager`; it can send the message on")
		d.SuggestAmong(message.Text, slices.DeleteFunc(a.rules.Names(), func(name string) bool { return name == agents.Init }))
		return
	}
	rule, next := receiver.rule, b.code.label()
	work := func(p assistants.Process) mailbox.Next {
		values := with.into(make([]mailbox.Value, 0, fewValues), p.Solver)
		if e := s.of(p.Recorder); after.units == nil {
			p.Notice(rule, e, values...)
		} else {
			p.NoticeAfter(after.of(p.Solver, e), rule, e, values...)
		}
		return next.at
	}
	if with.width == 0 && after.units == nil {
		work = func(p assistants.Process) mailbox.Next {
			p.Notice(rule, s.of(p.Recorder))
			return next.at
		}
	}
	b.emit(instruction{work: work}, next)
}

// call compiles a `request` or a `start`. With `wait: false` it runs in a token of its own, which has its subject.
func (b *block) call() {
	step := b.step
	send := (*block).request
	if step.Verb == "start" {
		send = (*block).start
	}
	if waits, ok := b.names.Constant(step.Option("wait"), expr.Bool); !ok || waits.Bool() {
		b.receive(send(b, b.subject(), false), nil)
		return
	}
	first, next := b.code.label(), b.code.label()
	b.emit(instruction{manage: func(m agents.Manager) mailbox.Next {
		m.Spawn(first.index)
		return next.at
	}}, first)
	token := b.inner(false)
	s := token.subject()
	token.detached = true
	o := send(token, s, true)
	token.names.Subject = s.names.Subject
	var become func(*block)
	if rule := b.agent.answerRule(step); rule != nil {
		become = func(then *block) { then.become(rule) }
	}
	token.receive(o, become)
	b.code.jump(b.end)
	b.code.place(next)
}

// become ends a token of its own with the rule for its answer.
func (b *block) become(receiver *routine) {
	layout := receiver.layout()
	with, rule := &namedValues{width: len(layout)}, receiver.rule
	if l := b.findLocal(textOf(b.agent.name(b.step.Option("as")))); l != nil {
		receiver.own.give(l.name, l.kind)
		with.slots = []int{slices.Index(layout, l.name)}
		with.values = append(with.values, func(c entities.Solver) mailbox.Value { return c.Local(l.slot) })
	}
	b.emit(instruction{manage: func(m agents.Manager) mailbox.Next {
		return m.Become(rule, with.into(make([]mailbox.Value, 0, fewValues), m.Solver)...)
	}}, nil)
}

// adopted makes a step's subject that of its token too.
func adopted(m agents.Manager, s subject, adopts bool) mailbox.Entity {
	e := s.of(m.Recorder)
	if adopts && s.find != nil {
		m.SetSubject(e)
	}
	return e
}

func (b *block) request(s subject, detached bool) outcome {
	in := b.destination(b.step)
	with, to := b.namedValues(in), b.address(s)
	if route := to.only; route != nil && with.width == 0 && s.find == nil {
		b.wait(func(m agents.Manager) mailbox.Next { return m.Request(route, m.Subject()) })
	} else {
		b.wait(func(m agents.Manager) mailbox.Next {
			values := with.into(make([]mailbox.Value, 0, fewValues), m.Solver)
			e := adopted(m, s, detached)
			return m.Request(to.route(m, e), e, values...)
		})
	}
	return outcome{mayFail: b.step.Else != nil, answer: func() expr.Type {
		if in == nil {
			return expr.Any
		}
		return in.answerType()
	}}
}

// assistantOf finds the assistant that the present step names, if it is of one of some layers.
func (b *block) assistantOf(layers grammar.Layer) *routine {
	r := b.agent.assistant(b.step.Value)
	switch {
	case r == nil || r.Layer.Is(layers):
		return r
	case r.prompt != nil:
		b.agent.errs.Add(b.step.Value.Pos, "`%s` is %s, which takes no time, so there is nothing to %s", r.name, r.Layer, b.step.Verb).
			Suggest("run it with `execute`")
	default:
		b.agent.errs.Add(b.step.Value.Pos, "`%s` is %s, which takes time, so it cannot be executed", r.name, r.Layer).
			Suggest("run it with `start`")
	}
	return nil
}

func (b *block) start(s subject, detached bool) outcome {
	step, target := b.step, b.assistantOf(grammar.Continuous)
	with := b.namedValues(b.destination(step))
	cl := &claim{}
	if using := step.Option("using"); using != nil {
		cl = b.claim(s, using, func(t *entities.Type) int {
			if target == nil {
				return 0
			}
			target.own.give(t.Name, b.agent.globals.TypeOf(t))
			return slices.Index(target.layout(), t.Name)
		})
	}
	o := cl.outcome()
	if o.answer = func() expr.Type { return expr.Any }; target == nil {
		return o
	}
	b.wait(startInstruction(target.continuous, cl, s, with, detached))
	o.answer, o.mayFail = target.answerType, o.mayFail || target.continuous.Breakable
	switch followed := step.Followed && !detached; {
	case target.broken && followed:
		o.cause = "`" + target.name + "` can be broken and steps follow"
	case (followed && !o.mayFail || len(step.Then) > 0) && target.Steps.NeverFinishes():
		b.agent.errs.Add(step.Pos, "`%s` never finishes, so the steps after this `start` would never run", target.name).
			Suggest("add `wait: false`")
	}
	o.mayFail = o.mayFail || b.agent.hasComponents // Go code can break a run by its handle
	return o
}

func startInstruction(run *assistants.Continuous, cl *claim, s subject, with *namedValues, detached bool) func(agents.Manager) mailbox.Next {
	demand, simple := cl.demand, with.width == 0 && s.find == nil
	switch {
	case simple && demand == nil:
		return func(m agents.Manager) mailbox.Next { return m.Start(run, m.Subject()) }
	case simple && cl.plain():
		return func(m agents.Manager) mailbox.Next { return m.StartUsing(run, demand, nil, m.Subject()) }
	}
	return func(m agents.Manager) mailbox.Next {
		values := with.into(make([]mailbox.Value, 0, fewValues), m.Solver)
		e := adopted(m, s, detached)
		if demand == nil {
			return m.Start(run, e, values...)
		}
		terms := cl.terms(m.Solver, e)
		return m.StartUsing(run, demand, &terms, e, values...)
	}
}

func (b *block) execute() {
	s, target := b.subject(), b.assistantOf(grammar.Prompt)
	with, slot, answer := b.namedValues(b.destination(b.step)), noSlot, expr.Any
	if as := b.agent.name(b.step.Option("as")); as != nil {
		if target != nil {
			answer = target.answerType()
		}
		slot = b.assign(as, answer)
	}
	if target == nil {
		return
	}
	prompt := target.prompt
	b.manage(func(m agents.Manager) {
		values := with.into(make([]mailbox.Value, 0, fewValues), m.Solver)
		if result := m.Execute(prompt, s.of(m.Recorder), values...); slot != noSlot {
			m.Let(slot, result)
		}
	})
	b.announce(slot)
}

// interrupt compiles `break`.
func (b *block) interrupt() {
	s := b.subject()
	if target := b.assistantOf(grammar.Continuous); target != nil {
		run := target.continuous
		b.manage(func(m agents.Manager) { m.Break(run, s.of(m.Recorder)) })
	}
}
