package regalloc

import "caravan/compiler/backend/mir"

// Distances to a variable's next use count instructions, with a surcharge for what lies on the way.
const (
	loopExitDistance = 1 << 10
	callDistance     = 1 << 14 // also the price of entering cold code
	maxDistance      = 1 << 30
	dead             = 1 << 62
)

// A hint says where a variable's next use would like it: a register, the register of a block's parameter, or nowhere.
type hint int32

const noHint hint = 0

func regHint(r mir.Reg) hint   { return ^hint(r) }
func paramHint(v mir.Var) hint { return hint(v) }
func (h hint) param() mir.Var  { return mir.Var(h) }
func (h hint) isParam() bool   { return h > 0 }
func (h hint) fixed() mir.Reg  { return mir.Reg(^h) }

// liveVar is a variable that is live at the start of a block.
type liveVar struct {
	v        mir.Var
	distance int32
	hint     hint
	crosses  bool // every likely path keeps it across a call
}

// future is what lies ahead of an operand once its instruction has run.
type future struct {
	next int // the position of its next use, or dead
	hint hint
}

// outlook is what lies ahead of an instruction in its block.
type outlook struct {
	wanted   mir.RegSet // the registers that later instructions ask for
	nextCall int
}

// liveness is a variable's state in a backward scan.
type liveness struct {
	future
	member    int32 // one more than its index in liveSet.members, or zero
	callsAt   int32 // the calls that the scan had met when it found the variable live
	hintCalls int32 // and when it found the hint
	votes     int32 // the likely successors in which it crosses a call
}

// liveSet is the set of live variables during a backward scan of one block. Positions are zero at the block's end.
type liveSet struct {
	vars     []liveness
	members  []mir.Var
	counts   [mir.Banks]int32
	position int
	calls    int32
	likely   int32 // the block's likely successors
}

func (s *liveSet) has(v mir.Var) bool { return s.vars[v].member != 0 }

func (s *liveSet) distance(v mir.Var) int { return s.vars[v].next - s.position }

func (s *liveSet) crosses(v mir.Var) bool {
	return s.calls > s.vars[v].callsAt || s.likely > 0 && s.vars[v].votes == s.likely
}

// ahead returns the future of v at the scan's position. No hint survives a call.
func (s *liveSet) ahead(v mir.Var) future {
	state := &s.vars[v]
	switch {
	case state.member == 0:
		return future{next: dead}
	case state.hintCalls != s.calls:
		return future{next: state.next}
	}
	return state.future
}

func (a *Allocator) makeLive(v mir.Var) *liveness {
	s := &a.live
	state := &s.vars[v]
	if state.member == 0 {
		s.members = append(s.members, v)
		*state = liveness{future: future{next: dead}, member: int32(len(s.members)), callsAt: s.calls}
		s.counts[a.bank(v)]++
	}
	return state
}

func (a *Allocator) makeDead(v mir.Var) {
	s := &a.live
	if index := s.vars[v].member; index != 0 {
		last := s.members[len(s.members)-1]
		s.members[index-1], s.vars[last].member = last, index
		s.members, s.vars[v].member = s.members[:len(s.members)-1], 0
		s.counts[a.bank(v)]--
	}
}

func (a *Allocator) liveIn(b mir.BlockID) []liveVar {
	return a.liveVars[a.blocks[b].liveIn.Start:a.blocks[b].liveIn.End]
}

func (a *Allocator) edgeDistance(from, to mir.BlockID) int {
	switch {
	case !a.f.IsLikely(from, to):
		return callDistance
	case a.f.Blocks[to].Depth < a.f.Blocks[from].Depth:
		return loopExitDistance
	}
	return 0
}

// startScan fills the live set with what is live at the end of b.
func (a *Allocator) startScan(b mir.BlockID) {
	s := &a.live
	for _, v := range s.members {
		s.vars[v].member = 0
	}
	*s = liveSet{vars: s.vars, members: s.members[:0]}
	for _, succ := range a.f.Succs(b) {
		surcharge, likely := a.edgeDistance(b, succ), a.f.IsLikely(b, succ)
		if likely {
			s.likely++
		}
		for _, entry := range a.liveIn(succ) {
			if a.vars[entry.v].paramOf == succ+1 || !a.isTracked(entry.v) {
				continue
			}
			state := a.makeLive(entry.v)
			next := int(entry.distance) + surcharge
			if likely && entry.hint != noHint && (next < state.next || state.hint == noHint) {
				state.hint = entry.hint
			}
			state.next = min(state.next, next)
			if likely && entry.crosses {
				state.votes++
			}
		}
	}
}

// scan walks b backwards from the state that startScan left. It deletes dead instructions, notes each operand's
// future, and returns the most variables live at once. Only the first scan of a block may make residents.
func (a *Allocator) scan(b mir.BlockID, first bool) (peak [mir.Banks]int32) {
	f, s := a.f, &a.live
	peak = s.counts
	code := f.Code(b)
	wanted, nextCall := mir.RegSet(0), dead
	for i := len(code) - 1; i >= 0; i-- {
		in := &code[i]
		if in.Flags&mir.Pure != 0 && !a.definesLive(in) {
			*in = mir.Instr{}
		}
		if in.Op == mir.Nop {
			continue
		}
		operands, futures := f.OperandsOf(in), a.futuresOf(in)
		for j, v := range operands[:in.Defs] {
			futures[j] = s.ahead(v)
			a.makeDead(v)
		}
		for j := int(in.Defs); j < len(operands); j++ {
			futures[j] = s.ahead(operands[j])
		}
		s.position -= span(in)
		if isCall(in) {
			s.calls++
			wanted, nextCall = 0, s.position
		} else if first && in.Clobbers != 0 && in.Clobbers != ^mir.RegSet(0) && !f.Blocks[b].Cold {
			a.blocks[b].clobbers |= in.Clobbers
			for _, v := range s.members {
				a.vars[v].unsafe |= in.Clobbers
			}
		}
		a.outlooks[int(f.Blocks[b].Instrs.Start)+i] = outlook{wanted, nextCall}
		if in.Op == mir.Jump {
			wanted |= a.scanJump(b, operands)
		} else {
			wanted |= a.scanUses(in, operands, futures)
		}
		if first && len(s.members) > maxTracked {
			a.thinOut()
		}
		for bank, count := range s.counts {
			peak[bank] = max(peak[bank], count)
		}
	}
	return peak
}

// span returns how far an instruction advances the position.
func span(in *mir.Instr) int {
	if isCall(in) {
		return callDistance
	}
	return 1
}

func isCall(in *mir.Instr) bool { return in.Flags&mir.Calls != 0 }

func (a *Allocator) definesLive(in *mir.Instr) bool {
	for _, v := range a.f.OperandsOf(in)[:in.Defs] {
		if a.live.has(v) || a.isResident(v) {
			return true
		}
	}
	return false
}

func (a *Allocator) use(v mir.Var, h hint) {
	if !a.isTracked(v) {
		return
	}
	state := a.makeLive(v)
	state.next = a.live.position
	if h != noHint {
		state.hint, state.hintCalls = h, a.live.calls
	}
}

// scanUses makes the arguments of in live, and returns the registers that it wants for itself.
func (a *Allocator) scanUses(in *mir.Instr, operands []mir.Var, futures []future) (wanted mir.RegSet) {
	locs := a.f.LocsOf(in)
	for j := int(in.Defs); j < len(operands); j++ {
		h := noHint
		if r := locs[j].Reg(); r != mir.NoReg {
			h = regHint(r)
			wanted |= r.Set()
		} else if in.Flags&(mir.Tied|mir.Prefers) != 0 && j == int(in.Defs) && futures[j].next == dead {
			h = futures[0].hint
		}
		a.use(operands[j], h)
	}
	if !isCall(in) {
		wanted |= in.Clobbers
	}
	return wanted
}

func (a *Allocator) scanJump(b mir.BlockID, args []mir.Var) (wanted mir.RegSet) {
	target := a.f.Succs(b)[0]
	for j, param := range a.f.Params(target) {
		state := &a.vars[param]
		if target > b && !state.paramLive {
			continue
		}
		a.use(args[j], paramHint(param))
		wanted |= a.resolve(paramHint(param)).Set()
	}
	return wanted
}

// analyse finds what is live into each block. In a reducible graph that takes one backward pass that ignores the
// loops' back edges, and one forward pass that makes what is live into a loop live throughout it.
func (a *Allocator) analyse() {
	f, s := a.f, &a.live
	for b := range mir.BlockID(len(f.Blocks)) {
		for j, param := range f.Params(b) {
			a.vars[param].paramOf, a.vars[param].paramIndex = b+1, int32(j)
		}
	}
	for b := mir.BlockID(len(f.Blocks) - 1); b >= 0; b-- {
		block := &a.blocks[b]
		a.startScan(b)
		block.pressure = a.scan(b, true)
		block.liveIn.Start = int32(len(a.liveVars))
		for _, v := range s.members {
			entry := liveVar{v, int32(min(s.distance(v), maxDistance)), s.ahead(v).hint, s.crosses(v)}
			a.liveVars = append(a.liveVars, entry)
			if state := &a.vars[v]; state.paramOf == b+1 {
				state.paramLive, state.paramHint = true, entry.hint
			}
		}
		block.liveIn.End = int32(len(a.liveVars))
		block.toLatch = min(a.distanceToLatch(b)-s.position, maxDistance)
	}
	if len(s.members) > 0 {
		panic("regalloc: a variable is used where it is not defined")
	}
	for b := range mir.BlockID(len(f.Blocks)) {
		if loop := f.Enclosing(b); loop != mir.NoBlock {
			a.extendThrough(b, loop)
		}
	}
	for b := mir.BlockID(len(f.Blocks) - 1); b >= 0; b-- {
		if loop := f.Enclosing(b); loop != mir.NoBlock && f.Blocks[b].Cold == f.Blocks[loop].Cold {
			a.blocks[loop].clobbers |= a.blocks[b].clobbers
			for bank, count := range a.blocks[b].pressure {
				a.blocks[loop].pressure[bank] = max(a.blocks[loop].pressure[bank], count)
			}
		}
	}
}

// distanceToLatch estimates the distance from the end of b to the next turn of its loop.
func (a *Allocator) distanceToLatch(b mir.BlockID) int {
	distance := maxDistance
	for _, succ := range a.f.Succs(b) {
		if succ <= b {
			return 0
		}
		distance = min(distance, a.edgeDistance(b, succ)+a.blocks[succ].toLatch)
	}
	return distance
}

func (a *Allocator) extendThrough(b, loop mir.BlockID) {
	block := &a.blocks[b]
	start := int32(len(a.liveVars))
	a.liveVars = append(a.liveVars, a.liveIn(b)...)
	for i := start; int(i) < len(a.liveVars); i++ {
		a.vars[a.liveVars[i].v].entry = i
	}
	around := block.toLatch
	if a.f.Blocks[b].Loop == b {
		around += loopExitDistance
	}
	for _, entry := range a.liveIn(loop) {
		state := &a.vars[entry.v]
		if state.paramOf == loop+1 || state.untracked {
			continue
		}
		distance := int32(min(around+int(entry.distance), maxDistance))
		if state.entry >= start && a.liveVars[state.entry].v == entry.v {
			a.liveVars[state.entry].distance = min(a.liveVars[state.entry].distance, distance)
			continue
		}
		if len(a.liveVars)-int(start) > maxTracked {
			a.makeResident(entry.v)
			continue
		}
		a.liveVars = append(a.liveVars, liveVar{v: entry.v, distance: distance})
		block.pressure[a.bank(entry.v)]++
	}
	block.liveIn = mir.Span{Start: start, End: int32(len(a.liveVars))}
}
