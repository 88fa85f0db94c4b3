package sheet_test

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"abasim.example/abasim/mailbox"
	"abasim.example/abasim/sheet"
)

// columns returns the named columns of a file: text quoted, numbers and times as values.
func columns(file string, names ...string) (string, error) {
	table, err := sheet.ReadTable("t.csv", strings.NewReader(file))
	if err != nil {
		return "", err
	}
	var shown []string
	for _, name := range names {
		cells, err := table.Column(name)
		if err != nil {
			return "", err
		}
		for _, cell := range cells {
			shown = append(shown, show(cell))
		}
	}
	return strings.Join(shown, " "), nil
}

func show(cell sheet.Cell) string {
	return [...]string{sheet.Empty: "_", sheet.Text: fmt.Sprintf("%q", cell.Text),
		sheet.Number: fmt.Sprint(cell.Number), sheet.Time: cell.Time.String()}[cell.Kind]
}

func TestFilesAsSpreadsheetsSaveThem(t *testing.T) {
	const clean = "name,start_time,x\nŽofie,06:30,1.5\nB,18:05,-1234.25\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	require.NoError(t, err)
	for name, file := range map[string]string{
		"clean":          clean,
		"BOM and CRLF":   "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":             strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16, tabs":   utf16,
		"decomposed":     strings.ReplaceAll(clean, "Ž", "Z\u030c"),
		"decimal commas": "name;start_time;x\nŽofie;6:30;1,5\nB;18:05:00;-1.234,25",
		"sep line":       "sep=;\r\nname;start_time;x\nŽofie;6:30 AM;1,5\nB;6:05 pm;−1\u00a0234,25",
		"title":          "Shifts, \"final\"; 2024\n\n" + clean,
		"padded title":   "Shifts,,\nExported,2024,\n,,\n" + clean + ",,\n  \n",
		"padded header":  " Name , Start Time,X ,\n Žofie , 06:30, 15e-1,\n\nB,18:05, \"-1,234.25\",\n",
		"extra columns":  "note,x,,name,start-time\n\"1,234\",1.5,,Žofie,06:30\n,-1234.25,check,B,18:05\n",
	} {
		t.Run(name, func(t *testing.T) {
			got, err := columns(file, "name", "start_time", "x")
			require.NoError(t, err)
			assert.Equal(t, `"Žofie" "B" 6h30min 18h5min 1.5 -1234.25`, got)
		})
	}
}

func TestValues(t *testing.T) {
	for file, want := range map[string]string{
		"x;y\n50%;0\n12,5 %;0\n":                "0.5 0.125",
		"x\n5m\n":                               `"5m"`,
		"x\n1,5\n2,25\n":                        "1.5 2.25",
		"Gaps\n\nx\n1\n2\n":                     "1 2",
		"By,me\nOn,Monday\n\nx,y\n1,2\n":        "1",
		"x,y\n1.234,0\n010,0\n,0\n":             "1.234 10 _",
		"x;y\n1,234;0\n":                        "1.234",
		"x;y\n1.234;0\n2.5;0\n":                 "1.234 2.5",
		"x;y\n1.234;0\n2,5;0\n":                 "1234 2.5",
		"x\ty\n0.125\t0\n1.234\t0\n":            "0.125 1.234",
		"x,y\n1,0\n2,0\n2B,0\n":                 `"1" "2" "2B"`,
		"x,y\n12345678901234567891,0\n":         `"12345678901234567891"`,
		"x\n90s\n5 min\n1h30m\n2d\n36:00\n":     "1min30s 5min 1h30min 2d 1d12h",
		"x\n12:00 AM\n12:30 PM\n0:00:01.5\n":    "0s 12h30min 1.5s",
		"x,y\nsum,1\nmean,2\n":                  `"sum" "mean"`,
		"x,y\n":                                 "",
		"x,y\n1,\n2,\n":                         "1 2",
		"x;time (min, mean)\na, b;1,5\nc;2,5\n": `"a, b" "c"`,
	} {
		got, err := columns(file, "x")
		require.NoError(t, err, file)
		assert.Equal(t, want, got, file)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range [][2]string{
		{"", "t.csv:1: the file is empty"},
		{"PK\x03\x04...", "t.csv:1: this is a workbook"},
		{"1,2\n3,4\n", "t.csv:1: there is no header"},
		{"a,b\n1,2\n", `t.csv:1: there is no column "x", only a, b`},
		{"x,X\n1,2\n", `t.csv:1: columns 1 and 2 are both named "x"`},
		{"Title\n\nx;y\n1.234;0\n", `t.csv:4: column x: "1.234" is ambiguous: write 1234 for a whole number or 1.2340 for a fraction`},
		{"y;x\n" + strings.Repeat("a", 256<<10-8) + ";1.234\n", `"1.234" is ambiguous`},
		{"x,y\n\"1,234\",0\n", `t.csv:2: column x: "1,234" is ambiguous`},
		{"x,y\n1,2\n3,4\n1,5,2\n", "t.csv:4: the row has 3 cells but the header has 2"},
		{"x,y\n1,5,2\n2,5,3\n", "t.csv:2: the row has 3 cells but the header has 2"},
		{"x,y\n1,0\n#DIV/0!,0\n2,0\n", `t.csv:3: column x: "#DIV/0!" is not a number`},
		{"x,y\n1,0\nNaN,0\n2,0\n", `t.csv:3: column x: "NaN" is not a number`},
		{"x,y\n6:30,0\n6:75,0\n7:00,0\n", `t.csv:3: column x: "6:75" is not a number`},
		{"x,y\nsales,0\nb,0\nB,0\nSales,0\n", `t.csv:5: column x: "Sales" is written "sales" on line 2`},
		{"x,y\nJos\xe9,1\n", `t.csv:2: "Jos\xe9" is not UTF-8 text; save the file as "CSV UTF-8"`},
		{"x,y\n1,2\n\"a,1\nb,2\n", "t.csv:3: a quote is misplaced or never closed"},
		{"y,x\na,1\nb,2\nTotal,3\n,\n", "t.csv:4: the last row looks like a row of totals"},
		{"x,y\n1,2\n3," + strings.Repeat("a", 2<<20), "t.csv:3: a row is longer than the limit of 1 MB"},
	} {
		_, err := columns(c[0], "x")
		assert.ErrorContains(t, err, c[1])
	}
}

func TestReaderFindsRequiredColumns(t *testing.T) {
	r, err := sheet.NewReader("p.csv", strings.NewReader("Who;Where\n\nID;Age\nP-1;\"4,5\"\nP-2\n"), "id", "age")
	require.NoError(t, err)
	require.True(t, r.Next())
	age, err := r.Number(r.Column("age"))
	require.NoError(t, err)
	assert.Equal(t, []any{"P-1", 4.5, "", 4}, []any{r.Text(r.Column("id")), age, r.Text(r.Column("sex")), r.Line()})
	require.True(t, r.Next())
	_, err = r.Number(r.Column("age"))
	require.EqualError(t, err, "p.csv:5: column age is empty, but needs a number")
	assert.False(t, r.Next())
	require.NoError(t, r.Err())

	_, err = sheet.NewReader("p.csv", strings.NewReader("id,years\n1,2\n"), "id", "age")
	assert.EqualError(t, err, `p.csv:1: the header has no column age; line 1 has "id, years"`)
}

func TestMatrix(t *testing.T) {
	read := func(file string) (*sheet.Matrix, error) {
		table, err := sheet.ReadTable("m.csv", strings.NewReader(file))
		require.NoError(t, err)
		return table.Matrix()
	}
	for _, file := range []string{
		",A,B,C\nA,0,1,2\nB,1,0,3\nC,4,3,0\n",
		"Minutes\nfrom/to;C;b;A\nA;2;1;0\nB;3;0;\nC;0;;4\n",
		"min,to,from\n0,A,A\n1,B,A\n2,C,A\n0,B,B\n3,C,B\n4,A,C\n0,C,C\n",
		"from,to,min\nA,B,1\nA,C,2\nB,C,3\nC,A,4\n",
	} {
		m, err := read(file)
		require.NoError(t, err, file)
		var got []string
		for _, row := range m.Cells {
			got = append(got, show(row[0])+show(row[1])+show(row[2]))
		}
		assert.Equal(t, []string{"A", "B", "C"}, m.Places, file)
		assert.Equal(t, []string{"012", "103", "430"}, got, file)
	}
	_, err := read("from,to,min\nA,B,1\nA,B,2\n")
	require.EqualError(t, err, `m.csv:3: "A" to "B" is given twice`)
	_, err = read(",A,B,C\nA,0,1,2\nB,1,0,3\n")
	require.ErrorContains(t, err, "m.csv:1: a matrix has the same places")
	assert.ErrorContains(t, err, `"c" has a column but no row`)
}

func TestFormulasStayText(t *testing.T) {
	var out bytes.Buffer
	w := sheet.NewWriter(&out, "=name", "x")
	w.Text("=1+1", "@A1", " +x", "'=y", "it's").Number(-1.5, 1e6, math.NaN()).EndRow()
	require.NoError(t, w.Flush())
	assert.Equal(t, "'=name,x\n'=1+1,'@A1,' +x,''=y,it's,-1.5,1000000,\n", out.String())
}

func TestWrittenValuesReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOf(rapid.StringMatching(`[-=+@'"a1,;]([-=' \n"é,;|]*[a"'])?`)).Draw(t, "texts")
		x := rapid.Float64().Draw(t, "x")
		var file bytes.Buffer
		w := sheet.NewWriter(&file, "text", "x")
		for _, text := range texts {
			w.Text(text).Number(x).EndRow()
		}
		require.NoError(t, w.Flush())
		r, err := sheet.NewReader("t.csv", &file, "text", "x")
		require.NoError(t, err)
		for _, text := range texts {
			require.True(t, r.Next())
			got, err := r.Number(1)
			require.NoError(t, err)
			require.Equal(t, []any{text, x}, []any{r.Text(0), got})
		}
	})
}

func FuzzTable(f *testing.F) {
	f.Add("sep=;\nx;y\n1,5;6:30\n")
	f.Add(",A,B\nA,0,1\nB,1,0\n")
	f.Fuzz(func(t *testing.T, file string) {
		table, err := sheet.ReadTable("t.csv", strings.NewReader(file))
		if err != nil {
			require.ErrorContains(t, err, "t.csv:")
			return
		}
		_, _ = table.Matrix()
		for _, name := range table.Names() {
			cells, _ := table.Column(name)
			for _, cell := range cells {
				require.False(t, math.IsNaN(cell.Number) || math.IsInf(cell.Number, 0) || cell.Time < 0 || cell.Time > mailbox.Horizon)
			}
		}
	})
}

func BenchmarkReader(b *testing.B) {
	file := "id,age,x\n" + strings.Repeat("P1234567,42,1234.5\n", 100_000)
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		r, err := sheet.NewReader("t.csv", strings.NewReader(file), "id")
		require.NoError(b, err)
		for r.Next() {
			r.Text(0)
			_, _ = r.Number(1)
			_, _ = r.Number(2)
		}
	}
}
