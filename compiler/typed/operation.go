package typed

import (
	"caravan/compiler/ast"
	"caravan/compiler/types"
)

// OperationOf returns the operation that e is known to be: by name, or as a function that only passes on its parameters.
func OperationOf(e Expr) types.Operation {
	switch e := e.(type) {
	case *IdentExpr:
		return e.operation()
	case *FunctionExpr:
		call, ok := e.Body.(*ApplyExpr)
		if !ok || len(call.Args) != len(e.Params) || e.Attributes != (FunctionAttributes{}) {
			break
		}
		for i, param := range e.Params {
			variable, isVariable := param.Pattern.(*VarPattern)
			arg, isName := call.Args[i].Value.(*IdentExpr)
			if !isVariable || !isName || param.Label.Kind != ast.NoLabel || arg.Path != variable.Ident.Path() {
				return types.NoOperation
			}
		}
		if op := OperationOf(call.Func); op.Arity() == len(e.Params) {
			return op
		}
	}
	return types.NoOperation
}

func (e *IdentExpr) operation() types.Operation {
	switch {
	case e.Value.Kind == types.PrimitiveValue:
		if op := types.ComparisonNamed(e.Value.Primitive.Name); op.Arity() == e.Value.Primitive.Arity {
			return op
		}
	case e.IsLibrary("Stdlib", "min"):
		return types.Min
	case e.IsLibrary("Stdlib", "max"):
		return types.Max
	case e.IsLibrary("Stdlib__Hashtbl", "hash"):
		return types.Hash
	}
	return e.Value.Operation
}

// IsLibrary reports whether e names a value at the top of the given unit.
func (e *IdentExpr) IsLibrary(unit, name string) bool {
	return e.Path != nil && e.Path.Kind == types.DotPath && e.Path.Name == name && e.Env.NormalizePrefix(e.Path).Parent.IsUnit(unit)
}
