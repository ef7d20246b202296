package unify

import (
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// Expanding the name of a polymorphic variant or object type copies all its tags or methods. The functions here read
// the declaration instead, so that the use of one copies only that one.

// declaredRow finds the closed object type or exact variant type that t abbreviates, and returns its declaration,
// or nil. It calls through on the declarations of the abbreviations before that one.
func declaredRow(e *env.Env, t *types.Type, through func(*types.TypeDecl)) *types.TypeDecl {
	for range shortChain {
		if t = t.Repr(); t.Kind != types.Constr || t.Path.IsPredefined() {
			break
		}
		decl := e.FindType(t.Path)
		if decl == nil || !decl.IsPlainAbbreviation() || decl.Arity() != len(t.Args) {
			break
		}
		if t = decl.Manifest.Repr(); t.RowVariable().Kind == types.Nil {
			return decl
		}
		through(decl)
	}
	return nil
}

// DeclaredRow returns the closed object type or exact variant type that t abbreviates, or nil. It is the
// declaration's own node, which tells the methods or tags but not their types.
func DeclaredRow(e *env.Env, t *types.Type) *types.Type {
	if decl := declaredRow(e, t, func(*types.TypeDecl) {}); decl != nil {
		return decl.Manifest.Repr()
	}
	return nil
}

// ExpandForTags is Expand for a caller that looks only at the tags of a variant, and not at their arguments' types.
func ExpandForTags(e *env.Env, t *types.Type) *types.Type {
	if row := DeclaredRow(e, t); row != nil {
		return row
	}
	return Expand(e, t)
}

// appliedRow is a declared row together with the arguments that one use gives to its parameters.
type appliedRow struct {
	types.Builder
	decl *types.TypeDecl
	args []*types.Type
}

// applyRow is DeclaredRow for a row of the given kind whose types are needed.
func applyRow(e *env.Env, t *types.Type, kind types.Kind) (row appliedRow, found bool) {
	t = t.Repr()
	row = appliedRow{Builder: e.Ctx.At(t.Level), args: t.Args}
	row.decl = declaredRow(e, t, func(outer *types.TypeDecl) {
		if inner := outer.Manifest.Repr(); inner.Kind == types.Constr {
			row.args = row.Substitute(outer.Params, inner, row.args).Args
		}
	})
	return row, row.decl != nil && row.decl.Manifest.Repr().Kind == kind
}

// instance returns a part of the declaration as the use sees it.
func (r appliedRow) instance(part *types.Type) *types.Type {
	return r.Substitute(r.decl.Params, part, r.args)
}

// DeclaredTag reports whether t abbreviates an exact variant type that has tag, and returns the tag's argument, or nil.
func DeclaredTag(e *env.Env, t *types.Type, tag string) (arg *types.Type, found bool) {
	row, found := applyRow(e, t, types.Variant)
	if !found {
		return nil, false
	}
	field := row.decl.Manifest.Repr().Tag(tag)
	if field.Arg != nil {
		arg = row.instance(field.Arg)
	}
	return arg, field.Kind == types.Present
}

// declaredMethod returns the type of a public method of the closed object type that t abbreviates, or nil.
func declaredMethod(e *env.Env, t *types.Type, name string) *types.Type {
	if row, found := applyRow(e, t, types.Object); found {
		for field := row.decl.Manifest.Repr().Fields(); field.Kind == types.Field; field = field.Rest() {
			if field.Name == name && field.Presence().Visibility == types.Public {
				return row.instance(field.FieldType())
			}
		}
	}
	return nil
}
