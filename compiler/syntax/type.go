package syntax

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
)

var typeStarters = setOf(tokLower, tokUpper, tokQuote, tokUnderscore, tokHash, tokLParen, tokLess, tokLBracket,
	tokLBracketLess, tokLBracketGreater, tokLBracketPercent, tokQuotedExtension, tokQuestion, tokOptLabel)

// typeExpr parses a type with its attributes.
func (p *parser) typeExpr() ast.Type { return annotate(p, p.aliasType()) }

// aliasType parses a type and leaves any attributes for the enclosing construct.
func (p *parser) aliasType() ast.Type {
	defer p.leave(p.nest())
	start := p.start()
	typ := p.arrowType()
	for ; p.accept(tokAs); p.nest() {
		typ = finish(p, start, &ast.AliasType{Type: typ, Name: p.typeVariable()})
	}
	return typ
}

func (p *parser) typeVariable() ast.Name {
	start := p.expect(tokQuote).span.Start
	return ast.Name{Text: p.anyName().Text, Span: p.spanFrom(start)}
}

// atTypeQuantifier reports whether "'a 'b." starts distance tokens ahead.
func (p *parser) atTypeQuantifier(distance int) bool {
	end := distance
	for p.peek(end) == tokQuote {
		end += 2
	}
	return end > distance && p.peek(end) == tokDot
}

// typeQuantifier parses "'a 'b." if it comes next.
func (p *parser) typeQuantifier() []ast.Name {
	if !p.atTypeQuantifier(0) {
		return nil
	}
	var variables []ast.Name
	for !p.accept(tokDot) {
		variables = append(variables, p.typeVariable())
	}
	return variables
}

// polyType parses an optional quantifier and then a type, using body.
func (p *parser) polyType(body func() ast.Type) ast.Type {
	start := p.start()
	if variables := p.typeQuantifier(); variables != nil {
		return finish(p, start, &ast.PolyType{Vars: variables, Body: body()})
	}
	return body()
}

func (p *parser) arrowLabel() ast.ArgLabel {
	switch {
	case p.at(tokOptLabel):
		return ast.ArgLabel{Kind: ast.Optional, Name: p.name().Text}
	case p.at(tokQuestion), p.at(tokLower) && p.peek(1) == tokColon:
		label := ast.ArgLabel{Kind: labelKind(p.tok.kind)}
		p.accept(tokQuestion)
		label.Name = p.lowerName().Text
		p.expect(tokColon)
		return label
	}
	return ast.ArgLabel{}
}

func (p *parser) arrowType() ast.Type {
	start := p.start()
	label := p.arrowLabel()
	param := p.tupleType()
	if label.Kind == ast.NoLabel && !p.at(tokArrow) {
		return param
	}
	p.lexed.docs.mark(member, p.spanFrom(start))
	p.expect(tokArrow)
	defer p.leave(p.lengthen())
	return finish(p, start, &ast.ArrowType{Label: label, Param: param, Result: p.arrowType()})
}

func (p *parser) tupleType() ast.Type {
	start := p.start()
	first := p.appliedType()
	if !p.at(tokStar) {
		return first
	}
	return finish(p, start, &ast.TupleType{Elems: separatedAfter(p, first, tokStar, p.appliedType)})
}

func (p *parser) atTypeConstructor() bool { return p.at(tokLower) || p.at(tokUpper) || p.at(tokHash) }

// appliedType parses an atomic type and the constructors applied to it, as in int list array.
func (p *parser) appliedType() ast.Type {
	start, depth := p.start(), p.depth
	typ := p.atomicType()
	for ; p.atTypeConstructor(); p.nest() {
		typ = p.typeConstructor(start, []ast.Type{typ})
	}
	p.leave(depth)
	return typ
}

func (p *parser) typeConstructor(start source.Pos, args []ast.Type) ast.Type {
	if p.accept(tokHash) {
		return finish(p, start, &ast.HashType{Name: p.typePath(), Args: args})
	}
	return finish(p, start, &ast.ConstrType{Name: p.typePath(), Args: args})
}

func (p *parser) atomicType() ast.Type {
	start := p.start()
	switch p.tok.kind {
	case tokQuote:
		return finish(p, start, &ast.VarType{Name: p.typeVariable().Text})
	case tokUnderscore:
		return &ast.AnyType{Node: nodeAt(p.next().span)}
	case tokLower, tokHash:
		if p.typeVariables[p.text(p.tok)] {
			return finish(p, start, &ast.VarType{Name: p.name().Text})
		}
		return p.typeConstructor(start, nil)
	case tokUpper:
		path := p.appliedPath()
		p.expect(tokDot)
		if p.at(tokLParen) || p.at(tokLBracket) || p.at(tokLBracketLess) || p.at(tokLBracketGreater) {
			return finish(p, start, &ast.OpenType{Module: path, Type: p.atomicType()})
		}
		return finish(p, start, &ast.ConstrType{Name: qualify(path, p.lowerName())})
	case tokLParen:
		return p.parenthesisedType()
	case tokLess:
		return p.objectType()
	case tokLBracket, tokLBracketLess, tokLBracketGreater:
		return p.variantType()
	case tokLBracketPercent, tokQuotedExtension:
		return finish(p, start, &ast.ExtensionType{Extension: p.extension()})
	}
	p.failExpecting("a type")
	return nil
}

func (p *parser) parenthesisedType() ast.Type {
	opener := p.next()
	start := opener.span.Start
	if p.at(tokModule) {
		head := p.keyword()
		typ := prependAttributes(p, head.attrs, p.packageType())
		p.close(tokRParen, opener)
		if head.extension != nil {
			payload := ast.Payload{Kind: ast.TypePayload, Type: typ}
			typ = &ast.ExtensionType{Extension: &ast.Extension{Name: *head.extension, Payload: payload}}
		}
		return finish(p, start, typ)
	}
	args := separated(p, tokComma, p.typeExpr)
	p.close(tokRParen, opener)
	if len(args) == 1 {
		return args[0]
	}
	if !p.atTypeConstructor() {
		diag.Fail(p.expecting("a type constructor").WithHint("A tuple type is written with '*', as in int * string."))
	}
	return p.typeConstructor(start, args)
}

// packageType parses "S with type t = u and ...".
func (p *parser) packageType() ast.Type {
	moduleType := p.moduleType()
	pack := &ast.PackageType{Node: *moduleType.Base()}
	if with, ok := moduleType.(*ast.WithModuleType); ok {
		moduleType = with.Type
		for _, constraint := range with.Constraints {
			pack.Constraints = append(pack.Constraints, packageConstraint(constraint))
		}
	}
	name, ok := moduleType.(*ast.IdentModuleType)
	if !ok {
		diag.Failf(moduleType.Loc(), "Syntax error: the type of a first-class module is a module type's name, with 'with type' constraints at most")
	}
	pack.Name = name.Name
	return pack
}

func packageConstraint(constraint *ast.WithConstraint) ast.PackageConstraint {
	var problem string
	switch decl := constraint.Type; {
	case decl == nil || constraint.Destructive:
		problem = "must have the form 'type t = ...'"
	case decl.Params != nil:
		problem = "cannot be on a type with parameters"
	case decl.Constraints != nil:
		problem = "cannot have a 'constraint' clause"
	case decl.Private:
		problem = "cannot be private"
	}
	if problem != "" {
		diag.Failf(constraint.Span, "Syntax error: a constraint in the type of a first-class module %s", problem)
	}
	return ast.PackageConstraint{Name: constraint.Name, Type: constraint.Type.Manifest}
}

func (p *parser) objectType() ast.Type {
	defer p.leave(p.nest())
	opener := p.next()
	object := &ast.ObjectType{}
	for more := true; more && !p.at(tokGreater); {
		if object.Open = p.accept(tokDotDot); object.Open {
			break
		}
		start, field := p.start(), &ast.ObjectField{}
		if p.at(tokLower) && p.peek(1) == tokColon {
			field.Name = p.name()
			field.Type, more = p.fieldType(start, field)
		} else {
			field.Type = p.appliedType()
			more = p.accept(tokSemi)
		}
		object.Fields = append(object.Fields, finish(p, start, field))
	}
	p.close(tokGreater, opener)
	return finish(p, opener.span.Start, object)
}

// fieldType parses ": t" and the semicolon after it, if any. Attributes on either side of that go to field.
func (p *parser) fieldType(start source.Pos, field ast.Syntax) (typ ast.Type, semicolon bool) {
	p.expect(tokColon)
	typ = p.polyType(p.aliasType)
	finishMember(p, start, field)
	semicolon = p.accept(tokSemi)
	finishMember(p, start, field)
	return typ, semicolon
}

func (p *parser) variantType() ast.Type {
	opener := p.next()
	variant := &ast.VariantType{Open: opener.kind == tokLBracketGreater, UpperBound: opener.kind == tokLBracketLess}
	if !variant.Open || !p.at(tokRBracket) {
		leadingBar := p.accept(tokBar)
		variant.Fields = separated(p, tokBar, p.rowField)
		if opener.kind == tokLBracket && !leadingBar && len(variant.Fields) == 1 && variant.Fields[0].Inherit != nil {
			p.failExpecting("'|'")
		}
	}
	if variant.UpperBound && p.accept(tokGreater) {
		for variant.Present == nil || p.at(tokBackquote) {
			variant.Present = append(variant.Present, p.variantTag().Text)
		}
	}
	p.close(tokRBracket, opener)
	return finish(p, opener.span.Start, variant)
}

func (p *parser) rowField() *ast.RowField {
	start := p.start()
	if !p.at(tokBackquote) {
		return finish(p, start, &ast.RowField{Inherit: p.typeExpr()})
	}
	field := &ast.RowField{Tag: p.variantTag(), Constant: true}
	if p.accept(tokOf) {
		field.Constant = p.accept(tokAmper)
		field.Args = separated(p, tokAmper, p.aliasType)
	}
	return finishMember(p, start, field)
}
