package simplify

import (
	"caravan/compiler/ir"
	"caravan/compiler/opt/summary"
)

type state uint8

const (
	lowered   state = iota // Body is as lowering left it; closures are made of instances of it
	pending                // it will be made from source when it is first needed
	improving              // it is being simplified, so its callers learn nothing from its body
	finished
)

// Function is a function of this unit or another, with what is known of it so far.
type Function struct {
	summary.Function
	// Params is what an argument specialisation may assume of its parameters.
	Params []summary.Fact
	// Item says that the function is a top-level item, which runs once.
	Item bool
	// Round counts the times that it has been simplified.
	Round int

	state    state
	source   *Function
	instance *instance
	usage    *usage
	// single says that its closure is used in one place only, so that inlining it there copies nothing.
	single bool
	// isGlobal says that this use is through a global.
	isGlobal bool
	// expanding says that Expand is at work on it.
	expanding bool
	// work is what inlining into it may still cost.
	work    int
	inlined map[*Function]inlining
	// inlineOrders counts the orderings of strings outside its loops.
	inlineOrders int
	// reenters says that it does little but call a function that was waiting for it, and so is part of a recursion.
	reenters bool
	// statics counts the data that an item has made, and staticBase starts their names.
	statics    int
	staticBase ir.Symbol
}

// Origin names the lowered group that fn was made from, or is empty if that is of another unit. Functions of one origin
// may share a closure layout, so that the code of one can run on the closure of another that assumes more.
func (fn *Function) Origin() ir.Symbol {
	for fn.source != nil {
		fn = fn.source
	}
	if fn.state != lowered || fn.Group == nil || fn.Given > 0 {
		return ""
	}
	return fn.Group[0]
}

// IsRealised reports whether fn has been simplified.
func (fn *Function) IsRealised() bool { return fn.state == finished }

func newLowered(f *ir.Func) *Function {
	return &Function{Function: summary.Function{Name: f.Name, Group: f.Group, Arity: f.Arity(), HasEnv: f.Env != ir.NoVar,
		Inline: f.Inline, Specialise: f.Specialise, Functor: f.Functor, Stub: f.Stub, Body: f, Size: size(f)}}
}

// derive returns a pending copy of source.
func (u *Unit) derive(source *Function, name ir.Symbol) *Function {
	fn := &Function{Function: source.Function, state: pending, source: source}
	fn.Name, fn.Body, fn.Wrapper, fn.Light, fn.ReturnsBlock = name, nil, nil, false, false
	u.symbols[name] = &Definition{Function: fn}
	return fn
}

// baseWork lets a small function inline a few larger ones.
const baseWork = 1500

// Realise simplifies fn if that has not begun.
func (u *Unit) Realise(fn *Function) {
	if group := fn.instance; fn.state == pending && group != nil && !group.started {
		// Always starting a group from its first member makes the result the same whoever asks first.
		group.started = true
		for _, member := range group.members {
			u.Realise(member)
		}
	}
	if fn.state != pending {
		return
	}
	if fn.Name != fn.source.Name {
		u.budget -= fn.source.Size
	}
	fn.state, fn.work, fn.inlined = improving, baseWork+u.Growth*fn.source.Size, map[*Function]inlining{}
	u.Improve(fn)
	u.describe(fn)
	fn.state, fn.inlined = finished, nil
}
