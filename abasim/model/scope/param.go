package scope

import (
	"strings"

	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/source"
)

// MaxExpansions is how often one expression can work out params that are no constants, also through each other.
const MaxExpansions = 1000

// param is worked out when it is first read, so that it can name what is entered after it. One that is no constant
// is compiled anew at each use, with the subject and the draws of that use.
type param struct {
	agent      *Agent
	key, value *source.Node
	given      bool
	rank       int

	used, reading bool
	constant      *expr.Expr
}

// AddParam enters a param. given says that its value comes from `with`, and so reads names outside the agent.
func (a *Agent) AddParam(key, value *source.Node, given bool) {
	p := &param{agent: a, key: key, value: value, given: given && a.Parent != nil, rank: a.params}
	a.params++
	a.model.params = append(a.model.params, p)
	a.add(key, AParam, p.read).param = p
}

// AddConstant enters a param whose value is worked out already.
func (a *Agent) AddConstant(key *source.Node, k expr.Constant) {
	a.AddParam(key, &source.Node{Kind: source.Scalar, Pos: key.Pos, Text: k.String()}, false)
}

// scope returns the scope of the param's value, for a use in another.
func (p *param) scope(use *Scope) *Scope {
	s := &Scope{
		Subject: use.Subject, model: use.model, agent: p.agent, reader: use.reader, param: p, guarded: use.guarded,
		routine: use.routine,
	}
	if p.given {
		s.agent, s.indexed = p.agent.Parent, p.agent
	}
	return s
}

func (p *param) read(use *Scope, t *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
	if p.used = true; p.constant != nil {
		return p.constant, nil
	}
	byPath := use == nil
	if byPath {
		use = p.agent.Scope(p.key.Text)
	}
	if p.reading {
		return nil, expr.Mistake(p.value.Pos, "the param `%s` depends on itself", p.key.Text)
	}
	p.reading = true
	x, mistake := p.compile(p.scope(use))
	p.reading = false
	if mistake != nil {
		return nil, mistake
	}
	_, isConstant := x.Constant()
	switch {
	case isConstant && len(x.Effects) == 0:
		p.constant = x
	case byPath:
		return nil, expr.Mistake(t.Pos, "`%s` is no constant, so only its own agent can read it", t)
	case p.agent.Parent == nil && len(x.Effects) > 0:
		return nil, advise(expr.Mistake(p.value.Pos, "a param is a constant, but `%s` changes as the model runs", x.Effects[0].Tree),
			"keep its numbers as params, and write the rest where it is used")
	default:
		if use.routine.expansions++; use.routine.expansions > MaxExpansions {
			return nil, expr.Mistake(p.value.Pos, "one expression can work out params at most %d times", MaxExpansions)
		}
	}
	return x, nil
}

func (p *param) compile(s *Scope) (*expr.Expr, *diag.Diagnostic) {
	tree := s.wordsAsText(p.value)
	if tree == nil {
		return nil, errReported
	}
	x, mistake := s.model.compiler.Compile(tree, names{s}, expr.Any)
	if mistake != nil {
		return nil, mistake
	}
	isWord := tree.Form == expr.Literal && x.Type.Kind == expr.KindText && !p.value.IsText
	if x = x.Having(); isWord || p.given && x.Misfit == nil {
		x.Misfit = func(want expr.Type, _ *diag.Diagnostic) (*expr.Expr, *diag.Diagnostic) {
			return p.misfit(x.Type, want, isWord)
		}
	}
	return x, nil
}

// misfit puts the blame for a wrong type on the param's value. A bare word that cannot be text where it is used is
// taken for the schedule or variable of that name, if there is one.
func (p *param) misfit(got, want expr.Type, isWord bool) (*expr.Expr, *diag.Diagnostic) {
	mistake := expr.Mistake(p.value.Pos, "`%s` is %s, but `%s` must be %s", p.value, got, p.key.Text, want)
	if !isWord {
		return nil, mistake
	}
	s := names{p.scope(p.agent.Scope(p.key.Text))}
	x, _ := s.outward(&expr.Tree{Form: expr.Name, Text: p.value.Text, Pos: p.value.Pos})
	if p.given && x != nil && x.IsValue() && x.Type.Fits(want) {
		return x, nil
	}
	mistake.Suggest("a bare word that is no earlier param is text")
	if near := diag.Closest(p.value.Text, append(s.Names(), "true", "false", "none")); near != "" {
		mistake.Suggest("did you mean `%s`? A bare word that is no earlier param is text", near)
	}
	return nil, mistake
}

func (s *Scope) findParam(name string) *param {
	for a := s.agent; a != nil; a = a.Parent {
		if sym := a.byName.Get(name); sym != nil && sym.param != nil && s.sees(sym) {
			return sym.param
		}
	}
	return nil
}

// nameOf returns the name that `$who` stands for.
func (s *Scope) nameOf(written string, at diag.Pos) (string, *diag.Diagnostic) {
	p := s.findParam(written[1:])
	if p == nil {
		for a := s.agent; a != nil; a = a.Parent {
			if sym := a.byName.Get(written[1:]); sym != nil && sym.what == refusedName {
				return "", errReported
			}
		}
		mistake := expr.Mistake(at, "`%s` stands for a param, but there is no param `%s`", written, written[1:])
		mistake.SuggestAmong(written[1:], s.paramNames())
		return "", mistake
	}
	if p.used = true; p.value.Kind == source.Scalar && strings.HasPrefix(p.value.Text, "$") {
		return p.scope(s).nameOf(p.value.Text, p.value.Pos)
	}
	if first, _, isPath := strings.Cut(p.value.Text, "."); isPath && source.IsName(first) {
		if x, _ := p.scope(s).outward(&expr.Tree{Form: expr.Name, Text: first}); x == nil || !x.IsValue() {
			return p.value.Text, nil
		}
	}
	x, mistake := p.read(s, nil)
	if mistake != nil {
		return "", mistake
	}
	if k, _ := x.Constant(); k.Text() != "" {
		return k.Text(), nil
	}
	return "", expr.Mistake(p.value.Pos, "`%s` is used as a name, in `%s`, but `%s` is no name", p.key.Text, written, p.value)
}

func (s *Scope) paramNames() (all []string) {
	for a := s.agent; a != nil; a = a.Parent {
		for _, sym := range a.byName.All {
			if sym.param != nil {
				all = append(all, sym.key.Text)
			}
		}
	}
	return all
}

// NameOf returns a name as written or, for `$who`, the one that the param gives, at the place where that is written.
// It returns nil after a mistake, which it reports.
func (a *Agent) NameOf(node *source.Node) *source.Node {
	if node == nil || !strings.HasPrefix(node.Text, "$") {
		return node
	}
	s := a.Scope(node.Text)
	name, mistake := s.nameOf(node.Text, node.Pos)
	if !a.model.report(mistake) {
		return nil
	}
	return &source.Node{Kind: source.Scalar, Pos: s.findParam(node.Text[1:]).value.Pos, Text: name}
}
