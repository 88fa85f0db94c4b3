package expr

import (
	"errors"
	"fmt"

	"abasim.example/abasim/entities"
	"abasim.example/abasim/entities/random"
	"abasim.example/abasim/mailbox"
)

// numberRoom holds a short list of numbers on the stack.
type numberRoom [16]float64

// picker picks one of n options.
type picker struct {
	tree  *Tree
	place *entities.Place
	// weights is nil if the options are equally likely.
	weights *listView
	// known is the choice of a constant number of constant weights, if that number is above 0.
	known random.Choice
	count int
}

func (p *picker) check(options, weights int) {
	if options == 0 {
		check(p.tree, errors.New("`choice` has nothing to choose from"))
	} else if options != weights {
		check(p.tree, fmt.Errorf("`choice` needs a weight for each value, but got %d values and %d weights", options, weights))
	}
}

func (p *picker) pick(e Env, n int) int {
	switch {
	case p.count > 0:
		if n != p.count {
			p.check(n, p.count)
		}
		return p.known.Pick(e.Bits(p.place))
	case p.weights == nil:
		p.check(n, n)
		return int(random.Below(e.Bits(p.place), uint32(n)))
	}
	var room numberRoom
	weights := p.weights.numbers(e, room[:0])
	p.check(n, len(weights))
	choice, err := random.NewChoice(weights)
	check(p.tree, err)
	return choice.Pick(e.Bits(p.place))
}

// prepare checks what is known of the weights and of the number of options, which is negative if unknown.
func (p *picker) prepare(options int) {
	count := options
	if p.weights != nil && p.weights.known != nil {
		var err error
		count = len(p.weights.known)
		p.known, err = random.NewChoice(p.weights.numbers(noEnv, nil))
		check(p.tree, err)
		p.count = count
	}
	if options >= 0 {
		p.check(options, count)
	}
}

func (c compilation) choice(t *Tree) *Expr {
	p := &picker{tree: t, place: c.scope.Place()}
	var values *Expr
	if written := t.Args[0]; written.Form == ListOf {
		values = c.options(written)
	} else {
		values = c.operand(written, List)
	}
	args := []*Expr{values}
	if len(t.Args) > 1 {
		args = append(args, c.operand(t.Args[1], ListType(Number)))
		p.weights = args[1].view()
	}
	list, count := values.view(), -1
	value := func(e Env) mailbox.Value {
		var room listRoom
		items := list.gather(e, &room)
		return items[p.pick(e, len(items))]
	}
	if known := list.known; known != nil {
		count, value = len(known), func(e Env) mailbox.Value { return known[p.pick(e, len(known))] }
	} else if items := list.items; items != nil {
		count, value = len(items), func(e Env) mailbox.Value { return items[p.pick(e, len(items))](e) }
	} else if length, item := values.Sequence(); length != nil {
		value = func(e Env) mailbox.Value {
			n := length(e)
			if n > MaxList {
				Raise(tooLong(values.tree))
			}
			return item(e, p.pick(e, n))
		}
	}
	if mistake := Try(func() { p.prepare(count) }); mistake != nil {
		return Failing(mistake)
	}
	return finish(&Expr{Type: values.Type.Item(), value: value}, t, args...)
}

// options compiles the values of a choice, of which only the chosen one is worked out.
func (c compilation) options(t *Tree) *Expr {
	x := &Expr{items: make([]*Expr, len(t.Args)), tree: t}
	item := None
	for i, arg := range t.Args {
		x.items[i] = c.value(arg, Any)
		item, x.Effects = Join(item, x.items[i].Type), x.Effects.With(x.items[i].Effects...)
	}
	if len(t.Args) == 0 {
		return c.list(t)
	}
	x.Type = ListType(item)
	return x
}

func (c compilation) empirical(t *Tree) *Expr {
	place, args := c.scope.Place(), c.operands(t.Args, ListType(Number))
	bounds, weights := args[0].view(), args[1].view()
	number := func(e Env) float64 {
		var boundsRoom, weightsRoom numberRoom
		law, err := random.NewEmpirical(bounds.numbers(e, boundsRoom[:0]), weights.numbers(e, weightsRoom[:0]))
		check(t, err)
		return law.At(e.Bits(place))
	}
	if bounds.known != nil && weights.known != nil {
		mistake := Try(func() {
			law, err := random.NewEmpirical(bounds.numbers(noEnv, nil), weights.numbers(noEnv, nil))
			check(t, err)
			number = func(e Env) float64 { return law.At(e.Bits(place)) }
		})
		if mistake != nil {
			return Failing(mistake)
		}
	}
	return finish(&Expr{Type: Number, number: number}, t, args...)
}
