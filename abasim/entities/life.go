package entities

import (
	"fmt"
	"math"
	"slices"

	"abasim.example/abasim/entities/random"
	"abasim.example/abasim/mailbox"
)

// life is what the kernel knows of an entity. A permanent entity has one only once it needs it.
type life struct {
	Born       mailbox.Time
	Key        uint64 // of its draws
	ID         uint64
	Drawn      uint64 // a bit for each of the first 64 places at which it has drawn
	Refs       int32
	Draws      uint32 // the first of its other counts of draws
	Tickets    uint32 // the first of its units, waits and breakable runs
	Generation uint16
	State      State
	Copy       bool // it stands for an entity in another partition
}

// pool has the entities of one type in one partition. Slot 0 is never used.
type pool struct {
	lives  mailbox.Table[life]
	fields mailbox.Table[mailbox.Value]
	rows   rows // nil for an ordinary type
	typ    *Type
	typeFigures
}

func (w *World) openPools(t *Type, figures typeFigures) {
	open := func(number uint8, name string) {
		p := &pool{typ: t, typeFigures: figures}
		p.lives.Join(&w.Mailbox, "entities of type "+name)
		p.fields.Join(&w.Mailbox, "fields of type "+name)
		if t.perm != nil {
			p.rows, w.rowTables[number].table = t.perm.open(&w.Mailbox, "rows of type "+name)
			w.rowTables[number].size = t.perm.size
		}
		w.pools[number] = p
	}
	open(t.number, t.Name)
	if t.perm != nil {
		open(t.perm.copies, t.Name+" (copies)")
	}
	w.counted[t.copyNumber()] = w.pools[t.copyNumber()]
}

func (p *pool) reset() {
	p.lives.Reset(1)
	p.fields.Reset(0)
	if p.rows != nil {
		p.rows.reset()
	}
}

// life returns an entity's life for reading.
func (p *pool) life(slot uint32) *life {
	if int(slot) >= p.lives.Len() {
		slot = 0
	}
	return p.lives.At(slot)
}

// editLife returns an entity's life for writing.
func (p *pool) editLife(slot uint32) *life {
	if missing := int(slot) + 1 - p.lives.Len(); missing > 0 {
		p.lives.Grow(missing)
	}
	return p.lives.Edit(slot)
}

func (p *pool) fitFields(slot uint32) {
	if missing := (int(slot)+1)*int(p.typ.columns) - p.fields.Len(); missing > 0 {
		p.fields.Grow(missing)
	}
}

func (p *pool) cell(slot, column uint32) uint32 { return slot*p.typ.columns + column }

func (w *World) lifeOf(e mailbox.Entity) *life { return w.poolOf(e).life(e.Slot()) }

func (w *World) poolOf(e mailbox.Entity) *pool {
	p := w.pools[e.Type()]
	if p == nil {
		panic(errNobody)
	}
	return p
}

var errNobody = &mailbox.Fault{Text: "this needs an entity, but there is none here"}

// Given is a first value for a field, in place of the field's own.
type Given struct {
	Field *Field
	Value mailbox.Value
}

// New creates an entity, born now. Make it the subject of a message, or put it in a store, in the same step.
func (c Recorder) New(origin *Origin, given ...Given) mailbox.Entity {
	return c.w.create(origin.Type, random.Mix(c.w.key^origin.key, c.w.Advance(origin.counter)), given)
}

// Admit is New for an entity that comes from outside the model, and so has no Origin.
func (c Recorder) Admit(t *Type, given ...Given) mailbox.Entity {
	if _, creates := slices.BinarySearch(t.creators, c.w.Partition); !creates || t.perm != nil {
		mailbox.Failf("a %s can come from outside only to a part of the model that creates them with `new`", t.Name)
	}
	return c.w.create(t, random.Mix(c.w.key^random.Name("outside "+t.Name), uint64(c.Created(t))), given)
}

func (w *World) create(t *Type, key uint64, given []Given) mailbox.Entity {
	p := w.pools[t.number]
	slot := p.lives.Take()
	l := p.lives.Edit(slot)
	l.Born, l.Key = w.Now, key
	l.ID = p.firstID + p.idStep*uint64(w.counts.At(p.Counts+createdCount).N)
	e := mailbox.EntityAt(t.number, slot)
	w.begin(p, e, given)
	return e
}

// begin counts a new entity, and gives its fields their first values.
func (w *World) begin(p *pool, e mailbox.Entity, given []Given) {
	w.counts.Edit(p.Counts+createdCount).N++
	w.EditLevel(p.inSystem).Shift(w.Now, 1)
	t := p.typ
	if t.Machine != nil {
		w.Shift(p.shares, 1)
	}
	if t.columns > 0 {
		w.fillFields(p, e, given)
	}
	w.Changed(&t.Signal)
	if w.Observer != nil {
		w.Tell(mailbox.Created, t.Name, 0, e, mailbox.None)
	}
}

func (w *World) fillFields(p *pool, e mailbox.Entity, given []Given) {
	t, slot := p.typ, e.Slot()
	p.fitFields(slot)
	own := w.assume(stance{subject: e, here: w.Cur.Here})
	for _, g := range given { // first, since a unit's index is given and any field may read it
		*p.fields.Edit(p.cell(slot, g.Field.column)) = g.Value
	}
fields:
	for _, f := range t.Fields {
		for _, g := range given {
			if g.Field == f {
				continue fields
			}
		}
		var v mailbox.Value
		if f.Initial != nil {
			v = f.Initial(w.solver())
		}
		if f.read == nil {
			*p.fields.Edit(p.cell(slot, f.column)) = v
		}
	}
	if t.By != nil {
		by := t.By(w.solver())
		*p.fields.Edit(p.cell(slot, t.byColumn)) = by
		w.counts.Edit(w.group(p.split, by).Counts+createdCount).N++
	}
	w.assume(own)
}

// Keep adds a reference to an entity.
func (w *World) Keep(e mailbox.Entity) {
	if p := w.counted[e.Type()]; p != nil {
		p.lives.Edit(e.Slot()).Refs++
	}
}

// Drop takes a reference away. With the last, an ordinary entity ends.
func (w *World) Drop(e mailbox.Entity) {
	p := w.counted[e.Type()]
	if p == nil {
		return
	}
	l := p.lives.Edit(e.Slot())
	if l.Refs--; l.Refs == 0 {
		w.end(p, e, l)
	}
}

// Glance ends an entity that was created for a step that came to nothing.
func (w *World) Glance(e mailbox.Entity) {
	w.Keep(e)
	w.Drop(e)
}

// keepValue keeps the entity in a Value, if there is one.
func (w *World) keepValue(v mailbox.Value) {
	if v.IsEntity() {
		w.keepEntityIn(v)
	}
}

func (w *World) keepEntityIn(v mailbox.Value) { w.Keep(w.entity(v)) }

// dropValue undoes keepValue.
func (w *World) dropValue(v mailbox.Value) {
	if v.IsEntity() {
		w.dropEntityIn(v)
	}
}

//go:noinline
func (w *World) dropEntityIn(v mailbox.Value) { w.Drop(mailbox.Entity(v)) }

func (w *World) end(p *pool, e mailbox.Entity, l *life) {
	if l.Tickets != 0 {
		w.endedHolding(View{w}.Name(e), l.Tickets)
	}
	if l.Copy {
		w.vacate(p, e.Slot())
		return
	}
	if w.Observer != nil {
		w.Tell(mailbox.Ended, p.typ.Name, 0, e, mailbox.None)
	}
	w.countEnd(p, p.Figures, l)
	if p.split != nil {
		w.countEnd(p, w.group(p.split, *p.fields.At(p.cell(e.Slot(), p.typ.byColumn))), l)
	}
	w.EditLevel(p.inSystem).Shift(w.Now, -1)
	if p.typ.Machine != nil {
		w.Shift(p.shares+Level(l.State), -1)
	}
	w.vacate(p, e.Slot())
	w.Changed(&p.typ.Signal)
}

func (w *World) countEnd(p *pool, f Figures, l *life) {
	w.counts.Edit(f.Counts+endedCount).N++
	if p.rows == nil {
		w.Observe(Tally(f.Tallies), float64(w.Now-l.Born))
	}
}

// vacate frees an entity's rows.
func (w *World) vacate(p *pool, slot uint32) {
	if int(slot) < p.lives.Len() {
		l := p.lives.Edit(slot)
		for row := l.Draws; row != 0; row = w.draws.At(row).Next {
			w.draws.Free(row)
		}
		generation := l.Generation
		if *l = (life{}); p.rows == nil || p == w.pools[p.typ.perm.copies] {
			if l.Generation = generation + 1; l.Generation == math.MaxUint16 {
				return // the slot is retired, so that no stale reference can match it again
			}
		}
	}
	if p.rows != nil {
		p.rows.free(slot)
	} else {
		p.lives.Free(slot)
	}
}

func (w *World) exists(v mailbox.Value) bool {
	e, generation := v.Entity()
	return e.Slot() != 0 && w.lifeOf(e).Generation == generation
}

func (w *World) entity(v mailbox.Value) mailbox.Entity {
	e, _ := v.Entity()
	if !w.exists(v) {
		mailbox.Failf("this %s has ended or is in another partition; a field or agent state does not keep an entity, "+
			"but a local or a store does", w.poolOf(e).typ.Name)
	}
	return e
}

// Entity returns the entity in a Value, or Nobody for None. Any other Value, and an ended entity, is a fault.
func (c View) Entity(v mailbox.Value) mailbox.Entity {
	if v.IsEntity() {
		return c.w.entity(v)
	}
	if v != mailbox.None {
		mailbox.Failf("%s is not an entity", c.Spell(v))
	}
	return mailbox.Nobody
}

// Ref returns the Value of an entity, or None for Nobody.
func (c View) Ref(e mailbox.Entity) mailbox.Value {
	if e == mailbox.Nobody {
		return mailbox.None
	}
	return mailbox.EntityValue(e, c.w.lifeOf(e).Generation)
}

// TypeOf returns an entity's type, or nil for Nobody.
func (c View) TypeOf(e mailbox.Entity) *Type {
	if p := c.w.pools[e.Type()]; p != nil {
		return p.typ
	}
	return nil
}

// ID returns an entity's number, which is unique among those of its type in the model.
func (c View) ID(e mailbox.Entity) uint64 {
	p := c.w.poolOf(e)
	if p.rows != nil {
		return p.rows.id(e.Slot())
	}
	return p.lives.At(e.Slot()).ID
}

// Key identifies an entity by where it came from. Unlike its ID, it is the same in two runs of one seed that create
// other entities besides. A read-only copy of an ordinary entity has a key of its own.
func (c View) Key(e mailbox.Entity) uint64 {
	p := c.w.poolOf(e)
	if p.rows != nil {
		return random.Mix(p.typ.key, p.rows.key(e.Slot()))
	}
	return p.lives.At(e.Slot()).Key
}

// Name returns an entity's type and id, as in "customer 7".
func (c View) Name(e mailbox.Entity) string {
	if e == mailbox.Nobody {
		return "none"
	}
	return fmt.Sprintf("%s %d", c.TypeOf(e).Name, c.ID(e))
}

// Born returns when an entity was created. It is 0 for a permanent one.
func (c View) Born(e mailbox.Entity) mailbox.Time { return c.w.lifeOf(e).Born }

// Created returns how many entities of a type this partition has created, warm-up included.
func (c View) Created(t *Type) int64 {
	return c.Total(Count(c.w.pools[t.number].Counts + createdCount))
}

// Ended returns how many entities of a type have ended in this partition, warm-up included.
func (c View) Ended(t *Type) int64 { return c.Total(Count(c.w.pools[t.number].Counts + endedCount)) }

// All calls visit with each entity of a type that is in this partition, until it returns false.
func (c View) All(t *Type, visit func(mailbox.Entity) bool) {
	p := c.w.pools[t.number]
	var slots mailbox.Stored = &p.lives
	if p.rows != nil {
		slots = p.rows.stored()
	}
	free := make([]bool, slots.Rows().Len())
	for _, slot := range *slots.FreeRows() {
		free[slot] = true
	}
	for slot := uint32(1); int(slot) < len(free); slot++ {
		present := !free[slot] && !p.life(slot).Copy && p.life(slot).Generation != math.MaxUint16
		if present && !visit(mailbox.EntityAt(t.number, slot)) {
			return
		}
	}
}

// Exists reports whether an entity's row is in use, as far as that can be told.
func (c View) Exists(e mailbox.Entity) bool {
	p := c.w.pools[e.Type()]
	if p != nil && p.rows != nil {
		return e.Slot() != 0 && int(e.Slot()) < p.rows.stored().Rows().Len()
	}
	return p != nil && p.life(e.Slot()).ID != 0
}
