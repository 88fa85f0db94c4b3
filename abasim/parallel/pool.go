// Package parallel runs a model's partitions on several threads or machines. Neither their number nor the protocol
// that keeps them in step changes a result.
//
// A [Pool] runs a simulation's own windows between central barriers, in shared memory. For every other protocol the
// partitions are shared out among nodes, which know each other only through a [Transport]: see [Node] and [Attach].
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Pool is a set of goroutines that share out work, round after round. Its Spread fits abasim.Simulation.Spread.
// One goroutine at a time may call it, and takes part in the work.
type Pool struct {
	round   atomic.Pointer[round]
	threads []*sleeper // the caller's is the first
	running sync.WaitGroup
}

// round is one call of Spread. One with no work closes the pool.
type round struct {
	number uint64
	work   func(int)
	claims []atomic.Uint64 // for each item, the latest round in which a thread took it
	left   atomic.Int64
}

// Threads returns how many to use of those asked for. More than there are cores gain nothing and each takes memory,
// but a few are allowed, so that a small machine can try out what a larger one would do.
func Threads(asked int) int { return max(1, min(asked, max(runtime.GOMAXPROCS(0), 64))) }

// NewPool starts a pool of that many threads, but no more than there are cores. Close it after use.
func NewPool(threads int) *Pool {
	p := &Pool{threads: make([]*sleeper, max(1, min(threads, runtime.GOMAXPROCS(0))))}
	first := &round{}
	p.round.Store(first)
	for i := range p.threads {
		p.threads[i] = newSleeper()
	}
	for thread := 1; thread < len(p.threads); thread++ {
		p.running.Go(func() { p.help(thread, first) })
	}
	return p
}

// Spread calls work for each of 0 to n-1, and returns when all calls have. An item goes to the same thread in each
// round, unless another runs out of its own.
func (p *Pool) Spread(n int, work func(item int)) {
	if len(p.threads) == 1 || n == 1 {
		for item := range n {
			work(item)
		}
		return
	}
	last := p.round.Load()
	r := &round{number: last.number + 1, work: work, claims: last.claims}
	if len(r.claims) != n {
		r.claims = make([]atomic.Uint64, n)
	}
	r.left.Store(int64(n))
	p.begin(r)
	p.takePart(0, r)
	p.threads[0].await(func() bool { return r.left.Load() == 0 })
}

// Close ends the pool's goroutines.
func (p *Pool) Close() {
	p.begin(&round{})
	p.running.Wait()
}

func (p *Pool) begin(r *round) {
	p.round.Store(r)
	for _, helper := range p.threads[1:] {
		helper.wake()
	}
}

func (p *Pool) help(thread int, last *round) {
	for {
		p.threads[thread].await(func() bool { return p.round.Load() != last })
		if last = p.round.Load(); last.work == nil {
			return
		}
		p.takePart(thread, last)
	}
}

// takePart does a thread's own items, and then whatever is left, from the far end. Its own are a run of neighbours:
// what belongs to neighbours is close in memory, and two threads would fight over the cache lines between them.
func (p *Pool) takePart(thread int, r *round) {
	var done int64
	start := func(thread int) int { return (thread*len(r.claims) + len(p.threads) - 1) / len(p.threads) }
	for item, end := start(thread), start(thread+1); item < end; item++ {
		done += r.try(item)
	}
	for item := len(r.claims) - 1; item >= 0; item-- {
		done += r.try(item)
	}
	if done > 0 && r.left.Add(-done) == 0 {
		p.threads[0].wake()
	}
}

// try does an item that no thread has taken, and returns how many it did.
func (r *round) try(item int) int64 {
	claim := &r.claims[item]
	if seen := claim.Load(); seen >= r.number || !claim.CompareAndSwap(seen, r.number) {
		return 0
	}
	r.work(item)
	return 1
}
