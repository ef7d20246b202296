// Package lower turns a typed unit into the intermediate language.
//
// It works in one pass, straight into blocks. An expression is lowered either for its value or into a destination,
// which keeps tail calls in tail position and turns conditions into branches. The order of evaluation is fixed here,
// and is that of OCaml's native compiler: mostly right to left.
package lower

import (
	"caravan/compiler/diag"
	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// Config says how to lower a unit.
type Config struct {
	// Unit is the unit's global name.
	Unit string
	// Reporter receives errors and warnings. Its File is the unit's source.
	Reporter *diag.Reporter
	// Unsafe drops bounds checks, and NoAssert assertions.
	Unsafe, NoAssert bool
	// ExpandFormats turns Printf and Format calls with a literal format, and chains of ^, into direct code.
	ExpandFormats bool
	// SpecialiseSearches gives Hashtbl and List.assoc code for a compound key. It relies on functors being inlined.
	SpecialiseSearches bool
}

// Unit lowers an implementation, which coercion takes to its interface. It returns nil exactly when it has reported an error.
func Unit(config Config, structure *typed.Structure, coercion typed.Coercion) (unit *ir.Unit) {
	l := &lowerer{
		Config:      config,
		unit:        emit.NewUnit(config.Unit, config.Reporter.File),
		globalEnv:   structure.Env,
		values:      map[*types.Ident]emit.Ref{},
		structures:  map[*types.Ident][]module{},
		functions:   map[*types.Ident]bool{},
		tables:      map[string]module{},
		fillers:     map[*types.Ident]filler{},
		fieldTables: map[moduleRoot]*fieldTable{},
		objects:     map[*types.ClassScope]*objectLayout{},
		owner:       owner{symbol: ir.Symbol(config.Unit), path: env.SourceName(types.Global(config.Unit).Path())},
		scopeNames:  []string{config.Unit},
	}
	config.Reporter.Guard(func() {
		exported := l.coerceModule(coercion, l.structure(structure))
		unit = l.unit.Finish(func(f *emit.Function) ir.Var {
			l.f = f
			return l.block(exported)
		})
	})
	if config.Reporter.HasErrors() {
		return nil
	}
	return unit
}

type lowerer struct {
	Config
	unit *emit.Unit
	// f receives the code. It is nil between the items of the unit's top level.
	f *emit.Function
	// globalEnv is where the support modules of the standard library are looked up.
	globalEnv *env.Env

	// values holds every variable, module, class and extension constructor that has been bound.
	values map[*types.Ident]emit.Ref
	// structures holds the fields of the modules whose definitions show them.
	structures map[*types.Ident][]module
	// functions holds the names that are bound to a function as it is written, or to a name for one.
	functions map[*types.Ident]bool
	// fillers holds the second versions of [@tail_mod_cons] functions.
	fillers     map[*types.Ident]filler
	fieldTables map[moduleRoot]*fieldTable
	// tables holds the instances of Hashtbl.MakeSeeded, by the shape of their keys.
	tables map[string]module
	// objects holds the class bodies that have been entered.
	objects map[*types.ClassScope]*objectLayout

	owner owner
	// failing says that the code only builds an exception, and so should be short rather than fast.
	failing bool
	// scopeNames are the parts of __FUNCTION__.
	scopeNames []string
}

// owner is the module whose items are being lowered.
type owner struct {
	// symbol starts the names of its components.
	symbol ir.Symbol
	// path starts the names of its exceptions. It is empty if the module has no name that is visible from outside.
	path string
}

// level is where a name is bound.
type level uint8

const (
	inExpression level = iota
	inStructure        // one that may be evaluated many times
	atTopLevel
)

// bind gives id the value v.
func (l *lowerer) bind(id *types.Ident, v ir.Var, at level) {
	l.values[id] = l.keep(id.Name, v, at)
}

// keep returns a reference to v that lasts as long as a binding at the given level.
func (l *lowerer) keep(name string, v ir.Var, at level) emit.Ref {
	if at == atTopLevel && !l.f.IsConst(v) {
		return l.f.SetGlobal(l.unit.NewGlobal(l.owner.symbol, name), v)
	}
	return l.f.Ref(v)
}

func (l *lowerer) bindAll(ids []*types.Ident, values []ir.Var, at level) {
	for i, id := range ids {
		l.bind(id, values[i], at)
	}
}

// within runs body with f as the current function.
func (l *lowerer) within(f *emit.Function, body func()) {
	outer := l.f
	l.f = f
	body()
	l.f = outer
}

// closure makes a function on its own. body runs with that as the current function.
func (l *lowerer) closure(name string, body func()) ir.Var {
	return l.f.Closure(name, func(inner *emit.Function) { l.within(inner, body) })
}

// thunk makes a function that ignores its argument and evaluates e.
func (l *lowerer) thunk(name string, e typed.Expr) ir.Var {
	return l.closure(name, func() {
		l.f.Param(ir.Value)
		l.into(e, returning)
	})
}

// named runs body with a further part on __FUNCTION__.
func (l *lowerer) named(name string, body func()) {
	outer := l.scopeNames
	if name != anonymous || outer[len(outer)-1] != anonymous {
		l.scopeNames = append(outer, name)
	}
	body()
	l.scopeNames = l.scopeNames[:len(outer)]
}

const anonymous = "(fun)"

// warn reports a warning as the state at its place in the source asks.
func (l *lowerer) warn(state diag.State, warning diag.Warning, span source.Span, text string) {
	defer l.Reporter.Restore(l.Reporter.State)
	l.Reporter.Restore(state)
	l.Reporter.Warnf(warning, span, "%s", text)
}

// position returns the source that is being lowered, as far as it is known.
func (l *lowerer) position() source.Span {
	if l.f == nil {
		return source.Span{}
	}
	return l.f.Span
}
