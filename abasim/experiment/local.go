package experiment

import (
	"context"
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"time"

	"abasim.example/abasim/parallel"
)

// Workforce does the jobs of one study.
type Workforce interface {
	// Slots says how many jobs should be under way, when that many runs are yet to finish. It may change.
	Slots(runs uint64) int
	// Span is how long a job should take, so that handing it out costs little.
	Span() time.Duration
	// Do does a job, and returns soon after ctx ends. Many goroutines call it at once.
	Do(ctx context.Context, job Job) (*Outcome, error)
}

// largeHeap is the memory past which a model with partitions is run once at a time, and not once a core.
const largeHeap = 512 << 20

// Local is the workforce of this process's cores. They share out the replications or, if those are too few or too
// large, the partitions of each.
type Local struct {
	study       *Study
	threads     int
	drive       Drive
	partitioned bool

	mutex    sync.Mutex
	idle     []*worker
	workers  int
	large    bool // or not known to be small
	together bool // all threads work on one run
}

// NewLocal makes a workforce of that many threads, or with 0 of all cores. drive may be nil.
func NewLocal(s *Study, threads int, drive Drive) *Local {
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	partitioned := slices.ContainsFunc(s.Cases, func(c Case) bool { return c.Model.Partitions() > 1 })
	return &Local{study: s, threads: parallel.Threads(threads), drive: drive, partitioned: partitioned, large: true}
}

// Slots implements Workforce.
func (l *Local) Slots(runs uint64) int {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.together = l.partitioned && (l.large || runs < uint64(l.threads)); l.together {
		return 1
	}
	return l.threads
}

// Span implements Workforce.
func (l *Local) Span() time.Duration { return 50 * time.Millisecond }

// Do implements Workforce.
func (l *Local) Do(ctx context.Context, job Job) (*Outcome, error) {
	w, together := l.hire()
	defer l.release(w)
	if w.spread = nil; together {
		pool := parallel.NewPool(l.threads)
		defer pool.Close()
		w.spread = pool.Spread
	}
	return w.do(ctx, job)
}

func (l *Local) hire() (w *worker, together bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if n := len(l.idle); n > 0 {
		w, l.idle = l.idle[n-1], l.idle[:n-1]
	} else {
		w = newWorker(l.study, l.drive)
		l.workers++
	}
	return w, l.together
}

func (l *Local) release(w *worker) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.idle = append(l.idle, w)
	if l.partitioned && l.workers == 1 {
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(heap)
		l.large = heap[0].Value.Uint64() > largeHeap
	}
}
