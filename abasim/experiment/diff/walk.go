package diff

import (
	"cmp"
	"context"
	"iter"

	"abasim.example/abasim"
	"abasim.example/abasim/experiment"
	"abasim.example/abasim/parallel"
)

// windowEvents is the size that windows aim at: small enough for the processor's cache.
const windowEvents = 1 << 12

// walker takes the two runs of a pair along in step.
type walker struct {
	Pair
	sides [2]*side
	pool  *parallel.Pool
}

// walk takes both runs to their ends. It calls thin whenever one pauses in a crowded window, and look after each window.
func (p Pair) walk(ctx context.Context, thin func([2]*side), look func([2]*side) error) ([2]*side, error) {
	w := walker{p, [2]*side{newSide(p.Base), newSide(p.Changed)}, parallel.NewPool(min(p.Threads, 2))}
	defer w.pool.Close()
	if err := w.both(ctx, func(_ int, s *side) error { return s.begin(p.Seed, p.Replication) }); err != nil {
		return w.sides, err
	}
	for window := abasim.Millisecond; ; window = w.nextWindow(window) {
		next, err := w.nextInstant(ctx)
		if err != nil {
			return w.sides, err
		} else if next == abasim.Never {
			return w.sides, w.both(ctx, func(_ int, s *side) error { return s.Run(ctx) })
		}
		limit := next + min(window, abasim.Never-next)
		if err := w.advance(ctx, limit, thin); err != nil {
			return w.sides, err
		}
		if err := cmp.Or(look(w.sides), context.Cause(ctx)); err != nil {
			return w.sides, err
		}
		if p.Progress != nil {
			p.Progress(limit)
		}
	}
}

func (w *walker) nextInstant(ctx context.Context) (abasim.Time, error) {
	var next [2]abasim.Time
	err := w.both(ctx, func(i int, s *side) (err error) {
		next[i], err = s.next()
		return err
	})
	return min(next[0], next[1]), err
}

// nextWindow adapts the length of the last one to how many events it had.
func (w *walker) nextWindow(last abasim.Time) abasim.Time {
	if max(w.sides[0].recorded, w.sides[1].recorded) > windowEvents+64*len(w.sides[0].Partitions) {
		return max(1, last/2)
	}
	return min(last+last/4+1, 1<<50)
}

// advance takes both sides through a window, stretch by stretch. Even after an error it waits for both.
func (w *walker) advance(ctx context.Context, limit abasim.Time, thin func([2]*side)) (err error) {
	var resume [2]func() (error, bool)
	for i, s := range w.sides {
		resume[i], _ = iter.Pull(s.advance(ctx, limit))
	}
	for {
		var paused [2]bool
		err = cmp.Or(err, w.both(ctx, func(i int, _ *side) (err error) {
			err, paused[i] = resume[i]()
			return err
		}))
		if !paused[0] && !paused[1] {
			return err
		}
		thin(w.sides)
	}
}

// both does the same to both sides at once.
func (w *walker) both(ctx context.Context, work func(i int, s *side) error) error {
	var errs [2]error
	w.pool.Spread(2, func(i int) { errs[i] = work(i, w.sides[i]) })
	for i, err := range errs {
		if err != nil {
			return cmp.Or(context.Cause(ctx), error(&experiment.Failure{Case: i, Replication: w.Replication, Err: err}))
		}
	}
	return nil
}
