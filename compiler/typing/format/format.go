// Package format turns a format string into the constructors of CamlinternalFormatBasics, so that
// the type checker can type it like any other expression.
//
// It accepts what OCaml does by default (-strict-formats): a flag that would have no effect is an error.
package format

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
)

// Parse returns the expression Format (directives, text), with every node at span.
// It fails with diag.Fail if text is not a valid format.
func Parse(text string, span source.Span) ast.Expr {
	p := &parser{text: text, end: len(text), span: span, module: ast.NewLongIdent(span, "CamlinternalFormatBasics")}
	return p.format(p.directives(), text)
}

// A link is a constructor whose last argument, the rest of the chain, is yet to come.
type link struct {
	constructor string
	args        []ast.Expr
}

// A directive is one element of a format.
type directive struct {
	link
	// takes describes the arguments that it consumes, as links of a fmtty.
	takes []link
}

// These bound the depth of the resulting tree.
const (
	maxDirectives = 100_000
	maxNesting    = 100
)

type parser struct {
	text     string
	pos, end int
	nesting  int
	span     source.Span
	module   *ast.LongIdent
}

func (p *parser) failf(format string, args ...any) {
	diag.Failf(p.span, "The format %q is wrong at offset %d: %s", p.text, p.pos, fmt.Sprintf(format, args...))
}

// peek returns the next byte, which must exist.
func (p *parser) peek() byte {
	if p.pos == p.end {
		p.failf("it ends in the middle of a conversion")
	}
	return p.text[p.pos]
}

func (p *parser) next() byte {
	c := p.peek()
	p.pos++
	return c
}

func (p *parser) rest() string { return p.text[p.pos:p.end] }

func (p *parser) accept(prefix string) bool {
	ok := strings.HasPrefix(p.rest(), prefix)
	if ok {
		p.pos += len(prefix)
	}
	return ok
}

// directives parses up to p.end.
func (p *parser) directives() []directive { return p.directivesUntil("") }

// directivesUntil parses up to and including closer, or to p.end if that is empty.
func (p *parser) directivesUntil(closer string) []directive {
	if p.nesting++; p.nesting > maxNesting {
		p.failf("sub-formats are nested more than %d deep", maxNesting)
	}
	var all []directive
	for closer == "" || !p.accept(closer) {
		if p.pos == p.end {
			if closer != "" {
				p.failf("a sub-format lacks its closing %q", closer)
			}
			break
		}
		if len(all) > maxDirectives {
			diag.Failf(p.span, "This format has more than %d parts", maxDirectives)
		}
		if d := p.directive(); d.constructor != "" {
			all = append(all, d)
		}
	}
	p.nesting--
	return all
}

// directive returns the zero value for "%,", which stands for nothing.
func (p *parser) directive() directive {
	switch {
	case p.accept("%"):
		return p.conversion()
	case p.accept("@"):
		return p.indication()
	}
	literal := p.rest()
	if length := strings.IndexAny(literal, "%@"); length >= 0 {
		literal = literal[:length]
	}
	p.pos += len(literal)
	if len(literal) == 1 {
		return p.charLiteral(literal[0])
	}
	return plain("String_literal", p.str(literal))
}

func plain(constructor string, args ...ast.Expr) directive {
	return directive{link: link{constructor, args}}
}

func (p *parser) charLiteral(c byte) directive { return plain("Char_literal", p.char(c)) }

func (p *parser) format(directives []directive, text string) ast.Expr {
	chain := p.construct("End_of_format")
	for _, d := range slices.Backward(directives) {
		chain = p.construct(d.constructor, append(d.args, chain)...)
	}
	return p.construct("Format", chain, p.str(text))
}

func argumentsOf(directives []directive) []link {
	var takes []link
	for _, d := range directives {
		takes = append(takes, d.takes...)
	}
	return takes
}

// formatType builds the fmtty of some arguments.
func (p *parser) formatType(takes []link) ast.Expr {
	chain := p.construct("End_of_fmtty")
	for _, l := range slices.Backward(takes) {
		chain = p.construct(l.constructor, append(slices.Clip(l.args), chain)...)
	}
	return chain
}

func (p *parser) construct(name string, args ...ast.Expr) ast.Expr {
	return p.constructIn(p.module, name, args...)
}

func (p *parser) constructIn(module *ast.LongIdent, name string, args ...ast.Expr) ast.Expr {
	e := &ast.ConstructExpr{Node: ast.Node{Span: p.span}, Name: &ast.LongIdent{Prefix: module, Name: name, Span: p.span}}
	if len(args) == 1 {
		e.Arg = args[0]
	} else if len(args) > 1 {
		e.Arg = p.tuple(args...)
	}
	return e
}

func (p *parser) tuple(elems ...ast.Expr) ast.Expr {
	return &ast.TupleExpr{Node: ast.Node{Span: p.span}, Elems: elems}
}

func (p *parser) constant(kind ast.ConstantKind, text string) ast.Expr {
	return &ast.ConstantExpr{Node: ast.Node{Span: p.span}, Value: ast.Constant{Kind: kind, Text: text}}
}

func (p *parser) str(text string) ast.Expr { return p.constant(ast.StringConstant, text) }
func (p *parser) char(c byte) ast.Expr     { return p.constant(ast.CharConstant, string([]byte{c})) }
func (p *parser) integer(n int) ast.Expr   { return p.constant(ast.IntConstant, strconv.Itoa(n)) }
