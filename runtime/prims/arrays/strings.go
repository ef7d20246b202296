package arrays

import (
	"strings"

	"caravan/runtime/machine"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

// CreateBytes is Bytes.create.
func CreateBytes(d *machine.Domain, length value.Value) value.Value {
	if !admit(d, length.Int()>>3, "Bytes.create") {
		return value.Unit
	}
	return d.NewBytes(length.Int())
}

// FillBytes is Bytes.unsafe_fill.
func FillBytes(_ *machine.Domain, bytes, start, count, char value.Value) value.Value {
	memory.Fill(bytes.BytesAt(start.Int(), count.Int()), byte(char.Int()))
	return value.Unit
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
