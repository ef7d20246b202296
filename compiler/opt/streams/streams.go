// Package streams turns a loop over a stream into a state machine with its state in variables.
//
// A stream is a closure that gives an element and the closure for the rest, as a Seq.t does. The loop's call of it is of
// an unknown function, and what the rest can be is not known until that call is inlined. So the call is tested for one
// function at a time, which is inlined, until the functions found so far lead to no other. The closures can then be
// held as a number that tells the function, and what that function captures.
package streams

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/passes"
	"caravan/compiler/opt/simplify"
)

const (
	// maxGrowth is the size of the code that may be inlined for one loop, in units of the largest inlined function.
	maxGrowth = 8
	// A function may spend baseWork steps on its streams, and workFactor more for each unit of its size.
	baseWork, workFactor = 250_000, 30
)

// Fuse rewrites the loops of fn that run streams of known functions, and reports whether there were any.
func Fuse(unit *simplify.Unit, fn *simplify.Function, context *passes.Context) (changed bool) {
	if len(steps(fn.Body)) == 0 {
		return false
	}
	f := &fuser{unit: unit, fn: fn, context: context, work: baseWork + workFactor*len(fn.Body.Vars)}
	for next := 0; next < len(steps(fn.Body)) && f.work > 0; {
		original := fn.Body
		if fn.Body = original.Clone(); f.fuse(steps(fn.Body)[next]) {
			passes.Prune(fn.Body, context)
			changed = true
		} else {
			fn.Body, next = original, next+1
		}
	}
	return changed
}

// steps returns the calls of a closure that a loop replaces as it goes round.
func steps(f *ir.Func) (calls []*ir.Instr) {
	var carried map[ir.Var]bool
	for _, b := range f.Blocks {
		if b.Exit != ir.Jump || b.Succs[0].ID > b.ID {
			continue
		}
		if carried == nil {
			carried = map[ir.Var]bool{}
		}
		for _, param := range b.Succs[0].Params {
			carried[param] = true
		}
	}
	if carried == nil {
		return nil
	}
	for _, in := range f.Instrs() {
		if in.Op == ir.OpApply && carried[callee(in)] {
			calls = append(calls, in)
		}
	}
	return calls
}

// innerSteps returns the calls of closures that come out of one that has been tested for its function.
func innerSteps(f *ir.Func) (calls []*ir.Instr) {
	inner := make([]bool, len(f.Vars))
	for _, b := range f.Blocks {
		for i := range b.Instrs {
			switch in := &b.Instrs[i]; in.Op {
			case ir.OpAs:
				inner[in.Dst] = true
			case ir.OpField, ir.OpCapture, ir.OpExcept:
				inner[in.Dst] = inner[in.Args[0]]
			case ir.OpApply:
				if inner[callee(in)] {
					calls = append(calls, in)
				}
			}
		}
		for i, arg := range b.Args {
			if b.Exit == ir.Jump && inner[arg] {
				inner[b.Succs[0].Params[i]] = true
			}
		}
	}
	return calls
}

func callee(apply *ir.Instr) ir.Var { return apply.Args[len(apply.Args)-1] }

type fuser struct {
	unit    *simplify.Unit
	fn      *simplify.Function
	context *passes.Context
	work    int
}

// attempt is the function with some of a stream's stages inlined.
type attempt struct {
	*state
	// decisions counts the unit's decisions up to then.
	decisions int
}

// fuse rewrites the loop that step advances, with as many of the stream's stages as it can. If it reports failure, the
// body is of no more use.
func (f *fuser) fuse(step *ir.Instr) bool {
	attempts := f.discover(step)
	for i, attempt := range slices.Backward(attempts) {
		if i == 0 || attempt.flatten() {
			f.fn.Body = attempt.body
			f.unit.Retract(f.fn, attempt.decisions)
			return i > 0
		}
	}
	return false
}

// discover inlines ever deeper stages, and returns the function as it was before each round of that and at the end.
func (f *fuser) discover(step *ir.Instr) (attempts []attempt) {
	growth := 0
	for calls := []*ir.Instr{step}; ; calls = innerSteps(f.fn.Body) {
		f.work -= len(f.fn.Body.Vars)
		state := findState(analyse(f.unit, f.fn), calls)
		if attempts == nil && !state.holds[step.Dst] || state.isRecursive() {
			return attempts
		}
		attempts = append(attempts, attempt{state, len(f.unit.Decisions)})
		more := f.markCalls(state)
		if growth += more; more == 0 || growth > maxGrowth*f.unit.MaxInlined || f.work < 0 {
			return attempts
		}
		f.unit.Expand(f.fn)
		passes.Prune(f.fn.Body, f.context)
	}
}

// markCalls asks for the inlining of the calls whose results are state, and returns the size of that.
func (f *fuser) markCalls(state *state) (size int) {
	for _, in := range f.fn.Body.Instrs() {
		if in.Op != ir.OpApply && in.Op != ir.OpCall || !state.needs(in) || in.Flags&ir.FlagNeverInlined != 0 {
			continue
		}
		target := in.Sym
		if in.Op == ir.OpApply {
			known := state.flows[callee(in)]
			if at := slices.IndexFunc(known, func(o *origin) bool { return o.family.code != "" }); at >= 0 {
				target = known[at].family.code
			}
		}
		if fn := f.unit.Function(target); f.unit.CanExpand(fn) {
			in.Sym, in.Flags, size = target, in.Flags|ir.FlagExpanded, size+1+fn.Size
		}
	}
	return size
}
