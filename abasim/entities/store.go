package entities

import (
	"math"

	"abasim.example/abasim/mailbox"
)

// Store is a queue of entities. Its Signal changes with its size.
type Store struct {
	Signal
	Path string
	// Of, if set, is the only type that it takes.
	Of *Type
	// Order, if set, ranks an entity once, as the subject, when it is put. The smallest is taken first.
	Order  func(Solver) float64
	Source mailbox.Source

	layout                 *Layout
	number                 uint32
	capacity               func(Solver) float64
	items, takers, putters uint32
	put, taken             Count
	wait                   Tally
	size                   Level
}

// Store declares a queue of entities, first in, first out and without a limit.
func (o *Owner) Store(name string) *Store {
	l := o.Layout
	owner := Owned{o.PathTo(name), StoreOwner}
	s := &Store{
		Path: owner.Path, layout: l, number: uint32(len(l.Stores)), items: l.newLine(), takers: l.newLine(), putters: l.newLine(),
		put: l.Count(owner, "put"), taken: l.Count(owner, "taken"), wait: l.Duration(owner, "wait"), size: l.Level(owner, "size"),
	}
	l.Stores = append(l.Stores, s)
	return s
}

// Limit gives the store a capacity, which follows what it reads. Only a manager can then put, and it waits for room.
func (s *Store) Limit(capacity func(Solver) float64, reads Reads) *Store {
	s.capacity = capacity
	s.layout.settleOn(reads, s)
	return s
}

// Taking is a place in a model that takes from a store.
type Taking struct {
	// Key, if set, works out all that `where` reads of the taker. Takers with the same Key then skip the entities that
	// an earlier one has turned down, so everything else that `where` reads must signal each change.
	Key func(Solver) mailbox.Value

	store  *Store
	where  func(Solver) bool
	number uint32
}

// Taking declares a place that takes from a store. where may be nil; each entity is its Candidate in turn.
func (o *Owner) Taking(s *Store, where func(Solver) bool, reads Reads) *Taking {
	l := o.Layout
	t := &Taking{store: s, where: where, number: uint32(len(l.takings))}
	l.takings = append(l.takings, t)
	l.settleOn(reads, rematch{s})
	return t
}

// Size returns the number of entities in a store.
func (c View) Size(s *Store) int { return int(c.w.lines.At(s.items).Len) }

// Put adds an entity to a store that has no capacity.
func (c Effector) Put(s *Store, e mailbox.Entity) {
	if s.capacity != nil {
		mailbox.Failf("%s has a capacity, so only a manager can put into it", s.Path)
	}
	c.w.Put(s, e, mailbox.Never)
}

// Put makes the running token add an entity to a store, and wait for room if it must.
func (w *World) Put(s *Store, e mailbox.Entity, timeout mailbox.Time) mailbox.Next {
	if c := (View{w}); e == mailbox.Nobody {
		mailbox.Failf("there is no subject to put into %s; give the step `new` or `about`", s.Path)
	} else if s.Of != nil && c.TypeOf(e) != s.Of {
		mailbox.Failf("%s is a store of %s, so cannot take %s", s.Path, s.Of.Name, c.Name(e))
	}
	if !w.hasRoom(s) {
		id, _ := w.newTicket(wantsRoom, s.number, e)
		w.joinLine(s.putters, id)
		return w.wait(id, timeout)
	}
	w.Unsettle()
	w.stow(s, e)
	w.Settle()
	return w.Cur.At
}

func (w *World) hasRoom(s *Store) bool {
	return s.capacity == nil || w.lines.At(s.items).Len < wholeCapacity(s.capacity(w.solver()), s.Path, s.Source)
}

// stow adds an entity, and hands it to the first taker that it suits. Settling must be put off.
func (w *World) stow(s *Store, e mailbox.Entity) {
	w.Keep(e)
	var key float64
	if s.Order != nil {
		if key = About(w.solver(), e, s.Order); math.IsNaN(key) {
			panic(s.Source.Fault("the order of %s in %s is no number", View{w}.Name(e), s.Path))
		}
	}
	item, t := w.newTicket(stored, s.number, e)
	t.Key = key
	w.joinLine(s.items, item)
	w.Add(s.put, 1)
	w.Shift(s.size, 1)
	w.tell(mailbox.Queued, s.Path, t)
	for taker := w.lines.At(s.takers).Head; taker != 0; taker = w.tickets.At(taker).Next {
		if t := w.tickets.At(taker); w.wanted(w.Layout.takings[t.Site], t.stance(0), item) {
			w.handOver(s, item, taker)
			return
		}
	}
	w.Changed(&s.Signal)
}

func (w *World) wanted(taking *Taking, by stance, item uint32) bool {
	if taking.where == nil {
		return true
	}
	by.other = View{w}.Ref(w.tickets.At(item).Subject)
	own := w.assume(by)
	wanted := taking.where(w.solver())
	w.assume(own)
	return wanted
}

// unstow takes an entity out. The store's reference to it passes to the caller.
func (w *World) unstow(s *Store, item uint32) mailbox.Entity {
	t := w.tickets.At(item)
	e := t.Subject
	w.Add(s.taken, 1)
	w.Observe(s.wait, float64(w.Now-t.Since))
	w.Shift(s.size, -1)
	w.tell(mailbox.Released, s.Path, t)
	w.discard(item)
	if s.capacity != nil {
		w.unsettle(s)
	}
	w.Changed(&s.Signal)
	return e
}

func (w *World) handOver(s *Store, item, taker uint32) {
	token := w.tickets.At(taker).Token
	w.discard(taker)
	w.Post(mailbox.Wake, token, View{w}.Ref(w.tickets.At(item).Subject))
	w.unstow(s, item)
}

// Take makes the running token wait for an entity of a store, which is its answer.
func (w *World) Take(taking *Taking, about mailbox.Entity, timeout mailbox.Time) mailbox.Next {
	item := w.firstWanted(taking, stance{subject: about, frame: w.Cur.Frame, here: w.Cur.Here})
	if item == 0 {
		id, _ := w.newTicket(wantsEntity, taking.number, about)
		w.joinLine(taking.store.takers, id)
		return w.wait(id, timeout)
	}
	w.Unsettle()
	e := w.unstow(taking.store, item)
	w.Settle()
	w.Carrying = View{w}.Ref(e)
	w.Adopt(e)
	return w.Cur.At
}

// serve lets in those that wait for room.
func (s *Store) serve(w *World) {
	for w.lines.At(s.putters).Head != 0 && w.hasRoom(s) {
		putter := w.lines.At(s.putters).Head
		t := w.tickets.At(putter)
		w.wake(t.Token, mailbox.True)
		w.stow(s, t.Subject)
		w.discard(putter)
	}
}

// rematch offers a store's entities to its takers again, after a change to what their `where` reads.
type rematch struct{ *Store }

func (s rematch) serve(w *World) {
	delete(w.searched, s.Store)
	for taker := w.lines.At(s.takers).Head; taker != 0 && w.lines.At(s.items).Head != 0; {
		t := w.tickets.At(taker)
		behind := t.Next
		if item := w.firstWanted(w.Layout.takings[t.Site], t.stance(0)); item != 0 {
			w.handOver(s.Store, item, taker)
		}
		taker = behind
	}
}
