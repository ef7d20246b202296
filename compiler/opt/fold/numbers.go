package fold

import (
	"cmp"
	"math"
	"math/bits"

	"caravan/compiler/ir"
)

// Bool is the constant for b.
func Bool(b bool) ir.VarInfo {
	if b {
		return ir.IntConst(1)
	}
	return ir.IntConst(0)
}

// wrap is the tagged integer with the low 63 bits of n.
func wrap(n int64) ir.VarInfo { return ir.IntConst(n << 1 >> 1) }

func float(c ir.VarInfo) float64 { return math.Float64frombits(uint64(c.Bits)) }

// arithmetic applies the word form of a binary operation. Go's division agrees with the IR's at the least word.
func arithmetic(op ir.Op, a, b int64) (result int64, ok bool) {
	switch op {
	case ir.OpWordAdd:
		return a + b, true
	case ir.OpWordSub:
		return a - b, true
	case ir.OpWordMul:
		return a * b, true
	case ir.OpWordAnd:
		return a & b, true
	case ir.OpWordOr:
		return a | b, true
	case ir.OpWordXor:
		return a ^ b, true
	case ir.OpWordShl:
		return a << (b & 63), true
	case ir.OpWordShr:
		return int64(uint64(a) >> (b & 63)), true
	case ir.OpWordSar:
		return a >> (b & 63), true
	}
	if b == 0 {
		return 0, false
	}
	if op == ir.OpWordDiv {
		return a / b, true
	}
	return a % b, true
}

// WordForm returns the operation on words that matches op, if op is integer arithmetic of either sort.
func WordForm(op ir.Op) (word ir.Op, ok bool) {
	if ir.OpAdd <= op && op <= ir.OpSar {
		return op - ir.OpAdd + ir.OpWordAdd, true
	}
	return op, ir.OpWordAdd <= op && op <= ir.OpWordSar
}

func holds[T cmp.Ordered](cond ir.Cond, a, b T) bool {
	switch cond {
	case ir.Eq:
		return a == b
	case ir.Ne:
		return a != b
	case ir.Lt, ir.Below:
		return a < b
	case ir.Le, ir.BelowEq:
		return a <= b
	case ir.Gt, ir.Above:
		return a > b
	}
	return a >= b
}

// Holds compares two integers.
func Holds(cond ir.Cond, a, b int64) bool {
	if cond >= ir.Below {
		return holds(cond, uint64(a), uint64(b))
	}
	return holds(cond, a, b)
}

// Numbers applies an operation to numbers; b is ignored if it takes one.
func Numbers(op ir.Op, imm int64, a, b ir.VarInfo) (result ir.VarInfo, ok bool) {
	if word, isArithmetic := WordForm(op); isArithmetic {
		if op == ir.OpShr {
			a.Bits &= math.MaxInt64
		}
		n, ok := arithmetic(word, a.Bits, b.Bits)
		if word != op {
			return wrap(n), ok
		}
		return ir.WordConst(n), ok
	}
	switch op {
	case ir.OpCompare:
		return Bool(Holds(ir.Cond(imm), a.Bits, b.Bits)), true
	case ir.OpSignExtend:
		return ir.WordConst(a.Bits << (64 - imm) >> (64 - imm)), true
	case ir.OpByteSwap:
		return ir.WordConst(int64(bits.ReverseBytes64(uint64(a.Bits)) >> (64 - imm))), true
	case ir.OpTag:
		return wrap(a.Bits), true
	case ir.OpUntag, ir.OpFloatBits:
		return ir.WordConst(a.Bits), true
	case ir.OpBitsFloat:
		return ir.VarInfo{Kind: ir.Float, Form: ir.Number, Bits: a.Bits}, true
	case ir.OpWordToFloat:
		return ir.FloatConst(float64(a.Bits)), true
	}
	return floats(op, imm, float(a), float(b))
}

func floats(op ir.Op, imm int64, x, y float64) (ir.VarInfo, bool) {
	var result float64
	switch op {
	case ir.OpFloatCompare:
		return Bool(holds(ir.Cond(imm), x, y)), true
	case ir.OpFloatToWord:
		if !(math.Abs(x) < 1<<63) {
			return ir.WordConst(math.MinInt64), true
		}
		return ir.WordConst(int64(x)), true
	case ir.OpFloatNeg:
		result = -x
	case ir.OpFloatAbs:
		result = math.Abs(x)
	case ir.OpFloatSqrt:
		result = math.Sqrt(x)
	case ir.OpFloatAdd:
		result = x + y
	case ir.OpFloatSub:
		result = x - y
	case ir.OpFloatMul:
		result = x * y
	case ir.OpFloatDiv:
		result = x / y
	default:
		return ir.VarInfo{}, false
	}
	// The sign and payload of a NaN are the target's to choose.
	return ir.FloatConst(result), !math.IsNaN(result)
}
