package passes

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/fold"
	"caravan/compiler/opt/policy"
	"caravan/runtime/abi"
)

// These bound the code that a wrapper adds at each call.
const (
	maxResultParts  = 4
	maxAlternatives = 3
)

// resultPlan returns a value whole if it has no alternatives, else as its parts. With several alternatives, a
// discriminant comes first.
type resultPlan struct {
	alternatives []alternative
	// numbers has, for each part, the number that it always is, if that is returned unboxed too.
	numbers []shape
	// keepsConstant adds a last result: the static block that the parts were read from, or 0.
	keepsConstant bool
	kinds         []ir.Kind
}

// alternative is a shape, or else an immediate.
type alternative struct {
	shape        shape
	discriminant int64
}

// planResult returns the parts of a result that the function builds itself and keeps no other hold on.
// A function with a tail call keeps its result whole, so no cycle of tail calls ever passes through a wrapper.
func (p *planner) planResult() resultPlan {
	var plan resultPlan
	var returned []fold.Value
	for _, b := range p.f.Blocks {
		if b.Exit != ir.Return {
			continue
		}
		if len(b.Args) != 1 || b.TailCall() != nil || !p.addAlternative(&plan, p.Describe(b.Args[0])) {
			return resultPlan{}
		}
		returned = append(returned, p.Describe(b.Args[0]))
	}
	if !slices.ContainsFunc(returned, func(v fold.Value) bool { return v.Def != nil && v.IsKnown() }) {
		return resultPlan{}
	}
	first, isVariant := plan.alternatives[0].shape, len(plan.alternatives) > 1
	if !isVariant && first.op == ir.OpBox && p.context.Does(policy.UnboxCalls) {
		plan.kinds = []ir.Kind{first.partKind()}
		return plan
	}
	width := 0
	for _, alt := range plan.alternatives {
		if width = max(width, alt.shape.parts); alt.shape.op == ir.OpBox || isVariant && alt.shape.imm >= abi.ForcingTag {
			return resultPlan{}
		}
	}
	if !p.context.Does(policy.UnpackCalls) || p.keepsOwnResults() || width > maxResultParts ||
		isVariant && (plan.keepsConstant || width == maxResultParts) {
		return resultPlan{}
	}
	if isVariant {
		plan.kinds = append(plan.kinds, ir.Int)
	}
	for part := range width {
		number, kind := p.numberIn(returned, part), first.partKind()
		if number.op == ir.OpBox {
			kind = number.partKind()
		}
		plan.numbers, plan.kinds = append(plan.numbers, number), append(plan.kinds, kind)
	}
	if plan.keepsConstant {
		plan.kinds = append(plan.kinds, ir.Value)
	}
	return plan
}

// addAlternative reports whether a returned value can be taken apart, and notes its shape.
func (p *planner) addAlternative(plan *resultPlan, value fold.Value) bool {
	alt := alternative{shape: shapeOf(p, value), discriminant: value.Bits}
	switch {
	case value.Kind == ir.Int && value.Form == ir.Number && value.Bits >= 0:
	case value.Def != nil && p.isSelfCall(value.Def) && value.Kind.IsBoxed():
		alt.shape = numberShape(value.Kind)
	case alt.shape.op != ir.OpBox && alt.shape.op != ir.OpAlloc:
		return false
	case value.Form == ir.Address:
		plan.keepsConstant = plan.keepsConstant || alt.shape.op == ir.OpAlloc
	case p.kept[value.Var] > p.returns(value.Var):
		return false
	}
	if alt.shape.op != ir.OpInvalid {
		alt.discriminant = discriminant(alt.shape.imm)
	}
	if at := slices.IndexFunc(plan.alternatives, func(other alternative) bool { return other.discriminant == alt.discriminant }); at >= 0 {
		return plan.alternatives[at] == alt
	}
	plan.alternatives = append(plan.alternatives, alt)
	return len(plan.alternatives) <= maxAlternatives
}

// numberIn returns the shape of the number that a part of the returned blocks is, if each is boxed only to be put there.
func (p *planner) numberIn(returned []fold.Value, part int) (number shape) {
	fresh := false
	for _, block := range returned {
		var field fold.Value
		switch {
		case part >= shapeOf(p, block).parts:
			continue
		case block.Def != nil:
			field = p.Describe(block.Def.Args[part])
		default:
			field.VarInfo = p.Data(block.Sym).Fields[part]
		}
		s := shapeOf(p, field)
		if s.op != ir.OpBox || number.op == ir.OpBox && s != number || field.Def != nil && p.kept[field.Var] > 1 {
			return shape{}
		}
		number, fresh = s, fresh || field.Def != nil
	}
	if !fresh || !p.context.Does(policy.UnboxCalls) {
		return shape{}
	}
	return number
}

// returns counts the blocks that return v, if that can account for all of its uses.
func (p *planner) returns(v ir.Var) (count int32) {
	if p.kept[v] == 1 {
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
		b.Block = block
		value := defs.Describe(block.Args[0])
		var results, parts []ir.Var
		if len(r.alternatives) == 1 {
			results = r.alternatives[0].shape.takeApart(b, value)
			parts = results
		} else {
			results = takeVariantApart(b, defs, value, len(r.numbers))
			parts = results[1:]
		}
		for i, number := range r.numbers {
			if number.op == ir.OpBox {
				parts[i] = number.takeApart(b, defs.Describe(parts[i]))[0]
			}
		}
		if r.keepsConstant && value.Form == ir.Address {
			results = append(results, value.Var)
		} else if r.keepsConstant {
			results = append(results, b.Int(0))
		}
		b.Return(results...)
	}
	f.Results = r.kinds
}

// rebuild ends a wrapper, given its worker's results.
func (r *resultPlan) rebuild(b *ir.Builder, results []ir.Var) {
	block := func(s shape, parts []ir.Var) ir.Var {
		parts = slices.Clone(parts[:s.parts])
		for i := range min(len(parts), len(r.numbers)) {
			if r.numbers[i].op == ir.OpBox {
				parts[i] = r.numbers[i].rebuild(b, parts[i:i+1])
			}
		}
		return s.rebuild(b, parts)
	}
	switch {
	case len(r.alternatives) == 0:
		b.Return(results...)
	case r.keepsConstant:
		b.Return(originalOr(b, results[len(results)-1], b.Int(0), block(r.alternatives[0].shape, results)))
	case len(r.alternatives) == 1:
		b.Return(block(r.alternatives[0].shape, results))
	}
	for i := 0; b.Block != nil; i++ {
		alt := r.alternatives[i]
		var rest *ir.Block
		if i < len(r.alternatives)-1 {
			this := b.NewBlock()
			rest = b.NewBlock()
			b.Branch(b.Compare(ir.Eq, results[0], b.Int(alt.discriminant)), this, rest)
			b.Block = this
		}
		if alt.shape.op == ir.OpInvalid {
			b.Return(b.Int(alt.discriminant))
		} else {
			b.Return(block(alt.shape, results[1:]))
		}
		b.Block = rest
	}
}
