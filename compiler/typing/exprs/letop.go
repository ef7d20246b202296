package exprs

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// bindingOperators checks "let* p = x and* q = y in body" as ( let* ) (( and* ) x y) (fun (p, q) -> body).
func (c *Checker) bindingOperators(e *env.Env, x *ast.LetOpExpr) typed.Expr {
	pattern, matched := x.Let.Pattern, c.ctx.NewVar()
	for _, and := range x.Ands {
		pattern = &ast.TuplePattern{Node: ast.Node{Span: pattern.Loc().To(and.Pattern.Loc())}, Elems: []ast.Pattern{pattern, and.Pattern}}
		matched = c.ctx.NewTuple(matched, c.ctx.NewVar())
	}
	bound, bodyType, result := c.ctx.NewVar(), c.ctx.NewVar(), c.ctx.NewVar()
	functionType := c.ctx.NewArrow(ast.ArgLabel{}, matched, bodyType)
	operator := c.bindingOperator(e, x.Let.Op, bound, functionType, result)
	operand := c.boundOperands(e, x.Let, x.Ands, bound)

	m := match{span: x.Span, cases: []*ast.Case{{Pattern: pattern, Body: x.Body}}, scrutinee: matched, result: expectation{typ: bodyType}}
	c.checkMatch(e, &m)
	function := &typed.FunctionExpr{
		Node:   node(e, x.Span, functionType),
		Params: []*typed.Param{{Span: x.Body.Loc(), Pattern: m.checked[0].Pattern, Total: m.total}},
		Body:   m.checked[0].Body,
	}
	return binaryCall(node(e, x.Span, result), operator, operand, function)
}

// bindingOperator looks up an operator that must have type left -> right -> result.
func (c *Checker) bindingOperator(e *env.Env, name ast.Name, left, right, result *types.Type) typed.Expr {
	operator := c.identifier(e, ast.NewLongIdent(name.Span, name.Text), name.Span, inlineRejected)
	want := c.ctx.NewArrow(ast.ArgLabel{}, left, c.ctx.NewArrow(ast.ArgLabel{}, right, result))
	if err := unify.Unify(e, typeOf(operator), want); err != nil {
		diag.Fail(printer.Mismatch(e, name.Span, err, "The operator "+name.Text+" has type", "but as a binding operator it needs type"))
	}
	return operator
}

// boundOperands checks the right-hand sides, which the "and" operators combine from left to right.
func (c *Checker) boundOperands(e *env.Env, first *ast.BindingOp, ands []*ast.BindingOp, want *types.Type) typed.Expr {
	if len(ands) == 0 {
		return c.Expect(e, first.Expr, want)
	}
	last := ands[len(ands)-1]
	leftType, rightType, result := c.ctx.NewVar(), c.ctx.NewVar(), c.ctx.NewVar()
	operator := c.bindingOperator(e, last.Op, leftType, rightType, result)
	binding, left := c.nameValue(c.boundOperands(e, first, ands[:len(ands)-1], leftType), "left")
	right := c.Expect(e, last.Expr, rightType)
	if err := unify.Unify(e, result, want); err != nil {
		diag.Fail(printer.Mismatch(e, last.Span, err, "These bindings have type", "but the operator before them takes type"))
	}
	n := node(e, last.Span, result)
	return &typed.LetExpr{Node: n, Bindings: []*typed.Binding{binding}, Body: binaryCall(n, operator, left, right)}
}

func binaryCall(n typed.Node, function, left, right typed.Expr) typed.Expr {
	return &typed.ApplyExpr{Node: n, Func: function, Args: []typed.Argument{{Value: left}, {Value: right}}}
}
