package maths

import (
	"math"

	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/value"
)

// Primitives lists the primitives on the representation of numbers. The compiler expands the other conversions itself.
var Primitives = []abi.Primitive{
	{Name: "caml_classify_float", Func: boxedClassify},
	{Name: "caml_classify_float_unboxed", Func: classify},
	{Name: "caml_frexp_float", Func: frexp},
	{Name: "caml_ldexp_float", Func: boxedLdexp},
	{Name: "caml_ldexp_float_unboxed", Func: ldexp},
	{Name: "caml_modf_float", Func: modf},
	{Name: "caml_int32_bits_of_float", Func: boxedSingleBits},
	{Name: "caml_int32_bits_of_float_unboxed", Func: singleBits},
	{Name: "caml_int32_float_of_bits", Func: boxedSingle},
	{Name: "caml_int32_float_of_bits_unboxed", Func: single},
}

// The constructors of fpclass.
const (
	normal = iota
	subnormal
	zero
	infinite
	notANumber
)

func classify(_ *machine.Domain, x float64) value.Value {
	switch size := math.Abs(x); {
	case size > math.MaxFloat64:
		return value.Int(infinite)
	case size >= 0x1p-1022:
		return value.Int(normal)
	case size > 0:
		return value.Int(subnormal)
	case size == 0:
		return value.Int(zero)
	}
	return value.Int(notANumber)
}

func boxedClassify(d *machine.Domain, x boxed) value.Value { return classify(d, x.Float()) }

func pair(d *machine.Domain, first, second value.Value) value.Value {
	block := d.Alloc(2, 0)
	block.Init(0, first)
	block.Init(1, second)
	return block
}

func frexp(d *machine.Domain, x boxed) value.Value {
	fraction, exponent := math.Frexp(x.Float())
	return pair(d, d.NewFloat(fraction), value.Int(exponent))
}

// ldexp cuts the exponent to 32 bits, as OCaml does.
func ldexp(_ *machine.Domain, x float64, exponent int) float64 {
	if -1022 <= exponent && exponent <= 1023 {
		return x * powerOfTwo(exponent)
	}
	return math.Ldexp(x, int(int32(exponent)))
}

func boxedLdexp(d *machine.Domain, x boxed, exponent value.Value) boxed {
	return d.NewFloat(ldexp(d, x.Float(), exponent.Int()))
}

func modf(d *machine.Domain, x boxed) value.Value {
	whole, fraction := math.Modf(x.Float())
	if math.IsInf(whole, 0) {
		fraction = math.Copysign(0, whole)
	}
	return pair(d, d.NewFloat(fraction), d.NewFloat(whole))
}

func singleBits(_ *machine.Domain, x float64) int64 {
	return int64(int32(math.Float32bits(float32(x))))
}

func single(_ *machine.Domain, n int64) float64 { return float64(math.Float32frombits(uint32(n))) }

func boxedSingleBits(d *machine.Domain, x boxed) value.Value {
	return d.NewBoxed(abi.CustomInt32, singleBits(d, x.Float()))
}

func boxedSingle(d *machine.Domain, n value.Value) boxed { return d.NewFloat(single(d, n.Int64())) }
