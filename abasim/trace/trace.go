// Package trace shows what a model is and what it does: diagrams of its agents and state machines, the routes of
// its messages, and a log of every message in a run.
package trace

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/rs/zerolog"

	"abasim.example/abasim"
	"abasim.example/abasim/mailbox"
)

// version numbers the format of a log.
const version = 1

// Options say what a Log holds.
type Options struct {
	Filter Filter
	// Seed and Replication, which counts from 0, go in the first line.
	Seed, Replication uint64
	// Text asks for lines that people can read, in place of JSON.
	Text bool
	// Failed, if set, is told of the first write that fails.
	Failed func(error)
}

// Log writes a simulation's messages, one a line. Those of one instant go by partition, and then in the order
// delivered, so the bytes do not depend on threads.
type Log struct {
	simulation *abasim.Simulation
	file       *bufio.Writer
	failed     func(error)
	backlog    []*backlog // by partition, if there are several
	merged     []mailbox.Stamped[string]
}

// Start begins to log a simulation that is at rest. If it has partitions, Flush must be called as it advances.
func Start(s *abasim.Simulation, to io.Writer, o Options) *Log {
	l := &Log{simulation: s, file: bufio.NewWriterSize(to, 64<<10), failed: o.Failed}
	if unit := int64(s.Model.Catalog.Unit); o.Text {
		l.write(fmt.Appendf(nil, "# trace=%d model=%s replication=%d seed=%d unit_us=%d\n",
			version, appendWord(nil, s.Model.Name), o.Replication+1, o.Seed, unit))
	} else {
		head := zerolog.New(lineWriter{l})
		head.Log().Int("trace", version).Str("model", s.Model.Name).Uint64("seed", o.Seed).
			Uint64("replication", o.Replication+1).Int64("unit_us", unit).Send()
	}
	for _, p := range s.Partitions {
		lines := io.Writer(lineWriter{l})
		if len(s.Partitions) > 1 {
			b := &backlog{mailbox: &p.Runtime().Mailbox}
			b.Join(b.mailbox)
			l.backlog, lines = append(l.backlog, b), b
		}
		scribe := &scribe{model: s.Model, view: p.View(), filter: o.Filter, names: map[*mailbox.Program]string{}}
		if o.Text {
			scribe.write = columnWriter(lines, scribe.view, s.Model.Agents[0].Title())
		} else {
			scribe.write = jsonWriter(lines, scribe.view)
		}
		p.Observe(scribe.note)
	}
	return l
}

// Flush writes what the partitions did before a time that all have reached.
func (l *Log) Flush(before abasim.Time) {
	l.merged = l.merged[:0]
	for _, b := range l.backlog {
		l.merged = b.Drain(before, l.merged)
	}
	slices.SortStableFunc(l.merged, func(a, b mailbox.Stamped[string]) int { return cmp.Compare(a.At, b.At) })
	var line []byte
	for _, stamped := range l.merged {
		line = append(line[:0], stamped.Record...)
		l.write(line)
	}
	clear(l.merged)
}

// Close flushes, stops observing, and returns the first error of any write.
func (l *Log) Close(before abasim.Time) error {
	l.Flush(before)
	for _, b := range l.backlog {
		b.Reset()
	}
	for _, p := range l.simulation.Partitions {
		p.Observe(nil)
	}
	return l.file.Flush()
}

func (l *Log) write(line []byte) {
	if _, err := l.file.Write(line); err != nil && l.failed != nil {
		l.failed(err)
		l.failed = nil
	}
}

// lineWriter hides errors from zerolog, which would print each. The Log reports the first.
type lineWriter struct{ *Log }

func (w lineWriter) Write(line []byte) (int, error) {
	w.write(line)
	return len(line), nil
}

// backlog keeps a partition's lines until all partitions have caught up. A rollback takes lines back.
type backlog struct {
	mailbox.Stream[string]
	mailbox *mailbox.Mailbox
}

func (b *backlog) Write(line []byte) (int, error) {
	b.Stream.Write(b.mailbox.Now, string(line))
	return len(line), nil
}
