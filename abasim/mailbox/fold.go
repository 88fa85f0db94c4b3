package mailbox

import (
	"iter"
	"math"
)

// A token that a dispatcher has parked at a timer is much like every other such token. Where its subject is a
// permanent entity, it can give up its row of Tokens for a Fold, which is a fifth of the size and is found by the
// subject's slot. It is unfolded, under a new number, whenever more happens to it than a dispatcher's round.

// Folded is the bit that marks the number of a folded token. The other bits are its subject's slot.
const Folded = 1 << 31

// Fold is a folded token.
type Fold struct {
	RuleEnd uint16 // of the rule that started its timer; 0 if the slot's token is not folded
	Stamp   uint16
}

// Folding is what all folded tokens of a partition have in common.
type Folding struct {
	First      Entity     // the subject in slot 0
	Dispatcher Position   // where they go on after the response; 0 if none is ever folded
	TimerEnds  []Position // by RuleEnd
	// Renumbered is told when a subject's token is folded or unfolded.
	Renumbered func(subject Entity, token uint32)
}

// TokenOf returns a parked token, whether it is folded or not. Its At is 0 if there is none of that number.
func (m *Mailbox) TokenOf(id uint32) Token {
	if int(id) < m.Tokens.Len() {
		return *m.Tokens.At(id)
	}
	slot := id ^ Folded
	if int(slot) >= m.Folds.Len() || m.Folds.At(slot).RuleEnd == 0 {
		return Token{}
	}
	f, all := m.Folds.At(slot), &m.Folding
	return Token{At: all.TimerEnds[f.RuleEnd], Subject: all.First | Entity(slot), Back: uint32(all.Dispatcher)<<16 | uint32(f.RuleEnd)}
}

// ParkedTokens yields every token with its number, between instants.
func (m *Mailbox) ParkedTokens() iter.Seq2[uint32, Token] {
	return func(yield func(uint32, Token) bool) {
		for id, t := range m.Tokens.View() {
			if t.At != Parked && !yield(uint32(id), t) {
				return
			}
		}
		for slot, f := range m.Folds.View() {
			if id := Folded | uint32(slot); f.RuleEnd != 0 && !yield(id, m.TokenOf(id)) {
				return
			}
		}
	}
}

// HoldFolded folds the running token, which is at a timer, and books its hold until a later second. It reports false,
// and does nothing, if the token is not like the folded ones. The journal must be off.
func (m *Mailbox) HoldFolded(second uint32) bool {
	c, all := &m.Cur, &m.Folding
	slot, ruleEnd := c.Subject.Slot(), uint16(c.Back)
	if Position(c.Back>>16) != all.Dispatcher || c.Frame != 0 || c.Subject != all.First|Entity(slot) || all.TimerEnds[ruleEnd] != c.At {
		return false
	}
	if missing := int(slot) + 1 - m.Folds.Len(); missing > 0 {
		m.Folds.Grow(missing)
	}
	f := m.Folds.Edit(slot)
	if f.RuleEnd != 0 || f.Stamp == math.MaxUint16 { // a stamp that began again could revive a stale hold
		return false
	}
	f.RuleEnd = ruleEnd
	m.Messages++
	m.Pending.PushSecond(second, Folded|slot, uint32(f.Stamp))
	all.Renumbered(c.Subject, Folded|slot)
	m.Retire()
	return true
}

// Unfold gives a folded token a row of Tokens, and returns its new number. Its hold must be over, or be cancelled next.
func (m *Mailbox) Unfold(folded uint32) uint32 {
	was, id := m.TokenOf(folded), m.Tokens.Take()
	t := m.Tokens.Edit(id)
	was.Stamp = t.Stamp
	*t, m.Folds.Edit(folded^Folded).RuleEnd = was, 0
	if m.Cur.ID != folded || m.Cur.Subject != Nobody { // or it has just ended its subject
		m.Folding.Renumbered(was.Subject, id)
	}
	return id
}
