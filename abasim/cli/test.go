package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"abasim.example/abasim/report"
)

// tested is what test says of one model.
type tested struct {
	Model string `json:"model"`
	OK    bool   `json:"ok"`
	// Error is that of a model that did not load, or whose run failed.
	Error        string        `json:"error,omitempty"`
	Expectations []expectation `json:"expectations"`

	note     string
	failures []error
}

type expectation struct {
	Metric    string          `json:"metric"`
	OK        bool            `json:"ok"`
	Want      report.Nullable `json:"want"`
	Tolerance report.Nullable `json:"tolerance"`
	Got       report.Nullable `json:"got"`
}

func (a *App) testCommand() *cobra.Command {
	command := &cobra.Command{Use: "test MODEL...", Short: "Run models and check what they `expect`", Args: someModels}
	flags, format := a.runFlags(command), Choice(command, "format", "output format", "text", "json")
	flags.ends = true
	command.RunE = func(command *cobra.Command, refs []string) error {
		all := []tested{}
		failed := 0
		for _, ref := range refs {
			t, err := a.test(command.Context(), flags, ref)
			if _, wrong := errors.AsType[wrongCall](err); wrong {
				return err
			} else if errors.Is(err, errInterrupted) {
				return endList(a.Stdout, *format, all, err)
			} else if err != nil {
				t.Error, t.failures = err.Error(), []error{err}
			}
			if t.OK = len(t.failures) == 0; !t.OK {
				failed++
			}
			if all = append(all, t); *format == "text" {
				a.showTest(t)
			}
		}
		if failed > 0 {
			return endList(a.Stdout, *format, all, fmt.Errorf("%d of %s failed", failed, counted(len(refs), "model")))
		}
		return endList(a.Stdout, *format, all, nil)
	}
	return command
}

func (a *App) test(ctx context.Context, flags *ModelFlags, ref string) (tested, error) {
	t := tested{Model: ref, Expectations: []expectation{}}
	m, err := flags.Load(ref)
	if err != nil {
		return t, err
	}
	outcome, err := (&replications{Run: Run{App: a}, flags: &studyFlags{App: a, ModelFlags: flags}, loaded: studyCase{m, "", ref, flags.Options}}).run(ctx)
	if err != nil {
		return t, err
	}
	for _, v := range m.Check(outcome.Summary.Means()) {
		t.Expectations = append(t.Expectations, expectation{
			v.Metric, v.Failure == nil, report.Nullable(v.Want), report.Nullable(v.Tolerance), report.Nullable(v.Got),
		})
		if v.Failure != nil {
			t.failures = append(t.failures, v.Failure)
		}
	}
	t.note = fmt.Sprintf("%d of %s met", len(m.Expect)-len(t.failures), counted(len(m.Expect), "expectation"))
	if len(m.Expect) == 0 {
		t.note = "it runs, and has no `expect`"
	}
	return t, nil
}

func (a *App) showTest(t tested) {
	line := "ok    " + t.Model
	if !t.OK {
		line = "FAIL  " + t.Model
	}
	if t.note != "" {
		line += ": " + t.note
	}
	fmt.Fprintln(a.Stdout, line)
	for _, failure := range t.failures {
		fmt.Fprintf(a.Stdout, "%v\n\n", failure)
	}
}
