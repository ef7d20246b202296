package env

import (
	"errors"
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
)

// lookupName returns the newest binding of name, and the open that provides it, if one does.
func (e *Env) lookupName(ns namespace, name string) (*entry, *opened) {
	local := e.table(ns).Get(types.HashName(name), name)
	var since int32
	if local != nil {
		since = local.sequence
	}
	if o := e.opens.providing(ns, name, since); o != nil {
		return o.named(ns, name), o
	}
	return local, nil
}

// lookup returns what name means, recording the use.
func (e *Env) lookup(ns namespace, name *ast.LongIdent) *entry {
	var en *entry
	var via *opened
	var parent *components
	if name.IsSimple() {
		en, via = e.lookupName(ns, name.Name)
	} else if !name.IsApply() {
		parent = e.lookupStructure(name.Prefix, name.Span)
		en = parent.named(ns, name.Name)
	}
	if en == nil {
		diag.Fail(e.unbound(ns, name, parent))
	}
	e.use(ns, name, en, via)
	return en
}

func (e *Env) use(ns namespace, name *ast.LongIdent, en *entry, via *opened) {
	if en.status == broken {
		diag.Fail(diag.FollowOn(name.Span))
	}
	if e.quiet {
		return
	}
	e.useOpen(via, ns, name.Name)
	info := en.decl.Common()
	info.Usage.Mark(types.Read)
	if len(info.Alerts) > 0 {
		what := SourceName(en.path)
		if ns == modules {
			what = "module " + what
		}
		e.ReportAlerts(name.Span, what, info.Alerts)
	}
}

// moduleNamed finds a simple module name. For a compilation unit the entry is nil.
func (e *Env) moduleNamed(name string) (*types.Path, *entry, *opened) {
	en, via := e.lookupName(modules, name)
	if (en == nil || via != nil && via.implicit) && e.loader != nil {
		if unit, ok := e.loader.Resolve(name); ok {
			return e.global(unit).path, nil, nil
		}
	}
	if en == nil {
		return nil, nil, nil
	}
	return en.path, en, via
}

// LookupModulePath returns the path of a module, and does not load it if it is a compilation unit.
func (e *Env) LookupModulePath(name *ast.LongIdent) *types.Path {
	var en *entry
	switch {
	case name.IsApply():
		return e.lookupApplication(name)
	case name.IsSimple():
		path, found, via := e.moduleNamed(name.Name)
		switch {
		case path == nil:
			diag.Fail(e.unbound(modules, name, nil))
		case found == nil:
			return path
		case found.status == unusable:
			diag.Failf(name.Span, "The signature of this recursive module is not known yet, so it cannot be used here")
		}
		en = found
		e.use(modules, name, en, via)
	default:
		en = e.lookup(modules, name)
	}
	if en.path.Kind == types.DotPath && isUnit(en.path.Parent) {
		if alias, ok := en.decl.(*types.ModuleDecl).Type.(*types.Alias); ok && isUnit(alias.Path) {
			return alias.Path
		}
	}
	return en.path
}

func (e *Env) lookupApplication(name *ast.LongIdent) *types.Path {
	functorPath, _ := e.LookupModule(name.Prefix)
	en := e.loadModule(functorPath, name.Span)
	c := e.componentsOf(en)
	switch {
	case c == nil:
		e.failOpaque(en, name.Span, "it cannot take an argument")
	case c.functor == nil:
		diag.Failf(name.Span, "Only a functor takes an argument, and %s is not one", name.Prefix)
	case c.functor.ParamType == nil:
		diag.Failf(name.Span, "The functor %s makes new types each time, so a path cannot apply it", name.Prefix)
	}
	argPath, arg := e.LookupModule(name.Arg)
	if e.Hooks.CheckApply != nil {
		e.Hooks.CheckApply(e, name.Span, functorPath, c.functor.ParamType, argPath, arg.Type)
	}
	return e.application(c, argPath).path
}

// loadModule returns the module at p, or fails.
func (e *Env) loadModule(p *types.Path, span source.Span) *entry {
	if !isUnit(p) {
		en := e.find(modules, p)
		if en == nil {
			diag.Failf(span, "The module %s is not defined", SourceName(p))
		}
		return en
	}
	en := e.load(p.Name, span)
	if en == nil {
		failure := diag.Errorf(span, "The module %s is not defined", SourceName(p))
		failure.Code, failure.Subject = diag.UnboundModule, SourceName(p)
		if err := e.global(p.Name).err; errors.Unwrap(err) != nil {
			failure = failure.WithNote(source.Span{}, "%v", err)
		}
		diag.Fail(failure)
	}
	if alerts := en.decl.Common().Alerts; len(alerts) > 0 && !e.quiet {
		e.ReportAlerts(span, "module "+SourceName(p), alerts)
	}
	return en
}

func (e *Env) lookupStructure(name *ast.LongIdent, span source.Span) *components {
	return e.structureAt(e.LookupModulePath(name), span)
}

// LookupModule returns the module that name means.
func (e *Env) LookupModule(name *ast.LongIdent) (*types.Path, *types.ModuleDecl) {
	en := e.loadModule(e.LookupModulePath(name), name.Span)
	return en.path, en.decl.(*types.ModuleDecl)
}

// LookupValue returns the value that name means.
func (e *Env) LookupValue(name *ast.LongIdent) (*types.Path, *types.Value) {
	en := e.lookup(values, name)
	value := en.decl.(*types.Value)
	if en.status == unusable {
		diag.Fail(e.unbound(values, name, nil).WithHint(e.missingRecHint(value.Span)))
	}
	if value.Kind == types.UnavailableValue {
		diag.Failf(name.Span, "%s belongs to the object being built, so the definition of an instance variable cannot use it", name)
	}
	return en.path, value
}

// LookupType returns the type that name means.
func (e *Env) LookupType(name *ast.LongIdent) (*types.Path, *types.TypeDecl) {
	en := e.lookup(typeNames, name)
	return en.path, en.decl.(*types.TypeDecl)
}

// LookupModuleType returns the module type that name means.
func (e *Env) LookupModuleType(name *ast.LongIdent) (*types.Path, *types.ModuleTypeDecl) {
	en := e.lookup(moduleTypes, name)
	return en.path, en.decl.(*types.ModuleTypeDecl)
}

// LookupClass returns the class that name means.
func (e *Env) LookupClass(name *ast.LongIdent) (*types.Path, *types.ClassDecl) {
	en := e.lookup(classes, name)
	decl := en.decl.(*types.ClassDecl)
	e.useType(decl.Path)
	return en.path, decl
}

// LookupClassType returns the class type that name means.
func (e *Env) LookupClassType(name *ast.LongIdent) (*types.Path, *types.ClassTypeDecl) {
	en := e.lookup(classTypes, name)
	decl := en.decl.(*types.ClassTypeDecl)
	e.useType(decl.Path)
	return en.path, decl
}

func (e *Env) named(ns namespace, name string) (*types.Path, *entry) {
	if en, _ := e.lookupName(ns, name); en != nil && en.status < unusable {
		return en.path, en
	}
	return nil, nil
}

// ValueNamed returns the value that name means, or nil, and records no use.
func (e *Env) ValueNamed(name string) (*types.Path, *types.Value) {
	path, en := e.named(values, name)
	return path, declOf[*types.Value](en)
}

// TypeNamed returns the type that name means, or nil, and records no use.
func (e *Env) TypeNamed(name string) (*types.Path, *types.TypeDecl) {
	path, en := e.named(typeNames, name)
	return path, declOf[*types.TypeDecl](en)
}

// ModuleNamed returns the module that name means, or nil, and records no use.
func (e *Env) ModuleNamed(name string) *types.Path {
	path, _, _ := e.moduleNamed(name)
	return path
}

// SourceName returns p as source code would spell it: Money.Rate.t for Money__Rate.t.
func SourceName(p *types.Path) string {
	switch {
	case isUnit(p):
		return strings.ReplaceAll(p.Name, "__", ".")
	case p.Kind == types.IdentPath:
		return p.Name
	case p.Kind == types.ApplyPath:
		return SourceName(p.Parent) + "(" + SourceName(p.Arg) + ")"
	case p.Kind == types.ExtensionRecordPath:
		return SourceName(p.Parent)
	}
	return SourceName(p.Parent) + "." + p.Name
}
