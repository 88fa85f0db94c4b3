package daemon_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"abasim.example/abasim"
	"abasim.example/abasim/live"
	"abasim.example/abasim/live/api"
	"abasim.example/abasim/model"
	"abasim.example/abasim/outside"
	"abasim.example/city"
	"abasim.example/city/daemon"
	"abasim.example/city/eventlog"
)

func registry() *model.Registry {
	var r model.Registry
	city.Register(&r)
	return &r
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		require.NoError(t, err)
		return value
	}
}

// newFolder has a name that is short enough for a socket.
func newFolder(t testing.TB) string {
	folder := must(os.MkdirTemp("", "city"))(t)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(folder)) })
	return folder
}

func cityOf(t testing.TB, set ...string) *model.Model {
	return must(model.Load("city", model.Options{Registry: registry(), Set: set}))(t)
}

// serve starts a daemon in this process, paused at time 0.
func serve(t testing.TB, m *model.Model, log eventlog.Options) (_ *api.Client, stop func()) {
	return open(t, live.Options{Model: m, Folder: newFolder(t), Speed: api.Max, PauseAt: new(abasim.Time), Attach: daemon.Attach(log)})
}

func open(t testing.TB, o live.Options) (_ *api.Client, stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	d := must(live.Open(ctx, o))(t)
	var running sync.WaitGroup
	running.Go(func() {
		_, err := d.Run(ctx, nil)
		assert.NoError(t, err)
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return must(api.Dial(o.Folder, ""))(t), stop
}

func runTo(t testing.TB, c *api.Client, at string) {
	t.Helper()
	for status := must(c.Pause(t.Context(), at))(t); status.Phase != api.Paused; status = must(c.Status(t.Context()))(t) {
		time.Sleep(2 * time.Millisecond)
	}
}

func TestCountsListsAndPeopleAgreeWithTheLog(t *testing.T) {
	log, ctx := t.TempDir()+"/events.log", t.Context()
	c, stop := serve(t, cityOf(t, "people=2000", "districts=3"), eventlog.Options{Target: log})
	runTo(t, c, "9h")
	events := must(c.Events(ctx, nil))(t)
	runTo(t, c, "10h30m")
	stats := must(c.Stats(ctx))(t)
	var workers []api.Doing
	for page := (api.Page{}); workers == nil || page.Next != 0; workers = append(workers, page.Items...) {
		page = must(c.List(ctx, "work", page.Next, 300))(t)
	}
	record := must(c.Show(ctx, workers[0].Entity))(t)
	assert.Contains(t, must(c.List(ctx, "person", 0, 2000))(t).Items, workers[0])
	_, err := c.Show(ctx, "person 99999")
	require.ErrorContains(t, err, "not alive")
	_, err = c.List(ctx, "wokr", 0, 1)
	require.ErrorContains(t, err, "did you mean `work`")
	stop()

	latest, late := map[string]eventlog.Line{}, []string{}
	for line, err := range eventlog.Read(log) {
		if require.NoError(t, err); line.NextActivity != "" {
			latest["person "+line.Person] = line
		}
		if line.Start >= 9*3600 {
			late = append(late, fmt.Sprint(line.Start, " ", line.End, " ", line.Person, " ", line.Activity))
		}
	}
	doing := map[string]int64{}
	for _, line := range latest {
		doing[line.Activity]++
	}
	for _, activity := range stats.Activities {
		assert.Equal(t, doing[activity.Name], activity.Count, activity.Name)
	}
	assert.Equal(t, []api.Count{{Name: "person", Count: int64(len(latest))}}, stats.Entities)
	require.Len(t, workers, int(doing["work"]))
	for _, w := range workers {
		require.Equal(t, "work", latest[w.Entity].Activity)
		require.EqualValues(t, latest[w.Entity].End, *w.Until)
	}
	assert.Equal(t, workers[:1], record.Doing)
	assert.JSONEq(t, fmt.Sprint(latest[record.Name].Age), string(record.Fields["age"]))

	var followed []string
	for line := range strings.Lines(string(must(io.ReadAll(events))(t))) {
		var e struct {
			Start, End, Person int
			Activity           string
		}
		require.NoError(t, json.Unmarshal([]byte(line), &e))
		followed = append(followed, fmt.Sprint(e.Start, " ", e.End, " ", e.Person, " ", e.Activity))
	}
	require.NotEmpty(t, late)
	assert.Equal(t, late, followed)
}

func TestAForecastOfTheCityCoversOnlyTheTimeAhead(t *testing.T) {
	c, _ := serve(t, cityOf(t, "people=1000", "districts=2", "days=7"), eventlog.Options{})
	runTo(t, c, "25h")
	night := must(c.Forecast(t.Context(), api.ForecastRequest{For: "2h", Reps: 2}))(t)
	assert.InDelta(t, 24, float64(night.Metrics["activity.sleep.hours"].Mean), 0.2)
	assert.Zero(t, night.Metrics["activity.work.started"].Mean)

	request := api.ForecastRequest{For: "3d", Reps: 4, Metrics: []string{"first_meetings"}, Set: []string{"romance_chance=1"}}
	meetings := must(c.Forecast(t.Context(), request))(t).Metrics["first_meetings"]
	assert.Greater(t, meetings.P95, meetings.P5, "each fork draws afresh")
	request.Set = []string{"romance_chance=0"}
	assert.Zero(t, must(c.Forecast(t.Context(), request))(t).Metrics["first_meetings"].Mean)
}

func TestPeopleGoByTheUsersOwnIDs(t *testing.T) {
	var people, places strings.Builder
	require.NoError(t, city.Of(cityOf(t, "people=50")).Population.WriteCSV(t.Context(), &people, &places))
	const anna = "anna,34,female,unemployed,"
	header, rest, _ := strings.Cut(people.String(), "\n")
	cells := strings.Split(strings.SplitN(rest, "\n", 2)[0], ",")
	files := fstest.MapFS{
		"m.yaml":     {Data: []byte("import: city\nparams: {people_file: 'people.csv', places_file: 'places.csv'}\nentities: {person: {fields: {fever: 0}}}")},
		"people.csv": {Data: []byte(header + "\n" + anna + cells[4] + "," + cells[5] + ",,,,,,\n")},
		"places.csv": {Data: []byte(places.String())},
	}
	c, _ := serve(t, must(model.Load("m.yaml", model.Options{Registry: registry(), Folder: files}))(t), eventlog.Options{})
	runTo(t, c, "1h")
	assert.Equal(t, "person anna", must(c.List(t.Context(), "sleep", 0, 5))(t).Items[0].Entity)
	assert.JSONEq(t, "34", string(must(c.Show(t.Context(), "person anna"))(t).Fields["age"]))
	assert.Equal(t, "person anna", must(c.List(t.Context(), "person", 0, 5))(t).Items[0].Entity)
	_, err := c.Show(t.Context(), "person 1")
	assert.ErrorContains(t, err, "not alive")

	in := api.Input{Input: outside.Input{About: "person 1", Fields: map[string]string{"fever": "39"}}}
	_, err = c.Send(t.Context(), in)
	assert.ErrorContains(t, err, "no person 1")
	in.About = "person:anna"
	must(c.Send(t.Context(), in))(t)
	assert.JSONEq(t, `"39"`, string(must(c.Show(t.Context(), "person anna"))(t).Fields["fever"]))
}
