package mir

// Layout orders the blocks of a function that has been through the allocator. Its zero value is ready to use.
type Layout struct {
	// Order lists the blocks to emit, likely code first.
	Order []BlockID

	targets []BlockID
	waiting []int32
	placed  []bool
	ready   []BlockID
}

// Target returns the block where control ends up if it goes to b, past blocks that do nothing.
func (l *Layout) Target(b BlockID) BlockID { return l.targets[b] }

// Arrange computes the order. A block follows all the likely blocks that lead to it, so that only loops branch backwards.
func (l *Layout) Arrange(f *Func) {
	n := len(f.Blocks)
	l.Order = l.Order[:0]
	l.targets, l.waiting, l.placed = Cleared(l.targets, n), Cleared(l.waiting, n), Cleared(l.placed, n)
	l.skipEmptyBlocks(f)
	for b := range BlockID(n) {
		for _, succ := range f.Succs(b) {
			if target := l.targets[succ]; l.targets[b] == b && target > b && f.Blocks[target].Cold == f.Blocks[b].Cold {
				l.waiting[target]++
			}
		}
	}
	for _, cold := range [...]bool{f.Blocks[0].Cold, true} {
		for b := range BlockID(n) {
			if l.targets[b] == b && !l.placed[b] && f.Blocks[b].Cold == cold {
				l.placeFrom(f, b)
			}
		}
	}
}

func (l *Layout) skipEmptyBlocks(f *Func) {
	for b := range l.targets {
		l.targets[b] = BlockID(b)
	}
	for b := BlockID(len(f.Blocks) - 1); b > 0; b-- {
		if f.isEmpty(b) && f.Blocks[b].Loop != b {
			l.targets[b] = l.targets[f.Succs(b)[0]]
		}
	}
}

func (f *Func) isEmpty(b BlockID) bool {
	code := f.Code(b)
	for i := range code {
		if in := &code[i]; in.Moves.Len() > 0 || in.Op != Nop && in.Op != Jump && in.Op != Receive {
			return false
		}
	}
	return !f.Blocks[b].Checks
}

func (l *Layout) placeFrom(f *Func, first BlockID) {
	ready := append(l.ready[:0], first)
	for len(ready) > 0 {
		b := ready[len(ready)-1]
		ready = ready[:len(ready)-1]
		if l.placed[b] {
			continue
		}
		l.placed[b] = true
		l.Order = append(l.Order, b)
		succs := f.Succs(b)
		for i := len(succs) - 1; i >= 0; i-- {
			target := l.targets[succs[i]]
			if target <= b || f.Blocks[target].Cold != f.Blocks[b].Cold {
				continue
			}
			if l.waiting[target]--; l.waiting[target] > 0 {
				continue
			}
			// What is left of a loop goes before its exits.
			at := len(ready)
			ready = append(ready, target)
			for ; at > 0 && f.Blocks[ready[at-1]].Depth > f.Blocks[target].Depth; at-- {
				ready[at-1], ready[at] = target, ready[at-1]
			}
		}
	}
	l.ready = ready
}
