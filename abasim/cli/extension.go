package cli

import (
	"context"
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"abasim.example/abasim"
	"abasim.example/abasim/lab"
	"abasim.example/abasim/live"
	"abasim.example/abasim/model"
	"abasim.example/abasim/report"
	"abasim.example/abasim/report/page"
)

// Extension adds to the command line. Any field may be nil.
type Extension struct {
	// Commands returns further commands.
	Commands func(*App) []*cobra.Command
	// Run adds flags to the command `run`, and returns what attaches to its simulation.
	Run func(run *cobra.Command) Attach
	// Serve does the same for the command `serve`. What it returns may give zero Extras.
	Serve func(serve *cobra.Command) live.Attach
	// Scenery returns a model's map and diaries for the command `lab`, or nil if it has none.
	Scenery func(*model.Model) lab.Scenery
	// FieldText puts a field of an entity into words for `ctl show`. It returns "" for one that it does not know.
	FieldText func(name string, value json.RawMessage) string
}

// Attach is called when the first replication is set up or restored, and before it runs. It returns nil if it has no
// interest in this run.
type Attach func(context.Context, *Run) (*Watcher, error)

// Run is what the command `run` is about to do.
type Run struct {
	*App
	Model *model.Model
	// Simulation is that of the first replication, which is the only one that watchers see.
	Simulation *abasim.Simulation
	// Replication is its number, from 0.
	Replication uint64
	// Kept is what watchers put in the snapshot that this run resumes.
	Kept Notes
	// Abort ends it soon, with an error. Any goroutine may call it.
	Abort func(error)
	// WantsSummary says that a summary will be shown in the terminal, and WantsPage that --report is given.
	WantsSummary, WantsPage bool

	// writesFiles says that the run is of use even when nobody reads its standard output any more.
	writesFiles bool
}

// Notes are the state of watchers in a snapshot, each under a name of its own.
type Notes map[string]json.RawMessage

// Watcher follows a simulation. Any field may be zero. Its functions are called while all partitions rest.
type Watcher struct {
	// Every is the most simulated time that may be worked through between two calls of Pause.
	Every abasim.Time
	// Pause is called after each slice of time, also the last. All instants before the simulation's Reached have
	// then been run, and no others. An error ends the run.
	Pause func() error
	// Keep is called after the last Pause if the run is saved, to add what a resumed run's watcher will need.
	Keep func(Notes) error
	// End is always called, with the error that cut the run short, if any. It returns only an error of its own.
	// It must stop listening, because the simulation's memory serves later replications.
	End func(cause error) error
	// TakesStdout says that the watcher writes to standard output, which then gets no results.
	TakesStdout bool
	// Summary writes the terminal's summary in place of the usual tables.
	Summary func(out io.Writer, outcome *report.Run) error
	// Page changes or replaces the page of --report, which has the usual tables.
	Page func(p *page.Page, outcome *report.Run)
}
