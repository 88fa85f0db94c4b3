package report

import (
	"fmt"
	"slices"
	"strings"

	"abasim.example/abasim/experiment"
	"abasim.example/abasim/report/page"
)

// Page lays out the run as a page.
func (r *Run) Page() *page.Page {
	p := &page.Page{Title: r.Title(), Subtitle: strings.TrimSpace(r.Model.About + " " + r.legend()), Facts: []page.Fact{
		{Value: r.Extent(), Label: "run"}, {Value: Digest(r.Summary.Digest), Label: "digest"},
	}}
	p.Footer, p.Sections = r.origin().String(), r.Sections(Ample)
	return p
}

// Sections lays out the run's notes and tables for a page.
func (r *Run) Sections(detail Detail) []page.Section {
	sections := notesSection(r.Findings.Notes(), r.Model)
	for _, t := range r.tables(detail) {
		section := page.Section{Title: t.title, Note: t.note}
		if t.topic == resourceTopic {
			section.Panels = []page.Panel{r.bars(t, "Utilisation", "utilisation"), r.bars(t, "Mean wait", "wait.mean")}
		}
		section.Panels = append(section.Panels, page.Panel{Table: r.pageTable(t)})
		sections = append(sections, section)
	}
	if len(r.Waits) > 0 {
		sections = append(sections, page.Section{Title: r.waitTitle(), Panels: []page.Panel{{Table: r.waitTable(detail)}}})
	}
	return sections
}

func (r *Run) pageTable(t table) *page.Table {
	grid := &page.Table{Header: []string{""}, TextColumns: 1, Wide: len(t.columns) > 1}
	for _, c := range t.columns {
		grid.Header = append(grid.Header, strings.NewReplacer("-\n", "", "\n", " ").Replace(c.heading))
	}
	for _, row := range t.rows {
		cells := []string{row.label}
		if row.below {
			cells[0] = "· " + row.label
		}
		for _, c := range t.columns {
			value, interval := r.cell(row, c)
			cells = append(cells, strings.TrimSpace(value+" "+interval))
		}
		grid.Add(cells...)
	}
	return grid
}

// bars draws one column of a table's first rows, with a whisker for each interval.
func (r *Run) bars(t table, title, suffix string) page.Panel {
	const mostBars, pitch, left, right, longestLabel = 20, 22.0, 230.0, 50.0, 32
	c := t.columns[slices.IndexFunc(t.columns, func(c column) bool { return c.suffix == suffix })]
	var rows []row
	top := 0.0
	for _, row := range t.rows {
		if m := r.figure(row.stem, suffix); !row.below && m.N > 0 && len(rows) < mostBars {
			rows, top = append(rows, row), max(top, m.Value()+halfWidth(m))
		}
	}
	if c.percent || top == 0 {
		top = max(top, 1)
	}
	d := &page.Drawing{Width: page.HalfWidth, Height: pitch * float64(max(len(rows), 1))}
	x := func(value float64) float64 { return left + max(value, 0)/top*(page.HalfWidth-left-right) }
	for i, row := range rows {
		m, y := r.figure(row.stem, suffix), pitch*(float64(i)+0.5)
		value, interval := r.cell(row, c)
		low, high := x(m.Value()-halfWidth(m)), x(m.Value()+halfWidth(m))
		d.Shapes = append(d.Shapes,
			page.Shape{Path: page.Path{}.Rect(left, y-7.5, x(m.Value())-left, 15), Fill: page.Colour(0), Tip: fmt.Sprint(row.label, ": ", value, " ", interval)},
			page.Shape{Path: page.Path{}.Move(low, y).Line(high, y), Stroke: page.Colour(1), StrokeWidth: 2})
		if label := []rune(row.label); len(label) > longestLabel {
			row.label = "…" + string(label[len(label)-longestLabel:])
		}
		d.Text(left-8, y, page.End, row.label)
		d.Text(high+6, y, page.Start, value)
	}
	return page.Panel{Title: title, Drawing: d}
}

// halfWidth is that of the 95% interval, or 0 if there is none.
func halfWidth(m experiment.Moments) float64 {
	if m.N < 2 {
		return 0
	}
	return m.CI95()
}
