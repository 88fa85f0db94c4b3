package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"abasim.example/abasim"
	"abasim.example/abasim/live/api"
	"abasim.example/abasim/model"
	"abasim.example/abasim/outside"
	"abasim.example/abasim/parallel"
	"abasim.example/abasim/snapshot"
)

// The usual and the greatest number of a forecast's forks.
const (
	DefaultReps = 50
	MaxReps     = 10_000
)

// forked is a copy of the live run.
type forked struct {
	model      *model.Model
	simulation *abasim.Simulation
}

// withFork lets one request at a time work on a copy of the run, while that goes on.
func (d *Daemon) withFork(ctx context.Context, work func(forked) error) error {
	select {
	case d.forking <- struct{}{}:
		defer func() { <-d.forking }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	fork, err := ask(ctx, d, func() (forked, error) {
		s := d.newSimulation(d.model)
		err := snapshot.Fork(s, d.simulation)
		s.Spread = nil
		return forked{d.model, s}, err
	})
	if err != nil {
		return err
	}
	return work(fork)
}

func (d *Daemon) forecast(ctx context.Context, request api.ForecastRequest) (answer api.Forecast, err error) {
	if _, err := spanOf(d.model, request); err != nil { // before the run stands still for a copy
		return answer, err
	}
	for i := range request.Inputs {
		if err := d.do(ctx, func() error { return d.translate(&request.Inputs[i]) }); err != nil {
			return answer, err
		}
	}
	err = d.withFork(ctx, func(fork forked) (err error) {
		answer, err = Forecast(ctx, fork.model, fork.simulation, request, d.options.Workers)
		return err
	})
	return answer, err
}

// Forecast runs ahead on forks of a simulation, which is at rest and stays as it is. Fork n has the same fresh draws in
// every forecast from one state, so two that differ in an override compare like with like.
func Forecast(ctx context.Context, m *model.Model, from *abasim.Simulation, request api.ForecastRequest, workers int) (api.Forecast, error) {
	f, err := plan(m, from, request)
	if err != nil {
		return api.Forecast{}, err
	}
	futures, err := newFutures(f.model.Kernel, request.Metrics, cmp.Or(request.Reps, DefaultReps))
	if err != nil {
		return api.Forecast{}, err
	}
	pool := parallel.NewPool(workers)
	defer pool.Close()
	// Those with partitions may be large, so they share the threads and the memory of one fork.
	lanes, partitioned := parallel.Threads(workers), len(from.Partitions) > 1
	if partitioned {
		lanes = 1
	}
	var taken atomic.Int64
	errs := make([]error, futures.reps)
	pool.Spread(lanes, func(int) {
		s := f.model.Kernel.NewSimulation()
		if partitioned {
			s.Spread = pool.Spread
		}
		var results abasim.Results
		for rep := int(taken.Add(1) - 1); rep < futures.reps; rep = int(taken.Add(1) - 1) {
			if errs[rep] = f.run(ctx, s, rep, &results); errs[rep] != nil {
				taken.Store(MaxReps)
				return
			}
			futures.keep(rep, &results)
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return api.Forecast{}, f.model.Explain(err)
	}
	answer := futures.sum()
	answer.From, answer.To = seconds(from.Reached), seconds(f.window.Until)
	return answer, nil
}

// forecaster runs the forks of one forecast.
type forecaster struct {
	api.ForecastRequest
	model *model.Model
	from  *abasim.Simulation
	// window is the model with the times over which statistics run.
	window abasim.Model
}

// spanOf checks a request's size, and returns how far it looks ahead.
func spanOf(m *model.Model, request api.ForecastRequest) (abasim.Time, error) {
	if request.Reps < 0 || request.Reps > MaxReps {
		return 0, fmt.Errorf("a forecast has from 1 to %d replications, not %d", MaxReps, request.Reps)
	}
	span, err := outside.ParseSpan(m.Kernel, request.For)
	if err != nil || span == 0 {
		return 0, fmt.Errorf("say how far to look ahead, as in 4h; `%s` is no time above 0", request.For)
	}
	return span, nil
}

func plan(m *model.Model, from *abasim.Simulation, request api.ForecastRequest) (*forecaster, error) {
	span, err := spanOf(m, request)
	if err != nil {
		return nil, err
	}
	if len(request.Set) > 0 || request.Scenario != "" {
		if m.Bundle == nil {
			return nil, errors.New("a model that is declared in Go alone takes no overrides; correct its variables with an input")
		}
		if m, err = snapshot.Vary(m, model.Options{Scenario: request.Scenario, Set: request.Set}); err != nil {
			return nil, err
		}
	}
	f := &forecaster{request, m, from, *m.Kernel}
	if f.window.Until = min(from.Reached+span, m.Kernel.Until); !request.Cumulative {
		f.window.Warmup = from.Reached
	}
	return f, nil
}

func (f *forecaster) run(ctx context.Context, s *abasim.Simulation, rep int, into *abasim.Results) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	s.Model = f.model.Kernel
	if err := snapshot.Fork(s, f.from); err != nil {
		return err
	}
	s.Redraw(uint64(rep))
	for i := 0; i < len(s.Partitions) && !f.Cumulative; i++ {
		r := s.Partitions[i].Runtime()
		r.MeasuredFrom, r.Warm = s.Reached, false
	}
	if _, err := s.Next(s.Reached); err != nil {
		return err
	}
	for _, in := range f.Inputs {
		if err := outside.Deliver(f.model, s, s.Reached, in); err != nil {
			return err
		}
	}
	s.Model = &f.window
	if err := s.Run(ctx); err != nil {
		return err
	}
	return s.Read(into)
}
