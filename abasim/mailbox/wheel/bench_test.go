package wheel

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
)

// delays is a cheap endless source of drawn delays.
type delays struct {
	drawn []int64
	state uint64
}

func newDelays(draw func(*rand.Rand) int64) delays {
	random := rand.New(rand.NewPCG(1, 2))
	d := delays{drawn: make([]int64, 1<<12)}
	for i := range d.drawn {
		d.drawn[i] = draw(random)
	}
	return d
}

func (d *delays) next() int64 {
	d.state = d.state*6364136223846793005 + 1442695040888963407
	return d.drawn[d.state>>52]
}

func exponential(random *rand.Rand) int64 { return int64(random.ExpFloat64() * second) }

// cityDelay is 5 min to 9 h in whole seconds, mostly short.
func cityDelay(random *rand.Rand) int64 {
	return (300 + random.Int64N(32100>>random.IntN(5))) * second
}

func fill(w *Wheel, pending int, d *delays) {
	for range pending {
		w.Push(Entry{At: d.next()})
	}
}

func hold(w *Wheel, holds int, d *delays) {
	for range holds {
		e := w.Pop()
		e.At += d.next()
		w.Push(e)
	}
}

func benchmarkHold(b *testing.B, pending int, draw func(*rand.Rand) int64) {
	var w Wheel
	d := newDelays(draw)
	fill(&w, pending, &d)
	hold(&w, pending, &d)
	b.ResetTimer()
	hold(&w, b.N, &d)
}

func BenchmarkHold(b *testing.B) {
	for _, pending := range []int{1, 2, 3, 10, 50, 200, 1000, 10_000, 120_000, 2_000_000} {
		b.Run(fmt.Sprint(pending), func(b *testing.B) { benchmarkHold(b, pending, exponential) })
	}
}

func BenchmarkOneInstant(b *testing.B) {
	for _, pending := range []int{100, 120_000} {
		b.Run(fmt.Sprint(pending), func(b *testing.B) {
			benchmarkHold(b, pending, func(*rand.Rand) int64 { return 0 })
		})
	}
}

func BenchmarkCity(b *testing.B) {
	const districts, people, turn = 64, 30_000, 300 * second
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	d, wheels := newDelays(cityDelay), make([]Wheel, districts)
	for i := range wheels {
		fill(&wheels[i], people, &d)
	}
	b.ResetTimer()
	for done, limit := 0, int64(turn); done < b.N; limit += turn {
		for i := range wheels {
			w := &wheels[i]
			for e, ok := w.Peek(); ok && e.At < limit; e, ok = w.Peek() {
				w.DropFirst()
				e.At += d.next()
				w.Push(e)
				done++
			}
		}
	}
	runtime.ReadMemStats(&after)
	b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/districts/people, "B/entry")
}

// BenchmarkAwkward times patterns that make simpler queues quadratic: the time
// of an operation must not grow with the size.
func BenchmarkAwkward(b *testing.B) {
	patterns := map[string]func(w *Wheel, n int){
		"earlier and earlier before a far tie": func(w *Wheel, n int) {
			for i := range n {
				w.Push(Entry{At: min(int64(n-i), int64(n/2)) * second})
				w.Peek()
			}
		},
		"undo a long tie": func(w *Wheel, n int) {
			for i := range n {
				w.Push(Entry{Token: uint32(i)})
			}
			for range n {
				w.Pop()
			}
			for i := range n {
				w.Unpop(Entry{Token: uint32(n - 1 - i)})
			}
			for i := range n {
				w.Unpush(Entry{Token: uint32(n - 1 - i)})
			}
		},
	}
	for name, pattern := range patterns {
		for _, n := range []int{10_000, 1_000_000} {
			b.Run(fmt.Sprint(name, " ", n), func(b *testing.B) {
				var w Wheel
				for b.Loop() {
					w.Reset()
					pattern(&w, n)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/entry")
			})
		}
	}
}

func BenchmarkShortReplication(b *testing.B) {
	var w Wheel
	d := newDelays(exponential)
	for b.Loop() {
		w.Reset()
		fill(&w, 2, &d)
		hold(&w, 50, &d)
	}
}
