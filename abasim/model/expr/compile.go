package expr

import (
	"fmt"
	"slices"
	"strings"

	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
)

// Scope gives meaning to the names of an expression.
type Scope interface {
	// Name resolves t, which has the Form Name. It returns nothing for a name that it does not know. Its names
	// hide `now`, `day` and `time_of_day`.
	Name(t *Tree) (*Expr, *diag.Diagnostic)
	// Names lists what Name knows, for suggestions.
	Names() []string
	// Member resolves t, which has the Form Member, on a value that has no Path: an entity, a part or Any.
	Member(t *Tree, of *Expr) (*Expr, *diag.Diagnostic)
	// Place returns the place of the next random call. Calls ask in source order, also those that are folded away.
	Place() *entities.Place
	// Guarded reports whether a condition may keep the run from the expression. If so, a constant that has no
	// value, such as 1 / 0, is a fault when the run reaches it and no mistake at load.
	Guarded() bool
}

// Arrivals is the Path of a schedule, which `gap` reads as a rate.
type Arrivals interface{ Rate() *entities.Schedule }

// Compiler compiles the expressions of one model.
type Compiler struct {
	// Unit is what the number 1 means as a time.
	Unit mailbox.Time
	// Keeper may be nil while only constants are worked out.
	Keeper Keeper

	// The copies of an agent share these.
	closures map[mailbox.Value]closures
	ranges   map[int]Constant
	locals   []func(Env) mailbox.Value
}

// closures give one constant.
type closures struct {
	value  func(Env) mailbox.Value
	number func(Env) float64
}

func (c *Compiler) giving(v mailbox.Value) closures {
	if c.closures == nil {
		c.closures = map[mailbox.Value]closures{}
	}
	if c.closures[v].value == nil {
		c.closures[v] = closures{func(Env) mailbox.Value { return v }, func(Env) float64 { return v.Float() }}
	}
	return c.closures[v]
}

// Compile checks that a tree gives a value of the wanted type, and compiles it.
func (c *Compiler) Compile(t *Tree, scope Scope, want Type) (_ *Expr, mistake *diag.Diagnostic) {
	defer catchRefusal(&mistake)
	x := compilation{c, scope}.value(t, want)
	if x.failure != nil && !scope.Guarded() {
		return nil, x.failure
	}
	return x, nil
}

// Resolve compiles a tree that may name a part of the model instead of a value.
func (c *Compiler) Resolve(t *Tree, scope Scope) (_ *Expr, mistake *diag.Diagnostic) {
	defer catchRefusal(&mistake)
	return compilation{c, scope}.resolve(t), nil
}

// Evaluate works out a tree that must be a constant.
func (c *Compiler) Evaluate(t *Tree, scope Scope, want Type) (Constant, *diag.Diagnostic) {
	x, mistake := c.Compile(t, scope, want)
	switch {
	case mistake != nil:
		return Constant{}, mistake
	case x.failure != nil:
		return Constant{}, x.failure
	case x.constant != nil:
		return *x.constant, nil
	case x.length != nil && len(x.Effects) == 0:
		return Constant{}, Mistake(t.Start(), "a constant range can have at most %d items", maxConstantRange)
	}
	if len(x.Effects) > 0 {
		t = x.Effects[0].Tree
	}
	mistake = Mistake(t.Start(), "this must be a constant, but `%s` changes as the model runs", t)
	mistake.Suggest("only numbers, text and params can stand here")
	return Constant{}, mistake
}

// Const makes an Expr of a constant.
func (c *Compiler) Const(k Constant) *Expr {
	return &Expr{Type: k.Type(), constant: &k, compiler: c}
}

// compilation is the compiling of one expression.
type compilation struct {
	*Compiler
	scope Scope
}

func must(x *Expr, mistake *diag.Diagnostic) *Expr {
	if mistake != nil {
		panic(refusal{mistake})
	}
	return x
}

// value compiles a tree that must be a value of a type, or none.
func (c compilation) value(t *Tree, want Type) *Expr { return demand(c.resolve(t), want) }

// demand refuses x unless it is a value that may be of the wanted type.
func demand(x *Expr, want Type) *Expr {
	if !x.IsValue() {
		mistake := Mistake(x.tree.Start(), "`%s` is %s, which is not a value", x.tree, x.Type)
		if lister, ok := x.Path.(interface{ Members() []string }); ok && len(lister.Members()) > 0 {
			mistake.Suggest("read one of its figures, such as `%s.%s`", x.tree, lister.Members()[0])
		} else if adviser, ok := x.Path.(interface{ Advice() string }); ok {
			mistake.Suggestion = adviser.Advice()
		}
		must(nil, mistake)
	}
	if x.Type.Fits(want) {
		return x
	}
	mistake := x.tree.mismatch(x.Type, want)
	if x.Misfit == nil {
		must(nil, mistake)
	}
	instead := *must(x.Misfit(want, mistake))
	instead.tree = x.tree
	return &instead
}

// operand compiles a tree that must be a value of a type, and not none.
func (c compilation) operand(t *Tree, want Type) *Expr {
	x := c.value(t, want)
	if x.constant != nil && x.constant.IsNone() {
		return Failing(x.tree.mismatch(None, want))
	}
	return x
}

func (c compilation) operands(trees []*Tree, want Type) []*Expr {
	all := make([]*Expr, len(trees))
	for i, t := range trees {
		all[i] = c.operand(t, want)
	}
	return all
}

func (c compilation) resolve(t *Tree) *Expr {
	var x Expr
	switch t.Form {
	case Literal:
		k := t.value
		if t.isTime {
			k = NumberOf(k.Number() / float64(c.Unit))
		}
		x = *c.Const(k)
	case Name:
		x = *c.name(t)
	case Member:
		x = *c.member(t)
	case Index:
		x = *c.index(t)
	case Call:
		x = *c.call(t)
	case Operation:
		x = *c.operation(t)
	case ListOf:
		x = *c.list(t)
	}
	x.tree = t
	return &x
}

// foreignWords are the constants of other languages.
var foreignWords = map[string]string{"null": "none", "nil": "none", "none": "none", "true": "true", "false": "false", "yes": "true", "no": "false"}

func (c compilation) name(t *Tree) *Expr {
	if x := must(c.scope.Name(t)); x != nil {
		return x
	}
	if x := c.clock(t); x != nil {
		return x
	}
	mistake := Mistake(t.Pos, "unknown name `%s`", t.Text)
	if word, ok := foreignWords[strings.ToLower(t.Text)]; ok {
		mistake.Suggest("write `%s`", word)
	} else if f, ok := lookUp(t.Text); ok {
		mistake.Suggest("it is a function: write `%s`", f.signature)
	} else if near := diag.Closest(t.Text, slices.Concat(c.scope.Names(), ClockNames)); near != "" {
		mistake.Suggest("did you mean `%s`?", near)
	} else {
		mistake.Suggest("declare it under `params`; or, if it is text, write `'%s'`", t.Text)
	}
	return must(nil, mistake)
}

func (c compilation) member(t *Tree) *Expr {
	of := c.resolve(t.Args[0])
	switch kind := of.Type.Kind; {
	case of.failure != nil:
		return of
	case of.Path != nil:
		return must(of.Path.Member(t))
	case of.constant != nil && of.constant.IsNone():
		return Failing(of.tree.mismatch(None, Entity))
	case kind != KindEntity && kind != KindPart && kind > KindNone:
		advice := ""
		if kind == KindList {
			advice = fmt.Sprintf("its length is `len(%[1]s)`, and its first item `%[1]s[0]`", of.tree)
		}
		refuse(t.Pos, fmt.Sprintf("`%s` is %s, so it has no `%s`", of.tree, of.Type, t.Text), advice)
	}
	return must(c.scope.Member(t, of))
}

// fold works out x now if its operands are all constants. x must give a number or a truth value.
func (c compilation) fold(x *Expr, operands ...*Expr) (folded *Expr) {
	if slices.ContainsFunc(operands, func(operand *Expr) bool { return operand.constant == nil }) {
		return derive(x, operands...)
	}
	if mistake := Try(func() { folded = c.Const(Constant{value: x.Value()(noEnv)}) }); mistake != nil {
		return Failing(mistake)
	}
	return folded
}
