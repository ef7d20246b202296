package simplify

import (
	"caravan/compiler/ir"
	"caravan/compiler/opt/fold"
	"caravan/compiler/opt/policy"
	"caravan/runtime/abi"
)

// comparison is one of the polymorphic comparisons: a test, or else compare itself.
type comparison struct {
	cond   ir.Cond
	orders bool
}

var comparisons = map[ir.Symbol]comparison{
	"caml_equal": {cond: ir.Eq}, "caml_notequal": {cond: ir.Ne}, "caml_lessthan": {cond: ir.Lt}, "caml_lessequal": {cond: ir.Le},
	"caml_greaterthan": {cond: ir.Gt}, "caml_greaterequal": {cond: ir.Ge}, "caml_compare": {orders: true},
}

func (c comparison) isEquality() bool { return !c.orders && c.cond <= ir.Ne }

func (s *simplifier) kindOf(v ir.Var) ir.Kind { return fold.KindOf(s, s.Describe(v)) }

// external copies a call of a primitive, using what is now known of its arguments.
func (s *simplifier) external(site *callSite) []ir.Var {
	in := &site.instr
	if s.unit.Settled && s.unit.HasFastPath(in) && s.deservesFastPath(in) {
		return s.Operands(s.stringFastPath(site))
	}
	if s.unit.Does(policy.Comparisons) && in.Flags&ir.FlagUnspecialised == 0 {
		var result ir.Var
		if how, ok := comparisons[in.Sym]; ok && len(in.Args) == 2 {
			result = s.polymorphicCompare(site, how)
		} else if in.Sym == hashPrimitive && len(in.Args) == 4 {
			result = s.hash(in.Args[0], in.Args[1], in.Args[2], in.Args[3])
		}
		if result != ir.NoVar {
			return s.Operands(result)
		}
	}
	return s.emitCall(site, nil)
}

func (s *simplifier) polymorphicCompare(site *callSite, how comparison) ir.Var {
	x, y := site.instr.Args[0], site.instr.Args[1]
	if how.orders && (s.isPlain(x) || s.isPlain(y)) && s.frame.isZeroTest(site) {
		// Only NaN makes `compare x y = 0` differ from `x = y`.
		how = comparison{cond: ir.Ne}
	}
	known, other := s.kindOf(x), y
	if known == ir.Value {
		known, other = s.kindOf(y), x
	}
	switch {
	case known == ir.Value && how.isEquality():
		return s.equalToConstant(site, how.cond)
	case known == ir.Value:
		return ir.NoVar
	case s.kindOf(other) == known, known == ir.Int && how.isEquality():
		return s.compareAs(known, how, x, y)
	case known != ir.Int && known != ir.BoxedFloat && known != ir.String || s.kindOf(other) != ir.Value:
		return ir.NoVar
	}
	// Behind Obj.repr the other operand could be anything, so its kind is tested and not assumed.
	var generic label
	if s.require(s.op(ir.OpIsInt, 0, ir.Int, other), known == ir.Int, &generic); known != ir.Int && s.Block != nil {
		want := int64(abi.DoubleTag)
		if known == ir.String {
			want = abi.StringTag
		}
		tag := s.compute(ir.Instr{Op: ir.OpBlockTag, Flags: ir.FlagMutable, Args: s.Operands(other)}, ir.Int)
		s.require(s.op(ir.OpCompare, int64(ir.Eq), ir.Int, tag, s.Int(want)), true, &generic)
	}
	o := &outcome{simplifier: s}
	if s.Block != nil {
		o.give(s.compareAs(known, how, x, y))
	}
	s.arriveRarely(&generic)
	return o.orCall(site)
}

func (s *simplifier) isPlain(v ir.Var) bool { return s.kindOf(v) == ir.Int || s.kindOf(v) == ir.String }

// isZeroTest reports whether the only use of a call's result is to test it for equality with zero.
func (fr *frame) isZeroTest(site *callSite) bool {
	return fr.vars[site.instr.Dst]&(testedForZero|usedAgain) == testedForZero
}

// require goes on where a test has the wanted outcome, and sends the rest to otherwise.
func (s *simplifier) require(test ir.Var, want bool, otherwise *label) {
	if s.IsConst(test) {
		if s.Vars[test] != fold.Bool(want) {
			s.leave(otherwise, nil)
		}
		return
	}
	pass, fail := s.newBlock(s.Block.ID), s.newBlock(s.Block.ID)
	s.link(otherwise, edge{from: fail})
	if want {
		s.Branch(test, pass, fail)
	} else {
		s.Branch(test, fail, pass)
	}
	s.resume(pass)
	s.assume(test, s.Const(fold.Bool(want)))
}

// compareAs compares two values of one kind.
func (s *simplifier) compareAs(kind ir.Kind, how comparison, x, y ir.Var) ir.Var {
	if how.orders {
		return ir.Order(folding{s}, kind, x, y)
	}
	return ir.Test(folding{s}, how.cond, kind, x, y)
}

// folding is the simplifier as an ir.Emitter.
type folding struct{ *simplifier }

func (f folding) OpImm(op ir.Op, imm int64, result ir.Kind, args ...ir.Var) ir.Var {
	return f.op(op, imm, result, args...)
}

func (f folding) Unbox(kind ir.Kind, boxed ir.Var) ir.Var {
	return f.op(ir.OpUnbox, int64(kind), kind.Unboxed(), boxed)
}

func (f folding) External(name ir.Symbol, flags ir.Flags, result ir.Kind, args ...ir.Var) ir.Var {
	return f.emit(ir.Instr{Op: ir.OpExternal, Sym: name, Flags: flags, Args: f.Operands(args...)}, result)
}
