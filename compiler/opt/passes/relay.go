package passes

import (
	"slices"

	"caravan/compiler/ir"
)

// Position names one parameter of a function.
type Position struct {
	Function ir.Symbol
	Index    int
}

// FindRelayed adds to relayed the boxed parameters that a group of functions only unboxes or hands round among
// themselves. Nothing can tell such a box from another with the same contents.
func FindRelayed(group []*ir.Func, relayed map[Position]bool) {
	passedTo := map[Position][]Position{}
	var candidates []Position
	for _, f := range group {
		for i, param := range f.Params() {
			if !f.Kind(param).IsBoxed() {
				continue
			}
			if targets, ok := followBox(f, param); ok {
				from := Position{f.Name, i}
				candidates, passedTo[from] = append(candidates, from), targets
			}
		}
	}
	for before := -1; before != len(passedTo); {
		before = len(passedTo)
		for _, from := range candidates {
			if slices.ContainsFunc(passedTo[from], func(to Position) bool { _, ok := passedTo[to]; return !ok }) {
				delete(passedTo, from)
			}
		}
	}
	for from := range passedTo {
		relayed[from] = true
	}
}

// followBox returns the parameters of other calls that a box reaches, if it is otherwise only unboxed.
func followBox(f *ir.Func, box ir.Var) (targets []Position, ok bool) {
	holders := map[ir.Var]bool{box: true}
	for before := 0; before != len(holders); {
		before, targets = len(holders), nil
		for _, b := range f.Blocks {
			for _, in := range b.Instrs {
				for i, arg := range in.Args {
					switch {
					case !holders[arg] || in.Op == ir.OpUnbox:
					case in.Op == ir.OpCall:
						targets = append(targets, Position{in.Sym, i})
					default:
						return nil, false
					}
				}
			}
			for i, arg := range b.Args {
				if holders[arg] && b.Exit != ir.Jump {
					return nil, false
				} else if holders[arg] {
					holders[b.Succs[0].Params[i]] = true
				}
			}
		}
	}
	return targets, true
}

// relays reports whether in only passes v where its box does not matter.
func (c *Context) relays(in *ir.Instr, v ir.Var) bool {
	if in == nil || in.Op != ir.OpCall {
		return false
	}
	for i, arg := range in.Args {
		if arg == v && !c.Relayed[Position{in.Sym, i}] {
			return false
		}
	}
	return true
}
