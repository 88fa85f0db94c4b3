package entities

import (
	"slices"

	"abasim.example/abasim/mailbox"
)

// Need is one resource of a Demand. Where and Pick are for typed units, each of which is the Candidate in turn.
type Need struct {
	Resource *Resource
	// Where says whether a unit will do. It must not read the clock or a variable that flows, or draw.
	Where func(Solver) bool
	// Pick ranks the units: the smallest wins, and ties go by index.
	Pick func(Solver) float64
	// With Named, the granted unit is put in the local Into: of the rule, or with `using` of the assistant.
	Named bool
	Into  int
}

// Demand is a place in a model that asks for units of one resource, or of several at once.
type Demand struct {
	Needs []Need
	// Reads says what the Wheres read.
	Reads Reads
	// Preempts allows Terms.Preempt, and Splits makes Terms.By count.
	Preempts, Splits bool
	Source           mailbox.Source

	number uint32
	plain  *Resource // its one resource, if that has untyped units
	lone   *Resource // that too, if the short cuts apply
}

// Terms are the options of one claim. A nil *Terms asks for one unit, at priority 0, with no timeout.
type Terms struct {
	Units    int // 0 stands for 1
	Priority float64
	// With Timed, the claim fails once it has waited for Timeout.
	Timed   bool
	Timeout mailbox.Time
	// Preempt lets a `using` take units from those of lower priority.
	Preempt bool
	By      mailbox.Value
}

// Using declares a plain demand on some resources.
func (o *Owner) Using(resources ...*Resource) *Demand {
	var d Demand
	for _, r := range resources {
		d.Needs = append(d.Needs, Need{Resource: r})
	}
	return o.Demand(d)
}

// Demand declares a demand. Make its resources Typed first.
func (o *Owner) Demand(d Demand) *Demand {
	l := o.Layout
	if d.number = uint32(len(l.demands)); len(d.Needs) == 1 && d.Needs[0].Resource.Of == nil {
		d.plain = d.Needs[0].Resource
	}
	l.demands = append(l.demands, &d)
	if len(d.Needs) == 0 {
		l.Catalog.Refuse(d.Source, "a demand needs a resource")
	}
	for i, need := range d.Needs {
		r := need.Resource
		if r.owner.Layout != l {
			l.Catalog.Refuse(d.Source, "%s is in another partition; using it takes a message", r.Path)
			continue
		}
		if d.Preempts {
			r.allowPreemption()
		}
		if d.Splits && r.split == nil {
			r.split = l.split(Owned{r.Path, ResourceOwner}, resourceMeasures)
		}
		if need.Where != nil {
			l.settleOn(d.Reads, r)
		}
		for j, other := range d.Needs {
			if j < i && other.Resource == r {
				l.Catalog.Refuse(d.Source, "%s is listed twice; ask for several of its units with `units`", r.Path)
			}
			if other.Resource != r && !slices.Contains(r.linked, other.Resource) {
				r.linked = append(r.linked, other.Resource)
			}
		}
	}
	return &d
}

func (w *World) needOf(t *ticket) *Need { return &w.Layout.demands[t.Site].Needs[t.Need] }
