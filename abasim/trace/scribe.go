package trace

import (
	"io"
	"strconv"

	"github.com/rs/zerolog"

	"abasim.example/abasim"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
)

// The layers of the MPE architecture.
const (
	management  = "management"
	processing  = "processing"
	entityLayer = "entities"
)

// entry is what a log says of a note, in either form.
type entry struct {
	time                      float64
	layer, kind, name, sender string
	// receiver is empty for a fact, and subject for a note about nobody.
	receiver string
	subject  []byte
	value    abasim.Value
}

// Keys are the names in a message's line of JSON.
var Keys = []string{"time", "layer", "kind", "name", "sender", "receiver", "subject", "value"}

// scribe turns one partition's notes into entries.
type scribe struct {
	model  *abasim.Model
	view   entities.View
	filter Filter
	write  func(*entry)
	names  map[*mailbox.Program]string
	entry  entry
}

func (s *scribe) note(n mailbox.Note) {
	if n.Verb == mailbox.Sweep || !s.filter.passes(s.view, &n) {
		return
	}
	e := &s.entry
	e.time, e.layer, e.kind, e.name = n.At.In(s.model.Catalog.Unit), layerOf(&n), n.Verb.String(), n.Name
	e.sender, e.receiver, e.subject, e.value = s.name(&n.From), "", e.subject[:0], n.Value
	if n.Verb.IsMessage() {
		e.receiver = s.name(&n.To)
	}
	if n.Subject != mailbox.Nobody {
		e.subject = append(append(e.subject, s.view.TypeOf(n.Subject).Name...), ' ')
		e.subject = strconv.AppendUint(e.subject, s.view.ID(n.Subject), 10)
	}
	s.write(e)
}

// jsonWriter writes each entry as a line of JSON.
func jsonWriter(out io.Writer, view entities.View) func(*entry) {
	logger := zerolog.New(out)
	return func(e *entry) {
		line := logger.Log().Float64("time", e.time).Str("layer", e.layer).Str("kind", e.kind).Str("name", e.name).Str("sender", e.sender)
		if e.layer != entityLayer {
			line.Str("receiver", e.receiver)
		}
		if len(e.subject) > 0 {
			line.Bytes("subject", e.subject)
		}
		switch e.value.Kind() {
		case mailbox.KindNone:
		case mailbox.KindNumber:
			line.Float64("value", e.value.Float())
		case mailbox.KindBool:
			line.Bool("value", e.value == mailbox.True)
		default:
			line.Str("value", view.Spell(e.value))
		}
		line.Send()
	}
}

// layerOf puts messages between managers in management, those to and from assistants in processing, and facts
// in the layer of entities.
func layerOf(n *mailbox.Note) string {
	switch {
	case !n.Verb.IsMessage():
		return entityLayer
	case n.Verb == mailbox.Hold, n.Verb == mailbox.Execute, isAssistant(&n.From), isAssistant(&n.To):
		return processing
	}
	return management
}

func isAssistant(p *mailbox.Party) bool { return p.Program != nil && p.Program.Part != mailbox.Rule }

// name calls a manager by its agent's path, and an assistant by its own.
func (s *scribe) name(p *mailbox.Party) string {
	agent := s.model.Agents[p.Agent]
	if !isAssistant(p) {
		return agent.Title()
	}
	name, known := s.names[p.Program]
	if !known {
		name = agent.PathTo(p.Program.Name)
		s.names[p.Program] = name
	}
	return name
}
