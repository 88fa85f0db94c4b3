package scope

import (
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/source"
)

// Assignment is a compiled `set`.
type Assignment struct {
	Run func(entities.Effector)
	// Variable is the one that it sets, or nil if it sets an entity's field.
	Variable *Variable
	// Effects are those of working out the value and finding the target.
	Effects expr.Effects
}

// Updated returns the new value of `target op= value`, where op is one of + - * /, or 0 for a plain `=`. It returns
// nil after a mistake, which it reports.
func (m *Model) Updated(target *source.Node, op byte, value *source.Node) *expr.Tree {
	left, right := m.Parse(target), m.Parse(value)
	switch {
	case left == nil || right == nil:
		return nil
	case op == 0:
		return right
	}
	return &expr.Tree{Form: expr.Operation, Text: string(rune(op)), Args: []*expr.Tree{left, right}, Pos: value.Pos}
}

// Assignment compiles `target op= value`, as Updated reads it. It returns nil after a mistake, which it reports.
func (s *Scope) Assignment(target *source.Node, op byte, value *source.Node) *Assignment {
	updated := s.model.Updated(target, op, value)
	if updated == nil {
		return nil
	}
	t := s.model.Parse(target)
	if t.Form == expr.Member {
		of, mistake := s.model.compiler.Resolve(t.Args[0], names{s})
		if !s.model.report(mistake) {
			return nil
		}
		if of.IsValue() && of.Type.Fits(expr.Entity) {
			return s.setField(t, of, updated)
		}
	}
	v := s.variable(t)
	if v == nil {
		return nil
	}
	x := s.CompileTree(updated, v.Type)
	if x == nil {
		return nil
	}
	if v.Type.Kind != expr.KindNumber {
		return &Assignment{setting(v.Variable, x.Value()), v, x.Effects}
	}
	run := setting(v.Variable, x.NumberValue())
	if (op == '+' || op == '-') && updated.Args[1].Form == expr.Literal {
		step, _ := s.ConstantTree(updated.Args[1], expr.Number)
		if by := step.Number(); op == '+' {
			run = stepping(v.Variable, by, run)
		} else {
			run = stepping(v.Variable, -by, run)
		}
	}
	return &Assignment{run, v, x.Effects}
}

func setting(v *entities.Variable, value func(expr.Env) mailbox.Value) func(entities.Effector) {
	return func(c entities.Effector) { c.Set(v, value(c.Solver)) }
}

// stepping adds a constant to a variable, and leaves a sum that is not finite to the general way.
func stepping(v *entities.Variable, by float64, general func(entities.Effector)) func(entities.Effector) {
	return func(c entities.Effector) {
		if sum := c.Get(v).Float() + by; sum-sum == 0 {
			c.Set(v, mailbox.Number(sum))
		} else {
			general(c)
		}
	}
}

// Variable finds the variable that a `set` or a `flow` changes. It returns nil after a mistake, which it reports.
func (s *Scope) Variable(node *source.Node) *Variable {
	if t := s.model.Parse(node); t != nil {
		return s.variable(t)
	}
	return nil
}

func (s *Scope) variable(t *expr.Tree) *Variable {
	x, mistake := s.model.compiler.Resolve(t, names{s})
	if !s.model.report(mistake) {
		return nil
	}
	var r reading
	if len(x.Effects) > 0 && (t.Form == expr.Name || t.Form == expr.Member) {
		r, _ = x.Effects[0].Source.(reading)
	}
	switch {
	case r.among != nil || r.variable != nil && !s.reader.within(r.variable.Owner):
		mistake = advise(expr.Mistake(t.Start(), "an agent cannot change another agent's state, and `%s` is not its own or an ancestor's", t),
			"send that agent a message, and `set` it there")
	case r.variable == nil || r.variable.Owner.byName.Get(t.Text) == nil || r.variable.Owner.byName.Get(t.Text).variable != r.variable:
		mistake = s.unsettable(t, x)
	default:
		mistake = s.checkBoundaries(x.Effects)
	}
	if !s.model.report(mistake) {
		return nil
	}
	return r.variable
}

func (s *Scope) unsettable(t *expr.Tree, x *expr.Expr) *diag.Diagnostic {
	mistake := expr.Mistake(t.Start(), "`%s` cannot be changed: it is no variable under `state`, and no field of an entity", t)
	_, isLocal := x.Effects.Find(expr.ReadsLocal)
	switch {
	case t.Form == expr.Index:
		mistake.Suggest("a list is replaced whole; for one value each, use fields, or an agent with a `count`")
	case isLocal:
		mistake.Suggest("change a local with `let`")
	case t.Text == "state":
		mistake.Suggest("move a state machine with `fire`")
	case t.Text == "capacity":
		mistake.Suggest("let the capacity read a variable, and set that")
	case s.findParam(t.Text) != nil:
		mistake.Suggest("a param is a constant; declare a variable under `state` with it as the first value")
	}
	return mistake
}

func (s *Scope) setField(t *expr.Tree, of *expr.Expr, updated *expr.Tree) *Assignment {
	old := s.CompileTree(t, expr.Any)
	if old == nil {
		return nil
	}
	if effect, draws := old.Effects.Find(expr.Draws); draws {
		s.model.errs.Add(effect.Tree.Start(), "the target of `set` cannot draw random numbers").Suggest("choose the entity with `let` first")
		return nil
	}
	known, _ := of.Type.Class.(*EntityType)
	having, mistake := s.model.typesWith(t, known)
	fields := make([]*entities.Field, len(having))
	for i, candidate := range having {
		f, _ := candidate.Field(t.Text)
		if fields[i] = f; f == nil || f.ReadOnly() || f == candidate.Kernel.Index || f == candidate.Kernel.IdleSince {
			mistake = errReported
		}
	}
	if mistake != nil {
		d := s.model.errs.Add(t.Pos, "`%s` can only be read", t)
		if t.Text == "state" {
			d.Suggest("move a state machine with `fire`")
		}
		return nil
	}
	x := s.CompileTree(updated, old.Type)
	if x == nil {
		return nil
	}
	if _, isSubject := of.Path.(subjectPath); isSubject {
		of = nil
	}
	h, newValue := entityOf(t, of, having), x.Value()
	return &Assignment{Effects: old.Effects.With(x.Effects...), Run: func(c entities.Effector) {
		entity, i := h.find(c.Solver)
		c.SetField(entity, fields[i], newValue(c.Solver))
	}}
}
