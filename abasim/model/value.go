package model

import (
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/scope"
	"abasim.example/abasim/model/source"
)

// Value is a param, a setting or a table's cell, for a Go component to read. A method that meets a mistake reports
// it at the value's place, and returns a zero. All return zeros for a value that is absent.
type Value struct {
	agent *agent
	node  *source.Node
	at    diag.Pos
}

// Row is a row of a table. Its Value is the whole row, for [Value.Errorf].
type Row struct {
	// Name is empty in a table that is a list.
	Name string
	Value
}

// Cell returns the value in a column, which may be absent.
func (r Row) Cell(column string) Value {
	if cell := r.node.Get(column); cell != nil {
		return Value{r.agent, cell, cell.Pos}
	}
	return Value{r.agent, nil, r.at}
}

// Only reports each column of the row that is none of these.
func (r Row) Only(columns ...string) {
	for _, e := range r.node.Without(columns...).Entries {
		r.agent.errs.Add(e.Key.Pos, "unknown column `%s`", e.Key.Text).SuggestAmong(e.Key.Text, columns)
	}
}

// Errorf reports a load error at the value. The caller may add a suggestion to the result.
func (v Value) Errorf(format string, args ...any) *diag.Diagnostic {
	return v.agent.errs.Add(v.at, format, args...)
}

// Source returns where the value is written, for the kernel's errors.
func (v Value) Source() mailbox.Source { return sourceOf(v.at) }

// Given reports whether the value is there, and is not none.
func (v Value) Given() bool {
	if v.node == nil || v.node.Text == "none" && !v.node.IsText {
		return false
	}
	return v.agent.constants().Describe(v.node.Text) != scope.AParam || !v.agent.isNone(v.node)
}

func (v Value) constant(want expr.Type) (_ expr.Constant, ok bool) {
	k, ok := v.agent.constants().Constant(v.node, want)
	if ok && k.IsNone() {
		v.agent.errs.Add(v.at, "this must be %s, not none", want)
		return expr.Constant{}, false
	}
	return k, ok
}

// Number works out a constant number.
func (v Value) Number() float64 {
	k, _ := v.constant(expr.Number)
	return k.Number()
}

// Whole works out a constant whole number from least to most.
func (v Value) Whole(least, most int) (n int) {
	if k, ok := v.constant(expr.Number); ok {
		n, _ = v.agent.checkWhole(k, v.at, "`"+v.node.Text+"`", least, most)
	}
	return n
}

// Bool works out a constant truth value.
func (v Value) Bool() bool {
	k, _ := v.constant(expr.Bool)
	return k.Bool()
}

// Time works out a constant time of 0 or more.
func (v Value) Time() mailbox.Time {
	if v.node == nil {
		return 0
	}
	return v.agent.span(v.node, "`"+v.node.Text+"`", false)
}

// Range works out `centre ± spread`, or a constant with no spread. Times are in the model's unit.
func (v Value) Range() (centre, spread float64) {
	if centre, spread, _, ok := v.agent.spread(v.node); ok {
		return centre, spread
	}
	return 0, 0
}

// Text returns a word or text as written, or the text of the param that it names. It is empty for none.
func (v Value) Text() string {
	if words := v.Words(); len(words) == 1 {
		return words[0]
	} else if len(words) > 1 {
		v.agent.errs.Add(v.at, "this must be one word or text, not a list")
	}
	return ""
}

// Words is Text for one value or a list.
func (v Value) Words() (words []string) {
	for _, item := range v.node.Each() {
		if item.IsText || item.Text != "none" && v.agent.constants().Describe(item.Text) != scope.AParam {
			words = append(words, textOf(v.agent.name(item)))
			continue
		}
		k, ok := v.agent.constants().Constant(item, expr.Any)
		items := k.Items()
		if ok && items == nil && !k.IsNone() {
			items = []expr.Constant{k}
		}
		for _, word := range items {
			if words = append(words, word.Text()); word.Type().Kind != expr.KindText {
				words[len(words)-1] = item.Text // the word only happens to be a param's name too
			}
		}
	}
	return words
}

// Condition compiles a condition on a subject of some type. It reads only that subject, the clock, schedules and
// constants, so that any partition can test it. It is nil for a value that is absent.
func (v Value) Condition(subject *entities.Type) func(entities.View) bool {
	t := v.agent.entityTypes[subject.Name]
	if t == nil {
		return nil
	}
	x := t.Scope("condition").Compile(v.node, expr.Bool)
	if x == nil {
		return nil
	}
	if effect, draws := x.Effects.Find(expr.Draws); draws {
		v.agent.errs.Add(effect.Tree.Start(), "this condition cannot draw random numbers")
	}
	return viewing(x.Bool())
}

// ReadFile reads the file that the value names, from the folder of the file in which it is written. The file
// becomes part of the model's Bundle. shown is its name for messages.
func (v Value) ReadFile() (shown string, data []byte, ok bool) {
	path := v.Text()
	if path == "" {
		return "", nil, false
	}
	return v.agent.files.Data(v.at, path, source.MaxDataSize)
}

// ErrorIn reports a load error at a line of another file, such as one from ReadFile.
func (c *Component) ErrorIn(file string, line int, format string, args ...any) {
	c.agent.errs.Add(diag.Pos{File: file, Line: line}, format, args...)
}
