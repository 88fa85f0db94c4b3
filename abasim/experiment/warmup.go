package experiment

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"abasim.example/abasim"
)

// Warmup is advice on how much of a run to leave out of the statistics.
type Warmup struct {
	// Time is the longest that any line needs, and Line that line. It is empty if no line needs any.
	Time abasim.Time
	Line string
	// Unsettled says that the line is still changing halfway through the run, so Time is no advice.
	Unsettled bool
}

// Warmup applies MSER-5 (White, Cobb and Spratt, 2000) to each line, in 1,000 slices of the run.
func (p Pilot) Warmup(ctx context.Context, m *abasim.Model) (Warmup, error) {
	const count, mostReps = 1000, 50
	lines := linesOf(m, true)
	p.Reps = min(p.Reps, mostReps)
	v, err := p.survey(ctx, m, lines, count)
	if err != nil {
		return Warmup{}, err
	}
	var advice Warmup
	for i, series := range v.series {
		if m.Until == abasim.Never && v.open >= count/10 { // the lines drain after the last arrival
			series = series[:v.open]
		}
		if cut := mser5(series); abasim.Time(cut)*v.slice > advice.Time {
			advice = Warmup{abasim.Time(cut) * v.slice, lines[i].name, 2*(cut+batch) > len(series)}
		}
	}
	return advice, nil
}

const batch = 5

// mser5 returns how many observations to drop, at most half, so that the means of batches of five among the rest
// have the least squared error over their number squared.
func mser5(series []float64) int {
	var rest Moments
	batches, cut, least := len(series)/batch, 0, math.Inf(1)
	for dropped := batches - 1; dropped >= 0; dropped-- {
		rest.add(momentsOf(floats.Sum(series[dropped*batch:(dropped+1)*batch]) / batch))
		noise := rounding * rest.Mean // keeps a constant series from having a best cut
		if score := (rest.Squares + noise*noise*rest.N) / (rest.N * rest.N); dropped <= batches/2 && score <= least {
			cut, least = dropped*batch, score
		}
	}
	return cut
}
