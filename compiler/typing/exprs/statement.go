package exprs

import (
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// statement checks an expression whose value is dropped.
func (c *Checker) statement(e *env.Env, x ast.Expr) typed.Expr {
	c.ctx.Enter()
	result := c.Infer(e, x)
	c.ctx.Leave()
	t := unify.Expand(e, typeOf(result))
	if t.Kind == types.Var && t.Level > c.ctx.Level && c.doubt == noDoubt {
		last := lastStep(result)
		if _, isLoop := last.(*typed.WhileExpr); !isLoop {
			c.reporter.Warnf(diag.NonreturningStatement, last.Base().Span, "this statement never returns, so what follows it cannot run.")
		}
	}
	if c.StrictSequence {
		c.requireOf(e, result, expectation{typ: c.ctx.NewConstr(types.UnitPath), why: strictStatement})
	} else if !t.Is(types.UnitPath) {
		c.checkDiscarded(result, true)
	}
	c.requireOf(e, result, expectation{typ: c.ctx.NewVar()})
	return result
}

// continuationOf returns the part of x that gives its value after bindings or effects, or nil.
func continuationOf(x typed.Expr) typed.Expr {
	switch x := x.(type) {
	case *typed.LetExpr:
		return x.Body
	case *typed.SequenceExpr:
		return x.Second
	case *typed.LetExceptionExpr:
		return x.Body
	case *typed.LetModuleExpr:
		return x.Body
	case *typed.OpenExpr:
		return x.Body
	}
	return nil
}

// outcomes returns the subexpressions of which one gives the value of x, if there are such.
func outcomes(x typed.Expr) []typed.Expr {
	var results []typed.Expr
	var cases []*typed.Case
	switch x := x.(type) {
	case *typed.MatchExpr:
		cases = slices.Concat(x.Cases, x.Effects)
	case *typed.TryExpr:
		results, cases = []typed.Expr{x.Body}, slices.Concat(x.Cases, x.Effects)
	case *typed.IfExpr:
		if x.Else != nil {
			return []typed.Expr{x.Then, x.Else}
		}
	default:
		if next := continuationOf(x); next != nil {
			return []typed.Expr{next}
		}
	}
	for _, c := range cases {
		results = append(results, c.Body)
	}
	return results
}

// lastStep returns the expression that ends the first path through x.
func lastStep(x typed.Expr) typed.Expr {
	for next := outcomes(x); len(next) > 0; next = outcomes(x) {
		x = next[0]
	}
	return x
}

// discardsValue reports whether pattern drops what it matches without saying what that is.
func discardsValue(pattern ast.Pattern) bool {
	switch pattern := pattern.(type) {
	case *ast.AnyPattern, *ast.ExceptionPattern:
		return true
	case *ast.OrPattern:
		return discardsValue(pattern.Left) && discardsValue(pattern.Right)
	}
	return false
}

// checkDiscarded warns if x, whose value is dropped, is a partial application, or a statement that is not of type unit.
func (c *Checker) checkDiscarded(x typed.Expr, isStatement bool) {
	n := x.Base()
	check := func() {
		switch t := unify.Expand(n.Env, n.Type); {
		case t.Kind == types.Arrow:
			c.warnDiscardedFunction(x, x, isStatement)
		case isStatement && t.Kind != types.Var && !t.Is(types.UnitPath):
			c.warnNonUnit(x)
		}
	}
	if unify.Expand(n.Env, n.Type).Kind == types.Var {
		n.Env.Later(check)
	} else {
		check()
	}
}

// warnDiscardedFunction reports on part, one of the outcomes of whole.
func (c *Checker) warnDiscardedFunction(whole, part typed.Expr, isStatement bool) {
	if _, annotated := c.annotated[part]; !annotated {
		switch part.(type) {
		case *typed.ApplyExpr, *typed.SendExpr, *typed.NewExpr:
			c.reporter.Warnf(diag.IgnoredPartialApplication, part.Base().Span, "this call is partial and its result is dropped, so the function may never run.")
			return
		}
		if results := outcomes(part); len(results) > 0 {
			for _, result := range results {
				c.warnDiscardedFunction(whole, result, isStatement)
			}
			return
		}
	}
	if isStatement {
		c.warnNonUnit(whole)
	}
}

func (c *Checker) warnNonUnit(x typed.Expr) {
	for next := continuationOf(x); next != nil; next = continuationOf(x) {
		x = next
	}
	span, annotated := c.annotated[x]
	if !annotated {
		span = x.Base().Span
	}
	if !c.reporter.Enabled(diag.NonUnitStatement) {
		return
	}
	n := x.Base()
	d := diag.Errorf(span, "this statement has type %s and not unit, so its value is lost.", printer.Type(n.Env, n.Type))
	if t := unify.Expand(n.Env, n.Type); t.Kind == types.Arrow && t.Param().Is(types.UnitPath) {
		d = d.WithHint("Apply the function to () to run it.")
	}
	d.Warning = diag.NonUnitStatement
	c.reporter.Report(d)
}
