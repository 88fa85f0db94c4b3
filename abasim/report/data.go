package report

import (
	"io"
	"slices"

	"abasim.example/abasim/experiment"
)

// Estimate is a metric over the N replications in which it is not null. CI95 is a half-width.
type Estimate struct {
	Mean Nullable `json:"mean"`
	CI95 Nullable `json:"ci95"`
	N    uint64   `json:"n"`
}

// EstimateOf sums up a metric for JSON.
func EstimateOf(m experiment.Moments) Estimate {
	return Estimate{Nullable(m.Value()), Nullable(m.CI95()), uint64(m.N)}
}

// runData is what the JSON of a run has before its metrics.
type runData struct {
	Origin
	Reps        uint64  `json:"reps"`
	Digest      string  `json:"digest"`
	Holds       uint64  `json:"holds"`
	Messages    uint64  `json:"messages"`
	RunSeconds  float64 `json:"run_seconds"`
	Interrupted bool    `json:"interrupted,omitempty"`
	ResumedAt   float64 `json:"resumed_at,omitempty"`
	Sync        Sync    `json:"sync"`
	Findings
}

// WriteJSON writes all metrics.
func (r *Run) WriteJSON(out io.Writer) error {
	s := r.Summary
	return streamJSON(out, func(stream *jsonStream) {
		addFields(stream, runData{
			r.origin(), s.Reps, Digest(s.Digest), s.Holds, s.Messages, r.Running.Seconds(), r.Interrupted,
			r.Resumed.In(r.Model.Kernel.Catalog.Unit), r.Sync, r.Findings,
		})
		stream.metrics(s.Metrics())
	})
}

// Tidy has a row for each metric.
func (r *Run) Tidy() *Tidy {
	return &Tidy{estimateColumns(), func(yield func([]tidyCell) bool) {
		var row []tidyCell
		origin := r.origin().cells()
		for name, m := range r.Summary.Metrics() {
			if row = appendEstimate(row[:0], name, m, origin); !yield(row) {
				return
			}
		}
	}}
}

func estimateColumns() []tidyColumn {
	return slices.Concat(tidyColumns(false, "metric"), tidyColumns(true, "mean", "ci95", "n"), tidyColumns(false, originColumns...))
}

func appendEstimate(row []tidyCell, metric string, m experiment.Moments, origin []string) []tidyCell {
	return appendTexts(appendNumbers(appendTexts(row, metric), m.Value(), m.CI95(), m.N), origin...)
}
