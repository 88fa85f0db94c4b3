package lab

import (
	"iter"
	"slices"
	"strings"

	"abasim.example/abasim/experiment"
	"abasim.example/abasim/lab/player"
	"abasim.example/abasim/report"
)

// mostMetrics bounds those that the page gets.
const mostMetrics = 3000

// listed yields the metrics for the page. If there are too many, the model's results come first, and the figures of
// single copies last.
func listed(s *experiment.Summary, results []string) iter.Seq[string] {
	ofCopy := func(name string) bool { return strings.Contains(name, "[") }
	rounds := []func(string) bool{func(string) bool { return true }}
	if len(s.Values)+len(s.Groups) > mostMetrics {
		isResult := func(name string) bool { return slices.Contains(results, name) }
		rounds = []func(string) bool{isResult, func(name string) bool { return !ofCopy(name) && !isResult(name) }, ofCopy}
	}
	return func(yield func(string) bool) {
		n := 0
		for _, wanted := range rounds {
			for name := range s.Metrics() {
				if wanted(name) {
					if n++; n > mostMetrics || !yield(name) {
						return
					}
				}
			}
		}
	}
}

// leftOut counts the metrics that listed does not yield.
func leftOut(s *experiment.Summary) int { return max(0, len(s.Values)+len(s.Groups)-mostMetrics) }

// outcome is the results of a run that has ended.
type outcome struct {
	Digest  string   `json:"digest"`
	Figures []figure `json:"figures"`
	LeftOut int      `json:"leftOut"`
}

type figure struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func outcomeOf(p *player.Player) (*outcome, error) {
	results, err := p.Results()
	if err != nil {
		return nil, err
	}
	summary := experiment.Summarise(results)
	o := &outcome{Digest: report.Digest(summary.Digest), LeftOut: leftOut(summary)}
	for name := range listed(summary, p.Model.Results) {
		m, _ := summary.Get(name)
		o.Figures = append(o.Figures, figure{name, report.Number(m.Value())})
	}
	return o, nil
}
