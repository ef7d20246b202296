package exprs

import (
	"fmt"
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/annot"
	"caravan/compiler/typing/env"
)

// check returns the typed form of x, whose type is then an instance of the expected one.
func (c *Checker) check(e *env.Env, x ast.Expr, want expectation) typed.Expr {
	attrs := x.Attributes()
	if len(attrs) == 0 {
		return c.checkForm(e, x, want)
	}
	isCallee := x == c.callee
	defer c.reporter.Restore(c.reporter.Enter(attrs))
	result := c.checkForm(e, x, want)
	c.applyAttributes(result, attrs, isCallee)
	return result
}

func (c *Checker) checkForm(e *env.Env, x ast.Expr, want expectation) typed.Expr {
	inline := want.inline
	want.inline = inlineRejected
	switch x := x.(type) {
	case *ast.IdentExpr:
		return c.conform(e, c.identifier(e, x.Name, x.Span, inline), want)
	case *ast.ConstantExpr:
		return c.constant(e, x, want)
	case *ast.LetExpr:
		return c.let(e, x, want)
	case *ast.FunctionExpr:
		return c.function(e, x, want)
	case *ast.ApplyExpr:
		return c.conform(e, c.apply(e, x), want)
	case *ast.MatchExpr:
		return c.matchExpr(e, x, want, false)
	case *ast.TryExpr:
		return c.try(e, x, want)
	case *ast.TupleExpr:
		return c.tupleExpr(e, x, want)
	case *ast.ConstructExpr:
		return c.constructExpr(e, x, want)
	case *ast.VariantExpr:
		return c.variantExpr(e, x, want)
	case *ast.RecordExpr:
		return c.recordExpr(e, x, want, inline)
	case *ast.FieldExpr:
		return c.conform(e, c.field(e, x), want)
	case *ast.SetFieldExpr:
		return c.conform(e, c.setField(e, x), want)
	case *ast.ArrayExpr:
		return c.array(e, x, want)
	case *ast.IfExpr:
		return c.conditional(e, x, want)
	case *ast.SequenceExpr:
		return c.sequence(e, x, want)
	case *ast.WhileExpr:
		return c.while(e, x, want)
	case *ast.ForExpr:
		return c.conform(e, c.forLoop(e, x), want)
	case *ast.AssertExpr:
		return c.assert(e, x, want)
	case *ast.LazyExpr:
		return c.lazy(e, x, want)
	case *ast.ConstraintExpr:
		return c.constrained(e, x.Span, x.Expr, &ast.TypeConstraint{Type: x.Type}, want)
	case *ast.CoerceExpr:
		return c.constrained(e, x.Span, x.Expr, &ast.TypeConstraint{Type: x.From, CoerceTo: x.To}, want)
	case *ast.NewTypeExpr:
		return c.newTypeExpr(e, x, want)
	case *ast.PolyExpr:
		return c.methodBody(e, x, want)
	case *ast.SendExpr:
		return c.conform(e, c.send(e, x), want)
	case *ast.NewExpr:
		return c.conform(e, c.newObject(e, x), want)
	case *ast.SetInstanceVarExpr:
		return c.conform(e, c.setInstanceVar(e, x), want)
	case *ast.OverrideExpr:
		return c.conform(e, c.override(e, x), want)
	case *ast.ObjectExpr:
		return c.conform(e, c.object(e, x), want)
	case *ast.LetModuleExpr:
		return c.letModule(e, x, want)
	case *ast.LetExceptionExpr:
		return c.letException(e, x, want)
	case *ast.OpenExpr:
		return c.letOpen(e, x, want)
	case *ast.PackExpr:
		return c.pack(e, x, want)
	case *ast.LetOpExpr:
		return c.conform(e, c.bindingOperators(e, x), want)
	case *ast.ExtensionExpr:
		return c.conform(e, c.extension(e, x), want)
	case *ast.UnreachableExpr:
		return &typed.UnreachableExpr{Node: node(e, x.Span, c.ctx.Instance(want.typ))}
	}
	panic(fmt.Sprintf("exprs: unknown expression %T", x))
}

func (c *Checker) conditional(e *env.Env, x *ast.IfExpr, want expectation) typed.Expr {
	result := &typed.IfExpr{Cond: c.check(e, x.Cond, c.expectBasic(types.BoolPath, ifCondition))}
	if x.Else == nil {
		result.Then = c.check(e, x.Then, c.expectBasic(types.UnitPath, ifWithoutElse))
		result.Node = node(e, x.Span, typeOf(result.Then))
		return c.conform(e, result, want)
	}
	result.Then, result.Else = c.check(e, x.Then, want), c.check(e, x.Else, want)
	c.requireOf(e, result.Else, expectation{typ: typeOf(result.Then)})
	result.Node = node(e, x.Span, typeOf(result.Then))
	return result
}

func (c *Checker) sequence(e *env.Env, x *ast.SequenceExpr, want expectation) typed.Expr {
	var chain []*typed.SequenceExpr
	for {
		chain = append(chain, &typed.SequenceExpr{Node: node(e, x.Span, nil), First: c.statement(e, x.First)})
		next, ok := x.Second.(*ast.SequenceExpr)
		if !ok || len(next.Attrs) > 0 {
			break
		}
		x = next
	}
	rest := c.check(e, x.Second, want)
	for _, link := range slices.Backward(chain) {
		link.Second, link.Type, rest = rest, typeOf(rest), link
	}
	return rest
}

func (c *Checker) while(e *env.Env, x *ast.WhileExpr, want expectation) typed.Expr {
	cond := c.check(e, x.Cond, c.expectBasic(types.BoolPath, whileCondition))
	t := c.unitUnless(isConstructor(cond, "true"), want)
	return c.conform(e, &typed.WhileExpr{Node: node(e, x.Span, t), Cond: cond, Body: c.statement(e, x.Body)}, want)
}

func (c *Checker) assert(e *env.Env, x *ast.AssertExpr, want expectation) typed.Expr {
	cond := c.check(e, x.Cond, c.expectBasic(types.BoolPath, assertCondition))
	return c.conform(e, &typed.AssertExpr{Node: node(e, x.Span, c.unitUnless(isConstructor(cond, "false"), want)), Cond: cond}, want)
}

// unitUnless returns the type of a statement, which is whatever is wanted if it never returns.
func (c *Checker) unitUnless(diverges bool, want expectation) *types.Type {
	if diverges {
		return c.ctx.Instance(want.typ)
	}
	return c.ctx.NewConstr(types.UnitPath)
}

func isConstructor(x typed.Expr, name string) bool {
	construct, ok := x.(*typed.ConstructExpr)
	return ok && construct.Constructor.Name == name
}

func (c *Checker) forLoop(e *env.Env, x *ast.ForExpr) typed.Expr {
	result := &typed.ForExpr{
		Node: node(e, x.Span, c.ctx.NewConstr(types.UnitPath)),
		From: c.check(e, x.From, c.expectBasic(types.IntPath, forStart)),
		To:   c.check(e, x.To, c.expectBasic(types.IntPath, forEnd)),
		Down: x.Down,
	}
	switch index := x.Var.(type) {
	case *ast.AnyPattern:
		result.Index = c.ctx.NewIdent("_for")
	case *ast.VarPattern:
		result.Index = c.ctx.NewIdent(index.Name.Text)
		variables := []Variable{{Ident: result.Index, Type: c.ctx.Generic().NewConstr(types.IntPath), Span: x.Span}}
		e = addValues(e, variables)
		c.trackVariable(e, &variables[0], diag.UnusedForIndex)
	default:
		diag.Failf(index.Loc(), "The index of a for loop must be a name or _.")
	}
	result.Body = c.statement(e, x.Body)
	return result
}

func (c *Checker) extension(e *env.Env, x *ast.ExtensionExpr) typed.Expr {
	if name := x.Extension.Name.Text; name != "extension_constructor" && name != "ocaml.extension_constructor" {
		diag.Fail(annot.ExtensionError(x.Extension, x.Span))
	}
	written, ok := x.Extension.Payload.Expr().(*ast.ConstructExpr)
	if !ok || written.Arg != nil {
		diag.Failf(x.Span, "[%%extension_constructor] takes the name of a constructor.")
	}
	constructor := e.LookupConstructor(written.Name, types.Constructed)
	if constructor.Kind != types.ExtensionTag {
		diag.Failf(written.Name.Span, "This constructor does not belong to an extensible type.")
	}
	return &typed.ExtensionConstructorExpr{Node: node(e, x.Span, c.ctx.NewConstr(types.ExtensionConstructorPath)), Path: constructor.Extension}
}
