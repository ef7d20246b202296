package letrec

import "caravan/compiler/typed"

// object adds the uses of an expression that concerns objects, all in mode m.
func (u uses) object(e typed.Expr, m mode) {
	switch e := e.(type) {
	case *typed.SendExpr:
		u.expr(e.Object, m)
	case *typed.NewExpr:
		u.path(e.Class, e.Env, m)
	case *typed.InstanceVarExpr:
		u.ident(e.Var, m)
	case *typed.SetInstanceVarExpr:
		u.expr(e.Value, m)
	case *typed.OverrideExpr:
		for _, field := range e.Fields {
			u.expr(field.Value, m)
		}
	}
}

func (u uses) classes(*typed.ClassItem, mode) {}
