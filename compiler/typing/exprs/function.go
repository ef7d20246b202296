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

// A functionChecker checks one function. Each parameter's scope, with its equations, holds all that follows.
type functionChecker struct {
	*Checker
	syntax  *ast.FunctionExpr
	want    expectation
	result  *typed.FunctionExpr
	hasGADT bool
}

func (c *Checker) function(e *env.Env, x *ast.FunctionExpr, want expectation) typed.Expr {
	f := functionChecker{Checker: c, syntax: x, want: want, result: &typed.FunctionExpr{Params: make([]*typed.Param, 0, len(x.Params))}}
	f.result.Node = node(e, x.Span, f.from(e, 0, want.typ))
	if f.hasGADT {
		f.requireArity(e)
	}
	return f.result
}

// spanFrom returns the extent of the function from parameter i on.
func (f *functionChecker) spanFrom(i int) source.Span {
	switch {
	case i == 0:
		return f.syntax.Span
	case i < len(f.syntax.Params):
		return f.syntax.Params[i].Span.To(f.syntax.Span)
	}
	return f.syntax.Cases.Span
}

// from checks the function from parameter i on against want, and returns the type of that part.
func (f *functionChecker) from(e *env.Env, i int, want *types.Type) *types.Type {
	if i == len(f.syntax.Params) {
		return f.body(e, want)
	}
	written := f.syntax.Params[i]
	if written.Pattern == nil {
		t := f.withAbstractType(e, written.NewType, func(inner *env.Env) *types.Type { return f.from(inner, i+1, f.ctx.NewVar()) })
		f.require(e, f.spanFrom(i), t, f.want.with(f.ctx.Instance(want)))
		return t
	}
	argument, result := f.split(e, i, written.Label, want)
	param := &typed.Param{Span: written.Span, Label: written.Label, Total: true}
	f.result.Params = append(f.result.Params, param)
	matched := argument
	if written.Default != nil {
		matched, param.Default = f.defaultValue(e, written, argument)
	}
	if name, ok := written.Pattern.(*ast.VarPattern); ok {
		variables := []Variable{{Ident: f.ctx.NewIdent(name.Name.Text), Type: matched, Span: name.Span, Attrs: name.Attrs}}
		param.Pattern = &typed.VarPattern{Node: node(e, name.Span, matched), Ident: variables[0].Ident}
		inner := addValues(e, variables)
		f.trackPatternVariables(e, variables)
		f.from(inner, i+1, result)
	} else {
		f.matchParameter(e, i, param, matched, result)
	}
	if written.Label.Kind == ast.Optional && f.reporter.Enabled(diag.UnerasableOptionalArgument) {
		if shape := f.shapeOf(e, result); !shape.isOpen && shape.unlabelled == 0 {
			f.reporter.Warnf(diag.UnerasableOptionalArgument, written.Pattern.Loc(), "this optional parameter cannot be left out, as no unlabelled one follows it.")
		}
	}
	return f.join(e, i, written.Label, argument, result, want)
}

func (f *functionChecker) matchParameter(e *env.Env, i int, param *typed.Param, matched, result *types.Type) {
	pattern := f.syntax.Params[i].Pattern
	m := match{span: pattern.Loc(), cases: []*ast.Case{{Pattern: pattern}}, scrutinee: matched, result: expectation{typ: result}}
	m.body = func(_ int, inner *env.Env, result expectation, _ *typed.Case) { f.from(inner, i+1, result.typ) }
	f.checkMatch(e, &m)
	param.Pattern, param.Total = m.checked[0].Pattern, m.total
	f.hasGADT = f.hasGADT || m.hasGADT
}

// defaultValue checks the default of an optional parameter of type option, and returns its type.
func (f *functionChecker) defaultValue(e *env.Env, written *ast.FunctionParam, option *types.Type) (*types.Type, typed.Expr) {
	content := f.ctx.NewVar()
	requirePattern(e, written.Span, f.ctx.NewConstr(types.OptionPath, content), option)
	value := written.Default
	if annotated, ok := written.Pattern.(*ast.ConstraintPattern); ok {
		value = &ast.ConstraintExpr{Node: ast.Node{Span: value.Loc()}, Expr: value, Type: annotated.Type}
	}
	return content, f.Expect(e, value, content)
}

// split requires want to be a function that takes label, for parameter i.
func (f *functionChecker) split(e *env.Env, i int, label ast.ArgLabel, want *types.Type) (argument, result *types.Type) {
	separate := e.HasEquations()
	f.enterIf(separate)
	argument, result, err := unify.FilterArrow(e, f.ctx.Instance(want), label)
	if err != nil {
		diag.Fail(f.want.why.explain(f.notExpected(e, i, label, want, err)))
	}
	f.leaveIf(separate, argument, result)
	return argument, result
}

func (f *functionChecker) notExpected(e *env.Env, i int, label ast.ArgLabel, want *types.Type, err *unify.ArrowError) *diag.Diagnostic {
	switch {
	case err.Mismatch != nil:
		return printer.Mismatch(e, f.spanFrom(i), err.Mismatch, "This expression has type", expectedExpression)
	case !err.NotFunction:
		return diag.Errorf(f.spanFrom(i), "This function should have type %s\nbut this parameter is %s instead of %s",
			printer.Type(e, want), describeLabel(label), describeLabel(err.Found))
	case len(f.result.Params) > 0:
		return diag.Errorf(f.syntax.Span, "This function has too many parameters for its type, %s", printer.Type(e, f.want.typ))
	}
	return diag.Errorf(f.syntax.Span, "This expression is a function, but it should have type %s", printer.Type(e, want))
}

func describeLabel(label ast.ArgLabel) string {
	if label.Kind == ast.NoLabel {
		return "unlabelled"
	}
	return "labelled " + label.String()
}

// join rebuilds the arrow that split took apart.
func (f *functionChecker) join(e *env.Env, i int, label ast.ArgLabel, argument, result, want *types.Type) *types.Type {
	if !e.HasEquations() {
		if want = want.Repr(); want.Kind == types.Arrow {
			f.ctx.ConfirmArrow(want)
		}
		return f.ctx.NewArrow(label, argument, result)
	}
	t := f.ctx.Instance(f.ctx.Generic().NewArrow(label, argument, result))
	f.require(e, f.spanFrom(i), t, f.want.with(f.ctx.Instance(want)))
	return t
}

// body checks what follows the named parameters.
func (f *functionChecker) body(e *env.Env, want *types.Type) *types.Type {
	x := f.syntax
	switch {
	case x.Cases != nil && x.Constraint != nil:
		t := f.applyConstraint(e, x.Cases.Span, x.Constraint, constrainable{
			span:  x.Cases.Span,
			infer: func() (*types.Type, bool) { return f.cases(e, f.ctx.NewVar()), false },
			check: func(t *types.Type) { f.cases(e, t) },
		})
		f.require(e, x.Cases.Span, t, expectation{typ: f.ctx.Instance(want)})
		return t
	case x.Cases != nil:
		return f.cases(e, want)
	case x.Constraint != nil:
		f.result.Body = f.constrained(e, x.Body.Loc(), x.Body, x.Constraint, expectation{typ: want})
	default:
		f.result.Body = f.Expect(e, x.Body, want)
	}
	return typeOf(f.result.Body)
}

func (f *functionChecker) cases(e *env.Env, want *types.Type) *types.Type {
	written, i := f.syntax.Cases, len(f.syntax.Params)
	defer f.reporter.Restore(f.reporter.Enter(written.Attrs))
	addFunctionAttributes(f.reporter, &f.result.Attributes, written.Attrs)
	argument, result := f.split(e, i, ast.ArgLabel{}, want)
	m := match{span: written.Span, cases: written.Cases, scrutinee: argument, result: expectation{typ: result}}
	f.checkMatch(e, &m)
	f.result.Cases = &typed.FunctionCases{Span: m.span, Cases: m.checked, Total: m.total}
	return f.join(e, i, ast.ArgLabel{}, argument, result, want)
}

// requireArity checks that the function's type shows all its parameters without the help of the
// equations that they bring: it is called with all of them before any is matched.
func (f *functionChecker) requireArity(e *env.Env) {
	t, arity := f.ctx.NewVar(), len(f.result.Params)
	if f.result.Cases != nil {
		t, arity = f.ctx.NewArrow(ast.ArgLabel{}, f.ctx.NewVar(), t), arity+1
	}
	for i := len(f.result.Params) - 1; i >= 0; i-- {
		t = f.ctx.NewArrow(f.result.Params[i].Label, f.ctx.NewVar(), t)
	}
	if unify.Unify(e, t, f.result.Type) != nil {
		diag.Fail(diag.Errorf(f.syntax.Span,
			"This function takes %s at once, but its type is %s,\nwhich shows them all only after a GADT pattern has matched.",
			diag.Count(arity, "argument"), printer.Type(e, f.result.Type)).
			WithHint("Start a new fun after the GADT pattern."))
	}
}
