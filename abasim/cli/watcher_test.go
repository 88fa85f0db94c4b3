package cli_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"abasim.example/abasim"
	"abasim.example/abasim/cli"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/report"
	"abasim.example/abasim/report/page"
)

type ran struct {
	status         int
	stdout, stderr string
}

// runWatched calls `run` with an extension that attaches, if one is given.
func runWatched(ctx context.Context, attach cli.Attach, args string) ran {
	var stdout, stderr strings.Builder
	app := &cli.App{Name: "abasim", Registry: exampleRegistry(), Stdout: &stdout, Stderr: &stderr}
	if attach != nil {
		app.Extensions = []cli.Extension{{Run: func(*cobra.Command) cli.Attach { return attach }}}
	}
	status := app.Execute(ctx, strings.Fields("run "+args)...)
	return ran{status, stdout.String(), stderr.String()}
}

type runJSON struct {
	Digest      string
	Reps        int
	Interrupted bool
	Metrics     map[string]struct{ Mean *float64 }
}

func (r ran) json(t *testing.T) (run runJSON) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(r.stdout), &run), r.stderr)
	return run
}

func TestSlicesChangeNoResult(t *testing.T) {
	for _, model := range []string{"barbershop --reps 3", "replay", "tank", "timeshare --reps 1", "depots --until 3d", "mm1 --reps 1 --set customers=2000"} {
		want := runWatched(t.Context(), nil, model+" --format json").json(t)
		for _, every := range []abasim.Time{7 * abasim.Second, 13 * abasim.Minute, 1000 * abasim.Day} {
			pauses := 0
			got := runWatched(t.Context(), func(context.Context, *cli.Run) (*cli.Watcher, error) {
				return &cli.Watcher{Every: every, Pause: func() error { pauses++; return nil }}, nil
			}, model+" --format json").json(t)
			assert.Equal(t, want, got, "%s in slices of %v", model, every)
			assert.Positive(t, pauses)
		}
	}
}

func TestSlicesEndAtWholeMultiplesAndSkipEmptyTime(t *testing.T) {
	var pauses []float64
	runWatched(t.Context(), func(_ context.Context, r *cli.Run) (*cli.Watcher, error) {
		return &cli.Watcher{Every: 15 * abasim.Minute, Pause: func() error {
			pauses = append(pauses, r.Simulation.Reached.In(abasim.Minute))
			return nil
		}}, nil
	}, "replay")
	// Something happens at 0, and then from 485 to 529.
	assert.Equal(t, []float64{15, 495, 510, 525, 540}, pauses)
}

func TestAnInterruptedRunReportsWhatAShorterRunWould(t *testing.T) {
	for _, model := range []string{"cafe --reps 5 --workers 1", "depots --workers 1", "depots --workers 2"} {
		ctx, interrupt := context.WithCancel(t.Context())
		var reached abasim.Time
		cut := runWatched(ctx, func(_ context.Context, r *cli.Run) (*cli.Watcher, error) {
			partitions := r.Simulation.Partitions
			partitions[len(partitions)/2].Observe(func(n mailbox.Note) {
				if n.At > 2*abasim.Day {
					interrupt()
				}
			})
			return &cli.Watcher{End: func(cause error) error {
				assert.ErrorIs(t, cause, context.Canceled)
				reached = r.Simulation.Reached
				return nil
			}}, nil
		}, model+" --format json")
		assert.Equal(t, ran{1, cut.stdout, "interrupted\n"}, cut)
		whole := runWatched(t.Context(), nil, fmt.Sprintf("%s --reps 1 --format json --until %d*0.001ms", model, reached)).json(t)
		whole.Interrupted = true
		assert.Equal(t, whole, cut.json(t), model)
	}
}

func TestAWatchersErrorEndsTheRunAndEveryWatcher(t *testing.T) {
	full := errors.New("the disk is full")
	var cause error
	got := runWatched(t.Context(), func(context.Context, *cli.Run) (*cli.Watcher, error) {
		return &cli.Watcher{
			Every: abasim.Hour, Pause: func() error { return full },
			End: func(err error) error { cause = err; return errors.New("and the file is lost") },
		}, nil
	}, "barbershop")
	assert.Equal(t, ran{1, "", "the disk is full\nand the file is lost\n"}, got)
	assert.Equal(t, full, cause)
}

func TestAWatcherSuppliesTheSummaryAndThePage(t *testing.T) {
	t.Chdir(t.TempDir())
	got := runWatched(t.Context(), func(_ context.Context, r *cli.Run) (*cli.Watcher, error) {
		assert.True(t, r.WantsSummary && r.WantsPage)
		return &cli.Watcher{
			Summary: func(out io.Writer, outcome *report.Run) error {
				_, err := fmt.Fprintln(out, outcome.Summary.Holds, "strokes")
				return err
			},
			Page: func(p *page.Page, _ *report.Run) { p.Title = "Big Ben" },
		}, nil
	}, "clock --report clock.html")
	assert.Equal(t, ran{0, got.stdout, ""}, got)
	assert.Regexp(t, `\A23 strokes\nmodel [0-9a-f]{32}, seed 1, version .+\n\z`, got.stdout)
	html, err := os.ReadFile("clock.html")
	require.NoError(t, err)
	assert.Contains(t, string(html), "<h1>Big Ben</h1>")
}

type failingWriter struct{ error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.error }

func TestAFailedWriteEndsEvenAnEndlessTrace(t *testing.T) {
	for _, model := range []string{"hold", "depots"} {
		for failure, want := range map[syscall.Errno]ran{syscall.EPIPE: {}, syscall.ENOSPC: {1, "", syscall.ENOSPC.Error() + "\n"}} {
			var stderr strings.Builder
			app := &cli.App{Name: "abasim", Registry: exampleRegistry(), Stdout: failingWriter{failure}, Stderr: &stderr}
			status := app.Execute(t.Context(), "run", model, "--until", "1000000d", "--trace", "-")
			assert.Equal(t, want, ran{status, "", stderr.String()})
		}
	}
}

func TestAClosedPipeCostsNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	for flag, file := range map[string]string{"--report": "page.html", "--save": "end.snap"} {
		var stderr strings.Builder
		app := &cli.App{Name: "abasim", Registry: exampleRegistry(), Stdout: failingWriter{syscall.EPIPE}, Stderr: &stderr}
		assert.Zero(t, app.Execute(t.Context(), "run", "depots", "--until", "3d", "--trace", "-", flag, file), &stderr)
		assert.FileExists(t, file)
	}
	assert.Contains(t, runWatched(t.Context(), nil, "--resume end.snap").stdout, "resumed at 3d")
}
