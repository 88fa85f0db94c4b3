package live

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"abasim.example/abasim"
	"abasim.example/abasim/live/api"
	"abasim.example/abasim/live/census"
	"abasim.example/abasim/model"
	"abasim.example/abasim/snapshot"
)

// restore begins the run, or goes on with the one in the folder.
func (d *Daemon) restore(ctx context.Context) error {
	path := d.folder.file(snapshotFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return d.begin(ctx)
	}
	if err := d.resume(ctx); err != nil {
		return fmt.Errorf("cannot go on from %s: %w", path, err)
	}
	return nil
}

func (d *Daemon) begin(ctx context.Context) error {
	m := d.options.Model
	s := d.newSimulation(m)
	if err := s.Reset(m.Seed, 0); err != nil {
		return m.Explain(err)
	}
	stored, err := d.folder.readInputs(0, 0)
	if err != nil {
		return err
	}
	if err := d.attach(ctx, m, s, stored, nil); err != nil {
		return err
	}
	return d.save()
}

func (d *Daemon) newSimulation(m *model.Model) *abasim.Simulation {
	s := m.Kernel.NewSimulation()
	s.Spread = d.pool.Spread
	return s
}

// keptRun is the folder's run, before its state has been read.
type keptRun struct {
	*snapshot.Reader
	file   *os.File
	note   note
	inputs *inputs
	// model is the one under which it is to go on.
	model *model.Model
}

func (k *keptRun) modelChanged() bool { return k.model.Hash() != k.Hash }

func (d *Daemon) resume(ctx context.Context) error {
	file, err := os.Open(d.folder.file(snapshotFile))
	if err != nil {
		return err
	}
	defer file.Close()
	k, err := d.readKept(file)
	if err != nil {
		return err
	}
	if k.modelChanged() && k.inputs.due() != nil {
		if err := d.replayUnderOldModel(ctx, k); err != nil {
			return err
		}
		return d.resume(ctx)
	}
	if err := d.load(ctx, k, k.model); err != nil {
		return err
	}
	d.log.Info().Float64("at", d.saved.Time).Int("inputs_to_replay", len(k.inputs.ahead)).Bool("model_changed", k.modelChanged()).Msg("restored")
	mark, err := d.events.Sync()
	if err == nil && (k.modelChanged() || k.note.Version == 0 || !bytes.Equal(mark, k.note.Log)) {
		err = d.save()
	}
	return err
}

// readKept reads the head of a snapshot, and the inputs that go with it.
func (d *Daemon) readKept(file *os.File) (_ *keptRun, err error) {
	k := &keptRun{file: file}
	if k.Reader, err = snapshot.NewReader(file); err != nil {
		return nil, err
	}
	if k.Note != nil && json.Unmarshal(k.Note, &k.note) != nil || k.note.Version > noteVersion {
		return nil, errors.New("a later release has written it")
	}
	if k.model, err = k.Adopt(d.options.Model); err != nil {
		if name := d.options.Model.Kernel.Name; name != k.Name {
			err = fmt.Errorf("it holds a run of %s, not of %s", k.Name, name)
		}
		return nil, fmt.Errorf("%w\nTo begin a new run, use another state folder", err)
	}
	k.inputs, err = d.folder.readInputs(k.note.Inputs, k.Reached)
	return k, err
}

// load makes the kept run the daemon's, under a model. It closes the file, so that a new snapshot can replace it.
func (d *Daemon) load(ctx context.Context, k *keptRun, m *model.Model) error {
	s := d.newSimulation(m)
	info, err := k.file.Stat()
	if err = cmp.Or(err, k.Restore(s), k.file.Close()); err != nil {
		return err
	}
	if err := d.attach(ctx, m, s, k.inputs, k.note.Log); err != nil {
		return err
	}
	d.saved, d.savedWork = api.Snapshots{Time: seconds(s.Reached), Saved: info.ModTime().UTC(), Bytes: info.Size()}, d.work()
	return nil
}

// replayUnderOldModel takes the run through the inputs that came after its snapshot, saves it, and lets go of it.
func (d *Daemon) replayUnderOldModel(ctx context.Context, k *keptRun) error {
	old, err := k.Load(model.Options{Registry: k.model.Given.Registry})
	if err != nil {
		return err
	}
	if err := d.load(ctx, k, old); err != nil {
		return err
	}
	if err := d.save(); err != nil { // the log may be a new one
		return err
	}
	if _, err := d.advance(ctx, 0); err != nil || ctx.Err() != nil {
		return cmp.Or(err, context.Cause(ctx))
	} else if d.inputs.due() != nil {
		return fmt.Errorf("input %d of %s comes after the run's end", d.inputs.delivered+1, inputsFile)
	}
	err = errors.Join(d.save(), d.events.Close(), d.folder.inputs.close())
	d.run, d.folder.inputs = nil, nil
	return err
}

func (d *Daemon) attach(ctx context.Context, m *model.Model, s *abasim.Simulation, stored *inputs, mark json.RawMessage) (err error) {
	var extras Extras
	if d.options.Attach != nil {
		if extras, err = d.options.Attach(m, s); err != nil {
			return err
		}
	}
	if extras.Events == nil {
		extras.Events = &messages{simulation: s, seed: m.Seed}
	}
	if err := extras.Events.Open(ctx, mark); err != nil {
		return err
	}
	d.run = &run{model: m, simulation: s, census: census.New(s), inspector: extras.Inspector, events: extras.Events, inputs: stored}
	return nil
}
