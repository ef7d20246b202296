package modules

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/types"
	"caravan/compiler/typing/annot"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
)

func (c *Checker) moduleType(e *env.Env, syntax ast.ModuleType) types.ModuleType {
	defer e.Reporter.Restore(e.Reporter.Enter(syntax.Attributes()))
	switch syntax := syntax.(type) {
	case *ast.IdentModuleType:
		path, _ := e.LookupModuleType(syntax.Name)
		return &types.NamedModuleType{Path: path}
	case *ast.AliasModuleType:
		return &types.Alias{Path: e.LookupModulePath(syntax.Name)}
	case *ast.SigModuleType:
		return c.signature(e, syntax.Items)
	case *ast.FunctorModuleType:
		functor, inner := c.functorParam(e, syntax.Param)
		functor.Result = c.moduleType(inner, syntax.Result)
		return functor
	case *ast.WithModuleType:
		return c.with(e, syntax)
	case *ast.TypeOfModuleType:
		return c.typeOf(e.InSignature(false), syntax.Module)
	default:
		panic(annot.ExtensionError(syntax.(*ast.ExtensionModuleType).Extension, syntax.Loc()))
	}
}

// typeOf checks "module type of". A named module is taken as it was declared, without equations to its own types.
func (c *Checker) typeOf(e *env.Env, syntax ast.ModuleExpr) types.ModuleType {
	var m types.ModuleType
	if named, ok := syntax.(*ast.IdentModule); ok {
		path, decl := e.LookupModule(named.Name)
		if m = decl.Type; path.Name != named.Name.Name {
			// The lookup went straight through a library's alias for one of its units.
			m = &types.Alias{Path: path}
		}
	} else {
		m = c.module(e, syntax, site{}).Base().Type
	}
	m = specificationOf(e, m, syntax.Attributes().Has("remove_aliases"))
	c.reportWeakVariables(e, syntax.Loc(), m)
	return m
}

func (c *Checker) signature(e *env.Env, syntax ast.Signature) *types.Signature {
	defer e.Reporter.Restore(e.Reporter.State)
	var items contents
	e = checkItems(c, e.InSignature(true), syntax, func(e *env.Env, item ast.SignatureItem) *env.Env {
		return c.signatureItem(e, item, &items)
	})
	return types.NewSignature(items.exported(e))
}

func (c *Checker) signatureItem(e *env.Env, syntax ast.SignatureItem, items *contents) *env.Env {
	span := syntax.Loc()
	var bound []types.Item
	switch syntax := syntax.(type) {
	case *ast.TypeItem:
		bound, e = c.decls.Types(e, !syntax.NonRec, syntax.Decls)
	case *ast.TypeExtension:
		constructors, after := c.decls.Extension(e, syntax, false)
		bound, e = extensionItems(constructors...), after
	case *ast.ExceptionDecl:
		constructor, after := c.exception(e, syntax)
		bound, e = extensionItems(constructor), after
	case *ast.ModuleDecl:
		bound = c.moduleDecl(e, syntax)
		e = e.AddItems(bound)
	case *ast.RecModuleDeclItem:
		group := c.recursiveSignatures(e, syntax.Decls)
		bound, e = group.items(), group.enter(e)
	case *ast.ClassDescriptionItem:
		bound, e = c.Classes.CheckDescriptions(e, syntax.Decls)
	case *ast.OpenDescription:
		return openNamed(e, syntax, syntax.Module, syntax.Override)
	case *ast.IncludeDescription:
		defer e.Reporter.Restore(e.Reporter.Enter(syntax.Attrs))
		bound, e = instantiate(e, syntax.Type.Loc(), c.moduleType(e, syntax.Type))
		items.include(span, bound)
		return e
	case *ast.TypeSubstItem:
		return c.substituteTypes(e, syntax, items)
	case *ast.ModuleSubstItem:
		item, target := moduleSubstitute(e, syntax)
		subst := items.substitution(e.Ctx)
		items.subst = subst.AddModule(item.Ident.Path(), subst.ModulePath(target))
		return e.Add(item.Ident, item.Decl)
	case *ast.ModuleTypeSubstItem:
		return c.substituteModuleType(e, syntax, items)
	default:
		return c.staticItem(e, syntax, items)
	}
	items.define(span, bound...)
	return e
}

// moduleDecl returns the item of a module's specification, or none if it has no name.
func (c *Checker) moduleDecl(e *env.Env, syntax *ast.ModuleDecl) []types.Item {
	defer e.Reporter.Restore(e.Reporter.Enter(syntax.Attrs))
	scope := e.Ctx.NewScope()
	m := c.moduleType(e, syntax.Type)
	if alias, ok := m.(*types.Alias); ok && e.IsFunctorParam(alias.Path) {
		diag.Failf(syntax.Span, "%s is a functor's parameter or a recursive module, so no alias can stand for it", printer.New(e).Path(alias.Path))
	}
	if syntax.Name.Text == "" {
		return nil
	}
	return []types.Item{moduleItem(e, syntax, syntax.Name.Text, scope, m)}
}

// moduleTypeDecl returns the item that defines a module type, which is abstract if definition is nil.
func (c *Checker) moduleTypeDecl(e *env.Env, syntax ast.Syntax, name ast.Name, definition ast.ModuleType) types.Item {
	defer e.Reporter.Restore(e.Reporter.Enter(syntax.Attributes()))
	decl := &types.ModuleTypeDecl{Info: env.InfoOf(syntax)}
	if definition != nil {
		decl.Type = c.moduleType(e.InSignature(true), definition)
	}
	return types.Item{Ident: e.Ctx.NewScopedIdent(name.Text, e.Ctx.NewScope()), Decl: decl}
}

func (c *Checker) substituteTypes(e *env.Env, syntax *ast.TypeSubstItem, items *contents) *env.Env {
	for _, written := range syntax.Decls {
		if written.Kind != ast.AbstractKind || written.Manifest == nil || written.Private {
			diag.Failf(written.Span, "After := comes an existing type, not a new or private definition")
		}
	}
	bound, after := c.decls.Types(e, false, syntax.Decls)
	for _, item := range bound {
		subst := items.substitution(e.Ctx)
		decl := subst.TypeDecl(item.Decl.(*types.TypeDecl))
		if !types.ArePlainParams(decl.Params) {
			diag.Failf(decl.Span, constrainedSubstitution)
		}
		items.subst = subst.AddTypeFunction(item.Ident.Path(), decl.Params, decl.Manifest)
	}
	return after
}

// moduleSubstitute returns the item under which "module M := N" binds M, and the path of N.
func moduleSubstitute(e *env.Env, syntax *ast.ModuleSubstItem) (types.Item, *types.Path) {
	path, decl := e.LookupModule(syntax.Target)
	m := decl.Type
	if !e.IsFunctorParam(path) {
		m = &types.Alias{Path: path}
	}
	return moduleItem(e, syntax, syntax.Name.Text, e.Ctx.NewScope(), m), path
}

func (c *Checker) substituteModuleType(e *env.Env, syntax *ast.ModuleTypeSubstItem, items *contents) *env.Env {
	item := c.moduleTypeDecl(e, syntax, syntax.Name, syntax.Type)
	subst := items.substitution(e.Ctx)
	checkNotPacked(e, syntax.Span, innerType(item.Decl), items.unpackable)
	replacement := subst.ModuleType(innerType(item.Decl))
	if _, named := replacement.(*types.NamedModuleType); !named {
		items.unpackable = append(items.unpackable, item.Ident.Path())
	}
	items.subst = subst.AddModuleType(item.Ident.Path(), replacement)
	return e.Add(item.Ident, item.Decl)
}
