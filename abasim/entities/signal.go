package entities

import (
	"slices"

	"abasim.example/abasim/mailbox"
)

// Signal stands for something that a condition or a capacity can read. Variables, fields, resources, stores,
// schedules, state machines, assistants and loads each have one.
type Signal struct {
	// watch is that of the first partition to read it. Any others are in their layouts.
	watch                     *watch
	watched, watchedOnSubject bool
}

// Watched reports whether any condition or capacity reads the signal.
func (s *Signal) Watched() bool { return s.watched }

// Reads says what a condition reads, so that it is tested again when that changes.
type Reads struct {
	Signals []*Signal
	// OfSubject are the fields and states that an `await` reads of its own subject, and of no other entity.
	OfSubject []*Signal
	// Private says that it reads the subject or a local, and so can hold for one waiter and not for the next.
	Private bool
}

// watch is all in one partition that reads a signal.
type watch struct {
	layout *Layout
	number uint32
	// lines are those of conditions. The first lies in firstLine, which spares a cache miss.
	firstLine  [1]uint32
	lines      []uint32
	capacities []*Resource
	settlers   []settler
}

// watchIn returns what reads a watched signal in a partition, or nil.
func (s *Signal) watchIn(l *Layout) *watch {
	if s.watch.layout == l {
		return s.watch
	}
	return l.watchOf[s]
}

func (l *Layout) watch(signals []*Signal, add func(*watch)) {
	for i, s := range signals {
		if slices.Contains(signals[:i], s) {
			continue
		}
		if s.watch == nil {
			s.watch, s.watched = l.newWatch(), true
		} else if s.watchIn(l) == nil {
			l.watchOf[s] = l.newWatch()
		}
		add(s.watchIn(l))
	}
}

func (l *Layout) newWatch() *watch {
	w := &watch{layout: l, number: uint32(len(l.watches))}
	w.lines, l.watches = w.firstLine[:0], append(l.watches, w)
	return w
}

func (l *Layout) settleOn(reads Reads, s settler) {
	l.watch(slices.Concat(reads.Signals, reads.OfSubject), func(w *watch) { w.settlers = append(w.settlers, s) })
}

// Changed tells whatever reads a signal that it has changed.
func (w *World) Changed(s *Signal) {
	if s.watched {
		w.signal(s)
	}
}

func (w *World) signal(s *Signal) {
	watch := s.watchIn(w.Layout)
	if watch == nil {
		return
	}
	if !*w.sweeps.At(watch.number) && slices.ContainsFunc(watch.lines, w.awaited) {
		*w.sweeps.Edit(watch.number) = true
		w.Post(mailbox.Sweep, 0, mailbox.Value(watch.number))
	}
	w.Unsettle()
	for _, r := range watch.capacities {
		w.recount(r)
	}
	for _, s := range watch.settlers {
		w.unsettle(s)
	}
	w.Settle()
}

func (w *World) changedAbout(e mailbox.Entity, s *Signal) {
	if s.watchedOnSubject && w.lifeOf(e).Tickets != 0 {
		w.Post(mailbox.Sweep, 0, View{w}.Ref(e))
	}
	w.Changed(s)
}

// settler is a resource or store whose line may be able to move.
type settler interface{ serve(*World) }

func (w *World) unsettle(s settler) {
	const recent = 8
	if !slices.Contains(w.unsettled[max(0, len(w.unsettled)-recent):], s) {
		w.unsettled = append(w.unsettled, s)
	}
}

// Unsettle puts off moving any line until Settle, so that several changes count as one.
func (w *World) Unsettle() { w.unsettles++ }

// Settle ends an Unsettle.
func (w *World) Settle() {
	w.unsettles--
	w.settle()
}

func (w *World) settle() {
	if len(w.unsettled) > 0 && w.unsettles == 0 {
		w.serveUnsettled()
	}
}

func (w *World) serveUnsettled() {
	w.unsettles++
	for i := 0; i < len(w.unsettled); i++ {
		if i > 0 {
			w.Turn()
		}
		s := w.unsettled[i]
		w.unsettled[i] = nil
		s.serve(w)
	}
	w.unsettled = w.unsettled[:0]
	w.unsettles--
}
