package lab

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"abasim.example/abasim"
	"abasim.example/abasim/agents"
	"abasim.example/abasim/goldenpages"
	"abasim.example/abasim/lab/player"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/report"
)

// topic is what the page asks about: a message by its number, an entity or an agent.
type topic struct {
	Message uint64 `json:"message"`
	Entity  string `json:"entity"`
	Agent   string `json:"agent"`
}

type sequence struct {
	Events []event `json:"events"`
	// Earlier counts the events of an entity's life that are left out.
	Earlier int `json:"earlier"`
}

func (l *Lab) sequence(ctx context.Context, t topic) (sequence, error) {
	const mostOfTraffic, mostOfLife = 40, 1500
	s := sequence{Events: []event{}}
	events, err := l.player.Traffic(t.Agent, mostOfTraffic)
	if t.Entity != "" {
		var who player.Entity
		if who, err = l.player.ParseEntity(t.Entity); err != nil {
			return s, err
		}
		events, s.Earlier, err = l.player.Life(ctx, who, mostOfLife)
	}
	for i := range events {
		s.Events = append(s.Events, l.eventOf(&events[i]))
	}
	return s, err
}

// routing says how a message found its receiver.
type routing struct {
	Event event `json:"event"`
	// Trail is the golden pages' search, and empty for a message that needed none.
	Trail      []string    `json:"trail"`
	Candidates []candidate `json:"candidates"`
	// Others counts the candidates that are not listed.
	Others int    `json:"others"`
	Reason string `json:"reason"`
}

type candidate struct {
	Agent   string `json:"agent"`
	Won     bool   `json:"won"`
	Verdict string `json:"verdict"`
}

func (l *Lab) routing(ctx context.Context, t topic) (*routing, error) {
	const mostCandidates = 12
	found, err := l.player.Routing(ctx, t.Message)
	if err != nil {
		return nil, err
	}
	r := &routing{Event: l.eventOf(&found.Event)}
	if found.Route == nil {
		return r, nil
	}
	search := found.Route.Explain()
	r.Trail, r.Reason = search.Trail, reasonFor(search)
	for i, a := range search.Candidates {
		if won := a.ID == found.Event.To.Agent; i < mostCandidates || won {
			r.Candidates = append(r.Candidates, candidate{a.Title(), won, verdictOn(a, found.Choice, search.Pick)})
		} else {
			r.Others++
		}
	}
	return r, nil
}

func reasonFor(search agents.Explanation) string {
	among := "the candidates"
	if search.Filtered {
		among = "those that `where` left"
	}
	if len(search.Candidates) == 1 {
		return "It was the only candidate."
	}
	return strings.ReplaceAll(map[goldenpages.Pick]string{
		goldenpages.First:       "`pick: first` takes the first of % in file order.",
		goldenpages.RoundRobin:  "`pick: round-robin` goes through % in turn, and it was this one's turn.",
		goldenpages.Random:      "`pick: random` drew it from %.",
		goldenpages.LeastLoaded: "`pick: least-loaded` takes the least load among %. A tie goes to file order.",
		goldenpages.All:         "`pick: all` sends a copy to each of %.",
		goldenpages.Smallest:    "Its `pick` expression has the smallest value among %. A tie goes to file order.",
	}[search.Pick], "%", among)
}

func verdictOn(a *agents.Agent, choice *agents.Choice, pick goldenpages.Pick) string {
	if choice == nil {
		return ""
	}
	i := slices.IndexFunc(choice.Verdicts, func(v agents.Verdict) bool { return v.Agent == a })
	switch {
	case i < 0 && pick == goldenpages.LeastLoaded:
		return "not asked, as no load is below 0"
	case i < 0:
		return ""
	case choice.Verdicts[i].LeftOut:
		return "left out by where"
	case choice.Verdicts[i].Rank == abasim.None:
		return "passed where"
	case pick == goldenpages.LeastLoaded:
		return "load " + report.Number(choice.Verdicts[i].Rank.Float())
	}
	return "value " + report.Number(choice.Verdicts[i].Rank.Float())
}

// stretch is a span of time, cut off at the present if it is Open.
type stretch struct {
	From abasim.Time `json:"from"`
	To   abasim.Time `json:"to"`
	Open bool        `json:"open"`
}

type wait struct {
	stretch
	Queue   string   `json:"queue"`
	InStore bool     `json:"inStore"`
	Outcome string   `json:"outcome"`
	Holders []holder `json:"holders"`
	Others  int      `json:"others"`
	diag.Pos
}

type holder struct {
	stretch
	Who   string `json:"who"`
	By    party  `json:"by"`
	Units int    `json:"units"`
}

func (l *Lab) waits(ctx context.Context, t topic) ([]wait, error) {
	const mostWaits = 20
	who, err := l.player.ParseEntity(t.Entity)
	if err != nil {
		return nil, err
	}
	found, err := l.player.Waits(ctx, who, mostWaits)
	if err == nil && len(found) == 0 {
		err = l.unseen(ctx, who)
	}
	now := l.player.Status().Clock
	cut := func(s player.Span) stretch { return stretch{s.From, min(s.To, now), s.To == abasim.Never} }
	waits := []wait{}
	for _, w := range found {
		out := wait{cut(w.Span), w.Line, w.InStore, w.Outcome, []holder{}, w.Others, diag.Pos(w.Source)}
		for _, h := range w.Holders {
			// One that got or gave up its units just as the wait ended or began did not cause it.
			if w.From == w.To || h.To > w.From && h.From < w.To {
				out.Holders = append(out.Holders, holder{cut(h.Span), h.Who.String(), l.partyOf(h.By), h.Units})
			}
		}
		waits = append(waits, out)
	}
	return waits, err
}

// unseen is the error for an entity that has had no part in the run, or else nil. A daemon's copy cannot know.
func (l *Lab) unseen(ctx context.Context, who player.Entity) error {
	if l.player.Status().Began > 0 {
		return nil
	}
	life, _, err := l.player.Life(ctx, who, 1)
	if err == nil && len(life) == 0 {
		err = fmt.Errorf("%v has had no part in the run so far", who)
	}
	return err
}

func (l *Lab) diary(ctx context.Context, t topic) (*Diary, error) {
	if l.scenery == nil {
		return nil, errors.New("this model keeps no diaries")
	}
	who, err := l.player.ParseEntity(t.Entity)
	if err != nil {
		return nil, err
	}
	now := l.player.Status().Clock
	if who.Type.Name != l.scenery.Map(l.player.Simulation(), now, 0).Entity {
		return new(Diary), nil
	}
	return l.scenery.Diary(who.ID, func(prepare func(*abasim.Simulation), pause func()) (*abasim.Simulation, error) {
		return l.player.Rerun(ctx, now+1, prepare, pause)
	})
}
