// Package syntax parses OCaml 5.3 source text and finds the modules that it depends on.
//
// The parser is recursive descent with precedence climbing. After an error it looks for more from the next
// top-level definition on, but gives no tree.
package syntax

import (
	"fmt"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
)

// Every later phase recurses over the tree, so its depth is bounded here, once.
const (
	// MaxNesting is how deeply brackets, functions, matches, modules and types may nest.
	MaxNesting = 10_000
	// MaxChain is the longest list literal, sequence, or chain of operators, lets or else-ifs.
	// Nesting and chains draw on one budget.
	MaxChain = 250_000

	nestingCost = MaxChain / MaxNesting
)

// Options changes what some syntax stands for.
type Options struct {
	// Unsafe makes a.(i), s.[i] and b.{i} skip their bounds checks, as -unsafe does.
	Unsafe bool
}

// ParseImplementation parses reporter.File as an .ml file. After an error it returns false.
func (o Options) ParseImplementation(reporter *diag.Reporter) (ast.Structure, bool) {
	return parseFile(o, reporter, (*parser).structure)
}

// ParseImplementation is Options.ParseImplementation with the default options.
func ParseImplementation(reporter *diag.Reporter) (ast.Structure, bool) {
	return Options{}.ParseImplementation(reporter)
}

// ParseInterface parses reporter.File as an .mli file. After an error it returns false.
func ParseInterface(reporter *diag.Reporter) (ast.Signature, bool) {
	return parseFile(Options{}, reporter, (*parser).signature)
}

func parseFile[T any](options Options, reporter *diag.Reporter, items func(*parser) T) (tree T, ok bool) {
	if len(reporter.File.Content) > source.MaxSize {
		reporter.Errorf(source.Span{}, "This file is larger than the limit of 2 GiB")
		return tree, false
	}
	lexed := scan(reporter)
	p := &parser{options: options, lexed: lexed, tok: lexed.tokens[0]}
	ok = reporter.Guard(func() {
		parsed := items(p)
		if !p.at(tokEOF) {
			p.failExpecting("a definition")
		}
		tree = parsed
		p.checkPlacement()
		lexed.docs.check(lexed)
	})
	if !ok {
		p.reportLaterErrors(func() { items(p) })
	}
	return tree, ok
}

type parser struct {
	options Options
	lexed   *lexer
	index   int        // of tok
	tok     token      // the next token
	lastEnd source.Pos // the end of the token before tok
	depth   int        // how much of MaxChain is spent
	// recovering says that text was skipped after an error, so that a top-level let may really be a local one.
	recovering bool
	// typeVariables names the type constructors to read as variables; see scopedMethodType.
	typeVariables map[string]bool
	// annotated are the nodes that have attributes, outside the payloads of other attributes.
	annotated    []ast.Syntax
	payloadDepth int
	// preambleEnd is the end of the [@@@...] that the file starts with, which are about all of it.
	preambleEnd source.Pos
}

func (p *parser) at(kind tokenKind) bool { return p.tok.kind == kind }

// peek returns the kind of the token that comes distance places after tok.
func (p *parser) peek(distance int) tokenKind {
	tokens := p.lexed.tokens
	return tokens[min(p.index+distance, len(tokens)-1)].kind
}

func (p *parser) next() token {
	tok := p.tok
	p.lastEnd = tok.span.End
	p.seek(min(p.index+1, len(p.lexed.tokens)-1))
	return tok
}

func (p *parser) seek(index int) { p.index, p.tok = index, p.lexed.tokens[index] }

func (p *parser) accept(kind tokenKind) bool {
	if p.tok.kind != kind {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(kind tokenKind) token {
	if p.tok.kind != kind {
		p.failExpecting("'" + spellings[kind] + "'")
	}
	return p.next()
}

// close consumes the token that matches opener.
func (p *parser) close(kind tokenKind, opener token) {
	if !p.accept(kind) {
		diag.Fail(p.expecting("'"+spellings[kind]+"'").
			WithNote(opener.span, "It is needed to close this '%s'", p.text(opener)))
	}
}

func (p *parser) text(tok token) string {
	if tok.decoded != 0 {
		return p.lexed.decoded[tok.decoded-1]
	}
	return p.lexed.src[tok.span.Start:tok.span.End]
}

func (p *parser) start() source.Pos { return p.tok.span.Start }

// spanFrom returns the span from start to the end of the last token consumed.
func (p *parser) spanFrom(start source.Pos) source.Span {
	return source.Span{Start: start, End: max(start, p.lastEnd)}
}

// finish gives node the span from start to the last token consumed.
func finish[T ast.Syntax](p *parser, start source.Pos, node T) T {
	node.Base().Span = p.spanFrom(start)
	return node
}

// separated parses one or more items with a separator between them.
func separated[T any](p *parser, separator tokenKind, item func() T) []T {
	return separatedAfter(p, item(), separator, item)
}

func separatedAfter[T any](p *parser, first T, separator tokenKind, item func() T) []T {
	if !p.at(separator) {
		return []T{first}
	}
	items := append(make([]T, 0, 2), first)
	for p.accept(separator) {
		items = append(items, item())
	}
	return items
}

// delimited parses items separated, and perhaps ended, by semicolons, and then the closer.
func delimited[T any](p *parser, opener token, closer tokenKind, item func() T) []T {
	var items []T
	for !p.at(closer) && !p.at(tokEOF) {
		items = append(items, item())
		if !p.accept(tokSemi) {
			break
		}
	}
	p.close(closer, opener)
	return items
}

// nest accounts for one more level of nesting and returns the depth to pass to leave.
func (p *parser) nest() int { return p.descend(nestingCost) }

// lengthen accounts for one more link in a chain and returns the depth to pass to leave.
func (p *parser) lengthen() int { return p.descend(1) }

func (p *parser) leave(depth int) { p.depth = depth }

func (p *parser) descend(cost int) int {
	if p.depth += cost; p.depth > MaxChain {
		p.failTooDeep()
	}
	return p.depth - cost
}

func (p *parser) failTooDeep() {
	diag.Fail(diag.Errorf(p.tok.span,
		"This code is nested too deeply: the limit is %d levels, or %d items in one list, sequence or chain",
		MaxNesting, MaxChain).WithHint("Split it into several definitions. Array literals may have any length."))
}

func (p *parser) failExpecting(what string) { diag.Fail(p.expecting(what)) }

// expecting returns the error for finding the next token in place of what.
func (p *parser) expecting(what string) *diag.Diagnostic {
	var found string
	switch kind := p.tok.kind; {
	case kind == tokError:
		diag.Fail(p.lexed.failure)
	case kind == tokEOF:
		found = "the end of the file"
	case kind == tokString || kind == tokQuotedExtension || kind == tokQuotedItem:
		found = "a string"
	case kind == tokChar:
		found = "a character"
	case kind == tokQuote:
		found = "a quote"
	case kind >= firstKeyword:
		found = fmt.Sprintf("the keyword '%s'", spellings[kind])
	default:
		found = fmt.Sprintf("'%s'", p.lexed.reporter.File.Text(p.tok.span))
	}
	return diag.Errorf(p.tok.span, "Syntax error: expected %s, found %s", what, found).WithHint(p.slipHint())
}
