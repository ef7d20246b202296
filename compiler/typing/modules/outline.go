package modules

import (
	"caravan/compiler/ast"
	"caravan/compiler/types"
	"caravan/compiler/typing/decls"
	"caravan/compiler/typing/env"
)

// outline returns the skeleton of a recursive module's type: its modules and module types,
// and the names and arities of its types. Finding it needs nothing of the modules in its group.
func (c *Checker) outline(e *env.Env, syntax ast.ModuleType) types.ModuleType {
	switch syntax := syntax.(type) {
	case *ast.SigModuleType:
		return types.NewSignature(c.outlineItems(e, syntax.Items))
	case *ast.FunctorModuleType:
		functor := &types.Functor{}
		if syntax.Param.Type != nil {
			functor.ParamType = parameterType(e, c.outline(e, syntax.Param.Type))
			if name := syntax.Param.Name.Text; name != "" {
				functor.Param = e.Ctx.NewScopedIdent(name, e.Ctx.NewScope())
			}
		}
		functor.Result = c.outline(withParam(e, functor), syntax.Result)
		return functor
	case *ast.WithModuleType:
		body := c.outline(e, syntax.Type)
		for _, constraint := range syntax.Constraints {
			if constraint.Module != nil {
				e.LookupModulePath(constraint.Module) // fails if the module is one of the group
			}
		}
		return body
	default:
		return c.moduleType(e, syntax)
	}
}

func (c *Checker) outlineItems(e *env.Env, syntax ast.Signature) (items []types.Item) {
	for _, item := range syntax {
		var bound []types.Item
		exported := true
		switch item := item.(type) {
		case *ast.TypeItem:
			bound = decls.ApproximateTypes(e.Ctx, !item.NonRec, item.Decls)
		case *ast.ModuleDecl:
			bound = c.outlineModules(e, item)
		case *ast.RecModuleDeclItem:
			bound = c.outlineModules(e, item.Decls...)
		case *ast.ModuleSubstItem:
			substitute, _ := moduleSubstitute(e, item)
			bound, exported = []types.Item{substitute}, false
		case *ast.ModuleTypeDecl:
			bound = c.outlineModuleType(e, item.Name, item.Type)
		case *ast.ModuleTypeSubstItem:
			bound, exported = c.outlineModuleType(e, item.Name, item.Type), false
		case *ast.OpenDescription:
			e = openNamed(e, item, item.Module, item.Override)
		case *ast.IncludeDescription:
			bound, _ = instantiate(e, item.Type.Loc(), c.outline(e, item.Type))
		case *ast.ClassDescriptionItem:
			bound = c.Classes.Approximate(e, item.Decls)
		case *ast.ClassTypeItem:
			bound = c.Classes.Approximate(e, item.Decls)
		}
		if e = e.AddItems(bound); exported {
			items = append(items, bound...)
		}
	}
	return items
}

func (c *Checker) outlineModules(e *env.Env, written ...*ast.ModuleDecl) (items []types.Item) {
	for _, syntax := range written {
		if syntax.Name.Text != "" {
			items = append(items, moduleItem(e, syntax, syntax.Name.Text, e.Ctx.NewScope(), c.outline(e, syntax.Type)))
		}
	}
	return items
}

func (c *Checker) outlineModuleType(e *env.Env, name ast.Name, definition ast.ModuleType) []types.Item {
	decl := &types.ModuleTypeDecl{}
	if definition != nil {
		decl.Type = c.outline(e, definition)
	}
	return []types.Item{{Ident: e.Ctx.NewScopedIdent(name.Text, e.Ctx.NewScope()), Decl: decl}}
}
