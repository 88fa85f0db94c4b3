// Package goldenpages finds who serves a message that has no address, or only part of one.
//
// For a message with no address, the first of these that yields a candidate decides. None yields the sender.
//
//  1. If the sender serves the message itself, it is delegating: its own entry, then the providers below it.
//  2. The nearest entry, from the sender up to the root.
//  3. The providers in the sender's subtree, then in its parent's, up to the root. A provider hides those below it.
//
// The search is done once, when the model is compiled. A Policy then chooses among the candidates for each message.
package goldenpages

import (
	"fmt"
	"slices"
	"strings"

	"abasim.example/abasim/mailbox"
)

// Agent numbers an agent in file order. The root is 0.
type Agent = int32

// Entry is what an agent's golden pages say of one message, for all that its subtree sends.
type Entry struct {
	Owner   Agent
	Message string
	// To are the agents that it names. Those with a rule for the message are its candidates.
	// With none, the entry only lends its policy.
	To []Agent
	Policy
	Source mailbox.Source
	// Used says that some search has taken its candidates from the entry, or could borrow its policy.
	Used bool
}

// Directory knows the agent tree, and who serves what. It is for compiling, by one goroutine at a time.
type Directory struct {
	// Name and HasRule tell it about the agents.
	Name    func(Agent) string
	HasRule func(Agent, string) bool

	parents []Agent
	serves  map[about]bool
	entries map[about]*Entry
	servers map[string][]Agent
	below   map[string]map[Agent][]Agent // by message and boss
	able    map[list][]Agent
}

type about struct {
	agent   Agent
	message string
}

// list identifies a slice of agents, which many senders may share.
type list struct {
	first   *Agent
	size    int
	message string
}

// Add enters the next agent under its parent. The root's parent is -1.
func (d *Directory) Add(parent Agent) Agent {
	if parent < 0 {
		d.serves, d.entries = map[about]bool{}, map[about]*Entry{}
		d.servers, d.below, d.able = map[string][]Agent{}, map[string]map[Agent][]Agent{}, map[list][]Agent{}
	}
	d.parents = append(d.parents, parent)
	return Agent(len(d.parents) - 1)
}

// Serve makes an agent a provider of a service.
func (d *Directory) Serve(provider Agent, message string) {
	if key := (about{provider, message}); !d.serves[key] {
		d.serves[key], d.servers[message] = true, append(d.servers[message], provider)
		delete(d.below, message)
	}
}

// Enter adds an entry to its owner's golden pages.
func (d *Directory) Enter(e *Entry) { d.entries[about{e.Owner, e.Message}] = e }

// Search is the outcome of looking for who serves a message.
type Search struct {
	// Candidates are in file order. The slice is shared between senders, so the sender may be in it: Skip is then
	// its place there, and otherwise -1.
	Candidates []Agent
	Skip       int
	// Policy is the step's own, filled in from the entries met on the way. PickFrom is the entry that lent the
	// pick, if one did.
	Policy
	PickFrom *Entry
	// Trail tells the search level by level, if it was asked for.
	Trail []string

	explain bool
}

// Len returns the number of real candidates.
func (s *Search) Len() int {
	if s.Skip >= 0 {
		return len(s.Candidates) - 1
	}
	return len(s.Candidates)
}

// Find searches for a sender's message. to is its full or partial address, or empty. With explain it leaves a Trail.
func (d *Directory) Find(sender Agent, message string, to []Agent, own Policy, explain bool) Search {
	s := Search{Skip: -1, Policy: own, explain: explain}
	if len(to) > 0 {
		s.Candidates = d.withRule(to, message)
		d.note(&s, "the step names its receivers", sender)
		return s
	}
	delegates := d.serves[about{sender, message}]
	found := false
	for at := sender; at >= 0; at = d.parents[at] {
		if e := d.entries[about{at, message}]; e != nil && len(e.To) == 0 {
			s.borrow(e)
			if explain {
				s.Trail = append(s.Trail, fmt.Sprintf("the golden pages of %s name nobody, and lend their where and pick", d.Name(at)))
			}
		} else if e != nil && !found {
			if found = d.try(&s, d.withRule(e.To, message), sender, "the golden pages of %s", at); found {
				s.borrow(e)
			}
		}
		if at == sender && delegates && !found {
			found = d.try(&s, d.providersBelow(at, message), sender, "%s serves it too, so delegates to the providers below it", at)
		}
	}
	if !found && !delegates {
		found = d.try(&s, d.providersBelow(sender, message), sender, "the providers below %s", sender)
	}
	for at := d.parents[sender]; at >= 0 && !found; at = d.parents[at] {
		found = d.try(&s, d.providers(at, message), sender, "the providers within %s", at)
	}
	return s
}

func (d *Directory) try(s *Search, candidates []Agent, sender Agent, where string, at Agent) bool {
	s.Candidates, s.Skip = candidates, -1
	if i, found := slices.BinarySearch(candidates, sender); found {
		s.Skip = i
	}
	d.note(s, where, at)
	return s.Len() > 0
}

func (d *Directory) note(s *Search, where string, at Agent) {
	if s.explain {
		s.Trail = append(s.Trail, strings.ReplaceAll(where, "%s", d.Name(at))+": "+d.Names(s))
	}
}

// Names lists the first few candidates for people to read.
func (d *Directory) Names(s *Search) string {
	const mostNamed = 5
	var names []string
	for i, candidate := range s.Candidates {
		if len(names) == mostNamed {
			return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), s.Len()-mostNamed)
		}
		if i != s.Skip {
			names = append(names, d.Name(candidate))
		}
	}
	if len(names) == 0 {
		return "nobody"
	}
	return strings.Join(names, ", ")
}

func (s *Search) borrow(e *Entry) {
	if !s.explain {
		e.Used = true
	}
	if s.Where == nil {
		s.Where = e.Where
	}
	if s.Pick == Unset && e.Pick != Unset {
		s.Pick, s.Rank, s.PickFrom = e.Pick, e.Rank, e
	}
}

func (d *Directory) withRule(agents []Agent, message string) []Agent {
	key := list{&agents[0], len(agents), message}
	able, known := d.able[key]
	if !known {
		able = slices.DeleteFunc(slices.Clone(agents), func(a Agent) bool { return !d.HasRule(a, message) })
		slices.Sort(able)
		able = slices.Compact(able)
		d.able[key] = able
	}
	return able
}

func (d *Directory) providers(within Agent, message string) []Agent {
	if d.serves[about{within, message}] {
		return []Agent{within}
	}
	return d.providersBelow(within, message)
}

func (d *Directory) providersBelow(boss Agent, message string) []Agent {
	if d.below[message] == nil {
		below := map[Agent][]Agent{}
		slices.Sort(d.servers[message])
		for _, provider := range d.servers[message] {
			for at := d.parents[provider]; at >= 0; at = d.parents[at] {
				if below[at] = append(below[at], provider); d.serves[about{at, message}] {
					break // it hides the provider from those above
				}
			}
		}
		d.below[message] = below
	}
	return d.below[message][boss]
}
