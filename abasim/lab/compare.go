package lab

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"abasim.example/abasim"
	"abasim.example/abasim/experiment"
	"abasim.example/abasim/lab/player"
	"abasim.example/abasim/model"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/report"
)

const mostReps = 100_000

type comparing struct {
	draft
	Reps int `json:"reps"`
}

// comparison is a draft measured against the stored model, on common random numbers.
type comparison struct {
	Mistakes   diag.Errors            `json:"mistakes"`
	Reps       int                    `json:"reps"`
	Reroutings []experiment.Rerouting `json:"reroutings"`
	// Rows begin with the headlines.
	Rows    []compared `json:"rows"`
	LeftOut int        `json:"leftOut"`
}

type compared struct {
	Metric     string             `json:"metric"`
	Headline   bool               `json:"headline"`
	Base       report.Estimate    `json:"base"`
	Variant    report.Estimate    `json:"variant"`
	Difference report.Estimate    `json:"difference"`
	Verdict    experiment.Verdict `json:"verdict"`
}

func (l *Lab) compare(ctx context.Context, c comparing) (*comparison, error) {
	if c.Reps < 2 || c.Reps > mostReps {
		return nil, fmt.Errorf("a comparison takes from 2 to %d runs", mostReps)
	}
	variant, mistakes := l.load(c.draft)
	if variant == nil {
		return &comparison{Mistakes: mistakes}, nil
	}
	base, _ := l.load(draft{})
	if base == nil {
		return nil, errors.New("the saved model has mistakes, so there is nothing to compare with; save your edit first")
	}
	result, err := study(ctx, c.Reps, base, variant)
	if err != nil {
		return nil, err
	}
	out := &comparison{Reps: c.Reps, Reroutings: experiment.Reroutings(base.Kernel, variant.Kernel), LeftOut: leftOut(result.Cases[1])}
	telling := (&report.Comparison{Study: report.Study{Result: result, Models: []*model.Model{base, variant}}}).Telling()
	add := func(name string, headline bool) {
		before, _ := result.Cases[0].Get(name)
		after, _ := result.Cases[1].Get(name)
		d, _ := result.Difference(1, name)
		out.Rows = append(out.Rows, compared{name, headline, report.EstimateOf(before), report.EstimateOf(after), report.EstimateOf(d.Moments), d.Verdict})
	}
	for _, name := range telling {
		add(name, true)
	}
	for name := range listed(result.Cases[1], variant.Results) {
		if !slices.Contains(telling, name) {
			add(name, false)
		}
	}
	return out, nil
}

// study runs models on common random numbers, unless their seeds differ.
func study(ctx context.Context, reps int, models ...*model.Model) (*experiment.Result, error) {
	s := &experiment.Study{Design: experiment.Design{Seed: models[0].Seed, Paired: len(models) > 1}}
	for _, m := range models {
		s.Cases = append(s.Cases, experiment.Case{Model: m.Kernel, SeedOffset: m.Seed - s.Seed})
	}
	drive := func(ctx context.Context, sim *abasim.Simulation, _ uint64) error {
		for _, p := range sim.Partitions {
			p.Runtime().MostTurns = player.MostTurns
		}
		return sim.Run(ctx)
	}
	result, err := experiment.Run(ctx, s, experiment.Options{Reps: uint64(reps), Workforce: experiment.NewLocal(s, 0, drive)})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if failure, ok := errors.AsType[*experiment.Failure](err); ok {
		which := "model"
		if s.Paired {
			which = []string{"saved model", "changed model"}[failure.Case]
		}
		d := diagnosticOf(failure.Err)
		return nil, fmt.Errorf("run %d of the %s failed at %v: %s", failure.Replication+1, which, d.Pos, d.Message)
	}
	return result, err
}
