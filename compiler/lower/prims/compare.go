package prims

import (
	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/types"
)

var comparisonNames = [...]struct{ generic, short string }{
	ir.Eq: {"equal", "eq"}, ir.Ne: {"notequal", "noteq"},
	ir.Lt: {"lessthan", "lt"}, ir.Le: {"lessequal", "le"},
	ir.Gt: {"greaterthan", "gt"}, ir.Ge: {"greaterequal", "ge"},
}

func (t table) addComparisons() {
	for index, names := range comparisonNames {
		cond := ir.Cond(index)
		t.add("%"+names.generic, 2, func(c *Call) ir.Var {
			if cond <= ir.Ne && c.AgainstConstant {
				return c.Compare(cond, c.Args[0], c.Args[1])
			}
			return c.test(cond, c.param(0).Shape(), c.Args[0], c.Args[1])
		})
		t.add("%"+names.short+"float", 2, func(c *Call) ir.Var { return c.testBase(cond, ir.BoxedFloat, c.Args[0], c.Args[1]) })
		name := "%" + names.short
		if cond != ir.Eq && cond != ir.Ne {
			name += "int"
		}
		t.add(name, 2, func(c *Call) ir.Var { return c.Compare(cond, c.Args[0], c.Args[1]) })
	}
	t.add("%compare", 2, func(c *Call) ir.Var {
		return c.order(c.param(0).Shape(), c.Args[0], c.Args[1])
	})
	for name, kind := range map[string]ir.Kind{
		"int": ir.Int, "float": ir.BoxedFloat, "int32": ir.BoxedInt32, "int64": ir.BoxedInt64, "nativeint": ir.BoxedNativeint,
	} {
		t.add("caml_"+name+"_compare", 2, func(c *Call) ir.Var { return c.orderBase(kind, c.Args[0], c.Args[1]) })
	}
}

func (c *Call) testBase(cond ir.Cond, kind ir.Kind, x, y ir.Var) ir.Var {
	switch {
	case kind == ir.Int:
		return c.Compare(cond, x, y)
	case kind == ir.Float:
		return c.testFloats(cond, x, y)
	case kind == ir.BoxedFloat:
		return c.testFloats(cond, c.Unbox(kind, x), c.Unbox(kind, y))
	case kind != ir.String:
		return c.Compare(cond, c.Unbox(kind, x), c.Unbox(kind, y))
	case cond != ir.Eq && cond != ir.Ne:
		return c.Compare(cond, c.orderBase(kind, x, y), c.Int(0))
	}
	equal := c.equalStrings(x, y)
	if cond == ir.Ne {
		return c.Compare(ir.Eq, equal, c.Bool(false))
	}
	return equal
}

// maxComparedLiteral is the longest string literal that is compared word by word, with no call.
const maxComparedLiteral = 24

func (c *Call) equalStrings(x, y ir.Var) ir.Var {
	if c.IsConst(x) {
		x, y = y, x
	}
	text, ok := c.Literal(y)
	if !ok || len(text) > maxComparedLiteral || !c.param(0).Is(types.StringPath) {
		return c.External("caml_string_equal", ir.FlagPure, ir.Int, x, y)
	}
	equal := c.Compare(ir.Eq, c.Op(ir.OpStringLength, ir.Int, x), c.Int(int64(len(text))))
	if text == "" {
		return equal
	}
	var differ, done emit.Label
	for offset := 0; offset < len(text); offset += 8 {
		c.Require(equal, &differ)
		equal = c.Compare(ir.Eq, c.LoadWord(x, offset), c.Word(emit.WordAt(text, offset)))
	}
	c.Goto(&done, equal)
	c.Place(&differ)
	c.Goto(&done, c.Bool(false))
	return c.Join(&done, ir.Int)
}

func (c *Call) testFloats(cond ir.Cond, x, y ir.Var) ir.Var {
	return c.OpImm(ir.OpFloatCompare, int64(cond), ir.Int, x, y)
}

func (c *Call) orderBase(kind ir.Kind, x, y ir.Var) ir.Var {
	if kind == ir.String {
		return c.External("caml_string_compare", ir.FlagPure, ir.Int, x, y)
	}
	if kind.IsBoxed() {
		kind, x, y = kind.Unboxed(), c.Unbox(kind, x), c.Unbox(kind, y)
	}
	if kind != ir.Float {
		return c.Op(ir.OpSub, ir.Int, c.Compare(ir.Gt, x, y), c.Compare(ir.Lt, x, y))
	}
	// NaN equals itself and is less than every other float.
	ordered := c.Op(ir.OpSub, ir.Int, c.testFloats(ir.Gt, x, y), c.testFloats(ir.Lt, x, y))
	return c.Op(ir.OpAdd, ir.Int, ordered, c.Op(ir.OpSub, ir.Int, c.testFloats(ir.Eq, x, x), c.testFloats(ir.Eq, y, y)))
}
