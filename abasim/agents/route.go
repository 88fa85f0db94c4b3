package agents

import (
	"fmt"
	"slices"

	"abasim.example/abasim/entities"
	"abasim.example/abasim/goldenpages"
	"abasim.example/abasim/mailbox"
)

// Route is a place at which an agent sends a message. Set its fields before the model is compiled.
type Route struct {
	only  *Rule // the receiver, if there is nothing to choose
	timed timedRoute

	Sender  *Agent
	Message string
	// To is the full or partial address. With none, the golden pages decide.
	To []*Agent
	// Policy is the step's own where and pick, which win over those of the golden pages.
	goldenpages.Policy
	// MayFail makes the step fail if Where leaves nobody. Otherwise that is an error.
	MayFail bool
	// IsRequest lets the compiler refuse a pick of All.
	IsRequest bool
	// Place names a random pick's place. By default it is the message.
	Place  string
	Source mailbox.Source

	chooser *goldenpages.Chooser // nil if there is nothing to choose
	rules   []*Rule              // of the chooser's candidates
}

// Route declares a place at which this agent sends a message: to the given agents, or with none through the
// golden pages.
func (a *Agent) Route(message string, to ...*Agent) *Route {
	r := &Route{Sender: a, Message: message, To: to, Place: message}
	a.Routes = append(a.Routes, r)
	return r
}

// Picking sets how the route chooses among several candidates.
func (r *Route) Picking(pick goldenpages.Pick) *Route {
	r.Pick = pick
	return r
}

// Only returns the receiving rule of a compiled route that has nothing to choose, or nil.
func (r *Route) Only() *Rule { return r.only }

// Candidates returns the agents among which a route will choose, in order, for compiling its Where and Rank. Call it
// only once all rules, services and entries are declared. Senders share the slice, so the sender may be in it.
func (r *Route) Candidates() []goldenpages.Agent {
	t := r.Sender.tree
	s := t.directory.Find(r.Sender.ID, r.Message, t.numbers(r.To), r.Policy, false)
	if s.Skip >= 0 && !r.Sender.Counted {
		return slices.Delete(slices.Clone(s.Candidates), s.Skip, s.Skip+1)
	}
	return s.Candidates
}

// Explanation says who serves a route's message, and why.
type Explanation struct {
	Candidates []*Agent
	Pick       goldenpages.Pick
	Filtered   bool // by a where
	// Trail tells the search, level by level.
	Trail []string
}

// Explain searches the golden pages again, and says how it went.
func (r *Route) Explain() Explanation {
	t := r.Sender.tree
	t.explaining.Lock()
	defer t.explaining.Unlock()
	s := t.directory.Find(r.Sender.ID, r.Message, t.numbers(r.To), r.Policy, true)
	e := Explanation{Pick: s.Pick, Filtered: s.Where != nil, Trail: s.Trail}
	for i, candidate := range s.Candidates {
		if i != s.Skip {
			e.Candidates = append(e.Candidates, t.Agents[candidate])
		}
	}
	return e
}

// router resolves the routes of a tree, sharing between senders what is the same for them.
type router struct {
	*Tree
	rules map[candidates]*receivers
	turns map[turn]uint32
}

type candidates struct {
	first *goldenpages.Agent
	size  int
}

type receivers struct {
	rules      []*Rule
	partition  int32 // that all are in, or -1
	countLoads bool
}

type turn struct {
	entry     *goldenpages.Entry
	partition int32
}

func (t router) resolve(r *Route) {
	s := t.directory.Find(r.Sender.ID, r.Message, t.numbers(r.To), r.Policy, false)
	if s.Len() == 0 {
		t.Catalog.Refuse(r.Source, "%s", t.whyNobody(r))
		return
	}
	to := t.receivers(s.Candidates, r.Message)
	crosses := to.partition != r.Sender.Layout.Partition
	switch {
	case s.Len() > 1 && s.Pick == goldenpages.Unset:
		t.Catalog.Refuse(r.Source, "several candidates for %s: %s. Say how to choose with `pick`: first, round-robin, "+
			"random, least-loaded, all or an expression", r.Message, t.directory.Names(&s))
	case s.Pick == goldenpages.All && r.IsRequest:
		t.Catalog.Refuse(r.Source, "%s", onlyNotices)
	case crosses && s.Pick == goldenpages.LeastLoaded:
		t.Catalog.Refuse(r.Source, "least-loaded cannot look across a partition boundary, where only constants and schedules can be read")
	case crosses && s.Where != nil:
		t.Catalog.Refuse(r.Source, "`where` cannot look across a partition boundary, where only constants and schedules can be read")
	}
	if sharesTurn := s.Pick == goldenpages.RoundRobin && s.PickFrom != nil; s.Len() == 1 && s.Where == nil && s.Pick != goldenpages.All && !sharesTurn {
		if r.only = to.rules[0]; s.Skip == 0 {
			r.only = to.rules[1]
		}
		return
	}
	r.chooser, r.rules = &goldenpages.Chooser{Search: s}, to.rules
	t.equip(r, to)
}

const onlyNotices = "`pick: all` is for notices only, because a request has exactly one response"

// equip gives a route's chooser what its pick needs.
func (t router) equip(r *Route, to *receivers) {
	switch ch := r.chooser; ch.Pick {
	case goldenpages.RoundRobin:
		key := turn{ch.PickFrom, r.Sender.Layout.Partition}
		if _, known := t.turns[key]; !known || ch.PickFrom == nil {
			t.turns[key] = r.Sender.Counter("turn for " + r.Message)
		}
		ch.Turn = t.turns[key]
	case goldenpages.Random:
		ch.Place = r.Sender.Place("pick " + r.Place)
	case goldenpages.LeastLoaded:
		agents := t.Agents
		ch.Load = func(c entities.View, a goldenpages.Agent) int64 { return agents[a].load.Of(c) }
		for i := 0; !to.countLoads && i < len(ch.Candidates); i++ {
			agents[ch.Candidates[i]].Load()
		}
		to.countLoads = true
	}
}

func (t router) receivers(agents []goldenpages.Agent, message string) *receivers {
	key := candidates{&agents[0], len(agents)}
	if t.rules[key] == nil {
		to := &receivers{partition: t.Agents[agents[0]].Layout.Partition}
		for _, a := range agents {
			if to.rules = append(to.rules, t.Agents[a].rules[message]); t.Agents[a].Layout.Partition != to.partition {
				to.partition = -1
			}
		}
		t.rules[key] = to
	}
	return t.rules[key]
}

func (t router) whyNobody(r *Route) string {
	if len(r.To) > 0 {
		return fmt.Sprintf("%s has no rule for %s", r.To[0].Name, r.Message)
	}
	if r.Sender.rules[r.Message] != nil {
		return fmt.Sprintf("no other agent serves %s. The golden pages never yield the sender; for its own rule, write `to: self`", r.Message)
	}
	const mostSearched = 1000
	for _, a := range t.Agents[:min(len(t.Agents), mostSearched)] {
		if a.rules[r.Message] != nil {
			return fmt.Sprintf("nobody serves %s. %s has a rule for it, and would with `serves: %[1]s`", r.Message, a.Name)
		}
	}
	return fmt.Sprintf("nobody serves %s: no agent lists it under `serves`, and no golden pages name one", r.Message)
}
