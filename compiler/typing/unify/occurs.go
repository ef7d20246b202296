package unify

import (
	"slices"

	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// Occurs reports whether the node inner is reachable from t.
func Occurs(inner, t *types.Type) bool {
	inner = inner.Repr()
	var seen types.Set
	found := false
	t.Walk(&seen, func(node *types.Type) bool {
		found = found || node == inner
		return !found
	})
	return found
}

// cycleCheck looks for an occurrence of target that no object or variant guards.
type cycleCheck struct {
	env    *env.Env
	target *types.Type
	// allowRecursive lets any constructor that is not an abbreviation guard it too.
	allowRecursive bool
	// occurs holds the nodes visited; one still being visited counts as clear.
	occurs types.Map[bool]
}

func (c *cycleCheck) in(t *types.Type) bool {
	t = t.Repr()
	switch {
	case t == c.target:
		return true
	case len(t.Args) == 0 || t.Kind == types.Object:
		return false
	case c.allowRecursive && (t.Kind != types.Constr || IsContractive(c.env, t.Path)):
		return false
	}
	if occurs, known := c.occurs.Get(t); known {
		return occurs
	}
	c.occurs.Put(t, false)
	for _, arg := range t.Args {
		if c.in(arg) {
			c.occurs.Put(t, true)
			expansion := tryStep(c.env, t, false)
			occurs := expansion == nil || c.in(expansion)
			c.occurs.Put(t, occurs)
			return occurs
		}
	}
	return false
}

func checkCycle(e *env.Env, target, t *types.Type, allowRecursive bool) *Error {
	if len(t.Args) == 0 {
		return nil
	}
	const visitsPerNode = 16
	c := cycleCheck{env: e, target: target, allowRecursive: allowRecursive}
	occurs := c.in(t)
	e.Ctx.Spend(c.occurs.Len() / visitsPerNode)
	if occurs {
		return &Error{Reason: Reason{Kind: Cyclic, Type: target, Other: t}}
	}
	return nil
}

// univarSearch looks for univars outside the Poly that binds them.
type univarSearch struct {
	env *env.Env
	// injectiveOnly ignores arguments that a constructor might discard.
	injectiveOnly bool
	// bound holds, for each visited node, univars that suffice to close it.
	bound types.Map[[]*types.Type]
}

func (s *univarSearch) in(t *types.Type, bound []*types.Type) *Error {
	t = t.Repr()
	if before, visited := s.bound.Get(t); visited {
		common := slices.DeleteFunc(slices.Clone(before), func(u *types.Type) bool { return !types.Contains(bound, u) })
		if len(common) == len(before) {
			return nil
		}
		s.bound.Put(t, common)
	} else {
		s.bound.Put(t, bound)
	}
	switch {
	case t.Kind == types.Univar && !types.Contains(bound, t):
		return escape(UnivarEscape, t)
	case t.Kind == types.Poly:
		return s.in(t.Body(), slices.Concat(bound, t.Univars()))
	case t.Kind == types.Constr && len(t.Args) > 0:
		for i, variance := range variances(s.env, t) {
			if variance == types.Bivariant || s.injectiveOnly && !variance.Has(types.Inj) {
				continue
			}
			if err := s.in(t.Args[i], bound); err != nil {
				return err
			}
		}
		return nil
	}
	return eachChild(t, func(child *types.Type) *Error { return s.in(child, bound) })
}

func freeUnivar(e *env.Env, t *types.Type, injectiveOnly bool) *Error {
	s := univarSearch{env: e, injectiveOnly: injectiveOnly}
	return s.in(t, nil)
}

// FreeVars returns the variables of ts, without the ends of static rows. If e is
// not nil, an abbreviation whose definition is not generalised yet counts as one.
func FreeVars(e *env.Env, ts ...*types.Type) (vars []*types.Type) {
	var seen types.Set
	var visit func(*types.Type) bool
	visit = func(t *types.Type) bool {
		switch t.Kind {
		case types.Var:
			vars = append(vars, t)
		case types.Constr:
			if e == nil {
				break
			}
			if decl := e.FindType(t.Path); decl != nil && decl.IsTransparent() && !decl.Manifest.IsGeneric() {
				vars = append(vars, t)
			}
		case types.Object:
			t.Fields().Walk(&seen, visit)
			return false
		case types.Variant:
			if row := t.Row(); row.IsStatic() {
				row.EachType(func(arg *types.Type) { arg.Walk(&seen, visit) })
				return false
			}
		}
		return true
	}
	for _, t := range ts {
		t.Walk(&seen, visit)
	}
	return vars
}

// WeakVars returns the variables of t that are not generic, leaving out those that abbreviations discard.
func WeakVars(e *env.Env, t *types.Type) (vars []*types.Type) {
	if !slices.ContainsFunc(FreeVars(nil, t), isWeak) {
		return nil
	}
	var seen types.Set
	var visit func(*types.Type) bool
	visit = func(t *types.Type) bool {
		switch {
		case t.Kind == types.Var && isWeak(t):
			vars = append(vars, t)
		case t.Kind == types.Constr && len(t.Args) > 0:
			if expansion := tryStep(e, t, false); expansion != nil {
				expansion.Walk(&seen, visit)
				return false
			}
		case t.Kind == types.Field && t.Presence().Visibility != types.Public:
			t.Rest().Walk(&seen, visit)
			return false
		case t.Kind == types.Variant && t.Row().IsStatic():
			seen.Add(t.Row().More)
		}
		return true
	}
	t.Walk(&seen, visit)
	return vars
}

func isWeak(v *types.Type) bool { return !v.IsGeneric() }

// HasFreeUnivars reports whether t mentions a univar outside the Poly that binds it.
func HasFreeUnivars(e *env.Env, t *types.Type) bool { return freeUnivar(e, t, false) != nil }
