package model

import (
	"abasim.example/abasim/agents"
	"abasim.example/abasim/assistants"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
)

// instant is an instruction that neither waits nor sends. At most one of its functions is set. It knows its
// positions itself, so that the copies of an agent can share its function.
type instant struct {
	do func(entities.Effector)
	// test goes on at next if it holds, and else at otherwise.
	test            func(entities.Solver) bool
	choose          func(entities.Solver) mailbox.Next
	next, otherwise mailbox.Position
}

func doNothing(entities.Effector) {}

func (in *instant) isSet() bool { return in.do != nil || in.test != nil || in.choose != nil }

func (in *instant) after(holds bool) mailbox.Next {
	if holds {
		return in.next
	}
	return in.otherwise
}

// instants are those of one partition by position, so an agent's lie side by side in memory.
type instants struct {
	all []instant
	// manage and work are the kernel's step for each of them.
	manage func(agents.Manager) mailbox.Next
	work   func(assistants.Process) mailbox.Next
}

// instantsOf returns the table of a partition.
func (c *compiler) instantsOf(l *entities.Layout) *instants {
	if c.instants[l] == nil {
		t := &instants{}
		t.manage = func(m agents.Manager) mailbox.Next { return t.run(entities.WorldOf(m.View)) }
		t.work = func(p assistants.Process) mailbox.Next { return t.run(entities.WorldOf(p.View)) }
		put(&c.instants, l, t)
	}
	return c.instants[l]
}

// unlinked is what is left of a rule or a continuous assistant until the kernel has given it its positions.
type unlinked struct {
	program  *mailbox.Program
	layout   *entities.Layout
	labels   []*label
	instants []instant
}

// link tells the labels their positions, and enters the instants in the table of their partition.
func (u unlinked) link(t *instants) {
	first := u.program.Entry + 1
	if link(u.labels, first); t.all == nil {
		t.all = make([]instant, len(u.layout.Programs))
	}
	for i, in := range u.instants {
		in.next, in.otherwise = first+in.next, first+in.otherwise
		t.all[int(first)+i] = in
	}
}

// run runs the instant at the kernel's position, and those that it leads to.
func (t *instants) run(w *entities.World) mailbox.Next {
	all, effector := t.all, w.Effector()
	for at := w.Cur.Here; ; {
		switch in := &all[at]; {
		case in.do != nil:
			w.Cur.Here = at
			in.do(effector)
			at = in.next
		case in.test != nil:
			w.Cur.Here = at
			at = in.after(in.test(effector.Solver))
		case in.choose != nil:
			w.Cur.Here = at
			at = in.choose(effector.Solver)
		default:
			return at
		}
	}
}

// once returns what build made when the key was first asked for.
func once[K comparable, F any](made *map[K]F, key K, build func() F) F {
	f, known := (*made)[key]
	if !known {
		f = build()
		put(made, key, f)
	}
	return f
}
