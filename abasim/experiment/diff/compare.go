package diff

import (
	"cmp"
	"slices"

	"abasim.example/abasim/mailbox"
)

// comparer finds, window by window, the entities that change for the first time.
type comparer struct {
	// changed has the keys that have been reported, with a bit for each run in which the entity has ended.
	changed map[uint64]uint8
	parted  bool

	// The rest is memory that is used again.
	ledgers []ledger
	places  map[uint64]int // of each key's ledger
	surplus map[uint64]int32
}

func newComparer() *comparer {
	return &comparer{changed: map[uint64]uint8{}, places: map[uint64]int{}, surplus: map[uint64]int32{}}
}

// ledger has the events of one key in a window.
type ledger struct {
	key uint64
	// known says that the entity has changed before, so that its events are left out.
	known bool
	// balance is the sum of the hashes of the base's events, less that of the other run's.
	balance   uint64
	histories histories
}

func sign(side int) int32 { return int32(1 - 2*side) }

func (c *comparer) compare(sides [2]*side) (changes []Change) {
	c.book(sides)
	for i := range c.ledgers {
		if l := &c.ledgers[i]; l.balance != 0 {
			c.changed[l.key] = 0
			changes = append(changes, l.histories.firstChange(sides))
		}
	}
	c.forgetEnded(sides)
	slices.SortStableFunc(changes, inOrderOfParting)
	return slices.DeleteFunc(changes, func(change Change) bool {
		first := !c.parted
		c.parted = true
		return change.Subject() == Entity{} && !first
	})
}

// inOrderOfParting puts, within one instant, a message with no subject last.
func inOrderOfParting(a, b Change) int {
	if a.At != b.At {
		return cmp.Compare(a.At, b.At)
	}
	x, y := a.Subject(), b.Subject()
	return cmp.Or(-cmp.Compare(min(len(x.Type), 1), min(len(y.Type), 1)), cmp.Compare(x.Type, y.Type), cmp.Compare(x.ID, y.ID))
}

// book enters the window's events in the ledgers.
func (c *comparer) book(sides [2]*side) {
	c.ledgers = c.ledgers[:0]
	clear(c.places)
	shared := inStep(sides)
	for i, s := range sides {
		var l *ledger
		for at := shared; at < len(s.events); at++ {
			e := &s.events[at]
			if l == nil || l.key != e.key {
				l = c.ledgerOf(e.key)
			}
			if !l.known {
				l.balance, l.histories[i] = l.balance+uint64(sign(i))*e.hash, append(l.histories[i], e)
			}
		}
	}
}

// ledgerOf is good until it is called again.
func (c *comparer) ledgerOf(key uint64) *ledger {
	if place, ok := c.places[key]; ok {
		return &c.ledgers[place]
	}
	place := len(c.ledgers)
	c.places[key], c.ledgers = place, slices.Grow(c.ledgers, 1)[:place+1]
	_, known := c.changed[key]
	l := &c.ledgers[place]
	*l = ledger{key: key, known: known, histories: histories{l.histories[0][:0], l.histories[1][:0]}}
	return l
}

// inStep counts the first events, which both runs have in the same order.
func inStep(sides [2]*side) (n int) {
	a, b := sides[0].events, sides[1].events
	for n < min(len(a), len(b)) && a[n].hash == b[n].hash && a[n].key == b[n].key && a[n].isCopy == b[n].isCopy {
		n++
	}
	return n
}

// thin keeps a crowded window small. It drops the events that both runs have, and those of entities that are known to
// have changed.
func (c *comparer) thin(sides [2]*side) {
	shared := inStep(sides)
	clear(c.surplus) // by identity, how many more such events the base has than the other run
	for i, s := range sides {
		for at := shared; at < len(s.events); at++ {
			if e := &s.events[at]; !e.identifies() {
				c.surplus[e.identity()] += sign(i)
			}
		}
	}
	for i, s := range sides {
		s.drop(func(at int, e *event) bool {
			if at < shared || c.surplus[e.identity()]*sign(i) <= 0 {
				return true
			}
			c.surplus[e.identity()] -= sign(i)
			_, known := c.changed[e.key]
			return known
		})
	}
}

// forgetEnded drops the keys of entities that have ended in both runs, unless a copy might outlive them.
func (c *comparer) forgetEnded(sides [2]*side) {
	if len(c.changed) == 0 || len(sides[0].Partitions)+len(sides[1].Partitions) > 2 {
		return
	}
	for i, s := range sides {
		for e := range s.all() {
			if e.verb != mailbox.Ended {
				continue
			}
			if ended, known := c.changed[e.key]; known && ended == 0 {
				c.changed[e.key] = 1 << i
			} else {
				delete(c.changed, e.key)
			}
		}
	}
}
