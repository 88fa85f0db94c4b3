package census

import (
	"math"
	"strings"

	"abasim.example/abasim"
	"abasim.example/abasim/assistants"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/live/api"
	"abasim.example/abasim/mailbox"
)

// sighting is somebody at something. Its key is its own within one activity, line or store.
type sighting struct {
	key      uint64
	subject  abasim.Entity
	in       *abasim.Partition
	describe func() api.Doing
}

func keyOf(block int, row uint32) uint64 { return uint64(block)<<32 + uint64(row) + 1 }

func seconds(t abasim.Time) *float64 { return new(t.In(abasim.Second)) }

func doing[T any](p part[T], subject abasim.Entity, verb string) api.Doing {
	d := api.Doing{Activity: verb + entities.WithoutIndexes(p.path)}
	if owner := p.path[:max(0, strings.LastIndexByte(p.path, '.'))]; strings.Contains(owner, "[") {
		d.Where = owner
	}
	if subject != abasim.Nobody {
		d.Entity = p.partition.View().Name(subject)
	}
	return d
}

// everywhere visits all that is in an activity, then in a line, then in a store.
func (c *Census) everywhere(visit func(sighting)) {
	runs(at(c.activities, ""), visit)
	lines(at(c.resources, ""), visit)
	contents(at(c.stores, ""), visit)
}

// inRules visits the tokens that wait in a manager's rule, as for a condition or an answer.
func (c *Census) inRules(visit func(sighting)) {
	for _, p := range c.simulation.Partitions {
		r := p.Runtime()
		var t mailbox.Token
		describe := func() api.Doing {
			rule := r.Programs[t.At]
			return doing(part[struct{}]{path: c.simulation.Model.Agents[rule.Agent].PathTo(rule.Name), partition: p}, t.Subject, "waiting in ")
		}
		for id, parked := range r.ParkedTokens() {
			if t = parked; r.Programs[t.At].Part == mailbox.Rule {
				visit(sighting{keyOf(p.Number(), id), t.Subject, p, describe})
			}
		}
	}
}

// runs visits those of some assistants that have begun.
func runs(activities []part[*assistants.Continuous], visit func(sighting)) {
	var partitions []*abasim.Partition
	byPosition := map[*abasim.Partition][]*part[*assistants.Continuous]{}
	for i, a := range activities {
		if byPosition[a.partition] == nil {
			byPosition[a.partition] = make([]*part[*assistants.Continuous], len(a.partition.Runtime().Programs))
			partitions = append(partitions, a.partition)
		}
		for position := a.of.Entry + 1; position <= a.of.End; position++ {
			byPosition[a.partition][position] = &activities[i]
		}
	}
	for _, p := range partitions {
		r, activityAt := p.Runtime(), byPosition[p]
		var ends map[uint32]abasim.Time // by token, and worked out only if needed
		var id uint32
		var t mailbox.Token
		describe := func() api.Doing {
			d := doing(*activityAt[t.At], t.Subject, "")
			if t.Back == 0 && t.Frame != 0 {
				d.Since = seconds(r.Frames.At(t.Frame).Since)
			}
			if ends == nil {
				ends = endsOfHolds(p)
			}
			if ends[id] > 0 && ends[id] != abasim.Never {
				d.Until = seconds(ends[id])
			}
			return d
		}
		for id, t = range r.ParkedTokens() {
			if activityAt[t.At] != nil {
				visit(sighting{keyOf(p.Number(), id), t.Subject, p, describe})
			}
		}
	}
}

func endsOfHolds(p *abasim.Partition) map[uint32]abasim.Time {
	r := p.Runtime()
	ends := make(map[uint32]abasim.Time, r.Pending.Len())
	for due := range r.Pending.All() {
		if r.LiveHold(due) {
			ends[due.Token] = abasim.Time(due.At)
		}
	}
	return ends
}

func lines(resources []part[*entities.Resource], visit func(sighting)) {
	standings(resources, entities.View.Line, "waiting for ", visit)
}

func contents(stores []part[*entities.Store], visit func(sighting)) {
	standings(stores, entities.View.Contents, "in ", visit)
}

func standings[T any](parts []part[T], list func(entities.View, T, int) []entities.Standing, verb string, visit func(sighting)) {
	for i, p := range parts {
		for place, s := range list(p.partition.View(), p.of, math.MaxInt) {
			visit(sighting{keyOf(i, uint32(place)), s.Subject, p.partition, func() api.Doing {
				d := doing(p, s.Subject, verb)
				d.Since = seconds(s.Since)
				return d
			}})
		}
	}
}
