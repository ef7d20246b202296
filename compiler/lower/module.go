package lower

import (
	"fmt"

	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/runtime/abi"
)

// module is a module, or any other component of one. It has a value, or known fields from which to build that, or both.
type module struct {
	value  emit.Ref
	fields []module
}

// block returns m's value, building it if need be.
func (l *lowerer) block(m module) ir.Var {
	if !m.value.IsZero() {
		return l.f.Use(m.value)
	}
	fields := make([]ir.Var, len(m.fields))
	for i, field := range m.fields {
		fields[i] = l.block(field)
	}
	return l.f.Tuple(fields...)
}

// step runs the code of one item of a structure. At the unit's top level, that is a function of its own.
func (l *lowerer) step(body func(at level)) {
	if l.f != nil {
		l.under(l.owner.symbol, func() { body(inStructure) })
		return
	}
	l.unit.Item(func(f *emit.Function) {
		l.within(f, func() { l.under(l.owner.symbol, func() { body(atTopLevel) }) })
	})
}

// compute returns the module that code evaluates to.
func (l *lowerer) compute(code func() ir.Var) (m module) {
	l.step(func(at level) { m.value = l.keep("", code(), at) })
	return m
}

// ownedBy runs body with another owner.
func (l *lowerer) ownedBy(inner owner, body func()) {
	outer := l.owner
	l.owner = inner
	body()
	l.owner = outer
}

// locally runs body, which lowers modules that are inside an expression.
func (l *lowerer) locally(body func()) { l.ownedBy(owner{symbol: l.f.Prefix}, body) }

func (l *lowerer) structure(s *typed.Structure) module {
	for _, item := range s.Items {
		l.item(item)
	}
	m := module{fields: []module{}}
	items := s.Signature.Items()
	for i := range items {
		if items[i].HasField() {
			m.fields = append(m.fields, l.boundTo(items[i].Ident))
		}
	}
	return m
}

func (l *lowerer) item(item typed.Item) {
	switch item := item.(type) {
	case *typed.EvalItem:
		l.Reporter.Doing = item.Expr.Base().Span
		l.step(func(at level) { l.inBinding(nil, at, func() { l.effect(item.Expr) }) })
	case *typed.LetItem:
		l.Reporter.Doing = item.Bindings[0].Expr.Base().Span
		l.step(func(at level) { l.let(item.Rec, item.Bindings, at) })
	case *typed.ExtensionItem:
		for _, constructor := range item.Constructors {
			l.step(func(at level) { l.defineExtension(constructor, item.Env, at) })
		}
	case *typed.ModuleItem:
		if !item.Absent {
			l.bindModule(item.Ident, item.Module)
		}
	case *typed.RecModuleItem:
		l.recursiveModules(item.Bindings)
	case *typed.IncludeItem:
		l.include(item)
	case *typed.ClassItem:
		l.step(func(at level) { l.classes(item, at) })
	default:
		panic(fmt.Sprintf("lower: unknown item %T", item))
	}
}

func (l *lowerer) defineExtension(constructor *typed.ExtensionConstructor, in *env.Env, at level) {
	f, id := l.f, constructor.Ident
	if constructor.Rebind != nil {
		l.bind(id, l.Extension(constructor.Rebind, in), at)
		return
	}
	name := id.Name
	if l.owner.path != "" {
		name = l.owner.path + "." + name
	}
	l.inBinding(id, at, func() {
		f.Span = constructor.Span

		l.bind(id, f.Alloc(abi.ObjectTag, ir.FlagMutable, f.String(name), l.newIdentity()), at)
	})
}

// inModule runs body with the owner's submodule id, which is nil for _, as the owner.
func (l *lowerer) inModule(id *types.Ident, body func()) {
	name, path := "_", ""
	if id != nil {
		if name = id.Name; l.owner.path != "" {
			path = l.owner.path + "." + name
		}
	}
	l.named(name, func() { l.ownedBy(owner{l.unit.Unique(l.owner.symbol, name), path}, body) })
}

func (l *lowerer) bindModule(id *types.Ident, e typed.ModuleExpr) {
	l.inModule(id, func() {
		if m := l.module(e); id != nil {
			l.setModule(id, m)
		}
	})
}

// built returns m with its block, which is built now so that it has one identity.
func (l *lowerer) built(m module) module {
	if m.value.IsZero() {
		m.value = l.compute(func() ir.Var { return l.block(m) }).value
	}
	return m
}

func (l *lowerer) setModule(id *types.Ident, m module) {
	m = l.built(m)
	l.values[id] = m.value
	if m.fields != nil {
		l.structures[id] = m.fields
	} else {
		delete(l.structures, id)
	}
}

// unnamed runs body, which lowers a module that gives no prefix to the names of its exceptions.
func (l *lowerer) unnamed(body func()) { l.ownedBy(owner{symbol: l.owner.symbol}, body) }

func (l *lowerer) include(item *typed.IncludeItem) {
	var m module
	if item.IsOpen {
		m = l.module(item.Module)
	} else {
		l.unnamed(func() { m = l.module(item.Module) })
	}
	var ids []*types.Ident
	for i := range item.Bound {
		if item.Bound[i].HasField() {
			ids = append(ids, item.Bound[i].Ident)
		}
	}
	if m.fields != nil {
		for i, id := range ids {
			l.setModule(id, m.fields[i])
		}
		return
	}
	l.step(func(at level) {
		block := l.block(m)
		for i, id := range ids {
			l.bind(id, l.f.Field(block, i, ir.Value), at)
		}
	})
}

// module lowers a module expression, keeping the fields of a plain structure apart.
func (l *lowerer) module(e typed.ModuleExpr) module {
	switch e := e.(type) {
	case *typed.StructModule:
		return l.structure(e.Structure)
	case *typed.ConstraintModule:
		return l.coerceModule(e.Coercion, l.module(e.Module))
	case *typed.IdentModule:
		return l.moduleAt(e.Path, e.Env)
	case *typed.FunctorModule:
		return l.compute(func() ir.Var { return l.functor(e) })
	case *typed.ApplyModule:
		return l.compute(func() ir.Var { return l.applyFunctor(e) })
	case *typed.UnpackModule:
		return l.compute(func() ir.Var { return l.value(e.Expr) })
	}
	panic(fmt.Sprintf("lower: unknown module expression %T", e))
}

// moduleValue lowers a module expression in the current function.
func (l *lowerer) moduleValue(e typed.ModuleExpr) ir.Var {
	m := l.module(e)
	l.f.Span = e.Base().Span
	return l.block(m)
}

func (l *lowerer) moduleAt(path *types.Path, in *env.Env) module {
	path = in.NormalizeModulePath(path)
	if m, ok := l.known(path, types.ModuleNames, in); ok {
		return m
	}
	return l.compute(func() ir.Var { return l.component(path, types.ModuleNames, in, ir.Value) })
}
