package passes

import (
	"slices"

	"caravan/compiler/ir"
)

// straighten skips empty blocks, drops tests whose arms are all alike and joins blocks that always run together.
// It reports whether it dropped a test.
func straighten(f *ir.Func) (droppedTest bool) {
	changed := false
	for _, b := range slices.Backward(f.Blocks) {
		if b.Exit == ir.Catch {
			continue
		}
		for i, succ := range b.Succs {
			if isEmpty(succ) && succ.Exit == ir.Jump && len(succ.Args) == 0 && succ.ID > b.ID && (!succ.Cold || succ.Succs[0].Cold) {
				b.Succs[i], changed = succ.Succs[0], true
			}
		}
		if b.Exit != ir.Branch && b.Exit != ir.Switch {
			continue
		}
		changed = shareArms(f, b) || changed
		if only := onlyArm(b); only != nil {
			b.Exit, b.Args, b.Cases, b.Succs = ir.Jump, nil, nil, []*ir.Block{only}
			droppedTest, changed = true, true
		}
	}
	if changed {
		f.Tidy()
	}
	preds, merged := countPreds(f), false
	for _, b := range f.Blocks {
		for b.Exit == ir.Jump && preds[b.Succs[0].ID] == 1 && len(b.Args) == 0 {
			next := b.Succs[0]
			b.Cold = b.Cold || next.Cold && b.ID != 0
			b.Instrs = append(b.Instrs, next.Instrs...)
			b.Exit, b.Args, b.Succs, b.Cases = next.Exit, next.Args, next.Succs, next.Cases
			next.Exit, next.Succs, merged = ir.Unreachable, nil, true
		}
	}
	if merged {
		f.Tidy()
	}
	return droppedTest
}

func isEmpty(b *ir.Block) bool { return len(b.Instrs) == 0 && len(b.Params) == 0 }

func isImpossible(b *ir.Block) bool { return b.Exit == ir.Unreachable && len(b.Instrs) == 0 }

// onlyArm returns the arm that all of a test's possible arms are equal to, or nil.
func onlyArm(b *ir.Block) *ir.Block {
	only := b.Succs[0]
	for _, arm := range b.Succs[1:] {
		switch {
		case isImpossible(only):
			only = arm
		case arm != only && !isImpossible(arm) && !sameEmptyArm(arm, only):
			return nil
		}
	}
	return only
}

func sameEmptyArm(a, b *ir.Block) bool {
	return isEmpty(a) && isEmpty(b) && a.Exit == b.Exit && a.Exit != ir.Switch &&
		slices.Equal(a.Args, b.Args) && slices.Equal(a.Succs, b.Succs)
}
