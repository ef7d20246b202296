package unify

import (
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// unifier makes two types equal.
type unifier struct {
	comparison
	// pattern is set if equations may be learnt. Structure is then recorded as equal rather than linked.
	pattern *patternMode
	depth   int
}

// deepNesting is the depth past which a type may be cyclic without an object
// or variant on the cycle, so that nodes must be linked before their children.
const deepNesting = 2000

// Unify makes got and want equal. After a failure they may be partly unified.
func Unify(e *env.Env, got, want *types.Type) *Error {
	u := unifier{comparison: comparison{env: e}}
	return u.run(got, want, u.unify)
}

// UnifyVar is Unify for a variable that t is known not to capture univars for.
func UnifyVar(e *env.Env, v, t *types.Type) *Error {
	u := unifier{comparison: comparison{env: e}}
	return u.run(v, t, u.unifyVar)
}

// Unifiable reports whether a and b could be unified, and leaves them as they are.
func Unifiable(e *env.Env, a, b *types.Type) bool {
	snapshot := e.Ctx.Snapshot()
	err := Unify(e, a, b)
	e.Ctx.Backtrack(snapshot)
	e.Ctx.Release(snapshot)
	return err == nil
}

func (u *unifier) run(a, b *types.Type, relate func(a, b *types.Type) *Error) *Error {
	if u.env.HasEquations() {
		// An expansion made elsewhere must not pick up the scope of an equation.
		u.env.Ctx.ForgetExpansions()
	}
	return relate(a, b).done()
}

func (u *unifier) same(a, b *types.Type) bool {
	a, b = a.Repr(), b.Repr()
	return a == b || u.pattern != nil && (u.pattern.equal.has(a, b) || u.pattern.equal.has(b, a))
}

func (u *unifier) unify(a, b *types.Type) *Error {
	if a, b = a.Repr(), b.Repr(); u.same(a, b) {
		return nil
	}
	var err *Error
	if u.depth++; u.depth > deepNesting {
		const nodesPerFrame = 32
		u.env.Ctx.Spend(nodesPerFrame)
	}
	switch {
	case a.Kind == types.Var && b.Kind == types.Var:
		err = u.merge(a, b)
	case a.Kind == types.Var && u.canBind(a, b):
		err = u.bind(a, b)
	case b.Kind == types.Var && u.canBind(b, a):
		err = u.bind(b, a)
	case a.Kind == types.Univar && b.Kind == types.Univar:
		if err = u.pairUnivars(a, b); err == nil {
			err = u.merge(a, b)
		}
	case sameConstant(a, b):
		err = u.merge(a, b)
	case a.Kind == types.Constr && b.Kind == types.Constr && u.env.HasEquations():
		err = u.unifySparingEquations(a, b)
	case u.pattern == nil && u.depth < deepNesting && u.sameInjectiveAbbreviation(a, b):
		err = u.unifyUnexpanded(a, b)
	default:
		err = u.unifyExpanded(a, a, b, b)
	}
	u.depth--
	return err.within(a, b)
}

func (u *unifier) unifyVar(v, t *types.Type) *Error {
	if v, t = v.Repr(), t.Repr(); v == t || v.Kind != types.Var || t.Kind == types.Constr && Occurs(v, t) {
		return u.unify(v, t)
	}
	err := checkCycle(u.env, v, t, false)
	if err == nil {
		if err = confine(u.env, v, t); err == nil {
			u.env.Ctx.Link(v, t)
		}
	}
	return err.within(v, t)
}

// unifyUnexpanded unifies two applications of an injective abbreviation, whose expansions may be far larger.
func (u *unifier) unifyUnexpanded(a, b *types.Type) *Error {
	if err := pairwise(a.Args, b.Args, u.unify); err != nil {
		return err
	}
	if a, b = a.Repr(), b.Repr(); a == b || Occurs(a, b) || Occurs(b, a) {
		return nil
	}
	return u.merge(a, b)
}

// merge joins two nodes that are known to be equal.
func (u *unifier) merge(a, b *types.Type) *Error {
	if a.Outranks(b) {
		a, b = b, a
	}
	if err := confine(u.env, a, b); err != nil {
		return err
	}
	u.env.Ctx.Link(a, b)
	return nil
}

// canBind reports whether v can stand for t as it is. If not, t must be expanded first.
func (u *unifier) canBind(v, t *types.Type) bool {
	if t.Kind == types.Constr && len(t.Args) > 0 && !t.Path.IsPredefined() && Occurs(v, t) {
		return false
	}
	return u.pattern == nil || u.checkUnivars(t) == nil
}

func (u *unifier) bind(v, t *types.Type) *Error {
	if err := checkCycle(u.env, v, t, u.pattern != nil && u.pattern.AllowRecursive); err != nil {
		return err
	}
	if err := u.checkUnivars(t); err != nil {
		if u.pattern == nil {
			return err
		}
		// An abstract type may ignore the univar, so the two may be equal though no link can say so.
		if err := each([]*types.Type{v, t}, u.reify); err != nil {
			return err
		}
		return freeUnivar(u.env, t, true)
	}
	if err := confine(u.env, v, t); err != nil {
		return err
	}
	u.env.Ctx.Link(v, t)
	return nil
}

// unifySparingEquations unfolds the older equation first, so that no more of them are used than needed.
func (u *unifier) unifySparingEquations(a, b *types.Type) *Error {
	scope := func(t *types.Type) types.Level {
		if decl := u.env.FindType(t.Path); decl != nil && decl.Manifest != nil {
			return decl.ExpansionScope
		}
		return types.GenericLevel
	}
	heads := [2]*types.Type{a, b}
	for fuel := maxUnfolding; fuel > 0 && heads[0].Kind == types.Constr && heads[1].Kind == types.Constr; fuel-- {
		if sameConstant(heads[0], heads[1]) {
			return u.merge(heads[0], heads[1])
		}
		older := &heads[0]
		if scope(heads[0]) > scope(heads[1]) {
			older = &heads[1]
		}
		next := tryStep(u.env, *older, false)
		if next == nil {
			break
		}
		if *older = next; u.same(heads[0], heads[1]) {
			return nil
		}
	}
	return u.unifyExpanded(a, heads[0], b, heads[1])
}

// unifyExpanded unifies a and b, which are known to expand to headA and headB.
func (u *unifier) unifyExpanded(a, headA, b, headB *types.Type) *Error {
	headA, err := expandStrictly(u.env, headA)
	if err != nil {
		return err
	}
	if headB, err = expandStrictly(u.env, headB); err != nil {
		return err
	}
	if headA.Kind == types.Var || headA.Repr() != headA {
		// Meeting the constraints of b may have instantiated a.
		if headA, err = expandStrictly(u.env, headA); err != nil {
			return err
		}
	}
	level, scope := min(headA.Level, headB.Level), max(headA.Scope, headB.Scope)
	for _, t := range [...]*types.Type{b, a, headB, headA} {
		if err := UpdateLevel(u.env, level, t); err != nil {
			return err
		}
	}
	if err := updateScope(u.env.Ctx, scope, b); err != nil {
		return err
	}
	if err := updateScope(u.env.Ctx, scope, a); err != nil {
		return err
	}
	a, headA, b, headB = a.Repr(), headA.Repr(), b.Repr(), headB.Repr()
	switch {
	case u.same(headA, headB):
		return nil
	case headA.Kind == types.Var:
		return u.bind(headA, nameFor(headA, b, headB))
	case headB.Kind == types.Var:
		return u.bind(headB, nameFor(headB, a, headA))
	case headA.Kind == types.Univar && headB.Kind == types.Univar:
		return u.unify(headA, headB)
	case headA.Kind == types.Field && headB.Kind == types.Field:
		return u.unifyFields(headA, headB)
	case u.pattern != nil:
		u.pattern.equal.add(headA, headB)
		return u.unifyInPattern(a, headA, b, headB)
	}
	return u.unifyAndLink(a, headA, b, headB, scope)
}

// nameFor returns the abbreviation t for node to stand for, or else its expansion if t mentions node.
func nameFor(node, t, head *types.Type) *types.Type {
	if t != head && len(t.Args) > 0 && Occurs(node, t) {
		return head
	}
	return t
}

// unifyAndLink unifies two structures and makes one stand for the other. If only one
// side is an abbreviation it is kept, for messages and for the scope of equations.
func (u *unifier) unifyAndLink(a, headA, b, headB *types.Type, scope types.Level) *Error {
	ctx := u.env.Ctx
	from, to, toHead := headA, b, headB
	switch {
	case a != headA && b == headB:
		from, to, toHead = headB, a, headA
	case a == headA && b != headB:
	case headA.Outranks(headB):
		from, to, toHead = headB, headA, headA
	default:
		to = headB
	}
	if headA.Kind != headB.Kind {
		return u.unifyForms(headA, headB)
	}
	if to == toHead {
		if err := updateScope(ctx, scope, to); err != nil {
			return err
		}
	}
	if headA.Kind != types.Object && headA.Kind != types.Variant && u.depth < deepNesting {
		// No cycle closes here, so linking can wait, which spares an occurs check.
		if err := u.unifyForms(headA, headB); err != nil {
			return err
		}
		if from.Repr() == from && from != toHead.Repr() && (to == toHead || Expand(u.env, to) != from) {
			ctx.Link(from, nameFor(from, to.Repr(), toHead.Repr()))
		}
		return nil
	}
	if from.Kind != types.Variant && from.Kind != types.Object {
		if err := checkCycle(u.env, from, toHead, false); err != nil {
			return err
		}
	}
	ctx.Link(from, nameFor(from, to, toHead))
	err := u.unifyForms(headA, headB)
	if err != nil {
		ctx.Unlink(from)
	} else if from.Kind == types.Object {
		u.keepObjectName(from, toHead.Repr())
	}
	return err
}

// unifyForms unifies the children of two nodes, which need not be representatives any more.
func (u *unifier) unifyForms(a, b *types.Type) *Error {
	if a.Kind != b.Kind {
		return u.unifyRowEnds(a, b)
	}
	switch a.Kind {
	case types.Arrow:
		if !u.sameLabel(a, b, u.pattern != nil) {
			return failure(LabelMismatch, First, a.Label().String(), b.Label().String())
		}
		if a.Guessed != b.Guessed {
			u.env.Ctx.ConfirmArrow(a)
			u.env.Ctx.ConfirmArrow(b)
		}
	case types.Constr:
		if !a.Path.Same(b.Path) {
			return clash()
		}
	case types.Object:
		return u.unifyFields(a.Fields(), b.Fields())
	case types.Variant:
		return u.unifyRows(a, b)
	case types.Poly:
		return u.underPoly(a, b, u.unify)
	case types.Package:
		return u.relatePackages(a, b, u.unify)
	}
	return pairwise(a.Args, b.Args, u.unify)
}
