package daemon_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"abasim.example/city/daemon"
)

func TestRelationshipsInWords(t *testing.T) {
	for value, want := range map[string]string{
		`[{"partner":"18","state":"divorced","from":-2400,"ended":3},{"partner":"7","state":"dating","from":40}]`: "with person 18 " +
			"from 2,400 days before the run, divorced on day 3; with person 7 since day 40, now dating",
		`[]`: "none",
		`3`:  "",
	} {
		assert.Equal(t, want, daemon.Extension.FieldText("relationships", []byte(value)))
	}
	assert.Empty(t, daemon.Extension.FieldText("skills", []byte(`[]`)))
}
