package mir

// Layout orders the blocks of a function that has been through the allocator. Its zero value is ready to use.
type Layout struct {
	// Order lists the blocks to emit, likely code first.
	Order []BlockID

	targets []BlockID
	waiting []int32
	placed  []bool
	rotated []bool
	ready   []BlockID
}

// Target returns the block where control ends up if it goes to b, past blocks that do nothing.
func (l *Layout) Target(b BlockID) BlockID { return l.targets[b] }

// Arrange computes the order. A block follows all the likely blocks that lead to it, so that only loops branch backwards.
func (l *Layout) Arrange(f *Func) {
	n := len(f.Blocks)
	l.Order = l.Order[:0]
	l.targets, l.waiting, l.placed = Cleared(l.targets, n), Cleared(l.waiting, n), Cleared(l.placed, n)
	l.rotated = Cleared(l.rotated, n)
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
	l.rotateLoops(f)
}

// IsRotated reports whether b is a header with its loop's latch placed before it.
func (l *Layout) IsRotated(b BlockID) bool { return l.rotated[b] }

// rotateLoops moves to the top of an innermost loop a latch that follows the loop's exit test. The loop is then
// entered by a jump, but the test is its only branch on each turn.
func (l *Layout) rotateLoops(f *Func) {
	top := 0
	for i := 1; i+1 < len(l.Order); i++ {
		test, latch, exit := l.Order[i-1], l.Order[i], l.Order[i+1]
		if f.Blocks[test].Loop == test {
			top = i - 1
		}
		header, succs := l.Order[top], f.Succs(test)
		if top == 0 || test == header && f.IsCopyable(header) ||
			f.Blocks[header].Cold || f.Blocks[latch].Loop != header || f.Blocks[latch].Preds.Len() != 1 ||
			f.Last(latch).Op != Jump || l.targets[f.Succs(latch)[0]] != header || len(succs) != 2 || f.Last(test).Op == Catch {
			continue
		}
		if first, second := l.targets[succs[0]], l.targets[succs[1]]; first == latch && second == exit || first == exit && second == latch {
			copy(l.Order[top+1:], l.Order[top:i])
			l.Order[top], l.rotated[header], top = latch, true, 0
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

// maxCopiedSteps is the most instructions and moves in a block that is worth copying.
const maxCopiedSteps = 6

// IsCopyable reports whether b is small enough to copy in place of a jump to it.
func (f *Func) IsCopyable(b BlockID) bool { return f.CopiedSteps(b, maxCopiedSteps) <= maxCopiedSteps }

// CopiedSteps counts the instructions and moves of b. It exceeds limit if they do, or if b calls or checks the stack.
func (f *Func) CopiedSteps(b BlockID, limit int) (steps int) {
	code := f.Code(b)
	for i := 0; i < len(code) && steps <= limit; i++ {
		if in := &code[i]; in.Flags&Calls != 0 || f.Blocks[b].Checks {
			return limit + 1
		} else if in.Op != Nop {
			steps += 1 + in.Moves.Len()
		}
	}
	return steps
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
