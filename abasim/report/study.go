package report

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"abasim.example/abasim/entities"
	"abasim.example/abasim/experiment"
	"abasim.example/abasim/model"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/report/page"
)

// Study is the outcome of several cases of a model.
type Study struct {
	*experiment.Result
	// Models and Findings go with the result's cases.
	Models   []*model.Model
	Findings []Findings
	Version  string
	// Metrics, if any, are shown in place of the usual ones. All shows every one.
	Metrics []string
	All     bool
	// Interrupted says that these are only the replications that had finished.
	Interrupted bool
}

// studyData is what the JSON of every study begins with.
type studyData struct {
	Origin
	Reps        uint64  `json:"reps"`
	RunSeconds  float64 `json:"run_seconds"`
	Interrupted bool    `json:"interrupted,omitempty"`
}

type caseData struct {
	Hash      string   `json:"hash"`
	Overrides []string `json:"overrides"`
	Digest    string   `json:"digest"`
	Holds     uint64   `json:"holds"`
	Messages  uint64   `json:"messages"`
	Findings
}

func (s *Study) origin(c int) Origin { return originOf(s.Models[c], s.Version) }

func (s *Study) data(base *model.Model) studyData {
	return studyData{originOf(base, s.Version), s.Cases[0].Reps, s.Running.Seconds(), s.Interrupted}
}

// addCase adds a case's figures to the open object.
func (s *Study) addCase(stream *jsonStream, c int) {
	summary, origin := s.Cases[c], s.origin(c)
	addFields(stream, caseData{origin.Hash, origin.Overrides, Digest(summary.Digest), summary.Holds, summary.Messages, s.Findings[c]})
	stream.metrics(s.metricsOf(c))
}

// metricsOf yields the metrics that were asked for. Else it yields all of a case's, and then those by a value that
// only the first case has seen.
func (s *Study) metricsOf(c int) iter.Seq2[string, experiment.Moments] {
	return func(yield func(string, experiment.Moments) bool) {
		summary, all := s.Cases[c], len(s.Metrics) == 0 || s.All
		seen, further := map[string]bool{}, slices.Clone(s.Metrics)
		if all {
			for name, m := range summary.Metrics() {
				if !yield(name, m) {
					return
				}
			}
			for _, g := range summary.Groups {
				seen[g.Name] = true
			}
			for _, g := range s.Cases[0].Groups {
				further = append(further, g.Name)
			}
		}
		for _, name := range further {
			if _, usual := summary.Model.MetricIndex(name); seen[name] || all && usual {
				continue
			}
			seen[name] = true
			if m, ok := summary.Get(name); ok && !yield(name, m) {
				return
			}
		}
	}
}

// extent says how much each case was run.
func (s *Study) extent() string {
	text := page.Count(int64(s.Cases[0].Reps)) + " replications each, on common random numbers"
	if slices.ContainsFunc(s.Cases, func(c *experiment.Summary) bool { return c.SeedOffset != 0 }) {
		text = page.Count(int64(s.Cases[0].Reps)) + " replications each, on different seeds"
	}
	if s.Cases[0].Reps == 1 {
		text = "1 replication each, so with no intervals"
	}
	if s.Interrupted {
		text += ", INTERRUPTED"
	}
	return text
}

func (s *Study) legend() string {
	return "Times are in " + unitName(s.Models[0].Kernel.Catalog.Unit) + ". Figures are means, ± half of their 95% interval."
}

// notes lists the findings of the first few cases that have any.
func (s *Study) notes() (notes []string) {
	const mostCases = 10
	noted := 0
	for c := range s.Findings {
		own := s.Findings[c].Notes()
		if noted += min(len(own), 1); noted <= mostCases || s.All {
			for _, note := range own {
				notes = append(notes, s.Cases[c].Name+": "+note)
			}
		}
	}
	if noted > mostCases && !s.All {
		notes = append(notes, fmt.Sprintf("%d more cases have such notes: --all lists them.", noted-mostCases))
	}
	return notes
}

func writeNotes(b *strings.Builder, notes []string) {
	for _, note := range notes {
		fmt.Fprintf(b, "\nNote: %s\n", diag.Printable(note))
	}
}

// headlines returns the metrics to show first: those asked for, or else the model's results.
func (s *Study) headlines() []string {
	if len(s.Metrics) > 0 {
		return s.Metrics
	}
	return s.Models[0].Results
}

// telling are, by owner, the endings of the metrics that say most about it.
var telling = map[entities.OwnerKind][]string{
	entities.EntityOwner:   {".ended", ".time_in_system.mean"},
	entities.ResourceOwner: {".wait.mean", ".utilisation", ".rejected", ".timed_out"},
	entities.StoreOwner:    {".wait.mean", ".size.mean"},
	entities.AgentOwner:    {"", ".mean"},
}

// others returns further metrics of any case: the telling ones that are not 0 throughout, or with All every one.
func (s *Study) others() (names []string) {
	seen := map[string]bool{}
	add := func(name string) {
		if !seen[name] && !slices.Contains(s.headlines(), name) {
			names, seen[name] = append(names, name), true
		}
	}
	for _, c := range s.Cases {
		if s.All {
			for name := range c.Metrics() {
				add(name)
			}
			continue
		}
		for i, metric := range c.Model.Metrics() {
			if len(s.Metrics) == 0 && c.Values[i].Mean != 0 && !strings.Contains(metric.Name, "[") &&
				slices.Contains(telling[metric.Owner.Kind], strings.TrimPrefix(metric.Name, metric.Owner.Path)) {
				add(metric.Name)
			}
		}
	}
	return names
}

// withMargin writes a mean and its interval.
func withMargin(m experiment.Moments) string {
	return strings.TrimSpace(Number(m.Value()) + " " + margin(m.CI95()))
}

// originSection says on a page what made the results.
func (s *Study) originSection() page.Section {
	t := &page.Table{Header: []string{"case", "overrides", "seed", "model hash", "digest"}, TextColumns: 5, Wide: true}
	for c, summary := range s.Cases[:min(len(s.Cases), Ample.Rows)] {
		o := s.origin(c)
		t.Add(summary.Name, o.changes(), fmt.Sprint(o.Seed), o.Hash, Digest(summary.Digest))
	}
	return page.Section{Title: "What was run", Note: "Version " + s.Version + ".", Panels: []page.Panel{{Table: t}}}
}
