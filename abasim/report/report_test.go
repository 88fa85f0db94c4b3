package report

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"abasim.example/abasim"
	"abasim.example/abasim/experiment"
	"abasim.example/abasim/model"
)

func TestFigures(t *testing.T) {
	for want, x := range map[string]float64{
		"-": math.NaN(), "0": 0, "25": 25, "1.15": 1.1467, "16.8": 16.83, "-230.4": -230.44, "0.0597": 0.05971,
		"1,000": 999.96, "1,234,568": 1234567.8, "1.23e-07": 1.234e-7, "1e+300": 1e300,
	} {
		assert.Equal(t, want, Number(x))
	}
	for want, x := range map[string]float64{"": math.NaN(), "±0.031": 0.0312, "±2.0": 1.963, "±1,527": 1527.4, "±1.2e-05": 1.23e-5} {
		assert.Equal(t, want, margin(x))
	}
	for want, span := range map[string]abasim.Time{
		"0ms": 0, "0.500ms": 500, "1min 30s": 90 * abasim.Second, "8h": 8 * abasim.Hour, "3,650d 1h": 3650*abasim.Day + 61*abasim.Minute,
	} {
		assert.Equal(t, want, Span(span))
	}
}

func load(t testing.TB, yaml string, set ...string) *model.Model {
	t.Helper()
	m, err := model.LoadBundle(&model.Bundle{Main: "m.yaml", Files: map[string][]byte{"m.yaml": []byte(yaml)}}, model.Options{Set: set})
	require.NoError(t, err)
	return m
}

func runOf(t testing.TB, yaml string) *Run {
	t.Helper()
	m := load(t, yaml)
	result, err := experiment.Run(t.Context(), &experiment.Study{Cases: []experiment.Case{{Model: m.Kernel}}}, experiment.Options{Reps: uint64(m.Reps)})
	require.NoError(t, err)
	return &Run{Model: m, Summary: result.Cases[0]}
}

func tablesOf(t *testing.T, yaml string, detail Detail) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, runOf(t, yaml).WriteText(&out, detail))
	return out.String()
}

// desk is a type of agent whose one clerk gets `jobs` jobs of 1 at once.
const desk = `
types:
  desk:
    params: {jobs: 1}
    manager:
      init:
        - repeat:
            - {start: work, using: clerk, wait: false}
          times: jobs
    processes: {work: 1}
    resources: {clerk: 1}
agents:
`

func TestManyAgentsAreCutDownToTheBottlenecks(t *testing.T) {
	yaml := desk
	for i := range 200 {
		yaml += fmt.Sprintf("  d%d: {type: desk, with: {jobs: %d}}\n", i, 1+i*37%200)
	}
	brief := tablesOf(t, yaml, Brief)
	assert.Less(t, strings.Count(brief, "\n"), 60)
	assert.Regexp(t, `─\nd27.clerk +200 +1 +99.5 `, brief, "27 × 37 = 999, so it has the most jobs")
	assert.Contains(t, brief, "These are the 20 most queued for of 200.")
	assert.Equal(t, 200, strings.Count(tablesOf(t, yaml, Everything), ".clerk"))
}

func TestCopiesStandTogether(t *testing.T) {
	few := tablesOf(t, desk+"  d: {type: desk, count: 2, with: {jobs: index + 1}}\n", Brief)
	assert.Regexp(t, `\nd.clerk \(all 2\) +3 +2 .*\nd\[0\].clerk +1 .*\nd\[1\].clerk +2 .*\n\n`, few)

	nested := tablesOf(t, desk+"  floor: {count: 20, agents: {d: {type: desk, count: 10, with: {jobs: index + 1}}}}\n", Brief)
	assert.Regexp(t, `\nfloor.d.clerk \(all 200\) +1,100 +200 .*\nfloor\[0\].d\[9\].clerk \(most queued for\) +10 .*\n\n`, nested)
}

func TestAnAgentsOwnStatisticsFindTheirTables(t *testing.T) {
	got := tablesOf(t, `
name: "a\e[2Jb"
state: {level: 4}
manager:
  init:
    - repeat:
        - {count: mean, by: i}
        - {record: size = i, by: i % 2 == 0}
      for: i in range(12)
`, Brief)
	assert.Regexp(t, `Counts +value\n.*\nmean +12\n  0 +1\n  1 +1\n  2 +1\n(.*\n){5}  and 4 more values\n`, got)
	assert.Regexp(t, `\nsize +12 +5.50 .*\n  false +6 +6 .*\n  true +6 +5 `, got)
	assert.Regexp(t, `Variables.*\n.*\nlevel +- +- +- +4\n`, got)
	assert.NotContains(t, got, "\x1b")
}

func TestAnIntervalStandsUnderItsFigure(t *testing.T) {
	got := tablesOf(t, "reps: 100\nmanager: {init: [{start: work}]}\nprocesses: {work: 10 ± 3}\n", Brief)
	// The standard deviation is √3, so the half-width is near 1.98 × 0.173.
	assert.Regexp(t, `\nwork +1 +1 +(9\.\d\d|10\.\d) +1\n +±0\.3\d\n`, got)
}

func TestAPageHasTheFindings(t *testing.T) {
	r := runOf(t, desk+"  d: {type: desk}\n")
	r.Findings.Growing = []experiment.Growth{{Line: "d.clerk", Early: 1, Late: 9}}
	var out strings.Builder
	require.NoError(t, r.Page().Write(&out))
	assert.Regexp(t, `(?s)d.clerk seems to grow without bound.*<h2>Resources`, out.String())
}
