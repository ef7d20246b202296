package regalloc

import "caravan/compiler/backend/mir"

// shuffle is a set of moves that are meant to happen at once.
type shuffle struct {
	moves []mir.Move
	cells []cell // by key; all zero between shuffles
	regs  mir.RegSet
}

// cell is a register or slot in a shuffle.
type cell struct {
	readers int32
	writer  int32 // one more than the index of the pending move to it
}

func (s *shuffle) reset() { s.moves, s.regs = s.moves[:0], 0 }

func (s *shuffle) add(to, from mir.Loc) {
	s.regs |= to.Reg().Set() | from.Reg().Set()
	if to == from {
		return
	}
	s.moves = append(s.moves, mir.Move{To: to, From: from})
}

// cell returns the state of a location, or nil if the location is never both read and written.
func (s *shuffle) cell(l mir.Loc) *cell {
	key := l.Index()
	switch l.Kind() {
	case mir.InReg:
	case mir.InSlot:
		key += mir.MaxRegs
	default:
		return nil
	}
	if key >= len(s.cells) {
		s.cells = append(s.cells, make([]cell, key+1-len(s.cells))...)
	}
	return &s.cells[key]
}

// perform emits the shuffle's moves in an order that reads each location before it is overwritten.
// It leaves the registers in busy alone.
func (a *Allocator) perform(busy mir.RegSet) {
	s := &a.shuffle
	for i, move := range s.moves {
		if from := s.cell(move.From); from != nil {
			from.readers++
		}
		if to := s.cell(move.To); to != nil {
			to.writer = int32(i + 1)
		}
	}
	for i, move := range s.moves {
		if to := s.cell(move.To); to == nil || to.readers == 0 && to.writer != 0 {
			a.performChain(i)
		}
	}
	// Only cycles are left.
	for i, move := range s.moves {
		if to := s.cell(move.To); to == nil || to.writer == 0 {
			continue
		}
		scratch := a.target.Scratch
		if free := a.allocatable[mir.IntegerBank] &^ busy &^ s.regs; free != 0 && !a.allocatable[mir.FloatBank].Has(move.To.Reg()) {
			scratch = free.First()
		}
		a.move(scratch.Loc(), move.From)
		s.cell(move.To).writer = 0
		from := s.cell(move.From)
		from.readers--
		a.performChain(int(from.writer - 1))
		a.move(s.moves[i].To, scratch.Loc())
	}
}

// performChain emits a move whose target nothing still reads, and then the moves that it unblocks.
func (a *Allocator) performChain(index int) {
	s := &a.shuffle
	for index >= 0 {
		move := s.moves[index]
		a.move(move.To, move.From)
		if to := s.cell(move.To); to != nil {
			to.writer = 0
		}
		from := s.cell(move.From)
		if from == nil {
			return
		}
		if from.readers--; from.readers > 0 {
			return
		}
		index = int(from.writer - 1)
	}
}
