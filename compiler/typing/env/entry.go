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
	functorParam        // a module that may not be aliased
	unusable            // a name that is bound only to give a better error
	broken              // a name whose definition has an error
)

// entry is one binding, in an environment or among a module's components.
type entry struct {
	path     *types.Path
	decl     types.Decl
	shadowed *entry
	// sequence places a binding among the opens of its environment.
	sequence int32
	status   status
	// depth counts the entries that this one shadows, and wraps around.
	depth uint8
	*details
}

// details is the part of an entry that a local variable does without.
type details struct {
	// A component is member number of owner.
	owner  *components
	number int32
	// A constructor or field is part number index of the type parent.
	parent *entry
	index  int

	constructors []*types.Constructor
	fields       []*types.RecordField
	module       *components
	// original is a later name in the chain of aliases or abbreviations that this entry starts.
	original *types.Path
	// chain finds this entry and those that it shadows by their paths. Only a long chain has it.
	chain *chainIndex
}

func (en *entry) more() *details {
	if en.details == nil {
		en.details = &details{}
	}
	return en.details
}

// newEntry allocates an entry together with its details.
func newEntry(d details) *entry {
	both := &struct {
		entry   entry
		details details
	}{details: d}
	both.entry.details = &both.details
	return &both.entry
}

// constructorsOf describes the constructors that a type or an extension defines.
func (e *Env) constructorsOf(en *entry) []*types.Constructor {
	if en.more().constructors == nil {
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
	if en.more().fields == nil {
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

// ownerType returns the type that a constructor or a field belongs to.
func (en *entry) ownerType() *types.Path {
	if extension, ok := en.decl.(*types.Extension); ok {
		return extension.TypePath
	}
	return en.parent.path
}

// components holds what a structure contains, or the applications of a functor.
type components struct {
	path  *types.Path
	subst *types.Subst
	items []types.Item
	index *types.Index
	// entries holds, by number, the members that have been looked at.
	entries map[int32]*entry

	functor      *types.Functor
	applications types.PathMap[*entry]
	// inlineRecords holds, in the components of a type, the records of its constructors.
	inlineRecords map[string]*entry
}

func newComponents(path *types.Path, sig *types.Signature, subst *types.Subst) *components {
	return &components{path: path, subst: subst.Prefix(sig, path), items: sig.Items(), index: sig.Index(), entries: map[int32]*entry{}}
}

// named returns the last member called name, or nil.
func (c *components) named(ns namespace, name string) *entry {
	if c.index == nil {
		return nil
	}
	return c.member(c.index.Find(ns, name))
}

// member returns the member with the given number, with full paths in its declaration.
func (c *components) member(number int32) *entry {
	if number == types.NoMember {
		return nil
	}
	en := c.entries[number]
	if en != nil {
		return en
	}
	if member := c.index.Members[number]; member.Item != number {
		en = newEntry(details{owner: c, number: number, parent: c.member(member.Item), index: int(member.Part)})
	} else {
		en = newEntry(details{owner: c, number: number})
		en.path, en.decl = c.path.Dot(c.items[number].Ident.Name), c.subst.Decl(c.items[number].Decl)
	}
	c.entries[number] = en
	return en
}

// previous returns the binding of the same name that en hides, or nil.
func (en *entry) previous() *entry {
	if en.details != nil && en.owner != nil {
		return en.owner.member(en.owner.index.Members[en.number].Shadowed)
	}
	return en.shadowed
}

// componentsOf returns the components of a module, or nil if its type is abstract or unknown.
func (e *Env) componentsOf(en *entry) *components {
	if en == nil {
		return nil
	}
	if en.more().module != nil {
		return en.module
	}
	if en.owner != nil {
		// Prefixing the signature as it was written saves copying it twice.
		if sig, ok := en.owner.items[en.number].Decl.(*types.ModuleDecl).Type.(*types.Signature); ok {
			en.module = newComponents(en.path, sig, en.owner.subst)
			return en.module
		}
	}
	switch m := e.ResolveModuleType(en.decl.(*types.ModuleDecl).Type).(type) {
	case *types.Signature:
		en.module = newComponents(en.path, m, e.Ctx.NewSubst())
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
			g.entry.more().module = newComponents(g.path, g.unit.Signature, copier)
		}
	}
	if g.err != nil && !errors.Is(g.err, ErrNoUnit) {
		diag.Failf(span, "%v", g.err)
	}
	return g.entry
}
