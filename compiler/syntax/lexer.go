package syntax

import (
	"strconv"
	"strings"

	"caravan/compiler/diag"
	"caravan/compiler/source"
)

type byteSet [256]bool

func bytesOf(members string) *byteSet {
	var set byteSet
	for i := range len(members) {
		set[members[i]] = true
	}
	return &set
}

const (
	lowerLetters = "abcdefghijklmnopqrstuvwxyz_"
	upperLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits       = "0123456789"
	symbols      = "!$%&*+-./:<=>?@^|~"

	byteOrderMark = "\xef\xbb\xbf"
)

var (
	lowerBytes      = bytesOf(lowerLetters)
	upperBytes      = bytesOf(upperLetters)
	identBytes      = bytesOf(lowerLetters + upperLetters + digits + "'")
	digitBytes      = bytesOf(digits)
	blankBytes      = bytesOf(" \t")
	returnBytes     = bytesOf("\r")
	symbolBytes     = bytesOf(symbols)
	symbolHashBytes = bytesOf(symbols + "#")
	dotOpBytes      = bytesOf("!$%&*+-/:=>?@^|")
	bindingOpBytes  = bytesOf("$&*+-/<=>@^|")
)

// A lexer turns a whole file into tokens, so that the parser can look ahead freely.
type lexer struct {
	reporter *diag.Reporter
	src      string
	origin   int // where the text starts, after any byte order mark
	pos      int
	start    int // of the token being scanned
	tokens   []token
	decoded  []string
	docs     *docComments
	// failure is reported only if the parser gets as far as the final tokError.
	failure *diag.Diagnostic
}

func scan(reporter *diag.Reporter) *lexer {
	src := reporter.File.Content
	l := &lexer{reporter: reporter, src: src, tokens: make([]token, 0, len(src)/6+16)}
	if strings.HasPrefix(src, byteOrderMark) {
		l.origin = len(byteOrderMark)
	}
	if reporter.Enabled(diag.UnexpectedDocstring) {
		l.docs = &docComments{startsAt: map[source.Pos]docHolder{}, endsAt: map[source.Pos]docHolder{}}
	}
	l.pos = l.origin
	l.failure = diag.Catch(func() {
		for l.pos < len(src) {
			l.scanToken()
		}
	})
	l.start = l.pos
	if l.failure != nil {
		l.emit(tokError, l.pos)
	} else {
		l.emit(tokEOF, l.pos)
	}
	return l
}

func spanOf(start, end int) source.Span {
	return source.Span{Start: source.Pos(start), End: source.Pos(end)}
}

// byteAt returns 0 past the end.
func (l *lexer) byteAt(pos int) byte {
	if pos < len(l.src) {
		return l.src[pos]
	}
	return 0
}

// skip returns the first position from pos on whose byte is not in set.
func (l *lexer) skip(pos int, set *byteSet) int {
	for pos < len(l.src) && set[l.src[pos]] {
		pos++
	}
	return pos
}

// skipNewline returns the position after the line ending at pos, if there is one.
func (l *lexer) skipNewline(pos int) (end int, ok bool) {
	end = l.skip(pos, returnBytes)
	return end + 1, l.byteAt(end) == '\n'
}

func (l *lexer) emit(kind tokenKind, end int) {
	l.tokens = append(l.tokens, token{kind: kind, span: spanOf(l.start, end)})
	l.pos = end
}

// emitDecoded adds a token whose text is not its source.
func (l *lexer) emitDecoded(kind tokenKind, end int, text string) {
	l.emit(kind, end)
	l.decoded = append(l.decoded, text)
	l.tokens[len(l.tokens)-1].decoded = int32(len(l.decoded))
}

// emitLongest adds the longest fixed token of at most limit bytes.
func (l *lexer) emitLongest(limit int) {
	for end := min(l.start+limit, len(l.src)); ; end-- {
		if kind, ok := fixedTokens[l.src[l.start:end]]; ok {
			l.emit(kind, end)
			return
		}
	}
}

// emitOperator adds the run of symbols that starts here, as kind unless it is reserved.
func (l *lexer) emitOperator(kind tokenKind, set *byteSet) {
	end := l.skip(l.start+1, set)
	if reserved, ok := fixedTokens[l.src[l.start:end]]; ok {
		kind = reserved
	}
	l.emit(kind, end)
}

func (l *lexer) scanToken() {
	for l.byteAt(l.pos) == ' ' || l.byteAt(l.pos) == '\n' {
		l.pos++
	}
	if l.pos == len(l.src) {
		return
	}
	l.start = l.pos
	next := l.byteAt(l.pos + 1)
	switch c := l.src[l.pos]; c {
	case '\t', '\f':
		l.pos++
	case '\r':
		end, ok := l.skipNewline(l.pos)
		if !ok {
			l.failIllegalCharacter(l.pos)
		}
		l.pos = end
	case '(':
		if next == '*' {
			l.skipComment()
		} else {
			l.emit(tokLParen, l.pos+1)
		}
	case ')':
		l.emit(tokRParen, l.pos+1)
	case ',':
		l.emit(tokComma, l.pos+1)
	case ']', '}', '`':
		l.emitLongest(1)
	case ';', ':':
		l.emitLongest(2)
	case '[':
		l.emitLongest(4)
	case '{':
		if !l.scanQuotedString() {
			l.emitLongest(2)
		}
	case '"':
		l.scanString()
	case '\'':
		l.scanQuote()
	case '.':
		switch {
		case next == '~':
			diag.Failf(spanOf(l.pos, l.pos+2), "Syntax error: .~ is not an operator; OCaml leaves it to MetaOCaml")
		case dotOpBytes[next]:
			l.emit(tokDotOp, l.skip(l.pos+1, symbolBytes))
		case next == '.':
			l.emit(tokDotDot, l.pos+2)
		default:
			l.emit(tokDot, l.pos+1)
		}
	case '#':
		if !l.skipLineDirective() {
			l.emitOperator(tokHashOp, symbolHashBytes)
		}
	case '~', '?':
		if !l.scanLabel() {
			l.emitOperator(tokPrefixOp, symbolHashBytes)
		}
	case '!':
		l.emitOperator(tokPrefixOp, symbolHashBytes)
	case '|', '>':
		if next == ']' || next == '}' {
			l.emitLongest(2)
		} else {
			l.emitOperator(tokCompareOp, symbolBytes)
		}
	case '=', '<', '&', '$':
		l.emitOperator(tokCompareOp, symbolBytes)
	case '@', '^':
		l.emitOperator(tokConcatOp, symbolBytes)
	case '+', '-':
		l.emitOperator(tokAddOp, symbolBytes)
	case '*':
		if next == '*' {
			l.emitOperator(tokPowerOp, symbolBytes)
			return
		}
		if next == ')' {
			l.reporter.Warnf(diag.CommentNotEnd, spanOf(l.pos, l.pos+2), "no comment is open, so this *) closes none.")
		}
		l.emitOperator(tokMulOp, symbolBytes)
	case '/', '%':
		l.emitOperator(tokMulOp, symbolBytes)
	default:
		if digitBytes[c] {
			l.scanNumber()
		} else {
			l.scanWord()
		}
	}
}

func (l *lexer) failIllegalCharacter(pos int) {
	quoted := strconv.QuoteToASCII(l.src[pos : pos+1])
	diag.Failf(spanOf(pos, pos+1), "The character %s can only appear in a string or a comment", quoted[1:len(quoted)-1])
}

// skipLineDirective consumes `# 12 "file"` at the start of a line.
func (l *lexer) skipLineDirective() bool {
	if l.pos != l.origin && l.src[l.pos-1] != '\n' {
		return false
	}
	numberStart := l.skip(l.pos+1, blankBytes)
	numberEnd := l.skip(numberStart, digitBytes)
	quote := l.skip(numberEnd, blankBytes)
	if numberEnd == numberStart || l.byteAt(quote) != '"' {
		return false
	}
	rest, _, _ := strings.Cut(l.src[quote+1:], "\n")
	filename, _, closed := strings.Cut(rest, `"`)
	if !closed {
		return false
	}
	line, err := strconv.Atoi(l.src[numberStart:numberEnd])
	if err != nil || line > source.MaxSize {
		diag.Failf(spanOf(numberStart, numberEnd), "The number in this line directive is too large")
	}
	l.pos = quote + 1 + len(rest)
	l.reporter.File.AddLineDirective(source.Pos(l.pos+1), filename, line)
	return true
}

var commentSignificantBytes = bytesOf(`(*"{'`)

func (l *lexer) skipComment() {
	if l.byteAt(l.pos+2) == ')' {
		l.reporter.Warnf(diag.CommentStart, spanOf(l.pos, l.pos+3),
			"(*) opens a comment. The multiplication operator is written ( * ), with spaces.")
	}
	openers := append(make([]int, 0, 8), l.pos)
	for pos := l.pos + 2; pos < len(l.src); {
		c := l.src[pos]
		switch {
		case lowerBytes[c] || upperBytes[c]:
			// Skipping whole words keeps the quote in don't from starting a character.
			pos = l.skip(pos, identBytes)
		case !commentSignificantBytes[c]:
			pos++
		case c == '(' && l.byteAt(pos+1) == '*':
			openers = append(openers, pos)
			pos += 2
		case c == '*' && l.byteAt(pos+1) == ')':
			pos += 2
			if openers = openers[:len(openers)-1]; len(openers) == 0 {
				if l.pos = pos; l.docs != nil {
					l.docs.comments = append(l.docs.comments, spanOf(l.start, pos))
				}
				return
			}
		default:
			end, closed := l.skipLiteralInComment(pos)
			if !closed {
				diag.Fail(diag.Errorf(spanOf(l.start, l.start+2), "This comment never ends, because a string inside it does not").
					WithNote(spanOf(pos, pos+1), "Quotes must be paired even in a comment, and this one is not"))
			}
			pos = end
		}
	}
	innermost := openers[len(openers)-1]
	diag.Failf(spanOf(innermost, innermost+2), "This comment is never closed by *)")
}

// skipLiteralInComment skips the string or character at pos, or else one byte.
func (l *lexer) skipLiteralInComment(pos int) (end int, closed bool) {
	switch l.src[pos] {
	case '"':
		return l.stringEnd(pos)
	case '{':
		if quoted, ok := l.quotedStringAt(pos); ok {
			return quoted.end, quoted.closed
		}
	case '\'':
		if l.byteAt(pos+1) == '\'' {
			return pos + 2, true
		}
		if _, end, ok := l.characterAt(pos); ok {
			return end, true
		}
	}
	return pos + 1, true
}
