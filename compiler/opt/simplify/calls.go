package simplify

import (
	"caravan/compiler/ir"
	"caravan/compiler/opt/policy"
	"caravan/compiler/opt/summary"
)

// callSite is a call being copied. Its instruction already has the built function's operands.
type callSite struct {
	instr   ir.Instr
	results []ir.VarInfo
	// isTail says that the body being copied returns the results.
	isTail bool
	use    use
}

var oneValue = []ir.VarInfo{{}}

// call copies a call and returns its results. It leaves no block to build if the call has taken over the return.
func (s *simplifier) call(site *callSite) []ir.Var {
	u, in := s.unit, &site.instr
	switch in.Op {
	case ir.OpExternal:
		return s.external(site)
	case ir.OpApply:
		if in.Flags&ir.FlagExpanded != 0 {
			return s.dispatch(site)
		}
		return s.apply(site)
	}
	fn := u.Function(in.Sym)
	if fn != nil && fn.Group != nil && fn.HasEnv {
		// The closure may since have been specialised.
		if better := s.functionOf(in.Args[fn.Arity]); better != nil && better.Arity == fn.Arity {
			return s.callClosure(site, better)
		}
	}
	return s.callFunction(site, fn, ir.NoVar)
}

func (s *simplifier) apply(site *callSite) []ir.Var {
	u, in := s.unit, &site.instr
	given := len(in.Args) - 1
	closure := in.Args[given]
	fn := s.functionOf(closure)
	switch {
	case fn == nil || !u.Does(policy.DirectCalls):
		s.decide(site, nil, Decision{Reason: UnknownCallee})
	case given == fn.Arity:
		return s.callClosure(site, fn)
	case given > fn.Arity:
		first := callSite{instr: *in, results: oneValue, use: used | applied}
		first.instr.Args = s.Operands(in.Args[:fn.Arity+1]...)
		first.instr.Args[fn.Arity] = closure
		results := s.callClosure(&first, fn)
		if s.Block == nil {
			return nil
		}
		in.Flags, in.Args = 0, s.Operands(in.Args[fn.Arity:]...)
		in.Args[len(in.Args)-1] = results[0]
		return s.apply(site)
	case u.Does(policy.PartialApplication) && !u.Settled && fn.Given > 0 && fn.Applies.Form != ir.Variable:
		// Applying the original function to all the arguments so far makes one closure instead of two.
		args := make([]ir.Var, fn.Given, fn.Given+len(in.Args))
		for slot := range args {
			args[slot] = s.readSlot(ir.Instr{Op: ir.OpCapture, Imm: int64(slot), Sym: fn.Name, Args: s.Operands(closure)}, ir.Value)
		}
		in.Args = append(append(args, in.Args[:given]...), s.Const(fn.Applies.VarInfo))
		return s.apply(site)
	case u.Does(policy.PartialApplication) && !u.Settled:
		s.decide(site, fn, Decision{Reason: PartiallyApplied})
		return s.Operands(s.partial(site, fn))
	}
	return s.emitCall(site, nil)
}

// callClosure calls fn directly. The last operand is its closure.
func (s *simplifier) callClosure(site *callSite, fn *Function) []ir.Var {
	in := &site.instr
	closure := in.Args[fn.Arity]
	if in.Op, in.Sym = ir.OpCall, fn.Name; !fn.HasEnv {
		in.Args = in.Args[:fn.Arity]
	}
	return s.callFunction(site, fn, closure)
}

func (s *simplifier) callFunction(site *callSite, fn *Function, closure ir.Var) []ir.Var {
	u := s.unit
	switch {
	case fn == nil:
		s.decide(site, nil, Decision{Reason: NoBody})
		return s.emitCall(site, nil)
	case s.owner.expanding:
		return s.expandCall(site, fn, closure)
	case u.Settled:
		if fn.Wrapper == nil || len(fn.Wrapper.Params()) != len(site.instr.Args) ||
			fn.ReturnsBlock && site.use&(used|inspected|returned|passed) == used {
			return s.emitCall(site, fn)
		}
		return s.inline(site, &frame{fn: fn, usage: fn.usageOf(fn.Wrapper)}, ir.NoVar)
	}
	fr, decision := s.consider(site, fn)
	if fr != nil {
		s.decide(site, fn, decision)
		return s.inline(site, fr, closure)
	}
	if special := s.specialiseCall(site, fn); special != nil {
		decision.Specialised = true
		s.decide(site, fn, decision)
		u.Realise(special)
		site.instr.Sym, site.instr.Flags = special.Name, site.instr.Flags&^ir.FlagSpecialised
		return s.emitCall(site, special)
	}
	s.decide(site, fn, decision)
	results := s.emitCall(site, fn)
	if len(results) == 1 && site.use&inspected == 0 && decision.isNearMiss() && s.Kind(results[0]).MayPoint() && u.Does(policy.Speculate) {
		s.nearMisses = append(s.nearMisses, results[0])
	}
	return results
}

// emitCall appends a call, of fn if that is not nil.
func (s *simplifier) emitCall(site *callSite, fn *Function) []ir.Var {
	site.instr.Flags &^= ir.FlagExpanded
	var kinds [ir.MaxResults]ir.Kind
	for i, result := range site.results {
		kinds[i] = result.Kind
	}
	first := s.emit(site.instr, kinds[:len(site.results)]...)
	var results [ir.MaxResults]ir.Var
	for i := range site.results {
		results[i] = first + ir.Var(i)
	}
	if fn != nil && fn.state == finished && len(site.results) == 1 {
		if fn.NeverReturns {
			s.Unreachable()
			return nil
		}
		// A tail call must go on returning the callee's own result.
		if s.learn(first, summary.Fact{VarInfo: ir.VarInfo{Kind: fn.Result.Kind}}); !site.isTail {
			results[0] = s.learn(first, fn.Result)
		}
	}
	return s.Operands(results[:len(site.results)]...)
}

// inline copies the body of a new frame in place of a call.
func (s *simplifier) inline(site *callSite, fr *frame, closure ir.Var) []ir.Var {
	args := site.instr.Args
	if len(args) < len(fr.body.Params()) {
		// The source of a function whose closure is static still takes it.
		if closure == ir.NoVar {
			closure = s.Const(fr.fn.instance.closureOf(fr.fn))
		}
		args = append(args[:len(args):len(args)], closure)
	}
	for i, param := range fr.body.Params() {
		if given := s.functionOf(args[i]); given != nil && fr.vars[param]&(applied|usedAgain) == applied|usedAgain {
			given.single = false
		}
	}
	var result label
	fr.result, fr.handler, fr.resultUse, fr.caller = &result, s.handler, site.use, shortened(site.instr.Site)
	fr.arguments, fr.inherited = site.instr.Args, s.traits&(insideLoop|rarelyRun)
	if site.isTail {
		fr.result = s.frame.result
	}
	s.walk(fr, args)
	return s.arrive(&result, func(i int) ir.Kind { return site.results[i].Kind }, false)
}

// maxInlinedFrames bounds the calls that a backtrace shows for one position, so that a long chain of binds costs no more
// than its length.
const maxInlinedFrames = 24

func shortened(site *ir.Site) *ir.Site {
	frames := 0
	for at := site; at != nil; at = at.Caller {
		if frames++; frames > maxInlinedFrames {
			return &ir.Site{Scope: site.Scope, Ordinal: site.Ordinal}
		}
	}
	return site
}
