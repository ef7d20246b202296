package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"caravan/compiler/diag"
)

// rawPrefix turns a keyword into an ordinary name.
const rawPrefix = `\#`

// wordEnd returns the end of the identifier characters from pos on, and whether all are ASCII.
func (l *lexer) wordEnd(pos int) (end int, ascii bool) {
	end = l.skip(pos, identBytes)
	for ascii = true; l.byteAt(end) >= utf8.RuneSelf; ascii = false {
		end = l.skip(end+1, identBytes)
	}
	return end, ascii
}

// nameAt scans the identifier at pos, which may be raw. The name is empty if there is none.
func (l *lexer) nameAt(pos int) (name string, end int, raw bool) {
	if raw = l.byteAt(pos) == rawPrefix[0] && l.byteAt(pos+1) == rawPrefix[1]; raw {
		pos += len(rawPrefix)
	}
	if c := l.byteAt(pos); !lowerBytes[c] && !upperBytes[c] && c < utf8.RuneSelf {
		return "", pos, raw
	}
	end, ascii := l.wordEnd(pos)
	if ascii {
		return l.src[pos:end], end, raw
	}
	return l.normaliseName(pos, end), end, raw
}

func (l *lexer) scanWord() {
	name, end, raw := l.nameAt(l.pos)
	if name == "" {
		l.failIllegalCharacter(l.pos)
	}
	kind := tokLower
	if isCapitalised(name) {
		if raw {
			diag.Failf(spanOf(l.pos, end), "Only a lowercase name can follow \\#, and %s is not one", name)
		}
		kind = tokUpper
	} else if keyword, ok := fixedTokens[name]; ok && !raw {
		kind = keyword
	}
	switch {
	case kind == tokLet && bindingOpBytes[l.byteAt(end)]:
		l.emit(tokLetOp, l.skip(end+1, dotOpBytes))
	case kind == tokAnd && bindingOpBytes[l.byteAt(end)]:
		l.emit(tokAndOp, l.skip(end+1, dotOpBytes))
	case len(name) != end-l.pos:
		l.emitDecoded(kind, end, name)
	default:
		l.emit(kind, end)
	}
}

// scanLabel scans ~name: or ?name:, if that is what comes next.
func (l *lexer) scanLabel() bool {
	name, end, raw := l.nameAt(l.pos + 1)
	if name == "" || l.byteAt(end) != ':' {
		return false
	}
	if _, reserved := fixedTokens[name]; reserved && !raw && name != "_" {
		diag.Failf(spanOf(l.pos, end+1), "The keyword %s cannot name a label", name)
	}
	if isCapitalised(name) {
		diag.Failf(spanOf(l.pos, end+1), "A label is a lowercase name, and %s is not one", name)
	}
	kind := tokLabel
	if l.src[l.pos] == '?' {
		kind = tokOptLabel
	}
	l.emitDecoded(kind, end+1, name)
	return true
}

func isCapitalised(name string) bool {
	if name[0] < utf8.RuneSelf {
		return upperBytes[name[0]]
	}
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

// accents lists, for each combining mark, the letters that take it and the letters that result.
var accents = map[rune]struct{ bases, composed string }{
	0x300: {"AEIOUaeiou", "ÀÈÌÒÙàèìòù"},
	0x301: {"AEIOUYaeiouy", "ÁÉÍÓÚÝáéíóúý"},
	0x302: {"AEIOUaeiou", "ÂÊÎÔÛâêîôû"},
	0x303: {"ANOano", "ÃÑÕãñõ"},
	0x308: {"AEIOUYaeiouy", "ÄËÏÖÜŸäëïöüÿ"},
	0x30a: {"Aa", "Åå"},
	0x30c: {"SZsz", "ŠŽšž"},
	0x327: {"Cc", "Çç"},
}

func isLatin9Letter(r rune) bool {
	return 'À' <= r && r <= 'ÿ' && unicode.IsLetter(r) || strings.ContainsRune("ŠšŽžŒœŸẞ", r)
}

// normaliseName checks a non-ASCII identifier and composes its accents, so that equal names have equal bytes.
func (l *lexer) normaliseName(start, end int) string {
	word := l.src[start:end]
	if !utf8.ValidString(word) {
		diag.Fail(diag.Errorf(spanOf(start, end), "The name %q is not valid UTF-8", word).
			WithHint("Outside strings and comments, source text must be UTF-8."))
	}
	var letters []rune
	for _, r := range word {
		if accent, ok := accents[r]; ok && len(letters) > 0 {
			if i := slices.Index([]rune(accent.bases), letters[len(letters)-1]); i >= 0 {
				letters[len(letters)-1] = []rune(accent.composed)[i]
				continue
			}
		}
		if r >= utf8.RuneSelf && !isLatin9Letter(r) {
			diag.Fail(diag.Errorf(spanOf(start, end), "The character %#U can only appear in a string or a comment", r).WithHint(lookalikeHint(r)))
		}
		letters = append(letters, r)
	}
	return string(letters)
}

// lookalikeHint recognises what word processors and web pages put in place of ASCII.
func lookalikeHint(r rune) string {
	switch {
	case unicode.IsSpace(r):
		return "It looks like a space. Replace it by an ordinary one."
	case unicode.Is(unicode.Cf, r):
		return "It is invisible. Delete it."
	case unicode.Is(unicode.Quotation_Mark, r):
		return `Use the straight quotes " and '.`
	}
	return ""
}
