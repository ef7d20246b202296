package ast

// Type is a type expression.
type Type interface {
	Syntax
	isType()
}

// AnyType is _.
type AnyType struct {
	Node
}

// VarType is 'Name.
type VarType struct {
	Node
	Name string
}

// ArrowType is Label:Param -> Result. An optional Param is as written, without "option".
type ArrowType struct {
	Node
	Label         ArgLabel
	Param, Result Type
}

// TupleType has at least two elements.
type TupleType struct {
	Node
	Elems []Type
}

// ConstrType is (Args) Name.
type ConstrType struct {
	Node
	Name *LongIdent
	Args []Type
}

// ObjectType is < Fields >, which ends in ".." if Open.
type ObjectType struct {
	Node
	Fields []*ObjectField
	Open   bool
}

// HashType is (Args) #Name.
type HashType struct {
	Node
	Name *LongIdent
	Args []Type
}

// AliasType is Type as 'Name.
type AliasType struct {
	Node
	Type Type
	Name Name
}

// VariantType is [ Fields ], [> Fields ] (Open) or [< Fields > Present ] (UpperBound).
type VariantType struct {
	Node
	Fields     []*RowField
	Open       bool
	UpperBound bool
	Present    []string
}

// PolyType is 'Vars. Body. It appears only where there is at least one variable.
type PolyType struct {
	Node
	Vars []Name
	Body Type
}

// PackageType is (module Name with type Constraints).
type PackageType struct {
	Node
	Name        *LongIdent
	Constraints []PackageConstraint
}

// OpenType is Module.(Type).
type OpenType struct {
	Node
	Module *LongIdent
	Type   Type
}

// ExtensionType is [%name ...].
type ExtensionType struct {
	Node
	Extension *Extension
}

// ObjectField is Name : Type, or the inherited Type when Name is empty.
type ObjectField struct {
	Node
	Name Name
	Type Type
}

// RowField is `Tag of Args joined by "&", or the type Inherit when that is set.
type RowField struct {
	Node
	Tag Name
	// Constant is set when the tag may go without an argument: `A and `A of & t.
	Constant bool
	Args     []Type
	Inherit  Type
}

// PackageConstraint is type Name = Type.
type PackageConstraint struct {
	Name *LongIdent
	Type Type
}

func (*AnyType) isType()       {}
func (*VarType) isType()       {}
func (*ArrowType) isType()     {}
func (*TupleType) isType()     {}
func (*ConstrType) isType()    {}
func (*ObjectType) isType()    {}
func (*HashType) isType()      {}
func (*AliasType) isType()     {}
func (*VariantType) isType()   {}
func (*PolyType) isType()      {}
func (*PackageType) isType()   {}
func (*OpenType) isType()      {}
func (*ExtensionType) isType() {}
