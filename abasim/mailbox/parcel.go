package mailbox

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"
)

// parcel is some envelopes from one partition to another, packed into a third of their space. When a tenth of a
// country sets out for work, they would otherwise take more memory than its people's holds.
type parcel struct {
	earliest Time
	from, to int32
	packed   []byte
}

const (
	parcelSize = 1024
	// longestHeader is the most that an envelope takes in a parcel, besides its cargo.
	longestHeader = 3*binary.MaxVarintLen64 + 5*binary.MaxVarintLen32
	// mostOpenParcels bounds the receivers of one mailbox's parcels. Envelopes to any others go to its outbox.
	mostOpenParcels = 16
)

// emptyParcels lets all partitions use the same memory, so that a day's traffic leaves no garbage.
var emptyParcels = sync.Pool{New: func() any { return new([parcelSize]byte) }}

func (p *parcel) add(e *Envelope) {
	p.earliest = min(p.earliest, e.At)
	for _, n := range [...]uint64{
		uint64(e.Sent), uint64(e.At - e.Sent), e.Number, uint64(e.Sender), uint64(e.Entry), uint64(e.Token), uint64(e.Verb), uint64(len(e.Cargo)),
	} {
		p.packed = binary.AppendUvarint(p.packed, n)
	}
	p.packed = append(p.packed, e.Cargo...)
}

// all yields the envelopes, whose cargo lies in the parcel's memory.
func (p *parcel) all(yield func(Envelope) bool) {
	for rest := p.packed; len(rest) > 0; {
		var n [8]uint64
		for i := range n {
			var size int
			n[i], size = binary.Uvarint(rest)
			rest = rest[size:]
		}
		e := Envelope{
			From: p.from, To: p.to, Sent: Time(n[0]), At: Time(n[0] + n[1]), Number: n[2],
			Sender: int32(n[3]), Entry: Position(n[4]), Token: uint32(n[5]), Verb: Verb(n[6]), Cargo: rest[:n[7]:n[7]],
		}
		if rest = rest[n[7]:]; !yield(e) {
			return
		}
	}
}

// pack puts an envelope in the open parcel for its receiver, and reports whether it could.
func (m *Mailbox) pack(e *Envelope) bool {
	i := slices.IndexFunc(m.openParcels, func(p parcel) bool { return p.to == e.To })
	if longestHeader+len(e.Cargo) > parcelSize || i < 0 && len(m.openParcels) == mostOpenParcels {
		return false
	}
	if i < 0 {
		i, m.openParcels = len(m.openParcels), append(m.openParcels, m.newParcel(e.To))
	} else if p := &m.openParcels[i]; len(p.packed)+longestHeader+len(e.Cargo) > parcelSize {
		m.parcels, *p = append(m.parcels, *p), m.newParcel(e.To)
	}
	m.openParcels[i].add(e)
	m.RecycleCargo(e.Cargo)
	return true
}

func (m *Mailbox) newParcel(to int32) parcel {
	return parcel{Never, m.Partition, to, emptyParcels.Get().(*[parcelSize]byte)[:0]}
}

// UseParcels lets a crowded mailbox put envelopes in parcels in place of its outbox, until DeliverParcels.
func (m *Mailbox) UseParcels() { m.usesParcels = m.Tokens.reserved || m.Folds.reserved }

// DeliverParcels hands the parcels to the inboxes of their partitions.
func (m *Mailbox) DeliverParcels(inboxOf func(partition int32) *Inbox) {
	m.parcels = append(m.parcels, m.openParcels...)
	for _, p := range m.parcels {
		in := inboxOf(p.to)
		i, _ := slices.BinarySearchFunc(in.parcels, p, func(a, b parcel) int { return cmp.Compare(a.earliest, b.earliest) })
		in.parcels = slices.Insert(in.parcels, i, p)
	}
	clear(m.parcels)
	m.parcels, m.openParcels, m.usesParcels = m.parcels[:0], m.openParcels[:0], false
}

// open unpacks the parcels whose earliest envelope arrives by a time.
func (in *Inbox) open(by Time) {
	for len(in.parcels) > 0 && in.parcels[0].earliest <= by {
		for e := range in.parcels[0].all {
			e.Cargo = append(in.spareCargo(), e.Cargo...)
			in.Add(e)
		}
		emptyParcels.Put((*[parcelSize]byte)(in.parcels[0].packed[:parcelSize]))
		in.parcels = slices.Delete(in.parcels, 0, 1)
	}
}

// unsorted returns the undelivered envelopes in a new slice, and changes nothing. Their cargo is good until the next run.
func (in *Inbox) unsorted() []Envelope {
	all := slices.Clone(in.heap)
	for i := range in.parcels {
		all = slices.AppendSeq(all, in.parcels[i].all)
	}
	return all
}
