package city

import (
	"abasim.example/abasim/agents"
	"abasim.example/abasim/assistants"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/city/eventlog"
	"abasim.example/city/population"
	"abasim.example/city/routine"
)

// run is the handle by which a person's activity can be broken.
type run = assistants.Run

// district is what the five managers of one district share. It holds handles and constants, never a run's state.
type district struct {
	*City
	agent         *agents.Agent
	index         int
	partition     int32
	places        *population.District
	within, homes population.Span

	services [routine.MaxActivities + 1]*agents.Route
	routes   [messages]*agents.Route
	// Encounters take place among colleagues, or among whoever has come out.
	colleagues, visitors *agents.Route

	households entities.Data[household]
	bonds      entities.Data[bond]
	venues     entities.Data[venue]
	history    entities.Data[pastBond]
	born       entities.Data[personID]
	census     entities.Data[int64]
	log        entities.Output[eventlog.Record]

	accounts   [routine.MaxActivities + 1]account
	events     [lifeEvents]entities.Count
	remembered entities.Count
}

func newDistrict(city *City, a *agents.Agent) *district {
	places := &city.Population.Districts[a.Index]
	d := &district{
		City: city, agent: a, index: a.Index, partition: a.Layout.Partition,
		places: places, within: places.Places(), homes: places.Of(population.Home),
	}
	d.households = entities.NewData[household](&a.Owner, "households", int(d.homes.Count))
	d.bonds = entities.NewData[bond](&a.Owner, "bonds", 1)
	d.venues = entities.NewData[venue](&a.Owner, "venues", int(places.Venues().Count))
	d.history = entities.NewData[pastBond](&a.Owner, "past relationships", 0)
	d.born = entities.NewData[personID](&a.Owner, "ids of newborns", 0)
	d.census = entities.NewData[int64](&a.Owner, "census", 0)
	d.log = entities.NewOutput[eventlog.Record](&a.Owner)
	d.declareFigures(a.Layout)
	return d
}

// The steps of the district's rule `arrival`, which has a person for as long as they stay in the district.
const (
	admitStep = iota
	chooseStep
	mingledStep
	invitedStep
)

// declareDistrict declares the district's manager, which chooses each activity and delegates it.
func (d *district) declareDistrict(m manager) {
	advisor := m.Advisor("routine", func(c assistants.Advisor) mailbox.Value {
		return d.activityTexts[d.advise(c, d.people.Of(c.View, c.Subject()), seconds(c.View)).activity()]
	})
	for activity, name := range d.routine.Activities {
		d.services[activity] = m.request(name)
		if d.services[activity].Source = d.routine.Sources[name]; d.index == 0 {
			m.component.Receives(name, "planned_end")
		}
	}
	d.routes[reviewMessage], d.routes[invitationMessage] = m.request("review"), m.request("invitation")
	d.colleagues, d.visitors = m.request("colleague"), m.request("passer_by")
	arrival := m.light("arrival", d.admit, nil, d.mingled, d.invited)
	arrival.AtStart(d.people.Type)
	if len(arrival.Steps) > chooseStep {
		arrival.Dispatch(chooseStep, &agents.Dispatcher{
			Advisor: advisor, Action: "plan", Decide: d.decide, Otherwise: d.involveOthers,
			Folds: d.people.Type, Renumbered: func(c assistants.Action, e mailbox.Entity, to run) { d.people.Edit(c, e).Run = to },
		})
	}
	m.Setup(d.populate)
}

// admit takes in somebody who comes from another district, is born, or is there at the start.
func (d *district) admit(m agents.Manager) agents.Next {
	c, e := m.Act("admit"), m.Subject()
	p := d.people.Edit(c, e)
	p.Run = m.Run()
	if p.activity() == nothing || p.standing() == single || !d.homes.Has(p.Home) {
		return m.Next()
	}
	if d.see(c, p.Home, e, p.ID) {
		d.catchUp(c, e)
	} else {
		p.setStanding(single) // their partner died while they were away
	}
	return m.Next()
}
