package lower

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/lower/repr"
	"caravan/compiler/typed"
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
