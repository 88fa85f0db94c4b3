// Package lab serves a local web page on which a model can be watched, questioned, edited and taught.
//
// The page drives everything: it asks for a move, and gets a scene in return. Nothing runs while nobody asks, and no
// request keeps the lab for long. Package player does the moving. The page is plain ES modules under web/.
package lab

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"abasim.example/abasim/lab/player"
	"abasim.example/abasim/model"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/parallel"
)

// Options say what a lab opens.
type Options struct {
	// Model is a file or a built-in name. With none, the lab opens its first lesson.
	Model string
	Load  model.Options
	// Inputs are recorded ones to replay, or nil.
	Inputs []byte
	// Sync, if set, opens the page on the partitions under that protocol.
	Sync parallel.Protocol
	// Sceneries are asked in turn whether they can draw a model.
	Sceneries []func(*model.Model) Scenery
	// Daemon, if set, stands in for Model. It returns a snapshot of a daemon's present state.
	Daemon func(context.Context) (io.ReadCloser, error)
}

// Lab is one model under study. Any number of pages can share it.
type Lab struct {
	options Options
	token   string
	// ticket is nil once it has been used.
	ticket atomic.Pointer[string]

	mu sync.Mutex
	// home is the user's own model, if any, and desk is that or a lesson's.
	home, desk *desk
	// generation counts the runs that have been begun, so that a page can tell when its own is gone.
	generation int
	running    draft
	mistakes   diag.Errors
	// player, stage and scenery are nil until a model has loaded.
	player  *player.Player
	stage   *stage
	scenery Scenery
	// outcome is kept from the end of the run until the next order.
	outcome *outcome
}

// New opens a lab. A model with mistakes opens in the editor; one that cannot be read is an error.
func New(ctx context.Context, o Options) (*Lab, error) {
	l := &Lab{options: o, token: rand.Text()}
	var err error
	switch {
	case o.Daemon != nil:
		err = l.attach(ctx)
	case o.Model == "":
		err = l.openLesson(0)
	default:
		if l.home, err = openDesk(o.Model, o.Load); err == nil {
			l.sit(l.home)
		}
	}
	if err == nil && o.Inputs != nil {
		err = l.replay(o.Inputs)
	}
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// Close ends the run, and lets go of the model's folder.
func (l *Lab) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.play(nil); l.home == nil || l.home.root == nil {
		return nil
	}
	return l.home.root.Close()
}

// sit changes to a desk, and runs its files as they are stored.
func (l *Lab) sit(d *desk) {
	l.desk, l.running = d, draft{}
	l.play(nil)
	l.mistakes = l.run(draft{})
}

// run begins a run of a draft. If that has mistakes, the present run stays.
func (l *Lab) run(d draft) diag.Errors {
	m, mistakes := l.desk.load(d)
	if m != nil {
		l.running, l.mistakes = d, nil
		l.play(player.New(m, nil))
	}
	return mistakes
}

// play changes to another player, or to none. Breakpoints that still make sense carry over.
func (l *Lab) play(next *player.Player) {
	old := l.player
	l.generation++
	if l.player, l.stage, l.scenery, l.outcome = next, nil, nil, nil; old != nil {
		old.Close()
	}
	if next == nil {
		return
	}
	l.stage = newStage(next.Model.Kernel)
	for _, find := range l.options.Sceneries {
		if l.scenery == nil {
			l.scenery = find(next.Model)
		}
	}
	if old != nil {
		for _, b := range old.Breakpoints() {
			_ = next.AddBreakpoint(b) // the edit may have taken away what it names
		}
	}
}

func (l *Lab) replay(inputs []byte) error {
	if l.player == nil {
		return l.mistakes
	}
	return l.player.Load(inputs)
}
