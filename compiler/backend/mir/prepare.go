package mir

type graphScratch struct {
	blocks  []Block
	counts  []int32
	numbers []BlockID
	stack   []BlockID
	checks  []checkState
}

// Prepare readies a function for the allocator. It drops unreachable blocks, splits critical edges, numbers the
// blocks in reverse postorder, finds loops and cold code, and places the stack checks.
func (f *Func) Prepare() {
	f.renumber()
	f.findPreds()
	f.findLoops()
	f.findCold()
	f.findCalls()
	f.placeChecks()
}

func (f *Func) renumber() {
	s := &f.scratch
	s.counts = Cleared(s.counts, len(f.Blocks))
	s.numbers = Cleared(s.numbers, len(f.Blocks))
	s.counts[f.started[0]] = 1
	for _, b := range f.started {
		if s.counts[b] > 0 {
			for _, succ := range f.Succs(b) {
				s.counts[succ]++
			}
		}
	}
	// Edges keep their old targets until every block has its number, but an edge to a new block is stored complemented.
	blocks := s.blocks[:0]
	for _, b := range f.started {
		if s.counts[b] == 0 {
			continue
		}
		s.numbers[b] = BlockID(len(blocks))
		blocks = append(blocks, f.Blocks[b])
		succs := f.Blocks[b].Succs
		for edge := succs.Start; edge < succs.End && succs.Len() > 1; edge++ {
			if target := f.Edges[edge]; s.counts[target] > 1 {
				f.Edges[edge] = ^BlockID(len(blocks))
				blocks = append(blocks, f.jumpTo(target))
			}
		}
	}
	for i, target := range f.Edges {
		if target < 0 {
			f.Edges[i] = ^target
		} else {
			f.Edges[i] = s.numbers[target]
		}
	}
	f.Blocks, s.blocks = blocks, f.Blocks
}

func (f *Func) jumpTo(target BlockID) Block {
	instr, edge := int32(len(f.Instrs)), int32(len(f.Edges))
	f.Add(Instr{Op: Jump})
	f.Edges = append(f.Edges, target)
	return Block{Instrs: Span{instr, instr + 1}, Succs: Span{edge, edge + 1}}
}

func (f *Func) findPreds() {
	counts := Cleared(f.scratch.counts, len(f.Blocks))
	f.scratch.counts = counts
	for b := range BlockID(len(f.Blocks)) {
		for _, succ := range f.Succs(b) {
			counts[succ]++
		}
	}
	end := int32(len(f.Edges))
	for b := range f.Blocks {
		f.Blocks[b].Preds = Span{end, end}
		end += counts[b]
	}
	f.Edges = append(f.Edges, make([]BlockID, int(end)-len(f.Edges))...)
	for b := range BlockID(len(f.Blocks)) {
		for _, succ := range f.Succs(b) {
			preds := &f.Blocks[succ].Preds
			f.Edges[preds.End] = b
			preds.End++
		}
	}
}

// findLoops walks back from each loop's latches, inner loops first, stepping over the loops already found.
func (f *Func) findLoops() {
	outermost := Cleared(f.scratch.numbers, len(f.Blocks))
	f.scratch.numbers = outermost
	for b := range f.Blocks {
		f.Blocks[b].Loop, f.Blocks[b].Outer, outermost[b] = NoBlock, NoBlock, BlockID(b)
	}
	stack := f.scratch.stack
	for header := BlockID(len(f.Blocks) - 1); header >= 0; header-- {
		for _, pred := range f.Preds(header) {
			if pred >= header {
				f.Blocks[header].Loop = header
				stack = append(stack, pred)
			}
		}
		for len(stack) > 0 {
			b := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for outermost[b] != b {
				outermost[b] = outermost[outermost[b]]
				b = outermost[b]
			}
			if b == header {
				continue
			}
			if b < header {
				panic("mir: a loop has two entries")
			}
			if f.Blocks[b].Loop == b {
				f.Blocks[b].Outer, f.Blocks[header].HasInnerLoop = header, true
			} else {
				f.Blocks[b].Loop = header
			}
			outermost[b] = header
			stack = append(stack, f.Preds(b)...)
		}
	}
	f.scratch.stack = stack
	for b := range BlockID(len(f.Blocks)) {
		block := &f.Blocks[b]
		if loop := f.Enclosing(b); loop != NoBlock {
			block.Depth = f.Blocks[loop].Depth
		}
		if block.Loop == b {
			block.Depth++
		}
	}
}

// Enclosing returns the header of the innermost loop that holds b and does not start at it.
func (f *Func) Enclosing(b BlockID) BlockID {
	if f.Blocks[b].Loop == b {
		return f.Blocks[b].Outer
	}
	return f.Blocks[b].Loop
}

// findCold spreads coldness to the blocks that only lead to cold ones, and then to those that only follow them.
func (f *Func) findCold() {
	for b := BlockID(len(f.Blocks) - 1); b >= 0; b-- {
		last, succs := f.Last(b), f.Succs(b)
		doomed := len(succs) > 0 || last.Op == Trap || last.Flags&Raises != 0
		if last.Op == Catch {
			f.Blocks[succs[1]].Cold = true
		}
		for _, succ := range succs {
			doomed = doomed && succ > b && f.Blocks[succ].Cold
		}
		f.Blocks[b].Cold = f.Blocks[b].Cold || doomed
	}
	for b := BlockID(1); int(b) < len(f.Blocks); b++ {
		cold := true
		for _, pred := range f.Preds(b) {
			cold = cold && (pred >= b || f.Blocks[pred].Cold)
		}
		f.Blocks[b].Cold = f.Blocks[b].Cold || cold
	}
}

func (f *Func) flagsIn(b BlockID) (flags Flags) {
	code := f.Code(b)
	for i := range code {
		flags |= code[i].Flags
	}
	return flags
}

func (f *Func) findCalls() {
	for b := BlockID(len(f.Blocks) - 1); b >= 0; b-- {
		block := &f.Blocks[b]
		calls := f.flagsIn(b)&Calls != 0
		likely, calling := 0, 0
		for _, succ := range f.Succs(b) {
			if f.IsLikely(b, succ) {
				likely++
				if succ > b && f.Blocks[succ].WillCall {
					calling++
				}
			}
		}
		if calls && block.Loop == b {
			block.LoopCalls = true
		}
		block.WillCall = calls || block.LoopCalls || likely > 0 && calling == likely
		if loop := f.Enclosing(b); loop != NoBlock && (calls || block.LoopCalls) && block.Cold == f.Blocks[loop].Cold {
			f.Blocks[loop].LoopCalls = true
		}
	}
}
