package bigarray

import (
	"math"

	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

// Kind is a constructor of Bigarray.kind.
type Kind uint8

// The kinds.
const (
	Float32 Kind = iota
	Float64
	Int8
	Uint8
	Int16
	Uint16
	Int32
	Int64
	Int
	Nativeint
	Complex32
	Complex64
	Char
	Float16
)

// kinds says how many numbers an element has, of how many bytes, and the box that it is read into if it is an integer.
var kinds = [...]struct {
	parts, partBytes int
	isFloat          bool
	box              abi.CustomKind
}{
	Float16: {1, 2, true, 0}, Float32: {1, 4, true, 0}, Float64: {1, 8, true, 0},
	Complex32: {2, 4, true, 0}, Complex64: {2, 8, true, 0},
	Int8: {1, 1, false, 0}, Uint8: {1, 1, false, 0}, Char: {1, 1, false, 0},
	Int16: {1, 2, false, 0}, Uint16: {1, 2, false, 0}, Int: {1, 8, false, 0},
	Int32: {1, 4, false, abi.CustomInt32}, Int64: {1, 8, false, abi.CustomInt64}, Nativeint: {1, 8, false, abi.CustomNativeint},
}

// PartBytes returns the size of an element, or of half a complex one.
func (k Kind) PartBytes() int { return kinds[k].partBytes }

// Bytes returns the size of an element.
func (k Kind) Bytes() int { return kinds[k].parts * kinds[k].partBytes }

func (k Kind) loadInteger(address uintptr) int64 {
	switch k {
	case Int8:
		return int64(*memory.At[int8](address))
	case Uint8, Char:
		return int64(*memory.At[uint8](address))
	case Int16:
		return int64(*memory.At[int16](address))
	case Uint16:
		return int64(*memory.At[uint16](address))
	case Int32:
		return int64(*memory.At[int32](address))
	}
	return *memory.At[int64](address)
}

func (k Kind) storeInteger(address uintptr, n int64) {
	switch k.PartBytes() {
	case 1:
		*memory.At[int8](address) = int8(n)
	case 2:
		*memory.At[int16](address) = int16(n)
	case 4:
		*memory.At[int32](address) = int32(n)
	default:
		*memory.At[int64](address) = n
	}
}

func (k Kind) loadFloat(address uintptr) float64 {
	switch k.PartBytes() {
	case 2:
		return fromHalf(*memory.At[uint16](address))
	case 4:
		return float64(*memory.At[float32](address))
	}
	return *memory.At[float64](address)
}

func (k Kind) storeFloat(address uintptr, x float64) {
	switch k.PartBytes() {
	case 2:
		*memory.At[uint16](address) = toHalf(float32(x)) // OCaml rounds twice too
	case 4:
		*memory.At[float32](address) = float32(x)
	default:
		*memory.At[float64](address) = x
	}
}

func (k Kind) load(d *machine.Domain, address uintptr) value.Value {
	switch traits := &kinds[k]; {
	case k == Float64:
		return d.NewFloat(*memory.At[float64](address))
	case traits.box != 0:
		return d.NewBoxed(traits.box, k.loadInteger(address))
	case !traits.isFloat:
		return value.Int(int(k.loadInteger(address)))
	case traits.parts == 1:
		return d.NewFloat(k.loadFloat(address))
	}
	pair := d.Alloc(2, abi.DoubleArrayTag)
	pair.Floats()[0], pair.Floats()[1] = k.loadFloat(address), k.loadFloat(address+uintptr(k.PartBytes()))
	return pair
}

func (k Kind) store(address uintptr, v value.Value) {
	switch traits := &kinds[k]; {
	case k == Float64:
		*memory.At[float64](address) = v.Float()
	case traits.box != 0:
		k.storeInteger(address, v.Int64())
	case !traits.isFloat:
		k.storeInteger(address, int64(v.Int()))
	default:
		for i, x := range v.Floats() {
			k.storeFloat(address+uintptr(i*traits.partBytes), x)
		}
	}
}

// IEEE 754's 16-bit format.
const (
	halfSign         = 0x8000
	halfInfinity     = 0x7c00
	halfQuietNaN     = 0x7e00
	halfFractionBits = 10
	// halfScale makes a half's exponent field that of a float32, subnormal numbers included.
	halfScale = 0x1p-112
	halfShift = 23 - halfFractionBits
)

func fromHalf(half uint16) float64 {
	bits := uint32(half&halfSign)<<16 | uint32(half&^halfSign)<<halfShift
	if half&halfInfinity == halfInfinity {
		return float64(math.Float32frombits(bits | 0xff<<23))
	}
	return float64(math.Float32frombits(bits)) / halfScale
}

func toHalf(x float32) uint16 {
	sign := uint16(math.Float32bits(x)>>16) & halfSign
	switch size := math.Abs(float64(x)); {
	case math.IsNaN(size):
		return sign | halfQuietNaN
	case size >= 0x1p16:
		return sign | halfInfinity
	case size < 0x1p-14:
		return sign | uint16(math.RoundToEven(size*0x1p24))
	default:
		bits := math.Float32bits(float32(size * halfScale))
		return sign | uint16((bits+1<<(halfShift-1)-1+bits>>halfShift&1)>>halfShift)
	}
}
