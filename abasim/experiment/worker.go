package experiment

import (
	"context"
	"time"

	"abasim.example/abasim"
)

// Job is a block of replications of all cases, or one replication of some cases.
type Job struct {
	// First counts from the design's first replication. Reps is a power of two that divides it.
	First, Reps uint64
	// Case is the first of the job's Cases.
	Case, Cases int
}

// Outcome is a finished job.
type Outcome struct {
	Job
	// Sums has one for each of the job's cases.
	Sums []Sum
	// Busy is how long the job took, and Running how much of that the kernel ran, without setting up and reading.
	Busy, Running time.Duration
}

// Drive takes a simulation that has just been reset to its end. It is the place to attach observers.
type Drive func(ctx context.Context, s *abasim.Simulation, replication uint64) error

// worker does a study's jobs, one at a time, and uses its memory again.
type worker struct {
	// spread, if set, shares out the partitions of a run.
	spread func(n int, work func(partition int))
	// drive, if set, stands in for Simulation.Run.
	drive Drive

	study       *Study
	pairing     *pairing
	simulations []*abasim.Simulation
	kept        int // the metrics of all those, as a measure of their size
	results     abasim.Results
	tree        tree
	began       time.Time
	running     time.Duration
	latest      int           // the case that ran last
	took        time.Duration // by that run
}

// longRun is the time past which a run may have taken much memory, and setting up anew costs little beside it.
const longRun = 5 * time.Millisecond

// mostKept bounds a worker's simulations to some 20 MB, however many cases a study has.
const mostKept = 200_000

func newWorker(s *Study, drive Drive) *worker {
	return &worker{study: s, drive: drive, pairing: newPairing(s), simulations: make([]*abasim.Simulation, len(s.Cases))}
}

// do does a job. The error is a *Failure, or ctx's.
func (w *worker) do(ctx context.Context, job Job) (*Outcome, error) {
	w.began, w.running = time.Now(), 0
	sums, err := w.sum(ctx, job)
	if err != nil {
		return nil, err
	}
	return &Outcome{job, sums, time.Since(w.began), w.running}, nil
}

func (w *worker) sum(ctx context.Context, job Job) ([]Sum, error) {
	w.tree = tree{stack: w.tree.stack[:0]}
	for position := job.First; position < job.First+job.Reps; position++ {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		runs := w.tree.spare(job.Cases)
		for i := range runs {
			if err := w.run(ctx, job.Case+i, w.study.First+position, &runs[i]); err != nil {
				return nil, err
			}
		}
		if job.Cases == len(w.study.Cases) {
			w.pairing.complete(runs)
		}
		w.tree.push(runs)
	}
	return w.tree.total(spentBlock(job.Cases)), nil
}

func (w *worker) run(ctx context.Context, c int, replication uint64, into *Sum) error {
	err := w.simulate(ctx, w.simulation(c), w.study.Seed+w.study.Cases[c].SeedOffset, replication)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return &Failure{c, replication, err}
	}
	into.setRun(&w.results)
	return nil
}

// simulation returns one for a case, and lets go of that of the case before if it is too large to keep.
func (w *worker) simulation(c int) *abasim.Simulation {
	size := func(c int) int { return len(w.study.Cases[c].Model.Metrics()) }
	if c != w.latest && w.simulations[w.latest] != nil && (w.took > longRun || w.kept > mostKept) {
		w.simulations[w.latest], w.kept = nil, w.kept-size(w.latest)
	}
	if w.latest = c; w.simulations[c] == nil {
		w.simulations[c], w.kept = w.study.Cases[c].Model.NewSimulation(), w.kept+size(c)
	}
	return w.simulations[c]
}

func (w *worker) simulate(ctx context.Context, s *abasim.Simulation, seed, replication uint64) (err error) {
	s.Spread = w.spread
	if err := s.Reset(seed, replication); err != nil {
		return err
	}
	start := time.Since(w.began)
	if w.drive != nil {
		err = w.drive(ctx, s, replication)
	} else {
		err = s.Run(ctx)
	}
	w.took = time.Since(w.began) - start
	if w.running += w.took; err != nil {
		return err
	}
	return s.Read(&w.results)
}
