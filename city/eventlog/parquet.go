package eventlog

import (
	"io"

	"github.com/parquet-go/parquet-go"
)

const (
	parquetVersionKey = "abasim.eventlog"
	parquetVersion    = "1"

	// Pages and row groups are cut after fixed numbers of rows, so the bytes do not depend on how records arrive.
	parquetChunk = 4096
	parquetGroup = 128 * parquetChunk
)

// parquetID is a number, or text if the user's own ids are used.
type parquetID interface{ int64 | string }

// parquetRow gives the schema.
type parquetRow[Person, Place parquetID] struct {
	Start        int64  `parquet:"start,delta"`
	End          int64  `parquet:"end,delta"`
	Person       Person `parquet:"person,delta"`
	Age          int64  `parquet:"age,dict"`
	Activity     string `parquet:"activity,dict"`
	Place        Place  `parquet:"place,optional,delta"`
	NextActivity string `parquet:"next_activity,optional,dict"`
	NextPlace    Place  `parquet:"next_place,optional,delta"`
	With         Person `parquet:"with,optional"`
}

func parquetSchema(names Names) *parquet.Schema {
	switch {
	case names.Person != nil && names.Place != nil:
		return parquet.SchemaOf(parquetRow[string, string]{})
	case names.Person != nil:
		return parquet.SchemaOf(parquetRow[string, int64]{})
	case names.Place != nil:
		return parquet.SchemaOf(parquetRow[int64, string]{})
	}
	return parquet.SchemaOf(parquetRow[int64, int64]{})
}

// parquetEncoder writes column by column, and says of each cell whether it is null. Given structs, the library
// (v0.32.1) writes some runs of empty cells as zeros.
type parquetEncoder struct {
	writer  *parquet.GenericWriter[any]
	columns []column
	chunk   []Record
	values  [parquetChunk]parquet.Value
	rows    int
}

// column fills in the cells of some records. Handing back one cell at a time would take longer than all the encoding.
type column func(cells []parquet.Value, records []Record)

// The definition levels of a cell that is there.
const (
	required = 0
	optional = 1
)

func newParquetEncoder(out io.Writer, names Names) *parquetEncoder {
	return &parquetEncoder{
		writer: parquet.NewGenericWriter[any](out, parquet.NewSchema("event", parquetSchema(names)),
			parquet.Compression(&parquet.Snappy), parquet.KeyValueMetadata(parquetVersionKey, parquetVersion)),
		columns: []column{
			numberColumn((*Record).Second),
			numberColumn(func(r *Record) int64 { return int64(r.End) }),
			idColumn(func(r *Record) uint32 { return r.Person }, names.Person, required),
			numberColumn(func(r *Record) int64 { return int64(r.Age) }),
			activityColumn(func(r *Record) uint8 { return r.Activity }, names.Activities, required),
			idColumn(func(r *Record) uint32 { return r.Place }, names.Place, optional),
			activityColumn(func(r *Record) uint8 { return r.Next }, names.Activities, optional),
			idColumn(func(r *Record) uint32 { return r.NextPlace }, names.Place, optional),
			idColumn(func(r *Record) uint32 { return r.With }, names.Person, optional),
		},
	}
}

func numberColumn(of func(*Record) int64) column {
	return func(cells []parquet.Value, records []Record) {
		for i := range records {
			cells[i] = parquet.Int64Value(of(&records[i]))
		}
	}
}

func activityColumn(of func(*Record) uint8, names []string, level int) column {
	var values [NoActivity + 1]parquet.Value
	for id, name := range names {
		values[id] = parquet.ByteArrayValue([]byte(name)).Level(0, level, 0)
	}
	return func(cells []parquet.Value, records []Record) {
		for i := range records {
			cells[i] = values[of(&records[i])]
		}
	}
}

func idColumn(of func(*Record) uint32, label func(uint32) string, level int) column {
	return func(cells []parquet.Value, records []Record) {
		for i := range records {
			switch id := of(&records[i]); {
			case id == None:
				cells[i] = parquet.NullValue()
			case label != nil:
				cells[i] = parquet.ByteArrayValue([]byte(label(id))).Level(0, level, 0)
			case level == required:
				cells[i] = parquet.Int64Value(int64(id))
			default:
				cells[i] = parquet.Int64Value(int64(id)).Level(0, level, 0)
			}
		}
	}
}

func (e *parquetEncoder) encode(records []Record) error {
	for len(records) > 0 {
		n := min(len(records), parquetChunk-len(e.chunk))
		if e.chunk, records = append(e.chunk, records[:n]...), records[n:]; len(e.chunk) == parquetChunk {
			if err := e.writeChunk(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *parquetEncoder) writeChunk() error {
	if len(e.chunk) == 0 {
		return nil
	}
	for i, column := range e.writer.ColumnWriters() {
		cells := e.values[:len(e.chunk)]
		e.columns[i](cells, e.chunk)
		if _, err := column.WriteRowValues(cells); err != nil {
			return err
		}
	}
	if e.rows, e.chunk = e.rows+len(e.chunk), e.chunk[:0]; e.rows%parquetGroup == 0 {
		return e.writer.Flush()
	}
	return nil
}

func (e *parquetEncoder) finish() error {
	if err := e.writeChunk(); err != nil {
		return err
	}
	return e.writer.Close()
}
