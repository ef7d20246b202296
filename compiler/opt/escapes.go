package opt

import (
	"caravan/compiler/ir"
	"caravan/compiler/opt/simplify"
)

// closureUses says, by first member, which groups' closures are made, and with which more is done than to call them.
type closureUses struct{ made, escapes map[ir.Symbol]bool }

func (o *optimiser) findClosureUses(functions []*simplify.Function) closureUses {
	uses := closureUses{map[ir.Symbol]bool{}, map[ir.Symbol]bool{}}
	for _, fn := range functions {
		o.noteClosureUses(fn, uses)
	}
	return uses
}

func (o *optimiser) noteClosureUses(fn *simplify.Function, uses closureUses) {
	f := fn.Body
	groups := map[ir.Var]ir.Symbol{}
	if f.Env != ir.NoVar && fn.Group != nil {
		groups[f.Env] = fn.Group[0]
	}
	for _, in := range f.Instrs() {
		if in.Op == ir.OpSibling && groups[in.Args[0]] != "" {
			groups[in.Dst] = groups[in.Args[0]]
		} else if in.Op == ir.OpClosure {
			uses.made[in.Sym] = true
			for i := range ir.Var(in.Results) {
				groups[in.Dst+i] = in.Sym
			}
		}
	}
	if len(groups) == 0 {
		return
	}
	for _, b := range f.Blocks {
		for in, v := range b.Operands() {
			group := groups[*v]
			if group == "" || in != nil && (in.Op == ir.OpCapture || in.Op == ir.OpSibling) {
				continue
			}
			if in != nil && in.Op == ir.OpCall && v == &in.Args[len(in.Args)-1] {
				if callee := o.Function(in.Sym); callee != nil && callee.HasEnv && callee.Group != nil && callee.Group[0] == group {
					continue
				}
			}
			uses.escapes[group] = true
		}
	}
}
