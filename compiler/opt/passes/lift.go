package passes

import (
	"caravan/compiler/ir"
	"caravan/runtime/abi"
)

// Lift marks the allocations that a top-level item stores in globals, and those they hold for good, to become static
// data. f must run once.
func Lift(f *ir.Func, _ *Context) (marked bool) {
	var work []ir.Var
	once := make([]*ir.Instr, len(f.Vars))
	g := ir.NewGraph(f)
	for b, in := range f.Instrs() {
		if in.Op == ir.OpSetGlobal {
			work = append(work, in.Args[0])
		}
		// Lazy values and their like change tag, which static data must not.
		plain := in.Op == ir.OpAlloc && (in.Imm < abi.ForcingTag || in.Imm == abi.ObjectTag || in.Imm == abi.DoubleArrayTag)
		if (plain || in.Op == ir.OpClosure) && g.Loop[b.ID] == ir.NoLoop {
			for i := range ir.Var(in.Results) {
				once[in.Dst+i] = in
			}
		}
	}
	for len(work) > 0 {
		in := once[work[len(work)-1]]
		work = work[:len(work)-1]
		if in == nil || in.Flags&ir.FlagStatic != 0 {
			continue
		}
		in.Flags |= ir.FlagStatic
		marked = true
		if in.Flags&ir.FlagMutable == 0 {
			work = append(work, in.Args...)
		}
	}
	return marked
}
