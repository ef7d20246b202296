package modules

import (
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/decls"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/unify"
)

// recursiveGroup holds the modules of one "module rec". A module without a name has a nil Ident.
type recursiveGroup []types.Item

func (g recursiveGroup) items() []types.Item {
	return without(g, func(item types.Item) bool { return item.Ident == nil })
}

// enter returns e with the group as its own members see it: they may not be aliased.
func (g recursiveGroup) enter(e *env.Env) *env.Env {
	for _, item := range g.items() {
		e = e.AddFunctorParam(item.Ident, item.Decl.(*types.ModuleDecl))
	}
	return e
}

// recursiveSignatures checks the signatures of recursive modules. It starts from their outlines,
// and translates them twice, each time in the light of the previous result.
func (c *Checker) recursiveSignatures(e *env.Env, written []*ast.ModuleDecl) recursiveGroup {
	scope, unusable := e.Ctx.NewScope(), e
	group := make(recursiveGroup, len(written))
	for i, syntax := range written {
		decl := &types.ModuleDecl{Info: env.InfoOf(syntax)}
		group[i] = types.Item{Decl: decl, Rec: recStatus(i)}
		if name := syntax.Name.Text; name != "" {
			group[i].Ident, unusable = e.Ctx.NewScopedIdent(name, scope), unusable.AddUnusableModule(name)
			e.Track(name, decl)
		}
	}
	translate := func(in *env.Env, how func(*env.Env, ast.ModuleType) types.ModuleType) {
		for i, syntax := range written {
			saved := e.Reporter.Enter(syntax.Attrs)
			group[i] = withModuleType(group[i], how(in, syntax.Type))
			e.Reporter.Restore(saved)
		}
		e.Ctx.ForgetExpansions()
	}
	silently(e, func() {
		translate(unusable, c.outline)
		translate(group.enter(e), c.moduleType)
	})
	checkRecursiveTypes(group.enter(e), source.Span{}, group.items())
	translate(group.enter(e), c.moduleType)
	checkRecursiveTypes(group.enter(e), source.Span{}, group.items())
	return group
}

// silently runs work that will be done again, and so must not warn.
func silently(e *env.Env, work func()) {
	defer e.Reporter.Restore(e.Reporter.State)
	defer e.DropDelayed(e.DelayedMark())
	e.Reporter.State = diag.State{}
	work()
}

// checkRecursiveTypes checks that the types of a group of modules, which e has, are well founded.
// An error is placed at span, or if that is zero at the module concerned.
func checkRecursiveTypes(e *env.Env, span source.Span, group []types.Item) {
	members := make(map[*types.Ident]bool, len(group))
	for _, item := range group {
		members[item.Ident] = true
	}
	isMember := func(id *types.Ident) bool { return members[id] }
	for _, item := range group {
		decls.CheckRecursiveModuleTypes(e, firstSpan(span, item.Decl.Common().Span), isMember, appendTypePaths(nil, e, item.Ident.Path()))
	}
}

func appendTypePaths(paths []*types.Path, e *env.Env, module *types.Path) []*types.Path {
	sig, ok := e.ExpandModuleType(e.FindModule(module).Type).(*types.Signature)
	if !ok {
		return paths
	}
	spendOn(e, sig.Items())
	for _, item := range sig.Items() {
		switch path := module.Dot(item.Ident.Name); item.Namespace() {
		case types.TypeNames:
			paths = append(paths, path)
		case types.ModuleNames:
			paths = appendTypePaths(paths, e, path)
		}
	}
	return paths
}

func isRecursiveModule(item types.Item) bool {
	return item.Rec != types.NotRec && item.Namespace() == types.ModuleNames
}

func hasRecursiveModules(m types.ModuleType) (found bool) {
	eachItem(nil, m, func(_ *env.Env, item types.Item) { found = found || isRecursiveModule(item) })
	return found
}

// checkRecursiveModules checks the recursive modules in m again, as a substitution may have tied their types in a knot.
func checkRecursiveModules(e *env.Env, span source.Span, m types.ModuleType) {
	eachSignature(e, m, func(e *env.Env, items []types.Item) {
		checkRecursiveTypes(e, span, without(items, func(item types.Item) bool { return !isRecursiveModule(item) }))
	})
}

func (c *Checker) recursiveModules(e *env.Env, bindings []*ast.ModuleBinding, at site, items *contents) (typed.Item, *env.Env) {
	written, bodies := make([]*ast.ModuleDecl, len(bindings)), make([]ast.ModuleExpr, len(bindings))
	for i, binding := range bindings {
		constrained, ok := binding.Module.(*ast.ConstraintModule)
		if !ok {
			diag.Failf(binding.Module.Loc(), "A recursive module needs a signature, as in module rec M : S = ...")
		}
		written[i], bodies[i] = &ast.ModuleDecl{Node: binding.Node, Name: binding.Name, Type: constrained.Type}, constrained.Module
	}
	group := c.recursiveSignatures(e, written)
	items.define(bindings[0].Span, group.items()...)

	inner := group.enter(e)
	modules, actual := make([]typed.ModuleExpr, len(group)), make([]types.ModuleType, len(group))
	for i, item := range group {
		own := at.operand()
		if item.Ident != nil {
			own.anchor = item.Ident.Path()
		}
		saved := e.Reporter.Enter(bindings[i].Attrs)
		modules[i] = c.module(inner, bodies[i], own)
		e.Reporter.Restore(saved)
		if actual[i] = modules[i].Base().Type; at.anchor != nil && item.Ident != nil {
			actual[i] = anchoredType(inner, at.anchor.Dot(item.Ident.Name), actual[i])
		}
	}

	after := e.AddItems(group.items())
	code := &typed.RecModuleItem{}
	rounds := unrolling{env: after, group: group, actual: actual}
	rounds.extendTo(1)
	for i, item := range group {
		declared, span := innerType(item.Decl), modules[i].Base().Span
		check := func() (typed.Coercion, *mismatch) {
			return c.inclusion(rounds.env, span).moduleTypes(rounds.actualType(i), rounds.subst.ModuleType(declared))
		}
		// One round for each module carries what is known all the way round the group. That is
		// quadratic and seldom needed, so the rounds are added only while the check fails.
		coercion, failure := check()
		for failure != nil && rounds.count < len(group) {
			rounds.extendTo(min(2*rounds.count, len(group)))
			coercion, failure = check()
		}
		if failure != nil {
			e.Reporter.Report(failure.diagnostic(span, "This module does not match its signature."))
		}
		module := &typed.ConstraintModule{ModuleNode: typed.ModuleNode{Span: span, Type: declared, Env: after}, Module: modules[i], Coercion: coercion}
		code.Bindings = append(code.Bindings, &typed.ModuleItem{Span: bindings[i].Span, Ident: item.Ident, Module: module})
	}
	return code, after
}

// unrolling binds copies of a group's modules at their actual types, each round of copies defined in
// terms of the one before, so that a body can be checked knowing what the others' abstract types are.
type unrolling struct {
	env    *env.Env
	group  recursiveGroup
	actual []types.ModuleType
	count  int
	// subst takes the modules to their last copies.
	subst *types.Subst
}

func (u *unrolling) extendTo(count int) {
	for ctx := u.env.Ctx; u.count < count; u.count++ {
		scope := ctx.NewScope()
		next, copies := ctx.NewSubst().Rescope(scope), make([]types.Item, 0, len(u.group))
		for i, item := range u.group {
			if item.Ident != nil {
				id := ctx.NewScopedIdent(item.Ident.Name, scope)
				copies = append(copies, types.Item{Ident: id, Decl: &types.ModuleDecl{Type: u.actualType(i)}})
				next = next.AddModule(item.Ident.Path(), id.Path())
			}
		}
		u.env, u.subst = u.env.AddItems(copies), next
	}
}

// actualType returns the actual type of a member in terms of the last round of copies.
func (u *unrolling) actualType(member int) types.ModuleType {
	if u.count == 0 {
		return u.actual[member]
	}
	m := u.subst.ModuleType(u.actual[member])
	if id := u.group[member].Ident; id != nil {
		return strengthen(u.env, m, u.subst.ModulePath(id.Path()), false)
	}
	return m
}

// anchored returns items, which are being defined within the recursive module at anchor, with
// their new types made equal to those of that module.
func anchored(e *env.Env, anchor *types.Path, items []types.Item) []types.Item {
	items = slices.Clone(items)
	for i, item := range items {
		path := anchor.Dot(item.Ident.Name)
		switch decl := item.Decl.(type) {
		case *types.ModuleDecl:
			items[i] = withModuleType(item, anchoredType(e, path, decl.Type))
		case *types.TypeDecl:
			declared := e.FindType(path)
			if decl.Manifest != nil || declared == nil || declared.Arity() != decl.Arity() {
				continue
			}
			ctx := e.Ctx
			outside, inside := ctx.NewConstr(path, ctx.Instances(declared.Params)...), ctx.NewConstr(item.Ident.Path(), ctx.Instances(decl.Params)...)
			if unify.Compatible(e.Add(item.Ident, decl), outside, inside) {
				equal := *decl
				equal.Manifest = ctx.Generic().NewConstr(path, decl.Params...)
				items[i].Decl = &equal
			}
		}
	}
	return items
}

func anchoredType(e *env.Env, anchor *types.Path, m types.ModuleType) types.ModuleType {
	if sig, ok := m.(*types.Signature); ok {
		return types.NewSignature(anchored(e, anchor, sig.Items()))
	}
	return m
}
