package model

import (
	"strings"

	"abasim.example/abasim/entities"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/grammar"
	"abasim.example/abasim/model/internal/named"
	"abasim.example/abasim/model/scope"
	"abasim.example/abasim/model/source"
)

// store is a store with what only the loader knows of it.
type store struct {
	*entities.Store
	limited bool
}

func resourceKeys(n *source.Node) *source.Node {
	return source.Longhand(n, grammar.Agent.Under("resources").Each)
}

// declareHoldings declares the resources, stores and state machine, as far as that takes no expression that changes.
func (a *agent) declareHoldings() {
	for _, e := range a.Get("resources").All() {
		r := a.kernel.Resource(e.Key.Text, 0)
		r.Source = sourceOf(a.blame(e.Key))
		if of := a.entityType(e.Value.Get("of")); of != nil {
			r.Typed(of.Kernel)
		}
		if room := e.Value.Get("room"); room != nil && !a.isNone(room) {
			if places, ok := a.whole(room, "`room`", 0, entities.Unlimited); ok {
				r.Room = places
			}
		}
		if closing := a.name(e.Value.Get("closing")); textOf(closing) == "pause" {
			r.PauseOnClosing()
		} else if closing != nil && closing.Text != "finish" {
			a.errs.Add(closing.Pos, "`closing` is `finish` or `pause`, not `%s`", closing.Text)
		}
		a.resources.Add(e.Key.Text, r)
		a.names.AddResource(e.Key, r)
	}
	for _, e := range a.Get("stores").All() {
		s := &store{Store: a.kernel.Store(e.Key.Text)}
		s.Source = sourceOf(e.Key.Pos)
		if of := a.entityType(e.Value.Get("of")); of != nil {
			s.Of = of.Kernel
		}
		a.stores.Add(e.Key.Text, s)
		a.names.AddStore(e.Key, s.Store)
	}
	if states := a.Entry("states"); states.Key != nil {
		if m := a.compiler.machine(states); m != nil {
			a.machine = a.kernel.Automaton(m)
			a.names.SetMachine(a.machine)
		}
	}
}

// equipHoldings compiles the capacities and orders, which may read anything that is declared.
func (a *agent) equipHoldings() {
	for _, e := range a.Get("resources").All() {
		written := a.required(source.Entry{Key: e.Key, Value: resourceKeys(e.Value)}, "capacity")
		x := a.capacity(written)
		if x == nil {
			continue
		}
		if k, known := x.Constant(); known {
			a.resources.Get(e.Key.Text).Fix(int(k.Number()))
		} else {
			a.resources.Get(e.Key.Text).Follow(x.Number(), scope.Reads(x))
		}
	}
	for _, e := range a.Get("stores").All() {
		s := a.stores.Get(e.Key.Text)
		if written := e.Value.Get("capacity"); written != nil && !a.isNone(written) {
			if x := a.capacity(written); x != nil {
				s.Limit(x.Number(), scope.Reads(x))
				s.limited = true
			}
		}
		names := a.names.Scope("stores." + e.Key.Text)
		names.Subject = a.globals.TypeOf(s.Of)
		if order := names.Compile(e.Value.Get("order"), expr.Number); order != nil {
			s.Order = order.Number()
		}
	}
}

func (a *agent) capacity(written *source.Node) *expr.Expr {
	x := a.constants().Compile(written, expr.Number)
	if x == nil || !a.globals.Watchable(x, "a capacity") {
		return nil
	}
	if k, known := x.Constant(); known {
		if _, ok := a.checkWhole(k, a.blame(written), "a capacity", 0, entities.Unlimited); !ok {
			return nil
		}
	}
	return x
}

// holding finds a resource or store of the agent or an ancestor, by its name or path. It reports a mistake.
func holding[T any](a *agent, written *source.Node, what string, of func(*agent) *named.List[T]) *T {
	name := a.name(written)
	if name == nil {
		return nil
	}
	found, owner := findHolding(a, name.Text, of)
	switch {
	case found != nil && owner.kernel.Layout != a.kernel.Layout:
		a.errs.Add(name.Pos, "the %s `%s` is in another partition", what, name.Text).Suggest("send its agent a request")
		return nil
	case found != nil:
		return found
	}
	var known []string
	for at := a; at != nil; at = at.parent {
		known = append(known, of(at).Names()...)
	}
	d := a.errs.Add(name.Pos, "there is no %s `%s` here: an agent uses only its own or an ancestor's", what, name.Text)
	d.Suggest("declare it under `%ss`, or send a request to the agent that has it", what)
	if !strings.Contains(name.Text, ".") {
		d.SuggestAmong(name.Text, known)
	}
	return nil
}

func findHolding[T any](a *agent, path string, of func(*agent) *named.List[T]) (*T, *agent) {
	dot := strings.LastIndexByte(path, '.')
	ownerPath, name := path[:max(dot, 0)], path[dot+1:]
	for at := a; at != nil; at = at.parent {
		isOwner := ownerPath == "" || strings.HasSuffix("."+at.kernel.Path, "."+ownerPath) ||
			ownerPath == "self" && at == a || ownerPath == "parent" && at == a.parent
		if found := of(at).Get(name); found != nil && isOwner {
			return found, at
		}
	}
	return nil, nil
}

func resourcesOf(a *agent) *named.List[entities.Resource] { return &a.resources }

func storesOf(a *agent) *named.List[store] { return &a.stores }

// resourceList finds the resources that a value names. It returns nil after a mistake.
func (a *agent) resourceList(written *source.Node) []*entities.Resource {
	if written.Is(source.List) && len(written.Items) == 0 {
		a.errs.Add(written.Pos, "the list of resources is empty")
	}
	var list []*entities.Resource
	for _, name := range written.Each() {
		if r := holding(a, name, "resource", resourcesOf); r != nil {
			list = append(list, r)
			put(&a.claimed, r, true)
		}
		if strings.HasPrefix(name.Text, "$") {
			a.mayClaimAny()
		}
	}
	if len(list) < len(written.Each()) {
		return nil
	}
	return list
}
