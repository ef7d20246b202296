package syntax

import (
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/source"
)

var patternPrecedence = [256]precedence{
	tokAs: precAlias, tokBar: precAlternative, tokComma: precComma, tokLBracketAt: precAttribute, tokColonColon: precCons,
}

var (
	simplePatternStarters = setOf(tokLower, tokUpper, tokUnderscore, tokInt, tokFloat, tokChar, tokString, tokMinus,
		tokPlus, tokTrue, tokFalse, tokBackquote, tokHash, tokLParen, tokLBrace, tokLBracket, tokLBracketBar,
		tokLBracketPercent, tokQuotedExtension)
	patternStarters = simplePatternStarters.with(tokLazy, tokException, tokEffect)
)

func (p *parser) pattern() ast.Pattern { return p.nestedPattern(precAlias) }

func (p *parser) nestedPattern(loosest precedence) ast.Pattern {
	defer p.leave(p.nest())
	return p.infixPattern(loosest)
}

func (p *parser) infixPattern(loosest precedence) ast.Pattern {
	start := p.start()
	var left ast.Pattern
	switch p.tok.kind {
	case tokException:
		head := p.keyword()
		left = p.finishPattern(head, &ast.ExceptionPattern{Pattern: p.nestedPattern(precUnary)})
	case tokEffect:
		p.next()
		if !patternStarters[p.tok.kind] {
			p.seek(p.index - 1)
			p.failExpecting("a pattern")
		}
		effect, _ := p.appliedPattern()
		p.expect(tokComma)
		left = finish(p, start, &ast.EffectPattern{Effect: effect, Continuation: p.simplePattern()})
	default:
		left, _ = p.appliedPattern()
	}
	return p.infixPatternAfter(start, left, loosest)
}

func (p *parser) infixPatternAfter(start source.Pos, left ast.Pattern, loosest precedence) ast.Pattern {
	defer p.leave(p.depth)
	for patternPrecedence[p.tok.kind] >= loosest {
		p.lengthen()
		switch p.tok.kind {
		case tokAs:
			p.next()
			left = finish(p, start, &ast.AliasPattern{Pattern: left, Name: p.valueName()})
		case tokBar:
			p.next()
			left = finish(p, start, &ast.OrPattern{Left: left, Right: p.infixPattern(precAlternative + 1)})
		case tokComma:
			elems := separatedAfter(p, left, tokComma, func() ast.Pattern { return p.infixPattern(precComma + 1) })
			left = finish(p, start, &ast.TuplePattern{Elems: elems})
		case tokColonColon:
			operator := p.next()
			tail := p.infixPattern(precCons)
			left = consPattern(p.spanFrom(start), operator.span, left, tail)
		default:
			annotate(p, left)
		}
	}
	return left
}

func consPattern(span, operator source.Span, head, tail ast.Pattern) ast.Pattern {
	pair := &ast.TuplePattern{Node: nodeAt(span), Elems: []ast.Pattern{head, tail}}
	return &ast.ConstructPattern{Node: nodeAt(span), Name: ast.NewLongIdent(operator, "::"), Arg: pair}
}

func constructPattern(name *ast.LongIdent) ast.Pattern {
	return &ast.ConstructPattern{Node: nodeAt(name.Span), Name: name}
}

// appliedPattern parses a simple pattern, or a constructor, tag or "lazy" with its argument.
func (p *parser) appliedPattern() (pattern ast.Pattern, simple bool) {
	start, first := p.start(), p.tok.kind
	if first == tokLazy {
		head := p.keyword()
		return p.finishPattern(head, &ast.LazyPattern{Pattern: p.simplePattern()}), false
	}
	pattern = p.simplePattern()
	if !patternStarters[p.tok.kind] {
		return pattern, true
	}
	switch bare := pattern.(type) {
	case *ast.ConstructPattern:
		if bare.Arg != nil || bare.Name.Span != bare.Span {
			break
		}
		if p.at(tokLParen) && p.peek(1) == tokType {
			bare.Existentials = p.newTypes()
			bare.Arg = p.simplePattern()
		} else {
			bare.Arg = p.nestedPattern(precUnary)
		}
		return finish(p, start, bare), false
	case *ast.VariantPattern:
		if first == tokBackquote {
			bare.Arg = p.nestedPattern(precUnary)
			return finish(p, start, bare), false
		}
	}
	return pattern, true
}

func (p *parser) simplePattern() ast.Pattern {
	start := p.start()
	if p.at(tokLower) || p.atOperatorName() {
		return varPattern(p.valueName())
	}
	if p.symbolicConstructorLength() > 0 {
		return constructPattern(qualify(nil, p.constructorName()))
	}
	switch p.tok.kind {
	case tokUnderscore:
		return &ast.AnyPattern{Node: nodeAt(p.next().span)}
	case tokUpper:
		return p.qualifiedPattern()
	case tokInt, tokFloat, tokChar, tokString, tokMinus, tokPlus:
		value := p.signedConstant()
		if p.accept(tokDotDot) {
			return finish(p, start, &ast.IntervalPattern{Low: value, High: p.signedConstant()})
		}
		return finish(p, start, &ast.ConstantPattern{Value: value})
	case tokBackquote:
		return finish(p, start, &ast.VariantPattern{Tag: p.variantTag().Text})
	case tokHash:
		p.next()
		return finish(p, start, &ast.TypePattern{Name: p.typePath()})
	case tokLParen:
		return p.parenthesisedPattern()
	case tokLBracket:
		return p.listPattern()
	case tokLBracketBar:
		return finish(p, start, &ast.ArrayPattern{Elems: delimited(p, p.next(), tokBarBracket, p.pattern)})
	case tokLBrace:
		return p.recordPattern()
	case tokLBracketPercent, tokQuotedExtension:
		return finish(p, start, &ast.ExtensionPattern{Extension: p.extension()})
	}
	p.failExpecting("a pattern")
	return nil
}

func (p *parser) signedConstant() ast.Constant {
	negative := p.accept(tokMinus)
	signed := negative || p.accept(tokPlus)
	if !p.at(tokInt) && !p.at(tokFloat) && (signed || !p.at(tokChar) && !p.at(tokString)) {
		p.failExpecting("a constant")
	}
	value := p.constant()
	if negative {
		value.Text = negate(value.Text)
	}
	return value
}

// qualifiedPattern parses M.C or a local open such as M.(p).
func (p *parser) qualifiedPattern() ast.Pattern {
	start := p.start()
	path := p.modulePath()
	if !p.accept(tokDot) {
		return constructPattern(path)
	}
	var inner ast.Pattern
	switch kind := p.tok.kind; {
	case p.atConsName():
		return constructPattern(qualify(path, p.constructorName()))
	case kind == tokLParen && p.peek(1) != tokRParen:
		opener := p.next()
		inner = p.pattern()
		p.close(tokRParen, opener)
	case kind == tokLParen, kind == tokLBracket, kind == tokLBracketBar, kind == tokLBrace:
		inner = p.simplePattern()
	default:
		p.failExpecting("a constructor or a bracket after the dot")
	}
	return finish(p, start, &ast.OpenPattern{Module: path, Pattern: inner})
}

// constrainPattern adds the ": t" that may come next.
func (p *parser) constrainPattern(pattern ast.Pattern) ast.Pattern {
	if !p.accept(tokColon) {
		return pattern
	}
	return finish(p, pattern.Loc().Start, &ast.ConstraintPattern{Pattern: pattern, Type: p.typeExpr()})
}

func (p *parser) parenthesisedPattern() ast.Pattern {
	opener := p.next()
	var head itemHead
	var pattern ast.Pattern
	if p.at(tokModule) {
		head = p.keyword()
		name := p.moduleBinder()
		pattern = &ast.UnpackPattern{Node: nodeAt(name.Span), Name: name}
		if p.accept(tokColon) {
			pattern = &ast.ConstraintPattern{Pattern: pattern, Type: p.packageType()}
		}
	} else {
		pattern = p.constrainPattern(p.pattern())
	}
	p.close(tokRParen, opener)
	head.start = opener.span.Start
	return p.finishPattern(head, pattern)
}

func (p *parser) listPattern() ast.Pattern {
	defer p.leave(p.depth)
	opener := p.next()
	elems := delimited(p, opener, tokRBracket, func() ast.Pattern {
		p.lengthen()
		return p.pattern()
	})
	list := constructPattern(ast.NewLongIdent(p.spanFrom(p.lastEnd-1), "[]"))
	for _, elem := range slices.Backward(elems) {
		span := p.spanFrom(elem.Loc().Start)
		list = consPattern(span, span, elem, list)
	}
	return finish(p, opener.span.Start, list)
}

func (p *parser) recordPattern() ast.Pattern {
	opener := p.next()
	record := &ast.RecordPattern{Fields: []ast.FieldPattern{p.fieldPattern()}}
	for p.accept(tokSemi) && !p.at(tokRBrace) {
		if record.Open = p.accept(tokUnderscore); record.Open {
			p.accept(tokSemi)
			break
		}
		record.Fields = append(record.Fields, p.fieldPattern())
	}
	p.close(tokRBrace, opener)
	return finish(p, opener.span.Start, record)
}

func (p *parser) fieldPattern() ast.FieldPattern {
	field := ast.FieldPattern{Label: p.lowerPath()}
	var annotation ast.Type
	if p.accept(tokColon) {
		annotation = p.typeExpr()
	}
	if p.accept(tokEqual) {
		field.Pattern = p.pattern()
	} else {
		field.Pattern = varPattern(lastName(field.Label))
	}
	if annotation != nil {
		field.Pattern = finish(p, field.Label.Span.Start, &ast.ConstraintPattern{Pattern: field.Pattern, Type: annotation})
	}
	return field
}
