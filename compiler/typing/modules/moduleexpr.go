package modules

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/annot"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/exprs"
	"caravan/compiler/typing/printer"
)

// site is what the place of a module expression means for its type.
type site struct {
	// applicative is set in the body of an applicative functor, which must give the same types for the same argument.
	applicative bool
	// anchor is the path under which a recursive module knows the module being defined, or nil.
	anchor *types.Path
	// alias says that a module's name may stay an alias.
	alias bool
	// anonymous leaves out the equations that a module's name would give to its types.
	anonymous bool
}

// operand returns the site of a module that is only a part of the one at s.
func (s site) operand() site { return site{applicative: s.applicative} }

const freshTypesInFunctor = "This makes new types each time that it runs,\nso the functor around it must be generative: give it a () parameter."

func (c *Checker) module(e *env.Env, syntax ast.ModuleExpr, at site) typed.ModuleExpr {
	defer e.Reporter.Restore(e.Reporter.Enter(syntax.Attributes()))
	node := typed.ModuleNode{Span: syntax.Loc(), Env: e}
	switch syntax := syntax.(type) {
	case *ast.IdentModule:
		return namedModule(node, syntax.Name, at)
	case *ast.StructModule:
		structure, items := c.structure(e, syntax.Items, at, false)
		exported, coercion := c.export(e, node.Span, structure, items)
		node.Type = structure.Signature
		module := &typed.StructModule{ModuleNode: node, Structure: structure}
		if exported == structure.Signature {
			return module
		}
		node.Type = exported
		return &typed.ConstraintModule{ModuleNode: node, Module: module, Coercion: coercion}
	case *ast.FunctorModule:
		functor, inner := c.functorParam(e, syntax.Param)
		body := c.module(inner, syntax.Body, site{applicative: functor.ParamType != nil})
		functor.Result, node.Type = body.Base().Type, functor
		return &typed.FunctorModule{ModuleNode: node, Param: functor.Param, Body: body, Attributes: exprs.FunctionAttributes(e.Reporter, syntax.Attrs)}
	case *ast.ApplyModule:
		return c.application(node, syntax, at)
	case *ast.ConstraintModule:
		at.anonymous = false
		module := c.module(e, syntax.Module, at)
		return c.constrain(e, node.Span, module, c.moduleType(e, syntax.Type))
	case *ast.UnpackModule:
		return c.unpack(node, syntax.Expr, at)
	default:
		panic(annot.ExtensionError(syntax.(*ast.ExtensionModule).Extension, node.Span))
	}
}

// boundModule checks a module that is about to get a name, at the given level.
func (c *Checker) boundModule(e *env.Env, syntax ast.ModuleExpr, at site, level types.Level) typed.ModuleExpr {
	weakBefore := c.weakItems
	at.alias = true
	module := c.module(e, syntax, at)
	if c.weakItems != weakBefore {
		lowerWeakVariables(e.Ctx, module.Base().Type, level)
	}
	return module
}

func namedModule(node typed.ModuleNode, name *ast.LongIdent, at site) typed.ModuleExpr {
	e := node.Env
	if at.alias {
		if path := e.LookupModulePath(name); !e.IsFunctorParam(path) {
			node.Type = &types.Alias{Path: path}
			return &typed.IdentModule{ModuleNode: node, Path: path}
		}
	}
	path, decl := e.LookupModule(name)
	owner := path
	if isAlias(decl.Type) && !at.alias {
		owner = e.NormalizeModulePath(path)
		if decl = e.FindModule(owner); decl == nil {
			diag.Failf(node.Span, "%s is another name for the module %s, which cannot be found", name, printer.New(e).Path(owner))
		}
	}
	if node.Type = decl.Type; !at.anonymous {
		node.Type = strengthen(e, decl.Type, owner, !e.IsFunctorParam(owner))
	}
	return &typed.IdentModule{ModuleNode: node, Path: path}
}

// constrain gives module the type want. A mismatch is only reported, as what follows sees nothing but want.
func (c *Checker) constrain(e *env.Env, span source.Span, module typed.ModuleExpr, want types.ModuleType) typed.ModuleExpr {
	coercion, failure := c.inclusion(e, module.Base().Span).moduleTypes(module.Base().Type, want)
	for failure := range failure.all {
		e.Reporter.Report(failure.diagnostic(module.Base().Span, "This module does not match its signature."))
	}
	return &typed.ConstraintModule{ModuleNode: typed.ModuleNode{Span: span, Type: want, Env: e}, Module: module, Coercion: coercion}
}

// functorParam returns a functor type that lacks its result, and the environment for that.
func (c *Checker) functorParam(e *env.Env, param ast.FunctorParam) (*types.Functor, *env.Env) {
	if param.Type == nil {
		return &types.Functor{}, e
	}
	functor := &types.Functor{ParamType: parameterType(e, c.moduleType(e, param.Type))}
	name := param.Name.Text
	if name == "" {
		return functor, e
	}
	functor.Param = e.Ctx.NewScopedIdent(name, e.Ctx.NewScope())
	decl := &types.ModuleDecl{Info: types.Info{Span: param.Name.Span}, Type: functor.ParamType}
	if !e.IsInSignature() {
		e.Track(name, decl)
	} else if name[0] != '_' {
		decl.Usage = e.TrackAs(diag.UnusedFunctorParameter, decl.Span, "the parameter "+name+" is never used. Write _ in its place.")
	}
	return functor, e.AddFunctorParam(functor.Param, decl)
}

// laterParameterHint recognises an argument that would do for the parameter after the one that it is given for.
func (c *Checker) laterParameterHint(e *env.Env, functor *types.Functor, pending *types.Subst, arg *typed.ModuleNode) string {
	functor = pending.ModuleType(functor).(*types.Functor)
	next, ok := functor.Result.(*types.Functor)
	if !ok || next.ParamType == nil {
		return ""
	}
	if functor.Param != nil {
		e = e.AddFunctorParam(functor.Param, &types.ModuleDecl{Type: functor.ParamType})
	}
	if _, failure := c.inclusion(e, arg.Span).moduleTypes(arg.Type, next.ParamType); failure != nil {
		return ""
	}
	return "It matches the next parameter. An argument may be missing before it, or two may be swapped."
}
