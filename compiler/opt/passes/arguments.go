package passes

import (
	"slices"

	"caravan/compiler/ir"
)

// DropDeadArguments passes unit for the parameters that a group of functions only hands round among themselves.
func DropDeadArguments(group []*ir.Func, context *Context) {
	members := make(map[ir.Symbol]bool, len(group))
	for _, f := range group {
		members[f.Name] = true
	}
	live, feeds := map[Position]bool{}, map[Position][]Position{}
	var work []Position
	for _, f := range group {
		params := f.Params()
		for _, b := range f.Blocks {
			for in, v := range b.Operands() {
				if !slices.Contains(params, *v) {
					continue
				}
				from := Position{f.Name, slices.Index(params, *v)}
				if in != nil && in.Op == ir.OpCall && members[in.Sym] && *v != f.Env {
					for i, arg := range in.Args {
						if to := (Position{in.Sym, i}); arg == *v {
							feeds[to] = append(feeds[to], from)
						}
					}
				} else if !live[from] {
					live[from], work = true, append(work, from)
				}
			}
		}
		if f.Env != ir.NoVar {
			env := Position{f.Name, f.Arity()}
			live[env], work = true, append(work, env)
		}
	}
	for len(work) > 0 {
		last := work[len(work)-1]
		work = work[:len(work)-1]
		for _, from := range feeds[last] {
			if !live[from] {
				live[from], work = true, append(work, from)
			}
		}
	}
	for _, f := range group {
		dropped := false
		for _, in := range f.Instrs() {
			for i, arg := range in.Args {
				if in.Op == ir.OpCall && members[in.Sym] && !live[Position{in.Sym, i}] && !f.IsConst(arg) {
					in.Args[i], dropped = f.Filler(f.Kind(arg)), true
				}
			}
		}
		if dropped {
			Prune(f, context)
		}
	}
}
