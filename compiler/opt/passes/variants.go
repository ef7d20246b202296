package passes

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/fold"
	"caravan/runtime/abi"
)

// A value that is one of several constructors is held as a discriminant and then the fields. The discriminant of an
// immediate is itself, and that of a block is negative. Constructors share places for their fields, unless keeping
// them apart would let what is in them be unboxed in turn.

func discriminant(tag int64) int64 { return -1 - tag }

// fitsVariant reports whether v, of shape s, can be held that way.
func fitsVariant(v fold.Value, s shape) bool {
	return v.Form == ir.Number && v.Bits >= 0 || s.op == ir.OpAlloc && s.imm < abi.ForcingTag
}

// separateConstructors gives each constructor of the variant w its own places, if that is of use and every read of a
// field has been told its constructor by a test.
func (u *unboxer) separateConstructors(w *web) {
	offsets, total, nested := map[int64]int{}, 0, false
	widths := map[int64]int{}
	var tags []int64
	for _, s := range w.sources {
		shape := shapeOf(u, s.Value)
		if shape.op != ir.OpAlloc {
			continue
		}
		if width, seen := widths[shape.imm]; !seen {
			offsets[shape.imm], widths[shape.imm], total, tags = total, shape.parts, total+shape.parts, append(tags, shape.imm)
		} else if width != shape.parts {
			return
		}
		nested = nested || s.Def != nil && slices.ContainsFunc(s.Def.Args, func(v ir.Var) bool { return u.isFresh(source{Value: u.Describe(v)}) })
	}
	if len(tags) < 2 || !nested || total > maxParts {
		return
	}
	reads := map[ir.Var]int{}
	for _, p := range w.params {
		for _, use := range p.uses {
			if field := w.shape.partRead(u.f, use.instr); field >= 0 {
				possible := u.possibleTags(p, use.block, slices.Clone(tags))
				if len(possible) != 1 || field >= widths[possible[0]] {
					return
				}
				reads[use.instr.Dst] = offsets[possible[0]] + field
			}
		}
	}
	w.offsets, w.reads, w.shape.parts = offsets, reads, total
}

// maxTagSearch bounds the walk up the dominator tree for tests of a tag.
const maxTagSearch = 64

// possibleTags removes from tags those that the tests of p on the way to b have ruled out.
func (u *unboxer) possibleTags(p *webParam, b *ir.Block, tags []int64) []int64 {
	isTag := func(v ir.Var) bool { return u.Describe(v).DefinedBy(ir.OpBlockTag) && u.instrs[v].Args[0] == p.v }
	for steps := 0; b != p.block && steps < maxTagSearch; b, steps = u.f.Blocks[u.graph.Idom[b.ID]], steps+1 {
		preds := u.graph.Preds(b.ID)
		test := u.f.Blocks[preds[0]]
		if preds[0] != preds[len(preds)-1] || test.Exit != ir.Branch && test.Exit != ir.Switch {
			continue
		}
		tested := u.Describe(test.Args[0])
		tags = slices.DeleteFunc(tags, func(tag int64) bool {
			switch {
			case isTag(tested.Var):
				return fold.Target(test, tag) != b
			case tested.DefinedBy(ir.OpCompare) && isTag(tested.Def.Args[0]) && u.f.Vars[tested.Def.Args[1]].Form == ir.Number:
				return fold.Target(test, fold.Bool(fold.Holds(ir.Cond(tested.Def.Imm), tag, u.f.Vars[tested.Def.Args[1]].Bits)).Bits) != b
			}
			return false
		})
	}
	return tags
}

func (u *unboxer) takeVariantApart(b *ir.Builder, w *web, v fold.Value) []ir.Var {
	parts := slices.Repeat([]ir.Var{b.Filler(ir.Value)}, 1+w.shape.parts)
	if parts[0] = v.Var; v.Form != ir.Number {
		s := shapeOf(u, v)
		parts[0] = b.Int(discriminant(s.imm))
		copy(parts[1+w.offsets[s.imm]:], s.takeApart(b, v))
	}
	return parts
}

// variantPart returns which of a variant's fields in reads.
func (w *web) variantPart(f *ir.Func, in *ir.Instr) int {
	if w.reads != nil {
		return w.reads[in.Dst]
	}
	return w.shape.partRead(f, in)
}
