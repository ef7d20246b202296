package modules

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/exprs"
	"caravan/compiler/typing/printer"
)

// pathOf returns the path that denotes module, or nil.
func pathOf(module typed.ModuleExpr) *types.Path {
	switch module := module.(type) {
	case *typed.IdentModule:
		return module.Path
	case *typed.ConstraintModule:
		return pathOf(module.Module)
	case *typed.ApplyModule:
		if functor, arg := pathOf(module.Functor), pathOf(module.Arg); functor != nil && arg != nil {
			return functor.Apply(arg)
		}
	}
	return nil
}

func (c *Checker) application(node typed.ModuleNode, syntax *ast.ApplyModule, at site) typed.ModuleExpr {
	apply, _ := c.partialApplication(node, syntax, at, false)
	return apply
}

// partialApplication checks an application. If another argument follows, it may leave the type of the result
// without the substitution that it returns, so that a curried functor is copied once and not for each argument.
func (c *Checker) partialApplication(node typed.ModuleNode, syntax *ast.ApplyModule, at site, more bool) (*typed.ApplyModule, *types.Subst) {
	e := node.Env
	apply := &typed.ApplyModule{ModuleNode: node, Attributes: exprs.CallAttributes(e.Reporter, syntax.Functor.Attributes())}
	if syntax.Arg != nil {
		apply.Arg = c.module(e, syntax.Arg, at.operand())
	}
	argPath, callee := pathOf(apply.Arg), site{applicative: at.applicative}
	callee.anonymous = at.anonymous || argPath == nil
	var pending *types.Subst
	if inner, ok := syntax.Functor.(*ast.ApplyModule); ok && argPath != nil && len(inner.Attrs) == 0 {
		apply.Functor, pending = c.partialApplication(typed.ModuleNode{Span: inner.Loc(), Env: e}, inner, callee, true)
	} else {
		apply.Functor = c.module(e, syntax.Functor, callee)
	}
	functor, ok := e.ResolveModuleType(apply.Functor.Base().Type).(*types.Functor)
	switch {
	case !ok:
		if _, isApplied := syntax.Functor.(*ast.ApplyModule); isApplied && syntax.Arg != nil {
			diag.Fail(diag.Errorf(syntax.Arg.Loc(), "This argument is one too many").WithNote(syntax.Functor.Loc(), "This is a module already, and not a functor"))
		}
		diag.Failf(syntax.Functor.Loc(), "Only a functor takes an argument, and this module is not one")
	case functor.ParamType == nil:
		checkGenerativeArgument(e, syntax)
		if at.applicative && definesTypes(e, functor) {
			diag.Failf(node.Span, freshTypesInFunctor)
		}
		// The result is shared and not copied, but whatever walks it later pays for each use.
		eachSignature(nil, functor.Result, func(_ *env.Env, items []types.Item) { spendOn(e, items) })
		apply.Arg, apply.Type = nil, functor.Result
		return apply, nil
	case apply.Arg == nil:
		diag.Failf(node.Span, "This functor expects a module as its argument, not ()")
	}

	arg, param := apply.Arg.Base(), functor.ParamType
	if pending != nil {
		param = pending.ModuleType(param)
	} else {
		pending = e.Ctx.NewSubst()
	}
	var failure *mismatch
	if apply.Coercion, failure = c.inclusion(e, arg.Span).moduleTypes(arg.Type, param); failure != nil {
		diag.Fail(failure.diagnostic(arg.Span, "This argument does not match the functor's parameter.").WithHint(c.laterParameterHint(e, functor, pending, arg)))
	}
	if argPath == nil {
		apply.Type = anonymousResult(e, node.Span, functor, arg.Type)
		return apply, nil
	}
	if functor.Param != nil {
		pending = pending.AddModule(functor.Param.Path(), argPath)
	}
	if next, curried := functor.Result.(*types.Functor); more && curried && next.ParamType != nil {
		apply.Type = next
		return apply, pending
	}
	if apply.Type = pending.Rescope(e.Ctx.NewScope()).ModuleType(functor.Result); hasRecursiveModules(functor.Result) {
		checkRecursiveModules(e, node.Span, apply.Type)
	}
	return apply, nil
}

func checkGenerativeArgument(e *env.Env, syntax *ast.ApplyModule) {
	if syntax.Arg == nil {
		return
	}
	if structure, ok := syntax.Arg.(*ast.StructModule); !ok || len(structure.Items) > 0 {
		diag.Failf(syntax.Functor.Loc(), "This functor is generative, so its argument is ()")
	}
	e.Reporter.Warnf(diag.GenerativeApplicationExpectsUnit, syntax.Arg.Loc(), "this functor is generative, so write its argument as () and not as (struct end).")
}

// anonymousResult returns the type of functor applied to a module of type arg that has no path.
func anonymousResult(e *env.Env, span source.Span, functor *types.Functor, arg types.ModuleType) types.ModuleType {
	result, recursive := functor.Result, hasRecursiveModules(functor.Result)
	if functor.Param != nil {
		inner := e.AddFunctorParam(functor.Param, &types.ModuleDecl{Type: arg})
		if recursive {
			checkRecursiveModules(inner, span, result)
		}
		x := eraser{erases: functor.Param.Same}
		if result = x.moduleType(inner, result, wider); x.stuck != nil {
			diag.Fail(diag.Errorf(span, "The argument has no name, but the result must refer to it in\n%s", indent(printer.New(e).ModuleType(functor))).
				WithHint("Give it one first, as in module Arg = ..., and pass that."))
		}
	}
	if recursive {
		checkRecursiveModules(e, span, result)
	}
	return result
}

// checkPathApplication checks an application within a path, as in F(X).t.
func (c *Checker) checkPathApplication(e *env.Env, span source.Span, functor *types.Path, param types.ModuleType, arg *types.Path, argType types.ModuleType) {
	if _, failure := c.inclusion(e, span).module(arg, argType, !e.IsFunctorParam(arg), param); failure != nil {
		diag.Fail(failure.diagnostic(span, "In "+printer.New(e).Path(functor.Apply(arg))+", the argument does not match the functor's parameter."))
	}
	if applied := e.FindModule(functor.Apply(arg)); applied != nil && hasRecursiveModules(applied.Type) {
		checkRecursiveModules(e, span, applied.Type)
	}
}

// definesTypes reports whether two modules of type m might differ in one of their types.
func definesTypes(e *env.Env, m types.ModuleType) bool {
	switch m := e.ExpandModuleType(m).(type) {
	case *types.NamedModuleType:
		return true
	case *types.Functor:
		return definesTypes(e, m.Result)
	case *types.Signature:
		spendOn(e, m.Items())
		for _, item := range m.Items() {
			defines := false
			switch decl := item.Decl.(type) {
			case *types.TypeDecl:
				defines = decl.Manifest == nil || decl.Kind == types.AbstractType && decl.Private
			case *types.Extension:
				defines = decl.Record != nil
			case *types.ModuleDecl:
				defines = definesTypes(e, decl.Type)
			case *types.ModuleTypeDecl:
				defines = true
			}
			if defines {
				return true
			}
		}
	}
	return false
}
