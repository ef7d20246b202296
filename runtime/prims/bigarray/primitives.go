package bigarray

import (
	"slices"

	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

// Primitives lists the package's primitives.
var Primitives = []abi.Primitive{
	{Name: "caml_ba_create", Func: create},
	{Name: "caml_ba_get_generic", Func: GetGeneric},
	{Name: "caml_ba_get_1", Func: Get1},
	{Name: "caml_ba_get_2", Func: Get2},
	{Name: "caml_ba_get_3", Func: Get3},
	{Name: "caml_ba_set_generic", Func: SetGeneric},
	{Name: "caml_ba_set_1", Func: Set1},
	{Name: "caml_ba_set_2", Func: Set2},
	{Name: "caml_ba_set_3", Func: Set3},
	{Name: "caml_ba_num_dims", Func: rank},
	{Name: "caml_ba_dim", Func: dimension},
	{Name: "caml_ba_kind", Func: kindOf},
	{Name: "caml_ba_layout", Func: layoutOf},
	{Name: "caml_ba_change_layout", Func: changeLayout},
	{Name: "caml_ba_sub", Func: sub},
	{Name: "caml_ba_slice", Func: slice},
	{Name: "caml_ba_reshape", Func: reshape},
	{Name: "caml_ba_blit", Func: blit},
	{Name: "caml_ba_fill", Func: fill},
}

// readDimensions appends the elements of an OCaml array to room, or raises and returns false.
func readDimensions(d *machine.Domain, room []int, extents value.Value, function string) ([]int, bool) {
	if extents.Size() > MaxRank {
		d.InvalidArgument(function + ": bad number of dimensions")
		return nil, false
	}
	for _, extent := range extents.Fields() {
		if extent.Int() < 0 {
			d.InvalidArgument(function + ": negative dimension")
			return nil, false
		}
		room = append(room, extent.Int())
	}
	return room, true
}

func create(d *machine.Domain, kind, layout, extents value.Value) Array {
	dimensions, ok := readDimensions(d, make([]int, 0, MaxRank), extents, "Bigarray.create")
	if !ok {
		return Array(value.Unit)
	}
	array, _ := New(d, Flags(kind.Int())|Flags(layout.Int())*Fortran, dimensions)
	return array
}

// locate returns the place of an element among all of them, or false if an index is out of bounds.
func (a Array) locate(indices []value.Value) (place int, ok bool) {
	dimensions := a.Dimensions()
	for axis := range dimensions {
		origin := 0
		if a.isFortran() {
			axis, origin = len(dimensions)-1-axis, 1
		}
		index := indices[axis].Int() - origin
		if uint(index) >= uint(dimensions[axis]) {
			return 0, false
		}
		place = place*dimensions[axis] + index
	}
	return place, true
}

func get(d *machine.Domain, a Array, indices ...value.Value) value.Value {
	if len(indices) != len(a.Dimensions()) {
		return d.InvalidArgument("Bigarray.get: wrong number of indices")
	}
	place, ok := a.locate(indices)
	if !ok {
		return d.IndexOutOfBounds()
	}
	return a.Flags().Kind().load(d, a.address(place))
}

func set(d *machine.Domain, a Array, v value.Value, indices ...value.Value) value.Value {
	if len(indices) != len(a.Dimensions()) {
		return d.InvalidArgument("Bigarray.set: wrong number of indices")
	}
	place, ok := a.locate(indices)
	if !ok {
		return d.IndexOutOfBounds()
	}
	a.Flags().Kind().store(a.address(place), v)
	return value.Unit
}

// Get1 is Array1.get.
func Get1(d *machine.Domain, a Array, i value.Value) value.Value { return get(d, a, i) }

// Get2 is Array2.get.
func Get2(d *machine.Domain, a Array, i, j value.Value) value.Value { return get(d, a, i, j) }

// Get3 is Array3.get.
func Get3(d *machine.Domain, a Array, i, j, k value.Value) value.Value { return get(d, a, i, j, k) }

// GetGeneric is Genarray.get.
func GetGeneric(d *machine.Domain, a Array, indices value.Value) value.Value {
	return get(d, a, indices.Fields()...)
}

// Set1 is Array1.set.
func Set1(d *machine.Domain, a Array, i, v value.Value) value.Value { return set(d, a, v, i) }

// Set2 is Array2.set.
func Set2(d *machine.Domain, a Array, i, j, v value.Value) value.Value { return set(d, a, v, i, j) }

// Set3 is Array3.set.
func Set3(d *machine.Domain, a Array, i, j, k, v value.Value) value.Value {
	return set(d, a, v, i, j, k)
}

// SetGeneric is Genarray.set.
func SetGeneric(d *machine.Domain, a Array, indices, v value.Value) value.Value {
	return set(d, a, v, indices.Fields()...)
}

func rank(_ *machine.Domain, a Array) value.Value { return value.Int(len(a.Dimensions())) }

func dimension(d *machine.Domain, a Array, axis value.Value) value.Value {
	if uint(axis.Int()) >= uint(len(a.Dimensions())) {
		return d.InvalidArgument("Bigarray.dim")
	}
	return value.Int(a.Dimensions()[axis.Int()])
}

func kindOf(_ *machine.Domain, a Array) value.Value { return value.Int(int(a.Flags().Kind())) }

func layoutOf(_ *machine.Domain, a Array) value.Value { return value.Bool(a.isFortran()) }

func changeLayout(d *machine.Domain, a Array, layout value.Value) Array {
	if layout == layoutOf(d, a) {
		return a
	}
	transposed := a.view(d, 0, a.Flags()^Fortran, a.Dimensions())
	slices.Reverse(transposed.Dimensions())
	return transposed
}

// sub narrows the axis that varies slowest.
func sub(d *machine.Domain, a Array, start, length value.Value) Array {
	dimensions, axis, first := a.Dimensions(), 0, start.Int()
	if a.isFortran() {
		axis, first = len(dimensions)-1, first-1
	}
	if len(dimensions) == 0 || first < 0 || length.Int() < 0 || first+length.Int() > dimensions[axis] {
		return Array(d.InvalidArgument("Bigarray.sub: bad sub-array"))
	}
	part := a.view(d, first*Count(dimensions[:axis])*Count(dimensions[axis+1:]), a.Flags(), dimensions)
	part.Dimensions()[axis] = length.Int()
	return part
}

// slice fixes the axes that vary slowest.
func slice(d *machine.Domain, a Array, fixed value.Value) Array {
	dimensions := a.Dimensions()
	free := len(dimensions) - fixed.Size()
	if free < 0 {
		return Array(d.InvalidArgument("Bigarray.slice: too many indices"))
	}
	var corner [MaxRank]value.Value
	if a.isFortran() {
		memory.Fill(corner[:free], value.Int(1))
		copy(corner[free:], fixed.Fields())
		dimensions = dimensions[:free]
	} else {
		memory.Fill(corner[copy(corner[:], fixed.Fields()):], value.Int(0))
		dimensions = dimensions[fixed.Size():]
	}
	place, ok := a.locate(corner[:])
	if !ok {
		return Array(d.IndexOutOfBounds())
	}
	return a.view(d, place, a.Flags(), dimensions)
}

func reshape(d *machine.Domain, a Array, extents value.Value) Array {
	dimensions, ok := readDimensions(d, make([]int, 0, MaxRank), extents, "Bigarray.reshape")
	if !ok || Count(dimensions) != a.count() {
		return Array(d.InvalidArgument("Bigarray.reshape: size mismatch"))
	}
	return a.view(d, 0, a.Flags(), dimensions)
}

func blit(d *machine.Domain, source, target Array) value.Value {
	if !slices.Equal(source.Dimensions(), target.Dimensions()) {
		return d.InvalidArgument("Bigarray.blit: dimension mismatch")
	}
	copy(target.Bytes(), source.Bytes())
	return value.Unit
}

func fill(_ *machine.Domain, a Array, v value.Value) value.Value {
	const cachedBytes = 16 << 10
	if data, kind := a.Bytes(), a.Flags().Kind(); len(data) > 0 {
		kind.store(a.address(0), v)
		for filled := kind.Bytes(); filled < len(data); {
			filled += copy(data[filled:], data[:min(filled, cachedBytes)])
		}
	}
	return value.Unit
}
