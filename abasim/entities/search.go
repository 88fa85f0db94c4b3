package entities

import "abasim.example/abasim/mailbox"

// search is what some takers look for: the number of their Taking, and its Key.
type search struct {
	taking uint32
	key    mailbox.Value
}

// bookmark is a stored entity that a search has turned down, with all before it.
type bookmark struct {
	item  uint32
	order uint64
}

const (
	fewestToSkip = 16   // entities in a store
	mostSearches = 4096 // remembered for a store
)

// firstWanted returns the first of a store's entities that suits a taker, or 0.
func (w *World) firstWanted(taking *Taking, by stance) uint32 {
	s := taking.store
	items := w.lines.At(s.items)
	if taking.Key != nil && s.Order == nil && items.Len >= fewestToSkip {
		own := w.assume(by)
		key := taking.Key(w.solver())
		if w.assume(own); key.Kind() != mailbox.KindList { // the number of a list is used again
			return w.resumeSearch(taking, by, search{taking.number, key})
		}
	}
	return w.wantedFrom(items.Head, taking, by)
}

func (w *World) wantedFrom(item uint32, taking *Taking, by stance) uint32 {
	for item != 0 && !w.wanted(taking, by, item) {
		item = w.tickets.At(item).Next
	}
	return item
}

// resumeSearch goes on from the bookmark of an equal search, if that entity is still there.
func (w *World) resumeSearch(taking *Taking, by stance, sought search) uint32 {
	s := taking.store
	items, marks := *w.lines.At(s.items), w.searched[s]
	from, mark := items.Head, marks[sought]
	if t := w.tickets.At(mark.item); t.Kind == stored && t.Order == mark.order {
		from = t.Next
	}
	found, last := w.wantedFrom(from, taking, by), items.Tail
	if found == from {
		return found
	} else if found != 0 {
		last = w.tickets.At(found).Prev
	}
	if marks == nil || len(marks) >= mostSearches {
		if marks = map[search]bookmark{}; w.searched == nil {
			w.searched = map[*Store]map[search]bookmark{}
		}
		w.searched[s] = marks
	}
	marks[sought] = bookmark{last, w.tickets.At(last).Order}
	return found
}
