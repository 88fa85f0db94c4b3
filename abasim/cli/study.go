package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"abasim.example/abasim"
	"abasim.example/abasim/cluster"
	"abasim.example/abasim/experiment"
	"abasim.example/abasim/model"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/scope"
	"abasim.example/abasim/report"
)

// The replications of a study when no flag gives them: at first under --precision, and for a comparison of a model
// that asks for only one.
const (
	leastForPrecision = 10
	leastForVerdicts  = 20
)

// studyFlags are the flags of the commands that run replications: how many, where, and what is kept.
type studyFlags struct {
	*App
	*ModelFlags
	cluster   clusterFlags
	ties      *string
	precision []string
	maxReps   positive
	out       string
}

func (a *App) studyFlags(command *cobra.Command) *studyFlags {
	f := &studyFlags{App: a, ModelFlags: a.runFlags(command), ties: tiesFlag(command), maxReps: experiment.UsualMaxReps}
	f.cluster.addTo(command)
	f.ends = true
	flags := command.Flags()
	flags.StringArrayVar(&f.precision, "precision", nil, "add replications until a 95% interval is this narrow: `metric=2%` or metric=0.5 (repeatable)")
	flags.Var(&f.maxReps, "max-reps", "the most replications that --precision may ask for")
	flags.StringVar(&f.out, "out", "", "keep finished replications in this `folder`, and run only those that it lacks")
	return f
}

func tiesFlag(command *cobra.Command) *string {
	return Choice(command, "ties", "the order of holds that are due at one instant", "ordered", "random")
}

// studyCase is a loaded model, and how to load it again.
type studyCase struct {
	*model.Model
	name, ref string
	options   model.Options
}

func (f *ModelFlags) loadCase(ref, name string, options model.Options, ties string) (studyCase, error) {
	m, err := f.loadWith(ref, options)
	if err != nil {
		if name != "" && !errors.Is(err, errInterrupted) {
			err = fmt.Errorf("%w\n(in %s)", err, diag.Printable(name))
		}
		return studyCase{}, err
	}
	m.Kernel.RandomTies = ties == "random"
	options.Earlier = m.Bundle // the cases that are varied from this one have the same files
	return studyCase{m, name, ref, options}, nil
}

func (f *studyFlags) loadCase(ref, name string, options model.Options) (studyCase, error) {
	return f.ModelFlags.loadCase(ref, name, options, *f.ties)
}

// checkMetric refuses a name that is a metric of none of the cases.
func checkMetric(flag, name string, cases ...studyCase) error {
	for _, c := range cases {
		if (experiment.Case{Model: c.Kernel}).Has(name) {
			return nil
		}
	}
	var known []string
	for _, metric := range cases[0].Kernel.Metrics() {
		known = append(known, metric.Name)
	}
	mistake := scope.UnknownMetric(diag.Pos{}, name, known)
	if means := slices.DeleteFunc(known, func(k string) bool { return !strings.HasSuffix(k, "."+name+".mean") }); len(means) > 0 {
		mistake.Suggestion = "did you mean `" + strings.Join(means[:min(len(means), 3)], "` or `") + "`?"
	}
	if len(cases) == 1 && cases[0].name != "" {
		mistake.Message += " in " + cases[0].name
	}
	return Usagef("%s: %s", flag, strings.TrimSuffix(mistake.Message+"; "+mistake.Suggestion, "; "))
}

// options works out how many replications to run. usual is the number when no flag says.
func (f *studyFlags) options(cases []studyCase, usual int) (experiment.Options, error) {
	o := experiment.Options{Reps: uint64(usual), MaxReps: uint64(f.maxReps)}
	for _, text := range f.precision {
		target, err := experiment.ParseTarget(text)
		if err != nil {
			return o, Usagef("--precision %w", err)
		}
		for _, c := range cases {
			if err := checkMetric("--precision", target.Metric, c); err != nil {
				return o, err
			}
		}
		o.Targets, o.Reps = append(o.Targets, target), min(leastForPrecision, o.MaxReps)
	}
	if f.reps > 0 {
		o.Reps = uint64(f.reps)
	}
	return o, nil
}

// studyRun is one study to run.
type studyRun struct {
	cases  []studyCase
	design experiment.Design
	// usualReps is the number of replications when no flag says.
	usualReps int
	drive     experiment.Drive
	progress  *progressBar
}

// run runs a study. After an interruption it returns what there is of it beside the error, and a failed replication
// is an *experiment.Failure.
func (f *studyFlags) run(ctx context.Context, r studyRun) (outcome *report.Study, err error) {
	o, err := f.options(r.cases, r.usualReps)
	if err != nil {
		return nil, err
	}
	r.design.Seed = r.cases[0].Seed
	study := &experiment.Study{Design: r.design}
	outcome = &report.Study{Version: version(), Findings: make([]report.Findings, len(r.cases))}
	for _, c := range r.cases {
		study.Cases = append(study.Cases, experiment.Case{Name: c.name, Model: c.Kernel, Hash: c.Hash(), SeedOffset: c.Seed - study.Seed})
		outcome.Models = append(outcome.Models, c.Model)
	}
	if outcome.Result, err = f.replicate(ctx, study, r, o); outcome.Result == nil {
		return nil, err
	}
	if outcome.Interrupted = err != nil; outcome.Interrupted {
		return outcome, err
	}
	growing, err := experiment.Pilot{Design: study.Design, Threads: f.Workers}.GrowingInEach(ctx, outcome.Cases)
	for c := range outcome.Findings {
		findings := &outcome.Findings[c]
		findings.Growing = growing[c]
		for _, target := range o.Targets {
			if !target.Met(outcome.Result, c) {
				findings.Missed = append(findings.Missed, target.String())
			}
		}
	}
	return outcome, err
}

// replicate runs the replications where the flags say, and keeps them if they say so.
func (f *studyFlags) replicate(ctx context.Context, study *experiment.Study, r studyRun, o experiment.Options) (result *experiment.Result, err error) {
	defer r.progress.clear()
	o.Progress, o.Workforce = r.progress.replications, experiment.NewLocal(study, f.Workers, r.drive)
	if !f.elsewhere() {
		return experiment.Run(ctx, study, o)
	}
	build, err := experiment.Build()
	if err != nil {
		return nil, err
	}
	if f.out != "" {
		if o.Store, err = experiment.OpenStore(f.out, study, build); err != nil {
			return nil, fmt.Errorf("--out: %w", err)
		}
		defer func() { err = errors.Join(err, o.Store.Close()) }()
	}
	tell := f.teller(r.progress)
	if f.cluster.url != "" {
		var leave func()
		if o.Workforce, leave, err = f.joinCluster(ctx, r.cases, &cluster.Plan{Design: study.Design}, build, tell); err != nil {
			return nil, err
		}
		defer leave()
	}
	if result, err = experiment.Run(ctx, study, o); result != nil && result.Reused > 0 {
		tell(fmt.Sprintf("%d of %d runs were kept in %s", result.Reused, result.Cases[0].Reps*uint64(len(study.Cases)), f.out))
	}
	return result, err
}

// elsewhere reports whether replications may come from another process.
func (f *studyFlags) elsewhere() bool { return f.out != "" || f.cluster.url != "" }

// conclude puts the error of a study into words.
func (a *App) conclude(ctx context.Context, cases []studyCase, err error) error {
	failure, failed := errors.AsType[*experiment.Failure](err)
	if interrupted(ctx, err) {
		if len(cases) > 0 {
			return interruptionOf(cases[0].Model)
		}
		return errInterrupted
	} else if !failed {
		return err
	}
	c := cases[failure.Case]
	_, ownRun := errors.AsType[*abasim.RunError](failure.Err)
	if _, remoteRun := errors.AsType[cluster.RunError](failure.Err); !ownRun && !remoteRun {
		return failure.Err
	}
	which := fmt.Sprint("replication ", failure.Replication+1)
	if c.name != "" {
		which += " of " + diag.Printable(c.name)
	}
	return fmt.Errorf("%w\nThat was %s. To run it alone:\n  %s", c.Explain(failure.Err), which, a.repeatCommand(c, failure.Replication))
}

// repeatCommand is the command that runs one replication of a case.
func (a *App) repeatCommand(c studyCase, replication uint64) string {
	words := []string{a.Name, "run", c.ref}
	if strings.HasPrefix(c.ref, "-") {
		words[2] = "./" + c.ref
	}
	if c.options.Scenario != "" {
		words = append(words, "--scenario", c.options.Scenario)
	}
	for _, setting := range c.options.Set {
		words = append(words, "--set", setting)
	}
	if c.options.Until != "" {
		words = append(words, "--until", c.options.Until)
	}
	if c.options.Seed != "" {
		words = append(words, "--seed", c.options.Seed)
	}
	if c.Kernel.RandomTies {
		words = append(words, "--ties", "random")
	}
	words = slices.Concat(words, []string{"--replication", fmt.Sprint(replication + 1)})
	return shellescape.QuoteCommand(words)
}
