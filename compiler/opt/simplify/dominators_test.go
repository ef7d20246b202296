package simplify

import (
	"math/rand/v2"
	"testing"
)

func TestDominatorsAgreeWithParents(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var d dominators
	for range 50 {
		d = d.restarted()
		for range 200 {
			// Recent parents make the tree deep, and the others make it branch.
			count := int32(len(d.nodes))
			d.add(max(count-1-random.Int32N(3), 0) >> (random.IntN(20) / 19))
			current := count - random.Int32N(count+1)*random.Int32N(2)
			d.moveTo(current)
			above := map[int32]bool{0: true}
			for block := current; block != 0; block = d.nodes[block].parent {
				above[block] = true
			}
			for block := range count + 1 {
				if d.dominates(block) != above[block] {
					t.Fatalf("at block %d of %v: dominates(%d) = %v", current, d.nodes, block, !above[block])
				}
			}
		}
	}
}
