package agents

import (
	"slices"
	"sync"

	"abasim.example/abasim/assistants"
	"abasim.example/abasim/assistants/flow"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/goldenpages"
	"abasim.example/abasim/mailbox"
)

// Tree is all agents of a model. Once sealed it is only read.
type Tree struct {
	Catalog *entities.Catalog
	// Agents are by ID. The first is the root.
	Agents []*Agent
	// Delays are by partition. That of the central one is 0.
	Delays []mailbox.Time

	directory  goldenpages.Directory
	explaining sync.Mutex
	numbered   map[agentList][]goldenpages.Agent
	plans      []plan      // by partition
	flows      []*flow.Set // of each partition
}

// agentList identifies a slice of agents, which many senders may share.
type agentList struct {
	first **Agent
	size  int
}

// NewTree begins a tree that has only its root.
func NewTree(name string, catalog *entities.Catalog) *Tree {
	t := &Tree{Catalog: catalog, Delays: []mailbox.Time{0}, numbered: map[agentList][]goldenpages.Agent{}}
	t.directory.Name = func(a goldenpages.Agent) string { return t.Agents[a].Title() }
	t.directory.HasRule = func(a goldenpages.Agent, message string) bool { return t.Agents[a].rules[message] != nil }
	t.newAgent(nil, Spec{Name: name}, entities.Owner{Layout: catalog.NewLayout()})
	return t
}

func (t *Tree) newAgent(parent *Agent, spec Spec, owner entities.Owner) *Agent {
	above := goldenpages.Agent(-1)
	if parent != nil {
		above = parent.ID
	}
	partition := int(owner.Layout.Partition)
	if partition == len(t.flows) {
		t.flows = append(t.flows, flow.NewSet(owner))
	}
	staff := assistants.Staff{Owner: owner, ID: t.directory.Add(above), Flows: t.flows[partition]}
	a := &Agent{Staff: staff, Spec: spec, Parent: parent, tree: t}
	t.Agents = append(t.Agents, a)
	return a
}

func (t *Tree) numbers(agents []*Agent) []goldenpages.Agent {
	if len(agents) == 0 {
		return nil
	}
	key := agentList{&agents[0], len(agents)}
	if t.numbered[key] == nil {
		for _, a := range agents {
			t.numbered[key] = append(t.numbered[key], a.ID)
		}
	}
	return t.numbered[key]
}

// Delay returns how long a message takes between two different partitions.
func (t *Tree) Delay(from, to int32) mailbox.Time { return max(t.Delays[from], t.Delays[to]) }

// Lookahead returns the least time that a message between partitions takes, or Never if there is only one.
func (t *Tree) Lookahead() mailbox.Time {
	if len(t.Delays) == 1 {
		return mailbox.Never
	}
	return slices.Min(t.Delays[1:])
}

// Seal turns routes into tables, and lays out all steps. Mistakes are added to the catalog's Faults.
func (t *Tree) Seal() {
	t.checkServices()
	router := router{Tree: t, rules: map[candidates]*receivers{}, turns: map[turn]uint32{}}
	for _, a := range t.Agents {
		for _, route := range a.Routes {
			router.resolve(route)
		}
	}
	t.plans = make([]plan, len(t.Delays))
	for _, a := range t.Agents {
		a.sealLoad()
		a.Seal()
		for _, r := range a.Rules {
			r.seal(a)
		}
	}
	for _, a := range t.Agents {
		t.plans[a.Layout.Partition].add(a)
		for _, route := range a.Routes {
			route.sealTimed()
		}
	}
	t.Catalog.Seal()
}

func (t *Tree) checkServices() {
	sent := map[string]bool{}
	for _, a := range t.Agents {
		for _, route := range a.Routes {
			sent[route.Message] = true
		}
	}
	for _, a := range t.Agents {
		for _, s := range a.Services {
			if a.rules[s.Message] == nil {
				t.Catalog.Refuse(s.Source, "%s serves %s, but its manager has no rule for it", a.Name, s.Message)
			}
		}
		for _, e := range a.Entries {
			if !sent[e.Message] {
				t.Catalog.Refuse(e.Source, "nobody sends %s, so this entry of the golden pages has no use", e.Message)
			} else if len(e.To) > 0 && !slices.ContainsFunc(e.To, func(to goldenpages.Agent) bool { return t.directory.HasRule(to, e.Message) }) {
				t.Catalog.Refuse(e.Source, "the golden pages send %s to %s, whose manager has no rule for it", e.Message, t.Agents[e.To[0]].Name)
			}
		}
	}
}
