package syntax

import (
	"slices"
	"strings"
)

// slipHint guesses at the slip that put the next token where it cannot be. Many are habits from other languages.
func (p *parser) slipHint() string {
	kind, text := p.tok.kind, p.text(p.tok)
	isName := p.peek(1) == tokEqual || p.peek(1) == tokColon || p.follows(tokLet) || p.follows(tokRec) || p.follows(tokFun)
	switch {
	case kind == tokEffect:
		return `'effect' is a keyword since OCaml 5.3. To use it as a name, write \#effect.`
	case kind >= firstKeyword && isName && !p.startsLine():
		return "A keyword cannot be a name. Call it " + text + "_ instead."
	case kind == tokCompareOp && text == "=>":
		return "The arrow is written ->."
	case kind == tokMulOp && (text == "//" || text == "/*"):
		return "A comment is written (* like this *)."
	case kind == tokQuote && p.peek(1) != tokEOF && strings.Contains(p.restOfLine(), "'"):
		return "A string is written in double quotes. Single quotes hold one character."
	case kind == tokDot && p.peek(1) == tokInt:
		return "A float starts with a digit, as in 0.5."
	case kind == tokAnd && p.latest(tokIf, tokThen, tokLet) == tokIf:
		return "The boolean operator is written &&."
	case kind == tokElse && p.latest(tokSemi, tokThen, tokElse) == tokSemi:
		return "A branch ends at a ';'. Put several statements between 'begin' and 'end'."
	case kind == tokThen && slices.ContainsFunc(p.since(tokThen), func(t token) bool { return p.text(t) == "elif" || p.text(t) == "elsif" }):
		return "Write 'else if'."
	case kind == tokArrow && p.latest(tokArrow, tokBar, tokLet, tokWith, tokFunction) == tokArrow:
		return "If this is another case, it needs a '|' before its pattern."
	case kind == tokBar && p.follows(tokLower) && p.index >= 2 && p.lexed.tokens[p.index-2].kind == tokEqual && p.latest(tokType, tokLet) == tokType:
		return "A constructor starts with a capital letter."
	}
	return ""
}

func (p *parser) follows(kind tokenKind) bool {
	return p.index > 0 && p.lexed.tokens[p.index-1].kind == kind
}

func (p *parser) startsLine() bool {
	return p.index == 0 || strings.Contains(p.lexed.src[p.lexed.tokens[p.index-1].span.End:p.start()], "\n")
}

func (p *parser) restOfLine() string {
	rest, _, _ := strings.Cut(p.lexed.src[p.tok.span.End:], "\n")
	return rest
}

// since returns the tokens that have been read, from the latest one of kinds on. Without such a one it returns none.
func (p *parser) since(kinds ...tokenKind) []token {
	read := p.lexed.tokens[:p.index]
	for i, tok := range slices.Backward(read) {
		if slices.Contains(kinds, tok.kind) {
			return read[i:]
		}
	}
	return nil
}

// latest returns which of kinds was read last, or tokEOF.
func (p *parser) latest(kinds ...tokenKind) tokenKind {
	if tokens := p.since(kinds...); tokens != nil {
		return tokens[0].kind
	}
	return tokEOF
}
