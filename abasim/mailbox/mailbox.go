// Package mailbox keeps time, and decides in which order messages reach tokens.
//
// Each partition of a model has one Mailbox. At one instant it delivers the messages that have no time stamp, first
// in, first out, until none is left. Then it delivers one due item, and begins again. Due items go in this order:
// schedule changes, arrivals from other partitions, holds in the order sent, ends of flows, timeouts in the order set.
//
// All state of a run lies in tables of plain rows, here and in the layers above, which can journal every write. A
// partition pauses only between instants, when no message is queued and no token is running.
//
// Models use this package for Time, Value and Entity. The rest is the kernel's machinery.
package mailbox

// Limits on the work at one instant.
const (
	chainBits = 20
	// MaxChain is the longest chain of messages and jumps, each caused by the one before, in which no time passes.
	MaxChain = 1 << chainBits
	// MaxTurns is the most turns that loops of known length can take at one instant.
	MaxTurns = 200_000_000
)

// Totals are the parts of a mailbox's state that are single numbers.
type Totals struct {
	Now        Time
	Holds      uint64 // delivered
	Messages   uint64 // sent, also those that became direct calls
	Digest     uint64 // of the times of all holds
	Dispatched uint64 // envelopes
	Tickets    uint64 // places taken in lines
	Lists      int    // made since the last collection, less those that survived it

	StaleHolds, StaleTimeouts int

	Salt     uint64 // is in every draw, to make those of a forecast fresh
	Revision Time   // when the run goes on with other values in its model

	Instant Time // the latest that was begun; -1 before the first
	Warm    bool // the warm-up is over
	Stopped bool // the model's stop condition was met
}

// Mailbox is the clock and the post office of one partition.
type Mailbox struct {
	Cur      Running
	Carrying Value  // what the message that woke the running step carried
	Carried  Entity // the entity in Carrying, if the message keeps it until the next step has run
	Depth    uint32 // of the chain that led to the running step
	Busy     uint32 // reasons not to turn a delivery into a direct call: queued messages, an observer, a caller
	Alarm    Time   // holds before this time need no look at anything else
	Totals

	Tokens     Table[Token]
	Folds      Table[Fold] // by slot
	Frames     Table[Frame]
	Locals     Table[Value]
	freeBlocks Table[uint32] // the first free block of Locals of each size

	queue, instant       queue
	Pending, Timeouts    Agenda
	Inbox                Inbox
	Outbox               []Envelope
	usesParcels          bool
	parcels, openParcels []parcel // sent, and not yet handed over

	Partition int32
	Programs  []*Program // by position
	UnitSize  float64    // the model's unit in microseconds
	Folding   Folding
	Observer  func(Note)
	MostTurns int // MaxTurns, unless a tool that must stay responsive lowers it

	turns   int
	turnsAt Time

	journal *Journal
	tables  []journalled
	stored  []Stored
}

// Open readies a zero Mailbox, which must not be copied afterwards. Reset it before use.
func (m *Mailbox) Open(partition int32, programs []*Program, unit Time) {
	m.Partition, m.Programs, m.UnitSize, m.MostTurns = partition, programs, float64(unit), MaxTurns
	m.tables = append(m.tables, &m.Pending, &m.Timeouts, &m.Inbox)
	m.Tokens.Join(m, "tokens")
	m.Folds.Join(m, "folded tokens")
	m.Frames.Join(m, "frames")
	m.Locals.Join(m, "locals")
	m.freeBlocks.Join(m, "free blocks of locals")
}

// Reset goes back to before the first instant, and switches the journal off. It keeps its memory.
func (m *Mailbox) Reset() {
	m.attach(nil)
	m.Totals = Totals{Instant: -1}
	m.Tokens.Reset(1)
	m.Folds.Reset(0)
	m.Frames.Reset(1)
	m.Locals.Reset(1)
	m.freeBlocks.Reset(0)
	m.Pending.Reset()
	m.Timeouts.Reset()
	m.Inbox.heap, m.Inbox.parcels, m.Outbox = m.Inbox.heap[:0], nil, m.Outbox[:0]
	m.abandonInstant()
}

// Tables returns every table of the partition.
func (m *Mailbox) Tables() []Stored { return m.stored }

// SetObserver sets the function that is told of every message and fact, or removes it. Call it between instants.
func (m *Mailbox) SetObserver(observer func(Note)) {
	m.Observer = observer
	m.abandonInstant()
}

// Rest gives up the memory that a burst of messages took. Call it between instants.
func (m *Mailbox) Rest() {
	m.queue.clear()
	m.instant.clear()
}

func (m *Mailbox) abandonInstant() {
	m.Rest()
	m.Cur, m.Carried, m.Depth, m.Busy, m.turns = Running{}, Nobody, 0, 0, 0
	if m.Observer != nil {
		m.Busy = 1
	}
}
