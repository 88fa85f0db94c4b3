package model

import (
	"strings"

	"abasim.example/abasim/agents"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/internal/named"
	"abasim.example/abasim/model/scope"
	"abasim.example/abasim/model/source"
	"abasim.example/abasim/model/syntax"
)

// Limits of the agent tree.
const (
	// MaxAgents bounds the agents of a model, counting each copy.
	MaxAgents = 200_000
	// MaxAgentDepth bounds the levels of subordinates.
	MaxAgentDepth = 50
	// MaxCountDepth bounds the counted agents on one path. Each doubles the merged metrics below it.
	MaxCountDepth = 6
	// MaxSteps bounds the steps of a model, counting each copy's.
	MaxSteps = 5_000_000
)

// agent is one copy of an agent while it is compiled.
type agent struct {
	*compiler
	*syntax.Agent
	// written is the agent's name in the file.
	written *source.Node
	parent  *agent
	kernel  *agents.Agent
	names   *scope.Agent

	resources named.List[entities.Resource]
	stores    named.List[store]
	variables named.List[entities.Variable]
	machine   *entities.Automaton
	// routines are its assistants and then its rules.
	routines          []*routine
	rules, assistants named.List[routine]
	entries           named.List[entry]
	splits            map[string]*entities.Split

	// claimsFreely says that a param decides which of its resources are claimed, and lacksSubordinates
	// that an agent below it has `count: 0`.
	claimsFreely, lacksSubordinates bool
}

func (c *compiler) declareRoot(root *source.Node) bool {
	c.root = &agent{compiler: c, written: root, kernel: c.builder.Root, names: c.globals.Root}
	if c.root.Agent = c.parser.Agent(root, root.Get("type")); c.root.Agent == nil {
		return false
	}
	c.root.kernel.Source = sourceOf(root.Pos)
	c.root.attach()
	c.root.declareParams()
	return true
}

func (a *agent) attach() {
	a.agents, a.agentOf[a.names] = append(a.agents, a), a
	kernel := a.kernel
	a.names.Attach(&kernel.Owner, func() (func(entities.View) int, *entities.Signal) { return loadOf(kernel) })
}

func loadOf(a *agents.Agent) (func(entities.View) int, *entities.Signal) {
	load := a.Load()
	return func(c entities.View) int { return int(load.Of(c)) }, &load.Signal
}

func (a *agent) declareParams() {
	with, params := a.Get("with"), a.Get("params")
	if with != nil && a.Get("type") == nil {
		a.errs.Add(a.Entry("with").Key.Pos, "`with` needs a `type`, whose params it gives").Suggest("an agent's own values go under `state`")
		return
	}
	a.parser.CheckGiven(with, params)
	for _, p := range params.All() {
		switch given := with.Get(p.Key.Text); {
		case with.Is(source.Refused):
			a.names.AddRefused(p.Key)
		case given != nil:
			a.names.AddParam(p.Key, given, true)
		case p.Value.Kind == source.Mapping:
			a.paramComponent(p)
		case p.Value.Kind != source.Empty:
			a.names.AddParam(p.Key, p.Value, false)
		default:
			a.names.AddRefused(p.Key)
			a.reportMissingParams(p.Key)
		}
	}
}

func (a *agent) reportMissingParams(first *source.Node) {
	if a.parent == nil {
		a.errs.Add(first.Pos, "the param `%s` needs a value", first.Text)
		return
	}
	var missing []string
	for _, p := range a.Get("params").All() {
		if p.Value.Kind == source.Empty && a.Get("with").Get(p.Key.Text) == nil {
			missing = append(missing, p.Key.Text)
		}
	}
	a.errs.Add(a.written.Pos, "the param `%s` of the type `%s` needs a value", first.Text, a.Get("type").Text).
		Suggest("give it under `with`: {%s: …}", strings.Join(missing, ": …, "))
}

// declareSubordinates declares the subtree in file order, each agent before those below it.
func (a *agent) declareSubordinates(depth int) {
	for _, e := range a.Get("agents").All() {
		if depth > MaxAgentDepth {
			a.errs.Add(e.Key.Pos, "agents nest deeper than the limit of %d levels", MaxAgentDepth).Suggest("does a type contain itself?")
			a.lostAgents = true
			continue
		}
		if !a.declareCopies(e, depth) {
			a.names.AddRefused(e.Key)
			a.lostAgents = true
		}
	}
}

func (a *agent) declareCopies(e source.Entry, depth int) bool {
	typeName := a.name(e.Value.Get("type"))
	if typeName == nil && e.Value.Get("type") != nil {
		return false
	}
	written := a.parser.Agent(e.Value, typeName)
	if written == nil {
		return false
	}
	copies, counted := 1, written.Get("count") != nil
	if counted {
		var ok bool
		if copies, ok = a.whole(written.Get("count"), "`count`", 0, MaxAgents); !ok {
			return false
		}
		if strings.Count(a.kernel.Path, "[") >= MaxCountDepth {
			a.errs.Add(e.Key.Pos, "agents with a `count` nest deeper than the limit of %d levels", MaxCountDepth)
			return false
		}
	}
	if copies == 0 {
		put(&a.emptied, e.Key, written)
		for at := a; at != nil; at = at.parent {
			at.lacksSubordinates = true
		}
	}
	group := a.names.AddGroup(e.Key, counted)
	for i := 0; i < copies && !a.tooLarge; i++ {
		child := &agent{compiler: a.compiler, Agent: written, written: e.Key, parent: a, names: group.Add()}
		child.declareParams()
		spec := agents.Spec{Name: e.Key.Text, Counted: counted, Index: i, Source: sourceOf(e.Key.Pos)}
		if partition := written.Entry("partition"); partition.Key != nil {
			if delay := a.required(partition, "delay"); !child.isNone(delay) {
				spec.Delay = child.span(delay, "a partition's `delay`", true)
			}
		}
		child.kernel = a.kernel.Add(spec)
		child.attach()
		if a.steps += written.Size; len(a.agents) > MaxAgents || a.steps > MaxSteps {
			a.errs.Add(e.Key.Pos, "with its copies, the model passes the limit of %d agents or of %d steps", MaxAgents, MaxSteps)
			a.tooLarge = true
		}
		child.declareSubordinates(depth + 1)
	}
	return true
}

// name returns a name as written, or the one that `$who` stands for. It returns nil if the value is absent or has
// a mistake, which is then reported.
func (a *agent) name(n *source.Node) *source.Node {
	if !n.Is(source.Scalar) {
		return nil
	}
	return a.names.NameOf(n)
}

// blame returns the place at which the modeller can put a value right. For a value in a built-in type that is the
// agent's `with`, or else its name.
func (a *agent) blame(n *source.Node) diag.Pos {
	if n.Pos.File != syntax.BuiltinFile {
		return n.Pos
	}
	if given := a.Get("with").Get(strings.TrimPrefix(n.Text, "$")); given != nil {
		return given.Pos
	}
	return a.written.Pos
}

func (a *agent) declareVariables() {
	for _, e := range a.Get("state").All() {
		first := a.scopeOf("state."+e.Key.Text).Compile(e.Value, expr.Any)
		if first == nil || !a.ownsMetric(e.Key) {
			a.names.AddRefused(e.Key)
			continue
		}
		var v *entities.Variable
		if first.Type.Kind == expr.KindNumber {
			v = a.kernel.Number(e.Key.Text, 0)
			v.Initial = first.NumberValue()
		} else {
			v = a.kernel.Variable(e.Key.Text, 0)
			v.Initial = first.Value()
			put(&a.model.types.variables, v, scope.Widen(first.Type))
		}
		a.variables.Add(e.Key.Text, v)
		a.names.AddVariable(e.Key, v, first.Type)
	}
}

// put adds to a map that is made when it is first needed.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
