package scope

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/source"
)

// Metrics tells a Result which metrics a replication has.
type Metrics interface {
	// Has reports whether a replication can have the metric, as in shop.till[2].clerk.wait.mean.
	Has(name string) bool
	// Names lists metrics, for suggestions.
	Names() []string
}

// Result is a metric that is worked out from others at the end of a replication. It is safe for concurrent use.
type Result struct {
	// Reads names the metrics that it reads.
	Reads []string

	value   func(expr.Env) mailbox.Value
	catalog *entities.Catalog
	// The lock guards what value reads: the figures, and a world that has only the clock and lists.
	lock    sync.Mutex
	figures []float64
	world   *entities.World
}

// Value works the result out from the figures that Reads names, in that order. NaN is null, in both.
func (r *Result) Value(now mailbox.Time, figures []float64) float64 {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.figures = figures
	if r.world == nil || r.world.Lists > 0 {
		r.world = emptyWorld(r.catalog)
	}
	r.world.Now = now
	v := mailbox.None
	if mistake := expr.Try(func() { v = r.value(r.world.Effector().Solver) }); mistake != nil || v.Kind() != mailbox.KindNumber {
		return math.NaN()
	}
	return v.Float()
}

// emptyWorld has no agents or entities, but can read a model's texts and lists.
func emptyWorld(catalog *entities.Catalog) *entities.World {
	w := new(entities.World)
	w.Open(entities.NewCatalog(catalog.Unit).NewLayout())
	w.Reset(0, 0)
	w.Layout.Catalog = catalog
	return w
}

// Result compiles a line of `results`. It returns nil after a mistake, which it reports.
func (m *Model) Result(node *source.Node, metrics Metrics) *Result {
	t := m.Parse(node)
	if t == nil {
		return nil
	}
	c := resultCompiler{Scope: m.Root.Scope("results").Guarded(), metrics: metrics, result: &Result{catalog: m.catalog}}
	if t = c.bindMetrics(t); t == nil {
		return nil
	}
	x := c.CompileTree(t, expr.Number)
	if x == nil {
		return nil
	}
	if effect, ok := x.Effects.Find(expr.Draws, expr.ReadsState, expr.ReadsSubject); ok {
		m.errs.Add(effect.Tree.Start(), "a result reads only params, metrics and `now`, and `%s` is none of them", effect.Tree)
		return nil
	}
	c.result.value = x.Value()
	return c.result
}

type resultCompiler struct {
	*Scope
	metrics Metrics
	result  *Result
}

// bindMetrics returns t with each path to a metric as one bound name, or nil after a mistake.
func (c resultCompiler) bindMetrics(t *expr.Tree) *expr.Tree {
	root := t
	for root.Form == expr.Member || root.Form == expr.Index {
		root = root.Args[0]
	}
	if root.Form == expr.Name {
		what := c.Describe(root.Text)
		isConstant := what == AParam || what == ATable || what == "" && t == root && slices.Contains(expr.ClockNames, t.Text)
		if !isConstant || t.Form == expr.Member && c.metrics.Has(t.String()) {
			return c.bindMetric(t)
		}
		if t == root {
			return t
		}
	}
	bound := *t
	bound.Args = slices.Clone(t.Args)
	for i, arg := range t.Args {
		if bound.Args[i] = c.bindMetrics(arg); bound.Args[i] == nil {
			return nil
		}
	}
	return &bound
}

func (c resultCompiler) bindMetric(t *expr.Tree) *expr.Tree {
	name, ok := c.spell(t)
	if !ok {
		return nil
	}
	if !c.metrics.Has(name) {
		if x, _ := c.model.compiler.Resolve(t, names{c.Scope}); x != nil && len(x.Effects) == 0 {
			return t // an agent or its param
		}
		c.model.report(UnknownMetric(t.Start(), name, append(c.metrics.Names(), c.paramNames()...)))
		return nil
	}
	r, i := c.result, len(c.result.Reads)
	r.Reads = append(r.Reads, name)
	c.Bind(name, expr.Reading(expr.Number, func(expr.Env) mailbox.Value {
		if math.IsNaN(r.figures[i]) {
			return mailbox.None
		}
		return mailbox.Number(r.figures[i])
	}))
	return &expr.Tree{Form: expr.Name, Text: name, Pos: t.Start()}
}

// spell writes a path as the name of a metric. An index is a copy's number or, as text, any part of the name.
func (c resultCompiler) spell(t *expr.Tree) (name string, ok bool) {
	if t.Form != expr.Name {
		if name, ok = c.spell(t.Args[0]); !ok {
			return "", false
		}
		name += "."
	}
	if t.Form != expr.Index {
		own := c.agent.NameOf(&source.Node{Kind: source.Scalar, Pos: t.Pos, Text: t.Text})
		if own == nil {
			return "", false
		}
		return name + own.Text, true
	}
	k, ok := c.ConstantTree(t.Args[1], expr.Any)
	if k.Text() != "" || t.Args[0].Text == "by" {
		return name + cmp.Or(k.Text(), k.String()), ok
	}
	return name[:len(name)-1] + "[" + k.String() + "]", ok
}

// UnknownMetric reports a name that is none of the metrics, and suggests what it may have meant.
func UnknownMetric(at diag.Pos, name string, known []string) *diag.Diagnostic {
	mistake := expr.Mistake(at, "there is no metric `%s`", name)
	mistake.SuggestAmong(name, known)
	if slices.Contains(known, name+".mean") {
		mistake.Suggest("say which of its figures, as in `%s.mean`", name)
	}
	return mistake
}
