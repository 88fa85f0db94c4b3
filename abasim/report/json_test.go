package report

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"abasim.example/abasim/experiment"
)

func TestAStreamHasTheBytesOfTheLibrary(t *testing.T) {
	type head struct {
		Name string   `json:"name"`
		List []string `json:"list"`
	}
	type item struct {
		head
		Metrics map[string]Estimate `json:"metrics"`
	}
	rapid.Check(t, func(t *rapid.T) {
		name, x := rapid.String().Draw(t, "name"), rapid.Float64().Draw(t, "x")
		m := experiment.Moments{N: float64(rapid.IntRange(0, 3).Draw(t, "n")), Mean: x, Squares: math.Abs(x)}
		h := head{name, []string{"<a>", name}}
		var want, got strings.Builder
		require.NoError(t, WriteJSON(&want, map[string][]item{"full": {{h, map[string]Estimate{name: EstimateOf(m)}}, {h, map[string]Estimate{}}}, "none": {}}))
		require.NoError(t, streamJSON(&got, func(s *jsonStream) {
			addFields(s, struct{}{})
			s.list("full", func() {
				s.item(func() {
					addFields(s, h)
					s.metrics(func(yield func(string, experiment.Moments) bool) { yield(name, m) })
				})
				s.item(func() {
					addFields(s, h)
					s.object("metrics", func() {})
				})
			})
			s.list("none", func() {})
		}))
		assert.Equal(t, want.String(), got.String())

		if number, err := json.Marshal(x); err == nil {
			assert.Equal(t, number, Nullable(x).appendJSON(nil))
		}
	})
}

func TestAComparisonNamesEachMetricOnce(t *testing.T) {
	const counts = "params: {n: 3}\nmanager: {init: [{repeat: [{count: seen, by: i}], for: i in range(n)}]}\n"
	base, fewer := load(t, counts), load(t, counts, "n=1")
	result, err := experiment.Run(t.Context(), &experiment.Study{
		Design: experiment.Design{Paired: true}, Cases: []experiment.Case{{Name: "base", Model: base.Kernel}, {Name: "fewer", Model: fewer.Kernel}},
	}, experiment.Options{Reps: 2})
	require.NoError(t, err)
	r := Comparison{Study{Result: result, Findings: make([]Findings, 2), Metrics: []string{"seen", "seen.by.0", "seen.by.2"}, All: true}}
	r.Models = append(r.Models, base, fewer)
	var out bytes.Buffer
	require.NoError(t, r.WriteJSON(&out))
	for _, name := range []string{"seen", "seen.by.0", "seen.by.1", "seen.by.2"} {
		assert.Equal(t, 3, strings.Count(out.String(), `"`+name+`"`), "%s is a metric of each, and a difference", name)
	}
	var data struct {
		Scenarios map[string]struct{ Differences map[string]Estimate }
	}
	require.NoError(t, json.Unmarshal(out.Bytes(), &data))
	assert.Equal(t, Estimate{Mean: -2, N: 2}, data.Scenarios["fewer"].Differences["seen"])
}

// BenchmarkFormats writes the results of 10,000 agents.
func BenchmarkFormats(b *testing.B) {
	r := runOf(b, desk+"  d: {type: desk, count: 10000}\n")
	for _, format := range []struct {
		name  string
		write func(io.Writer) error
	}{
		{"table", func(out io.Writer) error { return r.WriteText(out, Brief) }},
		{"html", func(out io.Writer) error { return r.Page().Write(out) }},
		{"json", r.WriteJSON}, {"csv", r.Tidy().WriteCSV}, {"parquet", r.Tidy().WriteParquet},
	} {
		b.Run(format.name, func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, format.write(io.Discard))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(r.Summary.Values)), "ns/metric")
		})
	}
}
