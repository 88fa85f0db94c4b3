// Package diag collects the mistakes in a model and shows each at its place in the file.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// MaxErrors is the number of mistakes that one load reports.
const MaxErrors = 100

// Pos is a place in a file. Lines and columns count from 1, columns in characters; 0 means unknown.
type Pos struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// String writes p as file:line:column, leaving out what is unknown.
func (p Pos) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Diagnostic is one mistake.
type Diagnostic struct {
	Pos
	Message string `json:"message"`
	// Suggestion says what to write instead. It may be empty.
	Suggestion string `json:"suggestion,omitempty"`
	// Source is the text of the line.
	Source string `json:"source,omitempty"`
}

// Suggest sets what to write instead.
func (d *Diagnostic) Suggest(format string, args ...any) { d.Suggestion = fmt.Sprintf(format, args...) }

// SuggestAmong suggests the candidate that word is a slip for, or lists the candidates if they are few.
func (d *Diagnostic) SuggestAmong(word string, candidates []string) {
	const listable = 12
	if near := Closest(word, candidates); near != "" {
		d.Suggest("did you mean `%s`?", near)
	} else if len(candidates) > 0 && len(candidates) <= listable {
		d.Suggest("choose from: %s", strings.Join(candidates, ", "))
	}
}

// Error writes the place, the message, the line with a caret, and the suggestion.
func (d Diagnostic) Error() string {
	var b strings.Builder
	if d.File != "" {
		b.WriteString(d.Pos.String() + ": ")
	}
	b.WriteString(d.Message)
	if d.Source != "" {
		line, caret := excerpt(d.Source, d.Column)
		fmt.Fprintf(&b, "\n%5d | %s", d.Line, line)
		if d.Column > 0 {
			fmt.Fprintf(&b, "\n      | %s^", strings.Repeat(" ", caret))
		}
	}
	if d.Suggestion != "" {
		b.WriteString("\n      = " + d.Suggestion)
	}
	return b.String()
}

// excerpt cuts a long line down to the part around a column, and says how many characters precede that column.
func excerpt(line string, column int) (text string, caret int) {
	const reach = 80
	runes := []rune(line)
	caret = min(max(column-1, 0), len(runes))
	from, to := max(caret-reach, 0), min(caret+reach, len(runes))
	return Printable(string(runes[from:to])), caret - from
}

// Printable turns control characters into spaces, so that a terminal shows a model's text as text.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// Errors is all the mistakes of a model, in file order.
type Errors []Diagnostic

// Error writes every mistake.
func (e Errors) Error() string {
	parts := make([]string, len(e))
	for i, d := range e {
		parts[i] = d.Error()
	}
	return strings.Join(parts, "\n\n")
}

// List collects mistakes. It keeps the first at each place, so the copies of an agent report a mistake once.
// The zero List is ready for use.
type List struct {
	found   []*Diagnostic
	seen    map[Diagnostic]bool
	reports int
	texts   map[string]string
}

// AddFile gives the text of a file, from which its mistakes quote their lines.
func (l *List) AddFile(name, text string) {
	if l.texts == nil {
		l.texts = map[string]string{}
	}
	l.texts[name] = text
}

// Text returns that of a file which has been added.
func (l *List) Text(name string) string { return l.texts[name] }

// Add reports a mistake. The caller may add a suggestion to the result.
func (l *List) Add(at Pos, format string, args ...any) *Diagnostic {
	l.reports++
	d := &Diagnostic{Pos: at, Message: fmt.Sprintf(format, args...)}
	key := Diagnostic{Pos: at}
	if at.Line == 0 {
		key.Message = d.Message
	}
	if l.seen == nil {
		l.seen = map[Diagnostic]bool{}
	}
	if !l.seen[key] && !l.Full() {
		l.seen[key] = true
		l.found = append(l.found, d)
	}
	return d
}

// Report adds a mistake that is put into words already.
func (l *List) Report(d *Diagnostic) { l.Add(d.Pos, "%s", d.Message).Suggestion = d.Suggestion }

// Reports counts the calls of Add, repeats too.
func (l *List) Reports() int { return l.reports }

// Full reports whether the list has reached MaxErrors, so that looking for more is of no use.
func (l *List) Full() bool { return len(l.found) >= MaxErrors }

// Quote returns d with the text of its line.
func (l *List) Quote(d Diagnostic) Diagnostic {
	number := 0
	for line := range strings.Lines(l.texts[d.File]) {
		if number++; number == d.Line {
			d.Source = strings.TrimRight(line, "\n")
			break
		}
	}
	return d
}

// Sorted returns what the list has in file order, with the lines from the files of a list, which may be another.
func (l *List) Sorted(files *List) (all []Diagnostic) {
	for _, d := range l.found {
		all = append(all, files.Quote(*d))
	}
	slices.SortStableFunc(all, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return all
}

// Err returns the mistakes as Errors, or nil if there are none.
func (l *List) Err() error {
	if len(l.found) == 0 {
		return nil
	}
	all := Errors(l.Sorted(l))
	if l.Full() {
		all = append(all, Diagnostic{Message: fmt.Sprintf("stopped after %d errors", MaxErrors)})
	}
	return all
}
