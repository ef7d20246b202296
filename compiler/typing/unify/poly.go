package unify

import (
	"slices"

	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// binders pairs the univars of two Poly nodes being compared, as their occurrences meet.
type binders struct {
	sides [2][]*types.Type
	// partner gives, for each univar of a side, the one it has met.
	partner [2][]*types.Type
	outer   *binders
}

func indexOf(list []*types.Type, t *types.Type) int { return slices.IndexFunc(list, t.Same) }

// underPoly relates the bodies of two Poly nodes.
func (c *comparison) underPoly(a, b *types.Type, relate func(a, b *types.Type) *Error) *Error {
	if len(a.Univars()) == 0 && len(b.Univars()) == 0 {
		return relate(a.Body(), b.Body())
	}
	if err := c.checkReentry(a, b); err != nil {
		return err
	}
	if err := c.checkReentry(b, a); err != nil {
		return err
	}
	outer := c.binders
	c.binders = &binders{
		sides:   [2][]*types.Type{a.Univars(), b.Univars()},
		partner: [2][]*types.Type{make([]*types.Type, len(a.Univars())), make([]*types.Type, len(b.Univars()))},
		outer:   outer,
	}
	err := relate(a.Body(), b.Body())
	c.binders = outer
	return err
}

// checkReentry handles a cyclic type whose Poly is met again inside itself: other
// may not mention the univars that the earlier visit paired with those of poly.
func (c *comparison) checkReentry(poly, other *types.Type) *Error {
	family := slices.Clone(poly.Univars())
	inFamily := func(u *types.Type) bool { return types.Contains(family, u) }
	reentered := false
	for b := c.binders; b != nil; b = b.outer {
		for side := range b.sides {
			if slices.ContainsFunc(b.sides[side], inFamily) {
				family, reentered = append(family, b.sides[1-side]...), true
			}
		}
	}
	if !reentered {
		return nil
	}
	var err *Error
	var seen types.Set
	var visit func(*types.Type) bool
	visit = func(t *types.Type) bool {
		switch t.Kind {
		case types.Poly:
			if !slices.ContainsFunc(t.Univars(), inFamily) {
				t.Body().Walk(&seen, visit)
			}
		case types.Univar:
			if inFamily(t) {
				err = escape(UnivarEscape, t)
			}
		case types.Constr:
			for i, variance := range variances(c.env, t) {
				if variance != types.Bivariant {
					t.Args[i].Walk(&seen, visit)
				}
			}
		default:
			return true
		}
		return false
	}
	other.Walk(&seen, visit)
	return err
}

// pairUnivars checks that two univars correspond.
func (c *comparison) pairUnivars(a, b *types.Type) *Error {
	for binders := c.binders; binders != nil; binders = binders.outer {
		for side := range binders.sides {
			i, j := indexOf(binders.sides[side], a), indexOf(binders.sides[1-side], b)
			if i < 0 && j < 0 {
				continue
			}
			if i < 0 || j < 0 {
				return clash()
			}
			ofA, ofB := &binders.partner[side][i], &binders.partner[1-side][j]
			if *ofA == nil && *ofB == nil {
				*ofA, *ofB = b, a
				c.env.Ctx.OnBacktrack(func() { *ofA, *ofB = nil, nil })
			}
			if *ofA == nil || !b.Same(*ofA) {
				return clash()
			}
			return nil
		}
	}
	return clash()
}

// checkUnivars fails if t mentions a univar of a Poly being compared, and so cannot instantiate a variable.
func (c *comparison) checkUnivars(t *types.Type) *Error {
	// As in OCaml, a constraint may not take a univar out of an argument. The rest of an object is left whole.
	if c.binders == nil && (!c.inExpansion || t.Kind == types.Field) {
		return nil
	}
	return freeUnivar(c.env, t, false)
}

// Quantify returns body quantified over vars. It is complete if they are all still distinct generic variables.
func Quantify(e *env.Env, body *types.Type, vars []*types.Type) (poly *types.Type, complete bool) {
	var generic, univars []*types.Type
	for _, v := range vars {
		if v = Expand(e, v); v.Kind == types.Var && v.IsGeneric() && !types.Contains(generic, v) {
			generic, univars = append(generic, v), append(univars, e.Ctx.NewUnivar(v.Name))
		}
	}
	body = e.Ctx.Substitute(generic, body, univars)
	return e.Ctx.At(body.Level).NewPoly(body, univars...), len(generic) == len(vars)
}
