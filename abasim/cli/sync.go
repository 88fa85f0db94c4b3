package cli

import (
	"context"

	"github.com/spf13/cobra"

	"abasim.example/abasim"
	"abasim.example/abasim/parallel"
	"abasim.example/abasim/report"
)

// syncFlags choose how the partitions of a run keep in step.
type syncFlags struct {
	command                  *cobra.Command
	protocol, topology, null *string
	window, copies, memory   positive
	riskFree                 bool

	// outcome is set when the run has ended.
	outcome report.Sync
}

func newSyncFlags(command *cobra.Command) *syncFlags {
	f := &syncFlags{
		command:  command,
		outcome:  report.SyncOf(parallel.Barrier, parallel.Stats{}),
		protocol: Choice(command, "sync", "how partitions keep in step, which never changes a result", "barrier", "null", "recover", "timewarp"),
		topology: Choice(command, "barrier", "shape of the barrier, and of the search for deadlock or GVT", "central", "tree", "butterfly"),
		null:     Choice(command, "null", "with --sync null: when null messages are sent", "eager", "demand"),
	}
	flags := command.Flags()
	flags.Var(&f.window, "warp-window", "with --sync timewarp: run at most `n` lookaheads past GVT (default: adaptive)")
	flags.Var(&f.copies, "warp-copies", "with --sync timewarp: copy a partition every `n` turns, in place of the journal")
	flags.Var(&f.memory, "warp-memory", "with --sync timewarp: `megabytes` that each worker may keep for rollbacks (default 256)")
	flags.BoolVar(&f.riskFree, "warp-risk-free", false, "with --sync timewarp: send a message only when GVT has passed it")
	return f
}

// options checks the flags, and returns what they ask for.
func (f *syncFlags) options(m *abasim.Model) (parallel.Options, error) {
	for _, tuning := range [][2]string{
		{"null", "null"}, {"warp-window", "timewarp"}, {"warp-copies", "timewarp"}, {"warp-memory", "timewarp"}, {"warp-risk-free", "timewarp"},
	} {
		if flag, protocol := tuning[0], tuning[1]; f.command.Flags().Changed(flag) && *f.protocol != protocol {
			return parallel.Options{}, Usagef("--%s goes with --sync %s", flag, protocol)
		}
	}
	return parallel.Options{
		Protocol: parallel.Protocol(*f.protocol), Topology: parallel.Topology(*f.topology), OnDemand: *f.null == "demand",
		Window: abasim.Time(min(float64(f.window)*float64(m.Lookahead()), float64(abasim.Never/2))),
		Copies: int(f.copies), Memory: int64(min(f.memory, 1<<30)) << 20, RiskFree: f.riskFree,
	}, nil
}

// attach puts the watched simulation under the protocol. The central barrier is a simulation's own.
func (f *syncFlags) attach(workers int) Attach {
	return func(_ context.Context, run *Run) (*Watcher, error) {
		s := run.Simulation
		o, err := f.options(s.Model)
		if err != nil {
			return nil, err
		}
		before := s.Messages()
		stats := func() parallel.Stats { return parallel.Stats{Windows: s.Windows, Executed: s.Messages() - before} }
		if o.Protocol != parallel.Barrier || o.Topology != parallel.Central {
			stats = parallel.Attach(s, o, workers).Stats
		}
		return &Watcher{End: func(error) error {
			s.Protocol, f.outcome = nil, report.SyncOf(o.Protocol, stats())
			return nil
		}}, nil
	}
}
