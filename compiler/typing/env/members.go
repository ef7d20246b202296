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

// eachCandidate offers visit what name may mean, newest first, until it returns false.
func eachCandidate[T any](e *Env, ns namespace, name *ast.LongIdent, describe func(*Env, *entry) T, visit func(Candidate[T]) bool) {
	more := true
	offer := func(en *entry, via *opened) {
		if en.status == broken {
			diag.Fail(diag.FollowOn(name.Span))
		}
		more = visit(Candidate[T]{describe(e, en), e, via, name.Span})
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

// EachConstructor offers visit the constructors that name may mean, newest first, until it returns false.
func (e *Env) EachConstructor(name *ast.LongIdent, visit func(Candidate[*types.Constructor]) bool) {
	eachCandidate(e, constructors, name, (*Env).constructor, visit)
}

// EachField is EachConstructor for record fields.
func (e *Env) EachField(name *ast.LongIdent, visit func(Candidate[*types.RecordField]) bool) {
	eachCandidate(e, fields, name, (*Env).field, visit)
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
