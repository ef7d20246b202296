package prims

import (
	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/lower/repr"
	"caravan/compiler/types"
)

// Specialised is an operation at a type that tells enough to do better than the library's code.
type Specialised struct {
	types.Operation
	// Type is the function's.
	Type  repr.Type
	shape repr.Shape
}

// What Hashtbl.hash passes to the runtime.
const hashMeaningful, hashLimit, hashSeed = 10, 100, 0

// Specialise returns op at the given function type, if that is of any use.
func Specialise(op types.Operation, typ repr.Type) (Specialised, bool) {
	if op == types.NoOperation {
		return Specialised{}, false
	}
	operand, _ := typ.Arrow()
	s := Specialised{op, typ, operand.Shape()}
	switch op {
	case types.Hash:
		return s, hashesInLine(s.shape)
	case types.Compare, types.Equal, types.NotEqual:
		return s, s.shape.Form != repr.Unknown
	}
	return s, s.shape.Form == repr.Base || s.shape.IsTotal()
}

var conditions = [...]ir.Cond{
	types.Equal: ir.Eq, types.NotEqual: ir.Ne, types.Less: ir.Lt, types.LessOrEqual: ir.Le, types.Greater: ir.Gt,
	types.GreaterOrEqual: ir.Ge, types.Min: ir.Le, types.Max: ir.Ge,
}

// Apply emits the operation on args.
func (s Specialised) Apply(f *emit.Function, args []ir.Var) ir.Var {
	c := &Call{Function: f, Args: args, Type: s.Type}
	switch s.Operation {
	case types.Hash:
		return Key{s.shape}.Hash(f, c.Int(hashSeed), args[0])
	case types.Compare:
		return c.order(s.shape, args[0], args[1])
	}
	holds := c.test(conditions[s.Operation], s.shape, args[0], args[1])
	if s.Operation != types.Min && s.Operation != types.Max {
		return holds
	}
	return c.Choose(holds, s.shape.Kind, func() ir.Var { return args[0] }, func() ir.Var { return args[1] })
}

// Key is a compound type whose values can be compared with no help from the runtime's generic comparison.
type Key struct{ shape repr.Shape }

// KeyOf returns t as a Key, if it is one.
func KeyOf(t repr.Type) (Key, bool) {
	shape := t.Shape()
	return Key{shape}, shape.Form != repr.Base && shape.IsWhole()
}

// Same emits compare x y = 0.
func (k Key) Same(f *emit.Function, x, y ir.Var) ir.Var {
	c := &Call{Function: f}
	if k.shape.IsTotal() && !k.shape.HasList() {
		return c.test(ir.Eq, k.shape, x, y)
	}
	return c.Compare(ir.Eq, c.order(k.shape, x, y), c.Int(0))
}

// Hash emits Hashtbl.seeded_hash.
func (k Key) Hash(f *emit.Function, seed, v ir.Var) ir.Var {
	c := &Call{Function: f}
	if hashesInLine(k.shape) {
		v = c.rebuild(k.shape, v)
	}
	return c.External("caml_hash", ir.FlagPure, ir.Int, c.Int(hashMeaningful), c.Int(hashLimit), seed, v)
}

func hashesInLine(shape repr.Shape) bool { return shape.IsIntegers() && shape.Size() <= hashMeaningful }

// rebuild returns a copy of v that shows its structure. The optimiser hashes such a value in line, and drops the copy.
func (c *Call) rebuild(shape repr.Shape, v ir.Var) ir.Var {
	if shape.Form == repr.Base {
		return v
	}
	block := shape.Blocks[0]
	fields := make([]ir.Var, len(block.Fields))
	for i, field := range block.Fields {
		fields[i] = c.rebuild(field, c.part(block, i, v))
	}
	return c.Tuple(fields...)
}

func (c *Call) part(block repr.Block, index int, v ir.Var) ir.Var {
	if block.Mutable {
		return c.MutableField(v, index, block.Fields[index].Kind)
	}
	return c.Field(v, index, block.Fields[index].Kind)
}

// test expands one of =, <>, <, <=, > and >=.
func (c *Call) test(cond ir.Cond, shape repr.Shape, x, y ir.Var) ir.Var {
	switch {
	case shape.Form == repr.Base:
		return c.testBase(cond, shape.Kind, x, y)
	case shape.Form != repr.Unknown && cond <= ir.Ne:
		var differ, done emit.Label
		c.requireEqual(shape, x, y, &differ)
		c.Goto(&done, c.Bool(cond == ir.Eq))
		if c.Place(&differ); c.Live() {
			c.Goto(&done, c.Bool(cond == ir.Ne))
		}
		return c.Join(&done, ir.Int)
	case shape.IsTotal():
		return c.Compare(cond, c.order(shape, x, y), c.Int(0))
	}
	return c.External(ir.Symbol("caml_"+comparisonNames[cond].generic), 0, ir.Int, x, y)
}

// requireEqual goes on if two values of a shape are equal, and otherwise jumps to differ.
func (c *Call) requireEqual(shape repr.Shape, x, y ir.Var, differ *emit.Label) {
	if shape.Form == repr.Base || shape.Form == repr.Unknown {
		c.Require(c.test(ir.Eq, shape, x, y), differ)
		return
	}
	var equal emit.Label
	c.walk(shape, x, y, walker{
		immediate: func(x, y ir.Var) { c.If(c.Compare(ir.Eq, x, y), &equal, differ) },
		part:      func(shape repr.Shape, x, y ir.Var, _ bool) { c.requireEqual(shape, x, y, differ) },
		tied:      func() { c.Goto(&equal) },
	})
	c.Place(&equal)
	c.Revive()
}

// order returns -1, 0 or 1 as compare does.
func (c *Call) order(shape repr.Shape, x, y ir.Var) ir.Var {
	switch shape.Form {
	case repr.Base:
		return ir.Order(c, shape.Kind, x, y)
	case repr.Unknown:
		return c.External("caml_compare", 0, ir.Int, x, y)
	}
	var done emit.Label
	c.orderInto(shape, x, y, true, &done)
	return c.Join(&done, ir.Int)
}

// orderInto passes the order of x and y to done. Unless they are the last things to compare, it goes on if they tie.
func (c *Call) orderInto(shape repr.Shape, x, y ir.Var, last bool, done *emit.Label) {
	var tied emit.Label
	decide := func(differ ir.Var, order func() ir.Var) {
		var decided emit.Label
		c.If(differ, &decided, &tied)
		if c.Place(&decided); c.Live() {
			c.Goto(done, order())
		}
	}
	switch isLeaf := shape.Form == repr.Base || shape.Form == repr.Unknown; {
	case isLeaf && last:
		c.Goto(done, c.order(shape, x, y))
	case shape.Kind == ir.Int:
		decide(c.Compare(ir.Ne, x, y), func() ir.Var { return ir.Order(c, ir.Int, x, y) })
	case isLeaf:
		order := c.order(shape, x, y)
		decide(c.Compare(ir.Ne, order, c.Int(0)), func() ir.Var { return order })
	default:
		c.walk(shape, x, y, walker{
			immediate: func(x, y ir.Var) {
				decide(c.Compare(ir.Ne, x, y), func() ir.Var { return c.orderImmediate(shape, x, y) })
			},
			part: func(shape repr.Shape, x, y ir.Var, final bool) { c.orderInto(shape, x, y, last && final, done) },
			tied: func() { c.Goto(&tied) },
			// compare does not look into a value that is on both sides.
			skipsShared: true,
		})
	}
	if c.Place(&tied); !last {
		c.Revive()
	} else if c.Live() {
		c.Goto(done, c.Int(0))
	}
}

// orderImmediate orders two values of a variant of which at least one is immediate, and so less than any block.
func (c *Call) orderImmediate(shape repr.Shape, x, y ir.Var) ir.Var {
	order := c.Op(ir.OpSub, ir.Int, c.Op(ir.OpIsInt, ir.Int, y), c.Op(ir.OpIsInt, ir.Int, x))
	if shape.Form != repr.Wide && shape.Constants == 1 {
		return order
	}
	return c.Choose(c.Compare(ir.Ne, order, c.Int(0)), ir.Int,
		func() ir.Var { return order }, func() ir.Var { return ir.Order(c, ir.Int, x, y) })
}

// walker is what a comparison does on its way through two values.
type walker struct {
	// immediate ends the block, given two values that are not both blocks.
	immediate func(x, y ir.Var)
	// part goes on if two parts tie. It may end the block instead if they are the final ones.
	part func(shape repr.Shape, x, y ir.Var, final bool)
	// tied ends the block in which all parts have tied.
	tied        func()
	skipsShared bool
}

// walk goes through the outermost level of two values in the runtime's order, and ends the block.
func (c *Call) walk(shape repr.Shape, x, y ir.Var, w walker) {
	if shape.Form == repr.List {
		c.walkLists(shape.Blocks[0].Fields[0], x, y, w)
		return
	}
	if shape.Constants > 0 || shape.Form == repr.Wide {
		c.unlessBothBlocks(x, y, w)
	}
	finish := func() {
		if c.Live() {
			w.tied()
		}
	}
	fields := func(block repr.Block) {
		for i, field := range block.Fields {
			w.part(field, c.part(block, i, x), c.part(block, i, y), i == len(block.Fields)-1)
		}
		finish()
	}
	switch len(shape.Blocks) {
	case 0:
		w.part(repr.Shape{}, x, y, true)
		finish()
	case 1:
		fields(shape.Blocks[0])
	default:
		tag := c.Op(ir.OpBlockTag, ir.Int, x)
		w.part(repr.Shape{Form: repr.Base, Kind: ir.Int}, tag, c.Op(ir.OpBlockTag, ir.Int, y), false)
		tags, labels := make([]int64, len(shape.Blocks)), make([]*emit.Label, len(shape.Blocks))
		for i := range tags {
			tags[i], labels[i] = int64(i), &emit.Label{}
		}
		c.Table(tag, tags, labels, nil)
		for i, block := range shape.Blocks {
			c.Place(labels[i])
			fields(block)
		}
	}
}

func (c *Call) walkLists(element repr.Shape, x, y ir.Var, w walker) {
	header := c.NewBlock(ir.Value, ir.Value)
	c.Jump(header, x, y)
	c.Block, x, y = header, header.Params[0], header.Params[1]
	if w.skipsShared {
		var shared emit.Label
		c.Require(c.Compare(ir.Ne, x, y), &shared)
		distinct := c.Block
		c.Place(&shared)
		w.tied()
		c.Block = distinct
	}
	c.unlessBothBlocks(x, y, w)
	w.part(element, c.Field(x, 0, element.Kind), c.Field(y, 0, element.Kind), false)
	x, y = c.Field(x, 1, ir.Value), c.Field(y, 1, ir.Value)
	c.Poll()
	c.Jump(header, x, y)
}

// unlessBothBlocks goes on if x and y are blocks, and otherwise leaves them to w.
func (c *Call) unlessBothBlocks(x, y ir.Var, w walker) {
	var immediate, first, both emit.Label
	c.If(c.Op(ir.OpIsInt, ir.Int, x), &immediate, &first)
	c.Place(&first)
	c.If(c.Op(ir.OpIsInt, ir.Int, y), &immediate, &both)
	c.Place(&immediate)
	w.immediate(x, y)
	c.Place(&both)
}
