package regalloc

import (
	"math/bits"

	"caravan/compiler/backend/mir"
)

const noSlot = -1

// variable is what the allocator knows of one variable. A live one is in a register, in a slot, or in both.
type variable struct {
	future
	reg  mir.Reg
	slot int32
	// home and homeSlot are where it was last expected, and so where it had best return.
	home     mir.Reg
	homeSlot int32

	// unsafe are the registers that instructions other than calls overwrite while it is live.
	unsafe    mir.RegSet
	untracked bool // a constant or a resident

	paramOf    mir.BlockID // one more than the block of which it is a parameter, or zero
	paramIndex int32
	paramLive  bool
	paramHint  hint

	entry          int32 // scratch: an index into liveVars
	savedIn, regIn int32 // scratch: how many predecessors have it in a slot, and in a register
}

// placement is where one variable is.
type placement struct {
	v    mir.Var
	slot int32
	reg  mir.Reg
}

// snapshot is the machine's state at the start or end of a block.
type snapshot struct {
	placements mir.Span
	regs       mir.RegSet
	framed     bool
}

// machine is the state of the registers and the frame at the current instruction.
type machine struct {
	regs         [mir.MaxRegs]mir.Var
	occupied     mir.RegSet
	slots        []mir.Var
	usedSlots    []uint64
	pointerSlots []uint64
	framed       bool
}

func (a *Allocator) bank(v mir.Var) mir.Bank { return a.f.Vars[v].Class.Bank() }

func (a *Allocator) setReg(v mir.Var, r mir.Reg) {
	a.regs[r], a.vars[v].reg = v, r
	a.occupied |= r.Set()
}

func (a *Allocator) dropReg(v mir.Var) {
	a.occupied &^= a.vars[v].reg.Set()
	a.vars[v].reg = mir.NoReg
}

func (a *Allocator) setSlot(v mir.Var, slot int32) {
	for int(slot) >= len(a.slots) {
		a.slots = append(a.slots, make([]mir.Var, 64)...)
		a.usedSlots, a.pointerSlots = append(a.usedSlots, 0), append(a.pointerSlots, 0)
	}
	a.slots[slot], a.vars[v].slot = v, slot
	a.usedSlots[slot/64] |= 1 << (slot % 64)
	if a.f.Vars[v].Class == mir.Pointer {
		a.pointerSlots[slot/64] |= 1 << (slot % 64)
	}
}

func (a *Allocator) dropSlot(v mir.Var) {
	if slot := a.vars[v].slot; slot != noSlot {
		a.slots[slot], a.vars[v].slot = 0, noSlot
		a.usedSlots[slot/64] &^= 1 << (slot % 64)
		a.pointerSlots[slot/64] &^= 1 << (slot % 64)
	}
}

func (a *Allocator) slotIsFree(slot int32) bool { return slot != noSlot && a.slots[slot] == 0 }

// giveSlot makes sure that v has a slot, without storing to it.
func (a *Allocator) giveSlot(v mir.Var) {
	state := &a.vars[v]
	if state.slot != noSlot {
		return
	}
	slot := state.homeSlot
	if !a.slotIsFree(slot) && state.hint.isParam() && a.isTracked(state.hint.param()) {
		slot = a.vars[state.hint.param()].homeSlot
	}
	if !a.slotIsFree(slot) {
		slot = int32(len(a.slots))
		for i, word := range a.usedSlots {
			if ^word != 0 {
				slot = int32(64*i + bits.TrailingZeros64(^word))
				break
			}
		}
	}
	a.setSlot(v, slot)
	state.homeSlot = slot
	a.f.FrameSlots = max(a.f.FrameSlots, a.f.Residents+int(slot)+1)
}

// source returns the best place from which to read v.
func (a *Allocator) source(v mir.Var) mir.Loc {
	switch state := &a.vars[v]; {
	case state.reg != mir.NoReg:
		return state.reg.Loc()
	case state.slot != noSlot:
		return a.slotLoc(state.slot)
	case a.f.Vars[v].IsConst:
		return mir.At(mir.InConst, int(v))
	case state.untracked:
		return mir.At(mir.InSlot, int(state.homeSlot))
	}
	panic("regalloc: a live variable has no location")
}

func (a *Allocator) slotLoc(slot int32) mir.Loc { return mir.At(mir.InSlot, a.f.Residents+int(slot)) }

func (a *Allocator) move(to, from mir.Loc) {
	a.f.Moves = append(a.f.Moves, mir.Move{To: to, From: from})
}

func (a *Allocator) setFramed(framed bool) {
	switch {
	case framed && !a.framed:
		a.move(mir.At(mir.PushFrame, 0), 0)
	case !framed && a.framed:
		a.move(mir.At(mir.PopFrame, 0), 0)
	}
	a.framed = framed
}

// save makes sure that the frame holds a copy of v.
func (a *Allocator) save(v mir.Var) {
	if state := &a.vars[v]; state.slot == noSlot && !state.untracked {
		a.setFramed(true)
		a.giveSlot(v)
		a.move(a.slotLoc(state.slot), state.reg.Loc())
	}
}

// resolve returns the register that h asks for, or NoReg.
func (a *Allocator) resolve(h hint) mir.Reg {
	const maxChain = 4
	for range maxChain {
		if !h.isParam() {
			break
		}
		param := &a.vars[h.param()]
		if param.home != mir.NoReg {
			return param.home
		}
		h = param.paramHint
	}
	if h >= 0 {
		return mir.NoReg
	}
	return h.fixed()
}

// freeReg returns the best free register for v outside forbidden, or NoReg.
func (a *Allocator) freeReg(v mir.Var, forbidden mir.RegSet) mir.Reg {
	bank := a.bank(v)
	free := a.allocatable[bank] &^ a.occupied &^ forbidden
	if free == 0 {
		return mir.NoReg
	}
	if safe := free &^ a.vars[v].unsafe; safe != 0 {
		free = safe
	}
	if r := a.resolve(a.vars[v].hint); free.Has(r) {
		return r
	}
	if r := a.vars[v].home; free.Has(r) {
		return r
	}
	for _, avoided := range [...]mir.RegSet{a.avoid, a.loopRegs} {
		if free&^avoided != 0 {
			free &^= avoided
		}
	}
	for _, r := range a.target.Order[bank] {
		if free.Has(r) {
			return r
		}
	}
	return mir.NoReg
}

// furthest returns the variable in candidates that is needed last. Among equals it prefers one that is already saved.
func (a *Allocator) furthest(candidates mir.RegSet) mir.Var {
	var best mir.Var
	bestScore := -dead
	for set := candidates & a.occupied; set != 0; set = set.Rest() {
		v := a.regs[set.First()]
		score := a.vars[v].next
		if a.vars[v].slot != noSlot {
			score += (score - a.position) / 2
		}
		if score > bestScore {
			best, bestScore = v, score
		}
	}
	return best
}

// takeReg returns a register for v outside forbidden, spilling another variable if it must.
func (a *Allocator) takeReg(v mir.Var, forbidden mir.RegSet) mir.Reg {
	if r := a.freeReg(v, forbidden); r != mir.NoReg {
		return r
	}
	victim := a.furthest(a.allocatable[a.bank(v)] &^ forbidden)
	r := a.vars[victim].reg
	a.save(victim)
	a.dropReg(victim)
	return r
}

func (a *Allocator) takeSnapshot() snapshot {
	start := int32(len(a.placements))
	for set := a.occupied; set != 0; set = set.Rest() {
		v := a.regs[set.First()]
		a.placements = append(a.placements, placement{v, a.vars[v].slot, set.First()})
	}
	for i, word := range a.usedSlots {
		for ; word != 0; word &= word - 1 {
			slot := int32(64*i + bits.TrailingZeros64(word))
			if v := a.slots[slot]; a.vars[v].reg == mir.NoReg {
				a.placements = append(a.placements, placement{v, slot, mir.NoReg})
			}
		}
	}
	return snapshot{mir.Span{Start: start, End: int32(len(a.placements))}, a.occupied, a.framed}
}

func (a *Allocator) placementsOf(s snapshot) []placement {
	return a.placements[s.placements.Start:s.placements.End]
}

func (a *Allocator) clearMachine() {
	for a.occupied != 0 {
		a.dropReg(a.regs[a.occupied.First()])
	}
	for i := range a.usedSlots {
		for a.usedSlots[i] != 0 {
			a.dropSlot(a.slots[64*i+bits.TrailingZeros64(a.usedSlots[i])])
		}
	}
}

// restore returns the machine to s. If onlyLive is set it leaves out the variables that are not in the live set.
func (a *Allocator) restore(s snapshot, onlyLive bool) {
	a.clearMachine()
	a.framed = s.framed
	for _, p := range a.placementsOf(s) {
		if onlyLive && !a.live.has(p.v) {
			continue
		}
		if p.reg != mir.NoReg {
			a.setReg(p.v, p.reg)
		}
		if p.slot != noSlot {
			a.setSlot(p.v, p.slot)
		}
	}
}

func trimmed(words []uint64) []uint64 {
	for len(words) > 0 && words[len(words)-1] == 0 {
		words = words[:len(words)-1]
	}
	return words
}

// safepoint records where the live pointers are.
func (a *Allocator) safepoint() int32 {
	f := a.f
	point := mir.Safepoint{Live: a.occupied}
	for set := a.occupied; set != 0; set = set.Rest() {
		if f.Vars[a.regs[set.First()]].Class == mir.Pointer {
			point.Pointers |= set.First().Set()
		}
	}
	point.Slots.Start = int32(len(f.SlotBits))
	f.SlotBits = append(f.SlotBits, trimmed(a.pointerSlots)...)
	point.Slots.End = int32(len(f.SlotBits))
	f.Safepoints = append(f.Safepoints, point)
	return int32(len(f.Safepoints) - 1)
}
