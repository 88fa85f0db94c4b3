package expr

import (
	"math"

	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
)

func (c compilation) operation(t *Tree) *Expr {
	switch t.Text {
	case "not":
		return c.not(t)
	case "and", "or":
		return c.junction(t)
	case "==", "!=":
		return c.equality(t)
	case "<", "<=", ">", ">=":
		return c.order(t)
	case "in":
		return c.membership(t)
	case "±":
		return c.spread(t)
	}
	args := c.operands(t.Args, Number)
	if len(args) == 1 {
		args = []*Expr{c.Const(NumberOf(0)), args[0]}
	}
	return c.arithmetic(t, t.Text, args[0], args[1])
}

// pair is an operation on two numbers. A value that is no number is a NaN, and makes the result one, so that the
// operation checks only its result.
type pair struct {
	tree, left, right *Tree
	// byRate says that the right side is a schedule.
	byRate bool
}

func (c compilation) arithmetic(t *Tree, sign string, left, right *Expr) *Expr {
	_, byRate := right.Path.(Arrivals)
	p := &pair{t, left.tree, right.tree, byRate}
	value := p.withConstant(sign, left.Value(), right)
	if (sign == "+" || sign == "-") && (left.isInstant() || right.isInstant()) {
		value = p.ofInstants(sign, left.Value(), right.Value(), c.Unit)
	} else if value == nil {
		value = p.general(sign, left.Value(), right.Value())
	}
	x := &Expr{Type: Number, value: value, isNumber: true}
	x.noteIncrement(sign, left, right)
	return c.fold(x, left, right)
}

// result checks what an operation made of a and b.
func (p *pair) result(x float64, a, b mailbox.Value) mailbox.Value {
	if x-x != 0 {
		return p.notFinite(x, a, b)
	}
	return mailbox.Number(x)
}

// notFinite raises a fault, unless x comes from the gap that lies above every time, which then stays there.
func (p *pair) notFinite(x float64, a, b mailbox.Value) mailbox.Value {
	p.requireNumbers(a, b)
	if x > 0 && max(a.Float(), b.Float()) == entities.NoArrival {
		return mailbox.Number(entities.NoArrival)
	}
	if sign := p.tree.Text; b.Float() == 0 && (sign == "/" || sign == "%") {
		mistake := Mistake(p.tree.Pos, "division by zero in `%s`", p.tree)
		if divisor := p.tree.Args[1]; p.byRate && sign == "/" {
			mistake.Suggest("for the time between arrivals at the rate `%s`, write just `gap(%[1]s)`, which waits while the rate is 0", divisor)
		} else if divisor.Form != Literal {
			mistake.Suggest("guard it: `when(%s == 0, 0, %s)`", divisor, p.tree)
		}
		Raise(mistake)
	}
	Raise(Mistake(p.tree.Pos, "`%s` has no finite value for %v and %v", p.tree, a, b))
	return 0
}

func (p *pair) requireNumbers(a, b mailbox.Value) {
	if a >= mailbox.None {
		Raise(p.left.isNot(a, Number))
	}
	if b >= mailbox.None {
		Raise(p.right.isNot(b, Number))
	}
}

// withConstant specialises the commonest operations whose right side is known, and returns nil for others.
func (p *pair) withConstant(sign string, left func(Env) mailbox.Value, right *Expr) func(Env) mailbox.Value {
	k, known := right.knownNumber()
	if !known {
		return nil
	}
	b := mailbox.Number(k)
	switch {
	case sign == "+":
		return func(e Env) mailbox.Value { a := left(e); return p.result(a.Float()+k, a, b) }
	case sign == "-":
		return func(e Env) mailbox.Value { a := left(e); return p.result(a.Float()-k, a, b) }
	case sign == "*":
		return func(e Env) mailbox.Value { a := left(e); return p.result(a.Float()*k, a, b) }
	case sign == "/" && k != 0:
		return func(e Env) mailbox.Value { a := left(e); return p.result(a.Float()/k, a, b) }
	}
	return nil
}

func (p *pair) general(sign string, left, right func(Env) mailbox.Value) func(Env) mailbox.Value {
	var apply func(a, b float64) float64
	switch sign {
	case "+":
		return func(e Env) mailbox.Value { a, b := left(e), right(e); return p.result(a.Float()+b.Float(), a, b) }
	case "-":
		return func(e Env) mailbox.Value { a, b := left(e), right(e); return p.result(a.Float()-b.Float(), a, b) }
	case "*":
		return func(e Env) mailbox.Value { a, b := left(e), right(e); return p.result(a.Float()*b.Float(), a, b) }
	case "/":
		apply = quotient
	case "%":
		apply = remainder
	default:
		apply = power
	}
	return func(e Env) mailbox.Value {
		a, b := left(e), right(e)
		return p.result(apply(a.Float(), b.Float()), a, b)
	}
}

func quotient(a, b float64) float64 {
	if b == 0 {
		return math.NaN()
	}
	return a / b
}

// remainder has the sign of b, so that stepping back from 0 wraps round.
func remainder(a, b float64) float64 {
	if i, j := int64(a), int64(b); i >= 0 && j > 0 && float64(i) == a && float64(j) == b && max(i, j) < 1<<53 {
		return float64(i % j)
	}
	r := math.Mod(a, b)
	if r != 0 && (r < 0) != (b < 0) {
		return r + b
	}
	return r + 0
}

func power(a, b float64) float64 {
	if math.IsNaN(a) || math.IsNaN(b) {
		return math.NaN()
	}
	return math.Pow(a, b)
}
