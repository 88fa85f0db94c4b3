package entities

import "abasim.example/abasim/mailbox"

// A token keeps its subject in the system once, however many of its programs are about it: a frame holds a reference
// of its own only while its subject differs from its caller's.

// Enter makes the running token call a program in a new frame, which has no locals yet. It returns the frame, for the
// caller to fill in.
func (w *World) Enter(about mailbox.Entity) *mailbox.Frame {
	c, id := &w.Cur, w.Frames.Take()
	f := w.Frames.Edit(id)
	*f = mailbox.Frame{}
	f.Since, f.Below, f.Return, f.Back, f.Subject = w.Now, c.Frame, c.At, c.Back, c.Subject
	if c.Frame, c.Back = id, 0; about != c.Subject {
		c.Subject = about
		w.Keep(about)
	}
	return f
}

// NewToken parks a new token at a position. With framed, it also returns the token's frame, which has no locals yet.
func (w *World) NewToken(at mailbox.Position, about mailbox.Entity, framed bool) (id uint32, f *mailbox.Frame) {
	var frame uint32
	if framed {
		frame = w.Frames.Take()
		f = w.Frames.Edit(frame)
		*f = mailbox.Frame{}
	}
	id = w.Tokens.Take()
	t := w.Tokens.Edit(id)
	t.At, t.Subject, t.Frame, t.Back = at, about, frame, 0
	w.Keep(about)
	return id, f
}

// GiveLocals gives a new frame its locals, of which named values fill the first.
func (w *World) GiveLocals(f *mailbox.Frame, locals int, with []mailbox.Value) {
	if locals|len(with) != 0 {
		w.newBlock(f, locals, with)
	}
}

func (w *World) newBlock(f *mailbox.Frame, locals int, values []mailbox.Value) {
	size := max(locals, len(values))
	f.Locals, f.Size = w.TakeBlock(size), uint16(size)
	for i, v := range values {
		*w.Locals.Edit(f.Locals + uint32(i)) = v
		w.keepValue(v)
	}
}

// Fork makes a new token the running one, with the same subject. A branch shares the locals; any other gets a copy.
func (w *World) Fork(branch bool) {
	if !w.Framed() {
		mailbox.Failf("a light rule cannot branch")
	}
	c := &w.Cur
	parent := *w.Frames.At(c.Frame)
	id, f := w.NewToken(0, c.Subject, true)
	f.Sender, f.Flags = parent.Sender, mailbox.Spawned
	if branch {
		f.Flags, f.Below, f.Link, f.Locals, f.Size = mailbox.Branch, c.Frame, c.ID, parent.Locals, parent.Size
	} else {
		w.GiveLocals(f, 0, w.Locals.View()[parent.Locals:][:parent.Size])
	}
	w.Load(id)
}

// Leave ends the running program. It returns where its caller goes on, or 0 if the token has none.
func (w *World) Leave() mailbox.Position {
	c := &w.Cur
	if c.Back != 0 {
		return w.Ascend()
	}
	if c.Frame != 0 {
		return w.LeaveFrame(w.Frames.At(c.Frame))
	}
	subject := c.Subject
	c.Subject = mailbox.Nobody
	w.Drop(subject)
	return 0
}

// LeaveFrame is Leave for a program that has a frame.
func (w *World) LeaveFrame(f *mailbox.Frame) mailbox.Position {
	c := &w.Cur
	w.Frames.Free(c.Frame)
	subject, at := c.Subject, f.Return
	c.Frame, c.Back, c.Subject = f.Below, f.Back, f.Subject
	if f.Tickets|uint32(f.Size) != 0 {
		w.emptyFrame(f)
	}
	if subject != c.Subject {
		w.Drop(subject)
	}
	return at
}

func (w *World) emptyFrame(f *mailbox.Frame) {
	if f.Tickets != 0 {
		w.endedHolding("the rule "+w.Programs[w.Cur.Here].Name, f.Tickets)
	}
	if f.Flags&mailbox.Branch == 0 {
		w.dropBlock(f.Locals, int(f.Size))
	}
}

func (w *World) dropBlock(block uint32, size int) {
	for row := block; row < block+uint32(size); row++ {
		local := w.Locals.Edit(row)
		old := *local
		*local = mailbox.None
		w.dropValue(old)
	}
	w.FreeBlock(block, size)
}

// SetSubject changes what the running program is about.
func (w *World) SetSubject(e mailbox.Entity) {
	c := &w.Cur
	if c.Back != 0 {
		mailbox.Failf("a light rule cannot change its subject")
	}
	old, callers := c.Subject, w.Frames.At(c.Frame).Subject
	if c.Subject = e; e != callers {
		w.Keep(e)
	}
	if old != callers {
		w.Drop(old)
	}
}

// Carry hands a value to the running token's next step, and keeps an entity in it until that step has run.
func (w *World) Carry(v mailbox.Value) {
	if w.Carrying = v; v.IsEntity() {
		w.carryEntity(v)
	}
}

func (w *World) carryEntity(v mailbox.Value) {
	w.keepValue(v)
	w.Adopt(mailbox.Entity(v))
}

// Adopt takes over a reference to an entity, until the running token's next step has run or it parks.
// Meanwhile no delivery is a direct call, so the entity ends at the same point whether or not the run is observed.
func (w *World) Adopt(e mailbox.Entity) {
	earlier := w.Carried
	w.Carried = e
	if w.Busy++; earlier != mailbox.Nobody {
		w.LetGo(earlier)
	}
}

// LetGo ends an Adopt, for an entity that was taken out of Carried.
func (w *World) LetGo(e mailbox.Entity) {
	w.Busy--
	w.Drop(e)
}

// Perform runs a prompt assistant, and returns its result.
func (w *World) Perform(p *mailbox.Program, body func(Effector) mailbox.Value, about mailbox.Entity, with []mailbox.Value) mailbox.Value {
	if w.Messages++; w.Observer != nil {
		w.Tell(mailbox.Execute, p.Name, p.Entry, about, mailbox.None)
	}
	if p.Locals+len(with) == 0 && about == w.Cur.Subject {
		return body(w.Effector())
	}
	own, carrying := w.Cur.Subject, w.Carrying
	w.Keep(own) // it may be new, and kept by nothing yet
	f := w.Enter(about)
	w.GiveLocals(f, p.Locals, with)
	w.Opened(f)
	result := body(w.Effector())
	if result.IsEntity() && mailbox.Entity(result) != own && w.exists(result) {
		w.carryEntity(result)
	}
	w.Leave()
	if w.Carrying = carrying; w.counted[own.Type()] != nil {
		w.pools[own.Type()].lives.Edit(own.Slot()).Refs--
	}
	return result
}

// Answer sends the running token, which has just left a program, on to its caller with that program's result.
func (w *World) Answer(verb mailbox.Verb, at mailbox.Position, v mailbox.Value) mailbox.Next {
	if w.Direct() && !v.IsEntity() {
		w.Carrying = v
		return at
	}
	w.keepValue(v)
	return w.Send(verb, at, v)
}

// Opened notes that the running program, which has this frame, begins now. It sets what its first step sees as its Value.
func (w *World) Opened(f *mailbox.Frame) {
	if f.Since, w.Carrying = w.Now, mailbox.None; f.Size > 0 {
		w.Carrying = *w.Locals.At(f.Locals)
	}
}

// Frameless returns the first named value, and whether a program with no frame can receive them all.
func Frameless(with []mailbox.Value) (v mailbox.Value, fits bool) {
	if len(with) == 0 {
		return mailbox.None, true
	}
	return with[0], len(with) == 1 && !with[0].IsEntity()
}
