package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
	"time"
)

type program string

const (
	product     program = "abasim"
	goAPI       program = "goapi"
	akita       program = "akita"
	heapCityInC program = "heapcity"
)

// buildCommands run in the project's root. {out} is the program's file.
var buildCommands = map[program]string{
	product:     "go build -o {out} ./cmd/abasim",
	goAPI:       "go build -o {out} ./bench/goapi",
	akita:       "go build -C bench/baselines/akita -o {out} .",
	heapCityInC: "cc -O2 -o {out} bench/baselines/heapcity.c",
}

// workshop builds programs in a scratch folder when first needed, and runs them.
type workshop struct {
	root, scratch string
	built         map[program]bool
}

func newWorkshop(ctx context.Context) (*workshop, error) {
	root, err := output(exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}"))
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "abasim-bench")
	return &workshop{string(bytes.TrimSpace(root)), scratch, map[program]bool{}}, err
}

func (w *workshop) close() error { return os.RemoveAll(w.scratch) }

func (w *workshop) command(ctx context.Context, p program, line string) *exec.Cmd {
	places := strings.NewReplacer("{tmp}", w.scratch, "{new}", filepath.Join(w.scratch, rand.Text()), "{out}", filepath.Join(w.scratch, string(p)+".exe"))
	words := strings.Fields(line)
	for i, word := range words {
		words[i] = places.Replace(word)
	}
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir = w.root
	return cmd
}

func (w *workshop) build(ctx context.Context, p program) (err error) {
	if !w.built[p] {
		_, err = output(w.command(ctx, p, buildCommands[p]))
		w.built[p] = err == nil
	}
	return err
}

func (w *workshop) run(ctx context.Context, j job) (sample, error) {
	if err := w.build(ctx, j.program); err != nil {
		return sample{}, err
	}
	if j.before != "" {
		if _, err := output(w.command(ctx, j.program, "{out} "+j.before)); err != nil {
			return sample{}, err
		}
	}
	cmd := w.command(ctx, j.program, "{out} "+j.args)
	cmd.Env = append(os.Environ(), "GOMAXPROCS=1")
	if j.twoThreads {
		cmd.Env = append(cmd.Env, "GOMAXPROCS=2")
	}
	defer os.Remove(filepath.Join(w.scratch, "city.log")) //nolint:errcheck // so that no run pays for deleting the last one's
	forgetOwnPeak()
	began := time.Now()
	printed, err := output(cmd)
	took := time.Since(began)
	if err != nil {
		return sample{}, err
	}
	s, err := j.read(printed)
	s.wallSeconds, s.peakBytes = took.Seconds(), peakBytes(cmd.ProcessState)
	return s, err
}

// forgetOwnPeak keeps Linux from passing this process's peak memory on to the next one that it starts.
func forgetOwnPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // other systems have neither the file nor the habit
}

func output(cmd *exec.Cmd) ([]byte, error) {
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	printed, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, bytes.TrimSpace(complaints.Bytes()))
	}
	return printed, nil
}

func hardware() string {
	cpu := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux names its processor there
	if name := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); name != nil {
		cpu = string(name[1])
	}
	return fmt.Sprintf("%s, %d cores, %s, %s", cpu, runtime.NumCPU(), runtime.GOOS, runtime.Version())
}
