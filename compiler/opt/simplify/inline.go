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
	// onlyUseFactor scales the size of a function that is inlined at its only use.
	onlyUseFactor = 4
)

// inlining counts the rounds in which one function has been inlined into another.
type inlining struct{ rounds, last int }

const maxInliningRounds = 3

// consider decides about a direct call, and returns the frame to inline if there is one.
func (s *simplifier) consider(site *callSite, fn *Function) (*frame, Decision) {
	u, flags := s.unit, site.instr.Flags
	fr := &frame{fn: fn}
	forbidden := fn.Inline == ir.Never || flags&ir.FlagNeverInlined != 0
	onlyUse := fn.single && !forbidden && u.Does(policy.Inline) && s.traits&rarelyRun == 0 && !(fn.isGlobal && s.runsOnce())
	// A call that turns up again in a later round is a recursion through closures, which only the function's own body
	// can turn into a loop.
	history := s.owner.inlined[fn]
	isBack := history.rounds > 0 && history.last < s.owner.Round
	// A stub or a function with one use is inlined from its source, and so may never need simplifying alone.
	fromSource := fn.source != nil && fn.Params == nil && !isBack && (fn.source.Stub ||
		fn.state == pending && onlyUse && fn.Size <= onlyUseFactor*u.MaxInlined && !fn.source.usageOf(fn.source.Body).usesSelf)
	if !fromSource {
		u.Realise(fn)
	}
	d := Decision{Size: fn.Size}
	active := s.activeFrame(fn, site.instr.Args)
	requested := fn.Inline == ir.Always || flags&(ir.FlagInlined|ir.FlagInlinedHint) != 0
	fr.unroll = s.unrolls(site, fn, active)
	switch {
	case !u.Does(policy.Inline) || s.handler != nil && !u.Does(policy.LocalRaise):
		d.Reason = SwitchedOff
	case s.frame.depth >= u.MaxDepth+int(site.instr.Aux):
		d.Reason = TooDeep
	case active == nil && (fromSource && fn.source.Stub || fn.Stub && fn.state == finished && fn.Body != nil):
		d.Reason = IsStub
	case forbidden:
		d.Reason = Forbidden
	case fn.state == finished && fn.Body == nil:
		d.Reason = NoBody
	case s.owner.work < 0 && (fn.Size > callSize+len(site.instr.Args) && !requested || s.owner.work < -baseWork*u.Growth):
		d.Reason = OverBudget
	case fr.unroll > 0:
		d.Reason = Unrolled
	case active != nil || fn.state == improving || fn.Recursive && !requested || history.rounds >= maxInliningRounds:
		d.Reason = IsRecursive
	case requested:
		d.Reason = Requested
	case fn.Functor && u.Does(policy.Functors) && s.runsOnce():
		d.Reason = IsFunctor
	case fromSource || onlyUse && fn.Size <= onlyUseFactor*u.MaxInlined:
		d.Reason = OnlyUse
	default:
		d = s.weigh(site, fn)
	}
	if !d.Reason.Inlines() {
		u.Realise(fn)
		return nil, d
	}
	if isBack || history.rounds == 0 {
		if s.owner.inlined == nil {
			s.owner.inlined = map[*Function]inlining{}
		}
		s.owner.inlined[fn] = inlining{history.rounds + 1, s.owner.Round}
	}
	if fr.unroll--; fromSource || fn.state == improving {
		fr.useSource()
	} else {
		fr.usage = fn.usageOf(fn.Body)
	}
	fn.single, fr.depth = false, s.frame.depth+1
	if d.Reason == OnlyUse && fr.isLowered && fn.Name == fn.source.Name {
		// The code has only moved here, and brings its own allowance along.
		s.owner.work, fr.depth = s.owner.work+fn.Size*u.Growth, 0
	} else if d.Reason != IsFunctor {
		s.owner.work -= fn.Size
	}
	return fr, d
}

// activeFrame returns the frame that this call would be a recursion of, or nil. A call with other functions as its
// arguments, as in a chain of binds, is none.
func (s *simplifier) activeFrame(fn *Function, args []ir.Var) *frame {
	for fr, left := s.frame, 2*s.unit.MaxDepth; fr != nil && left > 0; fr, left = fr.parent, left-1 {
		if fr.fn == fn && (fr.parent == nil || fn.Recursive ||
			slices.EqualFunc(fr.arguments, args, func(a, b ir.Var) bool { return s.functionOf(a) == s.functionOf(b) })) {
			return fr
		}
	}
	return nil
}

// unrolls returns how many levels of a recursive function are to be inlined at this call.
func (s *simplifier) unrolls(site *callSite, fn *Function, active *frame) int {
	u, in := s.unit, &site.instr
	switch {
	case fn.state == improving && active == nil:
		return 0
	case active != nil && active.parent != nil:
		in.Flags, in.Aux = in.Flags&^ir.FlagUnrolled, 0
		return max(active.unroll, 0)
	case in.Flags&ir.FlagUnrolled != 0:
		return int(in.Aux)
	case active != nil && u.Does(policy.Unroll) && fn.Round == 0 && !site.isTail && fn.source.Size <= u.MaxUnrolled:
		return 1
	}
	return 0
}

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
