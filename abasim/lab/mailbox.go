package lab

import (
	"cmp"
	"slices"

	"abasim.example/abasim"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/lab/player"
	"abasim.example/abasim/mailbox"
)

// mostRows bounds each list of a mailboxView.
const mostRows = 25

// mailboxView is what waits in the mailboxes of all partitions.
type mailboxView struct {
	// Due is the earliest of DueCount holds, timeouts and messages between partitions.
	Due      []due `json:"due"`
	DueCount int   `json:"dueCount"`
	// Parked has the first steps at which ParkedCount tokens wait.
	Parked      []parked  `json:"parked"`
	ParkedCount int       `json:"parkedCount"`
	Lines       []line    `json:"lines"`
	Machines    []machine `json:"machines"`
}

type due struct {
	At abasim.Time `json:"at"`
	// Kind is hold, courier, timeout or crossing.
	Kind  string `json:"kind"`
	Step  party  `json:"step"`
	About string `json:"about"`
}

// parked is a step of a rule at which tokens wait for an answer.
type parked struct {
	Step   party    `json:"step"`
	Tokens int      `json:"tokens"`
	About  []string `json:"about"`
}

type line struct {
	Path   string     `json:"path"`
	Length int        `json:"length"`
	First  []standing `json:"first"`
}

type standing struct {
	Who   string      `json:"who"`
	Since abasim.Time `json:"since"`
}

// machine is an agent's state machine, or that of an entity type.
type machine struct {
	Owner  string   `json:"owner"`
	States []string `json:"states"`
	// Counts says how many are in each state.
	Counts      []int        `json:"counts"`
	OfEntities  bool         `json:"ofEntities"`
	Transitions []transition `json:"transitions"`
}

type transition struct {
	Event string   `json:"event"`
	From  []string `json:"from"`
	To    string   `json:"to"`
}

func (l *Lab) mailbox() *mailboxView {
	view, sim := new(mailboxView), l.player.Simulation()
	for _, p := range sim.Partitions {
		l.addDue(view, p)
		l.addParked(view, p)
		view.addLines(p)
		for _, a := range p.Runtime().Layout.Automata {
			if len(view.Machines) < mostRows {
				m := machineOf(cmp.Or(a.Path, sim.Model.Name), a.Machine)
				m.Counts[p.View().StateOf(a)]++
				view.Machines = append(view.Machines, m)
			}
		}
	}
	for _, t := range sim.Model.Catalog.Types {
		if t.Machine != nil {
			view.Machines = append(view.Machines, census(sim, t))
		}
	}
	slices.SortStableFunc(view.Due, func(a, b due) int { return cmp.Compare(a.At, b.At) })
	view.Due = view.Due[:min(len(view.Due), mostRows)]
	return view
}

func (l *Lab) addDue(view *mailboxView, p *abasim.Partition) {
	r, v := p.Runtime(), p.View()
	add := func(at abasim.Time, kind string, step mailbox.Party, about abasim.Entity) {
		view.Due = append(view.Due, due{at, kind, l.partyOf(step), player.EntityOf(v, about).String()})
	}
	each := func(agenda *mailbox.Agenda, live func(mailbox.Due) bool, show func(mailbox.Due)) {
		view.DueCount += agenda.Count(live)
		shown := 0
		for item := range agenda.All() {
			if shown == mostRows {
				return
			} else if live(item) {
				show(item)
				shown++
			}
		}
	}
	each(&r.Pending, r.LiveHold, func(hold mailbox.Due) {
		if t := r.TokenOf(hold.Token); r.Programs[t.At].Part == mailbox.Rule {
			add(abasim.Time(hold.At), "courier", r.PartyAt(t.At), t.Subject)
		} else {
			add(abasim.Time(hold.At), "hold", r.PartyAt(t.At-1), t.Subject)
		}
	})
	each(&r.Timeouts, r.LiveTimeout, func(timeout mailbox.Due) {
		step, about := r.Timed(timeout)
		add(abasim.Time(timeout.At), "timeout", r.PartyAt(step), about)
	})
	arriving := r.Inbox.Sorted()
	view.DueCount += len(arriving)
	for _, e := range arriving[:min(len(arriving), mostRows)] {
		step := mailbox.Party{Agent: e.Sender}
		if e.Verb != mailbox.Response {
			step = r.PartyAt(e.Entry)
		}
		add(e.At, "crossing", step, abasim.Nobody)
	}
}

// addParked counts the tokens in rules, also in those that wait beneath another rule or an assistant.
func (l *Lab) addParked(view *mailboxView, p *abasim.Partition) {
	r, v := p.Runtime(), p.View()
	steps := make([]parked, len(r.Programs))
	count := func(next mailbox.Position, about abasim.Entity) {
		if program := r.Programs[next]; program != nil && program.Part == mailbox.Rule && next != program.Entry {
			s := &steps[next-1]
			if s.Tokens++; len(s.About) < 2 && about != abasim.Nobody {
				s.About = append(s.About, player.EntityOf(v, about).String())
			}
		}
	}
	for _, t := range r.ParkedTokens() {
		for next, about := range r.Stack(t) {
			count(next, about)
		}
	}
	for at, s := range steps {
		if view.ParkedCount += s.Tokens; s.Tokens > 0 && len(view.Parked) < mostRows {
			s.Step = l.partyOf(r.PartyAt(mailbox.Position(at)))
			view.Parked = append(view.Parked, s)
		}
	}
}

func (view *mailboxView) addLines(p *abasim.Partition) {
	v, layout := p.View(), p.Runtime().Layout
	add := func(path string, length int, first []entities.Standing) {
		if length == 0 || len(view.Lines) == mostRows {
			return
		}
		l := line{Path: path, Length: length}
		for _, s := range first {
			l.First = append(l.First, standing{player.EntityOf(v, s.Subject).String(), s.Since})
		}
		view.Lines = append(view.Lines, l)
	}
	for _, r := range layout.Resources {
		add(r.Path, v.Waiting(r), v.Line(r, mostNamed))
	}
	for _, s := range layout.Stores {
		add(s.Path, v.Size(s), v.Contents(s, mostNamed))
	}
}

func machineOf(owner string, m *entities.Machine) machine {
	out := machine{Owner: owner, States: m.States, Counts: make([]int, len(m.States))}
	for _, t := range m.Transitions {
		out.Transitions = append(out.Transitions, transition{t.Name, t.Src, t.Dst})
	}
	return out
}

func census(sim *abasim.Simulation, t *entities.Type) machine {
	m := machineOf(t.Name, t.Machine)
	m.OfEntities = true
	for _, p := range sim.Partitions {
		p.View().All(t, func(e abasim.Entity) bool {
			m.Counts[p.View().State(e)]++
			return true
		})
	}
	return m
}
