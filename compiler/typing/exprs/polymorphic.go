package exprs

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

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
	t := c.ctx.Duplicate(infer(e.Add(ident, decl)))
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
