package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"abasim.example/abasim"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/experiment"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/scope"
	"abasim.example/abasim/report"
)

type sweepCall struct {
	*casesCall
	vary, require      []string
	minimise, maximise string
}

func (a *App) sweepCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "sweep MODEL --vary NAME=VALUES…",
		Short: "Run a grid of settings, and find the best that meets some targets",
		Example: "  " + a.Name + " sweep emergency --vary deputies=2..4 --vary agents.south.goldenpages.fire=sheriff,brigade\n" +
			"  " + a.Name + " sweep emergency --vary engines=1..4 --minimise engines --require 'north_fire <= 65'",
		Args: OneModel,
	}
	c := &sweepCall{casesCall: a.casesCall(command)}
	flags := command.Flags()
	flags.StringArrayVar(&c.vary, "vary", nil, "a param or path and its values: `name=a,b`, name=2..6 or name=0.5..2:0.25 (repeatable)")
	flags.StringVar(&c.minimise, "minimise", "", "find the setting with the least of this `metric`, or of a varied number")
	flags.StringVar(&c.maximise, "maximise", "", "find the setting with the most of this `metric`, or of a varied number")
	flags.StringArrayVar(&c.require, "require", nil, "a `target` for a metric's mean, such as 'wait <= 10' (repeatable)")
	flags.BoolVar(&c.all, "all", false, "list the notes on every setting")
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.Replace(name, "imize", "imise", 1))
	})
	command.MarkFlagsMutuallyExclusive("minimise", "maximise")
	command.RunE = func(command *cobra.Command, args []string) error { return c.sweep(command.Context(), args[0]) }
	return command
}

func (c *sweepCall) sweep(ctx context.Context, ref string) error {
	r := &report.Sweep{}
	var err error
	if r.Axes, r.Cells, err = c.grid(); err != nil {
		return Usagef("--vary: %w", err)
	}
	base, err := c.loadCase(ref, "", c.Options)
	if err != nil {
		return err
	}
	cases, err := c.loadGrid(ctx, base, r)
	if err != nil {
		return err
	}
	if r.Goal, err = c.goal(r, cases); err != nil {
		return err
	}
	var design experiment.Design
	if r.Goal.Fixed == nil {
		design.Keep = r.Goal.Objective
	}
	return c.runCases(ctx, cases, design, func(s report.Study) studyReport {
		r.Study, r.Base, r.Choice = s, base.Model, r.Goal.Choose(s.Result)
		return r
	})
}

func (c *sweepCall) loadGrid(ctx context.Context, base studyCase, r *report.Sweep) (cases []studyCase, _ error) {
	progress := c.newProgress()
	defer progress.clear()
	for _, cell := range r.Cells {
		progress.show(float64(len(cases))/float64(len(r.Cells)), fmt.Sprintf("%d of %d settings loaded", len(cases), len(r.Cells)))
		options, settings := base.options, slices.Clone(cell)
		for i, axis := range r.Axes {
			settings[i] = axis.Name + "=" + cell[i]
		}
		options.Set = slices.Concat(options.Set, settings)
		one, err := c.loadCase(base.ref, strings.Join(settings, ", "), options)
		if err != nil {
			if errors.Is(context.Cause(ctx), outOfMemory{}) {
				c.teller(progress)(fmt.Sprintf("a sweep keeps a model for each setting, and only %d of these %d fit: split it, well below that", len(cases), len(r.Cells)))
			}
			return nil, err
		}
		cases = append(cases, one)
	}
	return cases, nil
}

func (c *sweepCall) grid() (axes []experiment.Axis, cells [][]string, err error) {
	if len(c.vary) == 0 {
		return nil, nil, errors.New("a sweep needs at least one, such as --vary clerks=2..6")
	}
	for _, text := range c.vary {
		axis, err := experiment.ParseAxis(text)
		if err != nil {
			return nil, nil, err
		} else if axis.Name == "reps" {
			return nil, nil, errors.New("all settings have the same number of replications: use --reps")
		} else if axis.Name == "until" && c.Options.Until != "" || axis.Name == "seed" && c.Options.Seed != "" {
			return nil, nil, fmt.Errorf("--%s would replace every value of `%[1]s`", axis.Name)
		} else if slices.ContainsFunc(c.Options.Set, func(s string) bool { return strings.HasPrefix(s, axis.Name+"=") }) {
			return nil, nil, fmt.Errorf("%s is also given by --set, which would have no effect: leave one of them out", axis.Name)
		}
		axes = append(axes, axis)
	}
	cells, err = experiment.Grid(axes)
	return axes, cells, err
}

func (c *sweepCall) goal(r *report.Sweep, cases []studyCase) (experiment.Goal, error) {
	g := experiment.Goal{Objective: cmp.Or(c.minimise, c.maximise), Maximise: c.maximise != ""}
	for _, text := range c.require {
		parts := regexp.MustCompile(`^\s*([^<>]*?)\s*([<>]=?)(.*)$`).FindStringSubmatch(text)
		if parts == nil {
			return g, Usagef("--require %q must compare a metric with a number by <=, <, >= or >, as in 'wait <= 10'", text)
		}
		bound, ok := constantOf(parts[3], cases[0].Kernel.Catalog.Unit)
		if !ok {
			return g, Usagef("--require %q must end in one number or time, as in 'wait <= 10'; repeat the flag for more targets", text)
		}
		if err := checkMetric("--require", parts[1], cases...); err != nil {
			return g, err
		}
		g.Requirements = append(g.Requirements, experiment.Requirement{Metric: parts[1], Relation: parts[2], Bound: bound})
	}
	if g.Objective == "" {
		return g, nil
	}
	unknown := checkMetric("the objective", g.Objective, cases...)
	axis := slices.IndexFunc(r.Axes, func(a experiment.Axis) bool { return a.Name == g.Objective })
	if unknown == nil || axis < 0 {
		return g, unknown
	}
	for i, cell := range r.Cells {
		value, ok := constantOf(cell[axis], cases[i].Kernel.Catalog.Unit)
		if !ok {
			return g, Usagef("the objective %s must be a number, and %s is none", g.Objective, cell[axis])
		}
		g.Fixed = append(g.Fixed, value)
	}
	return g, nil
}

// constantOf works out a number as a model would, so that 2h or 1/3 will do.
func constantOf(text string, unit abasim.Time) (x float64, ok bool) {
	tree, mistake := expr.Parse(text, func(int) diag.Pos { return diag.Pos{} })
	if mistake != nil {
		return 0, false
	}
	constant, ok := scope.NewModel(entities.NewCatalog(unit), &diag.List{}).Root.Scope("").ConstantTree(tree, expr.Number)
	return constant.Number(), ok && !constant.IsNone()
}
