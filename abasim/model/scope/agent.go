package scope

import (
	"slices"

	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/grammar"
	"abasim.example/abasim/model/internal/named"
	"abasim.example/abasim/model/source"
)

const uncounted = -1

// Agent holds the names of one copy of an agent.
type Agent struct {
	Parent *Agent
	// Index is the copy's number, or negative if the agent has no `count`.
	Index int

	model   *Model
	owner   *entities.Owner
	load    func() figure
	machine *entities.Automaton
	byName  named.List[symbol]
	// running has the continuous assistants, whose names hide no other.
	running named.List[figure]
	params  int
}

// resolver makes the Expr of a name. s is nil where a path leads to the name.
type resolver func(s *Scope, t *expr.Tree) (*expr.Expr, *diag.Diagnostic)

// symbol is a name that an agent has. At most one of its pointers is set.
type symbol struct {
	key     *source.Node
	what    string
	resolve resolver

	param    *param
	variable *Variable
	group    *Group
}

var reservedWords = []string{"and", "or", "not", "in", "true", "false", "none", "it", "self", "parent", "sender", "now"}

// IsReserved reports whether a word has a meaning in the language that no name may hide.
func IsReserved(word string) bool { return slices.Contains(reservedWords, word) }

func (a *Agent) add(key *source.Node, what string, resolve resolver) *symbol {
	sym := &symbol{key: key, what: what, resolve: resolve}
	if IsReserved(key.Text) {
		a.model.errs.Add(key.Pos, "`%s` is a word of the language, so it cannot name %s", key.Text, what).Suggest("choose another name")
		return sym
	}
	if first := a.byName.Get(key.Text); first != nil {
		a.model.errs.Add(key.Pos, "`%s` names both %s and, on line %d, %s", key.Text, what, first.key.Pos.Line, first.what).
			Suggest("give one of them another name")
		return sym
	}
	a.byName.Add(key.Text, sym)
	return sym
}

const refusedName = "something else"

// AddRefused enters a name whose declaration has a mistake, so that its uses report no more.
func (a *Agent) AddRefused(key *source.Node) {
	a.add(key, refusedName, func(*Scope, *expr.Tree) (*expr.Expr, *diag.Diagnostic) { return nil, errReported })
}

// Attach ties the agent to the kernel's. load gives its live figure and the signal that changes with it. It is called
// only if an expression reads that, because counting a load takes time.
func (a *Agent) Attach(owner *entities.Owner, load func() (func(entities.View) int, *entities.Signal)) {
	a.owner = owner
	a.load = func() figure {
		read, signal := load()
		return figure{"load", signal, read}
	}
}

// Variable is a part of an agent's state.
type Variable struct {
	*entities.Variable
	Owner *Agent
	Type  expr.Type
	// Flows says that some process has a flow on it. Set it before any Watchable.
	Flows bool
}

// AddVariable enters a variable.
func (a *Agent) AddVariable(key *source.Node, v *entities.Variable, t expr.Type) *Variable {
	variable := &Variable{Variable: v, Owner: a, Type: Widen(t)}
	a.add(key, AVariable, func(_ *Scope, t *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
		x := watched(t, variable.Type, reading{signal: &v.Signal, of: a, variable: variable},
			func(e expr.Env) mailbox.Value { return e.Get(v) })
		return x, nil
	}).variable = variable
	return variable
}

// SetMachine enters the agent's state machine.
func (a *Agent) SetMachine(machine *entities.Automaton) { a.machine = machine }

// AddContinuous enters a monitor, planner or process. running is its live figure, which changes with the signal.
func (a *Agent) AddContinuous(key *source.Node, running func(entities.View) int, signal *entities.Signal) {
	a.running.Add(key.Text, &figure{"running", signal, running})
}

// AddPrompt enters a query, advisor or action. call compiles a use of it in an expression, with the effects of
// its steps. It returns nil after a mistake, which it reports.
func (a *Agent) AddPrompt(key *source.Node, layer grammar.Layer, call func(at diag.Pos) *expr.Expr) {
	number := len(a.model.calls)
	a.model.calls = append(a.model.calls, call)
	a.add(key, layer.String(), func(s *Scope, t *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
		switch {
		case layer == grammar.Action:
			return nil, advise(expr.Mistake(t.Pos, "`%s` is an action, and an expression changes nothing", t),
				"run it with an `execute` step, and keep its result with `as`")
		case s == nil || s.reader != a:
			return nil, advise(expr.Mistake(t.Pos, "`%s` is %s of another agent, and an agent runs only its own assistants", t, layer),
				"read that agent's state, or send it a request")
		}
		x := a.model.calls[number](t.Pos)
		if x == nil {
			return nil, errReported
		}
		// The assistant's locals are its own, and its other effects are those of this use.
		used := expr.Reading(x.Type, x.Value())
		for _, effect := range x.Effects {
			if effect.Tree = t; effect.Kind != expr.ReadsLocal {
				used.Effects = append(used.Effects, effect)
			}
		}
		return used, nil
	})
}

// Group is the copies of an agent, or the one agent that has no `count`.
type Group struct {
	Copies []*Agent

	parent  *Agent
	counted bool
	options *options
	// whole is the Options of its address.
	whole [1][]*Agent
}

// AddGroup enters a subordinate. Add then makes each copy.
func (a *Agent) AddGroup(key *source.Node, counted bool) *Group {
	g := &Group{parent: a, counted: counted}
	a.add(key, "an agent", func(*Scope, *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
		switch {
		case counted:
			return part("a counted agent", g), nil
		case len(g.Copies) == 0:
			return nil, errReported
		}
		return g.Copies[0].asPart(), nil
	}).group = g
	return g
}

// Add makes the next copy.
func (g *Group) Add() *Agent {
	a := &Agent{Parent: g.parent, Index: uncounted, model: g.parent.model}
	if g.counted {
		a.Index = len(g.Copies)
	}
	g.Copies, g.options = append(g.Copies, a), nil
	return a
}

// Len gives `len` the number of copies.
func (g *Group) Len() int { return len(g.Copies) }

// Member implements expr.Path.
func (g *Group) Member(t *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
	return nil, advise(expr.Mistake(t.Pos, "`%s` has a `count`, so say which copy's `%s` to read", t.Args[0], t.Text),
		"write `%s[0].%s`", t.Args[0], t.Text)
}

// Index implements expr.Path.
func (g *Group) Index(t *expr.Tree, index *expr.Expr) (*expr.Expr, *diag.Diagnostic) {
	if g.options == nil {
		g.options = optionsOf(g.Copies)
	}
	return g.options.indexed(t, index)
}

// agentPath is the Path of one agent.
type agentPath struct{ *Agent }

func (a *Agent) asPart() *expr.Expr { return part("an agent", agentPath{a}) }

// Member implements expr.Path.
func (p agentPath) Member(t *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
	x, mistake := p.own(nil, t)
	if x == nil && mistake == nil {
		if x = p.assistant(t.Text); x == nil {
			mistake = noMember(t, "an agent", p.Members())
		}
	}
	return x, mistake
}

// Index implements expr.Path.
func (p agentPath) Index(t *expr.Tree, _ *expr.Expr) (*expr.Expr, *diag.Diagnostic) {
	return nil, advise(expr.Mistake(t.Pos, "`%s` has no `count`, so it takes no index", t.Args[0]), "write `%s` alone", t.Args[0])
}

// Members lists what a path can read of the agent.
func (p agentPath) Members() []string {
	names := []string{"load"}
	for _, sym := range p.byName.All {
		names = append(names, sym.key.Text)
	}
	if p.Agent.Index != uncounted {
		names = append(names, "index")
	}
	if p.machine != nil {
		names = append(names, "state")
	}
	return append(names, p.running.Names()...)
}

// own resolves a name of this agent, but for a continuous assistant's. It returns nothing if there is none.
func (a *Agent) own(s *Scope, t *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
	if sym := a.byName.Get(t.Text); sym != nil && s.sees(sym) {
		return sym.resolve(s, t)
	}
	switch {
	case t.Text == "index" && a.Index != uncounted:
		return a.model.compiler.Const(expr.NumberOf(float64(a.Index))), nil
	case t.Text == "state" && a.machine != nil:
		machine := a.machine
		return a.model.stateOf(t, machine.Machine, reading{signal: &machine.Signal, of: a},
			func(e expr.Env) entities.State { return e.StateOf(machine) }), nil
	case t.Text == "load" && s == nil:
		return a.load().read(t, a), nil
	}
	return nil, nil
}

func (a *Agent) assistant(name string) *expr.Expr {
	if running := a.running.Get(name); running != nil {
		return figuresOf(a, "a continuous assistant", *running)
	}
	return nil
}

// within reports whether a is the other agent, or lies below it.
func (a *Agent) within(other *Agent) bool {
	for a != nil && a != other {
		a = a.Parent
	}
	return a != nil
}
