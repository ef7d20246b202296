// Package objects holds the primitives of Obj, and those that objects and extensible variants need.
package objects

import (
	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

// Primitives lists the package's primitives.
var Primitives = []abi.Primitive{
	{Name: "caml_obj_block", Func: NewBlock},
	{Name: "caml_obj_dup", Func: Duplicate},
	{Name: "caml_obj_with_tag", Func: withTag},
	{Name: "caml_obj_raw_field", Func: rawField},
	{Name: "caml_obj_set_raw_field", Func: setRawField},
	{Name: "caml_obj_add_offset", Func: addOffset},
	{Name: "caml_obj_is_shared", Func: isShared},
	{Name: "caml_int_as_pointer", Func: intAsPointer},
	{Name: "caml_set_oo_id", Func: setIdentity},
	{Name: "caml_get_public_method", Func: publicMethod},
}

// NewBlock is Obj.new_block.
func NewBlock(d *machine.Domain, taggedTag, size value.Value) value.Value {
	tag, words := uint8(taggedTag.Int()), size.Int()
	if uint(words) > value.MaxWords || tag == abi.CustomTag || tag == abi.StringTag && words == 0 || tag == abi.ClosureTag && words < 2 {
		return d.InvalidArgument("Obj.new_block")
	}
	if !d.CanAllocate(words) {
		return value.Unit
	}
	block := d.Alloc(words, tag)
	if tag < abi.AbstractTag {
		memory.Fill(block.Fields(), value.Unit)
	} else {
		clear(block.Fields())
	}
	return block
}

func withTag(d *machine.Domain, tag, v value.Value) value.Value {
	if !d.CanAllocate(v.Size()) {
		return value.Unit
	}
	return d.Joined(uint8(tag.Int()), v.Fields())
}

// Duplicate is Obj.dup.
func Duplicate(d *machine.Domain, v value.Value) value.Value {
	if v.IsInt() {
		return v
	}
	whole := v.Enclosing()
	return withTag(d, value.Int(int(whole.Tag())), whole) + (v - whole)
}

func rawField(d *machine.Domain, block, index value.Value) value.Value {
	return d.NewBoxed(abi.CustomNativeint, int64(block.Word(index.Int())))
}

func setRawField(_ *machine.Domain, block, index, word value.Value) value.Value {
	block.SetWord(index.Int(), uint64(word.Int64()))
	return value.Unit
}

func addOffset(_ *machine.Domain, v, offset value.Value) value.Value {
	return v + value.Value(offset.Int64())
}

func isShared(_ *machine.Domain, v value.Value) value.Value { return value.Bool(!v.IsYoung()) }

func intAsPointer(_ *machine.Domain, n value.Value) value.Value { return n - 1 }

func setIdentity(_ *machine.Domain, object value.Value) value.Value {
	object.Init(1, machine.NewIdentity())
	return object
}

// publicMethod searches an object's table, in which a count and a spare word come before pairs of a closure and its
// tag, in the order of the tags. It returns 0 for a method that the object lacks.
func publicMethod(_ *machine.Domain, object, tag value.Value) value.Value {
	table, slot := object.Field(0), 3
	count := table.Field(0).Int()
	for ; count > 1; count -= count / 2 {
		if middle := slot + count&^1; table.Field(middle).Int() <= tag.Int() {
			slot = middle
		}
	}
	if count == 0 || table.Field(slot) != tag {
		return 0
	}
	return table.Field(slot - 1)
}
