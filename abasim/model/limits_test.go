package model_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"abasim.example/abasim/model"
	"abasim.example/abasim/model/diag"
)

// numbered writes a pattern n times, with its number in place of each #.
func numbered(pattern string, n int) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(pattern, "#", fmt.Sprint(i)))
	}
	return all.String()
}

func TestInputPastALimitIsRefusedAtItsLine(t *testing.T) {
	for want, text := range map[string]string{
		"`count` is 200001, which is past the limit of 200000": "agents: {a: {count: 200001}}",
		"limit of 200000 agents or of 5000000 steps":           "agents: {a: {count: 5001, manager: {init: [" + numbered("count: c,", 1000) + "]}}}",
		"limit of 50 levels":                                   "types: {t: {agents: {a: {type: t}}}}\nagents: {a: {type: t}}",
		"at most 63 entity types":                              "entities: {" + numbered("e#: ,", 64) + "}",
		"at most 255 states":                                   "states: {initial: a, events: {" + numbered("e#: {from: a, to: s#},", 255) + "}}",
		"limit of 65535 locals":                                "manager: {init: [let: [" + numbered("x# = 1,", 65536) + "]]}",
		"from 0 to about 146,000 years":                        "until: 147000 * 365.25d",
		"a chain of a million steps":                           "manager: {init: [repeat: [count: c]]}",
		"more than 100000 values":                              "manager: {init: [{repeat: [{count: c, by: i}], for: i in range(100001)}]}",
		"at most 65535 items":                                  "manager: {init: [let: all = range(65536)]}",
	} {
		m, err := model.LoadBundle(bundleOf(text), model.Options{})
		if err == nil {
			_, err = m.Kernel.Run(t.Context(), 1)
			err = m.Explain(err)
		}
		require.ErrorContains(t, err, want)
		assert.True(t, strings.HasPrefix(err.Error(), "m.yaml:1:"), "%.200s", err)
	}
}

func TestImportsHaveALimit(t *testing.T) {
	load := func(imports int) error {
		bundle := bundleOf("import: [" + numbered("f#.yaml,", imports) + "]")
		for i := range imports {
			bundle.Files[fmt.Sprintf("f%d.yaml", i)] = []byte("name: x")
		}
		_, err := model.LoadBundle(bundle, model.Options{})
		return err
	}
	require.NoError(t, load(1000))
	assert.ErrorContains(t, load(1001), "more than the limit of 1000 files")
}

func TestALoadStopsAtItsLimitOfMistakes(t *testing.T) {
	for _, text := range []string{
		numbered("key#: 1\n", 300),
		"manager:\n  init:\n" + numbered("    - let: x = unknown#\n", 300),
		"results:\n" + numbered("  r#: unknown#\n", 300),
		"expect:\n" + numbered("  unknown#: 1\n", 300),
	} {
		_, err := model.LoadBundle(bundleOf(text), model.Options{})
		var all diag.Errors
		require.ErrorAs(t, err, &all)
		assert.Len(t, all, diag.MaxErrors+1)
	}
}
