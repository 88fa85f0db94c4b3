package live_test

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"abasim.example/abasim"
	"abasim.example/abasim/live"
	"abasim.example/abasim/live/api"
)

func codeOf(t *testing.T, err error) int {
	t.Helper()
	var refusal *api.Error
	require.ErrorAs(t, err, &refusal)
	return refusal.Code
}

func asJSON[T any](t *testing.T, value T) string { return string(must(json.Marshal(value))(t)) }

// At minute 65, orders 1 and 2 are on the shelf, order 3 has had the bench since 60, and orders 4 to 6 wait.
func TestStatsListsAndRecords(t *testing.T) {
	d, ctx := serve(t, live.Options{Model: load(t, works)}), t.Context()
	d.runTo(65 * abasim.Minute)
	stats := must(d.Stats(ctx))(t)
	assert.Equal(t, []api.Count{{Name: "order", Count: 6}}, stats.Entities)
	assert.Subset(t, stats.Activities, []api.Count{{Name: "fill", Count: 1}, {Name: "shop.work", Count: 1}})
	assert.Equal(t, []api.Resource{{Name: "shop.bench", Capacity: 1, Busy: 1, Waiting: 3}}, stats.Resources)
	assert.Equal(t, []api.Count{{Name: "shop.shelf", Count: 2}}, stats.Stores)
	assert.JSONEq(t, `"calm"`, string(stats.State["mood"]))

	const working = `{"entity":"order 3","activity":"shop.work","since":3600,"until":5100}`
	assert.JSONEq(t, `{"time":3900,"total":1,"items":[`+working+`]}`, asJSON(t, must(d.List(ctx, "work", 0, 5))(t)))
	assert.JSONEq(t, `{"time":3900,"name":"order 3","fields":{"born":30,"size":1,"state":"begun"},"doing":[`+working+`]}`,
		asJSON(t, must(d.Show(ctx, "order:3"))(t)))
	assert.JSONEq(t, `[{"entity":"order 1","activity":"in shop.shelf","since":2100}]`, asJSON(t, must(d.Show(ctx, "order 1"))(t).Doing))
	assert.JSONEq(t, `{"bench.capacity":1,"bench.busy":1,"bench.waiting":3,"shelf.size":2,"work.running":1}`, asJSON(t, must(d.Show(ctx, "shop"))(t).Fields))
	assert.JSONEq(t, `1`, string(must(d.Show(ctx, "works"))(t).Fields["benches"]))

	for name, want := range map[string]string{"shop.bench": "45|6|", "shelf": "12|", "order": "12|34|56|"} {
		var got string
		for page := (api.Page{}); got == "" || page.Next != 0; got += "|" {
			page = must(d.List(ctx, name, page.Next, 2))(t)
			for _, item := range page.Items {
				got += strings.TrimPrefix(item.Entity, "order ")
			}
		}
		assert.Equal(t, want, got, name)
	}
}

func TestAListOfEntitiesSaysWhereEachIs(t *testing.T) {
	d, ctx := serve(t, live.Options{Model: load(t, works)}), t.Context()
	d.runTo(65 * abasim.Minute)
	assert.JSONEq(t, `[
		{"entity":"order 2","activity":"in shop.shelf","since":3600},
		{"entity":"order 3","activity":"shop.work","since":3600,"until":5100},
		{"entity":"order 4","activity":"waiting for shop.bench","since":2400}]`, asJSON(t, must(d.List(ctx, "order", 1, 3))(t).Items))

	d = serve(t, live.Options{Model: load(t, `
entities: {guest: }
agents:
  street: {type: source, with: {entity: guest, first: 0, every: 1, limit: 1, request: enter}}
  gate:
    count: 1
    serves: enter
    state: {open: false}
    manager: {enter: [{await: open}]}
`)})
	d.runTo(5 * abasim.Minute)
	const waiting = `[{"entity":"guest 1","activity":"waiting in gate.enter","where":"gate[0]"}]`
	assert.JSONEq(t, waiting, asJSON(t, must(d.List(ctx, "guest", 0, 3))(t).Items))
	assert.JSONEq(t, waiting, asJSON(t, must(d.Show(ctx, "guest 1"))(t).Doing))
}

func TestCopiesAreAddedUpAndCanBeNamed(t *testing.T) {
	d, ctx := serve(t, live.Options{Model: load(t, `
agents:
  till:
    count: 3
    partition: {delay: 1}
    state: {takings: 10 * index}
    manager: {init: [{start: scan}]}
    processes: {scan: 10 * index}
`)}), t.Context()
	d.runTo(5 * abasim.Minute)
	stats := must(d.Stats(ctx))(t)
	assert.Equal(t, []api.Count{{Name: "till.scan", Count: 2}}, stats.Activities)
	assert.Empty(t, stats.State)
	assert.Equal(t, 2, must(d.List(ctx, "scan", 0, 1))(t).Total)
	assert.JSONEq(t, `[{"activity":"till.scan","where":"till[2]","since":0,"until":1200}]`, asJSON(t, must(d.List(ctx, "till[2].scan", 0, 9))(t).Items))
	assert.JSONEq(t, `{"takings":10,"scan.running":1}`, asJSON(t, must(d.Show(ctx, "till[1]"))(t).Fields))
	_, err := d.Show(ctx, "till")
	assert.ErrorContains(t, err, "name one, such as till[0]")
}

func TestACopyIsFoundByTheEndOfItsPath(t *testing.T) {
	d, ctx := serve(t, live.Options{Model: load(t, `
agents:
  site:
    agents:
      fleet:
        count: 2
        manager: {init: [{start: drive}]}
        processes: {drive: 10}
`)}), t.Context()
	d.runTo(5 * abasim.Minute)
	assert.Equal(t, "site.fleet[1]", must(d.Show(ctx, "fleet[1]"))(t).Name)
	page := must(d.List(ctx, "fleet[1].drive", 0, 9))(t)
	require.Len(t, page.Items, 1)
	assert.Equal(t, "site.fleet[1]", page.Items[0].Where)
}

// call asks a daemon that the test has started on loopback.
func call(t *testing.T, d *daemon, method, path, body string, headers values) (int, string) {
	t.Helper()
	request := must(http.NewRequestWithContext(t.Context(), method, "http://"+d.Address.Where+path, strings.NewReader(body)))(t)
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	request.Host, request.Close = headers["Host"], true
	response, err := (&http.Client{Transport: new(http.Transport)}).Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body))(t))
}

func TestAWrongRequestIsToldWhy(t *testing.T) {
	d := serve(t, live.Options{Model: load(t, works), Listen: "127.0.0.1:0"})
	d.runTo(abasim.Hour)
	for _, c := range [][4]string{
		{"GET", "/v1/list?name=shop.wrok", "", "did you mean `shop.work`"},
		{"GET", "/v1/list?name=wrok", "", "did you mean `shop.work`"},
		{"GET", "/v1/list?name=ordr", "", "did you mean `order`"},
		{"GET", "/v1/list?name=shop[1].work", "", "no copy `shop[1].work`"},
		{"GET", "/v1/list?name=work&limit=10001", "", "from 1 to 10000"},
		{"GET", "/v1/list?name=work&after=-1", "", "whole numbers"},
		{"GET", "/v1/show?name=order+99", "", "not in the system"},
		{"GET", "/v1/show?name=order", "", "as in `order 7`"},
		{"GET", "/v1/follow?where=kind", "", "has no value"},
		{"GET", "/v1/follow?where=knid=hold", "", "no event has a `knid`"},
		{"GET", "/v1/results?format=xml", "", "json, table or csv"},
		{"POST", "/v1/speed", `{"speed":0}`, "above 0"},
		{"POST", "/v1/speed", ``, "is missing"},
		{"POST", "/v1/pause", `{"at":"30min"}`, "past 30m"},
		{"POST", "/v1/pause", `{"at":"soon"}`, "not a time"},
		{"POST", "/v1/send", `{"mesage":"make"}`, "unknown field"},
		{"POST", "/v1/send", `{"set":["tank=1"]} {}`, "something follows"},
		{"POST", "/v1/send", `{"id":"` + strings.Repeat("x", 1<<20) + `"}`, "too large"},
		{"POST", "/v1/forecast", `{}`, "how far to look"},
		{"POST", "/v1/forecast", `{"for":"1h","reps":10001}`, "from 1 to 10000"},
		{"POST", "/v1/forecast", `{"for":"1h","metrics":["tnak.last"]}`, "did you mean `tank.last`"},
		{"POST", "/v1/forecast", `{"for":"1h","set":["pase=1"]}`, "did you mean `pace`"},
		{"POST", "/v1/forecast", `{"for":"1h","set":["agents.shop.stores={bin: , shelf: }"]}`, "structure"},
		{"POST", "/v1/forecast", `{"for":"1h","set":["pace=-1"]}`, "hold"},
	} {
		code, text := call(t, d, c[0], c[1], c[2], nil)
		assert.Equal(t, http.StatusBadRequest, code, c[3])
		assert.Contains(t, text, c[3])
	}
	status := must(d.Status(t.Context()))(t)
	assert.Equal(t, api.Paused, status.Phase)
	assert.Equal(t, 3600.0, status.Time)
}

func TestWhoMayAsk(t *testing.T) {
	for address, safe := range map[string]bool{
		"127.0.0.1:0": true, "localhost:0": true, "[::1]:0": true, "unix:a.sock": true, ":0": false, "0.0.0.0:0": false, "[::]:0": false,
	} {
		_, err := live.Options{Listen: address}.Address()
		assert.Equal(t, safe, err == nil, address)
		must(live.Options{Listen: address, Token: "word"}.Address())(t)
	}
	_, err := live.Open(t.Context(), live.Options{Model: load(t, works), Folder: newFolder(t), Listen: ":0"})
	require.ErrorContains(t, err, "needs a token")

	open := serve(t, live.Options{Model: load(t, works), Listen: "127.0.0.1:0"})
	locked := serve(t, live.Options{Model: load(t, works), Listen: "127.0.0.1:0", Token: "word"})
	must(locked.Status(t.Context()))(t)
	for _, c := range []struct {
		*daemon
		headers values
		want    int
	}{
		{open, nil, http.StatusOK},
		{open, values{"Host": "elsewhere.invalid"}, http.StatusForbidden},
		{open, values{"Sec-Fetch-Site": "cross-site"}, http.StatusForbidden},
		{locked, nil, http.StatusUnauthorized},
		{locked, values{"Authorization": "Bearer wor"}, http.StatusUnauthorized},
		{locked, values{"Authorization": "Bearer word", "Host": "elsewhere.invalid"}, http.StatusOK},
	} {
		code, _ := call(t, c.daemon, http.MethodPost, "/v1/pause", "", c.headers)
		assert.Equal(t, c.want, code, c.headers)
	}
}

func TestListeningRemovesNobodysFileOrSocket(t *testing.T) {
	first := serve(t, live.Options{Model: load(t, works)})
	for _, name := range []string{api.SocketFile, "inputs.jsonl"} {
		_, err := live.Open(t.Context(), live.Options{Model: load(t, works), Folder: newFolder(t), Listen: "unix:" + first.folder + "/" + name})
		require.Error(t, err)
	}
	must(must(api.Dial(first.folder, ""))(t).Status(t.Context()))(t)
	assert.NotEmpty(t, read(t, first.folder, "inputs.jsonl"))
}

func TestPrometheusMetrics(t *testing.T) {
	d := serve(t, live.Options{Model: load(t, works, `name='a "b"'`), Listen: "127.0.0.1:0"})
	d.runTo(65 * abasim.Minute)
	_, text := call(t, d, http.MethodGet, "/metrics", "", nil)
	assert.Subset(t, strings.Split(strings.ReplaceAll(text, `model="a \"b\""`, "M"), "\n"), []string{
		`abasim_time_seconds{M} 3900`, `abasim_paused{M} 1`, `abasim_speed{M} +Inf`, `# TYPE abasim_holds_total counter`, `abasim_holds_total{M} 8`,
		`abasim_activity{M,name="shop.work"} 1`, `abasim_resource_waiting{M,name="shop.bench"} 3`, `abasim_store_size{M,name="shop.shelf"} 2`,
		`abasim_entities{M,name="order"} 6`, `abasim_variable{M,name="benches"} 1`, `# TYPE go_goroutines gauge`,
	})
}

func TestASlowFollowerStallsNothingAndIsToldWhatItMissed(t *testing.T) {
	const ticks = 100_000
	d := serve(t, live.Options{Model: load(t, "manager: {init: [{start: tick}]}\nprocesses: {tick: [{repeat: [{hold: 1}]}]}")})
	slow := must(d.Events(t.Context(), []string{"kind=hold"}))(t)
	narrow := must(d.Events(t.Context(), []string{"kind=hold", "time=7"}))(t)
	status := d.runTo(ticks*abasim.Minute + 1)
	assert.Equal(t, 2, status.Followers)
	require.NotZero(t, status.Missed)

	next, missed := 1, uint64(0)
	for lines := bufio.NewScanner(slow); next <= ticks && lines.Scan(); {
		type event struct{ Time int }
		var line struct {
			event
			Missed      uint64
			First, Last event
		}
		require.NoError(t, json.Unmarshal(lines.Bytes(), &line))
		if line.Missed == 0 {
			line.First, line.Last = line.event, line.event
		} else {
			require.EqualValues(t, line.Last.Time-line.First.Time+1, line.Missed)
		}
		require.Equal(t, next, line.First.Time)
		next, missed = line.Last.Time+1, missed+line.Missed
	}
	assert.Equal(t, ticks+1, next)
	assert.Equal(t, status.Missed, missed)
	require.NoError(t, slow.Close())
	d.await(func(s api.Status) bool { return s.Followers == 1 })
	must(d.stop())(t)
	assert.Regexp(t, `^\{"time":7,.*\}\n$`, string(must(io.ReadAll(narrow))(t)))
}
