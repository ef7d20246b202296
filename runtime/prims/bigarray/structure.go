package bigarray

import (
	"cmp"
	"math"
	"slices"

	"caravan/runtime/memory"
	"caravan/runtime/prims/murmur"
)

// Compare orders two arrays as OCaml does, with the given order on floats.
func Compare(a, b Array, floats func(x, y float64) int) int {
	order := cmp.Or(cmp.Compare(b.Flags(), a.Flags()), cmp.Compare(len(b.Dimensions()), len(a.Dimensions())),
		slices.Compare(a.Dimensions(), b.Dimensions()))
	kind, x, y := a.Flags().Kind(), a.address(0), b.address(0)
	for end, step := a.address(a.count()), uintptr(kind.PartBytes()); order == 0 && x < end; x, y = x+step, y+step {
		if kinds[kind].isFloat {
			order = floats(kind.loadFloat(x), kind.loadFloat(y))
		} else {
			order = cmp.Compare(kind.loadInteger(x), kind.loadInteger(y))
		}
	}
	return order
}

// Hash returns OCaml's hash of the array, which looks only at the first elements.
func (a Array) Hash() uint32 {
	const hashedBytes = 256
	var state murmur.State
	kind, size := a.Flags().Kind(), len(a.Bytes())
	if kind == Int || kind == Nativeint { // as many as on a 32-bit platform
		for _, n := range memory.Slice[int64](a.address(0), min(a.count(), hashedBytes/4)) {
			state = state.Word(n)
		}
		return uint32(state)
	}
	if !kinds[kind].isFloat {
		return uint32(state.Bytes(a.Bytes()[:min(size, hashedBytes)]))
	}
	for offset := 0; offset < min(size, hashedBytes); offset += kind.PartBytes() {
		switch x := kind.loadFloat(a.address(0) + uintptr(offset)); {
		case kind.PartBytes() == 8:
			state = state.Float64(x)
		case kind.PartBytes() == 4 || x == 0:
			state = state.Float32(float32(x))
		case math.IsNaN(x):
			state = state.Uint32(halfInfinity + 1)
		default:
			state = state.Uint32(uint32(toHalf(float32(x))))
		}
	}
	return uint32(state)
}
