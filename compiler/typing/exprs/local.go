package exprs

import (
	"caravan/compiler/ast"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

func (c *Checker) letModule(e *env.Env, x *ast.LetModuleExpr, want expectation) typed.Expr {
	c.ctx.Enter()
	module := c.Modules.CheckModule(e, x.Module)
	moduleType := module.Base().Type
	result := &typed.LetModuleExpr{Module: module}
	_, result.Absent = moduleType.(*types.Alias)
	inner, scope := e, c.ctx.NewScope()
	if x.Name.Text != "" {
		decl := &types.ModuleDecl{Info: types.Info{Span: x.Name.Span}, Type: moduleType}
		e.Track(x.Name.Text, decl)
		result.Ident = c.ctx.NewScopedIdent(x.Name.Text, scope)
		inner = e.Add(result.Ident, decl)
	}
	result.Body = c.check(inner, x.Body, want)
	c.ctx.Leave()
	c.requireOf(inner, result.Body, expectation{typ: c.ctx.NewVar()})
	result.Node = node(e, x.Span, typeOf(result.Body))
	return result
}

func (c *Checker) letException(e *env.Env, x *ast.LetExceptionExpr, want expectation) typed.Expr {
	constructor, inner := c.Modules.CheckException(e, x.Constructor)
	body := c.check(inner, x.Body, want)
	return &typed.LetExceptionExpr{Node: node(e, x.Span, typeOf(body)), Constructor: constructor, Body: body}
}

func (c *Checker) letOpen(e *env.Env, x *ast.OpenExpr, want expectation) typed.Expr {
	outside := c.ctx.NewVar()
	open, inner := c.Modules.CheckOpen(e, x.Open)
	body := c.check(inner, x.Body, want)
	if open == nil {
		return body
	}
	c.requireOf(inner, body, expectation{typ: outside})
	return &typed.OpenExpr{Node: node(e, x.Span, typeOf(body)), Open: open, Body: body}
}

func (c *Checker) pack(e *env.Env, x *ast.PackExpr, want expectation) typed.Expr {
	pkg := c.packageType(e, x.Span, c.ctx.Instance(want.typ), "This is a first-class module, but it should have type")
	module, args := c.Modules.CheckPack(e, x.Module, pkg)
	t := c.ctx.NewPackage(pkg.Path, pkg.ConstraintNames(), args)
	return c.conform(e, &typed.PackExpr{Node: node(e, x.Span, t), Module: module}, want)
}
