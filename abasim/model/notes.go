package model

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"abasim.example/abasim/agents"
	"abasim.example/abasim/goldenpages"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/source"
	"abasim.example/abasim/model/syntax"
)

// noteLikelyMistakes fills in the model's Notes and Endless. Notes about entries wait for the kernel, so it
// returns what finishes them.
func (c *compiler) noteLikelyMistakes() (finish func()) {
	c.noteUnreadSettings()
	c.noteUnclaimedResources()
	c.noteEndlessRun()
	entries := c.writtenEntries()
	return func() {
		c.noteUnusedEntries(entries)
		c.model.Notes = c.notes.Sorted(c.errs)
	}
}

// mayBeSpare reports whether something that this load does not use may have its use in another: it is part of an
// imported type, a scenario brings it into play, or an override has taken its use away.
func (c *compiler) mayBeSpare(key *source.Node) bool {
	file := c.root.written
	inLibrary := func(t source.Entry) bool {
		return t.Value.Get("resources").Entry(key.Text).Key == key || t.Value.Get("goldenpages").Entry(key.Text).Key == key
	}
	if key.Pos.File != file.Pos.File && (strings.HasPrefix(key.Pos.File, source.BuiltinPrefix) || slices.ContainsFunc(file.Get("types").All(), inLibrary)) {
		return true
	}
	named, word := false, regexp.MustCompile(`\b`+regexp.QuoteMeta(key.Text)+`\b`)
	for _, scenario := range file.Get("scenarios").All() {
		for _, change := range scenario.Value.All() {
			if writes(change, key) {
				return false
			}
			named = named || scenario.Key.Text != c.model.Scenario && word.MatchString(change.Value.String())
		}
	}
	rewires := func(s Setting) bool {
		return strings.Contains(s.Name, "manager") || strings.Contains(s.Name, "goldenpages")
	}
	return !strings.HasPrefix(key.Pos.File, "--set") && (named || slices.ContainsFunc(c.model.Overrides, rewires))
}

// writes reports whether a key comes from an entry of the file.
func writes(e source.Entry, key *source.Node) bool {
	return e.Key.Pos == key.Pos || slices.ContainsFunc(e.Value.All(), func(inner source.Entry) bool { return writes(inner, key) })
}

// noteUnclaimedResources notes the resources that no step claims, in any copy.
func (c *compiler) noteUnclaimedResources() {
	spare := map[*source.Node]bool{}
	for _, a := range c.agents {
		for _, e := range a.Get("resources").All() {
			spare[e.Key] = spare[e.Key] || a.claimsFreely || c.claimed[a.resources.Get(e.Key.Text)]
		}
	}
	for _, a := range c.agents {
		for _, e := range a.Get("resources").All() {
			if !spare[e.Key] && !c.notes.Full() && !c.mayBeSpare(e.Key) {
				c.notes.Add(e.Key.Pos, "no step claims the resource `%s`, so it limits nothing", e.Key.Text).
					Suggest("add `using: %s` to the `start` that needs it", e.Key.Text)
			}
			spare[e.Key] = true
		}
	}
}

// mayClaimAny says that the loader cannot tell which of the resources in its reach the agent claims.
func (a *agent) mayClaimAny() {
	for at := a; at != nil; at = at.parent {
		at.claimsFreely = true
	}
}

// writtenEntry is a line of golden pages, with what it has become in each copy.
type writtenEntry struct {
	key    *source.Node
	owner  *agents.Agent
	copies []*goldenpages.Entry
}

// writtenEntries lists the lines of golden pages. One above an agent with no copies, which may be its sender, counts as used.
func (c *compiler) writtenEntries() (all []*writtenEntry) {
	byKey := map[*source.Node]*writtenEntry{}
	for _, a := range c.agents {
		for _, e := range a.entries.All {
			if byKey[e.key] == nil {
				byKey[e.key] = &writtenEntry{key: e.key, owner: a.kernel}
				all = append(all, byKey[e.key])
			}
			byKey[e.key].copies = append(byKey[e.key].copies, e.Entry)
			e.Used = e.Used || a.lacksSubordinates
		}
	}
	return all
}

// noteUnusedEntries notes the lines of golden pages that decide nothing, in any copy.
func (c *compiler) noteUnusedEntries(all []*writtenEntry) {
	for _, w := range all {
		if c.notes.Full() || slices.ContainsFunc(w.copies, func(e *goldenpages.Entry) bool { return e.Used }) || c.mayBeSpare(w.key) {
			continue
		}
		message, owner := w.copies[0].Message, w.owner.Title()
		d := c.notes.Add(w.key.Pos, "this entry of the golden pages has no effect: ")
		if sendsWithin(w.owner, c.model.Kernel.Agents, message) {
			d.Message += "each `" + message + "` that is sent at or below `" + owner + "` finds its receiver without it"
			d.Suggest("a step's `to` comes first, and so do a nearer entry and a provider's own subordinates; the command `route` shows each search")
			continue
		}
		d.Message += "nothing at or below `" + owner + "` sends `" + message + "`"
		d.Suggest("an entry guides what is sent, not what arrives, so put it on the sender or a boss of the sender")
		if w.owner.RuleFor(message) != nil {
			d.Suggestion += "; or, for `" + owner + "` to hand work on, give its own rule the step `request: " + message + "`"
		}
	}
}

// sendsWithin reports whether a boss, or one of all that is below it, sends a message.
func sendsWithin(boss *agents.Agent, all []*agents.Agent, message string) bool {
	for _, a := range all {
		if slices.ContainsFunc(a.Routes, func(r *agents.Route) bool { return r.Message == message }) {
			for ; a != nil; a = a.Parent {
				if a == boss {
					return true
				}
			}
		}
	}
	return false
}

// noteEndlessRun finds an assistant that is sure to keep a run with no set end going.
func (c *compiler) noteEndlessRun() {
	if c.model.Pause != mailbox.Never || c.builder.Stop != nil || c.hasComponents {
		return
	}
	for _, a := range c.agents {
		if r := a.endlessFromStart(); r != nil {
			d := diag.Diagnostic{Pos: r.Name.Pos, Message: "the run never ends: the model has no `until` or `stop`, and `" + r.name + "` repeats for ever"}
			d.Suggest("unless the model is for `serve` or `lab`, add a line such as `until: 8h`")
			if d.File == syntax.BuiltinFile {
				d.Pos, d.Message = a.written.Pos, "the run never ends: the model has no `until` or `stop`, and the source `"+a.written.Text+"` has no `last` or `limit`"
			}
			c.model.Endless = new(c.errs.Quote(d))
			return
		}
	}
}

// endlessFromStart returns an assistant that the agent starts at time 0 and that holds again and again, or nil.
func (a *agent) endlessFromStart() *routine {
	init := a.rules.Get(agents.Init)
	if init == nil {
		return nil
	}
	for _, step := range init.Steps {
		if slices.Contains([]string{"set", "let", "count", "record"}, step.Verb) {
			continue
		}
		if step.Verb != "start" || cmp.Or(step.Option("using"), step.Option("with")) != nil {
			break
		}
		if r := a.assistants.Get(textOf(step.Value)); r != nil && r.loops && !r.mayRest && !r.broken {
			return r
		}
		if textOf(step.Option("wait")) != "false" {
			break
		}
	}
	return nil
}
