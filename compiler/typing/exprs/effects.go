package exprs

import (
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/unify"
)

func isEffectCase(written *ast.Case) bool {
	_, isEffect := written.Pattern.(*ast.EffectPattern)
	return isEffect
}

func splitEffects(cases []*ast.Case) (ordinary, effects []*ast.Case) {
	if !slices.ContainsFunc(cases, isEffectCase) {
		return cases, nil
	}
	for _, written := range cases {
		if isEffectCase(written) {
			effects = append(effects, written)
		} else {
			ordinary = append(ordinary, written)
		}
	}
	return ordinary, effects
}

// effectCases checks handlers of effects. The effect's answer is an abstract type, which each pattern may refine.
func (c *Checker) effectCases(e *env.Env, span source.Span, cases []*ast.Case, want expectation) []*typed.Case {
	if len(cases) == 0 {
		return nil
	}
	c.ctx.Enter()
	defer c.ctx.Leave()
	ident := c.ctx.NewScopedIdent("%eff", c.ctx.NewScope())
	e = e.Add(ident, unify.NewAbstractType(nil, types.LowestLevel, types.Defined))
	generic := c.ctx.Generic()
	answer := generic.NewConstr(ident.Path())
	m := match{span: span, scrutinee: generic.NewConstr(types.EffPath, answer), result: want, isHandler: true}
	for _, written := range cases {
		m.cases = append(m.cases, &ast.Case{Pattern: written.Pattern.(*ast.EffectPattern).Effect, Guard: written.Guard, Body: written.Body})
	}
	m.body = func(i int, inner *env.Env, result expectation, checked *typed.Case) {
		switch k := cases[i].Pattern.(*ast.EffectPattern).Continuation.(type) {
		case *ast.AnyPattern:
		case *ast.VarPattern:
			checked.Continuation = c.ctx.NewIdent(k.Name.Text)
			t := generic.NewConstr(types.ContinuationPath, answer, c.ctx.Duplicate(want.typ))
			variables := []Variable{{Ident: checked.Continuation, Type: t, Span: k.Span, Attrs: k.Attrs}}
			inner = addValues(inner, variables)
			c.trackPatternVariables(e, variables)
		default:
			diag.Failf(k.Loc(), "A continuation can only be bound to a name or to _.")
		}
		c.caseBody(inner, cases[i], result, checked)
	}
	c.checkMatch(e, &m)
	return m.checked
}
