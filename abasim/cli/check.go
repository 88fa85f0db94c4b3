package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"abasim.example/abasim/model"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/report"
)

// checked is what check says of one model.
type checked struct {
	Model  string            `json:"model"`
	OK     bool              `json:"ok"`
	Errors diag.Errors       `json:"errors"`
	Notes  []diag.Diagnostic `json:"notes,omitempty"`
}

func (a *App) checkCommand() *cobra.Command {
	command := &cobra.Command{Use: "check MODEL...", Short: "Report every mistake in a model, without running it", Args: someModels}
	flags, format := a.ModelFlags(command), Choice(command, "format", "output format", "text", "json")
	flags.ends = true
	command.RunE = func(command *cobra.Command, refs []string) error {
		all := []checked{}
		mistakes := 0
		for _, ref := range refs {
			m, err := flags.Load(ref)
			var notes []diag.Diagnostic
			if err == nil {
				notes, err = flags.checkScenarios(command.Context(), ref, m)
			}
			found, inModel := errors.AsType[diag.Errors](err)
			if errors.Is(err, errInterrupted) {
				return endList(a.Stdout, *format, all, err)
			} else if err != nil && !inModel {
				return err
			}
			all, mistakes = append(all, checked{ref, err == nil, append(diag.Errors{}, found...), notes}), mistakes+len(found)
			if *format == "text" && err == nil && len(notes) > 0 {
				fmt.Fprintf(a.Stdout, "%s: ok, with %s\n", ref, counted(len(notes), "note"))
			} else if *format == "text" && err == nil {
				fmt.Fprintf(a.Stdout, "%s: ok\n", ref)
			} else if *format == "text" {
				fmt.Fprintf(a.Stderr, "%v\n\n", err)
			}
		}
		if mistakes > 0 {
			return endList(a.Stdout, *format, all, errors.New(counted(mistakes, "error")))
		}
		return endList(a.Stdout, *format, all, nil)
	}
	return command
}

// endList writes, if the format is JSON, what a command has found for each model until it ended with a verdict.
func endList[T any](out io.Writer, format string, all []T, verdict error) error {
	if format != "json" {
		return verdict
	}
	return errors.Join(quietOnClosedPipe(report.WriteJSON(out, all)), verdict)
}

// checkScenarios loads each scenario of a sound model, unless it is one. It returns the notes of all. A mistake or
// note that several share is reported once.
func (f *ModelFlags) checkScenarios(ctx context.Context, ref string, m *model.Model) (notes []diag.Diagnostic, _ error) {
	if notes = slices.Clone(f.notesOf(m)); m.Scenario != "" {
		return notes, nil
	}
	var mistakes diag.Errors
	for _, scenario := range m.Scenarios {
		options := m.Given
		options.Scenario, options.Earlier = scenario.Name, m.Bundle
		changed, err := loadUnlessInterrupted(ctx, ref, options)
		if errors.Is(err, errInterrupted) {
			return nil, err
		} else if err == nil {
			f.tellNotes(changed)
			notes = withNew(notes, f.notesOf(changed), scenario.Name)
		}
		found, _ := errors.AsType[diag.Errors](err)
		mistakes = withNew(mistakes, found, scenario.Name)
	}
	if mistakes == nil {
		return notes, nil
	}
	return notes, mistakes
}

// withNew adds what was found in a scenario at a place that has nothing yet.
func withNew(all, found []diag.Diagnostic, scenario string) []diag.Diagnostic {
	for _, d := range found {
		if !slices.ContainsFunc(all, func(known diag.Diagnostic) bool { return known.Pos == d.Pos }) {
			d.Message += inScenario(scenario)
			all = append(all, d)
		}
	}
	return all
}

// counted writes a number with its noun, as in "2 errors".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
