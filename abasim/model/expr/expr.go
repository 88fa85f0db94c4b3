package expr

import (
	"slices"

	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
)

// Expr is a checked expression. Ask it for the closure of the type that it was compiled to have.
type Expr struct {
	Type    Type
	Effects Effects
	// Path gives the members of a name that has its own, such as an agent or a resource. It may be no value at all.
	Path Path
	// Misfit, if set, is asked where the Type is not the wanted one. It returns a value that is, or the mistake.
	Misfit func(want Type, mistake *diag.Diagnostic) (*Expr, *diag.Diagnostic)

	// IsCandidate says that it is the entity that a `where` or `pick` is judging, which cannot have ended.
	IsCandidate bool

	tree *Tree
	// Of value, number and test, one or more are set, except in a constant, which has its compiler instead.
	value    func(Env) mailbox.Value
	number   func(Env) float64
	test     func(Env) bool
	constant *Constant
	compiler *Compiler
	// failure is why the expression has no value whenever it is worked out.
	failure *diag.Diagnostic
	// A list needs no storage if it is written out, as items, or is a sequence, with a length and a way to an item.
	items  []*Expr
	length func(Env) int
	item   func(Env, int) mailbox.Value
	// isNumber says that value never gives anything else.
	isNumber bool
	// isLocal says that it is the local in slot. With an increment other than 0, it is their sum.
	isLocal   bool
	slot      int
	increment float64
}

// Path is a name with members or copies.
type Path interface {
	// Member resolves t, which has the Form Member.
	Member(t *Tree) (*Expr, *diag.Diagnostic)
	// Index resolves t, which has the Form Index. It returns nothing if the path is to be indexed as a list.
	Index(t *Tree, index *Expr) (*Expr, *diag.Diagnostic)
}

// Reading makes an Expr of a closure, which has the effects of some operands.
func Reading(t Type, value func(Env) mailbox.Value, operands ...*Expr) *Expr {
	return derive(&Expr{Type: t, value: value}, operands...)
}

// Failing makes an Expr that has no value. That is a mistake at load, unless a condition may keep the run from it.
func Failing(mistake *diag.Diagnostic) *Expr {
	return &Expr{failure: mistake, value: func(Env) mailbox.Value { Raise(mistake); return 0 }}
}

// derive gives x the effects of its operands, all of which it works out.
func derive(x *Expr, operands ...*Expr) *Expr {
	for _, operand := range operands {
		if operand.failure != nil {
			return operand
		}
		x.Effects = x.Effects.With(operand.Effects...)
	}
	return x
}

// Having returns x with more effects.
func (x *Expr) Having(effects ...Effect) *Expr {
	more := *x
	more.Effects = x.Effects.With(effects...)
	return &more
}

// Constant returns x's value, if that is known at load.
func (x *Expr) Constant() (Constant, bool) {
	if x.constant == nil {
		return Constant{}, false
	}
	return *x.constant, true
}

// IsValue reports whether x has a value, as an agent's or a store's name has not.
func (x *Expr) IsValue() bool {
	return x.constant != nil || x.value != nil || x.number != nil || x.test != nil
}

// Value returns the closure for a value of any type.
func (x *Expr) Value() func(Env) mailbox.Value {
	switch number, test := x.number, x.test; {
	case x.constant != nil:
		return x.compiler.giving(x.constant.Value(x.compiler.Keeper)).value
	case x.value != nil:
		return x.value
	case number != nil:
		return func(e Env) mailbox.Value { return mailbox.Number(number(e)) }
	default:
		return func(e Env) mailbox.Value { return mailbox.Bool(test(e)) }
	}
}

// Number returns the closure for a number. Any other value is a fault, none too.
func (x *Expr) Number() func(Env) float64 {
	if x.number != nil {
		return x.number
	}
	if _, ok := x.knownNumber(); ok {
		return x.compiler.giving(x.constant.value).number
	}
	value, tree := x.Value(), x.tree
	return func(e Env) float64 {
		v := value(e)
		if v >= mailbox.None {
			Raise(tree.isNot(v, Number))
		}
		return v.Float()
	}
}

// Bool returns the closure for a condition. Any value but true and false is a fault, none too.
func (x *Expr) Bool() func(Env) bool {
	if x.test != nil {
		return x.test
	}
	value, tree := x.Value(), x.tree
	return func(e Env) bool {
		v := value(e)
		if v|1 != mailbox.True {
			Raise(tree.isNot(v, Bool))
		}
		return v == mailbox.True
	}
}

// NumberValue is Number for a closure that gives a Value.
func (x *Expr) NumberValue() func(Env) mailbox.Value {
	if x.isNumber {
		return x.value
	}
	number := x.Number()
	return func(e Env) mailbox.Value { return mailbox.Number(number(e)) }
}

// Sequence returns the closures for the length and an item of x, if x is a range or the units of a resource, and no
// constant. A loop over it can count instead of storing it. Otherwise it returns nil.
func (x *Expr) Sequence() (length func(Env) int, item func(Env, int) mailbox.Value) {
	return x.length, x.item
}

func (x *Expr) knownNumber() (float64, bool) {
	if x.constant == nil || x.constant.value >= mailbox.None {
		return 0, false
	}
	return x.constant.Number(), true
}

// isNot reports that t, which may be nil, gave a value of the wrong type.
func (t *Tree) isNot(v mailbox.Value, want Type) *diag.Diagnostic {
	return t.mismatch(TypeOf(v), want)
}

func (t *Tree) mismatch(got, want Type) *diag.Diagnostic {
	if t == nil {
		return Mistake(diag.Pos{}, "the value is %s, but must be %s", got, want)
	}
	mistake := Mistake(t.Start(), "`%s` is %s, but here it must be %s", t, got, want)
	switch {
	case got.Kind == KindNone && t.Form != Literal:
		mistake.Suggest("test it first, with `%s != none`", t)
	case got.Kind == KindNumber && want.Kind == KindBool:
		mistake.Suggest("compare it, as in `%s > 0`", t)
	case got.Kind == KindBool && want.Kind == KindNumber:
		mistake.Suggest("write `when(%s, 1, 0)`", t)
	case got.Kind == KindText && t.Form == Literal:
		mistake.Suggest("single quotes make text; to protect an expression from YAML, use double quotes")
	case got.Kind == KindList && want.Kind != KindList:
		mistake.Suggest("take one item, as in `%s[0]`", t)
	}
	return mistake
}

// EffectKind is something that an expression does beyond arithmetic.
type EffectKind uint8

// The kinds of Effect.
const (
	ReadsClock EffectKind = iota
	Draws
	// ReadsSubject covers the subject and its fields.
	ReadsSubject
	ReadsLocal
	// ReadsState covers variables, schedules, state machines, live figures and the fields of any entity.
	ReadsState
)

// Effect is one thing that an expression does, and the first place where it does so.
type Effect struct {
	Kind EffectKind
	// Source is what ReadsState reads, as the Scope knows it.
	Source Class
	// Tree is the name or call.
	Tree *Tree
}

// Effects lists an expression's effects, each once, in source order. A branch that is folded away has none.
type Effects []Effect

// With returns the effects of both.
func (e Effects) With(more ...Effect) Effects {
	if len(e) == 0 {
		return more
	}
	all := slices.Clip(e)
	for _, effect := range more {
		if !slices.ContainsFunc(e, func(old Effect) bool { return old.Kind == effect.Kind && old.Source == effect.Source }) {
			all = append(all, effect)
		}
	}
	return all
}

// Find returns the first effect of any of these kinds.
func (e Effects) Find(kinds ...EffectKind) (Effect, bool) {
	for _, effect := range e {
		if slices.Contains(kinds, effect.Kind) {
			return effect, true
		}
	}
	return Effect{}, false
}
