package typed

import (
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// Structure is the content of an .ml file or of struct ... end.
type Structure struct {
	// Items leaves out what has no effect at run time, such as types and externals.
	Items []Item
	// Signature lists the module's components. Those that have a field are found by Ident.
	Signature *types.Signature
	// Env is the environment after the last item.
	Env *env.Env
}

// Item is an *EvalItem, *LetItem, *ExtensionItem, *ModuleItem, *RecModuleItem, *IncludeItem or *ClassItem.
type Item interface{ isItem() }

// EvalItem is an expression evaluated for its effect.
type EvalItem struct {
	Expr Expr
}

// LetItem is let [rec] Bindings. The patterns of a recursive one are all VarPatterns.
type LetItem struct {
	Rec      bool
	Bindings []*Binding
}

// ExtensionItem defines an exception, or the constructors of a type extension.
type ExtensionItem struct {
	Constructors []*ExtensionConstructor
	Env          *env.Env
}

// ExtensionConstructor defines one extension constructor.
type ExtensionConstructor struct {
	Span  source.Span
	Ident *types.Ident
	Decl  *types.Extension
	// Rebind is the constructor that this one is another name for, or nil.
	Rebind *types.Path
}

// ModuleItem is module Ident = Module. Ident is nil for _.
type ModuleItem struct {
	Span   source.Span
	Ident  *types.Ident
	Module ModuleExpr
	// Absent says that Module is an alias, which binds nothing at run time.
	Absent bool
}

// RecModuleItem is module rec Bindings. The type of each Module is the declared one.
type RecModuleItem struct {
	Bindings []*ModuleItem
}

// IncludeItem is include Module, or open Module where that is not just a name.
type IncludeItem struct {
	Span   source.Span
	Module ModuleExpr
	// Bound is Module's signature under the identifiers that the item binds. Those that have a
	// field take the fields of Module in order.
	Bound  []types.Item
	IsOpen bool
}

func (*EvalItem) isItem()      {}
func (*LetItem) isItem()       {}
func (*ExtensionItem) isItem() {}
func (*ModuleItem) isItem()    {}
func (*RecModuleItem) isItem() {}
func (*IncludeItem) isItem()   {}
func (*ClassItem) isItem()     {}

// ModuleExpr is a module expression.
type ModuleExpr interface {
	Base() *ModuleNode
}

// ModuleNode is embedded in every module expression.
type ModuleNode struct {
	Span source.Span
	Type types.ModuleType
	Env  *env.Env
}

// Base returns the embedded ModuleNode.
func (n *ModuleNode) Base() *ModuleNode { return n }

// IdentModule names a module. Path may go through aliases: normalise it in Env.
type IdentModule struct {
	ModuleNode
	Path *types.Path
}

// StructModule is struct ... end.
type StructModule struct {
	ModuleNode
	Structure *Structure
}

// FunctorModule is functor (Param) -> Body. Param is nil for () and _.
type FunctorModule struct {
	ModuleNode
	Param      *types.Ident
	Body       ModuleExpr
	Attributes FunctionAttributes
}

// ApplyModule applies Functor to Arg under Coercion. Arg is nil for ().
// If it is itself applied, its Type may still mention the parameters that have been given.
type ApplyModule struct {
	ModuleNode
	Functor, Arg ModuleExpr
	Coercion     Coercion
	Attributes   CallAttributes
}

// ConstraintModule is Module seen through another signature.
type ConstraintModule struct {
	ModuleNode
	Module   ModuleExpr
	Coercion Coercion
}

// UnpackModule is (val Expr).
type UnpackModule struct {
	ModuleNode
	Expr Expr
}

// Coercion turns a module's value into that of a signature which it satisfies. It is nil for the
// identity, or a *StructureCoercion, *FunctorCoercion, *PrimitiveCoercion, *OperationCoercion or *AliasCoercion.
type Coercion interface{ isCoercion() }

// StructureCoercion builds a new block, with an entry of Fields for each of its fields.
type StructureCoercion struct {
	Fields []FieldCoercion
	// Bound names the fields of the old block from which the path of an AliasCoercion within starts.
	Bound []BoundField
}

// BoundField binds Ident to the field Source of the block being coerced.
type BoundField struct {
	Ident  *types.Ident
	Source int
}

// FieldCoercion is the field Source of the old block, under Coercion. Source is not used by a
// *PrimitiveCoercion or an *AliasCoercion.
type FieldCoercion struct {
	Source   int
	Coercion Coercion
}

// FunctorCoercion wraps a functor.
type FunctorCoercion struct {
	Argument, Result Coercion
}

// PrimitiveCoercion makes an ordinary value of an external.
type PrimitiveCoercion struct {
	Span      source.Span
	Primitive *types.Primitive
	Type      *types.Type
	Env       *env.Env
}

// OperationCoercion takes a value that is known to be Operation to a Type at which that may have faster code.
type OperationCoercion struct {
	Span      source.Span
	Operation types.Operation
	Type      *types.Type
	Env       *env.Env
}

// AliasCoercion takes the module at Path, under Coercion, in place of an absent one.
type AliasCoercion struct {
	Path     *types.Path
	Env      *env.Env
	Coercion Coercion
}

func (*StructureCoercion) isCoercion() {}
func (*FunctorCoercion) isCoercion()   {}
func (*PrimitiveCoercion) isCoercion() {}
func (*OperationCoercion) isCoercion() {}
func (*AliasCoercion) isCoercion()     {}
