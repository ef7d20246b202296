package modules

import (
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/decls"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
)

const constrainedSubstitution = "This type has constraints, so := can only replace it\nby another type's name applied to the same parameters."

func (c *Checker) with(e *env.Env, syntax *ast.WithModuleType) types.ModuleType {
	items := itemsOf(e, syntax.Type.Loc(), c.moduleType(e, syntax.Type))
	sig := draft{e, within(e, items), items}
	recursive := hasRecursiveModules(types.NewSignature(items))
	for _, constraint := range syntax.Constraints {
		switch {
		case constraint.Type != nil:
			sig.revise(c.withType(sig, constraint))
		case constraint.Module != nil:
			sig.revise(c.withModule(sig, constraint, syntax.Attrs.Has("remove_aliases")))
		default:
			sig.revise(c.withModuleType(sig, constraint))
		}
		refined := types.NewSignature(sig.items)
		if recursive = recursive || constraint.Type == nil && hasRecursiveModules(refined); recursive {
			checkRecursiveModules(e, constraint.Span, refined)
		}
	}
	return e.Ctx.NewSubst().Rescope(e.Ctx.NewScope()).Signature(types.NewSignature(sig.items))
}

// draft is a signature that is being constrained. Its items are bound in inner and not in outer.
type draft struct {
	outer, inner *env.Env
	items        []types.Item
}

// revise replaces the items, and binds again only those that changed.
func (d *draft) revise(items []types.Item) {
	if len(items) != len(d.items) {
		d.inner, d.items = within(d.outer, items), items
		return
	}
	var changed []types.Item
	for i, item := range items {
		if item.Decl != d.items[i].Decl || item.Ident != d.items[i].Ident {
			changed = append(changed, item)
		}
	}
	d.inner, d.items = within(d.inner, changed), items
}

// edit is a change to one component of a signature, perhaps of a nested one.
type edit struct {
	span source.Span
	name *ast.LongIdent
	kind types.Namespace
	// keepAliases leaves an enclosing module that is an alias as it is, once the change has been checked.
	keepAliases bool
	// change returns the signature's new items, given the index of the component. They live in e.
	change func(e *env.Env, items []types.Item, index int) []types.Item
}

// apply returns the changed items, and the component's path as seen from each enclosing signature, outermost first.
func (x edit) apply(sig draft) ([]types.Item, []*types.Path) {
	var names []string
	for name := x.name; name != nil; name = name.Prefix {
		if name.IsApply() {
			diag.Failf(x.name.Span, "A constraint cannot name a component of a functor application")
		}
		names = append(names, name.Name)
	}
	slices.Reverse(names)
	return x.descend(sig.inner, sig.items, names)
}

// descend takes an environment that has items.
func (x edit) descend(e *env.Env, items []types.Item, names []string) ([]types.Item, []*types.Path) {
	wanted := component{x.kind, names[0]}
	if len(names) > 1 {
		wanted.kind = types.ModuleNames
	}
	index := 0
	for index < len(items) && !wanted.names(items[index]) {
		index += definitionSize(items[index])
	}
	if index >= len(items) {
		diag.Fail(diag.Errorf(x.span, "This signature declares no %s to constrain", x.name).
			WithHint(diag.DidYouMean(wanted.name, namesOf(items, wanted.kind))))
	}
	item := items[index]
	path := item.Ident.Path()
	if len(names) == 1 {
		return x.change(e, slices.Clone(items), index), []*types.Path{path}
	}

	inner := itemsOf(e, x.span, innerType(item.Decl))
	inner, paths := x.descend(within(e, inner), inner, names[1:])
	if !x.keepAliases || !isAlias(innerType(item.Decl)) {
		items = slices.Clone(items)
		items[index] = withModuleType(item, types.NewSignature(inner))
		items[index].Absent = false
	}
	for _, name := range names[1:] {
		path = path.Dot(name)
	}
	return items, append([]*types.Path{path}, paths...)
}

// replaced returns items with the one at index declared as decl, or without it if the constraint is destructive.
func replaced(items []types.Item, index int, decl types.Decl, constraint *ast.WithConstraint) []types.Item {
	if id := items[index].Ident; constraint.Destructive {
		return without(items, func(item types.Item) bool { return item.Ident == id })
	}
	items[index].Decl = decl
	return items
}

func (c *Checker) withType(sig draft, constraint *ast.WithConstraint) []types.Item {
	outer := sig.outer
	var decl *types.TypeDecl
	items, paths := edit{constraint.Span, constraint.Name, types.TypeNames, !constraint.Destructive, func(e *env.Env, items []types.Item, index int) []types.Item {
		var newRow types.Item
		id := items[index].Ident
		decl, newRow = c.decls.Refine(outer, e, id, items[index].Decl.(*types.TypeDecl), constraint.Type)
		if newRow.Ident != nil {
			e = e.Add(newRow.Ident, newRow.Decl)
		}
		isOldRow := component{types.TypeNames, id.Name + types.RowSuffix}.names
		var oldRow *types.Ident
		if i := slices.IndexFunc(items, isOldRow); i >= 0 {
			oldRow = items[i].Ident
		}
		checkRefinement(e, constraint.Span, constraint.Name, items[index], oldRow, decl)
		items = replaced(items, index, decl, constraint)
		if newRow.Ident == nil && oldRow == nil {
			return items
		}
		if newRow.Ident == nil || constraint.Destructive {
			return without(items, isOldRow)
		}
		for index > 0 && items[index].Rec == types.RecNext {
			index--
		}
		return slices.Concat(without(items[:index], isOldRow), []types.Item{newRow}, items[index:])
	}}.apply(sig)
	if !constraint.Destructive {
		return items
	}

	c.checkRemoval(outer, constraint, items, paths)
	subst := outer.Ctx.NewSubst().MakeLocal()
	manifest := decl.Manifest.Repr()
	renaming := manifest.Kind == types.Constr && slices.EqualFunc(manifest.Args, decl.Params, (*types.Type).Same) && len(constraint.Type.Constraints) == 0
	if !renaming && !types.ArePlainParams(decl.Params) {
		diag.Failf(constraint.Span, constrainedSubstitution)
	}
	for _, path := range paths {
		if renaming {
			subst = subst.AddType(path, manifest.Path)
		} else {
			subst = subst.AddTypeFunction(path, decl.Params, manifest)
		}
	}
	return subst.Items(items)
}

// checkRefinement checks that decl may replace the type item, whose private row is oldRow if it has one.
func checkRefinement(e *env.Env, span source.Span, name *ast.LongIdent, item types.Item, oldRow *types.Ident, decl *types.TypeDecl) {
	e = e.Add(item.Ident, decl)
	if oldRow != nil {
		e = e.Add(oldRow, decl)
	}
	e.Ctx.ForgetExpansions()
	defer e.Ctx.ForgetExpansions()
	in := inclusion{env: e, span: span, mark: true}
	if reason := in.matcher().Types(item.Ident.Path(), decl, item.Decl.(*types.TypeDecl)); reason != "" {
		refined := types.Item{Ident: item.Ident, Decl: decl, Rec: item.Rec}
		diag.Fail(in.differentItems(refined, item, reason).diagnostic(span, refinementHeadline(name)))
	}
	decls.CheckReexport(e, span, item.Ident.Path(), decl)
}

func refinementHeadline(name *ast.LongIdent) string {
	return "This constraint on " + name.String() + " contradicts what the signature declares."
}

func (c *Checker) withModule(sig draft, constraint *ast.WithConstraint, removeAliases bool) []types.Item {
	outer := sig.outer
	target, decl := outer.LookupModule(constraint.Module)
	items, paths := edit{constraint.Span, constraint.Name, types.ModuleNames, !constraint.Destructive, func(e *env.Env, items []types.Item, index int) []types.Item {
		m, aliasable := decl.Type, !e.IsFunctorParam(target)
		if !constraint.Destructive {
			m, aliasable = strengthen(e, specificationOf(e, m, removeAliases), target, false), false
		}
		if aliasable {
			m = &types.Alias{Path: target}
		}
		if _, failure := c.inclusion(e, constraint.Span).module(target, m, aliasable, innerType(items[index].Decl)); failure != nil {
			diag.Fail(failure.diagnostic(constraint.Span, refinementHeadline(constraint.Name)))
		}
		return replaced(items, index, &types.ModuleDecl{Info: decl.Info, Type: m}, constraint)
	}}.apply(sig)
	if !constraint.Destructive {
		return items
	}

	c.checkRemoval(outer, constraint, items, paths)
	subst := outer.Ctx.NewSubst().MakeLocal()
	for _, path := range paths {
		subst = subst.AddModule(path, target)
	}
	return subst.Items(items)
}

func (c *Checker) withModuleType(sig draft, constraint *ast.WithConstraint) []types.Item {
	outer := sig.outer
	m := c.moduleType(outer, constraint.ModuleType)
	items, paths := edit{constraint.Span, constraint.Name, types.ModuleTypeNames, false, func(e *env.Env, items []types.Item, index int) []types.Item {
		if original := innerType(items[index].Decl); original != nil {
			if failure := c.inclusion(e, constraint.Span).equivalent(original, m); failure != nil {
				diag.Fail(failure.diagnostic(constraint.Span, refinementHeadline(constraint.Name)))
			}
		}
		return replaced(items, index, &types.ModuleTypeDecl{Info: types.Info{Span: constraint.Span}, Type: m}, constraint)
	}}.apply(sig)
	if !constraint.Destructive {
		return items
	}

	c.checkRemoval(outer, constraint, items, paths)
	if _, named := m.(*types.NamedModuleType); !named {
		checkNotPacked(outer, constraint.Span, types.NewSignature(items), paths)
	}
	subst := outer.Ctx.NewSubst().MakeLocal()
	for _, path := range paths {
		subst = subst.AddModuleType(path, m)
	}
	return subst.Items(items)
}

// checkRemoval checks that items do not need the whole of a module from which a component, at paths, was removed.
func (c *Checker) checkRemoval(e *env.Env, constraint *ast.WithConstraint, items []types.Item, paths []*types.Path) {
	if len(paths) == 1 {
		return
	}
	changed := func(module *types.Path) bool {
		for _, path := range paths {
			for ; path.Kind == types.DotPath; path = path.Parent {
				if path.Parent.Same(module) {
					return true
				}
			}
		}
		return false
	}
	sig := types.NewSignature(items)
	eachItem(nil, sig, func(_ *env.Env, item types.Item) {
		if alias, ok := innerType(item.Decl).(*types.Alias); ok && changed(alias.Path) {
			diag.Failf(constraint.Span, "Constraining %s would change %s, and the signature's alias %s would no longer be the same module.",
				constraint.Name, alias.Path, item.Ident.Name)
		}
	})
	eachPath(e, sig, func(e *env.Env, path *types.Path) {
		eachApplication(path, func(functorPath, arg *types.Path) {
			if !changed(arg) {
				return
			}
			if functor, ok := e.ResolveModuleType(e.FindModule(functorPath).Type).(*types.Functor); ok {
				c.checkPathApplication(e, constraint.Span, functorPath, functor.ParamType, arg, e.FindModule(arg).Type)
			}
		})
	})
}

// checkNotPacked checks that m has no first-class module of the module types at paths, which are about to lose their names.
func checkNotPacked(e *env.Env, span source.Span, m types.ModuleType, paths []*types.Path) {
	if len(paths) == 0 {
		return
	}
	eachItem(nil, m, func(_ *env.Env, item types.Item) {
		eachNode(item.Decl, func(t *types.Type) {
			if t.Kind == types.Package && slices.ContainsFunc(paths, t.Path.Same) {
				diag.Failf(span, "The module type %s is used for a first-class module, so only the name of another module type can replace it.", printer.New(e).Path(t.Path))
			}
		})
	})
}
