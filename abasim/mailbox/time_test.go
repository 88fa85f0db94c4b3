package mailbox

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTimesAreWrittenAsInAModel(t *testing.T) {
	for want, span := range map[string]Time{
		"0s": 0, "0.001ms": 1, "250ms": 250 * Millisecond, "1min2.5s": 62500 * Millisecond, "15min": 15 * Minute,
		"1d6h": 30 * Hour, "400d0.000001s": 400*Day + 1, "-1h30min": -90 * Minute, "never": Never,
	} {
		assert.Equal(t, want, span.String())
	}
	assert.Equal(t, "1h30m0s", (90 * Minute).Stored())
}
