// Package structural holds polymorphic comparison and hashing.
package structural

import (
	"cmp"
	"math"
	"strings"

	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/prims/bigarray"
	"caravan/runtime/value"
)

// Primitives lists the package's primitives.
var Primitives = []abi.Primitive{
	{Name: "caml_compare", Func: Compare},
	{Name: "caml_equal", Func: Equal},
	{Name: "caml_notequal", Func: NotEqual},
	{Name: "caml_lessthan", Func: Less},
	{Name: "caml_lessequal", Func: LessOrEqual},
	{Name: "caml_greaterthan", Func: Greater},
	{Name: "caml_greaterequal", Func: GreaterOrEqual},
	{Name: "caml_hash", Func: Hash},
	{Name: "caml_string_hash", Func: HashString},
}

// An order is -1, 0, 1 or unordered.
const unordered = 2

// maxDepth bounds nesting in fields other than the last, so that a cycle through them raises Out_of_memory.
const maxDepth = 1 << 20

// comparer is total if NaN is equal to itself and below other floats, which makes every value equal to itself.
type comparer struct {
	d     *machine.Domain
	total bool
}

// Compare is Stdlib.compare.
func Compare(d *machine.Domain, a, b value.Value) value.Value {
	return value.Int(comparer{d, true}.values(a, b, 0))
}

func partialOrder(d *machine.Domain, a, b value.Value) int { return comparer{d, false}.values(a, b, 0) }

// Equal is =.
func Equal(d *machine.Domain, a, b value.Value) value.Value {
	return value.Bool(partialOrder(d, a, b) == 0)
}

// NotEqual is <>.
func NotEqual(d *machine.Domain, a, b value.Value) value.Value {
	return value.Bool(partialOrder(d, a, b) != 0)
}

// Less is <.
func Less(d *machine.Domain, a, b value.Value) value.Value {
	return value.Bool(partialOrder(d, a, b) < 0)
}

// LessOrEqual is <=.
func LessOrEqual(d *machine.Domain, a, b value.Value) value.Value {
	return value.Bool(partialOrder(d, a, b) <= 0)
}

// Greater is >.
func Greater(d *machine.Domain, a, b value.Value) value.Value { return Less(d, b, a) }

// GreaterOrEqual is >=.
func GreaterOrEqual(d *machine.Domain, a, b value.Value) value.Value { return LessOrEqual(d, b, a) }

func isForward(v value.Value) bool { return v.IsBlock() && v.Tag() == abi.ForwardTag }

func (c comparer) values(a, b value.Value, depth int) int {
	for {
		switch {
		case a == b && c.total:
			return 0
		case a.IsInt() && b.IsInt():
			return cmp.Compare(int(a), int(b))
		case isForward(a):
			a = a.Field(0)
			continue
		case isForward(b):
			b = b.Field(0)
			continue
		case a.IsInt():
			return -1
		case b.IsInt():
			return 1
		case a.Tag() != b.Tag() || a.Tag() >= abi.ContTag && a.Tag() != abi.LazyTag:
			return c.leaves(a.Enclosing(), b.Enclosing())
		case a.Size() != b.Size() || a.Size() == 0:
			return cmp.Compare(a.Size(), b.Size())
		case depth > maxDepth:
			c.d.RaiseConstant(machine.OutOfMemory)
			return unordered
		}
		last := a.Size() - 1
		for i := range last {
			if x, y := a.Field(i), b.Field(i); x != y || x.IsBlock() {
				if order := c.values(x, y, depth+1); order != 0 {
					return order
				}
			}
		}
		a, b = a.Field(last), b.Field(last)
	}
}

// leaves compares blocks whose fields are not to be compared as values.
func (c comparer) leaves(a, b value.Value) int {
	if a.Tag() != b.Tag() {
		return cmp.Compare(a.Tag(), b.Tag())
	}
	switch a.Tag() {
	case abi.StringTag:
		return strings.Compare(a.View(), b.View())
	case abi.DoubleTag, abi.DoubleArrayTag:
		order := cmp.Compare(a.Size(), b.Size())
		for i := 0; order == 0 && i < a.Size(); i++ {
			order = c.floats(a.Floats()[i], b.Floats()[i])
		}
		return order
	case abi.ObjectTag:
		return cmp.Compare(a.Field(1).Int(), b.Field(1).Int())
	case abi.CustomTag:
		return c.customs(a, b)
	case abi.ClosureTag:
		c.d.InvalidArgument("compare: functional value")
	case abi.ContTag:
		c.d.InvalidArgument("compare: continuation value")
	default:
		c.d.InvalidArgument("compare: abstract value")
	}
	return unordered
}

func (c comparer) floats(x, y float64) int {
	if !c.total && (math.IsNaN(x) || math.IsNaN(y)) {
		return unordered
	}
	return cmp.Compare(x, y)
}

func (c comparer) customs(a, b value.Value) int {
	if a.Custom() != b.Custom() {
		return cmp.Compare(a.Custom(), b.Custom())
	}
	if a.Custom() == abi.CustomBigarray {
		return bigarray.Compare(bigarray.Array(a), bigarray.Array(b), c.floats)
	}
	return cmp.Compare(a.Int64(), b.Int64()) // a number, or the address of what the block stands for
}
