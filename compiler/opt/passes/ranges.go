package passes

import (
	"slices"

	"caravan/compiler/ir"
)

// With these bounds an index cannot wrap round between two turns at which it is in range.
const maxTurns, maxFactor = 1 << 40, 1 << 20

// span is how far a loop's counter can go: to limit plus offset.
type span struct {
	counter, limit ir.Var
	offset         int64
}

// indexRange is a bounds check whose index is a linear function of a counter.
type indexRange struct {
	span
	index, length ir.Var
	// factor multiplies the counter, or is NoVar.
	factor ir.Var
}

// rangeOf describes the test that ends b, if it is such a check.
func (l *loop) rangeOf(b *ir.Block) (r indexRange, ok bool) {
	test := l.instrs[b.Args[0]]
	if !isBoundsCheck(test) || !l.holds(b.Succs[0]) || l.f.Kind(test.Args[0]) == ir.Word || !l.isUnchanging(test.Args[1]) {
		return r, false
	}
	r.index, r.length = test.Args[0], test.Args[1]
	if !l.isLinear(r.index, &r) {
		return r, false
	}
	c := l.counters[r.counter]
	if r.limit = c.last; c.last != ir.NoVar {
		return r, l.isUnchanging(c.last)
	}
	strict, loose, back := ir.Lt, ir.Le, int64(-1)
	if !c.up {
		strict, loose, back = ir.Gt, ir.Ge, 1
	}
	return r, l.anyGuard(r.counter, b.ID, func(cond ir.Cond, other ir.Var) bool {
		if r.limit, r.offset = other, 0; cond == strict {
			r.offset = back
		}
		return (cond == strict || cond == loose) && l.isUnchanging(other)
	})
}

// isLinear reports whether v is a counter of the loop, perhaps times a factor, plus what does not change.
func (l *loop) isLinear(v ir.Var, r *indexRange) bool {
	if _, isCounter := l.counters[v]; isCounter && slices.Contains(l.body[0].Params, v) {
		r.counter = v
		return true
	}
	in := l.instrs[v]
	if in == nil || l.isUnchanging(v) || in.Op != ir.OpAdd && in.Op != ir.OpSub && in.Op != ir.OpMul {
		return false
	}
	moving, fixed := in.Args[0], in.Args[1]
	if l.isUnchanging(moving) {
		moving, fixed = fixed, moving
	}
	if !l.isUnchanging(fixed) || in.Op == ir.OpMul && r.factor != ir.NoVar {
		return false
	}
	if in.Op == ir.OpMul {
		r.factor = fixed
	}
	return l.isLinear(moving, r)
}

// testRanges appends, at the end of a turn that has passed the checks, the tests that show that later turns will.
func (l *loop) testRanges(b *ir.Builder, ranges []indexRange, require func(test ir.Var)) {
	ends := map[span]ir.Var{}
	for _, r := range ranges {
		if ends[r.span] == ir.NoVar {
			end := r.limit
			if r.offset != 0 {
				end = b.Op(ir.OpAdd, ir.Int, end, b.Int(r.offset))
			}
			from, to := r.counter, end
			if !l.counters[r.counter].up {
				from, to = to, from
			}
			ends[r.span] = end
			require(b.Compare(ir.Below, b.Op(ir.OpSub, ir.Int, to, from), b.Int(maxTurns)))
		}
		if factor := b.Vars[r.factor]; r.factor != ir.NoVar && (factor.Form != ir.Number || max(factor.Bits, -factor.Bits) >= maxFactor) {
			require(b.Compare(ir.Below, r.factor, b.Int(maxFactor)))
		}
		require(b.Compare(ir.Below, l.evaluateAt(b, r.index, ends[r.span]), r.length))
	}
}

// evaluateAt appends the computing of the linear v with end for its counter.
func (l *loop) evaluateAt(b *ir.Builder, v, end ir.Var) ir.Var {
	in := l.instrs[v]
	switch {
	case l.isUnchanging(v):
		return v
	case in == nil:
		return end
	}
	return b.Op(in.Op, ir.Int, l.evaluateAt(b, in.Args[0], end), l.evaluateAt(b, in.Args[1], end))
}
