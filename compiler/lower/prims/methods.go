package prims

import (
	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
)

// An object's field 0 is its method table. That holds the number of public methods, a word that only bytecode needs,
// a closure and a tag for each public method in the order of the tags, and then the closures of the private ones.
const firstTagSlot = 3

func (t table) addObjects() {
	send := func(c *Call) ir.Var {
		lookup := c.External("caml_get_public_method", 0, ir.Value, c.Args[0], c.Args[1])
		return c.Apply(lookup, ir.Value, c.Args[0])
	}
	t.add("%send", 2, send)
	t.add("%sendcache", 4, send)
	t.add("%sendself", 2, func(c *Call) ir.Var { return c.Apply(MethodAt(c.Function, c.Args[0], c.Args[1]), ir.Value, c.Args[0]) })
}

// MethodAt returns the closure in a known slot of an object's method table.
func MethodAt(f *emit.Function, object, slot ir.Var) ir.Var {
	return f.Slot(f.Field(object, 0, ir.Value), slot, 0, ir.Value)
}

// PublicMethod returns the closure of the method with the given tag. If the object's type shows all its methods, rank
// counts those with a lower tag, which gives the slot unless the object was coerced; otherwise it is negative.
// The next try is the slot in which this place in the code last found the tag.
func PublicMethod(f *emit.Function, object ir.Var, tag int32, rank int) ir.Var {
	initial := string([]byte{firstTagSlot, 0, 0, 0})
	cache := f.Const(f.Private("cache", &ir.Data{Form: ir.StringData, Mutable: true, Bytes: initial}))
	methods, wanted := f.Field(object, 0, ir.Value), f.Int(int64(tag))
	var found emit.Label
	take := func(slot ir.Var) {
		f.Goto(&found, f.Element(methods, f.Op(ir.OpSub, ir.Int, slot, f.Int(1)), ir.Value))
	}
	if rank >= 0 {
		var coerced emit.Label
		slot := firstTagSlot + 2*rank
		f.Require(f.Compare(ir.Eq, f.Field(methods, slot, ir.Value), wanted), &coerced)
		f.Goto(&found, f.Field(methods, slot-1, ir.Value))
		f.Place(&coerced)
	}

	var miss emit.Label
	read := ir.Instr{Op: ir.OpLoad, Flags: ir.FlagMutable, Imm: int64(ir.Int32), Args: f.Operands(cache, f.Int(0))}
	guess := f.Tag(f.Emit(read, ir.Word))
	f.Require(f.Compare(ir.Below, guess, f.Op(ir.OpLength, ir.Int, methods)), &miss)
	f.Require(f.Compare(ir.Eq, f.Element(methods, guess, ir.Value), wanted), &miss)
	take(guess)

	f.Place(&miss)
	f.Block.Cold = true
	slot := searchTags(f, methods, wanted)
	f.Emit(ir.Instr{Op: ir.OpStore, Imm: int64(ir.Int32), Args: f.Operands(cache, f.Int(0), f.Untag(slot))})
	take(slot)
	return f.Join(&found, ir.Value)
}

// searchTags returns the slot of a tag that is in the table. It is in line, because a call would spill what is live.
func searchTags(f *emit.Function, methods, tag ir.Var) ir.Var {
	one := f.Int(1)
	test, halve, done := f.NewBlock(ir.Int, ir.Int), f.NewBlock(), f.NewBlock()
	f.Jump(test, f.Int(firstTagSlot), f.Field(methods, 0, ir.Int))

	f.Block = test
	slot, count := test.Params[0], test.Params[1]
	f.Branch(f.Compare(ir.Gt, count, one), halve, done)

	f.Block = halve
	half := f.Op(ir.OpShr, ir.Int, count, one)
	middle := f.Op(ir.OpAdd, ir.Int, slot, f.Op(ir.OpShl, ir.Int, half, one))
	next := f.Op(ir.OpSelect, ir.Int, f.Compare(ir.Le, f.Element(methods, middle, ir.Int), tag), middle, slot)
	f.Jump(test, next, f.Op(ir.OpSub, ir.Int, count, half))

	f.Block = done
	return slot
}
