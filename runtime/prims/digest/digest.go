// Package digest holds the primitives of Digest.
package digest

import (
	"crypto/md5"
	"math"
	"unsafe"

	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/memory"
	"caravan/runtime/prims/channel"
	"caravan/runtime/value"
)

// Primitives lists the package's primitives.
var Primitives = []abi.Primitive{
	{Name: "caml_md5_string", Func: md5OfString},
	{Name: "caml_md5_bytes", Func: md5OfString},
	{Name: "caml_md5_chan", Func: md5OfChannel},
	{Name: "caml_blake2_string", Func: blake2OfString},
	{Name: "caml_blake2_bytes", Func: blake2OfString},
	{Name: "caml_blake2_create", Func: createBlake2},
	{Name: "caml_blake2_update", Func: updateBlake2},
	{Name: "caml_blake2_final", Func: finishBlake2},
}

func md5OfString(d *machine.Domain, text, start, length value.Value) value.Value {
	sum := md5.Sum(text.BytesAt(start.Int(), length.Int()))
	return d.CopyBytes(sum[:])
}

// md5OfChannel reads to the end if the length is negative.
func md5OfChannel(d *machine.Domain, handle, length value.Value) value.Value {
	var input channel.Access
	input.Acquire(d, handle)
	defer input.Release()
	hash := md5.New()
	for wanted := length.Int() & math.MaxInt; wanted > 0; {
		part := input.Next(wanted)
		if len(part) == 0 && length.Int() >= 0 {
			return d.RaiseConstant(machine.EndOfFile)
		} else if len(part) == 0 {
			break
		}
		hash.Write(part)
		wanted -= len(part)
	}
	return d.CopyBytes(hash.Sum(make([]byte, 0, md5.Size)))
}

func blake2OfString(d *machine.Domain, size, key, text, start, length value.Value) value.Value {
	var state blake2
	state.start(size.Int(), key.Bytes())
	state.write(text.BytesAt(start.Int(), length.Int()))
	sum := state.sum()
	return d.CopyBytes(sum[:size.Int()])
}

func createBlake2(d *machine.Domain, size, key value.Value) value.Value {
	state := d.Alloc(int(unsafe.Sizeof(blake2{})/8), abi.AbstractTag)
	memory.At[blake2](uintptr(state)).start(size.Int(), key.Bytes())
	return state
}

func updateBlake2(_ *machine.Domain, state, text, start, length value.Value) value.Value {
	memory.At[blake2](uintptr(state)).write(text.BytesAt(start.Int(), length.Int()))
	return value.Unit
}

func finishBlake2(d *machine.Domain, state, size value.Value) value.Value {
	sum := memory.At[blake2](uintptr(state)).sum()
	return d.CopyBytes(sum[:size.Int()])
}
