package lower

import (
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/lower/prims"
	"caravan/compiler/lower/repr"
	"caravan/compiler/typed"
	"caravan/compiler/types"
)

// call is an application with those of its function merged into it: (f a) b is f a b.
type call struct {
	node       *typed.Node
	callee     typed.Expr
	args       []typed.Argument
	attributes typed.CallAttributes
	// merged says that the arguments come from several applications.
	merged bool
}

func flattenCall(e *typed.ApplyExpr) call {
	c := call{node: &e.Node, callee: e.Func, args: e.Args, attributes: e.Attributes}
	for ; ; c.merged = true {
		switch name := c.primitiveName(); name {
		case "%apply":
			c.callee, c.args = c.args[0].Value, c.args[1:]
			continue
		case "%revapply":
			c.callee, c.args = c.args[1].Value, c.args[:1]
			continue
		}
		inner, nested := c.callee.(*typed.ApplyExpr)
		if !nested || slices.ContainsFunc(inner.Args, isOmitted) {
			return c
		}
		c.callee, c.args = inner.Func, slices.Concat(inner.Args, c.args)
		if c.attributes == (typed.CallAttributes{}) {
			c.attributes = inner.Attributes
		}
	}
}

func isOmitted(arg typed.Argument) bool { return arg.Value == nil }

// external returns the callee if it is an external that has all its arguments, and otherwise nil.
func (c call) external() *typed.IdentExpr {
	callee, ok := c.callee.(*typed.IdentExpr)
	if !ok || callee.Value.Kind != types.PrimitiveValue {
		return nil
	}
	// Only && and || that get both operands at once may skip the second.
	if c.merged && isShortCircuit(callee.Value.Primitive.Name) {
		return nil
	}
	if arity := callee.Value.Primitive.Arity; arity > len(c.args) || slices.ContainsFunc(c.args[:arity], isOmitted) {
		return nil
	}
	return callee
}

func isShortCircuit(primitive string) bool { return primitive == "%sequand" || primitive == "%sequor" }

// primitiveName returns the name of the callee if it is an external with exactly its arguments.
func (c call) primitiveName() string {
	if callee := c.external(); callee != nil && callee.Value.Primitive.Arity == len(c.args) && prims.IsInline(callee.Value.Primitive) {
		return callee.Value.Primitive.Name
	}
	return ""
}

func hintsOf(attributes typed.CallAttributes) emit.Hints {
	inlined := [...]ir.Flags{typed.Always: ir.FlagInlined, typed.Never: ir.FlagNeverInlined, typed.Hint: ir.FlagInlinedHint}
	specialised := [...]ir.Flags{typed.Always: ir.FlagSpecialised, typed.Never: ir.FlagUnspecialised, typed.Hint: ir.FlagSpecialised}
	hints := emit.Hints{Flags: inlined[attributes.Inlined] | specialised[attributes.Specialised], Unroll: attributes.Unrolled}
	if hints.Unroll > 0 {
		hints.Flags |= ir.FlagUnrolled
	}
	return hints
}

// apply lowers a call, which may leave the function not Live.
func (l *lowerer) apply(c call, isTail bool) ir.Var {
	l.checkTailcall(c, isTail)
	complete := !slices.ContainsFunc(c.args, isOmitted)
	if send, isSend := c.callee.(*typed.SendExpr); isSend && complete {
		return l.send(send, c)
	}
	if v := l.retagged(c); v != ir.NoVar {
		return v
	}
	if name, isName := c.callee.(*typed.IdentExpr); isName && complete {
		if v := l.expandLibrary(name, c); v != ir.NoVar {
			return v
		}
	}
	if creation, isNew := c.callee.(*typed.NewExpr); isNew && complete {
		return l.instantiate(creation, l.arguments(c.args))
	}
	function, comesLast := func() ir.Var { return l.value(c.callee) }, !complete || l.isEvident(c.callee)
	if external := c.external(); external != nil {
		own := c
		own.args, c.args = c.args[:external.Value.Primitive.Arity], c.args[external.Value.Primitive.Arity:]
		if len(c.args) == 0 {
			return l.applyExternal(own, l.argumentsOf(own))
		}
		function = func() ir.Var { return l.revive(l.applyExternal(own, l.arguments(own.args))) }
		comesLast = !complete || own.primitiveName() == "%identity" && l.isEvident(own.args[0].Value)
	}
	if comesLast {
		args := l.argumentsOf(c)
		return l.applyTo(function(), c, args)
	}
	callee := function()
	return l.applyTo(callee, c, l.arguments(c.args))
}

// isEvident reports whether e is a name, or ends in a function whose code can be told from the source.
// ocamlopt evaluates such a callee after its arguments, and any other before them.
func (l *lowerer) isEvident(e typed.Expr) bool {
	if _, isName := e.(*typed.IdentExpr); isName {
		return true
	}
	for typed.BodyOf(e) != nil {
		if let, ok := e.(*typed.LetExpr); ok {
			l.noteFunctions(let.Bindings)
		}
		e = typed.BodyOf(e)
	}
	return l.isKnownFunction(e)
}

// isKnownFunction reports whether e is a function as it is written, or a name for one.
func (l *lowerer) isKnownFunction(e typed.Expr) bool {
	switch e := e.(type) {
	case *typed.FunctionExpr:
		return true
	case *typed.IdentExpr:
		return e.Path.Kind == types.DotPath || e.Value.Kind == types.PrimitiveValue || l.functions[e.Path.Ident]
	}
	return false
}

func (l *lowerer) noteFunctions(bindings []*typed.Binding) {
	for _, b := range bindings {
		if l.isKnownFunction(b.Expr) {
			l.functions[boundName(b)] = true
		}
	}
}

// applyTo applies callee to the values of c's arguments, of which the omitted ones are NoVar.
func (l *lowerer) applyTo(callee ir.Var, c call, args []ir.Var) ir.Var {
	f := l.f
	f.Span = c.node.Span
	if !slices.Contains(args, ir.NoVar) {
		return f.ApplyHinted(hintsOf(c.attributes), callee, repr.Of(c.node).Kind(), args...)
	}
	pending := make([]pendingArgument, len(args))
	for i, v := range args {
		pending[i].optional = c.args[i].Label.Kind == ast.Optional
		if v != ir.NoVar {
			pending[i].value = f.Ref(v)
		}
	}
	return l.applyAround(f.Ref(callee), pending)
}

// arguments evaluates args from right to left. An omitted one is NoVar.
func (l *lowerer) arguments(args []typed.Argument) []ir.Var {
	values := l.f.Reserve(len(args))
	for i, arg := range slices.Backward(args) {
		if arg.Value != nil {
			values[i] = l.value(arg.Value)
		}
	}
	return values
}

// argumentsOf evaluates the arguments of c, noting whether they go into an exception.
func (l *lowerer) argumentsOf(c call) []ir.Var {
	outer := l.failing
	if name, ok := c.callee.(*typed.IdentExpr); ok {
		l.failing = outer || name.IsLibrary("Stdlib", "raise") || name.IsLibrary("Stdlib", "failwith") || name.IsLibrary("Stdlib", "invalid_arg")
	}
	values := l.arguments(c.args)
	l.failing = outer
	return values
}

func (l *lowerer) checkTailcall(c call, isTail bool) {
	switch expected := c.attributes.Tailcall; {
	case expected == typed.Always && !isTail:
		l.warn(c.attributes.Warnings, diag.WrongTailcallExpectation, c.node.Span, "this call is marked [@tailcall], but is not in tail position.")
	case expected == typed.Never && isTail:
		l.warn(c.attributes.Warnings, diag.WrongTailcallExpectation, c.node.Span, "this call is marked [@tailcall false], but is a tail call.")
	}
}

// pendingArgument is an evaluated argument, or an omitted one if its value is zero.
type pendingArgument struct {
	value    emit.Ref
	optional bool
}

// applyAround applies callee to the arguments before the first omitted one, and returns a function that takes that one.
// Optional arguments alone do not start the application.
func (l *lowerer) applyAround(callee emit.Ref, args []pendingArgument) ir.Var {
	f := l.f
	start := func(args []pendingArgument) ir.Var {
		values := make([]ir.Var, len(args))
		for i, arg := range args {
			values[i] = f.Use(arg.value)
		}
		return f.Apply(f.Use(callee), ir.Value, values...)
	}
	gap := slices.IndexFunc(args, func(arg pendingArgument) bool { return arg.value.IsZero() })
	if gap < 0 {
		return start(args)
	}
	if slices.ContainsFunc(args[:gap], func(arg pendingArgument) bool { return !arg.optional }) {
		callee, args, gap = f.Ref(start(args[:gap])), args[gap:], 0
	}
	return l.closure("partial", func() {
		l.f.Stub = true
		args[gap].value = l.f.Ref(l.f.Param(ir.Value))
		l.f.Return(l.applyAround(callee, args))
	})
}
