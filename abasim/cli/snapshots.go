package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"abasim.example/abasim"
	"abasim.example/abasim/model"
	"abasim.example/abasim/report"
	"abasim.example/abasim/snapshot"
)

// snapshotFlags are --save and --resume.
type snapshotFlags struct{ save, resume string }

func (f *snapshotFlags) addTo(run *cobra.Command) {
	run.Flags().StringVar(&f.save, "save", "", "run one replication, and write its state to this `file` at --until, at the end or on Ctrl-C")
	run.Flags().StringVar(&f.resume, "resume", "", "go on from the snapshot in this `file`, which carries its model")
	run.Args = f.check
}

// check checks the arguments, and refuses the flags that cannot go with a snapshot.
func (f *snapshotFlags) check(run *cobra.Command, args []string) error {
	flags := run.Flags()
	for _, own := range []string{"save", "resume"} {
		if !flags.Changed(own) {
			continue
		}
		if flags.Lookup(own).Value.String() == "" {
			return fmt.Errorf("--%s needs the name of a file", own)
		}
		for _, many := range []string{"reps", "precision", "out", "cluster", "suggest-warmup"} {
			if flags.Changed(many) && flags.Lookup(many).Value.String() != "1" {
				return fmt.Errorf("--%s cannot go with --%s, because a snapshot holds one replication in this process", many, own)
			}
		}
	}
	if f.resume == "" {
		return OneModel(run, args)
	}
	for _, settled := range []string{"seed", "replication", "ties"} {
		if flags.Changed(settled) {
			return fmt.Errorf("--%s cannot go with --resume, because the saved run keeps its own", settled)
		}
	}
	if len(args) > 0 {
		return fmt.Errorf("a snapshot carries its model, so leave out %q; --set changes its values", args[0])
	}
	return nil
}

// options makes --until the time to pause if the run is saved, so that the model keeps its own end.
func (f *snapshotFlags) options(o model.Options) model.Options {
	if f.save != "" {
		o.Pause, o.Until = o.Until, ""
	}
	return o
}

// resume goes on from a snapshot.
func (c *runCall) resume(ctx context.Context, r *replications) (*report.Run, error) {
	path, more := c.snapshots.resume, c.snapshots.options(c.flags.Options)
	if err := cmp.Or(checkSettings(more.Set), c.placing.refuse()); err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	saved, err := snapshot.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	more.Folder = os.DirFS(".") // for a file that an override names
	m, err := saved.Load(more)
	if err != nil {
		return nil, fmt.Errorf("cannot resume %s:\n%w", path, err)
	}
	if more.Pause != "" && m.Pause < saved.Reached {
		return nil, Usagef("--until %s is past: %s was saved at %s", more.Pause, path, saved.Reached)
	}
	if err := c.checkOutputs(m); err != nil {
		return nil, err
	}
	_ = json.Unmarshal(saved.Note, &r.Kept) // another program's note has nothing for watchers
	m.Reps, r.loaded, r.Replication = 1, studyCase{Model: m}, saved.Replication
	return r.runAlone(ctx, func(s *abasim.Simulation) error {
		if err := saved.Restore(s); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		r.outcome.Resumed = saved.Reached
		return nil
	})
}

// save writes the snapshot, with what the watchers want kept.
func (r *replications) save(s *abasim.Simulation) error {
	notes := Notes{}
	for _, w := range r.watchers {
		if w.Keep != nil {
			if err := w.Keep(notes); err != nil {
				return err
			}
		}
	}
	note, err := json.Marshal(notes)
	if err == nil {
		err = snapshot.Save(r.saveTo, snapshot.Run{Model: r.Model, Simulation: s, Note: note})
	}
	if err != nil {
		return fmt.Errorf("--save %s: %w", r.saveTo, err)
	}
	r.progress.clear()
	fmt.Fprintf(r.Stderr, "saved replication %d at %s in %s\n", r.Replication+1, report.Span(s.Now()), r.saveTo)
	return nil
}
