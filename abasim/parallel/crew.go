package parallel

import (
	"sync"
	"sync/atomic"

	"abasim.example/abasim"
)

// Crew is the nodes of one process, each on a thread of its own.
type Crew struct {
	first     int
	nodes     []*Node
	inboxes   []inbox
	others    Transport
	abandoned atomic.Bool
}

type inbox struct {
	*sleeper
	lock    sync.Mutex
	packets []Packet
	full    atomic.Bool
	_       [64]byte // keeps neighbours off one cache line
}

// NewCrew makes size nodes, from the first on, out of all. others reaches the rest, and is called from any thread.
func NewCrew(m *abasim.Model, o Options, first, size, all int, others Transport) *Crew {
	c := &Crew{first: first, inboxes: make([]inbox, size), others: others}
	for i := range c.inboxes {
		c.inboxes[i].sleeper = newSleeper()
		c.nodes = append(c.nodes, NewNode(m, o, first+i, all, c))
	}
	return c
}

// Has reports whether a node is one of the crew's.
func (c *Crew) Has(node int) bool { return node >= c.first && node < c.first+len(c.nodes) }

// Send implements Transport. Any goroutine may call it, also with packets from other crews.
func (c *Crew) Send(to int, p Packet) {
	if !c.Has(to) {
		c.others.Send(to, p)
		return
	}
	in := &c.inboxes[to-c.first]
	in.lock.Lock()
	in.packets = append(in.packets, p)
	in.full.Store(true)
	in.lock.Unlock()
	in.wake()
}

// Run takes the nodes through an episode, with the partitions that they own in it. It returns their earliest error.
func (c *Crew) Run(e Episode, partitions []*abasim.Partition) (failure *abasim.RunError) {
	owned := make([][]*abasim.Partition, len(c.nodes))
	for _, p := range partitions {
		node := e.Owners[p.Number()] - c.first
		owned[node] = append(owned[node], p)
	}
	var threads sync.WaitGroup
	for i, n := range c.nodes {
		threads.Go(func() {
			n.Begin(e, owned[i])
			c.drive(n, &c.inboxes[i])
		})
	}
	threads.Wait()
	for _, n := range c.nodes {
		failure = Earlier(failure, n.Failure())
	}
	return failure
}

// Abandon makes Run return soon, from any goroutine. The crew and its partitions are then of no more use.
func (c *Crew) Abandon() {
	c.abandoned.Store(true)
	for i := range c.inboxes {
		c.inboxes[i].wake()
	}
}

// drive takes a node through its episode.
func (c *Crew) drive(n *Node, in *inbox) {
	var packets []Packet
	stirred := func() bool { return in.full.Load() || c.abandoned.Load() }
	for !n.Done() && !c.abandoned.Load() {
		if in.full.Load() {
			in.lock.Lock()
			packets, in.packets = in.packets, packets[:0]
			in.full.Store(false)
			in.lock.Unlock()
			for _, p := range packets {
				n.Receive(p)
			}
		}
		if !n.Step() {
			in.await(stirred)
		}
	}
}

// Stats returns how the nodes have been synchronised so far.
func (c *Crew) Stats() (all Stats) {
	for _, n := range c.nodes {
		all.Merge(n.Stats)
	}
	return all
}
