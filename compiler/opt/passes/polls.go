package passes

import (
	"slices"

	"caravan/compiler/ir"
)

// maxUnpolledTurns bounds a loop between two constants that does without its poll.
const maxUnpolledTurns = 1 << 16

// Polls drops the poll from each innermost loop that makes no call and steps through a block, or between two constants
// that are close. Such a loop ends about as soon as a primitive that copies the block, which does not poll either.
func Polls(f *ir.Func, context *Context) bool {
	if !f.HasLoop() {
		return false
	}
	p := newProver(f, context)
	changes, dropped := make([]change, len(f.Vars)), false
	for _, body := range leafLoops(f, p.graph) {
		if p.isShort(body[0]) || newLoop(p, nil, body).stepsThroughBlock(changes) {
			for _, b := range body {
				dropPolls(b)
			}
			dropped = true
		}
	}
	if dropped {
		Prune(f, context)
	}
	return false
}

func dropPolls(b *ir.Block) {
	if b.Exit == ir.Catch {
		b.Exit, b.Succs = ir.Jump, b.Succs[:1]
	}
	b.Instrs = slices.DeleteFunc(slices.Clone(b.Instrs), func(in ir.Instr) bool { return in.Op == ir.OpPoll })
}

func (p *prover) isShort(header *ir.Block) bool {
	return slices.ContainsFunc(header.Params, func(v ir.Var) bool {
		c := p.counters[v]
		first, last := p.f.Vars[c.start], p.f.Vars[c.last]
		return c.last != ir.NoVar && first.Form == ir.Number && last.Form == ir.Number &&
			max(first.Bits, last.Bits)-min(first.Bits, last.Bits) <= maxUnpolledTurns
	})
}

// change says how a variable differs between the turns of a loop.
type change uint8

const (
	unchanging change = iota
	stepping          // always in the same direction
	erratic
)

// stepsThroughBlock reports whether every turn of a loop reads or writes at a stepping index. It leaves changes clear.
func (l *loop) stepsThroughBlock(changes []change) (found bool) {
	header, latches := l.body[0], l.latches()
	var defined []ir.Var
	for _, b := range l.body {
		for i, v := range b.Params {
			if changes[v], defined = erratic, append(defined, v); b == header && l.isStepped(v, i, latches) {
				changes[v] = stepping
			}
		}
		for i := range b.Instrs {
			in := &b.Instrs[i]
			switch in.Op {
			case ir.OpElement, ir.OpSetElement, ir.OpLoad, ir.OpStore:
				found = found || changes[in.Args[1]] == stepping && l.runsEveryTurn(b)
			}
			for v := in.Dst; v < in.Dst+ir.Var(in.Results); v++ {
				changes[v], defined = l.changeOf(in, changes), append(defined, v)
			}
		}
	}
	for _, v := range defined {
		changes[v] = unchanging
	}
	return found
}

// maxStride keeps a stepping index from wrapping round to where it has been.
const maxStride = 1 << 20

// isStepped reports whether every latch adds to a header's parameter a constant of the same sign.
func (p *prover) isStepped(v ir.Var, position int, latches []int32) bool {
	var previous int64
	for _, latch := range latches {
		base, step := p.offset(p.f.Blocks[latch].Args[position])
		if base != v || !isStride(step) || step*previous < 0 {
			return false
		}
		previous = step
	}
	return true
}

func isStride(n int64) bool { return n != 0 && n > -maxStride && n < maxStride }

func (p *prover) changeOf(in *ir.Instr, changes []change) change {
	if isMovable(in) && !slices.ContainsFunc(in.Args, func(v ir.Var) bool { return changes[v] != unchanging }) {
		return unchanging
	}
	switch in.Op {
	case ir.OpAdd, ir.OpSub:
		if a, b := changes[in.Args[0]], changes[in.Args[1]]; min(a, b) == unchanging {
			return max(a, b)
		}
	case ir.OpMul, ir.OpShl:
		n := p.f.Vars[in.Args[1]]
		if n.Form == ir.Number && (in.Op == ir.OpMul && isStride(n.Bits) || in.Op == ir.OpShl && uint64(n.Bits) < 16) {
			return changes[in.Args[0]]
		}
	}
	return erratic
}
