package letrec

import (
	"caravan/compiler/diag"
	"caravan/compiler/typed"
)

// CheckClasses fails if a class needs one of its group before it is applied or instantiated.
func CheckClasses(item *typed.ClassItem) {
	for _, b := range item.Bindings {
		u := uses{}
		u.classLets(b.Class)
		for _, other := range item.Bindings {
			if u[other.Ident] > guarded {
				diag.Failf(b.Class.Base().Span, "This class would use a class of its own group before that exists")
			}
		}
	}
}

// classLets adds the uses of the bindings that run when class is defined. How a binding is used is known only after its body.
func (u uses) classLets(class typed.ClassExpr) {
	switch c := class.(type) {
	case *typed.LetClass:
		u.classLets(c.Body)
		u.bindings(c.Rec, c.Bindings, returned)
	case *typed.ConstraintClass:
		u.classLets(c.Class)
	}
}

// object adds the uses of an expression that concerns objects, all in mode m.
func (u uses) object(e typed.Expr, m mode) {
	switch e := e.(type) {
	case *typed.SendExpr:
		u.expr(e.Object, m)
	case *typed.NewExpr:
		u.path(e.Class, e.Env, m)
	case *typed.SetInstanceVarExpr:
		u.expr(e.Value, m)
	case *typed.OverrideExpr:
		for _, field := range e.Fields {
			u.expr(field.Value, m)
		}
	case *typed.ObjectExpr:
		u.classBody(e.Body, m)
	}
}

func (u uses) classes(item *typed.ClassItem, m mode) {
	for _, b := range item.Bindings {
		u.class(b.Class, m)
	}
}

func (u uses) class(class typed.ClassExpr, m mode) {
	switch c := class.(type) {
	case *typed.IdentClass:
		u.path(c.Path, c.Env, m)
	case *typed.ObjectClass:
		u.classBody(c.Body, m)
	case *typed.FunctionClass:
		u.expr(c.Param.Default, m)
		u.class(c.Body, m)
	case *typed.ApplyClass:
		u.class(c.Class, m)
		for _, arg := range c.Args {
			u.expr(arg.Value, m)
		}
	case *typed.LetClass:
		u.class(c.Body, m)
		u.bindings(c.Rec, c.Bindings, m)
	case *typed.ConstraintClass:
		u.class(c.Class, m)
	}
}

func (u uses) classBody(body *typed.ClassStructure, m mode) {
	for _, field := range body.Fields {
		switch field := field.(type) {
		case *typed.InheritField:
			u.class(field.Class, m)
		case *typed.ValField:
			u.expr(field.Value, m)
		case *typed.MethodField:
			u.expr(field.Body, m)
		case *typed.InitializerField:
			u.expr(field.Body, m)
		}
	}
}
