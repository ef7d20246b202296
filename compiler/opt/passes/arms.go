package passes

import (
	"slices"

	"caravan/compiler/ir"
)

// An arm is compared with this many earlier ones, if it has at most this many instructions.
const (
	maxComparedArms = 6
	maxArmLength    = 8
)

// shareArms gives one block to the arms of a test that do the same and go on in the same way, as those of
// `A x | B (x, _) -> x` do. It reports whether it changed b.
func shareArms(f *ir.Func, b *ir.Block) (changed bool) {
	var storage [maxComparedArms]*ir.Block
	distinct := storage[:0]
	for i, arm := range b.Succs {
		if !isShareable(arm) {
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

// isShareable leaves out arms that raise, whose positions must stay their own.
func isShareable(arm *ir.Block) bool {
	return (arm.Exit == ir.Jump || arm.Exit == ir.Return) && len(arm.Instrs) <= maxArmLength &&
		!slices.ContainsFunc(arm.Instrs, func(in ir.Instr) bool {
			return in.Op == ir.OpTrace || in.Flags&ir.FlagStatic != 0 || in.Op == ir.OpSetGlobal
		})
}

func areEqualArms(f *ir.Func, a, b *ir.Block) bool {
	if a.Exit != b.Exit || a.Cold != b.Cold || len(a.Instrs) != len(b.Instrs) || !slices.Equal(a.Succs, b.Succs) {
		return false
	}
	corresponds := func(v, w ir.Var) bool {
		for i := range a.Instrs {
			if in := &a.Instrs[i]; in.Dst <= v && v < in.Dst+ir.Var(in.Results) {
				return w-b.Instrs[i].Dst == v-in.Dst && f.Kind(v) == f.Kind(w)
			}
		}
		return v == w
	}
	for i := range a.Instrs {
		x, y := &a.Instrs[i], &b.Instrs[i]
		if x.Op != y.Op || x.Imm != y.Imm || x.Aux != y.Aux || x.Sym != y.Sym || x.Flags != y.Flags || x.Results != y.Results ||
			!slices.EqualFunc(x.Args, y.Args, corresponds) {
			return false
		}
	}
	return slices.EqualFunc(a.Args, b.Args, corresponds)
}
