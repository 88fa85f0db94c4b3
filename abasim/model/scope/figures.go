package scope

import (
	"slices"

	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/source"
)

// figure is a live figure.
type figure struct {
	name   string
	signal *entities.Signal
	count  func(entities.View) int
}

func (f figure) read(t *expr.Tree, of *Agent) *expr.Expr {
	count := f.count
	return watched(t, expr.Number, reading{signal: f.signal, of: of},
		func(e expr.Env) mailbox.Value { return mailbox.Number(float64(count(e.View))) })
}

// figures is the Path of a resource, store or continuous assistant.
type figures struct {
	figureless
	of   *Agent
	what noun
	all  []figure
}

func figuresOf(of *Agent, what noun, all ...figure) *expr.Expr {
	return part(what, figures{of: of, what: what, all: all})
}

// Members lists the figures.
func (p figures) Members() []string {
	names := make([]string, len(p.all))
	for i, f := range p.all {
		names[i] = f.name
	}
	return names
}

// Member implements expr.Path.
func (p figures) Member(t *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
	if i := slices.Index(p.Members(), t.Text); i >= 0 {
		return p.all[i].read(t, p.of), nil
	}
	return nil, noMember(t, string(p.what), p.Members())
}

// AddStore enters a store.
func (a *Agent) AddStore(key *source.Node, store *entities.Store) {
	a.add(key, "a store", func(*Scope, *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
		return figuresOf(a, "a store", figure{"size", &store.Signal, func(c entities.View) int { return c.Size(store) }}), nil
	})
}

// AddResource enters a resource. If it is typed, its name is also the list of its units.
func (a *Agent) AddResource(key *source.Node, r *entities.Resource) {
	a.add(key, "a resource", func(_ *Scope, t *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
		x := figuresOf(a, "a resource",
			figure{"busy", &r.Signal, func(c entities.View) int { return c.Busy(r) }},
			figure{"free", &r.Signal, func(c entities.View) int { return c.Free(r) }},
			figure{"waiting", &r.Signal, func(c entities.View) int { return c.Waiting(r) }},
			figure{"capacity", &r.Signal, func(c entities.View) int { return c.Capacity(r) }})
		if r.Of == nil {
			return x, nil
		}
		units := expr.Sequence(t, a.model.TypeOf(r.Of),
			func(e expr.Env) int { return e.Capacity(r) },
			func(e expr.Env, i int) mailbox.Value { return e.Ref(e.UnitOf(r, i)) })
		units.Path = x.Path
		return units.Having(reading{signal: &r.Signal, of: a}.effect(t)), nil
	})
}

// states is the Path of a state machine's state.
type states struct {
	figureless
	names []string
}

// Choices implements expr.Choices.
func (s states) Choices() []string { return s.names }

func (m *Model) stateOf(t *expr.Tree, machine *entities.Machine, r reading, state func(expr.Env) entities.State) *expr.Expr {
	texts := m.texts(machine.States)
	x := watched(t, expr.Text, r, func(e expr.Env) mailbox.Value { return texts[state(e)] })
	x.Path = states{names: machine.States}
	return x
}

func (m *Model) texts(names []string) []mailbox.Value {
	texts := make([]mailbox.Value, len(names))
	for i, name := range names {
		texts[i] = m.catalog.Text(name)
	}
	return texts
}
