// Package wheel is the queue of pending holds: earliest first, and first in,
// first out at equal times.
//
// It is a ladder queue (Tang, Goh and Thng, 2005). The next few entries stand
// sorted in the bottom, which is all that a small queue ever uses. Later ones
// lie unsorted in the buckets of rungs. When the bottom runs out, the next
// buckets are sorted into it; a bucket too big for that becomes a finer rung.
// When inserting into the bottom gets dear, the bottom becomes a rung too, so
// the queue takes entries at any time, also before those it has handed out.
package wheel

import (
	"iter"
	"slices"
)

const (
	maxBottom = 2048 // most entries in the bottom
	maxLoad   = 512  // most that are sorted into it at once, unless more have proved cheap
	maxShift  = 64   // most entries that Push moves aside one by one
)

// Entry is a pending hold. The wheel reads only At.
type Entry struct {
	At           int64 // microseconds, from 0 to 1<<62
	Token, Stamp uint32
}

// Wheel is a priority queue of entries. The zero value is empty and ready.
// It keeps the memory of its fullest moment, and must not be copied once used.
type Wheel struct {
	bottom  []Entry // in reverse pop order, and before all entries in rungs
	horizon int64   // the last rung's from: earlier pushes go to the bottom
	rungs   []rung  // each one's entries pop before those of the one before it
	buckets []bucket
	held    int // entries in buckets
	spare   pool
	credit  int // entries that pushes may still move aside in a large bottom
	wary    int // entries to hand out before the next large bottom
}

// Len returns the number of entries.
func (w *Wheel) Len() int { return len(w.bottom) + w.held }

// Push adds e behind all entries with the same or an earlier time.
func (w *Wheel) Push(e Entry) {
	if len(w.rungs) > 0 && e.At >= w.horizon {
		if !w.spare.wide {
			if x, fits := pack(e); fits && w.pushWord(x, e.At) {
				return
			}
		} else if r := &w.rungs[0]; e.At >= r.from {
			// Testing the tail spares the compiler's test, which would read the chunk and wait for it.
			if b := &w.buckets[r.bucketFor(e.At)]; uint(chunkLen-b.room) < chunkLen && b.tail != nil {
				b.put(e)
				w.held++
				return
			}
		}
		w.pushToRung(e)
		return
	}
	i := len(w.bottom)
	if i > maxShift && (i >= maxBottom || w.bottom[i-maxShift].At <= e.At) {
		w.pushDeep(e)
		return
	}
	w.bottom = append(w.bottom, e)
	bottom := w.bottom
	to := &bottom[i]
	for i--; uint(i) < uint(len(bottom)) && bottom[i].At <= e.At; i-- {
		*to, to = bottom[i], &bottom[i]
	}
	*to = e
}

// PushSecond is Push for a time in whole seconds.
func (w *Wheel) PushSecond(seconds, token, stamp uint32) {
	at, fits := int64(seconds)*second, seconds>>(64-timeShift)|excessOf(token, stamp) == 0
	if !fits || w.spare.wide || !w.pushWord(wordOf(uint64(seconds), token, stamp), at) {
		w.Push(Entry{at, token, stamp})
	}
}

// pushWord adds a word to the first rung, unless it belongs elsewhere or its bucket's chunk is full.
func (w *Wheel) pushWord(x word, at int64) (done bool) {
	if len(w.rungs) == 0 || at < w.rungs[0].from {
		return false
	}
	b := &w.buckets[w.rungs[0].bucketFor(at)]
	if uint(2*chunkLen-b.room) >= 2*chunkLen || b.tail == nil {
		return false
	}
	b.putWord(x)
	w.held++
	return true
}

func (w *Wheel) pushToRung(e Entry) {
	w.held++
	w.admit(e)
	w.buckets[w.rungs[w.rungFor(e.At)].bucketFor(e.At)].add(e, &w.spare)
}

// pushDeep adds an entry that belongs far down in the bottom, or to a full one.
func (w *Wheel) pushDeep(e Entry) {
	if w.credit > 0 {
		i, _ := slices.BinarySearchFunc(w.bottom, e, byTimeReversed)
		if w.credit -= maxLoad + len(w.bottom) - i; w.credit > 0 && len(w.bottom) < maxBottom {
			w.bottom = slices.Insert(w.bottom, i, e)
			return
		}
		w.credit, w.wary = 0, w.held/2 // this large bottom was not worth it
	}
	w.spill()
	w.Push(e)
}

// Peek returns the first entry, if there is one.
func (w *Wheel) Peek() (Entry, bool) {
	if ahead := w.Ahead(); len(ahead) > 0 {
		return ahead[len(ahead)-1], true
	}
	return Entry{}, false
}

// Pop removes and returns the first entry. It panics if there is none.
func (w *Wheel) Pop() Entry {
	last := len(w.Ahead()) - 1
	e := w.bottom[last]
	w.bottom = w.bottom[:last]
	return e
}

// Ahead returns up to 2,048 of the next entries in reverse order: the last pops
// first. It is empty only if the wheel is. The slice is the wheel's own, to be
// read only, and only until the wheel is next changed.
func (w *Wheel) Ahead() []Entry {
	if len(w.bottom) == 0 && w.held > 0 {
		w.refill()
	}
	return w.bottom
}

// Sorted is Ahead without the work: it may be empty though the wheel is not.
func (w *Wheel) Sorted() []Entry { return w.bottom }

// DropFirst removes the last entry of Sorted.
func (w *Wheel) DropFirst() { w.bottom = w.bottom[:len(w.bottom)-1] }

// Reset removes all entries and keeps the memory.
func (w *Wheel) Reset() {
	for i := range w.buckets {
		w.buckets[i].clear(&w.spare)
	}
	w.bottom, w.rungs, w.buckets, w.held = w.bottom[:0], w.rungs[:0], w.buckets[:0], 0
	w.credit, w.wary = 0, 0
}

// Filter removes the entries for which keep is false. It asks in no particular
// order. A Push whose entry it removes can no longer be undone.
func (w *Wheel) Filter(keep func(Entry) bool) {
	w.bottom = slices.DeleteFunc(w.bottom, func(e Entry) bool { return !keep(e) })
	w.held = 0
	for i := range w.buckets {
		b := &w.buckets[i]
		for old := b.detach(); old.size() > 0; old.dropFirst(&w.spare) {
			for _, e := range old.read(old.head, &w.spare) {
				if keep(e) {
					b.add(e, &w.spare)
				}
			}
		}
		w.held += b.size()
	}
}

// All yields the entries in pop order. The wheel must not change meanwhile.
func (w *Wheel) All() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for _, e := range slices.Backward(w.bottom) {
			if !yield(e) {
				return
			}
		}
		var batch []Entry
		format := pool{wide: w.spare.wide} // not the wheel's own, as several may read it at once
		for _, r := range slices.Backward(w.rungs) {
			for _, b := range w.buckets[r.next : r.last+1] {
				batch = batch[:0]
				for c := b.head; c != nil; c = c.next {
					batch = append(batch, b.read(c, &format)...)
				}
				slices.SortStableFunc(batch, byTime)
				for _, e := range batch {
					if !yield(e) {
						return
					}
				}
			}
		}
	}
}
