package experiment

import (
	"math/bits"
	"sync"
)

// tree sums blocks of replications in the fixed binary tree. A block has a Sum for each case.
type tree struct {
	reps  uint64
	stack [][]Sum // whole subtrees, the largest first. Past its length is memory to use again
}

// spare returns memory for the next block.
func (t *tree) spare(cases int) []Sum {
	if n := len(t.stack); n < cap(t.stack) && len(t.stack[:n+1][n]) == cases {
		return t.stack[:n+1][n]
	}
	return make([]Sum, cases)
}

// push takes over the next block. Its size is a power of two that divides the replications so far.
func (t *tree) push(block []Sum) {
	t.reps += block[0].Reps
	t.stack = append(t.stack, block)
	for n := len(t.stack); n > bits.OnesCount64(t.reps); n-- {
		addBlock(t.stack[n-2], t.stack[n-1])
		t.stack = t.stack[:n-1]
	}
}

// spent has blocks that a study has summed up, for later jobs. As garbage they would pile up for millions of
// replications, since nothing else makes enough to start a collection.
var spent sync.Pool

// shed gives the tree's spare memory to spent.
func (t *tree) shed() {
	spare := t.stack[len(t.stack):cap(t.stack)]
	for _, block := range spare {
		if block != nil {
			spent.Put(new(block))
		}
	}
	clear(spare)
}

func spentBlock(cases int) []Sum {
	if block, ok := spent.Get().(*[]Sum); ok && len(*block) == cases {
		return *block
	}
	return make([]Sum, cases)
}

// total fills in and returns the sum of all blocks. There must be one.
func (t *tree) total(total []Sum) []Sum {
	for i := range total {
		total[i].set(&t.stack[0][i])
	}
	for _, block := range t.stack[1:] {
		addBlock(total, block)
	}
	return total
}

func addBlock(to, next []Sum) {
	for i := range to {
		to[i].add(&next[i])
	}
}
