package parallel

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEachItemIsDoneOnceARound(t *testing.T) {
	for _, threads := range []int{1, 2, 64} {
		pool := NewPool(threads)
		got, want := make([]int, 9), make([]int, 9)
		for round := range 3000 {
			n := round / 7 % 10
			pool.Spread(n, func(item int) { got[item]++ })
			for item := range n {
				want[item]++
			}
			require.Equal(t, want, got)
		}
		pool.Close()
	}
}

func BenchmarkEmptyRound(b *testing.B) {
	pool := NewPool(2)
	defer pool.Close()
	for b.Loop() {
		pool.Spread(4, func(int) {})
	}
}

func TestAThreadStopsLookingOnlyWhileThatIsInVain(t *testing.T) {
	var d doubt
	looks := func(waits int, found func(wait int) bool) (n int) {
		for wait := range waits {
			if d.allowsLooking() {
				d.learn(found(wait))
				n++
			}
		}
		return n
	}
	require.Equal(t, 1000, looks(1000, func(wait int) bool { return wait%4 != 0 }), "a failure now and then")
	require.Equal(t, 9, looks(1+1+2+4+8+16+32+64+128, func(int) bool { return false }))
	require.Equal(t, 1000-255, looks(1000, func(int) bool { return true }), "one success ends the doubt")
}
