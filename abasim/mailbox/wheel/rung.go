package wheel

import (
	"math"
	"math/bits"
	"slices"
)

const (
	never      = math.MaxInt64
	minBuckets = 4
	minBatch   = 16
	maxBatch   = 128
	few        = 32 // entries that are not worth a rung
)

// rung is a row of buckets of equal width, Wheel.buckets[first:last], and one
// more, at last, for all later times.
type rung struct {
	from        int64 // it takes pushes from this time on, unless a rung before it does
	base        int64 // where the first bucket begins
	shift       uint  // log2 of a bucket's width
	first, last int
	next        int // buckets before this one are used up
	batch       int // how many entries to sort into the bottom at once
}

func (r *rung) bucketFor(at int64) int {
	// A min here would compile to a branch, which is hard to predict.
	beyond := (at-r.base)>>(r.shift&63) - int64(r.last-r.first)
	return r.last + int(beyond&(beyond>>63))
}

// bounds returns the times of the buckets from i up to, but without, end.
func (r *rung) bounds(i, end int) interval {
	return interval{r.start(i), r.start(end) - 1}
}

func (r *rung) start(i int) int64 { return r.base + int64(i-r.first)<<(r.shift&63) }

// shiftFor returns the least shift that brings span below n.
func shiftFor(span int64, n int) uint {
	shift := uint(max(bits.Len64(uint64(span))-bits.Len(uint(n)), 0))
	if span>>shift >= int64(n) {
		shift++
	}
	return shift
}

// rungFor returns the index of the first rung that takes at, or len(w.rungs).
func (w *Wheel) rungFor(at int64) int {
	low, high := 0, len(w.rungs)
	for low < high {
		if middle := (low + high) >> 1; w.rungs[middle].from > at {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// ceiling returns the time at which the rung before the last takes over.
func (w *Wheel) ceiling() int64 {
	if len(w.rungs) < 2 {
		return never
	}
	return w.rungs[len(w.rungs)-2].from
}

func (w *Wheel) setHorizon(at int64) {
	w.horizon = min(at, w.ceiling())
	w.rungs[len(w.rungs)-1].from = w.horizon
}

// advance marks the last rung's buckets before next as used up.
func (w *Wheel) advance(next int) {
	r := &w.rungs[len(w.rungs)-1]
	r.next = next
	w.setHorizon(r.start(next))
}

// dropRung removes the last rung, which must be empty.
func (w *Wheel) dropRung() {
	w.rungs = w.rungs[:len(w.rungs)-1]
	if len(w.rungs) == 0 {
		w.buckets = w.buckets[:0]
		return
	}
	r := &w.rungs[len(w.rungs)-1]
	w.buckets, w.horizon = w.buckets[:r.last+1], r.from
}

// maxBuckets keeps a rung's part-filled chunks few beside the entries, and in cache.
func (w *Wheel) maxBuckets() int { return min(max(w.held/4096, 128), 512) }

// split spreads source, which lies within times, over a new last rung of at most n buckets.
func (w *Wheel) split(source bucket, times interval, n, batch int) {
	earliest := times.earliest
	shift := shiftFor(times.length(), min(max(n, minBuckets), w.maxBuckets()))
	first := len(w.buckets)
	last := first + int(times.length()>>shift) + 1
	w.buckets = slices.Grow(w.buckets, last+1-first)[:last+1] // those past the length are empty
	w.rungs = append(w.rungs, rung{base: earliest, shift: shift, first: first, next: first, last: last, batch: batch})
	w.setHorizon(earliest)

	buckets := w.buckets[first:last]
	if times.length() == 0 {
		buckets[0] = source
		return
	}
	for ; source.size() > 0; source.dropFirst(&w.spare) {
		if !w.spare.wide {
			w.spreadWords(source.words(source.head), buckets, earliest, shift)
			continue
		}
		for _, e := range source.entries(source.head) {
			b := &buckets[(e.At-earliest)>>(shift&63)]
			if b.room == 0 {
				b.extend(&w.spare)
			}
			b.put(e)
		}
	}
}

func (w *Wheel) spreadWords(words []word, buckets []bucket, earliest int64, shift uint) {
	for _, x := range words {
		b := &buckets[(x.at()-earliest)>>(shift&63)]
		if b.room == 0 {
			b.extend(&w.spare)
		}
		b.putWord(x)
	}
}

// spill turns the bottom into a rung, which refills it in small batches.
func (w *Wheel) spill() {
	for _, e := range w.bottom {
		w.admit(e)
	}
	var all bucket
	for _, e := range slices.Backward(w.bottom) {
		all.add(e, &w.spare)
	}
	w.bottom = w.bottom[:0]
	w.held += all.size()
	w.split(all, all.span(&w.spare), all.size()/16, minBatch)
}

// refill moves the next entries from the rungs to the bottom, which is empty.
func (w *Wheel) refill() {
	batch := min(max(w.held/32, minBatch), maxBatch)
	// The fewer entries there are, the more pushes land in the bottom.
	longest := min(max(w.held/64, 2*maxShift), maxLoad)
	// Sorting a large bucket at once spares a rung, if its times are whole seconds and few pushes land among them.
	large, perBucket := longest, 32
	if !w.spare.wide && w.wary == 0 && w.held >= 16*maxLoad {
		large, perBucket = maxBottom-maxLoad/2, maxLoad
	}
	for len(w.bottom) == 0 {
		r := &w.rungs[len(w.rungs)-1]
		next := r.next
		for next < r.last && w.buckets[next].size() == 0 {
			next++
		}
		b := &w.buckets[next]
		switch {
		case next == r.last:
			rest := b.detach()
			w.dropRung()
			if rest.size() > few {
				w.split(rest, rest.span(&w.spare), rest.size()/4, batch)
			} else if rest.size() > 0 {
				w.load([]bucket{rest}, rest.span(&w.spare), rest.size())
			}
		case r.shift == 0 && b.size() > few:
			w.advance(next)
			w.loadTies(b)
		case b.size() > large:
			w.advance(next + 1)
			big := b.detach()
			w.split(big, big.narrow(r.bounds(next, next+1), &w.spare), big.size()/perBucket, batch)
		default:
			end, size := next+1, b.size()
			for ; end < r.last && size < r.batch && size+w.buckets[end].size() <= 2*r.batch; end++ {
				size += w.buckets[end].size()
			}
			w.advance(end)
			w.load(w.buckets[next:end], r.bounds(next, end), size)
		}
	}
	w.held -= len(w.bottom)
	w.wary -= min(w.wary, len(w.bottom))
	if w.credit = 0; w.wary == 0 && large > longest {
		w.credit = 64 * len(w.bottom)
	}
}
