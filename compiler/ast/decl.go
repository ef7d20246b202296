package ast

import "caravan/compiler/source"

// Variance is the annotation on a type parameter.
type Variance uint8

// The variance annotations.
const (
	NoVariance    Variance = iota
	Covariant              // +
	Contravariant          // -
)

// TypeParam is a parameter of a type or class; Type is a *VarType or an *AnyType.
type TypeParam struct {
	Type      Type
	Variance  Variance
	Injective bool
}

// TypeKind says what representation a type declaration gives.
type TypeKind uint8

// The kinds of type declaration.
const (
	AbstractKind TypeKind = iota
	VariantKind
	RecordKind
	OpenKind // = ..
)

// TypeDecl is one clause of a type definition.
type TypeDecl struct {
	Node
	Name         Name
	Params       []TypeParam
	Constraints  []TypeEquation
	Kind         TypeKind
	Constructors []*ConstructorDecl
	Labels       []*LabelDecl
	Private      bool
	Manifest     Type
}

// TypeEquation is constraint Left = Right.
type TypeEquation struct {
	Span        source.Span
	Left, Right Type
}

// LabelDecl is a field of a record type.
type LabelDecl struct {
	Node
	Name    Name
	Mutable bool
	Type    Type
}

// ConstructorDecl is Name of Args, or Name : 'Vars. Args -> Result.
// An inline record is in Record, in place of Args.
type ConstructorDecl struct {
	Node
	Name   Name
	Vars   []Name
	Args   []Type
	Record []*LabelDecl
	Result Type
}

// ExtensionConstructor declares an exception or a constructor of an extensible type.
// If Rebind is set it is Name = Rebind.
type ExtensionConstructor struct {
	ConstructorDecl
	Rebind *LongIdent
}

// The declarations below are items of both structures and signatures.

// ValueDecl is val Name : Type, or external Name : Type = Primitive when that is not empty.
type ValueDecl struct {
	Node
	Name      Name
	Type      Type
	Primitive []string
}

// TypeItem is type [nonrec] Decls.
type TypeItem struct {
	Node
	NonRec bool
	Decls  []*TypeDecl
}

// TypeExtension is type Params Name += Constructors.
type TypeExtension struct {
	Node
	Name         *LongIdent
	Params       []TypeParam
	Constructors []*ExtensionConstructor
	Private      bool
}

// ExceptionDecl is exception Constructor.
type ExceptionDecl struct {
	Node
	Constructor *ExtensionConstructor
}

// ModuleTypeDecl is module type Name [= Type].
type ModuleTypeDecl struct {
	Node
	Name Name
	Type ModuleType
}

// ClassTypeItem is class type Decls.
type ClassTypeItem struct {
	Node
	Decls []*ClassDescription
}

// AttributeItem is [@@@name ...]. It is also a class field and a class type field.
type AttributeItem struct {
	Node
	Attribute *Attribute
}

// ExtensionItem is [%%name ...]. It is also a class field and a class type field.
type ExtensionItem struct {
	Node
	Extension *Extension
}

func (*ValueDecl) isStructureItem()      {}
func (*ValueDecl) isSignatureItem()      {}
func (*TypeItem) isStructureItem()       {}
func (*TypeItem) isSignatureItem()       {}
func (*TypeExtension) isStructureItem()  {}
func (*TypeExtension) isSignatureItem()  {}
func (*ExceptionDecl) isStructureItem()  {}
func (*ExceptionDecl) isSignatureItem()  {}
func (*ModuleTypeDecl) isStructureItem() {}
func (*ModuleTypeDecl) isSignatureItem() {}
func (*ClassTypeItem) isStructureItem()  {}
func (*ClassTypeItem) isSignatureItem()  {}
func (*AttributeItem) isStructureItem()  {}
func (*AttributeItem) isSignatureItem()  {}
func (*ExtensionItem) isStructureItem()  {}
func (*ExtensionItem) isSignatureItem()  {}
func (*AttributeItem) isClassField()     {}
func (*AttributeItem) isClassTypeField() {}
func (*ExtensionItem) isClassField()     {}
func (*ExtensionItem) isClassTypeField() {}
