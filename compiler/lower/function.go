package lower

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/lower/repr"
	"caravan/compiler/typed"
	"caravan/compiler/types"
)

// lambda is a function together with the directly nested ones that are merged into it.
type lambda struct {
	*typed.FunctionExpr
	params []*typed.Param
	// innermost has the body or the cases.
	innermost *typed.FunctionExpr
}

func mergeLambda(e *typed.FunctionExpr) lambda {
	merged := lambda{e, e.Params, e}
	for {
		inner, nested := merged.innermost.Body.(*typed.FunctionExpr)
		if !nested || inner.Attributes != (typed.FunctionAttributes{}) || slices.ContainsFunc(merged.innermost.Params, isObservable) ||
			len(merged.params)+len(inner.Params) >= ir.MaxArity {
			return merged
		}
		merged.params, merged.innermost = slices.Concat(merged.params, inner.Params), inner
	}
}

// isObservable reports whether it matters when a parameter is matched.
func isObservable(param *typed.Param) bool {
	return !param.Total || param.Default != nil || readsMutable(param.Pattern)
}

func readsMutable(pattern typed.Pattern) bool {
	reads := false
	switch p := pattern.(type) {
	case *typed.LazyPattern, *typed.ArrayPattern:
		return true
	case *typed.RecordPattern:
		reads = slices.ContainsFunc(p.Fields, func(field typed.FieldPattern) bool { return field.Field.Mutable })
	}
	typed.EachSubpattern(pattern, func(child typed.Pattern) { reads = reads || readsMutable(child) })
	return reads
}

func (fn lambda) arity() int {
	if fn.innermost.Cases != nil {
		return len(fn.params) + 1
	}
	return len(fn.params)
}

// kinds come from the function's own type, where no equation from a GADT pattern among its parameters holds yet.
func (fn lambda) kinds() (params []ir.Kind, result ir.Kind) {
	return parameterKinds(repr.Of(&fn.Node), fn.arity())
}

func parameterKinds(typ repr.Type, arity int) (params []ir.Kind, result ir.Kind) {
	params = make([]ir.Kind, arity)
	for i := range params {
		var param repr.Type
		param, typ = typ.Arrow()
		params[i] = param.Kind()
	}
	return params, typ.Kind()
}

// define gives f parameters and the code that body emits. Beyond the largest arity, f returns a function that takes the rest.
func (l *lowerer) define(f *emit.Function, params []ir.Kind, result ir.Kind, body func(args []ir.Var)) {
	l.within(f, func() { l.curry(nil, params, body) })
	if len(params) > ir.MaxArity {
		result = ir.Value
	}
	f.Finish(result)
}

func (l *lowerer) curry(earlier []emit.Ref, params []ir.Kind, body func(args []ir.Var)) {
	f := l.f
	if len(params) > ir.MaxArity {
		for _, kind := range params[:ir.MaxArity] {
			earlier = append(earlier, f.Ref(f.Param(kind)))
		}
		f.Return(l.closure("rest", func() { l.curry(earlier, params[ir.MaxArity:], body) }))
		return
	}
	args := f.Reserve(len(earlier) + len(params))
	for i, kind := range params {
		args[len(earlier)+i] = f.Param(kind)
	}
	for i, ref := range earlier {
		args[i] = f.Use(ref)
	}
	body(args)
}

// functionBody matches args against the parameters and lowers the body into d.
// If defaulted is set, the arguments for parameters with a default are no longer options.
func (l *lowerer) functionBody(fn lambda, args []ir.Var, defaulted bool, d destination) {
	for i, param := range fn.params {
		l.bindParameter(param, args[i], defaulted)
	}
	if cases := fn.innermost.Cases; cases != nil {
		l.selectCase(args[len(args)-1:], cases.Cases, cases.Total, l.matchFailure(cases.Span), d)
	} else {
		l.into(fn.innermost.Body, d)
	}
}

func (l *lowerer) bindParameter(param *typed.Param, v ir.Var, defaulted bool) {
	if param.Default != nil && !defaulted {
		v = l.orDefault(v, param)
	}
	l.destructure(param.Pattern, []ir.Var{v}, param.Total, param.Span, inExpression)
}

func (l *lowerer) orDefault(option ir.Var, param *typed.Param) ir.Var {
	kind := kindOf(param.Default)
	return l.f.Choose(l.f.Op(ir.OpIsInt, ir.Int, option), kind,
		func() ir.Var { return l.evaluate(param.Default) },
		func() ir.Var { return l.f.Field(option, 0, kind) })
}

// definition is one source function of a group.
type definition struct {
	lambda
	// ident is nil for an anonymous function.
	ident  *types.Ident
	symbol ir.Symbol
	// entry is what the function's name stands for. It may be a wrapper that works out defaults for a worker, and
	// it may have a filler for calls under constructors.
	entry, worker, filler *emit.Function
}

func (l *lowerer) anonymousFunction(e *typed.FunctionExpr) ir.Var {
	def := &definition{lambda: mergeLambda(e), symbol: l.unit.Unique(l.f.Prefix, "fun")}
	group := l.f.NewGroup()
	l.declare(group, def, l.f.Scope, false)
	l.named(anonymous, func() { l.defineMembers(def) })
	return group.Close().Of(def.entry)
}

// bindFunctions binds names to functions, which share a closure.
func (l *lowerer) bindFunctions(defs []*definition, recursive bool, at level) {
	group := l.f.NewGroup()
	type export struct {
		member *emit.Function
		global *ir.Global
		bind   func(emit.Ref)
	}
	exports := make([]export, 0, len(defs))
	for _, def := range defs {
		scope := l.f.Scope
		if at != inExpression {
			scope = l.unit.Scope(def.symbol)
		}
		l.declare(group, def, scope, recursive)
		exports = append(exports, export{member: def.entry, bind: func(ref emit.Ref) { l.values[def.ident] = ref }})
		if def.filler != nil {
			exports = append(exports, export{member: def.filler, bind: func(ref emit.Ref) { l.fillers[def.ident] = filler{ref, def.arity()} }})
		}
	}
	for i := range exports {
		e := &exports[i]
		if at == atTopLevel {
			e.global = l.unit.GlobalFor(e.member.Name)
		}
		e.bind(e.member.Self().Through(e.global))
	}
	for _, def := range defs {
		l.named(def.ident.Name, func() { l.defineMembers(def) })
	}
	closures := group.Close()
	for _, e := range exports {
		if v := closures.Of(e.member); e.global != nil {
			e.bind(l.f.SetGlobal(e.global, v))
		} else {
			e.bind(l.f.Ref(v))
		}
	}
}

// declare adds the functions that make up def to group.
func (l *lowerer) declare(group *emit.Group, def *definition, scope *emit.Scope, recursive bool) {
	add := func(suffix ir.Symbol) *emit.Function {
		f := group.Add(def.symbol+suffix, scope, def.Span)
		f.Prefix = def.symbol
		setAttributes(f, def.Attributes)
		return f
	}
	def.entry = add("")
	switch {
	case def.Attributes.TailModCons && def.ident != nil && def.arity()+fillerParams <= ir.MaxArity:
		def.filler = add(":fill")
	case def.splitsDefaults(recursive):
		def.worker = add(":worker")
		def.entry.Stub, def.entry.Inline, def.entry.Specialise, def.entry.NoPoll = true, ir.Default, ir.Default, false
	}
}

func setAttributes(f *emit.Function, attributes typed.FunctionAttributes) {
	hints := [...]ir.Hint{typed.Always: ir.Always, typed.Never: ir.Never, typed.Hint: ir.Always}
	f.Inline, f.Specialise, f.NoPoll = hints[attributes.Inline], hints[attributes.Specialise], attributes.PollError
}

func (l *lowerer) defineMembers(def *definition) {
	kinds, result := def.kinds()
	if def.worker == nil {
		d := destination{form: toCaller, modCons: def.filler != nil}
		l.define(def.entry, kinds, result, func(args []ir.Var) { l.functionBody(def.lambda, args, false, d) })
		if def.filler != nil {
			l.defineFiller(def, kinds)
		}
		return
	}
	l.define(def.entry, kinds, result, func(args []ir.Var) {
		for i, param := range def.params {
			if param.Default != nil {
				args[i] = l.orDefault(args[i], param)
				kinds[i] = l.f.Kind(args[i])
			}
			if variable, ok := param.Pattern.(*typed.VarPattern); ok {
				l.bind(variable.Ident, args[i], inExpression)
			}
		}
		l.f.Span = def.Span
		l.f.Return(l.f.Apply(l.f.Use(def.worker.Self()), result, args...))
	})
	l.define(def.worker, kinds, result, func(args []ir.Var) { l.functionBody(def.lambda, args, true, returning) })
}

// splitsDefaults reports whether the defaults can go in a wrapper that is worth inlining everywhere.
func (fn lambda) splitsDefaults(recursive bool) bool {
	splits, plain := false, true
	for _, param := range fn.params {
		if param.Default != nil {
			if budget := 6; !plain || !isSmall(param.Default, !recursive, &budget) {
				return false
			}
			splits = true
		}
		switch param.Pattern.(type) {
		case *typed.VarPattern, *typed.AnyPattern:
		default:
			plain = false
		}
	}
	return splits && fn.arity() <= ir.MaxArity
}

// isSmall reports whether e is made of a few names, constants, constructors and, if calls is set, applications.
func isSmall(e typed.Expr, calls bool, budget *int) bool {
	if *budget--; *budget < 0 {
		return false
	}
	isLarge := func(e typed.Expr) bool { return e == nil || !isSmall(e, calls, budget) }
	switch e := e.(type) {
	case *typed.IdentExpr, *typed.ConstantExpr:
		return true
	case *typed.VariantExpr:
		return e.Arg == nil || !isLarge(e.Arg)
	case *typed.FieldExpr:
		return !isLarge(e.Record)
	case *typed.ConstructExpr:
		return !slices.ContainsFunc(e.Args, isLarge)
	case *typed.TupleExpr:
		return !slices.ContainsFunc(e.Elems, isLarge)
	case *typed.ApplyExpr:
		return calls && !isLarge(e.Func) && !slices.ContainsFunc(e.Args, func(arg typed.Argument) bool { return isLarge(arg.Value) })
	}
	return false
}
