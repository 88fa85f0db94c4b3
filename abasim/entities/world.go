// Package entities is the lowest of the three MPE layers: what a model is about. It has entities and their fields,
// the variables of agents, state machines, resources, stores, schedules, statistics and keyed random draws.
//
// A model declares these on a Catalog and on Owners, and gets handles. During a run it uses the handles through a
// context, whose type says what it may do: a View reads, a Solver also draws, a Recorder also keeps statistics, and
// an Effector also changes things.
//
// A World is the state of one partition. Only the kernel's layers above use it.
package entities

import (
	"math/rand/v2"

	"abasim.example/abasim/entities/random"
	"abasim.example/abasim/entities/stats"
	"abasim.example/abasim/mailbox"
)

// World is the entity layer of one partition, on top of its mailbox.
type World struct {
	mailbox.Mailbox
	Layout *Layout
	// Seed and Replication say which run this is. MeasuredFrom is the end of its warm-up.
	Seed, Replication uint64
	MeasuredFrom      mailbox.Time
	// Pausable says that some work in this partition can be preempted.
	Pausable bool
	// PauseFlow is called when a token that waits for a flow is paused, and when it resumes.
	PauseFlow func(token uint32, paused bool)

	key       uint64 // of seed, replication and salt
	candidate mailbox.Value
	pools     [mailbox.MaxEntityTypes + 1]*pool
	counted   [mailbox.MaxEntityTypes + 1]*pool // those of pools whose entities end by themselves
	rowTables [mailbox.MaxEntityTypes + 1]rowTable
	extras    []extra
	listened  bool                // some output has been switched on
	mirrored  map[*Measure]Gauged // in a world that only mirrors one elsewhere

	counts    mailbox.Table[count]
	levels    mailbox.Table[stats.Level]
	tallies   mailbox.Table[stats.Tally]
	buckets   stats.Buckets
	groups    mailbox.Table[Group]
	groupAt   map[groupKey]uint32 // a cache of groups
	variables mailbox.Table[mailbox.Value]
	machines  mailbox.Table[State]
	counters  mailbox.Table[uint64]
	draws     mailbox.Table[drawCount]
	lists     mailbox.Table[list]
	lines     mailbox.Table[line]
	tickets   mailbox.Table[ticket]
	stocks    mailbox.Table[stock]
	units     []*mailbox.Table[unit] // of each typed resource
	sweeps    mailbox.Table[bool]

	source random.Source
	rand   *rand.Rand

	steady    steady                         // a cache
	searched  map[*Store]map[search]bookmark // a cache
	unsettled []settler
	unsettles int // callers that put off settling
	touched   uint32
}

// Open readies a zero World, which must not be copied afterwards. Reset it before use.
func (w *World) Open(l *Layout) {
	w.Mailbox.Open(l.Partition, l.Programs, l.Catalog.Unit)
	w.Layout, w.Pausable, w.rand = l, l.pausable, rand.New(&w.source)
	m := &w.Mailbox
	w.counts.Join(m, "counts")
	w.levels.Join(m, "levels")
	w.tallies.Join(m, "tallies")
	w.buckets.Join(m, "histogram buckets")
	w.groups.Join(m, "groups of statistics")
	w.variables.Join(m, "variables")
	w.machines.Join(m, "state machines")
	w.counters.Join(m, "counters")
	w.draws.Join(m, "counts of draws")
	w.lists.Join(m, "lists")
	w.lines.Join(m, "lines")
	w.tickets.Join(m, "places in lines")
	w.stocks.Join(m, "resources")
	w.sweeps.Join(m, "sweeps")
	w.units = make([]*mailbox.Table[unit], len(l.Resources))
	for i, r := range l.Resources {
		if r.Of != nil {
			w.units[i] = new(mailbox.Table[unit])
			w.units[i].Join(m, "units of "+r.Path)
		}
	}
	for i, t := range l.Catalog.Types {
		w.openPools(t, l.types[i])
	}
	for _, open := range l.extras {
		w.extras = append(w.extras, open(w))
	}
}

// Reset empties the world for a run. It keeps its memory. SetUp or a snapshot then fills it.
func (w *World) Reset(seed, replication uint64) {
	w.Mailbox.Reset()
	l := w.Layout
	w.Seed, w.Replication, w.mirrored = seed, replication, nil
	w.counts.Reset(int(l.counts))
	w.levels.Reset(int(l.levels))
	w.tallies.Reset(int(l.tallies))
	w.buckets.Reset(0)
	w.groups.Reset(0)
	w.variables.Reset(len(l.Variables))
	w.machines.Reset(int(l.machines))
	w.counters.Reset(len(l.counters))
	w.draws.Reset(1)
	w.lists.Reset(0)
	w.lines.Reset(int(l.lines))
	w.tickets.Reset(1)
	w.stocks.Reset(len(l.Resources))
	w.sweeps.Reset(len(l.watches))
	for _, units := range w.units {
		if units != nil {
			units.Reset(0)
		}
	}
	for _, p := range w.pools[1 : l.Catalog.numbers+1] {
		p.reset()
	}
	for _, e := range w.extras {
		e.reset()
	}
	w.Resume()
}

// Resume drops what the world has worked out from its tables. Call it after they were restored or rolled back.
func (w *World) Resume() {
	w.key, w.searched = random.Mix(w.Seed, w.Replication)^w.Salt, nil
	w.groupAt, w.steady, w.unsettled, w.unsettles = nil, steady{}, w.unsettled[:0], 0
}

// SetUp gives variables, state machines and resources their first values, and does each Setup.
func (w *World) SetUp() {
	for i := range uint32(w.levels.Len()) {
		w.levels.Edit(i).Restart(0)
	}
	for _, initial := range w.Layout.initials {
		initial(w.Effector())
	}
	for _, r := range w.Layout.Resources {
		w.recount(r)
	}
	w.settle()
	for _, setup := range w.Layout.setups {
		setup(w.Effector())
	}
}

// Effector returns the fullest context of this world. The lesser ones are its fields.
func (w *World) Effector() Effector { return Effector{Recorder{Solver{View{w}}}} }

// stance is whose subject and locals an expression reads.
type stance struct {
	subject mailbox.Entity
	frame   uint32
	here    mailbox.Position
	other   mailbox.Value // the candidate
}

// assume lets expressions read as another token would, and returns the stance to go back to.
func (w *World) assume(s stance) stance {
	c := &w.Cur
	old := stance{c.Subject, c.Frame, c.Here, w.candidate}
	c.Subject, c.Frame, c.Here, w.candidate = s.subject, s.frame, s.here, s.other
	return old
}

func (w *World) solver() Solver { return Solver{View{w}} }
