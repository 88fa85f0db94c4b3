package lab

import (
	"strings"

	"abasim.example/abasim"
	"abasim.example/abasim/agents"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/lab/player"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/report"
)

// mostNamed is how many entities are named at one place, and mostParts how many parts of one kind an agent shows.
const mostNamed, mostParts = 8, 24

// card is one agent in its three layers.
type card struct {
	Path  string `json:"path"`
	Place string `json:"place"`
	Name  string `json:"name"`
	// Parent is a position among the cards.
	Parent int `json:"parent"`
	// Index is -1 unless the agent is counted. Copies is 0 unless the card stands for a stack.
	Index        int      `json:"index"`
	Copies       int      `json:"copies"`
	Subordinates int      `json:"subordinates"`
	Hidden       int      `json:"hidden"`
	Partition    bool     `json:"partition"`
	Serves       []string `json:"serves"`
	diag.Pos
	// Here are the entities that its rules have.
	Here       []string `json:"here"`
	Assistants []part   `json:"assistants"`
	Holdings   []part   `json:"holdings"`

	agent *agents.Agent
}

// part is an assistant, or something that an agent owns.
type part struct {
	// Kind is that of the assistant, or resource, store, variable or machine.
	Kind string `json:"kind"`
	Name string `json:"name"`
	Path string `json:"path"`
	diag.Pos
	// Count is of runs, of those in line or of those in store, and Here names the first.
	Count    int      `json:"count"`
	Here     []string `json:"here"`
	Busy     int      `json:"busy"`
	Capacity int      `json:"capacity"`
	// Value is a variable's, or a machine's state.
	Value string `json:"value"`
}

// stage knows what each agent owns.
type stage struct {
	owned map[string][]func(entities.View) part
}

func newStage(m *abasim.Model) *stage {
	s := &stage{owned: map[string][]func(entities.View) part{}}
	add := func(kind, path string, at mailbox.Source, fill func(entities.View, *part)) {
		dot := strings.LastIndex(path, ".")
		owner := path[:max(dot, 0)]
		s.owned[owner] = append(s.owned[owner], func(v entities.View) part {
			p := part{Kind: kind, Name: path[dot+1:], Path: path, Pos: diag.Pos(at)}
			fill(v, &p)
			return p
		})
	}
	for _, l := range m.Catalog.Layouts {
		for _, r := range l.Resources {
			add("resource", r.Path, r.Source, func(v entities.View, p *part) {
				p.Count, p.Here, p.Busy, p.Capacity = v.Waiting(r), namesOf(v, v.Line(r, mostNamed)), v.Busy(r), v.Capacity(r)
			})
		}
		for _, store := range l.Stores {
			add("store", store.Path, store.Source, func(v entities.View, p *part) {
				p.Count, p.Here = v.Size(store), namesOf(v, v.Contents(store, mostNamed))
			})
		}
		for _, a := range l.Automata {
			path := (&entities.Owner{Path: a.Path}).PathTo("states")
			add("machine", path, mailbox.Source{}, func(v entities.View, p *part) { p.Value = a.States[v.StateOf(a)] })
		}
		for _, x := range l.Variables {
			add("variable", x.Path, mailbox.Source{}, func(v entities.View, p *part) { p.Value = spell(v, v.Get(x)) })
		}
	}
	return s
}

func spell(v entities.View, value abasim.Value) string {
	if value.Kind() == mailbox.KindNumber {
		return report.Number(value.Float())
	}
	return v.Spell(value)
}

func namesOf(v entities.View, line []entities.Standing) (names []string) {
	for _, s := range line {
		names = append(names, player.EntityOf(v, s.Subject).String())
	}
	return names
}

func (s *stage) cards(p *player.Player, f *folding) []*card {
	m := p.Model.Kernel
	if latest := p.History.Latest(); f.Follow && latest != nil {
		f.follow(m.Agents[latest.From.Agent])
		f.follow(m.Agents[latest.To.Agent])
	}
	cards, present := s.unfold(m.Agents[0], f), map[int32]presence{}
	for _, c := range cards {
		number := c.agent.Layout.Partition
		partition := p.Simulation().Partitions[number]
		if present[number] == nil {
			present[number] = presenceIn(partition)
		}
		s.fill(c, partition.View(), present[number])
	}
	return cards
}

func (s *stage) fill(c *card, v entities.View, present presence) {
	a := c.agent
	c.Path, c.Place, c.Name, c.Index, c.Partition, c.Pos = a.Path, player.Place(a), a.Name, -1, a.Delay > 0, diag.Pos(a.Source)
	if a.Counted {
		c.Index = a.Index
	}
	for _, service := range a.Services {
		c.Serves = append(c.Serves, service.Message)
	}
	for _, rule := range a.Rules {
		c.Here = append(c.Here, present[rule.Entry]...)
	}
	partOf := func(p *mailbox.Program) part {
		return part{Kind: p.Part.String(), Name: p.Name, Path: a.PathTo(p.Name), Pos: diag.Pos(p.Source)}
	}
	for _, work := range a.Continuous[:min(len(a.Continuous), mostParts)] {
		p := partOf(&work.Program)
		p.Count, p.Here = int(work.Running(v)), present[work.Entry+1]
		c.Assistants, c.Here = append(c.Assistants, p), append(c.Here, present[work.Entry]...)
	}
	for _, prompt := range a.Prompts[:min(len(a.Prompts), mostParts)] {
		c.Assistants = append(c.Assistants, partOf(&prompt.Program))
	}
	owned := s.owned[a.Path]
	for _, show := range owned[:min(len(owned), mostParts)] {
		c.Holdings = append(c.Holdings, show(v))
	}
}

// presence names some of the entities in each program. Those in a rule, and those for which an assistant has yet to
// begin, are at its Entry. Those in a running assistant are one further.
type presence [][]string

func presenceIn(p *abasim.Partition) presence {
	r, v := p.Runtime(), p.View()
	present := make(presence, len(r.Programs))
	for _, t := range r.ParkedTokens() {
		if t.Subject == abasim.Nobody {
			continue
		}
		program := r.Programs[t.At]
		at := program.Entry
		if program.Part != mailbox.Rule && t.At != at {
			at++
		}
		if len(present[at]) < mostNamed {
			present[at] = append(present[at], player.EntityOf(v, t.Subject).String())
		}
	}
	return present
}
