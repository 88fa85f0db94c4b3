package model

import (
	"slices"

	"abasim.example/abasim/agents"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/scope"
	"abasim.example/abasim/model/source"
)

// address is where a step sends its message: one route, or one that is chosen for each message.
type address struct {
	only   *agents.Route
	choose func(agents.Manager, mailbox.Entity) *agents.Route
}

func (to address) route(m agents.Manager, e mailbox.Entity) *agents.Route {
	if to.only != nil {
		return to.only
	}
	return to.choose(m, e)
}

// address compiles the present step's `to`, `where` and `pick`.
func (b *block) address(s subject) address {
	a, written := b.agent, b.step.Option("to")
	message := a.message(b.step.Value)
	if message == nil || !a.someoneHasRule(message) {
		a.lostSteps = true
		return address{}
	}
	if written == nil {
		return address{only: b.route(s, message, nil)}
	}
	if textOf(a.name(written)) == "sender" {
		return b.replyAddress(message.Text)
	}
	to := a.addressOf(s.names, written)
	switch {
	case to == nil:
		a.lostSteps = true
		return address{}
	case to.Which == nil && len(to.Options[0]) > 0:
		return address{only: b.route(s, message, a.kernelsOf(to.Options[0]))}
	case to.Which == nil && !b.guarded:
		a.errs.Add(written.Pos, "`%s` has no copies, so nobody can get `%s`", written, message.Text)
	}
	b.note(to.Effects)
	routes, which := b.routesByOption(s, message, to.Options), to.Which
	if which == nil {
		which = func(entities.Solver) int { return 0 }
	}
	return address{choose: func(m agents.Manager, e mailbox.Entity) *agents.Route {
		route := routes[about(m.Solver, e, which)]
		if route == nil {
			mailbox.Failf("%s has no copies, so nobody can get %s", written, message.Text)
		}
		return route
	}}
}

// routesByOption declares a route for each agent that an address may come to. Where those are many and the step
// chooses no further, it sends straight to their rules, so that n senders to n receivers declare no n² routes.
func (b *block) routesByOption(s subject, message *source.Node, options [][]*scope.Agent) []*agents.Route {
	const manyOptions = 32
	if len(options) > manyOptions && b.step.Option("where") == nil {
		if inboxes := b.agent.inboxesOf(options, message.Text); inboxes != nil {
			b.route(s, message, b.agent.kernelsOf(options[0])) // so that the step is checked, and shown among the routes
			return inboxes
		}
	}
	routes := make([]*agents.Route, len(options))
	for i, option := range options {
		if len(option) > 0 {
			routes[i] = b.route(s, message, b.agent.kernelsOf(option))
		}
	}
	return routes
}

// optionsFor is the options of an address, for one message.
type optionsFor struct {
	first   *[]*scope.Agent
	message string
}

// inboxesOf returns the routes straight to each option's rule, which all senders share. It returns nil unless each
// option is one agent that has the rule.
func (c *compiler) inboxesOf(options [][]*scope.Agent, message string) []*agents.Route {
	key := optionsFor{&options[0], message}
	routes := c.routing.inboxes[key]
	for _, option := range options[len(routes):] {
		if len(option) != 1 || c.agentOf[option[0]].kernel.RuleFor(message) == nil {
			return nil
		}
		routes = append(routes, c.agentOf[option[0]].kernel.RuleFor(message).Inbox())
	}
	put(&c.routing.inboxes, key, routes)
	return routes
}

func (b *block) replyAddress(message string) address {
	for _, option := range []string{"where", "pick"} {
		if b.step.Option(option) != nil {
			b.agent.errs.Add(b.step.OptionPos(option), "`to: sender` leaves nothing for `%s` to choose", option)
		}
	}
	return address{choose: func(m agents.Manager, _ mailbox.Entity) *agents.Route {
		rule := m.Sender().RuleFor(message)
		if rule == nil {
			mailbox.Failf("the sender, %s, has no rule for %s", m.Sender().Title(), message)
		}
		return rule.Inbox()
	}}
}

// someoneHasRule reports a message that no agent understands.
func (c *compiler) someoneHasRule(message *source.Node) bool {
	if len(c.inbox(message.Text).receivers) > 0 || c.lostAgents {
		return true
	}
	if c.blameEmptied(message) {
		return false
	}
	var known []string
	for _, name := range sortedKeys(c.inboxes) {
		if len(c.inboxes[name].receivers) > 0 {
			known = append(known, name)
		}
	}
	d := c.errs.Add(message.Pos, "nobody serves `%s`: no rule of any manager has that name", message.Text)
	d.Suggest("give an agent a rule for it under `manager`, and list it under `serves`")
	if near := diag.Closest(message.Text, known); near != "" {
		d.Suggest("did you mean `%s`?", near)
	}
	return false
}

// blameEmptied reports a message that nobody serves, if an agent with `count: 0` would.
func (c *compiler) blameEmptied(message *source.Node) bool {
	var names []string
	for key, written := range c.emptied {
		if wouldServe(written.Node, message.Text) {
			names = append(names, key.Text)
		}
	}
	if names != nil {
		c.errs.Add(message.Pos, "nobody serves `%s`, because `%s` has `count: 0`", message.Text, slices.Min(names)).
			Suggest("keep at least one copy, or give the message another provider")
	}
	return names != nil
}

// wouldServe reports whether an agent as written, or one below it, has a rule for a message or gives its type that name.
func wouldServe(written *source.Node, message string) bool {
	return written.Get("manager").Get(message) != nil ||
		slices.ContainsFunc(written.Get("with").All(), func(e source.Entry) bool { return e.Value.Text == message && e.Key.Text != "request" }) ||
		slices.ContainsFunc(written.Get("agents").All(), func(e source.Entry) bool { return wouldServe(e.Value, message) })
}

// addressOf resolves an address or a list of them. It returns nil after a mistake.
func (a *agent) addressOf(names *scope.Scope, written *source.Node) *scope.Address {
	if written.Kind == source.Scalar {
		return names.Address(written)
	}
	if written.Kind == source.List && len(written.Items) == 0 {
		a.errs.Add(written.Pos, "the list of agents is empty")
	}
	var all []*scope.Agent
	resolved := 0
	for _, item := range written.Items {
		if item.Kind == source.Refused {
			continue
		}
		if to := names.Address(item); to != nil && to.Which != nil {
			a.errs.Add(item.Pos, "an address in a list needs a constant index").Suggest("list all copies, and choose with `where`")
		} else if to != nil {
			all, resolved = append(all, to.Options[0]...), resolved+1
		}
	}
	if resolved == 0 || resolved < len(written.Items) {
		return nil
	}
	if known := a.routing.lists[written]; slices.Equal(known, all) {
		all = known // copies of the sender share one list
	}
	put(&a.routing.lists, written, all)
	return &scope.Address{Options: [][]*scope.Agent{all}}
}

// kernelsOf returns the kernel's agents. It gives the same slice for the same one, so that senders share the search.
func (c *compiler) kernelsOf(named []*scope.Agent) []*agents.Agent {
	key := sliceKey[*scope.Agent]{&named[0], len(named)}
	if c.routing.kernels[key] == nil {
		kernels := make([]*agents.Agent, len(named))
		for i, one := range named {
			kernels[i] = c.agentOf[one].kernel
		}
		put(&c.routing.kernels, key, kernels)
	}
	return c.routing.kernels[key]
}

func (b *block) route(s subject, message *source.Node, to []*agents.Agent) *agents.Route {
	a, step := b.agent, b.step
	route := a.kernel.Route(message.Text, to...)
	route.MayFail, route.IsRequest = step.Else != nil, step.Verb == "request"
	route.Source, route.Place = sourceOf(a.blame(step.Value)), b.placeName("pick")
	if to == nil && a.emptied != nil && !a.lostAgents && len(route.Candidates()) == 0 {
		a.blameEmptied(message)
	}
	p := a.readPolicy(step.Option("where"), step.Option("pick"), func(name string) bool { return b.findLocal(name) != nil })
	if route.Pick = p.pick; p.where != nil || p.rank != nil {
		names := s.names.Block()
		if a.bindProvider(names, route.Candidates()) {
			b.note(p.compile(names, &route.Policy))
		}
	}
	return route
}
