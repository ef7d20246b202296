package simplify

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/policy"
)

// inlining counts the rounds in which one function has been inlined into another.
type inlining struct{ rounds, last int }

const (
	maxInliningRounds = 3
	// onlyUseFactor scales the size of a function that is inlined at its only use.
	onlyUseFactor = 4
)

// candidate is a direct call that might be inlined.
type candidate struct {
	site *callSite
	fn   *Function
	// active is the frame that the call is a recursion of, or nil.
	active *frame
	// history tells of a call that turns up again in a later round: a recursion through closures, which only the
	// function's own body can turn into a loop.
	history inlining
	unroll  int
	// fromSource says that what fn is made from would be inlined, so that fn may never need simplifying alone.
	fromSource           bool
	forbidden, isOnlyUse bool
}

// consider decides about a direct call, and returns the frame to inline if there is one.
func (s *simplifier) consider(site *callSite, fn *Function) (*frame, Decision) {
	u := s.unit
	c := &candidate{site: site, fn: fn, history: s.owner.inlined[fn]}
	c.forbidden = fn.Inline == ir.Never || site.instr.Flags&ir.FlagNeverInlined != 0
	// A top-level function called from the top level gains nothing, and would lose its name in profiles.
	c.isOnlyUse = fn.single && !c.forbidden && u.Does(policy.Inline) && s.traits&rarelyRun == 0 && (!fn.isGlobal || !s.runsOnce())
	isBack := c.history.rounds > 0 && c.history.last < s.owner.Round
	if fn.source != nil && fn.Params == nil && !isBack {
		c.fromSource = fn.source.Stub ||
			fn.state == pending && c.isOnlyUse && fn.Size <= onlyUseFactor*u.MaxInlined && !fn.source.usageOf(fn.source.Body).usesSelf
	}
	if !c.fromSource {
		u.Realise(fn)
	}
	c.active = s.activeFrame(fn, site.instr.Args)
	c.unroll = s.unrolls(site, fn, c.active)
	d := s.judge(c)
	if !d.Reason.Inlines() {
		u.Realise(fn)
		return nil, d
	}
	if isBack || c.history.rounds == 0 {
		s.owner.inlined[fn] = inlining{c.history.rounds + 1, s.owner.Round}
	}
	return s.admit(c, d.Reason), d
}

func (s *simplifier) judge(c *candidate) Decision {
	u, fn, in := s.unit, c.fn, &c.site.instr
	requested := fn.Inline == ir.Always || in.Flags&(ir.FlagInlined|ir.FlagInlinedHint) != 0
	d := Decision{Size: fn.Size}
	switch {
	case !u.Does(policy.Inline) || s.handler != nil && !u.Does(policy.LocalRaise):
		d.Reason = SwitchedOff
	case s.frame.depth >= u.MaxDepth+int(in.Aux):
		d.Reason = TooDeep
	case c.active == nil && (c.fromSource && fn.source.Stub || fn.Stub && fn.state == finished && fn.Body != nil):
		d.Reason = IsStub
	case c.forbidden:
		d.Reason = Forbidden
	case fn.state == finished && fn.Body == nil:
		d.Reason = NoBody
	case s.owner.work < 0 && (fn.Size > callSize+len(in.Args) && !requested || s.owner.work < -baseWork*u.Growth):
		d.Reason = OverBudget
	case c.unroll > 0:
		d.Reason = Unrolled
	case c.active != nil || fn.state == improving || fn.Recursive && !requested || c.history.rounds >= maxInliningRounds:
		d.Reason = IsRecursive
	case requested:
		d.Reason = Requested
	case fn.Functor && u.Does(policy.Functors) && s.runsOnce() && u.budget > -baseBudget:
		d.Reason = IsFunctor
	case c.fromSource || c.isOnlyUse && fn.Size <= onlyUseFactor*u.MaxInlined:
		d.Reason = OnlyUse
	default:
		return s.weigh(c.site, fn)
	}
	return d
}

// admit returns the frame for a call that is to be inlined, and charges for it.
func (s *simplifier) admit(c *candidate, why Reason) *frame {
	fn := c.fn
	fr := &frame{fn: fn, unroll: c.unroll - 1, depth: s.frame.depth + 1}
	if c.fromSource || fn.state == improving {
		fr.useSource()
	} else {
		fr.usage = fn.usageOf(fn.Body)
	}
	if fn.single = false; why == OnlyUse && fr.isLowered && fn.Name == fn.source.Name {
		// The code has only moved here, and brings its own allowance along.
		s.owner.work, fr.depth = s.owner.work+fn.Size*s.unit.Growth, 0
	} else if why == IsFunctor {
		s.unit.budget -= fn.Size
	} else {
		s.owner.work -= fn.Size
	}
	return fr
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
