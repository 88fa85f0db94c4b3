package cli

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"abasim.example/abasim"
	"abasim.example/abasim/trace"
)

// tracing is the flags of --trace.
type tracing struct {
	file, agent, entity string
	format              *string
}

func traceFlags(run *cobra.Command) Attach {
	t, flags := new(tracing), run.Flags()
	flags.StringVar(&t.file, "trace", "", "write every message of the first replication to this `file`, or with - in place of the results")
	flags.StringVar(&t.agent, "trace-agent", "", "trace only what the agent at this `path` and those below it send and receive")
	flags.StringVar(&t.entity, "trace-entity", "", "trace only what is about this `type[:id]`, such as customer:3")
	t.format = Choice(run, "trace-format", "lines of JSON, or columns", "json", "text")
	return func(_ context.Context, r *Run) (*Watcher, error) {
		if t.file != "" {
			return t.attach(r)
		}
		if t.agent != "" || t.entity != "" || flags.Changed("trace-format") {
			return nil, Usagef("say where the trace goes: add --trace FILE, or --trace - for standard output")
		}
		return nil, nil
	}
}

func (t *tracing) attach(r *Run) (*Watcher, error) {
	s := r.Simulation
	filter, err := trace.NewFilter(s.Model, t.agent, t.entity)
	if err != nil {
		return nil, Usagef("%w", err)
	}
	out, closeFile, err := t.open(r)
	if err != nil {
		return nil, err
	}
	// A reader that has seen enough ends the run, unless other output is wanted of it.
	worry := func(err error) error {
		if r.writesFiles {
			return quietOnClosedPipe(err)
		}
		return err
	}
	log := trace.Start(s, out, trace.Options{
		Filter: filter, Seed: r.Model.Seed, Replication: r.Replication, Text: *t.format == "text",
		Failed: func(err error) {
			if worry(err) != nil {
				r.Abort(err)
			}
		},
	})
	w := &Watcher{TakesStdout: t.file == "-"}
	if len(s.Partitions) > 1 {
		w.Every = s.Model.Lookahead()
		w.Pause = func() error {
			log.Flush(s.Reached)
			return nil
		}
	}
	w.End = func(cause error) error {
		end := s.Reached
		if failure, ok := errors.AsType[*abasim.RunError](cause); ok {
			end = failure.At + 1
		}
		if err := errors.Join(worry(log.Close(end)), closeFile()); cause == nil || !errors.Is(err, cause) {
			return err
		}
		return nil
	}
	return w, nil
}

func (t *tracing) open(r *Run) (out io.Writer, closeFile func() error, err error) {
	if t.file == "-" {
		return r.Stdout, func() error { return nil }, nil
	}
	if err := CheckOutput("--trace", t.file, r.Model); err != nil {
		return nil, nil, err
	}
	file, err := os.Create(t.file)
	return file, file.Close, err
}
