// Package syntax turns a model's tree into agents and steps, and checks the rules that need no names resolved:
// each verb's layer, the options that go together, and that failure never slides into the success path.
package syntax

import (
	_ "embed"
	"slices"
	"strings"

	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/grammar"
	"abasim.example/abasim/model/source"
)

// BuiltinFile is the file in the positions of the built-in types' steps.
const BuiltinFile = source.BuiltinPrefix + "types.yaml"

//go:embed builtin.yaml
var builtinTypes []byte

// Agent is an agent as written, merged over its type. Its copies share it.
type Agent struct {
	// Node holds the merged keys, among them the type's `params`.
	*source.Node
	Rules, Assistants []*Routine
	// Size counts their steps.
	Size int
}

// Routine is a rule or an assistant.
type Routine struct {
	// Name is the key. A rule's may be `$param`, or begin with `response ` or `finish `.
	Name  *source.Node
	Layer grammar.Layer
	Steps Block
	// Go names the component that stands in for the steps, and With holds its settings.
	Go, With *source.Node
	// Refused says that a mistake left the steps incomplete.
	Refused bool
}

// Parser builds each agent and routine once, however often it is used.
type Parser struct {
	errs     *diag.List
	types    *source.Node
	builtin  *source.Node
	agents   map[typedNode]*Agent
	routines map[routineKey]*Routine
}

type typedNode struct {
	node     *source.Node
	typeName string
}

type routineKey struct {
	source.Entry
	layer grammar.Layer
}

// NewParser returns a Parser for the agents of one model.
func NewParser(root *source.Node, errs *diag.List) *Parser {
	return &Parser{errs: errs, types: root.Get("types"), agents: map[typedNode]*Agent{}, routines: map[routineKey]*Routine{}}
}

// Agent merges an agent over the type with this name, if any. It returns nil if either is refused.
func (p *Parser) Agent(node, typeName *source.Node) *Agent {
	key := typedNode{node: node}
	if typeName != nil {
		key.typeName = typeName.Text
	}
	if agent, ok := p.agents[key]; ok {
		return agent
	}
	p.agents[key] = nil
	if typeName != nil {
		base := p.resolveType(typeName, nil)
		if base == nil {
			return nil
		}
		node = source.Merge(base, node, grammar.Type)
	}
	if node.Kind == source.Refused {
		return nil
	}
	p.agents[key] = p.parse(node)
	return p.agents[key]
}

// CheckTypes reports the mistakes in types that no agent uses too.
func (p *Parser) CheckTypes() {
	for _, t := range p.types.All() {
		p.parse(t.Value)
	}
}

func (p *Parser) parse(node *source.Node) *Agent {
	agent := &Agent{Node: node}
	for _, e := range node.Get("manager").All() {
		if e.Key.Text != "go" || e.Value.Kind != source.Scalar {
			agent.Rules = append(agent.Rules, p.routine(e, grammar.Manager))
		}
	}
	for _, section := range node.All() {
		for _, layer := range grammar.Assistants {
			if section.Key.Text != layer.Key() {
				continue
			}
			for _, e := range section.Value.All() {
				agent.Assistants = append(agent.Assistants, p.routine(e, layer))
			}
		}
	}
	for _, r := range slices.Concat(agent.Rules, agent.Assistants) {
		r.Steps.Walk(func(*Step) { agent.Size++ })
	}
	return agent
}

// resolveType returns a type's keys, merged over those of the type that it builds on.
func (p *Parser) resolveType(name *source.Node, within []string) *source.Node {
	if slices.Contains(within, name.Text) {
		p.errs.Add(name.Pos, "the type `%s` builds on itself: %s", name.Text, strings.Join(append(within, name.Text), " → "))
		return nil
	}
	own := p.types.Get(name.Text)
	if own == nil {
		if p.builtin == nil {
			p.builtin = source.Parse(BuiltinFile, builtinTypes, p.errs).Get("types")
		}
		own = p.builtin.Get(name.Text)
	}
	if own == nil {
		p.errs.Add(name.Pos, "unknown type `%s`", name.Text).SuggestAmong(name.Text, append(p.types.Keys(), p.builtin.Keys()...))
		return nil
	}
	baseName := own.Get("type")
	if own.Kind == source.Refused || baseName.Is(source.Refused) {
		return nil
	}
	if baseName == nil {
		return own
	}
	base := p.resolveType(baseName, append(within, name.Text))
	if base == nil {
		return nil
	}
	params := p.inheritParams(base, own)
	merged := source.Merge(base.Without("params"), own.Without("type", "with", "params"), grammar.Type)
	return merged.With(&source.Node{Kind: source.Scalar, Pos: own.Pos, Text: "params"}, params)
}

// inheritParams lists a type's own params, then its base's, for which its `with` gives the values.
func (p *Parser) inheritParams(base, own *source.Node) *source.Node {
	params := &source.Node{Kind: source.Mapping, Pos: own.Pos, Entries: slices.Clone(own.Get("params").All())}
	for _, e := range base.Get("params").All() {
		given := own.Get("with").Get(e.Key.Text)
		if own.Get("with").Is(source.Refused) && own.Get("params").Get(e.Key.Text) == nil {
			given = own.Get("with")
		}
		switch shared := own.Get("params").Get(e.Key.Text) != nil; {
		case shared && given != nil && given.Text != e.Key.Text:
			p.errs.Add(given.Pos, "this type and the one it builds on both have a param `%s`", e.Key.Text).
				Suggest("give this type's param another name")
		case !shared && given != nil:
			params.Entries = append(params.Entries, source.Entry{Key: e.Key, Value: given})
		case !shared:
			params.Entries = append(params.Entries, e)
		}
	}
	p.CheckGiven(own.Get("with"), base.Get("params"))
	return params
}

// CheckGiven reports each key of a `with` that is none of the type's params.
func (p *Parser) CheckGiven(with, params *source.Node) {
	for _, e := range with.All() {
		if params.Get(e.Key.Text) == nil {
			p.errs.Add(e.Key.Pos, "the type has no param `%s`", e.Key.Text).SuggestAmong(e.Key.Text, params.Keys())
		}
	}
}

func (p *Parser) routine(e source.Entry, layer grammar.Layer) *Routine {
	key := routineKey{e, layer}
	if r, ok := p.routines[key]; ok {
		return r
	}
	r := &Routine{Name: e.Key, Layer: layer, Go: e.Value.Get("go"), With: e.Value.Get("with")}
	p.routines[key] = r
	switch e.Value.Kind {
	case source.Scalar:
		verb := "finish"
		if layer.Is(grammar.Continuous) {
			verb = "hold"
		}
		r.Steps = Block{{Verb: verb, Pos: e.Value.Pos, Value: e.Value}}
	case source.List:
		steps := stepParser{errs: p.errs, routine: r}
		r.Steps = steps.block(e.Value, "")
	case source.Refused:
		r.Refused = true
	}
	return r
}
