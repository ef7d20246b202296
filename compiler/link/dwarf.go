package link

import (
	"bytes"
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"slices"

	"golang.org/x/arch/x86/x86asm"

	"caravan/compiler/obj"
	"caravan/runtime/abi"
)

// The parts of DWARF 4 that package dwarf has no names for.
const (
	dwarfVersion = 4

	formAddress, formData2, formData4, formString, formSectionOffset = 0x01, 0x05, 0x06, 0x08, 0x17

	// Debuggers know nothing of OCaml, and leave an assembler's names alone.
	languageAssembler = 0x8001

	lineCopy, lineAdvancePC, lineAdvanceLine, lineSetFile = 1, 2, 3, 4
	lineEndSequence, lineSetAddress                       = 1, 2
)

// The abbreviations of .debug_info.
const (
	abbrevUnit = iota + 1
	abbrevFunction
	abbrevInlined
)

// dwarfWriter builds one section.
type dwarfWriter struct{ data []byte }

func (w *dwarfWriter) bytes(b ...byte)   { w.data = append(w.data, b...) }
func (w *dwarfWriter) uint16(n uint16)   { w.data = binary.LittleEndian.AppendUint16(w.data, n) }
func (w *dwarfWriter) uint32(n uint32)   { w.data = binary.LittleEndian.AppendUint32(w.data, n) }
func (w *dwarfWriter) uint64(n uint64)   { w.data = binary.LittleEndian.AppendUint64(w.data, n) }
func (w *dwarfWriter) unsigned(n uint64) { w.data = binary.AppendUvarint(w.data, n) }
func (w *dwarfWriter) string(s string)   { w.data = append(append(w.data, s...), 0) }

func (w *dwarfWriter) signed(n int64) {
	for ; n < -0x40 || n >= 0x40; n >>= 7 {
		w.bytes(byte(n) | 0x80)
	}
	w.bytes(byte(n) & 0x7f)
}

// sized writes what fill writes, after its length.
func (w *dwarfWriter) sized(fill func()) {
	w.uint32(0)
	start := len(w.data)
	fill()
	binary.LittleEndian.PutUint32(w.data[start-4:], uint32(len(w.data)-start))
}

// debugFunction is a function with the positions in it.
type debugFunction struct {
	name string
	atom *atom
	region
	rows []abi.Site // each from the address at which it starts
}

func (f *debugFunction) addRow(address, location uint32) {
	f.rows = append(f.rows, abi.Site{ReturnAddress: address, Location: location})
}

// after returns the address that follows the instruction at address.
func (f *debugFunction) after(address uint32) uint32 {
	inst, _ := x86asm.Decode(f.atom.Bytes[f.atom.Entry+int32(address-uint32(f.start)):], 64)
	return address + uint32(max(inst.Len, 1))
}

// addCall gives a call its position, and the code between from and it the line of f's own source that it came from.
// It returns where the rows end.
func (f *debugFunction) addCall(from uint32, call abi.Site, p *positions) uint32 {
	if from >= call.ReturnAddress {
		return from
	}
	outermost := call.Location
	for p.locations[outermost].Caller != 0 {
		outermost = p.locations[outermost].Caller - 1
	}
	if outermost != call.Location && f.after(from) < call.ReturnAddress {
		f.addRow(from, outermost)
		for f.after(from) < call.ReturnAddress {
			from = f.after(from)
		}
	}
	f.addRow(from, call.Location)
	return call.ReturnAddress
}

func (l *Linker) addDebugSections(out *executable, p *positions) {
	var info, lines, frames dwarfWriter
	frames.commonFrame()
	frames.runtimeFrames(out.runtimeFile, l.runtime.SavedStack)
	for _, functions := range l.debugFunctions(p) {
		files := numberFiles(functions, p)
		info.unit(functions, p, files, uint32(len(lines.data)))
		lines.lineTable(functions, p, files)
		for _, f := range functions {
			frames.frame(f)
		}
	}
	out.addSection(".debug_abbrev", elf.SHT_PROGBITS, abbreviations())
	out.addSection(".debug_info", elf.SHT_PROGBITS, info.data)
	out.addSection(".debug_line", elf.SHT_PROGBITS, lines.data)
	out.addSection(".debug_frame", elf.SHT_PROGBITS, frames.data)
}

// debugFunctions returns each unit's functions.
func (l *Linker) debugFunctions(p *positions) (units [][]debugFunction) {
	sites, entries := p.sites, p.entries
	var current *unit
	l.each(func(u *unit, _ targetID, t *target) {
		atom := t.atom
		if atom.Section != obj.Text {
			return
		}
		if u != current {
			current, units = u, append(units, nil)
		}
		// A breakpoint must be at the direct entry, which every call passes.
		code := region{t.address, t.address + uint64(atom.CodeSize-atom.Entry)}
		f := debugFunction{name: string(t.name), atom: atom, region: code}
		from := uint32(f.start)
		if len(entries) > 0 && entries[0].ReturnAddress == from-uint32(atom.Entry) {
			f.addRow(from, entries[0].Location)
			entries, from = entries[1:], f.after(from)
		}
		for ; len(sites) > 0 && uint64(sites[0].ReturnAddress) <= f.end; sites = sites[1:] {
			from = f.addCall(from, sites[0], p)
		}
		units[len(units)-1] = append(units[len(units)-1], f)
	})
	return units
}

func abbreviations() []byte {
	return []byte{
		abbrevUnit, byte(dwarf.TagCompileUnit), 1,
		byte(dwarf.AttrName), formString, byte(dwarf.AttrLanguage), formData2, byte(dwarf.AttrStmtList), formSectionOffset,
		byte(dwarf.AttrLowpc), formAddress, byte(dwarf.AttrHighpc), formData4, 0, 0,
		abbrevFunction, byte(dwarf.TagSubprogram), 1,
		byte(dwarf.AttrName), formString, byte(dwarf.AttrLowpc), formAddress, byte(dwarf.AttrHighpc), formData4, 0, 0,
		abbrevInlined, byte(dwarf.TagInlinedSubroutine), 1,
		byte(dwarf.AttrName), formString, byte(dwarf.AttrLowpc), formAddress, byte(dwarf.AttrHighpc), formData4,
		byte(dwarf.AttrCallFile), formData4, byte(dwarf.AttrCallLine), formData4, 0, 0,
		0,
	}
}

func (p *positions) nameAt(offset uint32) string {
	name, _, _ := bytes.Cut(p.names[offset:], []byte{0})
	return string(name)
}

// chain returns a location and the calls through which it was inlined, outermost first.
func (p *positions) chain(index uint32) (chain []*abi.Location) {
	for next := index + 1; next != 0; next = p.locations[next-1].Caller {
		chain = append(chain, &p.locations[next-1])
	}
	slices.Reverse(chain)
	return chain
}

// fileTable numbers the source files of one unit from 1.
type fileTable struct {
	numbers map[uint32]uint32 // by offset in positions.names
	names   []string
}

func numberFiles(functions []debugFunction, p *positions) fileTable {
	files := fileTable{numbers: map[uint32]uint32{}}
	for _, f := range functions {
		for _, row := range f.rows {
			for _, at := range p.chain(row.Location) {
				if files.numbers[at.File] == 0 {
					files.names = append(files.names, p.nameAt(at.File))
					files.numbers[at.File] = uint32(len(files.names))
				}
			}
		}
	}
	return files
}

func (w *dwarfWriter) function(abbreviation byte, name string, code region) {
	w.bytes(abbreviation)
	w.string(name)
	w.uint64(code.start)
	w.uint32(uint32(code.size()))
}

// inlinedCalls describes, for each stretch of f that came from other functions, the calls that brought it there.
func (w *dwarfWriter) inlinedCalls(f debugFunction, p *positions, files fileTable) {
	for i, row := range f.rows {
		code := region{uint64(row.ReturnAddress), f.end}
		if i+1 < len(f.rows) {
			code.end = uint64(f.rows[i+1].ReturnAddress)
		}
		chain := p.chain(row.Location)
		for depth, callee := range chain[1:] {
			w.function(abbrevInlined, p.nameAt(callee.Function), code)
			w.uint32(files.numbers[chain[depth].File])
			w.uint32(chain[depth].Line)
		}
		w.bytes(make([]byte, len(chain)-1)...)
	}
}

func (w *dwarfWriter) unit(functions []debugFunction, p *positions, files fileTable, lineTable uint32) {
	name := functions[0].name
	if len(files.names) > 0 {
		name = files.names[0]
	}
	w.sized(func() {
		w.uint16(dwarfVersion)
		w.uint32(0)
		w.bytes(8, abbrevUnit)
		w.string(name)
		w.uint16(languageAssembler)
		w.uint32(lineTable)
		w.uint64(functions[0].start)
		w.uint32(uint32(functions[len(functions)-1].end - functions[0].start))
		for _, f := range functions {
			w.function(abbrevFunction, f.name, f.region)
			w.inlinedCalls(f, p, files)
			w.bytes(0)
		}
		w.bytes(0)
	})
}

func (w *dwarfWriter) lineTable(functions []debugFunction, p *positions, files fileTable) {
	w.sized(func() {
		w.uint16(dwarfVersion)
		w.sized(func() {
			// Instructions count in bytes, every row is a statement, and no special opcode is used.
			w.bytes(1, 1, 1, 0, 1, lineSetFile+1, 0, 1, 1, 1)
			w.bytes(0) // no directories
			for _, name := range files.names {
				w.string(name)
				w.bytes(0, 0, 0) // its directory, time and size
			}
			w.bytes(0)
		})
		for _, f := range functions {
			if len(f.rows) > 0 {
				w.lineSequence(f, p, files)
			}
		}
	})
}

func (w *dwarfWriter) lineSequence(f debugFunction, p *positions, files fileTable) {
	address, line := f.start, int64(1)
	w.bytes(0, 9, lineSetAddress)
	w.uint64(address)
	for _, row := range f.rows {
		at := &p.locations[row.Location]
		w.bytes(lineSetFile)
		w.unsigned(uint64(files.numbers[at.File]))
		w.bytes(lineAdvancePC)
		w.unsigned(uint64(row.ReturnAddress) - address)
		w.bytes(lineAdvanceLine)
		w.signed(int64(at.Line) - line)
		w.bytes(lineCopy)
		address, line = uint64(row.ReturnAddress), int64(at.Line)
	}
	w.bytes(lineAdvancePC)
	w.unsigned(f.end - address)
	w.bytes(0, 1, lineEndSequence)
}
