// Package exprs infers the types of patterns and expressions.
//
// Checking is bidirectional: the type that the context expects flows inwards, where it selects
// constructors, fields and format strings and lets a match add GADT equations. An expected type
// may have generic structure over ordinary variables. Each use then takes a fresh instance, so
// that an equation used in one place does not mark the type everywhere else.
//
// The module and class languages sit above this package, and are reached through Modules and
// Classes. Errors unwind with diag.Fail.
package exprs

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/annot"
	"caravan/compiler/typing/env"
)

// Modules checks the parts of the module language that occur in expressions.
type Modules interface {
	// CheckModule checks the right-hand side of a "let module".
	CheckModule(e *env.Env, m ast.ModuleExpr) typed.ModuleExpr
	// CheckOpen checks a local open. The item is nil when the module is just a name.
	CheckOpen(e *env.Env, open *ast.OpenDecl) (*typed.IncludeItem, *env.Env)
	// CheckPack coerces m to the signature of the package type pkg, and returns the types that
	// m gives to pkg's constrained names.
	CheckPack(e *env.Env, m ast.ModuleExpr, pkg *types.Type) (typed.ModuleExpr, []*types.Type)
	// PackageSignature returns the module type of the package type pkg, with its constraints.
	PackageSignature(e *env.Env, span source.Span, pkg *types.Type) types.ModuleType
	// CheckException declares a local exception.
	CheckException(e *env.Env, c *ast.ExtensionConstructor) (*typed.ExtensionConstructor, *env.Env)
}

// Classes checks the parts of the class language that occur in expressions.
type Classes interface {
	// CheckObject checks an immediate object and returns its type.
	CheckObject(e *env.Env, o *ast.ObjectExpr) (*typed.ClassStructure, *types.Type)
	// DeclareMethod adds a private virtual method to a class that calls it on self, and returns its type.
	DeclareMethod(e *env.Env, class *types.ClassScope, name ast.Name) *types.Type
}

// Checker holds the state of checking one unit's expressions.
type Checker struct {
	// StrictSequence makes a statement that is not of type unit an error.
	StrictSequence bool
	Modules        Modules
	Classes        Classes
	// SelfCoercions is set while the body of a class is checked.
	SelfCoercions *SelfCoercions

	ctx      *types.Context
	reporter *diag.Reporter
	// variables holds the type variables that annotations have named.
	variables *annot.Scope
	// annotated holds the expressions that had a type annotation, which silences some warnings.
	annotated map[typed.Expr]source.Span
	// outer is set inside a case that may have GADT equations.
	outer *outerValues
	// memberPositions indexes the constructors or fields of a large type, under its first one.
	memberPositions map[*types.Info]map[string]int
	// callee is the function of the application about to be checked.
	callee ast.Expr
	// lastCase is the case whose body is about to be checked.
	lastCase *ast.Case
	recovery
}

// NewChecker returns a checker for the unit that e belongs to.
func NewChecker(e *env.Env, variables *annot.Scope) *Checker {
	return &Checker{
		ctx: e.Ctx, reporter: e.Reporter, variables: variables,
		annotated: map[typed.Expr]source.Span{}, memberPositions: map[*types.Info]map[string]int{},
	}
}

// CheckExpr checks an expression that is a structure item, and generalises its type.
// It returns nil after reporting an error.
func (c *Checker) CheckExpr(e *env.Env, x ast.Expr) (result typed.Expr) {
	c.variables.Reset()
	c.Phrase(e, func() { result = c.inferScheme(e, x) })
	return result
}

// Infer checks an expression about whose type nothing is known.
func (c *Checker) Infer(e *env.Env, x ast.Expr) typed.Expr { return c.Expect(e, x, c.ctx.NewVar()) }

// Expect checks an expression that must have type t.
func (c *Checker) Expect(e *env.Env, x ast.Expr, t *types.Type) typed.Expr {
	return c.check(e, x, expectation{typ: t})
}

// inferScheme infers the most general type that the value restriction allows.
func (c *Checker) inferScheme(e *env.Env, x ast.Expr) typed.Expr {
	c.ctx.Enter()
	result := c.Infer(e, x)
	c.ctx.Leave()
	c.restrict(e, result, typeOf(result))
	c.ctx.Generalize(typeOf(result))
	return result
}

// An expectation is what the context requires of an expression.
type expectation struct {
	typ *types.Type
	why reason
	// call is the application that the expression is an argument of, or nil.
	call *ast.ApplyExpr
	// inline says whether the expression may be an inline record. It does not pass to subexpressions.
	inline inlineUse
}

// inlineUse is a position's attitude to inline records, which may not outlive their constructor.
type inlineUse uint8

const (
	inlineRejected inlineUse = iota
	inlineAllowed
	inlineRequired
)

// with returns an expectation of t for the same reason.
func (x expectation) with(t *types.Type) expectation {
	return expectation{typ: t, why: x.why, call: x.call}
}

func typeOf(x typed.Expr) *types.Type { return x.Base().Type }

func node(e *env.Env, span source.Span, t *types.Type) typed.Node {
	return typed.Node{Span: span, Type: t, Env: e}
}

// expectBasic returns the expectation of a predefined type without parameters.
func (c *Checker) expectBasic(path *types.Path, why reason) expectation {
	return expectation{typ: c.ctx.NewConstr(path), why: why}
}

// conform requires x to have the expected type, and returns it.
func (c *Checker) conform(e *env.Env, x typed.Expr, want expectation) typed.Expr {
	c.requireOf(e, x, want.with(c.ctx.Instance(want.typ)))
	return x
}

// enterIf starts a definition whose structure leaveIf will make generic.
func (c *Checker) enterIf(separate bool) {
	if separate {
		c.ctx.Enter()
	}
}

func (c *Checker) leaveIf(separate bool, parts ...*types.Type) {
	if separate {
		c.leaveStructure(parts...)
	}
}

// leaveStructure ends a definition, and makes generic all of parts but their variables.
func (c *Checker) leaveStructure(parts ...*types.Type) {
	c.ctx.Leave()
	for _, t := range parts {
		c.ctx.GeneralizeStructure(t)
	}
}

// forPeeking returns a version of t that can be expanded without recording the use of an equation in t.
func forPeeking(e *env.Env, t *types.Type) *types.Type {
	if e.HasEquations() {
		return e.Ctx.GenericInstance(t)
	}
	return t
}

// undo returns to snapshot, which is then of no more use.
func (c *Checker) undo(snapshot types.Snapshot) {
	c.ctx.Backtrack(snapshot)
	c.ctx.Release(snapshot)
}
