package modules

import (
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/annot"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/exprs"
	"caravan/compiler/typing/unify"
)

// structure checks the items of a structure. The result has no Signature yet.
func (c *Checker) structure(e *env.Env, syntax ast.Structure, at site, topLevel bool) (*typed.Structure, *contents) {
	defer e.Reporter.Restore(e.Reporter.State)
	structure, items := &typed.Structure{}, &contents{}
	structure.Env = checkItems(c, e, syntax, func(e *env.Env, item ast.StructureItem) *env.Env {
		code, after := c.structureItem(e, item, at, items)
		if code != nil {
			structure.Items = append(structure.Items, code)
		}
		if topLevel {
			e.Ctx.DropSnapshots()
		}
		return after
	})
	return structure, items
}

// export sets the Signature of a structure that starts in e, and returns the signature that it exports.
// The two differ, by the coercion, only where exported aliases may stand for hidden modules.
func (c *Checker) export(e *env.Env, span source.Span, structure *typed.Structure, items *contents) (*types.Signature, typed.Coercion) {
	exported := types.NewSignature(items.exported(structure.Env))
	if structure.Signature = exported; !items.hidesModule() {
		return exported, nil
	}
	structure.Signature = types.NewSignature(items.everything())
	in := c.inclusion(e, span)
	in.mark, in.markParams = false, false
	coercion, failure := in.moduleTypes(structure.Signature, e.Ctx.NewSubst().Signature(exported))
	if failure != nil {
		e.Reporter.Report(failure.diagnostic(span, "This structure has no signature without its hidden items:"))
	}
	return exported, coercion
}

// structureItem adds what an item binds to items. It returns the item's code, if it has any.
func (c *Checker) structureItem(e *env.Env, syntax ast.StructureItem, at site, items *contents) (typed.Item, *env.Env) {
	span := syntax.Loc()
	switch syntax := syntax.(type) {
	case *ast.EvalItem:
		defer e.Reporter.Restore(e.Reporter.Enter(syntax.Attrs))
		return &typed.EvalItem{Expr: c.Exprs.CheckExpr(e, syntax.Expr)}, e
	case *ast.LetItem:
		code, bound, after := c.Exprs.CheckBindings(e, syntax)
		if slices.ContainsFunc(bound, func(item types.Item) bool { return len(unify.WeakVars(e, item.Decl.(*types.Value).Type)) > 0 }) {
			c.weakItems++
		}
		items.define(span, bound...)
		return code, after
	case *ast.TypeItem:
		bound, after := c.decls.Types(e, !syntax.NonRec, syntax.Decls)
		items.define(span, bound...)
		if at.anchor != nil {
			after = e.AddItems(anchored(e, at.anchor, bound))
		}
		return nil, after
	case *ast.TypeExtension:
		constructors, after := c.decls.Extension(e, syntax, true)
		items.define(span, extensionItems(constructors...)...)
		return &typed.ExtensionItem{Constructors: constructors, Env: e}, after
	case *ast.ExceptionDecl:
		constructor, after := c.exception(e, syntax)
		items.define(span, extensionItems(constructor)...)
		return &typed.ExtensionItem{Constructors: []*typed.ExtensionConstructor{constructor}, Env: e}, after
	case *ast.ModuleBinding:
		return c.moduleBinding(e, syntax, at, items)
	case *ast.RecModuleItem:
		return c.recursiveModules(e, syntax.Bindings, at, items)
	case *ast.OpenDecl:
		code, after := c.open(e, syntax, at)
		if code == nil {
			return nil, after
		}
		items.open(span, code.Bound)
		return code, after
	case *ast.IncludeDecl:
		code, after := c.unwrap(e, syntax, syntax.Module, at)
		items.include(span, code.Bound)
		return code, after
	case *ast.ClassItem:
		code, bound, after := c.Classes.CheckClasses(e, syntax)
		c.weakItems++
		items.define(span, bound...)
		return code, after
	default:
		return nil, c.staticItem(e, syntax, items)
	}
}

// staticItem checks an item that means the same in a structure as in a signature.
func (c *Checker) staticItem(e *env.Env, syntax ast.Syntax, items *contents) *env.Env {
	switch syntax := syntax.(type) {
	case *ast.ValueDecl:
		item, after := c.value(e, syntax)
		items.define(syntax.Span, item)
		return after
	case *ast.ModuleTypeDecl:
		item := c.moduleTypeDecl(e, syntax, syntax.Name, syntax.Type)
		items.define(syntax.Span, item)
		return e.Add(item.Ident, item.Decl)
	case *ast.ClassTypeItem:
		bound, after := c.Classes.CheckClassTypes(e, syntax.Decls)
		items.define(syntax.Span, bound...)
		return after
	case *ast.AttributeItem:
		e.Reporter.Apply(syntax.Attribute)
		return e
	default:
		panic(annot.ExtensionError(syntax.(*ast.ExtensionItem).Extension, syntax.Loc()))
	}
}

// value checks a value declaration. After an error the value has every type.
func (c *Checker) value(e *env.Env, syntax *ast.ValueDecl) (item types.Item, after *env.Env) {
	if recovering(e, func() { item, after = c.decls.Value(e, syntax) }) {
		return item, after
	}
	item = types.Item{Ident: e.Ctx.NewIdent(syntax.Name.Text), Decl: &types.Value{Type: e.Ctx.Generic().NewVar(), Doubtful: true}}
	return item, e.Add(item.Ident, item.Decl)
}

func (c *Checker) exception(e *env.Env, syntax *ast.ExceptionDecl) (*typed.ExtensionConstructor, *env.Env) {
	defer e.Reporter.Restore(e.Reporter.Enter(syntax.Attrs))
	return c.decls.Exception(e, syntax.Constructor)
}

func extensionItems(constructors ...*typed.ExtensionConstructor) []types.Item {
	items := make([]types.Item, len(constructors))
	for i, constructor := range constructors {
		items[i] = types.Item{Ident: constructor.Ident, Decl: constructor.Decl, Rec: recStatus(i)}
	}
	return items
}

// recStatus returns the place of the item with the given index in its group.
func recStatus(index int) types.RecStatus {
	if index == 0 {
		return types.RecFirst
	}
	return types.RecNext
}

func (c *Checker) moduleBinding(e *env.Env, syntax *ast.ModuleBinding, at site, items *contents) (typed.Item, *env.Env) {
	defer e.Reporter.Restore(e.Reporter.Enter(syntax.Attrs))
	name, inner := syntax.Name.Text, at.operand()
	if at.anchor != nil && name != "" {
		inner.anchor = at.anchor.Dot(name)
	}
	level := e.Ctx.Level
	scope := e.Ctx.NewScope()
	module := c.boundModule(e, syntax.Module, inner, level)
	if functor, ok := module.(*typed.FunctorModule); ok {
		functor.Attributes = exprs.FunctionAttributes(e.Reporter, syntax.Module.Attributes(), syntax.Attrs)
	}
	code := &typed.ModuleItem{Span: syntax.Span, Module: module, Absent: isAlias(module.Base().Type)}
	if name == "" {
		return code, e
	}
	item := moduleItem(e, syntax, name, scope, module.Base().Type)
	items.define(syntax.Span, item)
	if code.Ident = item.Ident; inner.anchor != nil {
		item = anchored(e, at.anchor, []types.Item{item})[0]
	}
	return code, e.Add(item.Ident, item.Decl)
}

// moduleItem returns the item that gives a module of type m its name.
func moduleItem(e *env.Env, syntax ast.Syntax, name string, scope types.Level, m types.ModuleType) types.Item {
	decl := &types.ModuleDecl{Info: env.InfoOf(syntax), Type: m}
	e.Track(name, decl)
	return types.Item{Ident: e.Ctx.NewScopedIdent(name, scope), Decl: decl, Absent: isAlias(m)}
}

// open checks an open. The item is nil if the module is just a name.
func (c *Checker) open(e *env.Env, syntax *ast.OpenDecl, at site) (*typed.IncludeItem, *env.Env) {
	if named, ok := syntax.Module.(*ast.IdentModule); ok {
		return nil, openNamed(e, syntax, named.Name, syntax.Override)
	}
	code, after := c.unwrap(e, syntax, syntax.Module, at)
	code.IsOpen = true
	return code, after
}

func openNamed(e *env.Env, syntax ast.Syntax, name *ast.LongIdent, override bool) *env.Env {
	defer e.Reporter.Restore(e.Reporter.Enter(syntax.Attributes()))
	return e.Open(e.LookupModulePath(name), syntax.Loc(), env.OpenOptions{Override: override})
}

// unwrap binds the components of the module in an include or an open.
func (c *Checker) unwrap(e *env.Env, item ast.Syntax, syntax ast.ModuleExpr, at site) (*typed.IncludeItem, *env.Env) {
	defer e.Reporter.Restore(e.Reporter.Enter(item.Attributes()))
	module := c.module(e, syntax, at.operand())
	bound, after := instantiate(e, syntax.Loc(), module.Base().Type)
	return &typed.IncludeItem{Span: item.Loc(), Module: module, Bound: bound}, after
}
