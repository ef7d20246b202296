package passes

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/policy"
	"caravan/runtime/abi"
)

const (
	// registerParams is how many parameters a worker may have before more would travel in memory.
	registerParams = 10
)

// Layout describes the closure of a known function.
type Layout struct {
	Group []ir.Symbol
	// Member is the function's place in Group.
	Member int
	// Captured has the kind of each slot.
	Captured []ir.Kind
}

func (l *Layout) shape() shape {
	return shape{op: ir.OpClosure, sym: l.Group[0], parts: len(l.Captured), before: l.Member, after: len(l.Group) - 1 - l.Member}
}

func wholePlan(f *ir.Func) *Plan {
	return &Plan{params: slices.Repeat([]paramPlan{{whole: true}}, len(f.Params()))}
}

// PlanCaptures returns the plan that passes f all that its closure holds instead of the closure, or nil if that is too much.
func PlanCaptures(f *ir.Func, layout *Layout) *Plan {
	if f.Arity()+len(layout.Captured) > registerParams {
		return nil
	}
	plan, env := wholePlan(f), paramPlan{shape: layout.shape()}
	for slot, kind := range layout.Captured {
		env.kinds = append(env.kinds, partKind{slot, kind})
	}
	plan.params[f.Arity()] = env
	return plan
}

// PlanWorker returns a cheaper signature for f, or nil if it has none. closures has the layouts of the parameters that
// are known closures.
func PlanWorker(f *ir.Func, closures []*Layout, context *Context) *Plan {
	p := &planner{definitions: define(f, context), uses: make([][]access, len(f.Params())), kept: make([]int32, len(f.Vars))}
	for _, b := range f.Blocks {
		for in, v := range b.Operands() {
			if !onlyInspects(in) {
				p.kept[*v]++
			}
			if p.instrs[*v] != nil || f.IsConst(*v) {
				continue
			}
			// Passing a parameter on to the function itself, in its own place, needs only the parts.
			if i := slices.Index(f.Params(), *v); i >= 0 && (in == nil || !p.isSelfCall(in) || v != &in.Args[i]) {
				p.uses[i] = append(p.uses[i], access{b, in})
			}
		}
	}
	plan, count, gains := wholePlan(f), len(f.Params()), false
	for i, v := range f.Params() {
		var layout *Layout
		if i < len(closures) {
			layout = closures[i]
		}
		if len(p.uses[i]) == 0 && context.Does(policy.DeadArguments) {
			// Not passing unit or a static closure saves too little to be worth a worker.
			plan.params[i], gains, count = paramPlan{}, gains || f.Kind(v) != ir.Int && v != f.Env, count-1
		} else if context.Relayed[Position{f.Name, i}] && f.Kind(v).IsBoxed() {
			plan.params[i], gains = paramPlan{shape: numberShape(f.Kind(v)), kinds: []partKind{{0, f.Kind(v).Unboxed()}}}, true
		} else if param, ok := p.planParam(v, p.uses[i], layout); ok && (len(param.kinds) == 1 || count-1+len(param.kinds) <= registerParams) {
			plan.params[i], gains, count = param, true, count-1+len(param.kinds)
		}
	}
	// Callers that use the wrapper for its parameters would have to rebuild such a result, mostly for nothing.
	if plan.result = p.planResult(); gains && plan.result.passesOn() {
		plan.result = resultPlan{}
	}
	if plan.changesParams = gains; !gains && !plan.ChangesResult() {
		return nil
	}
	return plan
}

type planner struct {
	*definitions
	uses [][]access
	// kept counts the uses of each variable that do more than look inside it.
	kept []int32
}

func (p *planner) isSelfCall(in *ir.Instr) bool { return in.Op == ir.OpCall && in.Sym == p.f.Name }

// planParam passes the parts of a parameter that is only ever taken apart, where reading them early is safe.
func (p *planner) planParam(v ir.Var, uses []access, layout *Layout) (plan paramPlan, ok bool) {
	if len(uses) == 0 || uses[0].instr == nil {
		return plan, false
	}
	f, first := p.f, uses[0].instr
	certain := certainReads(f.Blocks[0])
	isCertain := func(use access) bool {
		for i := range certain {
			if &certain[i] == use.instr {
				return true
			}
		}
		return false
	}
	switch {
	case first.Op == ir.OpUnbox && p.context.Does(policy.UnboxCalls):
		plan.shape = numberShape(ir.Kind(first.Imm))
		plan.shape.tentative = !isCertain(uses[0]) || first.Flags&ir.FlagTentative != 0
	case first.Op == ir.OpCapture && layout != nil && p.context.Does(policy.LiftCaptures):
		plan.shape = layout.shape()
	case first.Op == ir.OpField && p.context.Does(policy.UnpackCalls) && !slices.ContainsFunc(uses, func(use access) bool { return !isCertain(use) }):
		// The caller only does loads that the callee would have begun with.
		plan.shape = shape{op: ir.OpAlloc}
		if f.Kind(first.Dst) == ir.Float {
			plan.shape.imm = abi.DoubleArrayTag
		}
		for _, use := range uses {
			plan.shape.parts = max(plan.shape.parts, int(use.instr.Imm)+1)
		}
		// Passing a few fields of many saves nothing, unless a recursion would read them again at every level.
		isSparse := 2*len(uses) <= plan.shape.parts || len(uses) == 1
		if plan.shape.parts > maxParts || isSparse && p.kept[v] == 0 {
			return plan, false
		}
	default:
		return plan, false
	}
	for _, use := range uses {
		part := plan.shape.partRead(f, use.instr)
		if part < 0 {
			return plan, false
		}
		kind := plan.shape.partKind()
		if plan.shape.op == ir.OpClosure {
			kind = layout.Captured[part]
		} else if isCertain(use) {
			kind = f.Kind(use.instr.Dst)
		}
		if !slices.ContainsFunc(plan.kinds, func(passed partKind) bool { return passed.part == part }) {
			plan.kinds = append(plan.kinds, partKind{part, kind})
		}
	}
	slices.SortFunc(plan.kinds, func(a, b partKind) int { return a.part - b.part })
	return plan, true
}
