package trace

import (
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"abasim.example/abasim/entities"
	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
)

const blanks = "                                "

// columnWriter writes each entry as a line for people to read. zerolog's console writer would parse each line again,
// at four times the cost of the whole trace.
func columnWriter(out io.Writer, view entities.View, root string) func(*entry) {
	var line []byte
	// Only the root's name, which is the model's, can be any text.
	printableRoot := diag.Printable(root)
	printable := func(party string) string {
		if party == root {
			return printableRoot
		}
		return party
	}
	return func(e *entry) {
		var room [32]byte
		at := strconv.AppendFloat(room[:0], e.time, 'f', 3, 64)
		line = append(append(line[:0], blanks[:max(0, 10-len(at))]...), at...)
		line = appendColumn(appendColumn(appendColumn(line, 10, e.layer), 9, e.kind), 16, e.name)
		if e.receiver != "" && e.receiver != e.sender {
			line = appendColumn(line, 32, printable(e.sender), " → ", printable(e.receiver))
		} else {
			line = appendColumn(line, 32, printable(e.sender))
		}
		if len(e.subject) > 0 {
			line = append(append(append(line, ` subject="`...), e.subject...), '"')
		}
		if e.value.Kind() != mailbox.KindNone {
			line = appendWord(append(line, " value="...), view.Spell(e.value))
		}
		line = append(line, '\n')
		_, _ = out.Write(line) // the Log reports a failure
	}
}

func appendColumn(line []byte, width int, texts ...string) []byte {
	line = append(line, ' ')
	for _, text := range texts {
		line, width = append(line, text...), width-utf8.RuneCountInString(text)
	}
	return append(line, blanks[:max(0, width)]...)
}

// appendWord quotes a text unless it is one plain word.
func appendWord(line []byte, text string) []byte {
	if text == "" || strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\\' }) {
		return strconv.AppendQuote(line, text)
	}
	return append(line, text...)
}
