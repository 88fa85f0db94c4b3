package agents

import (
	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
)

// Choice says how a route chose the receiver of one message.
type Choice struct {
	Route *Route
	About mailbox.Entity
	// Winner is nil if `where` left nobody.
	Winner *Agent
	// Verdicts are on the candidates that `where` or `pick` looked at, in file order.
	Verdicts []Verdict
}

// Verdict is what `where` and `pick` made of one candidate.
type Verdict struct {
	Agent   *Agent
	LeftOut bool
	// Rank is its load, or the value of the pick's expression. It is None for any other pick.
	Rank mailbox.Value
}

// chooseInPublic is the route's Choose, which also tells the Witness. It works out nothing that Choose would not.
func (r *Runtime) chooseInPublic(route *Route, about mailbox.Entity) int {
	choice, plain, watched := &Choice{Route: route, About: about}, route.chooser, *route.chooser
	verdict := func(candidate int32) *Verdict {
		if n := len(choice.Verdicts); n == 0 || choice.Verdicts[n-1].Agent.ID != candidate {
			choice.Verdicts = append(choice.Verdicts, Verdict{Agent: r.tree.Agents[candidate], Rank: mailbox.None})
		}
		return &choice.Verdicts[len(choice.Verdicts)-1]
	}
	if plain.Where != nil {
		watched.Where = func(c entities.Solver) bool {
			stays := plain.Where(c)
			verdict(int32(c.Candidate().Float())).LeftOut = !stays
			return stays
		}
	}
	watched.Rank = func(c entities.Solver) float64 {
		rank := plain.Rank(c)
		verdict(int32(c.Candidate().Float())).Rank = mailbox.Number(rank)
		return rank
	}
	watched.Load = func(c entities.View, candidate int32) int64 {
		load := plain.Load(c, candidate)
		verdict(candidate).Rank = mailbox.Number(float64(load))
		return load
	}
	i := watched.Choose(r.Effector().Solver, about)
	if i >= 0 {
		choice.Winner = r.tree.Agents[plain.Candidates[i]]
	}
	r.Witness(choice)
	return i
}
