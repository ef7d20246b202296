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
		t.add("caml_"+name+"_compare", 2, func(c *Call) ir.Var { return ir.Order(c, kind, c.Args[0], c.Args[1]) })
	}
}

func (c *Call) testBase(cond ir.Cond, kind ir.Kind, x, y ir.Var) ir.Var {
	if kind != ir.String || cond > ir.Ne {
		return ir.Test(c, cond, kind, x, y)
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
		return ir.Test(c, ir.Eq, ir.String, x, y)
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
