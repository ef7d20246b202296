package simplify

import (
	"math/bits"
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/fold"
)

func isNumber(v fold.Value, n int64) bool { return v.Form == ir.Number && v.Bits == n }

// rewrite applies algebraic identities to in, whose operands are a and b. It returns the result if it finds a cheaper
// way to it, and otherwise NoVar, having perhaps put in into a standard form.
func (s *simplifier) rewrite(in *ir.Instr, kind ir.Kind, a, b fold.Value) ir.Var {
	if word, ok := fold.WordForm(in.Op); ok {
		return s.arithmetic(in, word, kind, a, b)
	}
	switch in.Op {
	case ir.OpCompare:
		if a.Form != ir.Variable && b.Form == ir.Variable {
			return s.op(ir.OpCompare, int64(ir.Cond(in.Imm).Swapped()), ir.Int, b.Var, a.Var)
		}
		if a.DefinedBy(ir.OpTag) && b.DefinedBy(ir.OpTag) && ir.Cond(in.Imm) <= ir.Ne &&
			s.width(a.Def.Args[0]) < 64 && s.width(b.Def.Args[0]) < 64 {
			return s.op(ir.OpCompare, in.Imm, ir.Int, a.Def.Args[0], b.Def.Args[0])
		}
		return s.compareWithNumber(ir.Cond(in.Imm), a, b)
	case ir.OpTag:
		if a.DefinedBy(ir.OpUntag) {
			return a.Def.Args[0]
		}
	case ir.OpUntag:
		if a.DefinedBy(ir.OpTag) && s.width(a.Def.Args[0]) < 64 {
			return a.Def.Args[0]
		}
	case ir.OpSignExtend:
		if s.width(a.Var) <= in.Imm {
			return a.Var
		}
	case ir.OpFloatBits, ir.OpBitsFloat:
		if a.DefinedBy(ir.OpFloatBits + ir.OpBitsFloat - in.Op) {
			return a.Def.Args[0]
		}
	case ir.OpElement:
		if field, ok := s.fieldOf(a.Var, b.Var); ok {
			in.Op, in.Imm, in.Flags, in.Args = ir.OpField, field, ir.FlagMutable, in.Args[:1]
		}
	case ir.OpIsFloatArray:
		// The stored value is only there in case it proves to be no float, and would keep its box alive.
		if b.Kind == ir.BoxedFloat || s.unit.Settled {
			in.Args = in.Args[:1]
		}
	}
	return ir.NoVar
}

// width returns a number of bits that surely holds the word v as a signed number.
func (s *simplifier) width(v ir.Var) int64 {
	def := s.definition(v)
	if def == nil {
		return 64
	}
	switch def.Op {
	case ir.OpUntag:
		return 63
	case ir.OpSignExtend:
		return def.Imm
	case ir.OpByteSwap:
		return def.Imm + 1
	case ir.OpUnbox:
		if ir.Kind(def.Imm) == ir.BoxedInt32 {
			return 32
		}
	case ir.OpLoad:
		return [...]int64{ir.Uint8: 9, ir.Int8: 8, ir.Uint16: 17, ir.Int16: 16, ir.Int32: 32, ir.Int64: 64, ir.Float64: 64}[def.Imm]
	case ir.OpWordShr:
		if mask, count := s.definition(def.Args[0]), s.Vars[def.Args[1]]; count.Form == ir.Number && count.Bits&63 != 0 {
			if mask != nil && mask.Op == ir.OpWordAnd && s.width(def.Args[0]) < 64 {
				return max(s.width(def.Args[0])-count.Bits&63, 1)
			}
			return 65 - count.Bits&63
		}
	case ir.OpWordAnd:
		if mask := s.Vars[def.Args[1]]; mask.Form == ir.Number && mask.Bits >= 0 {
			return int64(bits.Len64(uint64(mask.Bits))) + 1
		}
	}
	return 64
}

func (s *simplifier) arithmetic(in *ir.Instr, word ir.Op, kind ir.Kind, a, b fold.Value) ir.Var {
	commutes := word == ir.OpWordAdd || word == ir.OpWordMul || ir.OpWordAnd <= word && word <= ir.OpWordXor
	number := func(n int64) ir.Var {
		if kind == ir.Word {
			return s.Word(n)
		}
		return s.Int(n << 1 >> 1)
	}
	switch {
	case commutes && a.Form == ir.Number && b.Form == ir.Variable:
		return s.op(in.Op, 0, kind, b.Var, a.Var)
	case a.Var == b.Var && (word == ir.OpWordSub || word == ir.OpWordXor):
		return number(0)
	case a.Var == b.Var && word == ir.OpWordAdd && a.Form == ir.Variable:
		return s.op(in.Op-ir.OpWordAdd+ir.OpWordMul, 0, kind, a.Var, number(2))
	case b.Form != ir.Number:
		return ir.NoVar
	case b.Bits == 0 && (word == ir.OpWordMul || word == ir.OpWordAnd), b.Bits == 1 && word == ir.OpWordMod:
		return number(0)
	case b.Bits == 0 && word != ir.OpWordDiv && word != ir.OpWordMod, b.Bits == -1 && word == ir.OpWordAnd,
		b.Bits == 1 && (word == ir.OpWordMul || word == ir.OpWordDiv):
		return a.Var
	case word == ir.OpWordSub:
		return s.op(in.Op-ir.OpWordSub+ir.OpWordAdd, 0, kind, a.Var, number(-b.Bits))
	case in.Op == ir.OpXor && b.Bits == 1 && a.DefinedBy(ir.OpCompare):
		return s.op(ir.OpCompare, int64(ir.Cond(a.Def.Imm).Negated()), ir.Int, a.Def.Args...)
	case commutes && a.DefinedBy(in.Op) && s.Vars[a.Def.Args[1]].Form == ir.Number:
		both, _ := fold.Numbers(in.Op, 0, s.Vars[a.Def.Args[1]], b.VarInfo)
		return s.op(in.Op, 0, kind, a.Def.Args[0], s.Const(both))
	}
	return ir.NoVar
}

func isBoolean(v fold.Value) bool {
	return v.DefinedBy(ir.OpCompare) || v.DefinedBy(ir.OpFloatCompare) || v.DefinedBy(ir.OpIsInt)
}

func (s *simplifier) compareWithNumber(cond ir.Cond, a, b fold.Value) ir.Var {
	if b.Form != ir.Number {
		return ir.NoVar
	}
	if isBoolean(a) {
		switch onFalse, onTrue := fold.Holds(cond, 0, b.Bits), fold.Holds(cond, 1, b.Bits); {
		case onFalse == onTrue:
			return s.Const(fold.Bool(onTrue))
		case onTrue:
			return a.Var
		}
		return s.op(ir.OpXor, 0, ir.Int, a.Var, s.Int(1))
	}
	if x, y, ok := s.threeWay(a); ok && cond < ir.Below {
		// The outcomes for less, equal and greater select the one comparison that has them.
		outcomes := 0
		for order := range int64(3) {
			outcomes = outcomes<<1 | int(fold.Bool(fold.Holds(cond, order-1, b.Bits)).Bits)
		}
		if outcomes == 0b000 || outcomes == 0b111 {
			return s.Const(fold.Bool(outcomes != 0))
		}
		direct := [...]ir.Cond{0b001: ir.Gt, 0b010: ir.Eq, 0b011: ir.Ge, 0b100: ir.Lt, 0b101: ir.Ne, 0b110: ir.Le}[outcomes]
		return s.op(ir.OpCompare, int64(direct), ir.Int, x, y)
	}
	if x, y, ok := s.floatOrder(a); ok && ir.Lt <= cond && cond <= ir.Ge && isNumber(b, 0) {
		if cond == ir.Gt || cond == ir.Le {
			x, y = y, x
		}
		// x comes first if y is a number and x is not at least y.
		isNumber, atLeast := s.op(ir.OpFloatCompare, int64(ir.Eq), ir.Int, y, y), s.op(ir.OpFloatCompare, int64(ir.Ge), ir.Int, x, y)
		if cond == ir.Lt || cond == ir.Gt {
			return s.op(ir.OpCompare, int64(ir.Gt), ir.Int, isNumber, atLeast)
		}
		return s.op(ir.OpCompare, int64(ir.Le), ir.Int, isNumber, atLeast)
	}
	if a.DefinedBy(ir.OpSub) && cond <= ir.Ne && isNumber(b, 0) {
		return s.op(ir.OpCompare, int64(cond), ir.Int, a.Def.Args...)
	}
	return ir.NoVar
}

// threeWay recognises (x > y) - (x < y), which is how integers are ordered.
func (s *simplifier) threeWay(v fold.Value) (x, y ir.Var, ok bool) {
	if !v.DefinedBy(ir.OpSub) {
		return 0, 0, false
	}
	greater, less := s.definition(v.Def.Args[0]), s.definition(v.Def.Args[1])
	if greater == nil || less == nil || greater.Op != ir.OpCompare || less.Op != ir.OpCompare || !slices.Equal(greater.Args, less.Args) {
		return 0, 0, false
	}
	x, y = greater.Args[0], greater.Args[1]
	if ir.Cond(greater.Imm) == ir.Lt && ir.Cond(less.Imm) == ir.Gt {
		return y, x, true
	}
	return x, y, ir.Cond(greater.Imm) == ir.Gt && ir.Cond(less.Imm) == ir.Lt
}

// floatOrder recognises what ir.Order emits for two floats.
func (s *simplifier) floatOrder(v fold.Value) (x, y ir.Var, ok bool) {
	if !v.DefinedBy(ir.OpAdd) {
		return 0, 0, false
	}
	var tests []*ir.Instr
	for _, term := range v.Def.Args {
		if difference := s.Describe(term); difference.DefinedBy(ir.OpSub) {
			tests = append(tests, s.definition(difference.Def.Args[0]), s.definition(difference.Def.Args[1]))
		}
	}
	if len(tests) != 4 || tests[0] == nil || tests[0].Op != ir.OpFloatCompare {
		return 0, 0, false
	}
	x, y = tests[0].Args[0], tests[0].Args[1]
	is := func(in *ir.Instr, cond ir.Cond, a, b ir.Var) bool {
		return in != nil && in.Op == ir.OpFloatCompare && ir.Cond(in.Imm) == cond && in.Args[0] == a && in.Args[1] == b
	}
	return x, y, is(tests[0], ir.Gt, x, y) && is(tests[1], ir.Lt, x, y) && is(tests[2], ir.Eq, x, x) && is(tests[3], ir.Eq, y, y)
}
