package unify

import (
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// Subtype checks sub against super as far as their structure is known. The
// function that it returns then unifies the parts that can only be equal.
func Subtype(e *env.Env, sub, super *types.Type) (finish func() *Error, err *Error) {
	s := &subtyping{comparison: comparison{env: e}}
	if err := s.check(sub, super); err != nil {
		return nil, err.done()
	}
	return func() *Error {
		for _, q := range s.equations {
			u := unifier{comparison: comparison{env: e, binders: q.binders}}
			if err := u.unify(q.Got, q.Want); err != nil {
				return err.within(sub, super).done()
			}
		}
		return nil
	}, nil
}

type subtyping struct {
	comparison
	met       pairSet
	equations []delayedEquation
}

type delayedEquation struct {
	Pair
	binders *binders
}

func (s *subtyping) equate(a, b *types.Type) *Error {
	s.equations = append(s.equations, delayedEquation{Pair{a, b}, s.binders})
	return nil
}

func (s *subtyping) check(a, b *types.Type) *Error {
	if a, b = a.Repr(), b.Repr(); a == b || sameConstant(a, b) || !s.met.add(a, b) {
		return nil
	}
	return s.structure(a, b).within(a, b)
}

// unfold expands an abbreviation whose definition is complete, or returns nil.
func unfold(e *env.Env, t *types.Type, private bool) *types.Type {
	if t.Kind != types.Constr {
		return nil
	}
	if decl := e.FindType(t.Path); decl != nil && decl.Manifest != nil && !decl.Manifest.IsGeneric() {
		return nil
	}
	return tryStep(e, t, private)
}

func (s *subtyping) structure(a, b *types.Type) *Error {
	if a.Kind == types.Var || b.Kind == types.Var {
		return s.equate(a, b)
	}
	if expansion := unfold(s.env, a, false); expansion != nil {
		return s.check(expansion, b)
	}
	if expansion := unfold(s.env, b, false); expansion != nil {
		return s.check(a, expansion)
	}
	if a.Kind == types.Constr && b.Kind == types.Constr && a.Path.Same(b.Path) {
		return s.arguments(a, b)
	}
	if expansion := unfold(s.env, a, true); expansion != nil {
		return s.check(expansion, b)
	}
	switch {
	case a.Kind != b.Kind:
	case a.Kind == types.Arrow && s.sameLabel(a, b, false):
		if err := s.check(b.Param(), a.Param()); err != nil {
			return err
		}
		return s.check(a.Result(), b.Result())
	case a.Kind == types.Tuple:
		return pairwise(a.Args, b.Args, s.check)
	case a.Kind == types.Object && (a.ObjectRow().Kind != types.Var || b.ObjectRow().Kind != types.Var):
		return s.methods(a, b)
	case a.Kind == types.Variant && rowsAreComparable(a.Row(), b.Row()):
		return s.rows(a.Row(), b.Row())
	case a.Kind == types.Poly && len(b.Univars()) == 0:
		_, body := s.env.Ctx.InstancePoly(a, false, false)
		return s.check(body, b.Body())
	case a.Kind == types.Poly && s.checkReentry(a, b) == nil && s.checkReentry(b, a) == nil:
		return s.underPoly(a, b, s.check)
	case a.Kind == types.Package && s.packages(a, b):
		return nil
	}
	return s.equate(a, b)
}

func (s *subtyping) arguments(a, b *types.Type) (err *Error) {
	for i, variance := range variances(s.env, a) {
		switch positive, negative := variance.Has(types.MayPos), variance.Has(types.MayNeg); {
		case positive && negative:
			err = s.equate(a.Args[i], b.Args[i])
		case positive:
			err = s.check(a.Args[i], b.Args[i])
		case negative:
			err = s.check(b.Args[i], a.Args[i])
		}
		if err != nil {
			break
		}
	}
	return err
}

func (s *subtyping) methods(a, b *types.Type) (err *Error) {
	ctx, split := s.env.Ctx, splitMethods(a, b)
	restA, restB := split.rest[First], split.rest[Second]
	switch {
	case restB.Kind == types.Nil:
	case len(split.only[First]) == 0:
		err = s.check(restA, restB)
	default:
		err = s.equate(ctx.At(a.Level).NewFields(split.only[First], restA), restB)
	}
	if err == nil && len(split.only[Second]) > 0 {
		err = s.equate(restA, ctx.At(b.Level).NewFields(split.only[Second], ctx.NewVar()))
	}
	if err != nil {
		return err
	}
	return split.eachCommon(func(a, b types.Method) *Error { return s.check(a.Type, b.Type) })
}

func sameAbstractRow(a, b *types.Row) bool {
	return a.More.Kind == types.Constr && b.More.Is(a.More.Path)
}

// rowsAreComparable reports whether the tags of a are known to be among those of b. If not, the rows must be equal.
func rowsAreComparable(a, b *types.Row) bool {
	if sameAbstractRow(a, b) {
		return true
	}
	split := splitCases(a, b)
	if a.More.Kind == types.Univar || b.More.Kind == types.Univar {
		if a.More.Kind != b.More.Kind || a.Closed != b.Closed || !allAbsent(split.only[First]) || !allAbsent(split.only[Second]) {
			return false
		}
		return nil == split.eachCommon(func(_ string, a, b *types.RowField) *Error {
			return refuseIf(a.Kind != b.Kind || (a.Arg == nil) != (b.Arg == nil) || a.Constant != b.Constant ||
				len(a.Conjuncts) != len(b.Conjuncts) || a.Kind == types.Either && a.Constant != (len(a.Conjuncts) == 0) || len(a.Conjuncts) > 1)
		})
	}
	return a.Closed && allAbsent(split.only[First]) && nil == split.eachCommon(func(_ string, a, b *types.RowField) *Error {
		if a.Kind == types.Absent {
			return nil
		}
		constant := a.Constant || argumentOf(a) == nil
		return refuseIf(b.Kind != types.Present || constant != (b.Arg == nil))
	})
}

// argumentOf returns a type that the argument of a tag has, or nil.
func argumentOf(f *types.RowField) *types.Type {
	if len(f.Conjuncts) > 0 {
		return f.Conjuncts[0]
	}
	return f.Arg
}

func (s *subtyping) rows(a, b *types.Row) *Error {
	if sameAbstractRow(a, b) {
		return s.check(a.More, b.More)
	}
	if a.More.Kind == types.Univar {
		if err := s.check(a.More, b.More); err != nil {
			return err
		}
	}
	split := splitCases(a, b)
	return split.eachCommon(func(_ string, a, b *types.RowField) *Error {
		if argumentOf(a) == nil || argumentOf(b) == nil {
			return nil
		}
		return s.check(argumentOf(a), argumentOf(b))
	})
}

// packages reports whether a first-class module may forget some constraints or components.
func (s *subtyping) packages(a, b *types.Type) bool {
	as, bs, ok := pairConstraints(s.env, a, b, true)
	if ok && !samePackagePath(s.env, a, b) {
		ctx := s.env.Ctx
		snapshot := ctx.Snapshot()
		u := unifier{comparison: s.comparison}
		ok = pairwise(as, bs, u.unify) == nil && includesPackage(s.env, a, b)
		ctx.Backtrack(snapshot)
		ctx.Release(snapshot)
	}
	return ok && pairwise(as, bs, s.equate) == nil
}
