package stats

import (
	"math"

	"abasim.example/abasim/mailbox"
)

// Level is a value weighted by time. A value that lasts no time counts only as the last.
type Level struct {
	Value    float64
	Area     float64 // value × microseconds, up to Since
	Min, Max float64
	Since    mailbox.Time
}

// Restart forgets all before now, and keeps the value.
func (l *Level) Restart(now mailbox.Time) {
	*l = Level{Value: l.Value, Min: math.Inf(1), Max: math.Inf(-1), Since: now}
}

// Set changes the value from now on.
func (l *Level) Set(now mailbox.Time, value float64) {
	old := l.Value
	if l.Value = value; now != l.Since {
		l.Area += old * float64(now-l.Since)
		if l.Since = now; old < l.Min {
			l.Min = old
		}
		if old > l.Max {
			l.Max = old
		}
	}
}

// Shift changes the value by some amount.
func (l *Level) Shift(now mailbox.Time, by float64) { l.Set(now, l.Value+by) }

// LevelSummary adds up levels.
type LevelSummary struct {
	Area, Last float64
	min, max   float64
	parts      int // those that were ever other than 0
}

// Add takes in a level as it stands at the given time.
func (s *LevelSummary) Add(l Level, now mailbox.Time) {
	l.Set(now, l.Value)
	s.Area += l.Area
	s.Last += l.Value
	if l.Min != 0 || l.Max != 0 {
		s.min, s.max = l.Min, l.Max
		s.parts++
	}
}

// LevelFigures names what LevelSummary.AppendFigures gives.
var LevelFigures = []string{"mean", "min", "max", "last"}

// AppendFigures appends the figures over a span of time. The extremes of a sum of levels are unknown, so NaN.
func (s *LevelSummary) AppendFigures(to []float64, span mailbox.Time) []float64 {
	mean, low, high := s.Area/float64(span), s.min, s.max
	if span <= 0 {
		mean = math.NaN()
	}
	if s.parts > 1 || math.IsNaN(mean) {
		low, high = math.NaN(), math.NaN()
	}
	return append(to, mean, low, high, s.Last)
}
