// Package stack holds the stacks that OCaml code runs on: it allocates them, grows them and walks their frames.
package stack

import (
	"math/bits"
	"sync"

	"caravan/runtime/abi"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

const (
	// InitialBytes is the size of a new fiber's stack.
	InitialBytes = 1 << 10
	// keptBytes is the largest stack that a discarded fiber keeps for its next use.
	keptBytes = 4 << 10
	// Stacks up to pooledBytes are cut from slabs and reused; larger ones are mappings of their own.
	pooledBytes = 64 << 10
	slabBytes   = 256 << 10
)

// Fiber is a stack with the handlers that were installed at its base. Assembly reads and links fibers, and OCaml
// holds their addresses as integers, so one is never freed, only reused.
type Fiber struct {
	// SP points at a return address whenever the fiber is not running generated code.
	SP    uintptr
	Limit uintptr
	High  uintptr
	// Parent is the fiber that resumed this one, or nil at the end of a continuation or callback.
	Parent                         *Fiber
	OnValue, OnException, OnEffect value.Value
	// Watermarks are the return addresses that have been replaced by the watermark stub, deepest first.
	Watermarks []uintptr
	NextFree   *Fiber
	NextDirty  *Fiber
	// Cycle is the latest major cycle that has no need to scan the fiber again.
	Cycle uint32
	// Dirty says that the fiber is on a list for the next minor collection.
	Dirty bool
	Free  bool
}

// Value returns the fiber as OCaml holds it.
func (f *Fiber) Value() value.Value { return value.Value(memory.Address(f) | 1) }

// FromValue is the inverse of Value. It gives nil for a continuation that has been resumed.
func FromValue(v value.Value) *Fiber {
	if v == value.Unit {
		return nil
	}
	return memory.At[Fiber](uintptr(v) - 1)
}

// Size returns the bytes of the fiber's stack.
func (f *Fiber) Size() uintptr {
	if f.High == 0 {
		return 0
	}
	return f.High - f.Limit + abi.StackMargin
}

// Resize moves the fiber to a stack of size bytes, a power of two, and reports whether there was memory for it.
// Nothing points into a stack, so its contents are only copied.
func (f *Fiber) Resize(size uintptr) bool {
	low := allocate(size)
	if low == 0 {
		return false
	}
	used := f.High - f.SP
	if f.High != 0 {
		copy(memory.Slice[byte](low+size-used, int(used)), memory.Slice[byte](f.SP, int(used)))
		release(f.High-f.Size(), f.Size())
	}
	f.Limit, f.High, f.SP = low+abi.StackMargin, low+size, low+size-used
	return true
}

// Discard drops the fiber's frames, and its stack too if that is large.
func (f *Fiber) Discard() {
	if f.Size() > keptBytes {
		release(f.High-f.Size(), f.Size())
		f.Limit, f.High = 0, 0
	}
	f.SP, f.Watermarks, f.Parent = f.High, nil, nil
}

var pool struct {
	sync.Mutex
	free          [17][]uintptr // by the logarithm of their size
	next, slabEnd uintptr
}

func allocate(size uintptr) uintptr {
	if size > pooledBytes {
		low := memory.Map(size)
		if low != 0 && size > memory.HugePageBytes {
			memory.PreferHugePages(low, size)
		}
		return low
	}
	pool.Lock()
	defer pool.Unlock()
	free := &pool.free[bits.TrailingZeros(uint(size))]
	if last := len(*free) - 1; last >= 0 {
		low := (*free)[last]
		*free = (*free)[:last]
		return low
	}
	if pool.next+size > pool.slabEnd {
		slab := memory.Map(slabBytes)
		if slab == 0 {
			return 0
		}
		pool.next, pool.slabEnd = slab, slab+slabBytes
	}
	pool.next += size
	return pool.next - size
}

func release(low, size uintptr) {
	if size > pooledBytes {
		memory.Unmap(low, size)
		return
	}
	pool.Lock()
	defer pool.Unlock()
	free := &pool.free[bits.TrailingZeros(uint(size))]
	*free = append(*free, low)
}
