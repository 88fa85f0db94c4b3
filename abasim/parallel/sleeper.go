package parallel

import (
	"sync/atomic"
	"time"
)

// patience is how long a thread looks for its next work before it sleeps. It must be several times what waking takes,
// which is some 70 µs: a thread that was woken is that much late, and would make the others fall asleep in turn.
const patience = 400 * time.Microsecond

// sleeper is a goroutine that waits for a condition which others make true.
type sleeper struct {
	doubt  doubt
	asleep atomic.Bool
	bell   chan struct{}
}

func newSleeper() *sleeper { return &sleeper{bell: make(chan struct{}, 1)} }

func (s *sleeper) await(ready func() bool) {
	if ready() {
		return
	}
	if s.doubt.allowsLooking() {
		found := look(ready)
		if s.doubt.learn(found); found {
			return
		}
	}
	s.asleep.Store(true)
	for !ready() {
		<-s.bell
	}
	s.asleep.Store(false)
}

func look(ready func() bool) (found bool) {
	for began := time.Now(); time.Since(began) < patience; {
		for range 64 {
			if ready() {
				return true
			}
		}
	}
	return false
}

func (s *sleeper) wake() {
	if s.asleep.Load() {
		select {
		case s.bell <- struct{}{}:
		default:
		}
	}
}

// doubt has a thread sleep at once while looking is mostly in vain, as on a busy machine, where it only keeps the
// others from their core. Each failure doubles the waits until the next try, and each success halves them.
type doubt struct{ spacing, skips int }

const widestSpacing = 256

func (d *doubt) allowsLooking() bool {
	d.skips = max(d.skips-1, 0)
	return d.skips == 0
}

func (d *doubt) learn(found bool) {
	if found {
		d.spacing /= 2
	} else {
		d.spacing = min(max(1, 2*d.spacing), widestSpacing)
		d.skips = d.spacing
	}
}
