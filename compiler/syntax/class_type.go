package syntax

import "caravan/compiler/ast"

func (p *parser) classDescription(head itemHead) *ast.ClassDescription {
	header := p.classHeader()
	p.expect(tokColon)
	return finishItem(p, head, &ast.ClassDescription{ClassHeader: header, Type: p.classType()})
}

func (p *parser) classTypeDecl(head itemHead) *ast.ClassDescription {
	header := p.classHeader()
	p.expect(tokEqual)
	return finishItem(p, head, &ast.ClassDescription{ClassHeader: header, Type: p.classSignature()})
}

func (p *parser) classType() ast.ClassType {
	if !p.atClassArrow() {
		return p.classSignature()
	}
	defer p.leave(p.nest())
	start := p.start()
	arrow := &ast.ArrowClassType{Label: p.arrowLabel(), Param: p.tupleType()}
	p.expect(tokArrow)
	arrow.Result = p.classType()
	return finish(p, start, arrow)
}

var bracketOpeners = setOf(tokLParen, tokLBracket, tokLBracketLess, tokLBracketGreater, tokLBracketPercent,
	tokLBracketPercentPercent, tokLBracketAt, tokLBracketAtAt, tokLBracketAtAtAt)

// atClassArrow tells the parameter in "[`A] t -> c" from the class type "[a] t" by what follows the names and brackets.
func (p *parser) atClassArrow() bool {
	for distance, open := 0, 0; ; distance++ {
		switch kind := p.peek(distance); {
		case kind == tokEOF, kind == tokError:
			return false
		case bracketOpeners[kind]:
			open++
		case open > 0 && (kind == tokRParen || kind == tokRBracket):
			open--
		case open > 0, kind == tokLower, kind == tokUpper, kind == tokDot, kind == tokQuotedExtension:
		default:
			return kind == tokArrow || kind == tokStar || kind == tokColon || typeStarters[kind]
		}
	}
}

func (p *parser) classSignature() ast.ClassType {
	defer p.leave(p.nest())
	start := p.start()
	var signature ast.ClassType
	switch p.tok.kind {
	case tokObject:
		signature = p.objectSignature()
	case tokLet:
		open, attrs := p.classOpen()
		signature = prependAttributes(p, attrs, &ast.OpenClassType{Open: open, Body: p.classSignature()})
	case tokLBracketPercent, tokQuotedExtension:
		signature = &ast.ExtensionClassType{Extension: p.extension()}
	default:
		signature = &ast.ConstrClassType{Args: bracketed(p, p.typeExpr), Name: p.typePath()}
	}
	return annotate(p, finish(p, start, signature))
}

func (p *parser) objectSignature() ast.ClassType {
	opener := p.tok
	head := p.plainKeyword()
	signature := &ast.SignatureClassType{Self: &ast.AnyType{Node: nodeAt(opener.span)}}
	if paren := p.tok; p.accept(tokLParen) {
		signature.Self = p.typeExpr()
		p.close(tokRParen, paren)
	}
	start := p.start()
	for field := p.classTypeField(); field != nil; field = p.classTypeField() {
		signature.Fields = append(signature.Fields, field)
	}
	p.endItems(start)
	p.close(tokEnd, opener)
	return prependAttributes(p, head.attrs, signature)
}

// classTypeField returns nil if no field comes next.
func (p *parser) classTypeField() ast.ClassTypeField {
	switch p.tok.kind {
	case tokInherit:
		head := p.plainKeyword()
		return finishItem(p, head, &ast.InheritSpec{Class: p.classSignature()})
	case tokVal:
		head, spec := p.plainKeyword(), &ast.ValSpec{}
		spec.Mutable, spec.Virtual = p.memberFlags(tokMutable, false)
		spec.Name = p.lowerName()
		p.expect(tokColon)
		spec.Type = p.typeExpr()
		return finishItem(p, head, spec)
	case tokMethod:
		head, spec := p.plainKeyword(), &ast.MethodSpec{}
		spec.Private, spec.Virtual = p.memberFlags(tokPrivate, false)
		spec.Name = p.lowerName()
		p.expect(tokColon)
		spec.Type = p.polyType(p.typeExpr)
		return finishItem(p, head, spec)
	case tokConstraint:
		head, equation := p.plainKeyword(), p.typeEquation()
		return finishItem(p, head, &ast.ConstraintSpec{Left: equation.Left, Right: equation.Right})
	case tokLBracketAtAtAt:
		return p.attributeItem()
	case tokLBracketPercentPercent, tokQuotedItem:
		return p.extensionItem()
	}
	return nil
}
