package ast

// Pattern is a pattern.
type Pattern interface {
	Syntax
	isPattern()
}

// AnyPattern is _.
type AnyPattern struct {
	Node
}

// VarPattern binds a name.
type VarPattern struct {
	Node
	Name Name
}

// AliasPattern is Pattern as Name.
type AliasPattern struct {
	Node
	Pattern Pattern
	Name    Name
}

// ConstantPattern is a literal.
type ConstantPattern struct {
	Node
	Value Constant
}

// IntervalPattern is Low .. High; the type checker accepts only characters.
type IntervalPattern struct {
	Node
	Low, High Constant
}

// TuplePattern has at least two elements.
type TuplePattern struct {
	Node
	Elems []Pattern
}

// ConstructPattern is C, C Arg or C (type Existentials) Arg; several arguments form a TuplePattern.
type ConstructPattern struct {
	Node
	Name         *LongIdent
	Existentials []Name
	Arg          Pattern
}

// VariantPattern is `Tag or `Tag Arg.
type VariantPattern struct {
	Node
	Tag string
	Arg Pattern
}

// RecordPattern is { Fields }, which ends in "; _" if Open.
type RecordPattern struct {
	Node
	Fields []FieldPattern
	Open   bool
}

// ArrayPattern is [| Elems |].
type ArrayPattern struct {
	Node
	Elems []Pattern
}

// OrPattern is Left | Right. Long alternatives nest in Left.
type OrPattern struct {
	Node
	Left, Right Pattern
}

// ConstraintPattern is (Pattern : Type).
type ConstraintPattern struct {
	Node
	Pattern Pattern
	Type    Type
}

// TypePattern is #Name.
type TypePattern struct {
	Node
	Name *LongIdent
}

// LazyPattern is lazy Pattern.
type LazyPattern struct {
	Node
	Pattern Pattern
}

// UnpackPattern is (module Name). (module M : S) is a ConstraintPattern with a PackageType around it.
type UnpackPattern struct {
	Node
	Name Name
}

// ExceptionPattern is exception Pattern.
type ExceptionPattern struct {
	Node
	Pattern Pattern
}

// EffectPattern is effect Effect, Continuation.
type EffectPattern struct {
	Node
	Effect, Continuation Pattern
}

// OpenPattern is Module.(Pattern).
type OpenPattern struct {
	Node
	Module  *LongIdent
	Pattern Pattern
}

// ExtensionPattern is [%name ...].
type ExtensionPattern struct {
	Node
	Extension *Extension
}

// FieldPattern is Label = Pattern.
type FieldPattern struct {
	Label   *LongIdent
	Pattern Pattern
}

func (*AnyPattern) isPattern()        {}
func (*VarPattern) isPattern()        {}
func (*AliasPattern) isPattern()      {}
func (*ConstantPattern) isPattern()   {}
func (*IntervalPattern) isPattern()   {}
func (*TuplePattern) isPattern()      {}
func (*ConstructPattern) isPattern()  {}
func (*VariantPattern) isPattern()    {}
func (*RecordPattern) isPattern()     {}
func (*ArrayPattern) isPattern()      {}
func (*OrPattern) isPattern()         {}
func (*ConstraintPattern) isPattern() {}
func (*TypePattern) isPattern()       {}
func (*LazyPattern) isPattern()       {}
func (*UnpackPattern) isPattern()     {}
func (*ExceptionPattern) isPattern()  {}
func (*EffectPattern) isPattern()     {}
func (*OpenPattern) isPattern()       {}
func (*ExtensionPattern) isPattern()  {}
