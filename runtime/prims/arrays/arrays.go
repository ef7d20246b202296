// Package arrays holds the primitives of arrays, float arrays, strings and bytes.
package arrays

import (
	"math"

	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

// Primitives lists the package's primitives.
var Primitives = []abi.Primitive{
	{Name: "caml_array_make", Func: MakeArray},
	{Name: "caml_make_vect", Func: MakeArray},
	{Name: "caml_array_sub", Func: Sub},
	{Name: "caml_array_append", Func: AppendArrays},
	{Name: "caml_array_concat", Func: Concat},
	{Name: "caml_array_blit", Func: Blit},
	{Name: "caml_array_fill", Func: Fill},

	{Name: "caml_array_create_float", Func: CreateFloats},
	{Name: "caml_make_float_vect", Func: CreateFloats},
	{Name: "caml_floatarray_create", Func: CreateFloats},
	{Name: "caml_floatarray_make", Func: makeBoxedFloats},
	{Name: "caml_floatarray_make_unboxed", Func: MakeFloats},
	{Name: "caml_floatarray_fill", Func: Fill},
	{Name: "caml_floatarray_fill_unboxed", Func: fillFloats},
	{Name: "caml_floatarray_sub", Func: Sub},
	{Name: "caml_floatarray_append", Func: AppendArrays},
	{Name: "caml_floatarray_blit", Func: Blit},
	{Name: "caml_floatarray_get", Func: getFloat},
	{Name: "caml_floatarray_set", Func: setFloat},

	{Name: "caml_create_bytes", Func: CreateBytes},
	{Name: "caml_blit_bytes", Func: BlitBytes},
	{Name: "caml_blit_string", Func: BlitBytes},
	{Name: "caml_ml_string_length", Func: stringLength},
	{Name: "caml_ml_bytes_length", Func: stringLength},
	{Name: "caml_string_lessthan", Func: less},
	{Name: "caml_string_lessequal", Func: lessOrEqual},
	{Name: "caml_string_greaterthan", Func: greater},
	{Name: "caml_string_greaterequal", Func: greaterOrEqual},
	{Name: "caml_bytes_lessthan", Func: less},
	{Name: "caml_bytes_lessequal", Func: lessOrEqual},
	{Name: "caml_bytes_greaterthan", Func: greater},
	{Name: "caml_bytes_greaterequal", Func: greaterOrEqual},
}

// admit reports whether an array of this length can be made, and otherwise raises.
func admit(d *machine.Domain, length int, function string) bool {
	if uint(length) > value.MaxWords {
		d.InvalidArgument(function)
		return false
	}
	return d.CanAllocate(length)
}

// MakeArray is Array.make.
func MakeArray(d *machine.Domain, length, element value.Value) value.Value {
	switch {
	case !admit(d, length.Int(), "Array.make"):
		return value.Unit
	case element.IsBlock() && element.Tag() == abi.DoubleTag:
		return MakeFloats(d, length.Int(), element.Float())
	}
	return d.Filled(length.Int(), 0, element)
}

// CreateFloats is Array.create_float.
func CreateFloats(d *machine.Domain, length value.Value) value.Value {
	if length.Int() == 0 || !admit(d, length.Int(), "Float.Array.create") {
		return machine.Atom(0)
	}
	return d.Alloc(length.Int(), abi.DoubleArrayTag)
}

// MakeFloats is Float.Array.make.
func MakeFloats(d *machine.Domain, length int, element float64) value.Value {
	if length == 0 || !admit(d, length, "Array.make") {
		return machine.Atom(0)
	}
	array := d.Alloc(length, abi.DoubleArrayTag)
	fillFloats(d, array, 0, length, element)
	return array
}

func makeBoxedFloats(d *machine.Domain, length, element value.Value) value.Value {
	return MakeFloats(d, length.Int(), element.Float())
}

func fillFloats(_ *machine.Domain, array value.Value, start, count int, element float64) value.Value {
	memory.Fill(array.FieldsAt(start, count), value.Value(math.Float64bits(element)))
	return value.Unit
}

// Fill is Array.fill, unchecked.
func Fill(d *machine.Domain, array, start, count, element value.Value) value.Value {
	if array.Tag() == abi.DoubleArrayTag {
		return fillFloats(d, array, start.Int(), count.Int(), element.Float())
	}
	d.Fill(array, start.Int(), count.Int(), element)
	return value.Unit
}

// Blit is Array.blit, unchecked.
func Blit(d *machine.Domain, source, from, target, to, count value.Value) value.Value {
	elements := source.FieldsAt(from.Int(), count.Int())
	if target.Tag() == abi.DoubleArrayTag {
		copy(target.FieldsAt(to.Int(), len(elements)), elements)
	} else {
		d.Blit(target, to.Int(), elements)
	}
	return value.Unit
}

// join makes an array of the parts. An empty array has tag 0 whatever its type, so tags may be combined with or.
func join(d *machine.Domain, tag uint8, length int, parts ...[]value.Value) value.Value {
	if length == 0 || !admit(d, length, "Array.concat") {
		return machine.Atom(0)
	}
	if tag != abi.DoubleArrayTag {
		tag = 0
	}
	return d.Joined(tag, parts...)
}

// Sub is Array.sub, unchecked.
func Sub(d *machine.Domain, array, start, count value.Value) value.Value {
	return join(d, array.Tag(), count.Int(), array.FieldsAt(start.Int(), count.Int()))
}

// AppendArrays is Array.append.
func AppendArrays(d *machine.Domain, first, second value.Value) value.Value {
	return join(d, first.Tag()|second.Tag(), first.Size()+second.Size(), first.Fields(), second.Fields())
}

// Concat is Array.concat.
func Concat(d *machine.Domain, arrays value.Value) value.Value {
	parts, tag, length := make([][]value.Value, 0, 16), uint8(0), 0
	for ; arrays != value.EmptyList; arrays = arrays.Field(1) {
		array := arrays.Field(0)
		parts, tag, length = append(parts, array.Fields()), tag|array.Tag(), length+array.Size()
	}
	return join(d, tag, length, parts...)
}

func getFloat(d *machine.Domain, array, index value.Value) value.Value {
	if uint(index.Int()) >= uint(array.Size()) {
		return d.IndexOutOfBounds()
	}
	return d.NewFloat(array.Floats()[index.Int()])
}

func setFloat(d *machine.Domain, array, index, element value.Value) value.Value {
	if uint(index.Int()) >= uint(array.Size()) {
		return d.IndexOutOfBounds()
	}
	array.Floats()[index.Int()] = element.Float()
	return value.Unit
}
