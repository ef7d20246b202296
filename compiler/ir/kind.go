package ir

import "math"

// Kind says how a variable is represented, and what its type tells about it.
//
// All kinds up to BoxedNativeint are OCaml values and may be passed for one another: the finer ones are promises
// about one variable, taken from its type where it is defined. Word and Float never mix with another kind.
type Kind uint8

// The kinds.
const (
	Value  Kind = iota // any OCaml value
	Int                // a tagged immediate, which the collector need not see
	String             // a string or bytes
	BoxedFloat
	BoxedInt32
	BoxedInt64
	BoxedNativeint
	Word  // 64 raw bits: an untagged int, an address, an int64, a nativeint, or a sign-extended int32
	Float // an unboxed double
)

var kindNames = [...]string{"value", "int", "string", "boxfloat", "boxint32", "boxint64", "boxnative", "word", "float"}

func (k Kind) String() string { return kindNames[k] }

// IsValue reports whether k is an OCaml value.
func (k Kind) IsValue() bool { return k < Word }

// MayPoint reports whether the collector must see variables of kind k.
func (k Kind) MayPoint() bool { return k.IsValue() && k != Int }

// IsBoxed reports whether k is a boxed number.
func (k Kind) IsBoxed() bool { return BoxedFloat <= k && k <= BoxedNativeint }

// Unboxed returns the kind of a boxed number's contents.
func (k Kind) Unboxed() Kind {
	if k == BoxedFloat {
		return Float
	}
	return Word
}

// Erased returns k without its promise: Value, Word or Float.
func (k Kind) Erased() Kind {
	if k.IsValue() {
		return Value
	}
	return k
}

// Join returns the kind that covers k and other, which share a representation.
func (k Kind) Join(other Kind) Kind {
	if k == other {
		return k
	}
	return k.Erased()
}

// IntConst is the tagged integer n.
func IntConst(n int64) VarInfo { return VarInfo{Kind: Int, Form: Number, Bits: n} }

// WordConst is the untagged integer n.
func WordConst(n int64) VarInfo { return VarInfo{Kind: Word, Form: Number, Bits: n} }

// FloatConst is the unboxed float x.
func FloatConst(x float64) VarInfo {
	return VarInfo{Kind: Float, Form: Number, Bits: int64(math.Float64bits(x))}
}

// AddressConst is the value of the static data named sym.
func AddressConst(sym Symbol) VarInfo { return VarInfo{Kind: Value, Form: Address, Sym: sym} }

// Machine returns the 64 bits that represent a Number.
func (c VarInfo) Machine() int64 {
	if c.Kind == Int {
		return c.Bits<<1 | 1
	}
	return c.Bits
}
