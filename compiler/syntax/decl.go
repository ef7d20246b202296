package syntax

import (
	"slices"
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
)

// typeItem parses a type definition, extension or (in a signature) substitution.
func (p *parser) typeItem(head itemHead, inSignature bool) ast.Syntax {
	nonrecToken := p.tok
	nonrec := p.accept(tokNonrec)
	afterKeyword := p.index
	params := p.typeParams()
	name := p.typePath()
	extends, substitutes := p.at(tokPlusEqual) || !name.IsSimple(), inSignature && p.at(tokColonEqual)
	if nonrec && (extends || substitutes) {
		diag.Failf(nonrecToken.span, "Syntax error: 'nonrec' is not allowed here")
	}
	if extends {
		return finishItem(p, head, p.typeExtension(params, name, !inSignature))
	}
	p.seek(afterKeyword)
	decls := clauses(p, head, func(clause itemHead) *ast.TypeDecl { return finishItem(p, clause, p.typeDecl(substitutes)) })
	if substitutes {
		return finish(p, head.start, &ast.TypeSubstItem{Decls: decls})
	}
	return finish(p, head.start, &ast.TypeItem{NonRec: nonrec, Decls: decls})
}

func (p *parser) typeParams() []ast.TypeParam {
	switch opener := p.tok; opener.kind {
	case tokLParen:
		p.next()
		params := separated(p, tokComma, p.typeParam)
		p.close(tokRParen, opener)
		return params
	case tokQuote, tokUnderscore, tokPlus, tokMinus, tokBang, tokAddOp, tokPrefixOp:
		return []ast.TypeParam{p.typeParam()}
	}
	return nil
}

func (p *parser) typeParam() ast.TypeParam {
	start := p.start()
	marks := ""
	for operatorTokens[p.tok.kind] && len(marks) < 2 {
		marks += p.name().Text
	}
	if !slices.Contains([]string{"", "+", "-", "!", "+!", "-!", "!+", "!-"}, marks) {
		diag.Failf(p.spanFrom(start), "Syntax error: expected a variance annotation: '+', '-' or '!'")
	}
	param := ast.TypeParam{Injective: strings.Contains(marks, "!")}
	switch strings.Trim(marks, "!") {
	case "+":
		param.Variance = ast.Covariant
	case "-":
		param.Variance = ast.Contravariant
	}
	if !p.at(tokQuote) && !p.at(tokUnderscore) {
		p.failExpecting("a type variable")
	}
	param.Type = p.atomicType()
	return param
}

func (p *parser) typeDecl(substitutes bool) *ast.TypeDecl {
	decl := &ast.TypeDecl{Params: p.typeParams(), Name: p.lowerName()}
	if substitutes {
		p.expect(tokColonEqual)
	}
	if substitutes || p.accept(tokEqual) {
		p.typeDefinition(decl)
	}
	decl.Constraints = p.typeEquations()
	return decl
}

// typeDefinition parses what follows the "=" of a type declaration.
func (p *parser) typeDefinition(decl *ast.TypeDecl) {
	decl.Private = p.accept(tokPrivate)
	if typeStarters[p.tok.kind] && !p.atConstructorDecl() {
		decl.Manifest = p.typeExpr()
		if decl.Private || !p.accept(tokEqual) {
			return
		}
		decl.Private = p.accept(tokPrivate)
	}
	switch {
	case p.accept(tokDotDot):
		decl.Kind = ast.OpenKind
	case p.at(tokLBrace):
		decl.Kind, decl.Labels = ast.RecordKind, p.labelDecls()
	case p.at(tokBar) || p.atConstructorDecl():
		decl.Kind = ast.VariantKind
		if p.at(tokBar) && !constructorStarters[p.peek(1)] {
			p.next()
			return
		}
		decl.Constructors = barSeparated(p, func(start source.Pos) *ast.ConstructorDecl {
			constructor := &ast.ConstructorDecl{Name: p.constructorName()}
			p.constructorSignature(constructor)
			return finishMember(p, start, constructor)
		})
	default:
		p.failExpecting("a type, a record or constructors")
	}
}

var constructorStarters = setOf(tokUpper, tokLParen, tokLBracket, tokTrue, tokFalse)

func (p *parser) atConstructorDecl() bool {
	return p.at(tokUpper) && p.peek(1) != tokDot && p.peek(1) != tokLParen || p.symbolicConstructorLength() > 0
}

// barSeparated parses "[|] A | B". Each item starts at its bar.
func barSeparated[T any](p *parser, item func(start source.Pos) T) []T {
	var items []T
	for items == nil || p.at(tokBar) {
		start := p.start()
		p.accept(tokBar)
		items = append(items, item(start))
	}
	return items
}

func (p *parser) typeEquations() []ast.TypeEquation {
	var equations []ast.TypeEquation
	for p.accept(tokConstraint) {
		equations = append(equations, p.typeEquation())
	}
	return equations
}

func (p *parser) typeEquation() ast.TypeEquation {
	start := p.start()
	left := p.typeExpr()
	p.expect(tokEqual)
	right := p.typeExpr()
	return ast.TypeEquation{Span: p.spanFrom(start), Left: left, Right: right}
}

func (p *parser) labelDecls() []*ast.LabelDecl {
	opener := p.next()
	var labels []*ast.LabelDecl
	for more := true; more && (labels == nil || !p.at(tokRBrace) && !p.at(tokEOF)); {
		start := p.start()
		label := &ast.LabelDecl{Mutable: p.accept(tokMutable), Name: p.lowerName()}
		label.Type, more = p.fieldType(start, label)
		labels = append(labels, label)
	}
	p.close(tokRBrace, opener)
	return labels
}

// constructorSignature parses the "of ..." or ": ..." that may follow a constructor's name.
func (p *parser) constructorSignature(constructor *ast.ConstructorDecl) {
	generalised := p.accept(tokColon)
	if generalised {
		constructor.Vars = p.typeQuantifier()
	} else if !p.accept(tokOf) {
		return
	}
	if p.at(tokLBrace) {
		constructor.Record = p.labelDecls()
	} else {
		constructor.Args = separated(p, tokStar, p.appliedType)
	}
	switch {
	case !generalised:
	case len(constructor.Args) == 1 && !p.at(tokArrow):
		constructor.Result, constructor.Args = constructor.Args[0], nil
	default:
		p.expect(tokArrow)
		constructor.Result = p.appliedType()
	}
	if p.at(tokArrow) {
		diag.Fail(p.expecting("the end of the constructor").WithHint("A function type needs parentheses here."))
	}
}

func (p *parser) extensionConstructor(start source.Pos, rebindable bool) *ast.ExtensionConstructor {
	constructor := &ast.ExtensionConstructor{}
	constructor.Name = p.constructorName()
	if rebindable && p.accept(tokEqual) {
		constructor.Rebind = p.constructorPath()
	} else {
		p.constructorSignature(&constructor.ConstructorDecl)
	}
	return finish(p, start, annotate(p, constructor))
}

func (p *parser) typeExtension(params []ast.TypeParam, name *ast.LongIdent, rebindable bool) *ast.TypeExtension {
	p.expect(tokPlusEqual)
	extension := &ast.TypeExtension{Name: name, Params: params, Private: p.accept(tokPrivate)}
	extension.Constructors = barSeparated(p, func(start source.Pos) *ast.ExtensionConstructor {
		return finishMember(p, start, p.extensionConstructor(start, rebindable))
	})
	return extension
}

func (p *parser) exceptionDecl(head itemHead, rebindable bool) *ast.ExceptionDecl {
	constructor := prependAttributes(p, head.attrs, p.extensionConstructor(head.start, rebindable))
	return finishItem(p, itemHead{start: head.start}, &ast.ExceptionDecl{Constructor: constructor})
}

// valueDecl parses the rest of a val or external declaration.
func (p *parser) valueDecl(head itemHead, external bool) *ast.ValueDecl {
	decl := &ast.ValueDecl{Name: p.valueName()}
	p.expect(tokColon)
	decl.Type = p.polyType(p.typeExpr)
	if external {
		p.expect(tokEqual)
		if !p.at(tokString) {
			p.failExpecting("the primitive's name as a string")
		}
		for p.at(tokString) {
			decl.Primitive = append(decl.Primitive, p.name().Text)
		}
	}
	return finishItem(p, head, decl)
}
