package unify

import (
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// Expanding the name of a polymorphic variant type copies all its tags. The functions here read the declaration
// instead, so that the use of one tag costs the same however many there are.

// declaredVariant finds the exact variant type that t abbreviates, and returns its declaration, or nil.
// It calls through on the declarations of the abbreviations before that one.
func declaredVariant(e *env.Env, t *types.Type, through func(*types.TypeDecl)) *types.TypeDecl {
	for range shortChain {
		if t = t.Repr(); t.Kind != types.Constr || t.Path.IsPredefined() {
			break
		}
		decl := e.FindType(t.Path)
		if decl == nil || !decl.IsPlainAbbreviation() || decl.Arity() != len(t.Args) {
			break
		}
		if t = decl.Manifest.Repr(); t.Kind == types.Variant && t.Row().More.Kind == types.Nil {
			return decl
		}
		through(decl)
	}
	return nil
}

// DeclaredVariant returns the exact variant type that t abbreviates, or nil. It is the declaration's own
// node, which tells the tags but not the types of their arguments.
func DeclaredVariant(e *env.Env, t *types.Type) *types.Type {
	if decl := declaredVariant(e, t, func(*types.TypeDecl) {}); decl != nil {
		return decl.Manifest.Repr()
	}
	return nil
}

// ExpandForTags is Expand for a caller that looks only at the tags of a variant, and not at their arguments' types.
func ExpandForTags(e *env.Env, t *types.Type) *types.Type {
	if variant := DeclaredVariant(e, t); variant != nil {
		return variant
	}
	return Expand(e, t)
}

// DeclaredTag reports whether t abbreviates an exact variant type that has tag, and returns the tag's argument, or nil.
func DeclaredTag(e *env.Env, t *types.Type, tag string) (arg *types.Type, found bool) {
	t = t.Repr()
	b, args := e.Ctx.At(t.Level), t.Args
	decl := declaredVariant(e, t, func(outer *types.TypeDecl) {
		if inner := outer.Manifest.Repr(); inner.Kind == types.Constr {
			args = b.Substitute(outer.Params, inner, args).Args
		}
	})
	if decl == nil {
		return nil, false
	}
	field := decl.Manifest.Repr().Tag(tag)
	if field.Arg != nil {
		arg = b.Substitute(decl.Params, field.Arg, args)
	}
	return arg, field.Kind == types.Present
}
