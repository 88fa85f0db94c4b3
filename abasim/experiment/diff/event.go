package diff

import (
	"fmt"
	"strings"

	"abasim.example/abasim"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/entities/random"
	"abasim.example/abasim/mailbox"
)

// Entity names an entity in one run.
type Entity struct {
	Type string
	ID   uint64
}

func (e Entity) String() string { return fmt.Sprintf("%s %d", e.Type, e.ID) }

// Event is a message about an entity, or a fact of its life.
type Event struct {
	At abasim.Time
	// Subject is zero for a message that has none.
	Subject Entity
	// Text says what happened, as in "request haircut: street → shop".
	Text string
}

// event is an Event before anybody has asked for its text.
type event struct {
	at abasim.Time
	// key is the same for the same subject in both runs. With no subject, the receiver stands in for it.
	key uint64
	// hash is of all that is compared.
	hash, id uint64
	typ      *entities.Type
	name     string
	value    abasim.Value
	spelt    string // a value that is no number, or the subject's fields
	from, to int32
	verb     mailbox.Verb
	isCopy   bool
}

// recorder turns one partition's notes into events.
type recorder struct {
	*side
	partition *abasim.Partition
}

func (r *recorder) observe(n mailbox.Note) {
	c := r.partition.View()
	e := event{at: n.At, key: r.agents[n.To.Agent], name: n.Name, value: n.Value, from: n.From.Agent, to: n.To.Agent, verb: n.Verb}
	if !n.Verb.IsMessage() {
		e.to = e.from
	}
	value := r.hashValue(n.Value)
	if kind := n.Value.Kind(); kind == mailbox.KindText || kind == mailbox.KindList || kind == mailbox.KindEntity {
		e.spelt = c.Spell(n.Value)
	}
	if n.Subject != abasim.Nobody {
		e.key, e.id, e.typ, e.isCopy = c.Key(n.Subject), c.ID(n.Subject), c.TypeOf(n.Subject), r.partition.Runtime().IsCopy(n.Subject)
		if n.Verb == mailbox.Created || n.Verb == mailbox.Ended {
			e.spelt, value = r.fields(n.Subject)
		}
	}
	parties := r.agents[e.from] + 3*r.agents[e.to] + uint64(n.Verb)
	e.hash = random.Mix(random.Mix(uint64(n.At)^parties, hashText(n.Name)), value)
	r.record(e)
}

// hashValue hashes what a value means, since its bits may be an index that differs between the runs.
func (r *recorder) hashValue(v abasim.Value) (hash uint64) {
	switch c := r.partition.View(); v.Kind() {
	case mailbox.KindText:
		return hashText(c.Text(v))
	case mailbox.KindList:
		for _, item := range c.Items(v) {
			hash = random.Mix(hash, r.hashValue(item))
		}
		return hash
	case mailbox.KindEntity:
		if e, generation := v.Entity(); c.Exists(e) && c.Ref(e) == mailbox.EntityValue(e, generation) {
			return c.Key(e)
		}
		return 0
	default:
		return uint64(v)
	}
}

// fields spells and hashes those that a model declares.
func (r *recorder) fields(e abasim.Entity) (spelt string, hash uint64) {
	c := r.partition.View()
	var parts []string
	for _, f := range c.TypeOf(e).Fields {
		if !f.ReadOnly() {
			v := c.Field(e, f)
			parts, hash = append(parts, f.Name+": "+c.Spell(v)), hash+random.Mix(hashText(f.Name), r.hashValue(v))
		}
	}
	return strings.Join(parts, ", "), hash
}

// identifies reports whether an event is needed to match a copy with its original, or to see an entity's end.
func (e *event) identifies() bool {
	return e.isCopy || e.verb == mailbox.Created || e.verb == mailbox.Ended
}

// identity is the same for equal events of one entity.
func (e *event) identity() uint64 { return random.Mix(e.key, e.hash) }

func (e *event) subject() Entity {
	if e.typ == nil {
		return Entity{}
	}
	return Entity{e.typ.Name, e.id}
}

// spell writes an event of a model out, unless it is nil.
func (e *event) spell(m *abasim.Model) *Event {
	if e == nil {
		return nil
	}
	text := e.verb.String()
	if e.verb != mailbox.Created && e.verb != mailbox.Ended {
		text += " " + e.name
	}
	if e.spelt != "" {
		text += " (" + e.spelt + ")"
	} else if e.value.Kind() == mailbox.KindNumber {
		text += fmt.Sprintf(" (%.10g)", e.value.Float())
	} else if e.value != abasim.None && e.value != mailbox.Failure {
		text += " (" + e.value.String() + ")"
	}
	if from, to := m.Agents[e.from].Title(), m.Agents[e.to].Title(); from == to {
		text += " in " + to
	} else {
		text += ": " + from + " → " + to
	}
	return &Event{e.at, e.subject(), text}
}
