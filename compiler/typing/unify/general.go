package unify

import (
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// SubjectLevel is the level of the variables that a comparison of generality holds rigid.
const SubjectLevel = types.GenericLevel - 1

// MoreGeneral checks that the scheme subject is an instance of the scheme pattern.
// If instantiateWeak is set, the weak variables of pattern may be instantiated for good.
func MoreGeneral(e *env.Env, instantiateWeak bool, pattern, subject *types.Type) *Error {
	// The duplicate has generic structure, which instantiating the pattern's variables will not lower.
	subject = e.Ctx.Duplicate(e.Ctx.At(SubjectLevel).Instance(subject))
	return NewGenerality(e, instantiateWeak).Check(e.Ctx.GenericInstance(pattern), subject)
}

// Generality instantiates the generic variables of patterns to match subjects, whose own are at SubjectLevel.
type Generality struct {
	comparison
	instantiateWeak bool
	met             pairSet
}

// NewGenerality returns a comparison of several pairs of types that share variables.
func NewGenerality(e *env.Env, instantiateWeak bool) *Generality {
	return &Generality{comparison: comparison{env: e}, instantiateWeak: instantiateWeak}
}

// Assume takes it as given that pattern matches subject.
func (g *Generality) Assume(pattern, subject *types.Type) { g.met.add(pattern.Repr(), subject.Repr()) }

// Check instantiates pattern to subject.
func (g *Generality) Check(pattern, subject *types.Type) *Error {
	return g.match(pattern, subject).done()
}

func (g *Generality) isFlexible(t *types.Type) bool {
	return t.Kind == types.Var && (t.Level == types.GenericLevel || g.instantiateWeak && t.Level != SubjectLevel)
}

func (g *Generality) match(a, b *types.Type) *Error {
	if a, b = a.Repr(), b.Repr(); a == b || sameConstant(a, b) {
		return nil
	}
	if g.isFlexible(a) {
		return g.instantiate(a, b).within(a, b)
	}
	headA, headB := g.heads(a, b)
	var err *Error
	switch {
	case headA == headB || !g.met.add(headA, headB):
	case g.isFlexible(headA):
		err = g.instantiate(headA, b)
	case headA.Kind == types.Variant && headB.Kind == types.Variant:
		err = g.rows(headA.Row(), headB.Row())
	case headA.Kind == headB.Kind && (headA.Kind == types.Object || headA.Kind == types.Field):
		err = g.methods(headA, headB)
	default:
		err = g.relateForms(headA, headB, g.match)
	}
	return err.within(a, b)
}

// instantiate links v to t. A weak variable may not capture the subject's variables.
func (g *Generality) instantiate(v, t *types.Type) *Error {
	if v.Level < SubjectLevel {
		var seen types.Set
		captures := false
		t.Walk(&seen, func(node *types.Type) bool {
			captures = captures || node.Kind == types.Var && node.Level >= SubjectLevel
			return node.Level > v.Level
		})
		if captures {
			return clash()
		}
		if err := checkCycle(g.env, v, t, false); err != nil {
			return err
		}
	}
	if err := g.checkUnivars(t); err != nil {
		return err
	}
	if err := confine(g.env, v, t); err != nil {
		return err
	}
	g.env.Ctx.Link(v, t)
	return nil
}

func (g *Generality) methods(a, b *types.Type) *Error {
	s := splitMethods(a, b)
	if len(s.only[First]) > 0 {
		return failure(MissingMethod, Second, s.only[First][0].Name)
	}
	if err := g.match(s.rest[First], g.env.Ctx.At(b.Level).NewFields(s.only[Second], s.rest[Second])); err != nil {
		return err
	}
	return s.eachCommon(func(a, b types.Method) *Error {
		if a.Presence.Repr().Visibility == types.Private {
			g.env.Ctx.LinkPresence(a.Presence, b.Presence)
		} else if b.Presence.Repr().Visibility == types.Private {
			return failure(PrivateMethod, Second, a.Name)
		}
		return g.match(a.Type, b.Type)
	})
}

func (g *Generality) rows(a, b *types.Row) *Error {
	if a.More == b.More {
		return nil
	}
	ctx, s := g.env.Ctx, splitCases(a, b)
	flexible := g.isFlexible(a.More) || a.More.Kind == types.Nil
	missing, extra := s.only[First], s.only[Second]
	if b.Closed {
		if flexible {
			dropOptional(ctx, missing)
		}
		missing, extra = possible(missing), possible(extra)
	}
	var err *Error
	switch {
	case len(missing) > 0:
		err = failure(MissingTags, Second, tagsOf(missing)...)
	case a.Closed && !b.Closed:
		err = failure(OpenRow, Second)
	case a.Closed && len(extra) > 0:
		err = failure(MissingTags, First, tagsOf(extra)...)
	case a.More.Kind == types.Univar || b.More.Kind == types.Univar:
		err = g.relateForms(a.More, b.More, g.match)
	case a.IsStatic():
	case flexible && a.More.Level < SubjectLevel && b.More.Kind == types.Var && b.More.Level >= SubjectLevel && !b.IsStatic():
		// Without its cases the extension below would pass for a static row, and hide this capture.
		err = clash()
	case flexible:
		err = g.instantiate(a.More, ctx.Generic().NewVariant(&types.Row{Cases: extra, More: b.More, Closed: b.Closed, Fixed: b.Fixed}))
	case a.More.Kind == types.Constr && b.More.Kind == types.Constr:
		err = g.match(a.More, b.More)
	default:
		err = clash()
	}
	if err == nil {
		err = s.eachCommon(func(_ string, a, b *types.RowField) *Error { return g.field(a, b, flexible) })
	}
	if err != nil {
		ctx.Unlink(a.More)
	}
	return err
}

func (g *Generality) field(a, b *types.RowField, flexible bool) *Error {
	ctx := g.env.Ctx
	matchAll := func(subject *types.Type) *Error {
		return each(a.Conjuncts, func(conjunct *types.Type) *Error { return g.match(conjunct, subject) })
	}
	switch {
	case a.Kind != types.Either:
		return relateDecided(a, b, g.match)
	case b.Kind != types.Either:
		if !flexible || b.Kind == types.Present && !fits(a, b) {
			return clash()
		}
		if ctx.LinkField(a, b); b.Arg == nil {
			return nil
		}
		return matchAll(b.Arg)
	case a.SameOutcome(b):
		return nil
	case a.Constant && !b.Constant || len(b.Conjuncts) == 0 && len(a.Conjuncts) > 0:
		return clash()
	}
	ctx.LinkField(a, b.WithConjuncts(nil))
	if len(a.Conjuncts) == len(b.Conjuncts) {
		return pairwise(a.Conjuncts, g.align(a.Conjuncts, b.Conjuncts), g.match)
	}
	return matchAll(b.Conjuncts[0])
}

// Matches checks that t and pattern can be unified without instantiating t. It changes neither.
func Matches(e *env.Env, t, pattern *types.Type) *Error {
	ctx := e.Ctx
	snapshot := ctx.Snapshot()
	defer ctx.Release(snapshot)
	defer ctx.Backtrack(snapshot)
	var seen types.Set
	t.Walk(&seen, func(node *types.Type) bool {
		if node.Kind != types.Variant {
			return true
		}
		if row := node.Row(); row.More.Kind == types.Var && row.Fixed == types.NotFixed {
			b := ctx.At(row.More.Level)
			ctx.Link(row.More, b.NewVariant(&types.Row{More: b.NewVar(), Closed: row.Closed, Fixed: types.FixedRigid, Name: row.Name}))
		}
		return true
	})
	vars := FreeVars(nil, t)
	ctx.ForgetExpansions()
	if err := Unify(e, t, pattern); err != nil {
		return err
	}
	var distinct types.Set
	for _, v := range vars {
		if v = Expand(e, v); v.Kind != types.Var || !distinct.Add(v) {
			return clash().within(t, pattern)
		}
	}
	return nil
}
