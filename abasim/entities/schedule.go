package entities

import (
	"math"
	"slices"

	"abasim.example/abasim/mailbox"
)

// Schedule is a step function of time. Its Signal changes at each step.
type Schedule struct {
	Signal
	Name   string
	Times  []mailbox.Time // rising; below the Period, if there is one
	Values []mailbox.Value
	Period mailbox.Time // 0 for one that does not repeat
}

// Schedule declares a step function. Before its first time a periodic one has its last value, and any other 0.
func (c *Catalog) Schedule(name string, times []mailbox.Time, values []mailbox.Value, period mailbox.Time) *Schedule {
	s := &Schedule{Name: name, Times: times, Values: values, Period: period}
	if len(times) == 0 || len(times) != len(values) || !slices.IsSorted(times) || period > 0 && times[len(times)-1] >= period {
		c.Refuse(mailbox.Source{}, "the schedule %s needs a value for each of its times, which rise and lie within its period", name)
		return s
	}
	c.Schedules = append(c.Schedules, s)
	return s
}

// stepAt returns how many of the schedule's times are at or before t, and when t's period began.
func (s *Schedule) stepAt(t mailbox.Time) (passed int, began mailbox.Time) {
	if s.Period > 0 {
		began = t - t%s.Period
	}
	passed, _ = slices.BinarySearch(s.Times, t-began+1)
	return passed, began
}

// At returns the value at a time.
func (s *Schedule) At(t mailbox.Time) mailbox.Value {
	switch passed, _ := s.stepAt(t); {
	case passed > 0:
		return s.Values[passed-1]
	case s.Period > 0:
		return s.Values[len(s.Values)-1]
	default:
		return 0
	}
}

// After returns the time of the first step after t, or Never.
func (s *Schedule) After(t mailbox.Time) mailbox.Time {
	switch passed, began := s.stepAt(max(t, 0)); {
	case t < 0:
		return s.Times[0]
	case passed < len(s.Times):
		return began + s.Times[passed]
	case s.Period > 0 && s.Period < mailbox.Horizon-began:
		return began + s.Period + s.Times[0]
	default:
		return mailbox.Never
	}
}

// NoArrival is the gap when no arrival is left. It lies above every time, and a hold of it never ends.
const NoArrival = math.MaxFloat64

// Gap draws the time, in the model's unit, to the next Poisson arrival at the schedule's changing rate per unit.
func (c Solver) Gap(at *Place, s *Schedule) float64 {
	unit := c.Unit()
	left := c.Exp(at, 1) // expected arrivals until the next one
	var skipped float64
	var ofPeriod float64
	for t := c.Now(); ; {
		rate, until := s.At(t).Float(), s.After(t)
		if !(rate >= 0) {
			mailbox.Failf("the schedule %s has the rate %v; a rate must be 0 or more", s.Name, s.At(t))
		}
		expected := rate * (until - t).In(unit)
		if rate > 0 && (expected > left || until == mailbox.Never) {
			return skipped + (t - c.Now()).In(unit) + left/rate
		}
		if until == mailbox.Never {
			return NoArrival
		}
		left -= expected
		if s.Period > 0 && t != c.Now() && skipped == 0 {
			if ofPeriod += expected; until == s.After(c.Now())+s.Period { // a whole period has been summed
				if ofPeriod == 0 {
					return NoArrival
				}
				periods := math.Floor(left / ofPeriod)
				left, skipped = math.Mod(left, ofPeriod), periods*s.Period.In(unit)
			}
		}
		t = until
	}
}

// NextScheduleChange returns the time of the first step of any schedule after the latest instant, or Never.
// A revision of the model's values counts as one.
func (w *World) NextScheduleChange() mailbox.Time {
	if w.Revision > w.Instant {
		return w.Revision
	}
	if w.Instant < w.steady.from || w.Instant >= w.steady.until {
		w.findSteady()
	}
	return w.steady.until
}

// steady is a time in which no schedule has a step, but at its end.
type steady struct{ from, until mailbox.Time }

func (w *World) findSteady() {
	w.steady = steady{w.Instant, mailbox.Never}
	for _, s := range w.Layout.Catalog.Schedules {
		w.steady.until = min(w.steady.until, s.After(w.Instant))
	}
}

// ChangeSchedules acts on all schedules that have a step now, together.
func (w *World) ChangeSchedules() {
	if w.Unsettle(); w.Now == w.Revision {
		w.reconsider()
	}
	for _, s := range w.Layout.Catalog.Schedules {
		if s.After(w.Now-1) == w.Now {
			w.Changed(&s.Signal)
		}
	}
	w.Settle()
}
