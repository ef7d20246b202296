// Package layout says what a type tells about how its values are laid out at run time.
package layout

import (
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/unify"
)

// unknown stands for a type that cannot be seen through.
var unknown = &types.Type{Kind: types.Var}

// Head returns t, which may be nil, with abbreviations, private types and [@@unboxed] wrappers removed from its top.
// Of a polymorphic variant or an object it tells only the tags or the names of the methods.
func Head(e *env.Env, t *types.Type) *types.Type {
	if t == nil {
		return unknown
	}
	for t = t.Repr(); t.Kind == types.Poly; {
		t = t.Body()
	}
	if t.Kind != types.Constr || t.Path.IsPredefined() {
		return t
	}
	if row := unify.DeclaredRow(e, t); row != nil {
		return row
	}
	if t = unify.UnboxedRepresentation(e, t); t == nil {
		return unknown
	}
	if t = t.Repr(); t.Kind == types.Poly {
		return Head(e, t)
	}
	return t
}

// Class is a set of values.
type Class uint8

// The classes.
const (
	Any Class = iota
	Immediate
	String // or bytes
	Float
	Int32
	Int64
	Nativeint
	Lazy
	Other // neither a float nor a lazy value
)

// Classify returns the smallest class that holds the values of t.
func Classify(e *env.Env, t *types.Type) Class {
	switch t = Head(e, t); t.Kind {
	case types.Var, types.Univar:
		return Any
	case types.Variant:
		if unify.Immediacy(e, t) == types.Immediate {
			return Immediate
		}
	case types.Constr:
		if t.Path.IsPredefined() {
			return classifyPredefined(t.Path)
		}
		switch decl := e.FindType(t.Path); {
		case decl == nil:
			return Any
		case decl.Immediacy != types.NotImmediate:
			return Immediate
		case decl.Kind == types.AbstractType || decl.IsUnboxed():
			return Any
		}
	}
	return Other
}

func classifyPredefined(path *types.Path) Class {
	switch path.Ident {
	case types.IntPath.Ident, types.BoolPath.Ident, types.UnitPath.Ident, types.CharPath.Ident:
		return Immediate
	case types.StringPath.Ident, types.BytesPath.Ident:
		return String
	case types.FloatPath.Ident:
		return Float
	case types.Int32Path.Ident:
		return Int32
	case types.Int64Path.Ident:
		return Int64
	case types.NativeintPath.Ident:
		return Nativeint
	case types.LazyPath.Ident:
		return Lazy
	}
	return Other
}

// Elements returns the class of the elements of an array. It is flat if that is Float, and may be if that is Any.
func Elements(e *env.Env, array *types.Type) Class {
	switch array = Head(e, array); {
	case array.Is(types.FloatarrayPath):
		return Float
	case array.Is(types.ArrayPath):
		return Classify(e, array.Args[0])
	}
	return Any
}

// FieldIndex returns the word of its block that holds a record's field.
func FieldIndex(field *types.RecordField) int {
	if field.Layout.Kind == types.ExtensionRecord {
		return field.Index + 1
	}
	return field.Index
}

// LazyForm is how the value of a lazy expression is made.
type LazyForm uint8

// The forms.
const (
	Suspended LazyForm = iota // a block that holds a closure
	Forwarded                 // a block that holds the result
	Itself                    // the result, which cannot be mistaken for a lazy block or a float
)

// LazyFormOf returns the form of "lazy body".
func LazyFormOf(body typed.Expr) LazyForm {
	switch e := body.(type) {
	case *typed.FunctionExpr:
		return Itself
	case *typed.ConstantExpr:
		if e.Value.Kind == typed.FloatConstant {
			return Forwarded
		}
		return Itself
	case *typed.ConstructExpr:
		if len(e.Args) == 0 {
			return Itself
		}
	case *typed.IdentExpr:
		if class := Classify(e.Env, e.Type); class == Any || class == Float || class == Lazy {
			return Forwarded
		}
		return Itself
	}
	return Suspended
}
