package scope

import (
	"strings"

	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/source"
)

// Address is the agents that a path names. One with an index that changes, such as `till[i]`, has several options.
type Address struct {
	// Options has the candidates of each option: one agent, or all copies of a counted one.
	Options [][]*Agent
	// Which gives the number of the option. It is nil if the path is constant, which then has one.
	Which func(expr.Env) int
	// Effects are those of Which.
	Effects expr.Effects

	// counted says that the path ends at a counted agent with no index.
	counted bool
}

// addressStep is a step from some options to a subordinate or, with no name, to each copy. A model remembers where
// each has reached, so that n senders to n receivers share their Options.
type addressStep struct {
	from *[]*Agent
	name string
}

type reached struct {
	options [][]*Agent
	counted bool
	// firsts says where the copies of each former option begin.
	firsts []int
}

// Address resolves a path to agents, such as `shop`, `parent`, `$who` or `area[0].till[i]`. It returns nil after a
// mistake, which it reports.
func (s *Scope) Address(node *source.Node) *Address {
	if node = s.agent.NameOf(node); node == nil {
		return nil
	}
	t, mistake := expr.Parse(node.Text, node.At)
	var a *Address
	if mistake == nil {
		a, mistake = s.address(t)
	}
	s.model.report(mistake)
	return a
}

func (s *Scope) address(t *expr.Tree) (*Address, *diag.Diagnostic) {
	switch t.Form {
	case expr.Name:
		return s.addressOfName(t)
	case expr.Member, expr.Index:
		a, mistake := s.address(t.Args[0])
		if mistake != nil {
			return nil, mistake
		} else if t.Form == expr.Member {
			return s.model.below(t, a)
		}
		return s.addressOfCopy(t, a)
	}
	return nil, advise(expr.Mistake(t.Start(), "`%s` is not an address", t), "name an agent, as in `shop`, `shop.till[2]`, `self` or `parent`")
}

func (s *Scope) addressOfName(t *expr.Tree) (*Address, *diag.Diagnostic) {
	switch {
	case t.Text == "self":
		return &Address{Options: [][]*Agent{{s.agent}}}, nil
	case t.Text == "parent" && s.agent.Parent == nil:
		return nil, expr.Mistake(t.Pos, "the file's own agent has no parent")
	case t.Text == "parent":
		return &Address{Options: [][]*Agent{{s.agent.Parent}}}, nil
	case strings.HasPrefix(t.Text, "$"):
		if a := s.Address(&source.Node{Kind: source.Scalar, Pos: t.Pos, Text: t.Text}); a != nil {
			return a, nil
		}
		return nil, errReported
	}
	var known []string
	for a := s.agent; a != nil; a = a.Parent {
		if g := a.group(t.Text); g != nil {
			return g.address(), nil
		}
		known = append(known, a.groupNames()...)
	}
	mistake := expr.Mistake(t.Pos, "no agent `%s` can be seen from here", t.Text)
	mistake.SuggestAmong(t.Text, known)
	if s.findParam(t.Text) != nil {
		mistake.Suggest("for the agent that the param names, write `$%s`", t.Text)
	} else if path := s.model.Root.pathTo(t.Text); path != "" {
		mistake.Suggest("write its path: `%s`", path)
	}
	return nil, mistake
}

func (g *Group) address() *Address {
	g.whole[0] = g.Copies
	return &Address{Options: g.whole[:], counted: g.counted}
}

func (a *Agent) group(name string) *Group {
	if sym := a.byName.Get(name); sym != nil {
		return sym.group
	}
	return nil
}

func (a *Agent) groupNames() (all []string) {
	for _, sym := range a.byName.All {
		if sym.group != nil {
			all = append(all, sym.key.Text)
		}
	}
	return all
}

// pathTo returns the path to the first agent of a name below a, or "".
func (a *Agent) pathTo(name string) string {
	for _, child := range a.groupNames() {
		if child == name {
			return name
		} else if copies := a.group(child).Copies; len(copies) > 0 {
			if path := copies[0].pathTo(name); path != "" {
				return child + "." + path
			}
		}
	}
	return ""
}

// below goes from each candidate to its subordinates that the Member t names.
func (m *Model) below(t *expr.Tree, a *Address) (*Address, *diag.Diagnostic) {
	if a.Which == nil && len(a.Options[0]) == 1 {
		if g := a.Options[0][0].group(t.Text); g != nil {
			return g.address(), nil
		}
	}
	key := addressStep{&a.Options[0], t.Text}
	if known, ok := m.addresses[key]; ok {
		return &Address{Options: known.options, Which: a.Which, Effects: a.Effects, counted: known.counted}, nil
	}
	next := &Address{Options: make([][]*Agent, len(a.Options)), Which: a.Which, Effects: a.Effects}
	for i, candidates := range a.Options {
		for _, candidate := range candidates {
			g := candidate.group(t.Text)
			if g == nil {
				mistake := expr.Mistake(t.Pos, "`%s` has no agent `%s`", t.Args[0], t.Text)
				mistake.SuggestAmong(t.Text, candidate.groupNames())
				return nil, mistake
			}
			next.Options[i], next.counted = append(next.Options[i], g.Copies...), g.counted && len(candidates) == 1
		}
	}
	m.addresses[key] = reached{options: next.Options, counted: next.counted}
	return next, nil
}

// eachCopy makes an option of each candidate.
func (m *Model) eachCopy(of *Address) reached {
	key := addressStep{from: &of.Options[0]}
	r, known := m.addresses[key]
	if known {
		return r
	}
	for _, copies := range of.Options {
		r.firsts = append(r.firsts, len(r.options))
		for i := range copies {
			r.options = append(r.options, copies[i:i+1])
		}
	}
	if len(r.options) == 0 {
		r.options = [][]*Agent{nil}
	}
	m.addresses[key] = r
	return r
}

func (s *Scope) addressOfCopy(t *expr.Tree, of *Address) (*Address, *diag.Diagnostic) {
	if !of.counted {
		return nil, expr.Mistake(t.Pos, "`%s` is not one agent with a `count`, so it takes no index", t.Args[0])
	}
	index := s.CompileTree(t.Args[1], expr.Number)
	if index == nil {
		return nil, errReported
	}
	number, outer := index.Number(), of.Which
	if _, known := index.Constant(); known && outer == nil {
		var i int
		mistake := expr.Try(func() { i = expr.Position(t, number(expr.Env{}), len(of.Options[0]), "copy") })
		if mistake == nil {
			return &Address{Options: [][]*Agent{of.Options[0][i : i+1]}}, nil
		} else if !s.guarded {
			return nil, mistake
		}
	}
	copies := s.model.eachCopy(of)
	a, firsts := &Address{Options: copies.options, Effects: of.Effects.With(index.Effects...)}, copies.firsts
	a.Which = func(e expr.Env) int {
		option := 0
		if outer != nil {
			option = outer(e)
		}
		return firsts[option] + expr.Position(t, number(e), len(of.Options[option]), "copy")
	}
	return a, nil
}
