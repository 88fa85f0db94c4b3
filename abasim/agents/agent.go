// Package agents is the management layer: the tree of agents, and their managers.
//
// A manager is a set of rules, one for each message that it understands. A rule is a list of steps in which no time
// passes. A step decides, sends notices, executes prompt assistants, and ends by saying how its token goes on: with
// the next step, or by waiting for a response, a finish, some units, a store or a condition.
package agents

import (
	"fmt"
	"slices"

	"abasim.example/abasim/assistants"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/goldenpages"
	"abasim.example/abasim/mailbox"
)

// Agent declares one agent: its rules and routes here, its assistants through Staff, and what it owns through Owner.
type Agent struct {
	assistants.Staff
	Spec
	Parent   *Agent
	Children []*Agent
	Rules    []*Rule
	Routes   []*Route
	Services []Service
	Entries  []*goldenpages.Entry

	tree  *Tree
	rules map[string]*Rule
	load  *Load
}

// Spec says what an agent is called, and whether it begins a partition.
type Spec struct {
	Name string
	// Counted says that it is the copy with this Index.
	Counted bool
	Index   int
	// Delay, if above zero, gives the agent's subtree a mailbox of its own. Crossing its boundary takes this long.
	Delay  mailbox.Time
	Source mailbox.Source
}

// Service is a message that an agent offers to serve.
type Service struct {
	Message string
	Source  mailbox.Source
}

// Add declares a subordinate. Declare agents in file order, each before its subordinates: ties go to the earlier.
func (a *Agent) Add(spec Spec) *Agent {
	t, layout, name := a.tree, a.Layout, spec.Name
	if spec.Counted {
		name = fmt.Sprintf("%s[%d]", name, spec.Index)
	}
	if spec.Delay > 0 && layout.Partition != 0 {
		t.Catalog.Refuse(spec.Source, "partitions do not nest: %s is already inside one", spec.Name)
	} else if spec.Delay > 0 {
		layout, t.Delays = t.Catalog.NewLayout(), append(t.Delays, spec.Delay)
	}
	child := t.newAgent(a, spec, entities.Owner{Layout: layout, Path: a.PathTo(name)})
	a.Children = append(a.Children, child)
	return child
}

// Agent declares a plain subordinate.
func (a *Agent) Agent(name string) *Agent { return a.Add(Spec{Name: name}) }

// Copies declares n copies of a subordinate, and lets declare fill in each.
func (a *Agent) Copies(spec Spec, n int, declare func(*Agent)) []*Agent {
	copies := make([]*Agent, n)
	for i := range copies {
		spec.Counted, spec.Index = true, i
		copies[i] = a.Add(spec)
		declare(copies[i])
	}
	return copies
}

// Title returns the agent's path or, for the root, the model's name.
func (a *Agent) Title() string {
	if a.Parent == nil {
		return a.Name
	}
	return a.Path
}

// Tree returns the tree that the agent is in.
func (a *Agent) Tree() *Tree { return a.tree }

// Serve declares a rule, and offers it as a service in the golden pages.
func (a *Agent) Serve(message string, steps ...func(Manager) Next) *Rule {
	a.Offer(Service{Message: message})
	return a.Rule(message, steps...)
}

// Offer offers a service. The agent needs a rule for it.
func (a *Agent) Offer(s Service) {
	if !slices.ContainsFunc(a.Services, func(other Service) bool { return other.Message == s.Message }) {
		a.Services = append(a.Services, s)
		a.tree.directory.Serve(a.ID, s.Message)
	}
}

// Enter adds an entry to the agent's golden pages. With no agents, it only lends its policy.
func (a *Agent) Enter(message string, policy goldenpages.Policy, to ...*Agent) *goldenpages.Entry {
	e := &goldenpages.Entry{Owner: a.ID, Message: message, To: a.tree.numbers(to), Policy: policy}
	a.Entries = append(a.Entries, e)
	a.tree.directory.Enter(e)
	return e
}

// Load counts an agent's requests, and its notices from other agents, from sending until their rule ends.
type Load struct {
	entities.Signal
	count entities.Count
}

// Load returns the agent's load. It is counted only if this is called before the model is compiled.
func (a *Agent) Load() *Load {
	if a.load == nil {
		a.load = new(Load)
	}
	return a.load
}

// sealLoad gives a load its row, whatever has asked for it. One that an earlier model counted is counted on.
func (a *Agent) sealLoad() {
	if catalog := a.Layout.Catalog; a.load != nil || catalog.InheritsLoad(a.Path) {
		a.Load().count = a.Layout.HiddenCount()
		catalog.PinLoad(a.Path)
	}
}

// CountsLoad reports whether Load has been called.
func (a *Agent) CountsLoad() bool { return a.load != nil }

// Of returns the present load. c must view the agent's partition.
func (l *Load) Of(c entities.View) int64 { return c.Total(l.count) }

// Rule is what a manager does with one message.
type Rule struct {
	assistants.Addressee
	Steps []func(Manager) Next

	partition          int32
	received           entities.Count
	responseTime       entities.Tally
	load               *Load
	inbox              Route
	opens              bool
	opensFor           *entities.Type
	delegate, shortcut *assistants.Continuous
	dispatcher         *Dispatcher
	dispatchStep       int
	conclusions        []conclusion
}

// Init is the name of the rule that runs at time 0, in parents before their children.
const Init = "init"

// Rule declares a rule. Its Steps can also be set later.
func (a *Agent) Rule(message string, steps ...func(Manager) Next) *Rule {
	r := &Rule{Steps: steps, partition: a.Layout.Partition}
	r.Program = mailbox.Program{Agent: a.ID, Part: mailbox.Rule, Name: message}
	r.inbox = Route{Message: message, only: r}
	if a.rules[message] != nil {
		a.tree.Catalog.Refuse(a.Source, "%s has two rules for %s", a.Title(), message)
	}
	if a.rules == nil {
		a.rules = map[string]*Rule{}
	}
	a.Rules, a.rules[message] = append(a.Rules, r), r
	return r
}

// RuleFor returns the agent's rule for a message, or nil.
func (a *Agent) RuleFor(message string) *Rule { return a.rules[message] }

// Inbox returns the route that leads straight to this rule, from any agent. It is for addresses that are known only
// during the run, such as the sender.
func (r *Rule) Inbox() *Route { return &r.inbox }

func (r *Rule) seal(a *Agent) {
	l, owner := a.Layout, entities.Owned{Path: a.PathTo(r.Name), Kind: entities.RuleOwner}
	l.Lay(&r.Program, len(r.Steps))
	r.load, r.Framed = a.load, !r.Light || r.Locals > 0 || a.load != nil
	if r.received = l.Count(owner, "received"); !r.Light {
		r.responseTime = l.Duration(owner, "response_time")
	}
	r.sealShortcut()
}
