package unify

import (
	"slices"
	"strconv"

	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// Pattern is the environment of a pattern, which matching on GADTs extends.
type Pattern struct {
	Env *env.Env
	// Scope is the level outside which the pattern's equations and existential types may not be used.
	Scope types.Level
	// AllowRecursive accepts cyclic types, as is needed to tell soundly that a case is impossible.
	AllowRecursive bool
}

type patternMode struct {
	*Pattern
	equal pairSet
	// nested is set below the matched type's own constructor, which may be assumed injective.
	nested bool
}

// NewAbstractType returns the declaration of a locally abstract type. If manifest
// is not nil, it is an equation that holds down to the level scope.
func NewAbstractType(manifest *types.Type, scope types.Level, origin types.AbstractOrigin) *types.TypeDecl {
	decl := &types.TypeDecl{Origin: origin, Manifest: manifest, LocallyAbstract: true}
	if manifest != nil {
		decl.ExpansionScope = scope
	}
	return decl
}

// Unify makes a, the type of a pattern, equal to b, if need be by adding equations to the environment.
func (p *Pattern) Unify(a, b *types.Type) *Error {
	u := unifier{comparison: comparison{env: p.Env}}
	// Variables of the matched type could not become abstract, so instantiating them is tried first.
	if !p.AllowRecursive && len(FreeVars(nil, b)) > 0 && u.attempt(func() *Error { return u.run(a, b, u.unify) }) {
		return nil
	}
	u.pattern = &patternMode{Pattern: p}
	err := u.run(a, b, u.unify)
	p.Env = u.env
	return err
}

// InstanceConstructor instantiates c, with a new abstract type for each of its existentials.
func (p *Pattern) InstanceConstructor(c *types.Constructor) (args []*types.Type, result *types.Type, existentials []*types.Type) {
	ctx := p.Env.Ctx
	args, result, existentials = ctx.InstanceConstructor(c)
	for i, existential := range existentials {
		var abstract *types.Type
		p.Env, abstract = declareAbstract(p.Env, c.Existentials[i].Repr().Name, p.Scope, ctx.Level, types.Existential)
		ctx.Link(existential, abstract)
	}
	return args, result, existentials
}

// declareAbstract adds a type whose name starts with a dollar and is not in use.
func declareAbstract(e *env.Env, hint string, scope, level types.Level, origin types.AbstractOrigin) (*env.Env, *types.Type) {
	const maxAttempts = 50
	name := "$" + hint
	for n := range maxAttempts {
		if n > 0 || hint == "" {
			name = "$" + hint + strconv.Itoa(n)
		}
		if taken, _ := e.TypeNamed(name); taken == nil {
			break
		}
	}
	id := e.Ctx.NewScopedIdent(name, scope)
	return e.Add(id, NewAbstractType(nil, scope, origin)), e.Ctx.At(level).NewConstr(id.Path())
}

// isOwnType reports whether p is defined in the structure being checked, or predefined, so
// that it cannot turn out to be another type.
func isOwnType(p *types.Path, decl *types.TypeDecl) bool {
	return p.Kind == types.IdentPath && !decl.LocallyAbstract
}

// admitsEquation reports whether t is an abstract type that a pattern may define.
func (u *unifier) admitsEquation(t *types.Type) bool {
	if t.Kind != types.Constr || len(t.Args) > 0 {
		return false
	}
	decl := u.env.FindType(t.Path)
	return decl != nil && decl.Kind == types.AbstractType && !decl.Private && decl.Manifest == nil && !isOwnType(t.Path, decl)
}

// unifyInPattern unifies headA and headB, the expansions of a and b, neither of them a variable.
func (u *unifier) unifyInPattern(a, headA, b, headB *types.Type) *Error {
	definesA, definesB := u.admitsEquation(headA), u.admitsEquation(headB)
	switch {
	case headA.Kind == types.Constr && headB.Kind == types.Constr && headA.Path.Same(headB.Path):
		return u.unifyArguments(headA, headB, a, b)
	case definesA && (!definesB || headA.Path.Scope() > headB.Path.Scope()):
		return u.addEquation(headA.Path, headB)
	case definesB:
		return u.addEquation(headB.Path, headA)
	case headA.Kind == types.Constr || headB.Kind == types.Constr:
		return u.assumeEqual(headA, headB)
	case headA.Kind == types.Variant && headB.Kind == types.Variant:
		if u.attempt(func() *Error { return u.unifyRows(headA, headB) }) {
			return nil
		}
		return u.assumeEqual(headA, headB)
	case headA.Kind == types.Package && headB.Kind == types.Package:
		// Different module types may yet be equal, but constraints that clash settle it.
		if err := u.unifyForms(headA, headB); err == nil || len(err.Trace) > 0 {
			return err
		}
		return each(slices.Concat(headA.Args, headB.Args), u.reify)
	}
	return u.unifyForms(headA, headB)
}

// attempt undoes work if it fails.
func (u *unifier) attempt(work func() *Error) bool {
	snapshot := u.env.Ctx.Snapshot()
	err := work()
	if err != nil {
		u.env.Ctx.Backtrack(snapshot)
	}
	u.env.Ctx.Release(snapshot)
	return err == nil
}

// unifyArguments unifies two applications of one constructor, learning only from injective parameters.
func (u *unifier) unifyArguments(headA, headB *types.Type, written ...*types.Type) *Error {
	mode := u.pattern
	if !mode.nested {
		mode.nested = true
		defer func() { mode.nested = false }()
		return pairwise(headA.Args, headB.Args, u.unify)
	}
	isDatatype := func(t *types.Type) bool { return t.Kind == types.Constr && IsContractive(u.env, t.Path) }
	if headA.Path.Kind == types.IdentPath || isDatatype(headA) || slices.ContainsFunc(written, isDatatype) {
		return pairwise(headA.Args, headB.Args, u.unify)
	}
	for i, variance := range variances(u.env, headA) {
		a, b := headA.Args[i], headB.Args[i]
		var err *Error
		if variance.Has(types.Inj) {
			err = u.unify(a, b)
		} else {
			err = each([]*types.Type{a, b}, u.reify)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// assumeEqual accepts two types that might be equal, though no equation can say how.
func (u *unifier) assumeEqual(a, b *types.Type) *Error {
	if err := each([]*types.Type{a, b}, u.reify); err != nil {
		return err
	}
	if c := (compatibility{comparison: u.comparison}); c.check(a, b) != nil {
		return clash()
	}
	return nil
}

// reify turns the variables of t into new abstract types.
func (u *unifier) reify(t *types.Type) (err *Error) {
	ctx := u.env.Ctx
	abstractFor := func(v *types.Type) (abstract *types.Type) {
		hint := v.Name
		if hint != "" {
			hint = "'" + hint
		}
		u.env, abstract = declareAbstract(u.env, hint, u.pattern.Scope, v.Level, types.Defined)
		if v.Level < u.pattern.Scope {
			err = escape(ConstructorEscape, abstract)
		}
		return abstract
	}
	var seen types.Set
	t.Walk(&seen, func(t *types.Type) bool {
		switch {
		case err != nil:
			return false
		case t.Kind == types.Var:
			ctx.Link(t, abstractFor(t))
		case t.Kind == types.Variant:
			if row := t.Row(); row.IsStatic() {
				seen.Add(row.More)
			} else if row.Fixed == types.NotFixed && row.More.Kind == types.Var {
				rigid := &types.Row{More: abstractFor(row.More), Closed: row.Closed, Fixed: types.FixedAbstract, Name: row.Name}
				ctx.Link(row.More, ctx.At(row.More.Level).NewVariant(rigid))
			}
		}
		return true
	})
	return err
}

// addEquation defines the abstract type p as t, unless that would be circular.
func (u *unifier) addEquation(p *types.Path, t *types.Type) *Error {
	if err := u.reify(t); err != nil {
		return err
	}
	if u.checkUnivars(t) != nil {
		return freeUnivar(u.env, t, true)
	}
	if r := (recursionCheck{env: u.env, path: p, allowRecursive: u.pattern.AllowRecursive}); r.in(t, false) {
		return nil
	}
	origin := u.env.FindType(p).Origin
	u.env = u.env.AddEquation(p, NewAbstractType(u.env.Ctx.Duplicate(t), max(p.Scope(), u.pattern.Scope), origin))
	u.env.Ctx.ForgetExpansions()
	return nil
}

// recursionCheck looks for an occurrence of path that would make it an ill-founded abbreviation.
type recursionCheck struct {
	env            *env.Env
	path           *types.Path
	allowRecursive bool
	// seen says whether a node has been visited strictly, that is, where nothing guards an occurrence.
	seen types.Map[bool]
}

func (r *recursionCheck) in(t *types.Type, strict bool) (found bool) {
	t = t.Repr()
	if was, visited := r.seen.Get(t); visited && (was || !strict) {
		return false
	}
	r.seen.Put(t, strict)
	if t.Kind != types.Constr {
		if strict || !r.allowRecursive && t.Kind != types.Object && t.Kind != types.Variant {
			t.EachChild(func(child *types.Type) { found = found || r.in(child, true) })
		}
		return found
	}
	if t.Path.Same(r.path) {
		return true
	}
	if r.allowRecursive && !strict && IsContractive(r.env, t.Path) {
		return false
	}
	if expansion := tryStep(r.env, t, true); expansion != nil {
		return r.in(expansion, strict)
	}
	decl := r.env.FindType(t.Path)
	for i, arg := range t.Args {
		constrained := decl != nil && i < len(decl.Params) && !decl.Params[i].IsVar()
		if r.in(arg, strict || constrained) {
			return true
		}
	}
	return false
}
