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

// targetID is an index into linker.targets. Zero is no target.
type targetID int32

// target is something that a symbol can name: an atom, or code of the runtime's.
type target struct {
	address uint64
	unit    int32
	user    targetID // the atom through which it was first reached, if any
	tables  int32    // an index into linker.tables, once it is live
	// A live atom is in the program, and a whole one has all that it refers to there too.
	live, whole bool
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

// define numbers the atoms. It looks at none of their names, because most atoms of a large program are never reached.
func (l *linker) define(files []*obj.File) error {
	atoms, symbols := 0, 0
	for _, file := range files {
		atoms += len(file.Atoms)
		symbols += len(file.Symbols)
	}
	l.targets = make([]target, 1, 1+atoms+len(l.runtime.Primitives))
	l.units, l.unitNamed = make([]unit, len(files)), make(map[ir.Symbol]*unit, len(files))
	l.known = map[ir.Symbol]targetID{}
	bound := make([]targetID, symbols)
	for i, file := range files {
		if l.unitNamed[file.Name] != nil {
			return fmt.Errorf("the module %s is linked twice", file.Name)
		}
		l.units[i] = unit{File: file, first: targetID(len(l.targets)), bound: bound[:len(file.Symbols)]}
		l.unitNamed[file.Name], bound = &l.units[i], bound[len(file.Symbols):]
		for range file.Atoms {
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
	l.targets, l.known[name] = append(l.targets, target{address: address, live: true, whole: true}), id
	return id
}

// find returns the unit's own atom of the given name, or zero. The unit may be nil.
func (u *unit) find(name ir.Symbol) targetID {
	if u != nil {
		if index, found := u.Find(name); found {
			return u.first + targetID(index)
		}
	}
	return 0
}

// owner returns the unit with whose name a symbol starts, or nil.
func (l *linker) owner(name ir.Symbol) *unit {
	if end := strings.IndexAny(string(name), ".:$"); end >= 0 {
		name = name[:end]
	}
	return l.unitNamed[name]
}

// bind returns the target of one of u's symbols, or zero if there is none. Of the atoms with one shared name, the
// first to be reached stands for all.
func (l *linker) bind(u *unit, symbol obj.SymbolID) targetID {
	name, id := u.Symbols[symbol], targetID(0)
	if int(symbol) < len(u.Atoms) {
		if id = u.first + targetID(symbol); !name.IsShared() {
			return id
		}
	}
	if name == memprofStart && u.Name != memprofUnit {
		return 0
	}
	if known, ok := l.known[name]; ok {
		return known
	}
	if external, ok := strings.CutPrefix(string(name), obj.PrimitivePrefix); ok {
		return l.bindPrimitive(name, external)
	}
	if id == 0 {
		if id = l.owner(name).find(name); id == 0 {
			id = l.search(name)
		}
	}
	l.known[name] = id
	return id
}

// A use of Gc.Memprof is certain only outside its own unit, all of which a program keeps by passing Gc as a module.
// In the other cases the primitive raises.
const (
	memprofStart = obj.PrimitivePrefix + "caml_memprof_start"
	memprofUnit  = "Stdlib__Gc"
)

// search finds an atom whose name does not say which unit has it.
func (l *linker) search(name ir.Symbol) targetID {
	if l.everything == nil {
		l.everything = map[ir.Symbol]targetID{}
		for i := range l.units {
			u := &l.units[i]
			for index, name := range u.Symbols[:len(u.Atoms)] {
				if !strings.HasPrefix(string(name), string(u.Name)) || l.owner(name) != u {
					l.everything[name] = u.first + targetID(index)
				}
			}
		}
	}
	return l.everything[name]
}

func (l *linker) bindPrimitive(symbol ir.Symbol, name string) targetID {
	primitive, exists := l.runtime.Primitives[name]
	if !exists || primitive.Code == 0 && abi.IsLight(name) {
		return 0
	}
	id := l.defineCode(symbol, primitive.Code)
	if primitive.Code == 0 {
		l.thunks = append(l.thunks, thunk{symbol, id, primitive.Closure})
	}
	return id
}

func (l *linker) unitOf(id targetID) *unit { return &l.units[l.targets[id].unit] }

func (l *linker) atomOf(id targetID) *obj.Atom { return &l.unitOf(id).Atoms[id-l.unitOf(id).first] }

func (l *linker) nameOf(id targetID) ir.Symbol { return l.unitOf(id).Symbols[id-l.unitOf(id).first] }

// undefined reports that user needs name, and how the program comes to need user.
func (l *linker) undefined(user targetID, name ir.Symbol) error {
	text := fmt.Sprintf("%s uses %s, which none of the linked units defines", l.nameOf(user), name)
	if name == memprofStart {
		text = fmt.Sprintf("%s uses Gc.Memprof, which Caravan does not support yet", l.nameOf(user))
	} else if primitive, ok := strings.CutPrefix(string(name), obj.PrimitivePrefix); ok {
		text = fmt.Sprintf("%s uses the external %q, which Caravan's runtime does not provide: C stubs are not supported yet",
			l.nameOf(user), primitive)
	}
	const maxSteps = 8
	for step, id := 0, l.targets[user].user; step < maxSteps && id != 0; step, id = step+1, l.targets[id].user {
		text += fmt.Sprintf("\n  reached from %s", l.nameOf(id))
	}
	return errors.New(text)
}
