package cli

import (
	"context"
	"errors"
	"time"

	"abasim.example/abasim"
	"abasim.example/abasim/experiment"
	"abasim.example/abasim/parallel"
	"abasim.example/abasim/report"
)

// replications runs those of a model, and lets watchers follow the first.
type replications struct {
	Run
	flags  *studyFlags
	loaded studyCase
	attach []Attach
	// saveTo, if set, is the file for a snapshot of the first replication.
	saveTo string
	// alone says that no study reads the results.
	alone bool
	// fetch, if set, brings the statistics of a simulation that runs elsewhere, and says where its work waits.
	fetch func() ([]abasim.Wait, error)

	progress *progressBar
	watchers []*Watcher
	outcome  report.Run
	// watching is the time that the first replication spent outside the kernel.
	watching time.Duration
	// endErr is what went wrong as the watchers ended.
	endErr error
}

var errInterrupted = errors.New("interrupted")

// run returns the outcome, or after an interruption what there is of it beside an error.
func (r *replications) run(ctx context.Context) (*report.Run, error) {
	r.begin()
	cases := []studyCase{r.loaded}
	study, err := r.flags.run(ctx, studyRun{cases, experiment.Design{First: r.Replication}, r.Model.Reps, r.drive, r.progress})
	if study != nil {
		r.outcome.Summary, r.outcome.Findings = study.Cases[0], study.Findings[0]
		r.outcome.Running = max(study.Running-r.watching, r.outcome.Running)
	}
	r.outcome.Interrupted = interrupted(ctx, err)
	failure, failed := errors.AsType[*experiment.Failure](err)
	if failed && r.Model.Reps == 1 && len(r.flags.precision) == 0 {
		err = r.Model.Explain(failure.Err)
	}
	if err = errors.Join(r.conclude(ctx, cases, err), r.endErr); failed || r.outcome.Summary == nil {
		return nil, err
	}
	return &r.outcome, err
}

func (r *replications) begin() {
	r.Model, r.progress = r.loaded.Model, r.newProgress()
	r.outcome = report.Run{Model: r.Model, Version: version(), End: r.Model.Kernel.Until}
}

// runAlone is run for one replication outside any study. prepare brings its simulation to where it goes on.
func (r *replications) runAlone(ctx context.Context, prepare func(*abasim.Simulation) error) (*report.Run, error) {
	r.begin()
	r.alone = true
	pool := parallel.NewPool(r.flags.Workers)
	defer pool.Close()
	s := r.Model.Kernel.NewSimulation()
	s.Spread = pool.Spread
	err := prepare(s)
	if err == nil {
		err = r.watch(ctx, s)
		r.progress.clear()
	}
	if r.outcome.Interrupted = interrupted(ctx, err); r.outcome.Interrupted {
		err = interruptionOf(r.Model)
	}
	if err = errors.Join(r.Model.Explain(err), r.endErr); r.outcome.Summary == nil {
		return nil, err
	}
	return &r.outcome, err
}

// drive takes a simulation that has just been set up to its end.
func (r *replications) drive(ctx context.Context, s *abasim.Simulation, replication uint64) error {
	if replication != r.Replication {
		return s.Run(ctx)
	}
	return r.watch(ctx, s)
}

// watch attaches the watchers to a simulation, and runs it from where it is.
func (r *replications) watch(ctx context.Context, s *abasim.Simulation) error {
	began, one := time.Now(), &single{Simulation: s, progress: r.progress, until: r.Model.Pause}
	outer := ctx
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	r.Simulation, r.Abort = s, abort
	err := r.attachWatchers(ctx)
	if one.watchers = r.watchers; err == nil {
		err = one.run(ctx)
	}
	var saveErr error
	if r.saveTo != "" && (err == nil || interrupted(outer, err)) {
		saveErr = r.save(s)
	}
	r.endErr = errors.Join(saveErr, one.end(err))
	if err == nil || interrupted(ctx, err) {
		err = errors.Join(err, r.noteEnd(s, err != nil || r.alone))
	}
	r.outcome.Running, r.watching = one.inKernel, time.Since(began)-one.inKernel
	return err
}

func (r *replications) attachWatchers(ctx context.Context) error {
	for _, attach := range r.attach {
		if w, err := attach(ctx, &r.Run); err != nil {
			return err
		} else if w != nil {
			r.watchers = append(r.watchers, w)
		}
	}
	return nil
}

// noteEnd keeps what only the simulation knows: where work waits and, if no study reads them, its results so far.
func (r *replications) noteEnd(s *abasim.Simulation, read bool) (err error) {
	if r.outcome.End = s.Now(); r.fetch != nil {
		if r.outcome.Waits, err = r.fetch(); err != nil {
			return err
		}
	} else if r.WantsSummary || r.WantsPage {
		r.outcome.Waits = s.Waits()
	}
	if read {
		var results abasim.Results
		if err := s.Read(&results); err != nil {
			return err
		}
		r.outcome.Summary = experiment.Summarise(&results)
	}
	return nil
}
