package snapshot

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"abasim.example/abasim"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
)

// structure is all of a model that gives the numbers in its rows their meaning.
type structure struct {
	// Shape has a line for each agent, program, statistic and so on, as "name: value". State moves only between
	// models whose lines are the same.
	Shape []string
	// Numbering is handed on to the model that takes over, so other values can bring other texts, lists and draws.
	Numbering *entities.Numbering
	Warmup    abasim.Time
}

func structureOf(m *abasim.Model) structure {
	return structure{shapeOf(m), m.Catalog.Numbering(), m.Warmup}
}

func shapeOf(m *abasim.Model) []string {
	var shape []string
	add := func(format string, args ...any) { shape = append(shape, fmt.Sprintf(format, args...)) }
	for _, a := range m.Agents[1:] {
		if a.Delay > 0 {
			add("agent %s: a partition with a delay of %s", a.Path, a.Delay.Stored())
		} else {
			add("agent %s: in partition %d", a.Path, a.Layout.Partition)
		}
	}
	shape = append(m.Catalog.Shape(), shape...)
	for _, l := range m.Catalog.Layouts {
		for at, p := range l.Programs {
			if p != nil && p.Entry == mailbox.Position(at) {
				add("%v %s: %d steps, %d locals, light %t", p.Part, m.Agents[p.Agent].PathTo(p.Name), p.End-p.Entry-1, p.Locals, p.Light)
			}
		}
		shape = append(shape, l.Shape()...)
	}
	return shape
}

func differs(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrStructure, fmt.Sprintf(format, args...))
}

// fits says why a model cannot take over the state of one with this structure.
func (s *structure) fits(m *abasim.Model) error {
	if shape := shapeOf(m); !slices.Equal(s.Shape, shape) {
		return differs("%s; only values can be overridden", cause(s.Shape, shape))
	}
	if !m.Catalog.Numbering().Keeps(s.Numbering) {
		return differs("its texts, lists or random draws are others, or in another order")
	}
	return nil
}

// cause picks the difference to report. A new or lost agent brings a load and flows with it, so it goes before them.
func cause(saved, now []string) string {
	agentsIn := func(shape []string) []string {
		return slices.DeleteFunc(slices.Clone(shape), func(line string) bool { return !strings.HasPrefix(line, "agent ") })
	}
	first := firstDifference(saved, now)
	ofLoad := strings.HasPrefix(first, "counting the load of ")
	if was, is := agentsIn(saved), agentsIn(now); (ofLoad || strings.HasPrefix(first, "flowing variable")) && !slices.Equal(was, is) {
		return firstDifference(was, is)
	}
	if ofLoad {
		return first + " (the saved run did not count it, as no `pick: least-loaded` or expression read it)"
	}
	return first
}

// firstDifference puts into words where two shapes part.
func firstDifference(saved, now []string) string {
	for len(saved) > 0 && len(now) > 0 && saved[0] == now[0] {
		saved, now = saved[1:], now[1:]
	}
	// valueIn looks for the first line of one shape in the other.
	valueIn := func(one, other []string) (name, own, found string) {
		name, own, _ = strings.Cut(one[0], ": ")
		if i := slices.IndexFunc(other, func(line string) bool { return strings.HasPrefix(line, name+": ") }); i >= 0 {
			found = other[i][len(name)+2:]
		}
		return name, own, found
	}
	if len(now) > 0 {
		if name, is, was := valueIn(now, saved); was == "" {
			return name + " is new"
		} else if was != is {
			return fmt.Sprintf("%s was %q, and is now %q", name, respell(was), respell(is))
		}
	}
	name, _, is := valueIn(saved, now)
	if is == "" {
		return name + " is gone"
	}
	return name + " has moved"
}

// respell writes a stored time at the end of a line as a model would.
func respell(line string) string {
	last := strings.LastIndexByte(line, ' ') + 1
	if span, err := time.ParseDuration(line[last:]); err == nil && strings.HasSuffix(line, "s") {
		return line[:last] + abasim.Time(span.Microseconds()).String()
	}
	return line
}

// fitsTimes says why a model cannot go on from a time that was reached under some warm-up.
func fitsTimes(m *abasim.Model, warmup, reached abasim.Time) error {
	if m.Until < reached {
		return fmt.Errorf("the run has reached %v, which is past the model's end at %v; give it a later `until`", reached, m.Until)
	}
	if m.Warmup != warmup && min(m.Warmup, warmup) < reached {
		return fmt.Errorf("the run has reached %v, so its warm-up of %v cannot become %v", reached, warmup, m.Warmup)
	}
	return nil
}
