// Package repr says what a type tells about the run-time representation of its values.
package repr

import (
	"caravan/compiler/ir"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/unify"
)

// Type is a type with the environment, and so the GADT equations, in which it is read. The zero Type tells nothing.
type Type struct {
	Env  *env.Env
	Type *types.Type
}

// Of returns the type of an expression or a pattern.
func Of(node *typed.Node) Type { return Type{node.Env, node.Type} }

func (t Type) with(other *types.Type) Type { return Type{t.Env, other} }

// unknown stands for a type that cannot be seen through.
var unknown = &types.Type{Kind: types.Var}

// head returns t with abbreviations, private types and [@@unboxed] wrappers removed from its top.
func (t Type) head() *types.Type {
	if t.Type == nil {
		return unknown
	}
	head := t.Type.Repr()
	for head.Kind == types.Poly {
		head = head.Body()
	}
	if head.Kind != types.Constr || isPredefined(head.Path) {
		return head
	}
	if head = unify.UnboxedRepresentation(t.Env, head); head == nil {
		return unknown
	}
	if head = head.Repr(); head.Kind == types.Poly {
		return t.with(head).head()
	}
	return head
}

func isPredefined(path *types.Path) bool {
	return path.Kind == types.IdentPath && path.Ident.Kind == types.PredefIdent
}

// Class sorts types by how arrays and lazy values treat them.
type Class uint8

// The classes.
const (
	Any       Class = iota // may be a float or a lazy value
	Immediate              // never a pointer
	Float
	Lazy
	Other // neither a float nor a lazy value
)

// Kind returns the finest kind that covers t's values.
func (t Type) Kind() ir.Kind {
	kind, _ := t.Classify()
	return kind
}

// Classify returns t's kind and class.
func (t Type) Classify() (ir.Kind, Class) {
	head := t.head()
	switch head.Kind {
	case types.Var, types.Univar:
		return ir.Value, Any
	case types.Variant:
		if unify.Immediacy(t.Env, head) == types.Immediate {
			return ir.Int, Immediate
		}
	case types.Constr:
		if isPredefined(head.Path) {
			return classifyPredefined(head.Path)
		}
		switch decl := t.Env.FindType(head.Path); {
		case decl == nil:
			return ir.Value, Any
		case decl.Immediacy == types.Immediate || decl.Immediacy == types.Immediate64:
			return ir.Int, Immediate
		case decl.Kind == types.AbstractType || decl.IsUnboxed():
			return ir.Value, Any
		}
	}
	return ir.Value, Other
}

func classifyPredefined(path *types.Path) (ir.Kind, Class) {
	switch path.Ident {
	case types.IntPath.Ident, types.BoolPath.Ident, types.UnitPath.Ident, types.CharPath.Ident:
		return ir.Int, Immediate
	case types.StringPath.Ident, types.BytesPath.Ident:
		return ir.String, Other
	case types.FloatPath.Ident:
		return ir.BoxedFloat, Float
	case types.Int32Path.Ident:
		return ir.BoxedInt32, Other
	case types.Int64Path.Ident:
		return ir.BoxedInt64, Other
	case types.NativeintPath.Ident:
		return ir.BoxedNativeint, Other
	case types.LazyPath.Ident:
		return ir.Value, Lazy
	}
	return ir.Value, Other
}

// Is reports whether t is the predefined type at path.
func (t Type) Is(path *types.Path) bool { return t.head().Is(path) }

// IsTuple reports whether t is a tuple type.
func (t Type) IsTuple() bool { return t.head().Kind == types.Tuple }

// Components returns the kinds of a tuple's components, or nil for another type.
func (t Type) Components() (kinds []ir.Kind) {
	if head := t.head(); head.Kind == types.Tuple {
		for _, component := range head.Args {
			kinds = append(kinds, t.with(component).Kind())
		}
	}
	return kinds
}

// IsFunction reports whether t is a function type.
func (t Type) IsFunction() bool { return t.head().Kind == types.Arrow }

// Arrow returns the parameter and the result of a function type. They tell nothing if t is not one.
func (t Type) Arrow() (param, result Type) {
	if head := t.head(); head.Kind == types.Arrow {
		return t.with(head.Param()), t.with(head.Result())
	}
	return Type{}, Type{}
}

// After returns the type of a function once it has taken count arguments.
func (t Type) After(count int) Type {
	for range count {
		_, t = t.Arrow()
	}
	return t
}

// Elements returns the kind in which an array of type t holds its elements, which is Float for a flat one.
// If the type does not say whether the array is flat, known is false.
func (t Type) Elements() (kind ir.Kind, known bool) {
	head := t.head()
	switch {
	case head.Is(types.FloatarrayPath):
		return ir.Float, true
	case !head.Is(types.ArrayPath):
		return ir.Value, false
	}
	kind, class := t.with(head.Args[0]).Classify()
	if class == Float {
		return ir.Float, true
	}
	return kind, class != Any
}

// Bigarray returns the names of the element type and the layout of a bigarray type, such as float64_elt and c_layout.
// Each is empty if it is not known.
func (t Type) Bigarray() (element, layout string) {
	head := t.head()
	if head.Kind != types.Constr || len(head.Args) != 3 {
		return "", ""
	}
	name := func(arg *types.Type) string {
		marker := t.with(arg).head()
		if marker.Kind != types.Constr {
			return ""
		}
		path := t.Env.NormalizeTypePath(marker.Path)
		if path.Kind != types.DotPath || path.Parent.Kind != types.IdentPath || path.Parent.Name != "Stdlib__Bigarray" {
			return ""
		}
		return path.Name
	}
	return name(head.Args[1]), name(head.Args[2])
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
		if _, class := Of(&e.Node).Classify(); class == Immediate || class == Other {
			return Itself
		}
		return Forwarded
	}
	return Suspended
}
