package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"abasim.example/abasim/model"
	"abasim.example/abasim/model/diag"
)

// ModelFlags are the flags that say how to load and run a model.
type ModelFlags struct {
	// Options are those of --set, --scenario, --until and --seed, with the program's registry.
	Options model.Options
	// Workers is at least 1.
	Workers int

	reps    int
	command *cobra.Command
	// told are the places of the notes that have been shown.
	told map[diag.Pos]bool
	// ends says that the command waits for the end of a run.
	ends   bool
	stderr io.Writer
}

// ModelFlags gives a command --set, --scenario and --until, and completes its arguments as models.
func (a *App) ModelFlags(command *cobra.Command) *ModelFlags {
	f := &ModelFlags{Options: model.Options{Registry: a.Registry}, Workers: runtime.GOMAXPROCS(0), command: command, told: map[diag.Pos]bool{}, stderr: a.Stderr}
	flags := command.Flags()
	flags.StringArrayVar(&f.Options.Set, "set", nil, "override a param or a path: `name=value` (repeatable)")
	flags.StringVar(&f.Options.Scenario, "scenario", "", "apply the model's scenario of this `name`")
	flags.StringVar(&f.Options.Until, "until", "", "end at this simulated `time`, such as 8h")
	command.ValidArgsFunction = a.completeModels
	completeFlag(command, "set", f.completeParams)
	completeFlag(command, "scenario", f.completeScenarios)
	return f
}

// runFlags gives a command the flags of ModelFlags, and also --reps, --seed and --workers.
func (a *App) runFlags(command *cobra.Command) *ModelFlags {
	f := a.ModelFlags(command)
	flags := command.Flags()
	flags.Var((*positive)(&f.reps), "reps", "number of replications (default: the model's)")
	flags.Var((*digits)(&f.Options.Seed), "seed", "random seed (default: the model's)")
	flags.Var((*positive)(&f.Workers), "workers", "number of threads, which never changes a result")
	return f
}

// Load loads a file or a built-in model. Its Reps and Seed are those of the flags, where given.
func (f *ModelFlags) Load(ref string) (*model.Model, error) { return f.loadWith(ref, f.Options) }

// loadWith is Load with other options, such as a changed copy of the flags' own.
func (f *ModelFlags) loadWith(ref string, options model.Options) (*model.Model, error) {
	if err := checkSettings(options.Set); err != nil {
		return nil, err
	}
	m, err := loadUnlessInterrupted(f.command.Context(), ref, options)
	if err != nil {
		return nil, err
	}
	if f.reps > 0 {
		m.Reps = f.reps
	}
	f.tellNotes(m)
	return m, nil
}

func loadUnlessInterrupted(ctx context.Context, ref string, options model.Options) (*model.Model, error) {
	return unlessInterrupted(ctx, func() (*model.Model, error) { return model.Load(ref, options) })
}

// unlessInterrupted does not wait for a long load once ctx has ended. A load only reads, so it can be left behind.
func unlessInterrupted[T any](ctx context.Context, load func() (*T, error)) (*T, error) {
	var loaded *T
	done := make(chan error, 1)
	go func() {
		var err error
		loaded, err = load()
		done <- err
	}()
	select {
	case err := <-done:
		return loaded, err
	case <-ctx.Done():
		return nil, errInterrupted
	}
}

func checkSettings(settings []string) error {
	for _, setting := range settings {
		if !strings.Contains(setting, "=") {
			return Usagef("--set takes name=value, and %q has no value", setting)
		}
	}
	return nil
}

// positive is a flag's whole number above zero.
type positive int

func (p *positive) String() string { return strconv.Itoa(int(*p)) }
func (p *positive) Type() string   { return "n" }

func (p *positive) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return errors.New("it must be a whole number from 1")
	}
	*p = positive(n)
	return nil
}

// digits is a flag's whole number from zero, as it was typed.
type digits string

func (d *digits) String() string { return string(*d) }
func (d *digits) Type() string   { return "n" }

func (d *digits) Set(text string) error {
	if _, err := strconv.ParseUint(text, 10, 64); err != nil {
		return errors.New("it must be a whole number from 0")
	}
	*d = digits(text)
	return nil
}

// Choice gives a command a flag that takes one of some words. The first is the default.
func Choice(command *cobra.Command, name, usage string, words ...string) *string {
	c := &choice{words[0], words}
	command.Flags().Var(c, name, usage)
	completeFlag(command, name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
	return &c.word
}

type choice struct {
	word  string
	words []string
}

func (c *choice) String() string { return c.word }
func (c *choice) Type() string   { return strings.Join(c.words, "|") }

func (c *choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("choose from: %s", strings.Join(c.words, ", "))
	}
	c.word = word
	return nil
}

// OneModel checks that a command's only argument is a model.
func OneModel(command *cobra.Command, args []string) error {
	if len(args) > 1 {
		return fmt.Errorf("%s takes one model, and %q is a second argument", command.Name(), args[1])
	}
	return someModels(command, args)
}

func someModels(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return fmt.Errorf("%s needs a model: a file, or a name from `%s models`", command.Name(), command.Root().Name())
	}
	return nil
}
