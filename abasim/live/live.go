// Package live runs a model against the wall clock as a daemon, which answers over HTTP (see package api), takes
// inputs from the real system, forecasts, and outlives a crash.
//
// One goroutine owns the simulation. It runs it in short spells, and between them does the work of requests, so each
// sees all partitions at one time. What lasts is in the state folder: a snapshot, and every input with its simulated
// time. A run is a function of those, so a restart replays to exactly where an unbroken run would be.
package live

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net"
	"time"

	"github.com/rs/zerolog"

	"abasim.example/abasim"
	"abasim.example/abasim/live/api"
	"abasim.example/abasim/live/census"
	"abasim.example/abasim/model"
	"abasim.example/abasim/parallel"
)

// Options say what a daemon runs, and how. Only Model and Folder are needed.
type Options struct {
	// Model may be one that only wraps a Kernel declared in Go, with a Name and a Seed.
	Model *model.Model
	// Folder keeps the state. If it has some, the run goes on from there, under the Model's values.
	Folder string
	// Listen is unix:PATH or HOST:PORT, by default a socket in the Folder. Any host but loopback needs a Token.
	Listen, Token string

	// Speed is 1 by default. One that a client has set outlasts a restart, unless this has changed.
	Speed api.Speed
	// Epoch is the wall time of a new run's time 0, by default now.
	Epoch time.Time
	// SkipDowntime goes on from the snapshot's time, where otherwise the run catches up with the wall clock.
	SkipDowntime bool
	// PauseAt, if not nil, is a time at which to pause.
	PauseAt *abasim.Time
	// SnapshotEvery is wall time, by default [DefaultSnapshotEvery].
	SnapshotEvery time.Duration
	Workers       int

	// Attach may be nil.
	Attach Attach
	Log    zerolog.Logger
	// Version is the program's, for results.
	Version string
}

// DefaultSnapshotEvery is the usual wall time between two snapshots.
const DefaultSnapshotEvery = 5 * time.Minute

// Attach returns what a model's Go components add to its daemon. The simulation is at rest, and so it is whenever
// the Extras are called.
type Attach func(*model.Model, *abasim.Simulation) (Extras, error)

// Extras stand in for what the daemon does for any model. Either may be nil.
type Extras struct {
	Inspector Inspector
	Events    Events
}

// Inspector knows a model's activities and entities better than the kernel does.
type Inspector interface {
	// Activities counts who is doing each, at a cost that does not depend on how many they are.
	Activities() []api.Count
	// List adds those who are doing one of the Activities.
	List(activity string, to *census.Pager)
	// Show describes an entity. It returns nil for a name that is none of its business.
	Show(name string) (*api.Record, error)
	// ToKernel turns the name by which users know an entity into the kernel's, as in "person 7", and ToUser does
	// the opposite. Both return any other name as it is.
	ToKernel(name string) (string, error)
	ToUser(name string) string
}

// Locator is an Inspector that also knows where the entities of a type are.
type Locator interface {
	// Locate adds them all, and reports whether the type is its business.
	Locate(entityType string, to *census.Pager) bool
}

// Events is a model's stream of events, which may also go to a log.
type Events interface {
	// Open goes on with the log from a mark that Sync gave, or with nil from nothing. It drops all that came later.
	Open(ctx context.Context, mark json.RawMessage) error
	// Follow has each event given to see as a line of JSON, from any one goroutine at a time. nil stops that.
	Follow(see func(line []byte))
	// Keys lists the names that such a line can have.
	Keys() []string
	// Every is the most simulated time that may pass between two calls of Drain.
	Every() abasim.Time
	// Drain passes on the events of all instants that have been run.
	Drain() error
	// Flush lets the log's readers see them.
	Flush() error
	// Sync puts them on the disk.
	Sync() (mark json.RawMessage, err error)
	// Reopen goes on under the log's name, after a rotation. It reports whether there is a log.
	Reopen(ctx context.Context) (bool, error)
	Close() error
}

// Daemon is a run that is being served.
type Daemon struct {
	options  Options
	log      zerolog.Logger
	folder   *folder
	listener net.Listener
	pool     *parallel.Pool

	jobs     chan func()
	stopped  chan struct{} // closed when no more jobs are done
	audience audience
	// forking is held while a request has a copy of the run, so that there is memory for it.
	forking chan struct{}

	// The rest is for the goroutine that runs the simulation.
	*run
	clock   clock
	waiting []*letter
	saved   api.Snapshots
	// savedWork says how much had happened by the latest snapshot.
	savedWork work
	// rotating says that the log has yet to be reopened.
	rotating bool
	failure  error
}

// Open takes the folder, sets the run up or restores it, and begins to listen. Call Run next, which closes it all.
func Open(ctx context.Context, o Options) (_ *Daemon, err error) {
	o.Speed, o.SnapshotEvery = cmp.Or(o.Speed, 1), cmp.Or(o.SnapshotEvery, DefaultSnapshotEvery)
	address, err := o.Address()
	if err != nil {
		return nil, err
	}
	d := &Daemon{
		options: o, log: o.Log, pool: parallel.NewPool(o.Workers),
		jobs: make(chan func(), 64), stopped: make(chan struct{}), forking: make(chan struct{}, 1),
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, d.close())
		}
	}()
	if d.folder, err = openFolder(o.Folder); err != nil {
		return nil, err
	}
	if d.listener, err = d.folder.listen(address); err != nil {
		return nil, err
	}
	if err := d.restore(ctx); err != nil {
		return nil, err
	}
	return d, d.setClock(d.firstClock())
}

// Address says where the daemon listens.
func (d *Daemon) Address() api.Address {
	return api.Address{Network: d.listener.Addr().Network(), Where: d.listener.Addr().String()}
}

func (d *Daemon) close() error {
	var errs []error
	if d.run != nil {
		errs = append(errs, d.events.Close())
	}
	if d.listener != nil {
		_ = d.listener.Close() // the server may have done so
	}
	if d.folder != nil {
		errs = append(errs, d.folder.close())
	}
	d.pool.Close()
	return errors.Join(errs...)
}
