package entities

import (
	"encoding/binary"
	"strings"

	"abasim.example/abasim/mailbox"
)

// Catalog is what all partitions of a model share: its unit, entity types, schedules, texts and lists.
// It is filled while the model is declared, and only read afterwards.
type Catalog struct {
	Unit      mailbox.Time
	Types     []*Type
	Schedules []*Schedule
	Layouts   []*Layout
	Faults    []*mailbox.Fault

	numbers uint8 // of types, and of the copies of permanent ones
	texts   []string
	textAt  map[string]uint32
	lists   [][]mailbox.Value
	listAt  map[string]uint32
	places  map[uint64]uint32
	pins    []string

	loads          []string
	inheritedLoads map[string]bool
}

// NewCatalog begins a model whose bare numbers of time are in the given unit.
func NewCatalog(unit mailbox.Time) *Catalog {
	return &Catalog{Unit: unit, textAt: map[string]uint32{}, listAt: map[string]uint32{}, places: map[uint64]uint32{}}
}

// Refuse notes a mistake in the model, which then does not compile.
func (c *Catalog) Refuse(at mailbox.Source, format string, args ...any) {
	c.Faults = append(c.Faults, at.Fault(format, args...))
}

// Text returns the Value of a text.
func (c *Catalog) Text(s string) mailbox.Value {
	index, ok := c.textAt[s]
	if !ok {
		index = uint32(len(c.texts))
		c.texts, c.textAt[s] = append(c.texts, s), index
	}
	return mailbox.Text(index)
}

// FindText returns the Value of a text that the model has. Unlike Text, it is safe during a run.
func (c *Catalog) FindText(s string) (v mailbox.Value, ok bool) {
	index, ok := c.textAt[s]
	return mailbox.Text(index), ok
}

// TextOf returns the text that a Value holds.
func (c *Catalog) TextOf(v mailbox.Value) string { return c.texts[v.Index()] }

// List returns the Value of a constant list. Equal lists have one Value.
func (c *Catalog) List(items []mailbox.Value) mailbox.Value {
	var key []byte
	for _, item := range items {
		key = binary.LittleEndian.AppendUint64(key, uint64(item))
	}
	index, ok := c.listAt[string(key)]
	if !ok {
		index = uint32(len(c.lists))
		c.lists, c.listAt[string(key)] = append(c.lists, items), index
	}
	return mailbox.List(index)
}

// Seal completes the catalog and its layouts, once all is declared.
func (c *Catalog) Seal() {
	for _, l := range c.Layouts {
		for _, t := range c.Types {
			l.types = append(l.types, t.figuresIn(l))
		}
		l.named = nil
		for _, d := range l.demands {
			d.sealLone()
		}
	}
}

// Layout is what one partition has: which rows its tables begin with, and what they stand for.
type Layout struct {
	Catalog   *Catalog
	Partition int32
	Programs  []*mailbox.Program // by position; there is none at 0
	Measures  []*Measure
	Variables []*Variable
	Resources []*Resource
	Stores    []*Store
	Automata  []*Automaton

	counts, tallies, levels, lines, machines uint32

	counters   []string // their names
	named      map[string]*Measure
	splits     []*Split
	types      []typeFigures
	demands    []*Demand
	takings    []*Taking
	conditions []*Condition
	watches    []*watch
	watchOf    map[*Signal]*watch
	extras     []func(*World) extra
	initials   []func(Effector)
	setups     []func(Effector)
	pausable   bool
}

// NewLayout adds a partition. The first is the central one.
func (c *Catalog) NewLayout() *Layout {
	l := &Layout{
		Catalog: c, Partition: int32(len(c.Layouts)), Programs: []*mailbox.Program{nil},
		named: map[string]*Measure{}, watchOf: map[*Signal]*watch{},
	}
	c.Layouts = append(c.Layouts, l)
	return l
}

// Lay gives a program positions: the kernel's opening step, its own steps, and two closing steps.
func (l *Layout) Lay(p *mailbox.Program, steps int) {
	p.Entry = mailbox.Position(len(l.Programs))
	p.End = p.Entry + 1 + mailbox.Position(steps)
	for range steps + 3 {
		l.Programs = append(l.Programs, p)
	}
}

// next hands out n numbers from a counter.
func next(counter *uint32, n uint32) uint32 {
	*counter += n
	return *counter - n
}

// Owner declares the state, resources, stores and statistics of one agent.
type Owner struct {
	Layout *Layout
	// Path is the agent's, as in shop.till[2]. The root's is empty.
	Path string
}

// PathTo returns the path of something that the agent owns.
func (o *Owner) PathTo(name string) string { return joinPath(o.Path, name) }

func joinPath(path, name string) string {
	if path == "" || name == "" {
		return path + name
	}
	return path + "." + name
}

// WithoutIndexes turns shop.till[2].cut into shop.till.cut.
func WithoutIndexes(path string) string {
	for {
		before, rest, found := strings.Cut(path, "[")
		if !found {
			return path
		}
		_, after, _ := strings.Cut(rest, "]")
		path = before + after
	}
}

// Setup adds work to be done whenever the partition is reset, such as building a population. It is no part of
// the run: it has no subject or locals, and sends nothing. Partitions may be set up at the same time.
func (o *Owner) Setup(work func(Effector)) { o.Layout.setups = append(o.Layout.setups, work) }
