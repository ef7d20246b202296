package exprs

import (
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/coverage"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/unify"
)

// CheckLet checks the bindings of a let in a class expression, and returns e with them added.
func (c *Checker) CheckLet(e *env.Env, rec bool, bindings []*ast.ValueBinding) ([]*typed.Binding, *env.Env) {
	g := &group{rec: rec, written: bindings, place: "part of a class"}
	inner := c.checkGroup(e, g)
	return g.typedBindings(), inner
}

// CheckPattern checks a pattern of the class language, which place describes, and returns its variables.
func (c *Checker) CheckPattern(e *env.Env, place string, x ast.Pattern, t *types.Type) (typed.Pattern, []Variable) {
	p := c.newPatternChecker(e, c.ctx.Level)
	p.place = place
	pattern := p.value(x, t)
	c.settleVariants([]typed.Pattern{pattern}, p.variants)
	p.tieAnnotations()
	return pattern, p.bound
}

// CheckClassParam checks the parameter of a class. It returns the type of the argument, and e with its variables added.
func (c *Checker) CheckClassParam(e *env.Env, x *ast.FunClass) (*typed.Param, *types.Type, *env.Env) {
	param := &typed.Param{Span: x.Pattern.Loc(), Label: x.Label}
	argument := c.ctx.NewVar()
	if x.Label.Kind == ast.Optional {
		argument = c.ctx.NewConstr(types.OptionPath, argument)
	}
	matched := argument
	if x.Default != nil {
		matched = argument.Args[0]
	}
	var variables []Variable
	param.Pattern, variables = c.CheckPattern(e, "a parameter of a class", x.Pattern, matched)
	if x.Default != nil {
		param.Default = c.Expect(e, x.Default, matched)
	}
	param.Total = c.isTotal(e, param.Pattern)
	inner := addValues(e, variables)
	c.trackPatternVariables(e, variables)
	return param, argument, inner
}

// isTotal reports whether pattern, on its own, matches every value, and warns if not.
func (c *Checker) isTotal(e *env.Env, pattern typed.Pattern) bool {
	return alwaysMatches(pattern) || coverage.CheckExhaustive(coverage.Match{
		Expand: unify.ExpandForTags, Reporter: c.reporter, Span: pattern.Base().Span, Cases: []coverage.Case{{Pattern: pattern}},
		Inhabited: c.inhabitation(e, pattern.Base().Span, c.ctx.Level, pattern.Base().Type),
	})
}

// CheckArguments checks the arguments of a class that is given as a function of type t, and returns the type of the result.
func (c *Checker) CheckArguments(e *env.Env, span source.Span, t *types.Type, args []ast.Argument) ([]typed.Argument, *types.Type) {
	callee := &typed.IdentExpr{Node: node(e, span, t), Value: &types.Value{Type: t}}
	a := application{Checker: c, e: e, syntax: &ast.ApplyExpr{Node: ast.Node{Span: span}}, callee: callee, pending: slices.Clone(args)}
	t = a.pair()
	return a.fillAll(), a.remainder(t, omitted)
}
