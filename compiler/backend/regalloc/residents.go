package regalloc

import (
	"cmp"
	"slices"

	"caravan/compiler/backend/mir"
)

// Tracking every variable at every block and call is quadratic when thousands are live at once, as in generated code.
// So when more than maxTracked are live, all but the nearest keptTracked become residents. A resident has a slot to
// itself for the whole function: it is stored when defined, loaded for each use, and otherwise forgotten.
const (
	maxTracked  = 128
	keptTracked = 48
)

// isTracked reports whether v takes part in liveness.
func (a *Allocator) isTracked(v mir.Var) bool { return !a.vars[v].untracked }

func (a *Allocator) isResident(v mir.Var) bool { return a.vars[v].untracked && !a.f.Vars[v].IsConst }

func (a *Allocator) makeResident(v mir.Var) {
	a.vars[v].untracked, a.vars[v].paramLive = true, true
	a.residents = append(a.residents, v)
}

// thinOut makes residents of the live variables that are needed last.
func (a *Allocator) thinOut() {
	s := &a.live
	members := slices.Clone(s.members)
	slices.SortStableFunc(members, func(v, w mir.Var) int { return cmp.Compare(s.vars[v].next, s.vars[w].next) })
	for _, v := range members[keptTracked:] {
		a.makeDead(v)
		a.makeResident(v)
	}
}

// houseResidents gives the residents the first slots, pointers first.
func (a *Allocator) houseResidents() {
	f := a.f
	for _, pointers := range [...]bool{true, false} {
		for _, v := range a.residents {
			if (f.Vars[v].Class == mir.Pointer) == pointers {
				a.vars[v].homeSlot = int32(f.FrameSlots)
				f.FrameSlots++
			}
		}
		if pointers {
			f.ResidentPointers = f.FrameSlots
		}
	}
	f.Residents = f.FrameSlots
}

// clearResidents makes the frame on entry, and makes the residents' slots safe for the collector to read.
func (a *Allocator) clearResidents() {
	a.setFramed(true)
	immediate := mir.At(mir.InConst, int(a.f.NewVar(mir.VarInfo{IsConst: true, Bits: 1})))
	for slot := range a.f.ResidentPointers {
		a.move(mir.At(mir.InSlot, slot), immediate)
	}
}

// storeResidents follows in with the stores of those of its results that are residents.
func (a *Allocator) storeResidents(in *mir.Instr) {
	for j, v := range a.f.OperandsOf(in)[:in.Defs] {
		if a.isResident(v) {
			a.move(a.source(v), a.f.LocsOf(in)[j])
		}
	}
}
