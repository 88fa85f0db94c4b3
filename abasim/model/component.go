package model

import (
	"slices"

	"abasim.example/abasim/agents"
	"abasim.example/abasim/assistants"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/grammar"
	"abasim.example/abasim/model/internal/named"
	"abasim.example/abasim/model/source"
	"abasim.example/abasim/model/syntax"
)

// Component is what a Go component gets when a model says `{go: name}`. It is good only during that call.
type Component struct {
	// Agent is the copy of the agent that is being declared, or the root for an entity type or a param. The whole
	// tree is there, with all that is written in YAML, when a manager, rule or assistant is declared.
	Agent   *agents.Agent
	Catalog *entities.Catalog
	// Name is that of the rule, assistant, entity type or param to declare. It is empty for a manager.
	Name string

	agent *agent
	at    *source.Node
	with  *source.Node
	// missed is its latest look-up that found nothing.
	missed *miss
}

func (a *agent) component(name string, at, with *source.Node) *Component {
	a.hasComponents = true
	if with != nil && a.asked[with] == nil {
		put(&a.asked, with, map[string]bool{})
	}
	return &Component{Agent: a.kernel, Catalog: a.catalog, Name: name, agent: a, at: at, with: with}
}

// Errorf reports a load error at the place that names the component.
func (c *Component) Errorf(format string, args ...any) { c.agent.errs.Add(c.at.Pos, format, args...) }

// Failed reports whether the load has met a mistake, after which values may be zero and work is of no use.
func (c *Component) Failed() bool { return c.agent.errs.Reports() > 0 }

// Seed returns the model's `seed`, after overrides.
func (c *Component) Seed() uint64 { return c.agent.seed() }

// Until returns the end of the run, or Never. It is known when a manager, rule or assistant is declared.
func (c *Component) Until() mailbox.Time { return c.agent.builder.Until }

// Abandon says that a mistake keeps the component from declaring its parts, so that their absence is no further one.
func (c *Component) Abandon() { c.agent.lostAgents = true }

// Param returns the setting of this name under the component's `with`, or else the nearest param. It reports an
// error if there is neither.
func (c *Component) Param(name string) Value {
	if c.with != nil {
		c.agent.asked[c.with][name] = true
	}
	if c.with.Is(source.Refused) {
		return Value{agent: c.agent}
	} else if given := c.with.Get(name); given != nil {
		return Value{c.agent, given, given.Pos}
	}
	for at := c.agent; at != nil; at = at.parent {
		if written := at.Get("params").Get(name); written != nil {
			if given := at.Get("with").Get(name); given != nil {
				written = given
			}
			return Value{at, &source.Node{Kind: source.Scalar, Pos: written.Pos, Text: name}, written.Pos}
		}
	}
	d := c.agent.errs.Add(c.at.Pos, "the component `%s` needs the param `%s`", c.at.Text, name)
	if near := diag.Closest(name, c.with.Keys()); near != "" {
		d.Suggest("is `%s` under `with` a slip for it?", near)
	}
	return Value{agent: c.agent}
}

// noteUnreadSettings notes the keys under a component's `with` that no copy has asked for. They are no error, since a
// component may read one only when another setting has some value.
func (c *compiler) noteUnreadSettings() {
	for with, asked := range c.asked {
		for _, e := range with.Without(sortedKeys(asked)...).Entries {
			d := c.notes.Add(e.Key.Pos, "the component does not read the setting `%s`, so it has no effect", e.Key.Text)
			d.SuggestAmong(e.Key.Text, sortedKeys(asked))
		}
	}
}

// Rows returns the rows of a table that is written in YAML, as a list or by name. It reports an error if there is none.
func (c *Component) Rows(table string) []Row {
	root := c.agent.root
	written := root.Get("tables").Get(table)
	if written == nil || written.Kind == source.Scalar {
		c.Errorf("the component `%s` needs the table `%s`, written in YAML", c.at.Text, table)
		return nil
	}
	var rows []Row
	for _, e := range written.Entries {
		rows = append(rows, Row{e.Key.Text, Value{root, e.Value, e.Key.Pos}})
	}
	for _, item := range written.Items {
		rows = append(rows, Row{"", Value{root, item, item.Pos}})
	}
	return rows
}

// Serves lists the messages under the agent's `serves`.
func (c *Component) Serves() []string {
	var messages []string
	for _, written := range c.agent.Get("serves").Each() {
		if name := c.agent.name(written); name != nil {
			messages = append(messages, name.Text)
		}
	}
	return messages
}

// HasRule reports whether the agent has a rule already. A manager's component leaves such a rule alone.
func (c *Component) HasRule(message string) bool { return c.Agent.RuleFor(message) != nil }

// HasAssistant reports whether the agent has an assistant of this name already.
func (c *Component) HasAssistant(name string) bool { return c.agent.assistants.Get(name) != nil }

// Continuous returns the agent's monitor, planner or process of this name, or nil.
func (c *Component) Continuous(name string) *assistants.Continuous {
	if r := c.agent.assistants.Get(name); r != nil {
		return r.continuous
	}
	return lookedUp[assistants.Continuous](c, nil, "assistant", name, assistantNames)
}

// Prompt returns the agent's query, advisor or action of this name, or nil.
func (c *Component) Prompt(name string) *assistants.Prompt {
	if r := c.agent.assistants.Get(name); r != nil {
		return r.prompt
	}
	return lookedUp[assistants.Prompt](c, nil, "assistant", name, assistantNames)
}

func assistantNames(a *agent) []string { return a.assistants.Names() }

// Resource returns the nearest resource of this name that YAML declares, or nil.
func (c *Component) Resource(name string) *entities.Resource {
	r, _ := findHolding(c.agent, name, resourcesOf)
	put(&c.agent.claimed, r, true)
	return lookedUp(c, r, "resource", name, func(a *agent) []string { return a.resources.Names() })
}

// Store returns the nearest store of this name that YAML declares, or nil.
func (c *Component) Store(name string) *entities.Store {
	if s, _ := findHolding(c.agent, name, storesOf); s != nil {
		return s.Store
	}
	return lookedUp[entities.Store](c, nil, "store", name, func(a *agent) []string { return a.stores.Names() })
}

// Variable returns the nearest variable of this name that YAML declares, or nil.
func (c *Component) Variable(name string) *entities.Variable {
	v, _ := findHolding(c.agent, name, func(a *agent) *named.List[entities.Variable] { return &a.variables })
	return lookedUp(c, v, "variable", name, func(a *agent) []string { return a.variables.Names() })
}

// EntityType returns the entity type of this name, or nil.
func (c *Component) EntityType(name string) *entities.Type {
	if t := c.agent.entityTypes[name]; t != nil {
		return t.Kernel
	}
	return lookedUp[entities.Type](c, nil, "entity type", name, func(a *agent) []string { return sortedKeys(a.entityTypes) })
}

// Field returns a field of an entity type, for a manager, rule or assistant to read or set. If there is none, it
// reports an error and returns nil.
func (c *Component) Field(entityType, name string) *entities.Field {
	t := c.agent.entityType(&source.Node{Kind: source.Scalar, Pos: c.at.Pos, Text: entityType})
	if t == nil {
		return nil
	}
	var known []string
	for _, f := range t.Kernel.Fields {
		if known = append(known, f.Name); f.Name == name {
			return f
		}
	}
	c.agent.errs.Add(c.at.Pos, "the component `%s` needs the field `%s` of `%s`", c.at.Text, name, entityType).SuggestAmong(name, known)
	return nil
}

// Receives names the values that go with a message, or with the start of an assistant of this agent, in the order in
// which Go code passes or reads them. YAML then reads and gives them by those names.
func (c *Component) Receives(name string, values ...string) {
	a := c.agent
	a.adoptRoutines(c.at)
	in := a.inbox(name)
	if r := a.assistants.Get(name); r != nil && (name == c.Name || a.rules.Get(name) == nil) {
		in = r.own
	}
	if common := min(len(in.names), len(values)); !slices.Equal(in.names[:common], values[:common]) {
		c.Errorf("two components disagree on the values of `%s`: %v and %v", name, in.names, values)
	}
	in.add(nil, send{c.at.Pos, values})
	for _, value := range values {
		in.give(value, expr.Any)
	}
}

// Shared returns what build makes. All components of one load that give the same key get the same one.
func Shared[T any](c *Component, key string, build func() T) T {
	m := c.agent.model
	if made, ok := SharedOf[T](m, key); ok {
		return made
	}
	made := build()
	put(&m.shared, key, any(made))
	return made
}

// SharedOf returns what the model's components share under a key.
func SharedOf[T any](m *Model, key string) (_ T, ok bool) {
	made, ok := m.shared[key].(T)
	return made, ok
}

// registered finds the component that a `go` names. It reports a mistake, and then ok is false.
func registered[F any](a *agent, written *source.Node, what string, all map[string]F) (declare F, name *source.Node, ok bool) {
	if name = a.name(written); name != nil {
		if declare, ok = all[name.Text]; !ok {
			d := a.errs.Add(name.Pos, "this program has no Go component `%s` for %s", name.Text, what)
			d.Suggest("a component is registered by the `main` that runs the model")
			d.SuggestAmong(name.Text, sortedKeys(all))
		}
	}
	a.lostAgents = a.lostAgents || !ok
	return declare, name, ok
}

func (a *agent) paramComponent(p source.Entry) {
	var value float64
	work, at, ok := registered(a, a.required(p, "go"), "a param", a.registry.params)
	if ok && a.component(p.Key.Text, at, nil).call(func(c *Component) { value = work(c) }) {
		a.names.AddConstant(p.Key, expr.NumberOf(value))
	} else {
		a.names.AddRefused(p.Key)
	}
}

func (c *compiler) entityComponent(key, written *source.Node) (t *entities.Type) {
	if declare, at, ok := registered(c.root, written, "an entity type", c.registry.entityTypes); ok {
		c.root.component(key.Text, at, nil).call(func(c *Component) { t = declare(c) })
	}
	return t
}

// declareComponents calls the components of the agent's assistants, then of its rules, then of its manager.
func (a *agent) declareComponents() {
	for _, written := range slices.Concat(a.Assistants, a.Rules) {
		if written.Go == nil {
			continue
		}
		name, declared := written.Name.Text, &a.assistants
		if written.Layer == grammar.Manager {
			name, declared = a.ruleName(written.Name), &a.rules
		}
		if at := a.callComponent(name, written.Go, written.With); at != nil {
			if r := declared.Get(name); r == nil || r.Layer != written.Layer {
				a.errs.Add(at.Pos, "the component `%s` does not declare `%s` under `%s`", at.Text, name, written.Layer.Key())
			}
		}
	}
	if manager := a.Get("manager").Get("go"); manager.Is(source.Scalar) {
		a.callComponent("", manager, nil)
	}
}

// callComponent returns the component's name, or nil if there is no such component or it has panicked.
func (a *agent) callComponent(name string, written, with *source.Node) *source.Node {
	declare, at, ok := registered(a, written, "a manager, rule or assistant", a.registry.components)
	if !ok {
		return nil
	}
	faults, routes := len(a.catalog.Faults), len(a.kernel.Routes)
	ended := a.component(name, at, with).call(declare)
	a.adoptRoutines(at)
	for _, route := range a.kernel.Routes[routes:] {
		if route.Source.Line == 0 {
			route.Source = sourceOf(at.Pos)
		}
	}
	if a.placeFaults(faults, at.Pos); !ended {
		return nil
	}
	return at
}

// placeFaults gives a place to the kernel's latest faults that have none.
func (c *compiler) placeFaults(from int, at diag.Pos) {
	for _, fault := range c.catalog.Faults[from:] {
		if fault.Source.Line == 0 {
			fault.Source = sourceOf(at)
		}
	}
}

// adoptRoutines makes the rules and assistants that a component has declared known to YAML.
func (a *agent) adoptRoutines(at *source.Node) {
	adopt := func(name string, layer grammar.Layer) *routine {
		key := &source.Node{Kind: source.Scalar, Pos: at.Pos, Text: name}
		return &routine{Routine: &syntax.Routine{Name: key, Layer: layer, Go: at}, name: name}
	}
	for _, p := range a.kernel.Prompts {
		if a.assistants.Get(p.Name) == nil {
			r := adopt(p.Name, 1<<p.Part)
			if r.prompt = p; r.Layer == grammar.Advisor {
				r.effects = expr.Effects{{Kind: expr.Draws}}
			}
			r.effects = append(r.effects, expr.Effect{Kind: expr.ReadsClock}) // so that nothing waits for it to change
			a.addAssistant(r)
		}
	}
	for _, run := range a.kernel.Continuous {
		if a.assistants.Get(run.Name) == nil {
			r := adopt(run.Name, 1<<run.Part)
			r.continuous = run
			a.addAssistant(r)
		}
	}
	for _, rule := range a.kernel.Rules {
		if a.rules.Get(rule.Name) == nil {
			r := adopt(rule.Name, grammar.Manager)
			r.rule = rule
			a.addRule(r)
		}
	}
}
