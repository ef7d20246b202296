package unify

import (
	"slices"

	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// Compatible reports whether a and b might be equal, given what abstraction may be hiding. It changes neither.
func Compatible(e *env.Env, a, b *types.Type) bool {
	c := compatibility{comparison: comparison{env: e}}
	return c.check(a, b) == nil
}

type compatibility struct {
	comparison
	met pairSet
}

func (c *compatibility) check(a, b *types.Type) *Error {
	if a, b = a.Repr(), b.Repr(); a == b || sameConstant(a, b) {
		return nil
	}
	a, b = ExpandPrivate(c.env, a), ExpandPrivate(c.env, b)
	switch {
	case a == b || a.Kind == types.Var || b.Kind == types.Var || !c.met.add(a, b):
		return nil
	case a.Kind == types.Constr && b.Kind == types.Constr:
		return c.constructors(a, b)
	case a.Kind == types.Constr:
		return c.mayHide(a, b)
	case b.Kind == types.Constr:
		return c.mayHide(b, a)
	case a.Kind != b.Kind:
		return clash()
	}
	switch a.Kind {
	case types.Arrow:
		if !c.sameLabel(a, b, true) {
			return clash()
		}
	case types.Package:
		return nil
	case types.Variant:
		return c.rows(a.Row(), b.Row())
	case types.Object, types.Field:
		return c.methods(a, b)
	case types.Poly:
		return c.underPoly(a, b, c.check)
	case types.Univar:
		if c.binders == nil {
			return nil
		}
		return c.pairUnivars(a, b)
	}
	return pairwise(a.Args, b.Args, c.check)
}

// mayHide checks that the constructor t could be an abbreviation of structure.
func (c *compatibility) mayHide(t, structure *types.Type) *Error {
	if len(t.Args) == 0 && freeUnivar(c.env, structure, true) != nil {
		return clash()
	}
	decl := c.env.FindType(t.Path)
	return refuseIf(decl != nil && (decl.Kind != types.AbstractType || isOwnType(t.Path, decl)))
}

// isText reports whether t is string or bytes, which older libraries may take to be one type.
func isText(t *types.Type) bool { return t.Is(types.StringPath) || t.Is(types.BytesPath) }

func (c *compatibility) constructors(a, b *types.Type) *Error {
	declA, declB := c.env.FindType(a.Path), c.env.FindType(b.Path)
	if declA == nil || declB == nil || isText(a) && isText(b) {
		return nil
	}
	if a.Path.Same(b.Path) {
		for i, variance := range variances(c.env, a) {
			if variance.Has(types.Inj) && c.check(a.Args[i], b.Args[i]) != nil {
				return clash()
			}
		}
		return nil
	}
	ownA, ownB := isOwnType(a.Path, declA), isOwnType(b.Path, declB)
	abstractA, abstractB := declA.Kind == types.AbstractType, declB.Kind == types.AbstractType
	switch {
	case ownA && ownB:
		return clash()
	case abstractA && !ownA || abstractB && !ownB || abstractA && abstractB:
		return nil
	case declA.Kind != declB.Kind || declA.Unboxed != declB.Unboxed || declA.Layout.Kind != declB.Layout.Kind:
		return clash()
	}
	return refuseIf(!c.lists(a.Args, b.Args) || !c.labels(declA.Labels, declB.Labels) ||
		!slices.EqualFunc(declA.Constructors, declB.Constructors, c.constructor))
}

func (c *compatibility) lists(as, bs []*types.Type) bool { return pairwise(as, bs, c.check) == nil }

func (c *compatibility) labels(as, bs []*types.LabelDecl) bool {
	return slices.EqualFunc(as, bs, func(a, b *types.LabelDecl) bool {
		return a.Name == b.Name && a.Mutable == b.Mutable && c.check(a.Type, b.Type) == nil
	})
}

func (c *compatibility) constructor(a, b *types.ConstructorDecl) bool {
	return a.Name == b.Name && (a.Result == nil) == (b.Result == nil) &&
		(a.Result == nil || c.check(a.Result, b.Result) == nil) && c.lists(a.Args, b.Args) && c.labels(a.Record, b.Record)
}

func (c *compatibility) methods(a, b *types.Type) *Error {
	s := splitMethods(a, b)
	isPublic := func(m types.Method) bool { return m.Presence.Visibility == types.Public }
	for _, side := range [...]Side{First, Second} {
		if s.rest[side.other()].Kind == types.Nil && slices.ContainsFunc(s.only[side], isPublic) {
			return clash()
		}
	}
	if err := c.check(s.rest[First], s.rest[Second]); err != nil {
		return err
	}
	return s.eachCommon(func(a, b types.Method) *Error { return c.check(a.Type, b.Type) })
}

func (c *compatibility) rows(a, b *types.Row) *Error {
	s := splitCases(a, b)
	isPresent := func(c types.Case) bool { return c.Field.Repr().Kind == types.Present }
	if a.Closed && slices.ContainsFunc(s.only[Second], isPresent) || b.Closed && slices.ContainsFunc(s.only[First], isPresent) {
		return clash()
	}
	return s.eachCommon(func(_ string, a, b *types.RowField) *Error {
		if a.Kind != types.Present {
			a, b = b, a
		}
		switch {
		case a.Kind != types.Present:
			return nil
		case b.Kind == types.Absent:
			return clash()
		case b.Kind == types.Either && fits(b, a):
			return each(b.Conjuncts, func(conjunct *types.Type) *Error { return c.check(a.Arg, conjunct) })
		case b.Kind == types.Either || (a.Arg == nil) != (b.Arg == nil):
			return clash()
		case a.Arg == nil:
			return nil
		}
		return c.check(a.Arg, b.Arg)
	})
}
