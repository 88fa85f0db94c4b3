package abasim_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"abasim.example/abasim"
	"abasim.example/abasim/agents"
	"abasim.example/abasim/assistants"
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
)

type sleeper struct {
	ID  uint64
	Run assistants.Run
}

// dormitory has three sleepers, who nap until each whole minute. At 30 seconds past each, a bell wakes the first,
// who naps on until the same time, and so from then on wakes last.
func dormitory(minutes int, folds bool) *abasim.Builder {
	b := newModel()
	b.Until = abasim.Time(minutes)*abasim.Minute + 1
	id := func(s *sleeper) uint64 { return s.ID }
	sleepers, hall, bed := entities.NewPermanent(b.Catalog, "sleeper", id, id), b.Root, b.Root.Agent("bed")
	hall.Setup(func(c entities.Effector) {
		for i := range uint64(3) {
			sleepers.New(c, sleeper{ID: i + 1})
		}
	})
	nap := bed.Timer("nap", "end")
	bed.Delegate("rest", nap).Light = true
	ring := bed.Rule("ring", func(m manager) next {
		m.BreakRun(nap, sleepers.Table(m.View)[1].Run, sleepers.At(1))
		return m.End()
	})
	bell := bed.Planner("bell", func(p assistants.Planner) next { return p.HoldFor(0.5) }, func(p assistants.Planner) next {
		p.Notice(ring, abasim.Nobody)
		p.Then(1)
		return p.HoldFor(1)
	})
	bed.Rule("init", start(bell))

	rest, lastThree := hall.Route("rest", bed), hall.Number("last_three", 0)
	note := func(c assistants.Action, e abasim.Entity, run assistants.Run) { sleepers.Edit(c, e).Run = run }
	d := &agents.Dispatcher{
		Advisor: hall.Advisor("clock", func(assistants.Advisor) mailbox.Value { return mailbox.None }), Action: "book",
		Decide: func(c assistants.Action) (*agents.Route, uint32) {
			c.Set(lastThree, abasim.Number(float64(uint64(c.Get(lastThree).Float())%100*10+c.ID(c.Subject()))))
			return rest, 60 * uint32(c.Now()/abasim.Minute+1)
		},
	}
	if folds {
		d.Folds, d.Renumbered = sleepers.Type, note
	}
	stay := hall.Rule("stay", func(m manager) next {
		note(m.Act("admit"), m.Subject(), m.Run())
		return m.Next()
	}, nil)
	stay.Light = true
	stay.AtStart(sleepers.Type)
	stay.Dispatch(1, d)
	return b
}

func TestFoldingTokensChangesNoResult(t *testing.T) {
	for _, minutes := range []int{1, 5, 70_000} { // the last has more breaks than a folded token has stamps
		plain, s := run(t, dormitory(minutes, false)), begin(t, dormitory(minutes, true))
		folded := finish(t, s)
		assert.Equal(t, []uint64{plain.Digest, plain.Messages}, []uint64{folded.Digest, folded.Messages})
		assert.Equal(t, 231.0, folded.Get("last_three.last"))
		assert.EqualValues(t, minutes, folded.Get("bed.nap.broken"))
		assert.EqualValues(t, 3*minutes, folded.Get("bed.nap.finished"))
	}
}

func TestAFoldedTokenNeedsNoRowAndCanStillBeSeen(t *testing.T) {
	s := begin(t, dormitory(5, true))
	finish(t, s)
	r := s.Partitions[0].Runtime()
	assert.Equal(t, 2, r.Tokens.Used(), "row 0 and the bell's")
	var seen []string
	for _, token := range r.ParkedTokens() {
		seen = append(seen, r.Programs[token.At].Name+" "+s.Partitions[0].View().Name(token.Subject))
	}
	assert.Equal(t, []string{"bell none", "nap sleeper 1", "nap sleeper 2", "nap sleeper 3"}, seen)
}

func TestFoldedTokensCanBeObservedAndRolledBack(t *testing.T) {
	whole := run(t, dormitory(9, false))
	s := begin(t, dormitory(9, true))
	p := s.Partitions[0]
	require.NoError(t, s.RunUntil(t.Context(), 100*abasim.Second))

	p.Runtime().StartJournal()
	mark, before := p.Runtime().Mark(), dump(p)
	require.NoError(t, p.RunUntil(t.Context(), 4*abasim.Minute))
	p.Rollback(mark)
	assert.Equal(t, before, dump(p))
	p.Runtime().StopJournal()

	holds := 0
	p.Observe(func(n mailbox.Note) {
		if n.Verb == mailbox.Hold && n.Name == "nap" {
			holds++
		}
	})
	require.NoError(t, s.RunUntil(t.Context(), 200*abasim.Second))
	assert.Equal(t, 2*3, holds)
	p.Observe(nil)
	assert.Equal(t, whole.Digest, finish(t, s).Digest)
	assert.Equal(t, 2, p.Runtime().Tokens.Used(), "they fold again")
}

func TestOnlyOneDispatcherOfAPartitionFoldsAndOnlyPermanentEntities(t *testing.T) {
	for want, folds := range map[string]func(*abasim.Builder) *entities.Type{
		"only one dispatcher that folds": func(b *abasim.Builder) *entities.Type { return b.Catalog.Types[0] },
		"which guest is not":             func(b *abasim.Builder) *entities.Type { return b.Type("guest") },
	} {
		b := dormitory(1, true)
		b.Root.Rule("other", nil).Dispatch(0, &agents.Dispatcher{Folds: folds(b)})
		_, err := b.Compile()
		assert.ErrorContains(t, err, want)
	}
}
