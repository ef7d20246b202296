package passes

import (
	"caravan/compiler/ir"
	"caravan/runtime/abi"
)

// Barriers drops the write barrier from stores into the block that was allocated last, which is still young.
func Barriers(f *ir.Func, _ *Context) bool {
	for _, b := range f.Blocks {
		young := ir.NoVar
		for i := range b.Instrs {
			switch in := &b.Instrs[i]; {
			case in.Op == ir.OpAlloc && len(in.Args) <= abi.MaxYoungWords:
				young = in.Dst
			case mayCollect(in.Op):
				young = ir.NoVar
			case (in.Op == ir.OpSetField || in.Op == ir.OpSetElement) && in.Args[0] == young:
				in.Flags |= ir.FlagNoBarrier
			}
		}
	}
	return false
}
