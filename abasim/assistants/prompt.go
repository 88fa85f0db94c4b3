package assistants

import (
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
)

// The contexts of the prompt assistants.
type (
	// Query senses: it can only read.
	Query = entities.View
	// Advisor solves: it can also draw random numbers.
	Advisor = entities.Solver
	// Action acts: it can also change things.
	Action = entities.Effector
)

// Prompt is a query, an advisor or an action.
type Prompt struct {
	mailbox.Program
	Body func(Action) mailbox.Value
	// Defaults are the named values that Ask passes.
	Defaults []mailbox.Value
}

// Prompt declares a prompt assistant of any kind, for a compiler that enforces the layers itself.
func (s *Staff) Prompt(part mailbox.Part, name string, body func(Action) mailbox.Value) *Prompt {
	p := &Prompt{Program: s.program(part, name), Body: body}
	s.Prompts = append(s.Prompts, p)
	return p
}

// Query declares a query.
func (s *Staff) Query(name string, body func(Query) mailbox.Value) *Prompt {
	return s.Prompt(mailbox.Query, name, func(c Action) mailbox.Value { return body(c.View) })
}

// Advisor declares an advisor.
func (s *Staff) Advisor(name string, body func(Advisor) mailbox.Value) *Prompt {
	return s.Prompt(mailbox.Advisor, name, func(c Action) mailbox.Value { return body(c.Solver) })
}

// Action declares an action.
func (s *Staff) Action(name string, body func(Action) mailbox.Value) *Prompt {
	return s.Prompt(mailbox.Action, name, body)
}

// Ask executes a query or an advisor about the subject, as naming it in an expression does.
func (p *Prompt) Ask(c Advisor) mailbox.Value {
	if p.Part == mailbox.Action {
		mailbox.Failf("%s is an action, which only a manager can execute", p.Name)
	}
	return entities.WorldOf(c.View).Perform(&p.Program, p.Body, c.Subject(), p.Defaults)
}
