package modules

import (
	"slices"
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/decls"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// packageConstraints maps the dotted names of a package's constrained types to their definitions.
type packageConstraints map[string]*types.Type

func constraintsOf(pkg *types.Type) packageConstraints {
	constraints := packageConstraints{}
	for i, name := range pkg.ConstraintNames() {
		constraints[name] = pkg.Args[i]
	}
	return constraints
}

// PackageSignature returns the module type of the Package pkg.
func (c *Checker) PackageSignature(e *env.Env, span source.Span, pkg *types.Type) types.ModuleType {
	pkg = pkg.Repr()
	return constraintsOf(pkg).signature(e, span, pkg.Path)
}

// signature returns the module type at path under the constraints.
func (constraints packageConstraints) signature(e *env.Env, span source.Span, path *types.Path) types.ModuleType {
	return e.Ctx.NewSubst().ModuleType(constraints.apply(e, span, &types.NamedModuleType{Path: path}))
}

func (constraints packageConstraints) apply(e *env.Env, span source.Span, m types.ModuleType) types.ModuleType {
	if len(constraints) == 0 {
		return m
	}
	items := slices.Clone(itemsOf(e, span, m))
	for i, item := range items {
		switch decl := item.Decl.(type) {
		case *types.TypeDecl:
			if t := constraints[item.Ident.Name]; t != nil && decl.Arity() == 0 {
				items[i].Decl = decls.WithManifest(e, decl, e.Ctx.Duplicate(t))
			}
		case *types.ModuleDecl:
			if inner := constraints.inside(item.Ident.Name); len(inner) > 0 && !isAlias(decl.Type) {
				items[i] = withModuleType(item, inner.apply(within(e, items), span, decl.Type))
			}
		}
	}
	return types.NewSignature(items)
}

// inside returns the constraints on the components of a submodule.
func (constraints packageConstraints) inside(module string) packageConstraints {
	inner := packageConstraints{}
	for name, t := range constraints {
		if rest, ok := strings.CutPrefix(name, module+"."); ok {
			inner[rest] = t
		}
	}
	return inner
}

// checkPackageType checks that the constraints of a package type define abstract types of its signature.
func (c *Checker) checkPackageType(e *env.Env, span source.Span, pkg *types.Type, syntax *ast.PackageType) {
	constraints := constraintsOf(pkg)
	items := itemsOf(e, span, &types.NamedModuleType{Path: pkg.Path})
	sig := draft{e, within(e, items), items}
	for _, constraint := range syntax.Constraints {
		edit{span, constraint.Name, types.TypeNames, true, func(inner *env.Env, items []types.Item, index int) []types.Item {
			if manifest := items[index].Decl.(*types.TypeDecl).Manifest; manifest != nil {
				diag.Failf(span, "The signature defines %s as %s already.\nThe type of a first-class module can constrain only abstract types.",
					constraint.Name, printer.Type(inner, manifest))
			}
			defined := decls.WithManifest(e, &types.TypeDecl{}, e.Ctx.Duplicate(constraints[constraint.Name.String()]))
			checkRefinement(inner, span, constraint.Name, items[index], nil, defined)
			return items
		}}.apply(sig)
	}
}

// isPackageSubtype reports whether a module of the Package type sub can be used, unchanged, at super.
func (c *Checker) isPackageSubtype(e *env.Env, sub, super *types.Type) (included bool) {
	known := func(pkg *types.Type) types.ModuleType {
		constraints := constraintsOf(pkg)
		for name, t := range constraints {
			if len(unify.FreeVars(nil, t)) > 0 {
				delete(constraints, name)
			}
		}
		return constraints.signature(e, source.Span{}, pkg.Path)
	}
	failure := diag.Catch(func() {
		coercion, different := c.inclusion(e, source.Span{}).moduleTypes(known(sub.Repr()), known(super.Repr()))
		included = coercion == nil && different == nil
	})
	return failure == nil && included
}

func (c *Checker) unpack(node typed.ModuleNode, syntax ast.Expr, at site) typed.ModuleExpr {
	e := node.Env
	expr := c.Exprs.Infer(e, syntax)
	node.Type = c.Exprs.UnpackedType(e, node.Span, expr.Base().Type)
	if at.applicative && definesTypes(e, node.Type) {
		diag.Failf(node.Span, freshTypesInFunctor)
	}
	return &typed.UnpackModule{ModuleNode: node, Expr: expr}
}

// CheckPack checks "(module syntax)" against the Package pkg. It returns the module, coerced
// to the package's signature, and the types that it gives to the package's constraints.
func (c *Checker) CheckPack(e *env.Env, syntax ast.ModuleExpr, pkg *types.Type) (typed.ModuleExpr, []*types.Type) {
	defer c.vars.Narrow()()
	ctx, span := e.Ctx, syntax.Loc()
	pkg = pkg.Repr()
	ctx.Enter()
	module := c.module(e, syntax, site{})
	// A module without a name gets one, too new for any of its types to escape.
	root, inner := (*types.Path)(nil), e
	if named, ok := module.(*typed.IdentModule); ok {
		root = named.Path
	} else if len(pkg.Args) > 0 {
		id := ctx.NewScopedIdent("Packed", ctx.NewScope())
		root, inner = id.Path(), e.Add(id, &types.ModuleDecl{Type: module.Base().Type})
	}
	ctx.Leave()

	constraints, given := packageConstraints{}, ctx.NewVars(len(pkg.Args))
	for i, name := range pkg.ConstraintNames() {
		path := root
		for part := range strings.SplitSeq(name, ".") {
			path = path.Dot(part)
		}
		// Inclusion reports a type that is missing or has parameters.
		if decl := inner.FindType(path); decl != nil && decl.Arity() == 0 {
			if unify.Unify(inner, ctx.Generic().NewConstr(path), given[i]) != nil {
				diag.Failf(span, "This module's type %s depends on a definition inside it, so the package cannot reveal it.", name)
			}
			constraints[name] = given[i]
		}
	}
	return c.constrain(inner, span, module, constraints.signature(inner, span, pkg.Path)), given
}
