package mailbox

import (
	"cmp"
	"slices"
)

// Envelope is a message between two partitions. It is plain data, and is not changed once sent.
type Envelope struct {
	At, Sent Time     // when it arrives and when it left
	Number   uint64   // its rank among all that its partition sent
	Serial   uint64   // Time Warp's tag, which unlike Number is not used again after a rollback
	From, To int32    // partitions
	Sender   int32    // the agent
	Entry    Position // of the receiving rule or, in a response, within the rule that responds
	Token    uint32   // the requester's; 0 in a notice
	Verb     Verb
	Cargo    []byte // the subject and the values
}

// Compare orders envelopes as they are delivered: by time, then sending partition, then order of sending.
func (e *Envelope) Compare(other *Envelope) int {
	if e.At != other.At {
		return cmp.Compare(e.At, other.At)
	}
	return cmp.Or(cmp.Compare(e.From, other.From), cmp.Compare(e.Number, other.Number))
}

// Inbox holds the envelopes that have reached a partition and are not yet delivered. A rollback brings back those
// that were delivered since; it does not undo Add and Withdraw.
type Inbox struct {
	heap      []Envelope
	parcels   []parcel        // by their earliest envelopes
	spares    history[[]byte] // for cargo
	journal   *Journal
	delivered history[Envelope]
}

// Next returns the time of the earliest envelope, or Never.
func (in *Inbox) Next() Time {
	next := Never
	if len(in.heap) > 0 {
		next = in.heap[0].At
	}
	if len(in.parcels) > 0 {
		next = min(next, in.parcels[0].earliest)
	}
	return next
}

// Add files an envelope. Its time must lie after the last instant that the partition has begun.
func (in *Inbox) Add(e Envelope) {
	in.heap = append(in.heap, e)
	in.rise(len(in.heap) - 1)
}

// Take removes the earliest envelope, to deliver it.
func (in *Inbox) Take() Envelope {
	in.open(in.Next())
	e := in.removeAt(0)
	if in.journal != nil {
		in.delivered.push(e)
		in.journal.note(in)
	}
	return e
}

// Withdraw removes the undelivered envelopes of which unsent says so.
func (in *Inbox) Withdraw(unsent func(Envelope) bool) {
	in.open(Never)
	in.heap = slices.DeleteFunc(in.heap, unsent)
	for i := range in.heap {
		in.rise(i)
	}
}

// Sorted returns the undelivered envelopes in order.
func (in *Inbox) Sorted() []Envelope {
	return slices.SortedFunc(slices.Values(in.unsorted()), func(a, b Envelope) int { return a.Compare(&b) })
}

// container/heap would box every envelope.
func (in *Inbox) removeAt(i int) Envelope {
	last := len(in.heap) - 1
	e := in.heap[i]
	in.heap[i], in.heap[last] = in.heap[last], Envelope{}
	if in.heap = in.heap[:last]; i < last {
		in.rise(in.sink(i))
	}
	return e
}

func (in *Inbox) rise(i int) {
	for h := in.heap; i > 0 && h[i].Compare(&h[(i-1)/2]) < 0; i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
	}
}

// sink moves an envelope down to a leaf, from where it can rise to its place.
func (in *Inbox) sink(i int) int {
	h := in.heap
	e := h[i]
	for child := 2*i + 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && h[child+1].Compare(&h[child]) < 0 {
			child++
		}
		h[i] = h[child]
	}
	h[i] = e
	return i
}

func (in *Inbox) attach(j *Journal) {
	in.journal = j
	in.delivered.clear()
}

func (in *Inbox) undoLatest()   { in.Add(in.delivered.pop()) }
func (in *Inbox) forgetOldest() { in.delivered.shift() }

// Dispatch numbers an envelope, counts it as a message and puts it in the outbox.
func (m *Mailbox) Dispatch(e Envelope, delay Time) {
	m.Messages++
	if delay >= Horizon-m.Now {
		return
	}
	e.At, e.Sent, e.From, e.Number = m.Now+delay, m.Now, m.Partition, m.Dispatched
	m.Dispatched++
	if !m.usesParcels || !m.pack(&e) {
		m.Outbox = append(m.Outbox, e)
	}
}

const leastCargo = 80

// SpareCargo returns an empty buffer for an envelope's cargo.
func (m *Mailbox) SpareCargo() []byte { return m.Inbox.spareCargo() }

func (in *Inbox) spareCargo() []byte {
	if in.spares.len() == 0 {
		return make([]byte, 0, leastCargo)
	}
	return in.spares.pop()[:0]
}

// RecycleCargo takes the buffer of a delivered envelope for a later one.
func (m *Mailbox) RecycleCargo(cargo []byte) {
	const mostSpares = 256
	if m.journal == nil && m.Inbox.spares.len() < mostSpares && cap(cargo) >= leastCargo {
		m.Inbox.spares.push(cargo)
	}
}
