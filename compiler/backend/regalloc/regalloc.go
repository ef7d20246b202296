// Package regalloc assigns registers and stack slots to the variables of a machine IR function.
//
// It walks the blocks once, in reverse postorder, carrying the state of the registers and the frame. A variable is
// stored only when a call or a shortage takes its register, so paths without either touch no memory and make no
// frame; the victim of a shortage is the variable whose next use is furthest. Where paths meet, the state is that
// of the best predecessor and the others adapt on their edges. Slots are part of the state, so they are shared, and
// the pointers live at any instruction are known exactly.
package regalloc

import "caravan/compiler/backend/mir"

type blockState struct {
	liveIn     mir.Span
	toLatch    int
	pressure   [mir.Banks]int32 // for a header, of its whole loop
	clobbers   mir.RegSet       // likewise, by instructions other than calls
	start, end snapshot
}

// Allocator holds storage that is reused from one function to the next.
type Allocator struct {
	target      *mir.Registers
	allocatable [mir.Banks]mir.RegSet

	f          *mir.Func
	vars       []variable
	blocks     []blockState
	futures    []future  // by operand
	outlooks   []outlook // by instruction
	live       liveSet
	liveVars   []liveVar
	placements []placement
	shuffle    shuffle
	residents  []mir.Var
	crossing   []mir.Var

	machine
	position  int
	nextCall  int   // its position, or dead
	firstMove int32 // the first move that no instruction has claimed
	// A variable with no preference stays out of these if it can.
	avoid, loopRegs mir.RegSet
}

// New returns an allocator for a target.
func New(target *mir.Registers) *Allocator {
	a := &Allocator{target: target}
	for bank, order := range target.Order {
		a.allocatable[bank] = mir.SetOf(order...)
	}
	return a
}

// Allocate fills in the locations, moves and safepoints of a prepared function, and deletes its dead instructions.
func (a *Allocator) Allocate(f *mir.Func) {
	a.f = f
	a.vars = mir.Cleared(a.vars, len(f.Vars))
	for i := range a.vars {
		state := &a.vars[i]
		state.reg, state.home, state.slot, state.homeSlot = mir.NoReg, mir.NoReg, noSlot, noSlot
		state.untracked = f.Vars[i].IsConst
	}
	a.blocks = mir.Cleared(a.blocks, len(f.Blocks))
	a.futures = mir.Cleared(a.futures, len(f.Operands))
	a.outlooks = mir.Cleared(a.outlooks, len(f.Instrs))
	a.live = liveSet{vars: mir.Cleared(a.live.vars, len(f.Vars)), members: a.live.members[:0]}
	a.liveVars, a.placements, a.residents = a.liveVars[:0], a.placements[:0], a.residents[:0]
	a.machine = machine{slots: a.slots[:0], usedSlots: a.usedSlots[:0], pointerSlots: a.pointerSlots[:0]}

	a.analyse()
	a.houseResidents()
	for b := range mir.BlockID(len(f.Blocks)) {
		a.allocateBlock(b)
	}
}

func (a *Allocator) futuresOf(in *mir.Instr) []future {
	return a.futures[in.Operands.Start:in.Operands.End]
}

func (a *Allocator) allocateBlock(b mir.BlockID) {
	f := a.f
	block := &f.Blocks[b]
	a.startScan(b)
	a.crossing = a.crossing[:0]
	if a.live.likely > 1 {
		for _, v := range a.live.members {
			if a.live.crosses(v) {
				a.crossing = append(a.crossing, v)
			}
		}
	}
	a.scan(b, false)
	a.position = a.live.position
	for _, v := range a.live.members {
		a.vars[v].future = a.live.ahead(v)
	}
	a.avoid, a.loopRegs = 0, 0
	a.enter(b)
	if block.Loop != mir.NoBlock {
		a.loopRegs = a.blocks[block.Loop].start.regs
	}
	block.Framed = a.framed
	if block.Checks {
		block.Safepoint = a.safepoint()
	}

	a.firstMove = int32(len(f.Moves))
	if b == 0 && f.Residents > 0 {
		a.clearResidents()
	}
	for i := block.Instrs.Start; i < block.Instrs.End; i++ {
		in := &f.Instrs[i]
		if in.Op == mir.Nop {
			continue
		}
		a.avoid, a.nextCall = a.outlooks[i].wanted, a.outlooks[i].nextCall
		if i == block.Instrs.End-1 && a.live.likely > 1 {
			a.saveBeforeParting(b)
		}
		switch {
		case in.Op == mir.Jump:
			a.claimMoves(in)
		case in.Flags&mir.Fixed != 0:
			a.allocateFixed(in)
		default:
			a.allocateInstr(in)
		}
		a.position += span(in)
	}
	a.leave(b)
}

// saveBeforeParting does once, before a branch, what every likely successor would go on to do.
func (a *Allocator) saveBeforeParting(b mir.BlockID) {
	for _, v := range a.crossing {
		a.save(v)
	}
	for _, succ := range a.f.Succs(b) {
		if a.f.IsLikely(b, succ) && !a.f.Blocks[succ].WillCall {
			return
		}
	}
	a.setFramed(true)
}

// claimMoves gives in the moves made since the previous instruction.
func (a *Allocator) claimMoves(in *mir.Instr) {
	in.Moves = mir.Span{Start: a.firstMove, End: int32(len(a.f.Moves))}
	a.firstMove = in.Moves.End
}

func (a *Allocator) allocateInstr(in *mir.Instr) {
	pinned := a.loadOperands(in)
	a.advanceUses(in)
	a.releaseRegs(in)
	a.define(in, pinned)
	a.claimMoves(in)
	a.release(in)
	a.storeResidents(in)
	if in.Flags&mir.Observed != 0 {
		in.Safepoint = a.safepoint()
	}
}

// loadOperands brings the arguments of in that have no fixed location into registers that it does not clobber,
// and returns those registers.
func (a *Allocator) loadOperands(in *mir.Instr) (pinned mir.RegSet) {
	operands, locs, futures := a.f.OperandsOf(in), a.f.LocsOf(in), a.futuresOf(in)
	for j := int(in.Defs); j < len(operands); j++ {
		if locs[j] == mir.Anywhere {
			pinned |= a.vars[operands[j]].reg.Set()
		}
	}
	for j := int(in.Defs); j < len(operands); j++ {
		if locs[j] != mir.Anywhere {
			continue
		}
		v := operands[j]
		state := &a.vars[v]
		if state.reg == mir.NoReg && in.Flags&mir.SlotUse != 0 && j == len(operands)-1 {
			if futures[j].next-a.position >= callDistance || a.allocatable[a.bank(v)]&^a.occupied == 0 {
				locs[j] = a.source(v)
				continue
			}
		}
		if state.reg == mir.NoReg || in.Clobbers.Has(state.reg) {
			if futures[j].next == dead && in.Flags&mir.Tied != 0 && j == int(in.Defs) {
				state.hint = futures[0].hint
			}
			a.vacate(a.resolve(state.hint), pinned|in.Clobbers)
			r := a.takeReg(v, pinned|in.Clobbers)
			a.move(r.Loc(), a.source(v))
			a.dropReg(v)
			a.setReg(v, r)
			pinned |= r.Set()
		}
		locs[j] = state.reg.Loc()
	}
	return pinned
}

// vacate frees r now, unless it is forbidden, if a call later in the block would take it before its variable is used.
func (a *Allocator) vacate(r mir.Reg, forbidden mir.RegSet) {
	if (a.occupied &^ forbidden).Has(r) && a.vars[a.regs[r]].next > a.nextCall {
		a.save(a.regs[r])
		a.dropReg(a.regs[r])
	}
}

func (a *Allocator) advanceUses(in *mir.Instr) {
	futures := a.futuresOf(in)[in.Defs:]
	for j, v := range a.f.OperandsOf(in)[in.Defs:] {
		a.vars[v].future = futures[j]
	}
}

// releaseRegs frees the registers of the arguments that die at in. Their slots last until it has read them.
func (a *Allocator) releaseRegs(in *mir.Instr) {
	for _, v := range a.f.OperandsOf(in)[in.Defs:] {
		if a.vars[v].next == dead {
			a.dropReg(v)
		}
	}
}

// release forgets the operands of in that have no further use.
func (a *Allocator) release(in *mir.Instr) {
	for _, v := range a.f.OperandsOf(in) {
		if a.vars[v].next == dead {
			a.dropReg(v)
			a.dropSlot(v)
		}
	}
}

// define gives registers to the results of in, whose arguments are in pinned.
func (a *Allocator) define(in *mir.Instr, pinned mir.RegSet) {
	operands, locs, futures := a.f.OperandsOf(in), a.f.LocsOf(in), a.futuresOf(in)
	forbidden, reusable := in.Clobbers, mir.RegSet(0)
	if in.Flags&(mir.Tied|mir.Prefers) != 0 {
		reusable = locs[in.Defs].Reg().Set()
		if in.Flags&(mir.Commutes|mir.Prefers) != 0 {
			reusable |= locs[in.Defs+1].Reg().Set()
		}
	}
	if in.Flags&mir.Tied != 0 {
		forbidden |= pinned &^ reusable
	}
	for j, v := range operands[:in.Defs] {
		a.vars[v].future = futures[j]
		if locs[j] == mir.Anywhere {
			r := a.resolve(futures[j].hint)
			a.vacate(r, forbidden)
			if free := reusable &^ a.occupied &^ forbidden &^ a.vars[v].unsafe; free == 0 || (a.allocatable[a.bank(v)] &^ a.occupied &^ forbidden).Has(r) {
				r = a.takeReg(v, forbidden)
			} else if r = locs[in.Defs].Reg(); !free.Has(r) {
				r = free.First()
			}
			locs[j] = r.Loc()
		}
		if r := locs[j].Reg(); r != mir.NoReg {
			a.setReg(v, r)
			forbidden |= r.Set()
		}
	}
}

// allocateFixed handles an instruction that names its own registers, such as a call.
func (a *Allocator) allocateFixed(in *mir.Instr) {
	operands, locs := a.f.OperandsOf(in), a.f.LocsOf(in)
	a.shuffle.reset()
	pinned := a.loadOperands(in)
	for j := int(in.Defs); j < len(operands); j++ {
		a.shuffle.add(locs[j], a.source(operands[j]))
	}
	a.advanceUses(in)
	if in.Flags&mir.Calls != 0 {
		a.setFramed(true)
	}
	for set := a.occupied & in.Clobbers; set != 0; set = set.Rest() {
		if v := a.regs[set.First()]; a.vars[v].next != dead {
			a.evacuate(v, in.Clobbers)
		}
	}
	a.perform(a.occupied &^ in.Clobbers)
	a.releaseRegs(in)
	if in.Flags&mir.Observed != 0 {
		for _, v := range operands[in.Defs:] {
			if a.vars[v].next == dead {
				a.dropSlot(v)
			}
		}
		in.Safepoint = a.safepoint()
	}
	a.define(in, pinned)
	a.claimMoves(in)
	a.release(in)
	a.storeResidents(in)
	for j, v := range operands[:in.Defs] {
		if locs[j].Kind() == mir.InExtra && a.vars[v].next != dead {
			a.fetch(v, locs[j])
		}
	}
}

// evacuate takes v out of a register that is about to be overwritten.
func (a *Allocator) evacuate(v mir.Var, clobbers mir.RegSet) {
	state := &a.vars[v]
	r := mir.NoReg
	if state.slot == noSlot || state.next-a.position < callDistance {
		r = a.freeReg(v, clobbers)
	}
	if r == mir.NoReg {
		a.save(v)
		a.dropReg(v)
		return
	}
	a.move(r.Loc(), state.reg.Loc())
	a.dropReg(v)
	a.setReg(v, r)
}

// fetch moves a parameter out of the words that the next call may overwrite.
func (a *Allocator) fetch(v mir.Var, from mir.Loc) {
	if r := a.freeReg(v, 0); r != mir.NoReg {
		a.setReg(v, r)
	} else {
		a.setFramed(true)
		a.giveSlot(v)
	}
	a.move(a.source(v), from)
}
