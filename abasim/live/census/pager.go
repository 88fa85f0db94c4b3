package census

import (
	"cmp"
	"math"
	"slices"

	"abasim.example/abasim/live/api"
)

// Pager picks one page from items that come in any order, in memory for two pages.
type Pager struct {
	after uint64
	limit int

	total, later int
	kept         []keyed
	bound        uint64 // no higher key can be on the page
}

type keyed struct {
	key  uint64
	item api.Doing
}

// NewPager wants the first items whose keys are above after.
func NewPager(after uint64, limit int) *Pager {
	return &Pager{after: after, limit: limit, bound: math.MaxUint64}
}

// Add counts an item, whose key is above 0 and its own. It calls describe only if the item may be on the page.
func (p *Pager) Add(key uint64, describe func() api.Doing) {
	if p.total++; key <= p.after {
		return
	}
	if p.later++; key <= p.bound {
		if p.kept = append(p.kept, keyed{key, describe()}); len(p.kept) == 2*p.limit {
			p.trim()
		}
	}
}

func (p *Pager) trim() {
	slices.SortFunc(p.kept, func(a, b keyed) int { return cmp.Compare(a.key, b.key) })
	if len(p.kept) >= p.limit {
		p.kept, p.bound = p.kept[:p.limit], p.kept[p.limit-1].key
	}
}

// revise describes an item anew, if it is on a page that has been trimmed.
func (p *Pager) revise(key uint64, describe func() api.Doing) {
	if i, ok := slices.BinarySearchFunc(p.kept, key, func(k keyed, key uint64) int { return cmp.Compare(k.key, key) }); ok {
		p.kept[i].item = describe()
	}
}

// Page returns the page, in the order of the keys.
func (p *Pager) Page() api.Page {
	p.trim()
	page := api.Page{Total: p.total, Items: make([]api.Doing, len(p.kept))}
	for i, k := range p.kept {
		page.Items[i] = k.item
	}
	if p.later > p.limit {
		page.Next = p.bound
	}
	return page
}
