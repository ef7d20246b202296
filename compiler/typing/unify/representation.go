package unify

import (
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// Immediacy says whether every value of type t is an unboxed integer.
func Immediacy(e *env.Env, t *types.Type) types.Immediacy {
	immediacy := types.NotImmediate
	t = t.Repr()
	for steps := 0; t != nil && t.Kind == types.Constr && steps < maxUnfolding; steps++ {
		t = skipRenamings(e, t, steps)
		if decl := e.FindType(t.Path); decl != nil {
			if immediacy = max(immediacy, decl.Immediacy); immediacy == types.Immediate {
				return immediacy
			}
		}
		t = tryStep(e, t, true)
	}
	if t == nil || t.Kind != types.Variant || !t.Row().Closed {
		return immediacy
	}
	for _, c := range t.Row().Cases {
		if field := c.Field.Repr(); field.Arg != nil || field.Kind == types.Either && !field.Constant {
			return immediacy
		}
	}
	return types.Immediate
}

// UnboxedRepresentation returns the type that represents t at run time, under
// private abbreviations and [@@unboxed] wrappers. It is nil if the wrappers never end.
func UnboxedRepresentation(e *env.Env, t *types.Type) *types.Type {
	const maxWrappers = 1000
	for range maxWrappers {
		if t = ExpandPrivate(e, t); t.Kind != types.Constr {
			return t
		}
		decl := e.FindType(t.Path)
		if decl == nil || !decl.IsUnboxed() {
			return t
		}
		var inner *types.Type
		if decl.Kind == types.RecordType {
			inner = decl.Labels[0].Type.Repr()
		} else {
			inner = decl.Constructors[0].ArgTypes()[0].Repr()
		}
		if inner.Kind == types.Poly {
			inner = inner.Body()
		}
		if t = Apply(e, decl.Params, inner, t.Args); t == nil {
			break
		}
	}
	return nil
}
