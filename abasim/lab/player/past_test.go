package player_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"abasim.example/abasim"
	"abasim.example/abasim/lab/player"
)

func describe(w *player.Wait) string {
	span := func(s player.Span) string {
		if s.To == abasim.Never {
			return fmt.Sprintf("%d-", s.From/minute)
		}
		return fmt.Sprintf("%d-%d", s.From/minute, s.To/minute)
	}
	text := fmt.Sprint(w.Line, " ", span(w.Span), " ", w.Outcome)
	for _, h := range w.Holders {
		text += fmt.Sprint(", ", h.Who, " ", span(h.Span))
	}
	return text
}

func waitsOf(t *testing.T, p *player.Player, name string) (all []string) {
	t.Helper()
	waits, err := p.Waits(t.Context(), entity(t, p, name), 10)
	require.NoError(t, err)
	for _, w := range waits {
		all = append(all, describe(w))
	}
	return all
}

func TestAWaitNamesThoseWhoHeldTheResource(t *testing.T) {
	p := open(t, shop)
	toTime(p, 56*minute)
	assert.Empty(t, waitsOf(t, p, "customer 1"))
	assert.Equal(t, []string{"shop.barber 20-25 granted, customer 1 10-25"}, waitsOf(t, p, "customer 2"))
	assert.Equal(t, []string{"shop.barber 50- waiting, customer 3 40-55, customer 4 55-"}, waitsOf(t, p, "customer 5"))
}

func TestAWaitCanTimeOut(t *testing.T) {
	p := open(t, strings.Replace(shop, "using: barber", "using: barber\n              timeout: 3\n              else:", 1))
	toTime(p, 29*minute)
	assert.Equal(t, []string{"shop.barber 20-23 timed out, customer 1 10-25"}, waitsOf(t, p, "customer 2"))
}

func TestPreemptedWorkWaitsAgain(t *testing.T) {
	const yaml = `
entities: {customer: }
resources: {barber: 1}
processes: {cut: 10}
manager:
  init:
    - {notice: come, to: self, new: customer}
    - {notice: come, to: self, new: customer, after: 4}
  come:
    - {start: cut, using: barber, priority: customer.id, preempt: true}
`
	p := open(t, yaml)
	toTime(p, 19*minute)
	assert.Equal(t, []string{"barber 4-14 granted, customer 2 4-14"}, waitsOf(t, p, "customer 1"))

	p = open(t, strings.Replace(yaml, "  come:", "    - {notice: leave, to: self, after: 6}\n  leave: [{break: cut}]\n  come:", 1))
	toTime(p, 19*minute)
	assert.Regexp(t, "^barber 4-6 broken", waitsOf(t, p, "customer 1")[0])
}

func TestThePastOutlivesTheHistory(t *testing.T) {
	p := open(t, strings.Replace(shop, "until: 60", "until: 60000", 1))
	toTime(p, 59000*minute)
	for oldest := range p.History.All() {
		require.Greater(t, oldest.At, 100*minute)
		break
	}
	assert.Equal(t, []string{"shop.barber 20-25 granted, customer 1 10-25"}, waitsOf(t, p, "customer 2"))

	events, earlier, err := p.Life(t.Context(), entity(t, p, "customer 2"), 100)
	require.NoError(t, err)
	var verbs []string
	for _, e := range events {
		verbs = append(verbs, e.Verb.String())
	}
	assert.Zero(t, earlier)
	assert.Equal(t, "created notice request execute queued granted start hold released finish response ended", strings.Join(verbs, " "))

	routing, err := p.Routing(t.Context(), events[2].Number)
	require.NoError(t, err)
	assert.Equal(t, "shop", routing.Route.Explain().Candidates[0].Path)
	assert.Equal(t, 59000*minute, p.Status().Clock, "asking moves nothing")
}

func TestCurvesFollowTheRunBackAndStayBounded(t *testing.T) {
	p := open(t, strings.Replace(shop, "until: 60", "until: 60000", 1))
	toTime(p, 59000*minute)
	assert.LessOrEqual(t, len(p.Curves.Samples), 1000)
	assert.Equal(t, []string{"shop.tips", "shop.barber.waiting", "shop.cut.running"}, p.Curves.Names)
	toTime(p, 52*minute)
	assert.Equal(t, []float64{0, 2, 1}, p.Present().Values)
	assert.LessOrEqual(t, p.Curves.Samples[len(p.Curves.Samples)-1].At, 52*minute)
}
