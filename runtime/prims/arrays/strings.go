package arrays

import (
	"caravan/runtime/machine"
	"caravan/runtime/value"
)

// CreateBytes is Bytes.create.
func CreateBytes(d *machine.Domain, length value.Value) value.Value {
	if uint(length.Int()) > value.MaxStringLength {
		return d.InvalidArgument("Bytes.create")
	}
	if !d.CanAllocate(length.Int() / 8) {
		return value.Unit
	}
	return d.NewBytes(length.Int())
}

// BlitBytes is Bytes.unsafe_blit.
func BlitBytes(_ *machine.Domain, source, from, target, to, count value.Value) value.Value {
	copy(target.BytesAt(to.Int(), count.Int()), source.BytesAt(from.Int(), count.Int()))
	return value.Unit
}

func stringLength(_ *machine.Domain, s value.Value) value.Value { return value.Int(s.Length()) }

func less(_ *machine.Domain, a, b value.Value) value.Value { return value.Bool(a.View() < b.View()) }

func lessOrEqual(_ *machine.Domain, a, b value.Value) value.Value {
	return value.Bool(a.View() <= b.View())
}

func greater(_ *machine.Domain, a, b value.Value) value.Value { return value.Bool(a.View() > b.View()) }

func greaterOrEqual(_ *machine.Domain, a, b value.Value) value.Value {
	return value.Bool(a.View() >= b.View())
}
