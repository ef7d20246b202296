package ast

import "caravan/compiler/source"

// Structure is the content of an .ml file or of struct ... end.
type Structure []StructureItem

// Signature is the content of an .mli file or of sig ... end.
type Signature []SignatureItem

// StructureItem is one of the types below that say so, or a *ValueDecl, *TypeItem, *TypeExtension,
// *ExceptionDecl, *ModuleTypeDecl, *ClassTypeItem, *AttributeItem or *ExtensionItem.
type StructureItem interface {
	Syntax
	isStructureItem()
}

// SignatureItem is one of the types below that say so, or a *ValueDecl, *TypeItem, *TypeExtension,
// *ExceptionDecl, *ModuleTypeDecl, *ClassTypeItem, *AttributeItem or *ExtensionItem.
type SignatureItem interface {
	Syntax
	isSignatureItem()
}

// ModuleExpr is a module expression.
type ModuleExpr interface {
	Syntax
	isModuleExpr()
}

// ModuleType is a module type expression.
type ModuleType interface {
	Syntax
	isModuleType()
}

// EvalItem is an expression used as a structure item.
type EvalItem struct {
	Node
	Expr Expr
}

// LetItem is the structure item let [rec] Bindings.
type LetItem struct {
	Node
	Rec      bool
	Bindings []*ValueBinding
}

// ModuleBinding is the structure item module Name = Module.
type ModuleBinding struct {
	Node
	Name   Name
	Module ModuleExpr
}

// RecModuleItem is the structure item module rec Bindings.
type RecModuleItem struct {
	Node
	Bindings []*ModuleBinding
}

// OpenDecl is the structure item open[!] Module.
type OpenDecl struct {
	Node
	Module   ModuleExpr
	Override bool
}

// IncludeDecl is the structure item include Module.
type IncludeDecl struct {
	Node
	Module ModuleExpr
}

// ClassItem is the structure item class Decls.
type ClassItem struct {
	Node
	Decls []*ClassDecl
}

// TypeSubstItem is the signature item type t := ...
type TypeSubstItem struct {
	Node
	Decls []*TypeDecl
}

// ModuleDecl is the signature item module Name : Type. module M = N has an *AliasModuleType.
type ModuleDecl struct {
	Node
	Name Name
	Type ModuleType
}

// ModuleSubstItem is the signature item module Name := Target.
type ModuleSubstItem struct {
	Node
	Name   Name
	Target *LongIdent
}

// RecModuleDeclItem is the signature item module rec Decls.
type RecModuleDeclItem struct {
	Node
	Decls []*ModuleDecl
}

// ModuleTypeSubstItem is the signature item module type Name := Type.
type ModuleTypeSubstItem struct {
	Node
	Name Name
	Type ModuleType
}

// OpenDescription is the signature item open[!] Module, also used by classes' local opens.
type OpenDescription struct {
	Node
	Module   *LongIdent
	Override bool
}

// IncludeDescription is the signature item include Type.
type IncludeDescription struct {
	Node
	Type ModuleType
}

// ClassDescriptionItem is the signature item class Decls.
type ClassDescriptionItem struct {
	Node
	Decls []*ClassDescription
}

// IdentModule is M or M.N.
type IdentModule struct {
	Node
	Name *LongIdent
}

// StructModule is struct Items end.
type StructModule struct {
	Node
	Items Structure
}

// FunctorModule is functor Param -> Body.
type FunctorModule struct {
	Node
	Param FunctorParam
	Body  ModuleExpr
}

// ApplyModule is Functor(Arg), or Functor() when Arg is nil.
type ApplyModule struct {
	Node
	Functor, Arg ModuleExpr
}

// ConstraintModule is (Module : Type).
type ConstraintModule struct {
	Node
	Module ModuleExpr
	Type   ModuleType
}

// UnpackModule is (val Expr).
type UnpackModule struct {
	Node
	Expr Expr
}

// ExtensionModule is [%name ...].
type ExtensionModule struct {
	Node
	Extension *Extension
}

// IdentModuleType is S or M.S.
type IdentModuleType struct {
	Node
	Name *LongIdent
}

// SigModuleType is sig Items end.
type SigModuleType struct {
	Node
	Items Signature
}

// FunctorModuleType is functor Param -> Result.
type FunctorModuleType struct {
	Node
	Param  FunctorParam
	Result ModuleType
}

// WithModuleType is Type with Constraints.
type WithModuleType struct {
	Node
	Type        ModuleType
	Constraints []*WithConstraint
}

// TypeOfModuleType is module type of Module.
type TypeOfModuleType struct {
	Node
	Module ModuleExpr
}

// AliasModuleType is the right-hand side of the signature item module M = Name.
type AliasModuleType struct {
	Node
	Name *LongIdent
}

// ExtensionModuleType is [%name ...].
type ExtensionModuleType struct {
	Node
	Extension *Extension
}

// FunctorParam is (Name : Type), or () when Type is nil.
type FunctorParam struct {
	Span source.Span
	Name Name
	Type ModuleType
}

// WithConstraint constrains the component Name. Exactly one of Type, Module and ModuleType is set.
type WithConstraint struct {
	Span        source.Span
	Name        *LongIdent
	Destructive bool // := rather than =
	Type        *TypeDecl
	Module      *LongIdent
	ModuleType  ModuleType
}

func (*EvalItem) isStructureItem()             {}
func (*LetItem) isStructureItem()              {}
func (*ModuleBinding) isStructureItem()        {}
func (*RecModuleItem) isStructureItem()        {}
func (*OpenDecl) isStructureItem()             {}
func (*IncludeDecl) isStructureItem()          {}
func (*ClassItem) isStructureItem()            {}
func (*TypeSubstItem) isSignatureItem()        {}
func (*ModuleDecl) isSignatureItem()           {}
func (*ModuleSubstItem) isSignatureItem()      {}
func (*RecModuleDeclItem) isSignatureItem()    {}
func (*ModuleTypeSubstItem) isSignatureItem()  {}
func (*OpenDescription) isSignatureItem()      {}
func (*IncludeDescription) isSignatureItem()   {}
func (*ClassDescriptionItem) isSignatureItem() {}
func (*IdentModule) isModuleExpr()             {}
func (*StructModule) isModuleExpr()            {}
func (*FunctorModule) isModuleExpr()           {}
func (*ApplyModule) isModuleExpr()             {}
func (*ConstraintModule) isModuleExpr()        {}
func (*UnpackModule) isModuleExpr()            {}
func (*ExtensionModule) isModuleExpr()         {}
func (*IdentModuleType) isModuleType()         {}
func (*SigModuleType) isModuleType()           {}
func (*FunctorModuleType) isModuleType()       {}
func (*WithModuleType) isModuleType()          {}
func (*TypeOfModuleType) isModuleType()        {}
func (*AliasModuleType) isModuleType()         {}
func (*ExtensionModuleType) isModuleType()     {}
