package typed

import (
	"caravan/compiler/ast"
	"caravan/compiler/source"
	"caravan/compiler/types"
)

// Expr is an expression.
type Expr interface {
	Base() *Node
	isExpr()
}

// IdentExpr names a value or an external. Path may go through module aliases: normalise it in Env.
// Node.Type is the instance at which it is used.
type IdentExpr struct {
	Node
	Path  *types.Path
	Value *types.Value
}

// ConstantExpr is a literal.
type ConstantExpr struct {
	Node
	Value Constant
}

// LetExpr is let [rec] Bindings in Body. The patterns of a recursive one are all VarPatterns.
type LetExpr struct {
	Node
	Rec      bool
	Bindings []*Binding
	Body     Expr
}

// Binding is Pattern = Expr.
type Binding struct {
	Span    source.Span
	Pattern Pattern
	Expr    Expr
	// Total says that Pattern matches every value.
	Total bool
}

// FunctionExpr takes all of Params, and one more argument if it has Cases, before it matches any
// of them or evaluates a default. Exactly one of Body and Cases is set.
type FunctionExpr struct {
	Node
	Params     []*Param
	Body       Expr
	Cases      *FunctionCases
	Attributes FunctionAttributes
}

// Param is a parameter of a function.
type Param struct {
	Span  source.Span
	Label ast.ArgLabel
	// Pattern matches the argument, an option if Label is optional; with a Default it matches the
	// option's content. Default sees the earlier parameters.
	Pattern Pattern
	Default Expr
	// Total says that Pattern matches every value.
	Total bool
}

// FunctionCases is the last, unnamed parameter of a function, and its body.
type FunctionCases struct {
	Span  source.Span
	Cases []*Case
	Total bool
}

// Case is Pattern when Guard -> Body.
type Case struct {
	// Pattern matches the value, the exception in a TryExpr, or the effect in an effect case.
	// It is nil in a case of a MatchExpr that matches only exceptions.
	Pattern Pattern
	// Exception is the exception part of a case of a MatchExpr, or nil. A case that has both
	// parts has no guard, and they bind the same identifiers.
	Exception Pattern
	// Continuation is bound by an effect case, unless it is written _.
	Continuation *types.Ident
	Guard        Expr
	Body         Expr
}

// ApplyExpr applies Func to Args, which are in the order of its parameters. If some are omitted,
// the result is a function that takes those, in order. "|>" and "@@" are mostly gone already.
type ApplyExpr struct {
	Node
	Func       Expr
	Args       []Argument
	Attributes CallAttributes
}

// Argument is what an application passes for one parameter. For an optional parameter, Value is
// already an option: Some and None have been inserted.
type Argument struct {
	Label ast.ArgLabel
	// Value is nil if the argument is omitted.
	Value Expr
}

// MatchExpr is match Scrutinee with Cases and Effects. At least one case has a value Pattern.
type MatchExpr struct {
	Node
	Scrutinee Expr
	Cases     []*Case
	Effects   []*Case
	// Total says that the value patterns without a guard match every value.
	Total bool
}

// TryExpr is try Body with Cases and Effects.
type TryExpr struct {
	Node
	Body    Expr
	Cases   []*Case
	Effects []*Case
}

// TupleExpr has at least two elements.
type TupleExpr struct {
	Node
	Elems []Expr
}

// ConstructExpr has one argument for each of Constructor.Args. With an inline record that is a
// RecordExpr or an IdentExpr, whose value is already the constructor's block.
type ConstructExpr struct {
	Node
	Constructor *types.Constructor
	Args        []Expr
}

// VariantExpr is `Tag or `Tag Arg.
type VariantExpr struct {
	Node
	Tag string
	Arg Expr
}

// RecordExpr builds a record. Fields has an entry for each field of the type, in order.
type RecordExpr struct {
	Node
	Fields []FieldValue
	// With supplies the fields that have no Value. It is evaluated even if there are none.
	With Expr
}

// FieldValue is one field of a RecordExpr.
type FieldValue struct {
	Field *types.RecordField
	// Value is nil if the field is copied, and KeptType is then its type.
	Value    Expr
	KeptType *types.Type
}

// FieldExpr is Record.Field.
type FieldExpr struct {
	Node
	Record Expr
	Field  *types.RecordField
}

// SetFieldExpr is Record.Field <- Value.
type SetFieldExpr struct {
	Node
	Record Expr
	Field  *types.RecordField
	Value  Expr
}

// ArrayExpr is [| Elems |].
type ArrayExpr struct {
	Node
	Elems []Expr
}

// IfExpr is if Cond then Then else Else, which may be nil.
type IfExpr struct {
	Node
	Cond, Then, Else Expr
}

// SequenceExpr is First; Second.
type SequenceExpr struct {
	Node
	First, Second Expr
}

// WhileExpr is while Cond do Body done.
type WhileExpr struct {
	Node
	Cond, Body Expr
}

// ForExpr is for Index = From to|downto To do Body done. Index is never nil.
type ForExpr struct {
	Node
	Index    *types.Ident
	From, To Expr
	Down     bool
	Body     Expr
}

// AssertExpr is assert Cond. "assert false" has any type, and stays under -noassert.
type AssertExpr struct {
	Node
	Cond Expr
}

// LazyExpr is lazy Body.
type LazyExpr struct {
	Node
	Body Expr
}

// LetModuleExpr is let module Ident = Module in Body. Ident is nil for _.
type LetModuleExpr struct {
	Node
	Ident  *types.Ident
	Module ModuleExpr
	// Absent says that Module is an alias, which binds nothing at run time.
	Absent bool
	Body   Expr
}

// LetExceptionExpr is let exception Constructor in Body.
type LetExceptionExpr struct {
	Node
	Constructor *ExtensionConstructor
	Body        Expr
}

// OpenExpr is let open M in Body, where M is not just a name.
type OpenExpr struct {
	Node
	Open *IncludeItem
	Body Expr
}

// PackExpr is (module Module), which is already coerced to the package's signature.
type PackExpr struct {
	Node
	Module ModuleExpr
}

// ExtensionConstructorExpr is [%extension_constructor Path].
type ExtensionConstructorExpr struct {
	Node
	Path *types.Path
}

// UnreachableExpr is the body of a refutation case.
type UnreachableExpr struct {
	Node
}

// SendExpr is Object#Method.
type SendExpr struct {
	Node
	Object Expr
	Method string
	// Class is set when Object is that class's self, or an ancestor; Method may then be private.
	Class *types.ClassScope
	// Ancestor is set when Object is the name given by "inherit ... as". Object is then not evaluated.
	Ancestor *types.Ident
}

// NewExpr is new Class.
type NewExpr struct {
	Node
	Class *types.Path
	Decl  *types.ClassDecl
}

// InstanceVarExpr reads the instance variable Var of Class's self.
type InstanceVarExpr struct {
	Node
	Class *types.ClassScope
	Var   *types.Ident
}

// SetInstanceVarExpr is Var <- Value, on Class's self.
type SetInstanceVarExpr struct {
	Node
	Class *types.ClassScope
	Var   *types.Ident
	Value Expr
}

// OverrideExpr is {< Fields >}, a copy of Class's self.
type OverrideExpr struct {
	Node
	Class  *types.ClassScope
	Fields []OverrideField
}

// OverrideField is Var = Value.
type OverrideField struct {
	Var   *types.Ident
	Value Expr
}

// ObjectExpr is object ... end.
type ObjectExpr struct {
	Node
	Body *ClassStructure
}

func (*IdentExpr) isExpr()                {}
func (*ConstantExpr) isExpr()             {}
func (*LetExpr) isExpr()                  {}
func (*FunctionExpr) isExpr()             {}
func (*ApplyExpr) isExpr()                {}
func (*MatchExpr) isExpr()                {}
func (*TryExpr) isExpr()                  {}
func (*TupleExpr) isExpr()                {}
func (*ConstructExpr) isExpr()            {}
func (*VariantExpr) isExpr()              {}
func (*RecordExpr) isExpr()               {}
func (*FieldExpr) isExpr()                {}
func (*SetFieldExpr) isExpr()             {}
func (*ArrayExpr) isExpr()                {}
func (*IfExpr) isExpr()                   {}
func (*SequenceExpr) isExpr()             {}
func (*WhileExpr) isExpr()                {}
func (*ForExpr) isExpr()                  {}
func (*AssertExpr) isExpr()               {}
func (*LazyExpr) isExpr()                 {}
func (*LetModuleExpr) isExpr()            {}
func (*LetExceptionExpr) isExpr()         {}
func (*OpenExpr) isExpr()                 {}
func (*PackExpr) isExpr()                 {}
func (*ExtensionConstructorExpr) isExpr() {}
func (*UnreachableExpr) isExpr()          {}
func (*SendExpr) isExpr()                 {}
func (*NewExpr) isExpr()                  {}
func (*InstanceVarExpr) isExpr()          {}
func (*SetInstanceVarExpr) isExpr()       {}
func (*OverrideExpr) isExpr()             {}
func (*ObjectExpr) isExpr()               {}
