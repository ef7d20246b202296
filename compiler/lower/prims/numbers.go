package prims

import (
	"math"

	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
)

func (t table) addIntegers() {
	for name, op := range map[string]ir.Op{
		"add": ir.OpAdd, "sub": ir.OpSub, "mul": ir.OpMul, "div": ir.OpDiv, "mod": ir.OpMod,
		"and": ir.OpAnd, "or": ir.OpOr, "xor": ir.OpXor, "lsl": ir.OpShl, "lsr": ir.OpShr, "asr": ir.OpSar,
	} {
		t.add("%"+name+"int", 2, func(c *Call) ir.Var {
			if op == ir.OpDiv || op == ir.OpMod {
				c.checkDivisor(c.Args[1], c.Int(0))
			}
			return c.Op(op, ir.Int, c.Args...)
		})
	}
	t.add("%negint", 1, func(c *Call) ir.Var { return c.Op(ir.OpSub, ir.Int, c.Int(0), c.Args[0]) })
	t.add("%succint", 1, func(c *Call) ir.Var { return c.offset(c.Args[0], 1) })
	t.add("%predint", 1, func(c *Call) ir.Var { return c.offset(c.Args[0], -1) })
	t.add("%boolnot", 1, func(c *Call) ir.Var { return c.Compare(ir.Eq, c.Args[0], c.Bool(false)) })
	// These two are reached only as values, with both arguments evaluated.
	t.add("%sequand", 2, func(c *Call) ir.Var { return c.Op(ir.OpAnd, ir.Int, c.Args...) })
	t.add("%sequor", 2, func(c *Call) ir.Var { return c.Op(ir.OpOr, ir.Int, c.Args...) })
	t.add("%bswap16", 1, func(c *Call) ir.Var { return c.Tag(c.OpImm(ir.OpByteSwap, 16, ir.Word, c.Untag(c.Args[0]))) })
}

func (c *Call) offset(n ir.Var, by int64) ir.Var {
	if by == 0 {
		return n
	}
	return c.Op(ir.OpAdd, ir.Int, n, c.Int(by))
}

func (c *Call) checkDivisor(divisor, zero ir.Var) {
	if divisor == zero || c.Vars[divisor].Form != ir.Number {
		c.Check(c.Compare(ir.Ne, divisor, zero), emit.ExceptionConst("Division_by_zero"))
	}
}

var boxedIntegers = map[string]ir.Kind{"int32": ir.BoxedInt32, "int64": ir.BoxedInt64, "nativeint": ir.BoxedNativeint}

// boxWrapped boxes as much of a word as the kind holds.
func (c *Call) boxWrapped(kind ir.Kind, word ir.Var) ir.Var {
	if kind == ir.BoxedInt32 {
		word = c.OpImm(ir.OpSignExtend, 32, ir.Word, word)
	}
	return c.Box(kind, word)
}

func (t table) addBoxedIntegers() {
	for name, kind := range boxedIntegers {
		t.addBoxedArithmetic("%"+name+"_", kind)
		t.add("%"+name+"_of_int", 1, func(c *Call) ir.Var { return c.boxWrapped(kind, c.Untag(c.Args[0])) })
		t.add("%"+name+"_to_int", 1, func(c *Call) ir.Var { return c.Tag(c.Unbox(kind, c.Args[0])) })
		t.add("caml_"+name+"_of_float", 1, func(c *Call) ir.Var {
			return c.boxWrapped(kind, c.Op(ir.OpFloatToWord, ir.Word, c.float(0)))
		})
		t.add("caml_"+name+"_to_float", 1, func(c *Call) ir.Var { return c.floatOp(ir.OpWordToFloat, c.Unbox(kind, c.Args[0])) })
		for otherName, other := range boxedIntegers {
			if kind != other && (kind == ir.BoxedInt64 || other == ir.BoxedInt32) {
				t.add("%"+name+"_of_"+otherName, 1, func(c *Call) ir.Var { return c.Box(kind, c.Unbox(other, c.Args[0])) })
				t.add("%"+name+"_to_"+otherName, 1, func(c *Call) ir.Var { return c.boxWrapped(other, c.Unbox(kind, c.Args[0])) })
			}
		}
	}
	swap := func(kind ir.Kind, bits int64) func(*Call) ir.Var {
		return func(c *Call) ir.Var {
			return c.boxWrapped(kind, c.OpImm(ir.OpByteSwap, bits, ir.Word, c.Unbox(kind, c.Args[0])))
		}
	}
	t.add("%bswap_int32", 1, swap(ir.BoxedInt32, 32))
	t.add("%bswap_int64", 1, swap(ir.BoxedInt64, 64))
	t.add("%bswap_native", 1, swap(ir.BoxedNativeint, 64))
}

func (t table) addBoxedArithmetic(prefix string, kind ir.Kind) {
	for name, op := range map[string]ir.Op{
		"add": ir.OpWordAdd, "sub": ir.OpWordSub, "mul": ir.OpWordMul, "div": ir.OpWordDiv, "mod": ir.OpWordMod,
		"and": ir.OpWordAnd, "or": ir.OpWordOr, "xor": ir.OpWordXor,
	} {
		t.add(prefix+name, 2, func(c *Call) ir.Var {
			x, y := c.Unbox(kind, c.Args[0]), c.Unbox(kind, c.Args[1])
			switch op {
			case ir.OpWordAnd, ir.OpWordOr, ir.OpWordXor:
				return c.Box(kind, c.Op(op, ir.Word, x, y))
			case ir.OpWordDiv, ir.OpWordMod:
				c.checkDivisor(y, c.Word(0))
			}
			return c.boxWrapped(kind, c.Op(op, ir.Word, x, y))
		})
	}
	for name, op := range map[string]ir.Op{"lsl": ir.OpWordShl, "lsr": ir.OpWordShr, "asr": ir.OpWordSar} {
		t.add(prefix+name, 2, func(c *Call) ir.Var {
			x := c.Unbox(kind, c.Args[0])
			if op == ir.OpWordShr && kind == ir.BoxedInt32 {
				x = c.Op(ir.OpWordAnd, ir.Word, x, c.Word(1<<32-1))
			}
			return c.boxWrapped(kind, c.Op(op, ir.Word, x, c.Untag(c.Args[1])))
		})
	}
	t.add(prefix+"neg", 1, func(c *Call) ir.Var {
		return c.boxWrapped(kind, c.Op(ir.OpWordSub, ir.Word, c.Word(0), c.Unbox(kind, c.Args[0])))
	})
}

func (c *Call) float(index int) ir.Var { return c.Unbox(ir.BoxedFloat, c.Args[index]) }

func (c *Call) floatOp(op ir.Op, args ...ir.Var) ir.Var {
	return c.Box(ir.BoxedFloat, c.Op(op, ir.Float, args...))
}

func (t table) addFloats() {
	for name, op := range map[string]ir.Op{
		"%addfloat": ir.OpFloatAdd, "%subfloat": ir.OpFloatSub, "%mulfloat": ir.OpFloatMul, "%divfloat": ir.OpFloatDiv,
	} {
		t.add(name, 2, func(c *Call) ir.Var { return c.floatOp(op, c.float(0), c.float(1)) })
	}
	for name, op := range map[string]ir.Op{"%negfloat": ir.OpFloatNeg, "%absfloat": ir.OpFloatAbs, "caml_sqrt_float": ir.OpFloatSqrt} {
		t.add(name, 1, func(c *Call) ir.Var { return c.floatOp(op, c.float(0)) })
	}
	t.add("%floatofint", 1, func(c *Call) ir.Var { return c.floatOp(ir.OpWordToFloat, c.Untag(c.Args[0])) })
	t.add("%intoffloat", 1, func(c *Call) ir.Var { return c.Tag(c.Op(ir.OpFloatToWord, ir.Word, c.float(0))) })
	t.add("caml_int64_bits_of_float", 1, func(c *Call) ir.Var {
		return c.Box(ir.BoxedInt64, c.Op(ir.OpFloatBits, ir.Word, c.float(0)))
	})
	t.add("caml_int64_float_of_bits", 1, func(c *Call) ir.Var {
		return c.floatOp(ir.OpBitsFloat, c.Unbox(ir.BoxedInt64, c.Args[0]))
	})
	t.add("caml_copysign_float", 2, func(c *Call) ir.Var {
		part := func(index int, mask int64) ir.Var {
			return c.Op(ir.OpWordAnd, ir.Word, c.Op(ir.OpFloatBits, ir.Word, c.float(index)), c.Word(mask))
		}
		return c.floatOp(ir.OpBitsFloat, c.Op(ir.OpWordOr, ir.Word, part(0, math.MaxInt64), part(1, math.MinInt64)))
	})
	t.add("caml_signbit_float", 1, func(c *Call) ir.Var {
		return c.Compare(ir.Lt, c.Op(ir.OpFloatBits, ir.Word, c.float(0)), c.Word(0))
	})
}
