package live

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"abasim.example/abasim/live/api"
	"abasim.example/abasim/snapshot"
)

const noteVersion = 1

// note is what a daemon keeps in its snapshot.
type note struct {
	Version int `json:"daemon"`
	// Inputs counts those delivered, and Log is the mark of the model's Events.
	Inputs int             `json:"inputs"`
	Log    json.RawMessage `json:"log,omitempty"`
}

// work tells two states of a run apart, unless nothing but time has passed between them.
type work struct {
	messages uint64
	inputs   int
}

func (r *run) work() work { return work{r.simulation.Messages(), r.inputs.delivered} }

// save takes a snapshot. If it cannot, the run can go on, and the one before stands; a log that fails ends the run.
func (d *Daemon) save() error {
	began, path := time.Now(), d.folder.file(snapshotFile)
	mark, err := d.events.Sync()
	if d.fail(err); d.failure != nil {
		return d.failure
	}
	text, err := json.Marshal(note{noteVersion, d.inputs.delivered, mark})
	if err == nil {
		err = snapshot.Save(path, snapshot.Run{Model: d.model, Simulation: d.simulation, Note: text})
	}
	info, statErr := os.Stat(path)
	if err = cmp.Or(err, statErr); err != nil {
		d.saved.Failures, d.saved.Error = d.saved.Failures+1, err.Error()
		d.log.Error().Err(err).Msg("no snapshot")
		return fmt.Errorf("no snapshot could be saved: %w", err)
	}
	d.savedWork, d.saved = d.work(), api.Snapshots{
		Time: seconds(d.simulation.Reached), Saved: wallClock(), Bytes: info.Size(), TookSeconds: time.Since(began).Seconds(), Failures: d.saved.Failures,
	}
	d.log.Info().Float64("at", d.saved.Time).Int64("bytes", d.saved.Bytes).Float64("took_seconds", d.saved.TookSeconds).Msg("snapshot")
	return nil
}

// rotate reopens the log between two snapshots. After the first, no restart writes the old file's lines again, and
// the second has the mark of the new file. If the first fails, the old file stays in use until the next attempt.
func (d *Daemon) rotate(ctx context.Context) error {
	d.rotating = true
	if err := d.save(); err != nil {
		return err
	}
	d.rotating = false
	logs, err := d.events.Reopen(ctx)
	if logs && err == nil {
		d.log.Info().Msg("reopened the log")
		err = d.save()
	}
	d.fail(err)
	return err
}
