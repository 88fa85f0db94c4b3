package abasim

import (
	"context"

	"abasim.example/abasim/agents"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
)

// Partition is the state of one mailbox's part of a run. One goroutine at a time may use it. A Simulation drives all
// of a model's partitions; a synchronisation protocol can drive each by itself.
type Partition struct {
	model   *Model
	runtime *agents.Runtime
	failure *RunError

	done      <-chan struct{} // closed when the caller wants the run to pause
	cancelled bool
	untilLook int // work until the delivery loop next looks at done

	_ [64]byte // untilLook changes at every instant, and the next partition in memory may be another thread's
}

// NewPartition makes one partition, numbered from 0, which is the central one. Reset it before use.
func (m *Model) NewPartition(number int) *Partition {
	return &Partition{model: m, runtime: m.NewRuntime(number)}
}

// Number returns the partition's number.
func (p *Partition) Number() int { return int(p.runtime.Partition) }

// Runtime gives tools the partition's tables, journal, inbox and outbox. Use it between runs only.
func (p *Partition) Runtime() *agents.Runtime { return p.runtime }

// View returns a context that reads the partition: between runs, or from its observer.
func (p *Partition) View() entities.View { return p.runtime.Effector().View }

// Observe sets the function that is told of each message as it is delivered, or with nil removes it.
// Observing changes no result.
func (p *Partition) Observe(observer func(mailbox.Note)) { p.runtime.SetObserver(observer) }

// Refill empties the partition, and has fill write its tables, as from a snapshot.
func (p *Partition) Refill(seed, replication uint64, fill func(*agents.Runtime) error) (err error) {
	defer p.rescue(&err)
	p.failure = nil
	p.runtime.Reset(seed, replication)
	p.runtime.MeasuredFrom = p.model.Warmup
	return fill(p.runtime)
}

// Failed reports whether the partition's run has ended in an error.
func (p *Partition) Failed() bool { return p.failure != nil }

// Reset begins a run, and does the model's setting up. Replications count from 0.
func (p *Partition) Reset(seed, replication uint64) error {
	return p.Refill(seed, replication, func(r *agents.Runtime) error { r.SetUp(); return nil })
}

// Gauges brings the partition's statistics to a time before which it has run all instants, and reads its gauges.
func (p *Partition) Gauges(at Time) (readings []entities.Gauged, err error) {
	defer p.rescue(&err)
	if p.runtime.Flows.Active() {
		if err := p.showFlows(at); err != nil {
			return nil, err
		}
	}
	return p.runtime.Gauges(at), nil
}

// Rollback goes back to a mark of the runtime's journal, also after a failure.
func (p *Partition) Rollback(to mailbox.Mark) {
	p.failure = nil
	p.runtime.Rollback(to)
	p.runtime.Resume()
}

// Revert goes back to a copy of the runtime, also after a failure.
func (p *Partition) Revert(to *mailbox.Copy) {
	p.failure = nil
	p.runtime.Revert(to)
	p.runtime.Resume()
}

// Next returns the partition's next instant, as far as its inbox knows. While something flows it may return an earlier
// time, up to which the partition has to run before it can see further.
func (p *Partition) Next(limit Time) (next Time, err error) {
	r := p.runtime
	if !r.Flows.Active() || r.Stopped || !p.flowsKeepRunGoing() {
		return p.due(), nil
	}
	defer p.rescue(&err)
	return min(p.due(), r.Flows.Peek(min(limit, p.model.Until))), nil
}

// RunUntil works through all instants before a limit, and before the model's end. All envelopes for them must be in
// the inbox; those that it sends are left in the outbox. If ctx ends first, it returns ctx's error between two
// instants, and can be called again.
func (p *Partition) RunUntil(ctx context.Context, limit Time) (err error) {
	if p.failure != nil {
		return p.failure
	}
	defer p.rescue(&err)
	p.done, p.cancelled = ctx.Done(), false
	if p.run(min(limit, p.model.Until)); p.cancelled {
		return context.Cause(ctx)
	}
	return nil
}

// Intervene changes the partition from outside the model, in an instant of its own or as the end of the latest one.
// All instants before at must have been run, and none after it. work can change values, or make a subject and
// return a rule that gets a notice about it, with named values. It returns nil to send nothing.
func (p *Partition) Intervene(at Time, work func(entities.Effector) (*agents.Rule, Entity, []Value)) (err error) {
	if err := p.RunUntil(context.Background(), at+1); err != nil {
		return err
	}
	defer p.rescue(&err)
	r := p.runtime
	if at < p.Settled() || at >= p.model.Until {
		mailbox.Failf("cannot intervene at %v: that is past, or after the run's end", at)
	}
	if err := p.showFlows(at); err != nil {
		return err
	}
	p.moveTo(at)
	r.Cur, r.Depth = mailbox.Running{}, 0
	if rule, about, with := work(r.Effector()); rule != nil {
		r.Inject(rule, about, with)
	}
	r.Drain()
	p.endInstant()
	return nil
}
