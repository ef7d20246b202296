// Package modules checks the module language: structures, signatures, functors,
// first-class modules, and the inclusion of one module type in another.
//
// A check that finds an error stops with diag.Fail, except where what follows
// cannot be misled by it. There the error is reported and checking goes on.
package modules

import (
	"caravan/compiler/ast"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/annot"
	"caravan/compiler/typing/decls"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/exprs"
)

// Classes checks the items of the class language. The items that it returns are
// in the order that types.ClassDecl and types.ClassTypeDecl describe.
type Classes interface {
	CheckClasses(e *env.Env, item *ast.ClassItem) (*typed.ClassItem, []types.Item, *env.Env)
	CheckDescriptions(e *env.Env, decls []*ast.ClassDescription) ([]types.Item, *env.Env)
	CheckClassTypes(e *env.Env, decls []*ast.ClassDescription) ([]types.Item, *env.Env)
	// Approximate returns decls as class types of which little is known, for a first look at a recursive module.
	Approximate(e *env.Env, decls []*ast.ClassDescription) []types.Item
	// MatchClasses and MatchClassTypes return why got does not satisfy want, or "" if it does.
	MatchClasses(e *env.Env, got, want *types.ClassDecl) string
	MatchClassTypes(e *env.Env, got, want *types.ClassTypeDecl) string
}

// Checker checks the modules of one unit. Exprs and Classes must be set before it is used.
type Checker struct {
	Exprs   *exprs.Checker
	Classes Classes
	// Declared, if not nil, gives the interface that Implementation checks against.
	Declared Located

	vars  *annot.Scope
	decls *decls.Checker
	// weakItems counts the items so far whose types may have ungeneralised variables.
	// While it stays the same there is no need to search a module type for them.
	weakItems int
}

// NewChecker returns a checker that names type variables in the unit's scope vars.
func NewChecker(vars *annot.Scope) *Checker {
	return &Checker{vars: vars, decls: decls.NewChecker(vars)}
}

// Hooks returns what the unit's environment needs of the module language.
func (c *Checker) Hooks() env.Hooks {
	return env.Hooks{
		Strengthen:     strengthen,
		CheckApply:     c.checkPathApplication,
		CheckPackage:   c.checkPackageType,
		PackageSubtype: c.isPackageSubtype,
	}
}

// CheckModule checks the module of a "let module".
func (c *Checker) CheckModule(e *env.Env, syntax ast.ModuleExpr) typed.ModuleExpr {
	defer c.vars.Narrow()()
	return c.boundModule(e, syntax, site{}, e.Ctx.Level)
}

// CheckOpen checks the open of a "let open". The item is nil if the module is just a name.
func (c *Checker) CheckOpen(e *env.Env, syntax *ast.OpenDecl) (*typed.IncludeItem, *env.Env) {
	defer c.vars.Narrow()()
	return c.open(e, syntax, site{})
}

// CheckException checks the exception of a "let exception".
func (c *Checker) CheckException(e *env.Env, syntax *ast.ExtensionConstructor) (*typed.ExtensionConstructor, *env.Env) {
	return c.decls.Exception(e, syntax)
}
