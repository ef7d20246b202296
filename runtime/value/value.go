// Package value reads and writes OCaml values in place. Nothing here allocates or applies the write barrier.
package value

import (
	"unsafe"

	"caravan/runtime/abi"
	"caravan/runtime/memory"
)

// Value is a tagged integer, or the address of a block's first field.
type Value uintptr

// The immediates with a name.
const (
	Unit      Value = 1
	False     Value = 1
	True      Value = 3
	None      Value = 1
	EmptyList Value = 1
)

// The limits that Sys reports.
const (
	MaxWords        = 1<<54 - 1
	MaxStringLength = 8*MaxWords - 1
)

// The custom blocks that only the runtime makes. Field 1 of the first two is a handle, by which they compare and hash.
const (
	CustomMutex abi.CustomKind = abi.CustomRuntime + 2*iota
	CustomCondition
	// CustomPrimitives is the first kind left for the ordinary primitives. Kinds go up in twos.
	CustomPrimitives
)

// Int tags n, dropping its top bit.
func Int(n int) Value { return Value(n<<1 | 1) }

// Bool returns OCaml's form of b.
func Bool(b bool) Value {
	if b {
		return True
	}
	return False
}

// IsInt reports whether v is an immediate.
func (v Value) IsInt() bool { return v&1 != 0 }

// IsBlock reports whether v is a pointer.
func (v Value) IsBlock() bool { return v&1 == 0 }

// IsYoung reports whether v is a block in a nursery. Rotating makes the immediates negative.
func (v Value) IsYoung() bool { return int64(v>>1|v<<63) >= memory.YoungBase>>1 }

// IsMajor reports whether v is a block in the major heap.
func (v Value) IsMajor() bool { return v&^(memory.MajorBytes-2) == memory.MajorBase }

// Int untags v.
func (v Value) Int() int { return int(v) >> 1 }

// Bool reads an OCaml boolean.
func (v Value) Bool() bool { return v != False }

// Header returns the word before the block.
func (v Value) Header() uint64 { return *memory.At[uint64](uintptr(v) - 8) }

// SetHeader overwrites the word before the block.
func (v Value) SetHeader(header uint64) { *memory.At[uint64](uintptr(v) - 8) = header }

// Tag returns the block's tag.
func (v Value) Tag() uint8 { return *memory.At[uint8](uintptr(v) - 8) }

// SetTag changes the block's tag.
func (v Value) SetTag(tag uint8) { *memory.At[uint8](uintptr(v) - 8) = tag }

// Size returns the block's size in words.
func (v Value) Size() int { return int(v.Header() >> abi.SizeShift) }

// Enclosing returns the block that v is a member of if it is an infix closure, and otherwise v.
func (v Value) Enclosing() Value {
	if v.Tag() == abi.InfixTag {
		return v - Value(8*v.Size())
	}
	return v
}

// Slot returns the address of field i.
func (v Value) Slot(i int) *Value { return memory.At[Value](uintptr(v) + uintptr(8*i)) }

// Field returns field i.
func (v Value) Field(i int) Value { return *v.Slot(i) }

// Init stores field i with no barrier: for a block that the running primitive allocated, or a field that only ever
// holds immediates.
func (v Value) Init(i int, field Value) { *v.Slot(i) = field }

// Fields returns the block's fields in place.
func (v Value) Fields() []Value { return memory.Slice[Value](uintptr(v), v.Size()) }

// FieldsAt returns count fields from field i on, in place and unchecked.
func (v Value) FieldsAt(i, count int) []Value {
	return memory.Slice[Value](uintptr(v)+uintptr(8*i), count)
}

// Word returns field i as a raw word.
func (v Value) Word(i int) uint64 { return uint64(v.Field(i)) }

// SetWord stores a raw word in a block that the collector does not scan.
func (v Value) SetWord(i int, word uint64) { v.Init(i, Value(word)) }

// Float reads a boxed float.
func (v Value) Float() float64 { return *memory.At[float64](uintptr(v)) }

// Floats returns the elements of a float array in place.
func (v Value) Floats() []float64 { return memory.Slice[float64](uintptr(v), v.Size()) }

// Custom returns the kind of a custom block.
func (v Value) Custom() abi.CustomKind { return abi.CustomKind(v.Field(0)) }

// Int64 reads a boxed int32, int64 or nativeint.
func (v Value) Int64() int64 { return int64(v.Field(1)) }

// Length returns the length of a string.
func (v Value) Length() int {
	last := 8*v.Size() - 1
	return last - int(*memory.At[uint8](uintptr(v) + uintptr(last)))
}

// SetLength writes the last word of a new string of length/8+1 words.
func (v Value) SetLength(length int) { v.SetWord(length>>3, uint64(7-length&7)<<56) }

// Bytes returns the contents of a string in place.
func (v Value) Bytes() []byte { return memory.Slice[byte](uintptr(v), v.Length()) }

// BytesAt returns count bytes of a string from offset i on, in place and unchecked.
func (v Value) BytesAt(i, count int) []byte { return memory.Slice[byte](uintptr(v)+uintptr(i), count) }

// View returns the contents of a string in place. It is valid only until the next collection or mutation.
func (v Value) View() string { return unsafe.String(memory.At[byte](uintptr(v)), v.Length()) }

// Text returns a copy of a string.
func (v Value) Text() string { return string(v.Bytes()) }
