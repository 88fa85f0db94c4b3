package model

import (
	"slices"

	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/grammar"
	"abasim.example/abasim/model/scope"
	"abasim.example/abasim/model/source"
	"abasim.example/abasim/model/syntax"
)

// block compiles a list of steps.
type block struct {
	*routine
	code  *code
	names *scope.Scope
	known *local
	// step is the one being compiled.
	step *syntax.Step
	// guarded says that the run may never get here, and detached that it does so in a token of its own.
	guarded, detached bool
	// shared has a signal for each slot that the branches of an enclosing `all` share.
	shared map[int]*entities.Signal
	// exits undo, at the block's end, what lasts only that long.
	exits []func()
}

// local is a name for a slot of the routine's frame.
type local struct {
	name  string
	slot  int
	kind  expr.Type
	block *block
	outer *local
}

// noSlot stands where a step keeps no local.
const noSlot = -1

// absent fills the place of a named value that a message does not carry.
const absent = mailbox.None | 2

func (b *block) steps(steps syntax.Block) {
	for _, s := range steps {
		if b.step = s; b.agent.errs.Full() || b.locals > mailbox.MaxLocals {
			b.agent.lostSteps = true
			return
		}
		b.mayRest = b.mayRest || b.live() && (s.Verb == "finish" || s.Verb == "flow")
		switch s.Verb {
		case "notice":
			b.notice()
		case "request", "start":
			b.call()
		case "execute":
			b.execute()
		case "break":
			b.interrupt()
		case "respond", "finish":
			b.conclude()
		case "acquire":
			b.acquire()
		case "release":
			b.release()
		case "put":
			b.put()
		case "take":
			b.take()
		case "await":
			b.await()
		case "hold":
			b.hold()
		case "flow":
			b.flow()
		case "set":
			b.set()
		case "fire":
			b.fire()
		case "record":
			b.record()
		case "count":
			b.count()
		case "let":
			b.let()
		case "if":
			b.ifElse()
		case "switch":
			b.switchCases()
		case "repeat":
			b.repeat()
		case "all":
			b.all()
		}
	}
}

// inner begins a block within b.
func (b *block) inner(guarded bool) *block {
	inner := *b
	inner.names, inner.exits = b.names.Block(), nil
	if guarded {
		inner.names, inner.guarded = b.names.Guarded(), true
	}
	return &inner
}

// dead begins a block that never runs. Its steps are checked and declared, and their code is dropped.
func (b *block) dead() *block {
	inner := b.inner(true)
	inner.code = &code{}
	return inner
}

func (b *block) live() bool { return b.code == &b.routine.code }

// run compiles all steps of an inner block, and ends it.
func (b *block) run(steps syntax.Block) {
	at := b.step
	b.steps(steps)
	b.step = at
	b.leave(steps)
}

// leave ends a block, whose steps these were.
func (b *block) leave(steps syntax.Block) {
	if !steps.Leaves() {
		for _, exit := range slices.Backward(b.exits) {
			exit()
		}
	}
}

// emit adds an instruction of the present step.
func (b *block) emit(in instruction, next *label) {
	at := b.step.Pos
	if at.File == syntax.BuiltinFile {
		at = b.agent.written.Pos
		if b.step.Value != nil {
			at = b.agent.blame(b.step.Value)
		}
	}
	in.source = sourceOf(at)
	b.code.emit(in, next)
}

// do adds an instruction that does something, and goes on.
func (b *block) do(work func(entities.Effector)) {
	next := b.code.label()
	b.emit(instruction{instant: instant{do: work}, then: next}, next)
}

// compile compiles an expression in some scope of this block. It returns nil if it is absent or has a mistake.
func (b *block) compile(names *scope.Scope, n *source.Node, want expr.Type) *expr.Expr {
	return b.checked(names.Compile(n, want))
}

func (b *block) checked(x *expr.Expr) *expr.Expr {
	if x != nil {
		b.note(x.Effects)
	}
	return x
}

// note checks what an expression does against the routine's layer and senders.
func (b *block) note(effects expr.Effects) {
	if b.prompt != nil {
		b.effects = b.effects.With(effects...)
	}
	for _, effect := range effects {
		b.mayRest = b.mayRest || b.live() && effect.Kind != expr.Draws && effect.Kind != expr.ReadsLocal
		if effect.Kind == expr.Draws && b.Layer.Is(grammar.Query|grammar.Monitor) {
			b.agent.errs.Add(effect.Tree.Start(), "%s cannot draw random numbers", b.Layer).
				Suggest("a sensor only reads; draw in an advisor or a planner")
		}
		if omitted, ok := effect.Source.(omission); ok && !b.guarded && omitted.reader == b.routine {
			b.agent.errs.Add(omitted.at, "`%s` reads the named value `%s`, which this step does not give", b.name, omitted.name).
				Suggest("add `with: {%s: …}`", omitted.name)
		}
	}
}

func (b *block) newSlot() int {
	b.locals++
	return b.locals - 1
}

func (b *block) findLocal(name string) *local {
	if !b.agent.localNames[name] {
		return nil
	}
	l := b.known
	for l != nil && l.name != name {
		l = l.outer
	}
	return l
}

// bind gives a slot a name for the rest of the block.
func (b *block) bind(name string, slot int, t expr.Type) {
	put(&b.agent.localNames, name, true)
	b.known = &local{name, slot, scope.Widen(t), b, b.known}
	b.names.Bind(name, b.names.Local(slot, t))
}

// declare makes a local for the rest of the block. If it can keep an entity, it lets go of it there.
func (b *block) declare(name *source.Node, t expr.Type) (slot int) {
	if !source.IsName(name.Text) || scope.IsReserved(name.Text) {
		b.agent.errs.Add(name.Pos, "`%s` cannot be the name of a local", name.Text).Suggest("choose a word that the language does not use")
	}
	slot = b.newSlot()
	b.bind(name.Text, slot, t)
	if t.Fits(expr.Entity) {
		b.exits = append(b.exits, func() { b.do(func(c entities.Effector) { c.Let(slot, mailbox.None) }) })
	}
	return slot
}

// assign returns the slot of the local with this name, or of a new one.
func (b *block) assign(name *source.Node, t expr.Type) (slot int) {
	l := b.findLocal(name.Text)
	if l == nil {
		return b.declare(name, t)
	}
	if !t.Fits(l.kind) && l.block == b {
		return b.declare(name, t) // no later step can see the former value
	}
	if !t.Fits(l.kind) {
		b.agent.errs.Add(name.Pos, "the local `%s` is %s, so cannot become %s", l.name, l.kind, t).Suggest("use another name")
	}
	return l.slot
}

// omission is the Source of the effect of reading a named value that one of the agent's own steps leaves out.
type omission struct {
	*send
	reader *routine
	name   string
}

// Describe implements expr.Class.
func (omission) Describe() string { return "a named value" }

// bindNamedValues makes locals of what the routine's messages carry.
func (b *block) bindNamedValues() {
	b.locals = len(b.layout())
	for slot, name := range b.layout() {
		kind, given, omitted := expr.None, false, b.Layer.Is(grammar.Query|grammar.Advisor)
		for _, in := range b.inboxes() {
			t, gives := in.types[name]
			if !in.sendersCompiled {
				t, gives = expr.Any, len(in.sends) > 0
			}
			if gives {
				kind, given = expr.Join(kind, t), true
			}
			omitted = omitted || in.omitter(name) != nil
		}
		if given || b.agent.lostSteps {
			if b.bind(name, slot, kind); omitted {
				b.names.Bind(name, b.optional(name, slot, scope.Widen(kind)))
			}
		}
	}
}

// optional reads a named value that some messages lack. For those, the name means what it does further out.
func (b *block) optional(name string, slot int, kind expr.Type) *expr.Expr {
	reads := expr.Effect{Kind: expr.ReadsLocal}
	otherwise := func(expr.Env) mailbox.Value {
		mailbox.Failf("this message came without the named value %s; its sender must give it under `with`", name)
		return mailbox.None
	}
	var operands []*expr.Expr
	outside := b.agent.names.Scope(b.name + " without " + name).Guarded()
	if what := outside.Describe(name); what == scope.AParam || what == scope.AVariable || what == scope.ASchedule || what == scope.AnEntityType {
		if x := outside.CompileTree(&expr.Tree{Form: expr.Name, Text: name, Pos: b.Name.Pos}, expr.Any); x != nil {
			otherwise, kind, operands = x.Value(), expr.Join(kind, x.Type), []*expr.Expr{x}
		}
	} else if omitter := b.own.omitter(name); omitter != nil {
		reads.Source = omission{omitter, b.routine, name}
	}
	return expr.Reading(kind, func(e expr.Env) mailbox.Value {
		if v := e.Local(slot); v != absent {
			return v
		}
		return otherwise(e)
	}, operands...).Having(reads)
}
