package expr

import (
	"slices"
	"strconv"
	"strings"

	"abasim.example/abasim/mailbox"
)

// Constant is a value known at load: a number, none, a truth value, text or a list. The zero Constant is 0.
type Constant struct {
	// value gives only the kind of a text or list.
	value mailbox.Value
	text  string
	list  *constantList
}

type constantList struct {
	items []Constant
	item  Type
	// size counts the items at every depth.
	size int

	// values and stored are the items and the list as keeper holds them.
	keeper Keeper
	values []mailbox.Value
	stored mailbox.Value
	find   func(Env, mailbox.Value) int
}

// Keeper holds a model's constant texts and lists for its runs. It gives equal texts the same Value.
type Keeper interface {
	Text(text string) mailbox.Value
	List(items []mailbox.Value) mailbox.Value
}

// NumberOf makes a Constant of a number.
func NumberOf(x float64) Constant { return Constant{value: mailbox.Number(x)} }

// Truth makes a Constant of a truth value.
func Truth(b bool) Constant { return Constant{value: mailbox.Bool(b)} }

// TextOf makes a Constant of a text.
func TextOf(text string) Constant { return Constant{value: mailbox.Text(0), text: text} }

// Nothing returns the Constant none.
func Nothing() Constant { return Constant{value: mailbox.None} }

// ListOfConstants makes a Constant of a list. It keeps the slice.
func ListOfConstants(items []Constant) Constant {
	list := &constantList{items: items, item: None, size: len(items)}
	for _, k := range items {
		list.item = Join(list.item, k.Type())
		if k.list != nil {
			list.size += k.list.size
		}
	}
	return Constant{value: mailbox.List(0), list: list}
}

// Type returns the type of k.
func (k Constant) Type() Type {
	if k.list != nil {
		return Type{Kind: KindList, item: &k.list.item}
	}
	return TypeOf(k.value)
}

// IsNone reports whether k is none.
func (k Constant) IsNone() bool { return k.value == mailbox.None }

// Number returns k's number, or NaN if it is something else.
func (k Constant) Number() float64 { return k.value.Float() }

// Bool reports whether k is true.
func (k Constant) Bool() bool { return k.value == mailbox.True }

// Text returns k's text, or "" if it is something else.
func (k Constant) Text() string { return k.text }

// Items returns k's items, or nil if it is no list.
func (k Constant) Items() []Constant {
	if k.list == nil {
		return nil
	}
	return k.list.items
}

// Equal reports whether k == other in the language.
func (k Constant) Equal(other Constant) bool {
	return same(k.value, other.value) && k.text == other.text &&
		(k.list == other.list || slices.EqualFunc(k.Items(), other.Items(), Constant.Equal))
}

// String writes k as an expression.
func (k Constant) String() string {
	switch k.value.Kind() {
	case mailbox.KindNumber:
		if x := k.Number(); x == float64(int64(x)) {
			return strconv.FormatInt(int64(x), 10)
		}
	case mailbox.KindText:
		return "'" + strings.ReplaceAll(k.text, "'", "''") + "'"
	case mailbox.KindList:
		items := make([]string, len(k.list.items))
		for i, item := range k.list.items {
			items[i] = item.String()
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return k.value.String()
}

// Value returns k as a run holds it. With no keeper, a text or list says only what kind it is.
func (k Constant) Value(keeper Keeper) mailbox.Value {
	switch {
	case keeper == nil:
	case k.list != nil:
		if l := k.list; l.keeper != keeper {
			l.values = l.valuesIn(keeper)
			l.keeper, l.stored, l.find = keeper, keeper.List(l.values), nil
		}
		return k.list.stored
	case k.value.Kind() == mailbox.KindText:
		return keeper.Text(k.text)
	}
	return k.value
}

func (l *constantList) valuesIn(keeper Keeper) []mailbox.Value {
	if keeper != nil && l.keeper == keeper {
		return l.values
	}
	values := make([]mailbox.Value, len(l.items))
	for i, item := range l.items {
		values[i] = item.Value(keeper)
	}
	return values
}

// finder returns the Finder of the values, which all uses of the list share.
func (l *constantList) finder() func(Env, mailbox.Value) int {
	if l.find == nil {
		l.find = Finder(l.values)
	}
	return l.find
}
