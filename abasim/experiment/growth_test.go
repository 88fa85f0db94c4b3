package experiment

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// These are the three conditions that docs/experiments.md gives.
func TestWhatCountsAsARise(t *testing.T) {
	for fifths, want := range map[[5]float64]bool{
		{0, 3, 5, 8, 10}:    true,
		{0, 3, 5, 8, 9}:     false,
		{0, 20, 19, 30, 40}: false,
		{0, 10, 20, 23, 26}: true,
		{0, 10, 20, 23, 25}: false,
	} {
		_, _, got := rise(fifths[:])
		assert.Equal(t, want, got, fifths)
	}
}
