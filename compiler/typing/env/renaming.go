package env

import (
	"slices"

	"caravan/compiler/types"
)

// maxAliasChain bounds the following of aliases, which stale interfaces could make circular.
const maxAliasChain = 100_000

// lastName follows a chain of declarations that each only give another name to the next, and returns its end.
// Each entry remembers how far it led, so that a long chain is walked once.
func lastName(p *types.Path, find func(*types.Path) *entry, renames func(*entry) *types.Path) *types.Path {
	passed := make([]*entry, 0, 4)
	for en := find(p); en != nil && len(passed) < maxAliasChain; en = find(p) {
		next := renames(en)
		if next == nil {
			break
		}
		if en.more().original != nil {
			next = en.original
		}
		p, passed = next, append(passed, en)
	}
	for _, en := range passed {
		en.original = p
	}
	return p
}

// LastRenaming follows the definitions of the form type 'a t = 'a u from p, re-exports among them.
func (e *Env) LastRenaming(p *types.Path) *types.Path { return lastName(p, e.findType, renamedType) }

func renamedType(en *entry) *types.Path {
	decl := declOf[*types.TypeDecl](en)
	if decl == nil || !decl.IsPlainAbbreviation() {
		return nil
	}
	if t := decl.Manifest.Repr(); t.Kind == types.Constr && slices.EqualFunc(t.Args, decl.Params, (*types.Type).Same) {
		return t.Path
	}
	return nil
}

// OriginalType returns the first declaration of the variant or record type p, which may be a re-export.
func (e *Env) OriginalType(p *types.Path) *types.Path {
	for range maxAliasChain {
		p = e.LastRenaming(p)
		if decl := e.FindType(p); decl != nil && decl.Manifest != nil && decl.Manifest.Repr().Kind == types.Constr {
			p = decl.Manifest.Repr().Path // a re-export with constraints
		} else if normal := e.NormalizePrefix(p); !normal.Same(p) {
			p = normal
		} else {
			break
		}
	}
	return p
}

// SameType reports whether two variant or record types are one, perhaps re-exported.
func (e *Env) SameType(a, b *types.Path) bool {
	return a.Same(b) || e.OriginalType(a).Same(e.OriginalType(b))
}

// lastAlias follows module aliases from p, but not those in the prefixes of paths. It loads no unit at the end.
func (e *Env) lastAlias(p *types.Path) *types.Path {
	find := func(p *types.Path) *entry {
		if isUnit(p) {
			return nil
		}
		return e.find(modules, p)
	}
	return lastName(p, find, func(en *entry) *types.Path {
		if decl := declOf[*types.ModuleDecl](en); decl != nil {
			if alias, ok := decl.Type.(*types.Alias); ok {
				return alias.Path
			}
		}
		return nil
	})
}

// NormalizeModulePath follows every alias in p.
func (e *Env) NormalizeModulePath(p *types.Path) *types.Path {
	for range maxAliasChain {
		p = e.NormalizePrefix(p)
		last := e.lastAlias(p)
		if last == p {
			break
		}
		p = last
	}
	return p
}

// NormalizePrefix follows the module aliases in the path of a type, a value, an extension constructor or a class.
// It returns p itself if there are none.
func (e *Env) NormalizePrefix(p *types.Path) *types.Path {
	switch p.Kind {
	case types.DotPath:
		if parent := e.NormalizeModulePath(p.Parent); parent != p.Parent {
			return parent.Dot(p.Name)
		}
	case types.ApplyPath:
		if functor, arg := e.NormalizeModulePath(p.Parent), e.NormalizeModulePath(p.Arg); functor != p.Parent || arg != p.Arg {
			return functor.Apply(arg)
		}
	case types.InlineRecordPath, types.ExtensionRecordPath:
		if parent := e.NormalizePrefix(p.Parent); parent != p.Parent {
			return &types.Path{Kind: p.Kind, Parent: parent, Name: p.Name}
		}
	}
	return p
}

// NormalizeModuleTypePath follows module aliases, and module types that only name another.
func (e *Env) NormalizeModuleTypePath(p *types.Path) *types.Path {
	for range maxAliasChain {
		p = e.NormalizePrefix(p)
		decl := e.FindModuleType(p)
		if decl == nil {
			break
		}
		named, ok := decl.Type.(*types.NamedModuleType)
		if !ok {
			break
		}
		p = named.Path
	}
	return p
}

// ExpandModuleType replaces the name of a module type by its definition, as far as there is one.
func (e *Env) ExpandModuleType(m types.ModuleType) types.ModuleType {
	for range maxAliasChain {
		named, ok := m.(*types.NamedModuleType)
		if !ok {
			break
		}
		decl := e.FindModuleType(named.Path)
		if decl == nil || decl.Type == nil {
			break
		}
		m = decl.Type
	}
	return m
}

// ResolveModuleType expands names and aliases. Through an alias, the result is strengthened.
func (e *Env) ResolveModuleType(m types.ModuleType) types.ModuleType {
	var target *types.Path
	for range maxAliasChain {
		m = e.ExpandModuleType(m)
		alias, ok := m.(*types.Alias)
		if !ok {
			break
		}
		target = e.lastAlias(alias.Path)
		decl := e.FindModule(target)
		if decl == nil {
			return &types.Alias{Path: target}
		}
		m = decl.Type
	}
	switch m.(type) {
	case *types.Signature, *types.Functor:
		if target != nil && e.Hooks.Strengthen != nil {
			return e.Hooks.Strengthen(e, m, target, true)
		}
	}
	return m
}
