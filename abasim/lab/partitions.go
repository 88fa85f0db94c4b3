package lab

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"abasim.example/abasim"
	"abasim.example/abasim/lab/race"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/parallel"
)

// protocols are those that the lab can show.
var protocols = []parallel.Protocol{parallel.Barrier, parallel.Null, parallel.Recover, parallel.TimeWarp}

const (
	roundsPerRace = 120
	longestRace   = 5 * time.Second
	// widestWindow is in lookaheads.
	widestWindow = 64
)

type racing struct {
	Protocol parallel.Protocol `json:"protocol"`
	// Window is how many lookaheads Time Warp may run beyond GVT.
	Window int `json:"window"`
}

// raced is how a copy of the run goes on from the present under a protocol.
type raced struct {
	Partitions []string         `json:"partitions"`
	Lookahead  abasim.Time      `json:"lookahead"`
	Rounds     []race.Round     `json:"rounds"`
	Failure    *diag.Diagnostic `json:"failure"`
}

func (l *Lab) race(ctx context.Context, r racing) (*raced, error) {
	if !slices.Contains(protocols, r.Protocol) || r.Window < 1 || r.Window > widestWindow {
		return nil, fmt.Errorf("choose one of the protocols %v, and a window of 1 to %d lookaheads", protocols, widestWindow)
	}
	m := l.player.Model.Kernel
	sim, err := l.player.Rerun(ctx, l.player.Status().Clock, func(*abasim.Simulation) {}, func() {})
	if err != nil {
		return nil, err
	}
	out := &raced{Partitions: make([]string, m.Partitions()), Lookahead: finite(m.Lookahead())}
	for _, a := range slices.Backward(m.Agents) {
		out.Partitions[a.Layout.Partition] = a.Title()
	}
	ctx, cancel := context.WithTimeout(ctx, longestRace)
	defer cancel()
	window := min(m.Lookahead(), abasim.Never/(2*widestWindow)) * abasim.Time(r.Window)
	if out.Rounds, err = race.Run(ctx, sim, parallel.Options{Protocol: r.Protocol, Window: window}, roundsPerRace); out.Rounds == nil {
		return nil, err
	}
	if !errors.Is(err, context.DeadlineExceeded) {
		out.Failure = diagnosticOf(err)
	}
	return out, nil
}
