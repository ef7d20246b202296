// Package maths holds the primitives on floats.
//
// Go's own exponentials, logarithms and circular functions are too far from the C library's, so they are written here
// from tables and short series, and nearly always round correctly.
package maths

import (
	"math"

	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/value"
)

// Functions lists the mathematical functions: boxed, unboxed, and under the C library's names, which programs declare.
var Functions = []abi.Primitive{
	{Name: "caml_exp_float", Func: boxedExp},
	{Name: "exp", Func: unboxedExp},
	{Name: "caml_exp2_float", Func: boxedExp2},
	{Name: "caml_exp2", Func: unboxedExp2},
	{Name: "exp2", Func: unboxedExp2},
	{Name: "caml_expm1_float", Func: boxedExpm1},
	{Name: "caml_expm1", Func: unboxedExpm1},
	{Name: "expm1", Func: unboxedExpm1},
	{Name: "caml_log_float", Func: boxedLog},
	{Name: "log", Func: unboxedLog},
	{Name: "caml_log2_float", Func: boxedLog2},
	{Name: "caml_log2", Func: unboxedLog2},
	{Name: "log2", Func: unboxedLog2},
	{Name: "caml_log10_float", Func: boxedLog10},
	{Name: "log10", Func: unboxedLog10},
	{Name: "caml_log1p_float", Func: boxedLog1P},
	{Name: "caml_log1p", Func: unboxedLog1P},
	{Name: "log1p", Func: unboxedLog1P},
	{Name: "caml_sin_float", Func: boxedSin},
	{Name: "sin", Func: unboxedSin},
	{Name: "caml_cos_float", Func: boxedCos},
	{Name: "cos", Func: unboxedCos},
	{Name: "caml_tan_float", Func: boxedTan},
	{Name: "tan", Func: unboxedTan},
	{Name: "caml_asin_float", Func: boxedAsin},
	{Name: "asin", Func: unboxedAsin},
	{Name: "caml_acos_float", Func: boxedAcos},
	{Name: "acos", Func: unboxedAcos},
	{Name: "caml_atan_float", Func: boxedAtan},
	{Name: "atan", Func: unboxedAtan},
	{Name: "caml_sinh_float", Func: boxedSinh},
	{Name: "sinh", Func: unboxedSinh},
	{Name: "caml_cosh_float", Func: boxedCosh},
	{Name: "cosh", Func: unboxedCosh},
	{Name: "caml_tanh_float", Func: boxedTanh},
	{Name: "tanh", Func: unboxedTanh},
	{Name: "caml_asinh_float", Func: boxedAsinh},
	{Name: "caml_asinh", Func: unboxedAsinh},
	{Name: "asinh", Func: unboxedAsinh},
	{Name: "caml_acosh_float", Func: boxedAcosh},
	{Name: "caml_acosh", Func: unboxedAcosh},
	{Name: "acosh", Func: unboxedAcosh},
	{Name: "caml_atanh_float", Func: boxedAtanh},
	{Name: "caml_atanh", Func: unboxedAtanh},
	{Name: "atanh", Func: unboxedAtanh},
	{Name: "caml_sqrt_float", Func: boxedSqrt},
	{Name: "sqrt", Func: unboxedSqrt},
	{Name: "caml_ceil_float", Func: boxedCeil},
	{Name: "ceil", Func: unboxedCeil},
	{Name: "caml_floor_float", Func: boxedFloor},
	{Name: "floor", Func: unboxedFloor},
	{Name: "caml_cbrt_float", Func: boxedCbrt},
	{Name: "caml_cbrt", Func: unboxedCbrt},
	{Name: "cbrt", Func: unboxedCbrt},
	{Name: "caml_trunc_float", Func: boxedTrunc},
	{Name: "caml_trunc", Func: unboxedTrunc},
	{Name: "trunc", Func: unboxedTrunc},
	{Name: "caml_round_float", Func: boxedRound},
	{Name: "caml_round", Func: unboxedRound},
	{Name: "round", Func: unboxedRound},
	{Name: "caml_erf_float", Func: boxedErf},
	{Name: "caml_erf", Func: unboxedErf},
	{Name: "erf", Func: unboxedErf},
	{Name: "caml_erfc_float", Func: boxedErfc},
	{Name: "caml_erfc", Func: unboxedErfc},
	{Name: "erfc", Func: unboxedErfc},
	{Name: "caml_power_float", Func: boxedPower},
	{Name: "pow", Func: unboxedPower},
	{Name: "caml_fmod_float", Func: boxedFmod},
	{Name: "fmod", Func: unboxedFmod},
	{Name: "caml_atan2_float", Func: boxedAtan2},
	{Name: "atan2", Func: unboxedAtan2},
	{Name: "caml_hypot_float", Func: boxedHypot},
	{Name: "caml_hypot", Func: unboxedHypot},
	{Name: "hypot", Func: unboxedHypot},
	{Name: "caml_nextafter_float", Func: boxedNextafter},
	{Name: "caml_nextafter", Func: unboxedNextafter},
	{Name: "nextafter", Func: unboxedNextafter},
	{Name: "caml_copysign_float", Func: boxedCopysign},
	{Name: "caml_copysign", Func: unboxedCopysign},
	{Name: "copysign", Func: unboxedCopysign},
	{Name: "caml_fma_float", Func: boxedFma},
	{Name: "caml_fma", Func: unboxedFma},
	{Name: "fma", Func: unboxedFma},
}

// boxed is a float in the heap.
type boxed = value.Value

func unboxedExp(_ *machine.Domain, x float64) float64   { return exp(x) }
func unboxedExp2(_ *machine.Domain, x float64) float64  { return exp2(x) }
func unboxedExpm1(_ *machine.Domain, x float64) float64 { return expm1(x) }
func unboxedLog(_ *machine.Domain, x float64) float64   { return log(x) }
func unboxedLog2(_ *machine.Domain, x float64) float64  { return log2(x) }
func unboxedLog10(_ *machine.Domain, x float64) float64 { return log10(x) }
func unboxedLog1P(_ *machine.Domain, x float64) float64 { return log1p(x) }
func unboxedSin(_ *machine.Domain, x float64) float64   { return sin(x) }
func unboxedCos(_ *machine.Domain, x float64) float64   { return cos(x) }
func unboxedTan(_ *machine.Domain, x float64) float64   { return tan(x) }
func unboxedAsin(_ *machine.Domain, x float64) float64  { return asin(x) }
func unboxedAcos(_ *machine.Domain, x float64) float64  { return acos(x) }
func unboxedAtan(_ *machine.Domain, x float64) float64  { return atan(x) }
func unboxedSinh(_ *machine.Domain, x float64) float64  { return sinh(x) }
func unboxedCosh(_ *machine.Domain, x float64) float64  { return cosh(x) }
func unboxedTanh(_ *machine.Domain, x float64) float64  { return tanh(x) }
func unboxedAsinh(_ *machine.Domain, x float64) float64 { return asinh(x) }
func unboxedAcosh(_ *machine.Domain, x float64) float64 { return acosh(x) }
func unboxedAtanh(_ *machine.Domain, x float64) float64 { return atanh(x) }
func unboxedSqrt(_ *machine.Domain, x float64) float64  { return math.Sqrt(x) }
func unboxedCeil(_ *machine.Domain, x float64) float64  { return math.Ceil(x) }
func unboxedFloor(_ *machine.Domain, x float64) float64 { return math.Floor(x) }
func unboxedCbrt(_ *machine.Domain, x float64) float64  { return cbrt(x) }
func unboxedTrunc(_ *machine.Domain, x float64) float64 { return math.Trunc(x) }
func unboxedRound(_ *machine.Domain, x float64) float64 { return math.Round(x) }
func unboxedErf(_ *machine.Domain, x float64) float64   { return erf(x) }
func unboxedErfc(_ *machine.Domain, x float64) float64  { return erfc(x) }

func unboxedPower(_ *machine.Domain, x, y float64) float64     { return pow(x, y) }
func unboxedFmod(_ *machine.Domain, x, y float64) float64      { return fmod(x, y) }
func unboxedAtan2(_ *machine.Domain, x, y float64) float64     { return atan2(x, y) }
func unboxedHypot(_ *machine.Domain, x, y float64) float64     { return hypot(x, y) }
func unboxedNextafter(_ *machine.Domain, x, y float64) float64 { return nextAfter(x, y) }
func unboxedCopysign(_ *machine.Domain, x, y float64) float64  { return math.Copysign(x, y) }

func unboxedFma(_ *machine.Domain, x, y, z float64) float64 { return math.FMA(x, y, z) }

func boxedExp(d *machine.Domain, x boxed) boxed   { return box1(d, unboxedExp, x) }
func boxedExp2(d *machine.Domain, x boxed) boxed  { return box1(d, unboxedExp2, x) }
func boxedExpm1(d *machine.Domain, x boxed) boxed { return box1(d, unboxedExpm1, x) }
func boxedLog(d *machine.Domain, x boxed) boxed   { return box1(d, unboxedLog, x) }
func boxedLog2(d *machine.Domain, x boxed) boxed  { return box1(d, unboxedLog2, x) }
func boxedLog10(d *machine.Domain, x boxed) boxed { return box1(d, unboxedLog10, x) }
func boxedLog1P(d *machine.Domain, x boxed) boxed { return box1(d, unboxedLog1P, x) }
func boxedSin(d *machine.Domain, x boxed) boxed   { return box1(d, unboxedSin, x) }
func boxedCos(d *machine.Domain, x boxed) boxed   { return box1(d, unboxedCos, x) }
func boxedTan(d *machine.Domain, x boxed) boxed   { return box1(d, unboxedTan, x) }
func boxedAsin(d *machine.Domain, x boxed) boxed  { return box1(d, unboxedAsin, x) }
func boxedAcos(d *machine.Domain, x boxed) boxed  { return box1(d, unboxedAcos, x) }
func boxedAtan(d *machine.Domain, x boxed) boxed  { return box1(d, unboxedAtan, x) }
func boxedSinh(d *machine.Domain, x boxed) boxed  { return box1(d, unboxedSinh, x) }
func boxedCosh(d *machine.Domain, x boxed) boxed  { return box1(d, unboxedCosh, x) }
func boxedTanh(d *machine.Domain, x boxed) boxed  { return box1(d, unboxedTanh, x) }
func boxedAsinh(d *machine.Domain, x boxed) boxed { return box1(d, unboxedAsinh, x) }
func boxedAcosh(d *machine.Domain, x boxed) boxed { return box1(d, unboxedAcosh, x) }
func boxedAtanh(d *machine.Domain, x boxed) boxed { return box1(d, unboxedAtanh, x) }
func boxedSqrt(d *machine.Domain, x boxed) boxed  { return box1(d, unboxedSqrt, x) }
func boxedCeil(d *machine.Domain, x boxed) boxed  { return box1(d, unboxedCeil, x) }
func boxedFloor(d *machine.Domain, x boxed) boxed { return box1(d, unboxedFloor, x) }
func boxedCbrt(d *machine.Domain, x boxed) boxed  { return box1(d, unboxedCbrt, x) }
func boxedTrunc(d *machine.Domain, x boxed) boxed { return box1(d, unboxedTrunc, x) }
func boxedRound(d *machine.Domain, x boxed) boxed { return box1(d, unboxedRound, x) }
func boxedErf(d *machine.Domain, x boxed) boxed   { return box1(d, unboxedErf, x) }
func boxedErfc(d *machine.Domain, x boxed) boxed  { return box1(d, unboxedErfc, x) }

func boxedPower(d *machine.Domain, x, y boxed) boxed     { return box2(d, unboxedPower, x, y) }
func boxedFmod(d *machine.Domain, x, y boxed) boxed      { return box2(d, unboxedFmod, x, y) }
func boxedAtan2(d *machine.Domain, x, y boxed) boxed     { return box2(d, unboxedAtan2, x, y) }
func boxedHypot(d *machine.Domain, x, y boxed) boxed     { return box2(d, unboxedHypot, x, y) }
func boxedNextafter(d *machine.Domain, x, y boxed) boxed { return box2(d, unboxedNextafter, x, y) }
func boxedCopysign(d *machine.Domain, x, y boxed) boxed  { return box2(d, unboxedCopysign, x, y) }

func boxedFma(d *machine.Domain, x, y, z boxed) boxed {
	return d.NewFloat(math.FMA(x.Float(), y.Float(), z.Float()))
}

func box1(d *machine.Domain, function func(*machine.Domain, float64) float64, x boxed) boxed {
	return d.NewFloat(function(d, x.Float()))
}

func box2(d *machine.Domain, function func(*machine.Domain, float64, float64) float64, x, y boxed) boxed {
	return d.NewFloat(function(d, x.Float(), y.Float()))
}
