package cluster_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"abasim.example/abasim"
	"abasim.example/abasim/assistants"
	"abasim.example/abasim/cli"
	"abasim.example/abasim/cluster"
	"abasim.example/abasim/model"
)

// The tests run this program as real processes: `abasim` with the component `gate`, and `bare` with none.
func TestMain(m *testing.M) {
	var gated model.Registry
	gated.AddComponent("gate", func(c *model.Component) {
		c.Agent.Advisor(c.Name, func(assistants.Advisor) abasim.Value { return abasim.Number(passGate()) })
	})
	testscript.Main(m, map[string]func(){"abasim": func() { cli.Main(&gated) }, "bare": func() { cli.Main(&model.Registry{}) }})
}

var runsBegun atomic.Int64

// passGate adds a byte to $RIG/runs as each run begins. From run number $STICK_AT on, it makes $RIG/stuck and waits
// for $RIG/open.
func passGate() float64 {
	in := func(name string) string { return filepath.Join(os.Getenv("RIG"), name) }
	runs, err := os.OpenFile(in("runs"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		panic(err)
	}
	defer runs.Close()
	_, _ = runs.WriteString(".")
	if at, err := strconv.ParseInt(os.Getenv("STICK_AT"), 10, 64); runsBegun.Add(1) >= at && err == nil {
		_ = os.WriteFile(in("stuck"), nil, 0o666)
		for open := false; !open; open = exists(in("open")) {
			time.Sleep(10 * time.Millisecond)
		}
	}
	return 0
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

const shop = `
until: 100
reps: 60
params: {clerks: 1, talk: 0.8}
entities: {customer: {fields: {kind: "randint(1, 40)"}, by: kind}}
manager: {init: [{execute: gate}]}
advisors: {gate: {go: gate}}
agents:
  street: {type: source, with: {entity: customer, every: exp(2), request: service}}
  desk: {type: server, with: {service: service, time: exp(talk), capacity: clerks}}
results: {wait: desk.unit.wait.mean}
scenarios:
  second_clerk: {clerks: 2}
  quick: {talk: 0.5}
`

// shopRuns is how many runs a comparison of the shop takes.
const shopRuns = 3 * 60

// patience is how long a test waits for what should take a moment.
const patience = 2 * time.Minute

// rig is a folder with shop.yaml, and the processes of one test.
type rig struct {
	*testing.T
	folder string
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{t, t.TempDir()}
	r.write("shop.yaml", shop)
	return r
}

func (r *rig) path(name string) string { return filepath.Join(r.folder, name) }

func (r *rig) write(name, text string) {
	require.NoError(r, os.WriteFile(r.path(name), []byte(text), 0o777))
}

func (r *rig) await(what string, condition func() bool) {
	r.Helper()
	require.Eventually(r, condition, patience, 5*time.Millisecond, what)
}

func (r *rig) awaitStuck() {
	r.await("a run at the gate", func() bool { return exists(r.path("stuck")) })
}

// takeRuns returns how many runs have begun since it was last called.
func (r *rig) takeRuns() int {
	runs, _ := os.ReadFile(r.path("runs"))
	r.write("runs", "")
	return len(runs)
}

func (r *rig) server(address, token, folder string) *cluster.Server {
	s, err := cluster.StartServer(address, token, r.path(folder))
	require.NoError(r, err)
	r.Cleanup(s.Close)
	return s
}

const anyPort = "127.0.0.1:0"

type process struct {
	*exec.Cmd
	rig            *rig
	stdout, stderr string // files
}

// start runs a line of words, which may begin with variables. A worker runs where the model's files are not.
func (r *rig) start(line string) *process {
	words, env := strings.Fields(line), append(os.Environ(), "RIG="+r.folder, "TMPDIR="+r.folder, "ABASIM_CLUSTER_TOKEN=", "ABASIM_CLUSTER_CREDS=", "ABASIM_CLUSTER_CA=")
	for ; strings.Contains(words[0], "="); words = words[1:] {
		env = append(env, words[0])
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	own := r.TempDir()
	p := &process{exec.CommandContext(ctx, words[0], words[1:]...), r, filepath.Join(own, "out"), filepath.Join(own, "err")}
	if p.Env, p.Dir = env, r.folder; words[1] == "worker" {
		p.Dir = own
	}
	create := func(path string) *os.File {
		file, err := os.Create(path)
		require.NoError(r, err)
		r.Cleanup(func() { _ = file.Close() })
		return file
	}
	p.Stdout, p.Stderr = create(p.stdout), create(p.stderr)
	require.NoError(r, p.Start())
	r.Cleanup(func() {
		cancel()
		if _ = p.Wait(); r.Failed() {
			r.Logf("%s said:\n%s", line, p.said())
		}
	})
	return p
}

func (p *process) said() string {
	text, _ := os.ReadFile(p.stderr)
	return string(text)
}

// awaitSaying returns the first match in standard error, with its groups.
func (p *process) awaitSaying(pattern string) []string {
	p.rig.Helper()
	expression := regexp.MustCompile(pattern)
	p.rig.await(pattern, func() bool { return expression.MatchString(p.said()) })
	return expression.FindStringSubmatch(p.said())
}

// exits waits for an exit status, and returns the standard output without its timing.
func (p *process) exits(status int) string {
	p.rig.Helper()
	_ = p.Wait()
	require.Equal(p.rig, status, p.ProcessState.ExitCode())
	text, err := os.ReadFile(p.stdout)
	require.NoError(p.rig, err)
	return regexp.MustCompile(`"run_seconds": [^,]*,`).ReplaceAllString(string(text), "")
}

// gives requires success, and just that output.
func (p *process) gives(want string) {
	p.rig.Helper()
	require.NotEmpty(p.rig, want)
	assert.True(p.rig, want == p.exits(0), "the results differ from the local run's")
}

// local returns the results of a command in one process.
func (r *rig) local(line string) string {
	defer r.takeRuns()
	return r.start(line).exits(0)
}
