package exprs

import (
	"slices"

	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/unify"
)

// restrict applies the relaxed value restriction to t, the type of x, before it is generalised.
func (c *Checker) restrict(e *env.Env, x typed.Expr, t *types.Type) {
	if !IsValue(x) {
		unify.LowerContravariant(e, t)
	}
}

// IsValue reports whether the result of x can hold no mutable state that evaluating x creates.
// Its type may then be generalised in full.
func IsValue(x typed.Expr) bool {
	switch x := x.(type) {
	case nil, *typed.IdentExpr, *typed.ConstantExpr, *typed.FunctionExpr, *typed.UnreachableExpr:
		return true
	case *typed.LetExpr:
		return bindValues(x.Bindings) && IsValue(x.Body)
	case *typed.ApplyExpr:
		switch primitiveName(x.Func) {
		case "%raise", "%reraise", "%raise_notrace":
			return len(x.Args) == 1 && IsValue(x.Args[0].Value)
		}
		return x.Args[0].Value == nil && IsValue(x.Func) && all(x.Args, func(arg typed.Argument) bool { return IsValue(arg.Value) })
	case *typed.MatchExpr:
		return IsValue(x.Scrutinee) && len(x.Effects) == 0 &&
			all(x.Cases, func(c *typed.Case) bool { return c.Exception == nil && IsValue(c.Guard) && IsValue(c.Body) })
	case *typed.TupleExpr:
		return all(x.Elems, IsValue)
	case *typed.ConstructExpr:
		return all(x.Args, IsValue)
	case *typed.VariantExpr:
		return IsValue(x.Arg)
	case *typed.RecordExpr:
		return IsValue(x.With) && all(x.Fields, func(f typed.FieldValue) bool { return f.Value == nil || !f.Field.Mutable && IsValue(f.Value) })
	case *typed.FieldExpr:
		return IsValue(x.Record)
	case *typed.ArrayExpr:
		return len(x.Elems) == 0
	case *typed.IfExpr:
		return IsValue(x.Then) && IsValue(x.Else)
	case *typed.SequenceExpr:
		return IsValue(x.Second)
	case *typed.LazyExpr:
		return IsValue(x.Body)
	case *typed.AssertExpr:
		return IsValue(x.Cond)
	case *typed.NewExpr:
		return takesParameter(x.Decl.Type)
	case *typed.ObjectExpr:
		return x.Body.IsValue
	case *typed.LetModuleExpr:
		return IsValueModule(x.Module) && IsValue(x.Body)
	case *typed.OpenExpr:
		return IsValueModule(x.Open.Module) && IsValue(x.Body)
	case *typed.PackExpr:
		return IsValueModule(x.Module)
	}
	return false
}

// IsValueModule is IsValue for a module expression.
func IsValueModule(m typed.ModuleExpr) bool {
	switch m := m.(type) {
	case *typed.IdentModule, *typed.FunctorModule:
		return true
	case *typed.UnpackModule:
		return IsValue(m.Expr)
	case *typed.ConstraintModule:
		return IsValueModule(m.Module)
	case *typed.StructModule:
		return all(m.Structure.Items, isValueItem)
	}
	return false
}

func isValueItem(item typed.Item) bool {
	switch item := item.(type) {
	case *typed.EvalItem:
		return true
	case *typed.LetItem:
		return bindValues(item.Bindings)
	case *typed.ModuleItem:
		return IsValueModule(item.Module)
	case *typed.IncludeItem:
		return IsValueModule(item.Module)
	case *typed.RecModuleItem:
		return all(item.Bindings, func(b *typed.ModuleItem) bool { return IsValueModule(b.Module) })
	case *typed.ExtensionItem:
		return all(item.Constructors, func(c *typed.ExtensionConstructor) bool { return c.Rebind != nil })
	}
	return false
}

func bindValues(bindings []*typed.Binding) bool {
	return all(bindings, func(b *typed.Binding) bool { return IsValue(b.Expr) })
}

func takesParameter(class types.ClassType) bool {
	if named, ok := class.(*types.ClassConstr); ok {
		return takesParameter(named.Body)
	}
	_, isArrow := class.(*types.ClassArrow)
	return isArrow
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}
