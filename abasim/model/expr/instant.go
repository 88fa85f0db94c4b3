package expr

import (
	"math"

	"abasim.example/abasim/mailbox"
)

// isInstant reports whether x reads the clock, or is a reading of it that the kernel keeps.
func (x *Expr) isInstant() bool {
	if t := x.tree; t != nil && t.Form == Member && (t.Text == "born" || t.Text == "idle_since") {
		return true
	}
	_, readsClock := x.Effects.Find(ReadsClock)
	return readsClock
}

// ofInstants adds or subtracts times. A result that misses a whole microsecond only by rounding is put back on it,
// so that `now - began` is exactly 20 after a hold of 20.
func (p *pair) ofInstants(sign string, left, right func(Env) mailbox.Value, unit mailbox.Time) func(Env) mailbox.Value {
	const roundingError = 0x1p-51
	ticks, direction := float64(unit), 1.0
	if sign == "-" {
		direction = -1
	}
	return func(e Env) mailbox.Value {
		a, b := left(e), right(e)
		x := a.Float() + direction*b.Float()
		if whole := math.RoundToEven(x*ticks) / ticks; math.Abs(whole-x) <= roundingError*math.Abs(a.Float())+roundingError*math.Abs(b.Float()) {
			x = whole + 0
		}
		return p.result(x, a, b)
	}
}
