package simplify

import (
	"cmp"

	"caravan/compiler/ir"
	"caravan/compiler/opt/fold"
	"caravan/compiler/opt/policy"
)

// instr copies one instruction. It leaves no block to build if control cannot get past it.
func (s *simplifier) instr(source *ir.Instr, isTail bool) {
	fr, in := s.frame, *source
	in.Args = s.values(in.Args)
	if in.Op >= ir.OpCall || in.Op.Allocates() {
		in.Site = fr.site(in.Site)
	}
	kind := fr.body.Kind(in.Dst)
	var result ir.Var
	switch in.Op {
	case ir.OpCall, ir.OpApply, ir.OpExternal:
		site := callSite{instr: in, results: fr.body.Vars[in.Dst : in.Dst+ir.Var(in.Results)], isTail: isTail, use: fr.vars[in.Dst]}
		if site.use&returned != 0 {
			site.use |= fr.resultUse
		}
		copy(fr.values[in.Dst:], s.call(&site))
		return
	case ir.OpClosure:
		s.closure(in, fr.values[in.Dst:in.Dst+ir.Var(in.Results)], fr.vars[in.Dst])
		return
	case ir.OpSetField, ir.OpSetElement:
		s.store(in)
		return
	case ir.OpSetGlobal:
		s.setGlobal(in, source)
		return
	case ir.OpStore, ir.OpPoll, ir.OpTrace:
		s.emit(in)
		return
	case ir.OpOpaque, ir.OpRuns, ir.OpAs, ir.OpExcept:
		result = s.emit(in, kind)
	case ir.OpAlloc:
		result = s.alloc(in, kind)
	case ir.OpGetGlobal:
		result = s.getGlobal(in, kind)
	case ir.OpCapture:
		result = s.capture(in, kind)
	case ir.OpSibling:
		result = s.sibling(in)
	default:
		result = s.compute(in, kind)
		s.learnHeld(result, &in)
	}
	fr.values[source.Dst] = result
}

// op returns the result of an operation without effects.
func (s *simplifier) op(op ir.Op, imm int64, kind ir.Kind, args ...ir.Var) ir.Var {
	return s.compute(ir.Instr{Op: op, Imm: imm, Args: s.Operands(args...)}, kind)
}

// compute returns the result of an instruction without effects, and appends it only if that is not known already.
func (s *simplifier) compute(in ir.Instr, kind ir.Kind) ir.Var {
	if in.Op == ir.OpSelect {
		if test := s.Vars[in.Args[0]]; test.Form == ir.Number {
			return in.Args[2-test.Bits&1]
		}
		return s.emit(in, kind)
	}
	if def := s.definition(in.Args[0]); def != nil && def.Flags&ir.FlagEqualArms != 0 && in.Op.Inspects() && in.Flags&ir.FlagMutable == 0 {
		in.Args[0] = def.Args[1]
	}
	u, a, b := s.unit, s.Describe(in.Args[0]), s.Describe(in.Args[len(in.Args)-1])
	if isArithmetic := in.Op <= ir.OpFloatCompare; isArithmetic && u.Does(policy.Fold) || !isArithmetic && u.Does(policy.Project) {
		if value, ok := fold.Evaluate(s, &in, kind, a, b); ok {
			return s.variable(value)
		}
		if result := s.rewrite(&in, kind, a, b); result != ir.NoVar {
			return result
		}
	}
	if global := s.globalInHole(&in, a); global != "" && kind.IsValue() {
		// Reading the global leaves the block, and all else in it, for the linker to drop.
		return s.getGlobal(ir.Instr{Op: ir.OpGetGlobal, Sym: global}, kind)
	}
	if in.Op == ir.OpBox && a.Form == ir.Number && u.Does(policy.StaticData) {
		return s.Const(u.Define(fold.BoxData(ir.Kind(in.Imm), a.VarInfo)))
	}
	if !u.Does(policy.Share) || in.ReadsAddress(kind) {
		return s.emit(in, kind)
	}
	k := key(&in, kind, 0)
	// Reading a closure or static data again is cheaper than keeping the result across a call.
	if in.ReadsMutable() || in.Op == ir.OpCapture || in.Op == ir.OpField && a.Form == ir.Address {
		k.epoch = s.epoch
	}
	result := s.recall(in.Args[0], k)
	if result == ir.NoVar && in.Op == ir.OpCompare {
		result = s.decided(&in, k)
	}
	if result == ir.NoVar {
		result = s.emit(in, kind)
		s.remember(in.Args[0], k, result)
	}
	return result
}

// globalInHole returns the global that has the value which in reads from static data, if there is one.
func (s *simplifier) globalInHole(in *ir.Instr, block fold.Value) ir.Symbol {
	if in.Op != ir.OpField && in.Op != ir.OpCapture || block.Form != ir.Address {
		return ""
	}
	data := s.Data(block.Sym)
	if data == nil || uint64(in.Imm) >= uint64(len(data.Fields)) || data.Fields[in.Imm].Form != ir.Variable ||
		(data.Form == ir.ClosureData) != (in.Op == ir.OpCapture) {
		return ""
	}
	return data.Fields[in.Imm].Sym
}

// decided returns the outcome of a comparison whose opposite has been tested, or NoVar.
func (s *simplifier) decided(in *ir.Instr, opposite available) ir.Var {
	opposite.imm = int64(ir.Cond(in.Imm).Negated())
	if known := s.recall(in.Args[0], opposite); known != ir.NoVar && s.IsConst(known) {
		return s.Int(1 - s.Vars[known].Bits)
	}
	return ir.NoVar
}

// store appends a store, and remembers what a load from the same place would give.
func (s *simplifier) store(in ir.Instr) {
	value := in.Args[len(in.Args)-1]
	if in.Op == ir.OpSetElement {
		if field, ok := s.fieldOf(in.Args[0], in.Args[1]); ok {
			in.Op, in.Imm, in.Args = ir.OpSetField, field, s.Operands(in.Args[0], value)
		}
	}
	if in.Flags&ir.FlagStatic == 0 && s.isImmutable(s.Describe(in.Args[0])) {
		s.unit.ImmutableStores = append(s.unit.ImmutableStores, cmp.Or(s.frame.site(in.Site), s.frame.body.Site))
	}
	s.emit(in)
	load := ir.Instr{Op: ir.OpField, Imm: in.Imm, Args: in.Args[:len(in.Args)-1]}
	if in.Op == ir.OpSetElement {
		load.Op = ir.OpElement
	}
	s.remember(in.Args[0], key(&load, s.Kind(value), s.epoch), value)
}

func (s *simplifier) isImmutable(block fold.Value) bool {
	if block.Form == ir.Address {
		data := s.Data(block.Sym)
		return data != nil && !data.Mutable && len(data.Fields) > 0
	}
	return block.DefinedBy(ir.OpAlloc) && block.Def.Flags&ir.FlagMutable == 0
}

// fieldOf returns the field that a constant index selects in an array made here.
func (s *simplifier) fieldOf(array, index ir.Var) (field int64, ok bool) {
	alloc, i := s.definition(array), s.Vars[index]
	return i.Bits, alloc != nil && alloc.Op == ir.OpAlloc && i.Form == ir.Number && uint64(i.Bits) < uint64(len(alloc.Args))
}
