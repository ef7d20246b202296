package unify

import (
	"caravan/compiler/ast"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// ArrowError says why a type is not that of a function with some label. If
// Mismatch is nil and NotFunction is false, its label is Found instead.
type ArrowError struct {
	Mismatch    *Error
	NotFunction bool
	Found       types.Label
}

// FilterArrow makes t a function type with the given label, and returns its parts.
func FilterArrow(e *env.Env, t *types.Type, label types.Label) (param, result *types.Type, failure *ArrowError) {
	function := func(b types.Builder) *types.Type {
		param := b.NewVar()
		if label.Kind == ast.Optional {
			param = b.NewConstr(types.OptionPath, param)
		}
		return b.NewArrow(label, param, b.NewVar())
	}
	head, err := expandStrictly(e, t)
	switch {
	case err != nil:
		return nil, nil, &ArrowError{Mismatch: err.within(function(e.Ctx.Builder), t)}
	case head.Kind == types.Var:
		e.Ctx.Link(head, function(e.Ctx.At(head.Level)))
		head = head.Repr()
	case head.Kind != types.Arrow:
		return nil, nil, &ArrowError{NotFunction: true}
	}
	if found := head.Label(); found != label && (!e.NoLabels || label.Kind != ast.NoLabel || found.Kind == ast.Optional) {
		return nil, nil, &ArrowError{Found: found}
	}
	return head.Param(), head.Result(), nil
}

// MethodError says why a type has no method of some name. If Mismatch is nil
// and NotObject is false, it is a closed object type without that method.
type MethodError struct {
	Mismatch  *Error
	NotObject bool
}

// FilterMethod makes t an object type with the public method name, and returns that method's type.
func FilterMethod(e *env.Env, name string, t *types.Type) (*types.Type, *MethodError) {
	if method := declaredMethod(e, t, name); method != nil {
		return method, nil
	}
	ctx := e.Ctx
	head, err := expandStrictly(e, t)
	switch {
	case err != nil:
		return nil, &MethodError{Mismatch: err.within(t, t)}
	case head.Kind == types.Var:
		b := ctx.At(head.Level)
		object := b.NewObject(b.NewVar(), nil)
		ctx.SetScope(object, head.Scope)
		ctx.Link(head, object)
		head = object
	case head.Kind != types.Object:
		return nil, &MethodError{NotObject: true}
	}
	for field := head.Fields(); ; field = field.Rest() {
		if field, err = expandStrictly(e, field); err != nil {
			return nil, &MethodError{Mismatch: err.within(t, t)}
		}
		switch {
		case field.Kind == types.Var:
			b := ctx.At(field.Level)
			method := b.NewVar()
			ctx.Link(field, b.NewField(name, types.PublicMethod, method, b.NewVar()))
			return method, nil
		case field.Kind != types.Field:
			return nil, &MethodError{}
		case field.Name == name:
			ctx.LinkPresence(field.Presence(), types.PublicMethod)
			return field.FieldType(), nil
		}
	}
}
