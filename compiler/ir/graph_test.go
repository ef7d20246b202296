package ir

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// reaches returns the blocks that can be reached from start without entering avoided.
func reaches(start, avoided *Block) map[*Block]bool {
	seen := map[*Block]bool{}
	for work := []*Block{start}; len(work) > 0; work = work[1:] {
		if b := work[0]; b != avoided && !seen[b] {
			seen[b], work = true, append(work, b.Succs...)
		}
	}
	return seen
}

func dominates(f *Func, a, b *Block) bool { return !reaches(f.Blocks[0], a)[b] }

// randomFlow adds edges back to dominators to an acyclic graph, which gives every reducible graph.
func randomFlow(random *rand.Rand) *Func {
	f := NewFunc("f")
	for range 1 + random.IntN(20) {
		f.NewBlock()
	}
	for i, b := range f.Blocks[:len(f.Blocks)-1] {
		for range 1 + random.IntN(3) {
			b.Succs = append(b.Succs, f.Blocks[i+1+random.IntN(min(len(f.Blocks)-i-1, 4))])
		}
	}
	for range random.IntN(10) {
		header, latch := f.Blocks[1+random.IntN(len(f.Blocks)-1)], f.Blocks[random.IntN(len(f.Blocks))]
		if dominates(f, header, latch) {
			latch.Succs = slices.Insert(latch.Succs, random.IntN(len(latch.Succs)+1), header)
		}
	}
	random.Shuffle(len(f.Blocks)-1, func(i, j int) { f.Blocks[i+1], f.Blocks[j+1] = f.Blocks[j+1], f.Blocks[i+1] })
	return f
}

func inLoop(f *Func, b, header *Block) bool {
	return slices.ContainsFunc(f.Blocks, func(latch *Block) bool {
		return slices.Contains(latch.Succs, header) && dominates(f, header, latch) && (b == header || reaches(b, header)[latch])
	})
}

func TestGraphAgreesWithTheDefinitions(t *testing.T) {
	for seed := range uint64(300) {
		f := randomFlow(rand.New(rand.NewPCG(seed, 0)))
		reachable := len(reaches(f.Blocks[0], nil))
		if f.Tidy(); len(f.Blocks) != reachable {
			t.Fatalf("seed %d: kept %d blocks of %d", seed, len(f.Blocks), reachable)
		}
		g := NewGraph(f)
		for _, b := range f.Blocks {
			check := func(holds bool, what string) {
				if !holds {
					t.Fatalf("seed %d: b%d has the wrong %s in\n%s", seed, b.ID, what, f)
				}
			}
			var preds []int32
			idom, loop := int32(0), int32(NoLoop)
			for _, a := range f.Blocks {
				above, around := dominates(f, a, b), inLoop(f, b, a)
				check(g.Dominates(a.ID, b.ID) == above, "dominators")
				check(g.InLoop(b.ID, a.ID) == around, "loops")
				if above && a != b {
					idom = a.ID
				}
				if around {
					loop = a.ID
				}
				for _, succ := range a.Succs {
					if succ == b {
						preds = append(preds, a.ID)
						check(a.ID < b.ID || dominates(f, b, a), "place in the order")
					}
				}
			}
			check(g.Idom[b.ID] == idom, "immediate dominator")
			check(g.Loop[b.ID] == loop, "innermost loop")
			check(slices.Equal(g.Preds(b.ID), preds), "predecessors")
		}
	}
}
