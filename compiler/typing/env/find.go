package env

import (
	"caravan/compiler/source"
	"caravan/compiler/types"
)

func (e *Env) findIdent(ns namespace, id *types.Ident) *entry {
	en := e.table(ns).Get(types.HashName(id.Name), id.Name)
	for ; en != nil && en.path != id.Path(); en = en.shadowed {
		if en.indexesChain() {
			return en.chainIndex().Get(uint32(id.Stamp), id.Path())
		}
	}
	return en
}

type chainIndex = types.Trie[*types.Path, *entry]

func (en *entry) indexesChain() bool {
	const indexEvery = 32
	return en.depth%indexEvery == indexEvery-1
}

// chainIndex returns the newest entry of each identifier among en and those that it shadows. It accepts nil.
func (en *entry) chainIndex() *chainIndex {
	if en == nil {
		return nil
	}
	if en.indexesChain() && en.more().chain != nil {
		return en.chain
	}
	index := en.shadowed.chainIndex()
	if en.path != nil {
		index = index.With(uint32(en.path.Ident.Stamp), en.path, en)
	}
	if en.indexesChain() {
		en.chain = index
	}
	return index
}

func (e *Env) find(ns namespace, p *types.Path) *entry {
	switch p.Kind {
	case types.IdentPath:
		if p.Ident.Kind == types.GlobalIdent && ns == modules {
			return e.load(p.Name, source.Span{})
		}
		return e.findIdent(ns, p.Ident)
	case types.DotPath:
		if c := e.componentsOf(e.find(modules, p.Parent)); c != nil {
			en := c.named(ns, p.Name)
			for en != nil && en.parent != nil {
				en = en.previous() // only an extension has a path among constructors
			}
			return en
		}
	case types.ApplyPath:
		if c := e.componentsOf(e.find(modules, p.Parent)); c != nil && c.functor != nil {
			return e.application(c, p.Arg)
		}
	case types.InlineRecordPath:
		return e.inlineRecord(e.findType(p.Parent), p)
	case types.ExtensionRecordPath:
		return e.inlineRecord(e.find(constructors, p.Parent), p)
	}
	return nil
}

// inlineRecord returns the record at p of a constructor that owner defines.
func (e *Env) inlineRecord(owner *entry, p *types.Path) *entry {
	if owner == nil {
		return nil
	}
	if owner.more().module == nil {
		owner.module = &components{inlineRecords: map[string]*entry{}}
		for _, c := range e.constructorsOf(owner) {
			if c.Inline != nil {
				owner.module.inlineRecords[c.Name] = &entry{path: c.Args[0].Path, decl: c.Inline}
			}
		}
	}
	return owner.module.inlineRecords[p.Name]
}

func (e *Env) findType(p *types.Path) *entry {
	for eq := e.equations; eq != nil; eq = eq.outer {
		if eq.path.Same(p) {
			return eq.entry
		}
	}
	if p.Kind != types.DotPath {
		return e.find(typeNames, p)
	}
	en := e.globalTypes[p]
	if en == nil {
		if en = e.find(typeNames, p); en != nil && p.Head().Kind == types.GlobalIdent && !p.HasApply() {
			e.globalTypes[p] = en
		}
	}
	return en
}

func declOf[D types.Decl](en *entry) (decl D) {
	if en != nil {
		decl, _ = en.decl.(D)
	}
	return decl
}

// FindType returns the type at p, or nil.
func (e *Env) FindType(p *types.Path) *types.TypeDecl { return declOf[*types.TypeDecl](e.findType(p)) }

// FindModule returns the module at p, or nil.
func (e *Env) FindModule(p *types.Path) *types.ModuleDecl {
	return declOf[*types.ModuleDecl](e.find(modules, p))
}

// FindModuleType returns the module type at p, or nil.
func (e *Env) FindModuleType(p *types.Path) *types.ModuleTypeDecl {
	return declOf[*types.ModuleTypeDecl](e.find(moduleTypes, p))
}

// ConstructorsOf returns the constructors of the type at p, if it is a variant.
func (e *Env) ConstructorsOf(p *types.Path) []*types.Constructor {
	if en := e.findType(p); en != nil {
		return e.constructorsOf(en)
	}
	return nil
}

// FieldsOf returns the fields of the type at p, if it is a record.
func (e *Env) FieldsOf(p *types.Path) []*types.RecordField {
	if en := e.findType(p); en != nil {
		return e.fieldsOf(en)
	}
	return nil
}

// FindOpenClassType returns the abbreviation #c that goes with the object type c at p, or nil.
func (e *Env) FindOpenClassType(p *types.Path) *types.TypeDecl {
	var en *entry
	switch p.Kind {
	case types.IdentPath:
		en = e.table(classTypes).Get(types.HashName(p.Name), p.Name)
	case types.DotPath:
		en = e.find(classTypes, p)
	}
	for ; en != nil; en = en.shadowed {
		if decl := declOf[*types.ClassTypeDecl](en); decl != nil && decl.Path.Same(p) {
			return decl.Open
		}
	}
	return nil
}
