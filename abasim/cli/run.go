package cli

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"abasim.example/abasim"
	"abasim.example/abasim/experiment"
	"abasim.example/abasim/model"
	"abasim.example/abasim/report"
)

// runCall is the flags of one call of `run`.
type runCall struct {
	*App
	*formatFlags
	flags         *studyFlags
	suggestWarmup bool
	all           bool
	replication   positive
	attach        []Attach
	sync          *syncFlags
	snapshots     snapshotFlags
	placing       placingFlags
	// following are the flags given that follow the first replication.
	following []string
	// extended says that a flag of an extension is given.
	extended bool
}

func (a *App) runCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "run MODEL",
		Short: "Run a model and report its results",
		Example: "  " + a.Name + " run barbershop --reps 100 --set barbers=2\n" +
			"  " + a.Name + " run barbershop --trace - --trace-entity customer:3\n" +
			"  " + a.Name + " run barbershop --until 4h --save noon.snap\n" +
			"  " + a.Name + " run --resume noon.snap",
	}
	c := &runCall{App: a, flags: a.studyFlags(command), formatFlags: newFormatFlags(command)}
	flags := command.Flags()
	flags.BoolVar(&c.suggestWarmup, "suggest-warmup", false, "also work out how long a warm-up the model needs (MSER-5)")
	flags.BoolVar(&c.all, "all", false, "list every agent and copy in the tables, however many")
	flags.Var(&c.replication, "replication", "run only this replication, counted from 1")
	command.MarkFlagsMutuallyExclusive("reps", "replication")
	command.MarkFlagsMutuallyExclusive("precision", "replication")
	c.snapshots.addTo(command)
	c.placing.addTo(command)
	own := flagNames(flags)
	c.sync, c.attach = newSyncFlags(command), []Attach{traceFlags(command)}
	builtIn := flagNames(flags)
	for _, extension := range a.Extensions {
		if extension.Run != nil {
			c.attach = append(c.attach, extension.Run(command))
		}
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		flags.Visit(func(f *pflag.Flag) {
			if !own[f.Name] {
				c.following = append(c.following, f.Name)
			}
			c.extended = c.extended || !builtIn[f.Name]
		})
		if err := CheckFilesDiffer(flags, "report", "resume", "save", "trace"); err != nil {
			return err
		}
		return c.run(command.Context(), args)
	}
	return command
}

func flagNames(flags *pflag.FlagSet) map[string]bool {
	names := map[string]bool{"help": true}
	flags.VisitAll(func(f *pflag.Flag) { names[f.Name] = true })
	return names
}

// simulate runs what the flags ask for. After an interruption it returns what there is beside the error.
func (c *runCall) simulate(ctx context.Context, r *replications, args []string) (_ *report.Run, err error) {
	if c.snapshots.resume != "" {
		return c.resume(ctx, r)
	}
	if r.loaded, err = c.flags.loadCase(args[0], "", c.snapshots.options(c.flags.Options)); err != nil {
		return nil, err
	}
	m := r.loaded.Model
	if c.replication > 0 {
		r.Replication, m.Reps = uint64(c.replication-1), 1
	}
	if err := c.checkOutputs(m); err != nil {
		return nil, err
	}
	if c.places(m) {
		return c.runPlaced(ctx, r)
	}
	if err := c.placing.refuse(); err != nil {
		return nil, err
	}
	if c.flags.elsewhere() {
		if r.attach = nil; len(c.following) > 0 {
			return nil, Usagef("--%s follows a replication in this process, so cannot go with --out or --cluster", c.following[0])
		}
	}
	if r.saveTo == "" {
		return r.run(ctx)
	}
	m.Reps = 1
	return r.runAlone(ctx, func(s *abasim.Simulation) error { return s.Reset(m.Seed, r.Replication) })
}

func (c *runCall) checkOutputs(m *model.Model) error {
	if err := c.check(c.Stdout, m); err != nil || c.snapshots.save == "" {
		return err
	}
	return CheckOutput("--save", c.snapshots.save, m)
}

func (c *runCall) run(ctx context.Context, args []string) error {
	r := &replications{
		Run: Run{
			App: c.App, WantsSummary: *c.format == "table", WantsPage: c.pageFile != "",
			writesFiles: c.pageFile != "" || c.snapshots.save != "" || c.extended,
		},
		flags: c.flags, saveTo: c.snapshots.save,
		attach: append([]Attach{c.sync.attach(c.flags.Workers)}, c.attach...),
	}
	outcome, err := c.simulate(ctx, r, args)
	if outcome == nil {
		return err
	}
	if c.suggestWarmup && err == nil {
		err = c.conclude(ctx, nil, c.adviseOnWarmup(ctx, outcome, r.Replication))
	}
	outcome.Sync = c.sync.outcome
	return errors.Join(c.writePage(outcome, r.watchers), quietOnClosedPipe(c.writeResults(outcome, r.watchers)), err)
}

func (c *runCall) adviseOnWarmup(ctx context.Context, outcome *report.Run, first uint64) error {
	m := outcome.Model
	pilot := experiment.Pilot{Design: experiment.Design{Seed: m.Seed, First: first}, Reps: outcome.Summary.Reps, Threads: c.flags.Workers}
	warmup, err := pilot.Warmup(ctx, m.Kernel)
	if err == nil {
		outcome.Findings.Warmup = report.Advise(warmup, m.Kernel)
	}
	return err
}

func (c *runCall) writeResults(outcome *report.Run, watchers []*Watcher) error {
	if slices.ContainsFunc(watchers, func(w *Watcher) bool { return w.TakesStdout }) {
		return nil
	}
	if *c.format != "table" {
		return c.writeData(c.Stdout, outcome)
	}
	if err := c.writeSummary(outcome, watchers); err != nil {
		return err
	}
	_, err := io.WriteString(c.Stdout, outcome.Footnotes())
	return err
}

func (c *runCall) writeSummary(outcome *report.Run, watchers []*Watcher) error {
	if c.all {
		return outcome.WriteText(c.Stdout, report.Everything)
	}
	for _, w := range watchers {
		if w.Summary != nil {
			return w.Summary(c.Stdout, outcome)
		}
	}
	return outcome.WriteText(c.Stdout, report.Brief)
}

func (c *runCall) writePage(outcome *report.Run, watchers []*Watcher) error {
	if c.pageFile == "" {
		return nil
	}
	p := outcome.Page()
	for _, w := range watchers {
		if w.Page != nil {
			w.Page(p, outcome)
		}
	}
	return writeFile(c.pageFile, p.Write)
}
