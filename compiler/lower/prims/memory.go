package prims

import (
	"strconv"

	"caravan/compiler/ir"
	"caravan/compiler/lower/repr"
	"caravan/compiler/types"
	"caravan/runtime/abi"
)

// cell is how a value is kept in raw memory.
type cell struct {
	access ir.Access
	kind   ir.Kind
}

func (c *Call) load(from cell, flags ir.Flags, base, offset ir.Var) ir.Var {
	raw := c.loadRaw(from, flags, base, offset)
	if from.kind == ir.Int {
		return c.Tag(raw)
	}
	return c.Box(from.kind, raw)
}

func (c *Call) loadRaw(from cell, flags ir.Flags, base, offset ir.Var) ir.Var {
	return c.Emit(ir.Instr{Op: ir.OpLoad, Flags: flags, Imm: int64(from.access), Args: c.Operands(base, offset)}, from.kind.Unboxed())
}

func (c *Call) raw(of cell, v ir.Var) ir.Var {
	if of.kind == ir.Int {
		return c.Untag(v)
	}
	return c.Unbox(of.kind, v)
}

func (c *Call) storeRaw(to cell, base, offset, raw ir.Var) ir.Var {
	c.Emit(ir.Instr{Op: ir.OpStore, Imm: int64(to.access), Args: c.Operands(base, offset, raw)})
	return c.unit()
}

// bytesAt checks that a cell at the offset in Args[1] lies within the string or bigarray in Args[0], and returns the base address.
func (c *Call) bytesAt(at cell, checked, bigarray bool) ir.Var {
	buffer, offset := c.Args[0], c.Args[1]
	if checked && !c.Unsafe {
		var length ir.Var
		if bigarray {
			length = c.dimension(buffer, 0)
		} else {
			length = c.Op(ir.OpStringLength, ir.Int, buffer)
		}
		c.checkIndex(offset, length)
		if size := at.access.Size(); size > 1 {
			c.checkIndex(c.offset(offset, int64(size-1)), length)
		}
	}
	if bigarray {
		return c.bigarrayData(buffer)
	}
	return buffer
}

func (t table) addStrings() {
	add := func(get, set string, at cell, checked, bigarray bool) {
		t.add(get, 2, func(c *Call) ir.Var {
			flags := ir.FlagMutable
			if c.param(0).Is(types.StringPath) {
				flags = 0
			}
			return c.load(at, flags, c.bytesAt(at, checked, bigarray), c.Args[1])
		})
		t.add(set, 3, func(c *Call) ir.Var {
			return c.storeRaw(at, c.bytesAt(at, checked, bigarray), c.Args[1], c.raw(at, c.Args[2]))
		})
	}
	for _, name := range []string{"%string", "%bytes"} {
		t.add(name+"_length", 1, func(c *Call) ir.Var { return c.Op(ir.OpStringLength, ir.Int, c.Args[0]) })
		add(name+"_safe_get", name+"_safe_set", cell{ir.Uint8, ir.Int}, true, false)
		add(name+"_unsafe_get", name+"_unsafe_set", cell{ir.Uint8, ir.Int}, false, false)
	}
	for _, name := range []string{"string", "bytes", "bigstring"} {
		for bits, at := range map[string]cell{"16": {ir.Uint16, ir.Int}, "32": {ir.Int32, ir.BoxedInt32}, "64": {ir.Int64, ir.BoxedInt64}} {
			get, set := "%caml_"+name+"_get"+bits, "%caml_"+name+"_set"+bits
			add(get, set, at, true, name == "bigstring")
			add(get+"u", set+"u", at, false, name == "bigstring")
		}
	}
}

// bigarrayElement is the layout of one element: a cell, or two of them for a complex number.
type bigarrayElement struct {
	cell
	complex bool
}

var bigarrayElements = map[string]bigarrayElement{
	"float32_elt":        {cell: cell{ir.Float32, ir.BoxedFloat}},
	"float64_elt":        {cell: cell{ir.Float64, ir.BoxedFloat}},
	"int8_signed_elt":    {cell: cell{ir.Int8, ir.Int}},
	"int8_unsigned_elt":  {cell: cell{ir.Uint8, ir.Int}},
	"int16_signed_elt":   {cell: cell{ir.Int16, ir.Int}},
	"int16_unsigned_elt": {cell: cell{ir.Uint16, ir.Int}},
	"int32_elt":          {cell: cell{ir.Int32, ir.BoxedInt32}},
	"int64_elt":          {cell: cell{ir.Int64, ir.BoxedInt64}},
	"int_elt":            {cell: cell{ir.Int64, ir.Int}},
	"nativeint_elt":      {cell: cell{ir.Int64, ir.BoxedNativeint}},
	"complex32_elt":      {cell{ir.Float32, ir.BoxedFloat}, true},
	"complex64_elt":      {cell{ir.Float64, ir.BoxedFloat}, true},
}

// elementGuess names an element type, with its constructor's place in Bigarray.kind, which is the flags of an array in C's layout.
type elementGuess struct {
	value *types.Path
	name  string
	kind  int
}

// elementGuesses has the commonest element type for each type of value first.
var elementGuesses = []elementGuess{
	{types.FloatPath, "float64_elt", 1}, {types.FloatPath, "float32_elt", 0},
	{types.IntPath, "int_elt", 8}, {types.IntPath, "int8_signed_elt", 2}, {types.IntPath, "int8_unsigned_elt", 3},
	{types.IntPath, "int16_signed_elt", 4}, {types.IntPath, "int16_unsigned_elt", 5},
	{types.Int32Path, "int32_elt", 6}, {types.Int64Path, "int64_elt", 7}, {types.CharPath, "int8_unsigned_elt", 12},
}

// likelyElement completes what a bigarray's type leaves open, as it does in a function without annotations.
func likelyElement(name string, value repr.Type) (elementGuess, bool) {
	for _, guess := range elementGuesses {
		if value.Is(guess.value) && (name == "" || name == guess.name) {
			return guess, true
		}
	}
	return elementGuess{}, false
}

func (t table) addBigarrays() {
	for rank := 1; rank <= 3; rank++ {
		suffix := strconv.Itoa(rank)
		t.add("%caml_ba_dim_"+suffix, 1, func(c *Call) ir.Var { return c.dimension(c.Args[0], rank-1) })
		for prefix, checked := range map[string]bool{"%caml_ba_": true, "%caml_ba_unsafe_": false} {
			t.add(prefix+"ref_"+suffix, rank+1, func(c *Call) ir.Var { return c.bigarrayAccess(rank, checked, "caml_ba_get_"+suffix) })
			t.add(prefix+"set_"+suffix, rank+2, func(c *Call) ir.Var { return c.bigarrayAccess(rank, checked, "caml_ba_set_"+suffix) })
		}
	}
}

func (c *Call) dimension(bigarray ir.Var, axis int) ir.Var {
	return c.Tag(c.Field(bigarray, abi.BigarrayDims+axis, ir.Word))
}

// bigarrayData is the read that ir.Instr.ReadsAddress recognises.
func (c *Call) bigarrayData(bigarray ir.Var) ir.Var {
	return c.MutableField(bigarray, abi.BigarrayData, ir.Word)
}

// bigarrayAccess reads an element, or writes one if there is an argument after the indices.
func (c *Call) bigarrayAccess(rank int, checked bool, generic string) ir.Var {
	elementName, layout := c.param(0).Bigarray()
	if element, known := bigarrayElements[elementName]; known && layout != "" {
		return c.elementAccess(element, rank, checked, layout == "fortran_layout")
	}
	anyKind := func() ir.Var { return c.External(ir.Symbol(generic), 0, c.resultKind(), c.Args...) }
	likely, ok := likelyElement(elementName, c.param(0).BigarrayValue())
	if !ok || layout == "fortran_layout" {
		return anyKind()
	}
	// The runtime checks the indices even of an unsafe access.
	flags := c.Tag(c.Field(c.Args[0], abi.BigarrayFlags, ir.Word))
	return c.Choose(c.Compare(ir.Eq, flags, c.Int(int64(likely.kind))), c.resultKind(),
		func() ir.Var { return c.elementAccess(bigarrayElements[likely.name], rank, true, false) },
		func() ir.Var {
			c.Block.Cold = true
			return anyKind()
		})
}

func (c *Call) elementAccess(element bigarrayElement, rank int, checked, fortran bool) ir.Var {
	size := int64(element.access.Size())
	stride := size
	if element.complex {
		stride *= 2
	}
	offset := c.Op(ir.OpMul, ir.Int, c.bigarrayIndex(rank, checked && !c.Unsafe, fortran), c.Int(stride))
	data, v := c.bigarrayData(c.Args[0]), c.Args[len(c.Args)-1]
	switch reading := len(c.Args) == rank+1; {
	case reading && element.complex:
		return c.Alloc(abi.DoubleArrayTag, 0, c.loadRaw(element.cell, ir.FlagMutable, data, offset),
			c.loadRaw(element.cell, ir.FlagMutable, data, c.offset(offset, size)))
	case reading:
		return c.load(element.cell, ir.FlagMutable, data, offset)
	case element.complex:
		c.storeRaw(element.cell, data, offset, c.Field(v, 0, ir.Float))
		return c.storeRaw(element.cell, data, c.offset(offset, size), c.Field(v, 1, ir.Float))
	}
	return c.storeRaw(element.cell, data, offset, c.raw(element.cell, v))
}

// bigarrayIndex returns the place of an element among all of them.
func (c *Call) bigarrayIndex(rank int, checked, fortran bool) ir.Var {
	flat := ir.NoVar
	for i := range rank {
		axis, origin := i, int64(0)
		if fortran {
			axis, origin = rank-1-i, 1
		}
		index, extent := c.offset(c.Args[1+axis], -origin), c.dimension(c.Args[0], axis)
		if checked {
			c.checkIndex(index, extent)
		}
		if i > 0 {
			index = c.Op(ir.OpAdd, ir.Int, c.Op(ir.OpMul, ir.Int, flat, extent), index)
		}
		flat = index
	}
	return flat
}
