package env

import (
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
)

// OpenOptions says which warnings an open may cause.
type OpenOptions struct {
	// Override is open!, which may shadow without a warning.
	Override bool
	// Silent causes no warning at all.
	Silent bool
}

// opened is a module whose components are in scope.
type opened struct {
	*components
	sequence int32
	outer    *opened
	// implicit gives way to compilation units of the same name.
	implicit bool

	// depth counts the opens up to this one, and providers remembers searches that passed through it.
	depth     int
	providers map[scopedName]*opened

	used bool
	span source.Span
	// before is the scope that the open shadows, if that is to be reported.
	before *Env
	state  diag.State
}

type scopedName struct {
	ns   namespace
	name string
}

// providing returns the newest open that has name, if that is newer than the sequence number since. It accepts nil.
func (o *opened) providing(ns namespace, name string, since int32) *opened {
	const rememberEvery = 16
	for ; o != nil && o.sequence > since; o = o.outer {
		if o.index.Find(ns, name) != types.NoMember {
			return o
		}
		if o.depth%rememberEvery != 0 {
			continue
		}
		provider, known := o.providers[scopedName{ns, name}]
		if !known {
			// Every scope that has this open has the same bindings before it, so since is the same too.
			if provider = o.outer.providing(ns, name, since); o.providers == nil {
				o.providers = map[scopedName]*opened{}
			}
			o.providers[scopedName{ns, name}] = provider
		}
		return provider
	}
	return nil
}

// Open brings the components of the module p into scope.
func (e *Env) Open(p *types.Path, span source.Span, options OpenOptions) *Env {
	o := &opened{components: e.structureAt(p, span), sequence: e.sequence + 1, outer: e.opens, span: span}
	if o.depth = 1; o.outer != nil {
		o.depth += o.outer.depth
	}
	next := *e
	next.opens, next.sequence = o, o.sequence
	if options.Silent || e.Reporter == nil {
		return &next
	}
	unused, keyword := diag.UnusedOpen, "open"
	if options.Override {
		unused, keyword = diag.UnusedOpenBang, "open!"
	} else if e.Reporter.Enabled(diag.OpenShadowIdentifier) || e.Reporter.Enabled(diag.OpenShadowLabelConstructor) {
		o.before, o.state = e, e.Reporter.State
	}
	if e.Reporter.Enabled(unused) {
		e.Later(func() {
			if !o.used {
				e.Reporter.Warnf(unused, span, "nothing that %s %s brings into scope is used.", keyword, SourceName(p))
			}
		})
	}
	return &next
}

// OpenImplicit opens the standard library: silently, and without hiding other compilation units.
func (e *Env) OpenImplicit(p *types.Path) *Env {
	next := e.Open(p, source.Span{}, OpenOptions{Silent: true})
	next.opens.implicit = true
	return next
}

// structureAt returns the components of the module p, or fails if it is not a structure.
func (e *Env) structureAt(p *types.Path, span source.Span) *components {
	if target := e.aliasedUnit(p); target != nil {
		p, e = target, e.Quietly() // the alias has alerts of its own, which are not the unit's
	}
	en := e.loadModule(p, span)
	c := e.componentsOf(en)
	if c != nil && c.functor == nil {
		return c
	}
	if c != nil {
		diag.Failf(span, "%s is a functor: it has members only once it is applied", SourceName(p))
	}
	e.failOpaque(en, span, "its members are not known")
	return nil
}

// failOpaque explains why a module has no components.
func (e *Env) failOpaque(en *entry, span source.Span, consequence string) {
	if alias, ok := e.ResolveModuleType(en.decl.(*types.ModuleDecl).Type).(*types.Alias); ok {
		diag.Failf(span, "%s is another name for the module %s, which cannot be found", SourceName(en.path), SourceName(alias.Path))
	}
	diag.Failf(span, "The module type of %s is abstract, so %s", SourceName(en.path), consequence)
}

// aliasedUnit returns the compilation unit that the module p is a direct alias of, or nil.
// Going straight there keeps wrappers out of the paths that interfaces record.
func (e *Env) aliasedUnit(p *types.Path) *types.Path {
	if isUnit(p) {
		return nil
	}
	if decl := e.FindModule(p); decl != nil {
		if alias, ok := decl.Type.(*types.Alias); ok && isUnit(alias.Path) {
			return alias.Path
		}
	}
	return nil
}

func isUnit(p *types.Path) bool {
	return p.Kind == types.IdentPath && p.Ident.Kind == types.GlobalIdent
}

// useOpen records that a name was found through o, which may be nil.
func (e *Env) useOpen(o *opened, ns namespace, name string) {
	if o == nil {
		return
	}
	o.used = true
	if o.before == nil {
		return
	}
	if shadowed, _ := o.before.lookupName(ns, name); shadowed == nil || e.meanTheSame(ns, shadowed, o.named(ns, name)) {
		return
	}
	warning, kind := diag.OpenShadowIdentifier, ns.String()
	if ns == constructors || ns == fields {
		warning = diag.OpenShadowLabelConstructor
	}
	e.withState(o.state, func() {
		e.Reporter.Warnf(warning, o.span, "this open hides an earlier %s %s, and later code uses that name.", kind, name)
	})
}

// meanTheSame reports whether two bindings are one, or are members of a type and of its re-export.
func (e *Env) meanTheSame(ns namespace, a, b *entry) bool {
	switch {
	case a == b || a.status == broken:
		return true
	case ns == constructors || ns == fields:
		return e.SameType(a.ownerType(), b.ownerType())
	}
	return false
}
