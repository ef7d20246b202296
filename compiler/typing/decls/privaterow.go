package decls

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// isPrivateRow reports whether a definition is like "private [> `A ]" or "private < m : int; .. >".
// The row variable of such a type is a hidden abstract type, defined just before it.
func isPrivateRow(syntax *ast.TypeDecl) bool {
	if syntax.Kind != ast.AbstractKind || !syntax.Private {
		return false
	}
	for manifest := syntax.Manifest; ; {
		switch t := manifest.(type) {
		case *ast.AliasType:
			manifest = t.Type
		case *ast.HashType:
			return true
		case *ast.ObjectType:
			return t.Open
		case *ast.VariantType:
			return t.Open || t.UpperBound
		default:
			return false
		}
	}
}

// withRowTypes puts the hidden type of each private row in front of a group.
func withRowTypes(group []*ast.TypeDecl) []*ast.TypeDecl {
	var rows []*ast.TypeDecl
	for _, syntax := range group {
		if isPrivateRow(syntax) {
			row := *syntax
			row.Name.Text += types.RowSuffix
			row.Manifest, row.Attrs = nil, nil
			rows = append(rows, &row)
		}
	}
	if rows == nil {
		return group
	}
	return append(rows, group...)
}

// closePrivateRow replaces the row variable of decl's manifest by the type at row.
func closePrivateRow(e *env.Env, span source.Span, row *types.Path, decl *types.TypeDecl) {
	manifest := unify.Expand(e, decl.Manifest)
	variable := manifest.RowVariable()
	if variable == manifest || variable.Kind != types.Var || manifest.Kind == types.Variant && manifest.Row().IsStatic() {
		diag.Fail(diag.Errorf(span, "This is written as a private row, but %s leaves no tag or method open.", printer.Type(e, manifest)).
			WithHint("For a private abbreviation, write the type in its closed form."))
	}
	if manifest.Kind == types.Variant {
		fixed := *manifest.Row()
		fixed.Fixed = types.FixedPrivate
		e.Ctx.SetRow(manifest, &fixed)
	}
	e.Ctx.Replace(variable, e.Ctx.NewConstr(row, decl.Params...))
}

// nameRecursion makes a private row that is a cyclic type refer to itself by its name.
func nameRecursion(ctx *types.Context, id *types.Ident, decl *types.TypeDecl) {
	manifest, cyclic := decl.Manifest.Repr(), false
	manifest.EachChild(func(child *types.Type) { cyclic = cyclic || unify.Occurs(manifest, child) })
	if !cyclic {
		return
	}
	nodes := ctx.At(manifest.Level)
	decl.Manifest = nodes.NewVar()
	types.Define(decl.Manifest, manifest)
	ctx.Link(manifest, nodes.NewConstr(id.Path(), decl.Params...))
}

// isRowVariable reports whether t, the end of a row in a signature, was the hidden type of a
// private row before inclusion replaced it by the type that implements the row.
func isRowVariable(e *env.Env, t *types.Type) bool {
	if t.Kind != types.Constr || t.Path.Kind != types.IdentPath {
		return false
	}
	kind := unify.Expand(e, t).Kind
	return kind == types.Object || kind == types.Variant
}
