// Package link joins object files and the runtime into one static executable. It copies the runtime's executable,
// appends the reachable code and data as new segments, and tells the runtime's descriptor where they are.
package link

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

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

// Linker makes one executable. It is given one unit at a time and copies only what is reached, so its memory follows the
// size of the executable and not that of the object files.
type Linker struct {
	runtime *image.Image
	out     *executable
	// Until Finish, the units and their initialisers are in the order in which they were added.
	units        []unit
	initialisers []targetID
	added        map[ir.Symbol]bool
	marker       marker

	targets []*target
	// known has the targets that a unit yet to be added can define or use.
	known map[ir.Symbol]targetID
	// The runtime uses these itself.
	emptyArray targetID
	exceptions []targetID
	scopes     scopes
	thunks     []thunk
	copies     []copyOf
	// specialised has the bytes of specialisations, by their checksums.
	specialised map[uint32][]byte

	text, roots, data region
	// sink is the address that takes the stores into dropped data.
	sink uint64
}

// region is a range of the program's addresses.
type region struct{ start, end uint64 }

func (r region) size() uint64 { return r.end - r.start }

// Link returns the executable made of runtime and units, which are initialised in the order given.
func Link(runtime []byte, units []*obj.File, options Options) ([]byte, error) {
	l, err := New(runtime)
	if err != nil {
		return nil, err
	}
	for _, file := range slices.Backward(units) {
		if err := l.Add(file); err != nil {
			return nil, err
		}
	}
	return l.Finish(options)
}

// New starts a program, given the bytes of the runtime's own executable, which it does not change.
func New(runtime []byte) (*Linker, error) {
	runtimeImage, err := image.Read(runtime)
	if err != nil {
		return nil, err
	}
	out, err := newExecutable(runtime)
	if err != nil {
		return nil, err
	}
	l := &Linker{
		runtime: runtimeImage, out: out, targets: []*target{{}},
		added: map[ir.Symbol]bool{}, known: map[ir.Symbol]targetID{}, specialised: map[uint32][]byte{},
	}
	l.defineRoutines()
	require := func(name ir.Symbol) targetID {
		id := l.named(name, 0)
		l.targets[id].whole = true
		return id
	}
	l.emptyArray = require(support.EmptyArray().Name)
	for _, name := range abi.PredefinedExceptions {
		l.exceptions = append(l.exceptions, require(ir.ExceptionSymbol(name)))
	}
	return l, nil
}

// Finish returns the executable. The linker is then of no more use.
func (l *Linker) Finish(options Options) ([]byte, error) {
	if err := l.Add(backend.Support()); err != nil {
		return nil, err
	}
	if err := l.checkDefined(); err != nil {
		return nil, err
	}
	slices.Reverse(l.units)
	slices.Reverse(l.initialisers)
	out := l.out
	l.mergeSpecialisations()
	l.layOut(out.freeAddress)
	positions := l.findPositions()
	tables := region{start: alignUp(l.data.end, pageSize)}
	if tables.end = tables.start + uint64(8*len(l.initialisers)+positions.size()); tables.end > math.MaxInt32 {
		return nil, errors.New("the program's code and data exceed 2 GB")
	}

	symbols := l.functionSymbols()
	out.reserve(int(tables.end-l.text.start) + symbols.size())
	text := out.addSegment(textSection, l.text)
	data := out.addSegment(dataSection, region{l.roots.start, l.data.end})
	l.write(text, data)
	program := l.describe(positions, tables.start, out.addSegment(tablesSection, tables)[:0])
	if options.Debug {
		l.addDebugSections(out, positions)
	}
	executable, err := out.finish(symbols)
	if err != nil {
		return nil, err
	}
	return executable, l.runtime.SetProgram(executable, program)
}

func alignUp(n, alignment uint64) uint64 { return (n + alignment - 1) &^ (alignment - 1) }

// each visits the atoms that are in the program, in the order of their addresses within each section.
func (l *Linker) each(visit func(u *unit, id targetID, t *target)) {
	for i := range l.units {
		for _, id := range l.units[i].atoms {
			if t := l.targets[id]; t.atom != nil {
				visit(&l.units[i], id, t)
			}
		}
	}
}

// layOut gives addresses to what is live: the code, and on later pages the roots and the other data.
func (l *Linker) layOut(base uint64) {
	sizes := [...]uint64{obj.Text: amd64.ThunkSize * uint64(len(l.thunks)), obj.Roots: 8, obj.Data: 0}
	l.each(func(_ *unit, _ targetID, t *target) {
		atom := t.atom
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
	l.each(func(_ *unit, _ targetID, t *target) { t.address += starts[t.atom.Section] })
	for _, c := range l.copies {
		l.targets[c.dropped].address = l.targets[c.kept].address
	}
	for i, thunk := range l.thunks {
		l.targets[thunk.target].address = l.text.start + amd64.ThunkSize*uint64(i)
	}
}

// write fills in the two segments.
func (l *Linker) write(text, data []byte) {
	for _, thunk := range l.thunks {
		address := l.targets[thunk.target].address
		copy(text[address-l.text.start:], amd64.Thunk(address, thunk.closure, l.runtime.Routines.Gate))
	}
	binary.LittleEndian.PutUint64(data[l.sink-l.roots.start:], unreadWord)
	l.each(func(_ *unit, _ targetID, t *target) {
		atom := t.atom
		start := t.address - uint64(atom.Entry)
		var contents []byte
		if atom.Section == obj.Text {
			contents = text[start-l.text.start:]
		} else {
			contents = data[start-l.roots.start:]
		}
		copy(contents, atom.Bytes)
		for _, reloc := range atom.Relocs {
			l.relocate(contents[reloc.Offset:], start+uint64(reloc.Offset), reloc.Kind, l.targets[reloc.Target])
		}
	})
}

func (l *Linker) relocate(field []byte, address uint64, kind obj.RelocKind, to *target) {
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

// describe appends to the empty tables, which will be at address, what the runtime reads there, and returns the
// descriptor of the program.
func (l *Linker) describe(p *positions, address uint64, tables []byte) *abi.Program {
	program := &abi.Program{
		Roots:      abi.Span{Address: l.roots.start, Count: l.roots.size() / 8},
		Text:       abi.Span{Address: l.text.start, Count: l.text.size()},
		Data:       abi.Span{Address: l.roots.start, Count: l.data.end - l.roots.start},
		EmptyArray: l.targets[l.emptyArray].address,
	}
	for i, id := range l.exceptions {
		program.Exceptions[i] = l.targets[id].address
	}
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
	copy(tables[len(tables):cap(tables)], p.names)
	return program
}
