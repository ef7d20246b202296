package syntax

import "caravan/compiler/ast"

func (p *parser) functorParam() ast.FunctorParam {
	opener := p.expect(tokLParen)
	var param ast.FunctorParam
	if !p.at(tokRParen) {
		param.Name = p.moduleBinder()
		p.expect(tokColon)
		param.Type = p.moduleType()
	}
	p.close(tokRParen, opener)
	param.Span = p.spanFrom(opener.span.Start)
	return param
}

// moduleBindingBody parses "(X : S) ... [: T] = M".
func (p *parser) moduleBindingBody() ast.ModuleExpr {
	defer p.leave(p.nest())
	start := p.start()
	if p.at(tokLParen) {
		return finish(p, start, &ast.FunctorModule{Param: p.functorParam(), Body: p.moduleBindingBody()})
	}
	if p.accept(tokColon) {
		constraint := p.moduleType()
		p.expect(tokEqual)
		return finish(p, start, &ast.ConstraintModule{Module: p.moduleExpr(), Type: constraint})
	}
	p.expect(tokEqual)
	return p.moduleExpr()
}

// moduleDeclBody parses "(X : S) ... : T".
func (p *parser) moduleDeclBody() ast.ModuleType { return p.functorType(tokColon) }

// functorType parses any number of functor parameters, the separator, and the result.
func (p *parser) functorType(separator tokenKind) ast.ModuleType {
	defer p.leave(p.nest())
	if start := p.start(); p.at(tokLParen) {
		return finish(p, start, &ast.FunctorModuleType{Param: p.functorParam(), Result: p.functorType(separator)})
	}
	p.expect(separator)
	return p.moduleType()
}

// functorExpr parses "(X : S) ... -> M".
func (p *parser) functorExpr() ast.ModuleExpr {
	defer p.leave(p.nest())
	start := p.start()
	functor := &ast.FunctorModule{Param: p.functorParam()}
	if p.accept(tokArrow) {
		functor.Body = p.moduleExpr()
	} else {
		functor.Body = p.functorExpr()
	}
	return finish(p, start, functor)
}

func (p *parser) moduleExpr() ast.ModuleExpr {
	defer p.leave(p.nest())
	start := p.start()
	module := annotate(p, p.atomicModule())
	for ; p.at(tokLParen); p.nest() {
		application := &ast.ApplyModule{Functor: module}
		if p.peek(1) == tokRParen {
			p.next()
			p.next()
		} else {
			application.Arg = p.parenthesisedModule()
		}
		module = annotate(p, finish(p, start, application))
	}
	return module
}

func (p *parser) atomicModule() ast.ModuleExpr {
	start := p.start()
	switch opener := p.tok; opener.kind {
	case tokUpper:
		return finish(p, start, &ast.IdentModule{Name: p.modulePath()})
	case tokStruct:
		head := p.plainKeyword()
		module := &ast.StructModule{Items: p.structure()}
		p.close(tokEnd, opener)
		return finish(p, start, prependAttributes(p, head.attrs, module))
	case tokFunctor:
		head := p.plainKeyword()
		return finish(p, start, prependAttributes(p, head.attrs, p.functorExpr()))
	case tokLParen:
		return p.parenthesisedModule()
	case tokLBracketPercent, tokQuotedExtension:
		return finish(p, start, &ast.ExtensionModule{Extension: p.extension()})
	}
	p.failExpecting("a module")
	return nil
}

func (p *parser) parenthesisedModule() ast.ModuleExpr {
	opener := p.next()
	var module ast.ModuleExpr
	if p.at(tokVal) {
		head := p.plainKeyword()
		module = prependAttributes(p, head.attrs, &ast.UnpackModule{Expr: p.packedExpr()})
	} else if module = p.moduleExpr(); p.accept(tokColon) {
		module = &ast.ConstraintModule{Module: module, Type: p.moduleType()}
	} else {
		p.close(tokRParen, opener)
		return module
	}
	p.close(tokRParen, opener)
	return finish(p, opener.span.Start, module)
}

// packedExpr parses the "e [: S] [:> T]" of (val ...).
func (p *parser) packedExpr() ast.Expr {
	start := p.start()
	e := p.expr()
	constraint := p.constraintOf(p.packageType)
	return constrain(p.spanFrom(start), e, constraint)
}

func (p *parser) moduleType() ast.ModuleType { return p.moduleTypeUpTo(true) }

// moduleTypeUpTo parses a module type, which stops before "with" unless constrainable.
func (p *parser) moduleTypeUpTo(constrainable bool) ast.ModuleType {
	defer p.leave(p.nest())
	start := p.start()
	moduleType := annotate(p, p.atomicModuleType())
	for ; constrainable && p.accept(tokWith); p.nest() {
		with := &ast.WithModuleType{Type: moduleType, Constraints: separated(p, tokAnd, p.withConstraint)}
		moduleType = annotate(p, finish(p, start, with))
	}
	if p.accept(tokArrow) {
		param := ast.FunctorParam{Span: moduleType.Loc(), Type: moduleType}
		return finish(p, start, &ast.FunctorModuleType{Param: param, Result: p.moduleType()})
	}
	return moduleType
}

func (p *parser) atomicModuleType() ast.ModuleType {
	start := p.start()
	switch opener := p.tok; opener.kind {
	case tokUpper, tokLower:
		return finish(p, start, &ast.IdentModuleType{Name: p.moduleTypePath()})
	case tokSig:
		head := p.plainKeyword()
		moduleType := &ast.SigModuleType{Items: p.signature()}
		p.close(tokEnd, opener)
		return finish(p, start, prependAttributes(p, head.attrs, moduleType))
	case tokFunctor:
		head := p.plainKeyword()
		if !p.at(tokLParen) {
			p.failExpecting("'('")
		}
		return finish(p, start, prependAttributes(p, head.attrs, p.functorType(tokArrow)))
	case tokModule:
		p.next()
		p.expect(tokType)
		p.expect(tokOf)
		attrs := p.attributes()
		return finish(p, start, prependAttributes(p, attrs, &ast.TypeOfModuleType{Module: p.moduleExpr()}))
	case tokLParen:
		if p.peek(1) == tokRParen || p.peek(2) == tokColon {
			return p.functorType(tokArrow)
		}
		p.next()
		moduleType := p.moduleType()
		p.close(tokRParen, opener)
		return moduleType
	case tokLBracketPercent, tokQuotedExtension:
		return finish(p, start, &ast.ExtensionModuleType{Extension: p.extension()})
	}
	p.failExpecting("a module type")
	return nil
}

func (p *parser) withConstraint() *ast.WithConstraint {
	start := p.start()
	constraint := &ast.WithConstraint{}
	named := func(name *ast.LongIdent) {
		constraint.Name = name
		if constraint.Destructive = p.accept(tokColonEqual); !constraint.Destructive {
			p.expect(tokEqual)
		}
	}
	switch {
	case p.accept(tokType):
		decl := &ast.TypeDecl{Params: p.typeParams()}
		named(p.lowerPath())
		decl.Name = lastName(constraint.Name)
		decl.Private = !constraint.Destructive && p.accept(tokPrivate)
		decl.Manifest = p.aliasType()
		if !constraint.Destructive {
			decl.Constraints = p.typeEquations()
		}
		constraint.Type = finish(p, start, decl)
	case !p.accept(tokModule):
		p.failExpecting("'type' or 'module'")
	case p.accept(tokType):
		named(p.moduleTypePath())
		// An arrow binds tighter than ":=" but looser than "=".
		if constraint.Destructive {
			constraint.ModuleType = p.moduleTypeUpTo(false)
		} else {
			constraint.ModuleType = annotate(p, p.atomicModuleType())
		}
	default:
		named(p.modulePath())
		constraint.Module = p.appliedPath()
	}
	constraint.Span = p.spanFrom(start)
	return constraint
}
