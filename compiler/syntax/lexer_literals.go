package syntax

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"caravan/compiler/diag"
)

const hexDigits = digits + "abcdefABCDEF"

var (
	hexDigitBytes = bytesOf(hexDigits)
	decimalBytes  = bytesOf(digits + "_")
	hexBytes      = bytesOf(hexDigits + "_")
	radixBytes    = map[byte]*byteSet{'x': hexBytes, 'o': bytesOf("01234567_"), 'b': bytesOf("01_")}

	extensionNameBytes = bytesOf(lowerLetters + upperLetters + digits + "'.")
)

func toLower(letter byte) byte { return letter | 0x20 }

func isSuffix(c byte) bool { return 'g' <= toLower(c) && toLower(c) <= 'z' }

func (l *lexer) scanNumber() {
	kind, end, body, exponent := tokInt, l.pos, decimalBytes, byte('e')
	if l.src[end] == '0' {
		radix, first := radixBytes[toLower(l.byteAt(end+1))], l.byteAt(end+2)
		if radix != nil && radix[first] && first != '_' {
			end, body, exponent = end+2, radix, 'p'
		}
	}
	end = l.skip(end, body)
	if body == decimalBytes || body == hexBytes {
		if l.byteAt(end) == '.' {
			kind, end = tokFloat, l.skip(end+1, body)
		}
		if toLower(l.byteAt(end)) == exponent {
			power := end + 1
			if c := l.byteAt(power); c == '+' || c == '-' {
				power++
			}
			if digitBytes[l.byteAt(power)] {
				kind, end = tokFloat, l.skip(power, decimalBytes)
			}
		}
	}
	if isSuffix(l.byteAt(end)) {
		end++
	}
	if junkEnd := l.skip(end, identBytes); junkEnd > end {
		diag.Failf(spanOf(l.pos, junkEnd), "%s is not a well-formed number", l.src[l.pos:junkEnd])
	}
	l.emit(kind, end)
}

// escapeAt decodes the one-byte escape whose backslash is at pos. The code may exceed 255.
func (l *lexer) escapeAt(pos int) (code, end int, ok bool) {
	c := l.byteAt(pos + 1)
	if i := strings.IndexByte(`\'"ntbr `, c); i >= 0 {
		return int("\\'\"\n\t\b\r "[i]), pos + 2, true
	}
	start, length, base := pos+1, 3, 10
	switch c {
	case 'o':
		start, base = pos+2, 8
	case 'x':
		start, length, base = pos+2, 2, 16
	}
	if end = start + length; end > len(l.src) {
		return 0, 0, false
	}
	value, err := strconv.ParseUint(l.src[start:end], base, 16)
	return int(value), end, err == nil
}

func (l *lexer) checkByte(code, start, end int) byte {
	if code > 255 {
		l.failEscape(start, end, strconv.Itoa(code)+" is above 255, the highest code of a character.")
	}
	return byte(code)
}

func (l *lexer) failEscape(start, end int, reason string) {
	diag.Failf(spanOf(start, end), "The escape %s is not valid: %s", l.src[start:end], reason)
}

// characterAt decodes the character literal whose opening quote is at pos, if it is one.
func (l *lexer) characterAt(pos int) (code, end int, ok bool) {
	switch c := l.byteAt(pos + 1); c {
	case '\\':
		code, end, ok = l.escapeAt(pos + 1)
	case '\r', '\n':
		code = '\n'
		end, ok = l.skipNewline(pos + 1)
	default:
		code, end, ok = int(c), pos+2, c != '\''
	}
	return code, end + 1, ok && l.byteAt(end) == '\''
}

func (l *lexer) scanQuote() {
	if code, end, ok := l.characterAt(l.pos); ok {
		l.emitDecoded(tokChar, end, string([]byte{l.checkByte(code, l.pos, end)}))
		return
	}
	switch next := l.byteAt(l.pos + 1); {
	case next == '\'':
		diag.Fail(diag.Errorf(spanOf(l.pos, l.pos+2), "There must be one character between these quotes").
			WithHint("A space is ' ', and the empty string is \"\"."))
	case next == '\\' && l.byteAt(l.pos+2) != '#':
		l.failEscape(l.pos, min(l.pos+3, len(l.src)), "this is not a character.")
	}
	l.emit(tokQuote, l.pos+1)
}

// stringEnd returns the position after the string whose opening quote is at pos.
func (l *lexer) stringEnd(pos int) (end int, closed bool) {
	for pos++; pos < len(l.src); pos++ {
		switch l.src[pos] {
		case '"':
			return pos + 1, true
		case '\\':
			pos++
		}
	}
	return len(l.src), false
}

func (l *lexer) scanString() {
	end, closed := l.stringEnd(l.pos)
	if !closed {
		diag.Failf(spanOf(l.pos, l.pos+1), "This string is never closed")
	}
	text := l.src[l.pos+1 : end-1]
	if strings.ContainsAny(text, "\\\r") {
		text = l.unescape(l.pos+1, end-1)
	}
	l.emitDecoded(tokString, end, text)
}

func (l *lexer) unescape(pos, end int) string {
	text := make([]byte, 0, end-pos)
	for pos < end {
		switch c := l.src[pos]; {
		case c == '\\':
			text, pos = l.appendEscape(text, pos)
		case c == '\r' && l.src[pos+1] == '\n':
			pos++
		default:
			text, pos = append(text, c), pos+1
		}
	}
	return string(text)
}

func (l *lexer) appendEscape(text []byte, pos int) ([]byte, int) {
	if code, end, ok := l.escapeAt(pos); ok {
		return append(text, l.checkByte(code, pos, end)), end
	}
	if end, ok := l.skipNewline(pos + 1); ok {
		return text, l.skip(end, blankBytes)
	}
	if strings.HasPrefix(l.src[pos:], `\u{`) {
		if brace := l.skip(pos+3, hexDigitBytes); brace > pos+3 && l.byteAt(brace) == '}' {
			hex := l.src[pos+3 : brace]
			if len(hex) > 6 {
				l.failEscape(pos, brace+1, "a code point has at most 6 hexadecimal digits.")
			}
			code, err := strconv.ParseInt(hex, 16, 32)
			if err != nil || !utf8.ValidRune(rune(code)) {
				l.failEscape(pos, brace+1, hex+" is a surrogate or lies beyond Unicode.")
			}
			return utf8.AppendRune(text, rune(code)), brace + 1
		}
	}
	l.reporter.Warnf(diag.IllegalBackslash, spanOf(pos, pos+2),
		"this backslash starts no known escape, so it is kept as it is.\nWrite \\\\ for a backslash, or use a quoted string {|...|}.")
	return append(text, l.src[pos:pos+2]...), pos + 2
}

// quotedString is {id|body|id}, perhaps with %name or %%name after the brace.
type quotedString struct {
	kind   tokenKind
	body   string
	end    int
	closed bool
}

func (l *lexer) quotedStringAt(pos int) (quoted quotedString, ok bool) {
	quoted.kind = tokString
	pos++
	if l.byteAt(pos) == '%' {
		quoted.kind, pos = tokQuotedExtension, pos+1
		if l.byteAt(pos) == '%' {
			quoted.kind, pos = tokQuotedItem, pos+1
		}
		if c := l.byteAt(pos); !lowerBytes[c] && !upperBytes[c] {
			return quoted, false
		}
		pos = l.skip(l.skip(pos, extensionNameBytes), blankBytes)
	}
	bar, _ := l.wordEnd(pos)
	delimiter := l.src[pos:bar]
	if l.byteAt(bar) != '|' || strings.ContainsAny(delimiter, upperLetters+digits+"'") {
		return quoted, false
	}
	closer := "|" + delimiter + "}"
	quoted.body, _, quoted.closed = strings.Cut(l.src[bar+1:], closer)
	quoted.end = bar + 1 + len(quoted.body) + len(closer)
	return quoted, true
}

func (l *lexer) scanQuotedString() bool {
	quoted, ok := l.quotedStringAt(l.pos)
	if !ok {
		return false
	}
	if !quoted.closed {
		diag.Failf(spanOf(l.pos, l.pos+1), "This string is never closed")
	}
	l.emitDecoded(quoted.kind, quoted.end, strings.ReplaceAll(quoted.body, "\r\n", "\n"))
	return true
}
