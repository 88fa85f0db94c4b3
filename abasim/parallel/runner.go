package parallel

import (
	"time"

	"abasim.example/abasim"
)

// Runner runs a simulation under a protocol, with a node on each of some threads.
type Runner struct {
	crew       *Crew
	simulation *abasim.Simulation
	episode    Episode
	pace       Pace
	messages   []uint64 // of each partition, when the load was last measured
}

// Attach makes a simulation run under a protocol from now on, with that many nodes at most.
func Attach(s *abasim.Simulation, o Options, workers int) *Runner {
	nodes := min(Threads(workers), len(s.Partitions))
	r := &Runner{
		crew: NewCrew(s.Model, o, 0, nodes, nodes, nil), simulation: s,
		pace: NewPace(s.Model, episodeLength), messages: make([]uint64, len(s.Partitions)),
	}
	for i := range s.Partitions {
		r.episode.Owners = append(r.episode.Owners, i*nodes/len(s.Partitions))
	}
	s.Protocol = r.runEpisode
	return r
}

// Stats returns how the run has been synchronised so far.
func (r *Runner) Stats() Stats { return r.crew.Stats() }

// episodeLength is about how long an episode takes. Between two, a run can be interrupted, and is balanced anew.
const episodeLength = 100 * time.Millisecond

// runEpisode works from the earliest instant towards a limit.
func (r *Runner) runEpisode(earliest, limit abasim.Time) error {
	e := &r.episode
	e.Number, e.Start, e.Limit = e.Number+1, earliest, r.pace.Begin(earliest, limit)
	if failure := r.crew.Run(*e, r.simulation.Partitions); failure != nil {
		return failure
	}
	r.pace.End()
	r.balance()
	return nil
}

func (r *Runner) balance() {
	loads := make([]uint64, len(r.messages))
	for i, p := range r.simulation.Partitions {
		loads[i], r.messages[i] = p.Runtime().Messages-r.messages[i], p.Runtime().Messages
	}
	r.episode.Owners = Balance(loads, r.episode.Owners, len(r.crew.nodes))
}

// Pace cuts a run into episodes that take about some wall time. Where they end depends on the clock, but no result does.
type Pace struct {
	length      time.Duration
	least, span abasim.Time
	began       time.Time
	whole       bool // the episode under way has its full span
}

// NewPace begins with episodes of one lookahead.
func NewPace(m *abasim.Model, length time.Duration) Pace {
	return Pace{length: length, least: m.Lookahead(), span: m.Lookahead()}
}

// Begin returns the limit of an episode that begins now, on the way to a further one.
func (p *Pace) Begin(earliest, limit abasim.Time) abasim.Time {
	end := min(limit, later(earliest, p.span), abasim.Never-1)
	p.began, p.whole = time.Now(), end < limit
	return end
}

// End says that the episode is over.
func (p *Pace) End() {
	if took := time.Since(p.began); took > 2*p.length {
		p.span = max(p.span/2, p.least)
	} else if took < p.length && p.whole {
		p.span = later(p.span, p.span)
	}
}
