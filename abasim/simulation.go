package abasim

import (
	"context"
	"errors"
	"math"
	"slices"

	"abasim.example/abasim/entities/random"

	"abasim.example/abasim/mailbox"
)

// Simulation is the state of one run of a model. Reset makes it another, and uses its memory again.
type Simulation struct {
	Model      *Model
	Partitions []*Partition
	// Spread, if set, does work for each of n partitions, on any threads, and returns when all is done.
	Spread func(n int, work func(partition int))
	// Protocol, if set, stands in for a window: it works through all instants from the earliest up to some time, which is
	// no later than the limit. It leaves every envelope in its inbox.
	Protocol func(earliest, limit Time) error
	// Elsewhere, if set, says that the Protocol runs the partitions in other processes, and returns their next instant.
	// Those here only take in their outputs and statistics.
	Elsewhere func() Time
	// Windows counts those in which the partitions have taken turns.
	Windows uint64
	// Reached is the time before which every instant has been run.
	Reached Time

	errs    []error
	reading reading
}

// NewSimulation makes the state for runs of this model. Reset it before use.
func (m *Model) NewSimulation() *Simulation {
	s := &Simulation{Model: m, errs: make([]error, m.Partitions())}
	for i := range m.Partitions() {
		s.Partitions = append(s.Partitions, m.NewPartition(i))
	}
	return s
}

// Run runs the first replication of a seed to its end, on the calling goroutine.
func (m *Model) Run(ctx context.Context, seed uint64) (*Results, error) {
	s := m.NewSimulation()
	if err := s.Reset(seed, 0); err != nil {
		return nil, err
	}
	if err := s.Run(ctx); err != nil {
		return nil, err
	}
	results := new(Results)
	return results, s.Read(results)
}

// Reset begins a run, and does the model's setting up. Replications count from 0.
func (s *Simulation) Reset(seed, replication uint64) error {
	s.Reached, s.Windows = 0, 0
	if len(s.Partitions) == 1 {
		return s.Partitions[0].Reset(seed, replication)
	}
	return s.each(func(p *Partition) error { return p.Reset(seed, replication) })
}

// Revise says that the run's state came from a model with other values. Where it stands, it then gets an instant at
// which capacities, conditions, schedules and flows take the new ones. A run that has not begun is set up anew.
func (s *Simulation) Revise() error {
	if !slices.ContainsFunc(s.Partitions, func(p *Partition) bool { return p.runtime.Instant >= 0 }) {
		return s.Reset(s.Partitions[0].runtime.Seed, s.Partitions[0].runtime.Replication)
	}
	for _, p := range s.Partitions {
		p.runtime.Revision = max(s.Reached, p.Settled(), p.runtime.Instant+1)
	}
	return nil
}

// Redraw makes all draws from now on others than they would have been. They depend on n, so that runs with the same n
// share their random numbers. What is drawn already, such as the end of a pending hold, stays.
func (s *Simulation) Redraw(n uint64) {
	for _, p := range s.Partitions {
		p.runtime.Salt = random.Mix(p.runtime.Salt^random.Name("redraw"), n)
		p.runtime.Resume()
	}
}

// Run goes on to the model's end.
func (s *Simulation) Run(ctx context.Context) error { return s.RunUntil(ctx, Never) }

// RunUntil works through all instants before a limit. If ctx ends first it returns ctx's error, and can be called
// again. Partitions take turns in windows that are no longer than the least delay between them.
func (s *Simulation) RunUntil(ctx context.Context, limit Time) error {
	if err := s.runUntil(ctx, min(limit, s.Model.Until)); err != nil {
		return err
	}
	return s.showFlows()
}

func (s *Simulation) runUntil(ctx context.Context, limit Time) error {
	if len(s.Partitions) == 1 {
		p := s.Partitions[0]
		err := p.RunUntil(ctx, limit)
		if err != nil {
			limit = p.Settled() + 1
		}
		s.Reached = max(s.Reached, limit)
		return err
	}
	lookahead := s.Model.Lookahead()
	for {
		next, err := s.Next(limit)
		if err != nil {
			return err
		}
		if s.Reached = max(s.Reached, min(next, limit)); next >= limit {
			return nil
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if s.Protocol != nil {
			err = s.Protocol(next, limit)
		} else {
			err = s.runWindow(ctx, next+min(lookahead, limit-next))
		}
		if err != nil {
			return err
		}
	}
}

func (s *Simulation) runWindow(ctx context.Context, end Time) error {
	err := s.each(func(p *Partition) error {
		p.runtime.UseParcels()
		return p.RunUntil(ctx, end)
	})
	for _, p := range s.Partitions {
		p.runtime.DeliverParcels(func(to int32) *mailbox.Inbox { return &s.Partitions[to].runtime.Inbox })
	}
	s.Windows++
	return err
}

// Align brings all partitions to one time, after RunUntil was cut short. It runs no further than it must.
func (s *Simulation) Align() error {
	latest := s.Reached - 1
	for _, p := range s.Partitions {
		latest = max(latest, p.runtime.Instant)
	}
	return s.RunUntil(context.Background(), latest+1)
}

// Next moves all envelopes to their inboxes, and returns the next instant of any partition. If that is not before
// the limit, it may return any time that is not.
func (s *Simulation) Next(limit Time) (Time, error) {
	if s.Elsewhere != nil {
		return s.Elsewhere(), nil
	}
	for _, p := range s.Partitions {
		for _, e := range p.runtime.Outbox {
			s.Partitions[e.To].runtime.Inbox.Add(e)
		}
		clear(p.runtime.Outbox)
		p.runtime.Outbox = p.runtime.Outbox[:0]
	}
	earliest := Never
	for _, p := range s.Partitions {
		next, err := p.Next(min(limit, earliest))
		if err != nil {
			return 0, err
		}
		earliest = min(earliest, next)
	}
	return earliest, nil
}

// Done reports whether the run has reached its end.
func (s *Simulation) Done() bool {
	next, err := s.Next(s.Model.Until)
	return err != nil || s.Reached >= s.Model.Until || next == Never && (s.Model.Until == Never || s.Partitions[0].runtime.Stopped)
}

// Now returns the time up to which statistics run: the model's end, where it stopped or ran dry, or where it pauses.
func (s *Simulation) Now() Time {
	if s.Model.Until == Never && s.Done() || s.Partitions[0].runtime.Stopped {
		var last Time
		for _, p := range s.Partitions {
			last = max(last, p.runtime.Now)
		}
		return last
	}
	return s.Reached
}

// each does work for all partitions. Of several errors it returns the earliest, so the same on any number of threads.
func (s *Simulation) each(work func(*Partition) error) error {
	one := func(i int) { s.errs[i] = work(s.Partitions[i]) }
	if s.Spread != nil {
		s.Spread(len(s.Partitions), one)
	} else {
		for i := range s.Partitions {
			one(i)
		}
	}
	var first error
	earliest := Time(math.MaxInt64)
	for _, err := range s.errs {
		if failure, ok := errors.AsType[*RunError](err); ok && failure.At < earliest {
			first, earliest = err, failure.At
		} else if first == nil {
			first = err
		}
	}
	return first
}

// Messages returns how many messages have been sent.
func (s *Simulation) Messages() (n uint64) {
	for _, p := range s.Partitions {
		n += p.runtime.Messages
	}
	return n
}

// Holds returns how many holds have been delivered.
func (s *Simulation) Holds() (n uint64) {
	for _, p := range s.Partitions {
		n += p.runtime.Holds
	}
	return n
}
