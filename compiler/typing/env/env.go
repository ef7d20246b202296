// Package env maps names and paths to declarations.
//
// An Env is persistent: adding to it returns a new one. Opening a module costs
// the same whatever its size, and a module's components are indexed and given
// their full paths only when something looks at them. The environments of one
// unit share caches, so they belong to one goroutine.
package env

import (
	"errors"
	"maps"
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
)

// ErrNoUnit is what a Loader's error wraps when a unit does not exist.
var ErrNoUnit = errors.New("no such compilation unit")

// Loader finds the interfaces of other units.
type Loader interface {
	// Resolve returns the global name of the unit or namespace that source code calls name. It loads nothing.
	Resolve(name string) (unit string, ok bool)
	// Load returns the interface with the given global name.
	Load(unit string) (*types.Unit, error)
}

// Hooks are the parts of the module language that paths and types depend on.
type Hooks struct {
	// Strengthen returns m with its abstract types made equal to those of the module p.
	Strengthen func(e *Env, m types.ModuleType, p *types.Path, aliasable bool) types.ModuleType
	// CheckApply fails unless arg suits the parameter of functor.
	CheckApply func(e *Env, span source.Span, functor *types.Path, param types.ModuleType, arg *types.Path, argType types.ModuleType)
	// CheckPackage fails unless the constraints of a package type are legal.
	CheckPackage func(e *Env, span source.Span, pkg *types.Type, syntax *ast.PackageType)
	// PackageSubtype reports whether the module type of one Package is included in that of another.
	PackageSubtype func(e *Env, sub, super *types.Type) bool
}

// Config describes the unit that an environment is for.
type Config struct {
	Context  *types.Context
	Loader   Loader
	Reporter *diag.Reporter
	Hooks    Hooks
	// Unit is the unit's global name.
	Unit string
	// NoLabels ignores labels that are not optional when types are compared.
	NoLabels bool
}

// unit is what all the environments of one unit share.
type unit struct {
	Ctx      *types.Context
	Reporter *diag.Reporter
	Hooks    Hooks
	UnitName string
	NoLabels bool

	loader      Loader
	globals     map[string]*global
	globalTypes map[*types.Path]*entry
	delayed     []delayedCheck
	lastVersion int32
	// meaningsByType indexes the meanings of a much used name, under the newest, which determines the others.
	meaningsByType map[meaning]*types.PathMap[meaning]
}

type namespace = types.Namespace

const (
	values         = types.ValueNames
	typeNames      = types.TypeNames
	constructors   = types.ConstructorNames
	fields         = types.FieldNames
	modules        = types.ModuleNames
	moduleTypes    = types.ModuleTypeNames
	classes        = types.ClassNames
	classTypes     = types.ClassTypeNames
	namespaceCount = types.NamespaceCount
)

type table = types.Trie[string, *entry]

// Env is a scope.
type Env struct {
	*unit
	// values is apart from the other tables because it changes far more often.
	values    *table
	tables    *[namespaceCount]*table
	opens     *opened
	equations *equation
	// sequence orders bindings and opens, so that the later one wins.
	sequence    int32
	version     int32
	inSignature bool
	quiet       bool
}

// equation is a local definition of an abstract type, learnt from a GADT.
type equation struct {
	path  *types.Path
	entry *entry
	outer *equation
}

// New returns an environment with the predefined types and exceptions.
func New(config Config) *Env {
	e := &Env{tables: new([namespaceCount]*table), unit: &unit{
		Ctx: config.Context, Reporter: config.Reporter, Hooks: config.Hooks, UnitName: config.Unit,
		NoLabels: config.NoLabels, loader: config.Loader,
		globals: map[string]*global{}, globalTypes: map[*types.Path]*entry{},
		meaningsByType: map[meaning]*types.PathMap[meaning]{},
	}}
	items := slices.Clone(types.Predefined.Items())
	for i, copier := 0, e.Ctx.NewSubst(); i < len(items); i++ {
		items[i] = copier.Item(items[i])
	}
	return e.AddItems(items)
}

// LoadedUnits returns the sorted global names of the interfaces that have been read.
func (e *Env) LoadedUnits() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(e.globals)), func(name string) bool {
		loaded := e.globals[name].unit
		return loaded == nil || loaded.Namespace
	})
}

// FindUnit returns the interface of a unit as the loader gave it, or nil.
func (e *Env) FindUnit(name string) *types.Unit {
	if e.load(name, source.Span{}) == nil {
		return nil
	}
	return e.global(name).unit
}

// Version is the same for two environments only if they declare the same types.
func (e *Env) Version() int32 { return e.version }

func (e *Env) table(ns namespace) *table {
	if ns == values {
		return e.values
	}
	return e.tables[ns]
}

// fork returns a copy of e whose tables may be written.
func (e *Env) fork() *Env {
	next, tables := *e, *e.tables
	e.lastVersion++
	next.tables, next.version = &tables, e.lastVersion
	return &next
}

// bind adds to an environment that nothing else has seen yet.
func (e *Env) bind(ns namespace, name string, en *entry) {
	root := &e.values
	if ns != values {
		root = &e.tables[ns]
	}
	hash := types.HashName(name)
	e.sequence++
	en.sequence, en.shadowed = e.sequence, (*root).Get(hash, name)
	if en.shadowed != nil {
		en.depth = en.shadowed.depth + 1
	}
	*root = (*root).With(hash, name, en)
}

func (e *Env) bindDecl(id *types.Ident, decl types.Decl) *entry {
	en := &entry{path: id.Path(), decl: decl}
	e.bind(types.NamespaceOf(decl), id.Name, en)
	types.EachPart(decl, func(ns namespace, name string, part int) {
		e.bind(ns, name, newEntry(details{parent: en, index: part}))
	})
	return en
}

// AddValue binds a value.
func (e *Env) AddValue(id *types.Ident, v *types.Value) *Env {
	next := *e
	next.bind(values, id.Name, &entry{path: id.Path(), decl: v})
	return &next
}

// Add binds any declaration.
func (e *Env) Add(id *types.Ident, decl types.Decl) *Env {
	if v, ok := decl.(*types.Value); ok {
		return e.AddValue(id, v)
	}
	next := e.fork()
	next.bindDecl(id, decl)
	return next
}

// AddItems binds the items of a signature.
func (e *Env) AddItems(items []types.Item) *Env {
	next := e.fork()
	for _, item := range items {
		next.bindDecl(item.Ident, item.Decl)
	}
	return next
}

// AddFunctorParam binds a module that may not be aliased.
func (e *Env) AddFunctorParam(id *types.Ident, d *types.ModuleDecl) *Env {
	next := e.fork()
	next.bindDecl(id, d).status = functorParam
	return next
}

// IsFunctorParam reports whether p is, or is inside, a functor's parameter or application.
func (e *Env) IsFunctorParam(p *types.Path) bool {
	if p.HasApply() {
		return true
	}
	en := e.findIdent(modules, p.Head())
	return en != nil && en.status == functorParam
}

// AddUnusableModule hides name behind a recursive module whose type is not known yet.
func (e *Env) AddUnusableModule(name string) *Env {
	next := e.fork()
	next.bindDecl(e.Ctx.NewIdent(name), &types.ModuleDecl{}).status = unusable
	return next
}

// AddMissingRec makes the error for an unbound name say that the definition at span lacks "rec".
func (e *Env) AddMissingRec(name string, span source.Span) *Env {
	if en, _ := e.lookupName(values, name); en != nil {
		return e
	}
	next := *e
	next.bindDecl(e.Ctx.NewIdent(name), &types.Value{Info: types.Info{Span: span}}).status = unusable
	return &next
}

// AddBroken binds a name whose definition has an error. Whatever uses it fails without a further message.
func (e *Env) AddBroken(ns types.Namespace, name string) *Env {
	next := e.fork()
	next.bind(ns, name, &entry{path: e.Ctx.NewIdent(name).Path(), status: broken})
	return next
}

// AddEquation redefines the abstract type p.
func (e *Env) AddEquation(p *types.Path, d *types.TypeDecl) *Env {
	next := e.fork()
	next.equations = &equation{p, &entry{path: p, decl: d}, e.equations}
	return next
}

// HasEquations reports whether a GADT equation is in scope.
func (e *Env) HasEquations() bool { return e.equations != nil }

// InSignature returns e marked as being inside a signature, or not.
func (e *Env) InSignature(inside bool) *Env {
	next := *e
	next.inSignature = inside
	return &next
}

// IsInSignature reports whether e is inside a signature.
func (e *Env) IsInSignature() bool { return e.inSignature }

// Quietly returns the same scope with lookups that mark no use and report no alert.
func (e *Env) Quietly() *Env {
	next := *e
	next.quiet = true
	return &next
}
