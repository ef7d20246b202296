package exprs

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// Approximate returns what the syntax of x shows of its type, so that recursive uses know its
// labels and annotations before it has been checked.
func (c *Checker) Approximate(e *env.Env, x ast.Expr) *types.Type {
	switch x := x.(type) {
	case *ast.FunctionExpr:
		return c.approximateFunction(e, x, x.Params)
	case *ast.LetExpr:
		return c.Approximate(e, x.Body)
	case *ast.MatchExpr:
		return c.Approximate(e, x.Cases[0].Body)
	case *ast.TryExpr:
		return c.Approximate(e, x.Body)
	case *ast.IfExpr:
		return c.Approximate(e, x.Then)
	case *ast.SequenceExpr:
		return c.Approximate(e, x.Second)
	case *ast.TupleExpr:
		elems := make([]*types.Type, len(x.Elems))
		for i, elem := range x.Elems {
			elems[i] = c.Approximate(e, elem)
		}
		return c.ctx.NewTuple(elems...)
	case *ast.ConstraintExpr:
		return c.approximateConstraint(e, x.Span, c.Approximate(e, x.Expr), &ast.TypeConstraint{Type: x.Type})
	case *ast.CoerceExpr:
		return c.approximateConstraint(e, x.Span, c.Approximate(e, x.Expr), &ast.TypeConstraint{Type: x.From, CoerceTo: x.To})
	}
	return c.ctx.NewVar()
}

func (c *Checker) approximateFunction(e *env.Env, x *ast.FunctionExpr, params []*ast.FunctionParam) *types.Type {
	if len(params) == 0 {
		var t *types.Type
		if x.Cases != nil {
			t = c.ctx.NewArrow(ast.ArgLabel{}, c.ctx.NewVar(), c.Approximate(e, x.Cases.Cases[0].Body))
		} else {
			t = c.Approximate(e, x.Body)
		}
		if x.Constraint != nil {
			t = c.approximateConstraint(e, x.Span, t, x.Constraint)
		}
		return t
	}
	param := params[0]
	if param.Pattern == nil {
		return c.ctx.NewVar()
	}
	t := c.ctx.NewVar()
	if annotated, ok := param.Pattern.(*ast.ConstraintPattern); ok {
		t = c.approximateType(e, annotated.Type)
	}
	if param.Default != nil {
		t = c.ctx.NewConstr(types.OptionPath, t)
	} else if param.Label.Kind == ast.Optional {
		requirePattern(e, param.Pattern.Loc(), t, c.ctx.NewConstr(types.OptionPath, c.ctx.NewVar()))
	}
	return c.ctx.NewArrow(param.Label, t, c.approximateFunction(e, x, params[1:]))
}

func (c *Checker) approximateConstraint(e *env.Env, span source.Span, inner *types.Type, constraint *ast.TypeConstraint) *types.Type {
	t := c.approximateType(e, constraint.Type)
	c.require(e, span, inner, expectation{typ: t})
	if constraint.CoerceTo != nil {
		return c.approximateType(e, constraint.CoerceTo)
	}
	return t
}

// approximateType keeps the arrows, tuples and constructors of a type, which may be nil.
func (c *Checker) approximateType(e *env.Env, t ast.Type) *types.Type {
	switch t := t.(type) {
	case *ast.ArrowType:
		param := c.ctx.NewVar()
		if t.Label.Kind == ast.Optional {
			param = c.ctx.NewConstr(types.OptionPath, param)
		}
		return c.ctx.NewArrow(t.Label, param, c.approximateType(e, t.Result))
	case *ast.TupleType:
		return c.ctx.NewTuple(c.approximateTypes(e, t.Elems)...)
	case *ast.PolyType:
		return c.approximateType(e, t.Body)
	case *ast.ConstrType:
		// The name may be bound by a pattern on the way here, which this pass does not see.
		var path *types.Path
		var decl *types.TypeDecl
		if diag.Catch(func() { path, decl = e.Quietly().LookupType(t.Name) }) == nil && decl.Arity() == len(t.Args) {
			return c.ctx.NewConstr(path, c.approximateTypes(e, t.Args)...)
		}
	}
	return c.ctx.NewVar()
}

func (c *Checker) approximateTypes(e *env.Env, ts []ast.Type) []*types.Type {
	approximations := make([]*types.Type, len(ts))
	for i, t := range ts {
		approximations[i] = c.approximateType(e, t)
	}
	return approximations
}
