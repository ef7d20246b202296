package exprs

import (
	"slices"
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// An application pairs the arguments of one call with the parameters of the callee's type.
// All are paired before any is checked, so that each sees as much of the type as there is.
type application struct {
	*Checker
	e      *env.Env
	syntax *ast.ApplyExpr
	callee typed.Expr
	// pending holds the arguments that have no parameter yet.
	pending []ast.Argument
	// ownsPending says that pending is no longer a part of the syntax tree.
	ownsPending bool
	slots       []slot
}

// A slot is one parameter of the callee, and what fills it.
type slot struct {
	label ast.ArgLabel
	typ   *types.Type
	fill  filling
	value ast.Expr
}

type filling uint8

const (
	given     filling = iota
	wrapped           // an optional parameter given with ~, which goes in Some
	defaulted         // an optional parameter that gets None
	omitted           // left for a later call
	guessed           // given to a function whose type is not known yet
)

func (c *Checker) apply(e *env.Env, x *ast.ApplyExpr) typed.Expr {
	function, args := x.Func, x.Args
	callee := c.inferCallee(e, function)
	if len(args) == 2 && args[0].Label.Kind == ast.NoLabel && args[1].Label.Kind == ast.NoLabel {
		if isPipe(callee, "%revapply", 1) && isInferred(args[1].Value) {
			function, args = args[1].Value, args[:1]
		} else if isPipe(callee, "%apply", 0) {
			function, args = args[0].Value, args[1:]
		}
		if len(args) == 1 {
			callee = c.inferCallee(e, function)
		}
	}
	a := application{Checker: c, e: e, syntax: x, callee: callee, pending: args, slots: make([]slot, 0, len(args))}
	t := a.pair()
	result := &typed.ApplyExpr{Func: callee, Args: a.fillAll(), Attributes: CallAttributes(c.reporter, attributedCallee(function).Attributes())}
	if len(a.slots) == 1 && primitiveName(callee) == "%ignore" {
		c.checkDiscarded(result.Args[0].Value, false)
	}
	result.Node = node(e, x.Span, a.remainder(t, omitted))
	return result
}

func (c *Checker) inferCallee(e *env.Env, x ast.Expr) typed.Expr {
	c.callee = attributedCallee(x)
	return c.Infer(e, x)
}

// attributedCallee returns the part of a callee that has the attributes of the call.
func attributedCallee(x ast.Expr) ast.Expr {
	if annotated, ok := x.(*ast.ConstraintExpr); ok && len(annotated.Attrs) == 0 {
		return attributedCallee(annotated.Expr)
	}
	return x
}

// primitiveName returns the name of the external that x is, or "".
func primitiveName(x typed.Expr) string {
	if ident, ok := x.(*typed.IdentExpr); ok && ident.Value.Kind == types.PrimitiveValue {
		return ident.Value.Primitive.Name
	}
	return ""
}

// isPipe reports whether x is the primitive name, declared at the full type of an application
// operator whose function is operand number position.
func isPipe(x typed.Expr, name string, position int) bool {
	if primitiveName(x) != name {
		return false
	}
	isPlainArrow := func(t *types.Type) bool { return t.Kind == types.Arrow && t.Label().Kind == ast.NoLabel }
	t := x.(*typed.IdentExpr).Value.Type.Repr()
	if !isPlainArrow(t) || !isPlainArrow(t.Result()) {
		return false
	}
	operands := [2]*types.Type{t.Param(), t.Result().Param()}
	function, argument, result := operands[position], operands[1-position], t.Result().Result()
	return isPlainArrow(function) && argument.IsVar() && result.IsVar() && function.Param() == argument && function.Result() == result
}

// pair fills a.slots, and returns the type of the callee after them.
func (a *application) pair() *types.Type {
	t := typeOf(a.callee)
	inOrder := a.e.NoLabels || a.omitsLabels()
	for len(a.pending) > 0 {
		arrow := unify.Expand(a.e, t)
		if arrow.Kind != types.Arrow || arrow.Guessed {
			break
		}
		s := slot{label: arrow.Label(), typ: arrow.Param()}
		if inOrder {
			a.takeNext(&s, arrow)
		} else {
			a.takeLabelled(&s)
		}
		a.slots, t = append(a.slots, s), arrow.Result()
	}
	for _, arg := range a.pending {
		t = a.guess(t, arg)
	}
	return t
}

// omitsLabels reports whether this is a full application that gives labelled parameters by position.
func (a *application) omitsLabels() bool {
	if slices.ContainsFunc(a.pending, func(arg ast.Argument) bool { return arg.Label.Kind != ast.NoLabel }) {
		return false
	}
	t, plain := typeOf(a.callee).Repr(), 0
	for ; t.Kind == types.Arrow && t.Label().Kind == ast.NoLabel; t = t.Result() {
		plain++
	}
	if plain >= len(a.pending) || t.Kind == types.Var {
		return false
	}
	shape := a.shapeOf(a.e, t)
	if shape.isOpen || len(shape.labelled) == 0 || plain+shape.unlabelled+len(shape.labelled) != len(a.pending) {
		return false
	}
	if len(shape.labelled) == 1 {
		a.reporter.Warnf(diag.LabelsOmitted, a.callee.Base().Span, "this call leaves out the label %s.", shape.labelled[0])
	} else {
		a.reporter.Warnf(diag.LabelsOmitted, a.callee.Base().Span, "this call leaves out the labels %s.", strings.Join(shape.labelled, ", "))
	}
	return true
}

// find returns the position of the first pending argument whose label is name, or -1.
func (a *application) find(name string) int {
	return slices.IndexFunc(a.pending, func(arg ast.Argument) bool { return arg.Label.Name == name })
}

// take fills s with pending argument i.
func (a *application) take(s *slot, i int) {
	arg := a.pending[i]
	if s.value = arg.Value; s.label.Kind == ast.Optional && arg.Label.Kind != ast.Optional {
		s.fill = wrapped
	}
	if i > 0 && !a.ownsPending {
		a.pending, a.ownsPending = slices.Clone(a.pending), true
	}
	copy(a.pending[1:], a.pending[:i])
	a.pending = a.pending[1:]
}

// takeLabelled fills s with the argument of its label, wherever that was written.
func (a *application) takeLabelled(s *slot) {
	switch i := a.find(s.label.Name); {
	case i >= 0:
		if arg := a.pending[i]; arg.Label.Kind == ast.Optional && s.label.Kind != ast.Optional {
			a.reporter.Warnf(diag.NonoptionalLabel, arg.Value.Loc(), "the parameter %s is not optional, so it should be passed with ~.", s.label.Name)
		}
		a.take(s, i)
	case s.label.Kind == ast.Optional && a.find("") >= 0:
		s.fill = defaulted
	default:
		s.fill = omitted
	}
}

// takeNext fills s without reordering the arguments.
func (a *application) takeNext(s *slot, arrow *types.Type) {
	next, optional := a.pending[0], s.label.Kind == ast.Optional
	switch {
	case next.Label.Name == s.label.Name || !optional && next.Label.Kind == ast.NoLabel:
		a.take(s, 0)
	case optional && a.find(s.label.Name) < 0 && a.find("") >= 0:
		s.fill = defaulted
	default:
		a.failLabel(next, arrow)
	}
}

// guess passes arg to a function of type t whose parameters are not known, and returns its result.
func (a *application) guess(t *types.Type, arg ast.Argument) *types.Type {
	t = unify.Expand(a.e, t)
	if t.Kind == types.Var {
		if a.neverReturns() {
			a.reporter.Warnf(diag.IgnoredExtraArgument, arg.Value.Loc(), "the function never returns, so it does not get this argument.")
		}
		a.require(a.e, a.syntax.Span, t, expectation{typ: a.ctx.NewGuessedArrow(arg.Label, a.ctx.NewVar(), a.ctx.NewVar())})
		t = t.Repr()
	}
	if t.Kind != types.Arrow || t.Label() != arg.Label && (!a.e.NoLabels || arg.Label.Kind != ast.NoLabel || t.Label().Kind == ast.Optional) {
		a.failExtraArgument(t, arg)
	}
	a.slots = append(a.slots, slot{label: arg.Label, typ: t.Param(), fill: guessed, value: arg.Value})
	return t.Result()
}

// neverReturns reports whether the callee's result is a variable that its parameters do not mention.
func (a *application) neverReturns() bool {
	ident, ok := a.callee.(*typed.IdentExpr)
	if !ok || a.doubt != noDoubt || primitiveName(ident) == "%identity" {
		return false
	}
	var params []*types.Type
	t := ident.Value.Type.Repr()
	for ; t.Kind == types.Arrow; t = t.Result() {
		params = append(params, t.Param())
	}
	return t.Kind == types.Var && t.IsGeneric() && !slices.Contains(unify.FreeVars(nil, params...), t)
}

// remainder returns the function type that takes the slots with one of fillings, and then is t.
func (a *application) remainder(t *types.Type, fillings ...filling) *types.Type {
	for _, s := range slices.Backward(a.slots) {
		if slices.Contains(fillings, s.fill) {
			t = a.ctx.NewArrow(s.label, s.typ, t)
		}
	}
	return t
}

func (a *application) failExtraArgument(t *types.Type, arg ast.Argument) {
	callee := a.callee.Base()
	if rest := a.remainder(t, omitted, defaulted); rest.Kind == types.Arrow {
		if shape := a.shapeOf(a.e, t); !a.e.NoLabels && t.Kind == types.Arrow && shape.mayTake(arg.Label) {
			diag.Failf(callee.Span, "Another call gives this function its labels in a different order.\nLabels can be reordered only if the function's type is known: annotate it.")
		}
		a.failLabel(arg, rest)
	}
	if len(a.slots) == 0 {
		diag.Fail(diag.Errorf(callee.Span, "%s has type %s\nIt is not a function, so it cannot take arguments.",
			a.subject(a.callee), printer.Type(a.e, callee.Type)).WithHint(a.notFunctionHint(t, arg.Value)))
	}
	diag.Fail(diag.Errorf(arg.Value.Loc(), "This argument is one too many.\n%s has type %s, and takes %s",
		a.subject(a.callee), printer.Type(a.e, callee.Type), diag.Count(len(a.slots), "argument")).WithHint(a.extraArgumentHint(t)))
}

func (a *application) failLabel(arg ast.Argument, function *types.Type) {
	how := "without a label"
	if arg.Label.Kind != ast.NoLabel {
		how = "labelled " + arg.Label.String()
	}
	shape := a.shapeOf(a.e, typeOf(a.callee))
	diag.Fail(diag.Errorf(arg.Value.Loc(), "The function has type %s\nIt has no parameter left for an argument %s",
		printer.Type(a.e, function), how).WithHint(diag.DidYouMean(arg.Label.Name, slices.Concat(shape.labelled, shape.optional))))
}

// fillAll checks the arguments, in the order of the parameters.
func (a *application) fillAll() []typed.Argument {
	args := make([]typed.Argument, len(a.slots))
	for i, s := range a.slots {
		args[i] = typed.Argument{Label: s.label, Value: a.fill(s)}
	}
	return args
}

// fill checks the argument of s.
func (a *application) fill(s slot) typed.Expr {
	switch s.fill {
	case given:
		return a.argument(a.e, s.value, expectation{typ: s.typ, call: a.syntax})
	case wrapped:
		value := a.argument(a.e, s.value, expectation{typ: unify.Expand(a.e, s.typ).Args[0], call: a.syntax})
		return option(node(a.e, s.value.Loc(), s.typ), value)
	case defaulted:
		return option(node(a.e, a.syntax.Span, s.typ))
	case guessed:
		value := a.Expect(a.e, s.value, s.typ)
		if s.label.Kind == ast.Optional {
			a.requireOf(a.e, value, expectation{typ: a.ctx.NewConstr(types.OptionPath, a.ctx.NewVar())})
		}
		return value
	}
	return nil
}

// option builds None, or Some of one value.
func option(n typed.Node, content ...typed.Expr) typed.Expr {
	return &typed.ConstructExpr{Node: n, Constructor: n.Env.ConstructorsOf(types.OptionPath)[len(content)], Args: content}
}
