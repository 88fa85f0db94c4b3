package expr

import "abasim.example/abasim/mailbox"

// Local makes the Expr of the local in a slot. The commonest operations on it read the slot themselves.
func (c *Compiler) Local(slot int, t Type) *Expr {
	for len(c.locals) <= slot {
		next := len(c.locals)
		c.locals = append(c.locals, func(e Env) mailbox.Value { return e.Local(next) })
	}
	return &Expr{Type: t, Effects: Effects{{Kind: ReadsLocal}}, value: c.locals[slot], slot: slot, isLocal: true}
}

// Slot returns that of a local, if x does nothing but read one.
func (x *Expr) Slot() (slot int, ok bool) { return x.slot, x.isLocal }

// Increment returns by, if x adds that constant to the local in a slot.
func (x *Expr) Increment(slot int) (by float64, ok bool) {
	return x.increment, x.increment != 0 && x.slot == slot
}

// noteIncrement marks x if it is a local plus or minus a constant.
func (x *Expr) noteIncrement(sign string, left, right *Expr) {
	k, known := right.knownNumber()
	switch {
	case !known || !left.isLocal:
	case sign == "+":
		x.slot, x.increment = left.slot, k
	case sign == "-":
		x.slot, x.increment = left.slot, -k
	}
}
