package arrays

import (
	"strings"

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

// EqualStrings is = on strings.
func EqualStrings(_ *machine.Domain, a, b value.Value) value.Value {
	return value.Bool(a.View() == b.View())
}

// UnequalStrings is <> on strings.
func UnequalStrings(_ *machine.Domain, a, b value.Value) value.Value {
	return value.Bool(a.View() != b.View())
}

// CompareStrings is String.compare.
func CompareStrings(_ *machine.Domain, a, b value.Value) value.Value {
	return value.Int(strings.Compare(a.View(), b.View()))
}

func less(_ *machine.Domain, a, b value.Value) value.Value { return value.Bool(a.View() < b.View()) }

func lessOrEqual(_ *machine.Domain, a, b value.Value) value.Value {
	return value.Bool(a.View() <= b.View())
}

func greater(_ *machine.Domain, a, b value.Value) value.Value { return value.Bool(a.View() > b.View()) }

func greaterOrEqual(_ *machine.Domain, a, b value.Value) value.Value {
	return value.Bool(a.View() >= b.View())
}
