package syntax

import (
	"caravan/compiler/ast"
	"caravan/compiler/source"
)

var operatorTokens = setOf(tokPrefixOp, tokCompareOp, tokConcatOp, tokAddOp, tokMulOp, tokPowerOp, tokHashOp,
	tokLetOp, tokAndOp, tokBang, tokPlus, tokPlusDot, tokPlusEqual, tokMinus, tokMinusDot, tokStar, tokPercent,
	tokEqual, tokLess, tokGreater, tokOr, tokBarBar, tokAmper, tokAmperAmper, tokColonEqual)

// indexClosers pairs the brackets of the indexing operators.
var indexClosers = map[tokenKind]tokenKind{tokLParen: tokRParen, tokLBracket: tokRBracket, tokLBrace: tokRBrace}

// name consumes the next token, whatever it is, as a name.
func (p *parser) name() ast.Name {
	tok := p.next()
	return ast.Name{Text: p.text(tok), Span: tok.span}
}

func (p *parser) lowerName() ast.Name {
	if !p.at(tokLower) {
		p.failExpecting("a name that starts with a lowercase letter")
	}
	return p.name()
}

func (p *parser) upperName() ast.Name {
	if !p.at(tokUpper) {
		p.failExpecting("a name that starts with a capital letter")
	}
	return p.name()
}

func (p *parser) anyName() ast.Name {
	if !p.at(tokLower) && !p.at(tokUpper) {
		p.failExpecting("a name")
	}
	return p.name()
}

func (p *parser) lowerNames() []ast.Name {
	names := []ast.Name{p.lowerName()}
	for p.at(tokLower) {
		names = append(names, p.name())
	}
	return names
}

// moduleBinder parses a module's name or "_".
func (p *parser) moduleBinder() ast.Name {
	if p.at(tokUnderscore) {
		return ast.Name{Span: p.next().span}
	}
	return p.upperName()
}

// atOperatorName reports whether a parenthesised operator comes next.
func (p *parser) atOperatorName() bool {
	return p.at(tokLParen) && (p.peek(1) == tokDotOp || operatorTokens[p.peek(1)] && p.peek(2) == tokRParen)
}

// valueName parses x, ( + ) or ( .%[;..]<- ).
func (p *parser) valueName() ast.Name {
	if !p.atOperatorName() {
		return p.lowerName()
	}
	opener := p.next()
	indexing := p.at(tokDotOp)
	text := p.name().Text
	if indexing {
		closer, ok := indexClosers[p.tok.kind]
		if !ok {
			p.failExpecting("'(', '[' or '{'")
		}
		bracket := p.next()
		multiple := p.accept(tokSemi)
		if multiple {
			p.expect(tokDotDot)
		}
		p.close(closer, bracket)
		text = indexOperatorName(text, bracket.kind, multiple, p.accept(tokLeftArrow))
	}
	p.close(tokRParen, opener)
	return ast.Name{Text: text, Span: p.spanFrom(opener.span.Start)}
}

func indexOperatorName(dotOp string, bracket tokenKind, multiple, assigns bool) string {
	name := dotOp + spellings[bracket]
	if multiple {
		name += ";.."
	}
	name += spellings[indexClosers[bracket]]
	if assigns {
		name += "<-"
	}
	return name
}

func (p *parser) atConsName() bool {
	return p.at(tokLParen) && p.peek(1) == tokColonColon && p.peek(2) == tokRParen
}

// symbolicConstructorLength returns how many tokens spell the [], (), (::), true or false that comes next, or 0.
func (p *parser) symbolicConstructorLength() int {
	switch {
	case p.at(tokTrue), p.at(tokFalse):
		return 1
	case p.at(tokLParen) && p.peek(1) == tokRParen, p.at(tokLBracket) && p.peek(1) == tokRBracket:
		return 2
	case p.atConsName():
		return 3
	}
	return 0
}

func (p *parser) constructorName() ast.Name {
	start, length := p.start(), p.symbolicConstructorLength()
	if length == 0 {
		return p.upperName()
	}
	var text string
	switch {
	case p.atConsName():
		text = "::"
	case p.at(tokLParen):
		text = "()"
	case p.at(tokLBracket):
		text = "[]"
	default:
		text = spellings[p.tok.kind]
	}
	for range length {
		p.next()
	}
	return ast.Name{Text: text, Span: p.spanFrom(start)}
}

// qualify returns prefix.name, or just name if prefix is nil.
func qualify(prefix *ast.LongIdent, name ast.Name) *ast.LongIdent {
	id := &ast.LongIdent{Prefix: prefix, Name: name.Text, Span: name.Span}
	if prefix != nil {
		id.Span.Start = prefix.Span.Start
	}
	return id
}

func lastName(id *ast.LongIdent) ast.Name { return ast.Name{Text: id.Name, Span: id.Span} }

// modulePath parses A.B.C, stopping before a dot that no capitalised name follows.
func (p *parser) modulePath() *ast.LongIdent { return p.path(false) }

// appliedPath is modulePath with functor applications, as in F(X).A.
func (p *parser) appliedPath() *ast.LongIdent { return p.path(true) }

func (p *parser) path(applications bool) *ast.LongIdent {
	defer p.leave(p.depth)
	id := qualify(nil, p.upperName())
	for ; ; p.nest() {
		switch {
		case p.at(tokDot) && p.peek(1) == tokUpper:
			p.next()
			id = qualify(id, p.name())
		case applications && p.at(tokLParen):
			p.nest()
			opener := p.next()
			arg := p.appliedPath()
			p.close(tokRParen, opener)
			id = &ast.LongIdent{Prefix: id, Arg: arg, Span: p.spanFrom(id.Span.Start)}
		default:
			return id
		}
	}
}

// lowerPath parses x or A.B.x: a field or a class.
func (p *parser) lowerPath() *ast.LongIdent { return p.qualifiedLower(false) }

// typePath parses t, A.t or F(X).t.
func (p *parser) typePath() *ast.LongIdent { return p.qualifiedLower(true) }

func (p *parser) qualifiedLower(applications bool) *ast.LongIdent {
	var prefix *ast.LongIdent
	if p.at(tokUpper) {
		prefix = p.path(applications)
		p.expect(tokDot)
	}
	return qualify(prefix, p.lowerName())
}

// moduleTypePath parses the name of a module type, which may be in either case.
func (p *parser) moduleTypePath() *ast.LongIdent {
	if p.at(tokLower) {
		return qualify(nil, p.name())
	}
	id := p.appliedPath()
	if id.IsApply() || p.at(tokDot) {
		p.expect(tokDot)
		return qualify(id, p.anyName())
	}
	return id
}

func (p *parser) constructorPath() *ast.LongIdent {
	if !p.at(tokUpper) {
		return qualify(nil, p.constructorName())
	}
	id := p.modulePath()
	if p.accept(tokDot) {
		if !p.atConsName() {
			p.failExpecting("a constructor")
		}
		return qualify(id, p.constructorName())
	}
	return id
}

func (p *parser) variantTag() ast.Name {
	start := p.expect(tokBackquote).span.Start
	return ast.Name{Text: p.anyName().Text, Span: p.spanFrom(start)}
}

// identExpr allocates an unqualified identifier and its name together.
func identExpr(name ast.Name) *ast.IdentExpr {
	both := &struct {
		expr ast.IdentExpr
		name ast.LongIdent
	}{name: ast.LongIdent{Name: name.Text, Span: name.Span}}
	both.expr.Span, both.expr.Name = name.Span, &both.name
	return &both.expr
}

func varPattern(name ast.Name) *ast.VarPattern {
	return &ast.VarPattern{Node: nodeAt(name.Span), Name: name}
}

func nodeAt(span source.Span) ast.Node { return ast.Node{Span: span} }
