package passes

import (
	"slices"

	"caravan/compiler/ir"
)

// merger gives a variable that is assigned in several blocks its SSA form, by adding block parameters on demand.
// It may add needless ones, which Prune removes.
type merger struct {
	f     *ir.Func
	graph *ir.Graph
	kind  ir.Kind
	// The tables hold for the variable numbered current.
	current        int32
	atStart, atEnd []stamped
	// changes has the blocks that assign it and the headers of the loops around them.
	changes []int32
	sorted  bool
}

type stamped struct {
	stamp int32
	value ir.Var
}

// newMerger makes every edge into a join a Jump, so that it can carry arguments, and tidies f.
func newMerger(f *ir.Func) *merger {
	f.Tidy()
	preds := countPreds(f)
	for _, b := range f.Blocks {
		var last, lastBridge *ir.Block
		for i, succ := range b.Succs {
			if b.Exit == ir.Jump || preds[succ.ID] == 1 {
				continue
			}
			if succ != last {
				last, lastBridge = succ, f.NewBlock()
				lastBridge.Exit, lastBridge.Succs, lastBridge.Cold = ir.Jump, []*ir.Block{succ}, succ.Cold
			}
			b.Succs[i] = lastBridge
		}
	}
	f.Tidy()
	n := len(f.Blocks)
	return &merger{f: f, graph: ir.NewGraph(f), atStart: make([]stamped, n), atEnd: make([]stamped, n)}
}

// begin starts on another variable.
func (m *merger) begin(kind ir.Kind) { m.current, m.kind, m.changes = m.current+1, kind, m.changes[:0] }

// assign says that the variable has the given value at the end of b.
func (m *merger) assign(b *ir.Block, value ir.Var) {
	m.atEnd[b.ID], m.changes, m.sorted = stamped{m.current, value}, append(m.changes, b.ID), false
	for loop := m.graph.Loop[b.ID]; loop != ir.NoLoop; loop = m.graph.Outer[loop] {
		m.changes = append(m.changes, loop)
	}
}

// mayChange reports whether the variable can be assigned between the end of b's immediate dominator and the start of b.
func (m *merger) mayChange(b *ir.Block) bool {
	if !m.sorted {
		slices.Sort(m.changes)
		m.sorted = true
	}
	next, _ := slices.BinarySearch(m.changes, m.graph.Idom[b.ID]+1)
	return next < len(m.changes) && m.changes[next] <= b.ID
}

// entering returns the variable's value at the start of b. Every path there must assign it.
func (m *merger) entering(b *ir.Block) ir.Var {
	if known := m.atStart[b.ID]; known.stamp == m.current {
		return known.value
	}
	preds := m.graph.Preds(b.ID)
	if preds[0] == preds[len(preds)-1] || !m.mayChange(b) {
		value := m.leaving(m.f.Blocks[m.graph.Idom[b.ID]])
		m.atStart[b.ID] = stamped{m.current, value}
		return value
	}
	param := m.f.NewVar(m.kind)
	m.atStart[b.ID] = stamped{m.current, param}
	b.Params = append(b.Params, param)
	for _, id := range preds {
		pred := m.f.Blocks[id]
		value := m.leaving(pred)
		pred.Args = append(pred.Args, value)
	}
	return param
}

func (m *merger) leaving(b *ir.Block) ir.Var {
	if known := m.atEnd[b.ID]; known.stamp == m.current {
		return known.value
	}
	return m.entering(b)
}
