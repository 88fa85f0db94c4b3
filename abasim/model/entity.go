package model

import (
	"github.com/looplab/fsm"

	"abasim.example/abasim/entities"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/scope"
	"abasim.example/abasim/model/source"
)

func (c *compiler) declareEntityType(e source.Entry) {
	var kernel *entities.Type
	faults := len(c.catalog.Faults)
	if component := e.Value.Get("go"); component != nil {
		kernel = c.entityComponent(e.Key, component)
	}
	if kernel == nil {
		kernel = c.catalog.Type(e.Key.Text)
	}
	c.placeFaults(faults, e.Key.Pos)
	if states := e.Value.Get("states"); states != nil {
		kernel.Machine = c.machine(e.Value.Entry("states"))
	}
	c.entityTypes[e.Key.Text] = c.globals.AddEntityType(e.Key, kernel)
}

// declareFields compiles an entity type's first values. They may read the root's state, so that comes first.
func (c *compiler) declareFields(e source.Entry) {
	t := c.entityTypes[e.Key.Text]
	for _, field := range e.Value.Get("fields").All() {
		if taken, _ := t.Field(field.Key.Text); taken != nil {
			c.errs.Add(field.Key.Pos, "every %s has `%s` already", t.Name, field.Key.Text).Suggest("give the field another name")
			continue
		}
		if first := t.Scope(field.Key.Text).Compile(field.Value, expr.Any); first != nil {
			t.AddField(field.Key, t.Kernel.Field(field.Key.Text, first.Value()), first.Type)
		} else {
			t.AddField(field.Key, t.Kernel.Field(field.Key.Text, nil), expr.Any)
		}
	}
	if by := c.group(t.Scope("by"), e.Value.Get("by")); by != nil {
		t.Kernel.By = by.Value()
	}
}

// group compiles a `by`.
func (c *compiler) group(s *scope.Scope, by *source.Node) *expr.Expr {
	x := s.Compile(by, expr.Any)
	if x != nil && (x.Type.Kind == expr.KindList || x.Type.Kind == expr.KindEntity) {
		c.errs.Add(by.Pos, "`by` needs text, a number or a truth value, but this is %s", x.Type)
		return nil
	}
	return x
}

// entityType finds the type that a value names, or reports that there is none.
func (a *agent) entityType(written *source.Node) *scope.EntityType {
	name := a.name(written)
	if name == nil {
		return nil
	}
	t := a.entityTypes[name.Text]
	if t == nil {
		d := a.errs.Add(name.Pos, "there is no entity type `%s`", name.Text)
		d.Suggest("declare it under `entities`")
		d.SuggestAmong(name.Text, sortedKeys(a.entityTypes))
	}
	return t
}

// machine compiles a `states` once, however many agents have it. It returns nil after a mistake.
func (c *compiler) machine(states source.Entry) *entities.Machine {
	if m, known := c.machines[states.Value]; known {
		return m
	}
	before := c.errs.Reports()
	initial := c.required(states, "initial")
	var transitions fsm.Events
	for _, event := range c.required(states, "events").All() {
		for _, t := range event.Value.Each() {
			written := source.Entry{Key: event.Key, Value: t}
			transition := fsm.EventDesc{Name: event.Key.Text, Dst: c.stateName(c.required(written, "to"))}
			for _, from := range c.required(written, "from").Each() {
				transition.Src = append(transition.Src, c.stateName(from))
			}
			transitions = append(transitions, transition)
			if _, err := entities.NewMachine("", transitionsOf(transitions, event.Key.Text)); err != nil {
				c.errs.Add(t.Pos, "%v", err)
				break
			}
		}
	}
	m, err := entities.NewMachine(c.stateName(initial), transitions)
	if err != nil && c.errs.Reports() == before {
		c.errs.Add(states.Key.Pos, "%v", err)
	}
	c.machines[states.Value] = m
	return m
}

// transitionsOf returns the latest transitions, as far as they are those of one event.
func transitionsOf(all fsm.Events, event string) fsm.Events {
	first := len(all)
	for first > 0 && all[first-1].Name == event {
		first--
	}
	return all[first:]
}

func (c *compiler) stateName(n *source.Node) string {
	if n = c.root.name(n); n != nil && !source.IsLabel(n.Text) {
		c.errs.Add(n.Pos, "%q cannot be the name of a state", n.Text).Suggest("write several states as a list: `[a, b]`")
	}
	return textOf(n)
}
