package model

import (
	"slices"

	"abasim.example/abasim/agents"
	"abasim.example/abasim/assistants"
	"abasim.example/abasim/assistants/flow"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/grammar"
	"abasim.example/abasim/model/source"
	"abasim.example/abasim/model/syntax"
)

// act adds an effector's step. A manager has a built-in action do it.
func (b *block) act(work func(entities.Effector)) {
	if b.rule == nil {
		b.do(work)
		return
	}
	verb, next := b.step.Verb, b.code.label()
	b.emit(instruction{manage: func(m agents.Manager) mailbox.Next {
		work(m.Act(verb))
		return next.at
	}}, next)
}

func (b *block) set() {
	s := b.subject()
	var runs []func(entities.Effector)
	for _, written := range b.step.Assignments {
		assignment := s.names.Assignment(written.Target, written.Operator, written.Value)
		if assignment == nil {
			continue
		}
		if assignment.Variable == nil && b.Layer == grammar.Planner {
			b.agent.errs.Add(written.Target.Pos, "a planner can set agent state, but not an entity's field").
				Suggest("give a new entity its `fields`, or move this into an action or a process")
		}
		b.note(assignment.Effects)
		runs = append(runs, assignment.Run)
	}
	if len(runs) == 1 {
		b.act(acting(s, runs[0]))
		return
	}
	b.act(acting(s, func(c entities.Effector) {
		w := entities.WorldOf(c.View)
		w.Unsettle() // lines move once all is set
		for _, run := range runs {
			run(c)
		}
		w.Settle()
	}))
}

func (b *block) fire() {
	a, s := b.agent, b.subject()
	name := a.name(b.step.Value)
	if name == nil {
		return
	}
	var known []string
	var types []*entities.Type
	var events []entities.Event
	for _, t := range a.catalog.Types {
		if t.Machine == nil {
			continue
		}
		known = append(known, t.Machine.Events...)
		if event, ok := t.Machine.Event(name.Text); ok {
			types, events = append(types, t), append(events, event)
		}
	}
	var own *entities.Automaton
	var ownEvent entities.Event
	for at := a; at != nil && own == nil && at.kernel.Layout == a.kernel.Layout; at = at.parent {
		if at.machine == nil {
			continue
		}
		known = append(known, at.machine.Events...)
		if event, ok := at.machine.Event(name.Text); ok {
			own, ownEvent = at.machine, event
		}
	}
	if own == nil && types == nil {
		a.errs.Add(name.Pos, "no state machine of the subject, this agent or its ancestors has the event `%s`", name.Text).
			SuggestAmong(name.Text, known)
	}
	event := name.Text
	b.act(func(c entities.Effector) {
		e := s.of(c.Recorder)
		if i := slices.Index(types, c.TypeOf(e)); i >= 0 {
			c.FireOn(e, events[i])
		} else if own != nil {
			c.Fire(own, ownEvent)
		} else {
			mailbox.Failf("%s is an event of a %s, but this is about %s", event, types[0].Name, c.Name(e))
		}
	})
}

// statistic checks the name of a `record` or `count`.
func (b *block) statistic(written *source.Node) (name string, ok bool) {
	a := b.agent
	resolved := a.name(written)
	switch {
	case resolved == nil:
	case !source.IsName(resolved.Text):
		a.errs.Add(resolved.Pos, "%q cannot be the name of a statistic", resolved.Text).
			Suggest("`count` adds 1 to a name; for other amounts, `set` a variable")
	case b.step.Verb == "record" && a.variables.Get(resolved.Text) != nil:
		a.errs.Add(resolved.Pos, "`%s` is a variable of this agent, whose metrics have that name already", resolved.Text).
			Suggest("record it under another name")
	default:
		return resolved.Text, a.ownsMetric(resolved)
	}
	return "", false
}

// ownsMetric reports a statistic whose path is that of a figure of the boss's rule with this agent's name.
func (a *agent) ownsMetric(name *source.Node) bool {
	taken := (name.Text == "received" || name.Text == "response_time") && a.parent != nil && a.parent.rules.Get(a.written.Text) != nil
	if taken {
		a.errs.Add(name.Pos, "the boss's rule `%s` has the metric `%[1]s.%s` already", a.written.Text, name.Text).Suggest("choose another name")
	}
	return !taken
}

func (b *block) record() {
	s := b.subject()
	for _, written := range b.step.Assignments {
		name, ok := b.statistic(written.Target)
		x := b.compile(s.names, written.Value, expr.Number)
		by := b.checked(b.agent.group(s.names, b.step.Option("by")))
		if !ok || x == nil {
			continue
		}
		tally, value := b.agent.kernel.Tally(name), x.Number()
		if by == nil {
			b.do(acting(s, func(c entities.Effector) { c.Record(tally, value(c.Solver)) }))
			continue
		}
		split, group := b.agent.split("record "+name, func() *entities.Split { return b.agent.kernel.TallyBy(name) }), by.Value()
		b.do(acting(s, func(c entities.Effector) {
			observation := value(c.Solver)
			c.Record(tally, observation)
			c.Record(c.TallyFor(split, group(c.Solver)), observation)
		}))
	}
}

func (b *block) count() {
	s := b.subject()
	name, ok := b.statistic(b.step.Value)
	by := b.checked(b.agent.group(s.names, b.step.Option("by")))
	if !ok {
		return
	}
	count := b.agent.kernel.Count(name)
	if by == nil {
		b.do(func(c entities.Effector) { c.Count(count) })
		return
	}
	split, group := b.agent.split("count "+name, func() *entities.Split { return b.agent.kernel.CountBy(name) }), reading(s, by.Value())
	b.do(func(c entities.Effector) {
		c.Count(count)
		c.Count(c.CountFor(split, group(c.Solver)))
	})
}

// split declares a statistic by value once, however many steps add to it.
func (a *agent) split(key string, declare func() *entities.Split) *entities.Split {
	if a.splits[key] == nil {
		put(&a.splits, key, declare())
	}
	return a.splits[key]
}

// hold sets where it goes on by itself, so that a loop around it can be a copy of it, with no jump between holds.
func (b *block) hold() {
	s := b.subject()
	x := b.compile(s.names, b.step.Value, expr.Number)
	if x == nil {
		return
	}
	b.checkTime(x, b.step.Value, "a hold")
	units, next := reading(s, x.Number()), b.code.label()
	work := func(p assistants.Process) mailbox.Next {
		length := units(p.Solver)
		entities.WorldOf(p.View).Cur.At = next.at
		return p.HoldFor(length)
	}
	if slot, ok := x.Slot(); ok && s.find == nil {
		general := work
		work = func(p assistants.Process) mailbox.Next {
			length := p.Local(slot)
			if length >= mailbox.None {
				return general(p)
			}
			entities.WorldOf(p.View).Cur.At = next.at
			return p.HoldFor(length.Float())
		}
	}
	b.emit(instruction{work: work}, nil)
	next.index, b.code.resumes = len(b.code.instructions), true
}

func (b *block) flow() {
	a, s := b.agent, b.subject()
	continuous := func(written *source.Node, want expr.Type) *expr.Expr {
		x := b.compile(s.names, written, want)
		if x != nil {
			if effect, draws := x.Effects.Find(expr.Draws); draws {
				a.errs.Add(effect.Tree.Start(), "a flow cannot draw random numbers, because it is worked out continuously").
					Suggest("draw once with `let`, before the flow")
			}
		}
		return x
	}
	f := flow.Flow{MaxStep: a.flowStep, Source: sourceOf(b.step.Pos)}
	if len(b.step.Value.Entries) == 0 {
		a.errs.Add(b.step.Pos, "`flow` needs a variable and its rate")
	}
	for _, e := range b.step.Value.Entries {
		v, x := b.names.Variable(e.Key), continuous(e.Value, expr.Number)
		if v != nil && v.Type.Kind != expr.KindNumber {
			a.errs.Add(e.Key.Pos, "only a variable that begins as a number can flow")
		} else if v != nil && x != nil {
			f.Rates = append(f.Rates, flow.Rate{Of: v.Variable, Rate: viewing(reading(s, x.Number()))})
		}
	}
	if x := continuous(b.step.Option("until"), expr.Bool); x != nil {
		f.Until = viewing(reading(s, x.Bool()))
	}
	if len(f.Rates) > 0 {
		handle := a.kernel.Flows.Declare(f)
		b.emit(instruction{waits: true, work: func(p assistants.Process) mailbox.Next { return p.Flow(handle) }}, nil)
	}
}

// viewing lets a sensor work out an expression that does not draw.
func viewing[T any](work func(entities.Solver) T) func(entities.View) T {
	return func(c entities.View) T { return work(entities.Solver{View: c}) }
}

// markFlows notes which variables flow, because no condition may wait for those.
func (a *agent) markFlows() {
	for _, r := range a.routines {
		if r.Layer != grammar.Process {
			continue
		}
		r.Steps.Walk(func(s *syntax.Step) {
			if s.Verb != "flow" {
				return
			}
			for _, e := range s.Value.All() {
				if v := a.constants().Variable(e.Key); v != nil {
					v.Flows = true
				}
			}
		})
	}
}
