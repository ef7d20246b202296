package numerals

import (
	"encoding/binary"
	"math/bits"

	"caravan/runtime/abi"
	"caravan/runtime/machine"
	"caravan/runtime/value"
)

// FormatInt prints an int by a format of C's.
func FormatInt(d *machine.Domain, format, n value.Value) value.Value {
	return formatInteger(d, format, int64(n.Int()), uint64(n)>>1)
}

func formatInt32(d *machine.Domain, format, n value.Value) value.Value {
	return formatInteger(d, format, n.Int64(), uint64(uint32(n.Int64())))
}

func formatInt64(d *machine.Domain, format, n value.Value) value.Value {
	return formatInteger(d, format, n.Int64(), uint64(n.Int64()))
}

// digitBuffer holds any 64-bit number in octal, or three groups of eight decimal digits.
type digitBuffer [24]byte

// eightDigits returns the decimal digits of n, one to a byte, with the first in the lowest. It divides all the halves
// at once, then the quarters.
func eightDigits(n uint64) uint64 {
	halves := n/10000 | n%10000<<32
	high := halves * 10486 >> 20 & 0x7f_0000_007f
	quarters := high | (halves-100*high)<<16
	tens := quarters * 103 >> 10 & 0x000f_000f_000f_000f
	return tens | (quarters-10*tens)<<8
}

func (b *digitBuffer) decimal(n uint64) []byte {
	const zeros = 0x3030_3030_3030_3030
	at := len(b) - 8
	for ; n >= 1e8; n, at = n/1e8, at-8 {
		binary.LittleEndian.PutUint64(b[at:], eightDigits(n%1e8)|zeros)
	}
	first := eightDigits(n)
	binary.LittleEndian.PutUint64(b[at:], first|zeros)
	return b[at+bits.TrailingZeros64(first|1<<56)/8:]
}

func (b *digitBuffer) binary(n uint64, digitBits int, alphabet string) []byte {
	for at := len(b) - 1; ; at-- {
		b[at] = alphabet[n&(1<<digitBits-1)]
		if n >>= digitBits; n == 0 {
			return b[at:]
		}
	}
}

// formatInteger takes the number as both a signed and an unsigned conversion see it.
func formatInteger(d *machine.Domain, format value.Value, signed int64, unsigned uint64) value.Value {
	var buffer digitBuffer
	if format.View() == "%d" {
		digits := buffer.decimal(uint64(max(signed, -signed)))
		if signed < 0 {
			digits = buffer[len(buffer)-len(digits)-1:]
			digits[0] = '-'
		}
		return d.CopyBytes(digits)
	}
	var c conversion
	c.parse(format.View())
	var digits []byte
	var prefix string
	switch c.letter {
	case 'x':
		digits, prefix = buffer.binary(unsigned, 4, "0123456789abcdef"), "0x"
	case 'X':
		digits, prefix = buffer.binary(unsigned, 4, "0123456789ABCDEF"), "0X"
	case 'o':
		digits, prefix = buffer.binary(unsigned, 3, "01234567"), "0"
	case 'u':
		digits = buffer.decimal(unsigned)
	default:
		digits = buffer.decimal(uint64(max(signed, -signed)))
	}
	if c.letter == 'd' || c.letter == 'i' {
		prefix = c.sign(signed < 0)
	} else if !c.alternate || unsigned == 0 || c.letter == 'o' && c.precision > len(digits) {
		prefix = ""
	}
	if c.precision == 0 && unsigned == 0 && (c.letter != 'o' || !c.alternate) {
		digits = nil
	}
	c.zeroPadded = c.zeroPadded && c.precision < 0
	return c.pad(d, prefix, max(c.precision-len(digits), 0), digits)
}

// parseInteger reads an OCaml literal for a type of the given size. With a base prefix, it may use the sign bit.
func parseInteger(text string, size uint) (n int64, ok bool) {
	text, negative := cutSign(text)
	base, limit := uint64(10), uint64(1)<<(size-1)
	if !negative {
		limit--
	}
	if len(text) > 2 && text[0] == '0' && text[1] > '9' && text[1] != '_' {
		switch text[1] | 0x20 {
		case 'x':
			base = 16
		case 'o':
			base = 8
		case 'b':
			base = 2
		case 'u':
		default:
			return 0, false
		}
		text, limit = text[2:], 1<<size-1
	}
	if text == "" || text[0] == '_' {
		return 0, false
	}
	var magnitude uint64
	for i := range len(text) {
		digit := digitValue(text[i])
		if digit >= base {
			if text[i] == '_' {
				continue
			}
			return 0, false
		}
		high, low := bits.Mul64(magnitude, base)
		if magnitude = low + digit; high != 0 || magnitude < low {
			return 0, false
		}
	}
	if negative {
		return -int64(magnitude), magnitude <= limit
	}
	return int64(magnitude), magnitude <= limit
}

// parseShortDecimal reads plain digits that are too few to overflow.
func parseShortDecimal(text string) (n int, ok bool) {
	const safeDigits = 18
	for i := range len(text) {
		digit := text[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = 10*n + int(digit)
	}
	return n, text != "" && len(text) <= safeDigits
}

func intOfString(d *machine.Domain, text value.Value) value.Value {
	if n, ok := parseShortDecimal(text.View()); ok {
		return value.Int(n)
	}
	if n, ok := parseInteger(text.View(), 63); ok {
		return value.Int(int(n))
	}
	return d.Failwith("int_of_string")
}

func int32OfString(d *machine.Domain, text value.Value) value.Value {
	if n, ok := parseInteger(text.View(), 32); ok {
		return d.NewBoxed(abi.CustomInt32, int64(int32(n)))
	}
	return d.Failwith("Int32.of_string")
}

func int64OfString(d *machine.Domain, text value.Value) value.Value {
	if n, ok := parseInteger(text.View(), 64); ok {
		return d.NewBoxed(abi.CustomInt64, n)
	}
	return d.Failwith("Int64.of_string")
}

func nativeintOfString(d *machine.Domain, text value.Value) value.Value {
	if n, ok := parseInteger(text.View(), 64); ok {
		return d.NewBoxed(abi.CustomNativeint, n)
	}
	return d.Failwith("Nativeint.of_string")
}
