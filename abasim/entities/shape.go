package entities

import (
	"fmt"
	"slices"

	"abasim.example/abasim/mailbox"
)

// Rows refer to the parts of their model by number. This file says what those numbers stand for, so that state can
// move to another compiled model: one with other values, or from a later release.

// Numbering lists the texts, constant lists and places of a model by their numbers.
type Numbering struct {
	Texts  []string
	Lists  [][]mailbox.Value
	Places []uint64
	// Loads has the paths of the agents whose load is counted.
	Loads []string
}

// Numbering returns the catalog's, for reading only.
func (c *Catalog) Numbering() *Numbering {
	places := make([]uint64, len(c.places))
	for key, number := range c.places {
		places[number] = key
	}
	return &Numbering{c.texts, c.lists, places, c.loads}
}

// NumberAs makes a new catalog keep the numbers of another model. What that lacked is numbered after them.
func (c *Catalog) NumberAs(n *Numbering) {
	for _, text := range n.Texts {
		c.Text(text)
	}
	for _, items := range n.Lists {
		c.List(items)
	}
	for number, key := range n.Places {
		c.places[key] = uint32(number)
	}
	c.inheritedLoads = map[string]bool{}
	for _, path := range n.Loads {
		c.inheritedLoads[path] = true
	}
}

// InheritsLoad reports whether the model of NumberAs counted an agent's load.
func (c *Catalog) InheritsLoad(path string) bool { return c.inheritedLoads[path] }

// PinLoad declares that an agent's load is counted.
func (c *Catalog) PinLoad(path string) {
	c.loads = append(c.loads, path)
	c.Pin("counting the load of "+path, "true")
}

// Keeps reports whether every number of an earlier numbering means the same in n.
func (n *Numbering) Keeps(earlier *Numbering) bool {
	return slices.Equal(earlier.Texts, n.Texts[:min(len(n.Texts), len(earlier.Texts))]) &&
		slices.Equal(earlier.Places, n.Places[:min(len(n.Places), len(earlier.Places))]) &&
		slices.EqualFunc(earlier.Lists, n.Lists[:min(len(n.Lists), len(earlier.Lists))], slices.Equal)
}

// Pin makes a value a part of the model's structure, which a resume or a forecast cannot override. A Go component
// pins whatever gives the numbers in its rows their meaning.
func (c *Catalog) Pin(name, value string) { c.pins = append(c.pins, name+": "+value) }

// Shape lists the pins and the entity types, each as "name: value".
func (c *Catalog) Shape() []string {
	shape := append(slices.Clone(c.pins), "unit: "+c.Unit.Stored())
	for _, t := range c.Types {
		var fields, states []string
		for _, f := range t.Fields {
			if !f.ReadOnly() {
				fields = append(fields, f.Name)
			}
		}
		if t.Machine != nil {
			states = t.Machine.States
		}
		shape = append(shape, fmt.Sprintf("entity type %s: fields %v in %d columns, states %v", t.Name, fields, t.columns, states))
	}
	return shape
}

// Shape lists what the rows of a partition stand for, each as "name: value", but for its programs and counters.
func (l *Layout) Shape() (shape []string) {
	add := func(format string, args ...any) { shape = append(shape, fmt.Sprintf(format, args...)) }
	for _, v := range l.Variables {
		add("variable %s: number %d", v.Path, v.row)
	}
	for _, r := range l.Resources {
		add("resource %s: line %d, typed %t, preemptible %t", r.Path, r.line, r.Of != nil, r.preemptible)
	}
	for _, s := range l.Stores {
		add("store %s: line %d", s.Path, s.items)
	}
	for _, a := range l.Automata {
		add("machine of %s: states %v", a.Path, a.Machine.States)
	}
	for _, d := range l.demands {
		var paths []string
		for _, need := range d.Needs {
			paths = append(paths, need.Resource.Path)
		}
		add("demand %d of partition %d: for %v", d.number, l.Partition, paths)
	}
	for _, t := range l.takings {
		add("taking %d of partition %d: from %s", t.number, l.Partition, t.store.Path)
	}
	for _, s := range l.splits {
		add("statistics of %s by value: number %d, size %v", s.Path, s.number, s.size)
	}
	for _, m := range l.Measures {
		if m.Kind <= LevelMeasure {
			add("%s %s: row %d", [...]string{"count", "tally", "level"}[m.Kind], m.fullName(), m.Row)
		}
	}
	add("partition %d: %d counts, %d tallies, %d levels, %d lines, %d conditions",
		l.Partition, l.counts, l.tallies, l.levels, l.lines, len(l.conditions))
	return shape
}

// Counters returns the names of the partition's counters, by row.
func (l *Layout) Counters() []string { return l.counters }

// Refit fits tables that were filled from a model of the same shape to this one. That had these counters.
func (w *World) Refit(counters []string) {
	if !slices.Equal(counters, w.Layout.counters) {
		had := map[string][]uint64{}
		for row, n := range w.counters.View() {
			had[counters[row]] = append(had[counters[row]], n)
		}
		w.counters.Reset(len(w.Layout.counters))
		for row, name := range w.Layout.counters {
			if values := had[name]; len(values) > 0 {
				*w.counters.Edit(uint32(row)), had[name] = values[0], values[1:]
			}
		}
	}
	w.sweeps.Reset(len(w.Layout.watches)) // none is under way between instants
	w.Resume()
}

// reconsider works out every capacity and tests every condition again. The caller must have called Unsettle.
func (w *World) reconsider() {
	w.Post(mailbox.Sweep, 0, mailbox.None)
	for _, r := range w.Layout.Resources {
		w.recount(r)
		w.disturb(r)
	}
	for _, s := range w.Layout.Stores {
		w.unsettle(rematch{s})
		w.unsettle(s)
	}
}
