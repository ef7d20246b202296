package machine

import (
	"strconv"

	"caravan/runtime/abi"
	"caravan/runtime/heap"
	"caravan/runtime/memory"
	"caravan/runtime/stack"
)

// verifier walks all that is reachable, by other means than the marker's, at the end of a cycle's marking.
type verifier struct {
	seen    map[Value]bool
	pending []Value
	holder  Value // the block being scanned, or 0 for the roots
}

// verifyHeap ends the program if a reachable block is young, unmarked or no block at all.
func verifyHeap() {
	v := verifier{seen: map[Value]bool{}}
	visitSlice(staticRoots(), v.visit)
	visitMajorRoots(v.visit, v.visitFiber)
	for _, d := range allDomains() {
		for _, v.holder = range d.ephemerons {
			visitSlice(v.holder.Fields(), v.visit)
		}
	}
	for len(v.pending) > 0 {
		v.holder, v.pending = v.pending[len(v.pending)-1], v.pending[:len(v.pending)-1]
		if v.holder.Tag() == abi.ContTag {
			for fiber := stack.FromValue(v.holder.Field(continuationFirst)); fiber != nil; fiber = fiber.Parent {
				v.visitFiber(fiber)
			}
		} else if v.holder.Tag() < abi.AbstractTag {
			visitSlice(v.holder.Fields(), v.visit)
		}
	}
}

func (v *verifier) visitFiber(fiber *stack.Fiber) {
	if fiber.Free {
		v.fail("a freed fiber", fiber.Value())
	}
	fiber.VisitAll(v.visit)
}

func (v *verifier) visit(slot *Value) {
	switch block := *slot; {
	case block.IsYoung():
		v.fail("a young block after a minor collection", block)
	case block == heap.Poison:
		v.fail("a word from a dead block", block)
	case !block.IsMajor() || v.seen[block]:
	case !heap.Contains(block) || block.Header() >= memory.MajorBase || block.Size() == 0:
		v.fail("a pointer to no block", block)
	case !heap.IsMarked(block):
		v.fail("an unmarked block", block)
	default:
		v.seen[block] = true
		v.pending = append(v.pending, block.Enclosing())
	}
}

func (v *verifier) fail(what string, found Value) {
	holder := "a root"
	if v.holder != 0 {
		holder = "a block with header 0x" + strconv.FormatUint(v.holder.Header(), 16)
	}
	Fatal("the heap is corrupt: " + holder + " holds " + what + ", 0x" + strconv.FormatUint(uint64(found), 16))
}
