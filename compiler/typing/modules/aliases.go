package modules

import (
	"slices"

	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

func isAlias(m types.ModuleType) bool {
	_, ok := m.(*types.Alias)
	return ok
}

// specificationOf returns m, the type of a module, as a module type that other modules can have.
func specificationOf(e *env.Env, m types.ModuleType, removeAliases bool) types.ModuleType {
	if removeAliases {
		keep := appliedModules(m)
		return withoutOperations(e, aliasRemover{func(id *types.Ident, _ *types.Path) bool { return keep[id] }}.remove(e, m))
	}
	if alias, ok := m.(*types.Alias); ok {
		path := e.NormalizeModulePath(alias.Path)
		if target := e.FindModule(path); target != nil {
			m = strengthen(e, target.Type, path, false)
		}
	}
	return withoutOperations(e, withAbsentAliases(e, m))
}

// withAbsentAliases returns m with no field for any of its aliases, as if they were written in a signature.
func withAbsentAliases(e *env.Env, m types.ModuleType) types.ModuleType {
	return editProvided(e, m, func(item *types.Item) {
		if decl, ok := item.Decl.(*types.ModuleDecl); ok {
			item.Absent = isAlias(decl.Type)
		}
	})
}

// withoutOperations returns m with nothing known of its values but their types.
func withoutOperations(e *env.Env, m types.ModuleType) types.ModuleType {
	return editProvided(e, m, func(item *types.Item) {
		if decl, ok := item.Decl.(*types.Value); ok && decl.Operation != types.NoOperation {
			plain := *decl
			plain.Operation, item.Decl = types.NoOperation, &plain
		}
	})
}

// editProvided returns a copy of m in which edit has seen each item that a module of that type provides, at any depth.
func editProvided(e *env.Env, m types.ModuleType, edit func(*types.Item)) types.ModuleType {
	switch m := m.(type) {
	case *types.Functor:
		return &types.Functor{Param: m.Param, ParamType: m.ParamType, Result: editProvided(e, m.Result, edit)}
	case *types.Signature:
		return types.LazySignature(func() []types.Item {
			spendOn(e, m.Items())
			items := slices.Clone(m.Items())
			for i, item := range items {
				if decl, ok := item.Decl.(*types.ModuleDecl); ok {
					items[i] = withModuleType(item, editProvided(e, decl.Type, edit))
				}
				edit(&items[i])
			}
			return items
		})
	}
	return m
}

// appliedModules returns the modules that m passes to functors in its types.
// Their identity matters, so their aliases must stay.
func appliedModules(m types.ModuleType) map[*types.Ident]bool {
	applied := map[*types.Ident]bool{}
	byName := map[string][]*types.Ident{}
	var arguments []*types.Path
	eachItem(nil, m, func(_ *env.Env, item types.Item) {
		if decl, ok := item.Decl.(*types.ModuleDecl); ok && isAlias(decl.Type) {
			byName[item.Ident.Name] = append(byName[item.Ident.Name], item.Ident)
		}
	})
	eachPath(nil, m, func(_ *env.Env, path *types.Path) {
		eachApplication(path, func(_, arg *types.Path) { arguments = append(arguments, arg) })
	})
	for _, arg := range arguments {
		for ; arg.Kind == types.DotPath; arg = arg.Parent {
			for _, id := range byName[arg.Name] {
				applied[id] = true
			}
		}
		applied[arg.Head()] = true
	}
	return applied
}

// parameterType returns m as the type of a functor's parameter. An alias of one of its own
// components is spelt out, as the argument's components cannot be aliased.
func parameterType(e *env.Env, m types.ModuleType) types.ModuleType {
	isOuter := func(_ *types.Ident, target *types.Path) bool {
		return target.Head().Kind == types.GlobalIdent || e.FindModule(target) != nil
	}
	return aliasRemover{keep: isOuter}.remove(e, m)
}

// aliasRemover replaces aliases by the types of the modules that they stand for.
type aliasRemover struct {
	keep func(id *types.Ident, target *types.Path) bool
}

// remove returns m itself if it has no alias to remove.
func (r aliasRemover) remove(e *env.Env, m types.ModuleType) types.ModuleType {
	if isAlias(m) {
		if m = e.ResolveModuleType(m); isAlias(m) {
			return m
		}
	}
	sig, ok := e.ExpandModuleType(m).(*types.Signature)
	if !ok {
		return m
	}
	spendOn(e, sig.Items())
	var changed []types.Item
	for i, item := range sig.Items() {
		if decl, ok := item.Decl.(*types.ModuleDecl); ok {
			alias, aliased := decl.Type.(*types.Alias)
			if !aliased || !r.keep(item.Ident, alias.Path) {
				if removed := r.remove(e, decl.Type); removed != decl.Type {
					if changed == nil {
						changed = slices.Clone(sig.Items())
					}
					item = withModuleType(item, removed)
					item.Absent = item.Absent && isAlias(removed)
					changed[i] = item
				}
			}
		}
		if innerType(item.Decl) != nil {
			e = e.Add(item.Ident, item.Decl)
		}
	}
	if changed == nil {
		return m
	}
	return types.NewSignature(changed)
}
