package sheet

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"abasim.example/abasim/mailbox"
)

// maxCells limits a Table, which is held in memory. A Reader has no such limit.
const maxCells = 20_000_000

// Kind says what a cell holds.
type Kind uint8

// The kinds of cell.
const (
	Empty Kind = iota
	Text
	Number
	Time  // a time of day such as 6:30, or a span such as 5min
	Truth // true or false in any case, with 1 or 0 as its Number
)

// Cell is one value of a table. Text is set for every kind.
type Cell struct {
	Kind   Kind
	Text   string
	Number float64
	Time   mailbox.Time
}

// Table is a whole file. Cells are interpreted column by column, so a column that nobody asks for cannot be at fault.
type Table struct {
	layout
	file    string
	columns [][]string
	lines   []int
}

// ReadTable reads a file with any columns. file is used in errors.
func ReadTable(file string, source io.Reader) (*Table, error) {
	r, err := NewReader(file, source)
	if err != nil {
		return nil, err
	}
	t := &Table{layout: r.layout, file: file, columns: make([][]string, len(r.keys))}
	for r.Next() {
		if (len(t.lines)+1)*len(t.columns) > maxCells {
			return nil, r.Errorf("the table has more than the limit of %d cells", maxCells)
		}
		t.lines = append(t.lines, r.line)
		for column := range t.columns {
			t.columns[column] = append(t.columns[column], r.Text(column))
		}
	}
	return t, r.Err()
}

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.lines) }

// Names returns the [Key] of each named column.
func (t *Table) Names() []string {
	return slices.DeleteFunc(slices.Clone(t.keys), func(key string) bool { return key == "" })
}

// Column returns the cells under a name. Empty cells aside, they are all numbers and times, all truths, or all text:
// the ids 1, 2 and 2B are text, while "n/a" among numbers is an error.
func (t *Table) Column(name string) ([]Cell, error) {
	column := slices.Index(t.keys, Key(name))
	if column < 0 {
		return nil, &Error{t.file, t.linesAbove + 1, fmt.Sprintf("there is no column %q, only %s", name, strings.Join(t.Names(), ", "))}
	}
	return t.cells(column)
}

func (t *Table) cells(column int) ([]Cell, error) {
	cells := make([]Cell, t.Len())
	var ambiguous, stray error
	var count [Time + 1]int
	for row, text := range t.columns[column] {
		var err error
		cells[row], err = parseCell(text, t.decimalMark(column))
		count[cells[row].Kind]++
		if ambiguous == nil && errors.Is(err, errAmbiguous) {
			ambiguous = t.errorAt(row, t.describe(column, text, err))
		}
		if stray == nil && cells[row].Kind == Text && !isCode(text) {
			stray = t.errorAt(row, t.describe(column, text, errNotNumber)+", unlike most of the column; correct or clear the cell")
		}
	}
	if count[Text] == 0 {
		return cells, ambiguous
	}
	if stray != nil && count[Text] < count[Number]+count[Time] {
		return nil, stray
	}
	for row, cell := range cells {
		cells[row] = Cell{Kind: min(cell.Kind, Text), Text: cell.Text}
	}
	if readTruths(cells) {
		return cells, nil
	}
	if err := t.checkCase(column); err != nil {
		return nil, err
	}
	return cells, nil
}

// readTruths makes truths of a column of text, if that is all it holds.
func readTruths(cells []Cell) bool {
	if slices.ContainsFunc(cells, func(c Cell) bool {
		return c.Kind != Empty && !strings.EqualFold(c.Text, "true") && !strings.EqualFold(c.Text, "false")
	}) {
		return false
	}
	for row := range cells {
		if cell := &cells[row]; cell.Kind != Empty {
			if cell.Kind = Truth; strings.EqualFold(cell.Text, "true") {
				cell.Number = 1
			}
		}
	}
	return true
}

// checkCase refuses one word in two spellings, which a model would take for two values. Codes may differ by case alone.
func (t *Table) checkCase(column int) error {
	const longestCode = 2
	firstRow := map[string]int{}
	for row, text := range t.columns[column] {
		if utf8.RuneCountInString(text) <= longestCode || isCode(text) {
			continue
		}
		word := strings.ToLower(text)
		if first, seen := firstRow[word]; !seen {
			firstRow[word] = row
		} else if other := t.columns[column][first]; other != text {
			return t.errorAt(row, t.describe(column, text, fmt.Errorf("is written %q on line %d; spell them alike", other, t.lines[first])))
		}
	}
	return nil
}

func (t *Table) errorAt(row int, message string) error { return &Error{t.file, t.lines[row], message} }

func parseCell(text string, known mark) (Cell, error) {
	const exactDigits = 15
	if text == "" {
		return Cell{}, nil
	}
	if len(text) > exactDigits && isDigits(text) {
		return Cell{Kind: Text, Text: text}, nil // an id that a float would round
	}
	if x, err := parseNumber(text, known); !errors.Is(err, errNotNumber) {
		return Cell{Kind: Number, Text: text, Number: x}, err
	}
	if at, ok := parseTime(text); ok {
		return Cell{Kind: Time, Text: text, Time: at}, nil
	}
	return Cell{Kind: Text, Text: text}, nil
}

// isCode reports whether text looks like an id such as 12B or P-7.
func isCode(text string) bool {
	return strings.ContainsAny(text, "0123456789") && !strings.HasSuffix(text, "-") &&
		!strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && (c < '0' || c > '9') && c != '-' && c != '_' })
}
