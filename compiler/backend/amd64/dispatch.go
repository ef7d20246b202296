package amd64

import "caravan/compiler/backend/mir"

// maxDispatchSteps is the most instructions and moves between one case of a loop's jump table and the next that are
// copied to the end of each case.
const maxDispatchSteps = 16

// dispatchPath returns the blocks by which a jump to first goes round a loop to a jump table, if that is a short way.
// With its own copy of them, a case of an interpreter takes one jump, which is predicted apart from the others.
func (e *emitter) dispatchPath(first mir.BlockID) []mir.BlockID {
	f, from := e.f, &e.f.Blocks[e.block]
	if len(e.tables) == 0 || first == e.next || from.Cold || from.Loop == mir.NoBlock {
		return nil
	}
	e.path = e.path[:0]
	for b, steps := first, 0; b != mir.NoBlock && f.Blocks[b].Loop == from.Loop; b = e.onlyWayOn(b) {
		if steps += f.CopiedSteps(b, maxDispatchSteps); steps > maxDispatchSteps {
			break
		}
		if e.path = append(e.path, b); f.Last(b).Op == opJumpTable {
			if b < e.block {
				return e.path
			}
			break
		}
	}
	return nil
}

// onlyWayOn returns the one likely successor of b that stays in its loop, or NoBlock.
func (e *emitter) onlyWayOn(b mir.BlockID) mir.BlockID {
	way := mir.NoBlock
	for i := range e.f.Succs(b) {
		if succ := e.successor(b, i); !e.f.Blocks[succ].Cold && e.f.Blocks[succ].Loop == e.f.Blocks[b].Loop {
			if way != mir.NoBlock {
				return mir.NoBlock
			}
			way = succ
		}
	}
	return way
}

func (e *emitter) copyPath(path []mir.BlockID) {
	next := e.next
	for i, b := range path {
		if i+1 < len(path) {
			e.next = path[i+1]
		}
		e.emitBlock(b)
	}
	e.next = next
}
