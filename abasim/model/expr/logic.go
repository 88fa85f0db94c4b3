package expr

import (
	"fmt"
	"math"
	"slices"

	"abasim.example/abasim/mailbox"
)

// Choices is the Path of a text that is always one of a few, such as the state of a machine.
type Choices interface{ Choices() []string }

func (c compilation) not(t *Tree) *Expr {
	x := c.operand(t.Args[0], Bool)
	test := x.Bool()
	return c.fold(&Expr{Type: Bool, test: func(e Env) bool { return !test(e) }}, x)
}

// junction compiles `and` and `or`.
func (c compilation) junction(t *Tree) *Expr {
	left, right := c.operand(t.Args[0], Bool), c.operand(t.Args[1], Bool)
	decisive := t.Text == "or"
	a, b := left.Bool(), right.Bool()
	x := &Expr{Type: Bool}
	switch {
	case left.constant != nil && left.constant.Bool() == decisive:
		return left
	case left.constant != nil:
		x.test = b
		return c.fold(x, right)
	case decisive:
		x.test = func(e Env) bool { return a(e) || b(e) }
	default:
		x.test = func(e Env) bool { return a(e) && b(e) }
	}
	return derive(x, left).Having(right.Effects...)
}

func (c compilation) when(t *Tree) *Expr {
	condition, yes, no := c.operand(t.Args[0], Bool), c.value(t.Args[1], Any), c.value(t.Args[2], Any)
	if condition.constant != nil && condition.constant.Bool() {
		return yes
	} else if condition.constant != nil {
		return no
	}
	if !yes.Type.Fits(no.Type) && yes.Type.Kind != KindEntity {
		refuse(t.Args[2].Start(), fmt.Sprintf("`when` gives %s in one case and %s in the other", yes.Type, no.Type),
			"make both the same, or one of them `none`")
	}
	test, a, b := condition.Bool(), yes.Value(), no.Value()
	return Reading(Join(yes.Type, no.Type), func(e Env) mailbox.Value {
		if test(e) {
			return a(e)
		}
		return b(e)
	}, condition).Having(yes.Effects...).Having(no.Effects...)
}

// order compiles <, <=, > and >=.
func (c compilation) order(t *Tree) *Expr {
	left, right := c.operand(t.Args[0], Number), c.operand(t.Args[1], Number)
	p := &pair{tree: t, left: left.tree, right: right.tree}
	a := left.Value()
	var test func(Env) bool
	if k, known := right.knownNumber(); known {
		// Each order is that of lying in a closed interval.
		low, high := math.Inf(-1), math.Inf(1)
		switch t.Text {
		case "<":
			high = math.Nextafter(k, low)
		case "<=":
			high = k
		case ">":
			low = math.Nextafter(k, high)
		default:
			low = k
		}
		test = func(e Env) bool {
			v := a(e)
			if v >= mailbox.None {
				p.requireNumbers(v, 0)
			}
			return v.Float() >= low && v.Float() <= high
		}
	} else {
		b, below, orEqual := right.Value(), t.Text[0] == '<', len(t.Text) == 2
		test = func(e Env) bool {
			v, w := a(e), b(e)
			if max(v, w) >= mailbox.None {
				p.requireNumbers(v, w)
			}
			if v.Float() == w.Float() {
				return orEqual
			}
			return (v.Float() < w.Float()) == below
		}
	}
	return c.fold(&Expr{Type: Bool, test: test}, left, right)
}

// equality compiles == and !=.
func (c compilation) equality(t *Tree) *Expr {
	left, right := c.value(t.Args[0], Any), c.value(t.Args[1], Any)
	wanted := t.Text == "=="
	requireComparable(t, left, right.Type)
	requireChoice(left, right)
	requireChoice(right, left)
	if left.constant != nil && right.constant != nil {
		return c.Const(Truth(left.constant.Equal(*right.constant) == wanted))
	}
	if left.constant != nil {
		left, right = right, left
	}
	a, b := left.Value(), right.Value()
	test := func(e Env) bool { return Equal(e, a(e), b(e)) == wanted }
	if right.constant != nil && right.constant.list == nil {
		k := b(noEnv)
		test = func(e Env) bool { return same(a(e), k) == wanted }
	} else if !left.Type.Fits(List) || !right.Type.Fits(List) {
		test = func(e Env) bool { return same(a(e), b(e)) == wanted }
	}
	return derive(&Expr{Type: Bool, test: test}, left, right)
}

func requireComparable(t *Tree, x *Expr, other Type) {
	if !x.Type.Fits(other) {
		refuse(t.Pos, fmt.Sprintf("`%s` is %s, so it never equals %s", x.tree, x.Type, other), "")
	}
}

// requireChoice refuses to compare x with a text that it never is.
func requireChoice(x, other *Expr) {
	limited, ok := x.Path.(Choices)
	if !ok || other.constant == nil {
		return
	}
	for _, k := range append([]Constant{*other.constant}, other.constant.Items()...) {
		if k.Type().Kind == KindText && !slices.Contains(limited.Choices(), k.text) {
			mistake := Mistake(other.tree.Start(), "`%s` is never %s", x.tree, k)
			mistake.SuggestAmong(k.text, limited.Choices())
			must(nil, mistake)
		}
	}
}

// same compares two values, of which at least one is no list.
func same(a, b mailbox.Value) bool { return a == b || a.Float() == b.Float() }

// Equal reports whether a == b in the language.
func Equal(e Env, a, b mailbox.Value) bool {
	if same(a, b) {
		return true
	}
	return a.Kind() == mailbox.KindList && b.Kind() == mailbox.KindList &&
		slices.EqualFunc(e.Items(a), e.Items(b), func(v, w mailbox.Value) bool { return Equal(e, v, w) })
}

func (c compilation) membership(t *Tree) *Expr {
	item, list := c.value(t.Args[0], Any), c.operand(t.Args[1], List)
	requireComparable(t, item, list.Type.Item())
	requireChoice(item, list)
	if item.constant != nil && list.constant != nil {
		return c.Const(Truth(slices.ContainsFunc(list.constant.Items(), item.constant.Equal)))
	}
	value, items := item.Value(), list.view()
	if items.known != nil {
		find := list.constant.list.finder()
		return derive(&Expr{Type: Bool, test: func(e Env) bool { return find(e, value(e)) >= 0 }}, item)
	}
	return derive(&Expr{Type: Bool, test: func(e Env) bool {
		var room listRoom
		v := value(e)
		return indexOf(e, items.gather(e, &room), v) >= 0
	}}, item, list)
}
