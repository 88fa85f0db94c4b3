package expr

import (
	"math"

	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
)

const (
	// MaxList is the number of items that a list can have, with those of the lists inside it.
	MaxList = 1_000_000
	// maxConstantRange is the longest range that is written out at load.
	maxConstantRange = 1000
	// maxRange is the longest range that a loop can count through.
	maxRange = 1 << 52
)

func (c compilation) list(t *Tree) *Expr {
	items := make([]*Expr, len(t.Args))
	for i, arg := range t.Args {
		items[i] = c.value(arg, Any)
	}
	item, constants := None, make([]Constant, 0, len(items))
	for _, x := range items {
		item = Join(item, x.Type)
		if x.constant != nil {
			constants = append(constants, *x.constant)
		}
	}
	if len(constants) < len(items) {
		return derive(stored(&Expr{Type: ListType(item), items: items}), items...)
	}
	x := c.Const(ListOfConstants(constants))
	if x.constant.list.size > MaxList {
		must(nil, tooLong(t))
	}
	x.Type = ListType(item)
	return x
}

func tooLong(t *Tree) *diag.Diagnostic {
	return Mistake(t.Start(), "a list can have at most %d items, with those of the lists inside it", MaxList)
}

// stored gives a list that needs no storage the closure that stores it.
func stored(x *Expr) *Expr {
	items := x.view()
	x.value = func(e Env) mailbox.Value {
		var room listRoom
		return e.NewList(items.gather(e, &room))
	}
	return x
}

func (c compilation) rangeOf(t *Tree) *Expr {
	count := c.operand(t.Args[0], Number)
	number := count.Number()
	length := func(e Env) int {
		n := number(e)
		if n < 0 || n > maxRange || n != math.Floor(n) {
			Raise(Mistake(t.Pos, "range(n) needs a whole n of 0 or more, but got %v", n))
		}
		return int(n)
	}
	if count.constant != nil {
		var n int
		if mistake := Try(func() { n = length(noEnv) }); mistake != nil {
			return Failing(mistake)
		}
		if n <= maxConstantRange {
			return c.Const(c.counting(n))
		}
	}
	return derive(Sequence(t, Number, length, func(_ Env, i int) mailbox.Value { return mailbox.Number(float64(i)) }), count)
}

// Sequence makes the Expr of a list whose items are worked out one by one.
func Sequence(t *Tree, of Type, length func(Env) int, item func(Env, int) mailbox.Value) *Expr {
	return stored(&Expr{Type: ListType(of), length: length, item: item, tree: t})
}

// Counting returns the list of the n numbers from 0.
func Counting(n int) Constant {
	items := make([]Constant, n)
	for i := range items {
		items[i] = NumberOf(float64(i))
	}
	return ListOfConstants(items)
}

func (c *Compiler) counting(n int) Constant {
	if c.ranges == nil {
		c.ranges = map[int]Constant{}
	}
	if c.ranges[n].list == nil {
		c.ranges[n] = Counting(n)
	}
	return c.ranges[n]
}

// listRoom holds the items of a short list on the stack.
type listRoom [16]mailbox.Value

// listView reads the items of a list in the cheapest way that its form allows.
type listView struct {
	list  *Expr
	known []mailbox.Value
	items []func(Env) mailbox.Value
	value func(Env) mailbox.Value
}

func (x *Expr) view() *listView {
	v := &listView{list: x}
	switch {
	case x.constant != nil:
		x.constant.Value(x.compiler.Keeper)
		v.known = x.constant.list.valuesIn(x.compiler.Keeper)
	case x.items != nil:
		for _, item := range x.items {
			v.items = append(v.items, item.Value())
		}
	case x.length == nil:
		v.value = x.Value()
	}
	return v
}

// gather works the list out once, and returns its items, which the caller must not change.
func (v *listView) gather(e Env, room *listRoom) []mailbox.Value {
	if v.known != nil {
		return v.known
	}
	if v.value != nil {
		list := v.value(e)
		if list.Kind() != mailbox.KindList {
			Raise(v.list.tree.isNot(list, List))
		}
		return e.Items(list)
	}
	items := room[:0]
	for _, item := range v.items {
		items = append(items, item(e))
	}
	if v.list.length != nil {
		n := v.list.length(e)
		if n > MaxList {
			Raise(tooLong(v.list.tree))
		}
		for i := range n {
			items = append(items, v.list.item(e, i))
		}
	}
	return items
}

// numbers appends the items of a list of numbers to a slice.
func (v *listView) numbers(e Env, to []float64) []float64 {
	var room listRoom
	for _, item := range v.gather(e, &room) {
		to = append(to, v.number(item))
	}
	return to
}

func (v *listView) number(item mailbox.Value) float64 {
	if item >= mailbox.None {
		Raise(Mistake(v.list.tree.Start(), "`%s` must have only numbers, but an item is %s", v.list.tree, TypeOf(item)))
	}
	return item.Float()
}

// Position checks that the Index t gave a place among n things, which a noun names.
func Position(t *Tree, index float64, n int, noun string) int {
	i := int(index)
	if float64(i) != index || uint(i) >= uint(n) {
		Raise(misplaced(t, index, n, noun))
	}
	return i
}

func misplaced(t *Tree, index float64, n int, noun string) *diag.Diagnostic {
	mistake := Mistake(t.Args[1].Start(), "`%s` has no %s %v: it has %d", t.Args[0], noun, index, n)
	if index != math.Floor(index) {
		mistake.Suggest("an index is a whole number; round it with `floor`")
	} else if n > 0 {
		mistake.Suggest("indexes run from 0 to %d", n-1)
	}
	return mistake
}

func (c compilation) index(t *Tree) *Expr {
	list, index := c.resolve(t.Args[0]), c.operand(t.Args[1], Any)
	if failed := derive(new(Expr), list, index); failed.failure != nil {
		return failed
	}
	if list.Path != nil {
		if x := must(list.Path.Index(t, index)); x != nil {
			return x
		}
	}
	return c.Item(t, demand(list, List), demand(index, Number))
}

// Item returns an item of a list, for the Index t.
func (c *Compiler) Item(t *Tree, list, index *Expr) *Expr {
	if list.constant != nil && list.constant.list == nil {
		return Failing(list.tree.mismatch(list.constant.Type(), List))
	}
	if k, known := index.knownNumber(); known && list.constant != nil {
		var x *Expr
		items := list.constant.Items()
		if mistake := Try(func() { x = c.Const(items[Position(t, k, len(items), "item")]) }); mistake != nil {
			return Failing(mistake)
		}
		if item := list.Type.Item(); item.Kind == KindPart {
			x.Type = item
		}
		return x
	}
	items, number := list.view(), index.Number()
	if known := items.known; known != nil {
		return Reading(list.Type.Item(), func(e Env) mailbox.Value {
			return known[Position(t, number(e), len(known), "item")]
		}, index)
	}
	if length, item := list.Sequence(); length != nil {
		return Reading(list.Type.Item(), func(e Env) mailbox.Value {
			n := length(e)
			return item(e, Position(t, number(e), n, "item"))
		}, list, index)
	}
	return Reading(list.Type.Item(), func(e Env) mailbox.Value {
		var room listRoom
		all := items.gather(e, &room)
		return all[Position(t, number(e), len(all), "item")]
	}, list, index)
}

func (c compilation) length(t *Tree) *Expr {
	x := c.resolve(t.Args[0])
	if counted, ok := x.Path.(interface{ Len() int }); ok {
		return c.Const(NumberOf(float64(counted.Len())))
	}
	if demand(x, List); x.constant != nil && x.constant.IsNone() {
		return Failing(x.tree.mismatch(None, List))
	} else if x.constant != nil {
		return c.Const(NumberOf(float64(len(x.constant.Items()))))
	}
	if length := x.length; length != nil {
		return derive(&Expr{Type: Number, number: func(e Env) float64 { return float64(length(e)) }}, x)
	}
	items := x.view()
	return derive(&Expr{Type: Number, number: func(e Env) float64 {
		var room listRoom
		return float64(len(items.gather(e, &room)))
	}}, x)
}

// reduction compiles sum, min or max, of one list or of several numbers. empty is the result for no items.
func reduction(empty float64, combine func(a, b float64) float64) func(compilation, *Tree) *Expr {
	return func(c compilation, t *Tree) *Expr {
		if len(t.Args) > 1 {
			args := c.operands(t.Args, Number)
			first, rest := args[0].Number(), make([]func(Env) float64, 0, len(args))
			for _, arg := range args[1:] {
				rest = append(rest, arg.Number())
			}
			return c.fold(&Expr{Type: Number, number: func(e Env) float64 {
				x := first(e)
				for _, next := range rest {
					x = combine(x, next(e))
				}
				return finite(t, x)
			}}, args...)
		}
		list := c.operand(t.Args[0], ListType(Number))
		items := list.view()
		return c.fold(&Expr{Type: Number, number: func(e Env) float64 {
			var room listRoom
			all := items.gather(e, &room)
			if len(all) == 0 && empty != 0 {
				Raise(Mistake(t.Pos, "`%s` has no value, because the list is empty", t))
			}
			x := empty
			for _, item := range all {
				x = combine(x, items.number(item))
			}
			return finite(t, x)
		}}, list)
	}
}

// finite refuses a sum that has overflowed.
func finite(t *Tree, x float64) float64 {
	if x-x != 0 {
		Raise(Mistake(t.Pos, "`%s` has no finite value", t))
	}
	return x
}
