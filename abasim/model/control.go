package model

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"abasim.example/abasim/agents"
	"abasim.example/abasim/assistants"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/source"
	"abasim.example/abasim/model/syntax"
)

func (b *block) let() {
	s := b.subject()
	for _, assignment := range b.step.Assignments {
		name, want := assignment.Target, expr.Any
		if l := b.findLocal(name.Text); l != nil {
			want = l.kind
		} else if assignment.Operator != 0 {
			b.agent.errs.Add(name.Pos, "there is no local `%s` to change", name.Text).
				Suggest("make it first, with `let: %s = 0`; `set` changes a variable", name.Text)
			continue
		}
		names := b.names.Block()
		names.Subject = s.names.Subject
		x := b.checked(names.CompileTree(b.agent.globals.Updated(name, assignment.Operator, assignment.Value), want))
		if x == nil {
			b.assign(name, expr.Any)
			continue
		}
		slot, value := b.assign(name, x.Type), reading(s, x.Value())
		if by, ok := x.Increment(slot); ok && s.find == nil {
			b.do(stepLocal(slot, by, value))
		} else {
			b.do(func(c entities.Effector) { c.Let(slot, value(c.Solver)) })
		}
		b.announce(slot)
	}
}

// stepLocal adds a constant to a local. sum works that out too, and raises the fault if it is not finite.
func stepLocal(slot int, by float64, sum func(entities.Solver) mailbox.Value) func(entities.Effector) {
	return func(c entities.Effector) {
		w := entities.WorldOf(c.View)
		local := w.Locals.Edit(w.LocalRow(slot))
		if x := local.Float() + by; x-x == 0 {
			*local = mailbox.Number(x)
		} else {
			c.Let(slot, sum(c.Solver))
		}
	}
}

// test adds an instruction that goes on if a condition holds, and otherwise goes to a label.
func (b *block) test(holds func(entities.Solver) bool, otherwise *label) {
	next := b.code.label()
	b.emit(instruction{instant: instant{test: holds}, then: next, orElse: otherwise}, next)
}

func (b *block) ifElse() {
	step, s := b.step, b.subject()
	x := b.compile(s.names, step.Value, expr.Bool)
	if x == nil {
		b.dead().run(step.Then)
		b.dead().run(step.Else)
		return
	}
	if k, known := x.Constant(); known && !k.IsNone() {
		if b.prompt == nil { // only one branch is compiled, and a token may wait in it
			b.agent.catalog.Pin("the `if` in line "+strconv.Itoa(step.Pos.Line), strconv.FormatBool(k.Bool()))
		}
		b.liveIf(k.Bool()).run(step.Then)
		b.liveIf(!k.Bool()).run(step.Else)
		return
	}
	otherwise := b.code.label()
	b.test(reading(s, x.Bool()), otherwise)
	b.fork(b.inner(true), step.Then, otherwise, step.Else)
}

func (b *block) liveIf(live bool) *block {
	if live {
		return b.inner(false)
	}
	return b.dead()
}

// fork compiles the steps that come next in a block that is begun, and those that a label leads to. Both go on
// with what follows.
func (b *block) fork(begun *block, first syntax.Block, otherwise *label, second syntax.Block) {
	after := b.code.label()
	begun.run(first)
	if len(second) > 0 {
		b.code.jump(after)
	}
	b.code.place(otherwise)
	b.inner(true).run(second)
	b.code.place(after)
}

func (b *block) switchCases() {
	step, s := b.step, b.subject()
	x := b.compile(s.names, step.Value, expr.Any)
	if x == nil {
		x = expr.Reading(expr.Any, func(expr.Env) mailbox.Value { return mailbox.None })
	}
	values, labels := make([]mailbox.Value, len(step.Cases)), make([]*label, len(step.Cases))
	seen := map[mailbox.Value]bool{}
	for i, c := range step.Cases {
		values[i], labels[i] = b.caseValue(c.Label, x.Type), b.code.label()
		b.checkCase(x, c.Label, values[i])
		if seen[values[i]] && values[i] != absent {
			b.agent.errs.Add(c.Label.Pos, "an earlier case has the same value as `%s`", c.Label.Text)
		}
		seen[values[i]] = true
	}
	value, otherwise, after, hasElse := reading(s, x.Value()), b.code.label(), b.code.label(), step.Else != nil
	find := expr.Finder(values)
	b.emit(instruction{instant: instant{choose: func(c entities.Solver) mailbox.Next {
		v := value(c)
		if i := find(c, v); i >= 0 {
			return labels[i].at
		}
		if !hasElse {
			mailbox.Failf("this `switch` has no case for %s, and no `else`", c.Spell(v))
		}
		return otherwise.at
	}}}, nil)
	for i, c := range step.Cases {
		b.code.place(labels[i])
		b.inner(true).run(c.Steps)
		b.code.jump(after)
	}
	b.code.place(otherwise)
	b.inner(true).run(step.Else)
	b.code.place(after)
}

// checkCase reports a case for a state that the machine does not have.
func (b *block) checkCase(x *expr.Expr, key *source.Node, value mailbox.Value) {
	limited, ok := x.Path.(expr.Choices)
	if ok && value.Kind() == mailbox.KindText && !slices.ContainsFunc(limited.Choices(), func(name string) bool { return b.agent.catalog.Text(name) == value }) {
		b.agent.errs.Add(key.Pos, "`%s` is never `%s`", b.step.Value, key.Text).SuggestAmong(key.Text, limited.Choices())
	}
}

// caseValue works out the key of a case. A bare word is text, unless the switch is on something else.
func (b *block) caseValue(key *source.Node, want expr.Type) mailbox.Value {
	isWord := source.IsLabel(key.Text) && unicode.IsLetter([]rune(key.Text)[0]) &&
		!slices.Contains([]string{"true", "false", "none"}, key.Text)
	if want.Kind == expr.KindText && key.Text != "none" && !strings.HasPrefix(key.Text, "$") || isWord && want.Fits(expr.Text) {
		return b.agent.catalog.Text(key.Text)
	}
	k, ok := b.names.Constant(key, want)
	if !ok {
		return absent
	}
	return k.Value(b.agent.catalog)
}

func (b *block) all() {
	step, after := b.step, b.code.label()
	outer := b.inner(false)
	if s := b.subject(); s.find != nil {
		former := b.newSlot()
		b.manage(func(m agents.Manager) { swapSubject(m, former, s.find(m.Recorder)) })
		outer.lendSubject(former, s.names.Subject)
	}
	outer.shareLocals()
	starts := make([]*label, len(step.Branches))
	b.emit(instruction{waits: true, manage: func(m agents.Manager) mailbox.Next {
		indexes := make([]int, 0, fewValues)
		for _, start := range starts {
			indexes = append(indexes, start.index)
		}
		return m.All(indexes...)
	}}, nil)
	b.code.jump(after)
	for i, branch := range step.Branches {
		starts[i] = b.code.label()
		b.code.place(starts[i])
		outer.inner(false).run(branch)
		b.code.jump(b.end)
	}
	b.code.place(after)
	outer.run(nil)
}

// swapSubject gives the rule another subject, and keeps the former one in a slot.
func swapSubject(m agents.Manager, former int, e mailbox.Entity) {
	m.Let(former, m.Ref(m.Subject()))
	m.SetSubject(e)
}

// lendSubject notes that the rest of the block has another subject, and restores the former one at its end.
func (b *block) lendSubject(former int, kind expr.Type) {
	b.names.Subject = kind
	b.exits = append(b.exits, func() {
		b.manage(func(m agents.Manager) {
			m.SetSubject(m.Entity(m.Local(former)))
			m.Let(former, mailbox.None)
		})
	})
}

// manage adds an instruction in which the manager does something, and goes on.
func (b *block) manage(work func(agents.Manager)) {
	next := b.code.label()
	b.emit(instruction{manage: func(m agents.Manager) mailbox.Next { work(m); return next.at }}, next)
}

// conclude compiles `respond` and `finish`.
func (b *block) conclude() {
	if b.detached {
		b.agent.errs.Add(b.step.Pos, "`respond` cannot follow a step with `wait: false`, because the rule has gone on without it")
	}
	s := b.subject()
	x := b.compile(s.names, b.step.Value, expr.Any)
	if x == nil {
		if b.step.Value != nil {
			b.answer = expr.Any
		}
		b.code.jump(b.end)
		return
	}
	b.answer = expr.Join(b.answer, x.Type)
	switch value := reading(s, x.Value()); {
	case b.rule != nil:
		in := instruction{manage: func(m agents.Manager) mailbox.Next { return m.Respond(value(m.Solver)) }}
		if k, known := x.Constant(); known && s.find == nil {
			in.responds = new(k.Value(b.agent.catalog))
		}
		b.emit(in, nil)
	case b.continuous != nil:
		b.emit(instruction{work: func(p assistants.Process) mailbox.Next { return p.Finish(value(p.Solver)) }}, nil)
	default:
		b.emit(instruction{result: value}, nil)
	}
}
