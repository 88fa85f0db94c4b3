package mailbox

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParcelsChangeNoEnvelopeAndNoOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var inboxes [3]Inbox
	var want [3][]Envelope
	for from := range int32(3) {
		m := &Mailbox{Partition: from}
		m.Tokens.Reserve(1)
		m.UseParcels()
		for number := range uint64(300) {
			m.Now += Time(random.IntN(2)) * Second
			delay := Time(1+random.IntN(100)) * Second
			e := Envelope{To: random.Int32N(3), Sender: random.Int32(), Entry: Position(random.Uint32()), Token: random.Uint32(), Verb: Response}
			e.Cargo = append(m.SpareCargo(), slices.Repeat([]byte{byte(number)}, 1+random.IntN(200))...)
			if number%100 == 0 {
				e.Cargo = make([]byte, parcelSize)
			}
			sent := e
			sent.From, sent.Sent, sent.At, sent.Number, sent.Cargo = from, m.Now, m.Now+delay, number, slices.Clone(e.Cargo)
			want[e.To] = append(want[e.To], sent)
			m.Dispatch(e, delay)
		}
		m.DeliverParcels(func(to int32) *Inbox { return &inboxes[to] })
		require.Len(t, m.Outbox, 3, "those too large for a parcel")
		for _, e := range m.Outbox {
			inboxes[e.To].Add(e)
		}
	}
	for to := range inboxes {
		in := &inboxes[to]
		slices.SortFunc(want[to], func(a, b Envelope) int { return a.Compare(&b) })
		assert.Equal(t, want[to], in.Sorted())
		for _, e := range want[to] {
			require.Equal(t, e.At, in.Next())
			require.Equal(t, e, in.Take())
		}
		assert.Equal(t, Never, in.Next())
	}
}
