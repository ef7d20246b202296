package simplify

import (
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
			fn.reenters = callee != nil && callee != fn && callee.state == improving && fn.Size <= u.MaxInlined/5
		}
		if fn.Light && (in.Op == ir.OpCall || in.Op == ir.OpApply) {
			fn.Light = fn.usageOf(f).blocks[b.ID]&rarelyRun != 0
		}
	}
	if u.Does(policy.SpecialiseCalls) && !fn.Item {
		fn.Uses = u.findUses(fn)
	}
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
