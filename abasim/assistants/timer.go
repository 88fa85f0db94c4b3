package assistants

import "abasim.example/abasim/mailbox"

// Timer declares a Light process that holds until the time in its first named value, to the nearest second. If that
// has passed, it holds for no time. what names the value in the fault for one that is no time.
func (s *Staff) Timer(name, what string) *Continuous {
	a := s.Process(name, func(p Process) Next {
		second := p.Value().Float() * p.r.UnitSize / float64(mailbox.Second)
		if !(second >= 0 && second < 1<<32) {
			mailbox.Failf("%s needs a time as its %s, not %s", name, what, p.Spell(p.Value()))
		}
		end := mailbox.Time(second + 0.5)
		if r := p.r; end*mailbox.Second > r.Now && end < 1<<32 && r.Folding.Dispatcher != 0 && r.Unhindered() && r.HoldFolded(uint32(end)) {
			return mailbox.Parked
		}
		return p.Hold(max(0, end*mailbox.Second-p.Now()))
	})
	a.Light, a.timer = true, true
	return a
}

// IsTimer reports whether the assistant is as Timer declared it.
func (a *Continuous) IsTimer() bool { return a.timer && len(a.Steps) == 1 }

// Unhindered reports whether a timer's hold concerns nobody else: no observer, no journal and no preemption.
func (r *Runtime) Unhindered() bool {
	return r.Observer == nil && !r.Pausable && r.Journal() == nil
}
