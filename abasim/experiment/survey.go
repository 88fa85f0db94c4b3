package experiment

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"abasim.example/abasim"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/parallel"
)

// line is a level that shows congestion: a resource's waiters, a store's size or the entities in the system.
type line struct {
	name   string
	metric int // of its mean
	// queue is false for entities in the system.
	queue bool
}

// linesOf lists a model's lines. Copies of a counted agent have their own, or with merged one for all.
func linesOf(m *abasim.Model, merged bool) (lines []line) {
	levels := map[entities.OwnerKind]string{entities.ResourceOwner: ".waiting", entities.StoreOwner: ".size", entities.EntityOwner: ".in_system"}
	for i, metric := range m.Metrics() {
		name, isMean := strings.CutSuffix(metric.Name, ".mean")
		level, hasLine := levels[metric.Owner.Kind]
		if isMean && hasLine && strings.HasSuffix(name, level) && (merged && !strings.Contains(name, "[") || !merged && !metric.Merged) {
			lines = append(lines, line{name, i, metric.Owner.Kind != entities.EntityOwner})
		}
	}
	return lines
}

// Pilot says which replications to look into, to see how a model's lines move over time.
type Pilot struct {
	Design
	Reps    uint64
	Threads int
}

// survey has the mean of some lines in each slice of time, averaged over replications.
type survey struct {
	slice  abasim.Time
	series [][]float64 // by line
	// open is the number of slices up to the last in which every replication still has an arrival to come.
	open int
}

// course is one replication, read at the end of each slice.
type course struct {
	areas []float64 // by slice and line, in entities × slices since time 0
	open  int
	end   abasim.Time
}

// survey runs the pilot's replications again, in equal slices and with no warm-up. They are followed for as long as
// the shortest of them lasts.
func (p Pilot) survey(ctx context.Context, m *abasim.Model, lines []line, count int) (*survey, error) {
	cold := *m
	cold.Warmup = 0
	v := &survey{slice: max(1, m.Until/abasim.Time(count)), series: make([][]float64, len(lines)), open: count}
	courses, err := p.follow(ctx, &cold, lines, v.slice, count)
	if err != nil {
		return nil, err
	}
	shortest := slices.MinFunc(courses, func(a, b course) int { return cmp.Compare(a.end, b.end) })
	if slice := max(1, shortest.end/abasim.Time(count)); slice < v.slice {
		v.slice = slice
		if courses, err = p.follow(ctx, &cold, lines, slice, count); err != nil {
			return nil, err
		}
	}
	for _, c := range courses {
		v.open = min(v.open, c.open)
	}
	for l := range lines {
		var before float64
		for n := range count {
			var area float64
			for _, c := range courses {
				area += c.areas[n*len(lines)+l] / float64(p.Reps)
			}
			v.series[l], before = append(v.series[l], area-before), area
		}
	}
	return v, nil
}

func (p Pilot) follow(ctx context.Context, m *abasim.Model, lines []line, slice abasim.Time, count int) ([]course, error) {
	var metrics []int
	for _, l := range lines {
		metrics = append(metrics, l.metric)
	}
	metrics = append(metrics, arrivalsOf(m)...)
	courses := make([]course, p.Reps)
	return courses, p.each(m, func(i int, s *abasim.Simulation) (err error) {
		var values []float64
		c, arrived := &courses[i], 0.0
		for n := 1; n <= count; n++ {
			if n == 1 || !s.Done() {
				if err := s.RunUntil(ctx, abasim.Time(n)*slice); err != nil {
					return err
				}
				if values, err = s.ReadSome(values[:0], metrics); err != nil {
					return err
				}
				c.end = s.Now()
			}
			for _, mean := range values[:len(lines)] {
				c.areas = append(c.areas, mean*float64(c.end)/float64(slice))
			}
			if all := floats.Sum(values[len(lines):]); all > arrived {
				arrived, c.open = all, n
			}
		}
		return nil
	})
}

// arrivalsOf lists the metrics that count new entities.
func arrivalsOf(m *abasim.Model) (metrics []int) {
	for i, metric := range m.Metrics() {
		if metric.Owner.Kind == entities.EntityOwner && metric.Name == metric.Owner.Path+".created" {
			metrics = append(metrics, i)
		}
	}
	return metrics
}

func (p Pilot) each(m *abasim.Model, work func(i int, s *abasim.Simulation) error) error {
	pool := parallel.NewPool(p.Threads)
	defer pool.Close()
	errs := make([]error, p.Reps)
	run := func(i int, spread func(int, func(int))) {
		s := m.NewSimulation()
		s.Spread = spread
		if errs[i] = s.Reset(p.Seed, p.First+uint64(i)); errs[i] == nil {
			errs[i] = work(i, s)
		}
	}
	if m.Partitions() == 1 {
		pool.Spread(len(errs), func(i int) { run(i, nil) })
	} else {
		for i := range errs { // one at a time, since it may be large
			run(i, pool.Spread)
		}
	}
	return cmp.Or(errs...)
}
