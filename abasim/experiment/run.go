package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"time"
)

// Options say how much of a study to run, and where.
type Options struct {
	// Reps is the number of replications, at least 1.
	Reps uint64
	// Targets, if any, add replications until they are met, or there are MaxReps: by default [UsualMaxReps].
	Targets []Target
	MaxReps uint64
	// Store, if set, gives the jobs that it has, and keeps the others as they finish.
	Store *Store
	// Workforce defaults to all cores of this process.
	Workforce Workforce
	// Progress, if set, is told on the caller's goroutine whenever more runs have finished.
	Progress func(done, planned uint64)
}

// UsualMaxReps is where a study gives up on its targets, unless told otherwise.
const UsualMaxReps = 1_000_000

// Result is what a study shows.
type Result struct {
	// Cases go with the study's.
	Cases []*Summary
	// Running is the wall time in the kernel, without setting up and reading.
	Running time.Duration
	// Reused counts the runs that came from the store.
	Reused uint64

	paired bool
}

// Run runs a study. The error of a failed replication is a *Failure. If ctx ends first, Run returns its error, and
// also the result of the replications that have finished with none missing before them, if there are any.
func Run(ctx context.Context, s *Study, o Options) (*Result, error) {
	if err := s.check(o.Targets); err != nil {
		return nil, err
	}
	if o.Workforce == nil {
		o.Workforce = NewLocal(s, 0, nil)
	}
	r := &runner{Options: o, study: s, pairing: newPairing(s), finished: make(chan *task), began: time.Now()}
	err := r.reach(ctx, max(o.Reps, 1))
	for err == nil && len(o.Targets) > 0 {
		reps := min(nextCheckpoint(o.Targets, r.result()), cmp.Or(o.MaxReps, UsualMaxReps))
		if reps <= r.tree.reps {
			break
		}
		err = r.reach(ctx, reps)
	}
	if r.tree.reps == 0 || err != nil && ctx.Err() == nil {
		return nil, err
	}
	return r.result(), err
}

func (s *Study) check(targets []Target) error {
	if len(s.Cases) == 0 {
		return errors.New("a study needs at least one case")
	}
	for i, c := range s.Cases {
		if c.Model == nil {
			return fmt.Errorf("case %d has no model", i)
		}
		for _, t := range targets {
			if !c.Has(t.Metric) {
				return fmt.Errorf("the target %v names no metric of case %d", t, i)
			}
		}
	}
	return nil
}

// runner hands out jobs in order, and sums up their outcomes in the same order.
type runner struct {
	Options
	study   *Study
	pairing *pairing
	tree    tree
	// begun has the first cases of a replication that takes several jobs.
	begun []Sum

	planned  uint64 // replications
	next     Job    // where the next job begins
	queue    []*task
	underWay int
	finished chan *task
	failed   bool

	began         time.Time
	done, reused  uint64 // runs
	busy, running time.Duration
}

// task is a job that has been handed out.
type task struct {
	outcome *Outcome
	err     error
	done    bool
}

// lead is how many jobs a slot may be ahead of the oldest unfinished one.
const lead = 64

// reach runs replications until there are that many.
func (r *runner) reach(ctx context.Context, reps uint64) error {
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		for cancel(); r.underWay > 0; {
			r.receive(<-r.finished)
		}
	}()
	look := time.NewTicker(250 * time.Millisecond) // for slots that have come
	defer look.Stop()
	for r.planned = reps; r.tree.reps < reps; {
		r.handOut(ctx)
		if !r.queue[0].done {
			select {
			case t := <-r.finished:
				r.receive(t)
			case <-look.C:
			}
		}
		for len(r.queue) > 0 && r.queue[0].done {
			if err := r.queue[0].err; err != nil {
				return err
			}
			r.sum(r.queue[0].outcome)
			r.queue[0], r.queue = nil, r.queue[1:]
		}
	}
	return nil
}

func (r *runner) handOut(ctx context.Context) {
	slots := max(1, r.Workforce.Slots(r.planned*r.cases()-r.done))
	for !r.failed && r.next.First < r.planned && r.underWay < slots && len(r.queue) < lead*slots {
		t := &task{}
		r.queue = append(r.queue, t)
		job, stored := r.Store.find(r.next, r.planned)
		if stored {
			t.outcome, t.err = r.Store.read(job)
			t.done, t.err = true, cmp.Or(t.err, context.Cause(ctx))
			r.reused += job.runs()
			r.count(job)
		} else {
			job = r.Store.trim(r.cut(slots))
			r.underWay++
			go func() {
				t.outcome, t.err = r.Workforce.Do(ctx, job)
				r.finished <- t
			}()
		}
		if r.next.Case += job.Cases; r.next.Case == len(r.study.Cases) {
			r.next = Job{First: job.First + job.Reps}
		}
	}
}

func (r *runner) cases() uint64 { return uint64(len(r.study.Cases)) }

// cut sizes the next job, by how long runs have taken so far. Towards the end jobs shrink, so that all slots end
// together.
func (r *runner) cut(slots int) Job {
	job := r.next
	left := (r.planned-job.First)*r.cases() - uint64(job.Case)
	runs := uint64(float64(r.Workforce.Span()) * float64(r.done-r.reused) / float64(r.busy+1))
	runs = max(1, min(runs, left/uint64(slots)))
	job.Reps, job.Cases = 1, int(min(runs, r.cases()-uint64(job.Case)))
	if job.Cases == len(r.study.Cases) {
		job.Reps = min(powerOfTwoIn(runs/r.cases()), 1<<min(bits.TrailingZeros64(job.First), 62))
	}
	return job
}

func powerOfTwoIn(n uint64) uint64 { return 1 << (bits.Len64(n) - 1) }

func (j Job) runs() uint64 { return j.Reps * uint64(j.Cases) }

func (r *runner) receive(t *task) {
	r.underWay--
	if t.done = true; t.err == nil {
		r.busy, r.running = r.busy+t.outcome.Busy, r.running+t.outcome.Running
		r.count(t.outcome.Job)
		if err := r.Store.write(t.outcome); err != nil {
			t.err = fmt.Errorf("no more replications can be kept, and the earlier ones are safe: %w", err)
		}
	}
	r.failed = r.failed || t.err != nil
}

func (r *runner) count(job Job) {
	if r.done += job.runs(); r.Progress != nil {
		r.Progress(r.done, r.planned*r.cases())
	}
}

func (r *runner) sum(o *Outcome) {
	if o.Cases == len(r.study.Cases) {
		r.tree.push(o.Sums)
	} else if r.begun = append(r.begun, o.Sums...); len(r.begun) == len(r.study.Cases) {
		r.pairing.complete(r.begun)
		r.tree.push(r.begun)
		r.begun = nil
	}
	r.tree.shed()
}

func (r *runner) result() *Result {
	result := &Result{Running: r.running, Reused: r.reused, paired: r.study.Paired}
	if wall := time.Since(r.began); wall < r.busy { // jobs overlapped
		result.Running = time.Duration(float64(r.running) * float64(wall) / float64(r.busy))
	}
	for c, sum := range r.tree.total(make([]Sum, len(r.study.Cases))) {
		result.Cases = append(result.Cases, &Summary{r.study.Cases[c], sum})
	}
	return result
}
