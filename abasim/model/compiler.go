package model

import (
	"math"

	"abasim.example/abasim"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/internal/named"
	"abasim.example/abasim/model/scope"
	"abasim.example/abasim/model/source"
	"abasim.example/abasim/model/syntax"
)

// compiler declares one model to the kernel.
type compiler struct {
	model    *Model
	errs     *diag.List
	files    *source.Files
	registry *Registry
	parser   *syntax.Parser
	builder  *abasim.Builder
	catalog  *entities.Catalog
	globals  *scope.Model

	root *agent
	// agents are by the kernel's ID, but for those that Go components add.
	agents      []*agent
	agentOf     map[*scope.Agent]*agent
	entityTypes map[string]*scope.EntityType
	machines    map[*source.Node]*entities.Machine
	inboxes     map[string]*inbox
	routing     routing
	flowStep    mailbox.Time
	instants    map[*entities.Layout]*instants
	// localNames has those of all routines, which spares a search for each new one.
	localNames map[string]bool
	// turns are the heads of loops, which all copies share.
	turns map[loopKey]func(entities.Solver) bool
	steps int

	// notes are likely mistakes, which do not stop the load.
	notes   diag.List
	claimed map[*entities.Resource]bool
	// asked has, for each `with` of a component, the names that some copy has asked for.
	asked map[*source.Node]map[string]bool
	// emptied are the agents with `count: 0`, by their keys.
	emptied map[*source.Node]*syntax.Agent

	hasComponents, tooLarge bool
	// lostAgents and lostSteps say that a mistake left some out, so that their absence is no further mistake.
	lostAgents, lostSteps bool
}

// compile fills in the model from its tree. Each phase needs only what the ones before it have declared.
func (m *Model) compile(root *source.Node, files *source.Files, registry *Registry) {
	c := &compiler{
		model: m, errs: files.Errs, files: files, registry: registry, parser: syntax.NewParser(root, files.Errs),
		agentOf: map[*scope.Agent]*agent{}, entityTypes: map[string]*scope.EntityType{},
		machines: map[*source.Node]*entities.Machine{}, inboxes: map[string]*inbox{},
	}
	c.builder = abasim.New(m.Name, c.unit(root.Get("unit")))
	c.catalog = c.builder.Catalog
	if m.Given.Numbering != nil {
		c.catalog.NumberAs(m.Given.Numbering)
	}
	c.globals = scope.NewModel(c.catalog, c.errs)
	c.parser.CheckTypes()
	if !c.declareRoot(root) {
		return
	}
	eachEntry := func(key string, do func(source.Entry)) {
		for _, e := range root.Get(key).All() {
			do(e)
		}
	}
	eachEntry("tables", c.declareTable)
	eachEntry("schedules", c.declareSchedule)
	eachEntry("entities", c.declareEntityType)
	c.readRunKeys()
	c.root.declareSubordinates(1)
	if c.tooLarge {
		return
	}
	c.eachAgent((*agent).declareHoldings, (*agent).declareRoutines, (*agent).declareVariables)
	eachEntry("entities", c.declareFields)
	c.eachAgent((*agent).markFlows, (*agent).equipHoldings, (*agent).declareComponents, (*agent).declareServices)
	c.inferMessages()
	c.eachAgent((*agent).compileRoutines)
	c.compileEntryPolicies()
	c.compileStop()
	c.globals.Finish()
	c.seal()
}

// eachAgent takes all agents through one phase after another.
func (c *compiler) eachAgent(phases ...func(*agent)) {
	for _, phase := range phases {
		for _, a := range c.agents {
			phase(a)
		}
	}
}

// seal has the kernel compile what is declared, and adds the mistakes that it finds.
func (c *compiler) seal() {
	finishNotes := c.noteLikelyMistakes()
	results, unlinked := c.declareResults(), c.dropAgents()
	var kernel *abasim.Model
	if !c.lostAgents {
		kernel, _ = c.builder.Compile() // the error is made of the catalog's Faults
	}
	for _, fault := range c.catalog.Faults {
		at := diag.Pos(fault.Source)
		if at.File == "" {
			at.File = c.root.Pos.File
		}
		if !c.lostSteps || !c.routing.entryAt[at] {
			c.errs.Add(at, "%s", fault.Text)
		}
	}
	if c.errs.Reports() > 0 {
		kernel = nil
	}
	c.compileResults(results, kernel)
	c.readExpectations(kernel)
	if kernel == nil {
		return
	}
	c.model.Kernel = kernel
	for _, u := range unlinked {
		u.link(c.instantsOf(u.layout))
	}
	c.noteFieldTypes()
	finishNotes()
	c.model.drawsNormal = c.globals.Calls("normal")
	c.globals.Close()
}

// dropAgents keeps only what is needed of the compiled agents, so that the kernel can use the memory of the rest.
func (c *compiler) dropAgents() (all []unlinked) {
	c.eachAgent((*agent).noteSignatures)
	for _, a := range c.agents {
		c.model.names = append(c.model.names, a.names)
		for _, r := range a.routines {
			if r.prompt == nil && !r.isGo() {
				all = append(all, unlinked{r.program(), a.kernel.Layout, r.code.labels, r.code.instants})
			}
		}
		a.routines, a.rules, a.assistants = nil, named.List[routine]{}, named.List[routine]{}
	}
	c.agents, c.agentOf, c.inboxes, c.claimed, c.routing = nil, nil, nil, nil, routing{entryAt: c.routing.entryAt}
	return all
}

func (c *compiler) unit(written *source.Node) mailbox.Time {
	names := []string{"ms", "s", "min", "h", "d"}
	for i, unit := range []mailbox.Time{mailbox.Millisecond, mailbox.Second, mailbox.Minute, mailbox.Hour, mailbox.Day} {
		if textOf(written) == names[i] {
			return unit
		}
	}
	if written.Is(source.Scalar) {
		c.errs.Add(written.Pos, "unknown unit `%s`", written.Text).SuggestAmong("", names)
	}
	return mailbox.Minute
}

// The largest values of `reps` and `seed`.
const (
	maxReps = math.MaxInt32
	maxSeed = 1 << 53
)

func (c *compiler) seed() uint64 {
	if seed, ok := c.root.whole(c.root.Get("seed"), "`seed`", 0, maxSeed); ok {
		return uint64(seed)
	}
	return 1
}

func (c *compiler) readRunKeys() {
	root, b := c.root, c.builder
	c.model.Reps, c.model.Seed = 1, c.seed()
	if reps, ok := root.whole(root.Get("reps"), "`reps`", 1, maxReps); ok {
		c.model.Reps = reps
	}
	b.Until = c.end(root.Get("until"))
	if c.model.Pause = b.Until; c.model.Given.Pause != "" {
		c.model.Pause = c.end(source.ParseOverride("--until", "until="+c.model.Given.Pause, c.errs).Value)
		b.Until = max(b.Until, c.model.Pause)
	}
	if warmup := root.Get("warmup"); warmup != nil {
		if b.Warmup = root.span(warmup, "`warmup`", false); b.Warmup > 0 && b.Warmup >= b.Until {
			c.errs.Add(warmup.Pos, "the warm-up of %s must end before `until`, which is %s", b.Warmup, b.Until)
			b.Warmup = 0
		}
	}
	if step := root.Get("flow_step"); step != nil {
		c.flowStep = root.span(step, "`flow_step`", true)
	}
}

// end reads a time at which a run ends. With none, or after a mistake, it is Never.
func (c *compiler) end(until *source.Node) mailbox.Time {
	if until != nil && !c.root.isNone(until) {
		before := c.errs.Reports()
		if end := c.root.span(until, "`until`", false); c.errs.Reports() == before {
			return end
		}
	}
	return mailbox.Never
}

func (c *compiler) compileStop() {
	written := c.root.Get("stop")
	x := c.root.constants().Compile(written, expr.Bool)
	if x == nil {
		return
	}
	if effect, ok := x.Effects.Find(expr.ReadsClock); ok {
		c.errs.Add(effect.Tree.Start(), "`stop` cannot read the clock").Suggest("end the run at a time with `until`")
	} else if effect, ok := x.Effects.Find(expr.Draws); ok {
		c.errs.Add(effect.Tree.Start(), "`stop` cannot draw random numbers").Suggest("draw into a variable, and read that")
	}
	c.builder.Stop, c.builder.StopSource = x.Bool(), sourceOf(written.Pos)
}

// required returns the value under a key that a mapping must have.
func (c *compiler) required(owner source.Entry, key string) *source.Node {
	value := owner.Value.Get(key)
	if value == nil && owner.Value.Kind != source.Refused {
		c.errs.Add(owner.Key.Pos, "`%s` needs `%s`", owner.Key.Text, key)
	}
	return value
}

// timeOf turns a number of the model's units into a time, if it is one.
func (c *compiler) timeOf(units float64) (_ mailbox.Time, ok bool) {
	if !(units >= 0 && units < mailbox.Horizon.In(c.catalog.Unit)) {
		return 0, false
	}
	return c.catalog.Unit.Times(units), true
}

// constants returns the scope of the agent's values that stand in no rule or assistant.
func (a *agent) constants() *scope.Scope { return a.scopeOf("constants") }

// scopeOf returns a scope with no subject, whose draws have a name.
func (a *agent) scopeOf(name string) *scope.Scope {
	s := a.names.Scope(name)
	s.Subject = expr.None
	return s
}

// isNone reports whether a value is the constant none, which stands for leaving its key out.
func (a *agent) isNone(n *source.Node) bool {
	x := a.constants().Compile(n, expr.Any)
	return x != nil && isNone(x)
}

func isNone(x *expr.Expr) bool {
	k, known := x.Constant()
	return known && k.IsNone()
}

// span works out a constant time. It reports a mistake, and then returns 0.
func (a *agent) span(n *source.Node, what string, aboveZero bool) mailbox.Time {
	k, ok := a.constants().Constant(n, expr.Number)
	if !ok {
		return 0
	}
	t, ok := a.timeOf(k.Number())
	if aboveZero && t == 0 {
		a.errs.Add(a.blame(n), "%s must be a time above zero, but is %s", what, k)
	} else if !ok {
		a.errs.Add(a.blame(n), "%s must be a time from 0 to about 146,000 years, but is %s", what, k)
	}
	return t
}

// whole works out a constant whole number. ok is false if it is absent, or after a mistake, which it reports.
func (a *agent) whole(n *source.Node, what string, least, most int) (_ int, ok bool) {
	k, ok := a.constants().Constant(n, expr.Number)
	if !ok {
		return 0, false
	}
	return a.checkWhole(k, a.blame(n), what, least, most)
}

func (c *compiler) checkWhole(k expr.Constant, at diag.Pos, what string, least, most int) (_ int, ok bool) {
	switch x := k.Number(); {
	case x != math.Floor(x) || x < float64(least):
		c.errs.Add(at, "%s must be a whole number of %d or more, but is %s", what, least, k)
	case x > float64(most):
		c.errs.Add(at, "%s is %s, which is past the limit of %d", what, k, most)
	default:
		return int(x), true
	}
	return 0, false
}
