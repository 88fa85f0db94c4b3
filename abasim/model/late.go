package model

import (
	"errors"
	"strings"

	"abasim.example/abasim/agents"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
)

// Expression is one that a tool has compiled to look into a run. It only reads.
type Expression struct {
	// Partition is the one in which it has to be worked out.
	Partition int
	// Value raises a mailbox.Fault if the expression has none.
	Value func(entities.Solver) mailbox.Value
}

// Condition compiles a condition whose names are paths from the root. Its texts join the model's, so no other
// goroutine may be using the model.
func (m *Model) Condition(text string) (*Expression, error) {
	return m.late(m.Kernel.Agents[0], text, expr.None, expr.Bool)
}

// Expression is Condition for any value, as one of an agent's assistants would read it.
func (m *Model) Expression(in *agents.Agent, text string) (*Expression, error) {
	for int(in.ID) >= len(m.names) { // an agent that a Go component has added has no names of its own
		in = in.Parent
	}
	x, err := m.late(in, text, expr.Entity, expr.Any)
	if err == nil && x.Partition != int(in.Layout.Partition) {
		return nil, errors.New("that cannot be read across a partition boundary")
	}
	return x, err
}

func (m *Model) late(in *agents.Agent, text string, subject, want expr.Type) (*Expression, error) {
	for id, names := range m.names {
		a := m.Kernel.Agents[id]
		names.Attach(&a.Owner, func() (func(entities.View) int, *entities.Signal) {
			if !a.CountsLoad() {
				mailbox.Failf("the `load` of %s is not counted, as the model never reads it; try a resource's `busy` or `waiting`", a.Title())
			}
			return loadOf(a)
		})
	}
	var x *expr.Expr
	var layout *entities.Layout
	var mistake *diag.Diagnostic
	if raised := expr.Try(func() { x, layout, mistake = m.names[in.ID].Late(text, subject, want) }); raised != nil {
		mistake = raised
	}
	if mistake != nil {
		return nil, errors.New(strings.TrimSuffix(mistake.Message+"; "+mistake.Suggestion, "; "))
	}
	if layout == nil {
		layout = in.Layout
	}
	return &Expression{int(layout.Partition), x.Value()}, nil
}

// Text returns that of one of the model's files, also of the built-in types, or "" if it has no such file.
func (m *Model) Text(file string) string { return m.texts.Text(file) }
