package regalloc

import (
	"cmp"
	"slices"

	"caravan/compiler/backend/mir"
)

func (a *Allocator) isJoin(b mir.BlockID) bool {
	return a.f.Blocks[b].Preds.Len() > 1 || a.f.Blocks[b].Params.Len() > 0
}

// enter sets the machine's state at the start of b, whose live variables are in the live set.
func (a *Allocator) enter(b mir.BlockID) {
	preds := a.f.Preds(b)
	switch {
	case len(preds) == 0:
	case !a.isJoin(b):
		a.restore(a.blocks[preds[0]].end, true)
	default:
		forward, _ := slices.BinarySearch(preds, b)
		a.chooseStart(b, preds[:forward])
		start := a.takeSnapshot()
		a.blocks[b].start = start
		for _, pred := range preds[:forward] {
			a.restore(a.blocks[pred].end, false)
			a.connect(pred, b)
		}
		a.restore(start, false)
		for _, v := range a.live.members {
			a.vars[v].home = a.vars[v].reg
		}
	}
}

// leave records the state at the end of b, or brings it into line with the header that b goes back to.
func (a *Allocator) leave(b mir.BlockID) {
	succs := a.f.Succs(b)
	if len(succs) == 0 {
		return
	}
	if succs[0] <= b {
		a.connect(b, succs[0])
		return
	}
	a.blocks[b].end = a.takeSnapshot()
	// The first path to reach a join suggests its parameters' registers to the others.
	if last := a.f.Last(b); last.Op == mir.Jump && a.f.IsLikely(b, succs[0]) && a.f.Blocks[b].Cold == a.f.Blocks[succs[0]].Cold {
		params := a.f.Params(succs[0])
		for j, arg := range a.f.OperandsOf(last) {
			if a.resolve(paramHint(params[j])) == mir.NoReg {
				a.vars[params[j]].home = a.vars[arg].reg
			}
		}
	}
}

// argument returns the variable that is v, once control has gone from pred to b.
func (a *Allocator) argument(pred, b mir.BlockID, v mir.Var) mir.Var {
	if state := &a.vars[v]; state.paramOf == b+1 {
		return a.f.OperandsOf(a.f.Last(pred))[state.paramIndex]
	}
	return v
}

// connect adds to the jump that ends pred the moves that turn the current state into that at the start of b.
func (a *Allocator) connect(pred, b mir.BlockID) {
	f, jump, start := a.f, a.f.Last(pred), a.blocks[b].start
	first := int32(len(f.Moves))
	f.Moves = append(f.Moves, f.Moves[jump.Moves.Start:jump.Moves.End]...)
	a.setFramed(a.framed || start.framed)
	a.shuffle.reset()
	for _, p := range a.placementsOf(start) {
		arg := a.argument(pred, b, p.v)
		from := a.source(arg)
		if p.reg != mir.NoReg {
			a.shuffle.add(p.reg.Loc(), from)
		}
		if p.slot != noSlot && p.slot != a.vars[arg].slot {
			a.shuffle.add(a.slotLoc(p.slot), from)
		}
	}
	for _, param := range f.Params(b) {
		if a.isResident(param) {
			a.shuffle.add(a.source(param), a.source(a.argument(pred, b, param)))
		}
	}
	a.perform(start.regs)
	a.setFramed(start.framed)
	jump.Moves = mir.Span{Start: first, End: int32(len(f.Moves))}
}

// chooseStart sets the machine to the state in which a join is best entered.
func (a *Allocator) chooseStart(b mir.BlockID, preds []mir.BlockID) {
	f := a.f
	primary, voters, allFramed := a.poll(preds)
	a.restore(a.blocks[primary].end, false)
	for _, param := range f.Params(b) {
		if a.live.has(param) {
			arg := &a.vars[a.argument(primary, b, param)]
			state := &a.vars[param]
			state.homeSlot = arg.slot
			if arg.reg != mir.NoReg && (state.home == mir.NoReg || len(preds) == 1 || f.Blocks[primary].Cold) {
				state.home = arg.reg
			}
		}
	}
	a.restore(a.blocks[primary].end, true)
	for _, v := range a.live.members {
		if a.vars[v].reg != mir.NoReg {
			a.settle(v, voters)
		}
	}
	if f.Blocks[b].Loop == b {
		a.prepareLoop(b)
	}
	a.placeParams(b)
	if f.Blocks[b].Loop == b {
		a.preload(b)
	}
	a.framed = allFramed || f.Blocks[b].WillCall || len(trimmed(a.usedSlots))+f.Residents > 0
}

// poll counts where the likeliest of preds keep each live variable, and picks the one with most in registers.
func (a *Allocator) poll(preds []mir.BlockID) (primary mir.BlockID, voters int32, allFramed bool) {
	for _, v := range a.live.members {
		a.vars[v].savedIn, a.vars[v].regIn = 0, 0
	}
	allCold := !slices.ContainsFunc(preds, func(pred mir.BlockID) bool { return !a.f.Blocks[pred].Cold })
	allFramed = true
	most := -1
	for _, pred := range preds {
		if a.f.Blocks[pred].Cold != allCold {
			continue
		}
		voters++
		end := a.blocks[pred].end
		allFramed = allFramed && end.framed
		inRegs := 0
		for _, p := range a.placementsOf(end) {
			if p.slot != noSlot {
				a.vars[p.v].savedIn++
			}
			if p.reg != mir.NoReg && a.live.has(p.v) {
				a.vars[p.v].regIn++
				inRegs++
			}
		}
		if inRegs > most {
			primary, most = pred, inRegs
		}
	}
	return primary, voters, allFramed
}

func (a *Allocator) isFar(v mir.Var) bool { return a.live.distance(v) >= callDistance }

// settle decides whether a variable that the primary predecessor has in a register enters a join there, in a slot, or both.
func (a *Allocator) settle(v mir.Var, voters int32) {
	state := &a.vars[v]
	if state.savedIn < voters && (state.savedIn == 0 || !a.live.crosses(v)) {
		a.dropSlot(v)
		return
	}
	a.giveSlot(v)
	if a.isFar(v) && (state.regIn < voters || a.live.crosses(v)) {
		a.dropReg(v)
	}
}

// prepareLoop spills before a loop what would otherwise be spilled on every turn.
func (a *Allocator) prepareLoop(header mir.BlockID) {
	var excess [mir.Banks]int
	for bank, pressure := range a.blocks[header].pressure {
		excess[bank] = int(pressure) - a.allocatable[bank].Len()
	}
	for _, v := range a.live.members {
		if state := &a.vars[v]; state.reg == mir.NoReg && state.slot != noSlot && a.live.distance(v) >= loopExitDistance {
			excess[a.bank(v)]--
		}
	}
	for bank := range mir.Banks {
		for ; excess[bank] > 0; excess[bank]-- {
			victim := a.furthest(a.allocatable[bank])
			if victim == 0 || a.live.distance(victim) < loopExitDistance {
				break
			}
			a.giveSlot(victim)
			a.dropReg(victim)
		}
	}
	calls, clobbers := a.f.Blocks[header].LoopCalls, a.blocks[header].clobbers
	for _, v := range a.live.members {
		if a.vars[v].paramOf != header+1 {
			a.vars[v].unsafe |= clobbers
		}
	}
	for set := a.occupied; set != 0; set = set.Rest() {
		v := a.regs[set.First()]
		exposed := clobbers.Has(set.First())
		if exposed {
			if r := a.freeReg(v, clobbers); r != mir.NoReg {
				a.dropReg(v)
				a.setReg(v, r)
				exposed = false
			}
		}
		if calls || exposed || excess[a.bank(v)] > 0 {
			a.giveSlot(v)
			if a.live.distance(v) >= loopExitDistance {
				a.dropReg(v)
			}
		}
	}
}

func (a *Allocator) placeParams(b mir.BlockID) {
	params := a.f.Params(b)
	wantsReg := func(param mir.Var) bool {
		return a.live.has(param) && a.vars[param].reg == mir.NoReg && (!a.isFar(param) || !a.live.crosses(param))
	}
	for _, param := range params {
		home := a.vars[param].home
		if home == mir.NoReg {
			home = a.resolve(a.vars[param].hint)
		}
		if wantsReg(param) && (a.allocatable[a.bank(param)] &^ a.occupied &^ a.vars[param].unsafe).Has(home) {
			a.setReg(param, home)
		}
	}
	for _, param := range params {
		if wantsReg(param) {
			a.displace(param)
		}
		if a.live.has(param) && a.vars[param].reg == mir.NoReg {
			a.giveSlot(param)
		}
	}
}

// displace gives v a free register, or that of a variable which is needed later than v.
func (a *Allocator) displace(v mir.Var) {
	r := a.freeReg(v, 0)
	if r == mir.NoReg {
		victim := a.furthest(a.allocatable[a.bank(v)])
		if a.vars[victim].next <= a.vars[v].next {
			return
		}
		r = a.vars[victim].reg
		a.giveSlot(victim)
		a.dropReg(victim)
	}
	a.setReg(v, r)
}

// preload brings into registers, before a loop, the spilled variables that it uses, nearest first.
func (a *Allocator) preload(header mir.BlockID) {
	start := len(a.crossing)
	for _, v := range a.live.members {
		if a.vars[v].reg == mir.NoReg && a.vars[v].paramOf != header+1 && a.live.distance(v) < loopExitDistance {
			a.crossing = append(a.crossing, v)
		}
	}
	spilled := a.crossing[start:]
	a.crossing = a.crossing[:start]
	slices.SortStableFunc(spilled, func(v, w mir.Var) int { return cmp.Compare(a.vars[v].next, a.vars[w].next) })
	const spare = 2 // registers left for temporaries when the loop is short of them
	for _, v := range spilled {
		bank := a.bank(v)
		free := (a.allocatable[bank] &^ a.occupied).Len()
		if free > spare || free > 0 && int(a.blocks[header].pressure[bank]) <= a.allocatable[bank].Len() {
			a.setReg(v, a.freeReg(v, 0))
		}
	}
}
