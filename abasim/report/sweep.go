package report

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"abasim.example/abasim/experiment"
	"abasim.example/abasim/model"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/report/page"
)

// Sweep is a study of a grid of settings.
type Sweep struct {
	Study
	// Base is the model before any axis is applied.
	Base *model.Model
	Axes []experiment.Axis
	// Cells have each case's value on each axis.
	Cells  [][]string
	Goal   experiment.Goal
	Choice experiment.Choice
}

type sweepData struct {
	studyData
	Vary         []experiment.Axis `json:"vary"`
	Minimise     string            `json:"minimise,omitempty"`
	Maximise     string            `json:"maximise,omitempty"`
	Requirements []string          `json:"require,omitempty"`
	Best         *bestData         `json:"best"`
}

type bestData struct {
	Values     map[string]axisValue `json:"values"`
	Objective  Estimate             `json:"objective"`
	Confidence Nullable             `json:"confidence"`
	Rival      map[string]axisValue `json:"rival,omitempty"`
}

type settingData struct {
	Values map[string]axisValue `json:"values"`
	Meets  bool                 `json:"meets"`
	Chance Nullable             `json:"meets_confidence"`
}

// axisValue is a number in JSON if it reads as one, and otherwise a string.
type axisValue string

func (v axisValue) number() (float64, bool) {
	x, err := strconv.ParseFloat(string(v), 64)
	return x, err == nil && x-x == 0
}

func (v axisValue) MarshalJSON() ([]byte, error) {
	if x, ok := v.number(); ok {
		return json.Marshal(x)
	}
	return json.Marshal(string(v))
}

func (r *Sweep) values(c int) map[string]axisValue {
	if c < 0 {
		return nil
	}
	values := map[string]axisValue{}
	for i, axis := range r.Axes {
		values[axis.Name] = axisValue(r.Cells[c][i])
	}
	return values
}

// WriteJSON writes every metric of every setting, and the best setting.
func (r *Sweep) WriteJSON(out io.Writer) error {
	data := sweepData{studyData: r.data(r.Base), Vary: r.Axes, Minimise: r.Goal.Objective}
	if r.Goal.Maximise {
		data.Minimise, data.Maximise = "", r.Goal.Objective
	}
	for _, q := range r.Goal.Requirements {
		data.Requirements = append(data.Requirements, q.String())
	}
	if best := r.Choice.Best; best >= 0 {
		data.Best = &bestData{r.values(best), EstimateOf(r.Goal.Value(r.Result, best)), Nullable(r.Choice.Confidence), r.values(r.rival())}
	}
	return streamJSON(out, func(stream *jsonStream) {
		addFields(stream, data)
		stream.list("settings", func() {
			for c, standing := range r.Choice.Standings {
				stream.item(func() {
					addFields(stream, settingData{r.values(c), standing.Meets, Nullable(standing.Chance)})
					r.addCase(stream, c)
				})
			}
		})
	})
}

// rival returns the setting that casts real doubt on the best, or -1.
func (r *Sweep) rival() int {
	if r.Choice.RivalChance < 0.01 {
		return -1
	}
	return r.Choice.Rival
}

// Tidy has a row for each setting and metric, and a column for each axis. One that has the name of another column
// is called vary.NAME.
func (r *Sweep) Tidy() *Tidy {
	fixed := estimateColumns()
	var columns []tidyColumn
	for _, axis := range r.Axes {
		column := tidyColumn{axis.Name, !slices.ContainsFunc(axis.Values, func(value string) bool {
			_, ok := axisValue(value).number()
			return !ok
		})}
		if slices.ContainsFunc(fixed, func(c tidyColumn) bool { return c.name == axis.Name }) {
			column.name = "vary." + axis.Name
		}
		columns = append(columns, column)
	}
	return &Tidy{append(columns, fixed...), func(yield func([]tidyCell) bool) {
		for c := range r.Cases {
			origin := r.origin(c).cells()
			var row []tidyCell
			for _, value := range r.Cells[c] {
				x, _ := axisValue(value).number()
				row = append(row, tidyCell{value, x})
			}
			for name, m := range r.metricsOf(c) {
				if row = appendEstimate(row[:len(r.Axes)], name, m, origin); !yield(row) {
					return
				}
			}
		}
	}}
}

// shown returns the metrics of the goal, and then the headlines or, if there are none, the most telling others.
func (r *Sweep) shown() (names []string) {
	const mostOthers = 4
	if r.Goal.Objective != "" && r.Goal.Fixed == nil {
		names = append(names, r.Goal.Objective)
	}
	for _, q := range r.Goal.Requirements {
		names = append(names, q.Metric)
	}
	if names = append(names, r.headlines()...); len(r.headlines()) == 0 {
		others := r.others()
		names = append(names, others[:min(len(others), mostOthers)]...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) (again bool) {
		again, seen[name] = seen[name], true
		return again
	})
}

func (r *Sweep) table() *page.Table {
	t, shown := &page.Table{TextColumns: len(r.Axes), Wide: true}, r.shown()
	for _, axis := range r.Axes {
		t.Header = append(t.Header, axis.Name)
	}
	t.Header = append(t.Header, shown...)
	judged := r.Goal.Objective != "" || len(r.Goal.Requirements) > 0
	if judged {
		t.Header = append(t.Header, "verdict")
	}
	for c, s := range r.Cases {
		row := slices.Clone(r.Cells[c])
		for _, name := range shown {
			m, _ := s.Get(name)
			row = append(row, withMargin(m))
		}
		if judged {
			row = append(row, r.verdict(c))
		}
		t.Add(row...)
	}
	return t
}

func (r *Sweep) verdict(c int) string {
	standing := r.Choice.Standings[c]
	switch {
	case c == r.Choice.Best:
		return "BEST"
	case len(r.Goal.Requirements) == 0:
		return ""
	case standing.Meets && standing.Chance >= 0.95:
		return "meets"
	case standing.Meets:
		return "meets, not surely"
	case standing.AtMost <= 0.05:
		return "misses"
	}
	return "misses, not surely"
}

// answer names the best setting, and says how sure that is.
func (r *Sweep) answer() []string {
	var targets []string
	for _, q := range r.Goal.Requirements {
		targets = append(targets, q.String())
	}
	best, with := r.Choice.Best, strings.Join(targets, " and ")
	switch met := slices.ContainsFunc(r.Choice.Standings, func(s experiment.Standing) bool { return s.Meets }); {
	case !met:
		return []string{"No setting meets " + with + "."}
	case r.Goal.Objective == "":
		return nil
	case best < 0:
		return []string{"No setting can be named the best: " + r.Goal.Objective + " is null."}
	case with != "":
		with = " with " + with
	}
	extreme := "Lowest"
	if r.Goal.Maximise {
		extreme = "Highest"
	}
	value := ""
	if r.Goal.Fixed == nil {
		value = ", at " + withMargin(r.Goal.Value(r.Result, best))
	}
	lines := []string{fmt.Sprintf("%s %s%s: %s%s.", extreme, r.Goal.Objective, with, r.Cases[best].Name, value)}
	return slices.Concat(lines, r.equals(), r.sureness())
}

// equals names the other settings that meet the targets with just the best's objective.
func (r *Sweep) equals() []string {
	const mostNamed = 3
	var names []string
	for c, s := range r.Cases {
		if c != r.Choice.Best && r.Choice.Standings[c].Meets && r.Goal.Value(r.Result, c).Mean == r.Goal.Value(r.Result, r.Choice.Best).Mean {
			names = append(names, s.Name)
		}
	}
	if len(names) == 0 {
		return nil
	} else if more := len(names) - mostNamed; more > 0 {
		names = append(names[:mostNamed], fmt.Sprintf("and %d more", more))
	}
	return []string{"Just as good: " + strings.Join(names, "; ") + "."}
}

func (r *Sweep) sureness() []string {
	if math.IsNaN(r.Choice.Confidence) {
		return []string{"One replication cannot say how sure that is: use --reps."}
	}
	lines := []string{"Confidence that this is the right choice: at least " + percentBelow(r.Choice.Confidence) + "."}
	if chance := r.Choice.Standings[r.Choice.Best].Chance; chance < 0.99 && percentBelow(chance) != percentBelow(r.Choice.Confidence) {
		lines = append(lines, "Confidence that it meets the targets: at least "+percentBelow(chance)+".")
	}
	if rival := r.rival(); rival >= 0 {
		lines = append(lines, fmt.Sprintf("The strongest rival is %s, with a chance of up to %.0f%%.", r.Cases[rival].Name, math.Ceil(100*r.Choice.RivalChance)))
	}
	if r.Choice.Confidence < 0.95 {
		lines = append(lines, "More replications may settle it.")
	}
	return lines
}

// percentBelow rounds a confidence down, and never claims certainty.
func percentBelow(confidence float64) string {
	return fmt.Sprintf("%g%%", min(math.Floor(1000*confidence), 999)/10)
}

// WriteText writes a row for each setting, and the answer.
func (r *Sweep) WriteText(out io.Writer) error {
	var b strings.Builder
	settings := page.Count(int64(len(r.Cases))) + " settings"
	if len(r.Cases) == 1 {
		settings = "1 setting"
	}
	fmt.Fprintf(&b, "%s: %s, %s\n%s\n\n%s", diag.Printable(r.Base.Name), settings, r.extent(), r.legend(), Grid(r.table()))
	for i, line := range r.answer() {
		fmt.Fprintf(&b, "%s%s\n", strings.Repeat("\n", 1-min(i, 1)), diag.Printable(line))
	}
	writeNotes(&b, r.notes())
	fmt.Fprintf(&b, "\n%s\n", diag.Printable(originOf(r.Base, r.Version).String()))
	_, err := io.WriteString(out, b.String())
	return err
}
