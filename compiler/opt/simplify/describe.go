package simplify

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/policy"
	"caravan/compiler/opt/summary"
)

// maxStubSize is where a stub has taken in so much of what it adapts that it must earn its inlining like any function.
const maxStubSize = 40

// describe works out what callers can know of the simplified fn.
func (u *Unit) describe(fn *Function) {
	f := fn.Body
	fn.Size, fn.usage, fn.NeverReturns, fn.Recursive = size(f), nil, true, false
	fn.Stub = fn.Stub && fn.Size <= maxStubSize
	var result summary.Fact
	for _, b := range f.Blocks {
		if b.Exit != ir.Return {
			continue
		}
		info, closure := f.Vars[b.Args[0]], madeClosure(b)
		if !fn.NeverReturns && closure != result.Closure {
			closure = ""
		}
		if !fn.NeverReturns && info != result.VarInfo {
			info = ir.VarInfo{Kind: info.Kind.Join(result.Kind)}
		}
		result.VarInfo, result.Closure, fn.NeverReturns = info, closure, false
	}
	if fn.Inline == ir.Never {
		// People use the attribute to keep a body to itself, so an edit to it must not reach callers.
		result = summary.Fact{VarInfo: ir.VarInfo{Kind: result.Kind}}
	}
	if fn.Result = result; !u.Does(policy.Results) {
		fn.Result, fn.NeverReturns = summary.Fact{}, false
	}
	fn.Light = fn.Size <= u.MaxInlined
	for b, in := range f.Instrs() {
		fn.Recursive = fn.Recursive || in.Op == ir.OpCall && in.Sym == fn.Name
		if in.Op == ir.OpCall && !fn.reenters {
			callee := u.Function(in.Sym)
			fn.reenters = callee != nil && callee != fn && callee.state == improving
		}
		if fn.Light && (in.Op == ir.OpCall || in.Op == ir.OpApply) {
			fn.Light = fn.usageOf(f).blocks[b.ID]&rarelyRun != 0
		}
	}
	if u.Does(policy.SpecialiseCalls) && !fn.Item {
		fn.Uses = u.findUses(fn)
	}
}

// isLight reports whether fn is known, and does so little that a call of it is a large part of its cost.
func (u *Unit) isLight(fn *Function) bool {
	if fn == nil || fn.state == pending && fn.Size > u.MaxInlined {
		return false
	}
	u.Realise(fn)
	return fn.state == finished && fn.Light
}

// isWorthCopying reports whether source should get a copy that knows the function or module in fact.
func (s *simplifier) isWorthCopying(source *Function, fact summary.Fact) bool {
	u, limit := s.unit, s.unit.MaxInlined/5
	given := u.codeIn(fact, 0)
	if given != nil && source.Size > limit && source.isBusy() {
		return false
	}
	// The standard library's iterators have too many callers for each to get a copy.
	if given != nil && (s.traits&insideLoop != 0 || !source.Name.IsStandard()) {
		limit = 2 * u.MaxInlined / 3
	}
	return source.Size <= limit || u.isLight(given) ||
		// A recursion through an iterator, as over a tree's children, is a loop too.
		given != nil && (given.state == improving || given.reenters) && source.Size <= u.MaxInlined/3
}

// isBusy reports whether fn runs once for each call, and calls so much else that one more direct call would not show.
func (fn *Function) isBusy() bool {
	if fn.Body == nil || fn.Recursive {
		return false
	}
	const enough = 3
	traits, calls := fn.usageOf(fn.Body).blocks, 0
	for b, in := range fn.Body.Instrs() {
		if in.Op == ir.OpApply && traits[b.ID]&insideLoop != 0 {
			return false
		} else if in.Op == ir.OpCall && traits[b.ID]&rarelyRun == 0 {
			calls++
		}
	}
	return calls >= enough
}

// madeClosure returns the function whose closure b makes and returns, if it does.
func madeClosure(b *ir.Block) ir.Symbol {
	for i := range b.Instrs {
		if in := &b.Instrs[i]; in.Op == ir.OpClosure && in.Dst == b.Args[0] {
			return in.Sym
		}
	}
	return ""
}

// isPolymorphic reports whether a primitive gains from knowing its arguments' kinds.
func isPolymorphic(primitive ir.Symbol) bool {
	_, compares := comparisons[primitive]
	return compares || primitive == hashPrimitive
}

// findUses says which of fn's parameters it calls or compares, leaving out those that change as it recurses.
func (u *Unit) findUses(fn *Function) []summary.Use {
	f := fn.Body
	uses := make([]summary.Use, len(f.Vars))
	params := f.Params()
	varies := make([]bool, len(params))
	for _, b := range slices.Backward(f.Blocks) {
		if b.Exit == ir.Jump && u.Does(policy.Streams) {
			// A loop's first stream is worth knowing, even though the loop replaces it.
			for i, v := range b.Args {
				uses[v] |= uses[b.Succs[0].Params[i]] & summary.Called
			}
		}
		for i := len(b.Instrs) - 1; i >= 0; i-- {
			switch in := &b.Instrs[i]; in.Op {
			case ir.OpApply:
				uses[in.Args[len(in.Args)-1]] |= summary.Called
			case ir.OpField, ir.OpCapture, ir.OpSibling:
				if in.Flags&ir.FlagMutable == 0 {
					uses[in.Args[0]] |= uses[in.Dst] & summary.Called
				}
			case ir.OpExternal:
				if isPolymorphic(in.Sym) && in.Flags&ir.FlagUnspecialised == 0 {
					for _, v := range in.Args {
						uses[v] |= summary.Compared
					}
				}
			case ir.OpClosure:
				for _, v := range in.Args {
					uses[v] |= summary.Called
				}
			case ir.OpCall:
				callee := u.Function(in.Sym)
				for position, v := range in.Args {
					switch {
					case callee == fn:
						varies[position] = varies[position] || v != params[position]
					case callee == nil:
					case callee.state == improving:
						uses[v] |= summary.Called
					case position < len(callee.Uses):
						uses[v] |= callee.Uses[position]
					}
				}
			}
		}
	}
	found := make([]summary.Use, len(params))
	for i, p := range params {
		if !varies[i] && f.Kind(p) == ir.Value {
			found[i] = uses[p]
		}
	}
	return found
}

// size estimates the machine code of f.
func size(f *ir.Func) (total int) {
	for _, b := range f.Blocks {
		for i := range b.Instrs {
			total += instrSize(&b.Instrs[i])
		}
		total += exitSize(b)
	}
	return total
}

const callSize = 2

func instrSize(in *ir.Instr) int {
	switch {
	case in.Op.IsCall():
		return callSize + len(in.Args)
	case in.Op.Allocates():
		return 3 + len(in.Args)
	case in.Op == ir.OpIsInt || in.Op == ir.OpCompare || in.Op == ir.OpOpaque || in.Op == ir.OpCaught:
		return 0
	}
	return 1
}

func exitSize(b *ir.Block) int {
	switch b.Exit {
	case ir.Branch:
		return 2
	case ir.Switch:
		return 2 + len(b.Cases)
	case ir.Raise, ir.Catch:
		return 1
	}
	return 0
}
