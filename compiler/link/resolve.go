package link

import (
	"fmt"
	"strings"

	"caravan/compiler/backend/amd64"
	"caravan/compiler/backend/support"
	"caravan/compiler/ir"
	"caravan/compiler/obj"
	"caravan/runtime/abi"
)

// targetID is an index into linker.targets. Zero is no target.
type targetID int32

// target is something that a symbol can name: an atom, or code of the runtime's.
type target struct {
	address uint64
	unit    int32
	live    bool
}

type unit struct {
	*obj.File
	first targetID // that of its first atom
	// bound holds the target of each symbol that a live atom uses.
	bound []targetID
}

// thunk is the code through which a primitive written in Go is called.
type thunk struct {
	name    ir.Symbol
	target  targetID
	closure uint64
}

// define records every atom. Of the atoms with one shared name, the first stands for all.
func (l *linker) define(files []*obj.File) error {
	atoms, symbols := 0, 0
	for _, file := range files {
		atoms += len(file.Atoms)
		symbols += len(file.Symbols)
	}
	l.targets = make([]target, 1, 1+atoms+len(l.runtime.Primitives))
	l.defined = make(map[ir.Symbol]targetID, atoms)
	bound := make([]targetID, symbols)
	for i, file := range files {
		u := unit{File: file, first: targetID(len(l.targets)), bound: bound[:len(file.Symbols)]}
		l.units, bound = append(l.units, u), bound[len(file.Symbols):]
		for index, name := range file.Symbols[:len(file.Atoms)] {
			id, repeated := l.defined[name]
			if !repeated {
				id = targetID(len(l.targets))
				l.defined[name] = id
			} else if !name.IsShared() {
				return fmt.Errorf("%s is defined by both %s and %s", name, l.units[l.targets[id].unit].Name, file.Name)
			}
			u.bound[index] = id
			l.targets = append(l.targets, target{unit: int32(i)})
		}
	}
	routines := l.runtime.Routines
	l.defineCode(amd64.CollectSymbol, routines.Collect)
	l.defineCode(amd64.InterruptSymbol, routines.Interrupt)
	l.defineCode(amd64.WriteBarrierSymbol, routines.WriteBarrier)
	l.defineCode(amd64.RaiseSymbol, routines.Raise)
	l.defineCode(amd64.RaiseHereSymbol, routines.RaiseHere)
	l.defineCode(amd64.ReraiseHereSymbol, routines.ReraiseHere)
	l.defineCode(amd64.TraceSymbol, routines.Trace)
	l.defineCode(amd64.GrowSymbol, routines.Grow)
	return nil
}

func (l *linker) defineCode(name ir.Symbol, address uint64) targetID {
	id := targetID(len(l.targets))
	l.targets, l.defined[name] = append(l.targets, target{address: address, live: true}), id
	return id
}

func (l *linker) addressOf(name ir.Symbol) uint64 { return l.targets[l.defined[name]].address }

// lookUp returns the target of name, or zero if there is none.
func (l *linker) lookUp(name ir.Symbol) targetID {
	if id, ok := l.defined[name]; ok {
		return id
	}
	external, isPrimitive := strings.CutPrefix(string(name), obj.PrimitivePrefix)
	primitive, exists := l.runtime.Primitives[external]
	if !isPrimitive || !exists || primitive.Code == 0 && abi.IsLight(external) {
		return 0
	}
	id := l.defineCode(name, primitive.Code)
	if primitive.Code == 0 {
		l.thunks = append(l.thunks, thunk{name, id, primitive.Closure})
	}
	return id
}

func (l *linker) keep(id targetID) {
	if t := &l.targets[id]; !t.live {
		t.live = true
		l.pending = append(l.pending, id)
	}
}

// mark finds what the initialisers and the runtime can reach.
func (l *linker) mark() error {
	l.keep(l.defined[support.EmptyArray().Name])
	for _, name := range abi.PredefinedExceptions {
		l.keep(l.defined[ir.ExceptionSymbol(name)])
	}
	for _, u := range l.units {
		if id, ok := l.defined[u.Init]; ok {
			l.keep(id)
		} else if u.Init != "" {
			return fmt.Errorf("%s lacks its initialiser %s", u.Name, u.Init)
		}
	}
	for len(l.pending) > 0 {
		id := l.pending[len(l.pending)-1]
		l.pending = l.pending[:len(l.pending)-1]
		u := &l.units[l.targets[id].unit]
		for _, reloc := range u.Atoms[id-u.first].Relocs {
			bound := &u.bound[reloc.Target]
			if *bound == 0 {
				if *bound = l.lookUp(u.Symbols[reloc.Target]); *bound == 0 {
					return l.undefined(u, int(id-u.first), reloc)
				}
			}
			if reloc.Kind != obj.Store32 {
				l.keep(*bound)
			}
		}
	}
	return nil
}

func (l *linker) undefined(u *unit, index int, reloc obj.Reloc) error {
	user, name := u.Symbols[index], u.Symbols[reloc.Target]
	if primitive, ok := strings.CutPrefix(string(name), obj.PrimitivePrefix); ok {
		return fmt.Errorf("%s uses the external %q, which Caravan's runtime does not provide", user, primitive)
	}
	return fmt.Errorf("%s uses %s, which none of the linked units defines", user, name)
}
