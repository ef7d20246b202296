package unify

import (
	"slices"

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

// Normalize tidies t for an interface: it drops absent tags and repeated conjuncts,
// and replaces a closed object type that has the name of a class by that name.
func Normalize(ctx *types.Context, t *types.Type) {
	var seen types.Set
	t.Walk(&seen, func(t *types.Type) bool {
		switch {
		case t.Kind == types.Variant:
			ctx.SetRow(t, tidyRow(t.Row()))
		case t.Kind == types.Object && t.Abbreviation() != nil:
			name := t.Abbreviation()
			switch end := name.Args[0].Repr().Kind; {
			case Occurs(t, ctx.NewTuple(name.Args[1:]...)):
				ctx.SetAbbreviation(t, nil)
			case end == types.Nil:
				ctx.Replace(t, ctx.NewConstr(name.Path, name.Args[1:]...))
			case end != types.Var && end != types.Univar:
				ctx.SetAbbreviation(t, nil)
			}
		}
		return true
	})
}

func tidyRow(row *types.Row) *types.Row {
	tidy := *row
	tidy.Cases = possible(row.Cases)
	for i, c := range tidy.Cases {
		if field := c.Field.Repr(); len(field.Conjuncts) > 1 {
			tidy.Cases[i].Field = field.WithConjuncts(DistinctConjuncts(field))
		}
	}
	return &tidy
}

// DistinctConjuncts returns the conjuncts of a field without those that are written alike.
func DistinctConjuncts(field *types.RowField) (distinct []*types.Type) {
	const maxDepth = 8
	for _, conjunct := range field.Conjuncts {
		if !slices.ContainsFunc(distinct, func(t *types.Type) bool { return alike(t, conjunct, maxDepth) }) {
			distinct = append(distinct, conjunct)
		}
	}
	return distinct
}

func alike(a, b *types.Type, depth int) bool {
	if a, b = a.Repr(), b.Repr(); a == b || depth == 0 || a.Kind != b.Kind {
		return a == b
	}
	sameForm := a.Kind == types.Tuple || a.Kind == types.Arrow && a.Label() == b.Label() || a.Kind == types.Constr && a.Path.Same(b.Path)
	return sameForm && slices.EqualFunc(a.Args, b.Args, func(a, b *types.Type) bool { return alike(a, b, depth-1) })
}
