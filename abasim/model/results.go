package model

import (
	"errors"
	"math"
	"slices"
	"strings"

	"abasim.example/abasim"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/scope"
	"abasim.example/abasim/model/source"
)

// result is a line of `results`. It is declared before the kernel compiles, and compiled once the metrics are known.
type result struct {
	source.Entry
	*scope.Result
}

func (c *compiler) declareResults() (results []*result) {
	for _, e := range c.root.Get("results").All() {
		r := &result{Entry: e}
		results = append(results, r)
		c.builder.Result(e.Key.Text, func(run *abasim.Results) float64 {
			figures := make([]float64, len(r.Reads))
			for i, name := range r.Reads {
				figures[i] = run.Get(name)
			}
			return r.Result.Value(run.End, figures)
		})
	}
	return results
}

// compileResults compiles them or, with no kernel, only parses them.
func (c *compiler) compileResults(results []*result, kernel *abasim.Model) {
	for i, r := range results {
		if c.globals.Parse(r.Entry.Value); kernel == nil || c.errs.Full() {
			continue
		}
		earlier := metrics{kernel, len(kernel.Metrics()) - len(results) + i}
		if slices.ContainsFunc(kernel.Metrics()[:earlier.count], func(m abasim.Metric) bool { return m.Name == r.Key.Text }) {
			c.errs.Add(r.Key.Pos, "the model has a metric `%s` already", r.Key.Text).Suggest("give the result another name")
		}
		r.Result = c.globals.Result(r.Entry.Value, earlier)
	}
}

// metrics is the first count of a model's metrics, and those by a value.
type metrics struct {
	kernel *abasim.Model
	count  int
}

// Has implements scope.Metrics.
func (m metrics) Has(name string) bool {
	if i, ok := m.kernel.MetricIndex(name); ok {
		return i < m.count
	}
	_, ok := m.kernel.Unseen(name)
	return ok
}

// Names implements scope.Metrics.
func (m metrics) Names() []string {
	names := make([]string, m.count)
	for i := range names {
		names[i] = m.kernel.Metrics()[i].Name
	}
	return names
}

// readExpectations reads `expect`. An override may remove a metric, so only a model as written must have them all.
func (c *compiler) readExpectations(kernel *abasim.Model) {
	for _, e := range c.root.Get("expect").All() {
		if kernel != nil && len(c.model.Overrides) == 0 && !c.errs.Full() {
			if all := (metrics{kernel, len(kernel.Metrics())}); !all.Has(e.Key.Text) {
				c.errs.Report(scope.UnknownMetric(e.Key.Pos, e.Key.Text, all.Names()))
			}
		}
		if want, tolerance, ok := c.expected(e.Value); ok {
			c.model.Expect = append(c.model.Expect, Expectation{e.Key.Text, e.Key.Pos, want, tolerance})
		}
	}
}

// defaultTolerance is relative for a value above 1.
const defaultTolerance = 1e-9

func (c *compiler) expected(written *source.Node) (want, tolerance float64, ok bool) {
	if written.Text == "null" {
		return math.NaN(), 0, true
	}
	want, tolerance, hasSpread, ok := c.root.spread(written)
	if !hasSpread {
		tolerance = defaultTolerance * max(1, math.Abs(want))
	}
	return want, tolerance, ok
}

// spread works out a constant, or both constants of `centre ± spread`.
func (a *agent) spread(written *source.Node) (centre, spread float64, hasSpread, ok bool) {
	names, tree := a.constants(), a.globals.Parse(written)
	if tree == nil || tree.Form != expr.Operation || tree.Text != "±" {
		k, ok := names.ConstantTree(tree, expr.Number)
		return k.Number(), 0, false, ok
	}
	left, leftOK := names.ConstantTree(tree.Args[0], expr.Number)
	right, rightOK := names.ConstantTree(tree.Args[1], expr.Number)
	if rightOK && !(right.Number() >= 0) {
		a.errs.Add(tree.Args[1].Start(), "what follows ± must be 0 or more, but is %s", right)
		rightOK = false
	}
	return left.Number(), right.Number(), true, leftOK && rightOK
}

// Explain returns a run's error as a [diag.Diagnostic] that shows its line, and which still wraps the error.
// Any other error comes back as it is.
func (m *Model) Explain(err error) error {
	failure, ok := errors.AsType[*abasim.RunError](err)
	if !ok || failure.Source.Line == 0 && failure.Stack == "" {
		return err
	}
	d := diag.Diagnostic{Pos: diag.Pos(failure.Source), Message: failure.Text, Suggestion: failure.Circumstances()}
	if failure.Stack != "" {
		d.Suggestion += goLines(failure.Stack)
	} else if m.drawsNormal && strings.HasSuffix(failure.Text, "a time of 0 or more") {
		d.Message += "; `normal` can draw below 0, and `truncnormal(mean, sd, 0)` cannot"
	}
	return explained{m.texts.Quote(d), err}
}

type explained struct {
	diag.Diagnostic
	cause error
}

func (e explained) Unwrap() []error { return []error{e.Diagnostic, e.cause} }
