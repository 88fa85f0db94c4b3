package census

import (
	"fmt"
	"slices"
	"strings"

	"abasim.example/abasim"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/live/api"
	"abasim.example/abasim/outside"
)

// List adds who is in an activity, a resource's line or a store, or is of an entity type. The name is a path, with
// or without indexes, or its end. others are further names, for a suggestion.
func (c *Census) List(name string, to *Pager, others []string) error {
	if t, err := outside.EntityType(c.simulation.Model, name); err == nil {
		c.listEntities(t, to)
		return nil
	}
	names := slices.Concat(namesOf(c.activities), namesOf(c.resources), namesOf(c.stores))
	paths := names
	if strings.Contains(name, "[") {
		paths = slices.Concat(pathsOf(c.activities), pathsOf(c.resources), pathsOf(c.stores))
	}
	path, err := outside.Complete(name, paths)
	switch {
	case err != nil:
		return err
	case path == "" && slices.Contains(names, entities.WithoutIndexes(name)):
		return fmt.Errorf("there is no copy `%s`", name)
	case path == "":
		for _, t := range c.simulation.Model.Catalog.Types {
			names = append(names, t.Name)
		}
		return outside.Unknown("there is no activity, resource, store or entity type", name, slices.Concat(others, names))
	}
	add := func(s sighting) { to.Add(s.key, s.describe) }
	runs(at(c.activities, path), add)
	lines(at(c.resources, path), add)
	contents(at(c.stores, path), add)
	return nil
}

// listEntities says one place for each. Of several, a line or a store goes before an activity, and that before a rule.
func (c *Census) listEntities(t *entities.Type, to *Pager) {
	for _, p := range c.simulation.Partitions {
		v := p.View()
		v.All(t, func(e abasim.Entity) bool {
			to.Add(v.ID(e), func() api.Doing { return api.Doing{Entity: v.Name(e), Activity: "in the system"} })
			return true
		})
	}
	to.trim()
	place := func(s sighting) {
		if v := s.in.View(); s.subject != abasim.Nobody && v.TypeOf(s.subject) == t {
			to.revise(v.ID(s.subject), s.describe)
		}
	}
	c.inRules(place)
	c.everywhere(place)
}

func pathsOf[T any](groups []group[T]) (paths []string) {
	for _, p := range at(groups, "") {
		paths = append(paths, p.path)
	}
	return paths
}

func namesOf[T any](groups []group[T]) (names []string) {
	for _, g := range groups {
		names = append(names, g.name)
	}
	return names
}

// at returns the parts of a group, or the one at a path, or with "" all.
func at[T any](groups []group[T], name string) (parts []part[T]) {
	for _, g := range groups {
		for _, p := range g.parts {
			if name == "" || g.name == name || p.path == name {
				parts = append(parts, p)
			}
		}
	}
	return parts
}
