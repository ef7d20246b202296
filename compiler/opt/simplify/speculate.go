package simplify

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/fold"
	"caravan/compiler/opt/policy"
)

// What inlining is worth for each thing that it removes, beyond the code that goes with it.
const (
	directCallBenefit = 30 // an unknown call becomes known
	allocationBenefit = 14 // an argument or the result need not be built
	closureBenefit    = 40 // a closure need not be built, or learns what it captures
	branchBenefit     = 3
	// loopFactor scales the threshold and the benefit of a call in a loop.
	loopFactor = 3
)

// weigh compares the growth that inlining fn at this call causes with its benefit.
func (s *simplifier) weigh(site *callSite, fn *Function) Decision {
	u, args := s.unit, site.instr.Args
	call := callSize + len(args)
	d := Decision{Reason: TooLarge, Size: fn.Size, Growth: fn.Size - call, Threshold: u.Threshold}
	if fn.Size > u.MaxInlined {
		return d
	}
	if !u.Does(policy.Speculate) {
		if d.Growth <= d.Threshold && !fn.NeverReturns {
			d.Reason = Profitable
		}
		return d
	}
	if site.use&(inspected|applied) != 0 || s.runsOnce() || slices.ContainsFunc(args, s.isInformative) {
		residue, benefit, called := s.speculate(site, fn)
		d.Growth, d.Benefit = residue-call, benefit
		for _, callee := range called {
			if d.Growth <= u.MaxInlined/6 || u.isLight(callee) {
				d.Benefit += directCallBenefit
			}
		}
	}
	switch {
	case s.traits&rarelyRun != 0 && s.traits&insideLoop == 0 || fn.NeverReturns && s.handler == nil:
		d.Reason, d.Threshold, d.Benefit = RarelyRun, 0, 0
	case s.runsOnce():
		d.Threshold = 0
	case s.traits&insideLoop != 0:
		d.Threshold, d.Benefit = loopFactor*d.Threshold, (loopFactor+1)*d.Benefit/2
	}
	if d.Growth <= d.Threshold+d.Benefit {
		d.Reason = Profitable
	}
	return d
}

func (s *simplifier) isInformative(v ir.Var) bool {
	return s.Describe(v).IsKnown() || s.state(v).closure != nil
}

// speculate simplifies fn's body for this call's arguments without building it. It returns the size of what would be
// left, the worth of what would go, and the functions that would be called directly (twice if in a loop).
func (s *simplifier) speculate(site *callSite, fn *Function) (residue, benefit int, called []*Function) {
	body, usage := fn.Body, fn.usageOf(fn.Body)
	s.guesses = append(s.guesses[:0], make([]guess, len(body.Vars))...)
	s.reached = append(s.reached[:0], make([]bool, len(body.Blocks))...)
	guesses, reached := s.guesses, s.reached
	for i, p := range body.Params() {
		guesses[p].Value = s.Describe(site.instr.Args[i])
	}
	value := func(v ir.Var) fold.Value {
		if body.IsConst(v) {
			return fold.Value{VarInfo: body.Vars[v]}
		}
		return guesses[v].Value
	}
	isVariable := func(v ir.Var) bool { return value(v).Form == ir.Variable }
	isCode := func(v ir.Var) bool { return guesses[v].Var != ir.NoVar && s.functionOf(guesses[v].Var) != nil }
	callee := func(apply *ir.Instr) *Function { return s.functionOf(guesses[apply.Args[len(apply.Args)-1]].Var) }
	reached[0] = true
	resultBenefit := 0
	for _, b := range body.Blocks {
		if !reached[b.ID] {
			continue
		}
		size := 0
		for i := range b.Instrs {
			in := &b.Instrs[i]
			if in.Results == 1 && 0 < len(in.Args) && len(in.Args) <= 2 && in.Op < ir.OpCall && !in.Op.Allocates() {
				operand := value(in.Args[0])
				if result, ok := fold.Evaluate(s, in, body.Kind(in.Dst), operand, value(in.Args[len(in.Args)-1])); ok {
					if result.Form == ir.Address {
						result.Var = s.Const(result.VarInfo)
					}
					guesses[in.Dst].Value = result
					if from := &guesses[in.Args[0]]; operand.Def != nil && operand.Def.Op.Allocates() && !from.counted {
						benefit, from.counted = benefit+allocationBenefit, true
					}
					continue
				}
			}
			if in.Op == ir.OpAlloc && in.Flags&ir.FlagMutable == 0 && !slices.ContainsFunc(in.Args, isVariable) {
				// It becomes static data.
				continue
			}
			size += instrSize(in)
			switch {
			case in.Op == ir.OpApply && isCode(in.Args[len(in.Args)-1]) && usage.blocks[b.ID]&insideLoop != 0:
				called = append(called, callee(in), callee(in))
			case in.Op == ir.OpApply && isCode(in.Args[len(in.Args)-1]):
				called = append(called, callee(in))
			case in.Op == ir.OpClosure && slices.ContainsFunc(in.Args, isCode):
				benefit += closureBenefit
			}
			if in.Op.Allocates() && usage.vars[in.Dst]&returned != 0 {
				resultBenefit = max(resultBenefit, s.freshResultBenefit(site, in))
			}
		}
		if b.Exit == ir.Branch || b.Exit == ir.Switch {
			if tested := value(b.Args[0]); tested.Form == ir.Number {
				reached[fold.Target(b, tested.Bits).ID] = true
				residue, benefit = residue+size, benefit+branchBenefit
				continue
			}
		}
		residue += size + exitSize(b)
		for _, succ := range b.Succs {
			reached[succ.ID] = true
		}
	}
	return residue, benefit + resultBenefit, called
}

// guess is what speculation knows of one of the callee's variables.
type guess struct {
	fold.Value
	counted bool
}

// freshResultBenefit is the worth of seeing the allocation that a call returns.
func (s *simplifier) freshResultBenefit(site *callSite, allocation *ir.Instr) int {
	switch {
	case allocation.Op == ir.OpClosure && (site.use&applied != 0 || s.runsOnce()):
		return closureBenefit
	case site.use&inspected != 0, s.runsOnce() && site.use&stored != 0:
		return allocationBenefit
	}
	return 0
}

// isNearMiss reports whether one allocation less would have made the call worth inlining.
func (d Decision) isNearMiss() bool {
	return d.Reason == TooLarge && d.Growth <= d.Threshold+d.Benefit+allocationBenefit
}

// inspectsNearMiss reports whether code that was inlined later, such as a bind, takes one of those results apart.
func (s *simplifier) inspectsNearMiss() bool {
	if len(s.nearMisses) == 0 {
		return false
	}
	slices.Sort(s.nearMisses)
	for _, in := range s.Instrs() {
		for position, v := range in.Args {
			if _, found := slices.BinarySearch(s.nearMisses, v); found && operandUse(s.Func, in, position)&inspected != 0 {
				return true
			}
		}
	}
	return false
}
