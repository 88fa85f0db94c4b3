package agents

import (
	"abasim.example/abasim/assistants"
	"abasim.example/abasim/mailbox"
)

// Delegate declares a rule that hands its message straight to one of the agent's assistants: it starts it, with the
// same subject and first named value, and responds with None when that finishes or is broken.
//
// If the rule and the assistant are both Light, and nothing else is queued, the request and the start become one
// direct call, and so do the finish and the response.
func (a *Agent) Delegate(message string, assistant *assistants.Continuous) *Rule {
	r := a.Rule(message, func(m Manager) Next { return m.Start(assistant, m.Subject(), m.Value()) })
	r.delegate = assistant
	return r
}

// sealShortcut decides whether a rule's requests can go straight to its assistant.
func (r *Rule) sealShortcut() {
	if a := r.delegate; a != nil && a.Agent == r.Agent && len(r.Steps) == 1 && !r.Framed && a.Bare() && r.End < 1<<16 {
		r.shortcut = a
	}
}

// requestAndStart is a request, the rule's opening, its start and the assistant's opening, when nothing can come
// between them. The token must have room for two light calls.
func (r *Runtime) requestAndStart(rule *Rule, v mailbox.Value) Next {
	r.Cur.Back = uint32(r.Cur.At)<<16 | uint32(rule.End)
	r.Carrying = v
	r.Messages += 2
	r.Depth += 2
	r.Add(rule.received, 1)
	r.Add(rule.shortcut.Started(), 1)
	return rule.shortcut.Entry + 1
}

// finishAndRespond returns the closing step of an assistant that has a shortcut.
func finishAndRespond(a *assistants.Continuous) func(Manager) Next {
	return func(m Manager) Next {
		r := m.r
		back := r.Cur.Back
		if r.Busy|r.Depth != 0 || back>>16 == 0 || r.landmarks[uint16(back)].shortEnd != a.End {
			return r.Finish(a, mailbox.None)
		}
		r.Cur.Back, r.Carrying, r.Depth = 0, mailbox.None, 2
		r.Messages += 2
		r.Add(a.Finished(), 1)
		return mailbox.Position(back >> 16)
	}
}
