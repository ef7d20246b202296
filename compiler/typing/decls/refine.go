package decls

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// Refine returns the declaration that a "with type" constraint makes of original, the type id.
// The constraint is read in outer, and original in inner, which has the items of its signature.
// For a private row it also returns the new hidden type; otherwise that item has no Ident.
func (c *Checker) Refine(outer, inner *env.Env, id *types.Ident, original *types.TypeDecl, syntax *ast.TypeDecl) (*types.TypeDecl, types.Item) {
	ctx := outer.Ctx
	original.Usage.Mark(types.Read)
	defer c.vars.Narrow()()
	c.vars.Reset()
	ctx.Enter()
	decl := &types.TypeDecl{Info: env.InfoOf(syntax), Params: c.params(outer, syntax.Params), Private: syntax.Private}
	equations := c.equations(outer, syntax.Constraints)
	decl.Manifest = c.vars.Type(outer, syntax.Manifest, !isPrivateRow(syntax))

	if decl.Arity() == original.Arity() {
		original = ctx.InstanceDecl(original)
		for i, param := range decl.Params {
			if err := unify.UnifyVar(inner, param, original.Params[i]); err != nil {
				diag.Fail(printer.Mismatch(inner, syntax.Params[i].Type.Loc(), err, inconsistentConstraints, "with"))
			}
		}
		if original.Kind != types.AbstractType {
			decl.Kind, decl.Constructors, decl.Labels = original.Kind, original.Constructors, original.Labels
			decl.Layout, decl.Unboxed, decl.UnboxedByDefault = original.Layout, original.Unboxed, original.UnboxedByDefault
			decl.Private = decl.Private || original.Private
		}
	}
	solve(inner, equations)

	var row types.Item
	bounds := annotatedBounds(syntax.Params)
	if isPrivateRow(syntax) {
		row.Ident = ctx.NewIdent(id.Name + types.RowSuffix)
		row.Decl = &types.TypeDecl{Params: decl.Params, Private: true, Variance: bounds}
		inner = inner.Add(row.Ident, row.Decl)
		closePrivateRow(inner, syntax.Span, row.Ident.Path(), decl)
		nameRecursion(ctx, id, decl)
	}
	checkClosed(inner, syntax.Span, decl)
	ctx.Leave()
	ctx.GeneralizeDecl(decl)
	decl.Variance = varianceAnalysis{inner, bounds, true, syntax.Span}.ofDecl(decl)
	decl.Immediacy = immediacy(inner, decl, nil)
	decl.Separability = separability(inner, syntax.Span, decl)
	return decl, row
}

// WithManifest returns decl, which has no parameters, as an abbreviation of t.
func WithManifest(e *env.Env, decl *types.TypeDecl, t *types.Type) *types.TypeDecl {
	refined := *decl
	refined.Manifest = t
	refined.Immediacy = max(decl.Immediacy, immediacy(e, &refined, nil))
	return &refined
}
