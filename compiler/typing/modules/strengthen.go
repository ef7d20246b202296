package modules

import (
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// strengthen returns the type of the module at path, given that it has type m: every type in it
// is known to be that module's own. If aliasable, its submodules become aliases.
func strengthen(e *env.Env, m types.ModuleType, path *types.Path, aliasable bool) types.ModuleType {
	switch m := e.ExpandModuleType(m).(type) {
	case *types.Signature:
		return types.LazySignature(func() []types.Item { return strengthenItems(e, m.Items(), path, aliasable) })
	case *types.Functor:
		if m.ParamType == nil {
			return m
		}
		functor := *m
		if functor.Param == nil {
			functor.Param = e.Ctx.NewScopedIdent("Arg", path.Scope())
		}
		functor.Result = strengthen(withParam(e, &functor), m.Result, path.Apply(functor.Param.Path()), false)
		return &functor
	default:
		return m
	}
}

func strengthenItems(e *env.Env, items []types.Item, path *types.Path, aliasable bool) []types.Item {
	spendOn(e, items)
	strong := make([]types.Item, 0, len(items))
	for _, item := range items {
		switch decl := item.Decl.(type) {
		case *types.TypeDecl:
			if types.IsRowName(item.Ident.Name) {
				continue
			}
			abstract := decl.Kind == types.AbstractType
			if decl.Manifest == nil || abstract && decl.Private {
				own := *decl
				own.Manifest = e.Ctx.Generic().NewConstr(path.Dot(item.Ident.Name), decl.Params...)
				own.Private = decl.Private && !abstract
				item.Decl = &own
			}
		case *types.ModuleDecl:
			if !isAlias(decl.Type) && aliasable {
				item = withModuleType(item, &types.Alias{Path: path.Dot(item.Ident.Name)})
			} else if !aliasable {
				item = withModuleType(item, strengthen(e, decl.Type, path.Dot(item.Ident.Name), false))
				e = e.Add(item.Ident, decl)
			}
		case *types.ModuleTypeDecl:
			if decl.Type == nil || aliasable {
				item.Decl = &types.ModuleTypeDecl{Info: decl.Info, Type: &types.NamedModuleType{Path: path.Dot(item.Ident.Name)}}
			}
			if !aliasable {
				e = e.Add(item.Ident, decl)
			}
		}
		strong = append(strong, item)
	}
	return strong
}
