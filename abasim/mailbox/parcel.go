package mailbox

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// parcel is some envelopes from one partition to another, packed into a third of their space. When a tenth of a
// country sets out for work, they would otherwise take more memory than its people's holds.
type parcel struct {
	earliest Time
	from, to int32
	packed   []byte
}

// A mailbox packs its outbox whenever it has this many envelopes, unless they go to too many partitions.
const parcelBatch, parcelReceivers = 64, 8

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

// packOutbox moves the outbox into a parcel for each receiver.
func (m *Mailbox) packOutbox() {
	receivers := make([]int32, 0, parcelReceivers)
	for i := range m.Outbox {
		if to := m.Outbox[i].To; !slices.Contains(receivers, to) {
			if len(receivers) == parcelReceivers {
				return
			}
			receivers = append(receivers, to)
		}
	}
	for _, to := range receivers {
		p := parcel{Never, m.Partition, to, m.packing[:0]}
		for i := range m.Outbox {
			if e := &m.Outbox[i]; e.To == to {
				p.add(e)
				m.RecycleCargo(e.Cargo)
			}
		}
		m.packing, p.packed = p.packed, slices.Clone(p.packed)
		m.parcels = append(m.parcels, p)
	}
	clear(m.Outbox)
	m.Outbox = m.Outbox[:0]
}

// UseParcels lets a crowded mailbox put envelopes in parcels in place of its outbox, until DeliverParcels.
func (m *Mailbox) UseParcels() { m.usesParcels = m.Tokens.reserved || m.Folds.reserved }

// DeliverParcels hands the parcels to the inboxes of their partitions.
func (m *Mailbox) DeliverParcels(inboxOf func(partition int32) *Inbox) {
	for _, p := range m.parcels {
		in := inboxOf(p.to)
		i, _ := slices.BinarySearchFunc(in.parcels, p, func(a, b parcel) int { return cmp.Compare(a.earliest, b.earliest) })
		in.parcels = slices.Insert(in.parcels, i, p)
	}
	clear(m.parcels)
	m.parcels, m.usesParcels = m.parcels[:0], false
}

// open unpacks the parcels whose earliest envelope arrives by a time.
func (in *Inbox) open(by Time) {
	for ; len(in.parcels) > 0 && in.parcels[0].earliest <= by; in.parcels = in.parcels[1:] {
		for e := range in.parcels[0].all {
			in.Add(e)
		}
		in.parcels[0] = parcel{}
	}
}

// unsorted returns the undelivered envelopes in a new slice, and changes nothing.
func (in *Inbox) unsorted() []Envelope {
	all := slices.Clone(in.heap)
	for i := range in.parcels {
		all = slices.AppendSeq(all, in.parcels[i].all)
	}
	return all
}
