package trace

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"abasim.example/abasim"
	"abasim.example/abasim/agents"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/goldenpages"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
)

// Route says who serves a message that an agent sends, and why.
type Route struct {
	Sender  string `json:"sender"`
	Message string `json:"message"`
	// Kind is request or notice.
	Kind string `json:"kind"`
	// Source is the step's file and line, if it has any.
	Source     string   `json:"source,omitempty"`
	Candidates []string `json:"candidates"`
	// Pick is how one of several candidates is chosen, and Where says that a condition may leave some out.
	Pick  string `json:"pick,omitempty"`
	Where bool   `json:"where,omitempty"`
	// Why tells the search, level by level.
	Why []string `json:"why"`
}

// Routes explains each step that sends a message, or only those that send the given one. The senders are those
// within an agent, as NewFilter takes it. With no agent they are all, but the first copy stands for a counted one.
func Routes(m *abasim.Model, agent, message string) ([]Route, error) {
	senders := firstCopies(m)
	if agent != "" {
		var err error
		if senders, err = subtrees(m, agent); err != nil {
			return nil, err
		}
	}
	routes := []Route{}
	var messages []string
	for _, a := range m.Agents {
		for i, r := range a.Routes {
			if !slices.Contains(messages, r.Message) {
				messages = append(messages, r.Message)
			}
			if !senders[a.ID] || message != "" && r.Message != message {
				continue
			}
			if route := explain(r); i > 0 && oneStep(a.Routes[i-1], r) {
				last := &routes[len(routes)-1]
				last.Candidates, last.Why = append(last.Candidates, route.Candidates...), []string{"the step works out its address each time"}
			} else {
				routes = append(routes, route)
			}
		}
	}
	if message != "" && !slices.Contains(messages, message) {
		return nil, unknown("step that sends", message, messages)
	}
	return routes, nil
}

// oneStep reports whether two routes are addresses between which one step chooses, as with `to: till[i]`.
func oneStep(a, b *agents.Route) bool {
	return a.Source.Line > 0 && a.Source == b.Source && a.Message == b.Message && len(a.To) > 0 && len(b.To) > 0
}

// firstCopies marks the agents that lie in no later copy of a counted agent.
func firstCopies(m *abasim.Model) []bool {
	first := make([]bool, len(m.Agents))
	for i, a := range m.Agents {
		first[i] = a.Index == 0 && (a.Parent == nil || first[a.Parent.ID])
	}
	return first
}

func explain(r *agents.Route) Route {
	e := r.Explain()
	route := Route{Sender: r.Sender.Title(), Message: r.Message, Kind: kindOf(r), Where: e.Filtered, Why: e.Trail}
	if r.Source.Line > 0 {
		route.Source = fmt.Sprintf("%s:%d", r.Source.File, r.Source.Line)
	}
	if len(e.Candidates) > 1 && e.Pick != goldenpages.Unset {
		route.Pick = e.Pick.String()
	}
	for _, candidate := range e.Candidates {
		route.Candidates = append(route.Candidates, candidate.Title())
	}
	return route
}

func kindOf(r *agents.Route) string {
	if r.IsRequest {
		return mailbox.Request.String()
	}
	return mailbox.Notice.String()
}

// WriteRoutes writes routes for people to read.
func WriteRoutes(out io.Writer, routes []Route) error {
	var b strings.Builder
	for i, r := range routes {
		if i > 0 {
			b.WriteByte('\n')
		}
		fmt.Fprintf(&b, "%s: %s %s → %s", diag.Printable(r.Sender), r.Kind, r.Message, diag.Printable(foldNames(r.Candidates)))
		if r.Where {
			b.WriteString(", filtered by where")
		}
		if r.Pick != "" {
			b.WriteString(", pick " + r.Pick)
		}
		if b.WriteByte('\n'); r.Source != "" {
			fmt.Fprintf(&b, "  at %s\n", diag.Printable(r.Source))
		}
		for n, step := range r.Why {
			fmt.Fprintf(&b, "  %d. %s\n", n+1, diag.Printable(step))
		}
	}
	if len(routes) == 0 {
		b.WriteString("No manager sends a message.\n")
	}
	_, err := io.WriteString(out, b.String())
	return err
}

// foldNames lists agents, and counts neighbours that are copies of one.
func foldNames(paths []string) string {
	var names []string
	for len(paths) > 0 {
		name, whole, n := paths[0], entities.WithoutIndexes(paths[0]), 1
		for n < len(paths) && entities.WithoutIndexes(paths[n]) == whole {
			n++
		}
		if n > 1 {
			name = fmt.Sprintf("%s ×%d", whole, n)
		}
		names, paths = append(names, name), paths[n:]
	}
	const mostNamed = 8
	if more := len(names) - mostNamed; more > 1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostNamed], ", "), more)
	}
	return strings.Join(names, ", ")
}
