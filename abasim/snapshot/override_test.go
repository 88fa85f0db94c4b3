package snapshot_test

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"abasim.example/abasim"
	"abasim.example/abasim/internal/genmodel"
	"abasim.example/abasim/model"
	"abasim.example/abasim/snapshot"
)

// Four parcels come at 0 to one packer, who takes 10 over each. A guard waits for the gate's limit to rise.
const yard = `
unit: min
until: 100
params: {packers: 1, packing: 10, limit: 0, label: early, room: 1, inflow: 1, sizes: [1, 2], sorting: true, sheds: 1}
schedules:
  demand: {at: {0: 1, 90: 2}}
entities:
  parcel:
    fields: {mark: label, other: "'plain'", sized: sizes}
agents:
  shed: {count: sheds}
  yard:
    state: {level: 0, gate: 1}
    resources: {packer: packers}
    stores:
      shelf: {capacity: room}
    manager:
      init:
        - start: fill
          wait: false
        - {notice: guard, to: self}
        - repeat:
            - {notice: parcel, to: self, new: parcel}
          times: 4
      parcel:
        - start: pack
          using: packer
        - count: packed
          by: parcel.mark
        - count: kinds
          by: parcel.other
        - record: [weight = sum(parcel.sized), packed_at = now]
        - if: sorting
          then: [{put: shelf}]
          else: [{count: unsorted}]
      guard:
        - await: gate < limit
        - record: opened_at = now
    processes:
      pack: packing
      fill:
        - flow: {level: inflow}
`

func loadText(t *testing.T, text string) *model.Model {
	t.Helper()
	m, err := model.Load("test.yaml", model.Options{Folder: fstest.MapFS{"test.yaml": {Data: []byte(text)}}})
	require.NoError(t, err)
	return m
}

func TestValuesChangeFromTheTimeOfTheSnapshot(t *testing.T) {
	m := loadText(t, yard)
	for name, c := range map[string]struct {
		at   abasim.Time
		set  []string
		want map[string]float64
	}{
		"nothing": {15, nil, map[string]float64{
			"yard.packed_at.mean": (10 + 20 + 30 + 40) / 4.0, "yard.opened_at.n": 0, "yard.shelf.size.last": 1, "yard.level.last": 100,
		}},
		"more units serve the line at once": {15, []string{"packers=3"}, map[string]float64{
			"yard.packed_at.mean": (10 + 20 + 25 + 25) / 4.0, "yard.packer.utilisation": 40 / (15 + 3*85.0),
		}},
		"a hold under way keeps its end":     {15, []string{"packing=1"}, map[string]float64{"yard.packed_at.mean": (10 + 20 + 21 + 22) / 4.0}},
		"a constant becomes a draw":          {15, []string{"agents.yard.processes.pack=randint(2, 2)"}, map[string]float64{"yard.packed_at.max": 24}},
		"a condition is tested again":        {15, []string{"limit=2"}, map[string]float64{"yard.opened_at.mean": 15}},
		"a store with more room takes in":    {35, []string{"room=3"}, map[string]float64{"yard.shelf.size.mean": (90 + 65 + 65) / 100.0}},
		"a flow changes its rate":            {15, []string{"inflow=2"}, map[string]float64{"yard.level.last": 15 + 2*85}},
		"a run that has not begun is set up": {0, []string{"packers=4"}, map[string]float64{"yard.packed_at.max": 10}},
		"a later end":                        {15, []string{"until=200"}, map[string]float64{"yard.level.last": 200}},
		"a warm-up that is yet to end":       {0, []string{"warmup=25"}, map[string]float64{"yard.packed_at.n": 2}},
		"entities keep their texts and lists": {15, []string{"label=late", "sizes=[7]"}, map[string]float64{
			"yard.packed.by.early": 4, "yard.kinds.by.plain": 4, "yard.weight.mean": 3,
		}},
		"a schedule's past steps do not turn the clock back": {15, []string{"schedules.demand.at={0: 1, 12: 2}", "packers=3"}, map[string]float64{
			"yard.packed_at.max": 25,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			run := runTo(t, m, c.at*abasim.Minute)
			resumed, err := resume(written(t, run), model.Options{Set: c.set})
			require.NoError(t, err)
			resumed, err = resume(written(t, resumed), model.Options{}) // the change survives a save before it has acted
			require.NoError(t, err)
			results := finish(t, resumed.Simulation)
			for metric, want := range c.want {
				assert.InDelta(t, want, results.Get(metric), 1e-9, metric)
			}

			varied, err := snapshot.Vary(m, model.Options{Set: c.set})
			require.NoError(t, err)
			fork := varied.Kernel.NewSimulation()
			require.NoError(t, snapshot.Fork(fork, run.Simulation))
			forked := finish(t, fork)
			for metric, want := range c.want {
				assert.InDelta(t, want, forked.Get(metric), 1e-9, "%s of the fork", metric)
			}
		})
	}
}

const fleet = `
until: 100
params: {vans: 2}
goldenpages: {move: {to: van, pick: least-loaded}}
manager: {init: [{request: move}]}
agents:
  van:
    count: vans
    serves: move
    state: {fuel: 50}
    manager: {move: [{start: drive}]}
    processes:
      drive: [{flow: {fuel: -1}, until: fuel <= 0}]
`

// Jobs come at 10, 20 and so on, and take 25 at desk[0] and 1 at desk[1]. By load, desk[0] gets those of 10, 40 and 70.
// In turn from 15 on, it gets those of 10, 20, 40, 60 and 80. By load again from 45, those of 10, 20, 40 and 70.
func TestAPickCanLeaveLeastLoadedAndReturn(t *testing.T) {
	m := loadText(t, `
until: 95
entities: {job: {}}
goldenpages: {work: {to: desk, pick: least-loaded}}
agents:
  door: {type: source, with: {entity: job, every: 10, request: work}}
  desk:
    count: 2
    serves: work
    manager: {work: [{start: toil}]}
    processes: {toil: "when(index == 0, 25, 1)"}
`)
	pick := func(how string) model.Options { return model.Options{Set: []string{"goldenpages.work.pick=" + how}} }
	firstDesk := func(s *abasim.Simulation) float64 { return finish(t, s).Get("desk[0].work.received") }
	run := runTo(t, m, 15*abasim.Minute)

	varied, err := snapshot.Vary(m, pick("round-robin"))
	require.NoError(t, err)
	fork := varied.Kernel.NewSimulation()
	require.NoError(t, snapshot.Fork(fork, run.Simulation))
	assert.Equal(t, 5.0, firstDesk(fork))

	inTurn, err := resume(written(t, run), pick("round-robin"))
	require.NoError(t, err)
	require.NoError(t, inTurn.Simulation.RunUntil(t.Context(), 45*abasim.Minute))
	back, err := resume(written(t, inTurn), pick("least-loaded"))
	require.NoError(t, err)
	assert.Equal(t, 4.0, firstDesk(back.Simulation))
	assert.Equal(t, 5.0, firstDesk(inTurn.Simulation))
	assert.Equal(t, 3.0, firstDesk(run.Simulation))
}

func TestOtherOverridesAreRefusedWithTheReason(t *testing.T) {
	files := map[string][]byte{
		"yard":    written(t, runTo(t, loadText(t, yard), 15*abasim.Minute)),
		"city":    written(t, runTo(t, load(t, "city"), abasim.Hour)),
		"in turn": written(t, runTo(t, loadText(t, strings.Replace(fleet, "least-loaded", "round-robin", 1)), 15*abasim.Minute)),
		"fleet":   written(t, runTo(t, loadText(t, fleet), 15*abasim.Minute)),
	}
	for _, c := range []struct{ file, set, reason string }{
		{"fleet", "vans=3", "agent van[2] is new"},
		{"in turn", "goldenpages.move.pick=least-loaded", "the saved run did not count it"},
		{"yard", "sheds=2", "agent shed[1] is new"},
		{"yard", "sheds=0", "agent shed[0] is gone"},
		{"yard", "sorting=false", "the `if` in line 33 was \"true\", and is now \"false\""},
		{"yard", "unit=h", `unit was "1min", and is now "1h"`},
		{"yard", "seed=2", "keeps its seed, which is 1"},
		{"yard", "until=10", "reached 15min, which is past the model's end at 10min"},
		{"yard", "warmup=50", "cannot become 50min"},
		{"city", "people=901", `people was "900", and is now "901"`},
		{"city", "density=17", "density was"},
	} {
		_, err := resume(files[c.file], model.Options{Set: []string{c.set}})
		assert.ErrorContains(t, err, c.reason, c.set)
	}
}

// Each place keeps its count of draws when an override adds or removes another.
func TestAnOverrideLeavesOtherDrawsAlone(t *testing.T) {
	m := loadText(t, `
until: 1000
entities: {walker: {}}
agents:
  a:
    manager:
      init: [{start: first, wait: false}, {start: second, wait: false}, {notice: walk, to: self, new: walker}]
      walk: [{start: first, wait: false}, {start: second}]
    processes:
      first: exp(300)
      second: [{repeat: [{hold: exp(1)}, {record: seen = now}]}]
`)
	run := runTo(t, m, 0)
	whole := finish(t, run.Simulation)
	resumed, err := resume(written(t, runTo(t, m, 500*m.Kernel.Catalog.Unit)), model.Options{Set: []string{"agents.a.processes.first=3"}})
	require.NoError(t, err)
	assert.Equal(t, whole.Get("a.seen.mean"), finish(t, resumed.Simulation).Get("a.seen.mean"))
}

func TestRedrawnForksDifferFromEachOtherAndLeaveTheOriginalAlone(t *testing.T) {
	t.Parallel()
	for name, at := range map[string]abasim.Time{"barbershop": 4 * abasim.Hour, "depots": 5 * abasim.Hour, "city": 6*abasim.Day + 19*abasim.Hour} {
		m := load(t, name)
		original := runTo(t, m, at).Simulation
		digests := make([]uint64, 3)
		var forks sync.WaitGroup
		for i, n := range []uint64{1, 2, 1} {
			forks.Go(func() {
				fork, results := m.Kernel.NewSimulation(), new(abasim.Results)
				assert.NoError(t, snapshot.Fork(fork, original))
				fork.Redraw(n)
				assert.NoError(t, fork.Run(t.Context()))
				assert.NoError(t, fork.Read(results))
				digests[i] = results.Digest
			})
		}
		forks.Wait()
		whole := finish(t, runTo(t, m, 0).Simulation).Digest
		assert.Equal(t, digests[0], digests[2], name)
		assert.NotEqual(t, digests[0], digests[1], name)
		assert.NotContains(t, digests, whole, name)
		assert.Equal(t, whole, finish(t, original).Digest, name)
	}
}

// An entity's draws go by a key that it got at birth, before the fork.
func TestRedrawReachesEntitiesThatExistAlready(t *testing.T) {
	m := loadText(t, `
unit: min
entities: {walker: {}}
agents:
  a:
    manager:
      init: [{notice: walk, to: self, new: walker}]
      walk: [{start: stroll}]
    processes:
      stroll: [{hold: 10}, {hold: exp(5)}]
`)
	run := runTo(t, m, 5*abasim.Minute)
	fork := m.Kernel.NewSimulation()
	require.NoError(t, snapshot.Fork(fork, run.Simulation))
	fork.Redraw(0)
	resumed, err := resume(written(t, snapshot.Run{Model: m, Simulation: fork}), model.Options{})
	require.NoError(t, err)
	end := finish(t, fork).End
	assert.NotEqual(t, finish(t, run.Simulation).End, end)
	assert.Equal(t, end, finish(t, resumed.Simulation).End, "a snapshot keeps the fresh draws")
}

// A fork into another compiled model tests every condition and moves every line, which here has no cause to.
func TestARevisionWithTheSameValuesChangesNothing(t *testing.T) {
	t.Parallel()
	compared := 0
	defer func() { assert.Greater(t, compared, 20) }()
	for seed := range uint64(60) {
		m, err := genmodel.Load(seed, genmodel.Options{Partitioned: seed%2 == 1})
		require.NoError(t, err)
		again, err := snapshot.Vary(m, model.Options{})
		require.NoError(t, err)
		whole, fork := finish(t, runTo(t, m, 0).Simulation), again.Kernel.NewSimulation()
		at := whole.End * abasim.Time(1+seed%7) / 8
		original := runTo(t, m, at-at%abasim.Minute).Simulation
		if slices.ContainsFunc(original.Partitions, func(p *abasim.Partition) bool { return p.Runtime().Flows.Active() }) {
			continue // any new instant cuts a flow's step, and so changes how it rounds
		}
		compared++
		require.NoError(t, snapshot.Fork(fork, original))
		assert.Equal(t, outcome(whole), outcome(finish(t, fork)), "seed %d", seed)
	}
}
