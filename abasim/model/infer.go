package model

import (
	"slices"
	"strings"

	"abasim.example/abasim/agents"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/grammar"
	"abasim.example/abasim/model/source"
	"abasim.example/abasim/model/syntax"
)

// inbox is what is known of the messages that reach some routines. What an agent sends to its own rules and
// assistants is followed exactly. Any other message is taken to reach every rule of its name.
type inbox struct {
	receivers []*routine
	senders   []*routine
	subject   expr.Type
	sends     []send
	// names are the named values, in the order in which a message carries them.
	names []string
	types map[string]expr.Type

	sendersBegun, sendersCompiled bool
	answer                        *expr.Type
	// omitters caches omitter.
	omitters map[string]*send
}

// send is a step, or a Go component, that sends a message.
type send struct {
	at    diag.Pos
	names []string
}

func newInbox(receivers ...*routine) *inbox { return &inbox{receivers: receivers, subject: expr.None} }

// inbox returns the inbox of all rules for a message.
func (c *compiler) inbox(message string) *inbox {
	if c.inboxes[message] == nil {
		c.inboxes[message] = newInbox()
	}
	return c.inboxes[message]
}

func (r *routine) inboxes() []*inbox {
	if r.public == nil {
		return []*inbox{r.own}
	}
	return []*inbox{r.own, r.public}
}

// layoutOf returns the inbox that orders the named values. All rules for a message share one order.
func (in *inbox) layoutOf() *inbox {
	if len(in.receivers) > 0 && in.receivers[0].public != nil {
		return in.receivers[0].public
	}
	return in
}

func (r *routine) layout() []string { return r.own.layoutOf().names }

// add notes a send. sender is nil for a Go component.
func (in *inbox) add(sender *routine, s send) {
	in.sends = append(in.sends, s)
	if layout := in.layoutOf(); len(s.names) > 0 {
		for _, name := range s.names {
			if !slices.Contains(layout.names, name) {
				layout.names = append(layout.names, name)
			}
		}
		if sender != nil {
			in.senders = append(in.senders, sender)
		}
	}
}

// give notes the type of a named value.
func (in *inbox) give(name string, t expr.Type) {
	if known, ok := in.types[name]; ok {
		t = expr.Join(known, t)
	}
	put(&in.types, name, t)
}

func (in *inbox) compileSenders() {
	if in.sendersBegun {
		return
	}
	in.sendersBegun = true
	all := true
	for _, sender := range in.senders {
		sender.compile()
		all = all && sender.progress == compiled
	}
	in.sendersCompiled = all
}

// omitter returns a send that lacks a named value, or nil.
func (in *inbox) omitter(name string) *send {
	if _, known := in.omitters[name]; !known {
		put(&in.omitters, name, nil)
		if i := slices.IndexFunc(in.sends, func(s send) bool { return !slices.Contains(s.names, name) }); i >= 0 {
			in.omitters[name] = &in.sends[i]
		}
	}
	return in.omitters[name]
}

// answerType returns what is known of the receivers' answers.
func (in *inbox) answerType() expr.Type {
	if in.answer == nil {
		in.answer = &expr.Any // while the receivers are compiled
		answer := expr.None
		for _, r := range in.receivers {
			answer = expr.Join(answer, r.answerType())
		}
		in.answer = &answer
	}
	return *in.answer
}

// destination returns the inbox that a step sends to, or nil if it sends nothing or has a mistake.
func (r *routine) destination(s *syntax.Step) *inbox {
	a := r.agent
	var receiver *routine
	switch s.Verb {
	case "start", "execute":
		receiver = a.assistants.Get(textOf(a.name(s.Value)))
	case "notice", "request":
		message := a.message(s.Value)
		if message == nil {
			return nil
		}
		if r.Layer == grammar.Manager && textOf(s.Option("to")) != "self" {
			return a.inbox(message.Text)
		}
		receiver = a.rules.Get(message.Text)
	}
	if receiver == nil {
		return nil
	}
	return receiver.own
}

// answerRule returns the rule that the answer to a step with `wait: false` runs, or nil.
func (a *agent) answerRule(s *syntax.Step) *routine {
	if s.Option("wait") == nil {
		return nil
	}
	if s.Verb == "start" {
		return a.rules.Get("finish " + textOf(a.name(s.Value)))
	}
	return a.rules.Get("response " + textOf(a.name(s.Value)))
}

// inferMessages works out, for each routine, the names of its values and the type of its subject.
func (c *compiler) inferMessages() {
	var work []*routine
	for _, a := range c.agents {
		for _, r := range a.routines {
			r.Steps.Walk(r.noteSend)
		}
		work = append(work, a.routines...)
	}
	for _, r := range work {
		unsent := !slices.ContainsFunc(r.inboxes(), func(in *inbox) bool { return len(in.sends) > 0 })
		if unsent && r.rule != nil && strings.Contains(r.name, " ") && !c.lostSteps && !c.hasComponents {
			c.errs.Add(r.Name.Pos, "this rule never runs: it gets the answer to a step with `wait: false`, and there is none")
		}
		if unsent && r.rule != nil && !c.lostSteps && !c.hasComponents && r.agent.rules.Get(agents.Init) == nil && diag.Closest(r.name, []string{agents.Init}) != "" {
			c.errs.Add(r.Name.Pos, "this rule never runs: nobody sends `%s`", r.name).Suggest("did you mean `init`?")
		}
		isInit := r.rule != nil && r.name == agents.Init
		if !isInit && (unsent || c.hasComponents) || r.Layer.Is(grammar.Query|grammar.Advisor) {
			r.subject = expr.Entity
		}
	}
	for len(work) > 0 {
		r := work[0]
		work = r.passSubject(r.Steps, r.subject, work[1:])
	}
}

func (r *routine) noteSend(s *syntax.Step) {
	a := r.agent
	if s.Verb == "break" {
		if target := a.assistants.Get(textOf(a.name(s.Value))); target != nil && target.continuous != nil {
			target.broken, target.continuous.Breakable = true, true
		}
	}
	if in := r.destination(s); in != nil {
		names := s.Option("with").Keys()
		for _, resource := range a.resourceList(s.Option("using")) {
			if resource.Of != nil {
				names = append(names, resource.Of.Name)
			}
		}
		in.add(r, send{s.Pos, names})
	}
	if rule := a.answerRule(s); rule != nil {
		var names []string
		if as := a.name(s.Option("as")); as != nil {
			names = []string{as.Text}
		}
		rule.own.add(r, send{s.Pos, names})
	}
}

// passSubject tells the receivers of some steps their subject, and adds to work those for which that is news.
func (r *routine) passSubject(steps syntax.Block, subject expr.Type, work []*routine) []*routine {
	a := r.agent
	for _, s := range steps {
		own := a.subjectOf(s, subject)
		if in := r.destination(s); in != nil {
			work = in.learn(own, work)
		}
		if rule := a.answerRule(s); rule != nil {
			work = rule.own.learn(own, work)
		}
		inner := subject
		if s.Option("wait") != nil {
			inner = expr.Join(subject, own)
		}
		for _, block := range slices.Concat(s.Branches, []syntax.Block{s.Body, s.Else}) {
			work = r.passSubject(block, inner, work)
		}
		for _, c := range s.Cases {
			work = r.passSubject(c.Steps, inner, work)
		}
		if s.Verb == "take" && s.Option("as") == nil {
			inner = expr.Entity
			if from, _ := findHolding(a, textOf(a.name(s.Value)), storesOf); from != nil {
				inner = a.globals.TypeOf(from.Of)
			}
			if s.Then == nil {
				subject = inner
			}
		}
		work = r.passSubject(s.Then, inner, work)
	}
	return work
}

func (in *inbox) learn(subject expr.Type, work []*routine) []*routine {
	if joined := expr.Join(in.subject, subject); joined != in.subject {
		in.subject = joined
		for _, r := range in.receivers {
			if wider := expr.Join(r.subject, joined); wider != r.subject {
				r.subject, work = wider, append(work, r)
			}
		}
	}
	return work
}

// subjectOf returns the type of a step's subject, as far as that shows without compiling it.
func (a *agent) subjectOf(s *syntax.Step, inherited expr.Type) expr.Type {
	about := s.Option("about")
	switch created := s.Option("new"); {
	case created != nil:
		if t := a.entityType(created); t != nil {
			return t.Type()
		}
	case about == nil || about.Text == "it":
		return inherited
	case about.Is(source.Scalar) && about.Text == "none":
		return expr.None
	}
	return expr.Entity
}
