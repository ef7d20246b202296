// Package decls checks the declarations of types, extension constructors and
// values, and decides whether one declaration satisfies another.
//
// A check that finds an error stops with diag.Fail.
package decls

import (
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/annot"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// Checker checks the declarations of one unit.
type Checker struct {
	vars *annot.Scope
}

// NewChecker returns a checker that names type variables in the unit's scope vars.
func NewChecker(vars *annot.Scope) *Checker { return &Checker{vars} }

// Member is one of a group of types that are defined together.
type Member struct {
	Ident *types.Ident
	Decl  *types.TypeDecl
	// Params holds the annotations of the parameters.
	Params []ast.TypeParam
	Span   source.Span
}

// Types checks a group of type definitions. It returns their items, the
// hidden types of private rows first, and the environment that has them.
func (c *Checker) Types(e *env.Env, recursive bool, written []*ast.TypeDecl) ([]types.Item, *env.Env) {
	ctx := e.Ctx
	all := withRowTypes(written)
	group := make([]Member, len(all))
	scope := ctx.NewScope()
	for i, syntax := range all {
		group[i] = Member{Ident: ctx.NewScopedIdent(syntax.Name.Text, scope), Params: syntax.Params, Span: syntax.Span}
	}

	ctx.Enter()
	uses := newGroupUses(e, len(all))
	provisional, stubs := e, make([]*types.TypeDecl, len(all))
	for i, syntax := range all {
		if recursive || types.IsRowName(syntax.Name.Text) {
			stubs[i] = AbstractDecl(ctx, len(syntax.Params), false)
			stubs[i].Info, stubs[i].Private = env.InfoOf(syntax), syntax.Private
			stubs[i].Usage = uses.inside(i)
			if syntax.Manifest != nil {
				stubs[i].Manifest = ctx.NewVar()
			}
			provisional = provisional.Add(group[i].Ident, stubs[i])
		} else {
			rejectNonRecGADT(syntax)
		}
	}
	for i, syntax := range all {
		uses.current = i
		group[i].Decl = c.definition(provisional, group[i].Ident, syntax)
	}
	warnSharedNames(e.Reporter, written)
	warnRedefinedUnit(e.Reporter, written)
	inner := addGroup(e, group)
	for i, stub := range stubs {
		if stub != nil && stub.Manifest != nil {
			defined := ctx.NewConstr(group[i].Ident.Path(), ctx.NewVars(stub.Arity())...)
			if err := unify.Unify(inner, defined, stub.Manifest); err != nil {
				diag.Fail(printer.Mismatch(inner, all[i].Span, err, "This type is defined as", "but its own group uses it as"))
			}
		}
	}
	ctx.Leave()
	for _, member := range group {
		ctx.GeneralizeDecl(member.Decl)
	}

	if recursive {
		checkRecursion(e, inner, group)
	}
	for i, member := range group {
		checkClosed(inner, member.Span, member.Decl)
		checkConstraints(inner, member.Decl)
		if isPrivateRow(all[i]) {
			nameRecursion(ctx, member.Ident, member.Decl)
		}
	}
	inferProperties(inner, group, all)
	if e.HasEquations() {
		forgetScopes(ctx, group)
	}
	ctx.ForgetExpansions()

	uses.track(e, group, all)
	final := addGroup(e, group)
	for _, member := range group {
		CheckReexport(final, member.Span, member.Ident.Path(), member.Decl)
	}
	return groupItems(group, len(all)-len(written), recursive), final
}

// forgetScopes removes the marks that checking a group left where it expanded a GADT equation.
// The definitions are as written, so they do not depend on the equation.
func forgetScopes(ctx *types.Context, group []Member) {
	var seen types.Set
	for _, member := range group {
		member.Decl.EachType(func(t *types.Type) {
			t.Walk(&seen, func(t *types.Type) bool {
				ctx.SetScope(t, types.LowestLevel)
				return true
			})
		})
	}
}

// ApproximateTypes returns a group of definitions as abstract types, for a first look at a recursive module.
func ApproximateTypes(ctx *types.Context, recursive bool, written []*ast.TypeDecl) []types.Item {
	group := make([]Member, len(written))
	scope := ctx.NewScope()
	for i, syntax := range written {
		group[i].Ident = ctx.NewScopedIdent(syntax.Name.Text, scope)
		group[i].Decl = AbstractDecl(ctx, len(syntax.Params), syntax.Kind != ast.AbstractKind)
	}
	return groupItems(group, 0, recursive)
}

// AbstractDecl returns the declaration of a type of which only the arity is known.
func AbstractDecl(ctx *types.Context, arity int, injective bool) *types.TypeDecl {
	return &types.TypeDecl{Params: ctx.Generic().NewVars(arity), Variance: types.UnknownVariances(arity, injective)}
}

// addGroup binds the types of a group. A constructor or field that several have means the first, as in OCaml,
// although it means the last once the group is reached through a module.
func addGroup(e *env.Env, group []Member) *env.Env {
	for _, member := range slices.Backward(group) {
		e = e.Add(member.Ident, member.Decl)
	}
	return e
}

// groupItems returns the items of a group that starts with the given number of row types.
func groupItems(group []Member, rows int, recursive bool) []types.Item {
	items := make([]types.Item, len(group))
	for i, member := range group {
		items[i] = types.Item{Ident: member.Ident, Decl: member.Decl}
		if i > rows {
			items[i].Rec = types.RecNext
		} else if i == rows && recursive {
			items[i].Rec = types.RecFirst
		}
	}
	return items
}

func rejectNonRecGADT(syntax *ast.TypeDecl) {
	for _, constructor := range syntax.Constructors {
		if constructor.Result != nil {
			diag.Failf(constructor.Span, "Under nonrec a constructor cannot name its result type, as that type is not in scope yet.")
		}
	}
}

// warnSharedNames warns of a constructor or label that two types of one group define.
func warnSharedNames(r *diag.Reporter, group []*ast.TypeDecl) {
	if len(group) < 2 || !r.Enabled(diag.DuplicateDefinitions) {
		return
	}
	owners := map[string]string{}
	claim := func(what string, name ast.Name, owner string) {
		if first, taken := owners[name.Text]; taken {
			r.Warnf(diag.DuplicateDefinitions, name.Span, "the %s %s belongs to %s already, and %s declares it again.", what, name.Text, first, owner)
		}
		owners[name.Text] = owner
	}
	for _, syntax := range group {
		for _, constructor := range syntax.Constructors {
			claim("constructor", constructor.Name, syntax.Name.Text)
		}
		for _, label := range syntax.Labels {
			claim("label", label.Name, syntax.Name.Text)
		}
	}
}

func warnRedefinedUnit(r *diag.Reporter, group []*ast.TypeDecl) {
	for _, syntax := range group {
		if len(syntax.Constructors) == 1 && syntax.Constructors[0].Name.Text == "()" && syntax.Manifest == nil {
			r.Warnf(diag.RedefiningUnit, syntax.Span, "this makes a new constructor (), which hides the usual one. For another name of unit, write = unit.")
		}
	}
}
