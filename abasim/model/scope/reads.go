package scope

import (
	"slices"

	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
)

// reading is the Source of an effect that reads state.
type reading struct {
	signal *entities.Signal
	// of is nil for what every partition can read.
	of        *Agent
	variable  *Variable
	ofSubject bool
	// among, if set, stands for the readings of all these options.
	among *options
}

// Describe implements expr.Class.
func (reading) Describe() string { return "state" }

func (r reading) effect(t *expr.Tree) expr.Effect {
	return expr.Effect{Kind: expr.ReadsState, Source: r, Tree: t}
}

func watched(t *expr.Tree, kind expr.Type, r reading, value func(expr.Env) mailbox.Value) *expr.Expr {
	x := expr.Reading(kind, value)
	x.Effects = expr.Effects{r.effect(t)}
	return x
}

// Share makes a wait that reads a bound name follow a signal.
func (s *Scope) Share(name string, signal *entities.Signal) {
	for b := s.locals; b != nil; b = b.outer {
		if b.name == name {
			if b.value != nil {
				s.Bind(name, b.value.Having(reading{signal: signal}.effect(nil)))
			}
			return
		}
	}
}

// eachReading visits all the state that some effects read, with the name that reads it.
func eachReading(effects expr.Effects, visit func(reading, *expr.Tree)) {
	for _, effect := range effects {
		r, ok := effect.Source.(reading)
		switch {
		case ok && r.among != nil:
			for _, option := range r.among.all {
				eachReading(option.Effects, func(inner reading, _ *expr.Tree) { visit(inner, effect.Tree) })
			}
		case ok:
			visit(r, effect.Tree)
		}
	}
}

// Reads tells the kernel when to work out an expression again.
func Reads(x *expr.Expr) entities.Reads {
	var reads entities.Reads
	_, reads.Private = x.Effects.Find(expr.ReadsSubject, expr.ReadsLocal)
	eachReading(x.Effects, func(r reading, _ *expr.Tree) {
		if r.ofSubject {
			reads.OfSubject = append(reads.OfSubject, r.signal)
		} else {
			reads.Signals = append(reads.Signals, r.signal)
		}
	})
	return reads
}

// Watchable checks that an expression changes only when the kernel is told so, and reports it if not. what names
// its place, as in "`await`".
func (m *Model) Watchable(x *expr.Expr, what string) bool {
	var mistake *diag.Diagnostic
	eachReading(x.Effects, func(r reading, t *expr.Tree) {
		if mistake == nil && r.variable != nil && r.variable.Flows {
			mistake = advise(expr.Mistake(t.Start(), "%s cannot read a variable that flows, as `%s` does", what, t),
				"put the condition in the `until` of a `flow`")
		}
	})
	if effect, ok := x.Effects.Find(expr.ReadsClock); ok {
		mistake = advise(expr.Mistake(effect.Tree.Start(), "%s cannot read the clock, as `%s` does", what, effect.Tree),
			"use a schedule, a `timeout` or a `hold`")
	} else if effect, ok := x.Effects.Find(expr.Draws); ok {
		mistake = advise(expr.Mistake(effect.Tree.Start(), "%s cannot draw random numbers, as `%s` does", what, effect.Tree),
			"draw once into a local, a field or a variable, and read that")
	}
	return m.report(mistake)
}

// layout returns the agent's partition. That of an agent not yet attached is its parent's.
func (a *Agent) layout() *entities.Layout {
	for ; a != nil; a = a.Parent {
		if a.owner != nil {
			return a.owner.Layout
		}
	}
	return nil
}

// checkBoundaries refuses to read the state of another partition.
func (s *Scope) checkBoundaries(effects expr.Effects) *diag.Diagnostic {
	if len(s.model.catalog.Layouts) <= 1 {
		return nil
	}
	if t := across(effects, s.reader.layout()); t != nil {
		return advise(expr.Mistake(t.Start(), "`%s` cannot be read across a partition boundary: only constants and schedules can", t),
			"send a request for it")
	}
	return nil
}

// across returns the first name that reads outside a partition, or nil.
func across(effects expr.Effects, here *entities.Layout) *expr.Tree {
	for _, effect := range effects {
		r, _ := effect.Source.(reading)
		if r.of != nil && r.of.layout() != here {
			return effect.Tree
		}
		if r.among != nil && (here == nil || r.among.readable != here) {
			if slices.ContainsFunc(r.among.all, func(x *expr.Expr) bool { return across(x.Effects, here) != nil }) {
				return effect.Tree
			}
			r.among.readable = here
		}
	}
	return nil
}
