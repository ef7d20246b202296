// Package typed is the tree that type checking produces and lowering consumes.
//
// Names are resolved to paths and descriptions, and forms that matter only to the type checker are
// gone: annotations, coercions, locally abstract types and opens of named modules leave no node,
// format strings are constructors, and binding operators are applications.
//
// Sequences, let chains and list literals nest to the right as deeply as the source is long.
package typed

import (
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// Node is embedded in every expression and pattern.
type Node struct {
	Span source.Span
	// Type may be an abbreviation. Expand it in Env, which holds the GADT equations in force.
	Type *types.Type
	Env  *env.Env
}

// Base returns the embedded Node.
func (n *Node) Base() *Node { return n }

// Loc returns the node's extent.
func (n *Node) Loc() source.Span { return n.Span }

// ConstantKind is the type of a literal.
type ConstantKind uint8

// The types of literal.
const (
	IntConstant ConstantKind = iota
	CharConstant
	StringConstant
	FloatConstant
	Int32Constant
	Int64Constant
	NativeintConstant
)

// Constant is the value of a literal.
type Constant struct {
	Kind ConstantKind
	// Int holds a character or an integer of any width, sign-extended and untagged.
	Int    int64
	Float  float64
	String string
}
