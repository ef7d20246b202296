package syntax

import (
	"slices"
	"strconv"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
)

// simpleExpr parses an expression that can be an argument without parentheses.
func (p *parser) simpleExpr() ast.Expr { return p.postfixExpr(false) }

// postfixExpr parses an atom with its field accesses, indexings and method calls.
// If assignable, the last access may be followed by "<- e".
func (p *parser) postfixExpr(assignable bool) ast.Expr {
	start, depth := p.start(), p.depth
	e := p.atom()
	for ; ; p.lengthen() {
		switch p.tok.kind {
		case tokDot, tokDotOp:
			e = p.access(start, e, assignable)
		case tokHash:
			p.next()
			e = finish(p, start, &ast.SendExpr{Object: e, Method: p.lowerName()})
		case tokHashOp:
			operator := identExpr(p.name())
			rightStart, right := p.start(), p.atom()
			for ; p.at(tokDot) || p.at(tokDotOp); p.lengthen() {
				right = p.access(rightStart, right, false)
			}
			e = p.apply(start, operator, e, right)
		default:
			p.leave(depth)
			return e
		}
	}
}

// access parses what follows a dot: a field, an index, or a user-defined indexing operator.
func (p *parser) access(start source.Pos, target ast.Expr, assignable bool) ast.Expr {
	var prefix *ast.LongIdent
	if p.accept(tokDot) {
		if p.at(tokLParen) || p.at(tokLBracket) || p.at(tokLBrace) {
			return p.builtinIndex(start, target, assignable)
		}
		if p.at(tokUpper) {
			prefix = p.modulePath()
		}
		if prefix == nil || !p.at(tokDotOp) {
			if prefix != nil {
				p.expect(tokDot)
			}
			label := qualify(prefix, p.lowerName())
			if assignable && p.accept(tokLeftArrow) {
				return finish(p, start, &ast.SetFieldExpr{Record: target, Label: label, Value: p.expr()})
			}
			return finish(p, start, &ast.FieldExpr{Record: target, Label: label})
		}
	}
	operator := p.name()
	closer, ok := indexClosers[p.tok.kind]
	if !ok || p.peek(1) == closer {
		p.failExpecting("an index in brackets")
	}
	opener := p.next()
	indices := delimited(p, opener, closer, p.expr)
	operands := []ast.Expr{target, indices[0]}
	if len(indices) > 1 {
		operands[1] = finish(p, opener.span.Start, &ast.ArrayExpr{Elems: indices})
	}
	assigns := assignable && p.accept(tokLeftArrow)
	if assigns {
		operands = append(operands, p.expr())
	}
	name := ast.Name{Text: indexOperatorName(operator.Text, opener.kind, len(indices) > 1, assigns), Span: p.spanFrom(start)}
	return p.apply(start, finish(p, start, &ast.IdentExpr{Name: qualify(prefix, name)}), operands...)
}

// builtinIndex turns a.(i), s.[i] and b.{i, j} into calls of Array, String and Bigarray.
func (p *parser) builtinIndex(start source.Pos, target ast.Expr, assignable bool) ast.Expr {
	opener := p.next()
	index := p.sequence()
	p.close(indexClosers[opener.kind], opener)
	path, indices := []string{"Array"}, []ast.Expr{index}
	switch opener.kind {
	case tokLBracket:
		path[0] = "String"
	case tokLBrace:
		if tuple, ok := index.(*ast.TupleExpr); ok {
			indices = tuple.Elems
		}
		path = []string{"Bigarray", "Array" + strconv.Itoa(len(indices))}
		if len(indices) > 3 {
			path[1], indices = "Genarray", []ast.Expr{&ast.ArrayExpr{Node: nodeAt(index.Loc()), Elems: indices}}
		}
	}
	operands, function := append([]ast.Expr{target}, indices...), "get"
	if assignable && p.accept(tokLeftArrow) {
		operands, function = append(operands, p.expr()), "set"
		if opener.kind == tokLBracket {
			diag.Fail(diag.Errorf(p.spanFrom(start), "Syntax error: a string cannot be changed, so s.[i] cannot be assigned").
				WithHint("Use Bytes.set on a value of type bytes."))
		}
	}
	if p.options.Unsafe && path[len(path)-1] != "Genarray" {
		function = "unsafe_" + function
	}
	name := ast.NewLongIdent(p.spanFrom(start), append(path, function)...)
	return p.apply(start, finish(p, start, &ast.IdentExpr{Name: name}), operands...)
}

func (p *parser) constant() ast.Constant {
	kind := p.tok.kind
	value := ast.Constant{Text: p.name().Text}
	switch kind {
	case tokChar:
		value.Kind = ast.CharConstant
	case tokString:
		value.Kind = ast.StringConstant
	default:
		if kind == tokFloat {
			value.Kind = ast.FloatConstant
		}
		if last := len(value.Text) - 1; isSuffix(value.Text[last]) {
			value.Text, value.Suffix = value.Text[:last], value.Text[last]
		}
	}
	return value
}

func constructExpr(name *ast.LongIdent) ast.Expr {
	return &ast.ConstructExpr{Node: nodeAt(name.Span), Name: name}
}

func (p *parser) atom() ast.Expr {
	start := p.start()
	if p.at(tokLower) || p.atOperatorName() {
		return identExpr(p.valueName())
	}
	if p.symbolicConstructorLength() > 0 {
		return constructExpr(qualify(nil, p.constructorName()))
	}
	switch p.tok.kind {
	case tokUpper:
		return p.qualifiedAtom()
	case tokInt, tokFloat, tokChar, tokString:
		return finish(p, start, &ast.ConstantExpr{Value: p.constant()})
	case tokBackquote:
		return finish(p, start, &ast.VariantExpr{Tag: p.variantTag().Text})
	case tokBang, tokPrefixOp:
		defer p.leave(p.nest())
		operator := identExpr(p.name())
		return p.apply(start, operator, p.atom())
	case tokLParen:
		return p.parenthesisedExpr()
	case tokBegin:
		return p.beginExpr()
	case tokLBracket:
		return p.listExpr()
	case tokLBracketBar:
		return finish(p, start, &ast.ArrayExpr{Elems: delimited(p, p.next(), tokBarBracket, p.expr)})
	case tokLBrace:
		return p.recordExpr()
	case tokLBraceLess:
		return finish(p, start, &ast.OverrideExpr{Fields: delimited(p, p.next(), tokGreaterBrace, p.overrideField)})
	case tokNew:
		head := p.keyword()
		return p.finishExpr(head, &ast.NewExpr{Class: p.lowerPath()})
	case tokObject:
		opener := p.tok
		head := p.keyword()
		return p.finishExpr(head, &ast.ObjectExpr{Body: p.classStructure(opener)})
	case tokLBracketPercent, tokQuotedExtension:
		return finish(p, start, &ast.ExtensionExpr{Extension: p.extension()})
	}
	p.failExpecting("an expression")
	return nil
}

// qualifiedAtom parses M.C, M.x or a local open such as M.(e).
func (p *parser) qualifiedAtom() ast.Expr {
	start := p.start()
	path := p.modulePath()
	if !p.accept(tokDot) {
		return constructExpr(path)
	}
	if p.at(tokLower) || p.atOperatorName() {
		return finish(p, start, &ast.IdentExpr{Name: qualify(path, p.valueName())})
	}
	if p.atConsName() {
		return constructExpr(qualify(path, p.constructorName()))
	}
	var body ast.Expr
	switch kind := p.tok.kind; {
	case kind == tokLParen && exprStarters[p.peek(1)]:
		opener := p.next()
		body = p.sequence()
		p.close(tokRParen, opener)
	case kind == tokLParen, kind == tokLBracket, kind == tokLBracketBar, kind == tokLBrace, kind == tokLBraceLess:
		body = p.atom()
	default:
		p.failExpecting("a name or a bracket after the dot")
	}
	open := &ast.OpenDecl{Node: nodeAt(path.Span), Module: &ast.IdentModule{Node: nodeAt(path.Span), Name: path}}
	return finish(p, start, &ast.OpenExpr{Open: open, Body: body})
}

func (p *parser) parenthesisedExpr() ast.Expr {
	opener := p.next()
	if p.at(tokModule) {
		head := p.keyword()
		head.start = opener.span.Start
		var e ast.Expr = finish(p, head.start, &ast.PackExpr{Module: p.moduleExpr()})
		if p.accept(tokColon) {
			e = &ast.ConstraintExpr{Expr: e, Type: p.packageType()}
		}
		p.close(tokRParen, opener)
		return p.finishExpr(head, e)
	}
	e := p.sequence()
	constraint := p.typeConstraint()
	p.close(tokRParen, opener)
	return p.enclose(itemHead{start: opener.span.Start}, constrain(e.Loc(), e, constraint))
}

// enclose widens e to cover its brackets. An assertion keeps its own position, which Assert_failure shows.
func (p *parser) enclose(head itemHead, e ast.Expr) ast.Expr {
	inner := e.Loc()
	enclosed := p.finishExpr(head, e)
	if assertion, ok := e.(*ast.AssertExpr); ok {
		assertion.Span = inner
	}
	return enclosed
}

func (p *parser) beginExpr() ast.Expr {
	opener := p.tok
	head := p.keyword()
	if p.accept(tokEnd) {
		return p.finishExpr(head, constructExpr(ast.NewLongIdent(opener.span, "()")))
	}
	e := p.sequence()
	p.close(tokEnd, opener)
	return p.enclose(head, e)
}

func (p *parser) listExpr() ast.Expr {
	defer p.leave(p.depth)
	opener := p.next()
	elems := delimited(p, opener, tokRBracket, func() ast.Expr {
		p.lengthen()
		return p.expr()
	})
	list := constructExpr(ast.NewLongIdent(p.spanFrom(p.lastEnd-1), "[]"))
	for _, elem := range slices.Backward(elems) {
		span := p.spanFrom(elem.Loc().Start)
		list = consExpr(span, span, elem, list)
	}
	return finish(p, opener.span.Start, list)
}

func (p *parser) recordExpr() ast.Expr {
	defer p.leave(p.nest())
	opener := p.next()
	record := &ast.RecordExpr{}
	if !p.atRecordField() {
		record.With = p.simpleExpr()
		p.close(tokWith, opener)
	}
	if p.at(tokRBrace) {
		p.failExpecting("a field")
	}
	record.Fields = delimited(p, opener, tokRBrace, p.recordField)
	return finish(p, opener.span.Start, record)
}

// atRecordField tells { M.x = ... from { M.x with ...
func (p *parser) atRecordField() bool {
	distance := 0
	for p.peek(distance) == tokUpper && p.peek(distance+1) == tokDot {
		distance += 2
	}
	after := p.peek(distance + 1)
	return p.peek(distance) == tokLower && after != tokWith && after != tokDot && after != tokDotOp && after != tokHash && after != tokHashOp
}

func (p *parser) recordField() ast.RecordField {
	label := p.lowerPath()
	if p.at(tokColon) && !typeStarters[p.peek(1)] {
		diag.Fail(p.expecting("'='").WithHint("A field gets its value with '=', and only its type with ':'."))
	}
	constraint := p.typeConstraint()
	value := p.valueOrPun(lastName(label))
	return ast.RecordField{Label: label, Value: constrain(p.spanFrom(label.Span.Start), value, constraint)}
}

func (p *parser) overrideField() ast.OverrideField {
	name := p.lowerName()
	return ast.OverrideField{Name: name, Value: p.valueOrPun(name)}
}

func (p *parser) valueOrPun(name ast.Name) ast.Expr {
	if p.accept(tokEqual) {
		return p.expr()
	}
	return identExpr(name)
}
