package model

import (
	"abasim.example/abasim/agents"
	"abasim.example/abasim/assistants"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
)

// instruction is one step for the kernel. One of its functions is set.
type instruction struct {
	// An instant needs no more than an effector, so suits any layer. A run of them is one step of the kernel.
	instant
	// then and orElse are where an instant goes on.
	then, orElse *label

	manage func(agents.Manager) mailbox.Next
	work   func(assistants.Process) mailbox.Next
	// result ends a prompt assistant.
	result func(entities.Solver) mailbox.Value

	// waits says that the kernel resumes it at the position after its own.
	waits bool
	// isJump says that it does nothing but go on.
	isJump bool
	// unlessFailed is set if it does nothing but go on there after a step that has not failed.
	unlessFailed *label
	// responds is set if it does nothing but respond with this constant.
	responds *mailbox.Value
	source   mailbox.Source
}

// label is where an instruction goes on. Each holds its own labels, so a jump costs no instruction.
type label struct {
	// at and index are known once the code is linked.
	at    mailbox.Position
	index int
	// same, if set, is the label that this one leads straight to.
	same *label
}

// code is the instructions of one rule or assistant.
type code struct {
	instructions []instruction
	labels       []*label
	// instants stand in for the instructions once the kernel has its steps. Their positions count from 0.
	instants []instant
	// open are the labels of whatever comes next.
	open []*label
	// resumes says that the latest instruction goes on at the next position, so there must be an instruction there.
	resumes bool
}

func (c *code) label() *label {
	l := &label{}
	c.labels = append(c.labels, l)
	return l
}

// place makes labels lead to whatever comes next.
func (c *code) place(labels ...*label) { c.open = append(c.open, labels...) }

// emit adds an instruction. next, which may be nil, is the label by which it goes on with what follows.
func (c *code) emit(in instruction, next *label) {
	c.bind()
	c.instructions, c.resumes = append(c.instructions, in), in.waits
	if next != nil {
		c.place(next)
	}
}

// jump makes what has been emitted so far go on at a label.
func (c *code) jump(to *label) {
	if c.resumes {
		latest := c.instructions[len(c.instructions)-1]
		c.emit(instruction{instant: instant{do: doNothing}, then: to, isJump: true, source: latest.source}, nil)
	}
	for _, l := range c.open {
		l.same = to
	}
	c.open = c.open[:0]
}

// bind ties the open labels to the next instruction, or to the end.
func (c *code) bind() {
	for _, l := range c.open {
		l.index = len(c.instructions)
	}
	c.open = c.open[:0]
}

// resolve gives each label the index of its instruction, and lists the instants. A jump after a wait becomes a copy
// of its target.
func (c *code) resolve() {
	c.bind()
	for _, l := range c.labels {
		for l.same != nil {
			l.index, l.same = l.same.index, l.same.same
		}
	}
	for i, in := range c.instructions {
		if to := in.then; in.isJump && to.index < len(c.instructions) && !c.instructions[to.index].waits {
			c.instructions[i] = c.instructions[to.index]
		}
	}
	c.instants = make([]instant, len(c.instructions))
	for i, in := range c.instructions {
		in.next, in.otherwise = in.then.position(), in.orElse.position()
		c.instants[i] = in.instant
	}
}

// position returns the index of a label that may be nil.
func (l *label) position() mailbox.Position {
	if l == nil {
		return 0
	}
	return mailbox.Position(l.index)
}

// link gives the labels their positions, given that of the first instruction.
func link(labels []*label, first mailbox.Position) {
	for _, l := range labels {
		l.at = first + l.position()
	}
}

func (c *code) ruleSteps(table *instants) []func(agents.Manager) mailbox.Next {
	steps := make([]func(agents.Manager) mailbox.Next, len(c.instructions))
	for i, in := range c.instructions {
		if steps[i] = in.manage; in.isSet() {
			steps[i] = table.manage
		}
	}
	return steps
}

// answerFrom returns the constant with which a rule responds from an instruction on, if that is all that it does
// after a step that has not failed.
func (c *code) answerFrom(index int) (answer mailbox.Value, ok bool) {
	for range c.instructions {
		in := &c.instructions[index]
		if in.responds != nil {
			return *in.responds, true
		}
		to := in.unlessFailed
		if in.isJump {
			to = in.then
		} else if to == nil {
			break
		}
		if index = to.index; index == len(c.instructions) {
			return mailbox.None, true
		}
	}
	return mailbox.None, false
}

func (c *code) continuousSteps(table *instants) []func(assistants.Process) mailbox.Next {
	steps := make([]func(assistants.Process) mailbox.Next, len(c.instructions))
	for i, in := range c.instructions {
		if steps[i] = in.work; in.isSet() {
			steps[i] = table.work
		}
	}
	return steps
}

// promptBody makes one function of a prompt assistant's instructions, whose positions count from 0.
func (c *code) promptBody() func(entities.Effector) mailbox.Value {
	all, instants := c.instructions, c.instants
	if len(all) > 0 && all[0].result != nil {
		result := all[0].result
		return func(e entities.Effector) mailbox.Value { return result(e.Solver) }
	}
	return func(e entities.Effector) mailbox.Value {
		var at mailbox.Position
		defer func() { // the kernel knows the assistant, but not its step
			if cause := recover(); cause != nil {
				if fault, ok := cause.(*mailbox.Fault); ok && fault.Source.Line == 0 {
					cause = all[at].source.Fault("%s", fault.Text)
				}
				panic(cause)
			}
		}()
		for int(at) < len(instants) {
			switch in := &instants[at]; {
			case in.do != nil:
				in.do(e)
				at = in.next
			case in.test != nil:
				at = in.after(in.test(e.Solver))
			case in.choose != nil:
				at = in.choose(e.Solver)
			default:
				return all[at].result(e.Solver)
			}
		}
		return mailbox.None
	}
}

func (c *code) sources() []mailbox.Source {
	sources := make([]mailbox.Source, len(c.instructions))
	for i, in := range c.instructions {
		sources[i] = in.source
	}
	return sources
}

func sourceOf(at diag.Pos) mailbox.Source { return mailbox.Source(at) }
