package modules

import (
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/unify"
)

// direction says how a module type may change when identifiers are erased from it.
type direction int8

const (
	narrower   direction = -1
	equivalent direction = 0
	wider      direction = 1
)

// eraser rewrites module types so that they do not mention some identifiers.
type eraser struct {
	erases func(*types.Ident) bool
	// stuck is the first identifier that could not be erased. The results mean nothing once it is set.
	stuck *types.Ident
}

func (x *eraser) fail(id *types.Ident) {
	if x.stuck == nil {
		x.stuck = id
	}
}

func (x *eraser) moduleType(e *env.Env, m types.ModuleType, change direction) types.ModuleType {
	switch m := m.(type) {
	case *types.NamedModuleType:
		if id := m.Path.Find(x.erases); id != nil {
			if decl := e.FindModuleType(m.Path); decl != nil && decl.Type != nil {
				return x.moduleType(e, decl.Type, change)
			}
			x.fail(id)
		}
	case *types.Alias:
		if id := m.Path.Find(x.erases); id != nil {
			if decl := e.FindModule(m.Path); decl != nil {
				return x.moduleType(e, decl.Type, change)
			}
			x.fail(id)
		}
	case *types.Functor:
		return &types.Functor{
			Param:     m.Param,
			ParamType: x.moduleType(e, m.ParamType, -change),
			Result:    x.moduleType(withParam(e, m), m.Result, change),
		}
	case *types.Signature:
		items := e.Ctx.NewSubst().Rescope(e.Ctx.NewScope()).Items(m.Items())
		inner := within(e, items)
		for i, item := range items {
			items[i] = x.item(inner, item, change)
		}
		return types.NewSignature(items)
	}
	return m
}

func (x *eraser) item(e *env.Env, item types.Item, change direction) types.Item {
	var stuck *types.Ident
	switch decl := item.Decl.(type) {
	case *types.Value:
		erased := *decl
		erased.Type, stuck = unify.Nondep(e, x.erases, decl.Type)
		if change != wider {
			erased.Operation = types.NoOperation
		}
		item.Decl = &erased
	case *types.TypeDecl:
		item.Decl, stuck = unify.NondepDecl(e, x.erases, change == wider, decl)
	case *types.Extension:
		item.Decl, stuck = unify.NondepExtension(e, x.erases, decl)
	case *types.ClassDecl:
		item.Decl, stuck = unify.NondepClass(e, x.erases, decl)
	case *types.ClassTypeDecl:
		item.Decl, stuck = unify.NondepClassType(e, x.erases, decl)
	case *types.ModuleDecl:
		erased := x.moduleType(e, decl.Type, change)
		item = withModuleType(item, erased)
		item.Absent = item.Absent && isAlias(erased)
	case *types.ModuleTypeDecl:
		attempt := eraser{erases: x.erases}
		erased := attempt.moduleType(e, decl.Type, equivalent)
		if attempt.stuck != nil && change == wider {
			erased = nil
		} else {
			stuck = attempt.stuck
		}
		item.Decl = &types.ModuleTypeDecl{Info: decl.Info, Type: erased}
	}
	x.fail(stuck)
	return item
}
