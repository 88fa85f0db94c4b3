package agents

import (
	"abasim.example/abasim/assistants"
	"abasim.example/abasim/mailbox"
)

// Runtime is one partition with all three layers. Only the kernel uses it.
type Runtime struct {
	assistants.Runtime
	plan
	tree    *Tree
	arrived []mailbox.Value
	// Witness, if set, is told how each message with several possible receivers got its one.
	Witness func(*Choice)
}

// NewRuntime makes the state of a partition of a sealed tree. Reset it before use.
func (t *Tree) NewRuntime(partition int) *Runtime {
	r := &Runtime{plan: t.plans[partition], tree: t}
	r.Open(t.Catalog.Layouts[partition])
	r.openFolding()
	r.Flows = t.flows[partition].Open(&r.World)
	return r
}

func (r *Runtime) manager() Manager { return Manager{r.Effector().Recorder, r} }

// SendInits queues the message that begins each init rule.
func (r *Runtime) SendInits() {
	for _, rule := range r.inits {
		r.Cur.Here = rule.Entry
		r.Notify(&rule.Addressee, rule.Agent, 0, mailbox.Nobody, nil)
	}
}

// Run runs the loaded token from a position, until it waits or ends.
func (r *Runtime) Run(at mailbox.Position) { r.run(at, tokenOnly) }

// runAndDrain is Run, and then Drain.
func (r *Runtime) runAndDrain(at mailbox.Position) { r.run(at, 0) }

// Drain delivers the messages that have no time stamp, first in, first out, until none is left.
func (r *Runtime) Drain() {
	if r.Queued() {
		r.run(mailbox.Parked, 0)
	}
}

// DeliverHolds delivers at most n of the holds that are sorted and lie before the alarm, each with all that it leads
// to.
func (r *Runtime) DeliverHolds(n int) { r.run(mailbox.Parked, n) }

const tokenOnly = -1

// run is the kernel's inner loop: it runs the loaded token, then what is queued, and then up to so many holds.
func (r *Runtime) run(at mailbox.Position, holds int) {
	for {
		if r.Carried != mailbox.Nobody {
			at = r.runCarrying(at)
		}
		for at == mailbox.Parked {
			if holds == tokenOnly {
				return
			}
			if r.Queued() {
				m := r.Receive()
				if m.Verb() > mailbox.Finish || m.Value.IsEntity() || r.Observer != nil {
					r.Deliver(m)
				} else if r.Load(m.Token); r.Cur.Stamp == m.Stamp {
					r.Depth, r.Carrying, at = m.Depth(), m.Value, r.Cur.At
				}
				continue
			}
			ahead := r.Pending.Sorted()
			if holds == 0 || len(ahead) == 0 {
				return
			}
			due := ahead[len(ahead)-1]
			if mailbox.Time(due.At) >= r.Alarm {
				return
			}
			holds--
			r.Pending.DropFirst()
			r.Pending.Taken(due)
			if due.Token >= mailbox.Folded {
				if !r.LiveHold(due) {
					continue
				}
				due.Token = r.Unfold(due.Token)
				due.Stamp = r.Tokens.At(due.Token).Stamp
			}
			if r.Load(due.Token); r.Cur.Stamp == due.Stamp {
				r.Now, r.Depth, r.Carrying = mailbox.Time(due.At), 0, mailbox.None
				if r.CountHold(); r.Observer != nil {
					r.ObserveHold()
				}
				at = r.Cur.At
			}
		}
		r.Cur.Here, r.Cur.At = at, at+1
		if s := &r.steps[at]; s.work != nil {
			at = s.work(r.Process())
		} else {
			at = s.manage(r.manager())
		}
	}
}

// runCarrying runs the steps that are handed an entity, and lets go of each when its step has run.
func (r *Runtime) runCarrying(at mailbox.Position) mailbox.Position {
	for carried := r.Carried; carried != mailbox.Nobody; carried = r.Carried {
		if r.Carried = mailbox.Nobody; at != mailbox.Parked {
			r.Cur.Here, r.Cur.At = at, at+1
			at = r.steps[at].run(r)
		}
		r.LetGo(carried)
	}
	return at
}

// Deliver delivers one message, unless it was cancelled.
func (r *Runtime) Deliver(m mailbox.Message) {
	if r.Tokens.At(m.Token).Stamp != m.Stamp {
		return
	}
	r.Depth = m.Depth()
	if m.Verb() == mailbox.Sweep {
		r.sweep(m.Value)
		return
	}
	r.Load(m.Token)
	if r.Carrying = m.Value; m.Value.IsEntity() {
		r.Adopt(mailbox.Entity(m.Value))
	}
	if m.Verb() == mailbox.Hold {
		r.CountHold()
	}
	if r.Observer != nil {
		r.observe(m.Verb(), m.From())
	}
	r.Run(r.Cur.At)
}

func (r *Runtime) sweep(changed mailbox.Value) {
	r.Busy++ // other tokens may have yet to wake
	r.Sweep(changed, func() {
		if r.Observer != nil {
			r.tell(mailbox.Wake, r.PartyAt(r.Cur.At-1), "")
		}
		r.Run(r.Cur.At)
	})
	r.Busy--
}

// deliver runs the loaded token, for a message that was in no queue.
func (r *Runtime) deliver(verb mailbox.Verb, from mailbox.Party, name string) {
	if r.Observer != nil {
		r.tell(verb, from, name)
	}
	r.Run(r.Cur.At)
}
