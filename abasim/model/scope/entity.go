package scope

import (
	"slices"

	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/source"
)

// EntityType holds the names of an entity type.
type EntityType struct {
	Name   string
	Kernel *entities.Type

	model *Model
	kinds map[*entities.Field]expr.Type
}

// AddEntityType enters an entity type. Give the kernel's type its Machine, and make it a unit, before any
// expression reads those.
func (m *Model) AddEntityType(key *source.Node, kernel *entities.Type) *EntityType {
	t := &EntityType{Name: key.Text, Kernel: kernel, model: m, kinds: map[*entities.Field]expr.Type{}}
	m.types = append(m.types, t)
	m.Root.add(key, AnEntityType, func(s *Scope, name *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
		if s == nil {
			s = m.Root.Scope(key.Text)
		}
		return s.subject(name, t), nil
	})
	return t
}

// TypeOf returns the type of the entities of one of the kernel's types, or expr.Entity for nil.
func (m *Model) TypeOf(kernel *entities.Type) expr.Type {
	if i := slices.IndexFunc(m.types, func(t *EntityType) bool { return t.Kernel == kernel }); i >= 0 {
		return m.types[i].Type()
	}
	return expr.Entity
}

// Type returns the type of its entities.
func (t *EntityType) Type() expr.Type { return expr.Type{Kind: expr.KindEntity, Class: t} }

// Describe implements expr.Class.
func (t *EntityType) Describe() string { return "an entity of the type " + t.Name }

// AddField says what type a field has. A field that only the kernel's type knows is checked as the model runs.
func (t *EntityType) AddField(key *source.Node, f *entities.Field, first expr.Type) {
	if key.Text == "id" || key.Text == "born" || key.Text == "state" && t.Kernel.Machine != nil {
		t.model.errs.Add(key.Pos, "every %s has `%s` already", t.Name, key.Text).Suggest("give the field another name")
	}
	t.kinds[f] = Widen(first)
}

// Field finds a field and its type. It returns nil if there is none.
func (t *EntityType) Field(name string) (*entities.Field, expr.Type) {
	i := slices.IndexFunc(t.Kernel.Fields, func(f *entities.Field) bool { return f.Name == name })
	switch {
	case i < 0:
		return nil, expr.Any
	case t.Kernel.Fields[i] == t.Kernel.Index || t.Kernel.Fields[i] == t.Kernel.IdleSince:
		return t.Kernel.Fields[i], expr.Number
	}
	return t.Kernel.Fields[i], t.kinds[t.Kernel.Fields[i]]
}

// Scope returns the scope of a field's first value, or of the type's `by`. The fields that the kernel's type has so
// far go by their bare names.
func (t *EntityType) Scope(name string) *Scope {
	s := t.model.Root.Scope("entities." + t.Name + "." + name)
	s.Subject, s.reader, s.fieldsOf = t.Type(), nil, t
	return s
}

func (t *EntityType) members() []string {
	all := []string{"id", "born"}
	for _, f := range t.Kernel.Fields {
		all = append(all, f.Name)
	}
	if t.Kernel.Machine != nil {
		all = append(all, "state")
	}
	return all
}

// subjectPath is the Path of `it`, or of the name of an entity type.
type subjectPath struct {
	figureless
	model *Model
	// named is nil for `it`. known is the type that the subject has here.
	named *EntityType
	known expr.Type
}

func (s *Scope) subject(t *expr.Tree, named *EntityType) *expr.Expr {
	x := expr.Reading(Widen(s.Subject), func(e expr.Env) mailbox.Value { return e.Ref(e.Subject()) })
	if named != nil {
		x = expr.Reading(named.Type(), func(e expr.Env) mailbox.Value {
			if e.Subject() != mailbox.Nobody && e.TypeOf(e.Subject()) != named.Kernel {
				expr.Raise(wrongSubject(t, e.Name(e.Subject())))
			}
			return e.Ref(e.Subject())
		})
	}
	x.Path = subjectPath{model: s.model, named: named, known: s.Subject}
	return x.Having(expr.Effect{Kind: expr.ReadsSubject, Tree: t})
}

func wrongSubject(t *expr.Tree, subject string) *diag.Diagnostic {
	return advise(expr.Mistake(t.Start(), "`%s` reads the subject, which here is %s", t, subject),
		"a message gets its subject from the step that sends it, or from `new` or `about`")
}

// Member implements expr.Path.
func (p subjectPath) Member(t *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
	of := p.named
	if of == nil {
		of, _ = p.known.Class.(*EntityType)
	}
	x, mistake := p.model.entityMember(t, of, nil)
	if mistake != nil {
		return nil, mistake
	}
	_, readsSubject := x.Effects.Find(expr.ReadsSubject)
	if readsSubject && (p.known.Kind == expr.KindNone || of != nil && !p.known.Fits(of.Type())) {
		return expr.Failing(wrongSubject(t, p.known.String())), nil
	}
	return x, nil
}

// entityMember resolves a member of an entity, or of the subject if of is nil. The type is nil if it is not known.
func (m *Model) entityMember(t *expr.Tree, known *EntityType, of *expr.Expr) (*expr.Expr, *diag.Diagnostic) {
	having, mistake := m.typesWith(t, known)
	if mistake != nil {
		if x := known.figure(t); x != nil {
			return x, nil
		}
		return nil, mistake
	}
	entity := entityOf(t, of, having)
	x := m.memberOf(t, having[0], entity, of == nil)
	if len(having) > 1 && t.Text != "id" && t.Text != "born" {
		x = m.memberOfAny(t, having, entity, of == nil)
	}
	if of == nil {
		return x.Having(expr.Effect{Kind: expr.ReadsSubject, Tree: t}), nil
	}
	return x.Having(of.Effects...), nil
}

// typesWith lists the types that an entity can have, given that it has the member t.
func (m *Model) typesWith(t *expr.Tree, known *EntityType) (having []*EntityType, _ *diag.Diagnostic) {
	candidates := m.types
	if known != nil {
		candidates = []*EntityType{known}
	}
	var all []string
	for _, candidate := range candidates {
		if all = append(all, candidate.members()...); slices.Contains(candidate.members(), t.Text) {
			having = append(having, candidate)
		}
	}
	if len(having) > 0 {
		return having, nil
	}
	mistake := expr.Mistake(t.Pos, "no entity type has a field `%s`", t.Text)
	if known != nil {
		mistake = expr.Mistake(t.Pos, "the entity type `%s` has no field `%s`", known.Name, t.Text)
		all = append(all, "created", "ended")
	}
	slices.Sort(all)
	mistake.SuggestAmong(t.Text, slices.Compact(all))
	return nil, mistake
}

// figure resolves a live figure of the type, which may be nil. It returns nil for any other member.
func (t *EntityType) figure(name *expr.Tree) *expr.Expr {
	if t == nil || name.Text != "created" && name.Text != "ended" {
		return nil
	}
	kernel := t.Kernel
	value := func(e expr.Env) mailbox.Value { return mailbox.Number(float64(e.Ended(kernel))) }
	if name.Text == "created" {
		value = func(e expr.Env) mailbox.Value { return mailbox.Number(float64(e.Created(kernel))) }
	}
	return watched(name, expr.Number, reading{signal: &kernel.Signal}, value)
}

// holder finds the entity whose member an expression reads or sets.
type holder struct {
	tree *expr.Tree
	// value is nil for the subject.
	value       func(expr.Env) mailbox.Value
	isCandidate bool
	types       []*entities.Type
}

func entityOf(t *expr.Tree, of *expr.Expr, having []*EntityType) *holder {
	h := &holder{tree: t}
	if of != nil {
		h.value, h.isCandidate = of.Value(), of.IsCandidate
	}
	for _, candidate := range having {
		h.types = append(h.types, candidate.Kernel)
	}
	return h
}

// find returns the entity, and the place of its type among those that have the member.
func (h *holder) find(e expr.Env) (mailbox.Entity, int) {
	if h.value == nil {
		return h.place(e, e.Subject())
	}
	return h.findIn(e, h.value(e))
}

func (h *holder) findIn(e expr.Env, v mailbox.Value) (mailbox.Entity, int) {
	if !v.IsEntity() {
		expr.Raise(expr.Mistake(h.tree.Start(), "`%s` is %s, so it has no `%s`", h.tree.Args[0], expr.TypeOf(v), h.tree.Text))
	}
	return h.place(e, e.Entity(v))
}

func (h *holder) place(e expr.Env, entity mailbox.Entity) (mailbox.Entity, int) {
	kernel := e.TypeOf(entity)
	for i, t := range h.types {
		if t == kernel {
			return entity, i
		}
	}
	if h.value == nil {
		expr.Raise(wrongSubject(h.tree, e.Name(entity)))
	}
	expr.Raise(expr.Mistake(h.tree.Start(), "`%s` is %s, so `%s` cannot be read", h.tree.Args[0], e.Name(entity), h.tree))
	return 0, 0
}

func (h *holder) entity(e expr.Env) mailbox.Entity {
	if subject := e.Subject(); h.value == nil && e.TypeOf(subject) == h.types[0] {
		return subject
	}
	entity, _ := h.find(e)
	return entity
}

// field returns the closure that reads a field of the entity.
func (h *holder) field(f *entities.Field) func(expr.Env) mailbox.Value {
	value := h.value
	if value == nil {
		return func(e expr.Env) mailbox.Value {
			if cell := e.Cell(e.Subject(), f); cell != nil {
				return *cell
			}
			return e.Field(h.entity(e), f)
		}
	}
	read := func(e expr.Env) mailbox.Value {
		v := value(e)
		if cell := e.CellOf(v, f); cell != nil {
			return *cell
		}
		entity, _ := h.findIn(e, v)
		return e.Field(entity, f)
	}
	if !h.isCandidate {
		return read
	}
	return func(e expr.Env) mailbox.Value {
		candidate, _ := e.Candidate().Entity()
		if cell := e.Cell(candidate, f); cell != nil {
			return *cell
		}
		return read(e)
	}
}

func (m *Model) memberOf(t *expr.Tree, of *EntityType, h *holder, ofSubject bool) *expr.Expr {
	unit := m.catalog.Unit
	switch f, kind := of.Field(t.Text); {
	case t.Text == "id":
		return expr.Reading(expr.Number, func(e expr.Env) mailbox.Value { return mailbox.Number(float64(e.ID(h.entity(e)))) })
	case t.Text == "born":
		return expr.Reading(expr.Number, func(e expr.Env) mailbox.Value { return mailbox.Number(e.Born(h.entity(e)).In(unit)) })
	case f != nil:
		return watched(t, kind, reading{signal: &f.Signal, ofSubject: ofSubject}, h.field(f))
	}
	return m.stateOf(t, of.Kernel.Machine, reading{signal: &of.Kernel.StateChanged, ofSubject: ofSubject},
		func(e expr.Env) entities.State { return e.State(h.entity(e)) })
}

// memberOfAny reads a member that several types have, by reading it with the entity as the subject.
func (m *Model) memberOfAny(t *expr.Tree, having []*EntityType, h *holder, ofSubject bool) *expr.Expr {
	kind, effects := expr.None, expr.Effects(nil)
	values := make([]func(expr.Env) mailbox.Value, len(having))
	for i, of := range having {
		x := m.memberOf(t, of, entityOf(t, nil, having[i:i+1]), ofSubject)
		kind, effects, values[i] = expr.Join(kind, x.Type), effects.With(x.Effects...), x.Value()
	}
	return expr.Reading(kind, func(e expr.Env) mailbox.Value {
		entity, i := h.find(e)
		return entities.About(e, entity, values[i])
	}).Having(effects...)
}
