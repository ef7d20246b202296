package link

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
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
	user    targetID // the atom through which it was first reached, if any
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
	l.targets, l.defined[name] = append(l.targets, target{address: address, live: true, whole: true}), id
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

func (l *linker) keep(id, user targetID) {
	if t := &l.targets[id]; !t.whole {
		t.live, t.whole, t.user = true, true, cmp.Or(t.user, user)
		l.pending = append(l.pending, id)
	}
}

// mark finds what the initialisers and the runtime can reach.
func (l *linker) mark() error {
	l.keep(l.defined[support.EmptyArray().Name], 0)
	for _, name := range abi.PredefinedExceptions {
		l.keep(l.defined[ir.ExceptionSymbol(name)], 0)
	}
	for _, u := range l.units {
		if id, ok := l.defined[u.Init]; ok {
			l.keep(id, 0)
		} else if u.Init != "" {
			return fmt.Errorf("%s lacks its initialiser %s", u.Name, u.Init)
		}
	}
	for next := 0; next < len(l.pending); next++ {
		id := l.pending[next]
		for _, reloc := range l.atomOf(id).Relocs {
			if err := l.follow(id, reloc); err != nil {
				return err
			}
		}
	}
	return nil
}

// follow keeps what one relocation of an atom needs.
func (l *linker) follow(id targetID, reloc obj.Reloc) error {
	u := &l.units[l.targets[id].unit]
	bound := &u.bound[reloc.Target]
	if *bound == 0 {
		if *bound = l.lookUp(u.Symbols[reloc.Target]); *bound == 0 {
			return l.undefined(id, u.Symbols[reloc.Target])
		}
	}
	switch t := &l.targets[*bound]; {
	case t.whole || reloc.Kind == obj.Store32:
	case reloc.Kind == obj.Load32 && l.atomOf(*bound).Section != obj.Text:
		t.live, t.user = true, cmp.Or(t.user, id)
		atom := l.atomOf(*bound)
		offset := atom.Entry + int32(binary.LittleEndian.Uint32(l.atomOf(id).Bytes[reloc.Offset:]))
		byOffset := func(r obj.Reloc, offset int32) int { return cmp.Compare(r.Offset, offset) }
		if index, found := slices.BinarySearchFunc(atom.Relocs, offset, byOffset); found && atom.Relocs[index].Kind != obj.Load32 {
			return l.follow(*bound, atom.Relocs[index])
		}
	default:
		l.keep(*bound, id)
	}
	return nil
}

func (l *linker) atomOf(id targetID) *obj.Atom {
	u := &l.units[l.targets[id].unit]
	return &u.Atoms[id-u.first]
}

func (l *linker) nameOf(id targetID) ir.Symbol {
	u := &l.units[l.targets[id].unit]
	return u.Symbols[id-u.first]
}

// undefined reports that user needs name, and how the program comes to need user.
func (l *linker) undefined(user targetID, name ir.Symbol) error {
	text := fmt.Sprintf("%s uses %s, which none of the linked units defines", l.nameOf(user), name)
	if primitive, ok := strings.CutPrefix(string(name), obj.PrimitivePrefix); ok {
		text = fmt.Sprintf("%s uses the external %q, which Caravan's runtime does not provide", l.nameOf(user), primitive)
	}
	const maxSteps = 8
	for step, id := 0, l.targets[user].user; step < maxSteps && id != 0; step, id = step+1, l.targets[id].user {
		text += fmt.Sprintf("\n  reached from %s", l.nameOf(id))
	}
	return errors.New(text)
}
