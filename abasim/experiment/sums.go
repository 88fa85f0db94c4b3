package experiment

import (
	"slices"
	"strings"

	"abasim.example/abasim"
	"abasim.example/abasim/entities/random"
)

// Figures are the moments of all metrics of one model.
type Figures struct {
	// Values go with the model's Metrics.
	Values []Moments
	// Groups are the metrics by a value, in the order of their names.
	Groups []Group
}

// Group is a metric by a value.
type Group struct {
	Name string
	Moments
	// Counts says that it is 0, and not null, in a replication that never sees the value.
	Counts bool
}

// Sum is what some replications of one case come to.
type Sum struct {
	Reps uint64
	Figures
	// Differences are from the first case, in a paired study.
	Differences Figures
	// Kept has the design's kept metric for each replication.
	Kept                    []float64
	Digest, Holds, Messages uint64
}

// setRun makes s the sum of one run, in the memory that it has.
func (s *Sum) setRun(r *abasim.Results) {
	s.Reps, s.Digest, s.Holds, s.Messages = 1, r.Digest, r.Holds, r.Messages
	s.Values = slices.Grow(s.Values[:0], len(r.Values))[:len(r.Values)]
	for i, x := range r.Values {
		s.Values[i] = momentsOf(x)
	}
	s.Groups = s.Groups[:0]
	for _, g := range r.Groups {
		unseen, _ := r.Model.Unseen(g.Name)
		s.Groups = append(s.Groups, Group{g.Name, momentsOf(g.Value), unseen == 0})
	}
}

// add takes in the replications that follow those of s.
func (s *Sum) add(next *Sum) {
	s.Figures.add(s.Reps, &next.Figures, next.Reps)
	s.Differences.add(s.Reps, &next.Differences, next.Reps)
	s.Kept = append(s.Kept, next.Kept...)
	s.Reps, s.Holds, s.Messages = s.Reps+next.Reps, s.Holds+next.Holds, s.Messages+next.Messages
	s.Digest = random.Mix(s.Digest, next.Digest)
}

// set makes s a copy, in the memory that it has.
func (s *Sum) set(from *Sum) {
	s.Figures.set(&from.Figures)
	s.Differences.set(&from.Differences)
	s.Kept = append(s.Kept[:0], from.Kept...)
	s.Reps, s.Digest, s.Holds, s.Messages = from.Reps, from.Digest, from.Holds, from.Messages
}

func (f *Figures) set(from *Figures) {
	f.Values, f.Groups = append(f.Values[:0], from.Values...), append(f.Groups[:0], from.Groups...)
}

func (f *Figures) add(reps uint64, next *Figures, nextReps uint64) {
	values := f.Values[:len(next.Values)]
	for i, m := range next.Values {
		values[i].add(m)
	}
	if !slices.EqualFunc(f.Groups, next.Groups, func(a, b Group) bool { return a.Name == b.Name }) {
		f.Groups = withUnseen(f.Groups, reps, next.Groups)
		next.Groups = withUnseen(next.Groups, nextReps, f.Groups)
	}
	for i := range next.Groups {
		f.Groups[i].add(next.Groups[i].Moments)
	}
}

// withUnseen adds to the groups of some replications those that only others saw.
func withUnseen(groups []Group, reps uint64, others []Group) []Group {
	seen := len(groups)
	for _, g := range others {
		if _, ok := findGroup(groups[:seen], g.Name); !ok {
			if g.Moments = (Moments{}); g.Counts {
				g.N = float64(reps)
			}
			groups = append(groups, g)
		}
	}
	slices.SortFunc(groups, func(a, b Group) int { return strings.Compare(a.Name, b.Name) })
	return groups
}

func findGroup(groups []Group, name string) (int, bool) {
	return slices.BinarySearchFunc(groups, name, func(g Group, name string) int { return strings.Compare(g.Name, name) })
}

// get finds a metric by name. ok is false if the model has none such.
func (f *Figures) get(m *abasim.Model, reps uint64, name string) (moments Moments, ok bool) {
	if i, ok := m.MetricIndex(name); ok {
		return f.Values[i], true
	}
	if i, ok := findGroup(f.Groups, name); ok {
		return f.Groups[i].Moments, true
	}
	unseen, ok := m.Unseen(name)
	if unseen == 0 {
		moments.N = float64(reps)
	}
	return moments, ok
}
