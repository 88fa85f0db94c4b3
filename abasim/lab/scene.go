package lab

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"abasim.example/abasim"
	"abasim.example/abasim/lab/player"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/outside"
	"abasim.example/abasim/report"
)

// workPerMove is how long one request may run the model. The page asks again for a move that takes longer.
const workPerMove = 120 * time.Millisecond

// order is something that the page wants done, and what it then wants to see.
type order struct {
	Do string `json:"do"`
	// Generation, if not 0, is the run that the order is meant for. Another run is only looked at.
	Generation int `json:"generation"`
	// Messages and Time say where to go, or how far to play. In playing, 0 sets no bound.
	Messages   uint64            `json:"messages"`
	Time       abasim.Time       `json:"time"`
	Text       string            `json:"text"`
	Breakpoint player.Breakpoint `json:"breakpoint"`
	Advisor    player.Advisor    `json:"advisor"`
	Notice     outside.Input     `json:"notice"`
	View       view              `json:"view"`
}

// view is what the page is showing.
type view struct {
	folding
	// Panels names those that are on view. Some parts of a scene are worked out only for their panel.
	Panels []string `json:"panels"`
	Curves []int    `json:"curves"`
	// Followed is the id of an entity that the map must show, or 0.
	Followed uint64 `json:"followed"`
}

func (v *view) shows(panel string) bool { return slices.Contains(v.Panels, panel) }

// scene is a run as it stands.
type scene struct {
	Generation int                `json:"generation"`
	Messages   uint64             `json:"messages"`
	Clock      abasim.Time        `json:"clock"`
	Began      abasim.Time        `json:"began"`
	Moving     bool               `json:"moving"`
	Failure    *diag.Diagnostic   `json:"failure"`
	Hit        *player.Breakpoint `json:"hit"`
	Question   *player.Question   `json:"question"`
	UpNext     *event             `json:"upNext"`
	// Events are the latest, oldest first.
	Events []event `json:"events"`
	Cards  []*card `json:"cards"`
	// InSystem counts the entities of each type.
	InSystem    []int64             `json:"inSystem"`
	Curves      []curve             `json:"curves"`
	Breakpoints []player.Breakpoint `json:"breakpoints"`
	// Outcome is nil until the run has ended.
	Outcome *outcome `json:"outcome"`

	Mailbox  *mailboxView     `json:"mailbox,omitempty"`
	Map      *Map             `json:"map,omitempty"`
	Advisors []player.Advisor `json:"advisors,omitempty"`
	Script   *player.Script   `json:"script,omitempty"`
}

type curve struct {
	Name string `json:"name"`
	// Points are a time, a value, and 1 if the value then changes gradually.
	Points [][3]report.Nullable `json:"points"`
}

func (l *Lab) move(_ context.Context, o order) (*scene, error) {
	if o.Generation != 0 && o.Generation != l.generation {
		o.Do = "look"
	}
	if err := l.obey(&o); err != nil {
		return nil, err
	}
	if o.Do != "look" {
		l.outcome = nil
		l.player.Work(workPerMove)
	}
	return l.scene(&o.View), nil
}

func (l *Lab) obey(o *order) error {
	p := l.player
	switch at := p.Status().Messages; o.Do {
	case "look", "continue":
	case "pause":
		p.Pause()
	case "step":
		p.ToMessage(at + 1)
	case "back":
		p.ToMessage(max(at, 1) - 1)
	case "next-instant":
		p.NextInstant()
	case "previous-instant":
		p.PreviousInstant()
	case "to-message":
		p.ToMessage(o.Messages)
	case "to-time":
		p.ToTime(max(o.Time, 0))
	case "play":
		p.Play(orElse(o.Messages, math.MaxUint64), orElse(o.Time, abasim.Never))
	case "add-breakpoint":
		return p.AddBreakpoint(o.Breakpoint)
	case "remove-breakpoint":
		p.RemoveBreakpoint(o.Breakpoint)
	case "set-human":
		return p.SetHuman(o.Advisor)
	case "answer":
		return p.Answer(o.Text)
	case "send":
		return p.Send(o.Notice)
	case "forget-inputs":
		p.Forget()
	case "load-inputs":
		return p.Load([]byte(o.Text))
	default:
		return fmt.Errorf("the lab cannot %q", o.Do)
	}
	return nil
}

func orElse[T uint64 | abasim.Time](bound, none T) T {
	if bound > 0 {
		return bound
	}
	return none
}

func (l *Lab) scene(v *view) *scene {
	const mostEvents = 80
	p := l.player
	status := p.Status()
	s := &scene{
		Generation: l.generation, Messages: status.Messages, Clock: status.Clock, Began: status.Began, Moving: status.Moving,
		Hit: status.Hit, Question: status.Question, Breakpoints: p.Breakpoints(), Events: []event{},
		Cards: l.stage.cards(p, &v.folding), Curves: curvesOf(p, v.Curves), InSystem: inSystem(p.Simulation()),
	}
	for e := range p.History.Backward() {
		if len(s.Events) >= mostEvents {
			break
		}
		if e.Choice == nil {
			s.Events = append(s.Events, l.eventOf(e))
		}
	}
	slices.Reverse(s.Events)
	if status.UpNext != nil {
		s.UpNext = new(l.eventOf(status.UpNext))
	}
	if status.Ended && l.outcome == nil {
		l.outcome, status.Failure = outcomeOf(p)
	}
	s.Outcome, s.Failure = l.outcome, diagnosticOf(status.Failure)
	if v.shows("mailbox") {
		s.Mailbox = l.mailbox()
	}
	if v.shows("map") && l.scenery != nil {
		s.Map = l.scenery.Map(p.Simulation(), status.Clock, v.Followed)
	}
	if v.shows("part") {
		s.Advisors, s.Script = p.Advisors(), new(p.Script())
	}
	return s
}

func inSystem(sim *abasim.Simulation) []int64 {
	counts := make([]int64, len(sim.Model.Catalog.Types))
	for i, t := range sim.Model.Catalog.Types {
		for _, p := range sim.Partitions {
			counts[i] += p.View().Created(t) - p.View().Ended(t)
		}
	}
	return counts
}

func diagnosticOf(err error) *diag.Diagnostic {
	if failure, ok := errors.AsType[*abasim.RunError](err); ok {
		return &diag.Diagnostic{Pos: diag.Pos(failure.Source), Message: failure.Text + " (" + failure.Circumstances() + ")"}
	} else if err != nil {
		return &diag.Diagnostic{Message: err.Error()}
	}
	return nil
}

func curvesOf(p *player.Player, wanted []int) []curve {
	curves, samples := []curve{}, append(slices.Clip(p.Curves.Samples), p.Present())
	for _, i := range wanted {
		if i < 0 || i >= len(p.Curves.Names) || len(curves) == len(p.Curves.Names) {
			continue
		}
		c := curve{Name: p.Curves.Names[i]}
		for _, s := range samples {
			point := [3]report.Nullable{report.Nullable(s.At), report.Nullable(s.Values[i])}
			if s.Flowing && i < p.Curves.Variables {
				point[2] = 1
			}
			c.Points = append(c.Points, point)
		}
		curves = append(curves, c)
	}
	return curves
}
