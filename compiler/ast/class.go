package ast

// ClassExpr is a class expression.
type ClassExpr interface {
	Syntax
	isClassExpr()
}

// ClassType is a class type expression.
type ClassType interface {
	Syntax
	isClassType()
}

// ClassField is a member of an object: one of the *Field types, an *AttributeItem or an *ExtensionItem.
type ClassField interface {
	Syntax
	isClassField()
}

// ClassTypeField is a member of a class signature: one of the *Spec types, an *AttributeItem or an *ExtensionItem.
type ClassTypeField interface {
	Syntax
	isClassTypeField()
}

// ClassHeader is [virtual] ['Params] Name.
type ClassHeader struct {
	Virtual bool
	Params  []TypeParam
	Name    Name
}

// ClassDecl is class Header = Expr.
type ClassDecl struct {
	Node
	ClassHeader
	Expr ClassExpr
}

// ClassDescription is class Header : Type, or class type Header = Type.
type ClassDescription struct {
	Node
	ClassHeader
	Type ClassType
}

// ClassStructure is object (Self) Fields end. An omitted Self is an *AnyPattern.
type ClassStructure struct {
	Self   Pattern
	Fields []ClassField
}

// ConstrClass is [Args] Name.
type ConstrClass struct {
	Node
	Name *LongIdent
	Args []Type
}

// StructureClass is object ... end.
type StructureClass struct {
	Node
	Body *ClassStructure
}

// FunClass is fun Label:(Pattern = Default) -> Body.
type FunClass struct {
	Node
	Label   ArgLabel
	Default Expr
	Pattern Pattern
	Body    ClassExpr
}

// ApplyClass is Class applied to Args.
type ApplyClass struct {
	Node
	Class ClassExpr
	Args  []Argument
}

// LetClass is let [rec] Bindings in Body.
type LetClass struct {
	Node
	Rec      bool
	Bindings []*ValueBinding
	Body     ClassExpr
}

// ConstraintClass is (Class : Type).
type ConstraintClass struct {
	Node
	Class ClassExpr
	Type  ClassType
}

// OpenClass is let open M in Body.
type OpenClass struct {
	Node
	Open *OpenDescription
	Body ClassExpr
}

// ExtensionClass is [%name ...].
type ExtensionClass struct {
	Node
	Extension *Extension
}

// InheritField is inherit[!] Class [as As]; As.Text is empty when omitted.
type InheritField struct {
	Node
	Override bool
	Class    ClassExpr
	As       Name
}

// ValField is val[!] [mutable] Name = Expr, or val virtual Name : Virtual.
type ValField struct {
	Node
	Name              Name
	Mutable, Override bool
	Virtual           Type
	Expr              Expr
}

// MethodField is method[!] [private] Name = Expr (a *PolyExpr), or method virtual Name : Virtual.
type MethodField struct {
	Node
	Name              Name
	Private, Override bool
	Virtual           Type
	Expr              Expr
}

// ConstraintField is constraint Left = Right.
type ConstraintField struct {
	Node
	Left, Right Type
}

// InitializerField is initializer Expr.
type InitializerField struct {
	Node
	Expr Expr
}

// ConstrClassType is [Args] Name.
type ConstrClassType struct {
	Node
	Name *LongIdent
	Args []Type
}

// SignatureClassType is object (Self) Fields end. An omitted Self is an *AnyType.
type SignatureClassType struct {
	Node
	Self   Type
	Fields []ClassTypeField
}

// ArrowClassType is Label:Param -> Result.
type ArrowClassType struct {
	Node
	Label  ArgLabel
	Param  Type
	Result ClassType
}

// OpenClassType is let open M in Body.
type OpenClassType struct {
	Node
	Open *OpenDescription
	Body ClassType
}

// ExtensionClassType is [%name ...].
type ExtensionClassType struct {
	Node
	Extension *Extension
}

// InheritSpec is inherit Class.
type InheritSpec struct {
	Node
	Class ClassType
}

// ValSpec is val [mutable] [virtual] Name : Type.
type ValSpec struct {
	Node
	Name             Name
	Mutable, Virtual bool
	Type             Type
}

// MethodSpec is method [private] [virtual] Name : Type.
type MethodSpec struct {
	Node
	Name             Name
	Private, Virtual bool
	Type             Type
}

// ConstraintSpec is constraint Left = Right.
type ConstraintSpec struct {
	Node
	Left, Right Type
}

func (*ConstrClass) isClassExpr()         {}
func (*StructureClass) isClassExpr()      {}
func (*FunClass) isClassExpr()            {}
func (*ApplyClass) isClassExpr()          {}
func (*LetClass) isClassExpr()            {}
func (*ConstraintClass) isClassExpr()     {}
func (*OpenClass) isClassExpr()           {}
func (*ExtensionClass) isClassExpr()      {}
func (*InheritField) isClassField()       {}
func (*ValField) isClassField()           {}
func (*MethodField) isClassField()        {}
func (*ConstraintField) isClassField()    {}
func (*InitializerField) isClassField()   {}
func (*ConstrClassType) isClassType()     {}
func (*SignatureClassType) isClassType()  {}
func (*ArrowClassType) isClassType()      {}
func (*OpenClassType) isClassType()       {}
func (*ExtensionClassType) isClassType()  {}
func (*InheritSpec) isClassTypeField()    {}
func (*ValSpec) isClassTypeField()        {}
func (*MethodSpec) isClassTypeField()     {}
func (*ConstraintSpec) isClassTypeField() {}
