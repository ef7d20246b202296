package prims

import (
	"strings"

	"caravan/compiler/ir"
	"caravan/compiler/types"
)

// pureExternals are the runtime's primitives that neither raise nor write.
var pureExternals = func() map[string]bool {
	pure := map[string]bool{}
	for name := range strings.FieldsSeq(`acos acosh asin asinh atan atan2 atanh cbrt ceil classify copysign cos cosh erf erfc
		exp exp2 expm1 floor fma fmod frexp hypot ldexp log log10 log1p log2 modf nextafter power round signbit sin sinh tan
		tanh trunc`) {
		pure["caml_"+name+"_float"] = true
	}
	for name := range strings.FieldsSeq(`string_equal string_notequal string_compare string_hash hash format_int format_float
		int32_format int64_format nativeint_format hexstring_of_float int32_bits_of_float int32_float_of_bits`) {
		pure["caml_"+name] = true
	}
	return pure
}()

var boxedKinds = [...]ir.Kind{
	types.UnboxedFloat:     ir.BoxedFloat,
	types.UnboxedInt32:     ir.BoxedInt32,
	types.UnboxedInt64:     ir.BoxedInt64,
	types.UnboxedNativeint: ir.BoxedNativeint,
}

// callRuntime calls an external by its native name, with the representations that it declares.
func (c *Call) callRuntime(external *types.Primitive) ir.Var {
	name := ir.Symbol(external.Name)
	if external.NativeName != "" {
		name = ir.Symbol(external.NativeName)
	}
	var flags ir.Flags
	if pureExternals[external.Name] {
		flags = ir.FlagPure
	}
	args := c.Operands(c.Args...)
	for i, param := range external.Params {
		switch param {
		case types.AsValue:
		case types.UntaggedInt:
			args[i] = c.Untag(args[i])
		default:
			args[i] = c.Unbox(boxedKinds[param], args[i])
		}
	}
	switch external.Result {
	case types.AsValue:
		return c.External(name, flags, c.resultKind(), args...)
	case types.UntaggedInt:
		return c.Tag(c.External(name, flags, ir.Word, args...))
	}
	kind := boxedKinds[external.Result]
	return c.Box(kind, c.External(name, flags, kind.Unboxed(), args...))
}

// runtime returns the expansion that passes its arguments to a primitive of the runtime.
func runtime(name ir.Symbol) func(*Call) ir.Var {
	return func(c *Call) ir.Var { return c.External(name, 0, c.resultKind(), c.Args...) }
}
