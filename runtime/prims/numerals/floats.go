package numerals

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"caravan/runtime/machine"
	"caravan/runtime/value"
)

const (
	fractionBits = 52
	exponentBias = 1023
	quietNaN     = 0x7ff8 << 48
)

func formatFloat(d *machine.Domain, format, boxed value.Value) value.Value {
	var c conversion
	c.parse(format.View())
	x := boxed.Float()
	if c.precision < 0 {
		c.precision = 6
	}
	var room [64]byte
	text := room[:0]
	switch letter := c.letter | 0x20; {
	case math.IsNaN(x):
		text, c.zeroPadded = append(text, "nan"...), false
	case math.IsInf(x, 0):
		text, c.zeroPadded = append(text, "inf"...), false
	case letter == 'g':
		text = strconv.AppendFloat(text, math.Abs(x), letter, max(c.precision, 1), 64)
	default:
		text = strconv.AppendFloat(text, math.Abs(x), letter, c.precision, 64)
	}
	if c.letter < 'a' {
		capitalise(text)
	}
	return c.pad(d, c.sign(math.Signbit(x)), 0, text)
}

// formatHexFloat writes as many digits as are needed if the precision is negative.
func formatHexFloat(d *machine.Domain, boxed, precision, style value.Value) value.Value {
	c := conversion{positive: byte(style.Int())}
	var room [32]byte
	text, x := room[:0], boxed.Float()
	switch {
	case math.IsNaN(x):
		text = append(text, "nan"...)
	case math.IsInf(x, 0):
		text = append(text, "infinity"...)
	default:
		text = appendHexFloat(text, math.Abs(x), precision.Int())
	}
	return c.pad(d, c.sign(math.Signbit(x)), 0, text)
}

// appendHexFloat differs from strconv in that it normalises neither a subnormal number nor one that rounds up to 2.
func appendHexFloat(text []byte, x float64, precision int) []byte {
	const digits, fractionMask = "0123456789abcdef", 1<<fractionBits - 1
	mantissa, exponent := math.Float64bits(x)&fractionMask, int(math.Float64bits(x)>>fractionBits)
	if exponent != 0 {
		mantissa, exponent = mantissa|1<<fractionBits, exponent-exponentBias
	} else if mantissa != 0 {
		exponent = 1 - exponentBias
	}
	if precision >= 0 && precision < fractionBits/4 {
		dropped := fractionBits - 4*precision
		mantissa = (mantissa + 1<<(dropped-1) - 1 + mantissa>>dropped&1) >> dropped << dropped
	}
	text = append(text, '0', 'x', digits[mantissa>>fractionBits])
	for i := 0; i < precision || precision < 0 && mantissa&fractionMask != 0; i++ {
		if i == 0 {
			text = append(text, '.')
		}
		mantissa = mantissa & fractionMask << 4
		text = append(text, digits[mantissa>>fractionBits])
	}
	if text = append(text, 'p'); exponent >= 0 {
		text = append(text, '+')
	}
	return strconv.AppendInt(text, int64(exponent), 10)
}

func floatOfString(d *machine.Domain, text value.Value) value.Value {
	if x, ok := parseFloat(text.View()); ok {
		return d.NewFloat(x)
	}
	return d.Failwith("float_of_string")
}

func parseFloat(text string) (x float64, ok bool) {
	if strings.IndexByte(text, '_') >= 0 {
		text = strings.ReplaceAll(text, "_", "")
	}
	for text != "" && (text[0] == ' ' || text[0]-'\t' <= '\r'-'\t') {
		text = text[1:]
	}
	text, negative := cutSign(text)
	switch {
	case text == "" || text[0] == '+' || text[0] == '-':
	case len(text) >= 2 && text[0] == '0' && text[1]|0x20 == 'x':
		x, ok = parseHexFloat(text[2:])
	case text[0]|0x20 == 'n':
		x, ok = parseNaN(strings.ToLower(text))
	case text[0]-'0' <= 9 || text[0] == '.' || text[0]|0x20 == 'i': // strconv's errors are costly
		var err error
		x, err = strconv.ParseFloat(text, 64)
		ok = err == nil || errors.Is(err, strconv.ErrRange)
	}
	if negative {
		x = -x
	}
	return x, ok
}

// parseNaN reads nan, or nan(payload).
func parseNaN(text string) (x float64, ok bool) {
	payload, opened := strings.CutPrefix(text, "nan(")
	payload, closed := strings.CutSuffix(payload, ")")
	if !opened || !closed {
		return math.Float64frombits(quietNaN), text == "nan"
	}
	bits, _ := strconv.ParseUint(payload, 0, 64) // any other word stands for 0
	return math.Float64frombits(quietNaN | bits&(1<<fractionBits-1)), strings.Trim(payload, "0123456789abcdefghijklmnopqrstuvwxyz") == ""
}

// parseHexFloat reads what follows 0x. Like OCaml, it rounds the digits first and scales them afterwards.
func parseHexFloat(text string) (x float64, ok bool) {
	var mantissa uint64
	exponent, inFraction := 0, false
	if at := strings.IndexAny(text, "pP"); at >= 0 {
		scale, err := strconv.ParseInt(text[at+1:], 10, 32)
		if err != nil && !errors.Is(err, strconv.ErrRange) {
			return 0, false
		}
		text, exponent = text[:at], int(scale)
	}
	for i := range len(text) {
		switch digit := digitValue(text[i]); {
		case text[i] == '.' && !inFraction:
			inFraction = true
			continue
		case digit >= 16:
			return 0, false
		case mantissa < 1<<56:
			mantissa = mantissa<<4 | digit
		default:
			mantissa, exponent = mantissa|min(digit, 1), exponent+4
		}
		if inFraction {
			exponent -= 4
		}
	}
	return math.Ldexp(float64(mantissa), exponent), text != "" && text != "."
}
