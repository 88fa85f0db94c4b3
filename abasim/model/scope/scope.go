package scope

import (
	"slices"
	"strconv"
	"strings"

	"abasim.example/abasim/entities"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/source"
)

// Scope is a place in a model at which expressions stand.
type Scope struct {
	// Subject is the type of the subject: expr.Entity if it is not known, and expr.None if there is none.
	Subject expr.Type

	model *Model
	// Names resolve outward from agent, for the reader. They differ in a value under `with`. A field has no reader.
	agent, reader *Agent
	// indexed is the copy whose `with` this is, and param the param whose value this is.
	indexed *Agent
	param   *param
	// fieldsOf is the type whose fields go by their bare names.
	fieldsOf *EntityType
	locals   *binding
	guarded  bool
	routine  *routine
}

// routine is what the scopes of one rule, assistant or field share.
type routine struct {
	name  string
	draws int
	// expansions counts the values under `with` that the present expression has worked out anew.
	expansions int
}

type binding struct {
	name  string
	value *expr.Expr
	outer *binding
}

// Scope returns the scope of a rule, an assistant or another part of the agent. The name keys its draws, so it must
// differ from those of the agent's other parts, and be the same in all copies.
func (a *Agent) Scope(name string) *Scope {
	return &Scope{Subject: expr.Entity, model: a.model, agent: a, reader: a, routine: &routine{name: name}}
}

// Block returns a scope inside s. What is bound in it, and a change of its Subject, does not reach s.
func (s *Scope) Block() *Scope {
	inner := *s
	return &inner
}

// Guarded returns a Block that the run may never reach. In it, a constant with no value is no mistake at load.
func (s *Scope) Guarded() *Scope {
	inner := s.Block()
	inner.guarded = true
	return inner
}

// Bind gives a name to a local, a candidate or `provider`.
func (s *Scope) Bind(name string, value *expr.Expr) { s.locals = &binding{name, value, s.locals} }

// The answers of Describe that callers tell apart.
const (
	AParam       = "a param"
	AVariable    = "a variable"
	ASchedule    = "a schedule"
	ATable       = "a table"
	AnEntityType = "an entity type"
)

// Describe says what a name stands for here, as in "a variable", if an agent or the file has it. Otherwise it
// returns "". It does not look at what is bound.
func (s *Scope) Describe(name string) string {
	for a := s.agent; a != nil; a = a.Parent {
		if sym := a.byName.Get(name); sym != nil {
			return sym.what
		}
	}
	return ""
}

// Local makes the Expr of the local in a slot.
func (s *Scope) Local(slot int, t expr.Type) *expr.Expr {
	return s.model.compiler.Local(slot, Widen(t))
}

// Candidate makes the Expr of the unit or stored entity that a `where` or `pick` is judging.
func Candidate(t expr.Type) *expr.Expr {
	x := expr.Reading(t, expr.Env.Candidate)
	x.IsCandidate = true
	return x
}

// Compile compiles a value of the file. It returns nil after a mistake, which it reports, and for a nil node.
func (s *Scope) Compile(node *source.Node, want expr.Type) *expr.Expr {
	return s.CompileTree(s.model.Parse(node), want)
}

// CompileTree is Compile for a part of an expression.
func (s *Scope) CompileTree(t *expr.Tree, want expr.Type) *expr.Expr {
	if t == nil {
		return nil
	}
	s.routine.expansions = 0
	x, mistake := s.model.compiler.Compile(t, names{s}, want)
	if !s.model.report(mistake) || !s.model.report(s.checkBoundaries(x.Effects)) {
		return nil
	}
	return x
}

// Constant works out a value that must be known at load. It may be none. It reports a mistake itself.
func (s *Scope) Constant(node *source.Node, want expr.Type) (_ expr.Constant, ok bool) {
	return s.ConstantTree(s.model.Parse(node), want)
}

// ConstantTree is Constant for a part of an expression.
func (s *Scope) ConstantTree(t *expr.Tree, want expr.Type) (_ expr.Constant, ok bool) {
	if t == nil {
		return expr.Constant{}, false
	}
	s.routine.expansions = 0
	k, mistake := s.model.compiler.Evaluate(t, names{s}, want)
	return k, s.model.report(mistake)
}

// sees reports whether a name of an agent can be read from s, which may be nil.
func (s *Scope) sees(sym *symbol) bool {
	return s == nil || s.param == nil || sym.param == nil || sym.param.agent != s.param.agent || sym.param.rank < s.param.rank
}

// names is a Scope as the compiler knows it.
type names struct{ *Scope }

// Guarded implements expr.Scope.
func (s names) Guarded() bool { return s.guarded }

// Place implements expr.Scope.
func (s names) Place() *entities.Place {
	s.routine.draws++
	name := s.routine.name + "#" + strconv.Itoa(s.routine.draws)
	if s.reader == nil || s.reader.owner == nil {
		return s.model.catalog.Place(name)
	}
	return s.reader.owner.Place(name)
}

// Name implements expr.Scope.
func (s names) Name(t *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
	if strings.HasPrefix(t.Text, "$") {
		name, mistake := s.nameOf(t.Text, t.Pos)
		if mistake != nil {
			return nil, mistake
		}
		x, mistake := s.Name(&expr.Tree{Form: expr.Name, Text: strings.TrimLeft(name, "$"), Pos: t.Pos})
		if x == nil && mistake == nil {
			mistake = advise(expr.Mistake(t.Pos, "`%s` stands for `%s`, which names nothing here", t.Text, name),
				"for the param's own value, write `%s`", t.Text[1:])
		}
		return x, mistake
	}
	for b := s.locals; b != nil; b = b.outer {
		if b.name == t.Text {
			return b.read(t)
		}
	}
	if of := s.fieldsOf; of != nil && slices.Contains(of.members(), t.Text) {
		return s.model.entityMember(t, of, nil)
	}
	if x, mistake := s.outward(t); x != nil || mistake != nil {
		return x, mistake
	}
	return s.builtIn(t)
}

func (b *binding) read(t *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
	if b.value == nil {
		return nil, errReported
	}
	x := *b.value
	x.Effects = slices.Clone(x.Effects)
	for i := range x.Effects {
		x.Effects[i].Tree = t
	}
	return &x, nil
}

// outward looks for a name in the agent and then in its ancestors.
func (s *Scope) outward(t *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
	if s.indexed != nil && s.indexed.Index != uncounted && t.Text == "index" {
		return s.indexed.own(s, t)
	}
	var assistant *expr.Expr
	for a := s.agent; a != nil; a = a.Parent {
		x, mistake := a.own(s, t)
		if assistant == nil {
			assistant = a.assistant(t.Text)
		}
		if x != nil && x.Path == nil && assistant != nil && x.Type.Kind != expr.KindEntity {
			x = x.Having()
			x.Path = assistant.Path
		}
		if x != nil || mistake != nil {
			return x, mistake
		}
	}
	return assistant, nil
}

func (s *Scope) builtIn(t *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
	switch {
	case t.Text == "it":
		return s.subject(t, nil), nil
	case t.Text == "self":
		return s.agent.asPart(), nil
	case t.Text == "parent" && s.agent.Parent != nil:
		return s.agent.Parent.asPart(), nil
	case t.Text == "load":
		return s.agent.load().read(t, s.agent), nil
	}
	if advice := s.misplaced(t.Text); advice != "" {
		return nil, advise(expr.Mistake(t.Pos, "`%s` has no meaning here", t.Text), "%s", advice)
	}
	return nil, nil
}

// misplaced says where an unknown name does have a meaning, if anywhere.
func (s *Scope) misplaced(name string) string {
	switch {
	case name == "index" && s.fieldsOf != nil:
		return "only the units of a resource have an `index`; other entities have an `id`"
	case name == "index":
		return "only the copies of an agent with a `count` have an `index`"
	case name == "provider":
		return "it is the candidate in the `where` and `pick` of a message"
	case name == "sender":
		return "it is an address, as in `to: sender`; pass values with `with`"
	case name == "parent":
		return "the file's own agent has no parent"
	}
	for _, t := range s.model.types {
		if slices.Contains(t.members(), name) && (s.Subject.Class == nil || s.Subject.Class == t) {
			return "an entity's fields go with its name: `" + t.Name + "." + name + "`"
		}
	}
	return ""
}

// Names implements expr.Scope.
func (s names) Names() []string {
	var all []string
	for b := s.locals; b != nil; b = b.outer {
		all = append(all, b.name)
	}
	if s.fieldsOf != nil {
		all = append(all, s.fieldsOf.members()...)
	}
	for a := s.agent; a != nil; a = a.Parent {
		all = append(all, agentPath{a}.Members()...)
	}
	return all
}

// Member implements expr.Scope.
func (s names) Member(t *expr.Tree, of *expr.Expr) (*expr.Expr, *diag.Diagnostic) {
	switch class := of.Type.Class.(type) {
	case *table:
		return class.cell(t, of)
	case *EntityType:
		return s.model.entityMember(t, class, of)
	}
	return s.model.entityMember(t, nil, of)
}
