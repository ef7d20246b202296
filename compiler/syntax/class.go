package syntax

import (
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
)

func (p *parser) classHeader() ast.ClassHeader {
	return ast.ClassHeader{Virtual: p.accept(tokVirtual), Params: bracketed(p, p.typeParam), Name: p.lowerName()}
}

// bracketed parses the optional [a, b] before a class's name.
func bracketed[T any](p *parser, item func() T) []T {
	opener := p.tok
	if !p.accept(tokLBracket) {
		return nil
	}
	items := separated(p, tokComma, item)
	p.close(tokRBracket, opener)
	return items
}

func (p *parser) classDecl(head itemHead) *ast.ClassDecl {
	return finishItem(p, head, &ast.ClassDecl{ClassHeader: p.classHeader(), Expr: p.classFunction(tokEqual)})
}

// classFunction parses any number of parameters, the separator, and the body.
func (p *parser) classFunction(separator tokenKind) ast.ClassExpr {
	defer p.leave(p.nest())
	start := p.start()
	if parameterStarters[p.tok.kind] {
		param := p.parameter()
		return finish(p, start, &ast.FunClass{Label: param.Label, Default: param.Default, Pattern: param.Pattern, Body: p.classFunction(separator)})
	}
	if separator == tokEqual && p.accept(tokColon) {
		constraint := p.classType()
		p.expect(tokEqual)
		return finish(p, start, &ast.ConstraintClass{Class: p.classExpr(), Type: constraint})
	}
	p.expect(separator)
	return p.classExpr()
}

func (p *parser) classExpr() ast.ClassExpr {
	defer p.leave(p.nest())
	start := p.start()
	switch p.tok.kind {
	case tokFun:
		head := p.plainKeyword()
		if !parameterStarters[p.tok.kind] {
			p.failExpecting("a parameter")
		}
		return finish(p, start, prependAttributes(p, head.attrs, p.classFunction(tokArrow)))
	case tokLet:
		if p.peek(1) == tokOpen {
			open, attrs := p.classOpen()
			return finish(p, start, prependAttributes(p, attrs, &ast.OpenClass{Open: open, Body: p.classExpr()}))
		}
		rec, bindings := p.letBindings(p.plainKeyword())
		p.expect(tokIn)
		return finish(p, start, &ast.LetClass{Rec: rec, Bindings: bindings, Body: p.classExpr()})
	case tokLBracketPercent, tokQuotedExtension:
		return annotate(p, finish(p, start, &ast.ExtensionClass{Extension: p.extension()}))
	}
	class := p.simpleClass()
	if argumentStarters[p.tok.kind] {
		class = finish(p, start, &ast.ApplyClass{Class: class, Args: p.arguments()})
	}
	return annotate(p, class)
}

// classOpen parses "let open M in".
func (p *parser) classOpen() (*ast.OpenDescription, ast.Attributes) {
	p.next()
	start := p.expect(tokOpen).span.Start
	override, attrs := p.accept(tokBang), p.attributes()
	open := finish(p, start, &ast.OpenDescription{Override: override, Module: p.modulePath()})
	p.expect(tokIn)
	return open, attrs
}

func (p *parser) simpleClass() ast.ClassExpr {
	start, opener := p.start(), p.tok
	switch {
	case p.at(tokObject):
		head := p.plainKeyword()
		return finish(p, start, prependAttributes(p, head.attrs, &ast.StructureClass{Body: p.classStructure(opener)}))
	case p.accept(tokLParen):
		class := p.classExpr()
		if !p.accept(tokColon) {
			p.close(tokRParen, opener)
			return class
		}
		class = &ast.ConstraintClass{Class: class, Type: p.classType()}
		p.close(tokRParen, opener)
		return finish(p, start, class)
	}
	return finish(p, start, &ast.ConstrClass{Args: bracketed(p, p.typeExpr), Name: p.lowerPath()})
}

// classStructure parses what follows "object", including the "end".
func (p *parser) classStructure(opener token) *ast.ClassStructure {
	defer p.leave(p.nest())
	structure := &ast.ClassStructure{Self: &ast.AnyPattern{Node: nodeAt(opener.span)}}
	if p.at(tokLParen) {
		structure.Self = p.parenthesisedPattern()
	}
	start := p.start()
	for field := p.classField(); field != nil; field = p.classField() {
		structure.Fields = append(structure.Fields, field)
	}
	p.endItems(start)
	p.close(tokEnd, opener)
	return structure
}

// classField returns nil if no field comes next.
func (p *parser) classField() ast.ClassField {
	switch p.tok.kind {
	case tokInherit:
		head, override := p.overridingKeyword()
		field := &ast.InheritField{Override: override, Class: p.classExpr()}
		if p.accept(tokAs) {
			field.As = p.lowerName()
		}
		return finishItem(p, head, field)
	case tokVal:
		head, override := p.overridingKeyword()
		return finishItem(p, head, p.valField(override))
	case tokMethod:
		head, override := p.overridingKeyword()
		return finishItem(p, head, p.methodField(override))
	case tokConstraint:
		head, equation := p.plainKeyword(), p.typeEquation()
		return finishItem(p, head, &ast.ConstraintField{Left: equation.Left, Right: equation.Right})
	case tokInitializer:
		head := p.plainKeyword()
		return finishItem(p, head, &ast.InitializerField{Expr: p.sequence()})
	case tokLBracketAtAtAt:
		return p.attributeItem()
	case tokLBracketPercentPercent, tokQuotedItem:
		return p.extensionItem()
	}
	return nil
}

// overridingKeyword consumes a keyword, its optional "!" and its attributes.
func (p *parser) overridingKeyword() (head itemHead, override bool) {
	head.start = p.next().span.Start
	override = p.accept(tokBang)
	head.attrs = p.attributes()
	return head, override
}

// memberFlags parses "virtual" and another flag, in either order.
func (p *parser) memberFlags(flag tokenKind, override bool) (flagged, virtual bool) {
	flagged = p.accept(flag)
	if override && p.at(tokVirtual) {
		diag.Failf(p.tok.span, "Syntax error: a virtual member cannot override another")
	}
	virtual = p.accept(tokVirtual)
	return flagged || p.accept(flag), virtual
}

func (p *parser) valField(override bool) *ast.ValField {
	mutable, virtual := p.memberFlags(tokMutable, override)
	field := &ast.ValField{Name: p.lowerName(), Mutable: mutable, Override: override}
	if virtual {
		p.expect(tokColon)
		field.Virtual = p.typeExpr()
		return field
	}
	constraint := p.typeConstraint()
	p.expect(tokEqual)
	value := p.sequence()
	field.Expr = constrain(p.spanFrom(field.Name.Span.Start), value, constraint)
	return field
}

func (p *parser) methodField(override bool) *ast.MethodField {
	private, virtual := p.memberFlags(tokPrivate, override)
	field := &ast.MethodField{Name: p.lowerName(), Private: private, Override: override}
	if virtual {
		p.expect(tokColon)
		field.Virtual = p.polyType(p.typeExpr)
		return field
	}
	poly := &ast.PolyExpr{}
	switch {
	case !p.accept(tokColon):
		poly.Body = p.functionBinding()
	case p.at(tokType):
		poly = p.scopedMethodType()
	default:
		poly.Type = p.polyType(p.typeExpr)
		p.expect(tokEqual)
		poly.Body = p.sequence()
	}
	field.Expr = finish(p, poly.Body.Loc().Start, poly)
	return field
}

// scopedMethodType expands "type a. t = e" to "'a. t' = fun (type a) -> (e : t)",
// where t' is t parsed again with a read as 'a.
func (p *parser) scopedMethodType() *ast.PolyExpr {
	start, first := p.start(), p.index
	names, scoped := p.scopedType()
	quantified := scoped
	if p.typeVariables == nil { // otherwise this is in an attribute's payload, where parsing twice would compound
		p.seek(first)
		p.typeVariables = nameSet(names)
		_, quantified = p.scopedType()
		p.typeVariables = nil
	}
	poly := &ast.PolyExpr{Type: finish(p, start, &ast.PolyType{Vars: names, Body: quantified})}
	p.expect(tokEqual)
	poly.Body = finish(p, start, &ast.ConstraintExpr{Expr: p.sequence(), Type: scoped})
	for _, name := range slices.Backward(names) {
		poly.Body = finish(p, start, &ast.NewTypeExpr{Name: name, Body: poly.Body})
	}
	return poly
}
