// Package bigarray holds Bigarray's primitives. The elements lie outside the OCaml heap, and never move.
package bigarray

import (
	"math/bits"

	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

// MaxRank is the most dimensions that an array has.
const MaxRank = 16

// Flags are an array's Kind and layout, as Marshal writes them.
type Flags uint64

// Fortran is the flag of the layout in which indices start at 1 and the first varies fastest.
const Fortran Flags = 1 << 8

// Kind returns the type of the elements.
func (f Flags) Kind() Kind { return Kind(f) }

// Valid reports whether f is a kind and a layout, and nothing else.
func (f Flags) Valid() bool { return f&^Fortran < Flags(len(kinds)) }

// Array is a bigarray's block.
type Array value.Value

func (a Array) word(field int) uint64 { return value.Value(a).Word(field) }

// Flags returns the array's kind and layout.
func (a Array) Flags() Flags { return Flags(a.word(abi.BigarrayFlags)) }

func (a Array) isFortran() bool { return a.Flags()&Fortran != 0 }

// Dimensions returns the array's extents, in place.
func (a Array) Dimensions() []int {
	return memory.Slice[int](uintptr(a)+8*abi.BigarrayDims, int(a.word(abi.BigarrayRank)))
}

func (a Array) count() int { return Count(a.Dimensions()) }

// address returns where the i'th of all the elements lies.
func (a Array) address(i int) uintptr {
	return uintptr(a.word(abi.BigarrayData)) + uintptr(i*a.Flags().Kind().Bytes())
}

// Bytes returns the elements in place.
func (a Array) Bytes() []byte {
	return memory.Slice[byte](a.address(0), a.count()*a.Flags().Kind().Bytes())
}

// tooMany is more elements than memory can hold, but few enough that their size does not overflow.
const tooMany = 1 << 56

// Count returns the product of the dimensions, or some impossibly large number.
func Count(dimensions []int) int {
	count := uint64(1)
	for _, extent := range dimensions {
		high, low := bits.Mul64(count, uint64(extent))
		if count = min(low, tooMany); high != 0 {
			count = tooMany
		}
	}
	return int(count)
}

// New returns an array whose elements are not set. If there is no memory, it raises and returns false.
func New(d *machine.Domain, flags Flags, dimensions []int) (Array, bool) {
	size := Count(dimensions) * flags.Kind().Bytes()
	s := acquire(d, size)
	if s == nil {
		return Array(d.RaiseConstant(machine.OutOfMemory)), false
	}
	return newView(d, s.pin, size, s.data, flags, dimensions), true
}

func newView(d *machine.Domain, owner uint64, newBytes int, data uintptr, flags Flags, dimensions []int) Array {
	pins.Get(owner).users.Add(1)
	block := d.NewCustom(abi.CustomBigarray, abi.BigarrayDims-1+len(dimensions))
	block.SetWord(abi.BigarrayData, uint64(data))
	block.SetWord(abi.BigarrayRank, uint64(len(dimensions)))
	block.SetWord(abi.BigarrayFlags, uint64(flags))
	block.SetWord(abi.BigarrayOwner, owner)
	copy(Array(block).Dimensions(), dimensions)
	d.OnDeath(block, newBytes, release)
	return Array(block)
}

// view returns an array that shares a's elements from the given one on.
func (a Array) view(d *machine.Domain, first int, flags Flags, dimensions []int) Array {
	return newView(d, a.word(abi.BigarrayOwner), 0, a.address(first), flags, dimensions)
}
