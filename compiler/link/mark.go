package link

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"caravan/compiler/backend/support"
	"caravan/compiler/ir"
	"caravan/compiler/obj"
	"caravan/runtime/abi"
)

// mark finds what the initialisers and the runtime can reach.
func (l *linker) mark() error {
	l.tables = make([]obj.Tables, 0, len(l.targets))
	predefined := []ir.Symbol{support.EmptyArray().Name}
	for _, name := range abi.PredefinedExceptions {
		predefined = append(predefined, ir.ExceptionSymbol(name))
	}
	for _, name := range predefined {
		l.known[name] = l.units[0].find(name)
		l.keep(l.known[name], 0)
	}
	for i := range l.units {
		u := &l.units[i]
		if id := u.find(u.Init); id != 0 {
			l.initialisers = append(l.initialisers, id)
			l.keep(id, 0)
		} else if u.Init != "" {
			return fmt.Errorf("%s lacks its initialiser %s", u.Name, u.Init)
		}
	}
	for len(l.pending) > 0 && l.failure == nil {
		id := l.pending[len(l.pending)-1]
		l.pending = l.pending[:len(l.pending)-1]
		for _, reloc := range l.tables[l.targets[id].tables].Relocs {
			l.follow(id, reloc)
		}
	}
	return l.failure
}

// place puts an atom in the program.
func (l *linker) place(id, user targetID) {
	t := &l.targets[id]
	if t.live {
		return
	}
	tables, err := l.unpacker.Unpack(l.unitOf(id).File, l.atomOf(id))
	if err != nil {
		l.failure = fmt.Errorf("the compiled module %s: %w", l.unitOf(id).Name, err)
	}
	t.live, t.user, t.tables = true, user, int32(len(l.tables))
	l.tables = append(l.tables, tables)
}

// keep puts an atom in the program with all that it refers to.
func (l *linker) keep(id, user targetID) {
	if t := &l.targets[id]; !t.whole {
		l.place(id, user)
		t.whole, l.pending = true, append(l.pending, id)
	}
}

// follow keeps what one relocation of an atom needs.
func (l *linker) follow(id targetID, reloc obj.Reloc) {
	u := l.unitOf(id)
	bound := &u.bound[reloc.Target]
	if *bound == 0 {
		if *bound = l.bind(u, reloc.Target); *bound == 0 {
			if l.failure == nil {
				l.failure = l.undefined(id, u.Symbols[reloc.Target])
			}
			return
		}
	}
	switch t := &l.targets[*bound]; {
	case t.whole || reloc.Kind == obj.Store32:
	case reloc.Kind == obj.Load32 && l.atomOf(*bound).Section != obj.Text:
		l.place(*bound, id)
		relocs := l.tables[t.tables].Relocs
		offset := l.atomOf(*bound).Entry + int32(binary.LittleEndian.Uint32(l.atomOf(id).Bytes[reloc.Offset:]))
		byOffset := func(r obj.Reloc, offset int32) int { return cmp.Compare(r.Offset, offset) }
		if index, found := slices.BinarySearchFunc(relocs, offset, byOffset); found && relocs[index].Kind != obj.Load32 {
			l.follow(*bound, relocs[index])
		}
	default:
		l.keep(*bound, id)
	}
}
