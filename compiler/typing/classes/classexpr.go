package classes

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/annot"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
)

func (c *Checker) classExpr(e *env.Env, s setting, syntax ast.ClassExpr) typed.ClassExpr {
	defer c.reporter.Restore(c.reporter.Enter(syntax.Attributes()))
	node := func(class types.ClassType) typed.ClassNode {
		return typed.ClassNode{Span: syntax.Loc(), Type: class, Env: e}
	}
	switch syntax := syntax.(type) {
	case *ast.ConstrClass:
		path, decl := e.LookupClass(syntax.Name)
		if decl.Type == nil {
			diag.Failf(syntax.Span, "The class %s is still being defined, so it cannot be used here", syntax.Name)
		}
		args, class := c.applyToTypes(e, s, syntax.Span, syntax.Name, decl.Params, decl.Type, syntax.Args)
		return &typed.IdentClass{ClassNode: node(nameBody(path, args, class)), Path: path}
	case *ast.StructureClass:
		body := c.structure(e, s, syntax.Span, syntax.Body)
		return &typed.ObjectClass{ClassNode: node(body.Scope.Sig), Body: body}
	case *ast.FunClass:
		param, argument, inner := c.exprs.CheckClassParam(e, syntax)
		c.ctx.RaiseNonGen()
		body := c.classExpr(inner, s, syntax.Body)
		c.ctx.Leave()
		if syntax.Label.Kind == ast.Optional && !takesUnlabelled(body.Base().Type) {
			c.reporter.Warnf(diag.UnerasableOptionalArgument, param.Span, "this optional parameter cannot be left out, as no unlabelled one follows it.")
		}
		class := &types.ClassArrow{Label: syntax.Label, Param: argument, Result: body.Base().Type}
		return &typed.FunctionClass{ClassNode: node(class), Param: param, Body: body}
	case *ast.ApplyClass:
		callee := c.classExpr(e, s, syntax.Class)
		args, class := c.apply(e, syntax, callee.Base().Type)
		return &typed.ApplyClass{ClassNode: node(class), Class: callee, Args: args}
	case *ast.LetClass:
		bindings, inner := c.exprs.CheckLet(e, syntax.Rec, syntax.Bindings)
		body := c.classExpr(inner, s, syntax.Body)
		return &typed.LetClass{ClassNode: node(body.Base().Type), Rec: syntax.Rec, Bindings: bindings, Body: body}
	case *ast.ConstraintClass:
		inner, class := c.constrained(e, s, syntax)
		return &typed.ConstraintClass{ClassNode: node(class), Class: inner}
	case *ast.OpenClass:
		return c.classExpr(open(e, syntax.Open), s, syntax.Body)
	}
	panic(annot.ExtensionError(syntax.(*ast.ExtensionClass).Extension, syntax.Loc()))
}

// nameBody returns class with what follows its parameters abbreviated to path.
func nameBody(path *types.Path, args []*types.Type, class types.ClassType) types.ClassType {
	if arrow, ok := class.(*types.ClassArrow); ok {
		return &types.ClassArrow{Label: arrow.Label, Param: arrow.Param, Result: nameBody(path, args, arrow.Result)}
	}
	return &types.ClassConstr{Path: path, Args: args, Body: class}
}

func takesUnlabelled(class types.ClassType) bool {
	arrow, ok := class.(*types.ClassArrow)
	return ok && (arrow.Label.Kind == ast.NoLabel || takesUnlabelled(arrow.Result))
}

// apply pairs the arguments with the parameters of a class as it would for a function.
func (c *Checker) apply(e *env.Env, syntax *ast.ApplyClass, class types.ClassType) ([]typed.Argument, types.ClassType) {
	object := c.ctx.NewConstr(c.ctx.NewIdent("object ... end").Path())
	function, body := asFunction(c.ctx, class, object)
	if function == object {
		diag.Failf(syntax.Class.Loc(), "This class has no parameter left, so it cannot take an argument")
	}
	args, rest := c.exprs.CheckArguments(e, syntax.Span, function, syntax.Args)
	return args, withParameters(rest, body)
}

// withParameters returns a class that takes what function takes, and then is body.
func withParameters(function *types.Type, body types.ClassType) types.ClassType {
	if function = function.Repr(); function.Kind != types.Arrow {
		return body
	}
	return &types.ClassArrow{Label: function.Label(), Param: function.Param(), Result: withParameters(function.Result(), body)}
}

// constrained checks (class : type). Each side has its own type variables and its own self.
func (c *Checker) constrained(e *env.Env, s setting, syntax *ast.ConstraintClass) (typed.ClassExpr, types.ClassType) {
	c.ctx.EnterClass()
	restore := c.vars.Narrow()
	inner := c.classExpr(e, s, syntax.Class)
	got := inner.Base().Type
	complete(e, s, syntax.Class.Loc(), got.Signature())
	restore()

	restore = c.vars.Narrow()
	want := c.classType(e, s, syntax.Type)
	complete(e, s, syntax.Type.Loc(), want.Signature())
	restore()
	c.ctx.Leave()

	generalizeSelf(c.ctx, nil, got)
	generalizeSelf(c.ctx, nil, want)
	if reason := matchTypes(e, got, want); reason != "" {
		p := printer.New(e)
		diag.Failf(syntax.Class.Loc(), "This class has type\n%s\nbut it should have type\n%s\n%s", p.ClassType(got), p.ClassType(want), reason)
	}
	_, want = instance(c.ctx.Builder, nil, want)
	keepOpen(e, s, want.Signature())
	return inner, want
}
