package amd64

import (
	"math"
	"math/bits"

	"caravan/compiler/backend/mir"
	"caravan/compiler/ir"
)

// dividend is an untagged number and what is known of its range.
type dividend struct {
	v           mir.Var
	narrow      bool // fits 63 bits
	nonNegative bool
	facts       *facts // of the variable that it comes from
}

// knownQuotient is the untagged result of a division by a constant, and where it was selected.
type knownQuotient struct {
	v            mir.Var
	block, calls int32
	divisor      int64
}

func (s *selector) taggedDivision(in *ir.Instr) {
	if n, ok := s.number(in.Args[1]); ok && n > 3 && fits32(n) && (n-1)&(n-2) == 0 {
		s.divideByPowerOfTwo(in, n>>1)
		return
	}
	x := dividend{v: s.untag(in.Args[0]), narrow: true, nonNegative: s.isNonNegative(in.Args[0]), facts: &s.facts[in.Args[0]]}
	remainder := in.Op == ir.OpMod
	if n, ok := s.number(in.Args[1]); ok && n>>1 != 0 {
		s.defineTagged(in.Dst, s.divideByConstant(x, n>>1, remainder), remainder || n>>1 != -1)
		return
	}
	s.defineTagged(in.Dst, s.divide(s.temp(), x, s.untag(in.Args[1]), remainder), remainder)
}

// divideByPowerOfTwo works on the tagged dividend, which it first biases if negative so as to round towards zero.
func (s *selector) divideByPowerOfTwo(in *ir.Instr, divisor int64) {
	dst, x := mir.Var(in.Dst), s.reg(in.Args[0])
	biased := x
	if !s.isNonNegative(in.Args[0]) {
		biased = s.temp()
		s.addTest(mir.Instr{Op: opSelect, Defs: 1, Flags: mir.Pure | mir.Prefers}, s.compareWith(x, ir.Ge, 0),
			biased, x, s.materialise(address{base: x, disp: 2 * (divisor - 1)}))
	}
	switch log := int64(bits.TrailingZeros64(uint64(divisor))); {
	case in.Op == ir.OpDiv:
		s.alu(dst, aluOr, s.shiftBy(s.temp(), shiftArithmetic, biased, log), immediate(1))
		s.facts[in.Dst].raw = s.shiftBy(s.temp(), shiftArithmetic, biased, log+1)
	case biased == x:
		s.alu(dst, aluAnd, x, immediate(2*divisor-1))
	default:
		s.alu(dst, aluSub, x, inReg(s.alu(s.temp(), aluAnd, biased, immediate(-2*divisor))))
	}
}

func (s *selector) wordDivision(in *ir.Instr) {
	x := dividend{v: s.reg(in.Args[0]), narrow: s.isNarrow(in.Args[0]), facts: &s.facts[in.Args[0]]}
	remainder := in.Op == ir.OpWordMod
	if n, ok := s.number(in.Args[1]); ok && n != 0 && n != math.MinInt64 {
		s.copy(mir.Var(in.Dst), s.divideByConstant(x, n, remainder))
		return
	}
	s.divide(mir.Var(in.Dst), x, s.reg(in.Args[1]), remainder)
}

// isNonNegative reports whether the tagged integer v is known not to be negative.
func (s *selector) isNonNegative(v ir.Var) bool {
	def := s.facts[v].def
	if def == nil {
		return false
	}
	switch def.Op {
	case ir.OpLength, ir.OpStringLength, ir.OpBlockTag:
		return true
	case ir.OpAnd:
		n, ok := s.number(def.Args[1])
		return ok && n >= 0
	case ir.OpShr:
		n, ok := s.number(def.Args[1])
		return ok && n>>1&63 != 0
	}
	return false
}

func (s *selector) divide(dst mir.Var, x dividend, divisor mir.Var, remainder bool) mir.Var {
	in := mir.Instr{Op: opDivide, Defs: 1, Flags: mir.Pure | mir.Fixed, Clobbers: mir.SetOf(rax, rdx)}
	result := rax
	if remainder {
		in.Variant, result = 1, rdx
	}
	if !x.narrow {
		in.Cond = 1
	}
	locs := s.m.LocsOf(s.m.Add(in, dst, x.v, divisor))
	locs[0], locs[1] = result.Loc(), rax.Loc()
	return dst
}

func (s *selector) divideByConstant(x dividend, divisor int64, remainder bool) mir.Var {
	size := max(divisor, -divisor)
	if remainder && x.nonNegative && size&(size-1) == 0 {
		return s.alu(s.temp(), aluAnd, x.v, s.numberSource(size-1))
	}
	// A quotient and a remainder often come together.
	known := &x.facts.quotient
	if known.divisor != size || known.block != s.block.ID || known.calls != s.calls {
		*known = knownQuotient{s.quotient(x, size), s.block.ID, s.calls, size}
	}
	quotient := known.v
	switch {
	case remainder:
		return s.alu(s.temp(), aluSub, x.v, inReg(s.materialise(s.product(address{base: quotient}, size))))
	case divisor < 0:
		return s.unary(s.temp(), opNegate, quotient)
	}
	return quotient
}

// quotient returns x / divisor, rounded towards zero, for a positive divisor.
func (s *selector) quotient(x dividend, divisor int64) mir.Var {
	log := int64(bits.Len64(uint64(divisor)) - 1)
	if divisor == 1<<log {
		rounded := x.v
		if !x.nonNegative && log > 0 {
			sign := x.v
			if log > 1 {
				sign = s.shiftBy(s.temp(), shiftArithmetic, x.v, 63)
			}
			rounded = s.alu(s.temp(), aluAdd, s.shiftBy(s.temp(), shiftLogical, sign, 64-log), inReg(x.v))
		}
		return s.shiftBy(s.temp(), shiftArithmetic, rounded, log)
	}

	// The reciprocal 2^(64+shift)/divisor, rounded up, errs by less than divisor < 2^(log+1). That is exact enough
	// for dividends up to 2^(63+shift-log), so a narrow one can use a reciprocal that is a positive word.
	shift := log
	if x.narrow {
		shift--
	}
	reciprocal, _ := bits.Div64(1<<shift, 0, uint64(divisor))
	high := s.temp()
	in := mir.Instr{Op: opMultiplyHi, Defs: 1, Flags: mir.Pure | mir.Fixed, Clobbers: mir.SetOf(rax, rdx)}
	locs := s.m.LocsOf(s.m.Add(in, high, s.m.NewVar(mir.VarInfo{IsConst: true, Bits: int64(reciprocal + 1)}), x.v))
	locs[0], locs[1] = rdx.Loc(), rax.Loc()
	if !x.narrow {
		high = s.alu(s.temp(), aluAdd, high, inReg(x.v))
	}
	floor := s.shiftBy(s.temp(), shiftArithmetic, high, shift)
	if x.nonNegative {
		return floor
	}
	return s.alu(s.temp(), aluSub, floor, inReg(s.shiftBy(s.temp(), shiftArithmetic, x.v, 63)))
}

// hasRemainderTest reports whether the result of mod can be compared with remainder without computing it.
func (s *selector) hasRemainderTest(mod *ir.Instr, remainder int64) bool {
	n, ok := s.number(mod.Args[1])
	divisor := n >> 1
	return ok && divisor > 1 && fits32(n) && (remainder == 0 || remainder > 0 && remainder < divisor && divisor&(divisor-1) == 0)
}

// remainderTest returns the test that the result of mod is remainder.
func (s *selector) remainderTest(mod *ir.Instr, remainder int64) test {
	n, _ := s.number(mod.Args[1])
	divisor, x := n>>1, mod.Args[0]
	twos := int64(bits.TrailingZeros64(uint64(divisor)))
	odd := divisor >> twos
	switch {
	case remainder != 0:
		return s.compareWith(s.alu(s.temp(), aluAnd, s.constant(math.MinInt64|2*(divisor-1)), inReg(s.reg(x))), ir.Eq, 2*remainder)
	case odd == 1:
		return s.maskTest(x, 2*(divisor-1)).negated()
	}
	// Multiplying by the inverse of odd divides its multiples exactly, and sends other words outside their range. The
	// rotation does the same for any low bits that should be zero. The tag is taken off along with the bias.
	inverse := odd
	for range 5 {
		inverse *= 2 - odd*inverse
	}
	bias := math.MaxInt64 / odd &^ (2<<twos - 1)
	quotient := s.alu(s.temp(), aluAdd, s.multiply(s.temp(), s.constant(inverse), inReg(s.reg(x))), s.numberSource(bias-inverse))
	return s.compareWith(s.shiftBy(s.temp(), shiftRotateRight, quotient, twos+1), ir.BelowEq, bias>>twos)
}
