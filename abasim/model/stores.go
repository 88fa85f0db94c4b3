package model

import (
	"abasim.example/abasim/agents"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/scope"
)

func (b *block) put() {
	a, s := b.agent, b.subject()
	into, timeout := holding(a, b.step.Value, "store", storesOf), b.span(s, "timeout")
	if into == nil {
		into = &store{Store: &entities.Store{}}
	}
	if want := a.globals.TypeOf(into.Of); !s.names.Subject.Fits(want) {
		a.errs.Add(b.step.Value.Pos, "this store keeps only %s entities, but the subject is %s", into.Of.Name, s.names.Subject)
	}
	if b.rule == nil {
		if into.limited {
			a.errs.Add(b.step.Pos, "%s cannot put into a store with a `capacity`, because it may have to wait for room", b.Layer).
				Suggest("put in the manager's rule")
		}
		b.do(func(c entities.Effector) { c.Put(into.Store, s.of(c.Recorder)) })
		return
	}
	b.wait(func(m agents.Manager) mailbox.Next {
		e := s.of(m.Recorder)
		return m.Put(into.Store, e, timeout.of(m.Solver, e))
	})
	b.receive(outcome{mayFail: timeout.units != nil}, nil)
}

func (b *block) take() {
	a, s := b.agent, b.subject()
	from, timeout := holding(a, b.step.Value, "store", storesOf), b.span(s, "timeout")
	kind := expr.Entity
	var taking *entities.Taking
	if from != nil {
		kind = a.globals.TypeOf(from.Of)
		var where func(entities.Solver) bool
		var reads entities.Reads
		x := b.compile(a.withCandidate(s.names, from), b.step.Option("where"), expr.Bool)
		if x != nil && a.globals.Watchable(x, "a waiter's `where`") {
			where, reads = x.Bool(), scope.Reads(x)
		}
		if taking = a.kernel.Taking(from.Store, where, reads); where != nil {
			taking.Key = b.searchKey(s.names, from.Of)
		}
	}
	b.wait(func(m agents.Manager) mailbox.Next {
		e := s.of(m.Recorder)
		return m.Take(taking, e, timeout.of(m.Solver, e))
	})
	b.receive(outcome{mayFail: timeout.units != nil, taken: b.step.Option("as") == nil, answer: func() expr.Type { return kind }}, nil)
}

// withCandidate returns the scope of a taker's `where`. In a store of any type, the candidate goes by the name of
// every type but the subject's.
func (c *compiler) withCandidate(names *scope.Scope, from *store) *scope.Scope {
	names = names.Block()
	for _, t := range c.entityTypes {
		if t.Kernel == from.Of || from.Of == nil && (names.Subject != t.Type() || len(c.entityTypes) == 1) {
			names.Bind(t.Name, scope.Candidate(t.Type()))
		}
	}
	return names
}

// searchKey compiles the taker's side of a `where` such as `pallet.zone == order.zone`. It returns nil for any other.
func (b *block) searchKey(names *scope.Scope, of *entities.Type) func(entities.Solver) mailbox.Value {
	where := b.agent.globals.Parse(b.step.Option("where"))
	if of == nil || b.agent.hasComponents || where.Form != expr.Operation || where.Text != "==" {
		return nil // a field that Go code keeps may change with no signal
	}
	for side, field := range where.Args {
		isField := field.Form == expr.Member && field.Args[0].Form == expr.Name && field.Args[0].Text == of.Name
		if other := where.Args[1-side]; isField && field.Text != "idle_since" && !mentions(other, of.Name) && b.isPlainRead(other) {
			if x := names.Guarded().CompileTree(other, expr.Any); x != nil {
				return x.Value()
			}
		}
	}
	return nil
}

// isPlainRead reports whether t is a literal, a local, the subject or a member of those, and so asks no assistant.
func (b *block) isPlainRead(t *expr.Tree) bool {
	if t.Form == expr.Member {
		return b.isPlainRead(t.Args[0])
	}
	return t.Form == expr.Literal || t.Form == expr.Name &&
		(t.Text == "it" || b.findLocal(t.Text) != nil || b.names.Describe(t.Text) == scope.AnEntityType)
}
