package files

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"abasim.example/abasim/cli"
	"abasim.example/abasim/model"
	"abasim.example/city"
	"abasim.example/city/eventlog"
)

// LogFlags are --log and the flags that narrow it.
type LogFlags struct {
	command *cobra.Command
	options eventlog.Options
}

// AddLogFlags gives a command the flags of the event log.
func AddLogFlags(command *cobra.Command) *LogFlags {
	f, flags := &LogFlags{command: command}, command.Flags()
	flags.StringVar(&f.options.Target, "log", "", "write the city's events to a `file` (text, .zst or .parquet), unix:PATH or tcp:HOST:PORT")
	flags.BoolVar(&f.options.Filter.LifeOnly, "log-life", false, "log only life events")
	flags.Var((*share)(&f.options.Filter.Sample), "log-sample", "log the activities of only this `share` of people, such as 0.01 or 1%")
	command.MarkFlagsMutuallyExclusive("log-life", "log-sample")
	return f
}

// share is a flag's fraction, which can be written as a percentage.
type share float64

func (s *share) String() string { return fmt.Sprint(float64(*s)) }
func (s *share) Type() string   { return "share" }

func (s *share) Set(text string) error {
	if digits, percent := strings.CutSuffix(text, "%"); percent {
		text = digits + "e-2"
	}
	x, err := strconv.ParseFloat(text, 64)
	if *s = share(x); err != nil {
		return errors.New("it must be a share, such as 0.01 or 1%")
	}
	return nil
}

// Options checks the flags against a model. The Target is empty if no log is wanted.
func (f *LogFlags) Options(m *model.Model) (eventlog.Options, error) {
	options, town := f.options, city.Of(m)
	sample, sampled := options.Filter.Sample, f.command.Flags().Changed("log-sample")
	switch {
	case options.Target == "" && (sampled || options.Filter.LifeOnly):
		return options, cli.Usagef("--log-life and --log-sample need --log")
	case options.Target == "":
		return options, nil
	case options.Target == "-":
		return options, cli.Usagef("--log cannot share standard output with the results; name a file, a named pipe or a socket")
	case town == nil:
		return options, cli.Usagef("--log writes the events of a city, and %s has none; --trace writes any model's messages", m.Name)
	case sampled && !(sample > 0 && sample <= 1):
		return options, cli.Usagef("--log-sample is %v, but must be a share above 0 and up to 1, such as 0.01", sample)
	}
	options.Names = town.LogNames()
	if eventlog.IsSocket(options.Target) {
		return options, nil
	}
	if slices.Contains([]string{".gz", ".bz2", ".xz", ".zip"}, strings.ToLower(filepath.Ext(options.Target))) {
		return options, cli.Usagef("--log %s: the only compression is zstd; end the name in .zst", options.Target)
	}
	if err := cli.CheckFilesDiffer(f.command.Flags(), "log"); err != nil {
		return options, err
	}
	return options, cli.CheckOutput("--log", options.Target, m)
}
