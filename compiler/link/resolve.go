package link

import (
	"errors"
	"fmt"
	"strings"

	"caravan/compiler/backend/amd64"
	"caravan/compiler/ir"
	"caravan/compiler/obj"
	"caravan/runtime/abi"
)

// targetID is an index into Linker.targets. Zero is no target.
type targetID int32

// target is something that the program names: an atom, or code of the runtime's.
type target struct {
	name    ir.Symbol
	address uint64
	// atom is nil unless the target is an atom that is in the program.
	atom *atom
	user targetID // the atom through which it was first reached, if any
	// symbol is its own in the unit that defines it.
	symbol obj.SymbolID
	// A whole target is wanted with all that it refers to. Of any other, only the words at the offsets in loads are read.
	defined, whole bool
	loads          []int32
}

// atom is an obj.Atom that no longer needs its file. Each relocation's Target is a targetID, and each line's Frame is
// one of its unit's.
type atom struct {
	obj.Atom
	obj.Tables
}

// unit is what the program takes from one object file.
type unit struct {
	atoms []targetID // in the file's order
	// Each frame's Scope is an index into Linker.scopes.
	frames []obj.Frame
}

// thunk is the code through which a primitive written in Go is called.
type thunk struct {
	target  targetID
	closure uint64
}

func (l *Linker) newTarget(name ir.Symbol, user targetID) targetID {
	l.targets = append(l.targets, &target{name: ir.Symbol(strings.Clone(string(name))), user: user})
	return targetID(len(l.targets) - 1)
}

// named returns the target that a unit yet to be added, or the runtime, is to define under a name.
func (l *Linker) named(name ir.Symbol, user targetID) targetID {
	id, ok := l.known[name]
	if !ok {
		id = l.newTarget(name, user)
		l.known[l.targets[id].name] = id
		if external, ok := strings.CutPrefix(string(name), obj.PrimitivePrefix); ok {
			l.definePrimitive(id, external)
		}
	}
	return id
}

func (l *Linker) defineRoutines() {
	routines := l.runtime.Routines
	define := func(name ir.Symbol, address uint64) { l.targets[l.named(name, 0)].defineCode(address) }
	define(amd64.CollectSymbol, routines.Collect)
	define(amd64.InterruptSymbol, routines.Interrupt)
	define(amd64.WriteBarrierSymbol, routines.WriteBarrier)
	define(amd64.RaiseSymbol, routines.Raise)
	define(amd64.RaiseHereSymbol, routines.RaiseHere)
	define(amd64.ReraiseHereSymbol, routines.ReraiseHere)
	define(amd64.TraceSymbol, routines.Trace)
	define(amd64.GrowSymbol, routines.Grow)
}

func (t *target) defineCode(address uint64) { t.address, t.defined, t.whole = address, true, true }

func (l *Linker) definePrimitive(id targetID, name string) {
	primitive, exists := l.runtime.Primitives[name]
	if !exists || primitive.Code == 0 && abi.IsLight(name) {
		return
	}
	if l.targets[id].defineCode(primitive.Code); primitive.Code == 0 {
		l.thunks = append(l.thunks, thunk{id, primitive.Closure})
	}
}

// A use of Gc.Memprof is certain only outside its own unit, all of which a program keeps by passing Gc as a module.
// In the other cases the primitive raises.
const (
	memprofStart = obj.PrimitivePrefix + "caml_memprof_start"
	memprofUnit  = "Stdlib__Gc"
)

// checkDefined reports the first target that nothing defines, and how the program comes to need it.
func (l *Linker) checkDefined() error {
	for _, t := range l.targets[1:] {
		if !t.defined {
			return l.undefined(t.user, t.name)
		}
	}
	return nil
}

func (l *Linker) undefined(user targetID, name ir.Symbol) error {
	userName := l.targets[user].name
	text := fmt.Sprintf("%s uses %s, which none of the units linked before it defines", userName, name)
	if name == memprofStart {
		text = fmt.Sprintf("%s uses Gc.Memprof, which Caravan does not support yet", userName)
	} else if primitive, ok := strings.CutPrefix(string(name), obj.PrimitivePrefix); ok {
		text = fmt.Sprintf("%s uses the external %q, which Caravan's runtime does not provide: C stubs are not supported yet",
			userName, primitive)
	}
	const maxSteps = 8
	for step, id := 0, l.targets[user].user; step < maxSteps && id != 0; step, id = step+1, l.targets[id].user {
		text += fmt.Sprintf("\n  reached from %s", l.targets[id].name)
	}
	return errors.New(text)
}
