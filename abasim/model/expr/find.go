package expr

import (
	"slices"

	"abasim.example/abasim/mailbox"
)

// Finder returns a function that gives the place of a value among some constants, or -1. Of equal ones it gives the first.
func Finder(constants []mailbox.Value) func(Env, mailbox.Value) int {
	const fewestToIndex = 12
	isList := func(v mailbox.Value) bool { return v.Kind() == mailbox.KindList }
	if len(constants) < fewestToIndex || slices.ContainsFunc(constants, isList) {
		return func(e Env, v mailbox.Value) int { return indexOf(e, constants, v) }
	}
	places := make(map[mailbox.Value]int, len(constants))
	for i, k := range slices.Backward(constants) {
		places[unsigned(k)] = i + 1
	}
	return func(_ Env, v mailbox.Value) int { return places[unsigned(v)] - 1 }
}

// unsigned turns -0 into 0.
func unsigned(v mailbox.Value) mailbox.Value {
	if v.Float() == 0 {
		return 0
	}
	return v
}

func indexOf(e Env, items []mailbox.Value, v mailbox.Value) int {
	if v.Kind() == mailbox.KindList {
		return slices.IndexFunc(items, func(item mailbox.Value) bool { return Equal(e, v, item) })
	}
	return slices.IndexFunc(items, func(item mailbox.Value) bool { return same(v, item) })
}
