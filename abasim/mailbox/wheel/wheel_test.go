package wheel

import (
	"math/rand/v2"
	"slices"
	"sort"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const maxTime = 1 << 62

func TestPopsByTimeThenByArrival(t *testing.T) {
	var w Wheel
	_, ok := w.Peek()
	assert.False(t, ok)
	for token, at := range []int64{5, maxTime, 5, 0} {
		w.Push(Entry{At: at, Token: uint32(token)})
	}
	assert.Equal(t, []Entry{{maxTime, 1, 0}, {5, 2, 0}, {5, 0, 0}, {0, 3, 0}}, w.Ahead())
	assert.Equal(t, Entry{0, 3, 0}, w.Pop())
	assert.Equal(t, Entry{5, 0, 0}, w.Pop())
	assert.Equal(t, 2, w.Len())
	assert.Panics(t, func() { w.Unpush(Entry{At: 7}) })
}

// twin does each operation on a wheel and on a sorted slice, and compares.
type twin struct {
	t       *testing.T
	wheel   *Wheel
	sorted  []Entry
	history []operation
	now     int64
	pushes  uint32
	coarse  bool // its entries fit words
}

type operation struct {
	entry  Entry
	pushed bool
}

func (m *twin) after(at int64) int {
	return sort.Search(len(m.sorted), func(i int) bool { return m.sorted[i].At > at })
}

func (m *twin) push(at int64) {
	m.pushes++
	e := Entry{At: min(max(at, 0), maxTime), Token: m.pushes, Stamp: ^m.pushes}
	if m.coarse {
		e.At, e.Stamp = e.At%(1<<(64-timeShift))*second, m.pushes%(1<<stampBits)
	}
	if m.coarse && m.pushes%2 == 0 {
		m.wheel.PushSecond(uint32(e.At/second), e.Token, e.Stamp)
	} else {
		m.wheel.Push(e)
	}
	m.sorted = slices.Insert(m.sorted, m.after(e.At), e)
	m.history = append(m.history, operation{e, true})
}

func (m *twin) pop() {
	e, ok := m.wheel.Peek()
	if len(m.sorted) == 0 {
		require.False(m.t, ok)
		return
	}
	if m.wheel.DropFirst(); e != m.sorted[0] {
		require.Equal(m.t, m.sorted[0], e)
	}
	m.sorted, m.now = m.sorted[1:], e.At%(maxTime/2)
	if m.coarse {
		m.now /= second
	}
	m.history = append(m.history, operation{e, false})
}

func (m *twin) undo(n int) {
	keep := max(len(m.history)-n, 0)
	var front []Entry // in reverse
	for _, op := range slices.Backward(m.history[keep:]) {
		if !op.pushed {
			m.wheel.Unpop(op.entry)
			front = append(front, op.entry)
			continue
		}
		m.wheel.Unpush(op.entry)
		if i := m.after(op.entry.At) - 1; i >= 0 && m.sorted[i] == op.entry {
			m.sorted = slices.Delete(m.sorted, i, i+1)
		} else {
			i := slices.Index(front, op.entry)
			front = slices.Delete(front, i, i+1)
		}
	}
	slices.Reverse(front)
	m.sorted, m.history = append(front, m.sorted...), m.history[:keep]
}

func (m *twin) filter(keep func(Entry) bool) {
	m.wheel.Filter(keep)
	m.sorted, m.history = slices.DeleteFunc(m.sorted, func(e Entry) bool { return !keep(e) }), nil
}

func (m *twin) compare() {
	require.Equal(m.t, len(m.sorted), m.wheel.Len())
	require.True(m.t, slices.Equal(m.sorted, slices.Collect(m.wheel.All())), "All")
	odd := func(e Entry) bool { return e.Token%2 == 1 }
	require.Equal(m.t, len(m.sorted)-len(slices.DeleteFunc(slices.Clone(m.sorted), odd)), m.wheel.Count(odd), "Count")
}

// someTimes returns a source of times with a shape and a scale picked by chance.
func someTimes(random *rand.Rand, m *twin) func() int64 {
	scale := int64(1) << random.IntN(1+random.IntN(60))
	fixed := m.now + random.Int64N(scale)
	shapes := []func() int64{
		func() int64 { return m.now + random.Int64N(scale) },
		func() int64 { return m.now - random.Int64N(scale) },
		func() int64 { return m.now + random.Int64N(5)*scale },
		func() int64 { return m.now + 1<<random.IntN(62) },
		func() int64 { return m.now },
		func() int64 { return fixed },
		func() int64 { fixed -= random.Int64N(3); return fixed },
		func() int64 { fixed += random.Int64N(3); return fixed },
		func() int64 { return maxTime * random.Int64N(2) },
	}
	usual, rare := shapes[random.IntN(len(shapes))], shapes[random.IntN(len(shapes))]
	odds := 1 << random.IntN(12)
	return func() int64 {
		if random.IntN(odds) == 0 {
			return rare()
		}
		return usual()
	}
}

func TestAgreesWithASortedSlice(t *testing.T) {
	var reused Wheel
	for seed := range uint64(250) {
		random := rand.New(rand.NewPCG(seed, 1))
		reused.Reset()
		m := &twin{t: t, wheel: &reused, now: random.Int64N(1 << 40)}
		if m.coarse = seed%3 == 0; m.coarse {
			m.wheel = new(Wheel)
		}
		for range 40 {
			m.coarse = m.coarse && random.IntN(40) > 0
			n := 1 + random.IntN(4<<random.IntN(11))
			switch kind := random.IntN(20); {
			case kind == 0:
				m.filter(func(e Entry) bool { return e.Token%uint32(n+1) > uint32(n/2) })
			case kind < 6 && (!m.coarse || random.IntN(10) == 0):
				m.undo(2 * n)
			default:
				next, pushShare, peeks := someTimes(random, m), random.IntN(5), random.IntN(2) == 0
				for range n {
					if random.IntN(4) < pushShare {
						m.push(next())
					} else {
						m.pop()
					}
					if peeks {
						m.wheel.Peek()
					}
				}
			}
			m.compare()
		}
		for range len(m.sorted) / int(1+seed%2) {
			m.pop()
		}
	}
}

func TestLargeBottomsKeepTheOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	m := &twin{t: t, wheel: new(Wheel), coarse: true}
	const pending = 12_000
	for range pending {
		m.push(random.Int64N(3000))
	}
	m.push(40_000)
	largest := 0
	for i := range 3 * pending {
		m.pop()
		largest = max(largest, len(m.wheel.Sorted()))
		if i%200 == 0 {
			m.push(m.now + random.Int64N(100))
		} else {
			m.push(m.now + 300 + random.Int64N(3000))
		}
		if i%5000 == 4999 {
			m.undo(1500)
			m.compare()
		}
	}
	m.compare()
	assert.Greater(t, largest, maxLoad)
}
