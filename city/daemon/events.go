package daemon

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/rs/zerolog"

	"abasim.example/abasim"
	"abasim.example/abasim/cli"
	"abasim.example/city"
	"abasim.example/city/eventlog"
)

// checkTarget allows only what a daemon can cut back after a crash, and what cannot hold up the run.
func checkTarget(target string) error {
	if info, err := os.Stat(target); eventlog.IsSocket(target) || err == nil && !info.Mode().IsRegular() {
		return cli.Usagef("a daemon's --log must be an ordinary file; `ctl follow` streams the events")
	}
	if strings.EqualFold(filepath.Ext(target), ".parquet") {
		return cli.Usagef("a daemon cannot go on with a Parquet file after a restart; write text or .zst")
	}
	return nil
}

// events implements live.Events. The districts keep records only while there is a log or a follower.
type events struct {
	town       *city.City
	simulation *abasim.Simulation
	options    eventlog.Options

	feed          *city.Feed
	log, follower *eventlog.Writer
	writers       []*eventlog.Writer // those of the two that there are
}

func (e *events) Open(ctx context.Context, stored json.RawMessage) (err error) {
	if e.options.Target == "" {
		return nil
	}
	var mark eventlog.Mark
	if stored != nil {
		err = json.Unmarshal(stored, &mark)
	}
	if err == nil {
		err = eventlog.CutBackRotated(e.options.Target, mark)
	}
	if err == nil {
		e.log, err = eventlog.Resume(ctx, e.options, mark)
	}
	e.Follow(nil)
	return err
}

func (e *events) Follow(see func(line []byte)) {
	e.feed, e.follower, e.writers = e.town.Listen(e.simulation), nil, nil
	if e.log != nil {
		e.writers = append(e.writers, e.log)
	}
	switch {
	case see != nil:
		e.follower = eventlog.Observe(asJSON(e.options.Names, see))
		e.writers = append(e.writers, e.follower)
	case e.log != nil:
		e.feed.Narrow(e.options.Filter)
	default:
		e.feed.Stop()
	}
}

func (*events) Keys() []string { return strings.Split(eventlog.Header, "|") }

type lineWriter func(line []byte)

func (see lineWriter) Write(line []byte) (int, error) {
	see(line)
	return len(line), nil
}

// asJSON gives each record the log's columns, less the empty ones.
func asJSON(names eventlog.Names, see lineWriter) func([]eventlog.Record) {
	lines := zerolog.New(see)
	return func(records []eventlog.Record) {
		for i := range records {
			r, line := &records[i], lines.Log()
			id := func(column string, id uint32, label func(uint32) string) {
				if id != eventlog.None && label != nil {
					line.Str(column, label(id))
				} else if id != eventlog.None {
					line.Uint32(column, id)
				}
			}
			line.Int64("start", r.Second()).Uint32("end", r.End)
			id("person", r.Person, names.Person)
			line.Uint8("age", r.Age).Str("activity", names.Activities[r.Activity])
			if id("place", r.Place, names.Place); int(r.Next) < len(names.Activities) {
				line.Str("next_activity", names.Activities[r.Next])
			}
			id("next_place", r.NextPlace, names.Place)
			id("with", r.With, names.Person)
			line.Send()
		}
	}
}

func (e *events) Every() abasim.Time {
	if e.writers == nil {
		return abasim.Never
	}
	return e.feed.Every()
}

func (e *events) Drain() error {
	if e.writers == nil {
		return nil
	}
	if err := e.feed.Drain(e.writers...); err != nil || e.follower == nil {
		return err
	}
	return e.follower.Flush()
}

func (e *events) Flush() error {
	if e.log == nil {
		return nil
	}
	return e.log.Flush()
}

func (e *events) Sync() (json.RawMessage, error) {
	if e.log == nil {
		return nil, nil
	}
	mark, err := e.log.Sync()
	if err != nil {
		return nil, err
	}
	return json.Marshal(mark)
}

func (e *events) Reopen(ctx context.Context) (bool, error) {
	if e.log == nil {
		return false, nil
	}
	return true, e.log.Reopen(ctx)
}

func (e *events) Close() error {
	if e.log == nil {
		return nil
	}
	return e.log.Close()
}
