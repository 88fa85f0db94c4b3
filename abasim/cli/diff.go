package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"abasim.example/abasim"
	"abasim.example/abasim/experiment/diff"
	"abasim.example/abasim/model"
	"abasim.example/abasim/report"
)

type diffCall struct {
	*App
	flags        *ModelFlags
	format, ties *string
	both         []string
	show         string
	inChanged    bool
	replication  positive
}

func (a *App) diffCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff MODEL",
		Short: "Show whose history a change alters, in two runs on one seed",
		Long: "Show whose history a change alters, in two runs on one seed.\n\n" +
			"--set, --scenario and --ties apply to the changed run alone. --both, --until and --seed apply to both runs.",
		Example: "  " + a.Name + " diff city --set romance_chance=0.1\n  " + a.Name + " diff barbershop --set barbers=2 --show customer:3",
		Args:    OneModel,
	}
	c := &diffCall{App: a, flags: a.runFlags(command), ties: tiesFlag(command), replication: 1}
	c.format = Choice(command, "format", "output format", "table", "json", "csv")
	flags := command.Flags()
	flags.Lookup("reps").Hidden = true
	flags.StringArrayVar(&c.both, "both", nil, "override a param or a path in both runs: `name=value` (repeatable)")
	flags.StringVar(&c.show, "show", "", "lay the two histories of this `type:id` side by side")
	flags.BoolVar(&c.inChanged, "id-of-changed", false, "the id in --show is that of the changed run, not the base's")
	flags.Var(&c.replication, "replication", "the replication to run, counted from 1")
	command.RunE = func(command *cobra.Command, args []string) error { return c.run(command.Context(), args[0]) }
	return command
}

func (c *diffCall) run(ctx context.Context, ref string) error {
	cases, err := c.load(ref)
	if err != nil {
		return err
	}
	progress := c.newProgress()
	out := report.NewDiff(clearing{c.Stdout, progress}, *c.format, [2]*model.Model{cases[0].Model, cases[1].Model}, version())
	pair := diff.Pair{
		Base: cases[0].Kernel, Changed: cases[1].Kernel, Seed: cases[0].Seed, Replication: uint64(c.replication - 1), Threads: c.flags.Workers,
		Progress: func(at abasim.Time) { progress.reached(at, cases[0].Kernel.Until) },
	}
	defer progress.clear()
	if c.show == "" {
		var results [2]abasim.Results
		if results, err = pair.Changes(ctx, out.Change); err == nil {
			return out.EndChanges(results)
		}
	} else if who, wrong := c.entity(cases); wrong != nil {
		return wrong
	} else if err = pair.History(ctx, who, c.inChanged, out.History); err == nil {
		return out.EndHistory()
	}
	if written := quietOnClosedPipe(out.EndEarly()); written != nil && !errors.Is(err, written) {
		return errors.Join(c.conclude(ctx, cases, err), written)
	}
	return c.conclude(ctx, cases, err)
}

func (c *diffCall) load(ref string) ([]studyCase, error) {
	changes := c.flags.Options
	switch {
	case c.flags.reps > 0:
		return nil, Usagef("diff runs one replication: choose it with --replication")
	case len(changes.Set) == 0 && changes.Scenario == "" && *c.ties != "random":
		return nil, Usagef("diff needs a change: --set name=value, --scenario NAME or --ties random")
	}
	base, err := c.flags.loadCase(ref, "the base run", model.Options{Set: c.both, Until: changes.Until, Seed: changes.Seed, Registry: changes.Registry}, "")
	if err != nil {
		return nil, err
	}
	if len(changes.Set) > 1 && len(c.both) == 0 {
		fmt.Fprintln(c.Stderr, "note: every --set applies to the changed run alone; use --both for what the runs share")
	}
	changes.Set, changes.Earlier = slices.Concat(c.both, changes.Set), base.Bundle
	changed, err := c.flags.loadCase(ref, "the changed run", changes, *c.ties)
	if err == nil && changed.Seed != base.Seed {
		err = Usagef("diff runs both on one seed: choose it with --seed")
	}
	return []studyCase{base, changed}, err
}

// entity reads --show, also as the list of changes writes it: with a space for the colon.
func (c *diffCall) entity(cases []studyCase) (diff.Entity, error) {
	name, number, _ := strings.Cut(strings.Replace(c.show, " ", ":", 1), ":")
	id, err := strconv.ParseUint(number, 10, 64)
	if err != nil {
		return diff.Entity{}, Usagef("--show takes a type and an id, such as customer:3")
	}
	var types []string
	for _, t := range slices.Concat(cases[0].Kernel.Catalog.Types, cases[1].Kernel.Catalog.Types) {
		types = append(types, t.Name)
	}
	if slices.Sort(types); !slices.Contains(types, name) {
		return diff.Entity{}, Usagef("--show: there is no entity type %q; the model has %s", name, cmp.Or(strings.Join(slices.Compact(types), ", "), "none"))
	}
	return diff.Entity{Type: name, ID: id}, nil
}

// clearing takes the line of progress away before each write.
type clearing struct {
	io.Writer
	progress *progressBar
}

func (c clearing) Write(data []byte) (int, error) {
	c.progress.clear()
	return c.Writer.Write(data)
}
