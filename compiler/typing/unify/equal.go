package unify

import (
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// Equal checks that two lists of types are equal, up to a renaming of their variables if rename is set.
func Equal(e *env.Env, rename bool, as, bs []*types.Type) *Error {
	q := Equality{comparison: comparison{env: e}, rename: rename}
	return pairwise(as, bs, q.equal).done()
}

// EqualPrivate compares two parameterised types, seeing through private abbreviations in the first.
func EqualPrivate(e *env.Env, paramsA []*types.Type, a *types.Type, paramsB []*types.Type, b *types.Type) *Error {
	with := func(params []*types.Type, t *types.Type) []*types.Type {
		return append(params[:len(params):len(params)], t)
	}
	var err *Error
	for fuel := maxUnfolding; a != nil && fuel > 0; fuel-- {
		if err = Equal(e, true, with(paramsA, a), with(paramsB, b)); err == nil {
			break
		}
		a = ExpandPrivateOnce(e, Expand(e, a))
	}
	return err
}

// Equality compares several pairs of types under one renaming of variables.
type Equality struct {
	comparison
	rename bool
	met    pairSet
	// renamed gives, for each side, the variable that a variable has been paired with.
	renamed [2]types.Map[*types.Type]
}

// NewEquality returns a comparison up to renaming.
func NewEquality(e *env.Env) *Equality {
	return &Equality{comparison: comparison{env: e}, rename: true}
}

// Assume takes it as given that a and b are equal.
func (q *Equality) Assume(a, b *types.Type) { q.met.add(a.Repr(), b.Repr()) }

// Check checks that a and b are equal.
func (q *Equality) Check(a, b *types.Type) *Error { return q.equal(a, b).done() }

func (q *Equality) equal(a, b *types.Type) *Error {
	if a, b = a.Repr(), b.Repr(); a == b && !q.rename || sameConstant(a, b) {
		return nil
	}
	headA, headB := q.heads(a, b)
	var err *Error
	switch {
	case headA == headB && !q.rename || !q.met.add(headA, headB):
	case headA.Kind != headB.Kind:
		err = q.relateForms(headA, headB, q.equal)
	case headA.Kind == types.Var && q.rename:
		// The pair is new, so neither may have been paired before.
		err = refuseIf(!q.renamed[First].Put(headA, headB) || !q.renamed[Second].Put(headB, headA))
	case headA.Kind == types.Variant:
		err = q.rows(headA.Row(), headB.Row())
	case headA.Kind == types.Object || headA.Kind == types.Field:
		err = q.methods(headA, headB)
	case headA.Kind == types.Univar && headA == headB && q.binders == nil:
	default:
		err = q.relateForms(headA, headB, q.equal)
	}
	return err.within(a, b)
}

func (q *Equality) methods(a, b *types.Type) *Error {
	s := splitMethods(a, b)
	restA, restB := s.rest[First], s.rest[Second]
	if restA.Kind != types.Nil && (restA == restB && !q.rename || q.met.has(restA, restB)) {
		return nil // one row variable means one type
	}
	if row := Expand(q.env, restB); row.Kind == types.Object {
		return q.methods(a, row) // a private row that has been given a definition
	}
	for _, side := range [...]Side{First, Second} {
		if len(s.only[side]) > 0 {
			return failure(MissingMethod, side.other(), s.only[side][0].Name)
		}
	}
	if err := q.equal(restA, restB); err != nil {
		return err
	}
	return s.eachCommon(func(a, b types.Method) *Error {
		if a.Presence.Visibility != b.Presence.Visibility {
			return clash()
		}
		return q.equal(a.Type, b.Type)
	})
}

func (q *Equality) rows(a, b *types.Row) *Error {
	if row := Expand(q.env, b.More); row.Kind == types.Variant {
		return q.rows(a, row.Row()) // a private row that has been given a definition
	}
	if a.Closed != b.Closed {
		if a.Closed {
			return failure(OpenRow, Second)
		}
		return failure(OpenRow, First)
	}
	s := splitCases(a, b)
	for _, side := range [...]Side{First, Second} {
		extra := s.only[side]
		if a.Closed {
			extra = possible(extra)
		}
		if len(extra) > 0 {
			return failure(MissingTags, side.other(), tagsOf(extra)...)
		}
	}
	if !a.IsStatic() {
		if err := q.equal(a.More, b.More); err != nil {
			return err
		}
	}
	return s.eachCommon(q.field)
}

func (q *Equality) field(_ string, a, b *types.RowField) *Error {
	switch {
	case a.Kind != types.Either:
		return relateDecided(a, b, q.equal)
	case b.Kind != types.Either || a.Constant != b.Constant:
		return clash()
	case len(a.Conjuncts) == len(b.Conjuncts):
		return pairwise(a.Conjuncts, q.align(a.Conjuncts, b.Conjuncts), q.equal)
	case len(a.Conjuncts) == 0 || len(b.Conjuncts) == 0:
		return clash()
	}
	if err := each(b.Conjuncts, func(t *types.Type) *Error { return q.equal(a.Conjuncts[0], t) }); err != nil {
		return err
	}
	return each(a.Conjuncts, func(t *types.Type) *Error { return q.equal(t, b.Conjuncts[0]) })
}
