package sheet

import (
	"fmt"
	"slices"
)

// Matrix holds a value, such as a travel time, for each pair of places.
type Matrix struct {
	Places []string // in the order in which the rows first start from them
	Cells  [][]Cell // by from, then to; Empty where the file gives neither direction
}

// strip is a column of values. Each row's leads from the place in the column from, to the one that to gives.
type strip struct {
	values int
	to     func(row int) string
}

// Matrix reads the table as a square with the places along the top and down the first column, or as one row a pair:
// from, to, value. A pair given in one direction holds for both. Rows of pairs may leave out the 0 from a place to itself.
func (t *Table) Matrix() (*Matrix, error) {
	square := t.isSquare()
	from, strips, err := t.strips(square)
	if err != nil {
		return nil, err
	}
	m := &Matrix{}
	index, err := t.findPlaces(m, from, strips)
	if err != nil {
		return nil, err
	}
	for range m.Places {
		m.Cells = append(m.Cells, make([]Cell, len(m.Places)))
	}
	for _, s := range strips {
		values, err := t.cells(s.values)
		if err != nil {
			return nil, err
		}
		for row, value := range values {
			from, to := from[row], s.to(row)
			cell := &m.Cells[index[from]][index[to]]
			switch {
			case cell.Kind != Empty:
				return nil, t.errorAt(row, fmt.Sprintf("%q to %q is given twice", from, to))
			case value.Kind == Text || value.Kind == Truth:
				return nil, t.errorAt(row, fmt.Sprintf("%q to %q is %q, which is not a number or a time", from, to, value.Text))
			}
			*cell = value
		}
	}
	for from, row := range m.Cells {
		if !square && row[from].Kind == Empty {
			row[from] = Cell{Kind: Number, Text: "0"}
		}
		for to := range row {
			if row[to].Kind == Empty {
				row[to] = m.Cells[to][from]
			}
		}
	}
	return m, nil
}

// findPlaces fills in m's Places, and returns the position of each by all its spellings.
func (t *Table) findPlaces(m *Matrix, from []string, strips []strip) (map[string]int, error) {
	index, byKey := map[string]int{}, map[string]int{}
	ends := []func(row int) string{func(row int) string { return from[row] }}
	if len(strips) == 1 { // those of a square are all in its first column
		ends = append(ends, strips[0].to)
	}
	for _, end := range ends {
		for row := range from {
			place := end(row)
			if _, known := index[place]; known {
				continue
			}
			if _, known := byKey[Key(place)]; !known {
				byKey[Key(place)], m.Places = len(m.Places), append(m.Places, place)
			}
			if index[place] = byKey[Key(place)]; place == "" {
				return nil, t.errorAt(row, "a place has no name")
			} else if len(m.Places)*len(m.Places) > maxCells {
				return nil, t.errorAt(row, fmt.Sprintf("the matrix has more than the limit of %d cells", maxCells))
			}
		}
	}
	return index, nil
}

func (t *Table) strips(square bool) (from []string, strips []strip, _ error) {
	if square {
		for _, place := range t.columns[0] {
			strips = append(strips, strip{1 + slices.Index(t.keys[1:], Key(place)), func(int) string { return place }})
		}
		return t.columns[0], strips, nil
	}
	names := t.Names()
	headsColumn := func(place string) bool { return slices.Contains(names, Key(place)) }
	if len(names) != 3 || slices.ContainsFunc(t.columns[0], headsColumn) {
		return nil, nil, &Error{t.file, t.linesAbove + 1,
			"a matrix has the same places along the top and down the first column, or just three columns: from, to and a value" + t.oddPlace()}
	}
	for position, name := range []string{"from", "to"} {
		if found := slices.Index(names, name); found >= 0 {
			names[position], names[found] = names[found], names[position]
		}
	}
	column := func(position int) int { return slices.Index(t.keys, names[position]) }
	to := t.columns[column(1)]
	return t.columns[column(0)], []strip{{column(2), func(row int) string { return to[row] }}}, nil
}

// isSquare reports whether the first column and the rest of the header name the same places.
func (t *Table) isSquare() bool {
	var down []string
	for _, place := range t.columns[0] {
		down = append(down, Key(place))
	}
	across := slices.DeleteFunc(slices.Clone(t.keys[1:]), func(key string) bool { return key == "" })
	slices.Sort(down)
	slices.Sort(across)
	return slices.Equal(down, across)
}

// oddPlace says which place keeps the table from being a square, if one does.
func (t *Table) oddPlace() string {
	down := map[string]bool{"": true}
	for _, place := range t.columns[0] {
		if down[Key(place)] = true; !slices.Contains(t.keys[1:], Key(place)) {
			return fmt.Sprintf("; %q has a row but no column", place)
		}
	}
	for _, key := range t.keys[1:] {
		if !down[key] {
			return fmt.Sprintf("; %q has a column but no row", key)
		}
	}
	return ""
}
