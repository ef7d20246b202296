package link

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"caravan/compiler/ir"
	"caravan/compiler/obj"
)

// marker finds what the program needs of one file. Its slices serve for one file after another.
type marker struct {
	*Linker
	file *obj.File
	// bound holds the target of each of the file's symbols that is in use.
	bound []targetID
	// Of the atoms that are placed, the pending ones have relocations yet to be followed.
	placed, pending []targetID
	unpacker        obj.Unpacker
	frames          frameCopier
	failure         error
}

// Add takes from a unit what its initialiser and the units added so far can reach. Units are added in the reverse of the
// order in which they are initialised, so each comes before those that it uses. Nothing of file is kept or changed.
func (l *Linker) Add(file *obj.File) error {
	if l.added[file.Name] {
		return fmt.Errorf("the module %s is linked twice", file.Name)
	}
	l.added[ir.Symbol(strings.Clone(string(file.Name)))] = true
	m := &l.marker
	m.Linker, m.file, m.bound, m.placed = l, file, zeroed(m.bound, len(file.Symbols)), m.placed[:0]
	m.supply()
	if file.Init != "" {
		index := slices.Index(file.Symbols[:len(file.Atoms)], file.Init)
		if index < 0 {
			return fmt.Errorf("%s lacks its initialiser %s", file.Name, file.Init)
		}
		id := m.bind(obj.SymbolID(index), 0)
		m.keep(id)
		l.initialisers = append(l.initialisers, id)
	}
	for len(m.pending) > 0 && m.failure == nil {
		id := m.pending[len(m.pending)-1]
		m.pending = m.pending[:len(m.pending)-1]
		for _, reloc := range l.targets[id].atom.Relocs {
			m.follow(id, reloc)
		}
	}
	if m.failure != nil {
		return fmt.Errorf("the compiled module %s: %w", file.Name, m.failure)
	}
	l.units = append(l.units, m.detach())
	l.scopes.supply(file)
	return nil
}

// zeroed returns n zero items, in the memory of old if they fit.
func zeroed[T any](old []T, n int) []T { return append(old[:0], make([]T, n)...) }

// supply defines the targets that wait for the file's atoms, and then takes what has been asked of them.
func (m *marker) supply() {
	var supplied []targetID
	for index, name := range m.file.Symbols[:len(m.file.Atoms)] {
		if id := m.known[name]; id != 0 && !m.targets[id].defined {
			m.define(id, obj.SymbolID(index))
			supplied = append(supplied, id)
		}
	}
	for _, id := range supplied {
		t := m.targets[id]
		for _, offset := range t.loads {
			m.load(id, offset)
		}
		t.loads = nil
	}
}

// define gives a target one of the file's atoms. Of those with one shared name the first to be reached stands for all,
// so it is whole: its file is gone by the time that others ask for more of it. No unit still to come can use any other.
func (m *marker) define(id targetID, symbol obj.SymbolID) {
	t := m.targets[id]
	t.defined, t.symbol, m.bound[symbol] = true, symbol, id
	if !t.name.IsShared() {
		delete(m.known, t.name)
	}
	if t.whole || t.name.IsShared() {
		t.whole = false
		m.keep(id)
	}
}

// bind returns the target of one of the file's symbols.
func (m *marker) bind(symbol obj.SymbolID, user targetID) targetID {
	if m.bound[symbol] != 0 {
		return m.bound[symbol]
	}
	name, isOwn, id := m.file.Symbols[symbol], int(symbol) < len(m.file.Atoms), targetID(0)
	if isOwn && !name.IsShared() || name == memprofStart && m.file.Name != memprofUnit {
		id = m.newTarget(name, user)
	} else {
		id = m.named(name, user)
	}
	if m.bound[symbol] = id; isOwn && !m.targets[id].defined {
		m.define(id, symbol)
	}
	return id
}

// place puts one of the file's atoms in the program.
func (m *marker) place(id targetID) {
	t := m.targets[id]
	if t.atom != nil {
		return
	}
	t.atom, m.placed = &atom{Atom: m.file.Atoms[t.symbol]}, append(m.placed, id)
	var err error
	t.atom.Tables, err = m.unpacker.Unpack(m.file, &t.atom.Atom)
	t.atom.Bytes, t.atom.Packed, m.failure = m.copyBytes(t), nil, cmp.Or(m.failure, err)
}

// keep puts a target in the program with all that it refers to.
func (m *marker) keep(id targetID) {
	t := m.targets[id]
	if !t.whole && t.defined {
		m.place(id)
		m.pending = append(m.pending, id)
	}
	t.whole = true
}

// load puts a target in the program with what the word at an offset from its entry refers to.
func (m *marker) load(id targetID, offset int32) {
	switch t := m.targets[id]; {
	case t.whole:
	case !t.defined:
		t.loads = append(t.loads, offset)
	case m.file.Atoms[t.symbol].Section == obj.Text:
		m.keep(id)
	default:
		m.place(id)
		byOffset := func(r obj.Reloc, offset int32) int { return cmp.Compare(r.Offset, offset) }
		relocs := t.atom.Relocs
		if index, found := slices.BinarySearchFunc(relocs, t.atom.Entry+offset, byOffset); found && relocs[index].Kind != obj.Load32 {
			m.follow(id, relocs[index])
		}
	}
}

// follow keeps what one relocation of an atom needs.
func (m *marker) follow(from targetID, reloc obj.Reloc) {
	switch to := m.bind(reloc.Target, from); reloc.Kind {
	case obj.Store32:
	case obj.Load32:
		m.load(to, int32(binary.LittleEndian.Uint32(m.targets[from].atom.Bytes[reloc.Offset:])))
	default:
		m.keep(to)
	}
}

// detach returns the file's atoms that are in the program, with the linker's numbers in place of the file's.
func (m *marker) detach() unit {
	slices.SortFunc(m.placed, func(a, b targetID) int { return cmp.Compare(m.targets[a].symbol, m.targets[b].symbol) })
	m.frames.start(m.file, &m.scopes)
	for _, id := range m.placed {
		atom := m.targets[id].atom
		for i, reloc := range atom.Relocs {
			atom.Relocs[i].Target = obj.SymbolID(m.bound[reloc.Target])
		}
		for i, line := range atom.Lines {
			atom.Lines[i].Frame = m.frames.copy(line.Frame)
		}
	}
	return unit{slices.Clone(m.placed), slices.Clone(m.frames.copies)}
}
