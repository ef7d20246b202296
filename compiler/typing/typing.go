// Package typing type-checks one compilation unit.
//
// The work is done by the packages below it, which this one ties together: env
// for scopes, unify for the relations between types, annot for type expressions,
// and exprs, decls, classes and modules for the parts of the language.
package typing

import (
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/annot"
	"caravan/compiler/typing/classes"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/exprs"
	"caravan/compiler/typing/modules"
)

// Config describes the unit to check.
type Config struct {
	// Unit is the unit's global name, such as Stdlib__List.
	Unit   string
	Loader env.Loader
	// Opens lists the modules to open after the standard library. A name may be dotted.
	Opens []string
	// NoLabels ignores labels that are not optional.
	NoLabels bool
	// StrictSequence requires statements to have type unit.
	StrictSequence bool
	// NoPervasives leaves the standard library unopened.
	NoPervasives bool
	// Reporter receives every error and warning.
	Reporter *diag.Reporter
}

// Interface is a checked .mli file.
type Interface struct {
	Signature *types.Signature
	// Alerts apply to every use of the unit.
	Alerts []types.Alert
	// Units lists, in order, the other units whose interfaces were read.
	Units []string
	// Locate, if not nil, is called when an implementation does not match, to show the declarations that differ.
	Locate modules.Located
}

// Implementation is a checked .ml file.
type Implementation struct {
	// Interface is what the unit exports: the declared interface, or else the inferred one.
	Interface
	Structure *typed.Structure
	// Coercion leads from the signature of Structure to the exported one.
	Coercion typed.Coercion
}

// CheckInterface checks an interface. It returns nil if it reported an error.
func CheckInterface(config Config, syntax ast.Signature) *Interface {
	result := &Interface{Alerts: leadingAlerts(syntax)}
	if !check(config, result, func(c *modules.Checker, e *env.Env) { result.Signature = c.Interface(e, syntax) }) {
		return nil
	}
	return result
}

// CheckImplementation checks an implementation against its interface, which is nil if it has none.
// It returns nil if it reported an error.
func CheckImplementation(config Config, syntax ast.Structure, declared *Interface) *Implementation {
	result := &Implementation{Interface: Interface{Alerts: leadingAlerts(syntax)}}
	if declared != nil {
		result.Interface = *declared
	}
	if !check(config, &result.Interface, func(c *modules.Checker, e *env.Env) {
		c.Declared = result.Locate
		result.Structure, result.Signature, result.Coercion = c.Implementation(e, syntax, result.Signature)
	}) {
		return nil
	}
	return result
}

// check runs work in the initial environment, sets the Units of result, and reports whether all went well.
func check(config Config, result *Interface, work func(*modules.Checker, *env.Env)) bool {
	ctx := types.NewContext()
	vars := annot.NewScope(ctx)
	checker := modules.NewChecker(vars)
	e := env.New(env.Config{
		Context: ctx, Loader: config.Loader, Reporter: config.Reporter, Hooks: checker.Hooks(),
		Unit: config.Unit, NoLabels: config.NoLabels,
	})
	checker.Exprs = exprs.NewChecker(e, vars)
	checker.Exprs.StrictSequence = config.StrictSequence
	classChecker := classes.NewChecker(e, vars, checker.Exprs)
	checker.Classes, checker.Exprs.Classes, checker.Exprs.Modules = classChecker, classChecker, checker

	config.Reporter.Guard(func() {
		ctx.LimitUnit(len(config.Reporter.File.Content))
		// Each item has a budget of its own. This one is for exporting them.
		ctx.SetBudget(types.BudgetFor(source.Span{End: source.Pos(len(config.Reporter.File.Content))}))
		defer ctx.SetBudget(types.Budget{})
		work(checker, withOpens(e, config))
		if !config.Reporter.HasErrors() {
			e.RunDelayedChecks()
		}
	})
	result.Units = e.LoadedUnits()
	return !config.Reporter.HasErrors()
}

func withOpens(e *env.Env, config Config) *env.Env {
	if !config.NoPervasives {
		e = e.OpenImplicit(types.Global("Stdlib").Path())
	}
	for _, name := range config.Opens {
		module := e.LookupModulePath(ast.NewLongIdent(source.Span{}, strings.Split(name, ".")...))
		e = e.Open(module, source.Span{}, env.OpenOptions{Silent: true})
	}
	return e
}

// leadingAlerts returns the alerts of a unit, which are among the floating attributes that it starts with.
func leadingAlerts[Item ast.Syntax](items []Item) []types.Alert {
	var attrs ast.Attributes
	for _, item := range items {
		floating, ok := ast.Syntax(item).(*ast.AttributeItem)
		if !ok {
			break
		}
		attrs = append(attrs, floating.Attribute)
	}
	return env.AlertsOf(attrs)
}
