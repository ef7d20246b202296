package simplify

import "caravan/compiler/ir"

// size estimates the machine code of f.
func size(f *ir.Func) (total int) {
	for _, b := range f.Blocks {
		for i := range b.Instrs {
			total += instrSize(&b.Instrs[i])
		}
		total += exitSize(b)
	}
	return total
}

const callSize = 2

func instrSize(in *ir.Instr) int {
	switch {
	case in.Op.IsCall():
		return callSize + len(in.Args)
	case in.Op.Allocates():
		return 3 + len(in.Args)
	case in.Op == ir.OpIsInt || in.Op == ir.OpCompare || in.Op == ir.OpOpaque || in.Op == ir.OpCaught:
		return 0
	}
	return 1
}

func exitSize(b *ir.Block) int {
	switch b.Exit {
	case ir.Branch:
		return 2
	case ir.Switch:
		return 2 + len(b.Cases)
	case ir.Raise, ir.Catch:
		return 1
	}
	return 0
}
