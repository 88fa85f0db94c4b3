package model

import (
	"slices"

	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/syntax"
)

func (b *block) repeat() {
	step, s := b.step, b.subject()
	loop := b.inner(false)
	head, done := b.code.label(), b.code.label()
	switch {
	case step.Option("times") != nil:
		loop.countTurns(s, head, done)
	case step.Option("for") != nil:
		loop.takeItems(s, head, done)
	default:
		b.code.place(head)
		loop.guardEndlessLoop()
	}
	names, body := loop.names.Block(), loop.inner(step.Option("times") != nil || step.Option("for") != nil)
	names.Subject = s.names.Subject
	if x := b.compile(names, step.Option("while"), expr.Bool); x != nil {
		if k, known := x.Constant(); !known || !k.Bool() {
			b.test(reading(s, x.Bool()), done)
			body = loop.inner(true)
		}
	}
	b.loops = b.loops || !body.guarded
	before := len(b.code.instructions)
	if body.run(step.Body); len(b.code.instructions) == before {
		b.do(doNothing) // a label cannot lead to itself
	}
	b.code.jump(head)
	b.code.place(done)
	loop.run(nil)
}

// guardEndlessLoop counts the turns in which no time passes, unless each turn sends a message that does.
func (b *block) guardEndlessLoop() {
	if slices.ContainsFunc(b.step.Body, func(s *syntax.Step) bool { return s.Verb == "hold" }) {
		return
	}
	if b.prompt != nil {
		b.do(func(c entities.Effector) { c.Turn() })
		return
	}
	next := b.code.label()
	b.emit(instruction{instant: instant{choose: func(c entities.Solver) mailbox.Next {
		if w := entities.WorldOf(c.View); w.Depth+1 < mailbox.MaxChain {
			w.Depth++
			return next.at
		}
		return entities.WorldOf(c.View).Goto(next.index)
	}}}, next)
}

// loopKey is all that the head of a loop over a count or a stored list depends on.
type loopKey struct {
	// turn is the slot that counts, and item is noSlot in a loop with `times`.
	turn, item int
}

// countTurns begins a loop with `times`.
func (b *block) countTurns(s subject, head, done *label) {
	left := b.newSlot()
	if times := b.wholeNumber(s, "times", 0); times != nil {
		times = reading(s, times)
		b.do(func(c entities.Effector) { c.Let(left, mailbox.Number(float64(times(c.Solver)))) })
	}
	b.code.place(head)
	b.test(once(&b.agent.turns, loopKey{left, noSlot}, func() func(entities.Solver) bool {
		return func(c entities.Solver) bool {
			n := c.Local(left).Float()
			if n == 0 {
				return false
			}
			c.Turn()
			c.Let(left, mailbox.Number(n-1))
			return true
		}
	}), done)
}

// forSlots are those of a loop with `for`. over keeps the list or, for a sequence, its length.
type forSlots struct{ turn, over, item int }

// takeItems begins a loop with `for`.
func (b *block) takeItems(s subject, head, done *label) {
	loop, slots := b.step.Assignments[0], forSlots{turn: b.newSlot(), over: b.newSlot()}
	x := b.compile(s.names, loop.Value, expr.List)
	if x == nil {
		b.declare(loop.Target, expr.Any)
		b.code.place(head)
		return
	}
	slots.item = b.declare(loop.Target, x.Type.Item())

	var begin func(entities.Solver) mailbox.Value
	var turn func(entities.Solver) bool
	if length, item := x.Sequence(); length != nil {
		begin = func(c entities.Solver) mailbox.Value { return mailbox.Number(float64(length(c))) }
		turn = slots.throughSequence(item)
	} else {
		begin, turn = x.Value(), once(&b.agent.turns, loopKey{slots.turn, slots.item}, slots.throughList)
	}
	b.do(slots.beginning(reading(s, begin)))
	b.code.place(head)
	b.test(turn, done)
}

func (s forSlots) beginning(over func(entities.Solver) mailbox.Value) func(entities.Effector) {
	return func(c entities.Effector) {
		c.Let(s.over, over(c.Solver))
		c.Let(s.turn, mailbox.Number(0))
	}
}

func (s forSlots) throughList() func(entities.Solver) bool {
	return func(c entities.Solver) bool {
		i, items := int(c.Local(s.turn).Float()), c.Items(c.Local(s.over))
		return i < len(items) && s.take(c, i, items[i])
	}
}

func (s forSlots) throughSequence(item func(entities.Solver, int) mailbox.Value) func(entities.Solver) bool {
	return func(c entities.Solver) bool {
		i := c.Local(s.turn).Float()
		return i < c.Local(s.over).Float() && s.take(c, int(i), item(c, int(i)))
	}
}

// take begins the turn for an item.
func (s forSlots) take(c entities.Solver, i int, item mailbox.Value) bool {
	c.Turn()
	c.Let(s.item, item)
	c.Let(s.turn, mailbox.Number(float64(i+1)))
	return true
}
