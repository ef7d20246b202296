package env

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
)

// Candidate is one of the constructors or fields that a name may mean.
type Candidate[T any] struct {
	Item T
	env  *Env
	via  *opened
	span source.Span
}

// Use records that the candidate was chosen.
func (c Candidate[T]) Use(use types.Use) {
	if c.env == nil || c.env.quiet {
		return
	}
	switch item := any(c.Item).(type) {
	case *types.Constructor:
		c.env.useOpen(c.via, constructors, item.Name)
		c.env.UseConstructor(c.span, item, use)
	case *types.RecordField:
		c.env.useOpen(c.via, fields, item.Name)
		c.env.UseField(c.span, item, use)
	}
}

// meaning is a constructor or a field that is in scope, and the open that provides it, if one does.
type meaning struct {
	*entry
	via *opened
}

// eachMeaning offers visit what name may mean, newest first, until it returns false.
func (e *Env) eachMeaning(ns namespace, name *ast.LongIdent, visit func(meaning) bool) {
	more := true
	offer := func(en *entry, via *opened) {
		if en.status == broken {
			diag.Fail(diag.FollowOn(name.Span))
		}
		more = visit(meaning{en, via})
	}
	offerMembers := func(c *components, via *opened) {
		for en := c.named(ns, name.Name); more && en != nil; en = en.previous() {
			offer(en, via)
		}
	}
	if !name.IsSimple() {
		offerMembers(e.lookupStructure(name.Prefix, name.Span), nil)
		return
	}
	local := e.table(ns).Get(types.HashName(name.Name), name.Name)
	for opens := e.opens; more; {
		var since int32
		if local != nil {
			since = local.sequence
		}
		if o := opens.providing(ns, name.Name, since); o != nil {
			offerMembers(o.components, o)
			opens = o.outer
			continue
		}
		if local == nil {
			return
		}
		offer(local, nil)
		for local = local.shadowed; more && opens != nil && opens.sequence > since; {
			opens = opens.outer
		}
	}
}

// meaningOfType returns the newest meaning of name that belongs to the type owner, which has a nil entry if there is
// none, and whether it is the newest of all.
func (e *Env) meaningOfType(ns namespace, name *ast.LongIdent, owner *types.Path) (found meaning, isNewest bool) {
	const scanLimit = 8
	var newest meaning
	scanned := 0
	e.eachMeaning(ns, name, func(m meaning) bool {
		if scanned++; scanned == 1 {
			newest = m
		}
		if e.SameType(owner, m.ownerType()) {
			found = m
		}
		return found.entry == nil && scanned < scanLimit
	})
	if found.entry != nil || scanned < scanLimit {
		return found, found == newest
	}
	byType := e.meaningsByType[newest]
	if byType == nil {
		byType = new(types.PathMap[meaning])
		e.eachMeaning(ns, name, func(m meaning) bool {
			original := e.OriginalType(m.ownerType())
			if _, shadowed := byType.Get(original); !shadowed {
				byType.Put(original, m)
			}
			return true
		})
		e.meaningsByType[newest] = byType
	}
	found, _ = byType.Get(e.OriginalType(owner))
	return found, false
}

// ConstructorOfType returns the constructor of type owner that name may mean, which has a nil Item if none is in
// scope, and whether it is the newest of that name.
func (e *Env) ConstructorOfType(name *ast.LongIdent, owner *types.Path) (c Candidate[*types.Constructor], isNewest bool) {
	m, isNewest := e.meaningOfType(constructors, name, owner)
	if m.entry != nil {
		c = Candidate[*types.Constructor]{e.constructor(m.entry), e, m.via, name.Span}
	}
	return c, isNewest
}

// FieldOfType is ConstructorOfType for record fields.
func (e *Env) FieldOfType(name *ast.LongIdent, owner *types.Path) (c Candidate[*types.RecordField], isNewest bool) {
	m, isNewest := e.meaningOfType(fields, name, owner)
	if m.entry != nil {
		c = Candidate[*types.RecordField]{e.field(m.entry), e, m.via, name.Span}
	}
	return c, isNewest
}

// EachConstructor offers visit the constructors that name may mean, newest first, until it returns false.
func (e *Env) EachConstructor(name *ast.LongIdent, visit func(Candidate[*types.Constructor]) bool) {
	e.eachMeaning(constructors, name, func(m meaning) bool {
		return visit(Candidate[*types.Constructor]{e.constructor(m.entry), e, m.via, name.Span})
	})
}

// EachField is EachConstructor for record fields.
func (e *Env) EachField(name *ast.LongIdent, visit func(Candidate[*types.RecordField]) bool) {
	e.eachMeaning(fields, name, func(m meaning) bool {
		return visit(Candidate[*types.RecordField]{e.field(m.entry), e, m.via, name.Span})
	})
}

// LookupConstructor returns the newest constructor that name means.
func (e *Env) LookupConstructor(name *ast.LongIdent, use types.Use) (found *types.Constructor) {
	e.EachConstructor(name, func(c Candidate[*types.Constructor]) bool {
		c.Use(use)
		found = c.Item
		return false
	})
	if found == nil {
		diag.Fail(e.UnboundConstructor(name))
	}
	return found
}

// UnboundConstructor returns the error for a constructor that is not in scope.
func (e *Env) UnboundConstructor(name *ast.LongIdent) *diag.Diagnostic {
	return e.unboundMember(constructors, name)
}

// UnboundField returns the error for a record field that is not in scope.
func (e *Env) UnboundField(name *ast.LongIdent) *diag.Diagnostic {
	return e.unboundMember(fields, name)
}

func (e *Env) unboundMember(ns namespace, name *ast.LongIdent) *diag.Diagnostic {
	if name.IsSimple() {
		return e.unbound(ns, name, nil)
	}
	return e.unbound(ns, name, e.lookupStructure(name.Prefix, name.Span))
}

// UseConstructor records a use of c and of its type, and reports its alerts.
func (e *Env) UseConstructor(span source.Span, c *types.Constructor, use types.Use) {
	e.useMember(span, c.Name, &c.Info, c.TypePath(), use)
}

// UseField records a use of f and of its type, and reports its alerts.
func (e *Env) UseField(span source.Span, f *types.RecordField, use types.Use) {
	e.useMember(span, f.Name, &f.Info, f.TypePath(), use)
	if use&types.Mutated != 0 && !e.quiet {
		e.ReportMutationAlerts(span, f.Name, f.Alerts)
	}
}

func (e *Env) useMember(span source.Span, name string, info *types.Info, owner *types.Path, use types.Use) {
	if !e.quiet {
		info.Usage.Mark(use)
		e.useType(owner)
		e.ReportAlerts(span, name, info.Alerts)
	}
}

func (e *Env) useType(p *types.Path) {
	if e.quiet || p == nil || p.Head().Kind != types.LocalIdent {
		return
	}
	if decl := e.FindType(p); decl != nil {
		decl.Usage.Mark(types.Read)
	}
}
