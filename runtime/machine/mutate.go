package machine

import (
	"sync/atomic"

	"caravan/runtime/abi"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

// The primitives that change a block's tag: those of Lazy, and those that tie recursive values.

func makeForward(d *Domain, v Value) Value { return d.Block(abi.ForwardTag, v) }

// startForcing returns 0 if this call is the one that took the lazy value.
func startForcing(_ *Domain, lazy Value) Value {
	if lazy.IsInt() || lazy.Tag() != abi.LazyTag {
		return value.Int(1)
	}
	if !parallel {
		lazy.SetTag(abi.ForcingTag)
		return value.Int(0)
	}
	size, header := lazy.Size(), memory.At[uint64](uintptr(lazy)-8)
	return value.Bool(!atomic.CompareAndSwapUint64(header, abi.Header(size, abi.LazyTag), abi.Header(size, abi.ForcingTag)))
}

func abandonForcing(_ *Domain, lazy Value) Value {
	lazy.SetTag(abi.LazyTag)
	return value.Unit
}

func finishForcing(_ *Domain, lazy Value) Value {
	lazy.SetTag(abi.ForwardTag)
	return value.Unit
}

func allocDummy(d *Domain, size Value) Value { return d.Filled(size.Int(), 0, value.Unit) }

func allocFloatDummy(d *Domain, size Value) Value { return d.Filled(size.Int(), abi.DoubleArrayTag, 0) }

// updateDummy makes dummy a copy of block, which is no larger.
func updateDummy(d *Domain, dummy, block Value) Value {
	if block.Size() == 0 {
		return value.Unit
	}
	dummy.SetTag(block.Tag())
	if block.Tag() >= abi.AbstractTag {
		copy(dummy.Fields(), block.Fields())
	} else {
		d.Blit(dummy, 0, block.Fields())
	}
	return value.Unit
}
