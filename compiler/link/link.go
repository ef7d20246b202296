// Package link joins object files and the runtime into one static executable. It copies the runtime's executable,
// appends the reachable code and data as new segments, and tells the runtime's descriptor where they are.
package link

import (
	"encoding/binary"
	"errors"
	"math"

	"caravan/compiler/backend"
	"caravan/compiler/backend/amd64"
	"caravan/compiler/backend/support"
	"caravan/compiler/ir"
	"caravan/compiler/obj"
	"caravan/runtime/abi"
	"caravan/runtime/abi/image"
)

// Options control a link.
type Options struct {
	// Debug adds DWARF line tables and call-frame information for debuggers.
	Debug bool
}

// unreadWord fills the words that only the collector will read. It is an immediate.
const unreadWord = 1

// linker holds the state of one link.
type linker struct {
	runtime *image.Image
	units   []unit
	// Every atom has a target, in the order of the units. Those of the runtime's code follow.
	targets  []target
	tables   []obj.Tables // of the live atoms
	unpacker obj.Unpacker

	unitNamed map[ir.Symbol]*unit
	// known holds the names that have been looked up, and everything, once it is needed, all that no owner has.
	known, everything map[ir.Symbol]targetID

	pending, initialisers []targetID
	failure               error
	thunks                []thunk
	copies                []copyOf

	text, roots, data region
	// sink is the address that takes the stores into dropped data.
	sink uint64
}

// region is a range of the program's addresses.
type region struct{ start, end uint64 }

func (r region) size() uint64 { return r.end - r.start }

// Link returns the executable made of runtime, the bytes of the runtime's own executable, and units, which are
// initialised in the order given. It changes none of its arguments.
func Link(runtime []byte, units []*obj.File, options Options) ([]byte, error) {
	runtimeImage, err := image.Read(runtime)
	if err != nil {
		return nil, err
	}
	out, err := newExecutable(runtime)
	if err != nil {
		return nil, err
	}
	l := &linker{runtime: runtimeImage}
	if err := l.define(append([]*obj.File{backend.Support()}, units...)); err != nil {
		return nil, err
	}
	if err := l.mark(); err != nil {
		return nil, err
	}
	l.mergeSpecialisations()
	l.layOut(out.freeAddress)
	positions := l.findPositions()
	tables, program := l.describe(positions, alignUp(l.data.end, pageSize))
	if l.data.end+pageSize+uint64(len(tables)) > math.MaxInt32 {
		return nil, errors.New("the program's code and data exceed 2 GB")
	}

	symbols := l.functionSymbols()
	out.reserve(int(l.data.end-l.text.start) + len(tables) + symbols.size())
	text := out.addSegment(textSection, l.text)
	data := out.addSegment(dataSection, region{l.roots.start, l.data.end})
	l.write(text, data)
	start := program.Initialisers.Address
	copy(out.addSegment(tablesSection, region{start, start + uint64(len(tables))}), tables)
	if options.Debug {
		l.addDebugSections(out, positions, runtime)
	}
	executable, err := out.finish(symbols)
	if err != nil {
		return nil, err
	}
	return executable, runtimeImage.SetProgram(executable, program)
}

func alignUp(n, alignment uint64) uint64 { return (n + alignment - 1) &^ (alignment - 1) }

// each visits the atoms that are in the program, in the order of their addresses within each section.
func (l *linker) each(visit func(u *unit, index int, t *target)) {
	for i := range l.units {
		u := &l.units[i]
		for index := range u.Atoms {
			if t := &l.targets[u.first+targetID(index)]; t.live {
				visit(u, index, t)
			}
		}
	}
}

// layOut gives addresses to what is live: the code, and on later pages the roots and the other data.
func (l *linker) layOut(base uint64) {
	sizes := [...]uint64{obj.Text: amd64.ThunkSize * uint64(len(l.thunks)), obj.Roots: 8, obj.Data: 0}
	l.each(func(u *unit, index int, t *target) {
		atom := &u.Atoms[index]
		start := alignUp(sizes[atom.Section], 1<<atom.Align)
		t.address, sizes[atom.Section] = start+uint64(atom.Entry), start+uint64(len(atom.Bytes))
	})
	after := func(previous, alignment, size uint64) region {
		return region{alignUp(previous, alignment), alignUp(previous, alignment) + size}
	}
	const cacheLine = 64
	l.text = after(base, pageSize, sizes[obj.Text])
	l.roots = after(l.text.end, pageSize, sizes[obj.Roots])
	// A last word keeps the address of a final empty block inside the range.
	l.data = after(l.roots.end, cacheLine, sizes[obj.Data]+8)
	l.sink = l.roots.start

	starts := [...]uint64{obj.Text: l.text.start, obj.Roots: l.roots.start, obj.Data: l.data.start}
	l.each(func(u *unit, index int, t *target) { t.address += starts[u.Atoms[index].Section] })
	for _, c := range l.copies {
		l.targets[c.dropped].address = l.targets[c.kept].address
	}
	for i, thunk := range l.thunks {
		l.targets[thunk.target].address = l.text.start + amd64.ThunkSize*uint64(i)
	}
}

// write fills in the two segments.
func (l *linker) write(text, data []byte) {
	for _, thunk := range l.thunks {
		address := l.targets[thunk.target].address
		copy(text[address-l.text.start:], amd64.Thunk(address, thunk.closure, l.runtime.Routines.Gate))
	}
	binary.LittleEndian.PutUint64(data[l.sink-l.roots.start:], unreadWord)
	l.each(func(u *unit, index int, t *target) {
		atom := &u.Atoms[index]
		start := t.address - uint64(atom.Entry)
		var contents []byte
		if atom.Section == obj.Text {
			contents = text[start-l.text.start:]
		} else {
			contents = data[start-l.roots.start:]
		}
		copy(contents, atom.Bytes)
		for _, reloc := range l.tables[t.tables].Relocs {
			l.relocate(contents[reloc.Offset:], start+uint64(reloc.Offset), reloc.Kind, &l.targets[u.bound[reloc.Target]])
		}
	})
}

func (l *linker) relocate(field []byte, address uint64, kind obj.RelocKind, to *target) {
	le := binary.LittleEndian
	switch {
	case kind == obj.Absolute64 && to.address == 0:
		le.PutUint64(field, unreadWord)
	case kind == obj.Absolute64:
		le.PutUint64(field, le.Uint64(field)+to.address)
	case kind == obj.Relative32:
		le.PutUint32(field, le.Uint32(field)+uint32(to.address-address-4))
	case to.address != 0:
		le.PutUint32(field, le.Uint32(field)+uint32(to.address))
	default:
		le.PutUint32(field, uint32(l.sink))
	}
}

func (l *linker) addressOf(name ir.Symbol) uint64 { return l.targets[l.known[name]].address }

// describe returns the tables that the runtime reads, to be placed at address, and the descriptor of the program.
func (l *linker) describe(p *positions, address uint64) ([]byte, *abi.Program) {
	program := &abi.Program{
		Roots:      abi.Span{Address: l.roots.start, Count: l.roots.size() / 8},
		Text:       abi.Span{Address: l.text.start, Count: l.text.size()},
		Data:       abi.Span{Address: l.roots.start, Count: l.data.end - l.roots.start},
		EmptyArray: l.addressOf(support.EmptyArray().Name),
	}
	for i, name := range abi.PredefinedExceptions {
		program.Exceptions[i] = l.addressOf(ir.ExceptionSymbol(name))
	}
	tables := make([]byte, 0, 8*len(l.units)+8*len(p.sites)+32*len(p.locations)+len(p.names))
	span := func(count int) abi.Span {
		return abi.Span{Address: address + uint64(len(tables)), Count: uint64(count)}
	}
	words := func(values ...uint32) {
		for _, value := range values {
			tables = binary.LittleEndian.AppendUint32(tables, value)
		}
	}

	program.Initialisers = span(len(l.initialisers))
	for _, id := range l.initialisers {
		tables = binary.LittleEndian.AppendUint64(tables, l.targets[id].address)
	}
	program.Sites = span(len(p.sites))
	for _, site := range p.sites {
		words(site.ReturnAddress, site.Location)
	}
	program.Locations = span(len(p.locations))
	for _, at := range p.locations {
		words(at.File, at.Function, at.Line, at.Column, at.EndLine, at.EndColumn, at.Caller)
	}
	program.Names = span(len(p.names))
	return append(tables, p.names...), program
}
