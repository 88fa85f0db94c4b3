package scope

import (
	"errors"
	"slices"

	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/source"
	"abasim.example/abasim/sheet"
)

// table is the Path of a table, and the Class of its rows. A row's value is its number.
type table struct {
	figureless
	model *Model
	key   *source.Node
	names []string
	// cells reads a column. It is called once for each that the model uses.
	cells   func(name string) ([]expr.Constant, *diag.Diagnostic)
	columns map[string]*expr.Expr
}

// AddTable enters a table that is written as a list of mappings.
func (m *Model) AddTable(key, rows *source.Node) {
	t := m.addTable(key, len(rows.Items), nil)
	for _, row := range rows.Items {
		for _, name := range row.Keys() {
			if !slices.Contains(t.names, name) {
				t.names = append(t.names, name)
			}
		}
	}
	t.cells = func(name string) ([]expr.Constant, *diag.Diagnostic) {
		s, cells := m.Root.Scope(key.Text), make([]expr.Constant, len(rows.Items))
		for i, row := range rows.Items {
			cell := row.Get(name)
			if cell == nil {
				return nil, advise(expr.Mistake(row.Pos, "this row of `%s` has no `%s`", key.Text, name), "if it has none, write `%s: none`", name)
			}
			var ok bool
			if cells[i], ok = s.ConstantTree(s.wordsAsText(cell), expr.Any); !ok {
				return nil, errReported
			}
		}
		return cells, nil
	}
	m.tables = append(m.tables, t)
}

// AddSheet enters a table that was read from a CSV file. An empty cell is none.
func (m *Model) AddSheet(key *source.Node, file *sheet.Table) {
	m.addTable(key, file.Len(), file.Names()).cells = func(name string) ([]expr.Constant, *diag.Diagnostic) {
		cells, err := file.Column(name)
		if err != nil {
			return nil, SheetMistake(key.Pos, err)
		}
		return m.ConstantsOf(cells), nil
	}
}

func (m *Model) addTable(key *source.Node, rows int, columns []string) *table {
	t := &table{model: m, key: key, names: columns, columns: map[string]*expr.Expr{}}
	x := m.compiler.Const(expr.Counting(rows))
	x.Type, x.Path = expr.ListType(expr.Type{Kind: expr.KindPart, Class: t}), t
	m.Root.add(key, ATable, func(*Scope, *expr.Tree) (*expr.Expr, *diag.Diagnostic) { return x, nil })
	return t
}

// ConstantsOf returns the values of some cells. An empty one is none.
func (m *Model) ConstantsOf(cells []sheet.Cell) []expr.Constant {
	constants := make([]expr.Constant, len(cells))
	for i, cell := range cells {
		switch cell.Kind {
		case sheet.Empty:
			constants[i] = expr.Nothing()
		case sheet.Text:
			constants[i] = expr.TextOf(cell.Text)
		case sheet.Number:
			constants[i] = expr.NumberOf(cell.Number)
		case sheet.Truth:
			constants[i] = expr.Truth(cell.Number != 0)
		case sheet.Time:
			constants[i] = expr.NumberOf(cell.Time.In(m.catalog.Unit))
		}
	}
	return constants
}

// Describe implements expr.Class.
func (t *table) Describe() string { return "a row of " + t.key.Text }

// Member implements expr.Path.
func (t *table) Member(member *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
	for _, name := range []string{member.Text, sheet.Key(member.Text)} {
		if slices.Contains(t.names, name) {
			return t.column(name)
		}
	}
	mistake := expr.Mistake(member.Pos, "the table `%s` has no column `%s`", t.key.Text, member.Text)
	mistake.SuggestAmong(member.Text, t.names)
	return nil, mistake
}

func (t *table) column(name string) (*expr.Expr, *diag.Diagnostic) {
	x, begun := t.columns[name]
	if x != nil {
		return x, nil
	} else if begun {
		return nil, expr.Mistake(t.key.Pos, "the column `%s` of `%s` depends on itself", name, t.key.Text)
	}
	t.columns[name] = nil
	cells, mistake := t.cells(name)
	if mistake != nil {
		delete(t.columns, name)
		return nil, mistake
	}
	t.columns[name] = t.model.compiler.Const(expr.ListOfConstants(cells))
	return t.columns[name], nil
}

func (t *table) cell(member *expr.Tree, row *expr.Expr) (*expr.Expr, *diag.Diagnostic) {
	column, mistake := t.Member(member)
	if mistake != nil {
		return nil, mistake
	}
	return t.model.compiler.Item(&expr.Tree{Form: expr.Index, Args: []*expr.Tree{member, member.Args[0]}}, column, row), nil
}

// SheetMistake places an error of package sheet at its line of the CSV file, or else at a place in the model.
func SheetMistake(at diag.Pos, err error) *diag.Diagnostic {
	if located, ok := errors.AsType[*sheet.Error](err); ok {
		return expr.Mistake(diag.Pos{File: located.File, Line: located.Line}, "%s", located.Message)
	}
	return expr.Mistake(at, "%v", err)
}
