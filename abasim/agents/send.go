package agents

import (
	"abasim.example/abasim/entities"
	"abasim.example/abasim/goldenpages"
	"abasim.example/abasim/mailbox"
)

// Request sends a request, and waits for its one response, which is the next step's Value.
func (m Manager) Request(route *Route, about mailbox.Entity, with ...mailbox.Value) Next {
	r, rule := m.r, route.only
	if rule != nil && rule.shortcut != nil && rule.partition == r.Partition && about == r.Cur.Subject &&
		r.Busy|r.Cur.Back|(r.Depth|uint32(r.Cur.At))>>16 == 0 {
		if v, fits := entities.Frameless(with); fits {
			return r.requestAndStart(rule, v)
		}
	}
	return r.request(route, about, with)
}

func (r *Runtime) request(route *Route, about mailbox.Entity, with []mailbox.Value) Next {
	rule := route.only
	if rule == nil {
		if rule = r.choose(route, about); rule == nil {
			r.Carrying = mailbox.Failure
			return r.Goto(int(r.Cur.At - r.Programs[r.Cur.Here].Entry - 1))
		}
	}
	if rule.partition != r.Partition {
		return r.requestAcross(rule, about, with)
	}
	v, fits := entities.Frameless(with)
	framed := rule.Framed || !fits || !r.Descend(about)
	if framed {
		f := r.Enter(about)
		r.GiveLocals(f, rule.Locals, with)
		if f.Sender = r.agent(); rule.load != nil {
			f.Flags = mailbox.Loaded
			r.addLoad(rule, 1)
		}
	}
	if r.Direct() {
		r.Carrying = v
		r.Add(rule.received, 1)
		return rule.Entry + 1
	}
	if framed {
		v = mailbox.None // the opening step finds it among the locals
	}
	return r.Send(mailbox.Request, rule.Entry, v)
}

// Notice sends a notice, and goes on at once. It reports false if the route's Where left nobody.
// To another partition it moves its subject.
func (m Manager) Notice(route *Route, about mailbox.Entity, with ...mailbox.Value) bool {
	return m.r.notice(route, noCourier, about, with)
}

// NoticeAfter is Notice through a courier, which holds it first.
func (m Manager) NoticeAfter(span mailbox.Time, route *Route, about mailbox.Entity, with ...mailbox.Value) bool {
	if span < 0 {
		mailbox.Failf("a notice after %v: it must be a time of 0 or more", span)
	}
	return m.r.notice(route, span, about, with)
}

const noCourier mailbox.Time = -1

func (r *Runtime) notice(route *Route, after mailbox.Time, about mailbox.Entity, with []mailbox.Value) bool {
	rule := route.only
	if rule == nil && route.chooser.Pick == goldenpages.All {
		return r.broadcast(route, after, about, with)
	}
	if rule == nil {
		if rule = r.choose(route, about); rule == nil {
			return false
		}
	}
	r.noticeTo(rule, after, about, true, with)
	return true
}

func (r *Runtime) broadcast(route *Route, after mailbox.Time, about mailbox.Entity, with []mailbox.Value) (sent bool) {
	r.Keep(about)
	for i, rule := range route.rules {
		if route.chooser.Eligible(r.Effector().Solver, about, i) {
			r.noticeTo(rule, after, about, false, with)
			sent = true
		}
	}
	if !sent {
		r.nobodyLeft(route, about)
	}
	r.Drop(about)
	return sent
}

func (r *Runtime) noticeTo(rule *Rule, after mailbox.Time, about mailbox.Entity, move bool, with []mailbox.Value) {
	sender := r.agent()
	if rule.partition != r.Partition {
		r.dispatch(mailbox.Envelope{Verb: mailbox.Notice, To: rule.partition, Entry: rule.Entry, Cargo: r.Pack(about, move, with)}, after)
		return
	}
	var flags mailbox.FrameFlags
	if rule.load != nil && rule.Agent != sender {
		flags = mailbox.Loaded
	}
	if after == noCourier {
		r.Notify(&rule.Addressee, sender, flags, about, with)
	} else {
		r.NotifyAfter(after, &rule.Addressee, sender, flags, about, with)
	}
	if flags != 0 {
		r.addLoad(rule, 1)
	}
}

// choose returns the rule that gets a message, or nil if the step fails.
func (r *Runtime) choose(route *Route, about mailbox.Entity) *Rule {
	if route.chooser.Pick == goldenpages.All {
		mailbox.Failf(onlyNotices)
	}
	var i int
	if r.Witness == nil {
		i = route.chooser.Choose(r.Effector().Solver, about)
	} else {
		i = r.chooseInPublic(route, about)
	}
	if i >= 0 {
		return route.rules[i]
	}
	r.nobodyLeft(route, about)
	return nil
}

func (r *Runtime) nobodyLeft(route *Route, about mailbox.Entity) {
	if !route.MayFail {
		mailbox.Failf("`where` leaves no provider of %s; give the step an `else` for that case", route.Message)
	}
	r.Glance(about)
}

func (r *Runtime) addLoad(rule *Rule, n int64) {
	r.Add(rule.load.count, n)
	r.Changed(&rule.load.Signal)
}

// receive is a rule's opening step.
func (r *Runtime) receive(rule *Rule) Next {
	if r.Add(rule.received, 1); r.Framed() {
		r.Opened(r.Frames.Edit(r.Cur.Frame))
	}
	return rule.Entry + 1
}

// respond is a rule's closing step.
func (r *Runtime) respond(rule *Rule, answer mailbox.Value) Next {
	var at mailbox.Position
	if !r.Framed() {
		at = r.Leave()
	} else {
		f := r.Frames.At(r.Cur.Frame)
		if f.Flags&(mailbox.Branch|mailbox.Spawned) != 0 {
			return r.quit()
		}
		if !rule.Light {
			r.Observe(rule.responseTime, float64(r.Now-f.Since))
		}
		if f.Flags != 0 {
			r.settleFlags(rule, f, answer)
		}
		at = r.LeaveFrame(f)
	}
	if at != 0 {
		return r.Answer(mailbox.Response, at, answer)
	}
	r.Retire()
	return mailbox.Parked
}

// settleFlags does what a special frame owes when its rule ends.
func (r *Runtime) settleFlags(rule *Rule, f *mailbox.Frame, answer mailbox.Value) {
	if f.Flags&mailbox.Remote != 0 {
		r.respondAcross(f, answer)
	}
	if f.Flags&mailbox.Loaded != 0 {
		r.addLoad(rule, -1)
	}
}
