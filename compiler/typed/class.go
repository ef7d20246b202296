package typed

import (
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// ClassItem is the structure item that defines a group of classes.
type ClassItem struct {
	Bindings []*ClassBinding
}

// ClassBinding is class Ident = Class.
type ClassBinding struct {
	Span    source.Span
	Ident   *types.Ident
	Class   ClassExpr
	Virtual bool
	// Public lists the public methods of the class's objects, in any order.
	Public []string
}

// ClassExpr is a class expression. An open leaves no node.
type ClassExpr interface {
	Base() *ClassNode
}

// ClassNode is embedded in every class expression.
type ClassNode struct {
	Span source.Span
	Type types.ClassType
	Env  *env.Env
}

// Base returns the embedded ClassNode.
func (n *ClassNode) Base() *ClassNode { return n }

// IdentClass names a class. The signature of its Type says which members it shows.
type IdentClass struct {
	ClassNode
	Path *types.Path
}

// ObjectClass is object ... end.
type ObjectClass struct {
	ClassNode
	Body *ClassStructure
}

// FunctionClass is fun Param -> Body. Methods use its variables as they would any others.
type FunctionClass struct {
	ClassNode
	Param *Param
	Body  ClassExpr
}

// ApplyClass applies Class to Args, as an ApplyExpr does.
type ApplyClass struct {
	ClassNode
	Class ClassExpr
	Args  []Argument
}

// LetClass is let [rec] Bindings in Body. Methods use its variables as they would any others.
type LetClass struct {
	ClassNode
	Rec      bool
	Bindings []*Binding
	Body     ClassExpr
}

// ConstraintClass is Class with only the members of the signature of its own Type.
type ConstraintClass struct {
	ClassNode
	Class ClassExpr
}

// ClassStructure is the body of a class or of an immediate object. Every name of kind SelfValue stands for Scope.Self.
type ClassStructure struct {
	Scope *types.ClassScope
	// IsValue says that making the object creates no mutable state.
	IsValue bool
	// Fields leaves out virtual methods and constraints.
	Fields []ClassField
	// Public lists the public methods of an immediate object, in any order.
	Public []string
}

// ClassField is an *InheritField, *ValField, *MethodField or *InitializerField.
type ClassField interface{ isClassField() }

// InheritField is inherit Class as Ancestor, which may be nil.
type InheritField struct {
	Class    ClassExpr
	Ancestor *types.Ident
}

// ValField is val Name = Value, which is nil if the variable is virtual.
type ValField struct {
	Name  string
	Value Expr
}

// MethodField is method Name = Body. Self is not among the parameters of Body.
type MethodField struct {
	Name string
	Body Expr
}

// InitializerField is initializer Body.
type InitializerField struct {
	Body Expr
}

func (*InheritField) isClassField()     {}
func (*ValField) isClassField()         {}
func (*MethodField) isClassField()      {}
func (*InitializerField) isClassField() {}
