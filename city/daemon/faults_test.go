//go:build unix

package daemon_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"abasim.example/abasim"
)

// partials lists the snapshots that have been begun and not completed.
func (s *site) partials() []string {
	return must(filepath.Glob(s.path("state/.snapshot.partial-*")))(s.t)
}

// awaitPartial returns as a snapshot is being written.
func (s *site) awaitPartial() {
	for deadline := time.Now().Add(time.Second); len(s.partials()) == 0 && time.Now().Before(deadline); {
		time.Sleep(50 * time.Microsecond)
	}
}

// Each round lets the town live for half a day, in 20 ms, under a stream of inputs and snapshots.
func TestKilledAHundredTimesItIsAnUnbrokenRun(t *testing.T) {
	t.Parallel()
	const kills = 100
	s, random := newSite(t, "--speed", "2160000", "--verbosity", "warn"), rand.New(rand.NewPCG(1, 2))
	within := func(most time.Duration) { time.Sleep(time.Duration(random.Int64N(int64(most)))) }
	s.start("--pause-at", "0", "--snapshot-every", "5ms")
	inSnapshot := 0
	for round := 1; round <= kills || inSnapshot < 10; round++ {
		require.Less(t, round, 5*kills, "too few kills fall in a snapshot")
		s.runOnTo(abasim.Time(round) * 12 * abasim.Hour)
		senderGone := make(chan struct{})
		go func() {
			defer close(senderGone)
			for s.send() == nil {
				time.Sleep(time.Millisecond)
			}
		}()
		if within(30 * time.Millisecond); round%3 == 0 {
			s.awaitPartial()
		}
		require.Equal(t, -1, s.signal(syscall.SIGKILL))
		<-senderGone
		inSnapshot += len(s.partials())

		if round%5 == 0 { // once more, as it restores, cuts the log back or replays
			s.launch()
			within(30 * time.Millisecond)
			require.Equal(t, -1, s.signal(syscall.SIGKILL))
		}
		every := "5ms"
		if round%3 == 1 { // so that there is more to replay
			every = "1h"
		}
		s.start("--snapshot-every", every)
		require.NoError(t, s.send())
		s.note("events.log")
		if round%3 == 2 {
			must(s.Snapshot(t.Context()))(t)
			require.Empty(t, s.partials())
		}
	}
	s.verify()
	t.Logf("%d restarts were checked, %d after a kill in a snapshot, with %d inputs", len(s.checks), inSnapshot, len(s.inputs))
}

func TestSIGTERMTakesASnapshot(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--speed", "max")
	s.start("--pause-at", "30h")
	for i, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
		s.await(paused)
		require.NoError(t, s.send())
		s.note("events.log")
		require.Zero(t, s.signal(signal))
		assert.Contains(t, s.stderr.String(), `"message":"stopped"`)
		assert.NoFileExists(t, s.path("state/ctl.sock"))

		s.start()
		assert.Equal(t, s.checks[i].At, abasim.Second.Times(s.await(paused).Snapshot.Time))
		s.runOnTo(s.checks[i].At + abasim.Day)
	}
	s.note("events.log")
	s.verify()
}

func TestSIGHUPReopensTheLog(t *testing.T) {
	t.Parallel()
	s := newSite(t, "--speed", "2160000")
	s.start("--pause-at", "0")
	var logs []string
	for round := range 6 {
		s.runOnTo(abasim.Time(round+1) * 2 * abasim.Day)
		require.NoError(t, s.send())
		if round != 3 { // a signal with no rotation changes nothing
			logs = append(logs, fmt.Sprint("events.log.", round))
			require.NoError(t, os.Rename(s.path("events.log"), s.path(logs[len(logs)-1])))
		}
		require.NoError(t, s.process.Process.Signal(syscall.SIGHUP))
		require.Eventually(t, func() bool { _, err := os.Stat(s.path("events.log")); return err == nil }, time.Minute, time.Millisecond)
		if s.await(paused); round%2 == 0 {
			s.signal(syscall.SIGKILL)
			s.start()
		}
		s.note(append(logs, "events.log")...)
	}
	s.verify()
}

func TestKilledInARotationNoLineIsLostOrDoubled(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 8 {
		s := newSite(t, "--speed", "max")
		s.start("--pause-at", "1d")
		s.await(paused)
		require.NoError(t, os.Rename(s.path("events.log"), s.path("events.log.1")))
		if round%2 == 1 { // of a file that has lost its name
			must(s.Snapshot(t.Context()))(t)
		}
		s.runOnTo(3 * abasim.Day)
		if round < 2 {
			s.await(paused)
		} else {
			require.NoError(t, s.process.Process.Signal(syscall.SIGHUP))
			time.Sleep(time.Duration(random.Int64N(int64(15 * time.Millisecond))))
		}
		s.signal(syscall.SIGKILL)
		s.start()
		s.runOnTo(4 * abasim.Day)
		s.note("events.log.1", "events.log")
		s.verify()
	}
}

func TestAStrangersLogIsLeftAlone(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	require.NoError(t, os.WriteFile(s.path("events.log"), []byte("notes\n"), 0o666))
	s.launch()
	assert.Equal(t, 1, s.wait())
	assert.Contains(t, s.stderr.String(), "move it away")
	assert.Equal(t, "notes\n", string(s.read("events.log")))
	for target, why := range map[string]string{"events.parquet": "Parquet", "unix:reader.sock": "ctl follow"} {
		s.launch("--log", target)
		assert.Equal(t, 2, s.wait())
		assert.Contains(t, s.stderr.String(), why)
	}
}
