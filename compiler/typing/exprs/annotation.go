package exprs

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// A constrainable is an expression, or the cases of a function, under an annotation or a coercion.
type constrainable struct {
	span source.Span
	// infer checks it with no expectation, and says whether it is the self of a class.
	infer func() (t *types.Type, isSelf bool)
	// check checks it against a type with generic structure.
	check func(*types.Type)
}

// SelfCoercions records where a class coerces self to its own type, which can be checked only
// when that is complete.
type SelfCoercions struct {
	Class *types.Path
	Spans []source.Span
}

func (c *Checker) constrained(e *env.Env, span source.Span, x ast.Expr, constraint *ast.TypeConstraint, want expectation) typed.Expr {
	var result typed.Expr
	t := c.applyConstraint(e, span, constraint, constrainable{
		span: x.Loc(),
		infer: func() (*types.Type, bool) {
			result = c.Infer(e, x)
			ident, ok := result.(*typed.IdentExpr)
			return typeOf(result), ok && ident.Value.Kind == types.SelfValue
		},
		check: func(t *types.Type) { result = c.argument(e, x, expectation{typ: t}) },
	})
	result.Base().Type = t
	c.annotated[result] = span
	c.require(e, span, t, want.with(c.ctx.Instance(want.typ)))
	return result
}

// applyConstraint checks subject under constraint, and returns the type that it then has.
func (c *Checker) applyConstraint(e *env.Env, span source.Span, constraint *ast.TypeConstraint, subject constrainable) *types.Type {
	if constraint.Type == nil {
		return c.coerceInferred(e, span, constraint.CoerceTo, subject)
	}
	c.ctx.Enter()
	if constraint.CoerceTo == nil {
		t := c.variables.Type(e, constraint.Type, false)
		c.leaveStructure(t)
		subject.check(t)
		return c.ctx.Instance(t)
	}
	from, tieFrom := c.variables.Delayed(e, constraint.Type)
	to, tieTo := c.variables.Delayed(e, constraint.CoerceTo)
	c.leaveStructure(from, to)
	requireSubtype(e, span, c.ctx.Instance(from), c.ctx.Instance(to), func() { tieFrom(); tieTo() })
	subject.check(from)
	return c.ctx.Instance(to)
}

// requireSubtype compares the structure of two types, runs tie, and then unifies what that left over.
func requireSubtype(e *env.Env, span source.Span, sub, super *types.Type, tie func()) {
	finish, err := unify.Subtype(e, sub, super)
	if err == nil {
		tie()
		err = finish()
	}
	if err != nil {
		p := printer.New(e)
		d := diag.Errorf(span, "This coercion needs %s to be a subtype of %s, and it is not", p.Expanded(sub), p.Expanded(super))
		if detail := printer.Explain(e, err); detail != "" {
			d.Text += "\n" + detail
		}
		diag.Fail(d)
	}
}

// coerceInferred checks (subject :> target). Unless both types are known in full, the subject is
// only unified with an approximation of the subtypes of the target.
func (c *Checker) coerceInferred(e *env.Env, span source.Span, target ast.Type, subject constrainable) *types.Type {
	to, tie := c.variables.Delayed(e, target)
	c.ctx.Enter()
	from, isSelf := subject.infer()
	c.ctx.Leave()
	isFresh := isAbove(c.ctx.Level, from)
	_ = unify.EnforceLevel(e, from)
	switch {
	case isSelf && c.SelfCoercions != nil && to.Is(c.SelfCoercions.Class):
		c.SelfCoercions.Spans = append(c.SelfCoercions.Spans, span)
		tie()
	case len(unify.FreeVars(e, from, to)) == 0:
		if isFresh || !c.tryEnlarged(e, from, to, tie) {
			requireSubtype(e, span, from, to, tie)
		}
	default:
		enlarged, isPartial := unify.Enlarge(e, to)
		tie()
		if err := unify.Unify(e, from, enlarged); err != nil {
			d := printer.Mismatch(e, subject.span, err,
				"The coercion to "+printer.Type(e, to)+" fails: this has type", "but would need type")
			if isPartial {
				d = d.WithHint("Give the type before the coercion too, as in (x : sub :> super).")
			}
			diag.Fail(d)
		}
	}
	return to
}

func (c *Checker) tryEnlarged(e *env.Env, from, to *types.Type, tie func()) bool {
	snapshot := c.ctx.Snapshot()
	defer c.ctx.Release(snapshot)
	enlarged, _ := unify.Enlarge(e, to)
	tie()
	if unify.Unify(e, from, enlarged) == nil {
		return true
	}
	c.ctx.Backtrack(snapshot)
	return false
}

// isAbove reports whether all of t was made in a definition deeper than level.
func isAbove(level types.Level, t *types.Type) bool {
	above := true
	var seen types.Set
	t.Walk(&seen, func(t *types.Type) bool {
		above = above && t.Level > level
		return above
	})
	return above
}
