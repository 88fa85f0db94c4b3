package entities

import (
	"strings"

	"abasim.example/abasim/mailbox"
)

// View is the context of a sensor: it reads the partition, and writes nothing but the program's own locals.
type View struct{ w *World }

// Solver is a View that can draw random numbers.
type Solver struct{ View }

// Recorder is a Solver that can keep statistics and create entities.
type Recorder struct{ Solver }

// Effector is a Recorder that can change state, entities and stores.
type Effector struct{ Recorder }

// WorldOf gives the kernel's layers, and observers, the state behind a context. Models have no use for it.
func WorldOf(c View) *World { return c.w }

// Now returns the time since the start of the run.
func (c View) Now() mailbox.Time { return c.w.Now }

// Unit returns what a bare number of time means in this model.
func (c View) Unit() mailbox.Time { return c.w.Layout.Catalog.Unit }

// Span turns a number of the model's units into a span. what names it in the fault for one that is negative,
// infinite or undefined. A number beyond every time gives Never.
func (c View) Span(units float64, what string) mailbox.Time { return c.w.Span(units, what) }

// MeasuredFrom returns the end of the warm-up.
func (c View) MeasuredFrom() mailbox.Time { return c.w.MeasuredFrom }

// Subject returns what the running rule or assistant is about, or Nobody.
func (c View) Subject() mailbox.Entity { return c.w.Cur.Subject }

// Value returns what woke this step. In a program's first step that is the message's first named value. Later it is
// the answer that the step before waited for, or None if that failed.
func (c View) Value() mailbox.Value { return c.w.Value() }

// Candidate returns the unit or stored entity that a `where` or `pick` is judging, or the provider's number.
func (c View) Candidate() mailbox.Value { return c.w.candidate }

// Local returns a local of the running program.
func (c View) Local(i int) mailbox.Value { return *c.w.Locals.At(c.w.LocalRow(i)) }

// Let assigns to a local. A local keeps its entity in the system, so set it to None when its block ends.
func (c View) Let(i int, v mailbox.Value) {
	w := c.w
	local := w.Locals.Edit(w.LocalRow(i))
	old := *local
	*local = v
	if max(old, v).IsEntity() {
		w.keepValue(v)
		w.dropValue(old)
	}
}

// Turn counts a turn of a loop that runs inside one step, and ends the run if there are too many at one instant.
func (c View) Turn() { c.w.Turn() }

// Text returns the text that a Value holds.
func (c View) Text(v mailbox.Value) string { return c.w.Layout.Catalog.TextOf(v) }

// Spell writes any Value for people to read.
func (c View) Spell(v mailbox.Value) string {
	switch v.Kind() {
	case mailbox.KindText:
		return c.Text(v)
	case mailbox.KindEntity:
		if e, _ := v.Entity(); c.w.exists(v) {
			return c.Name(e)
		}
		return "an ended entity"
	case mailbox.KindList:
		var items []string
		for _, item := range c.Items(v) {
			items = append(items, c.Spell(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	default:
		return v.String()
	}
}

// About works something out with another subject, such as an option that reads the subject of a message.
func About[T any](c Solver, subject mailbox.Entity, work func(Solver) T) T {
	return Judge(c, subject, c.w.candidate, work)
}

// Judge works something out with another subject, and a Candidate.
func Judge[T any](c Solver, subject mailbox.Entity, candidate mailbox.Value, work func(Solver) T) T {
	own := c.w.assume(stance{subject, c.w.Cur.Frame, c.w.Cur.Here, candidate})
	result := work(c)
	c.w.assume(own)
	return result
}
