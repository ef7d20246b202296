package passes

import (
	"slices"

	"caravan/compiler/ir"
)

// maxHoisted bounds the values moved out of one loop, since each then takes a register for all of it.
const maxHoisted = 5

// Hoist moves work whose result never changes out of innermost loops that make no call.
func Hoist(f *ir.Func, context *Context) bool {
	if !f.HasLoop() {
		return false
	}
	g, defs := ir.NewGraph(f), define(f, context)
	bodies, unsuitable := map[int32][]*ir.Block{}, map[int32]bool{}
	varies := make([]int32, len(f.Vars)) // the innermost loop that defines each variable, plus one
	for _, b := range f.Blocks {
		loop := g.Loop[b.ID]
		if loop == ir.NoLoop {
			continue
		}
		bodies[loop], unsuitable[g.Outer[loop]] = append(bodies[loop], b), true
		for _, p := range b.Params {
			varies[p] = loop + 1
		}
		for _, in := range b.Instrs {
			unsuitable[loop] = unsuitable[loop] || in.Op.IsCall() && !b.Cold
			for i := range ir.Var(in.Results) {
				varies[in.Dst+i] = loop + 1
			}
		}
	}
	moved := false
	for _, header := range f.Blocks {
		preds := g.Preds(header.ID)
		if !g.IsHeader(header.ID) || unsuitable[header.ID] || preds[1] < header.ID || f.Blocks[preds[0]].Exit != ir.Jump {
			continue
		}
		var hoisted []ir.Instr
		// certain is the next block that runs in every iteration, unless a bounds check fails.
		certain := header
		for _, b := range bodies[header.ID] {
			for i := range b.Instrs {
				in := &b.Instrs[i]
				if len(hoisted) < maxHoisted && !b.Cold && isWorthHoisting(f, in, b == certain) &&
					!slices.ContainsFunc(in.Args, func(v ir.Var) bool { return varies[v] == header.ID+1 }) {
					hoisted, varies[in.Dst] = append(hoisted, *in), 0
					in.Op = ir.OpInvalid
				}
			}
			if b == certain && b.Exit == ir.Branch && isBoundsCheck(defs.instrs[b.Args[0]]) && b.Succs[1].Cold && len(g.Preds(b.Succs[0].ID)) == 1 {
				certain = b.Succs[0]
			}
		}
		entry := f.Blocks[preds[0]]
		entry.Instrs, moved = append(slices.Clip(entry.Instrs), hoisted...), moved || hoisted != nil
	}
	if moved {
		substitution(nil).apply(f)
	}
	return false
}

func isBoundsCheck(test *ir.Instr) bool {
	return test != nil && test.Op == ir.OpCompare && ir.Cond(test.Imm) == ir.Below
}

// isWorthHoisting reports whether in may run early. A load may only if it was sure to run, since a test before it may be
// what shows its operand to be a block.
func isWorthHoisting(f *ir.Func, in *ir.Instr, certain bool) bool {
	switch {
	case !isMovable(in) || in.Op.Allocates() || in.Op == ir.OpCompare || in.Op == ir.OpFloatCompare || in.Op == ir.OpIsInt:
		return false
	case in.Op == ir.OpIsFloatArray || in.Op == ir.OpBlockTag || in.Op == ir.OpSibling || in.Op == ir.OpInvalid:
		return false
	case in.Op == ir.OpDiv || in.Op == ir.OpMod || in.Op == ir.OpWordDiv || in.Op == ir.OpWordMod:
		return false
	case in.Op == ir.OpField && f.Kind(in.Dst) == ir.Word:
		// A raw address keeps nothing alive.
		return false
	}
	return certain || in.Op < ir.OpCompare && in.Op != ir.OpAdd || in.Op == ir.OpCapture && in.Args[0] == f.Env
}
