package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"abasim.example/abasim/agents"
	"abasim.example/abasim/experiment"
	"abasim.example/abasim/report/page"
)

// Detail says how much of a large model a report lists.
type Detail struct {
	// Rows is the most owners in one table, Copies the most copies of a counted agent that are listed one by one,
	// and Values the most values of one `by`.
	Rows, Copies, Values int
	// Omit, if set, picks the owners to leave out, by path.
	Omit func(path string) bool
}

// The details of a terminal's summary, of a page, and of everything.
var (
	Brief      = Detail{Rows: 20, Copies: 8, Values: 8}
	Ample      = Detail{Rows: 250, Copies: 50, Values: 50}
	Everything = Detail{Rows: math.MaxInt, Copies: math.MaxInt, Values: math.MaxInt}
)

// table is a topic, filled in.
type table struct {
	*topic
	columns []column
	rows    []row
	// note says what was left out.
	note string
}

type row struct {
	label string
	// stem begins the names of the row's metrics.
	stem string
	// below says that the row is a part of the one above: a value of its `by`.
	below bool
}

// tables sorts the metrics into their topics.
func (r *Run) tables(detail Detail) []table {
	type owner struct {
		*topic
		stem string
	}
	stems, seen := map[*topic][]string{}, map[owner]bool{}
	var last owner
	for metrics := r.Summary.Model.Metrics(); len(metrics) > 0; {
		t, stem, n := classify(metrics)
		o := owner{t, stem}
		if o != last && !seen[o] && (detail.Omit == nil || !detail.Omit(stem)) {
			seen[o], stems[t] = true, append(stems[t], stem)
		}
		metrics, last = metrics[n:], o
	}
	var tables []table
	for _, t := range topics {
		owners := slices.DeleteFunc(families(stems[t]), func(f *family) bool {
			return t.secondary && r.figure(f.stem, t.columns[0].suffix).Value() == 0 || t == ruleTopic && isInit(f.stem)
		})
		if len(owners) > 0 {
			tables = append(tables, r.fill(t, owners, detail))
		}
	}
	return tables
}

func isInit(rule string) bool { return strings.HasSuffix("."+rule, "."+agents.Init) }

func (r *Run) figure(stem, suffix string) experiment.Moments {
	m, _ := r.Summary.Get(metricName(stem, suffix))
	return m
}

func metricName(stem, suffix string) string {
	if suffix == "" {
		return stem
	}
	return stem + "." + suffix
}

func (r *Run) fill(topic *topic, owners []*family, detail Detail) table {
	t := table{topic: topic}
	for _, c := range topic.columns {
		if !c.optional || slices.ContainsFunc(owners, func(f *family) bool { return r.figure(f.stem, c.suffix).Value() > 0 }) {
			t.columns = append(t.columns, c)
		}
	}
	if all := page.Count(int64(len(owners))); len(owners) > detail.Rows {
		t.note = fmt.Sprintf("These are the first %d of %s.", detail.Rows, all)
		if topic.rank != "" {
			t.note = fmt.Sprintf("These are the %d %s of %s.", detail.Rows, topic.top, all)
			slices.SortStableFunc(owners, func(a, b *family) int { return r.byRank(topic, a.stem, b.stem) })
		}
		owners = owners[:detail.Rows]
	}
	mostCopies := min(detail.Copies, detail.Rows/len(owners))
	if topic.secondary && detail.Rows == Brief.Rows {
		mostCopies = 0
	}
	for _, f := range owners {
		t.rows = append(t.rows, row{label: f.label(), stem: f.stem})
		values := r.valuesOf(f.stem, topic.columns[0].suffix)
		for i, value := range values {
			if i == detail.Values {
				t.rows = append(t.rows, row{label: fmt.Sprintf("and %d more values", len(values)-i), below: true})
				break
			}
			t.rows = append(t.rows, row{value, f.stem + ".by." + value, true})
		}
		t.rows = append(t.rows, r.shownCopies(f, topic, mostCopies)...)
	}
	return t
}

// valuesOf lists the values by which an owner's metrics are split, numbers in their own order.
func (r *Run) valuesOf(stem, suffix string) []string {
	if suffix != "" {
		suffix = "." + suffix
	}
	prefix, groups := stem+".by.", r.Summary.Groups
	at, _ := slices.BinarySearchFunc(groups, prefix, func(g experiment.Group, name string) int { return strings.Compare(g.Name, name) })
	var values []string
	for ; at < len(groups) && strings.HasPrefix(groups[at].Name, prefix); at++ {
		if value, ok := strings.CutSuffix(groups[at].Name[len(prefix):], suffix); ok {
			values = append(values, value)
		}
	}
	asNumber := func(value string) float64 {
		if x, err := strconv.ParseFloat(value, 64); err == nil {
			return x
		}
		return math.Inf(1)
	}
	slices.SortStableFunc(values, func(a, b string) int { return cmp.Compare(asNumber(a), asNumber(b)) })
	return values
}

// cell writes a figure of a row, and its interval.
func (r *Run) cell(row row, c column) (value, interval string) {
	m, ok := r.Summary.Get(metricName(row.stem, c.suffix))
	if !ok {
		return "", ""
	}
	if c.percent && m.N > 0 {
		return Number(100*m.Value()) + "%", margin(100 * m.CI95())
	}
	return Number(m.Value()), margin(m.CI95())
}
