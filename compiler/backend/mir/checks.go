package mir

// maxCheckCopies is how many stack checks on separate paths are preferred to one before those paths part, so that
// the other paths have none.
const maxCheckCopies = 8

type checkState struct {
	reaches   bool // some path from the block needs a check
	needs     bool // the check must come no later than the block's start
	unchecked bool // no path to the block's end has had a check
	copies    int32
}

// placeChecks puts one stack check on every path to a Recursive instruction, as late as is worthwhile, so that the
// base cases of a recursion have none. A check can raise and has no handler, so it comes before every loop and every
// instruction that has one.
func (f *Func) placeChecks() {
	states := Cleared(f.scratch.checks, len(f.Blocks))
	f.scratch.checks = states
	for b := BlockID(len(f.Blocks) - 1); b >= 0; b-- {
		f.findNeed(b, states)
	}
	if !states[0].reaches {
		return
	}
	// The entry block only receives the parameters.
	states[0].unchecked = true
	for b := BlockID(1); int(b) < len(f.Blocks); b++ {
		state, preds := &states[b], f.Preds(b)
		allUnchecked := true
		for _, pred := range preds {
			allUnchecked = allUnchecked && (pred >= b || states[pred].unchecked)
		}
		switch {
		case !state.reaches:
		case allUnchecked && !state.needs:
			state.unchecked = true
		case allUnchecked && f.Blocks[b].Loop != b:
			f.Blocks[b].Checks = true
		default:
			for _, pred := range preds {
				if states[pred].unchecked {
					f.Blocks[pred].Checks = true
				}
			}
		}
	}
}

func (f *Func) findNeed(b BlockID, states []checkState) {
	state := &states[b]
	state.needs = f.flagsIn(b)&Recursive != 0
	state.reaches = state.needs
	likely, needing := 0, 0
	for _, succ := range f.Succs(b) {
		state.reaches = state.reaches || states[succ].reaches
		if f.IsLikely(b, succ) {
			likely++
			state.copies += states[succ].copies
			if states[succ].needs {
				needing++
			}
		}
	}
	if f.Blocks[b].Loop == b || f.Last(b).Op == Catch || state.copies > maxCheckCopies || likely > 0 && needing == likely {
		state.needs = state.reaches
	}
	if state.needs {
		state.copies = 1
	}
}
