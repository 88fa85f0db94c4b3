package report

import (
	"fmt"
	"slices"
	"strings"

	"abasim.example/abasim/report/page"
)

const mostCurves = 11

// Page lays out the sweep, with a chart for each metric.
func (r *Sweep) Page() *page.Page {
	p := &page.Page{Title: r.Base.Name + ": a sweep", Subtitle: r.Base.About, Facts: []page.Fact{
		{Value: page.Count(int64(len(r.Cases))), Label: "settings"},
		{Value: page.Count(int64(r.Cases[0].Reps)), Label: "replications each"}, {Value: fmt.Sprint(r.Base.Seed), Label: "seed"},
	}}
	if answer := r.answer(); len(answer) > 0 {
		p.Sections = append(p.Sections, page.Section{Title: "Answer", List: answer})
	}
	results := page.Section{Title: "Results", Note: r.extent() + ". " + r.legend()}
	if r.Choice.Best >= 0 {
		results.Note += " A ring marks the best setting."
	}
	if curves := len(r.Cases) / len(r.Axes[r.longestAxis()].Values); curves > mostCurves {
		results.Note += fmt.Sprintf(" The charts show %d of %d curves, and the table every setting.", mostCurves, curves)
	}
	for _, name := range r.shown() {
		results.Panels = append(results.Panels, page.Panel{Title: name, Drawing: r.chart(name).Draw()})
	}
	results.Panels = append(results.Panels, page.Panel{Table: r.table()})
	drawn := r.Cases[max(r.Choice.Best, 0)]
	tree := page.Section{Title: "Hierarchy", Note: "An orange dot marks what differs from the model as written.",
		Panels: []page.Panel{{Title: drawn.Name, Drawing: drawHierarchy(drawn.Model, r.Base.Kernel)}}}
	p.Sections = slices.Concat(p.Sections, notesSection(r.notes(), r.Models...), []page.Section{results, tree, r.originSection()})
	return p
}

func (r *Sweep) longestAxis() (longest int) {
	for i, axis := range r.Axes {
		if len(axis.Values) > len(r.Axes[longest].Values) {
			longest = i
		}
	}
	return longest
}

// chart draws a metric along the longest axis, with a curve for each combination of the others. The best setting's
// curve is always among those shown.
func (r *Sweep) chart(metric string) page.Curves {
	along := r.longestAxis()
	chart := page.Curves{Axis: r.Axes[along].Name, Categories: r.Axes[along].Values}
	curveOf := func(c int) string {
		var parts []string
		for i, axis := range r.Axes {
			if i != along {
				parts = append(parts, axis.Name+"="+r.Cells[c][i])
			}
		}
		return strings.Join(parts, ", ")
	}
	points := map[string][]page.Interval{}
	begin := func(c int) {
		if name := curveOf(c); points[name] == nil && len(points) < mostCurves {
			points[name] = make([]page.Interval, len(chart.Categories))
			chart.Curves = append(chart.Curves, page.Curve{Key: page.Key{Name: name, Colour: page.Colour(len(chart.Curves))}, Points: points[name]})
		}
	}
	begin(max(r.Choice.Best, 0))
	for c, s := range r.Cases {
		if begin(c); points[curveOf(c)] == nil {
			continue
		}
		m, _ := s.Get(metric)
		point := &points[curveOf(c)][slices.Index(chart.Categories, r.Cells[c][along])]
		if *point = (page.Interval{Label: s.Name, Text: withMargin(m), Mean: m.Value(), HalfWidth: halfWidth(m)}); c == r.Choice.Best {
			chart.Chosen = point
		}
	}
	for _, q := range r.Goal.Requirements {
		if q.Metric == metric {
			chart.Bounds = append(chart.Bounds, q.Bound)
		}
	}
	return chart
}
