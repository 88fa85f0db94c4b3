// Package diff runs two models on one seed, and finds the entities whose histories differ.
//
// An entity's history is every message about it, with its time, parties and first value, the lines that it joined,
// the units that it got, and its fields when it began and ended. Order within one instant does not count. An entity
// is known by where it came from, so one extra arrival does not make strangers of all later ones.
//
// The runs advance together in short windows of time. In a crowded one they pause now and then, and the events
// that both have are dropped. So little more is kept than a key for each entity that has changed.
package diff

import (
	"cmp"
	"context"
	"errors"

	"abasim.example/abasim"
)

// Pair is two models to run on the same random numbers.
type Pair struct {
	Base, Changed     *abasim.Model
	Seed, Replication uint64
	// Threads above 1 let the two runs go at once.
	Threads int
	// Progress, if set, is told the time that both runs have reached.
	Progress func(abasim.Time)
}

// Change is the place at which an entity's two histories part.
type Change struct {
	At abasim.Time
	// Base and Changed are its first events that the other run lacks. One is nil if that run has no such event then.
	Base, Changed *Event
}

// Subject names the entity as the base run does, if that has an event. It is zero for a message with no subject.
func (c Change) Subject() Entity { return cmp.Or(c.Base, c.Changed).Subject }

// Changes calls found for each entity whose history changed, in the order in which they part. If the runs first part
// at a message with no subject, that comes before them. The error of a run is an *experiment.Failure, in which the
// base is case 0. It returns the results of both runs.
func (p Pair) Changes(ctx context.Context, found func(Change) error) (results [2]abasim.Results, err error) {
	c := newComparer()
	sides, err := p.walk(ctx, c.thin, func(sides [2]*side) error {
		for _, change := range c.compare(sides) {
			if err := found(change); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return results, err
	}
	return results, errors.Join(sides[0].Read(&results[0]), sides[1].Read(&results[1]))
}
