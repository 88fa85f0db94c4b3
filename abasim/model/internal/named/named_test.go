package named_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"abasim.example/abasim/model/internal/named"
)

func TestAListAgreesWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var list named.List[int]
		want, names := map[string]*int{}, rapid.StringMatching("[a-p]")
		for i := range 30 {
			added, sought := names.Draw(t, "added"), names.Draw(t, "sought")
			want[added] = &i
			list.Add(added, &i)
			assert.Equal(t, want[sought], list.Get(sought))
		}
		assert.Equal(t, want, maps.Collect(list.All))
	})
}
