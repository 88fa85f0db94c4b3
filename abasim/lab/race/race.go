// Package race shows a synchronisation protocol at work. It runs the protocol's real nodes, one for each partition,
// as if on machines of uneven speed with a slow network between them. A seed decides all, so a race can be repeated.
package race

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"abasim.example/abasim"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/parallel"
)

// mostPartitions bounds a race.
const mostPartitions = 200

// slowestPacket is the most rounds that a packet takes.
const slowestPacket = 3

// Round is how things stand after each node has had a chance to work.
type Round struct {
	GVT abasim.Time `json:"gvt"`
	// Local has each partition's local time, and Rollbacks counts its own so far.
	Local     []abasim.Time `json:"local"`
	Rollbacks []uint64      `json:"rollbacks"`
	// Stats are those of all nodes so far.
	Stats parallel.Stats `json:"stats"`
}

// Run takes a simulation that rests through at most so many rounds, which may leave it half done. If ctx ends
// first, or the model fails, it returns the rounds until then and the cause.
func Run(ctx context.Context, s *abasim.Simulation, o parallel.Options, rounds int) ([]Round, error) {
	if n := len(s.Partitions); n < 2 || n > mostPartitions {
		return nil, fmt.Errorf("the lab shows protocols on 2 to %d partitions, and the model has %d", mostPartitions, n)
	}
	limit := min(s.Model.Until, abasim.Never-1)
	start, err := s.Next(limit)
	if err != nil {
		return nil, err
	} else if start >= limit {
		return nil, errors.New("the run is over, so the partitions have nothing left to do")
	}
	r := newRace(ctx, s, o, parallel.Episode{Number: 1, Start: start, Limit: limit})
	all := []Round{r.standing()}
	for len(all) <= rounds && slices.ContainsFunc(r.nodes, func(n *parallel.Node) bool { return !n.Done() }) {
		if r.round(); ctx.Err() != nil {
			return all, context.Cause(ctx)
		}
		all = append(all, r.standing())
	}
	var failure *abasim.RunError
	for _, n := range r.nodes {
		if n.Done() {
			failure = parallel.Earlier(failure, n.Failure())
		}
	}
	if failure != nil {
		return all, failure
	}
	return all, nil
}

type race struct {
	parallel.Episode
	partitions []*abasim.Partition
	nodes      []*parallel.Node
	// speeds are the nodes' chances to work in a round.
	speeds []float64
	chance *rand.Rand
	now    int
	// underWay has each node's packets in the order of their arrival, which is that of their sending.
	underWay [][]flight
}

type flight struct {
	parallel.Packet
	due int
}

func newRace(ctx context.Context, s *abasim.Simulation, o parallel.Options, e parallel.Episode) *race {
	n := len(s.Partitions)
	r := &race{Episode: e, partitions: s.Partitions, chance: rand.New(rand.NewPCG(1, 1)), underWay: make([][]flight, n)}
	for i, p := range s.Partitions {
		r.nodes, r.Owners = append(r.nodes, parallel.NewNode(s.Model, o, i, n, r)), append(r.Owners, i)
		r.speeds = append(r.speeds, []float64{1, 0.9, 0.35, 0.6}[i%4])
		p.Observe(func(mailbox.Note) { // a node cannot be cancelled, but its model can fail
			if ctx.Err() != nil {
				mailbox.Failf("stopped")
			}
		})
	}
	for i, node := range r.nodes {
		node.Begin(r.Episode, s.Partitions[i:i+1])
	}
	return r
}

// Send implements parallel.Transport.
func (r *race) Send(to int, p parallel.Packet) {
	r.underWay[to] = append(r.underWay[to], flight{p, r.now + 1 + r.chance.IntN(slowestPacket)})
}

// round gives each node its packets. One that they roll back does no more, so that its local time is seen to fall.
func (r *race) round() {
	r.now++
	for i, n := range r.nodes {
		rollbacks := n.Stats.Rollbacks
		for len(r.underWay[i]) > 0 && r.underWay[i][0].due <= r.now {
			packet := r.underWay[i][0].Packet
			r.underWay[i] = r.underWay[i][1:]
			n.Receive(packet)
		}
		if n.Stats.Rollbacks == rollbacks && r.chance.Float64() < r.speeds[i] {
			n.Step()
		}
	}
}

// standing takes a round's figures. A partition with nothing to do before GVT has reached it.
func (r *race) standing() Round {
	round := Round{GVT: r.Start}
	for _, n := range r.nodes {
		round.GVT = max(round.GVT, n.GVT)
		round.Rollbacks = append(round.Rollbacks, n.Stats.Rollbacks)
		round.Stats.Merge(n.Stats)
	}
	latest := r.Start
	for _, p := range r.partitions {
		latest = max(latest, p.Runtime().Now)
	}
	if round.GVT >= r.Limit {
		round.GVT = latest
	}
	for _, p := range r.partitions {
		round.Local = append(round.Local, max(p.Runtime().Now, round.GVT))
	}
	return round
}
