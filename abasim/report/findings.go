package report

import (
	"fmt"
	"math"
	"slices"

	"abasim.example/abasim"
	"abasim.example/abasim/experiment"
	"abasim.example/abasim/model"
	"abasim.example/abasim/report/page"
)

// Findings are what a reader should know before trusting one case's figures.
type Findings struct {
	Growing []experiment.Growth `json:"growing,omitempty"`
	// Missed are the targets of precision that the replications did not reach.
	Missed []string `json:"precision_missed,omitempty"`
	Warmup *Advice  `json:"suggested_warmup,omitempty"`
}

// Advice is a suggested warm-up.
type Advice struct {
	// Time is in the model's unit, and null if a line has not settled halfway through the run.
	Time Nullable `json:"time"`
	Line string   `json:"line,omitempty"`
	text string
}

// Advise puts a suggested warm-up into words.
func Advise(w experiment.Warmup, m *abasim.Model) *Advice {
	a := &Advice{Time: Nullable(w.Time.In(m.Catalog.Unit)), Line: w.Line}
	switch {
	case w.Unsettled:
		a.Time = Nullable(math.NaN())
		a.text = fmt.Sprintf("No warm-up can be suggested: %s has not settled halfway through the run. Try a longer one.", w.Line)
	case w.Time == 0:
		a.text = "Suggested warm-up (MSER-5): none. No line shows a start-up phase."
	default:
		step := page.RoundStep(float64(a.Time) / 100)
		a.text = fmt.Sprintf("Suggested warm-up (MSER-5): %s, which %s takes to settle. Use --set warmup=%.9g.",
			Span(w.Time), w.Line, step*math.Ceil(float64(a.Time)/step))
	}
	return a
}

// Notes puts the findings into sentences.
func (f *Findings) Notes() (notes []string) {
	const mostLines = 3
	for _, g := range f.Growing[:min(len(f.Growing), mostLines)] {
		notes = append(notes, fmt.Sprintf("%s seems to grow without bound: from %s in the first fifth of the run to %s in the last. "+
			"Its figures depend on how long the run is.", g.Line, Number(g.Early), Number(g.Late)))
	}
	if more := len(f.Growing) - mostLines; more > 0 {
		notes = append(notes, fmt.Sprintf("%s more lines grow likewise.", page.Count(int64(more))))
	}
	for _, target := range f.Missed {
		notes = append(notes, fmt.Sprintf("The precision %s was not reached within --max-reps.", target))
	}
	if f.Warmup != nil {
		notes = append(notes, f.Warmup.text)
	}
	return notes
}

// notesSection shows on a page the notes of some models' loads and then those of their runs, if there are any.
func notesSection(ofRuns []string, models ...*model.Model) []page.Section {
	var notes []string
	for _, m := range models {
		for _, d := range m.Notes {
			if note := fmt.Sprintf("%v: %s.", d.Pos, d.Message); !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	if notes = append(notes, ofRuns...); len(notes) == 0 {
		return nil
	}
	return []page.Section{{Title: "Take note", List: notes}}
}
