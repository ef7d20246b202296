package prims

import (
	"strconv"

	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/lower/repr"
	"caravan/runtime/abi"
)

func (t table) addBlocks() {
	for index := range 2 {
		t.add("%field"+strconv.Itoa(index), 1, func(c *Call) ir.Var {
			if c.param(0).IsTuple() {
				return c.Field(c.Args[0], index, c.resultKind())
			}
			return c.MutableField(c.Args[0], index, c.resultKind())
		})
		t.add("%setfield"+strconv.Itoa(index), 2, func(c *Call) ir.Var {
			c.SetField(c.Args[0], index, c.Args[1], c.param(1).Kind())
			return c.unit()
		})
	}
	t.add("%makeblock", 1, func(c *Call) ir.Var { return c.Tuple(c.Args...) })
	t.add("%makemutable", 1, func(c *Call) ir.Var { return c.Alloc(0, ir.FlagMutable, c.Args...) })
	for name, step := range map[string]int64{"%incr": 1, "%decr": -1} {
		t.add(name, 1, func(c *Call) ir.Var {
			c.SetField(c.Args[0], 0, c.offset(c.MutableField(c.Args[0], 0, ir.Int), step), ir.Int)
			return c.unit()
		})
	}
	t.add("%obj_is_int", 1, func(c *Call) ir.Var { return c.Op(ir.OpIsInt, ir.Int, c.Args[0]) })
	t.add("%int_as_pointer", 1, runtime("caml_int_as_pointer"))

	// The barriers keep this load from being merged with an earlier one, and later loads from moving before it.
	t.add("%atomic_load", 1, func(c *Call) ir.Var {
		return c.Op(ir.OpOpaque, c.resultKind(), c.MutableField(c.Op(ir.OpOpaque, ir.Value, c.Args[0]), 0, ir.Value))
	})
	t.add("%atomic_exchange", 2, runtime("caml_atomic_exchange"))
	t.add("%atomic_cas", 3, runtime("caml_atomic_cas"))
	t.add("%atomic_fetch_add", 2, runtime("caml_atomic_fetch_add"))
}

// Elements says how an array holds its elements.
type Elements struct {
	// Kind is Float for a flat array.
	Kind ir.Kind
	// Known is false if only the array's tag tells whether it is flat.
	Known bool
}

// ElementsOf returns what an array's type says about its elements.
func ElementsOf(array repr.Type) Elements {
	kind, known := array.Elements()
	return Elements{kind, known}
}

var flatFloats, plainValues = Elements{ir.Float, true}, Elements{ir.Value, true}

// Get reads an element, with no bounds check.
func (e Elements) Get(f *emit.Function, array, index ir.Var) ir.Var {
	switch {
	case !e.Known:
		return f.Choose(f.Op(ir.OpIsFloatArray, ir.Int, array), ir.Value,
			func() ir.Var { return flatFloats.Get(f, array, index) },
			func() ir.Var { return plainValues.Get(f, array, index) })
	case e.Kind == ir.Float:
		return f.Box(ir.BoxedFloat, f.Element(array, index, ir.Float))
	}
	return f.Element(array, index, e.Kind)
}

// set writes an element, with no bounds check, and returns unit.
func (e Elements) set(f *emit.Function, array, index, v ir.Var) ir.Var {
	switch {
	case !e.Known:
		f.Choose(f.Op(ir.OpIsFloatArray, ir.Int, array, v), ir.Int,
			func() ir.Var { return flatFloats.set(f, array, index, v) },
			func() ir.Var { return plainValues.set(f, array, index, v) })
	case e.Kind == ir.Float:
		f.SetElement(array, index, f.Unbox(ir.BoxedFloat, v), ir.Float)
	default:
		f.SetElement(array, index, v, e.Kind)
	}
	return f.Int(0)
}

// Make allocates an array of the given values.
func (e Elements) Make(f *emit.Function, values []ir.Var) ir.Var {
	switch {
	case len(values) == 0:
	case !e.Known:
		isFloat := f.Choose(f.Op(ir.OpIsInt, ir.Int, values[0]), ir.Int,
			func() ir.Var { return f.Bool(false) },
			func() ir.Var { return f.Compare(ir.Eq, f.Op(ir.OpBlockTag, ir.Int, values[0]), f.Int(abi.DoubleTag)) })
		return f.Choose(isFloat, ir.Value,
			func() ir.Var { return flatFloats.Make(f, values) },
			func() ir.Var { return plainValues.Make(f, values) })
	case e.Kind == ir.Float:
		floats := make([]ir.Var, len(values))
		for i, v := range values {
			floats[i] = f.Unbox(ir.BoxedFloat, v)
		}
		return f.Alloc(abi.DoubleArrayTag, ir.FlagMutable, floats...)
	}
	return f.Alloc(0, ir.FlagMutable, values...)
}

func (t table) addArrays() {
	for _, name := range []string{"%array_length", "%floatarray_length", "%obj_size"} {
		t.add(name, 1, func(c *Call) ir.Var { return c.Op(ir.OpLength, ir.Int, c.Args[0]) })
	}
	add := func(get, set string, checked, flat bool) {
		prepare := func(c *Call) Elements {
			if checked && !c.Unsafe {
				c.checkIndex(c.Args[1], c.Op(ir.OpLength, ir.Int, c.Args[0]))
			}
			if flat {
				return flatFloats
			}
			return ElementsOf(c.param(0))
		}
		t.add(get, 2, func(c *Call) ir.Var { return prepare(c).Get(c.Function, c.Args[0], c.Args[1]) })
		t.add(set, 3, func(c *Call) ir.Var { return prepare(c).set(c.Function, c.Args[0], c.Args[1], c.Args[2]) })
	}
	add("%array_safe_get", "%array_safe_set", true, false)
	add("%array_unsafe_get", "%array_unsafe_set", false, false)
	add("%obj_field", "%obj_set_field", false, false)
	add("%floatarray_safe_get", "%floatarray_safe_set", true, true)
	add("%floatarray_unsafe_get", "%floatarray_unsafe_set", false, true)
}

// checkIndex raises Invalid_argument unless 0 <= index < length.
func (c *Call) checkIndex(index, length ir.Var) {
	c.Check(c.Compare(ir.Below, index, length), c.Unit.OutOfBounds())
}
