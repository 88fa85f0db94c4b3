package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"abasim.example/abasim/live/api"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/report"
	"abasim.example/abasim/report/page"
)

// clockText writes simulated seconds as in "day 2 08:30:00", and nil as nothing.
func clockText(seconds *float64) string {
	if seconds == nil {
		return ""
	}
	s := int64(*seconds)
	return fmt.Sprintf("day %d %02d:%02d:%02d", s/86400, s/3600%24, s/60%60, s%60)
}

func statusText(s api.Status) string {
	text := fmt.Sprintf("%s: %s, %s, speed %v", diag.Printable(s.Model), clockText(&s.Time), strings.ReplaceAll(string(s.Phase), "_", " "), s.Speed)
	if s.Phase == api.CatchingUp && s.Behind > 0 {
		text += ", the wall clock is at " + clockText(new(s.Time+s.Behind))
	}
	if s.PauseAt != nil {
		text += ", will pause at " + clockText(s.PauseAt)
	}
	text += fmt.Sprintf("\nholds %s, inputs %s, latest snapshot at %s\n", page.Count(int64(s.Holds)), page.Count(int64(s.Inputs)), clockText(&s.Snapshot.Time))
	if s.Snapshot.Error != "" {
		text += "The snapshot after that failed: " + diag.Printable(s.Snapshot.Error) + "\n"
	}
	return text
}

// gridText sets a table after an empty line, without the columns that are empty. One with no rows is nothing.
func gridText(textColumns int, header []string, rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	for column := len(header) - 1; column >= 0; column-- {
		if !slices.ContainsFunc(rows, func(row []string) bool { return row[column] != "" }) {
			header = slices.Delete(header, column, column+1)
			for i := range rows {
				rows[i] = slices.Delete(rows[i], column, column+1)
			}
		}
	}
	return "\n" + report.Grid(&page.Table{Header: header, Rows: rows, TextColumns: textColumns})
}

func rowsOf[T any](items []T, row func(T) []string) (rows [][]string) {
	for _, item := range items {
		rows = append(rows, row(item))
	}
	return rows
}

func statsText(s api.Stats) string {
	counts := func(title string, all []api.Count) string {
		return gridText(1, []string{title, "now"}, rowsOf(all, func(c api.Count) []string { return []string{c.Name, page.Count(c.Count)} }))
	}
	resources := gridText(1, []string{"Resources", "capacity", "busy", "waiting"}, rowsOf(s.Resources, func(r api.Resource) []string {
		return []string{r.Name, page.Count(int64(r.Capacity)), page.Count(int64(r.Busy)), page.Count(int64(r.Waiting))}
	}))
	return statusText(s.Status) + counts("Entities", s.Entities) + counts("Activities", s.Activities) + resources + counts("Stores", s.Stores) +
		fieldsText("State", s.State)
}

func fieldsText(title string, fields api.Fields) string {
	return gridText(2, []string{title, "value"}, rowsOf(slices.Sorted(maps.Keys(fields)), func(name string) []string {
		text := string(fields[name])
		_ = json.Unmarshal(fields[name], &text) // a text loses its quotes, and all else stays JSON
		return []string{name, text}
	}))
}

func doingText(all []api.Doing) string {
	return gridText(5, []string{"who", "doing", "where", "since", "until"}, rowsOf(all, func(d api.Doing) []string {
		return []string{d.Entity, d.Activity, d.Where, clockText(d.Since), clockText(d.Until)}
	}))
}

func pageText(p api.Page) string {
	if p.Total == 0 {
		return fmt.Sprintf("Nobody, at %s\n", clockText(&p.Time))
	}
	text := fmt.Sprintf("%s of %s, at %s\n%s", page.Count(int64(len(p.Items))), page.Count(int64(p.Total)), clockText(&p.Time), doingText(p.Items))
	if p.Next != 0 {
		text += fmt.Sprintf("\nFor the next page, add --after %d.\n", p.Next)
	}
	return text
}

func (a *App) recordText(r api.Record) string {
	for _, extension := range a.Extensions {
		if extension.FieldText == nil {
			continue
		}
		for name, value := range r.Fields {
			if text := extension.FieldText(name, value); text != "" {
				r.Fields[name], _ = json.Marshal(text) // a text always marshals
			}
		}
	}
	for i := range r.Doing {
		r.Doing[i].Entity = ""
	}
	return fmt.Sprintf("%s, at %s\n%s%s", diag.Printable(r.Name), clockText(&r.Time), doingText(r.Doing), fieldsText("name", r.Fields))
}

func receiptText(r api.Receipt) string {
	if r.Repeat {
		return fmt.Sprintf("This is input %d again, which was delivered at %s.\n", r.Number, clockText(&r.Time))
	}
	return fmt.Sprintf("Input %d is stored, and was delivered at %s.\n", r.Number, clockText(&r.Time))
}

func forecastText(f api.Forecast) string {
	number := func(x report.Nullable) string { return report.Number(float64(x)) }
	table := gridText(1, []string{"metric", "mean", "±", "5%", "50%", "95%"}, rowsOf(f.Headline, func(name string) []string {
		o := f.Metrics[name]
		return []string{name, number(o.Mean), number(o.CI95), number(o.P5), number(o.P50), number(o.P95)}
	}))
	text := fmt.Sprintf("Forecast from %s to %s, on %s forks\n", clockText(&f.From), clockText(&f.To), page.Count(int64(f.Reps))) +
		"± is half of the mean's 95% interval. Nine forks in ten lie between the columns 5% and 95%.\n" + table
	if others := len(f.Metrics) - len(f.Headline); others > 0 {
		text += fmt.Sprintf("\n--metric or --format json gives %s more.\n", page.Count(int64(others)))
	}
	return text
}
