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

func (c *Checker) newTypeExpr(e *env.Env, x *ast.NewTypeExpr, want expectation) typed.Expr {
	var body typed.Expr
	t := c.withAbstractType(e, x.Name, func(inner *env.Env) *types.Type {
		body = c.Infer(inner, x.Body)
		return typeOf(body)
	})
	c.require(e, x.Span, t, want.with(c.ctx.Instance(want.typ)))
	body.Base().Type = t
	return body
}

// withAbstractType runs infer in the scope of (type name), and turns that type into a variable in the result.
func (c *Checker) withAbstractType(e *env.Env, name ast.Name, infer func(*env.Env) *types.Type) *types.Type {
	variable := c.ctx.NewVar()
	if name.Text[0] != '_' {
		c.ctx.SetName(variable, name.Text)
	}
	c.ctx.Enter()
	ident := c.ctx.NewScopedIdent(name.Text, c.ctx.NewScope())
	decl := unify.NewAbstractType(nil, types.LowestLevel, types.Defined)
	decl.Span = name.Span
	e.Track(name.Text, decl)
	t := c.ctx.Duplicate(infer(e.AddType(ident, decl)))
	var seen types.Set
	t.Walk(&seen, func(t *types.Type) bool {
		if t.Is(ident.Path()) {
			c.ctx.Link(t, variable)
		}
		return true
	})
	c.ctx.Leave()
	return t
}

// methodBody checks the body of a method, whose expected type is a Poly or not known yet.
func (c *Checker) methodBody(e *env.Env, x *ast.PolyExpr, want expectation) typed.Expr {
	t := forPeeking(e, want.typ)
	if x.Type != nil {
		if t = c.variables.Type(e, x.Type, false); t.Repr().Kind != types.Poly {
			t = c.ctx.NewPoly(t)
		}
		c.require(e, x.Span, c.ctx.Instance(t), want.with(c.ctx.Instance(want.typ)))
	}
	poly := unify.Expand(e, t)
	switch {
	case poly.Kind != types.Poly:
		body := c.Infer(e, x.Body)
		c.require(e, x.Span, c.ctx.NewPoly(typeOf(body)), expectation{typ: t})
		return body
	case len(poly.Univars()) == 0:
		return c.Expect(e, x.Body, poly.Body())
	}
	c.ctx.Enter()
	univars, bodyType := c.ctx.InstancePoly(poly, true, false)
	body := c.Expect(e, x.Body, bodyType)
	c.ctx.Leave()
	c.requireGeneral(e, "method", body, want.typ, univars)
	return body
}

// requireGeneral generalises the type of x, which was checked in a definition that has just ended,
// and requires it to be as polymorphic as poly. univars stood for poly's variables in that definition.
func (c *Checker) requireGeneral(e *env.Env, what string, x typed.Expr, poly *types.Type, univars []*types.Type) {
	c.ctx.Generalize(typeOf(x))
	c.ctx.Generalize(poly)
	for _, v := range univars {
		c.ctx.Generalize(v)
	}
	instance := unify.Expand(e, c.ctx.Instance(poly))
	c.ctx.Enter()
	_, body := c.ctx.InstancePoly(instance, true, false)
	vars, t := c.ctx.InstanceParameterized(univars, typeOf(x))
	c.require(e, x.Base().Span, t, expectation{typ: body})
	c.ctx.Leave()
	c.ctx.Generalize(t)
	for _, v := range vars {
		c.ctx.Generalize(v)
	}
	if found, complete := unify.Quantify(e, t, vars); !complete {
		p := printer.New(e)
		diag.Failf(x.Base().Span, "This %s has type %s,\nwhich is less general than the declared %s", what, p.Type(found), p.Type(instance))
	}
}
