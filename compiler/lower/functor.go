package lower

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/typed"
	"caravan/compiler/types"
)

func (l *lowerer) functor(e *typed.FunctorModule) ir.Var {
	params, body, inner := []*types.Ident{e.Param}, e.Body, l.owner
	for {
		nested, ok := body.(*typed.FunctorModule)
		if !ok {
			break
		}
		params, body = append(params, nested.Param), nested.Body
	}
	for _, param := range params {
		switch {
		case inner.path == "":
		case param == nil:
			inner.path = ""
		default:
			inner.path += "(" + param.Name + ")"
		}
	}
	l.f.Span = e.Span
	return l.closure("functor", func() {
		l.f.Functor = true
		setAttributes(l.f, e.Attributes)
		l.curry(nil, make([]ir.Kind, len(params)), func(args []ir.Var) {
			for i, param := range params {
				if param != nil {
					l.bind(param, args[i], inExpression)
				}
			}
			l.ownedBy(inner, func() { l.f.Return(l.moduleValue(body)) })
		})
	})
}

func (l *lowerer) applyFunctor(e *typed.ApplyModule) ir.Var {
	var args []ir.Var
	var functor ir.Var
	attributes := e.Attributes
	l.unnamed(func() {
		callee := typed.ModuleExpr(e)
		for application := e; application != nil; application, _ = callee.(*typed.ApplyModule) {
			arg := l.f.Int(0)
			if application.Arg != nil {
				arg = l.block(l.coerceModule(application.Coercion, l.module(application.Arg)))
			}
			if attributes == (typed.CallAttributes{}) {
				attributes = application.Attributes
			}
			args, callee = append(args, arg), application.Functor
		}
		functor = l.moduleValue(callee)
	})
	slices.Reverse(args)
	l.f.Span = e.Span
	return l.f.ApplyHinted(hintsOf(attributes), functor, ir.Value, args...)
}
