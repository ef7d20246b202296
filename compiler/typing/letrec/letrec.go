// Package letrec decides which recursive definitions of values can be evaluated.
//
// It follows Reynaud, Scherer and Yallop, "A Practical Mode System for Recursive Definitions" (2021): each use of a
// variable has a mode, which says how much of its value the enclosing expression needs. A definition whose shape is known
// in advance may store the recursive variables or delay their use. Any other may not mention them at all.
package letrec

import (
	"caravan/compiler/diag"
	"caravan/compiler/typed"
	"caravan/compiler/types"
)

// mode is how an expression uses a variable, from the least demanding way to the most.
type mode uint8

const (
	ignored   mode = iota
	delayed        // under a function or a lazy
	guarded        // stored in a block, or dropped
	returned       // the value of the expression
	inspected      // applied, matched or otherwise read
)

// then returns the mode of a use in mode inner within a context of mode m.
func (m mode) then(inner mode) mode {
	switch {
	case m == ignored || inner == ignored:
		return ignored
	case m == inspected || m == delayed || inner == returned:
		return m
	}
	return inner
}

// Check fails unless the recursive bindings can be evaluated.
func Check(bindings []*typed.Binding) {
	var group map[*types.Ident]bool
	for _, b := range bindings {
		if _, isFunction := b.Expr.(*typed.FunctionExpr); isFunction {
			continue
		}
		if group == nil {
			group = map[*types.Ident]bool{}
			for _, b := range bindings {
				typed.EachBound(b.Pattern, func(id *types.Ident, _ typed.Pattern) { group[id] = true })
			}
		}
		allowed := guarded
		if ShapeOf(b.Expr).Form == Dynamic {
			allowed = ignored
		}
		u := uses{}
		u.expr(b.Expr, returned)
		for id, used := range u {
			if used > allowed && group[id] {
				diag.Failf(b.Expr.Base().Span, "This could use a value of its let rec before that value exists.\nThe names being defined may appear only under a fun, a lazy or a constructor.")
			}
		}
	}
}

// Mentions returns the test of whether m uses an identifier at run time.
func Mentions(m typed.ModuleExpr) func(*types.Ident) bool {
	u := uses{}
	u.module(m, inspected)
	return func(id *types.Ident) bool { return u[id] != ignored }
}
