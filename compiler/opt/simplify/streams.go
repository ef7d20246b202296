package simplify

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/policy"
	"caravan/compiler/opt/summary"
)

// A stream is a closure that gives an element and the closure for the rest. When the rest runs the same function again,
// a loop over the stream can call that function directly, inline it, and keep what it captures in variables.

// seqTake is the standard library's one stream whose rest is either of two closures, chosen by a test with no effect.
// Putting that test off until the rest is forced makes it a steady stream like the others.
const seqTake = "Stdlib__Seq.take_aux"

// takeNextArgument gives the lowered f one more parameter, to which it applies what it would have returned.
func takeNextArgument(f *ir.Func) {
	b := &ir.Builder{Func: f}
	entry, next := f.Blocks[0], f.NewVar(ir.Value)
	entry.Params = slices.Insert(entry.Params, f.Arity(), next)
	for _, block := range f.Blocks {
		if b.Block = block; block.Exit == ir.Return {
			b.Return(b.Op(ir.OpApply, ir.Value, next, block.Args[0]))
		}
	}
}

// findNext returns the function of the closure in field 1 of every block that f returns, if there is one.
func (u *Unit) findNext(f *ir.Func) (next ir.Symbol) {
	var defs map[ir.Var]*ir.Instr
	for _, b := range f.Blocks {
		if b.Exit != ir.Return || f.Vars[b.Args[0]].Form == ir.Number {
			continue
		}
		if defs == nil {
			defs = map[ir.Var]*ir.Instr{}
			for _, in := range f.Instrs() {
				if in.Op == ir.OpAlloc && len(in.Args) == 2 || in.Op == ir.OpClosure || in.Op == ir.OpCall {
					defs[in.Dst] = in
				}
			}
		}
		var found ir.Symbol
		switch node := defs[b.Args[0]]; {
		case node == nil:
		case node.Op == ir.OpCall:
			if callee := u.Function(node.Sym); callee != nil && callee.state == finished {
				found = callee.Next
			}
		case node.Op == ir.OpAlloc && node.Flags&ir.FlagMutable == 0:
			if rest := defs[node.Args[1]]; rest != nil && rest.Op == ir.OpClosure {
				found = rest.Sym
			} else if rest := u.appliedFunction(summary.Fact{VarInfo: f.Vars[node.Args[1]]}); rest != nil {
				found = rest.Name
			}
		}
		if found == "" || next != "" && found != next {
			return ""
		}
		next = found
	}
	return next
}

// steadyClosures returns, by position, the functions that the parameters of a loop about to be entered will always run.
func (s *simplifier) steadyClosures(header *ir.Block, traits blockTraits) map[int]*Function {
	u, at := s.unit, &s.frame.labels[header.ID]
	if traits&loopHeader == 0 || at.first == 0 || at.first != at.last || u.Settled || !u.Does(policy.Streams) {
		return nil
	}
	var steady map[int]*Function
	for i, start := range s.edges[at.first-1].args {
		first := s.functionOf(start)
		if first == nil || !advancesStream(s.frame.body, header, i) {
			continue
		}
		if rest := u.nextOf(first); rest != nil && rest.Arity == 1 && u.nextOf(rest) == rest && u.conforms(first, rest) {
			if steady == nil {
				steady = map[int]*Function{}
			}
			steady[i] = rest
		}
	}
	return steady
}

func (u *Unit) nextOf(fn *Function) *Function {
	if u.Realise(fn); fn.state != finished {
		return nil
	}
	return u.Function(fn.Next)
}

// advancesStream reports whether a loop only ever replaces a parameter with field 1 of what calling it gives.
func advancesStream(f *ir.Func, header *ir.Block, position int) bool {
	param := header.Params[position]
	nodes, rests := []ir.Var{}, []ir.Var{param}
	for _, b := range f.Blocks[header.ID:] {
		for i := range b.Instrs {
			switch in := &b.Instrs[i]; {
			case in.Op == ir.OpApply && len(in.Args) == 2 && in.Args[1] == param:
				nodes = append(nodes, in.Dst)
			case in.Op == ir.OpField && in.Imm == 1 && slices.Contains(nodes, in.Args[0]):
				rests = append(rests, in.Dst)
			}
		}
		if b.Exit == ir.Jump && b.Succs[0] == header && !slices.Contains(rests, b.Args[position]) {
			return false
		}
	}
	return len(nodes) > 0
}

// Conforms reports whether every closure of one function would do as a closure of another.
func (u *Unit) Conforms(function, as ir.Symbol) bool {
	return function == as || u.conforms(u.Function(function), u.Function(as))
}

func (u *Unit) conforms(fn, as *Function) bool {
	if fn == nil || as == nil || fn == as {
		return fn != nil && fn == as
	}
	if !as.HasEnv || !sameLayout(fn, as) {
		return false
	}
	return slices.EqualFunc(fn.Captured, as.Captured, func(have, want summary.Fact) bool {
		return have == want || want == summary.Fact{} || want.Closure != "" && u.conforms(u.appliedFunction(have), u.Function(want.Closure))
	})
}

// sameLayout reports whether two functions are made from the same code, and keep what it captures in the same slots.
func sameLayout(a, b *Function) bool {
	if a.Given > 0 || b.Given > 0 {
		return a.Given == b.Given && a.Arity == b.Arity && a.Applies == b.Applies && a.Group != nil && b.Group != nil
	}
	x, y := a.instance, b.instance
	if x == nil || y == nil {
		return x != nil && a.source == b
	}
	if a.source != b.source || !slices.Equal(x.slots, y.slots) {
		return false
	}
	for i, slot := range x.slots {
		if slot == dropped && x.facts[i] != y.facts[i] {
			return false
		}
	}
	return true
}

// Captured returns the function whose closure is in a slot of every closure of holder, if there is one.
func (u *Unit) Captured(holder ir.Symbol, slot int64) ir.Symbol {
	if fn := u.Function(holder); fn != nil && slot < int64(len(fn.Captured)) {
		return fn.Captured[slot].Closure
	}
	return ""
}
