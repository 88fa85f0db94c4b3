package cli

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestProgressLine(t *testing.T) {
	assert.Equal(t, "██████░░░░░░░░░░░░░░░░░░  25%  at 2h, 30s left", progressLine(0.25, "at 2h", 10*time.Second))
	assert.Equal(t, "at 2h, after 10s", progressLine(0, "at 2h", 10*time.Second))
}

func TestGarbageIsAllowedByWhatMustBeScanned(t *testing.T) {
	const megabyte = 1 << 20
	assert.Equal(t, mostGarbagePercent, garbagePercent(0, 0))
	assert.Equal(t, 4, garbagePercent(100*megabyte, megabyte), "plain tables")
	assert.Equal(t, 100, garbagePercent(100*megabyte, 100*megabyte), "a heap of pointers")
	assert.Equal(t, leastGarbagePercent, garbagePercent(3000*megabyte, megabyte))
}
