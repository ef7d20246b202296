package passes

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/policy"
)

// These bound the code that a wrapper adds at each call.
const (
	maxResultFields = 4
	maxResultDepth  = 3
	maxAlternatives = 4
	// maxPassingFields bounds the blocks that are returned in parts by a function that also passes on others' values.
	maxPassingFields = 2
)

// resultPlan returns a value whole if it has no alternatives, else as what is in the holes of one of them.
// With several, the alternative's number comes first.
type resultPlan struct {
	alternatives []*outline
	// chosen has the alternative of each block that returns.
	chosen map[*ir.Block]int
	kinds  []ir.Kind
}

// planResult returns the parts of a result that the function builds itself and keeps no other hold on.
// A function with a tail call keeps its result whole, so no cycle of tail calls ever passes through a wrapper.
func (p *planner) planResult() resultPlan {
	var returns []*ir.Block
	for _, b := range p.f.Blocks {
		if b.Exit != ir.Return {
			continue
		}
		if len(b.Args) != 1 || b.TailCall() != nil {
			return resultPlan{}
		}
		returns = append(returns, b)
	}
	depth := 0
	if p.context.Does(policy.UnpackCalls) && !p.keepsOwnResults() {
		depth = maxResultDepth
	}
	for ; depth >= 0; depth-- {
		if plan := p.planOutlines(returns, depth); plan.isWorthwhile() {
			return plan
		}
	}
	return resultPlan{}
}

// planOutlines sorts the returns into alternatives, looking through depth blocks.
func (p *planner) planOutlines(returns []*ir.Block, depth int) resultPlan {
	plan := resultPlan{chosen: map[*ir.Block]int{}}
	for _, b := range returns {
		v := b.Args[0]
		returned := p.outlineOf(v, depth, p.returns(v))
		if info := p.f.Vars[v]; info.Form == ir.Number {
			returned = &outline{VarInfo: info}
		}
		if plan.chosen[b] = plan.add(returned); len(plan.alternatives) > maxAlternatives {
			return resultPlan{}
		}
	}
	if len(plan.alternatives) > 1 {
		plan.kinds = []ir.Kind{ir.Int}
	}
	for _, alternative := range plan.alternatives {
		results := places{kinds: plan.kinds}
		for _, kind := range alternative.holes(nil) {
			results.take(kind)
		}
		plan.kinds = results.kinds
	}
	return plan
}

// add returns the alternative that covers returned, making or widening one. Callers gain from telling constants apart.
func (r *resultPlan) add(returned *outline) int {
	for i, other := range r.alternatives {
		if other.isBuilt() || returned.isBuilt() || other.isHole() && returned.isHole() || other.VarInfo == returned.VarInfo {
			if both := merged(other, returned); both != nil {
				r.alternatives[i] = both
				return i
			}
		}
	}
	r.alternatives = append(r.alternatives, returned)
	return len(r.alternatives) - 1
}

func (r *resultPlan) isWorthwhile() bool {
	if len(r.kinds) == 0 || len(r.kinds) > ir.MaxResults || !slices.ContainsFunc(r.alternatives, (*outline).isBuilt) {
		return false
	}
	return !r.passesOn() || !slices.ContainsFunc(r.alternatives, func(o *outline) bool { return len(o.fields) > maxPassingFields })
}

// passesOn reports whether some of the results are values that the function did not build, other than constants.
func (r *resultPlan) passesOn() bool {
	return slices.ContainsFunc(r.alternatives, func(o *outline) bool { return o.isHole() && o.static.op == ir.OpInvalid })
}

// outlineOf returns how v is built. It may look into an allocation that has no more than the given uses.
func (p *planner) outlineOf(v ir.Var, depth int, uses int32) *outline {
	value := p.Describe(v)
	s, hole := shapeOf(p, value), &outline{VarInfo: ir.VarInfo{Kind: value.Kind.Erased()}}
	if value.Def != nil && p.isSelfCall(value.Def) && value.Kind.IsBoxed() {
		s, uses = numberShape(value.Kind), p.kept[v]
	}
	switch {
	case value.Form != ir.Variable:
		// The wrapper holds no constant, so that editing one changes no other unit.
		hole.static = s
	case p.kept[v] > uses:
	case s.op == ir.OpBox && p.context.Does(policy.UnboxCalls):
		return &outline{shape: s, fields: []*outline{{VarInfo: ir.VarInfo{Kind: s.partKind()}}}}
	case s.op == ir.OpAlloc && depth > 0 && s.parts <= maxResultFields:
		block := &outline{shape: s}
		for _, field := range value.Def.Args {
			block.fields = append(block.fields, p.outlineOf(field, depth-1, 1))
		}
		if first := p.f.Vars[value.Def.Args[0]]; s.parts == 2 && first.Form == ir.Number && block.fields[1].isBuilt() {
			// It may be a polymorphic variant's tag, which tells the caller what the other field is.
			block.fields[0] = &outline{VarInfo: first}
		}
		return block
	}
	return hole
}

// returns counts the blocks that return v, if that can account for all of its uses.
func (p *planner) returns(v ir.Var) (count int32) {
	if p.kept[v] == 1 || p.instrs[v] == nil || !p.instrs[v].Op.Allocates() {
		return 1
	}
	for _, b := range p.f.Blocks {
		if b.Exit == ir.Return && b.Args[0] == v {
			count++
		}
	}
	return count
}

// keepsOwnResults reports whether the function builds its results into larger ones, as one that makes a list does.
func (p *planner) keepsOwnResults() bool {
	for _, in := range p.f.Instrs() {
		if p.isSelfCall(in) && p.kept[in.Dst] > 0 {
			return true
		}
	}
	return false
}

// takeApart makes f return the parts of its results.
func (r *resultPlan) takeApart(f *ir.Func, context *Context) {
	defs, b := define(f, context), &ir.Builder{Func: f}
	for _, block := range f.Blocks {
		if block.Exit != ir.Return {
			continue
		}
		results, free := make([]ir.Var, len(r.kinds)), places{kinds: r.kinds}
		for i, kind := range r.kinds {
			results[i] = f.Filler(kind)
		}
		if len(r.alternatives) > 1 {
			results[0] = f.Int(int64(r.chosen[block]))
		}
		b.Block = block
		for _, v := range r.alternatives[r.chosen[block]].takeApart(b, defs, block.Args[0], nil) {
			results[free.take(f.Kind(v).Erased())] = v
		}
		b.Return(results...)
	}
	f.Results = r.kinds
}

// rebuild ends a wrapper, given its worker's results.
func (r *resultPlan) rebuild(b *ir.Builder, results []ir.Var) {
	if len(r.alternatives) == 0 {
		b.Return(results...)
	}
	for i, alternative := range r.alternatives {
		var rest *ir.Block
		if i < len(r.alternatives)-1 {
			this := b.NewBlock()
			rest = b.NewBlock()
			b.Branch(b.Compare(ir.Eq, results[0], b.Int(int64(i))), this, rest)
			b.Block = this
		}
		free := places{kinds: r.kinds}
		b.Return(alternative.rebuild(b, func(kind ir.Kind) ir.Var { return results[free.take(kind)] }))
		b.Block = rest
	}
}
