package entities

import (
	"reflect"
	"unsafe"

	"abasim.example/abasim/mailbox"
)

// Permanent is a type whose entities are rows of the plain Go struct T, as the people of a city are. They cost no
// more than that row, because nothing counts who has them: each lives until End, or until a notice moves it to
// another partition. Nothing may be about it then but the step that does so.
type Permanent[T any] struct {
	*Type
	first mailbox.Entity // in row 0
}

// permanent is what the kernel knows of a Permanent, whatever its T.
type permanent struct {
	copies uint8   // the type number of read-only copies, which are counted like ordinary entities
	size   uintptr // of a row
	open   func(m *mailbox.Mailbox, name string) (rows, unsafe.Pointer)
}

// rows is the table of a Permanent in one partition.
type rows interface {
	reset()
	take() uint32
	free(slot uint32)
	id(slot uint32) uint64
	key(slot uint32) uint64
	bytes(slot uint32) []byte
	fill(slot uint32, from []byte) int
	stored() mailbox.Stored
}

// NewPermanent declares a permanent type. id numbers an entity in the whole model. key, with the seed, decides its
// draws at places; it must differ between entities, and need not be random.
func NewPermanent[T any](c *Catalog, name string, id, key func(*T) uint64) Permanent[T] {
	t := c.Type(name)
	requirePlain[T](c)
	t.perm = &permanent{c.nextNumber(), unsafe.Sizeof(*new(T)), func(m *mailbox.Mailbox, name string) (rows, unsafe.Pointer) {
		r := &rowsOf[T]{idOf: id, keyOf: key}
		r.Join(m, name)
		return r, unsafe.Pointer(&r.Table)
	}}
	return Permanent[T]{t, t.First()}
}

// IsPermanent reports whether NewPermanent declared the type.
func (t *Type) IsPermanent() bool { return t.perm != nil }

// First returns what stands for the type's slot 0, which is nobody's.
func (t *Type) First() mailbox.Entity { return mailbox.EntityAt(t.number, 0) }

func (t *Type) copyNumber() uint8 {
	if t.perm != nil {
		return t.perm.copies
	}
	return t.number
}

// Expose declares a field that YAML can read, and that is worked out from the row.
func (p Permanent[T]) Expose(name string, read func(View, *T) mailbox.Value) *Field {
	f := &Field{Name: name, Type: p.Type, read: func(c View, e mailbox.Entity) mailbox.Value { return read(c, p.Of(c, e)) }}
	p.Fields = append(p.Fields, f)
	return f
}

// Table returns this partition's rows, by Entity.Slot, for loops that read many. Row 0 and free rows are nobody's.
func (p Permanent[T]) Table(c View) []T {
	return (*mailbox.Table[T])(c.w.rowTables[p.first.Type()].table).View()
}

// At returns the entity in a row of this partition.
func (p Permanent[T]) At(slot uint32) mailbox.Entity { return mailbox.EntityAt(p.number, slot) }

// rowTable is where a partition keeps the rows of a permanent type, or of its copies.
type rowTable struct {
	table unsafe.Pointer // a *mailbox.Table[T]
	size  uintptr        // of a T
}

func (p Permanent[T]) table(w *World, number uint8) *mailbox.Table[T] {
	if pool := w.pools[number]; pool == nil || pool.typ != p.Type {
		panic(errNotPermanent)
	}
	return (*mailbox.Table[T])(w.rowTables[number].table)
}

var errNotPermanent = &mailbox.Fault{Text: "this Go component needs one of its own entities as the subject"}

// Of returns an entity's row, for reading only. The pointer is good until the next entity arrives.
func (p Permanent[T]) Of(c View, e mailbox.Entity) *T {
	if rows := p.Table(c); int(e^p.first) < len(rows) {
		return &rows[e^p.first]
	}
	return p.table(c.w, e.Type()).At(e.Slot())
}

// TryEdit is Edit for the path of every hold, where it is inlined. It returns nil if there is more to do, or if the
// entity is not of this type.
func (p Permanent[T]) TryEdit(c Effector, e mailbox.Entity) *T {
	if rows := (*mailbox.Table[T])(c.w.rowTables[p.first.Type()].table).Unjournalled(); int(e^p.first) < len(rows) {
		return &rows[e^p.first]
	}
	return nil
}

// Edit returns an entity's row for writing.
func (p Permanent[T]) Edit(c Effector, e mailbox.Entity) *T {
	if row := p.TryEdit(c, e); row != nil {
		return row
	}
	if e.Type() != p.number {
		c.w.changing(e)
	}
	return p.table(c.w, e.Type()).Edit(e.Slot())
}

// Reserve makes room for n entities in this partition, and for a token each.
func (p Permanent[T]) Reserve(c Effector, n int) {
	p.table(c.w, p.number).Reserve(n + 1)
	if c.w.Folding.First == p.first {
		c.w.Folds.Reserve(n + 1)
	} else {
		c.w.Tokens.Reserve(n + 1)
	}
}

// New creates an entity.
func (p Permanent[T]) New(c Effector, row T) mailbox.Entity {
	table := p.table(c.w, p.number)
	slot := table.Take()
	*table.Edit(slot) = row
	c.w.begin(c.w.pools[p.number], p.At(slot), nil)
	return p.At(slot)
}

// End ends an entity. If it is the subject, the running program is then about nobody.
func (p Permanent[T]) End(c Effector, e mailbox.Entity) {
	pool := c.w.changing(e)
	c.w.end(pool, e, pool.life(e.Slot()))
	c.w.forgetSubject(e)
}

// forgetSubject makes the running token, and the callers on it, about nobody in place of a permanent entity.
func (w *World) forgetSubject(e mailbox.Entity) {
	if w.Cur.Subject == e {
		w.Cur.Subject = mailbox.Nobody
	}
	for frame := w.Cur.Frame; frame != 0; frame = w.Frames.At(frame).Below {
		if w.Frames.At(frame).Subject == e {
			w.Frames.Edit(frame).Subject = mailbox.Nobody
		}
	}
}

type rowsOf[T any] struct {
	mailbox.Table[T]
	idOf, keyOf func(*T) uint64
}

func (r *rowsOf[T]) reset()                 { r.Reset(1) }
func (r *rowsOf[T]) take() uint32           { return r.Take() }
func (r *rowsOf[T]) free(slot uint32)       { r.Free(slot) }
func (r *rowsOf[T]) id(slot uint32) uint64  { return r.idOf(r.At(slot)) }
func (r *rowsOf[T]) key(slot uint32) uint64 { return r.keyOf(r.At(slot)) }
func (r *rowsOf[T]) stored() mailbox.Stored { return &r.Table }

func (r *rowsOf[T]) bytes(slot uint32) []byte          { return bytesOf(r.At(slot)) }
func (r *rowsOf[T]) fill(slot uint32, from []byte) int { return copy(bytesOf(r.Edit(slot)), from) }

// bytesOf views a row as bytes, which is safe because requirePlain allows no pointer in it.
func bytesOf[T any](row *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(row)), unsafe.Sizeof(*row))
}

func requirePlain[T any](c *Catalog) {
	if t := reflect.TypeFor[T](); !isPlain(t) {
		c.Refuse(mailbox.Source{}, "%v cannot be run state: a row holds only numbers, truth values, and arrays and structs of them", t)
	}
}

func isPlain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return isPlain(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if !isPlain(field.Type) {
				return false
			}
		}
		return true
	default:
		return t.Kind() >= reflect.Bool && t.Kind() <= reflect.Float64
	}
}
