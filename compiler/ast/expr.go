package ast

import "caravan/compiler/source"

// Expr is an expression.
type Expr interface {
	Syntax
	isExpr()
}

// IdentExpr is x or M.x.
type IdentExpr struct {
	Node
	Name *LongIdent
}

// ConstantExpr is a literal.
type ConstantExpr struct {
	Node
	Value Constant
}

// LetExpr is let [rec] ... and ... in Body.
type LetExpr struct {
	Node
	Rec      bool
	Bindings []*ValueBinding
	Body     Expr
}

// FunctionExpr is fun Params : Constraint -> Body, where the body may instead be function Cases.
// Exactly one of Body and Cases is set. With a Body, at least one parameter is a value:
// fun (type a) -> e is a NewTypeExpr.
type FunctionExpr struct {
	Node
	Params     []*FunctionParam
	Constraint *TypeConstraint
	Body       Expr
	Cases      *FunctionCases
}

// ApplyExpr is Func applied to at least one argument.
type ApplyExpr struct {
	Node
	Func Expr
	Args []Argument
}

// MatchExpr is match Scrutinee with Cases.
type MatchExpr struct {
	Node
	Scrutinee Expr
	Cases     []*Case
}

// TryExpr is try Body with Cases.
type TryExpr struct {
	Node
	Body  Expr
	Cases []*Case
}

// TupleExpr has at least two elements.
type TupleExpr struct {
	Node
	Elems []Expr
}

// ConstructExpr is C or C Arg; several arguments form a TupleExpr.
type ConstructExpr struct {
	Node
	Name *LongIdent
	Arg  Expr
}

// VariantExpr is `Tag or `Tag Arg.
type VariantExpr struct {
	Node
	Tag string
	Arg Expr
}

// RecordExpr is { Fields } or { With with Fields }.
type RecordExpr struct {
	Node
	Fields []RecordField
	With   Expr
}

// FieldExpr is Record.Label.
type FieldExpr struct {
	Node
	Record Expr
	Label  *LongIdent
}

// SetFieldExpr is Record.Label <- Value.
type SetFieldExpr struct {
	Node
	Record Expr
	Label  *LongIdent
	Value  Expr
}

// ArrayExpr is [| Elems |].
type ArrayExpr struct {
	Node
	Elems []Expr
}

// IfExpr is if Cond then Then [else Else].
type IfExpr struct {
	Node
	Cond, Then, Else Expr
}

// SequenceExpr is First; Second. Long sequences nest in Second.
type SequenceExpr struct {
	Node
	First, Second Expr
}

// WhileExpr is while Cond do Body done.
type WhileExpr struct {
	Node
	Cond, Body Expr
}

// ForExpr is for Var = From to|downto To do Body done.
type ForExpr struct {
	Node
	Var      Pattern
	From, To Expr
	Down     bool
	Body     Expr
}

// ConstraintExpr is (Expr : Type).
type ConstraintExpr struct {
	Node
	Expr Expr
	Type Type
}

// CoerceExpr is (Expr [: From] :> To).
type CoerceExpr struct {
	Node
	Expr     Expr
	From, To Type
}

// SendExpr is Object#Method.
type SendExpr struct {
	Node
	Object Expr
	Method Name
}

// NewExpr is new Class.
type NewExpr struct {
	Node
	Class *LongIdent
}

// SetInstanceVarExpr is Name <- Value.
type SetInstanceVarExpr struct {
	Node
	Name  Name
	Value Expr
}

// OverrideExpr is {< Fields >}.
type OverrideExpr struct {
	Node
	Fields []OverrideField
}

// LetModuleExpr is let module Name = Module in Body.
type LetModuleExpr struct {
	Node
	Name   Name
	Module ModuleExpr
	Body   Expr
}

// LetExceptionExpr is let exception Constructor in Body.
type LetExceptionExpr struct {
	Node
	Constructor *ExtensionConstructor
	Body        Expr
}

// AssertExpr is assert Cond.
type AssertExpr struct {
	Node
	Cond Expr
}

// LazyExpr is lazy Body.
type LazyExpr struct {
	Node
	Body Expr
}

// PolyExpr wraps every concrete method body, with the method's annotation if it has one.
type PolyExpr struct {
	Node
	Body Expr
	Type Type
}

// ObjectExpr is object ... end.
type ObjectExpr struct {
	Node
	Body *ClassStructure
}

// NewTypeExpr is fun (type Name) -> Body.
type NewTypeExpr struct {
	Node
	Name Name
	Body Expr
}

// PackExpr is (module Module). (module M : S) is a ConstraintExpr with a PackageType around it.
type PackExpr struct {
	Node
	Module ModuleExpr
}

// OpenExpr is let open M in Body, or M.(Body).
type OpenExpr struct {
	Node
	Open *OpenDecl
	Body Expr
}

// LetOpExpr is let* ... and* ... in Body.
type LetOpExpr struct {
	Node
	Let  *BindingOp
	Ands []*BindingOp
	Body Expr
}

// ExtensionExpr is [%name ...].
type ExtensionExpr struct {
	Node
	Extension *Extension
}

// UnreachableExpr is the "." of a refutation case.
type UnreachableExpr struct {
	Node
}

// Argument is one argument of an application.
type Argument struct {
	Label ArgLabel
	Value Expr
}

// Case is Pattern [when Guard] -> Body.
type Case struct {
	Pattern Pattern
	Guard   Expr
	Body    Expr
}

// RecordField is Label = Value.
type RecordField struct {
	Label *LongIdent
	Value Expr
}

// OverrideField is Name = Value.
type OverrideField struct {
	Name  Name
	Value Expr
}

// FunctionParam is a value parameter, or (type NewType) when Pattern is nil.
type FunctionParam struct {
	Span    source.Span
	Label   ArgLabel
	Default Expr
	Pattern Pattern
	NewType Name
}

// FunctionCases is the "function" part of a FunctionExpr.
type FunctionCases struct {
	Node
	Cases []*Case
}

// TypeConstraint is ": Type", ":> CoerceTo" or both.
type TypeConstraint struct {
	Type     Type
	CoerceTo Type
}

// ValueBinding is Pattern [: Constraint] = Expr. In let f x = e, the parameters are part of Expr.
type ValueBinding struct {
	Node
	Pattern    Pattern
	Constraint *ValueConstraint
	Expr       Expr
}

// ValueConstraint annotates a binding, in one of these forms:
//
//	: t              Type
//	: 'a. t          Type, a *PolyType
//	: type a b. t    LocallyAbstract and Type
//	[: t] :> u       CoerceTo, and perhaps Type
type ValueConstraint struct {
	LocallyAbstract []Name
	Type            Type
	CoerceTo        Type
}

// BindingOp is one clause of a LetOpExpr; Op is spelled "let*" or "and*".
type BindingOp struct {
	Span    source.Span
	Op      Name
	Pattern Pattern
	Expr    Expr
}

func (*IdentExpr) isExpr()          {}
func (*ConstantExpr) isExpr()       {}
func (*LetExpr) isExpr()            {}
func (*FunctionExpr) isExpr()       {}
func (*ApplyExpr) isExpr()          {}
func (*MatchExpr) isExpr()          {}
func (*TryExpr) isExpr()            {}
func (*TupleExpr) isExpr()          {}
func (*ConstructExpr) isExpr()      {}
func (*VariantExpr) isExpr()        {}
func (*RecordExpr) isExpr()         {}
func (*FieldExpr) isExpr()          {}
func (*SetFieldExpr) isExpr()       {}
func (*ArrayExpr) isExpr()          {}
func (*IfExpr) isExpr()             {}
func (*SequenceExpr) isExpr()       {}
func (*WhileExpr) isExpr()          {}
func (*ForExpr) isExpr()            {}
func (*ConstraintExpr) isExpr()     {}
func (*CoerceExpr) isExpr()         {}
func (*SendExpr) isExpr()           {}
func (*NewExpr) isExpr()            {}
func (*SetInstanceVarExpr) isExpr() {}
func (*OverrideExpr) isExpr()       {}
func (*LetModuleExpr) isExpr()      {}
func (*LetExceptionExpr) isExpr()   {}
func (*AssertExpr) isExpr()         {}
func (*LazyExpr) isExpr()           {}
func (*PolyExpr) isExpr()           {}
func (*ObjectExpr) isExpr()         {}
func (*NewTypeExpr) isExpr()        {}
func (*PackExpr) isExpr()           {}
func (*OpenExpr) isExpr()           {}
func (*LetOpExpr) isExpr()          {}
func (*ExtensionExpr) isExpr()      {}
func (*UnreachableExpr) isExpr()    {}
