package amd64

import (
	"math"

	"caravan/compiler/backend/mir"
	"caravan/compiler/ir"
)

const (
	minTableRuns   = 5  // fewer runs are quicker to search
	maxTableSpread = 10 // entries for each run
	maxChainRuns   = 7  // so few runs are tested one value at a time
)

// run is a range of integers that go to one block.
type run struct {
	low, high int64
	target    mir.BlockID
}

type switchScratch struct {
	runs  []run
	succs []mir.BlockID
	index []int32 // by block: one more than its place in succs
}

// scrutinee is the variable that a switch tests.
type scrutinee struct {
	v     mir.Var
	shift uint8 // 1 if it is tagged
}

func (x scrutinee) bits(n int64) int64 { return n<<x.shift | int64(x.shift) }

func (s *selector) selectSwitch(b *ir.Block) {
	runs := s.findRuns(b)
	v := b.Args[0]
	if n, ok := s.number(v); ok {
		for len(runs) > 1 && runs[0].high < n>>1 {
			runs = runs[1:]
		}
		runs = runs[:1]
	}
	switch {
	case len(runs) == 1:
		s.jump(runs[0].target)
	case len(runs) == 2 && s.isAbsorbable(v) && s.definition(v, ir.OpBlockTag) != nil && runs[0].high <= math.MaxUint8:
		s.branch(s.tagTest(s.facts[v].def.Args[0], belowEq, runs[0].high), runs[0].target, runs[1].target)
	case s.raw(v) != 0:
		s.dispatch(scrutinee{v: s.facts[v].raw}, runs)
	default:
		s.dispatch(scrutinee{v: s.reg(v), shift: 1}, runs)
	}
}

func isImpossible(b *ir.Block) bool { return b.Exit == ir.Unreachable && len(b.Instrs) == 0 }

// findRuns covers the values that a switch can see with as few runs as it can.
func (s *selector) findRuns(b *ir.Block) []run {
	runs := s.switches.runs[:0]
	add := func(low, high int64, target *ir.Block) {
		switch last := len(runs) - 1; {
		case low > high || isImpossible(target):
		case last >= 0 && runs[last].target == blockOf(target):
			runs[last].high = high
		default:
			if last >= 0 {
				runs[last].high = low - 1
			}
			runs = append(runs, run{low, high, blockOf(target)})
		}
	}
	fallback := b.Succs[len(b.Cases)]
	next := int64(math.MinInt64 >> 1)
	if s.isNonNegative(b.Args[0]) {
		next = 0
	}
	for i, value := range b.Cases {
		if value >= next {
			add(next, value-1, fallback)
			add(value, value, b.Succs[i])
			next = value + 1
		}
	}
	add(next, math.MaxInt64>>1, fallback)
	if len(runs) == 0 {
		runs = append(runs, run{target: blockOf(fallback)})
	}
	s.switches.runs = runs
	return runs
}

// dispatch ends the current block with a choice among two or more runs, one of which holds x.
func (s *selector) dispatch(x scrutinee, runs []run) {
	first, last := runs[0], runs[len(runs)-1]
	switch {
	case len(runs) == 2:
		s.branch(s.compareWith(x.v, ir.Le, x.bits(first.high)), first.target, last.target)
	case len(runs) == 3 && first.target == last.target:
		t, _ := s.rangeTest(x, runs[1].low, runs[1].high)
		s.branch(t, runs[1].target, first.target)
	case s.bitTest(x, runs) || s.table(x, runs):
	case len(runs) <= maxChainRuns && runs[1].low == runs[1].high && first.target == runs[2].target:
		runs[2].low = first.low
		s.split(x, s.compareWith(x.v, ir.Eq, x.bits(runs[1].low)), runs[1:2], runs[2:])
	default:
		half := len(runs) / 2
		s.split(x, s.compareWith(x.v, ir.Lt, x.bits(runs[half].low)), runs[:half], runs[half:])
	}
}

func (s *selector) split(x scrutinee, t test, yes, no []run) {
	sides := [...][]run{yes, no}
	var targets [2]mir.BlockID
	for i, side := range sides {
		if targets[i] = side[0].target; len(side) > 1 {
			targets[i] = s.newBlock()
		}
	}
	s.branch(t, targets[0], targets[1])
	for i, side := range sides {
		if len(side) > 1 {
			s.m.Start(targets[i])
			s.dispatch(x, side)
		}
	}
}

// rangeTest returns the test that x is from low to high. Unless those are equal, it also returns x - low.
func (s *selector) rangeTest(x scrutinee, low, high int64) (test, scrutinee) {
	if low == high {
		return s.compareWith(x.v, ir.Eq, x.bits(low)), x
	}
	x.v = s.materialise(address{base: x.v, disp: -low << x.shift})
	return s.compareWith(x.v, ir.BelowEq, x.bits(high-low)), x
}

// trim returns the part of runs that fits a table of the given size, and where the values outside that part go.
// A short first run is worth including from zero, which saves a subtraction.
func trim(runs []run, size int64) (low, high int64, outside mir.BlockID, ok bool) {
	first, last := runs[0], runs[len(runs)-1]
	if uint64(last.high-first.low) < uint64(size) {
		return first.low, last.high, mir.NoBlock, true
	}
	low, high = first.high+1, last.low-1
	switch {
	case uint64(last.low-first.low) < uint64(size):
		low = first.low
	case first.target != last.target:
		return 0, 0, mir.NoBlock, false
	case low > 0 && low <= 4 && high < size:
		low = 0
	}
	return low, high, last.target, uint64(high-low) < uint64(size)
}

// narrow goes to outside, if there is one, unless x is from low to high. It returns x less some base, and that base.
func (s *selector) narrow(x scrutinee, low, high int64, outside mir.BlockID) (scrutinee, int64) {
	if outside == mir.NoBlock {
		return x, 0
	}
	t, x := s.rangeTest(x, low, high)
	inside := s.newBlock()
	s.branch(t, inside, outside)
	s.m.Start(inside)
	return x, low
}

// bitTest chooses between two targets with a mask, if it can.
func (s *selector) bitTest(x scrutinee, runs []run) bool {
	low, high, outside, ok := trim(runs, 64>>x.shift)
	for i := 2; ok && i < len(runs); i++ {
		ok = runs[i].target == runs[i-2].target
	}
	if !ok || len(runs) < 4 {
		return false
	}
	x, base := s.narrow(x, low, high, outside)
	var mask int64
	for i := 1; i < len(runs); i += 2 {
		for n := max(runs[i].low, low); n <= min(runs[i].high, high); n++ {
			mask |= 1 << (x.bits(n-base) & 63)
		}
	}
	s.branch(test{variant: testBit, cond: below, left: s.constant(mask), right: inReg(x.v)}, runs[1].target, runs[0].target)
	return true
}

// table chooses with a jump table, if one would be dense enough.
func (s *selector) table(x scrutinee, runs []run) bool {
	low, high, outside, ok := trim(runs, maxTableSpread*int64(len(runs)))
	if !ok || len(runs) < minTableRuns || outside != mir.NoBlock && len(runs) < minTableRuns+2 || !fits32(low<<4) || low<<4>>4 != low {
		return false
	}
	x, base := s.narrow(x, low, high, outside)
	scratch := &s.switches
	if missing := len(s.m.Blocks) - len(scratch.index); missing > 0 {
		scratch.index = append(scratch.index, make([]int32, missing)...)
	}
	start := len(s.tables)
	s.tables = append(s.tables, int32(high-low+1))
	succs := scratch.succs[:0]
	for i, r := range runs {
		if i == 0 {
			r.low = low
		}
		for n := max(r.low, low); n <= min(r.high, high); n++ {
			if scratch.index[r.target] == 0 {
				succs = append(succs, r.target)
				scratch.index[r.target] = int32(len(succs))
			}
			s.tables = append(s.tables, scratch.index[r.target]-1)
		}
	}
	scale := 3 - x.shift
	entry := address{index: x.v, scale: scale, disp: -x.bits(low-base) << scale}
	s.add(mir.Instr{Op: opJumpTable, Imm: int64(start)}, inMemory(entry))
	s.m.End(succs...)
	for _, succ := range succs {
		scratch.index[succ] = 0
	}
	scratch.succs = succs
	return true
}
