package syntax

import (
	"fmt"
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
)

// precedence orders the infix operators of expressions and patterns, loosest first.
type precedence uint8

const (
	precNone precedence = iota
	precAssign
	precAlias
	precAlternative
	precComma
	precOr
	precAnd
	precCompare
	precConcat
	precAttribute
	precCons
	precAdd
	precMul
	precPower
	precUnary
)

var exprPrecedence = [256]precedence{
	tokColonEqual: precAssign, tokComma: precComma,
	tokOr: precOr, tokBarBar: precOr, tokAmper: precAnd, tokAmperAmper: precAnd,
	tokCompareOp: precCompare, tokEqual: precCompare, tokLess: precCompare, tokGreater: precCompare,
	tokConcatOp: precConcat, tokLBracketAt: precAttribute, tokColonColon: precCons,
	tokAddOp: precAdd, tokPlus: precAdd, tokPlusDot: precAdd, tokPlusEqual: precAdd, tokMinus: precAdd, tokMinusDot: precAdd,
	tokMulOp: precMul, tokStar: precMul, tokPercent: precMul, tokPowerOp: precPower,
}

// rightOperand returns the loosest operator allowed in the right operand of an operator of this level.
func (level precedence) rightOperand() precedence {
	switch level {
	case precAssign, precOr, precAnd, precConcat, precCons, precPower:
		return level
	}
	return level + 1
}

var (
	simpleExprStarters = setOf(tokLower, tokUpper, tokInt, tokFloat, tokChar, tokString, tokTrue, tokFalse,
		tokBackquote, tokBang, tokPrefixOp, tokBegin, tokNew, tokObject, tokLParen, tokLBrace, tokLBraceLess,
		tokLBracket, tokLBracketBar, tokLBracketPercent, tokQuotedExtension)
	argumentStarters = simpleExprStarters.with(tokLabel, tokOptLabel, tokTilde, tokQuestion)
	exprStarters     = simpleExprStarters.with(tokLet, tokLetOp, tokFun, tokFunction, tokMatch, tokTry, tokIf,
		tokWhile, tokFor, tokAssert, tokLazy, tokMinus, tokMinusDot, tokPlus, tokPlusDot)
)

// sequence parses e1; e2; ...
func (p *parser) sequence() ast.Expr {
	defer p.leave(p.nest())
	return p.chainedSequence()
}

// chainedSequence is sequence where it continues a chain, and so does not count as nesting.
func (p *parser) chainedSequence() ast.Expr {
	defer p.leave(p.lengthen())
	start := p.start()
	first := p.infixExpr(precAssign)
	if !p.accept(tokSemi) {
		return first
	}
	head := itemHead{start: start}
	if p.accept(tokPercent) {
		name := p.attributeName()
		head.extension = &name
	} else if !exprStarters[p.tok.kind] {
		return first
	}
	return p.finishExpr(head, &ast.SequenceExpr{First: first, Second: p.chainedSequence()})
}

// expr parses an expression that stops at a semicolon.
func (p *parser) expr() ast.Expr {
	defer p.leave(p.nest())
	return p.infixExpr(precAssign)
}

// infixExpr parses an expression whose operators are all at least as tight as loosest.
func (p *parser) infixExpr(loosest precedence) ast.Expr {
	start, depth := p.start(), p.depth
	left := p.operand()
	for level := exprPrecedence[p.tok.kind]; level >= loosest; level = exprPrecedence[p.tok.kind] {
		p.lengthen()
		switch p.tok.kind {
		case tokLBracketAt:
			annotate(p, left)
		case tokComma:
			elems := separatedAfter(p, left, tokComma, func() ast.Expr { return p.infixExpr(precComma + 1) })
			left = finish(p, start, &ast.TupleExpr{Elems: elems})
		case tokColonColon:
			operator := p.next()
			tail := p.infixExpr(precCons)
			left = consExpr(p.spanFrom(start), operator.span, left, tail)
		default:
			operator := identExpr(p.name())
			left = p.apply(start, operator, left, p.infixExpr(level.rightOperand()))
		}
	}
	p.leave(depth)
	return left
}

func (p *parser) apply(start source.Pos, function ast.Expr, operands ...ast.Expr) ast.Expr {
	args := make([]ast.Argument, len(operands))
	for i, operand := range operands {
		args[i].Value = operand
	}
	return &ast.ApplyExpr{Node: nodeAt(p.spanFrom(start)), Func: function, Args: args}
}

func consExpr(span, operator source.Span, head, tail ast.Expr) ast.Expr {
	pair := &ast.TupleExpr{Node: nodeAt(span), Elems: []ast.Expr{head, tail}}
	return &ast.ConstructExpr{Node: nodeAt(span), Name: ast.NewLongIdent(operator, "::"), Arg: pair}
}

// operand parses an expression with no infix operator at its root.
func (p *parser) operand() ast.Expr {
	switch p.tok.kind {
	case tokLet:
		return p.letExpr()
	case tokLetOp:
		return p.letOpExpr()
	case tokFun:
		return p.funExpr()
	case tokFunction:
		head := p.keyword()
		return p.finishExpr(head, &ast.FunctionExpr{Cases: finish(p, head.start, &ast.FunctionCases{Cases: p.cases()})})
	case tokMatch, tokTry:
		return p.matchExpr()
	case tokIf:
		return p.ifExpr()
	case tokWhile:
		head := p.keyword()
		return p.finishExpr(head, &ast.WhileExpr{Cond: p.sequence(), Body: p.loopBody()})
	case tokFor:
		return p.forExpr()
	case tokAssert:
		head := p.keyword()
		return p.finishExpr(head, &ast.AssertExpr{Cond: p.simpleExpr()})
	case tokLazy:
		head := p.keyword()
		return p.finishExpr(head, &ast.LazyExpr{Body: p.simpleExpr()})
	case tokMinus, tokMinusDot, tokPlus, tokPlusDot:
		return p.signedExpr()
	case tokLower:
		if p.peek(1) == tokLeftArrow {
			name := p.name()
			p.next()
			return finish(p, name.Span.Start, &ast.SetInstanceVarExpr{Name: name, Value: p.expr()})
		}
	}
	return p.application()
}

// signedExpr parses -e or +e, folding the sign into a number.
func (p *parser) signedExpr() ast.Expr {
	defer p.leave(p.nest())
	sign := p.name()
	operand := p.infixExpr(precUnary)
	if literal, ok := operand.(*ast.ConstantExpr); ok && literal.Attrs == nil {
		if kind := literal.Value.Kind; kind == ast.FloatConstant || kind == ast.IntConstant && len(sign.Text) == 1 {
			if sign.Text[0] == '-' {
				literal.Value.Text = negate(literal.Value.Text)
			}
			return finish(p, sign.Span.Start, literal)
		}
	}
	sign.Text = "~" + sign.Text
	return p.apply(sign.Span.Start, identExpr(sign), operand)
}

func negate(number string) string {
	if positive, ok := strings.CutPrefix(number, "-"); ok {
		return positive
	}
	return "-" + number
}

func (p *parser) application() ast.Expr {
	start, first := p.start(), p.tok.kind
	head := p.postfixExpr(true)
	if !argumentStarters[p.tok.kind] {
		return head
	}
	if simpleExprStarters[p.tok.kind] {
		// A constructor takes an argument only when it is bare, without parentheses.
		switch bare := head.(type) {
		case *ast.ConstructExpr:
			if bare.Arg == nil && bare.Name.Span == bare.Span {
				bare.Arg = p.constructorArgument(bare)
				return finish(p, start, bare)
			}
		case *ast.VariantExpr:
			if first == tokBackquote {
				bare.Arg = p.constructorArgument(bare)
				return finish(p, start, bare)
			}
		}
	}
	return finish(p, start, &ast.ApplyExpr{Func: head, Args: p.arguments()})
}

func (p *parser) constructorArgument(constructor ast.Expr) ast.Expr {
	argument := p.simpleExpr()
	if simpleExprStarters[p.tok.kind] && !p.startsLine() {
		diag.Fail(p.expecting("the end of the constructor's argument").
			WithHint(fmt.Sprintf("Several arguments are written %s (x, y), and a call as the argument %[1]s (f x).", p.lexed.reporter.File.Text(constructor.Loc()))))
	}
	return argument
}

func (p *parser) arguments() []ast.Argument {
	// Gathering on the stack first makes the result one allocation of the right size.
	args := make([]ast.Argument, 0, 8)
	for argumentStarters[p.tok.kind] {
		args = append(args, p.argument())
	}
	return append([]ast.Argument(nil), args...)
}

func labelKind(kind tokenKind) ast.LabelKind {
	if kind == tokOptLabel || kind == tokQuestion {
		return ast.Optional
	}
	return ast.Labelled
}

func (p *parser) argument() ast.Argument {
	switch kind := p.tok.kind; kind {
	case tokLabel, tokOptLabel:
		label := ast.ArgLabel{Kind: labelKind(kind), Name: p.name().Text}
		return ast.Argument{Label: label, Value: p.simpleExpr()}
	case tokTilde, tokQuestion:
		p.next()
		opener := p.tok
		constrained := kind == tokTilde && p.accept(tokLParen)
		name := p.lowerName()
		var value ast.Expr = identExpr(name)
		if constrained {
			constraint := p.typeConstraint()
			if constraint == nil {
				p.failExpecting("':'")
			}
			p.close(tokRParen, opener)
			value = constrain(p.spanFrom(opener.span.Start), value, constraint)
		}
		return ast.Argument{Label: ast.ArgLabel{Kind: labelKind(kind), Name: name.Text}, Value: value}
	}
	return ast.Argument{Value: p.simpleExpr()}
}

// typeConstraint parses ": t", ":> u" or both, and returns nil if neither comes next.
func (p *parser) typeConstraint() *ast.TypeConstraint { return p.constraintOf(p.typeExpr) }

func (p *parser) constraintOf(typ func() ast.Type) *ast.TypeConstraint {
	if !p.at(tokColon) && !p.at(tokColonGreater) {
		return nil
	}
	var constraint ast.TypeConstraint
	if p.accept(tokColon) {
		constraint.Type = typ()
	}
	if p.accept(tokColonGreater) {
		constraint.CoerceTo = typ()
	}
	return &constraint
}

func constrain(span source.Span, e ast.Expr, constraint *ast.TypeConstraint) ast.Expr {
	switch {
	case constraint == nil:
		return e
	case constraint.CoerceTo == nil:
		return &ast.ConstraintExpr{Node: nodeAt(span), Expr: e, Type: constraint.Type}
	}
	return &ast.CoerceExpr{Node: nodeAt(span), Expr: e, From: constraint.Type, To: constraint.CoerceTo}
}

func (p *parser) matchExpr() ast.Expr {
	opener := p.tok
	head := p.keyword()
	subject := p.sequence()
	p.close(tokWith, opener)
	if opener.kind == tokTry {
		return p.finishExpr(head, &ast.TryExpr{Body: subject, Cases: p.cases()})
	}
	return p.finishExpr(head, &ast.MatchExpr{Scrutinee: subject, Cases: p.cases()})
}

func (p *parser) cases() []*ast.Case {
	p.accept(tokBar)
	return separated(p, tokBar, func() *ast.Case {
		c := &ast.Case{Pattern: p.pattern()}
		if p.accept(tokWhen) {
			c.Guard = p.sequence()
		}
		p.expect(tokArrow)
		if c.Guard == nil && p.at(tokDot) {
			c.Body = &ast.UnreachableExpr{Node: nodeAt(p.next().span)}
		} else {
			c.Body = p.sequence()
		}
		return c
	})
}

func (p *parser) ifExpr() ast.Expr {
	defer p.leave(p.lengthen())
	opener := p.tok
	head := p.keyword()
	e := &ast.IfExpr{Cond: p.sequence()}
	p.close(tokThen, opener)
	e.Then = p.expr()
	if p.accept(tokElse) {
		e.Else = p.infixExpr(precAssign)
	} else if p.at(tokSemi) && p.peek(1) == tokElse {
		p.next()
		diag.Fail(p.expecting("an expression").WithHint("The ';' before 'else' ends the 'if'. Remove it."))
	}
	return p.finishExpr(head, e)
}

func (p *parser) forExpr() ast.Expr {
	head := p.keyword()
	loop := &ast.ForExpr{Var: p.pattern()}
	p.expect(tokEqual)
	loop.From = p.sequence()
	if loop.Down = p.accept(tokDownto); !loop.Down {
		p.expect(tokTo)
	}
	loop.To = p.sequence()
	loop.Body = p.loopBody()
	return p.finishExpr(head, loop)
}

func (p *parser) loopBody() ast.Expr {
	opener := p.expect(tokDo)
	body := p.sequence()
	p.close(tokDone, opener)
	return body
}
