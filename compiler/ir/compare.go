package ir

// The runtime's comparisons of strings.
const (
	StringEqual   Symbol = "caml_string_equal"
	StringCompare Symbol = "caml_string_compare"
)

// Emitter is what an expansion needs of the code that it is part of.
type Emitter interface {
	OpImm(op Op, imm int64, result Kind, args ...Var) Var
	External(name Symbol, flags Flags, result Kind, args ...Var) Var
	Unbox(kind Kind, boxed Var) Var
	Int(n int64) Var
}

// Test emits one of OCaml's six comparisons on two values of a kind other than Value.
func Test(e Emitter, cond Cond, kind Kind, x, y Var) Var {
	switch {
	case kind.IsBoxed():
		return Test(e, cond, kind.Unboxed(), e.Unbox(kind, x), e.Unbox(kind, y))
	case kind == Float:
		return e.OpImm(OpFloatCompare, int64(cond), Int, x, y)
	case kind == String && cond == Eq:
		return e.External(StringEqual, FlagPure, Int, x, y)
	case kind == String && cond == Ne:
		return Test(e, Eq, Int, Test(e, Eq, String, x, y), e.Int(0))
	case kind == String:
		return Test(e, cond, Int, Order(e, String, x, y), e.Int(0))
	}
	return e.OpImm(OpCompare, int64(cond), Int, x, y)
}

// Order emits OCaml's compare on two values of a kind other than Value.
func Order(e Emitter, kind Kind, x, y Var) Var {
	if kind == String {
		return e.External(StringCompare, FlagPure, Int, x, y)
	}
	if kind.IsBoxed() {
		return Order(e, kind.Unboxed(), e.Unbox(kind, x), e.Unbox(kind, y))
	}
	order := e.OpImm(OpSub, 0, Int, Test(e, Gt, kind, x, y), Test(e, Lt, kind, x, y))
	if kind != Float {
		return order
	}
	// NaN equals itself and is less than every other float.
	return e.OpImm(OpAdd, 0, Int, order, e.OpImm(OpSub, 0, Int, Test(e, Eq, kind, x, x), Test(e, Eq, kind, y, y)))
}
