package passes

import (
	"slices"

	"caravan/compiler/ir"
)

// An arm is compared with this many earlier ones, if it reads at most this many fields.
const (
	maxComparedArms = 6
	maxArmFields    = 4
)

// shareArms gives one block to the arms of a test that read the same fields and go on in the same way, as those of
// `A x | B (x, _) -> x` do. It reports whether it changed b.
func shareArms(f *ir.Func, b *ir.Block) (changed bool) {
	var storage [maxComparedArms]*ir.Block
	distinct := storage[:0]
	for i, arm := range b.Succs {
		if !onlyReadsFields(arm) {
			continue
		}
		if j := slices.IndexFunc(distinct, func(other *ir.Block) bool { return areEqualArms(f, arm, other) }); j >= 0 {
			b.Succs[i], changed = distinct[j], changed || arm != distinct[j]
		} else if len(distinct) < maxComparedArms {
			distinct = append(distinct, arm)
		}
	}
	return changed
}

func onlyReadsFields(arm *ir.Block) bool {
	return (arm.Exit == ir.Jump || arm.Exit == ir.Return) && len(arm.Instrs) <= maxArmFields &&
		!slices.ContainsFunc(arm.Instrs, func(in ir.Instr) bool { return in.Op != ir.OpField })
}

func areEqualArms(f *ir.Func, a, b *ir.Block) bool {
	if a.Exit != b.Exit || a.Cold != b.Cold || len(a.Instrs) != len(b.Instrs) || !slices.Equal(a.Succs, b.Succs) {
		return false
	}
	corresponds := func(v, w ir.Var) bool {
		for i := range a.Instrs {
			if a.Instrs[i].Dst == v {
				return b.Instrs[i].Dst == w
			}
		}
		return v == w
	}
	for i := range a.Instrs {
		x, y := &a.Instrs[i], &b.Instrs[i]
		if x.Imm != y.Imm || x.Flags != y.Flags || f.Kind(x.Dst) != f.Kind(y.Dst) || !corresponds(x.Args[0], y.Args[0]) {
			return false
		}
	}
	return slices.EqualFunc(a.Args, b.Args, corresponds)
}
