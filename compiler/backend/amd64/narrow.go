package amd64

import (
	"math"

	"caravan/compiler/backend/mir"
	"caravan/compiler/ir"
)

// Int32 arithmetic and hashing work on words whose high halves nothing reads. Knowing which those are saves their
// sign extensions, shortens their constants and turns pairs of shifts into rotations.

// readsHighHalf reports whether the part of in's result that is used depends on the high half of its index'th argument.
// It must be asked only once all the uses of that result have been.
func (s *selector) readsHighHalf(in *ir.Instr, index int) bool {
	switch in.Op {
	case ir.OpWordAnd:
		if mask, ok := s.number(in.Args[1]); ok && mask>>32 == 0 {
			return false
		}
		return s.facts[in.Dst].highUsed
	case ir.OpWordAdd, ir.OpWordSub, ir.OpWordMul, ir.OpWordOr, ir.OpWordXor, ir.OpWordShl:
		return s.facts[in.Dst].highUsed
	case ir.OpSignExtend:
		return false
	case ir.OpByteSwap:
		return in.Imm == 64
	case ir.OpStore:
		return index != 2 || ir.Access(in.Imm).Size() == 8 || ir.Access(in.Imm) == ir.Float32
	}
	return true
}

// wordNumber returns the constant v, in its shortest form that is as good for computing dst.
func (s *selector) wordNumber(v, dst ir.Var) (n int64, ok bool) {
	if n, ok = s.number(v); !s.facts[dst].highUsed {
		n = int64(int32(n))
	}
	return n, ok
}

// shiftOf returns the operand and count of the shift by a constant that defines v.
func (s *selector) shiftOf(v ir.Var, op ir.Op) (operand ir.Var, count int64, ok bool) {
	if def := s.definition(v, op); def != nil && s.facts[v].block == s.block.ID {
		count, ok = s.number(def.Args[1])
		return def.Args[0], count & 63, ok
	}
	return ir.NoVar, 0, false
}

// lowHalfOf returns a variable with the same low half as v, looking past extensions.
func (s *selector) lowHalfOf(v ir.Var) ir.Var {
	if def := s.definition(v, ir.OpSignExtend); def != nil && def.Imm == 32 {
		return def.Args[0]
	}
	return v
}

// zeroExtended returns the variable whose low half v is.
func (s *selector) zeroExtended(v ir.Var) (ir.Var, bool) {
	if def := s.definition(v, ir.OpWordAnd); def != nil {
		mask, ok := s.number(def.Args[1])
		return def.Args[0], ok && mask == math.MaxUint32
	}
	return ir.NoVar, false
}

// rotation selects the union of a left and a right shift as a rotation, if that is what it is.
func (s *selector) rotation(dst, left, right ir.Var) bool {
	narrow := !s.facts[dst].highUsed
	if narrow {
		left, right = s.lowHalfOf(left), s.lowHalfOf(right)
	}
	x, up, isLeft := s.shiftOf(left, ir.OpWordShl)
	y, down, isRight := s.shiftOf(right, ir.OpWordShr)
	if !isLeft || !isRight || up == 0 || down == 0 {
		return false
	}
	in := mir.Instr{Op: opShift, Variant: shiftRotate, Flags: mir.Tied}
	if low, ok := s.zeroExtended(y); ok && narrow && up+down == 32 && low == x {
		in.Op = opRotate32
	} else if x != y || up+down != 64 {
		return false
	}
	s.define(mir.Var(dst), in, immediate(up), s.reg(x))
	return true
}
