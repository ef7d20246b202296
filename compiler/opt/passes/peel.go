package passes

import (
	"slices"

	"caravan/compiler/ir"
)

const (
	// A loop is copied if it has at most maxPeeled instructions, and the copy saves one in every peelRatio.
	maxPeeled, peelRatio = 160, 8
	// checkCost is a bounds check's worth in instructions.
	checkCost = 3
)

// Peel gives an innermost loop that makes no call a leaner copy, to take over after the first turn. The copy uses again
// what that turn loaded and tested, where that cannot change, and has no bounds check on an index that moves steadily.
// If the last such index would be out of bounds, the first loop goes on, and so raises at the right moment.
func Peel(f *ir.Func, context *Context) bool {
	if !f.HasLoop() {
		return false
	}
	p, homes := newProver(f, context), f.Homes()
	var loops []*leanLoop
	for _, body := range leafLoops(f, p.graph) {
		if l := studyLoop(p, homes, body); l.isWorthCopying() {
			loops = append(loops, l)
		}
	}
	if loops == nil {
		return false
	}
	var copies []copied
	for _, l := range loops {
		copies = l.peel(copies)
	}
	repairCopies(f, copies)
	Prune(f, context)
	return false
}

// leanLoop is a loop with what a later turn need not do.
type leanLoop struct {
	*loop
	// passed has the successor of each test that a later turn is sure to pass, given the ranges.
	passed map[*ir.Block]*ir.Block
	ranges []indexRange
	// saved is the work that only a copy can spare, and size all of it.
	saved, size int
}

func studyLoop(p *prover, homes []int32, body []*ir.Block) *leanLoop {
	l := &leanLoop{loop: newLoop(p, homes, body), passed: map[*ir.Block]*ir.Block{}}
	for _, b := range body {
		l.size += 1 + len(b.Instrs)
	}
	if l.size > maxPeeled || slices.ContainsFunc(body, func(b *ir.Block) bool { return b.Exit == ir.Catch }) {
		return l
	}
	l.findUnchanging()
	for _, b := range body {
		for i := range b.Instrs {
			switch in := &b.Instrs[i]; {
			case !l.unchanging[in.Dst]:
			case in.Op == ir.OpStringLength && b != body[0]:
				l.saved += checkCost
			case !isMovable(in):
				l.saved++
			}
		}
		if b.Exit != ir.Branch || !l.runsEveryTurn(b) || l.holds(b.Succs[0]) == l.holds(b.Succs[1]) {
			continue
		}
		stays := b.Succs[slices.IndexFunc(b.Succs, l.holds)]
		if r, ok := l.rangeOf(b); ok {
			l.ranges = append(l.ranges, r)
		} else if !l.isUnchanging(b.Args[0]) {
			continue
		}
		l.passed[b], l.saved = stays, l.saved+checkCost
	}
	return l
}

func (l *leanLoop) isWorthCopying() bool { return l.saved >= checkCost && l.saved*peelRatio >= l.size }

// peel adds the lean copy, and appends its variables to copies.
func (l *leanLoop) peel(copies []copied) []copied {
	f, header := l.f, l.body[0]
	twins, blocks := renaming{}, map[*ir.Block]*ir.Block{}
	for _, b := range l.body {
		blocks[b] = f.NewBlock()
	}
	for _, b := range l.body {
		lean := blocks[b]
		define := func(v ir.Var) ir.Var {
			twins[v] = f.NewVar(f.Kind(v))
			copies = append(copies, copied{v, twins[v], b, lean})
			return twins[v]
		}
		for _, param := range b.Params {
			lean.Params = append(lean.Params, define(param))
		}
		for _, in := range b.Instrs {
			// A test is made again so that its outcome can stay in the flags.
			if l.unchanging[in.Dst] && !isTest(in.Op) {
				continue
			}
			for i := range ir.Var(in.Results) {
				define(in.Dst + i)
			}
			in.Dst, in.Args = twins[in.Dst], twins.of(in.Args)
			lean.Instrs = append(lean.Instrs, in)
		}
		lean.Exit, lean.Args, lean.Succs, lean.Cases, lean.Cold = b.Exit, twins.of(b.Args), slices.Clone(b.Succs), b.Cases, b.Cold
		if only := l.passed[b]; only != nil {
			lean.Exit, lean.Args, lean.Succs = ir.Jump, nil, []*ir.Block{only}
		}
		for i, succ := range lean.Succs {
			if blocks[succ] != nil {
				lean.Succs[i] = blocks[succ]
			}
		}
	}
	l.handOver(header, blocks[header])
	return copies
}

func isTest(op ir.Op) bool {
	return op == ir.OpCompare || op == ir.OpFloatCompare || op == ir.OpIsInt || op == ir.OpIsFloatArray
}

// handOver sends the loop's back edges to the lean header if all the ranges hold.
func (l *leanLoop) handOver(header, lean *ir.Block) {
	b := &ir.Builder{Func: l.f, Block: l.f.NewBlock()}
	choice, stay := b.Block, b.NewBlock()
	for _, param := range header.Params {
		choice.Params = append(choice.Params, b.NewVar(b.Kind(param)))
	}
	for _, block := range l.body {
		for i, succ := range block.Succs {
			if succ == header {
				block.Succs[i] = choice
			}
		}
	}
	l.testRanges(b, l.ranges, func(test ir.Var) {
		next := b.NewBlock()
		b.Branch(test, next, stay)
		b.Block = next
	})
	b.Jump(lean, choice.Params...)
	b.Block, stay.Cold = stay, true
	b.Jump(header, choice.Params...)
}
