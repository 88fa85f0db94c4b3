package model

import (
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	"abasim.example/abasim"
	"abasim.example/abasim/model/expr"
)

// call runs the component's Go code, and reports whether it came to its end. A panic becomes a load error.
func (c *Component) call(code func(*Component)) (ok bool) {
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		if c.Abandon(); c.Failed() {
			return // it may only have met the zero that stands for a value with a mistake
		}
		d := expr.Mistake(c.at.Pos, "the component `%s` panicked: %v", c.at.Text, cause)
		if m := c.missed; m != nil {
			d = expr.Mistake(c.at.Pos, "the component `%s` found no %s `%s`, and then panicked: %v", c.at.Text, m.what, m.name, cause)
			d.SuggestAmong(m.name, m.known())
		}
		d.Suggestion = strings.TrimSpace(d.Suggestion + goLines(string(debug.Stack())))
		c.agent.errs.Report(d)
	}()
	code(c)
	return true
}

// goLines picks from the stack of a panic the calls that led to it, as far as the program's own code reaches. Each
// begins a line of a suggestion.
func goLines(stack string) string {
	const mostCalls = 8
	library := reflect.TypeFor[abasim.Model]().PkgPath()
	lines := strings.Split(stack[strings.LastIndex(stack, "\npanic(")+1:], "\n")
	var calls []string
	inProgram := false
	for i := 3; i < len(lines) && len(calls) < mostCalls; i++ {
		place, isPlace := strings.CutPrefix(lines[i], "\t")
		function := lines[i-1][:max(strings.LastIndexByte(lines[i-1], '('), 0)]
		if !isPlace || function == "" || strings.HasPrefix(function, "runtime.") || strings.HasPrefix(function, "internal/") {
			continue
		}
		inLibrary := strings.HasPrefix(function, library) && !strings.Contains(function, "_test.")
		if inLibrary && inProgram {
			break
		}
		inProgram = !inLibrary
		place, _, _ = strings.Cut(place, " +0x")
		calls = append(calls, "\n        at "+place+", in "+function)
	}
	return strings.Join(calls, "")
}

// miss is a name that a component has looked up in vain.
type miss struct {
	what, name string
	known      func() []string
}

// lookedUp returns what a look-up has found, and remembers one that has found nothing, in case a panic follows.
func lookedUp[T any](c *Component, found *T, what, name string, namesOf func(*agent) []string) *T {
	if found == nil {
		c.missed = &miss{what, name, func() (known []string) {
			for at := c.agent; at != nil; at = at.parent {
				known = append(known, namesOf(at)...)
			}
			slices.Sort(known)
			return slices.Compact(known)
		}}
	}
	return found
}
