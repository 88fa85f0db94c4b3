package model

import (
	"math/bits"
	"slices"
	"strings"

	"abasim.example/abasim/agents"
	"abasim.example/abasim/assistants"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/grammar"
	"abasim.example/abasim/model/scope"
	"abasim.example/abasim/model/source"
	"abasim.example/abasim/model/syntax"
)

// routine is a rule or an assistant of one agent.
type routine struct {
	*syntax.Routine
	agent *agent
	name  string
	// One of these three is the kernel's. A Go component may have declared it.
	rule       *agents.Rule
	continuous *assistants.Continuous
	prompt     *assistants.Prompt

	// own is what the agent itself sends it. A rule also has the inbox of all others with its name.
	own, public *inbox
	subject     expr.Type
	// broken says that a `break` names it.
	broken bool
	// loops says that it is sure to reach a loop with no end. mayRest says that it may finish or wait for good even
	// so: it has a `finish` or `flow`, or reads something that can give the gap above every time.
	loops, mayRest bool

	progress progress
	code     code
	end      *label
	locals   int
	places   map[string]int
	// answer and effects are complete once it is compiled.
	answer  expr.Type
	effects expr.Effects
}

type progress uint8

const (
	untouched progress = iota
	awaitingSenders
	compiling
	compiled
)

// partOf returns the kernel's name for a single layer. Both list the layers in the same order.
func partOf(layer grammar.Layer) mailbox.Part { return mailbox.Part(bits.TrailingZeros8(uint8(layer))) }

func (r *routine) program() *mailbox.Program {
	switch {
	case r.rule != nil:
		return &r.rule.Program
	case r.continuous != nil:
		return &r.continuous.Program
	}
	return &r.prompt.Program
}

func (r *routine) isGo() bool { return r.Go != nil }

// declareRoutines declares the rules and assistants that are written in YAML, with no steps yet.
func (a *agent) declareRoutines() {
	for _, written := range a.Assistants {
		if first := a.assistants.Get(written.Name.Text); first != nil {
			a.errs.Add(written.Name.Pos, "`%s` is %s already, on line %d", first.name, first.Layer, first.Name.Pos.Line)
		} else if written.Go == nil {
			r := &routine{Routine: written, name: written.Name.Text}
			if written.Layer.Is(grammar.Prompt) {
				r.prompt = a.kernel.Prompt(partOf(r.Layer), r.name, nil)
			} else {
				r.continuous = a.kernel.Assistant(partOf(r.Layer), r.name)
			}
			a.addAssistant(r)
		}
	}
	for _, written := range a.Rules {
		name := a.ruleName(written.Name)
		switch {
		case name == "":
			a.lostAgents = true
		case a.rules.Get(name) != nil:
			a.errs.Add(written.Name.Pos, "the manager has two rules for `%s`", name)
		case written.Go == nil:
			a.addRule(&routine{Routine: written, name: name, rule: a.kernel.Rule(name)})
		}
	}
}

// ruleName returns the message of a rule, or "" after a mistake.
func (a *agent) ruleName(key *source.Node) string {
	prefix, last := "", key
	if kind, _, found := strings.Cut(key.Text, " "); found && (kind == "response" || kind == "finish") {
		prefix, last = kind+" ", key.Part(len(kind), len(key.Text))
	}
	if name := a.message(last); name != nil {
		return prefix + name.Text
	}
	return ""
}

// message returns the name of a message, or nil after a mistake.
func (a *agent) message(written *source.Node) *source.Node {
	name := a.name(written)
	if name != nil && !source.IsLabel(name.Text) {
		a.errs.Add(name.Pos, "%q cannot be the name of a message", name.Text).
			Suggest("use one word of letters, digits and `_`; write several as a list: `[a, b]`")
		return nil
	}
	return name
}

func (a *agent) addRoutine(r *routine) {
	r.agent, r.own, r.subject, r.answer = a, newInbox(r), expr.None, expr.None
	if r.isGo() {
		r.progress, r.answer = compiled, expr.Any
	}
	if p := r.program(); p.Source.Line == 0 {
		p.Source = sourceOf(a.blame(r.Name))
	}
	a.routines, a.lostSteps = append(a.routines, r), a.lostSteps || r.Refused
}

func (a *agent) addRule(r *routine) {
	a.addRoutine(r)
	a.rules.Add(r.name, r)
	r.public = a.inbox(r.name)
	r.public.receivers = append(r.public.receivers, r)
}

func (a *agent) addAssistant(r *routine) {
	a.addRoutine(r)
	a.assistants.Add(r.name, r)
	if run := r.continuous; run != nil {
		a.names.AddContinuous(r.Name, func(c entities.View) int { return int(run.Running(c)) }, &run.Signal)
	} else {
		a.names.AddPrompt(r.Name, r.Layer, r.ask)
	}
}

// ask compiles the naming of a query or an advisor in an expression.
func (r *routine) ask(at diag.Pos) *expr.Expr {
	if r.progress == compiling {
		r.agent.errs.Add(at, "`%s` asks itself, directly or through others, so would never answer", r.name)
		return nil
	}
	r.compile()
	if r.isGo() {
		r.omitNamedValues()
	}
	return expr.Reading(scope.Widen(r.answer), r.prompt.Ask).Having(r.effects...)
}

// omitNamedValues has a prompt assistant asked with none of the values that an `execute` can give it.
func (r *routine) omitNamedValues() {
	r.prompt.Defaults = slices.Repeat([]mailbox.Value{absent}, len(r.layout()))
}
func (a *agent) compileRoutines() {
	for _, r := range a.routines {
		r.compile()
	}
}

// compile compiles the steps. Those that send it named values go first, so that the values' types are known.
func (r *routine) compile() {
	if r.progress == untouched {
		r.progress = awaitingSenders
		for _, in := range r.inboxes() {
			in.compileSenders()
		}
	}
	if r.progress != awaitingSenders {
		return
	}
	r.progress, r.end = compiling, r.code.label()
	place := r.name
	if r.rule != nil {
		place = "manager." + r.name
	}
	b := &block{routine: r, code: &r.code, names: r.agent.names.Scope(place)}
	b.names.Subject = r.subject
	b.bindNamedValues()
	b.steps(r.Steps)
	r.code.place(r.end)
	r.code.resolve()
	r.progress = compiled

	p := r.program()
	if p.Locals, p.StepSources = r.locals, r.code.sources(); r.locals > mailbox.MaxLocals {
		r.agent.errs.Add(r.Name.Pos, "`%s` has more than the limit of %d locals", r.name, mailbox.MaxLocals)
	}
	switch {
	case r.rule != nil:
		r.rule.Steps = r.code.ruleSteps(r.agent.instantsOf(r.agent.kernel.Layout))
		for i := range r.code.instructions {
			if answer, ok := r.code.answerFrom(i); ok {
				r.rule.Concludes(i, answer)
			}
		}
	case r.continuous != nil:
		r.continuous.Steps = r.code.continuousSteps(r.agent.instantsOf(r.agent.kernel.Layout))
	default:
		link(r.code.labels, 0)
		r.prompt.Body, p.StepSources = r.code.promptBody(), nil
		r.omitNamedValues()
	}
	r.code.instructions, r.places = nil, nil
}

// answerType returns what is known of the routine's answer. One that takes named values waits for its senders.
func (r *routine) answerType() expr.Type {
	if len(r.layout()) == 0 {
		r.compile()
	}
	if r.progress != compiled || r.Refused {
		return expr.Any
	}
	return r.answer
}

// assistant finds one of the agent's own assistants. It reports a mistake, and then returns nil.
func (a *agent) assistant(written *source.Node) *routine {
	name := a.name(written)
	if name == nil {
		return nil
	}
	if r := a.assistants.Get(name.Text); r != nil || a.isRefusedComponent(name.Text) {
		return r
	}
	for above := a.parent; above != nil; above = above.parent {
		if above.assistants.Get(name.Text) != nil {
			a.errs.Add(name.Pos, "an agent runs only its own assistants, and `%s` belongs to %s", name.Text, above.kernel.Title()).
				Suggest("declare it in this agent, or send that agent a request")
			return nil
		}
	}
	d := a.errs.Add(name.Pos, "this agent has no assistant `%s`", name.Text)
	d.Suggest("declare it under `processes`, or one of the other five kinds")
	d.SuggestAmong(name.Text, a.assistants.Names())
	return nil
}

func (a *agent) isRefusedComponent(name string) bool {
	return slices.ContainsFunc(a.Assistants, func(r *syntax.Routine) bool { return r.Name.Text == name })
}
