package unify

import (
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// LowerContravariant applies the relaxed value restriction: it keeps Generalize
// from the variables of t that are not only in covariant positions.
func LowerContravariant(e *env.Env, t *types.Type) {
	if t.Repr().Level > e.Ctx.NonGenLevel {
		r := restriction{env: e}
		r.visit(t, false)
	}
}

type restriction struct {
	env *env.Env
	// seen says whether a node has been visited in a dangerous position.
	seen types.Map[bool]
}

func (r *restriction) visit(t *types.Type, dangerous bool) {
	ctx := r.env.Ctx
	t = t.Repr()
	if was, visited := r.seen.Get(t); t.Level <= ctx.NonGenLevel || visited && (was || !dangerous) {
		return
	}
	r.seen.Put(t, dangerous)
	switch t.Kind {
	case types.Var:
		if dangerous {
			ctx.SetLevel(t, ctx.NonGenLevel)
		}
	case types.Constr:
		r.visitConstr(t, dangerous)
	case types.Arrow:
		r.visit(t.Param(), true)
		r.visit(t.Result(), dangerous)
	default:
		t.EachChild(func(child *types.Type) { r.visit(child, dangerous || t.Kind == types.Package) })
	}
}

func (r *restriction) visitConstr(t *types.Type, dangerous bool) {
	if len(t.Args) == 0 {
		return
	}
	if expansion := tryStep(r.env, t, false); expansion != nil && !IsContractive(r.env, t.Path) {
		r.visit(expansion, dangerous)
		return
	}
	for i, variance := range variances(r.env, t) {
		if variance != types.Bivariant {
			r.visit(t.Args[i], dangerous || variance.Has(types.MayWeak))
		}
	}
}
