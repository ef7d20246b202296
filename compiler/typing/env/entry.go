package env

import (
	"errors"

	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
)

type status uint8

const (
	ordinary     status = iota
	unprefixed          // a component whose declaration is still as its signature has it
	functorParam        // a module that may not be aliased
	unusable            // a name that is bound only to give a better error
)

// entry is one binding, in an environment or among a module's components.
type entry struct {
	path     *types.Path
	decl     types.Decl
	shadowed *entry
	// sequence places a binding among the opens of its environment.
	sequence int32
	status   status
	*details
}

// details is the part of an entry that a local variable does without.
type details struct {
	// owner and item say where a component comes from.
	owner *components
	item  *types.Item
	// A constructor or field is member number index of the type parent.
	parent *entry
	index  int

	constructors []*types.Constructor
	fields       []*types.RecordField
	module       *components
}

func (en *entry) more() *details {
	if en.details == nil {
		en.details = &details{}
	}
	return en.details
}

// resolve gives a component its path and prefixes its declaration. It accepts nil.
func (en *entry) resolve() *entry {
	if en != nil && en.status == unprefixed {
		en.path, en.decl = en.owner.path.Dot(en.item.Ident.Name), en.owner.subst.Decl(en.decl)
		en.status = ordinary
	}
	return en
}

// eachMember makes entries for the constructors or fields of a type.
func (en *entry) eachMember(bind func(namespace, string, *entry)) {
	decl, ok := en.decl.(*types.TypeDecl)
	if !ok {
		return
	}
	members := make([]detailedEntry, len(decl.Constructors)+len(decl.Labels))
	for i := range members {
		member := members[i].init(details{parent: en, index: i})
		if decl.Kind == types.VariantType {
			bind(constructors, decl.Constructors[i].Name, member)
		} else if decl.Kind == types.RecordType {
			bind(fields, decl.Labels[i].Name, member)
		}
	}
}

// detailedEntry lets an entry and its details be allocated together.
type detailedEntry struct {
	entry   entry
	details details
}

func (d *detailedEntry) init(details details) *entry {
	d.details, d.entry.details = details, &d.details
	return &d.entry
}

// constructorsOf describes the constructors that a type or an extension defines.
func (e *Env) constructorsOf(en *entry) []*types.Constructor {
	if en.resolve().more().constructors == nil {
		switch decl := en.decl.(type) {
		case *types.TypeDecl:
			en.constructors = e.Ctx.Generic().DescribeConstructors(en.path, decl)
		case *types.Extension:
			en.constructors = []*types.Constructor{e.Ctx.Generic().DescribeExtension(en.path, decl)}
		}
	}
	return en.constructors
}

func (e *Env) fieldsOf(en *entry) []*types.RecordField {
	if en.resolve().more().fields == nil {
		en.fields = e.Ctx.Generic().DescribeLabels(en.path, en.decl.(*types.TypeDecl))
	}
	return en.fields
}

func (e *Env) constructor(en *entry) *types.Constructor {
	if en.more().parent == nil {
		return e.constructorsOf(en)[0]
	}
	return e.constructorsOf(en.parent)[en.index]
}

func (e *Env) field(en *entry) *types.RecordField { return e.fieldsOf(en.parent)[en.index] }

// components indexes what a structure contains, or the applications of a functor.
type components struct {
	path    *types.Path
	subst   *types.Subst
	members [namespaceCount]map[string]*entry

	functor      *types.Functor
	applications types.PathMap[*entry]
	// inlineRecords holds, in the components of a type, the records of its constructors.
	inlineRecords map[string]*entry
}

func newComponents(path *types.Path, items []types.Item, subst *types.Subst) *components {
	c := &components{path: path, subst: subst.Prefix(items, path)}
	c.members[values] = make(map[string]*entry, len(items))
	bind := func(ns namespace, name string, en *entry) {
		if c.members[ns] == nil {
			c.members[ns] = map[string]*entry{}
		}
		if ns == constructors || ns == fields {
			en.shadowed = c.members[ns][name]
		}
		c.members[ns][name] = en
	}
	entries := make([]detailedEntry, len(items))
	for i := range items {
		item := &items[i]
		en := entries[i].init(details{owner: c, item: item})
		en.decl, en.status = item.Decl, unprefixed
		bind(namespaceOf(item.Decl), item.Ident.Name, en)
		en.eachMember(bind)
	}
	return c
}

// componentsOf returns the components of a module, or nil if its type is abstract or unknown.
func (e *Env) componentsOf(en *entry) *components {
	if en == nil {
		return nil
	}
	if en.more().module != nil {
		return en.module
	}
	en.resolve()
	if en.item != nil {
		// Prefixing the signature as it was written saves copying it twice.
		if sig, ok := en.item.Decl.(*types.ModuleDecl).Type.(*types.Signature); ok {
			en.module = newComponents(en.path, sig.Items(), en.owner.subst)
			return en.module
		}
	}
	switch m := e.ResolveModuleType(en.decl.(*types.ModuleDecl).Type).(type) {
	case *types.Signature:
		en.module = newComponents(en.path, m.Items(), e.Ctx.NewSubst())
	case *types.Functor:
		en.module = &components{path: en.path, functor: m}
	}
	return en.module
}

// application returns the module that a functor gives for arg.
func (e *Env) application(c *components, arg *types.Path) *entry {
	en, ok := c.applications.Get(arg)
	if !ok {
		path := c.path.Apply(arg)
		subst := e.Ctx.NewSubst().Rescope(path.Scope())
		if c.functor.Param != nil {
			subst = subst.AddModule(c.functor.Param.Path(), arg)
		}
		en = &entry{path: path, decl: &types.ModuleDecl{Type: subst.ModuleType(c.functor.Result)}}
		c.applications.Put(arg, en)
	}
	return en
}

// global is another compilation unit, which may not have been loaded yet.
type global struct {
	path  *types.Path
	unit  *types.Unit
	entry *entry
	err   error
}

func (e *Env) global(name string) *global {
	g := e.globals[name]
	if g == nil {
		g = &global{path: types.Global(name).Path()}
		e.globals[name] = g
	}
	return g
}

// load returns the entry of a unit, or nil if there is none. It fails at span if the unit is unreadable.
func (e *Env) load(name string, span source.Span) *entry {
	g := e.global(name)
	if g.entry == nil && g.err == nil {
		if g.err = ErrNoUnit; e.loader != nil && name != e.UnitName {
			g.unit, g.err = e.loader.Load(name)
		}
		if g.err == nil {
			copier := e.Ctx.NewSubst()
			decl := &types.ModuleDecl{Info: types.Info{Alerts: g.unit.Alerts}, Type: copier.Signature(g.unit.Signature)}
			g.entry = &entry{path: g.path, decl: decl}
			g.entry.more().module = newComponents(g.path, g.unit.Signature.Items(), copier)
		}
	}
	if g.err != nil && !errors.Is(g.err, ErrNoUnit) {
		diag.Failf(span, "%v", g.err)
	}
	return g.entry
}
