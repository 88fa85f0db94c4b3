package census

import (
	"fmt"
	"strings"

	"abasim.example/abasim"
	"abasim.example/abasim/agents"
	"abasim.example/abasim/live/api"
	"abasim.example/abasim/outside"
)

// Show describes an entity, such as "customer 7", or an agent.
func (c *Census) Show(name string) (api.Record, error) {
	m := c.simulation.Model
	kind, _, numbered := outside.SplitEntity(name)
	if _, err := outside.EntityType(m, kind); err != nil && (!numbered || name == m.Name) {
		found, err := outside.Agents(m, name)
		if err != nil {
			return api.Record{}, err
		} else if len(found) > 1 {
			return api.Record{}, fmt.Errorf("%s has copies; name one, such as %s", name, found[0].Title())
		}
		return c.agent(found[0]), nil
	}
	wanted, err := outside.ParseEntity(m, name)
	if err != nil {
		return api.Record{}, err
	}
	for _, p := range c.simulation.Partitions {
		if e := wanted.In(p.View()); e != abasim.Nobody {
			return c.entity(p, e), nil
		}
	}
	if m.Partitions() > 1 {
		return api.Record{}, fmt.Errorf("%v is not in the system now, or is between two partitions", wanted)
	}
	return api.Record{}, fmt.Errorf("%v is not in the system now", wanted)
}

func (c *Census) entity(p *abasim.Partition, e abasim.Entity) api.Record {
	v := p.View()
	t := v.TypeOf(e)
	record := api.Record{Name: v.Name(e), Fields: api.Fields{"born": JSON(v.Born(e).In(v.Unit()))}, Doing: []api.Doing{}}
	for _, f := range t.Fields {
		record.Fields[f.Name] = valueOf(v, v.Field(e, f))
	}
	if t.Machine != nil {
		record.Fields["state"] = JSON(t.Machine.States[v.State(e)])
	}
	add := func(s sighting) {
		if s.subject == e && s.in == p {
			record.Doing = append(record.Doing, s.describe())
		}
	}
	if c.everywhere(add); len(record.Doing) == 0 {
		c.inRules(add)
	}
	return record
}

func (c *Census) agent(a *agents.Agent) api.Record {
	s, fields := c.simulation, api.Fields{}
	for name, v := range ownedBy(a, partsOf(s, variablesOf)) {
		fields[name] = variable(v)
	}
	for name, m := range ownedBy(a, partsOf(s, machinesOf)) {
		fields[name] = state(m)
	}
	for name, r := range ownedBy(a, at(c.resources, "")) {
		v := r.partition.View()
		fields[name+".capacity"], fields[name+".busy"], fields[name+".waiting"] = JSON(v.Capacity(r.of)), JSON(v.Busy(r.of)), JSON(v.Waiting(r.of))
	}
	for name, store := range ownedBy(a, at(c.stores, "")) {
		fields[name+".size"] = JSON(store.partition.View().Size(store.of))
	}
	for name, activity := range ownedBy(a, at(c.activities, "")) {
		fields[name+".running"] = JSON(activity.of.Running(activity.partition.View()))
	}
	return api.Record{Name: a.Title(), Fields: fields, Doing: []api.Doing{}}
}

// ownedBy returns an agent's own parts by name.
func ownedBy[T any](a *agents.Agent, parts []part[T]) map[string]part[T] {
	own := map[string]part[T]{}
	for _, p := range parts {
		if name := p.path[strings.LastIndexByte(p.path, '.')+1:]; a.PathTo(name) == p.path {
			own[name] = p
		}
	}
	return own
}
