package passes

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/fold"
	"caravan/runtime/abi"
)

// maxParts bounds how many variables one value is split into.
const maxParts = 8

// shape is a way to hold a boxed number, a block or a closure in variables instead of on the heap.
type shape struct {
	op    ir.Op     // OpBox, OpAlloc or OpClosure; OpInvalid for no shape
	imm   int64     // the kind of box, or the tag
	sym   ir.Symbol // the first function of the closure's group
	parts int
	// before and after count the members of the group on each side of the one that the closure stands for.
	before, after int
	// tentative says that values taken apart as this number may prove to be of some other type.
	tentative bool
}

// shapeOf returns the shape of a constant or a visible allocation.
func shapeOf(w fold.World, v fold.Value) shape {
	if v.Form == ir.Address {
		data := w.Data(v.Sym)
		if kind := fold.KindOf(w, v); kind.IsBoxed() {
			return numberShape(kind)
		} else if data != nil && data.Form == ir.BlockData && !data.Mutable && len(data.Fields) > 0 {
			return shape{op: ir.OpAlloc, imm: int64(data.Tag), parts: len(data.Fields)}
		} else if data != nil && len(data.Code) == 1 {
			return shape{op: ir.OpClosure, sym: data.Code[0], parts: len(data.Fields)}
		}
	}
	if def := v.Def; def != nil && def.Op.Allocates() && def.Results == 1 && def.Flags&(ir.FlagMutable|ir.FlagStatic) == 0 {
		return shape{op: def.Op, imm: def.Imm, sym: def.Sym, parts: len(def.Args)}
	}
	return shape{}
}

func numberShape(kind ir.Kind) shape { return shape{op: ir.OpBox, imm: int64(kind), parts: 1} }

func (s shape) partKind() ir.Kind {
	switch {
	case s.op == ir.OpBox:
		return ir.Kind(s.imm).Unboxed()
	case s.op == ir.OpAlloc && s.imm == abi.DoubleArrayTag:
		return ir.Float
	}
	return ir.Value
}

// partRead returns the part of a value of this shape that in reads, or -1.
func (s shape) partRead(f *ir.Func, in *ir.Instr) int {
	switch {
	case in == nil || in.Results != 1 || f.Kind(in.Dst).Erased() != s.partKind():
	case s.op == ir.OpBox && in.Op == ir.OpUnbox && in.Imm == s.imm:
		return 0
	case s.op == ir.OpAlloc && in.Op == ir.OpField && in.Flags&ir.FlagMutable == 0, s.op == ir.OpClosure && in.Op == ir.OpCapture:
		if uint64(in.Imm) < uint64(s.parts) {
			return int(in.Imm)
		}
	}
	return -1
}

// read appends a read of one part of v.
func (s shape) read(b *ir.Builder, v ir.Var, part int, kind ir.Kind) ir.Var {
	in := ir.Instr{Op: ir.OpField, Imm: int64(part), Args: b.Operands(v)}
	switch s.op {
	case ir.OpBox:
		if in.Op, in.Imm = ir.OpUnbox, s.imm; s.tentative && b.Kind(v) != ir.Kind(s.imm) {
			in.Flags = ir.FlagTentative
		}
	case ir.OpClosure:
		in.Op, in.Sym, in.Aux = ir.OpCapture, s.sym, int32(s.after)
	}
	return b.Emit(in, kind)
}

// takeApart returns the parts of v, reading them unless its allocation is visible.
func (s shape) takeApart(b *ir.Builder, v fold.Value) []ir.Var {
	if v.DefinedBy(s.op) && (s.op != ir.OpBox || v.Def.Imm == s.imm) {
		return slices.Clone(v.Def.Args)
	}
	parts := make([]ir.Var, s.parts)
	for i := range parts {
		if v.Kind == ir.Int {
			parts[i] = b.Filler(s.partKind())
		} else {
			parts[i] = s.read(b, v.Var, i, s.partKind())
		}
	}
	return parts
}

// rebuild appends the allocation of a value with the given parts.
func (s shape) rebuild(b *ir.Builder, parts []ir.Var) ir.Var {
	kinds := make([]ir.Kind, s.before+1+s.after)
	if s.op == ir.OpBox {
		kinds[0] = ir.Kind(s.imm)
	}
	return b.Emit(ir.Instr{Op: s.op, Imm: s.imm, Sym: s.sym, Args: b.Operands(parts...)}, kinds...) + ir.Var(s.before)
}

// zeroBox returns a static number of the shape's kind.
func (s shape) zeroBox(f *ir.Func, context *Context) ir.Var {
	return f.Const(context.Define(fold.BoxData(ir.Kind(s.imm), ir.VarInfo{Kind: s.partKind(), Form: ir.Number})))
}

// GuardUnboxing makes each tentative unboxing safe: in place of an immediate, it reads a static number.
func GuardUnboxing(f *ir.Func, context *Context) bool {
	b := &ir.Builder{Func: f}
	for _, block := range f.Blocks {
		instrs := block.Instrs
		if !slices.ContainsFunc(instrs, func(in ir.Instr) bool { return in.Flags&ir.FlagTentative != 0 }) {
			continue
		}
		b.Block, block.Instrs = block, nil
		for _, in := range instrs {
			if v, kind := in.Args, ir.Kind(in.Imm); in.Flags&ir.FlagTentative != 0 && f.Kind(v[0]) != kind {
				v[0] = b.Op(ir.OpSelect, ir.Value, b.Op(ir.OpIsInt, ir.Int, v[0]), numberShape(kind).zeroBox(f, context), v[0])
			}
			in.Flags &^= ir.FlagTentative
			b.Append(in)
		}
	}
	return false
}

// originalOr returns original, or else rebuilt if original is the marker.
func originalOr(b *ir.Builder, original, marker, rebuilt ir.Var) ir.Var {
	choice := ir.Instr{Op: ir.OpSelect, Args: b.Operands(b.Compare(ir.Eq, original, marker), rebuilt, original)}
	if b.Kind(marker) == ir.Int {
		choice.Flags = ir.FlagEqualArms
	}
	return b.Emit(choice, ir.Value)
}

// certainReads returns the instructions that run whenever b is entered. A read among them shows what its operand is.
func certainReads(b *ir.Block) []ir.Instr {
	for i := range b.Instrs {
		if b.Instrs[i].MayRaise() {
			return b.Instrs[:i]
		}
	}
	return b.Instrs
}

// readIfThere appends reads of the floats of v, which may prove to be an immediate or a shorter block. Code that
// would never have read such a part gets a zero for it.
func (s shape) readIfThere(b *ir.Builder, v ir.Var, context *Context) []ir.Var {
	zeros := &ir.Data{Tag: abi.DoubleArrayTag, Fields: slices.Repeat([]ir.VarInfo{ir.FloatConst(0)}, s.parts)}
	standIn := b.Const(context.Define(zeros.Share()))
	block := b.Op(ir.OpSelect, ir.Value, b.Op(ir.OpIsInt, ir.Int, v), standIn, v)
	length := b.Op(ir.OpLength, ir.Int, block)
	parts := make([]ir.Var, s.parts)
	for i := range parts {
		parts[i] = s.read(b, b.Op(ir.OpSelect, ir.Value, b.Compare(ir.Gt, length, b.Int(int64(i))), block, standIn), i, ir.Float)
	}
	return parts
}
