// Package repr reads types in the terms of the intermediate language.
package repr

import (
	"caravan/compiler/ir"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/layout"
)

// Type is a type with the environment, and so the GADT equations, in which it is read. The zero Type tells nothing.
type Type struct {
	Env  *env.Env
	Type *types.Type
}

// Of returns the type of an expression or a pattern.
func Of(node *typed.Node) Type { return Type{node.Env, node.Type} }

func (t Type) with(other *types.Type) Type { return Type{t.Env, other} }

func (t Type) head() *types.Type { return layout.Head(t.Env, t.Type) }

var kinds = [layout.Other + 1]ir.Kind{
	layout.Immediate: ir.Int, layout.String: ir.String, layout.Float: ir.BoxedFloat,
	layout.Int32: ir.BoxedInt32, layout.Int64: ir.BoxedInt64, layout.Nativeint: ir.BoxedNativeint,
}

// Kind returns the finest kind that covers t's values.
func (t Type) Kind() ir.Kind { return kinds[layout.Classify(t.Env, t.Type)] }

// Is reports whether t is the predefined type at path.
func (t Type) Is(path *types.Path) bool { return t.head().Is(path) }

// IsTuple reports whether t is a tuple type.
func (t Type) IsTuple() bool { return t.head().Kind == types.Tuple }

// Components returns the kinds of a tuple's components, or nil for another type.
func (t Type) Components() (components []ir.Kind) {
	if head := t.head(); head.Kind == types.Tuple {
		for _, component := range head.Args {
			components = append(components, t.with(component).Kind())
		}
	}
	return components
}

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

// MethodRank counts the methods of a closed object type whose tag is below that of name. It is -1 for any other type.
func (t Type) MethodRank(name string) (rank int) {
	head := t.head()
	if head.Kind != types.Object || head.IsOpenObject() {
		return -1
	}
	tag := types.HashTag(name)
	for field := head.Fields(); field.Kind == types.Field; field = field.Rest() {
		if field.Presence().Repr().Visibility == types.Public && types.HashTag(field.Name) < tag {
			rank++
		}
	}
	return rank
}

// Elements returns the kind in which an array of type t holds its elements, which is Float for a flat one.
// If the type does not say whether the array is flat, known is false.
func (t Type) Elements() (kind ir.Kind, known bool) {
	class := layout.Elements(t.Env, t.Type)
	if class == layout.Float {
		return ir.Float, true
	}
	return kinds[class], class != layout.Any
}

// BigarrayValue returns the type as which the elements of a bigarray type are read.
func (t Type) BigarrayValue() Type {
	if head := t.head(); head.Kind == types.Constr && len(head.Args) == 3 {
		return t.with(head.Args[0])
	}
	return Type{}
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
		path := t.Env.NormalizePrefix(marker.Path)
		if path.Kind != types.DotPath || path.Parent.Kind != types.IdentPath || path.Parent.Name != "Stdlib__Bigarray" {
			return ""
		}
		return path.Name
	}
	return name(head.Args[1]), name(head.Args[2])
}
