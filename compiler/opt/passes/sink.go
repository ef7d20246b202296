package passes

import (
	"slices"

	"caravan/compiler/ir"
)

// Sink moves allocations, and the work that only feeds one arm of a test, down to where they are needed.
func Sink(f *ir.Func, _ *Context) bool {
	if len(f.Blocks) == 1 {
		return false
	}
	g := ir.NewGraph(f)
	// needed is the block, plus one, that dominates all the uses of each variable seen so far.
	needed := make([]int32, len(f.Vars))
	spreader := newSpreader(f, g)
	need := func(vars []ir.Var, b int32) {
		for _, v := range vars {
			if spreader.noteUse(v, b); needed[v] == 0 {
				needed[v] = b + 1
			} else if !f.IsConst(v) {
				needed[v] = g.Common(needed[v]-1, b) + 1
			}
		}
	}
	var moved [][]ir.Instr
	move := func(in ir.Instr, target int32) {
		if moved == nil {
			moved = make([][]ir.Instr, len(f.Blocks))
		}
		need(in.Args, target)
		moved[target] = append(moved[target], in)
	}
	for _, b := range slices.Backward(f.Blocks) {
		need(b.Args, b.ID)
		beforeCall := false
		for i := len(b.Instrs) - 1; i >= 0; i-- {
			in, target := &b.Instrs[i], b.ID
			beforeCall = beforeCall || in.Op.IsCall()
			if in.Results == 1 && needed[in.Dst] != 0 && isMovable(in) && (in.Op.Allocates() || !beforeCall) {
				if arms := spreader.arms(in.Dst, b.ID); arms != nil {
					for _, arm := range arms {
						move(spreader.copyFor(*in, arm), arm)
					}
					in.Op = ir.OpInvalid
					continue
				}
				target = destination(g, b.ID, needed[in.Dst]-1, in.Op.Allocates())
			}
			if target == b.ID {
				need(in.Args, target)
			} else {
				move(*in, target)
				in.Op = ir.OpInvalid
			}
		}
	}
	if moved == nil {
		return false
	}
	for _, b := range f.Blocks {
		b.Instrs = slices.DeleteFunc(b.Instrs, func(in ir.Instr) bool { return in.Op == ir.OpInvalid })
		start := 0
		if len(b.Instrs) > 0 && b.Instrs[0].Op == ir.OpCaught {
			start = 1
		}
		slices.Reverse(moved[b.ID])
		b.Instrs = slices.Insert(slices.Clip(b.Instrs), start, moved[b.ID]...)
	}
	spreader.rename()
	return false
}

// maxSinkSearch bounds the walk up the dominator tree for each instruction.
const maxSinkSearch = 64

// destination returns the deepest arm of a test between from and the block that needs a value, in no further loop.
// Unless far is set the way there has no call or join, so that the operands stay in registers.
func destination(g *ir.Graph, from, needed int32, far bool) int32 {
	best := from
	for b, steps := needed, 0; b != from; b, steps = g.Idom[b], steps+1 {
		if steps == maxSinkSearch {
			return from
		}
		above := g.Blocks[g.Idom[b]]
		isArm := len(g.Preds(b)) == 1 && above.Exit != ir.Jump
		switch loop := g.Loop[b]; {
		case !far && (!isArm || loop != g.Loop[from] || above.ID != from && slices.ContainsFunc(above.Instrs, isCall)):
			best = from
		case best == from && isArm && (loop == ir.NoLoop || g.InLoop(from, loop)):
			best = b
		}
	}
	return best
}

func isCall(in ir.Instr) bool { return in.Op.IsCall() }
