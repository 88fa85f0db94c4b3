package live

import (
	"fmt"
	"slices"

	"abasim.example/abasim"
	"abasim.example/abasim/experiment"
	"abasim.example/abasim/live/api"
	"abasim.example/abasim/live/census"
	"abasim.example/abasim/outside"
	"abasim.example/abasim/parallel"
	"abasim.example/abasim/report"
)

// The methods here are for the goroutine that runs the simulation.

func (d *Daemon) status() api.Status {
	s, c := d.simulation, d.clock
	status := api.Status{
		Model: d.model.Name, Phase: api.Running, Time: seconds(s.Reached), Speed: c.Speed,
		Holds: s.Holds(), Inputs: d.inputs.delivered, Snapshot: d.saved,
	}
	status.Followers, status.Missed = d.audience.count()
	if s.Model.Until != abasim.Never {
		status.Until = new(seconds(s.Model.Until))
	}
	if c.Speed != api.Max {
		status.Behind = seconds(max(0, min(c.reading(wallClock()), s.Model.Until)-s.Reached))
	}
	switch {
	case d.inputs.due() != nil || status.Behind > float64(c.Speed):
		status.Phase = api.CatchingUp
	case s.Reached >= c.stop():
		status.Phase = api.Paused
	}
	if c.Stop != nil && *c.Stop > s.Reached {
		status.PauseAt = new(seconds(*c.Stop))
	}
	return status
}

func (d *Daemon) stats() api.Stats {
	stats := d.census.Stats()
	if stats.Status = d.status(); d.inspector != nil {
		stats.Activities = d.inspector.Activities()
	} else {
		stats.Activities = d.census.Activities()
	}
	return stats
}

func (r *run) list(name string, after uint64, limit int) (api.Page, error) {
	if limit < 1 || limit > api.MaxLimit {
		return api.Page{}, fmt.Errorf("a page has from 1 to %d items, not %d", api.MaxLimit, limit)
	}
	pager := census.NewPager(after, limit)
	own, done := r.listOwn(name, pager)
	if !done {
		if err := r.census.List(name, pager, own); err != nil {
			return api.Page{}, err
		}
	}
	page := pager.Page()
	for i := 0; i < len(page.Items) && r.inspector != nil && !done; i++ {
		page.Items[i].Entity = r.inspector.ToUser(page.Items[i].Entity)
	}
	page.Time = seconds(r.simulation.Reached)
	return page, nil
}

// listOwn has the inspector fill a page, if the name is its business. It returns the names of its activities.
func (r *run) listOwn(name string, to *census.Pager) (activities []string, done bool) {
	if r.inspector == nil {
		return nil, false
	}
	for _, activity := range r.inspector.Activities() {
		activities = append(activities, activity.Name)
	}
	if slices.Contains(activities, name) {
		r.inspector.List(name, to)
		return activities, true
	}
	locator, ok := r.inspector.(Locator)
	return activities, ok && locator.Locate(name, to)
}

// translate gives an input's subject the kernel's name.
func (r *run) translate(in *outside.Input) (err error) {
	if r.inspector != nil {
		in.About, err = r.inspector.ToKernel(in.About)
	}
	return err
}

func (r *run) show(name string) (record api.Record, err error) {
	var own *api.Record
	if r.inspector != nil {
		own, err = r.inspector.Show(name)
	}
	if own != nil {
		record = *own
	} else if err == nil {
		record, err = r.census.Show(name)
	}
	record.Time = seconds(r.simulation.Reached)
	return record, err
}

func (d *Daemon) results() (*report.Run, error) {
	var results abasim.Results
	if err := d.simulation.Read(&results); err != nil {
		return nil, d.model.Explain(err)
	}
	return &report.Run{
		Model: d.model, Summary: experiment.Summarise(&results), End: results.End, Running: d.running, Version: d.options.Version,
		Sync: report.SyncOf(parallel.Barrier, parallel.Stats{Windows: d.simulation.Windows, Executed: results.Messages}),
	}, nil
}

// pausedAt returns the clock with a pause at a time, or with "" where the run is.
func (d *Daemon) pausedAt(written string) (_ clock, err error) {
	at := d.caughtUp()
	if written != "" {
		if at, err = outside.ParseSpan(d.model.Kernel, written); err == nil && at < d.caughtUp() {
			err = fmt.Errorf("the run is at %v, which is past %v", d.caughtUp(), at)
		}
	}
	return d.pausing(d.clock, &at), err
}

// change stores and takes another clock.
func (d *Daemon) change(c clock, what string) (api.Status, error) {
	if err := d.setClock(c); err != nil {
		return api.Status{}, noRoom(err)
	}
	d.log.Info().Float64("at", seconds(d.simulation.Reached)).Stringer("speed", c.Speed).Msg(what)
	return d.status(), nil
}
