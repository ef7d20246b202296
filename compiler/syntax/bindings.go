package syntax

import (
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
)

var parameterStarters = simplePatternStarters.with(tokLabel, tokOptLabel, tokTilde, tokQuestion)

// atLocalDefinition reports whether let open, let module or let exception comes next.
func (p *parser) atLocalDefinition() bool {
	second := p.peek(1)
	return p.at(tokLet) && (second == tokOpen || second == tokModule || second == tokException)
}

func (p *parser) letExpr() ast.Expr {
	opener := p.tok
	if !p.atLocalDefinition() {
		head := p.keyword()
		rec, bindings := p.letBindings(head)
		return p.letIn(opener, head, rec, bindings)
	}
	p.next()
	keyword := p.next()
	override := keyword.kind == tokOpen && p.accept(tokBang)
	head := p.headFrom(opener.span.Start)
	switch keyword.kind {
	case tokOpen:
		open := finish(p, keyword.span.Start, &ast.OpenDecl{Override: override, Module: p.moduleExpr()})
		return p.finishExpr(head, &ast.OpenExpr{Open: open, Body: p.letBody(opener)})
	case tokModule:
		return p.finishExpr(head, &ast.LetModuleExpr{Name: p.moduleBinder(), Module: p.moduleBindingBody(), Body: p.letBody(opener)})
	}
	constructor := p.extensionConstructor(p.start(), false)
	return p.finishExpr(head, &ast.LetExceptionExpr{Constructor: constructor, Body: p.letBody(opener)})
}

// letIn parses the rest of a let expression, after its bindings.
func (p *parser) letIn(opener token, head itemHead, rec bool, bindings []*ast.ValueBinding) ast.Expr {
	head.attrs = nil // they belong to the first binding
	return p.finishExpr(head, &ast.LetExpr{Rec: rec, Bindings: bindings, Body: p.letBody(opener)})
}

func (p *parser) letBody(opener token) ast.Expr {
	if !p.accept(tokIn) {
		failure := p.expecting("'in'").WithNote(opener.span, "This '%s' is inside an expression, so it needs an 'in'", p.text(opener))
		if p.precededBySemicolon(opener) {
			failure = failure.WithHint("If this is meant as a new definition, remove the ';' that comes before it.")
		}
		diag.Fail(failure)
	}
	return p.chainedSequence()
}

func (p *parser) precededBySemicolon(tok token) bool {
	index := slices.Index(p.lexed.tokens, tok)
	return index > 0 && p.lexed.tokens[index-1].kind == tokSemi
}

func (p *parser) letBindings(head itemHead) (rec bool, bindings []*ast.ValueBinding) {
	rec = p.accept(tokRec)
	return rec, clauses(p, head, func(clause itemHead) *ast.ValueBinding {
		return finishClause(p, clause, p.valueBinding(head.extension != nil))
	})
}

// boundName parses the name in "let f x = ..." or "let x : t = ...". If the binding has a
// larger pattern, it consumes nothing.
func (p *parser) boundName() (ast.Name, bool) {
	if !p.at(tokLower) && !p.atOperatorName() {
		return ast.Name{}, false
	}
	index := p.index
	name := p.valueName()
	if patternPrecedence[p.tok.kind] != precNone {
		p.seek(index)
		return ast.Name{}, false
	}
	return name, true
}

func (p *parser) valueBinding(punnable bool) *ast.ValueBinding {
	binding := &ast.ValueBinding{}
	name, named := p.boundName()
	switch {
	case !named:
		binding.Pattern = p.bindingPattern()
		if p.accept(tokColon) {
			binding.Constraint = &ast.ValueConstraint{Type: p.typeExpr()}
		}
	case parameterStarters[p.tok.kind]:
		return &ast.ValueBinding{Pattern: varPattern(name), Expr: p.functionBinding()}
	default:
		binding.Pattern, binding.Constraint = varPattern(name), p.valueConstraint()
		if punnable && binding.Constraint == nil && !p.at(tokEqual) {
			binding.Expr = identExpr(name)
			return binding
		}
	}
	p.expect(tokEqual)
	binding.Expr = p.sequence()
	return binding
}

// bindingPattern parses the pattern of a let, which may have an annotation only if it is simple.
func (p *parser) bindingPattern() ast.Pattern {
	if p.at(tokException) || p.at(tokEffect) {
		p.failExpecting("a pattern")
	}
	defer p.leave(p.nest())
	start := p.start()
	pattern, simple := p.appliedPattern()
	if simple && p.at(tokColon) {
		return pattern
	}
	if pattern = p.infixPatternAfter(start, pattern, precAlias); p.at(tokColon) {
		diag.Fail(p.expecting("'='").WithHint("Put the pattern in parentheses to give it a type."))
	}
	return pattern
}

func (p *parser) valueConstraint() *ast.ValueConstraint {
	if p.at(tokColon) && p.peek(1) == tokType {
		p.next()
		names, typ := p.scopedType()
		return &ast.ValueConstraint{LocallyAbstract: names, Type: typ}
	}
	if p.at(tokColon) && p.atTypeQuantifier(1) {
		p.next()
		return &ast.ValueConstraint{Type: p.polyType(p.typeExpr)}
	}
	if constraint := p.typeConstraint(); constraint != nil {
		return &ast.ValueConstraint{Type: constraint.Type, CoerceTo: constraint.CoerceTo}
	}
	return nil
}

// scopedType parses "type a b. t".
func (p *parser) scopedType() ([]ast.Name, ast.Type) {
	p.expect(tokType)
	names := p.lowerNames()
	p.expect(tokDot)
	first := p.index
	typ := p.typeExpr()
	reserved := nameSet(names)
	for i, tok := range p.lexed.tokens[first:p.index] {
		if variable := p.lexed.tokens[first+i+1]; tok.kind == tokQuote && reserved[p.text(variable)] {
			diag.Failf(tok.span.To(variable.span), "The variable '%s cannot be used in an annotation that binds the type %[1]s.", p.text(variable))
		}
	}
	return names, typ
}

func nameSet(names []ast.Name) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name.Text] = true
	}
	return set
}

// functionBinding parses "params [: t] = body", or just "= body".
func (p *parser) functionBinding() ast.Expr {
	if !parameterStarters[p.tok.kind] {
		p.expect(tokEqual)
		return p.sequence()
	}
	start := p.start()
	function := &ast.FunctionExpr{Params: p.parameters(), Constraint: p.typeConstraint()}
	p.expect(tokEqual)
	return p.functionBody(start, function)
}

func (p *parser) funExpr() ast.Expr {
	head := p.keyword()
	function := &ast.FunctionExpr{Params: p.parameters()}
	if p.accept(tokColon) {
		function.Constraint = &ast.TypeConstraint{Type: p.appliedType()}
	}
	p.expect(tokArrow)
	return p.finishExpr(head, p.functionBody(head.start, function))
}

// functionBody completes function. A directly following "function" adds to its arity.
func (p *parser) functionBody(start source.Pos, function *ast.FunctionExpr) ast.Expr {
	if p.at(tokFunction) && p.peek(1) != tokPercent {
		head := p.plainKeyword()
		function.Cases = finish(p, head.start, prependAttributes(p, head.attrs, &ast.FunctionCases{Cases: p.cases()}))
		return finish(p, start, function)
	}
	function.Body = p.sequence()
	if slices.ContainsFunc(function.Params, func(param *ast.FunctionParam) bool { return param.Pattern != nil }) {
		return finish(p, start, function)
	}
	e := constrain(function.Body.Loc(), function.Body, function.Constraint)
	for _, param := range slices.Backward(function.Params) {
		e = finish(p, param.Span.Start, &ast.NewTypeExpr{Name: param.NewType, Body: e})
	}
	return e
}

// parameters parses one or more parameters, including (type a b).
func (p *parser) parameters() []*ast.FunctionParam {
	defer p.leave(p.depth)
	var params []*ast.FunctionParam
	for ; params == nil || parameterStarters[p.tok.kind]; p.lengthen() {
		if !p.at(tokLParen) || p.peek(1) != tokType {
			params = append(params, p.parameter())
			continue
		}
		start := p.start()
		for _, name := range p.newTypes() {
			params = append(params, &ast.FunctionParam{Span: p.spanFrom(start), NewType: name})
		}
	}
	return params
}

// newTypes parses (type a b).
func (p *parser) newTypes() []ast.Name {
	opener := p.next()
	p.next()
	names := p.lowerNames()
	p.close(tokRParen, opener)
	return names
}

func (p *parser) parameter() *ast.FunctionParam {
	start := p.start()
	param := &ast.FunctionParam{}
	switch kind := p.tok.kind; kind {
	case tokTilde, tokQuestion:
		p.next()
		opener := p.tok
		parenthesised := p.accept(tokLParen)
		name := p.lowerName()
		param.Label, param.Pattern = ast.ArgLabel{Kind: labelKind(kind), Name: name.Text}, varPattern(name)
		if parenthesised {
			p.closeParameter(param, opener)
		}
	case tokOptLabel:
		param.Label = ast.ArgLabel{Kind: ast.Optional, Name: p.name().Text}
		if opener := p.tok; p.accept(tokLParen) {
			param.Pattern = p.pattern()
			p.closeParameter(param, opener)
		} else if p.at(tokUnderscore) {
			param.Pattern = p.simplePattern()
		} else {
			param.Pattern = varPattern(p.lowerName())
		}
	case tokLabel:
		param.Label = ast.ArgLabel{Kind: ast.Labelled, Name: p.name().Text}
		fallthrough
	default:
		param.Pattern = p.simplePattern()
	}
	param.Span = p.spanFrom(start)
	return param
}

// closeParameter parses the "[: t] [= default] )" of a labelled parameter.
func (p *parser) closeParameter(param *ast.FunctionParam, opener token) {
	param.Pattern = p.constrainPattern(param.Pattern)
	if param.Label.Kind == ast.Optional && p.accept(tokEqual) {
		param.Default = p.sequence()
	}
	p.close(tokRParen, opener)
}

func (p *parser) letOpExpr() ast.Expr {
	defer p.leave(p.nest())
	opener := p.tok
	e := &ast.LetOpExpr{Let: p.bindingOp()}
	for ; p.at(tokAndOp); p.lengthen() {
		e.Ands = append(e.Ands, p.bindingOp())
	}
	e.Body = p.letBody(opener)
	return finish(p, opener.span.Start, e)
}

func (p *parser) bindingOp() *ast.BindingOp {
	op := &ast.BindingOp{Op: p.name()}
	name, named := p.boundName()
	switch {
	case named && parameterStarters[p.tok.kind]:
		op.Pattern, op.Expr = varPattern(name), p.functionBinding()
	case named && !p.at(tokEqual) && !p.at(tokColon):
		op.Pattern, op.Expr = varPattern(name), identExpr(name)
	default:
		if named {
			op.Pattern = varPattern(name)
		} else {
			op.Pattern = p.bindingPattern()
		}
		op.Pattern = p.constrainPattern(op.Pattern)
		p.expect(tokEqual)
		op.Expr = p.sequence()
	}
	op.Span = p.spanFrom(op.Op.Span.Start)
	return op
}
