package report

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"iter"
	"math"
	"strconv"

	"abasim.example/abasim/experiment"
)

// WriteJSON writes a result as indented JSON.
func WriteJSON[T any](out io.Writer, result T) error { return newEncoder(out, "").Encode(result) }

const jsonIndent = "  "

func newEncoder(out io.Writer, margin string) *json.Encoder {
	encoder := json.NewEncoder(out)
	encoder.SetIndent(margin, jsonIndent)
	encoder.SetEscapeHTML(false)
	return encoder
}

// jsonStream writes one object piece by piece, laid out as by WriteJSON. A large model has millions of metrics, and
// encoding/json would hold them all in memory several times over.
type jsonStream struct {
	out *bufio.Writer
	// margin begins a line within the innermost object or list, and filled says that this has something in it.
	margin string
	filled bool
	err    error
}

// streamJSON writes the object whose members fill adds.
func streamJSON(out io.Writer, fill func(*jsonStream)) error {
	s := &jsonStream{out: bufio.NewWriterSize(out, 64<<10)}
	s.nest("{}", func() { fill(s) })
	s.write([]byte{'\n'})
	return cmp.Or(s.err, s.out.Flush())
}

func (s *jsonStream) write(text []byte) {
	if s.err == nil {
		_, s.err = s.out.Write(text)
	}
}

// next returns the beginning of the next member or item, to be added to and written.
func (s *jsonStream) next() []byte {
	text := s.out.AvailableBuffer()
	if s.filled {
		text = append(text, ',')
	}
	s.filled = true
	return append(append(text, '\n'), s.margin...)
}

func (s *jsonStream) nest(brackets string, fill func()) {
	outer := s.margin
	s.write([]byte{brackets[0]})
	s.margin, s.filled = outer+jsonIndent, false
	if fill(); s.filled {
		s.write([]byte("\n" + outer))
	}
	s.write([]byte{brackets[1]})
	s.margin, s.filled = outer, true
}

// object adds a member that is an object, and list one that is a list.
func (s *jsonStream) object(key string, fill func()) {
	s.write(appendKey(s.next(), key))
	s.nest("{}", fill)
}

func (s *jsonStream) list(key string, fill func()) {
	s.write(appendKey(s.next(), key))
	s.nest("[]", fill)
}

// item adds an object to a list.
func (s *jsonStream) item(fill func()) {
	s.write(s.next())
	s.nest("{}", fill)
}

// addFields adds the fields of a struct to the open object.
func addFields[T any](s *jsonStream, fields T) {
	var text bytes.Buffer
	s.err = cmp.Or(s.err, newEncoder(&text, s.margin[len(jsonIndent):]).Encode(fields))
	if whole := bytes.TrimSpace(text.Bytes()); len(whole) > len("{}") {
		s.write(append(s.next(), bytes.TrimSpace(whole[1:len(whole)-1])...))
	}
}

// metrics adds the member "metrics", with an Estimate of each.
func (s *jsonStream) metrics(all iter.Seq2[string, experiment.Moments]) {
	s.object("metrics", func() {
		for name, m := range all {
			if s.write(s.endFigures(s.beginFigures(name, m))); s.err != nil {
				return
			}
		}
	})
}

// beginFigures returns a member that has the fields of an Estimate, and is open for more.
func (s *jsonStream) beginFigures(name string, m experiment.Moments) []byte {
	text := append(appendKey(s.next(), name), '{')
	text = Nullable(m.Value()).appendJSON(s.appendField(text, "mean"))
	text = Nullable(m.CI95()).appendJSON(s.appendField(append(text, ','), "ci95"))
	return strconv.AppendUint(s.appendField(append(text, ','), "n"), uint64(m.N), 10)
}

func (s *jsonStream) appendField(text []byte, key string) []byte {
	text = append(append(append(text, '\n'), s.margin...), jsonIndent+`"`...)
	return append(append(text, key...), `": `...)
}

func (s *jsonStream) endFigures(text []byte) []byte {
	return append(append(append(text, '\n'), s.margin...), '}')
}

func appendKey(text []byte, key string) []byte { return append(appendString(text, key), ": "...) }

func appendString(text []byte, s string) []byte {
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			var quoted bytes.Buffer
			_ = newEncoder(&quoted, "").Encode(s) // a string always can be
			return append(text, bytes.TrimSpace(quoted.Bytes())...)
		}
	}
	return append(append(append(text, '"'), s...), '"')
}

// Nullable is a figure that is null in JSON if it is not finite.
type Nullable float64

func (x Nullable) appendJSON(text []byte) []byte {
	switch size := math.Abs(float64(x)); {
	case !(size <= math.MaxFloat64):
		return append(text, "null"...)
	case size == 0 || size >= 1e-6 && size < 1e21:
		return strconv.AppendFloat(text, float64(x), 'f', -1, 64)
	}
	withExponent, _ := json.Marshal(float64(x)) // it is finite
	return append(text, withExponent...)
}

// MarshalJSON implements json.Marshaler.
func (x Nullable) MarshalJSON() ([]byte, error) { return x.appendJSON(nil), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (x *Nullable) UnmarshalJSON(data []byte) error {
	*x = Nullable(math.NaN())
	return json.Unmarshal(data, (*float64)(x))
}
