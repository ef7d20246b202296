package decls

import (
	"slices"

	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// checkRecursion checks that the abbreviations of a recursive group unfold to regular types, with
// every cycle going through an object or a polymorphic variant. inner is outer with the group added.
func checkRecursion(outer, inner *env.Env, group []Member) {
	abbreviations := map[*types.Ident]*types.TypeDecl{}
	for _, member := range group {
		if member.Decl.Manifest != nil {
			abbreviations[member.Ident] = member.Decl
		}
	}
	if len(abbreviations) == 0 {
		return
	}
	mentions := make(map[*types.Ident][]*types.Ident, len(group))
	mentioned := false
	for _, member := range group {
		var seen types.Set
		mentions[member.Ident] = nil
		member.Decl.EachType(func(root *types.Type) {
			root.Walk(&seen, func(t *types.Type) bool {
				if t.Kind == types.Constr && abbreviations[t.Path.Ident] != nil {
					mentions[member.Ident], mentioned = append(mentions[member.Ident], t.Path.Ident), true
				}
				return true
			})
		})
	}
	if !mentioned {
		return
	}
	cycles := cycleFinder{env: inner, inGroup: func(p *types.Path) bool {
		_, member := mentions[p.Ident]
		return member
	}}
	for _, member := range group {
		cycles.checkDecl(member.Span, member.Ident.Path(), member.Decl)
	}

	// Regularity is judged with the group abstract, since unfolding it might not end.
	opaque := outer
	for _, member := range group {
		decl := AbstractDecl(outer.Ctx, member.Decl.Arity(), false)
		decl.Origin = types.BeingChecked
		opaque = opaque.Add(member.Ident, decl)
	}
	recursive := reachingCycles(group, mentions)
	for _, member := range group {
		if recursive[member.Ident] {
			checkRegular(inner, opaque, member.Span, member.Ident.Path(), member.Decl, func(p *types.Path) bool { return recursive[p.Ident] })
		}
	}
}

// reachingCycles returns the members from which mentions lead to a cycle.
func reachingCycles(group []Member, mentions map[*types.Ident][]*types.Ident) map[*types.Ident]bool {
	reaches := make(map[*types.Ident]bool, len(group))
	var visit func(*types.Ident) bool
	visit = func(id *types.Ident) bool {
		if _, seen := reaches[id]; !seen {
			reaches[id] = true
			reaches[id] = slices.ContainsFunc(mentions[id], visit)
		}
		return reaches[id]
	}
	for _, member := range group {
		visit(member.Ident)
	}
	return reaches
}

// CheckRecursiveModuleTypes checks the types at paths, which belong to a group of recursive modules.
func CheckRecursiveModuleTypes(e *env.Env, span source.Span, isMember func(*types.Ident) bool, paths []*types.Path) {
	inGroup := func(p *types.Path) bool { return p.Find(isMember) != nil }
	cycles := cycleFinder{env: e, inGroup: inGroup}
	for _, path := range paths {
		decl := e.FindType(path)
		cycles.checkDecl(span, path, decl)
		checkRegular(e, e, span, path, decl, inGroup)
		CheckReexport(e, span, path, decl)
	}
}

// cycleFinder looks for a type that contains itself once abbreviations are unfolded.
type cycleFinder struct {
	env     *env.Env
	inGroup func(*types.Path) bool
	// finished is false for the nodes on the way to the current one.
	finished types.Map[bool]
	// unfolding holds the abbreviations on that way, each with a node just older than its expansion.
	unfolding types.PathMap[*types.Type]
	// sound holds the group's types whose definitions have no cycle.
	sound types.PathMap[bool]
}

func (f *cycleFinder) checkDecl(span source.Span, path *types.Path, decl *types.TypeDecl) {
	ctx := f.env.Ctx
	if decl.Manifest != nil && f.reachesCycle(ctx.Generic().NewConstr(path, ctx.Generic().NewVars(decl.Arity())...)) {
		diag.Failf(span, "The type %s is a cyclic abbreviation: only a variant or a record can refer to itself", printer.New(f.env).Path(path))
	}
	var seen types.Set
	ctx.GenericInstanceDecl(decl).EachType(func(root *types.Type) {
		root.Walk(&seen, func(t *types.Type) bool {
			if f.reachesCycle(t) {
				p := printer.New(f.env)
				diag.Failf(span, "Expanding %s never ends, because of the cyclic type\n  %s", p.Path(path), p.Type(t))
			}
			return true
		})
	})
}

func (f *cycleFinder) reachesCycle(t *types.Type) bool {
	t = t.Repr()
	if len(t.Args) == 0 && t.Kind != types.Constr || t.Kind == types.Object {
		return false
	}
	if finished, seen := f.finished.Get(t); seen {
		return !finished
	}
	f.finished.Put(t, false)
	if t.Kind == types.Constr && f.constrReachesCycle(t) || t.Kind != types.Constr && slices.ContainsFunc(t.Args, f.reachesCycle) {
		return true
	}
	f.finished.Put(t, true)
	return false
}

func (f *cycleFinder) constrReachesCycle(t *types.Type) bool {
	member := f.inGroup(t.Path)
	if member && slices.ContainsFunc(t.Args, f.reachesCycle) {
		return true
	}
	if sound, _ := f.sound.Get(t.Path); sound {
		return false
	}
	outer, _ := f.unfolding.Get(t.Path)
	if member && outer != nil && outer.OlderThan(t) {
		return true
	}
	marker := f.env.Ctx.NewVar()
	expansion := unify.ExpandPrivateOnce(f.env, t)
	if expansion == nil {
		return slices.ContainsFunc(t.Args, f.reachesCycle)
	}
	f.unfolding.Put(t.Path, marker)
	if f.reachesCycle(expansion) {
		return true
	}
	f.unfolding.Put(t.Path, outer)
	if member && types.ArePlainParams(f.env.FindType(t.Path).Params) {
		f.sound.Put(t.Path, true)
	}
	return false
}

// checkRegular checks that the abbreviation at path is used, in its own unfolding, only at its own
// parameters. Types are unfolded in e and compared in opaque.
func checkRegular(e, opaque *env.Env, span source.Span, path *types.Path, decl *types.TypeDecl, inGroup func(*types.Path) bool) {
	if decl.Arity() == 0 || decl.Manifest == nil {
		return
	}
	ctx := e.Ctx
	params, body := ctx.InstanceParameterized(decl.Params, decl.Manifest)
	var seen types.Set
	var unfolding []*types.Path
	var visit func(*types.Type) bool
	unfold := func(t *types.Type) {
		other := e.FindType(t.Path)
		if other == nil || other.Manifest == nil || other.Private && other.Kind == types.AbstractType && !other.Manifest.HasPrivateRow() {
			return
		}
		otherParams, otherBody := ctx.InstanceParameterized(other.Params, other.Manifest)
		for i, arg := range t.Args {
			if err := unify.Unify(opaque, arg, otherParams[i]); err != nil {
				diag.Fail(unsatisfiedConstraints(opaque, span, err))
			}
		}
		unfolding = append(unfolding, t.Path)
		otherBody.Walk(&seen, visit)
		unfolding = unfolding[:len(unfolding)-1]
	}
	visit = func(t *types.Type) bool {
		switch {
		case t.Kind == types.Poly:
			_, body := ctx.InstancePoly(t, false, true)
			body.Walk(&seen, visit)
			return false
		case t.Kind != types.Constr:
		case t.Path.Same(path):
			if unify.Equal(opaque, false, params, t.Args) != nil {
				p := printer.New(opaque)
				diag.Failf(span, "The abbreviation\n  %s\nrefers to itself as\n  %s\nIt is not regular: only a variant or a record can change its arguments as it recurs.",
					p.Type(ctx.NewConstr(path, params...)), p.Type(t))
			}
		case inGroup(t.Path) && !slices.ContainsFunc(unfolding, t.Path.Same):
			unfold(t)
		}
		return true
	}
	for _, param := range params {
		param.Walk(&seen, visit)
	}
	body.Walk(&seen, visit)
}
