package opt

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/passes"
)

// duplicate says that a function's parameter has the same value as a slot of its closure.
type duplicate struct{ param, slot int }

// forwardCaptures makes a function read a parameter instead of a captured variable that every call passes there as well.
// It takes only closures that are made to be called, since all their calls are then in view. Any copy that another unit
// makes of those calls passes the same values.
func (o *optimiser) forwardCaptures(live reached) {
	uses := o.findClosureUses(live.functions)
	for _, data := range live.data {
		for _, code := range data.Code {
			uses.escapes[code] = true
		}
	}
	// A function is in the map once a call has been seen, with what holds at all of them so far.
	duplicates, moved := map[ir.Symbol][]duplicate{}, map[ir.Symbol][]int{}
	for _, fn := range live.functions {
		f, closures := fn.Body, map[ir.Var][]ir.Var{}
		for _, in := range f.Instrs() {
			if in.Op == ir.OpClosure && in.Results == 1 {
				closures[in.Dst] = in.Args
			}
			if in.Op != ir.OpCall || !uses.made[in.Sym] || uses.escapes[in.Sym] || len(in.Args) == 0 {
				continue
			}
			args, closure := in.Args[:len(in.Args)-1], in.Args[len(in.Args)-1]
			if in.Sym == f.Name && closure == f.Env {
				for i, arg := range args {
					if arg != f.Params()[i] && !slices.Contains(moved[in.Sym], i) {
						moved[in.Sym] = append(moved[in.Sym], i)
					}
				}
				continue
			}
			here := findDuplicates(args, closures[closure])
			if before, seen := duplicates[in.Sym]; seen {
				here = slices.DeleteFunc(here, func(d duplicate) bool { return !slices.Contains(before, d) })
			}
			duplicates[in.Sym] = here
		}
	}
	for _, fn := range live.functions {
		for _, d := range duplicates[fn.Name] {
			if fn.HasEnv && !slices.Contains(moved[fn.Name], d.param) {
				// What the simplifier knows of a body is kept by the body's identity.
				fn.Body = fn.Body.Clone()
				passes.ReplaceCapture(fn.Body, d.slot, fn.Body.Params()[d.param])
			}
		}
	}
}

func findDuplicates(args, captured []ir.Var) (found []duplicate) {
	for slot, v := range captured {
		if param := slices.Index(args, v); param >= 0 {
			found = append(found, duplicate{param, slot})
		}
	}
	return found
}
