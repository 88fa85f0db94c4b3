package diff

import (
	"cmp"
	"iter"
	"slices"

	"abasim.example/abasim"
)

// histories are one entity's events in each run.
type histories [2][]*event

// instants yields the events of one instant after another.
func (h histories) instants() iter.Seq2[abasim.Time, histories] {
	for _, events := range h { // partitions take turns, so theirs are not in order
		slices.SortStableFunc(events, func(a, b *event) int { return cmp.Compare(a.at, b.at) })
	}
	return func(yield func(abasim.Time, histories) bool) {
		for len(h[0])+len(h[1]) > 0 {
			at := abasim.Never
			for _, events := range h {
				if len(events) > 0 {
					at = min(at, events[0].at)
				}
			}
			var now histories
			for i, events := range h {
				n := 0
				for n < len(events) && events[n].at == at {
					n++
				}
				now[i], h[i] = events[:n], events[n:]
			}
			if !yield(at, now) {
				return
			}
		}
	}
}

// align lays the events of one instant side by side, the base's first. Equal events share a row.
func (h histories) align() (rows [][2]*event) {
	rows = make([][2]*event, 0, len(h[0])+len(h[1]))
	for _, e := range h[0] {
		rows = append(rows, [2]*event{e, nil})
	}
	// first has the earliest free row of each hash, counted from 1, and later the next such row.
	first, later := map[uint64]int{}, make([]int, len(rows))
	for row, e := range slices.Backward(h[0]) {
		later[row], first[e.hash] = first[e.hash], row+1
	}
	for _, e := range h[1] {
		if row := first[e.hash] - 1; row >= 0 {
			rows[row][1], first[e.hash] = e, later[row]
		} else {
			rows = append(rows, [2]*event{nil, e})
		}
	}
	return rows
}

// firstChange is for histories that differ.
func (h histories) firstChange(sides [2]*side) (change Change) {
	for at, now := range h.instants() {
		if slices.EqualFunc(now[0], now[1], func(a, b *event) bool { return a.hash == b.hash }) {
			continue
		}
		for _, row := range now.align() {
			if row[1] == nil && change.Base == nil {
				change.Base = row[0].spell(sides[0].Model)
			} else if row[0] == nil && change.Changed == nil {
				change.Changed = row[1].spell(sides[1].Model)
			}
		}
		if change.At = at; change.Base != nil || change.Changed != nil {
			break
		}
	}
	return change
}
