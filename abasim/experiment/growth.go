package experiment

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"abasim.example/abasim"
	"abasim.example/abasim/parallel"
)

// Growth is a line that grows from the beginning of a run to its end or, if the model runs until all work is done,
// to its last arrival.
type Growth struct {
	Line string `json:"line"`
	// Early and Late are its mean length in the first and the last fifth of that time.
	Early float64 `json:"early"`
	Late  float64 `json:"late"`
}

// leastRise is the least growth that is worth a word.
const leastRise = 10

// Growing finds the lines of a case that seem to have no bound. Only if the summary gives cause are a few
// replications run again, to see whether a line rises all the way.
func (p Pilot) Growing(ctx context.Context, s *Summary) ([]Growth, error) {
	const mostReps, count = 4, 100
	suspects := slices.DeleteFunc(linesOf(s.Model, false), func(l line) bool { return !l.mayGrow(s) })
	if len(suspects) == 0 {
		return nil, nil
	}
	p.Reps, p.Seed = min(s.Reps, mostReps), p.Seed+s.SeedOffset
	v, err := p.survey(ctx, s.Model, suspects, count)
	if err != nil {
		return nil, err
	}
	var queues, others []Growth
	for i, series := range v.series {
		if !suspects[i].endsHigh(s) {
			series = series[:v.open]
		}
		if early, late, ok := rise(series); ok && suspects[i].queue {
			queues = append(queues, Growth{suspects[i].name, early, late})
		} else if ok {
			others = append(others, Growth{suspects[i].name, early, late})
		}
	}
	if len(queues) > 0 { // which explain the entities in the system
		return queues, nil
	}
	return others, nil
}

// GrowingInEach is Growing for all cases of a study. If they are many and have no partitions, the threads share them out.
func (p Pilot) GrowingInEach(ctx context.Context, cases []*Summary) ([][]Growth, error) {
	sharing := 1
	if len(cases) >= p.Threads && !slices.ContainsFunc(cases, func(s *Summary) bool { return s.Model.Partitions() > 1 }) {
		sharing, p.Threads = p.Threads, 1
	}
	pool := parallel.NewPool(sharing)
	defer pool.Close()
	found, errs := make([][]Growth, len(cases)), make([]error, len(cases))
	pool.Spread(len(cases), func(c int) {
		if errs[c] = context.Cause(ctx); errs[c] == nil {
			found[c], errs[c] = p.Growing(ctx, cases[c])
		}
	})
	return found, cmp.Or(errs...)
}

func (l line) figure(s *Summary, name string) float64 {
	m, _ := s.Get(l.name + "." + name)
	return m.Value()
}

func (l line) mayGrow(s *Summary) bool { return l.endsHigh(s) || l.swellsAndDrains(s) }

// endsHigh reports whether a line ends near its longest, and above its mean.
func (l line) endsHigh(s *Summary) bool {
	last := l.figure(s, "last")
	return last >= leastRise && last >= 1.05*l.figure(s, "mean") && last >= 0.6*l.figure(s, "max")
}

// swellsAndDrains reports whether, in a run with no set end, a line has about half its greatest length on average,
// as a triangle has, though not because everybody came at once.
func (l line) swellsAndDrains(s *Summary) bool {
	longest, mean := l.figure(s, "max"), l.figure(s, "mean")
	if s.Model.Until != abasim.Never || !(longest >= 2*leastRise && mean >= 0.35*longest && mean <= 0.75*longest) {
		return false
	}
	var arrived float64
	for _, metric := range arrivalsOf(s.Model) {
		arrived += s.Values[metric].Mean
	}
	return longest < 0.95*arrived || s.Model.Warmup > 0
}

// rise returns the means of the first and the last fifth of a series. ok says that each fifth lies above the one
// before, and that the rise does not level off.
func rise(series []float64) (early, late float64, ok bool) {
	var fifths [5]float64
	if len(series) < len(fifths) {
		return 0, 0, false
	}
	for i := range fifths {
		part := series[i*len(series)/5 : (i+1)*len(series)/5]
		fifths[i] = floats.Sum(part) / float64(len(part))
	}
	early, middle, late := fifths[0], fifths[2], fifths[4]
	return early, late, slices.IsSorted(fifths[:]) && late-early >= leastRise && late-middle >= 0.3*(middle-early)
}
