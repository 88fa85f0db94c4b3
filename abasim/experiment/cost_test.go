package experiment_test

import (
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"abasim.example/abasim/experiment"
	"abasim.example/abasim/model"
)

// BenchmarkReplication is one day of the barbershop, set up, run, read and summed.
func BenchmarkReplication(b *testing.B) {
	m, err := model.Load("../../bench/models/barbershop.yaml", model.Options{})
	require.NoError(b, err)
	study := &experiment.Study{Cases: []experiment.Case{{Model: m.Kernel}}}
	b.ReportAllocs()
	b.ResetTimer()
	result := run(b, study, experiment.Options{Reps: uint64(b.N), Workforce: experiment.NewLocal(study, 1, nil)})
	b.ReportMetric(100*(1-result.Running.Seconds()/b.Elapsed().Seconds()), "%outside")
}

// Keeping even one number for each replication would take 800 kB.
func TestMoreReplicationsHoldNoMoreMemory(t *testing.T) {
	study := paired(t, "params: {size: 0}\nresults: {x: size}\n", "size=1", "size=2")
	heldAtTheEnd := func(reps uint64) uint64 {
		var memory runtime.MemStats
		run(t, study, experiment.Options{Reps: reps, Workforce: experiment.NewLocal(study, 1, nil), Progress: func(done, planned uint64) {
			if done == planned {
				runtime.GC()
				runtime.ReadMemStats(&memory)
			}
		}})
		require.NotZero(t, memory.HeapAlloc)
		return memory.HeapAlloc
	}
	few := heldAtTheEnd(100)
	require.Less(t, heldAtTheEnd(100_000), few+100_000)
}

// hurried is a workforce whose jobs are one replication each.
type hurried struct{ *experiment.Local }

func (hurried) Span() time.Duration { return 0 }

// The race detector makes a sync.Pool drop a quarter of what it is given.
func TestJobsLeaveLittleGarbage(t *testing.T) {
	const reps, bytesAMetric = 1000, 24
	study := paired(t, "params: {n: 1}\nagents: {desk: {count: 50, resources: {clerk: n}}}", "n=1")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run(t, study, experiment.Options{Reps: reps, Workforce: hurried{experiment.NewLocal(study, 1, nil)}})
	runtime.ReadMemStats(&after)
	require.Less(t, int(after.TotalAlloc-before.TotalAlloc), reps*len(study.Cases[0].Model.Metrics())*bytesAMetric/2)
}

func TestAWorkerDoesNotKeepASimulationForEachOfManyCases(t *testing.T) {
	one := load(t, "agents: {desk: {count: 100, resources: {clerk: 1}}}")
	enough := 200_000/len(one.Model.Metrics()) + 1
	heldFor := func(cases int) int {
		local := experiment.NewLocal(&experiment.Study{Cases: slices.Repeat([]experiment.Case{one}, cases)}, 1, nil)
		for c := range cases {
			_, err := local.Do(t.Context(), experiment.Job{Reps: 1, Case: c, Cases: 1})
			require.NoError(t, err)
		}
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		runtime.KeepAlive(local)
		return int(memory.HeapAlloc)
	}
	assert.Less(t, heldFor(4*enough), 2*heldFor(enough))
}

func TestAnAbsurdNumberOfThreadsIsCutDown(t *testing.T) {
	assert.Equal(t, max(64, runtime.GOMAXPROCS(0)), experiment.NewLocal(&experiment.Study{}, 100_000_000, nil).Slots(1<<40))
}
