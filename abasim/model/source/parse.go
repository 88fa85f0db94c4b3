package source

import (
	"errors"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"abasim.example/abasim/model/diag"
)

// Limits on what one load reads.
const (
	// MaxFileSize bounds a YAML file, in bytes.
	MaxFileSize = 8 << 20
	// MaxDepth bounds the nesting of lists and mappings.
	MaxDepth = 200
	// MaxNodes bounds the keys and values of a file, with its aliases expanded.
	MaxNodes = 2_000_000
)

// Parse reads one YAML document. It returns nil if the text cannot be read at all.
func Parse(name string, data []byte, errs *diag.List) *Node {
	p := parser{file: name, errs: errs, anchored: map[*yaml.Node]*anchor{}}
	if len(data) > MaxFileSize {
		errs.Add(diag.Pos{File: name}, "the file is larger than the limit of %d MiB", MaxFileSize>>20).
			Suggest("move its data into a CSV file under `tables`")
		return nil
	}
	text := decode(data)
	errs.AddFile(name, text)
	p.lines = strings.Split(text, "\n")
	if !p.checkCharacters() {
		return nil
	}
	input := &lineReader{lines: p.lines}
	documents, err := readDocuments(input)
	switch {
	case err != nil:
		p.explain(err, min(input.line, len(p.lines)-1))
		return nil
	case len(documents) == 0:
		return &Node{Kind: Empty, Pos: p.pos(1, 1)}
	case len(documents) > 1:
		errs.Add(p.pos(documents[1].Line, 1), "a second YAML document begins here, and a model is one document").
			Suggest("remove the `---`, or move the rest to a file of its own and `import` it")
	}
	root := p.convert(documents[0].Content[0], 0, false)
	if p.overLimit {
		return nil
	}
	return root
}

// readDocuments returns the first two documents that hold anything.
func readDocuments(input *lineReader) (documents []*yaml.Node, err error) {
	decoder := yaml.NewDecoder(input)
	for len(documents) < 2 {
		document := &yaml.Node{}
		if err := decoder.Decode(document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if len(document.Content) > 0 && !isEmpty(document.Content[0]) {
			documents = append(documents, document)
		}
	}
	return documents, nil
}

// lineReader gives out no more than a line at a time, and so knows how far the YAML library has looked.
type lineReader struct {
	lines        []string
	line, offset int
}

func (r *lineReader) Read(p []byte) (int, error) {
	if r.line == len(r.lines) {
		return 0, io.EOF
	}
	n := copy(p, r.lines[r.line][r.offset:])
	if r.offset += n; n == len(p) {
		return n, nil
	}
	if r.line, r.offset = r.line+1, 0; r.line == len(r.lines) {
		return n, io.EOF
	}
	p[n] = '\n'
	return n + 1, nil
}

func isEmpty(y *yaml.Node) bool { return y.Kind == yaml.ScalarNode && y.Style == 0 && y.Value == "" }

type parser struct {
	file     string
	lines    []string
	errs     *diag.List
	anchored map[*yaml.Node]*anchor
	// nodes and deepest count as if aliases were expanded.
	nodes, deepest int
	overLimit      bool
	cursor         struct{ line, column, offset int }
}

// anchor is a value that aliases share. Its node is nil while it is being read.
type anchor struct {
	node          *Node
	nodes, height int
}

func (p *parser) pos(line, column int) diag.Pos {
	return diag.Pos{File: p.file, Line: line, Column: column}
}

func (p *parser) convert(y *yaml.Node, depth int, inFlow bool) *Node {
	at := p.pos(y.Line, y.Column)
	if y.Kind == yaml.AliasNode {
		shared := p.anchored[y.Alias]
		if shared == nil || shared.node == nil {
			p.errs.Add(at, "the alias `*%s` lies inside the value that it names", y.Value)
			return refused(at)
		}
		p.count(at, shared.nodes, depth+shared.height)
		return shared.node
	}
	if y.Anchor == "" {
		return p.value(y, depth, inFlow)
	}
	shared, nodes, deepest := &anchor{}, p.nodes, p.deepest
	p.anchored[y], p.deepest = shared, depth
	shared.node = p.value(y, depth, inFlow)
	shared.nodes, shared.height, p.deepest = p.nodes-nodes, p.deepest-depth, max(p.deepest, deepest)
	return shared.node
}

func (p *parser) count(at diag.Pos, nodes, depth int) {
	if p.overLimit {
		return
	}
	p.nodes, p.deepest = p.nodes+nodes, max(p.deepest, depth)
	if p.nodes > MaxNodes {
		p.errs.Add(at, "the file has more than the limit of %d keys and values, with its aliases expanded", MaxNodes)
	} else if depth > MaxDepth {
		p.errs.Add(at, "the file nests deeper than the limit of %d levels", MaxDepth)
	}
	p.overLimit = p.nodes > MaxNodes || depth > MaxDepth
}

func (p *parser) value(y *yaml.Node, depth int, inFlow bool) *Node {
	n := &Node{Pos: p.pos(y.Line, y.Column)}
	if p.count(n.Pos, 1, depth); p.overLimit {
		return refused(n.Pos)
	}
	written := p.textFrom(y.Line, y.Column)
	if y.Style&yaml.TaggedStyle != 0 || y.Kind == yaml.ScalarNode && strings.HasPrefix(written, "!") {
		p.explainTag(n.Pos, written)
		return refused(n.Pos)
	}
	inFlow = inFlow || y.Style&yaml.FlowStyle != 0
	if inFlow && y.Kind == yaml.SequenceNode && p.splitItem(y) {
		return refused(n.Pos)
	}
	switch {
	case y.Kind == yaml.SequenceNode:
		n.Kind, n.Items = List, make([]*Node, len(y.Content))
		for i, item := range y.Content {
			n.Items[i] = p.convert(item, depth+1, inFlow)
		}
	case y.Kind == yaml.MappingNode:
		n.Kind, n.Entries = Mapping, p.entries(y, depth+1, inFlow)
	case !isEmpty(y):
		n.Kind, n.Text, n.IsText = Scalar, y.Value, y.Style&yaml.SingleQuotedStyle != 0
		if strings.HasPrefix(written, n.Text) {
			n.textColumn = y.Column
		} else if written != "" && strings.HasPrefix(written[1:], n.Text) {
			n.textColumn = y.Column + 1
		}
	}
	return n
}

// entries reads a mapping. What `<<` brings stands in its place, unless the mapping has that key itself.
func (p *parser) entries(y *yaml.Node, depth int, inFlow bool) []Entry {
	written := make([]Entry, 0, len(y.Content)/2)
	seen := make(map[string]*Node, len(y.Content)/2)
	for i := 0; i+1 < len(y.Content); i += 2 {
		key, value := p.convert(y.Content[i], depth, inFlow), p.convert(y.Content[i+1], depth, inFlow)
		if inFlow {
			if pieces := p.splitValue(y.Content[i+1], y.Content[i+2:]); pieces > 0 {
				value, i = refused(value.Pos), i+pieces
			}
		}
		if value.Kind == Empty {
			value = &Node{Pos: key.Pos}
		}
		switch first := seen[key.Text]; {
		case key.Kind == Refused:
		case key.Kind != Scalar:
			p.errs.Add(key.Pos, "a key must be a single word or value")
		case first != nil:
			p.errs.Add(key.Pos, "duplicate key `%s`: it is already on line %d", key.Text, first.Pos.Line)
		default:
			seen[key.Text] = key
			written = append(written, Entry{key, value})
		}
	}
	if seen["<<"] == nil {
		return written
	}
	var entries []Entry
	for _, e := range written {
		if e.Key.Text != "<<" {
			entries = append(entries, e)
			continue
		}
		for _, merged := range e.Value.Each() {
			if merged.Kind != Mapping && merged.Kind != Refused {
				p.errs.Add(e.Key.Pos, "`<<` takes a mapping or a list of mappings")
			}
			for _, brought := range merged.Entries {
				if seen[brought.Key.Text] == nil {
					seen[brought.Key.Text] = brought.Key
					entries = append(entries, brought)
				}
			}
		}
	}
	return entries
}

// textFrom returns the rest of a line. It carries on from the last call, so a long line is walked once.
func (p *parser) textFrom(line, column int) string {
	if line < 1 || line > len(p.lines) {
		return ""
	}
	c, text := &p.cursor, p.lines[line-1]
	if c.line != line || c.column > column {
		c.line, c.column, c.offset = line, 1, 0
	}
	for i := range text[c.offset:] {
		if c.column == column {
			c.offset += i
			return text[c.offset:]
		}
		c.column++
	}
	c.offset = len(text)
	return ""
}
