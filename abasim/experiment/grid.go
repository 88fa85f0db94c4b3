package experiment

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"
)

// MaxCells is the most settings in a grid.
const MaxCells = 10_000

// Axis is a param or a path, and the values that a sweep gives it, as YAML.
type Axis struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

// ParseAxis reads NAME=a,b,c. An item can be a range: 2..6, or with a step 0.5..2:0.25 or 10min..30min:5min.
// A comma inside brackets or quotes does not end an item.
func ParseAxis(text string) (Axis, error) {
	name, list, _ := strings.Cut(text, "=")
	axis := Axis{Name: strings.TrimSpace(name)}
	listed := map[string]bool{}
	for _, item := range splitItems(list) {
		if item == "" || axis.Name == "" {
			return axis, fmt.Errorf("%q must be a name and its values, such as clerks=2..6 or dispatch=first,random", text)
		}
		values, err := expand(item)
		if err != nil {
			return axis, err
		}
		for _, value := range values {
			if !listed[value] {
				axis.Values, listed[value] = append(axis.Values, value), true
			}
		}
		if len(axis.Values) > MaxCells {
			return axis, fmt.Errorf("%s has more than %d values, which is the most in a sweep", axis.Name, MaxCells)
		}
	}
	return axis, nil
}

func splitItems(list string) (items []string) {
	depth, start, quote := 0, 0, rune(0)
	for i, r := range list {
		switch {
		case r == quote:
			quote = 0
		case quote != 0:
		case r == '\'' || r == '"':
			quote = r
		case strings.ContainsRune("([{", r):
			depth++
		case strings.ContainsRune(")]}", r):
			depth--
		case r == ',' && depth == 0:
			items, start = append(items, strings.TrimSpace(list[start:i])), i+1
		}
	}
	return append(items, strings.TrimSpace(list[start:]))
}

// expand counts through a range in exact decimals, so that 0.1..0.3:0.1 ends at 0.3.
func expand(item string) ([]string, error) {
	if m := regexp.MustCompile(`^(\d+)[-–](\d+)$`).FindStringSubmatch(item); m != nil {
		return nil, fmt.Errorf("%s would be one value, a subtraction: write a range as %s..%s", item, m[1], m[2])
	}
	if !strings.Contains(item, "..") || !strings.ContainsAny(item[:1], "-0123456789") {
		return []string{item}, nil
	}
	const number = `\s*(-?\d+(?:\.\d+)?)([a-z]*)\s*`
	m := regexp.MustCompile(`^` + number + `\.\.` + number + `(?::` + number + `)?$`).FindStringSubmatch(item)
	if m == nil || m[2] != m[4] || m[5] != "" && m[6] != m[2] {
		return nil, fmt.Errorf("the range %s must be FROM..TO or FROM..TO:STEP, all in one unit, such as 2..6 or 10min..30min:5min", item)
	}
	at, end, step := decimal(m[1]), decimal(m[3]), big.NewRat(1, 1)
	if m[5] != "" {
		step = decimal(m[5])
	} else if !new(big.Rat).Sub(end, at).IsInt() {
		return nil, fmt.Errorf("the range %s needs a step, as in %[1]s:0.1%s", item, m[2])
	}
	if step.Sign() <= 0 || at.Cmp(end) > 0 {
		return nil, fmt.Errorf("the range %s must go upwards, with a step above 0", item)
	}
	var values []string
	for ; at.Cmp(end) <= 0; at.Add(at, step) {
		if len(values) == MaxCells {
			return nil, fmt.Errorf("the range %s has more than %d values, which is the most in a sweep", item, MaxCells)
		}
		digits, _ := at.FloatPrec()
		values = append(values, at.FloatString(digits)+m[2])
	}
	return values, nil
}

func decimal(text string) *big.Rat {
	r, _ := new(big.Rat).SetString(text)
	return r
}

// Grid returns each combination of the axes' values. The last axis changes fastest.
func Grid(axes []Axis) ([][]string, error) {
	cells := [][]string{nil}
	for i, axis := range axes {
		if slices.ContainsFunc(axes[:i], func(a Axis) bool { return a.Name == axis.Name }) {
			return nil, fmt.Errorf("%s is varied twice: list all its values at once", axis.Name)
		}
		if len(cells)*len(axis.Values) > MaxCells {
			return nil, fmt.Errorf("the grid has more than %d settings, which is the most in a sweep", MaxCells)
		}
		var longer [][]string
		for _, cell := range cells {
			for _, value := range axis.Values {
				longer = append(longer, append(slices.Clone(cell), value))
			}
		}
		cells = longer
	}
	return cells, nil
}
