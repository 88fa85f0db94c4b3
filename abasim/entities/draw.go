package entities

import (
	"math/rand/v2"

	"abasim.example/abasim/entities/random"
	"abasim.example/abasim/mailbox"
)

// Place is where a model draws. A draw is a pure function of the seed, the replication, the place, the subject, and
// how often that subject has drawn there. With no subject, the agent stands in for it.
type Place struct {
	key      uint64
	number   uint32
	bit      uint64 // in life.Drawn, or 0
	counter  uint32
	agentKey uint64
	layout   *Layout
}

// Place declares a place that always has a subject, such as the first value of a field.
func (c *Catalog) Place(name string) *Place {
	key := random.Name(name)
	number, known := c.places[key]
	if !known {
		number = uint32(len(c.places))
		c.places[key] = number
	}
	return &Place{key: key, number: number, bit: 1 << number}
}

// Place declares a place in this agent. The same name in the copies of a counted agent is one place.
func (o *Owner) Place(name string) *Place {
	p := o.Layout.Catalog.Place(WithoutIndexes(o.Path) + "/" + name)
	p.agentKey, p.counter, p.layout = random.Mix(p.key, random.Name(o.Path)), o.Counter("draws at "+name), o.Layout
	return p
}

// drawCount says how often an entity has drawn at a place, beyond what life.Drawn says.
type drawCount struct {
	N           uint64
	Place, Next uint32
}

// Bits draws 64 random bits at a place.
func (c Solver) Bits(at *Place) uint64 {
	w := c.w
	if e := w.Cur.Subject; e != mailbox.Nobody {
		return w.bitsOf(e, at)
	}
	if at.layout != w.Layout {
		mailbox.Failf("this draw has no subject, and its agent is in another partition")
	}
	return random.Mix(w.key^at.agentKey, w.Advance(at.counter))
}

func (w *World) bitsOf(e mailbox.Entity, at *Place) uint64 {
	p := w.pools[e.Type()]
	if p.rows != nil {
		w.keyPermanent(p, e.Slot())
	}
	l := p.lives.Edit(e.Slot())
	var n uint64
	if bit := at.bit; bit&^l.Drawn != 0 {
		l.Drawn |= bit
	} else {
		n = w.drawAgain(l, at.number)
	}
	return random.Mix(l.Key^at.key^w.Salt, n)
}

// keyPermanent gives a permanent entity the key of its draws, if it has none yet.
func (w *World) keyPermanent(p *pool, slot uint32) {
	if p.life(slot).Key == 0 {
		p.editLife(slot).Key = random.Mix(w.key, p.rows.key(slot))
	}
}

// drawAgain counts a draw that life.Drawn cannot, and returns how many came before it.
func (w *World) drawAgain(l *life, place uint32) uint64 {
	row := l.Draws
	for row != 0 && w.draws.At(row).Place != place {
		row = w.draws.At(row).Next
	}
	if row == 0 {
		row = w.draws.Take()
		*w.draws.Edit(row) = drawCount{N: l.Drawn >> place & 1, Place: place, Next: l.Draws}
		l.Draws = row
	}
	d := w.draws.Edit(row)
	d.N++
	return d.N - 1
}

// Rand returns a generator for one draw at a place, however many numbers that takes. It is good until the next draw.
func (c Solver) Rand(at *Place) *rand.Rand {
	c.w.source.State = c.Bits(at)
	return c.w.rand
}

// Uniform draws a number in [low, high).
func (c Solver) Uniform(at *Place, low, high float64) float64 {
	return low + (high-low)*random.Unit(c.Bits(at))
}

// Exp draws from the exponential distribution with this mean.
func (c Solver) Exp(at *Place, mean float64) float64 { return mean * c.Rand(at).ExpFloat64() }

// Draw returns 64 random bits that depend on nothing but the seed, the replication, a name from random.Name and the
// keys. It counts nothing, so the same decision can be worked out twice, or in two partitions.
func (c Solver) Draw(name uint64, keys ...uint64) uint64 {
	bits := random.Mix(c.w.key, name)
	for _, key := range keys {
		bits = random.Mix(bits, key)
	}
	return bits
}

// Dice is Draw for many names and one key, and much quicker for each.
func (c Solver) Dice(key uint64) random.Dice { return random.NewDice(c.w.key, key) }

// Run returns the seed and the replication, which counts from 0.
func (c Solver) Run() (seed, replication uint64) { return c.w.Seed, c.w.Replication }
