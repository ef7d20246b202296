package passes

import (
	"cmp"
	"slices"

	"caravan/compiler/ir"
)

// Computing both arms must cost less than a mispredicted branch now and then.
const (
	maxSpeculated = 2
	maxSelects    = 2
)

// Selects replaces a branch between two cheap ways to compute the same integers, or between a search tree's
// two children, with conditional moves.
func Selects(f *ir.Func, context *Context) bool {
	if len(f.Blocks) < 3 {
		return false
	}
	preds, changed := countPreds(f), false
	builder, keys := &ir.Builder{Func: f}, findKeyTests(f)
	for _, b := range f.Blocks {
		if b.Exit != ir.Branch {
			continue
		}
		cond, yes, no := b.Args[0], b.Succs[0], b.Succs[1]
		if preds[yes.ID] != 1 || preds[no.ID] != 1 || yes.Cold != no.Cold || !areSelectable(f, yes, no) && !areChildren(f, keys[cond], yes, no) {
			continue
		}
		// The test stays next to its use, so that the back end can leave its outcome in the flags.
		at := len(b.Instrs)
		if last := b.Last(); last != nil && last.Dst == cond && (last.Op == ir.OpCompare || last.Op == ir.OpFloatCompare) && !readsVar(cond, yes, no) {
			at--
		}
		b.Instrs = slices.Concat(b.Instrs[:at], yes.Instrs, no.Instrs, b.Instrs[at:])
		builder.Block = b
		args := slices.Clone(yes.Args)
		for i, v := range args {
			switch other := no.Args[i]; {
			case v == other:
			case f.Vars[v] == ir.IntConst(1) && f.Vars[other] == ir.IntConst(0):
				args[i] = cond
			default:
				args[i] = builder.Op(ir.OpSelect, f.Kind(v).Join(f.Kind(other)), cond, v, other)
			}
		}
		b.Exit, b.Args, b.Succs, changed = yes.Exit, args, yes.Succs, true
	}
	if changed {
		Prune(f, context)
	}
	return false
}

func readsVar(v ir.Var, blocks ...*ir.Block) bool {
	return slices.ContainsFunc(blocks, func(b *ir.Block) bool {
		return slices.ContainsFunc(b.Instrs, func(in ir.Instr) bool { return slices.Contains(in.Args, v) })
	})
}

func areSelectable(f *ir.Func, yes, no *ir.Block) bool {
	if yes.Exit != no.Exit || yes.Exit != ir.Jump && yes.Exit != ir.Return || !slices.Equal(yes.Succs, no.Succs) ||
		len(yes.Instrs)+len(no.Instrs) > maxSpeculated || slices.ContainsFunc(yes.Instrs, isDear) || slices.ContainsFunc(no.Instrs, isDear) {
		return false
	}
	selects := 0
	for i, v := range yes.Args {
		if other := no.Args[i]; v != other {
			// A chosen pointer is usually followed at once, and a branch lets that load start early.
			if kind := f.Kind(v).Join(f.Kind(other)); kind != ir.Int && kind != ir.Word && f.Kind(v) != ir.Int && f.Kind(other) != ir.Int {
				return false
			}
			selects++
		}
	}
	return selects <= maxSelects
}

func isFixedField(in *ir.Instr) bool { return in.Op == ir.OpField && in.Flags&ir.FlagMutable == 0 }

// findKeyTests maps each test that orders a field against another variable to the field's block.
func findKeyTests(f *ir.Func) []ir.Var {
	blocks := make([]ir.Var, 2*len(f.Vars))
	fields, tests := blocks[:len(f.Vars)], blocks[len(f.Vars):]
	for _, in := range f.Instrs() {
		switch cond := ir.Cond(in.Imm); {
		case isFixedField(in):
			fields[in.Dst] = in.Args[0]
		case in.Op == ir.OpCompare && cond >= ir.Lt && cond <= ir.Ge && !slices.ContainsFunc(in.Args, f.IsConst):
			tests[in.Dst] = cmp.Or(fields[in.Args[1]], fields[in.Args[0]])
		}
	}
	return tests
}

// areChildren reports whether each arm only goes on with a field of node. The order of a key says nothing of the node's
// size, so both fields exist, and it is as hard to predict as a test can be.
func areChildren(f *ir.Func, node ir.Var, yes, no *ir.Block) bool {
	reads := func(b *ir.Block) bool {
		return b.Exit == ir.Jump && len(b.Instrs) == 1 && isFixedField(&b.Instrs[0]) && b.Instrs[0].Args[0] == node &&
			f.Kind(b.Instrs[0].Dst).IsValue()
	}
	if node == ir.NoVar || !reads(yes) || !reads(no) || yes.Succs[0] != no.Succs[0] {
		return false
	}
	for i, v := range yes.Args {
		if v != no.Args[i] && (v != yes.Instrs[0].Dst || no.Args[i] != no.Instrs[0].Dst) {
			return false
		}
	}
	return true
}

func isDear(in ir.Instr) bool {
	return !slices.Contains([]ir.Op{ir.OpAdd, ir.OpSub, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpShl, ir.OpShr, ir.OpSar,
		ir.OpWordAdd, ir.OpWordSub, ir.OpWordAnd, ir.OpWordOr, ir.OpWordXor, ir.OpWordShl, ir.OpWordShr, ir.OpWordSar}, in.Op)
}
