package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"abasim.example/abasim/experiment"
	"abasim.example/abasim/model"
	"abasim.example/abasim/report"
)

// casesCall is the flags of a command that runs several cases of a model.
type casesCall struct {
	*studyFlags
	output  *formatFlags
	metrics []string
	all     bool
}

func (a *App) casesCall(command *cobra.Command) *casesCall {
	c := &casesCall{studyFlags: a.studyFlags(command), output: newFormatFlags(command)}
	command.Flags().StringArrayVar(&c.metrics, "metric", nil, "show only the metric of this `name`, in any format (repeatable)")
	return c
}

// runCases runs a study, and writes the report that is made of it.
func (c *casesCall) runCases(ctx context.Context, cases []studyCase, design experiment.Design, makeReport func(report.Study) studyReport) error {
	var models []*model.Model
	for _, one := range cases {
		models = append(models, one.Model)
	}
	errs := []error{c.output.check(c.Stdout, models...)}
	for _, name := range c.metrics {
		errs = append(errs, checkMetric("--metric", name, cases...))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	reps := cases[0].Reps
	if reps == 1 {
		reps = leastForVerdicts
	}
	outcome, err := c.run(ctx, studyRun{cases: cases, design: design, usualReps: reps, progress: c.newProgress()})
	if err = c.conclude(ctx, cases, err); outcome == nil {
		return err
	}
	outcome.Metrics, outcome.All = c.metrics, c.all
	return errors.Join(c.output.write(c.Stdout, makeReport(*outcome)), err)
}

func (a *App) compareCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "compare MODEL [SCENARIO…]",
		Short: "Measure a model's scenarios against it, on common random numbers",
		Long: "Measure a model's scenarios against it, on common random numbers.\n\n" +
			"With no SCENARIO, all are compared. --scenario makes one of them the base, and --set applies to every one.",
		Example: "  " + a.Name + " compare emergency\n  " + a.Name + " compare emergency shared --precision south_fire=1% --report shared.html",
		Args:    someModels,
	}
	c := a.casesCall(command)
	command.Flags().BoolVar(&c.all, "all", false, "list every metric")
	independent := command.Flags().Bool("independent", false, "give each scenario a seed of its own, to see what common random numbers gain")
	checkTies := command.Flags().Bool("check-ties", false, "in place of scenarios, compare the model with itself under --ties random")
	command.MarkFlagsMutuallyExclusive("check-ties", "ties")
	command.MarkFlagsMutuallyExclusive("check-ties", "independent")
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		var cases []studyCase
		switch {
		case !*checkTies:
			cases, err = c.scenarios(args[0], args[1:], *independent)
		case len(args) == 1:
			cases, err = c.bothOrders(args[0])
		default:
			err = Usagef("--check-ties compares no scenarios; to check one, use --scenario %s", args[1])
		}
		if err != nil {
			return err
		}
		return c.runCases(command.Context(), cases, experiment.Design{Paired: true}, func(s report.Study) studyReport {
			return &report.Comparison{Study: s}
		})
	}
	return command
}

// bothOrders loads a model with each way of breaking ties.
func (c *casesCall) bothOrders(ref string) ([]studyCase, error) {
	ordered, err := c.ModelFlags.loadCase(ref, "", c.Options, "ordered")
	if err != nil {
		return nil, err
	}
	shuffled, err := c.ModelFlags.loadCase(ref, "random", ordered.options, "random")
	ordered.name = "ordered"
	return []studyCase{ordered, shuffled}, err
}

// scenarios loads the base, and then the named scenarios or all.
func (c *casesCall) scenarios(ref string, names []string, independent bool) ([]studyCase, error) {
	base, err := c.loadCase(ref, "", c.Options)
	if err != nil {
		return nil, err
	}
	var all []string
	for _, scenario := range base.Scenarios {
		all = append(all, scenario.Name)
	}
	if len(names) == 0 {
		names = all
	}
	if base.name = cmp.Or(base.Scenario, "base"); base.Scenario == "" && slices.Contains(names, base.name) {
		base.name = "(base)"
	}
	cases := []studyCase{base}
	for i, name := range names {
		if name == base.Scenario || slices.Contains(names[:i], name) {
			continue
		}
		options := base.options
		if options.Scenario = name; independent {
			options.Seed = fmt.Sprint(base.Seed + uint64(len(cases)))
		}
		scenario, err := c.loadCase(ref, "scenario "+name, options)
		if err != nil {
			return nil, err
		}
		scenario.name = name
		cases = append(cases, scenario)
		c.warnOfHiddenOverrides(scenario)
	}
	if len(cases) == 1 {
		return nil, Usagef("%s has no scenario to compare with; add one under `scenarios`, or try settings with `%s sweep`", ref, c.Name)
	}
	return cases, nil
}

// warnOfHiddenOverrides says where --set undoes what a scenario is about.
func (c *casesCall) warnOfHiddenOverrides(s studyCase) {
	own := s.Scenarios[slices.IndexFunc(s.Scenarios, func(other model.Scenario) bool { return other.Name == s.name })].Overrides
	for _, later := range s.Overrides[len(own):] {
		if slices.ContainsFunc(own, func(o model.Setting) bool { return o.Name == later.Name && o.Value != later.Value }) {
			c.teller(c.newProgress())(fmt.Sprintf("note: %v replaces what the scenario %s gives %s", later, s.name, later.Name))
		}
	}
}
