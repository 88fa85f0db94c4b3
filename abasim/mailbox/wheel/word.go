package wheel

import (
	"math/bits"
	"unsafe"
)

// word is an entry in half the space: from the top, its time in whole seconds, its stamp, and its token with
// the top bit moved to the bottom. Buckets hold words until the first entry comes that does not fit one, and whole entries from then on.
type word uint64

const (
	second               = 1_000_000
	tokenBits, stampBits = 23, 11
	timeShift            = tokenBits + stampBits
)

func pack(e Entry) (_ word, fits bool) {
	seconds := uint64(e.At) / second
	excess := (uint64(e.At) - seconds*second) | seconds>>(64-timeShift) | uint64(excessOf(e.Token, e.Stamp))
	return wordOf(seconds, e.Token, e.Stamp), excess == 0
}

// excessOf is 0 for a token and a stamp that fit a word.
func excessOf(token, stamp uint32) uint32 {
	return bits.RotateLeft32(token, 1)>>tokenBits | stamp>>stampBits
}

func wordOf(seconds uint64, token, stamp uint32) word {
	return word(seconds<<timeShift) | word(stamp)<<tokenBits | word(bits.RotateLeft32(token, 1))
}

func (x word) seconds() int64 { return int64(x >> timeShift) }

func (x word) at() int64 { return x.seconds() * second }

func (x word) entry() Entry {
	return Entry{x.at(), bits.RotateLeft32(uint32(x)&(1<<tokenBits-1), -1), uint32(x>>tokenBits) & (1<<stampBits - 1)}
}

func (c *chunk) words() *[2 * chunkLen]word { return (*[2 * chunkLen]word)(unsafe.Pointer(&c.entries)) }

// words returns the used part of c, one of b's chunks.
func (b *bucket) words(c *chunk) []word {
	if c == b.tail {
		return c.words()[:2*chunkLen-b.room]
	}
	return c.words()[:]
}

// putWord appends x, for which there must be room.
func (b *bucket) putWord(x word) {
	b.tail.words()[2*chunkLen-b.room] = x
	b.room--
}

func (b *bucket) spanOfWords() interval {
	least, most := ^word(0), word(0)
	for c := b.head; c != nil; c = c.next {
		for _, x := range b.words(c) {
			least, most = min(least, x), max(most, x)
		}
	}
	return interval{least.at(), most.at()}
}

// unpack returns entries that are good until it is next called.
func (p *pool) unpack(words []word) []Entry {
	if p.unpacked == nil {
		p.unpacked = new([2 * chunkLen]Entry)
	}
	entries := p.unpacked[:len(words)]
	for i, x := range words {
		entries[i] = x.entry()
	}
	return entries
}

// admit makes sure that the buckets can hold e.
func (w *Wheel) admit(e Entry) {
	if _, fits := pack(e); !fits {
		w.widen()
	}
}

func (w *Wheel) widen() {
	if w.spare.wide {
		return
	}
	w.spare.wide = true
	for i := range w.buckets {
		b := &w.buckets[i]
		old := b.detach()
		for c := old.head; c != nil; c = c.next {
			for _, x := range old.words(c) {
				b.add(x.entry(), &w.spare)
			}
		}
		old.clear(&w.spare)
	}
}
