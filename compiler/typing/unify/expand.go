package unify

import (
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// step expands the representative t once. It returns nil if t is not an abbreviation.
func step(e *env.Env, t *types.Type, private bool) (*types.Type, *Error) {
	if t.Kind != types.Constr || t.Path.IsPredefined() {
		return nil, nil
	}
	decl := e.FindType(t.Path)
	if decl == nil || decl.Manifest == nil || !private && !decl.IsTransparent() {
		if decl == nil || t.Path.HasApply() {
			if normal := e.NormalizePrefix(t.Path); !normal.Same(t.Path) {
				return e.Ctx.At(t.Level).NewConstr(normal, t.Args...), nil
			}
		}
		return nil, nil
	}
	if len(decl.Params) != len(t.Args) {
		return nil, failure(BadConstraint, First)
	}

	ctx := e.Ctx
	// Under equations each use needs its own expansion, to record its own scope.
	shareable := len(t.Args) == 0 && !e.HasEquations() && t.Scope == types.LowestLevel
	known := ctx.Remembered(t, decl)
	if known == nil && shareable {
		known = ctx.RememberedConstant(t, decl, e.Version())
	}
	if known != nil {
		body := known.Body.Repr()
		if body == t && known.Origin == t {
			return nil, nil // an ill-founded definition that is still being checked
		}
		if body != t && confine(e, t, body) == nil {
			return body.Repr(), nil
		}
	}

	var expansion *types.Expansion
	if types.ArePlainParams(decl.Params) {
		_, expansion = ctx.Expand(t, decl, t.Args)
	} else {
		var params []*types.Type
		if params, expansion = ctx.Expand(t, decl, nil); !bindParams(e, params, t.Args) {
			ctx.ForgetExpansions()
			return nil, failure(BadConstraint, First)
		}
	}
	if shareable {
		ctx.ShareExpansion(expansion, e.Version())
	}
	body, scope := expansion.Body.Repr(), max(decl.ExpansionScope, t.Scope)
	err := updateScope(ctx, scope, t)
	if err == nil {
		err = updateScope(ctx, scope, body)
	}
	if err != nil {
		ctx.ForgetExpansions()
		return nil, err
	}
	return body, nil
}

// bindParams unifies the fresh parameters of an abbreviation that has constraints with its arguments.
func bindParams(e *env.Env, params, args []*types.Type) bool {
	defer e.Ctx.Ascend()
	u := unifier{comparison: comparison{env: e, inExpansion: true}}
	return e.Ctx.Descend() && pairwise(params, args, u.unifyVar) == nil
}

// tryStep is step, but treats a failure as no expansion.
func tryStep(e *env.Env, t *types.Type, private bool) *types.Type {
	if t.Kind != types.Constr {
		return nil
	}
	snapshot := e.Ctx.Snapshot()
	next, err := step(e, t, private)
	if err != nil {
		e.Ctx.Backtrack(snapshot)
	}
	e.Ctx.Release(snapshot)
	return next
}

// maxUnfolding bounds a chain of abbreviations, which is endless while an ill-founded definition is being checked.
const maxUnfolding = 100_000

// shortChain is the number of abbreviations that are unfolded one by one before a shortcut is looked for.
const shortChain = 8

// skipRenamings returns t, which unfolding has reached after some steps. In a long chain it returns the same type
// under the last of the names that only stand for one another.
func skipRenamings(e *env.Env, t *types.Type, steps int) *types.Type {
	if steps != shortChain || t.Kind != types.Constr || t.Scope != types.LowestLevel {
		return t
	}
	if last := e.LastRenaming(t.Path); last != t.Path {
		return e.Ctx.At(t.Level).NewConstr(last, t.Args...)
	}
	return t
}

func expand(e *env.Env, t *types.Type, private bool) *types.Type {
	t = t.Repr()
	for steps := range maxUnfolding {
		t = skipRenamings(e, t, steps)
		next := tryStep(e, t, private)
		if next == nil || next == t {
			break
		}
		t = next
	}
	return t.Repr()
}

// expandStrictly is Expand, but reports why an abbreviation cannot be used.
func expandStrictly(e *env.Env, t *types.Type) (*types.Type, *Error) {
	t = t.Repr()
	for steps := range maxUnfolding {
		t = skipRenamings(e, t, steps)
		next, err := step(e, t, false)
		if next == nil || next == t {
			return t.Repr(), err
		}
		t = next
	}
	return t, failure(TooDeep, First)
}

// Expand unfolds the abbreviations at the head of t.
func Expand(e *env.Env, t *types.Type) *types.Type { return expand(e, t, false) }

// ExpandPrivate is Expand, but also sees through private abbreviations.
func ExpandPrivate(e *env.Env, t *types.Type) *types.Type { return expand(e, t, true) }

// ExpandPrivateOnce unfolds one abbreviation, even a private one, or returns nil if t is not one.
func ExpandPrivateOnce(e *env.Env, t *types.Type) *types.Type { return tryStep(e, t.Repr(), true) }

// Apply returns a generic copy of body with args for params, or nil if args do not meet their constraints.
func Apply(e *env.Env, params []*types.Type, body *types.Type, args []*types.Type) *types.Type {
	return ApplyAt(e, types.GenericLevel, params, body, args)
}

// ApplyAt is Apply with a copy at the given level.
func ApplyAt(e *env.Env, level types.Level, params []*types.Type, body *types.Type, args []*types.Type) *types.Type {
	if len(params) != len(args) {
		return nil
	}
	if types.ArePlainParams(params) {
		return e.Ctx.At(level).Substitute(params, body, args)
	}
	if params, body = e.Ctx.At(level).InstanceParameterized(params, body); !bindParams(e, params, args) {
		return nil
	}
	return body.Repr()
}

// ConcreteDecl finds the variant, record or extensible type that t abbreviates. It returns the path
// that t has, and the path and declaration found. If there is none, isUnknown says that there may yet be.
func ConcreteDecl(e *env.Env, t *types.Type) (first, concrete *types.Path, decl *types.TypeDecl, isUnknown bool) {
	t = t.Repr()
	for steps := range maxUnfolding {
		switch t = skipRenamings(e, t, steps); t.Kind {
		case types.Poly:
			t = t.Body()
			continue
		case types.Constr:
		default:
			return nil, nil, nil, t.Kind == types.Var || t.Kind == types.Univar
		}
		if first == nil {
			first = t.Path
		}
		if decl = e.FindType(t.Path); decl != nil && decl.Kind != types.AbstractType {
			return first, t.Path, decl, false
		}
		if t = tryStep(e, t, false); t == nil {
			break
		}
	}
	return nil, nil, nil, true
}

// IsContractive reports whether the type p is known not to be an abbreviation.
func IsContractive(e *env.Env, p *types.Path) bool {
	decl := e.FindType(p)
	return decl != nil && (decl.Kind != types.AbstractType || p.IsPredefined())
}

// variances returns how the constructor t depends on its arguments.
func variances(e *env.Env, t *types.Type) []types.Variance {
	if decl := e.FindType(t.Path); decl != nil && len(decl.Variance) == len(t.Args) {
		return decl.Variance
	}
	return types.UnknownVariances(len(t.Args), false)
}
