// Package scope gives meaning to the names in a model's expressions.
//
// The loader enters what it declares in a Model: agents with their params, state, resources, stores and assistants;
// entity types, schedules and tables. A Scope is one place in that model, from which names resolve outward.
package scope

import (
	"fmt"
	"maps"
	"slices"

	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/source"
)

// Model holds the names of one model.
type Model struct {
	Root *Agent

	catalog   *entities.Catalog
	compiler  expr.Compiler
	errs      *diag.List
	trees     map[*source.Node]*expr.Tree
	types     []*EntityType
	params    []*param
	tables    []*table
	addresses map[addressStep]reached
	// calls compile the uses of prompt assistants. They lead to all that the loader keeps.
	calls []func(at diag.Pos) *expr.Expr
}

// NewModel begins a model. Its catalog must have its Unit already.
func NewModel(catalog *entities.Catalog, errs *diag.List) *Model {
	m := &Model{
		catalog: catalog, compiler: expr.Compiler{Unit: catalog.Unit, Keeper: catalog}, errs: errs,
		trees: map[*source.Node]*expr.Tree{}, addresses: map[addressStep]reached{},
	}
	m.Root = &Agent{model: m, Index: uncounted}
	return m
}

// Finish reports the mistakes in params and tables that no expression reads. Call it once all is entered.
func (m *Model) Finish() {
	for _, p := range m.params {
		if !p.used {
			_, mistake := p.read(p.agent.Scope(p.key.Text).Guarded(), nil)
			m.report(mistake)
		}
	}
	for _, t := range m.tables {
		for _, name := range t.names {
			_, mistake := t.column(name)
			m.report(mistake)
		}
	}
}

// Calls reports whether any expression calls a function.
func (m *Model) Calls(function string) bool {
	var calls func(*expr.Tree) bool
	calls = func(t *expr.Tree) bool {
		return t != nil && (t.Form == expr.Call && t.Text == function || slices.ContainsFunc(t.Args, calls))
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(m.trees)), calls)
}

// Close lets go of the loader. Only Late compiles afterwards.
func (m *Model) Close() {
	m.calls, m.trees, m.addresses, m.params = nil, map[*source.Node]*expr.Tree{}, nil, nil
}

// errReported stands for a mistake that is in the list already.
var errReported = &diag.Diagnostic{Message: "reported"}

// report adds a mistake to the list, and says whether there was none.
func (m *Model) report(mistake *diag.Diagnostic) (ok bool) {
	if mistake != nil && mistake != errReported {
		m.errs.Report(mistake)
	}
	return mistake == nil
}

// Parse reads a value of the file as an expression, once. It returns nil after a mistake, which it reports.
func (m *Model) Parse(node *source.Node) *expr.Tree {
	if tree, known := m.trees[node]; known || node == nil {
		return tree
	}
	var tree *expr.Tree
	switch {
	case node.Kind == source.Empty:
		tree = expr.LiteralTree(expr.Nothing(), node.Pos)
	case node.Kind == source.Mapping:
		m.errs.Add(node.Pos, "an expression must stand here, not a mapping")
	case node.Kind == source.List:
		tree = &expr.Tree{Form: expr.ListOf, Pos: node.Pos}
		for _, item := range node.Items {
			tree.Args = append(tree.Args, m.Parse(item))
		}
		if slices.Contains(tree.Args, nil) {
			tree = nil
		}
	case node.IsText:
		tree = expr.LiteralTree(expr.TextOf(node.Text), node.Pos)
	case node.Kind == source.Scalar:
		var mistake *diag.Diagnostic
		tree, mistake = expr.Parse(node.Text, node.At)
		m.report(mistake)
	}
	m.trees[node] = tree
	return tree
}

// schedule is the Path of a schedule.
type schedule struct {
	figureless
	steps *entities.Schedule
}

// Rate implements expr.Arrivals.
func (s schedule) Rate() *entities.Schedule { return s.steps }

// AddSchedule enters a schedule.
func (m *Model) AddSchedule(key *source.Node, s *entities.Schedule) {
	kind := expr.None
	for _, v := range s.Values {
		kind = expr.Join(kind, expr.TypeOf(v))
	}
	m.Root.add(key, ASchedule, func(_ *Scope, t *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
		x := watched(t, kind, reading{signal: &s.Signal}, func(e expr.Env) mailbox.Value { return s.At(e.Now()) })
		x.Path = schedule{steps: s}
		return x, nil
	})
}

// Widen returns the type of a local, field or variable whose first value has the given type.
func Widen(first expr.Type) expr.Type {
	switch first.Kind {
	case expr.KindNone:
		return expr.Any
	case expr.KindList:
		return expr.ListType(Widen(first.Item()))
	}
	return first
}

// noun is the Class of a part of the model that is no value.
type noun string

// Describe implements expr.Class.
func (n noun) Describe() string { return string(n) }

func part(what noun, path expr.Path) *expr.Expr {
	return &expr.Expr{Type: expr.Type{Kind: expr.KindPart, Class: what}, Path: path}
}

// figureless is the Path of a value that has no members.
type figureless struct{}

// Member implements expr.Path.
func (figureless) Member(t *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
	mistake := expr.Mistake(t.Pos, "`%s` has no `%s`", t.Args[0], t.Text)
	mistake.Suggest("`%s` by itself is its present value", t.Args[0])
	return nil, mistake
}

// Index implements expr.Path.
func (figureless) Index(*expr.Tree, *expr.Expr) (*expr.Expr, *diag.Diagnostic) { return nil, nil }

// noMember reports that the Member t is none of the names that something has.
func noMember(t *expr.Tree, what string, names []string) *diag.Diagnostic {
	mistake := expr.Mistake(t.Pos, "`%s` is %s, which has no `%s`", t.Args[0], what, t.Text)
	mistake.SuggestAmong(t.Text, names)
	return mistake
}

func advise(mistake *diag.Diagnostic, format string, args ...any) *diag.Diagnostic {
	mistake.Suggestion = fmt.Sprintf(format, args...)
	return mistake
}
