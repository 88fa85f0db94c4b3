package lab_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"abasim.example/abasim"
	"abasim.example/abasim/lab/labtest"
)

func TestTheMailboxShowsWhatWaits(t *testing.T) {
	s, _ := start(t, strings.Replace(shop(t), "using: barber", "using: barber\n              timeout: 17\n              else:", 1))
	type step struct {
		Agent, Name string
		Line        int
	}
	box := labtest.Move[struct {
		Mailbox struct {
			Due []struct {
				At          abasim.Time
				Kind, About string
				Step        step
			}
			Parked []struct {
				Step   step
				Tokens int
			}
			Lines []struct {
				Path   string
				Length int
			}
			Machines []struct{ Counts []int }
		}
	}](s, toMinute(42, JSON{"panels": []string{"mailbox"}})).Mailbox

	var due []string
	for _, d := range box.Due {
		due = append(due, fmt.Sprint(int(d.At/abasim.Minute), " ", d.Kind, " ", d.Step.Name, " ", d.About))
	}
	assert.Equal(t, []string{"50 hold arrivals ", "55 hold cut customer 3", "57 timeout haircut customer 4"}, due)
	parked := map[step]int{}
	for _, p := range box.Parked {
		parked[p.Step] = p.Tokens
	}
	assert.Equal(t, 2, parked[step{"salon", "haircut", 20}])
	assert.Equal(t, "[{salon.barber 1}]", fmt.Sprint(box.Lines))
	assert.Equal(t, "[{[1 0]}]", fmt.Sprint(box.Machines))
}

func TestBrokenHoldsAreNotPending(t *testing.T) {
	s, _ := start(t, `
manager:
  init:
    - repeat:
        - {start: short, wait: false}
        - {start: long, wait: false}
      times: 100
    - start: pause
    - break: long
processes: {pause: 1, short: 10, long: 20}
`)
	box := labtest.Move[struct{ Mailbox struct{ DueCount int } }](s, toMinute(2, JSON{"panels": []string{"mailbox"}})).Mailbox
	assert.Equal(t, 100, box.DueCount)
}

func TestLargeHierarchiesFold(t *testing.T) {
	s, _ := start(t, "agents:\n  region:\n    count: 500\n    agents:\n      a: {}\n      b: {}\n      c: {}\n")
	cards := func(view JSON) string {
		return fmt.Sprint(labtest.Move[scene](s, JSON{"do": "look", "view": view}).Cards)
	}
	assert.Equal(t, "[{ 0 0} {region[0] 500 3}]", cards(JSON{"columns": 2}))
	assert.Equal(t, "[{ 0 0} {region[7] 500 0} {region[7].a 0 0} {region[7].b 0 0} {region[7].c 0 0}]", cards(JSON{"columns": 3, "copies": JSON{"region": 7}}))
	assert.Equal(t, "[{ 0 0} {region[499] 500 3}]", cards(JSON{"columns": 3, "copies": JSON{"region": 900}, "unfolded": JSON{"region": false}}))
}

func TestCopiesStackBeforeTheirBossFolds(t *testing.T) {
	s, _ := start(t, "agents:\n  door: {}\n  hall:\n    agents:\n      lane: {count: 3}\n      desk: {}\n")
	for columns, want := range map[int]string{
		5: "[{ 0 0} {door 0 0} {hall 0 0} {hall.lane[0] 0 0} {hall.lane[1] 0 0} {hall.lane[2] 0 0} {hall.desk 0 0}]",
		4: "[{ 0 0} {door 0 0} {hall 0 0} {hall.lane[0] 3 0} {hall.desk 0 0}]",
		2: "[{ 0 0} {door 0 0} {hall 0 4}]",
	} {
		assert.Equal(t, want, fmt.Sprint(labtest.Move[scene](s, JSON{"do": "look", "view": JSON{"columns": columns}}).Cards))
	}
}

func TestAnOrderForAnEarlierRunMovesNothing(t *testing.T) {
	s, _ := start(t, shop(t))
	generation := func() int { return labtest.Call[struct{ Generation int }](s, "model", JSON{}).Generation }
	earlier := generation()
	labtest.Call[checked](s, "run", JSON{})
	assert.Zero(t, labtest.Move[scene](s, JSON{"do": "step", "generation": earlier}).Messages)
	assert.Equal(t, uint64(1), labtest.Move[scene](s, JSON{"do": "step", "generation": generation()}).Messages)
}

func TestWhyAProviderWon(t *testing.T) {
	s, _ := start(t, strings.Replace(shop(t), "haircut: salon", "haircut: {to: [salon, rival], pick: least-loaded}", 1))
	var request event
	for _, e := range labtest.Move[scene](s, toMinute(20, nil)).Events {
		if e.Verb == "request" {
			request = e
		}
	}
	why := labtest.Call[struct {
		Trail      []string
		Reason     string
		Candidates []struct {
			Agent, Verdict string
			Won            bool
		}
	}](s, "routing", JSON{"message": request.Number})
	require.NotEmpty(t, why.Trail)
	assert.Contains(t, why.Trail[len(why.Trail)-1], "golden pages of shop")
	assert.Contains(t, why.Reason, "least load")
	assert.Equal(t, "[{salon load 1 false} {rival load 0 true}]", fmt.Sprint(why.Candidates))
	assert.Contains(t, s.Refusal("routing", JSON{"message": 999}), "has not been delivered")
}

func TestALargeModelShowsItsResultsAndTotalsFirst(t *testing.T) {
	s, _ := start(t, `
agents:
  desk: {count: 200, manager: {init: [{start: work}]}, processes: {work: index}}
  last: {manager: {init: [{count: seen}]}}
results: {jobs: desk.work.finished}
`)
	type figure struct{ Name, Value string }
	outcome := labtest.Move[struct {
		Outcome struct {
			Figures []figure
			LeftOut int
		}
	}](s, JSON{"do": "play"}).Outcome
	require.Len(t, outcome.Figures, 3000)
	assert.Equal(t, figure{"jobs", "200"}, outcome.Figures[0])
	assert.Contains(t, outcome.Figures, figure{"last.seen", "1"})
	assert.Positive(t, outcome.LeftOut)
	assert.Nil(t, labtest.Move[scene](s, JSON{"do": "back"}).Outcome)
}
