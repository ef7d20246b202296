package simplify

import (
	"caravan/compiler/ir"
	"caravan/compiler/opt/summary"
)

// Expand is Simplify for a caller that makes the decisions: it inlines the calls that have ir.FlagExpanded and no other,
// and specialises nothing. Such an OpApply is inlined where its closure runs the function Sym, which General gave.
func (u *Unit) Expand(fn *Function) {
	fn.expanding = true
	u.Simplify(fn)
	fn.expanding = false
}

// CanExpand reports whether fn, which may be nil, has a body that Expand may inline.
func (u *Unit) CanExpand(fn *Function) bool {
	if fn == nil || fn.Inline == ir.Never {
		return false
	}
	u.Realise(fn)
	return fn.state == finished && fn.Body != nil && !fn.Recursive && fn.Size <= 2*u.MaxInlined
}

// General returns the function that assumes nothing of what is captured, and can run every closure laid out as fn's is.
func (u *Unit) General(fn *Function) *Function {
	switch group := fn.instance; {
	case fn.Given > 0:
		return u.partialBase(fn.Given, fn.Given+fn.Arity, fn.Applies).members[0]
	case group == nil || len(fn.Captured) == 0 || len(group.members) > 1:
		return fn
	case fn.source.state != lowered:
		return fn.source
	}
	general := &instance{sources: fn.instance.sources, slots: fn.instance.slots, facts: make([]summary.Fact, len(fn.instance.facts))}
	for i, slot := range general.slots {
		if slot == dropped {
			general.facts[i] = fn.instance.facts[i]
		}
	}
	return u.declare(general, fn.Generation, false).members[0]
}

// dispatch tests whether a closure runs the function that an application names, and inlines that function if it does.
func (s *simplifier) dispatch(site *callSite) []ir.Var {
	in, last := site.instr, len(site.instr.Args)-1
	closure, fn := in.Args[last], s.unit.Function(in.Sym)
	ask := func(op ir.Op, kind ir.Kind) ir.Var {
		return s.emit(ir.Instr{Op: op, Sym: fn.Name, Args: s.Operands(closure)}, kind)
	}
	var other, done label
	applyTo := func(narrowed ir.Var, flags ir.Flags) {
		arm := callSite{instr: in, results: site.results, use: site.use}
		arm.instr.Sym, arm.instr.Flags, arm.instr.Args = "", flags, s.Operands(in.Args...)
		arm.instr.Args[last] = narrowed
		if results := s.apply(&arm); s.Block != nil {
			s.leave(&done, results)
		}
	}
	s.require(ask(ir.OpRuns, ir.Int), true, &other)
	known := ask(ir.OpAs, ir.Value)
	s.state(known).closure = fn
	applyTo(known, ir.FlagExpanded)
	s.arrive(&other, nil, false)
	applyTo(ask(ir.OpExcept, ir.Value), in.Flags&^ir.FlagExpanded)
	return s.arrive(&done, func(int) ir.Kind { return site.results[0].Kind }, false)
}

// expandCall inlines a direct call if it is marked, and otherwise copies it.
func (s *simplifier) expandCall(site *callSite, fn *Function, closure ir.Var) []ir.Var {
	if site.instr.Flags&ir.FlagExpanded == 0 || !s.unit.CanExpand(fn) {
		return s.emitCall(site, fn)
	}
	s.decide(site, fn, Decision{Reason: IsStream, Size: fn.Size})
	return s.inline(site, &frame{fn: fn, usage: fn.usageOf(fn.Body)}, closure)
}
