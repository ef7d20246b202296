package machine

import (
	"caravan/runtime/abi"
	"caravan/runtime/value"
)

func makeForward(d *Domain, v Value) Value { return d.Block(abi.ForwardTag, v) }

// A recursive value is first a dummy block, which is overwritten once its definition has been evaluated.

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
