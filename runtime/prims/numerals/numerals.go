// Package numerals converts between numbers and text, with the results of OCaml on the GNU C library.
package numerals

import (
	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

// Primitives lists the package's primitives.
var Primitives = []abi.Primitive{
	{Name: "caml_format_int", Func: FormatInt},
	{Name: "caml_int32_format", Func: formatInt32},
	{Name: "caml_int64_format", Func: formatInt64},
	{Name: "caml_nativeint_format", Func: formatInt64},
	{Name: "caml_format_float", Func: formatFloat},
	{Name: "caml_hexstring_of_float", Func: formatHexFloat},
	{Name: "caml_int_of_string", Func: intOfString},
	{Name: "caml_int32_of_string", Func: int32OfString},
	{Name: "caml_int64_of_string", Func: int64OfString},
	{Name: "caml_nativeint_of_string", Func: nativeintOfString},
	{Name: "caml_float_of_string", Func: floatOfString},
}

// conversion is one of C's printf conversions.
type conversion struct {
	width     int
	precision int // negative if there is none
	letter    byte
	positive  byte // the sign of a number that is not negative, or 0

	leftAligned, zeroPadded, alternate bool
}

// maxField bounds widths and precisions, as C's int does.
const maxField = 1<<31 - 1

func (c *conversion) parse(format string) {
	c.precision = -1
	number := &c.width
	for i := 1; i < len(format); i++ {
		switch char := format[i]; {
		case char > '9':
			c.letter = char // the last one counts: any before it is a size
		case char == '0' && c.width == 0 && c.precision < 0:
			c.zeroPadded = true
		case char >= '0':
			*number = min(*number*10+int(char-'0'), maxField)
		case char == '.':
			c.precision, number = 0, &c.precision
		case char == '-':
			c.leftAligned = true
		case char == '#':
			c.alternate = true
		case char == '+' || char == ' ':
			c.positive = max(c.positive, char)
		}
	}
}

func (c *conversion) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case c.positive == '+':
		return "+"
	case c.positive == ' ':
		return " "
	}
	return ""
}

// pad returns the string of a prefix, leading zeros and digits, in a field of the conversion's width.
func (c *conversion) pad(d *machine.Domain, prefix string, zeros int, digits []byte) value.Value {
	length := len(prefix) + zeros + len(digits)
	if length == len(digits) && c.width <= length {
		return d.CopyBytes(digits)
	}
	spaces := max(c.width-length, 0)
	if !d.CanAllocate((length + spaces) / 8) {
		return value.Unit
	}
	result := d.NewBytes(length + spaces)
	rest := result.Bytes()
	switch {
	case c.leftAligned:
		memory.Fill(rest[length:], ' ')
	case c.zeroPadded:
		zeros += spaces
	default:
		memory.Fill(rest[:spaces], ' ')
		rest = rest[spaces:]
	}
	rest = rest[copy(rest, prefix):]
	memory.Fill(rest[:zeros], '0')
	copy(rest[zeros:], digits)
	return result
}

func capitalise(text []byte) {
	for i, char := range text {
		if char >= 'a' {
			text[i] = char - 'a' + 'A'
		}
	}
}

// digitValue returns 16 or more for what is not a hexadecimal digit.
func digitValue(char byte) uint64 {
	if char-'0' < 10 {
		return uint64(char - '0')
	}
	return uint64(char|0x20-'a') + 10
}

func cutSign(text string) (rest string, negative bool) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}
