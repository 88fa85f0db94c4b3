package scope

import (
	"cmp"
	"strconv"

	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/source"
	"abasim.example/abasim/sheet"
)

// matrix is the Path of a table of values between places, or of one of its rows.
type matrix struct {
	model  *Model
	places []string
	// positions finds a place by its name or, if no name is a number, by its position.
	positions map[mailbox.Value]int
	// cells is the list of rows, or the row.
	cells *expr.Expr
	isRow bool
}

// AddMatrix enters a table of values between places, which is read as `travel[from][to]`.
func (m *Model) AddMatrix(key *source.Node, file *sheet.Matrix) {
	p := matrix{model: m, places: file.Places, positions: map[mailbox.Value]int{}}
	numbered := false
	for i, place := range file.Places {
		p.positions[m.catalog.Text(place)] = i
		if number, err := strconv.Atoi(place); err == nil {
			p.positions[mailbox.Number(float64(number))], numbered = i, true
		}
	}
	rows := make([]expr.Constant, len(file.Cells))
	for i, cells := range file.Cells {
		if rows[i] = expr.ListOfConstants(m.ConstantsOf(cells)); !numbered {
			p.positions[mailbox.Number(float64(i))] = i
		}
	}
	p.cells = m.compiler.Const(expr.ListOfConstants(rows))
	m.Root.add(key, ATable, func(*Scope, *expr.Tree) (*expr.Expr, *diag.Diagnostic) { return part("a matrix", p), nil })
}

// Len gives `len` the number of places.
func (p matrix) Len() int { return len(p.places) }

// Member implements expr.Path.
func (p matrix) Member(t *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
	place := expr.TextOf(t.Text)
	return p.Index(&expr.Tree{Form: expr.Index, Args: []*expr.Tree{t.Args[0], expr.LiteralTree(place, t.Pos)}}, p.model.compiler.Const(place))
}

// Index implements expr.Path.
func (p matrix) Index(t *expr.Tree, place *expr.Expr) (*expr.Expr, *diag.Diagnostic) {
	unknown := func(name string) *diag.Diagnostic {
		mistake := expr.Mistake(t.Args[1].Start(), "`%s` has no place `%s`", t.Args[0], name)
		mistake.SuggestAmong(name, p.places)
		return mistake
	}
	value := place.Value()
	position := expr.Reading(expr.Number, func(e expr.Env) mailbox.Value {
		v := value(e)
		i, ok := p.positions[v]
		if !ok {
			expr.Raise(unknown(e.Spell(v)))
		}
		return mailbox.Number(float64(i))
	}, place)
	if k, known := place.Constant(); known {
		i, ok := p.positions[k.Value(p.model.catalog)]
		if !ok {
			return expr.Failing(unknown(cmp.Or(k.Text(), k.String()))), nil
		}
		position = p.model.compiler.Const(expr.NumberOf(float64(i)))
	}
	x := p.model.compiler.Item(t, p.cells, position)
	if row := p; !p.isRow {
		row.cells, row.isRow = x, true
		x = x.Having()
		x.Path = row
	}
	return x, nil
}
