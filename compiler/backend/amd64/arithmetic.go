package amd64

import (
	"math"
	"math/bits"

	"caravan/compiler/backend/mir"
	"caravan/compiler/ir"
)

func (s *selector) alu(dst mir.Var, op uint8, x mir.Var, y source) mir.Var {
	in := mir.Instr{Op: opALU, Variant: op, Flags: mir.Tied | mir.SlotUse}
	if op != aluSub {
		in.Flags |= mir.Commutes
	}
	return s.define(dst, in, y, x)
}

func (s *selector) shiftBy(dst mir.Var, op uint8, x mir.Var, count int64) mir.Var {
	if count&63 == 0 {
		s.copy(dst, x)
		return dst
	}
	return s.define(dst, mir.Instr{Op: opShift, Variant: op, Flags: mir.Tied}, immediate(count&63), x)
}

func (s *selector) shiftByReg(dst mir.Var, op uint8, x, count mir.Var) mir.Var {
	in := mir.Instr{Op: opShift, Variant: op, Defs: 1, Flags: mir.Pure | mir.Tied | mir.Fixed, Clobbers: rcx.Set()}
	s.m.LocsOf(s.m.Add(in, dst, x, count))[2] = rcx.Loc()
	return dst
}

func (s *selector) unary(dst mir.Var, op mir.Op, x mir.Var) mir.Var {
	return s.define(dst, mir.Instr{Op: op, Flags: mir.Tied}, inReg(x))
}

// ordered returns the operands of a commutative operation, with the one that need not be in a register second.
func (s *selector) ordered(in *ir.Instr) (x, y ir.Var) {
	x, y = in.Args[0], in.Args[1]
	if !s.f.IsConst(y) && (s.f.IsConst(x) || s.isFoldableLoad(x) && !s.isFoldableLoad(y)) {
		return y, x
	}
	return x, y
}

// product returns x * factor as a sum.
func (s *selector) product(x address, factor int64) address {
	shift := uint8(bits.TrailingZeros64(uint64(factor)))
	switch factor {
	case 1, 2, 4, 8:
		return s.shifted(x, shift)
	case 0:
		return address{}
	}
	if v, scale, ok := x.single(); ok && scale > 0 && fits32(factor) && fits32(x.disp) {
		return s.product(address{base: v}, factor<<scale).offset(x.disp * factor)
	}
	x = s.collapsed(x)
	disp := x.disp * factor
	if !fits32(disp) {
		x.base, disp = s.materialise(x), 0
	}
	switch odd := factor >> shift; {
	case odd == 1:
		return address{base: s.shiftBy(s.temp(), shiftLeft, x.base, int64(shift)), disp: disp}
	case (odd == 3 || odd == 5 || odd == 9) && shift <= 3:
		multiple := address{base: x.base, index: x.base, scale: uint8(bits.TrailingZeros64(uint64(odd - 1)))}
		return s.shifted(multiple, shift).offset(disp)
	case fits32(factor):
		in := mir.Instr{Op: opMultiplyBy, Imm: factor, Flags: mir.SlotUse}
		return address{base: s.define(s.temp(), in, inReg(x.base)), disp: disp}
	}
	return address{base: s.multiply(s.temp(), x.base, inReg(s.constant(factor))), disp: disp}
}

func (s *selector) multiply(dst, x mir.Var, y source) mir.Var {
	if y.isConst() {
		y = inReg(s.define(s.temp(), mir.Instr{Op: opMove}, y))
	}
	return s.define(dst, mir.Instr{Op: opMultiply, Flags: mir.Tied | mir.Commutes | mir.SlotUse}, y, x)
}

// difference returns x - y as a sum.
func (s *selector) difference(x, y ir.Var, disp int64) address {
	if n, ok := s.number(y); ok {
		return s.sum(x).offset(disp - n)
	}
	if n, ok := s.number(x); ok {
		return address{base: s.alu(s.temp(), aluSub, s.constant(n+disp), s.source(y))}
	}
	minuend := s.collapsed(s.sum(x))
	return address{base: s.alu(s.temp(), aluSub, minuend.base, s.source(y)), disp: minuend.disp + disp}
}

func (s *selector) taggedArithmetic(in *ir.Instr) {
	dst, x, y := mir.Var(in.Dst), in.Args[0], in.Args[1]
	if in.Op == ir.OpMul || in.Op >= ir.OpAnd && in.Op <= ir.OpXor {
		x, y = s.ordered(in)
	}
	n, isNumber := s.number(y)
	switch in.Op {
	case ir.OpAdd:
		s.defineSum(in.Dst, s.sumOf(s.sum(x), s.sum(y)).offset(-1))
	case ir.OpSub:
		s.defineSum(in.Dst, s.difference(x, y, 1))
	case ir.OpMul:
		if isNumber {
			s.defineSum(in.Dst, s.product(s.sum(x).offset(-1), n>>1).offset(1))
			return
		}
		if s.raw(x) != 0 {
			x, y = y, x
		}
		s.defineSum(in.Dst, address{base: s.multiply(s.temp(), s.materialise(s.sum(x).offset(-1)), inReg(s.untag(y))), disp: 1})
	case ir.OpDiv, ir.OpMod:
		s.taggedDivision(in)
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		s.taggedLogic(in, x, y)
	case ir.OpShl:
		if isNumber {
			s.defineSum(in.Dst, s.product(s.sum(x).offset(-1), 1<<(n>>1&63)).offset(1))
			return
		}
		s.defineSum(in.Dst, address{base: s.shiftByReg(s.temp(), shiftLeft, s.materialise(s.sum(x).offset(-1)), s.untag(y)), disp: 1})
	case ir.OpShr, ir.OpSar:
		op := uint8(shiftLogical)
		if in.Op == ir.OpSar {
			op = shiftArithmetic
		}
		if isNumber {
			s.alu(dst, aluOr, s.shiftBy(s.temp(), op, s.reg(x), n>>1), immediate(1))
			if count := n >> 1 & 63; count > 0 && count < 63 {
				s.facts[in.Dst].raw = s.shiftBy(s.temp(), op, s.reg(x), count+1)
			}
			return
		}
		s.alu(dst, aluOr, s.shiftByReg(s.temp(), op, s.reg(x), s.untag(y)), immediate(1))
	}
}

func (s *selector) taggedLogic(in *ir.Instr, x, y ir.Var) {
	dst, op := mir.Var(in.Dst), [...]uint8{aluAnd, aluOr, aluXor}[in.Op-ir.OpAnd]
	n, isNumber := s.number(y)
	switch left, right := s.beforeTagging(x), s.beforeTagging(y); {
	case left != 0 && isNumber:
		s.defineTagged(in.Dst, s.alu(s.temp(), op, left, s.numberSource(n>>1)), s.facts[x].raw != 0 || op == aluAnd && n >= 0)
	case left != 0 && right != 0:
		s.defineTagged(in.Dst, s.alu(s.temp(), op, left, inReg(right)), s.facts[x].raw != 0 && s.facts[y].raw != 0)
	case op != aluXor:
		s.alu(dst, op, s.reg(x), s.source(y))
	case isNumber:
		s.alu(dst, op, s.reg(x), s.numberSource(n-1))
	default:
		s.defineSum(in.Dst, address{base: s.alu(s.temp(), op, s.reg(x), s.source(y)), disp: 1})
	}
}

// beforeTagging returns the word that v is made from by tagging, if that is at hand. Its top bit may be anything.
func (s *selector) beforeTagging(v ir.Var) mir.Var {
	facts := &s.facts[v]
	if raw := s.raw(v); raw != 0 {
		return raw
	}
	if word, scale, ok := facts.form.single(); ok && facts.isSum && scale == 1 && facts.form.disp == 1 && s.isAbsorbable(v) {
		return word
	}
	return 0
}

func (s *selector) wordArithmetic(in *ir.Instr) {
	dst, x := mir.Var(in.Dst), in.Args[0]
	switch in.Op {
	case ir.OpWordAdd:
		if n, ok := s.wordNumber(in.Args[1], in.Dst); ok {
			s.defineSum(in.Dst, s.sum(x).offset(n))
			return
		}
		s.defineSum(in.Dst, s.sumOf(s.sum(x), s.sum(in.Args[1])))
	case ir.OpWordSub:
		s.defineSum(in.Dst, s.difference(x, in.Args[1], 0))
	case ir.OpWordMul:
		x, y := s.ordered(in)
		if n, ok := s.wordNumber(y, in.Dst); ok {
			s.defineSum(in.Dst, s.product(s.sum(x), n))
			return
		}
		s.multiply(dst, s.reg(x), s.source(y))
	case ir.OpWordDiv, ir.OpWordMod:
		s.wordDivision(in)
	case ir.OpWordAnd, ir.OpWordOr, ir.OpWordXor:
		s.wordLogic(in)
	case ir.OpWordShl, ir.OpWordShr, ir.OpWordSar:
		op := [...]uint8{shiftLeft, shiftLogical, shiftArithmetic}[in.Op-ir.OpWordShl]
		if n, ok := s.number(in.Args[1]); !ok {
			s.shiftByReg(dst, op, s.reg(x), s.reg(in.Args[1]))
		} else if op == shiftLeft {
			s.defineSum(in.Dst, s.product(s.sum(x), 1<<(n&63)))
		} else {
			s.shiftBy(dst, op, s.reg(x), n)
		}
	case ir.OpSignExtend:
		if in.Imm == 32 && !s.facts[in.Dst].highUsed {
			s.facts[in.Dst].alias = s.reg(x)
			return
		}
		access := [...]ir.Access{1: ir.Int8, 2: ir.Int16, 4: ir.Int32}[in.Imm/8]
		s.define(dst, mir.Instr{Op: opExtend, Variant: uint8(access)}, inReg(s.reg(x)))
	case ir.OpByteSwap:
		s.define(dst, mir.Instr{Op: opByteSwap, Imm: in.Imm, Flags: mir.Tied}, inReg(s.reg(x)))
	case ir.OpTag:
		if s.isNarrow(x) {
			s.defineTagged(in.Dst, s.reg(x), true)
			return
		}
		s.defineSum(in.Dst, s.shifted(s.sum(x), 1).offset(1))
	case ir.OpUntag:
		s.facts[in.Dst].alias = s.untag(x)
	}
}

func (s *selector) wordLogic(in *ir.Instr) {
	dst, op := mir.Var(in.Dst), [...]uint8{aluAnd, aluOr, aluXor}[in.Op-ir.OpWordAnd]
	x, y := s.ordered(in)
	switch n, isNumber := s.wordNumber(y, in.Dst); {
	case isNumber && op == aluAnd && n == math.MaxUint32:
		s.define(dst, mir.Instr{Op: opExtend, Variant: accessUint32}, inReg(s.reg(x)))
	case isNumber && op == aluAnd && n == -1:
		s.copy(dst, s.value(x))
	case isNumber:
		s.alu(dst, op, s.reg(x), s.numberSource(n))
	case op == aluAnd || !s.rotation(in.Dst, x, y) && !s.rotation(in.Dst, y, x):
		s.alu(dst, op, s.reg(x), s.source(y))
	}
}

// accessUint32 extends ir.Access for opExtend.
const accessUint32 = uint8(ir.Float64) + 1

// isNarrow reports whether the word v is known to fit 63 bits.
func (s *selector) isNarrow(v ir.Var) bool {
	def := s.facts[v].def
	if def == nil {
		return false
	}
	switch def.Op {
	case ir.OpUntag, ir.OpSignExtend:
		return true
	case ir.OpLoad:
		return ir.Access(def.Imm).Size() < 8
	case ir.OpByteSwap:
		return def.Imm < 64
	case ir.OpWordAnd:
		n, ok := s.number(def.Args[1])
		return ok && n>>62 == 0
	case ir.OpWordShr, ir.OpWordSar:
		n, ok := s.number(def.Args[1])
		return ok && n&63 >= 2
	}
	return false
}

func (s *selector) floatArithmetic(in *ir.Instr) {
	dst, x := mir.Var(in.Dst), in.Args[0]
	switch in.Op {
	case ir.OpFloatAdd, ir.OpFloatMul:
		op := uint8(sseAdd)
		if in.Op == ir.OpFloatMul {
			op = sseMul
		}
		x, y := s.ordered(in)
		s.define(dst, mir.Instr{Op: opFloatALU, Variant: op, Flags: mir.Tied | mir.Commutes | mir.SlotUse}, s.source(y), s.reg(x))
	case ir.OpFloatSub, ir.OpFloatDiv:
		op := uint8(sseSub)
		if in.Op == ir.OpFloatDiv {
			op = sseDiv
		}
		s.define(dst, mir.Instr{Op: opFloatALU, Variant: op, Flags: mir.Tied | mir.SlotUse}, s.source(in.Args[1]), s.reg(x))
	case ir.OpFloatNeg:
		s.define(dst, mir.Instr{Op: opFloatMask, Variant: sseXor, Imm: math.MinInt64, Flags: mir.Tied}, inReg(s.reg(x)))
	case ir.OpFloatAbs:
		s.define(dst, mir.Instr{Op: opFloatMask, Variant: sseAnd, Imm: math.MaxInt64, Flags: mir.Tied}, inReg(s.reg(x)))
	case ir.OpFloatSqrt:
		s.unary(dst, opSqrt, s.reg(x))
	case ir.OpWordToFloat:
		s.define(dst, mir.Instr{Op: opToFloat}, inReg(s.reg(x)))
	case ir.OpFloatToWord:
		s.define(dst, mir.Instr{Op: opToWord}, inReg(s.reg(x)))
	case ir.OpFloatBits, ir.OpBitsFloat:
		s.copy(dst, s.value(x))
	}
}
