package passes

import (
	"caravan/compiler/ir"
	"caravan/compiler/opt/fold"
)

// The prover looks this far up the dominator tree, and this deep into an index's definition.
const (
	maxGuardSearch = 48
	maxProofDepth  = 4
)

// Bounds removes the bounds checks that loop limits and earlier tests make needless.
func Bounds(f *ir.Func, context *Context) bool {
	var p *prover
	removed := false
	for _, b := range f.Blocks {
		if last := b.Last(); b.Exit != ir.Branch || last == nil || last.Op != ir.OpCompare || last.Dst != b.Args[0] ||
			ir.Cond(last.Imm) != ir.Below && ir.Cond(last.Imm) != ir.Above || f.Kind(last.Args[0]) == ir.Word {
			continue
		}
		if p == nil {
			p = newProver(f, context)
		}
		index, length := b.Last().Args[0], b.Last().Args[1]
		if ir.Cond(b.Last().Imm) == ir.Above {
			index, length = length, index
		}
		if p.isNatural(index, b.ID, maxProofDepth) && p.isLess(index, length, b.ID, maxProofDepth) {
			p.proved, removed = append(p.proved, b), true
		}
	}
	if removed {
		for _, b := range p.proved {
			b.Exit, b.Args, b.Succs = ir.Jump, nil, b.Succs[:1]
		}
		Prune(f, context)
	}
	return false
}

type prover struct {
	*definitions
	graph    *ir.Graph
	counters map[ir.Var]counter
	proved   []*ir.Block
}

// counter is a loop variable that moves by one from start, and never wraps round.
type counter struct {
	start ir.Var
	entry int32 // the block that enters the loop
	up    bool
	// last is a value that it never passes, or NoVar.
	last ir.Var
}

func newProver(f *ir.Func, context *Context) *prover {
	p := &prover{definitions: define(f, context), graph: ir.NewGraph(f), counters: map[ir.Var]counter{}}
	for _, header := range f.Blocks {
		if !p.graph.IsHeader(header.ID) {
			continue
		}
		for i, v := range header.Params {
			if c, ok := p.findCounter(header, i); ok {
				p.counters[v] = c
			}
		}
	}
	return p
}

func (p *prover) findCounter(header *ir.Block, position int) (c counter, ok bool) {
	v, preds := header.Params[position], p.graph.Preds(header.ID)
	if preds[1] < header.ID {
		return c, false
	}
	c.entry, c.start = preds[0], p.f.Blocks[preds[0]].Args[position]
	for i, latch := range preds[1:] {
		base, step := p.offset(p.f.Blocks[latch].Args[position])
		if base != v || step != 1 && step != -1 || i > 0 && c.up != (step == 1) {
			return c, false
		}
		c.up = step == 1
		towards, last := ir.Gt, ir.NoVar
		if c.up {
			towards = ir.Lt
		}
		guarded := p.anyGuard(v, latch, func(cond ir.Cond, other ir.Var) bool {
			// A `for` loop stops when it reaches a limit that it started on the right side of.
			if cond == ir.Ne && (c.up && p.isAtMost(c.start, other, c.entry) || !c.up && p.isAtMost(other, c.start, c.entry)) {
				last = other
			}
			return last != ir.NoVar || cond == towards || c.up && cond == ir.Below && p.isNatural(other, latch, 1) ||
				!c.up && cond == ir.Ge && p.isNatural(other, latch, 1) || c.up && cond == ir.Le && p.isBelowGreatest(other)
		})
		if !guarded {
			return c, false
		}
		if c.last = last; len(preds) > 2 && last != ir.NoVar {
			return c, false
		}
	}
	return c, true
}

func (p *prover) isBelowGreatest(v ir.Var) bool {
	base, step := p.offset(v)
	return step < 0 && p.isLength(base)
}

func (p *prover) isLength(v ir.Var) bool {
	value := p.Describe(v)
	return value.DefinedBy(ir.OpLength) || value.DefinedBy(ir.OpStringLength)
}

// offset splits v into a variable and a constant added to it.
func (p *prover) offset(v ir.Var) (base ir.Var, step int64) {
	if def := p.Describe(v).Def; def != nil && def.Op == ir.OpAdd && p.f.Vars[def.Args[1]].Form == ir.Number {
		return def.Args[0], p.f.Vars[def.Args[1]].Bits
	}
	return v, 0
}

// anyGuard reports whether some comparison of v that holds in block at satisfies accept.
func (p *prover) anyGuard(v ir.Var, at int32, accept func(ir.Cond, ir.Var) bool) bool {
	for steps := 0; at != 0 && steps < maxGuardSearch; at, steps = p.graph.Idom[at], steps+1 {
		above := p.f.Blocks[p.graph.Idom[at]]
		if above.Exit != ir.Branch || len(p.graph.Preds(at)) != 1 {
			continue
		}
		test := p.instrs[above.Args[0]]
		if test == nil || test.Op != ir.OpCompare {
			continue
		}
		cond := ir.Cond(test.Imm)
		if above.Succs[0].ID != at {
			cond = cond.Negated()
		}
		if test.Args[0] == v && accept(cond, test.Args[1]) || test.Args[1] == v && accept(cond.Swapped(), test.Args[0]) {
			return true
		}
	}
	return false
}

func (p *prover) isAtMost(a, b ir.Var, at int32) bool {
	if x, y := p.f.Vars[a], p.f.Vars[b]; x.Form == ir.Number && y.Form == ir.Number {
		return x.Bits <= y.Bits
	}
	return p.anyGuard(a, at, func(cond ir.Cond, other ir.Var) bool { return other == b && (cond == ir.Le || cond == ir.Lt) })
}

// isNatural reports whether v is surely not negative in block at.
func (p *prover) isNatural(v ir.Var, at int32, depth int) bool {
	value := p.Describe(v)
	if value.Form != ir.Variable || depth == 0 {
		return value.Form == ir.Number && value.Bits >= 0
	}
	natural := func(v ir.Var) bool { return p.isNatural(v, at, depth-1) }
	if c, ok := p.counters[v]; ok && (c.up && p.isNatural(c.start, c.entry, depth-1) || !c.up && c.last != ir.NoVar && natural(c.last)) {
		return true
	}
	if base, step := p.offset(v); isStride(step) && step > 0 && p.counters[base].up && p.isBelowGreatest(p.counters[base].last) && natural(base) {
		return true
	}
	switch {
	case p.isLength(v), p.isByte(value),
		value.DefinedBy(ir.OpAnd) && (natural(value.Def.Args[1]) || natural(value.Def.Args[0])),
		(value.DefinedBy(ir.OpMod) || value.DefinedBy(ir.OpSar) || value.DefinedBy(ir.OpShr)) && natural(value.Def.Args[0]):
		return true
	}
	return p.anyGuard(v, at, func(cond ir.Cond, other ir.Var) bool {
		return (cond == ir.Ge || cond == ir.Gt || cond == ir.Below) && natural(other)
	})
}

func (p *prover) isByte(v fold.Value) bool {
	if !v.DefinedBy(ir.OpTag) {
		return false
	}
	load := p.Describe(v.Def.Args[0])
	return load.DefinedBy(ir.OpLoad) && ir.Access(load.Def.Imm) == ir.Uint8
}

// isLess reports whether v is surely less than limit in block at.
func (p *prover) isLess(v, limit ir.Var, at int32, depth int) bool {
	value, bound := p.Describe(v), p.f.Vars[limit]
	if bound.Form == ir.Number && (value.Form == ir.Number && value.Bits < bound.Bits || p.isByte(value) && bound.Bits > 255) {
		return true
	}
	if depth == 0 || value.Form != ir.Variable {
		return false
	}
	less := func(v ir.Var) bool { return p.isLess(v, limit, at, depth-1) }
	if base, step := p.offset(v); step < 0 && p.isNatural(base, at, depth-1) && (base == limit || less(base)) {
		return true
	}
	if c, ok := p.counters[v]; ok && (c.up && c.last != ir.NoVar && less(c.last) || !c.up && less(c.start)) {
		return true
	}
	switch {
	case value.DefinedBy(ir.OpAnd) && p.isNatural(value.Def.Args[1], at, depth-1) && less(value.Def.Args[1]),
		value.DefinedBy(ir.OpMod) && value.Def.Args[1] == limit && p.isNatural(limit, at, depth-1):
		return true
	}
	return p.anyGuard(v, at, func(cond ir.Cond, other ir.Var) bool {
		return cond == ir.Lt && other == limit || (cond == ir.Lt || cond == ir.Le) && less(other)
	})
}
