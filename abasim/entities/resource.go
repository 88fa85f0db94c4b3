package entities

import (
	"math"

	"abasim.example/abasim/entities/stats"
	"abasim.example/abasim/mailbox"
)

// Unlimited is the Room of a line that is never full.
const Unlimited = math.MaxInt32

// MaxTypedUnits is the largest capacity of a resource whose units are entities.
const MaxTypedUnits = 1_000_000

// Resource is a pool of units with a line. Its Signal changes with its busy, free, waiting and capacity.
type Resource struct {
	Signal
	Path string
	// Room is the number of waiting places. A newcomer that finds them full is rejected.
	Room int
	// Of is the type of the units, or nil if they are all alike.
	Of     *Type
	Source mailbox.Source

	owner       *Owner
	row         uint32
	capacity    float64
	follows     func(Solver) float64
	pauses      bool
	preemptible bool
	origin      *Origin
	linked      []*Resource // those with which it is claimed at once

	line, users, holders uint32
	Figures
	busy, waiting, present Level
	split                  *Split
}

type stock struct{ Capacity, Busy int32 }

type unit struct {
	Entity mailbox.Entity
	Ticket uint32 // that holds it
}

const (
	grantedCount = iota
	zeroWaitCount
	rejectedCount
	timedOutCount
	preemptedCount
)

var resourceMeasures = []Measure{
	{Name: "granted", Row: grantedCount},
	{Name: "zero_waits", Row: zeroWaitCount},
	{Name: "rejected", Row: rejectedCount},
	{Name: "timed_out", Row: timedOutCount},
	{Name: "preempted", Row: preemptedCount},
	{Name: "wait", Kind: TallyMeasure, IsTime: true, zeros: zeroWaitCount, hasZeros: true},
	{Name: "nonzero_wait", Kind: TallyMeasure, IsTime: true},
}

// Resource declares a pool of units.
func (o *Owner) Resource(name string, capacity int) *Resource {
	l := o.Layout
	r := &Resource{
		Path: o.PathTo(name), Room: Unlimited, owner: o, row: uint32(len(l.Resources)), capacity: float64(capacity),
		line: l.newLine(), users: l.newLine(), holders: l.newLine(), present: Level(next(&l.levels, 1)),
	}
	owner := Owned{r.Path, ResourceOwner}
	r.Figures = l.figures(owner, resourceMeasures)
	r.busy, r.waiting = l.Level(owner, "busy"), l.Level(owner, "waiting")
	l.measure(Measure{Owned: owner, Name: "utilisation", Kind: RatioMeasure, Row: uint32(r.busy), over: r.present})
	l.Quotient(owner, "holding_time", r.busyTime, func(c View) float64 { return float64(c.Measured(Count(r.Counts + grantedCount))) })
	l.Resources = append(l.Resources, r)
	return r
}

// busyTime adds up how long each unit has been held since the warm-up, in the model's unit.
func (r *Resource) busyTime(c View) float64 {
	var busy stats.LevelSummary
	busy.Add(c.w.levelAt(r.busy), max(c.w.Now, c.w.MeasuredFrom))
	return busy.Area / float64(r.owner.Layout.Catalog.Unit)
}

// Fix gives the resource another constant capacity, before the model is compiled.
func (r *Resource) Fix(capacity int) { r.capacity = float64(capacity) }

// Follow makes the capacity follow what it reads. When it drops, busy units finish their work and then leave.
func (r *Resource) Follow(capacity func(Solver) float64, reads Reads) *Resource {
	r.follows = capacity
	r.owner.Layout.watch(reads.Signals, func(w *watch) { w.capacities = append(w.capacities, r) })
	return r
}

// PauseOnClosing makes a drop in capacity preempt the work of `using`.
func (r *Resource) PauseOnClosing() *Resource {
	r.pauses = true
	r.allowPreemption()
	return r
}

func (r *Resource) allowPreemption() { r.preemptible, r.owner.Layout.pausable = true, true }

// Typed makes the units entities of a type, which gains the fields Index and IdleSince (in the model's unit).
func (r *Resource) Typed(t *Type) *Resource {
	t.makeUnit()
	r.Of, r.origin = t, r.owner.Origin(t, "units of "+WithoutIndexes(r.Path))
	return r
}

// makeUnit gives a type the fields of a resource's units, if it lacks them.
func (t *Type) makeUnit() {
	if t.Index == nil {
		t.Index, t.IdleSince = t.Field("index", nil), t.Field("idle_since", nil)
	}
}

// wholeCapacity checks a capacity. One past all need counts as Unlimited.
func wholeCapacity(x float64, of string, at mailbox.Source) int32 {
	if !(x >= 0) || x != math.Floor(x) {
		panic(at.Fault("the capacity of %s is %v; it must be a whole number, 0 or more", of, mailbox.Number(x)))
	}
	return int32(min(x, Unlimited))
}

// recount works out a resource's capacity, and leaves its line to be settled.
func (w *World) recount(r *Resource) {
	x := r.capacity
	if r.follows != nil {
		own := w.assume(stance{here: w.Cur.Here})
		x = r.follows(w.solver())
		w.assume(own)
	}
	capacity := wholeCapacity(x, r.Path, r.Source)
	if capacity == w.stocks.At(r.row).Capacity {
		return
	}
	if r.Of != nil {
		w.hire(r, int(capacity))
	}
	s := w.stocks.Edit(r.row)
	s.Capacity = capacity
	w.setPresent(r, s)
	w.disturb(r)
	w.Changed(&r.Signal)
}

// hire creates the units that a typed resource lacks.
func (w *World) hire(r *Resource, capacity int) {
	if capacity > MaxTypedUnits {
		panic(r.Source.Fault("%s cannot have more than %d typed units", r.Path, MaxTypedUnits))
	}
	for units := w.units[r.row]; units.Len() < capacity; {
		e := w.Effector().New(r.origin, Given{r.Of.Index, mailbox.Number(float64(units.Len()))}, Given{r.Of.IdleSince, w.nowInUnits()})
		w.Keep(e)
		units.Edit(units.Grow(1)).Entity = e
	}
}

func (w *World) nowInUnits() mailbox.Value { return mailbox.Number(float64(w.Now) / w.UnitSize) }

// occupy changes the number of busy units.
func (w *World) occupy(r *Resource, by int32) {
	s := w.stocks.Edit(r.row)
	s.Busy += by
	w.levels.Edit(uint32(r.busy)).Set(w.Now, float64(s.Busy))
	if r.follows != nil {
		w.setPresent(r, s)
	}
}

func (w *World) setPresent(r *Resource, s *stock) {
	w.levels.Edit(uint32(r.present)).Set(w.Now, float64(max(s.Capacity, s.Busy)))
}

// disturb leaves the lines that a change to a resource can move to be settled.
func (w *World) disturb(r *Resource) {
	if w.lines.At(r.line).Head != 0 || r.pauses {
		w.unsettle(r)
	}
	for _, other := range r.linked {
		w.unsettle(other)
	}
}

// onDuty returns the typed units whose index is below the capacity.
func (w *World) onDuty(r *Resource) []unit {
	return w.units[r.row].View()[:w.stocks.At(r.row).Capacity]
}

// free returns the number of units that can be granted. It is negative while too many untyped ones are busy.
func (w *World) free(r *Resource) int32 {
	s := w.stocks.At(r.row)
	free := s.Capacity - s.Busy
	if r.Of != nil {
		free += w.busyOffDuty(r)
	}
	return free
}

func (w *World) busyOffDuty(r *Resource) (n int32) {
	for _, u := range w.units[r.row].View()[w.stocks.At(r.row).Capacity:] {
		if u.Ticket != 0 {
			n++
		}
	}
	return n
}

// Capacity returns a resource's present capacity.
func (c View) Capacity(r *Resource) int { return int(c.w.stocks.At(r.row).Capacity) }

// Busy returns how many units are held.
func (c View) Busy(r *Resource) int { return int(c.w.stocks.At(r.row).Busy) }

// Free returns how many units could be granted.
func (c View) Free(r *Resource) int { return int(max(0, c.w.free(r))) }

// Waiting returns the length of a resource's line, paused work included.
func (c View) Waiting(r *Resource) int { return int(c.w.lines.At(r.line).Len) }

// UnitOf returns the unit of a typed resource with an index below its Capacity, or one that was below it earlier.
func (c View) UnitOf(r *Resource, index int) mailbox.Entity {
	return c.w.units[r.row].At(uint32(index)).Entity
}
