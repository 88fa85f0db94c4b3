package cli

import (
	"context"
	"errors"
	"time"

	"abasim.example/abasim"
)

// single is one replication, run in slices of simulated time for its watchers.
type single struct {
	*abasim.Simulation
	watchers []*Watcher
	progress *progressBar
	// until is where it ends or pauses.
	until abasim.Time
	// inKernel is the wall time spent in RunUntil.
	inKernel time.Duration
}

// run goes on to its until. If ctx ends first, all partitions are left at one time.
func (s *single) run(ctx context.Context) error {
	for {
		limit, err := s.endOfSlice()
		if err != nil {
			return err
		}
		if err = s.advance(ctx, limit); interrupted(ctx, err) {
			if err := s.Align(); err != nil {
				return err
			}
		} else if err != nil {
			return err
		}
		for _, w := range s.watchers {
			if w.Pause != nil {
				if err := w.Pause(); err != nil {
					return err
				}
			}
		}
		if err != nil || s.Reached >= s.until {
			return err
		}
		if s.Done() {
			_, err = s.Next(s.Model.Until)
			return err
		}
	}
}

// endOfSlice skips time in which nothing happens, and ends slices at whole multiples of each watcher's Every.
func (s *single) endOfSlice() (abasim.Time, error) {
	limit := s.until
	for _, w := range s.watchers {
		if w.Every > 0 {
			next, err := s.Next(limit)
			if err != nil {
				return 0, err
			}
			if start := next - next%w.Every; next < limit && w.Every < limit-start {
				limit = start + w.Every
			}
		}
	}
	return limit, nil
}

// advance runs up to a limit, and on a terminal stops now and then to show progress.
func (s *single) advance(ctx context.Context, limit abasim.Time) error {
	defer func(began time.Time) { s.inKernel += time.Since(began) }(time.Now())
	if s.progress.out == nil {
		return s.RunUntil(ctx, limit)
	}
	for {
		spell, stop := context.WithTimeout(ctx, progressEvery)
		err := s.RunUntil(spell, limit)
		stop()
		s.progress.reached(s.Reached, s.until)
		if ctx.Err() != nil && interrupted(spell, err) {
			return context.Cause(ctx)
		} else if !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
	}
}

// end tells every watcher that the run is over, and adds their errors to the run's.
func (s *single) end(cause error) error {
	var errs []error
	for _, w := range s.watchers {
		if w.End != nil {
			errs = append(errs, w.End(cause))
		}
	}
	return errors.Join(errs...)
}

// interrupted reports whether err is the end of ctx.
func interrupted(ctx context.Context, err error) bool {
	return ctx.Err() != nil && (errors.Is(err, context.Cause(ctx)) || errors.Is(err, ctx.Err()))
}
