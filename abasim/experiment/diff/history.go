package diff

import (
	"context"
	"errors"
	"fmt"
)

// Row is one line of two histories side by side. If the event is in only one run, the other is nil.
type Row struct{ Base, Changed *Event }

var errFound = errors.New("found")

// History calls show for each row of one entity's histories. The entity is named as the base run does or, with
// inChanged, as the other.
func (p Pair) History(ctx context.Context, who Entity, inChanged bool, show func(Row) error) error {
	key, err := p.keyOf(ctx, who, inChanged)
	if err != nil {
		return err
	}
	_, err = p.walk(ctx, keeping(func(e *event) bool { return e.key == key }), func(sides [2]*side) error {
		var own histories
		for i, s := range sides {
			for e := range s.all() {
				if e.key == key {
					own[i] = append(own[i], e)
				}
			}
		}
		for _, now := range own.instants() {
			for _, events := range now.align() {
				if err := show(Row{events[0].spell(p.Base), events[1].spell(p.Changed)}); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return err
}

func keeping(wanted func(*event) bool) (thin func([2]*side)) {
	return func(sides [2]*side) {
		for _, s := range sides {
			s.drop(func(_ int, e *event) bool { return !wanted(e) })
		}
	}
}

// keyOf runs until the entity appears. The other run may have had it earlier, so its history needs a fresh start.
func (p Pair) keyOf(ctx context.Context, who Entity, inChanged bool) (key uint64, err error) {
	i, run := 0, "base"
	if inChanged {
		i, run = 1, "changed"
	}
	_, err = p.walk(ctx, keeping(func(e *event) bool { return e.subject() == who }), func(sides [2]*side) error {
		for e := range sides[i].all() {
			if e.subject() == who {
				key = e.key
				return errFound
			}
		}
		return nil
	})
	if errors.Is(err, errFound) {
		return key, nil
	} else if err == nil {
		err = fmt.Errorf("nothing happens to %v in the %s run", who, run)
	}
	return 0, err
}
