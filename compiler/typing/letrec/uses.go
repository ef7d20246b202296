package letrec

import (
	"slices"

	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/layout"
)

// uses holds the most demanding mode in which each identifier is used. Its methods add the uses of a phrase in a given
// mode. They visit a scope before its bindings, whose modes depend on how their variables are used.
type uses map[*types.Ident]mode

func (u uses) ident(id *types.Ident, m mode) { u[id] = max(u[id], m) }

func (u uses) path(path *types.Path, in *env.Env, m mode) {
	if path.Kind != types.IdentPath {
		u.ident(in.NormalizePrefix(path).Head(), m.then(inspected))
		m = m.then(inspected)
	}
	u.ident(path.Head(), m)
}

func (u uses) exprs(list []typed.Expr, m mode) {
	for _, e := range list {
		u.expr(e, m)
	}
}

func (u uses) expr(e typed.Expr, m mode) {
	read, stored := m.then(inspected), m.then(guarded)
	switch e := e.(type) {
	case *typed.IdentExpr:
		if e.Value.Kind != types.PrimitiveValue {
			u.path(e.Path, e.Env, m)
		}
	case *typed.LetExpr:
		u.expr(e.Body, m)
		u.bindings(e.Rec, e.Bindings, m)
	case *typed.SequenceExpr:
		u.expr(e.First, stored)
		u.expr(e.Second, m)
	case *typed.FunctionExpr:
		u.function(e, m.then(delayed))
	case *typed.ApplyExpr:
		u.application(e, m)
	case *typed.MatchExpr:
		u.cases(e.Effects, m)
		u.expr(e.Scrutinee, u.cases(e.Cases, m))
	case *typed.TryExpr:
		u.expr(e.Body, m)
		u.cases(e.Cases, m)
		u.cases(e.Effects, m)
	case *typed.IfExpr:
		u.expr(e.Cond, read)
		u.expr(e.Then, m)
		u.expr(e.Else, m)
	case *typed.TupleExpr:
		u.exprs(e.Elems, stored)
	case *typed.VariantExpr:
		u.expr(e.Arg, stored)
	case *typed.ConstructExpr:
		if e.Constructor.Kind == types.ExtensionTag {
			u.path(e.Constructor.Extension, e.Env, read)
		}
		if e.Constructor.Kind == types.UnboxedTag {
			stored = m
		}
		u.exprs(e.Args, stored)
	case *typed.RecordExpr:
		u.record(e, m)
	case *typed.ArrayExpr:
		// Making an array that is flat, or might be, reads its elements.
		if class := layout.Elements(e.Env, e.Type); class == layout.Any || class == layout.Float {
			stored = read
		}
		u.exprs(e.Elems, stored)
	case *typed.LazyExpr:
		if layout.LazyFormOf(e.Body) == layout.Suspended {
			m = m.then(delayed)
		}
		u.expr(e.Body, m)
	case *typed.FieldExpr:
		u.expr(e.Record, read)
	case *typed.SetFieldExpr:
		u.exprs([]typed.Expr{e.Record, e.Value}, read)
	case *typed.WhileExpr:
		u.expr(e.Cond, read)
		u.expr(e.Body, stored)
	case *typed.ForExpr:
		u.exprs([]typed.Expr{e.From, e.To}, read)
		u.expr(e.Body, stored)
	case *typed.AssertExpr:
		u.expr(e.Cond, read)
	case *typed.LetModuleExpr:
		u.expr(e.Body, m)
		u.moduleBinding(e.Ident, e.Module, m)
	case *typed.LetExceptionExpr:
		u.expr(e.Body, m)
		u.extension(e.Constructor, e.Env, m)
	case *typed.OpenExpr:
		u.expr(e.Body, m)
		u.item(e.Open, m)
	case *typed.PackExpr:
		u.module(e.Module, m)
	case *typed.ExtensionConstructorExpr:
		u.path(e.Path, e.Env, read)
	default:
		u.object(e, read)
	}
}

func (u uses) function(e *typed.FunctionExpr, m mode) {
	u.expr(e.Body, m)
	if e.Cases != nil {
		u.cases(e.Cases.Cases, m)
	}
	for _, param := range e.Params {
		u.expr(param.Default, m)
		u.pattern(param.Pattern, m)
	}
}

func (u uses) application(e *typed.ApplyExpr, m mode) {
	// The callee takes the arguments before the first omitted one at once, and a closure keeps the others.
	applied := slices.IndexFunc(e.Args, isOmitted)
	switch {
	case isRef(e):
		applied = 0
	case applied < 0:
		applied = len(e.Args)
	}
	callee := m.then(inspected)
	if applied == 0 {
		callee = m.then(guarded)
	}
	u.expr(e.Func, callee)
	for i, arg := range e.Args {
		if i < applied {
			u.expr(arg.Value, m.then(inspected))
		} else {
			u.expr(arg.Value, m.then(guarded))
		}
	}
}

func (u uses) record(e *typed.RecordExpr, m mode) {
	u.expr(e.With, m.then(inspected))
	switch e.Fields[0].Field.Layout.Kind {
	case types.FloatRecord:
		m = m.then(inspected)
	case types.UnboxedRecord:
	default:
		m = m.then(guarded)
	}
	for _, field := range e.Fields {
		u.expr(field.Value, m)
	}
}

// cases returns the mode in which the cases use the matched value.
func (u uses) cases(cases []*typed.Case, m mode) mode {
	subject := ignored
	for _, c := range cases {
		u.expr(c.Guard, m.then(inspected))
		u.expr(c.Body, m)
		subject = max(subject, u.pattern(c.Pattern, m), u.pattern(c.Exception, m))
	}
	return subject
}

// pattern returns the mode in which a pattern, whose scope has been visited, uses the matched value.
func (u uses) pattern(pattern typed.Pattern, m mode) mode {
	subject := guarded
	var visit func(typed.Pattern)
	visit = func(pattern typed.Pattern) {
		switch p := pattern.(type) {
		case nil, *typed.AnyPattern, *typed.OrPattern:
		case *typed.VarPattern:
			subject = max(subject, u[p.Ident])
		case *typed.AliasPattern:
			subject = max(subject, u[p.Ident])
		case *typed.ConstructPattern:
			if subject = inspected; p.Constructor.Kind == types.ExtensionTag {
				u.path(p.Constructor.Extension, p.Env, m.then(inspected))
			}
		default:
			subject = inspected
		}
		typed.EachSubpattern(pattern, visit)
	}
	visit(pattern)
	return m.then(subject)
}

func (u uses) bindings(recursive bool, bindings []*typed.Binding, m mode) {
	// Recursive bindings can raise each other's modes, so those that have risen are visited again.
	visited := make([]mode, len(bindings))
	for again := true; again; {
		again = false
		for i, b := range bindings {
			if needed := u.pattern(b.Pattern, m); needed > visited[i] {
				visited[i], again = needed, recursive
				u.expr(b.Expr, needed)
			}
		}
	}
}

func (u uses) extension(constructor *typed.ExtensionConstructor, in *env.Env, m mode) {
	if constructor.Rebind != nil {
		u.path(constructor.Rebind, in, m)
	}
}

func (u uses) moduleBinding(id *types.Ident, module typed.ModuleExpr, m mode) {
	u.module(module, m.then(max(guarded, u[id])))
}

func (u uses) module(module typed.ModuleExpr, m mode) {
	switch module := module.(type) {
	case *typed.IdentModule:
		u.path(module.Path, module.Env, m)
	case *typed.StructModule:
		for _, item := range slices.Backward(module.Structure.Items) {
			u.item(item, m)
		}
	case *typed.FunctorModule:
		u.module(module.Body, m.then(delayed))
	case *typed.ApplyModule:
		u.module(module.Functor, m.then(inspected))
		u.module(module.Arg, m.then(inspected))
	case *typed.UnpackModule:
		u.expr(module.Expr, m)
	case *typed.ConstraintModule:
		if module.Coercion != nil {
			m = m.then(inspected)
		}
		u.module(module.Module, m)
	}
}

func (u uses) item(item typed.Item, m mode) {
	switch item := item.(type) {
	case *typed.EvalItem:
		u.expr(item.Expr, m.then(guarded))
	case *typed.LetItem:
		u.bindings(item.Rec, item.Bindings, m)
	case *typed.ExtensionItem:
		for _, constructor := range item.Constructors {
			u.extension(constructor, item.Env, m)
		}
	case *typed.ModuleItem:
		u.moduleBinding(item.Ident, item.Module, m)
	case *typed.RecModuleItem:
		for _, b := range item.Bindings {
			u.module(b.Module, m.then(inspected))
		}
	case *typed.IncludeItem:
		needed := m
		for _, bound := range item.Bound {
			needed = max(needed, u[bound.Ident])
		}
		if _, literal := item.Module.(*typed.StructModule); !literal {
			needed = inspected
		}
		u.module(item.Module, m.then(needed))
	case *typed.ClassItem:
		u.classes(item, m.then(inspected))
	}
}
