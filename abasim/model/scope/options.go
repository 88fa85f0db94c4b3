package scope

import (
	"cmp"
	"fmt"
	"slices"

	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
)

// options are the same thing of several agents, one of which is chosen as the model runs. All expressions that
// choose among the copies of an agent share them, so that many readers of many copies cost their sum.
type options struct {
	all     []*expr.Expr
	members map[string]*options

	// readable is the partition that was last found able to read them all.
	readable *entities.Layout

	kind   expr.Type
	values []func(expr.Env) mailbox.Value // nil unless all are values
}

func optionsOf(agents []*Agent) *options {
	all := make([]*expr.Expr, len(agents))
	for i, a := range agents {
		all[i] = a.asPart()
	}
	return newOptions(all)
}

func newOptions(all []*expr.Expr) *options {
	o := &options{all: all, members: map[string]*options{}, kind: expr.None}
	for _, x := range all {
		if o.kind = expr.Join(o.kind, x.Type); x.IsValue() {
			o.values = append(o.values, x.Value())
		}
	}
	if len(o.values) < len(all) {
		o.values = nil
	}
	return o
}

// indexed chooses a copy by the Index t.
func (o *options) indexed(t *expr.Tree, index *expr.Expr) (*expr.Expr, *diag.Diagnostic) {
	if !index.Type.Fits(expr.Number) {
		return nil, expr.Mistake(t.Args[1].Start(), "a copy's index is a number, but `%s` is %s", t.Args[1], index.Type)
	}
	number, n := index.Number(), len(o.all)
	which := func(e expr.Env) int { return expr.Position(t, number(e), n, "copy") }
	if _, known := index.Constant(); !known && n > 0 {
		return selection{o, which, index.Effects}.expr(t), nil
	} else if !known {
		return expr.Failing(expr.Mistake(t.Pos, "`%s` has no copies", t.Args[0])), nil
	}
	var x *expr.Expr
	if mistake := expr.Try(func() { x = o.all[which(expr.Env{})] }); mistake != nil {
		return expr.Failing(mistake), nil
	}
	return x, nil
}

// selection is the Path of the option that is chosen.
type selection struct {
	*options
	which   func(expr.Env) int
	effects expr.Effects // of choosing
}

func (s selection) expr(t *expr.Tree) *expr.Expr {
	x := &expr.Expr{Type: s.kind}
	if values, which := s.values, s.which; values != nil {
		x = watched(t, s.kind, reading{among: s.options}, func(e expr.Env) mailbox.Value { return values[which(e)](e) })
		x = x.Having(s.effects...)
	}
	if len(s.all) > 0 && s.all[0].Path != nil {
		x.Path = s
	}
	return x
}

// each goes one step further along the path of every option.
func (s selection) each(t *expr.Tree, step func(expr.Path) (*expr.Expr, *diag.Diagnostic)) (*options, *diag.Diagnostic) {
	all := make([]*expr.Expr, len(s.all))
	for i, x := range s.all {
		if x.Path == nil {
			return nil, expr.Mistake(t.Pos, "`%s` is not the same kind of thing in every agent", t.Args[0])
		}
		var mistake *diag.Diagnostic
		if all[i], mistake = step(x.Path); all[i] == nil {
			return nil, mistake
		}
	}
	return newOptions(all), nil
}

// Member implements expr.Path.
func (s selection) Member(t *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
	next := s.members[t.Text]
	if next == nil {
		var mistake *diag.Diagnostic
		if next, mistake = s.each(t, func(p expr.Path) (*expr.Expr, *diag.Diagnostic) { return p.Member(t) }); next == nil {
			return nil, mistake
		}
		s.members[t.Text] = next
	}
	return selection{next, s.which, s.effects}.expr(t), nil
}

// Index implements expr.Path.
func (s selection) Index(t *expr.Tree, index *expr.Expr) (*expr.Expr, *diag.Diagnostic) {
	next, mistake := s.each(t, func(p expr.Path) (*expr.Expr, *diag.Diagnostic) { return p.Index(t, index) })
	if next == nil {
		return nil, mistake
	}
	return selection{next, s.which, s.effects.With(index.Effects...)}.expr(t), nil
}

// Provider returns what to Bind to `provider` in a `where` or `pick`. which gives the place among the candidates of
// the one being judged.
func Provider(candidates []*Agent, which func(expr.Env) int) *expr.Expr {
	s := selection{options: optionsOf(candidates), which: which}
	x := s.expr(nil)
	x.Path = provider{s, candidates}
	return x
}

// provider is the Path of the candidate that is being judged.
type provider struct {
	selection
	candidates []*Agent
}

// Advice says how to tell providers apart.
func (provider) Advice() string {
	return "give every candidate a variable of the same name, such as `state: {zones: ['A', 'B']}`, and test `it.zone in provider.zones`"
}

// Member implements expr.Path.
func (p provider) Member(t *expr.Tree) (*expr.Expr, *diag.Diagnostic) {
	x, mistake := p.selection.Member(t)
	if mistake == nil || mistake == errReported {
		return x, mistake
	}
	lacks := func(a *Agent) bool { return !slices.Contains(agentPath{a}.Members(), t.Text) }
	if i := slices.IndexFunc(p.candidates, lacks); i >= 0 {
		mistake.Message = fmt.Sprintf("`%s` can be `%s`, which has no `%s`", t.Args[0], cmp.Or(p.candidates[i].owner.Path, "the file's own agent"), t.Text)
		if t.Text == "name" || slices.ContainsFunc(p.candidates, func(a *Agent) bool { return !lacks(a) }) {
			mistake.Suggestion = "`where` and `pick` can read only what all candidates have: " + p.Advice()
		}
	}
	return nil, mistake
}
