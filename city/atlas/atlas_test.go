package atlas_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"abasim.example/abasim"
	"abasim.example/abasim/lab"
	"abasim.example/abasim/lab/labtest"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model"
	"abasim.example/city"
	"abasim.example/city/atlas"
)

type JSON = labtest.JSON

type scene struct {
	Messages uint64
	Map      lab.Map
	Outcome  struct{ Digest string }
}

func start(t testing.TB, people, days int) *labtest.Server {
	t.Helper()
	var registry model.Registry
	city.Register(&registry)
	set := []string{fmt.Sprint("people=", people), fmt.Sprint("days=", days)}
	if people < 30_000 {
		set = append(set, "districts=2")
	}
	return labtest.Start(t, lab.Options{
		Model: "city", Load: model.Options{Registry: &registry, Set: set}, Sceneries: []func(*model.Model) lab.Scenery{atlas.Of},
	})
}

func mapAt(s *labtest.Server, t abasim.Time, followed int) lab.Map {
	return labtest.Move[scene](s, JSON{"do": "to-time", "time": t, "view": JSON{"panels": []string{"map"}, "followed": followed}}).Map
}

func TestTheMapShowsTheDay(t *testing.T) {
	s := start(t, 1000, 2)
	counts := func(m lab.Map) map[string]int64 {
		drawn, counted := map[string]int64{}, map[string]int64{}
		for _, dot := range m.Dots {
			drawn[m.Looks[dot[1]].Name]++
		}
		for _, look := range m.Looks {
			if look.Count > 0 {
				counted[look.Name] = look.Count
			}
		}
		assert.Equal(t, counted, drawn, "in a small town everybody has a dot")
		return counted
	}
	night := mapAt(s, 3*abasim.Hour, 0)
	assert.Equal(t, "Monday", night.Title)
	assert.Len(t, night.Areas, 2)
	assert.Equal(t, map[string]int64{"Asleep": 1000}, counts(night))

	morning := mapAt(s, mailbox.Day+9*abasim.Hour+30*abasim.Minute, 0)
	assert.Equal(t, "Tuesday", morning.Title)
	assert.Greater(t, counts(morning)["At work"], int64(300))
	assert.Greater(t, counts(morning)["At school"], int64(50))

	const rush = 7*abasim.Hour + 55*abasim.Minute
	travellers := 0
	for _, dot := range mapAt(s, rush, 0).Dots {
		if arrives := abasim.Time(dot[4]) * abasim.Second; arrives > 0 {
			travellers++
			require.Greater(t, arrives, rush)
		}
	}
	assert.Greater(t, travellers, 50)
}

func TestEverySleeperHasAPendingHold(t *testing.T) {
	s := start(t, 8000, 1)
	order := JSON{"do": "to-time", "time": abasim.Hour, "view": JSON{"panels": []string{"mailbox"}}}
	due := labtest.Move[struct{ Mailbox struct{ DueCount int } }](s, order).Mailbox.DueCount
	assert.Equal(t, 8000+2, due, "and so has each district's calendar")
}

func TestALargeMapShowsASampleAndWhoeverIsFollowed(t *testing.T) {
	m := mapAt(start(t, 8000, 1), 0, 7)
	assert.Equal(t, 2, m.Every)
	require.Len(t, m.Dots, 4001)
	assert.Equal(t, int64(7), m.Dots[4000][0])
}

func TestADiaryAgreesWithTheMapAndChangesNothing(t *testing.T) {
	s := start(t, 300, 1)
	m := mapAt(s, 10*abasim.Hour, 0)
	var worker int64
	for _, dot := range m.Dots {
		if m.Looks[dot[1]].Name == "At work" {
			worker = dot[0]
		}
	}
	diary := labtest.Call[lab.Diary](s, "diary", JSON{"entity": fmt.Sprint("person ", worker)})
	assert.Contains(t, diary.Title, ", employed")
	var doings []string
	for _, entry := range diary.Entries {
		doings = append(doings, entry.What)
	}
	assert.Subset(t, doings, []string{"breakfast", "commute"})
	assert.Equal(t, []string{"sleep", "work"}, []string{doings[0], doings[len(doings)-1]})
	assert.Contains(t, s.Refusal("diary", JSON{"entity": "person 4000"}), "no person 4000")

	assert.Equal(t, labtest.Move[scene](start(t, 300, 1), JSON{"do": "play"}).Outcome, labtest.Move[scene](s, JSON{"do": "play"}).Outcome)
}

func TestOnlyPeopleHaveDiaries(t *testing.T) {
	var registry model.Registry
	city.Register(&registry)
	s := labtest.Start(t, lab.Options{
		Model: labtest.WriteModel(t, "import: city\nparams: {people: 300}\nentities: {tray: }\n"),
		Load:  model.Options{Registry: &registry}, Sceneries: []func(*model.Model) lab.Scenery{atlas.Of},
	})
	mapAt(s, abasim.Hour, 0)
	assert.NotEmpty(t, labtest.Call[lab.Diary](s, "diary", JSON{"entity": "person 3"}).Entries)
	assert.Empty(t, labtest.Call[lab.Diary](s, "diary", JSON{"entity": "tray 3"}))
}
