package mailbox

import (
	"math"
	"strconv"
	"time"
)

// Time is an instant since the start of the run, or a span, in whole microseconds.
type Time int64

// Spans of simulated time.
const (
	Microsecond Time = 1
	Millisecond      = 1000 * Microsecond
	Second           = 1000 * Millisecond
	Minute           = 60 * Second
	Hour             = 60 * Minute
	Day              = 24 * Hour

	// Horizon is the latest instant that a run can reach: about 146,000 years.
	Horizon Time = 1 << 62
	// Never lies after every instant. A hold of Never does not end.
	Never Time = math.MaxInt64
)

// Times returns x of the unit t, rounded to the nearest microsecond. x must be finite.
func (t Time) Times(x float64) Time { return Time(math.Floor(x*float64(t) + 0.5)) }

// In returns t as a number of units.
func (t Time) In(unit Time) float64 { return float64(t) / float64(unit) }

// String writes t exactly, and as a model would: 15min, 1d6h, 1min2.5s or 250ms.
func (t Time) String() string {
	switch {
	case t == Never:
		return "never"
	case t == 0:
		return "0s"
	case t < 0:
		return "-" + (-max(t, -Never)).String()
	case t < Second:
		return Number(t.In(Millisecond)).String() + "ms"
	}
	text := ""
	for _, unit := range []struct {
		size   Time
		symbol string
	}{{Day, "d"}, {Hour, "h"}, {Minute, "min"}} {
		if t >= unit.size {
			text, t = text+strconv.FormatInt(int64(t/unit.size), 10)+unit.symbol, t%unit.size
		}
	}
	if t > 0 {
		text += strconv.FormatFloat(t.In(Second), 'f', -1, 64) + "s"
	}
	return text
}

// Stored writes t as the shapes in snapshots have it, such as 1h30m0s. That spelling must not change.
func (t Time) Stored() string {
	const longestDuration = Time(math.MaxInt64 / time.Microsecond)
	if t > longestDuration {
		return Number(t.In(Day)).String() + "d"
	}
	return (time.Duration(t) * time.Microsecond).String()
}
