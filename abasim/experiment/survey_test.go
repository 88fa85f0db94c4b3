package experiment_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"abasim.example/abasim"
	"abasim.example/abasim/experiment"
)

func growing(t *testing.T, seed uint64, text string, set ...string) []experiment.Growth {
	t.Helper()
	study := &experiment.Study{Design: experiment.Design{Seed: seed}, Cases: []experiment.Case{load(t, text, set...)}}
	found, err := experiment.Pilot{Design: study.Design, Threads: 1}.Growing(t.Context(), run(t, study, experiment.Options{Reps: 4}).Cases[0])
	require.NoError(t, err)
	return found
}

// With 3 arrivals and 2 services a minute the line grows by 1 a minute. Over 1,000 minutes its fifths average 100
// to 900, however the run ends.
func TestAnOverloadedLineIsFlagged(t *testing.T) {
	endless := strings.Replace(queue, "until: 330\n", "", 1)
	for name, text := range map[string]string{
		"until":          endless + "until: 1000\n",
		"stop":           endless + "stop: customer.created >= 3000\n",
		"until and stop": endless + "until: 9000\nstop: customer.created >= 3000\n",
		"drains":         strings.Replace(endless, "request: service", "request: service, limit: 3000", 1),
	} {
		found := growing(t, 1, text, "rate=3")
		require.Len(t, found, 1, name)
		assert.Equal(t, "desk.unit.waiting", found[0].Line, name)
		assert.InDelta(t, 100, found[0].Early, 35, name)
		assert.InDelta(t, 900, found[0].Late, 120, name)
		advice, err := experiment.Pilot{Reps: 2, Threads: 1}.Warmup(t.Context(), load(t, text, "rate=3").Model)
		require.NoError(t, err)
		assert.True(t, advice.Unsettled, name)
	}
}

func TestAStableLineIsNotFlagged(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		assert.Empty(t, growing(t, seed, queue, "rate=1.8", "until=2000"), seed)
	}
	assert.Empty(t, growing(t, 1, queue, "clerks=1000", "rate=50", "until=40"), "many are in the system, but no more and more")
}

// Everybody stays 100 minutes, so the number in the system rises for just that long.
func TestWarmupEndsWithTheStartUpPhase(t *testing.T) {
	const filling = `
until: 2000
params: {stay: 100}
entities: {guest: }
agents:
  street: {type: source, with: {entity: guest, first: 0, every: 1, request: room}}
  inn: {type: delay, with: {service: room, time: stay}}
`
	pilot := experiment.Pilot{Reps: 1, Threads: 1}
	for stay, want := range map[string]experiment.Warmup{
		"stay=100":  {Time: 100 * abasim.Minute, Line: "guest.in_system"},
		"stay=1":    {},
		"stay=5000": {Time: 1000 * abasim.Minute, Line: "guest.in_system", Unsettled: true},
	} {
		got, err := pilot.Warmup(t.Context(), load(t, filling, stay).Model)
		require.NoError(t, err)
		assert.Equal(t, want, got, stay)
	}
}

// Three jobs are due at one instant, and the first to ask gets the only unit.
func TestRandomTiesGiveEachOrderItsShare(t *testing.T) {
	const race = `
state: {winner: -1}
agents:
  runner:
    count: 3
    manager:
      init:
        - start: run
        - if: winner < 0
          then: [{set: winner = index}, {count: wins}]
    processes: {run: span}
params: {span: 5}
`
	for _, span := range []string{"span=5", "span=0"} {
		study := paired(t, race, span, span)
		study.Cases[1].Model.RandomTies = true
		result := run(t, study, experiment.Options{Reps: 3000})
		assert.InDelta(t, 1, result.Cases[0].Means()["runner[0].wins"], 0)
		for _, wins := range []string{"runner[0].wins", "runner[1].wins", "runner[2].wins"} {
			assert.InDelta(t, 1.0/3, result.Cases[1].Means()[wins], 0.03, span)
		}
	}
}

func TestOnlyTheOverloadedOfManyCasesAreFlagged(t *testing.T) {
	cases := run(t, paired(t, queue, "rate=1", "rate=3", "clerks=9", "rate=4"), experiment.Options{Reps: 4}).Cases
	for _, threads := range []int{1, 2, 8} {
		found, err := experiment.Pilot{Design: experiment.Design{Seed: 1}, Threads: threads}.GrowingInEach(t.Context(), cases)
		require.NoError(t, err)
		assert.Equal(t, [][]experiment.Growth{nil, growing(t, 1, queue, "rate=3"), nil, growing(t, 1, queue, "rate=4")}, found)
		assert.Len(t, found[1], 1)
	}
}

func TestSomeMetricsReadAsAllDo(t *testing.T) {
	m := load(t, queue).Model
	s := m.NewSimulation()
	require.NoError(t, s.Reset(1, 0))
	require.NoError(t, s.RunUntil(t.Context(), 100*abasim.Minute))
	var all abasim.Results
	require.NoError(t, s.Read(&all))
	const results = 2
	for i, want := range all.Values[:len(all.Values)-results] {
		got, err := s.ReadSome(nil, []int{i})
		require.NoError(t, err)
		assert.Equal(t, fmt.Sprint([]float64{want}), fmt.Sprint(got), m.Metrics()[i].Name)
	}
}
