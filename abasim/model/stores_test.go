package model_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

// A `where` that is a plain equality skips what an equal search has turned down. With `and true` it cannot.
func TestSkippingInAStoreChangesNoResult(t *testing.T) {
	const text = `
until: 3000
seed: %d
entities:
  pallet: {fields: {zone: "randint(0, 3)"}}
  order: {fields: {zone: "choice([0, 1, 2, 3], [5, 2, 1, 1])"}}
stores: {racks: {of: pallet}}
manager:
  stock:
    - put: racks
    - start: shelved
    - if: chance(0.05)
      then: [set: pallet.zone = 0]
  fetch:
    - take: racks
      where: %s
      as: load
      timeout: 20
      then: [record: age = now - load.born]
      else: [count: lost]
processes: {shelved: exp(200)}
serves: [stock, fetch]
agents:
  road: {type: source, with: {entity: pallet, every: exp(1), request: stock}}
  shops: {type: source, with: {entity: order, every: exp(1.1), request: fetch}}
`
	for seed := range 5 {
		plain := runText(t, fmt.Sprintf(text, seed, "pallet.zone == order.zone and true"))
		assert.Greater(t, plain.Get("racks.size.mean"), 100.0)
		assert.Positive(t, plain.Get("lost"))
		for _, where := range []string{"pallet.zone == order.zone", "it.zone == pallet.zone"} {
			assert.Equal(t, plain.Digest, runText(t, fmt.Sprintf(text, seed, where)).Digest, where)
		}
	}
}
