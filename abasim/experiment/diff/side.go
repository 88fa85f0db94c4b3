package diff

import (
	"context"
	"hash/maphash"
	"iter"

	"abasim.example/abasim"
	"abasim.example/abasim/mailbox"
)

// textSeed differs between processes, which changes hashes but no comparison.
var textSeed = maphash.MakeSeed()

func hashText(text string) uint64 { return maphash.String(textSeed, text) }

// side is one of the two runs, with what is still needed of its events in the latest window of time.
type side struct {
	*abasim.Simulation
	agents []uint64 // the hash of each one's path
	events []event
	// recorded counts all of the window's events.
	recorded int
	// pause is called when there are that many events.
	pauseAt int
	pause   func()
	// originals has the keys of living entities, for their copies in other partitions.
	originals map[Entity]uint64
}

func newSide(m *abasim.Model) *side {
	s := &side{Simulation: m.NewSimulation(), originals: map[Entity]uint64{}}
	for _, a := range m.Agents {
		s.agents = append(s.agents, hashText(a.Path))
	}
	return s
}

func (s *side) begin(seed, replication uint64) error {
	if err := s.Reset(seed, replication); err != nil {
		return err
	}
	for _, p := range s.Partitions {
		p.Observe((&recorder{s, p}).observe)
	}
	return nil
}

// next returns the run's next instant, or Never if it is over.
func (s *side) next() (abasim.Time, error) {
	next, err := s.Next(s.Model.Until)
	if err != nil || s.Done() || next >= s.Model.Until {
		return abasim.Never, err
	}
	return next, nil
}

// stretchEvents is how many events a run records before they are thinned out.
const stretchEvents = 2 * windowEvents

// advance replaces the events with those of the next window. It yields after each stretch of them, also within an
// instant, and in the end any error.
func (s *side) advance(ctx context.Context, limit abasim.Time) iter.Seq[error] {
	return func(yield func(error) bool) {
		s.events, s.recorded, s.pauseAt = s.events[:0], 0, stretchEvents
		s.pause = func() {
			yield(nil)
			s.pauseAt = len(s.events) + max(stretchEvents, len(s.events)/2)
		}
		err := s.RunUntil(ctx, limit)
		if s.pauseAt = 0; err != nil {
			yield(err)
		} else if len(s.Partitions) > 1 {
			s.identifyCopies()
		}
	}
}

func (s *side) record(e event) {
	if s.events, s.recorded = append(s.events, e), s.recorded+1; len(s.events) == s.pauseAt {
		s.pause()
	}
}

// drop forgets some events, but none that identifies an entity.
func (s *side) drop(picks func(at int, e *event) bool) {
	kept := s.events[:0]
	for at := range s.events {
		if e := &s.events[at]; e.identifies() || !picks(at, e) {
			kept = append(kept, *e)
		}
	}
	s.events = kept
}

// identifyCopies gives the events of a read-only copy to its original.
func (s *side) identifyCopies() {
	var copies, ends []*event
	for e := range s.all() {
		switch {
		case e.isCopy:
			copies = append(copies, e)
		case e.verb == mailbox.Created:
			s.originals[e.subject()] = e.key
		case e.verb == mailbox.Ended:
			ends = append(ends, e)
		}
	}
	for _, e := range copies {
		if key, ok := s.originals[e.subject()]; ok {
			e.key = key
		}
	}
	for _, e := range ends {
		delete(s.originals, e.subject())
	}
}

func (s *side) all() iter.Seq[*event] {
	return func(yield func(*event) bool) {
		for i := range s.events {
			if !yield(&s.events[i]) {
				return
			}
		}
	}
}
