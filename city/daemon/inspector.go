package daemon

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"abasim.example/abasim"
	"abasim.example/abasim/live/api"
	"abasim.example/abasim/live/census"
	"abasim.example/abasim/outside"
	"abasim.example/abasim/report/page"
	"abasim.example/city"
	"abasim.example/city/population"
)

// inspector calls people and places by the user's own ids.
type inspector struct {
	*city.City
	simulation *abasim.Simulation
}

func (c inspector) Activities() []api.Count {
	var counts []api.Count
	for i, doing := range c.Doing(c.simulation) {
		counts = append(counts, api.Count{Name: c.City.Activities()[i], Count: doing})
	}
	return counts
}

func (c inspector) List(activity string, to *census.Pager) {
	for s := range c.Everybody(c.simulation, activity, 1) {
		to.Add(uint64(s.ID), func() api.Doing { return c.doing(s) })
	}
}

func (c inspector) Locate(entityType string, to *census.Pager) bool {
	if entityType == "person" {
		c.List("", to)
	}
	return entityType == "person"
}

func (c inspector) name(id population.PersonID) string {
	return "person " + c.Population.PersonLabel(id)
}

func (c inspector) doing(s city.Sighting) api.Doing {
	where := fmt.Sprintf("place %s in district[%d]", c.Population.PlaceLabel(s.Place), s.District)
	return api.Doing{Entity: c.name(s.ID), Activity: s.Activity, Where: where, Until: new(float64(s.Until))}
}

// relationship has the partner's label in place of the number.
type relationship struct {
	Partner string `json:"partner"`
	city.Relationship
}

// fieldText puts a person's relationships into words.
func fieldText(name string, value json.RawMessage) string {
	var all []relationship
	if name != "relationships" || json.Unmarshal(value, &all) != nil {
		return ""
	}
	var parts []string
	for _, r := range all {
		if r.Ended == nil {
			parts = append(parts, fmt.Sprintf("with person %s since %s, now %s", r.Partner, dayText(r.From), r.State))
		} else {
			parts = append(parts, fmt.Sprintf("with person %s from %s, %s on %s", r.Partner, dayText(r.From), r.State, dayText(*r.Ended)))
		}
	}
	return cmp.Or(strings.Join(parts, "; "), "none")
}

// dayText names a day that is counted from the start of the run.
func dayText(day int) string {
	switch {
	case day >= 0:
		return fmt.Sprint("day ", day)
	case day == -1:
		return "the day before the run"
	}
	return page.Count(int64(-day)) + " days before the run"
}

func (c inspector) Show(name string) (*api.Record, error) {
	label, ok := labelIn(name)
	if !ok {
		return nil, nil
	}
	p, found := c.Person(c.simulation, c.personID(label))
	if !found {
		return nil, fmt.Errorf("person %s is not alive, or is between two districts", label)
	}
	relationships := []relationship{}
	for _, r := range p.Relationships {
		relationships = append(relationships, relationship{c.Population.PersonLabel(r.Partner), r})
	}
	fields := api.Fields{
		"age": census.JSON(p.Age), "sex": census.JSON(p.Sex), "status": census.JSON(p.Status), "education": census.JSON(p.Education),
		"home": census.JSON(c.Population.PlaceLabel(p.Home)), "home_district": census.JSON(p.HomeDistrict),
		"firm": census.JSON(c.Population.PlaceLabel(p.Firm)), "position": census.JSON(p.Position), "relationships": census.JSON(relationships),
	}
	for name, value := range p.Fields {
		fields[name] = census.JSON(value)
	}
	return &api.Record{Name: c.name(p.ID), Fields: fields, Doing: []api.Doing{c.doing(p.Sighting)}}, nil
}

func labelIn(name string) (label string, isPerson bool) {
	kind, label, ok := outside.SplitEntity(name)
	return label, ok && kind == "person"
}

func (c inspector) ToKernel(name string) (string, error) {
	label, ok := labelIn(name)
	if !ok {
		return name, nil
	}
	if id := c.personID(label); id != population.Nobody {
		return fmt.Sprint("person ", id), nil
	}
	return "", fmt.Errorf("the city has no person %s", label)
}

func (c inspector) ToUser(name string) string {
	label, ok := labelIn(name)
	if id, err := strconv.ParseUint(label, 10, 32); ok && err == nil {
		return c.name(population.PersonID(id))
	}
	return name
}

// personID undoes PersonLabel, or returns Nobody.
func (c inspector) personID(label string) population.PersonID {
	number, _ := strconv.ParseUint(strings.TrimPrefix(label, "born-"), 10, 32)
	if id := population.PersonID(number); c.Population.PersonLabel(id) == label {
		return id
	}
	own, _ := c.Population.OwnLabels()
	for id := population.PersonID(1); own && int(id) <= c.Population.Size; id++ {
		if c.Population.PersonLabel(id) == label {
			return id
		}
	}
	return population.Nobody
}
