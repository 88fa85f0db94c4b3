package wheel

import (
	"cmp"
	"encoding/binary"
	"slices"
)

const (
	maxSlots = 1024
	minusOne = 1<<16 - 1
)

func byTime(a, b Entry) int         { return cmp.Compare(a.At, b.At) }
func byTimeReversed(a, b Entry) int { return cmp.Compare(b.At, a.At) }

// loadTies moves the first entries of b, all of one time, to the empty bottom.
func (w *Wheel) loadTies(b *bucket) {
	for b.size() > 0 && len(w.bottom) < maxBatch {
		w.bottom = append(w.bottom, b.read(b.head, &w.spare)...)
		b.dropFirst(&w.spare)
	}
	slices.Reverse(w.bottom)
}

// slots holds a 16-bit number for each slot of a counting sort, packed so that
// they can be summed four at a time.
type slots [2 * maxSlots]byte

// add adds n to a slot's number and returns the result.
func (s *slots) add(slot int64, n uint16) uint16 {
	i := 2 * (slot & (maxSlots - 1))
	n += uint16(s[i]) | uint16(s[i+1])<<8
	s[i], s[i+1] = byte(n), byte(n>>8)
	return n
}

// count and place are not inlined, so that their loops keep everything in registers.
//
//go:noinline
func (s *slots) count(latest int64, shift uint, entries []Entry) {
	for i := range entries {
		s.add((latest-entries[i].At)>>(shift&63), 1)
	}
}

//go:noinline
func (s *slots) place(latest int64, shift uint, entries, into []Entry) {
	for _, e := range entries {
		into[s.add((latest-e.At)>>(shift&63), minusOne)] = e
	}
}

//go:noinline
func (s *slots) countWords(latest int64, shift uint, words []word) {
	for _, x := range words {
		s.add((latest-x.seconds())>>(shift&63), 1)
	}
}

//go:noinline
func (s *slots) placeWords(latest int64, shift uint, words []word, into []Entry) {
	for _, x := range words {
		into[s.add((latest-x.seconds())>>(shift&63), minusOne)] = x.entry()
	}
}

// accumulate turns the numbers up to a slot into running totals.
func (s *slots) accumulate(last int64) {
	const ones = 0x0001_0001_0001_0001
	var carry uint64
	for i := int64(0); i <= 2*last; i += 8 {
		four := (*[8]byte)(s[i&(2*maxSlots-8):])[:]
		totals := binary.LittleEndian.Uint64(four) * ones
		binary.LittleEndian.PutUint64(four, totals+carry*ones)
		carry += totals >> 48
	}
}

// load sorts the size entries of buckets, which lie within times, into the empty
// bottom. A counting sort into more slots than entries leaves few out of order.
func (w *Wheel) load(buckets []bucket, times interval, size int) {
	if !w.spare.wide {
		times = interval{times.earliest / second, times.latest / second}
	}
	latest, shift := times.latest, shiftFor(times.length(), min(8*size, maxSlots))&63
	var ends slots
	for i := range buckets {
		b := &buckets[i]
		for c := b.head; c != nil; c = c.next {
			if w.spare.wide {
				ends.count(latest, shift, b.entries(c))
			} else {
				ends.countWords(latest, shift, b.words(c))
			}
		}
	}
	ends.accumulate(times.length() >> shift)
	if size > max(cap(w.bottom), maxLoad) {
		w.bottom = make([]Entry, 0, maxBottom)
	}
	bottom := slices.Grow(w.bottom, size)[:size]
	for i := range buckets {
		b := &buckets[i]
		for c := b.head; c != nil; c = c.next {
			if w.spare.wide {
				ends.place(latest, shift, b.entries(c), bottom)
			} else {
				ends.placeWords(latest, shift, b.words(c), bottom)
			}
		}
		b.clear(&w.spare)
	}
	if shift > 0 { // or each slot has one time
		finishSort(bottom)
	}
	w.bottom = bottom
}

// nextUnsorted returns the first index from i on whose entry is later than the one before, or the length.
//
//go:noinline
func nextUnsorted(entries []Entry, i int) int {
	if i >= len(entries) {
		return i
	}
	before := entries[i-1].At
	for n, e := range entries[i:] {
		if e.At > before {
			return i + n
		}
		before = e.At
	}
	return len(entries)
}

// finishSort sorts entries latest first, stably, and fast if they nearly are.
func finishSort(entries []Entry) {
	moved := 0
	for i := nextUnsorted(entries, 1); i < len(entries); i = nextUnsorted(entries, i+1) {
		e, j := entries[i], i
		for ; j > 0 && entries[j-1].At < e.At; j-- {
			entries[j] = entries[j-1]
		}
		entries[j] = e
		if moved += i - j; moved > 16*len(entries) {
			slices.SortStableFunc(entries, byTimeReversed)
			return
		}
	}
}
