package passes

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/fold"
)

// A variant is built at its returns if it has this few constructors, and each return this few instructions.
const maxDeferredConstructors, maxDeferredInstrs = 3, 4

// deferToReturns makes the returns that hand on the variant w build it themselves, one copy for each constructor, if
// nothing else needs it whole. The join is then only taken apart. It reports whether it changed the function.
func (u *unboxer) deferToReturns(w *web) bool {
	if !w.variant {
		return false
	}
	var returns []*ir.Block
	handedOn := map[*ir.Block]ir.Var{}
	for _, p := range w.params {
		for _, use := range p.uses {
			b := use.block
			if u.answers(w, use) || handedOn[b] == p.v {
				continue
			}
			// Two parameters could hold one value, which must not be built twice.
			if handedOn[b] != ir.NoVar || b.Exit != ir.Return || len(b.Instrs) > maxDeferredInstrs || slices.ContainsFunc(b.Instrs, isNoBlock) {
				return false
			}
			returns, handedOn[b] = append(returns, b), p.v
		}
	}
	constructors := u.constructorsOf(w)
	if constructors == nil || returns == nil {
		return false
	}
	for _, b := range returns {
		u.returnEach(b, handedOn[b], constructors)
	}
	u.f.Tidy()
	return true
}

func isNoBlock(in ir.Instr) bool { return in.Op != ir.OpAlloc || in.Flags&ir.FlagStatic != 0 }

// constructorsOf returns one source for each of w's constructors, immediates first, or nil if some block is not w's alone.
func (u *unboxer) constructorsOf(w *web) (constructors []fold.Value) {
	for _, s := range w.sources {
		shape := shapeOf(u, s.Value)
		isSame := func(other fold.Value) bool {
			return s.Form == ir.Number && other.VarInfo == s.VarInfo || s.Def != nil && other.Def != nil && other.Def.Imm == shape.imm
		}
		switch at := slices.IndexFunc(constructors, isSame); {
		case s.Unread:
		case !fitsVariant(s.Value, shape), s.Form != ir.Number && !u.isUnshared(s), at >= 0 && shapeOf(u, constructors[at]) != shape:
			return nil
		case at < 0 && s.Form == ir.Number:
			constructors = slices.Insert(constructors, 0, s.Value)
		case at < 0:
			constructors = append(constructors, s.Value)
		}
	}
	if len(constructors) > maxDeferredConstructors {
		return nil
	}
	return constructors
}

// returnEach replaces the returning block with a test of v's constructor, and a copy for each in which v is built anew.
func (u *unboxer) returnEach(block *ir.Block, v ir.Var, constructors []fold.Value) {
	instrs, results := block.Instrs, block.Args
	b := &ir.Builder{Func: u.f, Block: block}
	block.Instrs = nil
	for i, constructor := range constructors {
		var rest *ir.Block
		s := shapeOf(u, constructor)
		if i < len(constructors)-1 {
			tested, wanted := v, constructor.Var
			if constructor.Def != nil {
				tested, wanted = b.Op(ir.OpBlockTag, ir.Int, v), b.Int(s.imm)
			}
			this := b.NewBlock()
			rest = b.NewBlock()
			b.Branch(b.Compare(ir.Eq, tested, wanted), this, rest)
			b.Block = this
		}
		twins := renaming{v: constructor.Var}
		if constructor.Def != nil {
			b.At = constructor.Def.Site
			twins[v] = s.rebuild(b, s.takeApart(b, u.Describe(v)))
		}
		for _, in := range instrs {
			in.Args = twins.of(in.Args)
			twins[in.Dst] = b.Emit(in, b.Kind(in.Dst))
		}
		b.Return(twins.of(results)...)
		b.Block = rest
	}
}
