package diag_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"abasim.example/abasim/model/diag"
)

func TestErrorsAreSortedQuotedAndReportedOnce(t *testing.T) {
	var list diag.List
	require.NoError(t, list.Err())
	list.AddFile("m.yaml", "name: x\nlékař: usng\n")
	for range 3 {
		list.Add(diag.Pos{File: "m.yaml", Line: 2, Column: 8}, "unknown key").SuggestAmong("usng", []string{"units", "using"})
	}
	list.Add(diag.Pos{File: "m.yaml", Line: 1}, "first")
	assert.EqualError(t, list.Err(), `m.yaml:1: first
    1 | name: x

m.yaml:2:8: unknown key
    2 | lékař: usng
      |        ^
      = did you mean `+"`using`?")
}

func TestTheListStopsAtItsLimit(t *testing.T) {
	var list diag.List
	for line := 1; line < 1000; line++ {
		list.Add(diag.Pos{File: "m.yaml", Line: line}, "wrong")
	}
	var all diag.Errors
	require.ErrorAs(t, list.Err(), &all)
	assert.Len(t, all, diag.MaxErrors+1)
	assert.Equal(t, "stopped after 100 errors", all[diag.MaxErrors].Error())
}

func TestALongLineIsCutAroundTheCaret(t *testing.T) {
	d := diag.Diagnostic{Pos: diag.Pos{File: "m", Line: 1, Column: 501}, Source: strings.Repeat("a", 500) + "X" + strings.Repeat("b", 500)}
	lines := strings.Split(d.Error(), "\n")
	assert.Less(t, len(lines[1]), 200)
	assert.Equal(t, strings.Index(lines[1], "X"), strings.Index(lines[2], "^"))
}

func TestClosest(t *testing.T) {
	names := []string{"hold", "using", "timeout", "to", "x"}
	for word, want := range map[string]string{"hodl": "hold", "HOLD": "hold", "time_out": "timeout", "y": "", "banana": "", "hold": "",
		"tmieuot": "timeout", "imeoutt": "timeout", "tmiuot": "", "usin": "using"} {
		assert.Equal(t, want, diag.Closest(word, names), word)
	}
}
