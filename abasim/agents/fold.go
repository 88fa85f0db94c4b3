package agents

import (
	"abasim.example/abasim/assistants"
	"abasim.example/abasim/mailbox"
)

// sealFolding notes the partition's dispatcher whose tokens fold.
func (p *plan) sealFolding(a *Agent, rule *Rule, at mailbox.Position) {
	switch d := rule.dispatcher; {
	case d.Folds == nil:
	case !d.Folds.IsPermanent():
		a.tree.Catalog.Refuse(rule.Source, "a dispatcher folds only the tokens of a permanent type, which %s is not", d.Folds.Name)
	case p.folder != nil:
		a.tree.Catalog.Refuse(rule.Source, "a partition can have only one dispatcher that folds tokens, and %s has another", a.Title())
	case !rule.Framed && at < 1<<16:
		p.folder, p.foldsAt = d, at
	}
}

func (r *Runtime) openFolding() {
	d := r.folder
	if d == nil {
		return
	}
	r.Folding = mailbox.Folding{First: d.Folds.First(), Dispatcher: r.foldsAt, Renumbered: func(subject mailbox.Entity, token uint32) {
		if d.Renumbered != nil {
			d.Renumbered(r.Effector(), subject, assistants.Run(token))
		}
	}}
	r.Folding.TimerEnds = make([]mailbox.Position, min(len(r.steps), 1<<16))
	for at := range r.Folding.TimerEnds {
		if rule := r.steps[at].rule; rule != nil && rule.delegate != nil && rule.End == mailbox.Position(at) {
			r.Folding.TimerEnds[at] = rule.delegate.End
		}
	}
}
