package entities

import (
	"math"

	"abasim.example/abasim/entities/stats"
	"abasim.example/abasim/mailbox"
)

// Handles of statistics, good in the partition that declared them.
type (
	// Count is one number.
	Count uint32
	// Tally sums up observations.
	Tally uint32
	// Level is a value weighted by time.
	Level uint32
)

type count struct{ N, AtWarmup int64 }

// OwnerKind says what kind of thing has a statistic.
type OwnerKind string

// The owners of statistics.
const (
	AgentOwner     OwnerKind = "agent"
	EntityOwner    OwnerKind = "entity"
	ResourceOwner  OwnerKind = "resource"
	StoreOwner     OwnerKind = "store"
	AssistantOwner OwnerKind = "assistant"
	RuleOwner      OwnerKind = "rule"
	MachineOwner   OwnerKind = "machine"
	ResultOwner    OwnerKind = "result"
)

// Owned says whose a statistic is. An agent's own counts, records and variables have their name in Path.
type Owned struct {
	Path string
	Kind OwnerKind
}

// MeasureKind says which figures a statistic has.
type MeasureKind uint8

// The kinds of statistic.
const (
	CountMeasure MeasureKind = iota
	TallyMeasure
	LevelMeasure
	RatioMeasure    // of the areas of two levels
	GaugeMeasure    // worked out by a function
	QuotientMeasure // of the sums of two functions
)

// Figures returns the suffixes of this kind's figures. A single number has the empty one.
func (k MeasureKind) Figures() []string {
	switch k {
	case TallyMeasure:
		return stats.TallyFigures
	case LevelMeasure:
		return stats.LevelFigures
	default:
		return []string{""}
	}
}

// Measure is a statistic of one partition. Those with the same full name are merged in the results.
type Measure struct {
	Owned
	Name   string
	Kind   MeasureKind
	IsTime bool // a tally of microseconds
	Row    uint32

	over     Level
	zeros    uint32 // with hasZeros, a count of observations of 0 that belong to the tally
	hasZeros bool
	gauge    func(View) float64
	divisor  func(View) float64
}

// fullName returns the path and name, as in shop.barber.wait.
func (m *Measure) fullName() string { return joinPath(m.Path, m.Name) }

func (l *Layout) measure(m Measure) uint32 {
	l.Measures = append(l.Measures, &m)
	return m.Row
}

// once declares a statistic, or finds the one with its name.
func (l *Layout) once(m Measure, rows *uint32) uint32 {
	name := m.fullName()
	if known := l.named[name]; known != nil && known.Kind == m.Kind {
		return known.Row
	}
	m.Row = next(rows, 1)
	l.named[name], l.Measures = &m, append(l.Measures, &m)
	return m.Row
}

// Count declares a count under any path. Counts of one name in several partitions add up.
func (l *Layout) Count(owner Owned, name string) Count {
	return Count(l.once(Measure{Owned: owner, Name: name}, &l.counts))
}

// Duration declares a tally of spans, to be observed in microseconds and reported in the model's unit.
func (l *Layout) Duration(owner Owned, name string) Tally {
	return Tally(l.once(Measure{Owned: owner, Name: name, Kind: TallyMeasure, IsTime: true}, &l.tallies))
}

// Level declares a level under any path.
func (l *Layout) Level(owner Owned, name string) Level {
	return Level(l.once(Measure{Owned: owner, Name: name, Kind: LevelMeasure}, &l.levels))
}

// Gauge declares a figure that is worked out whenever results are read. Those of one name add up.
func (l *Layout) Gauge(owner Owned, name string, read func(View) float64) {
	l.measure(Measure{Owned: owner, Name: name, Kind: GaugeMeasure, gauge: read})
}

// Quotient declares a figure that divides one gauge by another, each added up over all of that name first.
func (l *Layout) Quotient(owner Owned, name string, dividend, divisor func(View) float64) {
	l.measure(Measure{Owned: owner, Name: name, Kind: QuotientMeasure, gauge: dividend, divisor: divisor})
}

// HiddenCount declares a count that is not reported.
func (l *Layout) HiddenCount() Count { return Count(next(&l.counts, 1)) }

// Count declares a count of this agent, or returns the one of that name.
func (o *Owner) Count(name string) Count {
	return o.Layout.Count(Owned{o.PathTo(name), AgentOwner}, "")
}

// Tally declares a tally of this agent, or returns the one of that name.
func (o *Owner) Tally(name string) Tally {
	return Tally(o.Layout.once(Measure{Owned: Owned{o.PathTo(name), AgentOwner}, Kind: TallyMeasure}, &o.Layout.tallies))
}

// Add adds to a count.
func (w *World) Add(c Count, n int64) { w.counts.Edit(uint32(c)).N += n }

// Tick adds one to a count, for a caller who knows that the journal is off.
func (w *World) Tick(c Count) { w.counts.At(uint32(c)).N++ }

// Observe adds a finite observation to a tally.
func (w *World) Observe(t Tally, x float64) { w.tallies.Edit(uint32(t)).Add(x, &w.buckets) }

// Shift changes a level by some amount.
func (w *World) Shift(l Level, by float64) { w.EditLevel(l).Shift(w.Now, by) }

// EditLevel returns a level for writing. Unlike Shift, it is inlined.
func (w *World) EditLevel(l Level) *stats.Level { return w.levels.Edit(uint32(l)) }

// Count adds one to a count.
func (c Recorder) Count(count Count) { c.w.Add(count, 1) }

// Add adds to a count.
func (c Recorder) Add(count Count, n int64) { c.w.Add(count, n) }

// Record adds an observation to a tally.
func (c Recorder) Record(t Tally, x float64) {
	if x-x != 0 {
		mailbox.Failf("cannot record %v: it must be a finite number", mailbox.Number(x))
	}
	c.w.Observe(t, x)
}

// Shift changes a level by some amount.
func (c Recorder) Shift(l Level, by float64) { c.w.Shift(l, by) }

// Total returns a count, warm-up included.
func (c View) Total(count Count) int64 { return c.w.counts.At(uint32(count)).N }

// Measured returns a count since the warm-up.
func (c View) Measured(count Count) int64 {
	if row := c.w.counts.At(uint32(count)); c.w.Warm {
		return row.N - row.AtWarmup
	}
	return 0
}

// Level returns the present value of a level.
func (c View) Level(l Level) float64 { return c.w.levels.At(uint32(l)).Value }

// EndWarmup starts all statistics afresh. Live figures go on.
func (w *World) EndWarmup() {
	if w.Warm = true; w.MeasuredFrom == 0 {
		return
	}
	for i := range uint32(w.counts.Len()) {
		row := w.counts.Edit(i)
		row.AtWarmup = row.N
	}
	for i := range uint32(w.tallies.Len()) {
		*w.tallies.Edit(i) = stats.Tally{}
	}
	for i := range uint32(w.levels.Len()) {
		w.levels.Edit(i).Restart(w.MeasuredFrom)
	}
}

// Reading merges statistics of one name. Its zero value is empty, and AppendFigures empties it again.
type Reading struct {
	sum, divisor float64
	tally        stats.TallySummary
	level, over  stats.LevelSummary
}

// Read adds a statistic as it stands at a time, which is no earlier than the partition's last instant.
// in is zero, or says in which group of a Split.
func (w *World) Read(m *Measure, in Figures, at mailbox.Time, into *Reading) {
	c := View{w}
	switch m.Kind {
	case CountMeasure:
		into.sum += float64(c.Measured(Count(in.Counts + m.Row)))
	case TallyMeasure:
		if w.Warm {
			into.tally.Add(w.tallies.At(in.Tallies+m.Row), &w.buckets)
		}
		if m.hasZeros {
			into.tally.AddZeros(float64(c.Measured(Count(in.Counts + m.zeros))))
		}
	case LevelMeasure:
		into.level.Add(w.levelAt(Level(m.Row)), max(at, w.MeasuredFrom))
	case RatioMeasure:
		into.level.Add(w.levelAt(Level(m.Row)), max(at, w.MeasuredFrom))
		into.over.Add(w.levelAt(m.over), max(at, w.MeasuredFrom))
	case GaugeMeasure, QuotientMeasure:
		g := w.gauge(m, at)
		into.sum, into.divisor = into.sum+g.Value, into.divisor+g.Divisor
	}
}

// levelAt returns a level without its warm-up, also if the partition has seen no instant since that ended.
func (w *World) levelAt(l Level) stats.Level {
	level := *w.levels.At(uint32(l))
	if !w.Warm {
		level.Restart(w.MeasuredFrom)
	}
	return level
}

// AppendFigures appends the figures of what was read, over a span of time. What is undefined is NaN.
func (r *Reading) AppendFigures(to []float64, m *Measure, span, unit mailbox.Time) []float64 {
	switch m.Kind {
	case TallyMeasure:
		if !m.IsTime {
			unit = 1
		}
		to = r.tally.AppendFigures(to, float64(unit))
		r.tally.Reset()
	case LevelMeasure:
		to = r.level.AppendFigures(to, span)
	case RatioMeasure:
		ratio := math.NaN()
		if r.over.Area > 0 {
			ratio = min(1, r.level.Area/r.over.Area)
		}
		to = append(to, ratio)
	case QuotientMeasure:
		if r.divisor == 0 {
			r.divisor = math.NaN()
		}
		to, r.divisor = append(to, r.sum/r.divisor), 0
	default:
		to = append(to, r.sum)
	}
	r.sum, r.level, r.over = 0, stats.LevelSummary{}, stats.LevelSummary{}
	return to
}
