package types

// Subst replaces paths in types, declarations and signatures. It is persistent.
// What it returns never contains a shared node.
type Subst struct {
	ctx    *Context
	idents *Trie[*Ident, *replacement]
	paths  *pathReplacement
	// renamed holds the items of one signature, and outer what was in force around it.
	renamed map[*Ident]*Path
	outer   *Subst
	// The items of prefixed are added to renamed, under root, as they are met.
	prefixed *Index
	root     *Path
	rescope  bool
	scope    Level
}

// replacement is a path, a type function or a module type.
type replacement struct {
	path       *Path
	params     []*Type
	body       *Type
	moduleType ModuleType
}

// pathClass tells apart equal paths that name different things.
type pathClass uint8

const (
	typePaths pathClass = iota
	modulePaths
	moduleTypePaths
)

type pathReplacement struct {
	class pathClass
	from  *Path
	to    *replacement
	next  *pathReplacement
}

// NewSubst returns the substitution that only copies.
func (c *Context) NewSubst() *Subst { return &Subst{ctx: c} }

func (id *Ident) hash() uint32 { return uint32(id.Stamp) }

func (s *Subst) add(class pathClass, from *Path, to *replacement) *Subst {
	next := *s
	if from.Kind == IdentPath && from.Ident.Kind != GlobalIdent {
		next.idents = s.idents.With(from.Ident.hash(), from.Ident, to)
	} else {
		next.paths = &pathReplacement{class, from, to, s.paths}
	}
	return &next
}

// AddType replaces the type, class or class type from by to.
func (s *Subst) AddType(from, to *Path) *Subst { return s.add(typePaths, from, &replacement{path: to}) }

// AddTypeFunction replaces applications of from by body. The params must be distinct generic variables.
func (s *Subst) AddTypeFunction(from *Path, params []*Type, body *Type) *Subst {
	return s.add(typePaths, from, &replacement{params: params, body: body})
}

// AddModule replaces the module from by to.
func (s *Subst) AddModule(from, to *Path) *Subst {
	return s.add(modulePaths, from, &replacement{path: to})
}

// AddModuleType replaces the module type from by to.
func (s *Subst) AddModuleType(from *Path, to ModuleType) *Subst {
	if named, ok := to.(*NamedModuleType); ok {
		return s.add(moduleTypePaths, from, &replacement{path: named.Path})
	}
	return s.add(moduleTypePaths, from, &replacement{moduleType: to})
}

// AddItem replaces what item binds by to.
func (s *Subst) AddItem(item *Item, to *Path) *Subst {
	if !item.AppearsInPaths() {
		return s
	}
	return s.AddType(item.Ident.Path(), to)
}

// Prefix replaces what sig binds by the components of the module root.
func (s *Subst) Prefix(sig *Signature, root *Path) *Subst {
	inner := s.nested()
	inner.prefixed, inner.root = sig.Index(), root
	return inner
}

func (s *Subst) nested() *Subst {
	return &Subst{ctx: s.ctx, renamed: map[*Ident]*Path{}, outer: s, paths: s.paths, rescope: s.rescope, scope: s.scope}
}

// Rescope gives the identifiers that signatures bind the given scope. By default they keep theirs.
func (s *Subst) Rescope(scope Level) *Subst {
	next := *s
	next.rescope, next.scope = true, scope
	return &next
}

// MakeLocal gives the identifiers that signatures bind no scope to escape from.
func (s *Subst) MakeLocal() *Subst { return s.Rescope(LowestLevel) }

// find returns what replaces exactly p, which is the zero value if nothing does.
func (s *Subst) find(class pathClass, p *Path) replacement {
	if p.Kind != IdentPath || p.Ident.Kind == GlobalIdent {
		for r := s.paths; r != nil; r = r.next {
			if r.class == class && r.from.Same(p) {
				return *r.to
			}
		}
		return replacement{}
	}
	if p.Ident.Kind == PredefIdent {
		return replacement{}
	}
	for ; s != nil; s = s.outer {
		if to := s.idents.Get(p.Ident.hash(), p.Ident); to != nil {
			return *to
		}
		if to := s.renamed[p.Ident]; to != nil {
			return replacement{path: to}
		}
		if s.prefixed != nil && s.prefixed.binders[p.Ident] {
			s.renamed[p.Ident] = s.root.Dot(p.Name)
			return replacement{path: s.renamed[p.Ident]}
		}
	}
	return replacement{}
}

func (s *Subst) path(class pathClass, p *Path) *Path {
	if to := s.find(class, p).path; to != nil {
		return to
	}
	return s.prefixOf(p)
}

// prefixOf substitutes in everything but the last component of p.
func (s *Subst) prefixOf(p *Path) *Path {
	parent, arg := p.Parent, p.Arg
	switch p.Kind {
	case IdentPath:
		return p
	case InlineRecordPath:
		parent = s.TypePath(parent)
	case ExtensionRecordPath:
		parent = s.ValuePath(parent)
	case ApplyPath:
		s.ctx.Spend(1)
		if parent, arg = s.ModulePath(parent), s.ModulePath(arg); parent != p.Parent || arg != p.Arg {
			p = parent.Apply(arg)
		}
		if p.applications == maxApplications && s.ctx.nodes.budget.limited {
			s.ctx.nodes.exhaust(phraseTooLarge)
		}
		return p
	default:
		parent = s.ModulePath(parent)
	}
	if parent == p.Parent {
		return p
	}
	return &Path{Kind: p.Kind, Parent: parent, Name: p.Name}
}

// TypePath substitutes in the path of a type, a class or a class type.
func (s *Subst) TypePath(p *Path) *Path { return s.path(typePaths, p) }

// ModulePath substitutes in the path of a module.
func (s *Subst) ModulePath(p *Path) *Path { return s.path(modulePaths, p) }

// ModuleTypePath substitutes in the path of a module type, unless what replaces it is not a path.
func (s *Subst) ModuleTypePath(p *Path) *Path { return s.path(moduleTypePaths, p) }

// ValuePath substitutes in the path of a value or an extension constructor.
func (s *Subst) ValuePath(p *Path) *Path { return s.prefixOf(p) }

// ModuleType substitutes in m.
func (s *Subst) ModuleType(m ModuleType) ModuleType {
	switch m := m.(type) {
	case *NamedModuleType:
		if to := s.find(moduleTypePaths, m.Path).moduleType; to != nil {
			return to
		}
		return &NamedModuleType{s.ModuleTypePath(m.Path)}
	case *Alias:
		return &Alias{s.ModulePath(m.Path)}
	case *Signature:
		return s.Signature(m)
	case *Functor:
		return s.nested().functor(m)
	}
	return nil
}

// functor substitutes in m, and adds to s the new names of its curried parameters.
func (s *Subst) functor(m *Functor) *Functor {
	functor := &Functor{ParamType: s.ModuleType(m.ParamType)}
	if m.Param != nil {
		functor.Param = s.ctx.Rename(m.Param)
		s.renamed[m.Param] = functor.Param.Path()
	}
	if curried, ok := m.Result.(*Functor); ok {
		functor.Result = s.functor(curried)
	} else {
		functor.Result = s.ModuleType(m.Result)
	}
	return functor
}

// Signature substitutes in sig when its items are first needed, and renames what they bind.
func (s *Subst) Signature(sig *Signature) *Signature {
	return LazySignature(func() []Item { return s.Items(sig.Items()) })
}

// Items substitutes in items, and renames what they bind.
func (s *Subst) Items(items []Item) []Item {
	s.ctx.Spend(NodesPerSignature)
	inner, result := s.nested(), make([]Item, len(items))
	for i, item := range items {
		scope := item.Ident.Scope
		if s.rescope {
			scope = s.scope
		}
		result[i] = item
		result[i].Ident = s.ctx.NewScopedIdent(item.Ident.Name, scope)
		if item.AppearsInPaths() {
			inner.renamed[item.Ident] = result[i].Ident.Path()
		}
	}
	for i := range result {
		result[i].Decl = inner.Decl(result[i].Decl)
	}
	return result
}

// Item substitutes in the declaration of item, and keeps its identifier.
func (s *Subst) Item(item Item) Item {
	item.Decl = s.Decl(item.Decl)
	return item
}

// Decl substitutes in any declaration.
func (s *Subst) Decl(decl Decl) Decl {
	switch decl := decl.(type) {
	case *Value:
		return s.Value(decl)
	case *TypeDecl:
		return s.TypeDecl(decl)
	case *Extension:
		return s.Extension(decl)
	case *ModuleDecl:
		return &ModuleDecl{decl.Info, s.ModuleType(decl.Type)}
	case *ModuleTypeDecl:
		return &ModuleTypeDecl{decl.Info, s.ModuleType(decl.Type)}
	case *ClassDecl:
		return s.Class(decl)
	default:
		return s.ClassTypeDecl(decl.(*ClassTypeDecl))
	}
}
