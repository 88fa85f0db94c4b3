package model

import (
	"slices"
	"strings"

	"abasim.example/abasim/agents"
	"abasim.example/abasim/goldenpages"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/scope"
	"abasim.example/abasim/model/source"
)

// routing is what the senders of a model share, so that loading takes time in proportion to their number.
type routing struct {
	inboxes   map[optionsFor][]*agents.Route
	kernels   map[sliceKey[*scope.Agent]][]*agents.Agent
	lists     map[*source.Node][]*scope.Agent
	providers map[sliceKey[goldenpages.Agent]]*expr.Expr
	// judging are the entries with an expression to compile, once their candidates are known.
	judging []*entry
	entryAt map[diag.Pos]bool
}

// sliceKey identifies a slice that is not empty.
type sliceKey[T any] struct {
	first *T
	size  int
}

// entry is an entry of an agent's golden pages.
type entry struct {
	*goldenpages.Entry
	key    *source.Node
	owner  *agent
	policy policy
	// searches are the lists of candidates that it judges.
	searches map[sliceKey[goldenpages.Agent]][]goldenpages.Agent
}

// policy is a `where` and a `pick` as written. rank is the pick's expression, if it is one.
type policy struct {
	where, rank *source.Node
	pick        goldenpages.Pick
}

func (a *agent) declareServices() {
	for _, written := range a.Get("serves").Each() {
		if message := a.message(written); message != nil {
			a.kernel.Offer(agents.Service{Message: message.Text, Source: sourceOf(message.Pos)})
		}
	}
	for _, e := range a.Get("goldenpages").All() {
		if message := a.message(e.Key); message != nil {
			a.declareEntry(message, e)
		}
	}
}

func (a *agent) declareEntry(message *source.Node, line source.Entry) {
	written := line.Value
	address := written
	if written.Kind == source.Mapping {
		address = written.Get("to")
	}
	var to []*agents.Agent
	if address != nil {
		found := a.addressOf(a.constants(), address)
		switch {
		case found == nil:
			a.lostAgents = true
			return
		case found.Which != nil:
			a.errs.Add(address.Pos, "an entry's address needs a constant index").Suggest("name all copies, and choose with `where` or `pick`")
			return
		case len(found.Options[0]) == 0:
			return // it yields no candidate, so the search goes on
		}
		to = a.kernelsOf(found.Options[0])
	}
	p := a.readPolicy(written.Get("where"), written.Get("pick"), func(string) bool { return false })
	e := &entry{Entry: a.kernel.Enter(message.Text, goldenpages.Policy{Pick: p.pick}, to...), key: line.Key, owner: a, policy: p}
	e.Source = sourceOf(message.Pos)
	a.entries.Add(message.Text, e)
	put(&a.routing.entryAt, message.Pos, true)
	if p.where != nil || p.rank != nil {
		a.routing.judging = append(a.routing.judging, e)
	}
}

// readPolicy tells the ways to pick that have names from an expression.
func (a *agent) readPolicy(where, pick *source.Node, isLocal func(string) bool) policy {
	p := policy{where: where}
	if pick = a.name(pick); pick == nil {
		return p
	}
	word := pick.Text
	if a.constants().Describe(word) == scope.AParam && !isLocal(word) {
		if x := a.constants().Compile(pick, expr.Any); x != nil && x.Type.Kind == expr.KindText {
			k, _ := x.Constant()
			word = k.Text()
		}
	}
	var names []string
	for way := goldenpages.First; way < goldenpages.Smallest; way++ {
		if names = append(names, way.String()); way.String() == word {
			p.pick = way
			return p
		}
	}
	p.pick = goldenpages.First
	unknown := source.IsName(word) && !isLocal(word) && a.constants().Describe(word) == ""
	if unknown || pick.IsText || strings.Contains(diag.Closest(word, names), "-") {
		a.errs.Add(pick.Pos, "`%s` is no way to pick, and no expression of `provider`", word).SuggestAmong(word, names)
		return p
	}
	p.pick, p.rank = goldenpages.Smallest, pick
	return p
}

// compile fills in the kernel's policy, and returns the effects of its expressions.
func (p policy) compile(names *scope.Scope, into *goldenpages.Policy) (effects expr.Effects) {
	if x := names.Compile(p.where, expr.Bool); x != nil {
		into.Where, effects = x.Bool(), x.Effects
	}
	if x := names.Compile(p.rank, expr.Number); x != nil {
		into.Rank, effects = x.Number(), effects.With(x.Effects...)
	}
	return effects
}

// bindProvider gives `provider` its meaning. It reports false if there is no candidate, which the kernel refuses.
func (c *compiler) bindProvider(names *scope.Scope, candidates []goldenpages.Agent) bool {
	if len(candidates) == 0 {
		return false
	}
	key := sliceKey[goldenpages.Agent]{&candidates[0], len(candidates)}
	if c.routing.providers[key] == nil {
		first := candidates[0]
		named, rank := make([]*scope.Agent, len(candidates)), make([]int32, candidates[len(candidates)-1]-first+1)
		for i, id := range candidates {
			if int(id) >= len(c.agents) {
				c.errs.Add(c.root.Pos, "`provider` cannot read an agent that a Go component has added")
				return false
			}
			named[i], rank[id-first] = c.agents[id].names, int32(i)
		}
		put(&c.routing.providers, key, scope.Provider(named, func(e expr.Env) int {
			return int(rank[goldenpages.Agent(e.Candidate().Float())-first])
		}))
	}
	names.Bind("provider", c.routing.providers[key])
	return true
}

// compileEntryPolicies compiles each entry's `where` and `pick` for the candidates of the routes that use it.
func (c *compiler) compileEntryPolicies() {
	if len(c.routing.judging) == 0 {
		return
	}
	for _, a := range c.agents {
		for _, route := range a.kernel.Routes {
			a.lendEntries(route)
		}
	}
	for _, e := range c.routing.judging {
		var candidates []goldenpages.Agent
		for _, search := range e.searches {
			candidates = append(candidates, search...)
		}
		slices.Sort(candidates)
		names := e.owner.names.Scope("goldenpages." + e.Message)
		if in := c.inbox(e.Message); in.subject.Class != nil && !c.hasComponents {
			names.Subject = in.subject
		}
		if !e.readsNamedValue(names) && c.bindProvider(names, slices.Compact(candidates)) {
			e.policy.compile(names, &e.Policy)
		}
	}
}

// readsNamedValue reports an entry that tries to judge by what a message carries under `with`.
func (e *entry) readsNamedValue(names *scope.Scope) bool {
	c := e.owner.compiler
	for _, written := range []*source.Node{e.policy.where, e.policy.rank} {
		tree := c.globals.Parse(written)
		for _, name := range sortedKeys(c.inbox(e.Message).types) {
			if tree != nil && names.Describe(name) == "" && mentions(tree, name) {
				c.errs.Add(written.Pos, "an entry cannot read `%s`: a value under `with` is only for the receiver", name).
					Suggest("make it a field of the message's subject, or give the sending step its own `where` or `pick`")
				return true
			}
		}
	}
	return false
}

// lendEntries tells the entries above a sender of its route's candidates, if they judge those.
func (a *agent) lendEntries(route *agents.Route) {
	if len(route.To) > 0 {
		return
	}
	hasWhere, hasPick := route.Where != nil, route.Pick != goldenpages.Unset
	for at := a; at != nil; at = at.parent {
		e := at.entries.Get(route.Message)
		if e == nil {
			continue
		}
		if len(e.To) > 0 || !hasWhere && e.policy.where != nil || !hasPick && e.policy.rank != nil {
			if found := route.Candidates(); len(found) > 0 && (len(e.To) == 0 || slices.Contains(e.To, found[0])) {
				put(&e.searches, sliceKey[goldenpages.Agent]{&found[0], len(found)}, found)
			}
		}
		if len(e.To) == 0 {
			hasWhere, hasPick = hasWhere || e.policy.where != nil, hasPick || e.Pick != goldenpages.Unset
		}
	}
}
