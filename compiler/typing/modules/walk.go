package modules

import (
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
)

// itemsOf returns the items of m, or fails if it is not a signature.
func itemsOf(e *env.Env, span source.Span, m types.ModuleType) []types.Item {
	switch m := e.ResolveModuleType(m).(type) {
	case *types.Signature:
		return m.Items()
	case *types.Alias:
		panic(diag.Errorf(span, "This is another name for the module %s, which cannot be found", printer.New(e).Path(m.Path)))
	default:
		panic(diag.Errorf(span, "This is not a structure or a signature; its type is\n%s", indent(printer.New(e).ModuleType(m))))
	}
}

// within returns e with the items that the types of a signature can refer to.
func within(e *env.Env, items []types.Item) *env.Env {
	var named []types.Item
	for _, item := range items {
		if item.AppearsInPaths() {
			named = append(named, item)
		}
	}
	return e.AddItems(named)
}

// spendOn charges a visit to a signature. Module types can name each other so as to unfold exponentially.
func spendOn(e *env.Env, items []types.Item) {
	e.Ctx.Spend(types.NodesPerSignature + len(items))
}

// withParam returns e with the parameter of functor.
func withParam(e *env.Env, functor *types.Functor) *env.Env {
	if functor.Param == nil {
		return e
	}
	return e.AddFunctorParam(functor.Param, &types.ModuleDecl{Type: functor.ParamType})
}

// instantiate returns the items of m under fresh identifiers of a new scope, and e with them.
func instantiate(e *env.Env, span source.Span, m types.ModuleType) ([]types.Item, *env.Env) {
	items := e.Ctx.NewSubst().Rescope(e.Ctx.NewScope()).Items(itemsOf(e, span, m))
	return items, e.AddItems(items)
}

// innerType returns the module type that a module or a module type is declared with, or nil.
func innerType(decl types.Decl) types.ModuleType {
	switch decl := decl.(type) {
	case *types.ModuleDecl:
		return decl.Type
	case *types.ModuleTypeDecl:
		return decl.Type
	}
	return nil
}

// withModuleType returns a module's item with another type.
func withModuleType(item types.Item, m types.ModuleType) types.Item {
	item.Decl = &types.ModuleDecl{Info: *item.Decl.Common(), Type: m}
	return item
}

// eachModuleType calls visit on m and on every module type written inside it. It passes the
// environment that a signature's items live in, unless e is nil.
func eachModuleType(e *env.Env, m types.ModuleType, visit func(*env.Env, types.ModuleType)) {
	switch m := m.(type) {
	case nil:
	case *types.Signature:
		if e != nil {
			e = within(e, m.Items())
		}
		visit(e, m)
		for _, item := range m.Items() {
			eachModuleType(e, innerType(item.Decl), visit)
		}
	case *types.Functor:
		eachModuleType(e, m.ParamType, visit)
		if e != nil {
			e = withParam(e, m)
		}
		eachModuleType(e, m.Result, visit)
	default:
		visit(e, m)
	}
}

// eachSignature is eachModuleType for the signatures alone.
func eachSignature(e *env.Env, m types.ModuleType, visit func(*env.Env, []types.Item)) {
	eachModuleType(e, m, func(e *env.Env, m types.ModuleType) {
		if sig, ok := m.(*types.Signature); ok {
			visit(e, sig.Items())
		}
	})
}

// eachItem is eachModuleType for the items of the signatures.
func eachItem(e *env.Env, m types.ModuleType, visit func(*env.Env, types.Item)) {
	eachSignature(e, m, func(e *env.Env, items []types.Item) {
		for _, item := range items {
			visit(e, item)
		}
	})
}

// eachNode calls visit on the nodes of the types in decl, but not on those inside module types.
func eachNode(decl types.Decl, visit func(*types.Type)) {
	var seen types.Set
	walk := func(root *types.Type) {
		root.Walk(&seen, func(t *types.Type) bool {
			visit(t)
			return true
		})
	}
	switch decl := decl.(type) {
	case *types.Value:
		walk(decl.Type)
	case *types.TypeDecl:
		decl.EachType(walk)
	case *types.Extension:
		decl.EachType(walk)
	case *types.ClassDecl:
		types.EachClassType(decl.Type, walk)
	case *types.ClassTypeDecl:
		types.EachClassType(decl.Type, walk)
	}
}

func firstSpan(preferred, fallback source.Span) source.Span {
	if preferred.IsZero() {
		return fallback
	}
	return preferred
}

// eachPath calls visit on every path of a type, a module or a module type in m.
func eachPath(e *env.Env, m types.ModuleType, visit func(*env.Env, *types.Path)) {
	eachModuleType(e, m, func(e *env.Env, m types.ModuleType) {
		switch m := m.(type) {
		case *types.NamedModuleType:
			visit(e, m.Path)
		case *types.Alias:
			visit(e, m.Path)
		case *types.Signature:
			for _, item := range m.Items() {
				eachDeclPath(item.Decl, func(path *types.Path) { visit(e, path) })
			}
		}
	})
}

func eachDeclPath(decl types.Decl, visit func(*types.Path)) {
	eachNode(decl, func(t *types.Type) {
		switch {
		case t.Kind == types.Constr || t.Kind == types.Package:
			visit(t.Path)
		case t.Kind == types.Object && t.Abbreviation() != nil:
			visit(t.Abbreviation().Path)
		case t.Kind == types.Variant && t.Row().Name != nil:
			visit(t.Row().Name.Path)
		}
	})
	var class types.ClassType
	switch decl := decl.(type) {
	case *types.Extension:
		visit(decl.TypePath)
	case *types.ClassDecl:
		class = decl.Type
	case *types.ClassTypeDecl:
		class = decl.Type
	}
	for class != nil {
		switch part := class.(type) {
		case *types.ClassArrow:
			class = part.Result
		case *types.ClassConstr:
			visit(part.Path)
			class = part.Body
		default:
			class = nil
		}
	}
}

// eachApplication calls visit on every functor application in path.
func eachApplication(path *types.Path, visit func(functor, arg *types.Path)) {
	for ; path.Kind != types.IdentPath; path = path.Parent {
		if path.Kind == types.ApplyPath {
			eachApplication(path.Arg, visit)
			visit(path.Parent, path.Arg)
		}
	}
}
