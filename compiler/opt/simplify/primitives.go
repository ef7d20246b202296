package simplify

import (
	"caravan/compiler/ir"
	"caravan/compiler/opt/fold"
	"caravan/compiler/opt/policy"
	"caravan/runtime/abi"
)

// ordering stands for compare itself among the comparisons.
const ordering = ir.Below

var comparisons = map[ir.Symbol]ir.Cond{
	"caml_equal": ir.Eq, "caml_notequal": ir.Ne, "caml_lessthan": ir.Lt, "caml_lessequal": ir.Le,
	"caml_greaterthan": ir.Gt, "caml_greaterequal": ir.Ge, "caml_compare": ordering,
}

const hashPrimitive = "caml_hash"

func (s *simplifier) kindOf(v ir.Var) ir.Kind { return fold.KindOf(s, s.Describe(v)) }

// external copies a call of a primitive, using what is now known of its arguments.
func (s *simplifier) external(site *callSite) []ir.Var {
	in := &site.instr
	if s.unit.Settled && s.unit.HasFastPath(in) && s.traits&rarelyRun == 0 && !s.runsOnce() {
		return s.Operands(s.stringFastPath(site))
	}
	if s.unit.Does(policy.Comparisons) && in.Flags&ir.FlagUnspecialised == 0 {
		var result ir.Var
		if cond, ok := comparisons[in.Sym]; ok && len(in.Args) == 2 {
			result = s.polymorphicCompare(site, cond)
		} else if in.Sym == hashPrimitive && len(in.Args) == 4 {
			result = s.hash(in.Args[0], in.Args[1], in.Args[2], in.Args[3])
		}
		if result != ir.NoVar {
			return s.Operands(result)
		}
	}
	return s.emitCall(site, nil)
}

func (s *simplifier) polymorphicCompare(site *callSite, cond ir.Cond) ir.Var {
	x, y := site.instr.Args[0], site.instr.Args[1]
	if cond == ordering && (s.isPlain(x) || s.isPlain(y)) && s.frame.isZeroTest(site) {
		// Only NaN makes `compare x y = 0` differ from `x = y`.
		cond = ir.Ne
	}
	known, other := s.kindOf(x), y
	if known == ir.Value {
		known, other = s.kindOf(y), x
	}
	switch {
	case known == ir.Value:
		return s.equalToConstant(site, cond)
	case s.kindOf(other) == known, known == ir.Int && cond <= ir.Ne:
		return s.compareAs(known, cond, x, y)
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
		o.give(s.compareAs(known, cond, x, y))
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
func (s *simplifier) compareAs(kind ir.Kind, cond ir.Cond, x, y ir.Var) ir.Var {
	compare := ir.OpCompare
	switch {
	case kind == ir.String:
		name := ir.Symbol(stringCompare)
		if cond <= ir.Ne {
			name, cond = stringEqual, cond.Negated()
		}
		result := s.emit(ir.Instr{Op: ir.OpExternal, Sym: name, Flags: ir.FlagPure, Args: s.Operands(x, y)}, ir.Int)
		if cond == ordering {
			return result
		}
		x, y = result, s.Int(0)
	case kind.IsBoxed():
		x, y = s.op(ir.OpUnbox, int64(kind), kind.Unboxed(), x), s.op(ir.OpUnbox, int64(kind), kind.Unboxed(), y)
		if kind == ir.BoxedFloat {
			compare = ir.OpFloatCompare
		}
	}
	test := func(cond ir.Cond, x, y ir.Var) ir.Var { return s.op(compare, int64(cond), ir.Int, x, y) }
	if cond != ordering {
		return test(cond, x, y)
	}
	order := s.op(ir.OpSub, 0, ir.Int, test(ir.Gt, x, y), test(ir.Lt, x, y))
	if kind == ir.BoxedFloat {
		// NaN equals itself and is less than every other float.
		order = s.op(ir.OpAdd, 0, ir.Int, order, s.op(ir.OpSub, 0, ir.Int, test(ir.Eq, x, x), test(ir.Eq, y, y)))
	}
	return order
}

// maxHashedInLine bounds the integers and blocks of a value whose hash is computed in line.
const maxHashedInLine = 10

// hashedWords returns what Hashtbl.hash mixes in for v, breadth first, if v is an integer or fresh blocks of a few.
func (s *simplifier) hashedWords(v ir.Var) (parts []fold.Value, ok bool) {
	parts = append(parts, s.Describe(v))
	for i := 0; i < len(parts); i++ {
		switch part := parts[i]; {
		case fold.KindOf(s, part) == ir.Int:
		case !part.DefinedBy(ir.OpAlloc) || part.Def.Flags&ir.FlagMutable != 0 || part.Def.Imm >= abi.ForcingTag ||
			len(parts)+len(part.Def.Args) > maxHashedInLine:
			return nil, false
		default:
			header := abi.Header(len(part.Def.Args), uint8(part.Def.Imm))
			parts[i] = fold.Value{VarInfo: s.Vars[s.Word(int64(header))]}
			for _, field := range part.Def.Args {
				parts = append(parts, s.Describe(field))
			}
		}
	}
	return parts, true
}

// hash computes Hashtbl.hash in line: a round of MurmurHash3 for each integer and header, and its finaliser, in 32 bits.
func (s *simplifier) hash(count, limit, seed, v ir.Var) ir.Var {
	parts, ok := s.hashedWords(v)
	covers := func(bound ir.Var) bool {
		return s.Vars[bound].Form == ir.Number && s.Vars[bound].Bits >= int64(len(parts))
	}
	if !ok || !covers(count) || len(parts) > 1 && !covers(limit) {
		return ir.NoVar
	}
	word := func(op ir.Op, x, y ir.Var) ir.Var { return s.op(op, 0, ir.Word, x, y) }
	with := func(op ir.Op, x ir.Var, n int64) ir.Var { return word(op, x, s.Word(n)) }
	low := func(x ir.Var) ir.Var { return with(ir.OpWordAnd, x, 1<<32-1) }
	// Multiplying by a factor that is sign-extended gives the same low bits, with a shorter instruction.
	times := func(x ir.Var, factor uint32) ir.Var { return with(ir.OpWordMul, x, int64(int32(factor))) }
	rotate := func(x ir.Var, n int64) ir.Var {
		return word(ir.OpWordOr, with(ir.OpWordShl, x, n), with(ir.OpWordShr, low(x), 32-n))
	}
	spread := func(x ir.Var, n int64) ir.Var { return word(ir.OpWordXor, x, with(ir.OpWordShr, low(x), n)) }

	h := s.op(ir.OpUntag, 0, ir.Word, seed)
	for _, part := range parts {
		n := s.variable(part)
		if part.Kind != ir.Word {
			tagged := with(ir.OpWordAdd, with(ir.OpWordShl, s.op(ir.OpUntag, 0, ir.Word, n), 1), 1)
			n = word(ir.OpWordXor, word(ir.OpWordXor, with(ir.OpWordSar, tagged, 32), with(ir.OpWordSar, tagged, 63)), tagged)
		}
		h = word(ir.OpWordXor, times(rotate(times(n, 0xcc9e2d51), 15), 0x1b873593), h)
		h = with(ir.OpWordAdd, times(rotate(h, 13), 5), 0xe6546b64-1<<32)
	}
	h = spread(times(spread(times(spread(h, 16), 0x85ebca6b), 13), 0xc2b2ae35), 16)
	return s.op(ir.OpTag, 0, ir.Int, with(ir.OpWordAnd, h, 1<<30-1))
}
