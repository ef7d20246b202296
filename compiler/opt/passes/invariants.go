package passes

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/opt/fold"
)

// leafLoops returns the blocks of each loop that holds no loop and no call, header first.
func leafLoops(f *ir.Func, g *ir.Graph) (loops [][]*ir.Block) {
	bodies, busy := make([][]*ir.Block, len(f.Blocks)), make([]bool, len(f.Blocks))
	for _, b := range f.Blocks {
		header := g.Loop[b.ID]
		if header == ir.NoLoop {
			continue
		}
		bodies[header], busy[header] = append(bodies[header], b), busy[header] || slices.ContainsFunc(b.Instrs, isCall)
		if outer := g.Outer[header]; outer != ir.NoLoop {
			busy[outer] = true
		}
	}
	for header, body := range bodies {
		if body != nil && !busy[header] {
			loops = append(loops, body)
		}
	}
	return loops
}

// loop is a leaf loop, seen from a turn after its first.
type loop struct {
	*prover
	homes []int32
	body  []*ir.Block
	// everyTurn is the last block that all ways round pass through.
	everyTurn int32
	// unchanging has the results that every turn computes, and always alike.
	unchanging map[ir.Var]bool
}

func newLoop(p *prover, homes []int32, body []*ir.Block) *loop {
	l := &loop{prover: p, homes: homes, body: body}
	latches := l.latches()
	l.everyTurn = latches[0]
	for _, latch := range latches {
		l.everyTurn = p.graph.Common(l.everyTurn, latch)
	}
	return l
}

func (l *loop) latches() []int32 {
	preds := l.graph.Preds(l.body[0].ID)
	first, _ := slices.BinarySearch(preds, l.body[0].ID)
	return preds[first:]
}

func (l *loop) holds(b *ir.Block) bool { return l.graph.Loop[b.ID] == l.body[0].ID }

func (l *loop) runsEveryTurn(b *ir.Block) bool { return l.graph.Dominates(b.ID, l.everyTurn) }

func (l *loop) isUnchanging(v ir.Var) bool {
	return l.f.IsConst(v) || l.unchanging[v] || l.graph.Loop[l.homes[v]] != l.body[0].ID
}

func (l *loop) findUnchanging() {
	effects := l.effects()
	l.unchanging = map[ir.Var]bool{}
	for _, b := range l.body {
		for i := range b.Instrs {
			in := &b.Instrs[i]
			if l.runsEveryTurn(b) && in.Results == 1 && !in.HasEffect() && !in.Op.Allocates() && effects.spare(l.f, in) &&
				!slices.ContainsFunc(in.Args, func(v ir.Var) bool { return !l.isUnchanging(v) }) {
				l.unchanging[in.Dst] = true
			}
		}
	}
}

// effects are what a loop can do to memory.
type effects struct {
	stores []fold.Access
	// collects says that the collector can run, and anything that a signal handler or another domain's writes can be seen.
	collects, anything bool
	// blocks has the values that every turn looks inside.
	blocks map[ir.Var]bool
}

func (l *loop) effects() *effects {
	e := &effects{blocks: map[ir.Var]bool{}}
	for _, b := range l.body {
		for i := range b.Instrs {
			switch in := &b.Instrs[i]; in.Op {
			case ir.OpSetField, ir.OpSetElement, ir.OpStore:
				e.stores = append(e.stores, fold.AccessOf(l.f, in))
			case ir.OpPoll, ir.OpOpaque:
				e.collects, e.anything = true, true
			case ir.OpLength, ir.OpStringLength, ir.OpField, ir.OpElement, ir.OpLoad:
				e.blocks[in.Args[0]] = e.blocks[in.Args[0]] || l.runsEveryTurn(b)
			default:
				e.collects = e.collects || in.Op.Allocates()
			}
		}
	}
	return e
}

// spare reports whether in's result for the same operands stays good throughout the loop.
func (e *effects) spare(f *ir.Func, in *ir.Instr) bool {
	switch {
	case in.ReadsAddress(f.Kind(in.Dst)):
		return !e.collects
	case isMovable(in) || in.Op == ir.OpGetGlobal:
		return true
	case e.anything || in.Op == ir.OpBlockTag:
		return false
	}
	return !slices.ContainsFunc(e.stores, func(store fold.Access) bool {
		return fold.MayOverwrite(store, fold.AccessOf(f, in), e.blocks[in.Dst])
	})
}
