package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"abasim.example/abasim/experiment"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/report/page"
)

// Comparison is a paired study: a base, and scenarios that are measured against it.
type Comparison struct{ Study }

type comparisonData struct {
	studyData
	Base string `json:"base"`
}

type routingData struct {
	Routing []experiment.Rerouting `json:"routing,omitempty"`
}

// WriteJSON writes every metric and difference.
func (r *Comparison) WriteJSON(out io.Writer) error {
	return streamJSON(out, func(stream *jsonStream) {
		addFields(stream, comparisonData{r.data(r.Models[0]), r.Cases[0].Name})
		stream.object("scenarios", func() {
			for c, s := range r.Cases {
				stream.object(s.Name, func() {
					r.addCase(stream, c)
					addFields(stream, routingData{r.reroutings(c)})
					stream.object("differences", func() { r.addDifferences(stream, c) })
				})
			}
		})
	})
}

func (r *Comparison) addDifferences(s *jsonStream, c int) {
	for name := range r.metricsOf(c) {
		if c == 0 || s.err != nil {
			return
		}
		if d, ok := r.Difference(c, name); ok {
			text := s.beginFigures(name, d.Moments)
			text = Nullable(d.Joint).appendJSON(s.appendField(append(text, ','), "joint_ci95"))
			text = Nullable(d.Unpaired).appendJSON(s.appendField(append(text, ','), "unpaired_ci95"))
			s.write(s.endFigures(appendString(s.appendField(append(text, ','), "verdict"), string(d.Verdict))))
		}
	}
}

func (r *Comparison) reroutings(c int) []experiment.Rerouting {
	if c == 0 {
		return nil
	}
	return experiment.Reroutings(r.Cases[0].Model, r.Cases[c].Model)
}

// Tidy has a row for each scenario and metric.
func (r *Comparison) Tidy() *Tidy {
	columns := slices.Concat(tidyColumns(false, "scenario", "metric"),
		tidyColumns(true, "mean", "ci95", "n", "difference", "difference_ci95"), tidyColumns(false, "verdict"), tidyColumns(false, originColumns...))
	return &Tidy{columns, func(yield func([]tidyCell) bool) {
		var row []tidyCell
		for c, s := range r.Cases {
			origin := r.origin(c).cells()
			for name, m := range r.metricsOf(c) {
				d, _ := r.Difference(c, name)
				row = appendNumbers(appendTexts(row[:0], s.Name, name), m.Value(), m.CI95(), m.N, d.Value(), d.CI95())
				if row = appendTexts(appendTexts(row, string(d.Verdict)), origin...); !yield(row) {
					return
				}
			}
		}
	}}
}

// WriteText writes the results, what changed in the routing, and then other figures.
func (r *Comparison) WriteText(out io.Writer) error {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s\n%s\n%s\n", diag.Printable(r.Models[0].Name), r.extent(), r.legend(), r.method())
	if len(r.headlines()) > 0 {
		b.WriteString("\n" + Grid(r.table("Results", r.headlines())))
	}
	if routing := r.routingTable(); len(routing.Rows) > 0 {
		b.WriteString("\n" + Grid(routing))
	} else {
		b.WriteString("\nThe routing is the same in every scenario.\n")
	}
	if others := r.mostTelling(); len(others) > 0 {
		b.WriteString("\n" + Grid(r.table("Other figures", others)))
	}
	if !r.All && len(r.Metrics) == 0 {
		b.WriteString("--all lists every metric, and --metric NAME the ones you name.\n")
	}
	writeNotes(&b, r.notes())
	b.WriteString("\n")
	for c, s := range r.Cases {
		fmt.Fprintf(&b, "%s\n", diag.Printable(s.Name+": "+r.origin(c).String()))
	}
	_, err := io.WriteString(out, b.String())
	return err
}

func (r *Comparison) method() string {
	if r.Cases[0].Reps == 1 {
		return "No verdict can be clear: use --reps 20 or more."
	}
	if scenarios := len(r.Cases) - 1; scenarios > 1 {
		return fmt.Sprintf("The verdicts on a metric hold together at 95%%, corrected for %d scenarios.", scenarios)
	}
	return "A verdict is clear if the interval of the difference leaves out 0."
}

// Telling names the metrics that a comparison shows unasked: the model's results, and then a few others.
func (r *Comparison) Telling() []string { return slices.Concat(r.headlines(), r.mostTelling()) }

// mostTelling returns the other metrics to show. If they are many, those with a clear difference come first.
func (r *Comparison) mostTelling() []string {
	const mostShown = 10
	others := r.others()
	if r.All || len(others) <= mostShown {
		return others
	}
	var differing, unclear []string
	for _, name := range others {
		list := &unclear
		for c := range r.Cases {
			if d, ok := r.Difference(c, name); ok && d.Verdict != experiment.Unclear {
				list = &differing
			}
		}
		*list = append(*list, name)
	}
	return append(differing, unclear...)[:mostShown]
}

func (r *Comparison) table(title string, metrics []string) *page.Table {
	t := &page.Table{Header: []string{title, "scenario", "mean", "difference", "change", "verdict"}, TextColumns: 2, Wide: true}
	for _, name := range metrics {
		label := name
		for c, s := range r.Cases {
			m, _ := s.Get(name)
			difference, change, verdict := r.cells(c, name)
			t.Add(label, s.Name, withMargin(m), difference, change, verdict)
			label = ""
		}
	}
	return t
}

func (r *Comparison) cells(c int, metric string) (difference, change, verdict string) {
	d, ok := r.Difference(c, metric)
	if !ok || d.N == 0 {
		return "", "", ""
	}
	sign := ""
	if d.Mean > 0 {
		sign = "+"
	}
	if base, _ := r.Cases[0].Get(metric); base.Mean != 0 && d.Mean != 0 {
		if change = fmt.Sprintf("%+.1f%%", 100*d.Mean/math.Abs(base.Mean)); change[1:] == "0.0%" {
			change = change[1:]
		}
	}
	return sign + withMargin(d.Moments), change, string(d.Verdict)
}

func (r *Comparison) routingTable() *page.Table {
	const longestRoute = 120
	t := &page.Table{Header: []string{"Routing", "sender", "message", "went to", "goes to"}, TextColumns: 5, Wide: true}
	for c, s := range r.Cases {
		label, changes := s.Name, r.reroutings(c)
		for i, change := range changes {
			if i == Brief.Rows && !r.All {
				t.Add("", fmt.Sprintf("and %d more", len(changes)-i), "", "", "")
				break
			}
			t.Add(label, change.Sender, change.Message, page.Shorten(change.Before, longestRoute), page.Shorten(change.After, longestRoute))
			label = ""
		}
	}
	return t
}

// Page lays out the comparison, with a plot for each metric and each scenario's hierarchy.
func (r *Comparison) Page() *page.Page {
	base := r.Models[0]
	p := &page.Page{Title: base.Name + ": scenarios compared", Subtitle: base.About, Sections: notesSection(r.notes(), r.Models...), Facts: []page.Fact{
		{Value: fmt.Sprint(len(r.Cases) - 1), Label: "scenarios against " + r.Cases[0].Name},
		{Value: page.Count(int64(r.Cases[0].Reps)), Label: "replications each"}, {Value: fmt.Sprint(base.Seed), Label: "seed"},
	}}
	how := r.extent() + ". " + r.legend() + " Each plot shows the differences from " + r.Cases[0].Name + ". " + r.method()
	if len(r.headlines()) > 0 {
		p.Sections, how = append(p.Sections, r.section("Results", how, r.headlines())), ""
	}
	routing := page.Section{Title: "Routing", Note: "The routing is the same in every scenario."}
	if t := r.routingTable(); len(t.Rows) > 0 {
		t.Header[0], routing.Note, routing.Panels = "scenario", "", []page.Panel{{Table: t}}
	}
	trees := page.Section{Title: "Hierarchies", Note: "Each agent, and where its messages go. An orange dot marks what differs from " + r.Cases[0].Name + "."}
	for _, s := range r.Cases {
		trees.Panels = append(trees.Panels, page.Panel{Title: s.Name, Drawing: drawHierarchy(s.Model, base.Kernel)})
	}
	p.Sections = append(p.Sections, routing, trees)
	if others := r.mostTelling(); len(others) > 0 {
		p.Sections = append(p.Sections, r.section("Other figures", how, others))
	}
	p.Sections = append(p.Sections, r.originSection())
	return p
}

var verdictKeys = []page.Key{
	{Name: string(experiment.Lower), Colour: page.Colour(2)}, {Name: string(experiment.Higher), Colour: page.Colour(1)},
	{Name: string(experiment.Unclear), Colour: "#8890a0"},
}

func (r *Comparison) section(title, note string, metrics []string) page.Section {
	const mostPlots = 12
	section := page.Section{Title: title, Note: note}
	for _, name := range metrics[:min(len(metrics), mostPlots)] {
		var intervals []page.Interval
		for c, s := range r.Cases {
			if d, ok := r.Difference(c, name); ok && d.N > 0 {
				text, _, _ := r.cells(c, name)
				key := verdictKeys[slices.IndexFunc(verdictKeys, func(k page.Key) bool { return k.Name == string(d.Verdict) })]
				intervals = append(intervals, page.Interval{Label: s.Name, Text: text, Mean: d.Mean, HalfWidth: halfWidth(d.Moments), Colour: key.Colour})
			}
		}
		if base, _ := r.Cases[0].Get(name); len(intervals) > 0 {
			plot := page.Intervals(intervals)
			plot.Legend = verdictKeys
			section.Panels = append(section.Panels, page.Panel{Title: fmt.Sprintf("%s (%s: %s)", name, r.Cases[0].Name, withMargin(base)), Drawing: plot})
		}
	}
	section.Panels = append(section.Panels, page.Panel{Table: r.table("metric", metrics)})
	return section
}
