package ir

// Tidy drops unreachable blocks, giving them negative IDs, and puts the rest in reverse postorder, first successors first.
func (f *Func) Tidy() {
	if len(f.Blocks) == 1 {
		return
	}
	const unseen, seen = -1, -2
	for _, b := range f.Blocks {
		b.ID = unseen
	}
	type frame struct {
		block *Block
		left  int
	}
	entry := f.Blocks[0]
	entry.ID = seen
	stack := append(make([]frame, 0, 32), frame{entry, len(entry.Succs)})
	next := len(f.Blocks)
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.left == 0 {
			next--
			f.Blocks[next] = top.block
			stack = stack[:len(stack)-1]
			continue
		}
		top.left--
		if succ := top.block.Succs[top.left]; succ.ID == unseen {
			succ.ID = seen
			stack = append(stack, frame{succ, len(succ.Succs)})
		}
	}
	clear(f.Blocks[:next])
	f.Blocks = f.Blocks[next:]
	for i, b := range f.Blocks {
		b.ID = int32(i)
	}
}

// Graph holds the facts about a tidy function's control flow, by block ID.
type Graph struct {
	Blocks []*Block
	// Idom is each block's immediate dominator; the entry's is itself.
	Idom []int32
	// Loop is the header of the innermost loop that holds each block, or NoLoop. A header is in its own loop.
	Loop []int32
	// Outer is, for a header, the header of the loop around its own, or NoLoop.
	Outer []int32

	predStart, preds []int32
	enter, size      []int32
}

// NoLoop is the loop of a block that is in none.
const NoLoop = -1

// NewGraph analyses the tidy function f, whose loops must be reducible.
func NewGraph(f *Func) *Graph {
	n, edges := len(f.Blocks), 0
	for _, b := range f.Blocks {
		edges += len(b.Succs)
	}
	storage := make([]int32, 6*n+2+edges)
	cut := func(size int) []int32 {
		part := storage[:size:size]
		storage = storage[size:]
		return part
	}
	g := &Graph{Blocks: f.Blocks, Idom: cut(n), Loop: cut(n), Outer: cut(n), predStart: cut(n + 2), preds: cut(edges),
		enter: cut(n), size: cut(n)}
	g.findPreds()
	g.findDominators()
	g.findLoops()
	return g
}

// Preds returns the predecessors of block b in ascending order, once per edge.
func (g *Graph) Preds(b int32) []int32 { return g.preds[g.predStart[b]:g.predStart[b+1]] }

// Dominates reports whether every path to b passes through a, which may be b.
func (g *Graph) Dominates(a, b int32) bool {
	return g.enter[a] <= g.enter[b] && g.enter[b] < g.enter[a]+g.size[a]
}

// IsHeader reports whether b starts a loop.
func (g *Graph) IsHeader(b int32) bool { return g.Loop[b] == b }

// InLoop reports whether b is in the loop that header starts, at any depth.
func (g *Graph) InLoop(b, header int32) bool {
	loop := g.Loop[b]
	for loop > header {
		loop = g.Outer[loop]
	}
	return loop == header
}

// Common returns the nearest block that dominates both a and b.
func (g *Graph) Common(a, b int32) int32 {
	for !g.Dominates(a, b) {
		a = g.Idom[a]
	}
	return a
}

func (g *Graph) findPreds() {
	for _, b := range g.Blocks {
		for _, succ := range b.Succs {
			g.predStart[succ.ID+2]++
		}
	}
	for i := 2; i < len(g.predStart); i++ {
		g.predStart[i] += g.predStart[i-1]
	}
	for _, b := range g.Blocks {
		for _, succ := range b.Succs {
			g.preds[g.predStart[succ.ID+1]] = b.ID
			g.predStart[succ.ID+1]++
		}
	}
}

// findDominators needs one pass, because back edges cannot change a dominator in a reducible graph.
func (g *Graph) findDominators() {
	// Until the tree is numbered, enter holds each block's depth, and Outer a far ancestor (a skew-binary jump pointer),
	// so that climbing a long chain takes logarithmic time.
	depth, far := g.enter, g.Outer
	for b := int32(1); int(b) < len(g.Blocks); b++ {
		preds := g.Preds(b)
		dom := preds[0]
		for _, pred := range preds[1:] {
			for pred < b && pred != dom {
				if dom, pred = min(dom, pred), max(dom, pred); far[pred] >= dom {
					pred = far[pred]
				} else {
					pred = g.Idom[pred]
				}
			}
		}
		g.Idom[b], depth[b], far[b] = dom, depth[dom]+1, dom
		if depth[dom]-depth[far[dom]] == depth[far[dom]]-depth[far[far[dom]]] {
			far[b] = far[far[dom]]
		}
	}
	for b := len(g.Blocks) - 1; b > 0; b-- {
		g.size[b]++
		g.size[g.Idom[b]] += g.size[b]
	}
	g.size[0]++
	nextChild := g.Loop
	g.enter[0], nextChild[0] = 0, 1
	for b := 1; b < len(g.Blocks); b++ {
		g.enter[b] = nextChild[g.Idom[b]]
		nextChild[g.Idom[b]] += g.size[b]
		nextChild[b] = g.enter[b] + 1
	}
}

func (g *Graph) findLoops() {
	for b := range g.Blocks {
		g.Loop[b], g.Outer[b] = NoLoop, NoLoop
	}
	var work []int32
	for header := int32(len(g.Blocks) - 1); header > 0; header-- {
		for _, pred := range g.Preds(header) {
			if pred >= header {
				g.Loop[header] = header
				work = append(work, pred)
			}
		}
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			if g.Loop[b] == NoLoop {
				g.Loop[b] = header
			} else {
				for b = g.Loop[b]; g.Outer[b] != NoLoop; {
					b = g.Outer[b]
				}
				if b == header {
					continue
				}
				g.Outer[b] = header
			}
			work = append(work, g.Preds(b)...)
		}
	}
}
