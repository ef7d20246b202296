package lower

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/lower/prims"
	"caravan/compiler/lower/printf"
	"caravan/compiler/lower/repr"
	"caravan/compiler/typed"
	"caravan/compiler/types"
)

// expandLibrary lowers a call of a function of the standard library that has better code here, or returns NoVar.
func (l *lowerer) expandLibrary(callee *typed.IdentExpr, c call) ir.Var {
	if callee.Value.Kind != types.RegularValue || callee.Path == nil {
		return ir.NoVar
	}
	if operation, ok := l.operationNamed(callee); ok && operation.Arity() == len(c.args) {
		args := l.arguments(c.args)
		l.f.Span = c.node.Span
		return operation.Apply(l.f, args)
	}
	if v := l.searchList(callee, c); v != ir.NoVar {
		return v
	}
	switch {
	case !l.ExpandFormats:
		return ir.NoVar
	case c.isLibrary("Stdlib", "^", 2):
		return l.expandConcatenation(c)
	case c.isLibrary("Stdlib__String", "concat", 2):
		return l.expandJoin(c)
	}
	return l.expandFormat(callee, c)
}

// operationNamed returns what e stands for, if that is an operation and e's type is of use to it.
func (l *lowerer) operationNamed(e *typed.IdentExpr) (prims.Specialised, bool) {
	operation, ok := prims.Specialise(typed.OperationOf(e), repr.Of(&e.Node))
	if ok && e.Path.Kind == types.DotPath {
		l.storedValue(e) // which links its unit
	}
	return operation, ok
}

func (l *lowerer) operationValue(operation prims.Specialised) ir.Var {
	return l.stub("structural", operation.Type, operation.Arity(), func(args []ir.Var) ir.Var { return operation.Apply(l.f, args) })
}

// isLibrary reports whether c applies a function at the top of a unit to the given number of arguments.
func (c call) isLibrary(unit, name string, arity int) bool {
	callee, ok := c.callee.(*typed.IdentExpr)
	return ok && len(c.args) == arity && callee.IsLibrary(unit, name) && !slices.ContainsFunc(c.args, isOmitted)
}

// textOperand is an operand of ^, or the character of one that is written String.make 1 c.
type textOperand struct {
	typed.Expr
	isCharacter bool
}

// maxJoined bounds the operands of ^ that are joined at once, all of which are live together.
const maxJoined = 16

// expandConcatenation lowers a chain of ^ with one allocation, or returns NoVar if that would save nothing.
func (l *lowerer) expandConcatenation(c call) ir.Var {
	if l.failing {
		return ir.NoVar
	}
	room := maxJoined - 2
	chain := appendOperands(appendOperands(nil, c.args[0].Value, &room), c.args[1].Value, &room)
	if len(chain) == 2 && !chain[0].isCharacter && !chain[1].isCharacter {
		return ir.NoVar
	}
	return l.concatenate(c, chain)
}

// expandJoin lowers String.concat of a literal separator and a list that is written out, or returns NoVar.
func (l *lowerer) expandJoin(c call) ir.Var {
	separator, isLiteral := c.args[0].Value.(*typed.ConstantExpr)
	if l.failing || !isLiteral {
		return ir.NoVar
	}
	var chain []textOperand
	cell, ok := c.args[1].Value.(*typed.ConstructExpr)
	for ; ok && len(cell.Args) == 2; cell, ok = cell.Args[1].(*typed.ConstructExpr) {
		chain = append(chain, textOperand{Expr: separator}, textOperand{Expr: cell.Args[0]})
	}
	if !ok || len(chain) <= 2 || len(chain) > 2*maxJoined {
		return ir.NoVar
	}
	return l.concatenate(c, chain[1:])
}

func (l *lowerer) concatenate(c call, chain []textOperand) ir.Var {
	operands := make([]printf.Operand, len(chain))
	for i, operand := range slices.Backward(chain) {
		operands[i] = printf.Operand{Value: l.value(operand.Expr), IsCharacter: operand.isCharacter}
	}
	l.f.Span = c.node.Span
	return printf.Printer{Function: l.f, Library: l}.Concatenate(operands)
}

func appendOperands(chain []textOperand, e typed.Expr, room *int) []textOperand {
	if application, ok := e.(*typed.ApplyExpr); ok {
		switch c := flattenCall(application); {
		case *room > 0 && c.isLibrary("Stdlib", "^", 2):
			*room--
			return appendOperands(appendOperands(chain, c.args[0].Value, room), c.args[1].Value, room)
		case c.isLibrary("Stdlib__String", "make", 2):
			if count, ok := c.args[0].Value.(*typed.ConstantExpr); ok && count.Value.Int == 1 {
				return append(chain, textOperand{c.args[1].Value, true})
			}
		}
	}
	return append(chain, textOperand{Expr: e})
}
