package lower

import (
	"caravan/compiler/diag"
	"caravan/compiler/ir"
	"caravan/compiler/lower/prims"
	"caravan/compiler/lower/repr"
	"caravan/compiler/typed"
	"caravan/compiler/types"
)

func (l *lowerer) objectExpr(e typed.Expr) ir.Var {
	if send, ok := e.(*typed.SendExpr); ok {
		return l.send(send, &send.Node, nil)
	}
	diag.Failf(e.Base().Span, "Objects cannot be compiled yet")
	return ir.NoVar
}

// send calls a method with arguments that are already evaluated.
func (l *lowerer) send(e *typed.SendExpr, call *typed.Node, args []ir.Var) ir.Var {
	object := l.value(e.Object)
	l.f.Span = call.Span
	method := prims.PublicMethod(l.f, object, types.HashTag(e.Method))
	return l.f.Apply(method, repr.Of(call).Kind(), append([]ir.Var{object}, args...)...)
}

func (l *lowerer) classes(*typed.ClassItem, level) {
	diag.Failf(l.position(), "Classes cannot be compiled yet")
}
