package prims

import (
	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/lower/repr"
	"caravan/compiler/types"
)

func (t table) addComparisons() {
	for cond, names := range map[ir.Cond]struct{ generic, short string }{
		ir.Eq: {"equal", "eq"}, ir.Ne: {"notequal", "noteq"},
		ir.Lt: {"lessthan", "lt"}, ir.Le: {"lessequal", "le"},
		ir.Gt: {"greaterthan", "gt"}, ir.Ge: {"greaterequal", "ge"},
	} {
		generic := ir.Symbol("caml_" + names.generic)
		t.add("%"+names.generic, 2, func(c *Call) ir.Var { return c.structuralTest(cond, generic) })
		t.add("%"+names.short+"float", 2, func(c *Call) ir.Var { return c.testBase(cond, ir.BoxedFloat, c.Args[0], c.Args[1]) })
		name := "%" + names.short
		if cond != ir.Eq && cond != ir.Ne {
			name += "int"
		}
		t.add(name, 2, func(c *Call) ir.Var { return c.Compare(cond, c.Args[0], c.Args[1]) })
	}
	t.add("%compare", 2, func(c *Call) ir.Var {
		if shape, ok := c.param(0).Shape(); ok {
			return c.order(shape, c.Args[0], c.Args[1])
		}
		return c.External("caml_compare", 0, ir.Int, c.Args...)
	})
	for name, kind := range map[string]ir.Kind{
		"int": ir.Int, "float": ir.BoxedFloat, "int32": ir.BoxedInt32, "int64": ir.BoxedInt64, "nativeint": ir.BoxedNativeint,
	} {
		t.add("caml_"+name+"_compare", 2, func(c *Call) ir.Var { return c.orderBase(kind, c.Args[0], c.Args[1]) })
	}
}

// structuralTest expands one of =, <>, <, <=, > and >=.
func (c *Call) structuralTest(cond ir.Cond, generic ir.Symbol) ir.Var {
	x, y := c.Args[0], c.Args[1]
	equality := cond == ir.Eq || cond == ir.Ne
	if equality && c.AgainstConstant {
		return c.Compare(cond, x, y)
	}
	shape, ok := c.param(0).Shape()
	switch {
	case !ok:
	case shape.Fields == nil:
		return c.testBase(cond, shape.Kind, x, y)
	case equality:
		var differ, done emit.Label
		c.requireEqual(shape, x, y, &differ)
		c.Goto(&done, c.Bool(cond == ir.Eq))
		if c.Place(&differ); c.Live() {
			c.Goto(&done, c.Bool(cond == ir.Ne))
		}
		return c.Join(&done, ir.Int)
	case !shape.HasFloat():
		return c.Compare(cond, c.order(shape, x, y), c.Int(0))
	}
	return c.External(generic, 0, ir.Int, x, y)
}

func (c *Call) testBase(cond ir.Cond, kind ir.Kind, x, y ir.Var) ir.Var {
	switch {
	case kind == ir.Int:
		return c.Compare(cond, x, y)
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

// requireEqual goes on if two values of a shape are equal, and otherwise jumps to differ.
func (c *Call) requireEqual(shape repr.Shape, x, y ir.Var, differ *emit.Label) {
	if shape.Fields == nil {
		c.Require(c.testBase(ir.Eq, shape.Kind, x, y), differ)
		return
	}
	var equal emit.Label
	if shape.Optional {
		c.unlessBothBlocks(x, y, func() { c.If(c.Compare(ir.Eq, x, y), &equal, differ) })
	}
	for i, field := range shape.Fields {
		c.requireEqual(field, c.Field(x, i, field.Kind), c.Field(y, i, field.Kind), differ)
	}
	c.Goto(&equal)
	c.Place(&equal)
}

// unlessBothBlocks goes on if x and y are blocks. Otherwise it runs leave, which ends its block.
func (c *Call) unlessBothBlocks(x, y ir.Var, leave func()) {
	var immediate, first, both emit.Label
	c.If(c.Op(ir.OpIsInt, ir.Int, x), &immediate, &first)
	c.Place(&first)
	c.If(c.Op(ir.OpIsInt, ir.Int, y), &immediate, &both)
	c.Place(&immediate)
	leave()
	c.Place(&both)
}

// order returns -1, 0 or 1 as compare does.
func (c *Call) order(shape repr.Shape, x, y ir.Var) ir.Var {
	if shape.Fields == nil {
		return c.orderBase(shape.Kind, x, y)
	}
	var done emit.Label
	if shape.Optional {
		c.unlessBothBlocks(x, y, func() {
			c.Goto(&done, c.Op(ir.OpSub, ir.Int, c.Op(ir.OpIsInt, ir.Int, y), c.Op(ir.OpIsInt, ir.Int, x)))
		})
	}
	for i, field := range shape.Fields {
		result := c.order(field, c.Field(x, i, field.Kind), c.Field(y, i, field.Kind))
		if i == len(shape.Fields)-1 {
			c.Goto(&done, result)
			break
		}
		var decided, tied emit.Label
		c.If(c.Compare(ir.Ne, result, c.Int(0)), &decided, &tied)
		c.Place(&decided)
		c.Goto(&done, result)
		c.Place(&tied)
	}
	return c.Join(&done, ir.Int)
}

func (c *Call) orderBase(kind ir.Kind, x, y ir.Var) ir.Var {
	if kind == ir.String {
		return c.External("caml_string_compare", ir.FlagPure, ir.Int, x, y)
	}
	if kind != ir.Int {
		x, y = c.Unbox(kind, x), c.Unbox(kind, y)
	}
	if kind != ir.BoxedFloat {
		return c.Op(ir.OpSub, ir.Int, c.Compare(ir.Gt, x, y), c.Compare(ir.Lt, x, y))
	}
	// NaN equals itself and is less than every other float.
	ordered := c.Op(ir.OpSub, ir.Int, c.testFloats(ir.Gt, x, y), c.testFloats(ir.Lt, x, y))
	return c.Op(ir.OpAdd, ir.Int, ordered, c.Op(ir.OpSub, ir.Int, c.testFloats(ir.Eq, x, x), c.testFloats(ir.Eq, y, y)))
}
