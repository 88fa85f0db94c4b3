package model

import (
	"slices"

	"abasim.example/abasim/agents"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/scope"
	"abasim.example/abasim/model/source"
)

// outcome says what the end of a waiting step brings.
type outcome struct {
	mayFail bool
	// cause says why the step needs an `else`, if it does for more than a timeout.
	cause  string
	answer func() expr.Type
	// taken says that the answer becomes the subject.
	taken bool
}

// wait adds an instruction that may wait.
func (b *block) wait(run func(agents.Manager) mailbox.Next) {
	b.emit(instruction{waits: true, manage: run}, nil)
}

// receive compiles what follows a waiting step: its `as`, `then` and `else`. succeed, if not nil, adds to `then`.
func (b *block) receive(o outcome, succeed func(*block)) {
	step := b.step
	step.CheckFailure(o.cause, b.detached, b.agent.errs)
	answerSlot, subjectSlot := noSlot, noSlot
	if as := b.agent.name(step.Option("as")); as != nil {
		answerSlot = b.assign(as, o.answer())
	} else if o.taken && (step.Then != nil || step.Followed) {
		subjectSlot = b.newSlot()
	}
	forks := o.mayFail && (step.Then != nil || step.Else != nil || succeed != nil)
	failed, after := b.code.label(), b.code.label()
	if forks || answerSlot != noSlot || subjectSlot != noSlot {
		next := b.code.label()
		var unlessFailed *label
		if answerSlot == noSlot && subjectSlot == noSlot {
			unlessFailed = next
		}
		b.emit(instruction{unlessFailed: unlessFailed, manage: func(m agents.Manager) mailbox.Next {
			if answerSlot != noSlot {
				m.Let(answerSlot, m.Value())
			}
			if m.Failed() {
				return failed.at
			}
			if subjectSlot != noSlot {
				swapSubject(m, subjectSlot, m.Entity(m.Value()))
			}
			return next.at
		}}, next)
	}
	then := b.inner(forks)
	if subjectSlot != noSlot && step.Then != nil {
		then.lendSubject(subjectSlot, o.answer())
	}
	then.announce(answerSlot)
	then.steps(step.Then)
	if then.step = step; succeed != nil {
		succeed(then)
	}
	then.leave(step.Then)
	otherwise := b.dead()
	if forks {
		b.code.jump(after)
		otherwise = b.inner(true)
	}
	if forks || answerSlot != noSlot || subjectSlot != noSlot {
		b.code.place(failed)
		b.announce(answerSlot)
	}
	otherwise.run(step.Else)
	b.code.place(after)
	if subjectSlot != noSlot && step.Then == nil {
		b.lendSubject(subjectSlot, o.answer()) // any `else` has ended the rule, because steps follow
	}
}

// claim is the options by which `acquire` and `using` ask for units.
type claim struct {
	demand  *entities.Demand
	hasRoom bool
	units   func(entities.Solver) int
	rank    func(entities.Solver) float64
	preempt func(entities.Solver) bool
	by      func(entities.Solver) mailbox.Value
	timeout span
}

// claim compiles them. into gives the slot for a typed unit. The demand is nil after a mistake.
func (b *block) claim(s subject, written *source.Node, into func(*entities.Type) int) *claim {
	a, step := b.agent, b.step
	cl := &claim{units: b.wholeNumber(s, "units", 1), timeout: b.span(s, "timeout")}
	if x := b.compile(s.names, step.Option("priority"), expr.Number); x != nil {
		cl.rank = x.Number()
	}
	if x := b.compile(s.names, step.Option("preempt"), expr.Bool); x != nil {
		if k, known := x.Constant(); !known || k.Bool() {
			cl.preempt = x.Bool()
		}
	}
	if x := b.checked(a.group(s.names, step.Option("by"))); x != nil {
		cl.by = x.Value()
	}
	resources := a.resourceList(written)
	if resources == nil {
		return cl
	}
	d := entities.Demand{Preempts: cl.preempt != nil, Splits: cl.by != nil, Source: sourceOf(a.blame(written))}
	var reads []*expr.Expr
	for _, r := range resources {
		need := entities.Need{Resource: r}
		if cl.hasRoom = cl.hasRoom || r.Room != entities.Unlimited; r.Of != nil {
			need.Named, need.Into = true, into(r.Of)
			if x := b.judge(s, "where", expr.Bool, r, resources); x != nil && a.globals.Watchable(x, "a waiter's `where`") {
				need.Where, reads = x.Bool(), append(reads, x)
			}
			if x := b.judge(s, "pick", expr.Number, r, resources); x != nil {
				need.Pick = x.Number()
			}
		}
		d.Needs = append(d.Needs, need)
	}
	for _, option := range []string{"where", "pick"} {
		if step.Option(option) != nil && !slices.ContainsFunc(resources, func(r *entities.Resource) bool { return r.Of != nil }) {
			a.errs.Add(step.OptionPos(option), "`%s` chooses among typed units, and these are all alike", option).
				Suggest("give the resource an entity type with `of`")
		}
	}
	d.Reads = scope.Reads(expr.Reading(expr.Any, nil, reads...))
	cl.demand = a.kernel.Demand(d)
	return cl
}

// judge compiles a `where` or `pick` for one typed resource of a list, unless it names only another's units.
func (b *block) judge(s subject, option string, want expr.Type, r *entities.Resource, all []*entities.Resource) *expr.Expr {
	tree := b.agent.globals.Parse(b.step.Option(option))
	named := func(r *entities.Resource) bool { return r.Of != nil && mentions(tree, r.Of.Name) }
	if tree == nil || !named(r) && slices.ContainsFunc(all, named) {
		return nil
	}
	names := s.names.Block()
	names.Bind(r.Of.Name, scope.Candidate(b.agent.globals.TypeOf(r.Of)))
	return b.checked(names.CompileTree(tree, want))
}

func mentions(t *expr.Tree, name string) bool {
	return t.Form == expr.Name && t.Text == name || slices.ContainsFunc(t.Args, func(arg *expr.Tree) bool { return mentions(arg, name) })
}

// plain reports whether the claim has no option to work out.
func (cl *claim) plain() bool {
	return cl.units == nil && cl.rank == nil && cl.preempt == nil && cl.by == nil && cl.timeout.units == nil
}

func (cl *claim) terms(c entities.Solver, e mailbox.Entity) (t entities.Terms) {
	if cl.units != nil {
		t.Units = about(c, e, cl.units)
	}
	if cl.rank != nil {
		t.Priority = about(c, e, cl.rank)
	}
	if cl.preempt != nil {
		t.Preempt = about(c, e, cl.preempt)
	}
	if cl.by != nil {
		t.By = about(c, e, cl.by)
	}
	if cl.timeout.units != nil {
		t.Timed, t.Timeout = true, cl.timeout.of(c, e)
	}
	return t
}

func (cl *claim) outcome() outcome {
	if cl.hasRoom {
		return outcome{mayFail: true, cause: "its resource has `room`, so the line can be full"}
	}
	return outcome{mayFail: cl.timeout.units != nil}
}

func (b *block) acquire() {
	s, answer := b.subject(), expr.Bool
	var bindings []func()
	cl := b.claim(s, b.step.Value, func(t *entities.Type) int {
		slot, kind := b.newSlot(), b.agent.globals.TypeOf(t)
		if l := b.findLocal(t.Name); l != nil && l.kind == kind {
			slot = l.slot
		}
		if len(bindings) == 0 {
			answer = kind
		}
		bindings = append(bindings, func() { b.bind(t.Name, slot, kind) })
		return slot
	})
	for _, bind := range bindings {
		bind()
	}
	b.wait(func(m agents.Manager) mailbox.Next {
		e := s.of(m.Recorder)
		terms := cl.terms(m.Solver, e)
		return m.Acquire(cl.demand, &terms, e)
	})
	o := cl.outcome()
	o.answer = func() expr.Type { return answer }
	b.receive(o, nil)
}

func (b *block) release() {
	s := b.subject()
	resources, units := b.agent.resourceList(b.step.Value), b.wholeNumber(s, "units", 1)
	b.manage(func(m agents.Manager) {
		e, n := s.of(m.Recorder), 0
		if units != nil {
			n = about(m.Solver, e, units)
		}
		m.Release(e, n, resources...)
	})
}

func (b *block) await() {
	a, s := b.agent, b.subject()
	timeout := b.span(s, "timeout")
	var condition *entities.Condition
	if x := b.compile(s.names, b.step.Value, expr.Bool); x != nil && a.globals.Watchable(x, "`await`") {
		condition = a.kernel.Condition(x.Bool(), scope.Reads(x))
	}
	b.wait(awaitInstruction(condition, s, timeout))
	b.receive(outcome{mayFail: timeout.units != nil}, nil)
}

func awaitInstruction(condition *entities.Condition, s subject, timeout span) func(agents.Manager) mailbox.Next {
	if s.find == nil && timeout.units == nil {
		return func(m agents.Manager) mailbox.Next { return m.Await(condition, m.Subject(), mailbox.Never) }
	}
	return func(m agents.Manager) mailbox.Next {
		e := s.of(m.Recorder)
		return m.Await(condition, e, timeout.of(m.Solver, e))
	}
}
