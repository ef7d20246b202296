package exprs

import (
	"slices"
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/unify"
)

// A functionShape summarises the parameters of a function type.
type functionShape struct {
	unlabelled         int
	labelled, optional []string
	// isOpen says that the result is a variable, and so may take more.
	isOpen bool
}

func (c *Checker) shapeOf(e *env.Env, t *types.Type) functionShape {
	if e.HasEquations() {
		defer c.undo(c.ctx.Snapshot())
	}
	var shape functionShape
	var seen types.Set
	for t = unify.Expand(e, t); t.Kind == types.Arrow && seen.Add(t); t = unify.Expand(e, t.Result()) {
		switch label := t.Label(); label.Kind {
		case ast.NoLabel:
			shape.unlabelled++
		case ast.Labelled:
			shape.labelled = append(shape.labelled, label.Name)
		case ast.Optional:
			shape.optional = append(shape.optional, label.Name)
		}
	}
	shape.isOpen = t.Kind == types.Var
	return shape
}

func (s functionShape) mayTake(label ast.ArgLabel) bool {
	return s.isOpen || label.Kind == ast.NoLabel && s.unlabelled > 0 ||
		label.Kind == ast.Labelled && slices.Contains(s.labelled, label.Name) ||
		label.Kind == ast.Optional && slices.Contains(s.optional, label.Name)
}

// isPlain reports whether the function is known to have no labels.
func (s functionShape) isPlain() bool { return !s.isOpen && len(s.labelled)+len(s.optional) == 0 }

// isInferred reports whether the type of x owes nothing to the type expected of it.
func isInferred(x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.IdentExpr, *ast.ApplyExpr, *ast.FieldExpr, *ast.ConstraintExpr, *ast.CoerceExpr, *ast.SendExpr, *ast.NewExpr:
		return true
	case *ast.SequenceExpr:
		return isInferred(x.Second)
	case *ast.OpenExpr:
		return isInferred(x.Body)
	case *ast.IfExpr:
		return x.Else != nil && isInferred(x.Then) && isInferred(x.Else)
	}
	return false
}

// argument is check, except that a function loses its leading optional parameters where a plain one is expected.
func (c *Checker) argument(e *env.Env, x ast.Expr, want expectation) typed.Expr {
	return c.argumentAt(e, x, want, c.ctx.Instance(want.typ))
}

// argumentAt is argument, where instance is the copy of the expected type that x must have.
func (c *Checker) argumentAt(e *env.Env, x ast.Expr, want expectation, instance *types.Type) typed.Expr {
	var result typed.Expr
	if want.inline == inlineRejected && isInferred(x) && c.isPlainArrow(e, want.typ) {
		result = c.dropOptionals(e, c.Infer(e, x), want.typ, instance)
	} else {
		result = c.check(e, x, want)
	}
	c.requireOf(e, result, want.with(instance))
	return result
}

func (c *Checker) isPlainArrow(e *env.Env, t *types.Type) bool {
	if t = t.Repr(); t.Kind == types.Constr {
		if e.HasEquations() {
			defer c.undo(c.ctx.Snapshot())
		}
		t = unify.Expand(e, t)
	}
	return t.Kind == types.Arrow && t.Label().Kind == ast.NoLabel
}

// dropOptionals returns function with None for its leading optional parameters, if it has some and
// doing so cannot change which parameter a later argument goes to.
func (c *Checker) dropOptionals(e *env.Env, function typed.Expr, want, instance *types.Type) typed.Expr {
	span := function.Base().Span
	var args []typed.Argument
	var labels []string
	rest := typeOf(function)
	head := unify.Expand(e, rest)
	for ; head.Kind == types.Arrow && head.Label().Kind == ast.Optional; head = unify.Expand(e, rest) {
		args = append(args, typed.Argument{Label: head.Label(), Value: option(node(e, span, head.Param()))})
		labels, rest = append(labels, head.Label().String()), head.Result()
	}
	isArrow := head.Kind == types.Arrow && (head.Label().Kind == ast.NoLabel || e.NoLabels)
	if len(args) == 0 || !isArrow && head.Kind != types.Var {
		return function
	}
	if (!isArrow || !c.shapeOf(e, head.Result()).isPlain()) && !c.shapeOf(e, want).isPlain() {
		return function
	}
	c.require(e, span, rest, expectation{typ: instance})
	c.reporter.Warnf(diag.EliminatedOptionalArguments, span, "this function is passed on without its optional %s.", strings.Join(labels, ", "))

	// The function is evaluated now, but not applied until its argument comes.
	arrow := unify.Expand(e, instance)
	binding, callee := c.nameValue(function, "function")
	param, argument := c.temporary(node(e, span, arrow.Param()), "argument")
	call := &typed.ApplyExpr{Node: node(e, span, arrow.Result()), Func: callee, Args: append(args, typed.Argument{Value: argument})}
	wrapper := &typed.FunctionExpr{Node: node(e, span, rest), Params: []*typed.Param{{Span: span, Pattern: param, Total: true}}, Body: call}
	return &typed.LetExpr{Node: wrapper.Node, Bindings: []*typed.Binding{binding}, Body: wrapper}
}

// temporary returns the binding and a use of a variable that is not in the source.
func (c *Checker) temporary(n typed.Node, name string) (typed.Pattern, typed.Expr) {
	ident := c.ctx.NewIdent(name)
	return &typed.VarPattern{Node: n, Ident: ident}, &typed.IdentExpr{Node: n, Path: ident.Path(), Value: &types.Value{Type: n.Type}}
}

// nameValue binds x to a temporary, and returns a use of that.
func (c *Checker) nameValue(x typed.Expr, name string) (*typed.Binding, typed.Expr) {
	pattern, use := c.temporary(*x.Base(), name)
	return &typed.Binding{Span: x.Base().Span, Pattern: pattern, Expr: x, Total: true}, use
}
