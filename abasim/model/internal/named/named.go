// Package named keeps an agent's parts by name. Most agents have one or two of a kind, for which a Go map takes ten
// times the memory, and a model can have 200,000 agents.
package named

import "slices"

// List holds parts in the order added. The zero List is empty.
type List[T any] struct {
	parts []part[T]
	index map[string]*T // nil while the parts are few
}

type part[T any] struct {
	name  string
	value *T
}

const mostUnindexed = 8

// Get returns the part with a name, or nil.
func (l *List[T]) Get(name string) *T {
	if l.index != nil {
		return l.index[name]
	}
	for _, p := range slices.Backward(l.parts) {
		if p.name == name {
			return p.value
		}
	}
	return nil
}

// Add adds a part. It hides an earlier one with its name.
func (l *List[T]) Add(name string, value *T) {
	if l.parts = append(l.parts, part[T]{name, value}); l.index != nil {
		l.index[name] = value
	} else if len(l.parts) > mostUnindexed {
		l.index = map[string]*T{}
		for _, p := range l.parts {
			l.index[p.name] = p.value
		}
	}
}

// All yields the parts in the order added.
func (l *List[T]) All(yield func(string, *T) bool) {
	for _, p := range l.parts {
		if !yield(p.name, p.value) {
			return
		}
	}
}

// Names lists the names, sorted.
func (l *List[T]) Names() (names []string) {
	for name := range l.All {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}
