package model

import (
	"bytes"
	"cmp"
	"slices"

	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/model/diag"
	"abasim.example/abasim/model/expr"
	"abasim.example/abasim/model/scope"
	"abasim.example/abasim/model/source"
	"abasim.example/abasim/sheet"
)

// declareTable enters a table. One with named rows is left for Go components to read.
func (c *compiler) declareTable(e source.Entry) {
	matrix := e.Value.Get("matrix")
	switch {
	case e.Value.Kind == source.List:
		c.globals.AddTable(e.Key, e.Value)
		return
	case e.Value.Kind == source.Mapping && matrix == nil:
		return
	}
	file, _ := c.readSheet(cmp.Or(matrix, e.Value))
	if file != nil && matrix == nil {
		c.globals.AddSheet(e.Key, file)
		return
	}
	if file != nil {
		square, err := file.Matrix()
		if c.sheetIsRight(matrix, err) {
			c.globals.AddMatrix(e.Key, square)
			return
		}
	}
	c.globals.Root.AddRefused(e.Key)
}

// readSheet reads the CSV file that a value names, and returns the name to show for it.
func (c *compiler) readSheet(path *source.Node) (_ *sheet.Table, shown string) {
	if path = c.root.name(path); path == nil {
		return nil, ""
	}
	shown, data, ok := c.files.Data(path.Pos, path.Text, source.MaxTableSize)
	if !ok {
		return nil, ""
	}
	file, err := sheet.ReadTable(shown, bytes.NewReader(data))
	if !c.sheetIsRight(path, err) {
		return nil, ""
	}
	return file, shown
}

func (c *compiler) sheetIsRight(path *source.Node, err error) bool {
	if err != nil {
		c.errs.Report(scope.SheetMistake(path.Pos, err))
	}
	return err == nil
}

// change is one step of a schedule.
type change struct {
	at      mailbox.Time
	value   mailbox.Value
	written diag.Pos
}

func (c *compiler) declareSchedule(e source.Entry) {
	before := c.errs.Reports()
	var period mailbox.Time
	if written := e.Value.Get("period"); written != nil {
		period = c.root.span(written, "`period`", true)
		if c.root.Get("until") == nil && c.root.Get("stop") == nil {
			c.errs.Add(written.Pos, "a schedule with a `period` never ends, so the model needs `until` or `stop`")
		}
	}
	changes := c.changesOf(c.required(e, "at"))
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })
	if period == 0 && len(changes) > 0 && changes[0].at > 0 && (changes[0].value == mailbox.True || changes[0].value == mailbox.False) {
		changes = slices.Insert(changes, 0, change{value: mailbox.False}) // where a number would be 0
	}
	times, values := make([]mailbox.Time, len(changes)), make([]mailbox.Value, len(changes))
	for i, ch := range changes {
		times[i], values[i] = ch.at, ch.value
		if period > 0 && ch.at >= period {
			c.errs.Add(ch.written, "the time %s does not lie within the period of %s", ch.at, period).
				Suggest("a period begins at 0, so write its end, such as 24:00, as 0")
		} else if i > 0 && ch.at == times[i-1] {
			c.errs.Add(ch.written, "the schedule gives the time %s twice", ch.at)
		}
	}
	if c.errs.Reports() > before || len(changes) == 0 {
		c.globals.Root.AddRefused(e.Key)
		return
	}
	c.globals.AddSchedule(e.Key, c.catalog.Schedule(e.Key.Text, times, values, period))
}

func (c *compiler) changesOf(at *source.Node) (changes []change) {
	if at.Is(source.Scalar) {
		return c.changesInFile(at)
	}
	if at.Is(source.Mapping) && len(at.Entries) == 0 {
		c.errs.Add(at.Pos, "a schedule needs at least one time")
	}
	for _, e := range at.All() {
		if value, ok := c.root.constants().Constant(e.Value, expr.Any); ok {
			changes = append(changes, change{c.root.span(e.Key, "a schedule's time", false), value.Value(c.catalog), e.Key.Pos})
		}
	}
	return changes
}

// changesInFile reads a schedule from the first two columns of a CSV file.
func (c *compiler) changesInFile(path *source.Node) (changes []change) {
	file, shown := c.readSheet(path)
	if file == nil {
		return nil
	}
	if len(file.Names()) < 2 || file.Len() == 0 {
		c.errs.Add(path.Pos, "`%s` needs a header, and then a time and a value in each row", shown)
		return nil
	}
	var columns [2][]sheet.Cell
	for i := range columns {
		var err error
		if columns[i], err = file.Column(file.Names()[i]); !c.sheetIsRight(path, err) {
			return nil
		}
	}
	if later := misplacedTimes(file, columns[0]); later != "" {
		c.errs.Add(path.Pos, "the first column of `%s` must be the time, but `%s` looks more like it than `%s`", shown, later, file.Names()[0]).
			Suggest("put the times first and the values second; if they are, name the first column `time`")
		return nil
	}
	times, values := c.globals.ConstantsOf(columns[0]), c.globals.ConstantsOf(columns[1])
	for i, time := range times {
		at, ok := c.timeOf(time.Number())
		if !ok || values[i].IsNone() {
			c.errs.Add(path.Pos, "row %d of `%s` needs a time and a value, but has %s and %s", i+1, shown, time, values[i])
			return nil
		}
		changes = append(changes, change{at, values[i].Value(c.catalog), path.Pos})
	}
	return changes
}

// misplacedTimes names a later column that looks like a schedule's times, if the first does not.
func misplacedTimes(file *sheet.Table, first []sheet.Cell) string {
	looksLikeTimes := func(name string, cells []sheet.Cell) bool {
		return name == "time" || name == "at" || slices.ContainsFunc(cells, func(cell sheet.Cell) bool { return cell.Kind == sheet.Time })
	}
	names := file.Names()
	if looksLikeTimes(names[0], first) {
		return ""
	}
	for _, name := range names[1:] {
		if cells, _ := file.Column(name); looksLikeTimes(name, cells) { // a faulty column is simply not it
			return name
		}
	}
	return ""
}
