package mailbox

import "math"

// Span turns a number of the model's units into a span. It is Never if that lies beyond the Horizon, and a fault
// if it is negative, infinite or undefined. what names the span in that fault, as in "hold".
func (m *Mailbox) Span(units float64, what string) Time {
	return span(units*m.UnitSize+0.5, units, what, oddSpan)
}

func span(rounded, units float64, what string, odd func(float64, string) Time) Time {
	if rounded >= 0 && rounded < float64(Horizon) {
		return Time(rounded)
	}
	return odd(units, what)
}

func oddSpan(units float64, what string) Time {
	if !(units > 0) || math.IsInf(units, 0) {
		Failf("a %s of %v: it must be a time of 0 or more", what, Number(units))
	}
	return Never
}

// HoldToken counts a hold, and books it for a token that is parked. It returns when the hold ends.
func (m *Mailbox) HoldToken(token, stamp uint32, span Time) Time {
	m.Messages++
	if uint64(span-1) >= uint64(Horizon-m.Now) {
		return m.holdOddly(token, stamp, span)
	}
	due := Due{At: int64(m.Now + span), Token: token, Stamp: stamp}
	m.Pending.Added(due)
	m.Pending.Push(due)
	return Time(due.At)
}

func (m *Mailbox) holdOddly(token, stamp uint32, span Time) Time {
	switch {
	case span < 0:
		Failf("a hold of %v: it must be a time of 0 or more", span)
	case span == 0:
		m.makeRoom(&m.instant, m.Depth+1)
		m.instant.push(Message{None, token, stamp, m.label(Hold, m.Depth+1)})
		m.RingBy(m.Now + 1)
		return m.Now
	}
	return Never
}

// ReceiveZeroHold takes the oldest hold of no time. These follow all holds that were due when the instant began.
func (m *Mailbox) ReceiveZeroHold() (message Message, ok bool) {
	if m.instant.empty() {
		return message, false
	}
	return m.instant.pop(), true
}

// Cancel makes sure that the hold or message on its way to a parked token is never delivered. It returns the token's
// number, which is a new one if it was folded.
func (m *Mailbox) Cancel(token uint32) uint32 {
	if token >= Folded {
		m.Folds.Edit(token^Folded).Stamp++
		token = m.Unfold(token)
	} else {
		m.Tokens.Edit(token).Stamp++
	}
	m.Pending.Cancelled(&m.StaleHolds, m.LiveHold)
	return token
}

// LiveHold reports whether a pending hold has not been cancelled.
func (m *Mailbox) LiveHold(due Due) bool {
	if due.Token >= Folded {
		return uint32(m.Folds.At(due.Token^Folded).Stamp) == due.Stamp
	}
	return m.Tokens.At(due.Token).Stamp == due.Stamp
}

// CountHold counts a hold as delivered now, and adds it to the digest.
func (m *Mailbox) CountHold() {
	m.Holds++
	d := (m.Digest ^ uint64(m.Now)) * 0x9E3779B97F4A7C15
	m.Digest = d ^ d>>32
}

// RingBy makes the delivery loop look up from its holds, at the latest before those at this time.
func (m *Mailbox) RingBy(at Time) { m.Alarm = min(m.Alarm, at) }
