package modules

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// checkItems checks each item in the environment that the one before it left, and returns the last environment.
// It goes on after an item with an error, so that independent errors are reported together. The whole then has
// no type, so it fails at the end, without a further message.
func checkItems[Item ast.Syntax](c *Checker, e *env.Env, items []Item, check func(*env.Env, Item) *env.Env) *env.Env {
	defer e.Ctx.SetBudget(e.Ctx.SetBudget(types.Budget{}))
	complete := true
	for _, item := range items {
		e.Reporter.Doing = item.Loc()
		e.Ctx.StartPhrase(item.Loc())
		if succeeded, _ := c.Exprs.Phrase(e, func() { e = check(e, item) }); succeeded {
			continue
		}
		complete = false
		if !eachDefinedName(item, func(ns types.Namespace, name ast.Name) { e = e.AddBroken(ns, name.Text) }) {
			break
		}
	}
	if !complete {
		diag.Fail(diag.FollowOn(source.Span{}))
	}
	return e
}

// eachDefinedName visits the names that item binds. It returns false if its syntax does not show them.
func eachDefinedName(item ast.Syntax, visit func(types.Namespace, ast.Name)) bool {
	visitTypes := func(decls []*ast.TypeDecl) {
		for _, decl := range decls {
			visit(types.TypeNames, decl.Name)
			for _, constructor := range decl.Constructors {
				visit(types.ConstructorNames, constructor.Name)
			}
			for _, label := range decl.Labels {
				visit(types.FieldNames, label.Name)
			}
		}
	}
	visitClass := func(name ast.Name) {
		for _, ns := range []types.Namespace{types.ClassNames, types.ClassTypeNames, types.TypeNames} {
			visit(ns, name)
		}
	}
	switch item := item.(type) {
	case *ast.EvalItem:
	case *ast.TypeItem:
		visitTypes(item.Decls)
	case *ast.TypeSubstItem:
		visitTypes(item.Decls)
	case *ast.TypeExtension:
		for _, constructor := range item.Constructors {
			visit(types.ConstructorNames, constructor.Name)
		}
	case *ast.ExceptionDecl:
		visit(types.ConstructorNames, item.Constructor.Name)
	case *ast.ModuleBinding:
		visit(types.ModuleNames, item.Name)
	case *ast.ModuleDecl:
		visit(types.ModuleNames, item.Name)
	case *ast.RecModuleItem:
		for _, binding := range item.Bindings {
			visit(types.ModuleNames, binding.Name)
		}
	case *ast.ModuleTypeDecl:
		visit(types.ModuleTypeNames, item.Name)
	case *ast.ClassItem:
		for _, decl := range item.Decls {
			visitClass(decl.Name)
		}
	case *ast.ClassTypeItem:
		for _, decl := range item.Decls {
			visitClass(decl.Name)
		}
	default:
		return false
	}
	return true
}

// recovering runs check and reports its error, if it has one, so that checking can go on.
func recovering(e *env.Env, check func()) (succeeded bool) {
	depth := e.Ctx.Depth()
	if succeeded = e.Reporter.Guard(check); !succeeded {
		e.Ctx.LeaveTo(depth)
	}
	return succeeded
}
