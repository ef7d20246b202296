package link

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"caravan/compiler/backend/amd64"
	"caravan/compiler/obj"
)

const (
	pageSize    = 4096
	newSegments = 3
	symbolSize  = elf.Sym64Size
)

// sectionKind describes one of the segments that the linker adds, each of which is one section.
type sectionKind struct {
	name    string
	flags   elf.SectionFlag
	permits elf.ProgFlag
}

var (
	textSection   = sectionKind{".caravan.text", elf.SHF_ALLOC | elf.SHF_EXECINSTR, elf.PF_R | elf.PF_X}
	dataSection   = sectionKind{".caravan.data", elf.SHF_ALLOC | elf.SHF_WRITE, elf.PF_R | elf.PF_W}
	tablesSection = sectionKind{".caravan.tables", elf.SHF_ALLOC, elf.PF_R}
)

// executable is an ELF file under construction. It starts as the part of the runtime's that is loaded into memory.
type executable struct {
	// runtime is the loaded part of runtimeFile.
	runtime, runtimeFile []byte
	header               elf.Header64
	segments             []elf.Prog64
	sections             []elf.Section64
	names                []byte // of the sections
	// freeAddress is past all of the runtime's memory.
	freeAddress uint64
	textIndex   uint16
	buildID     region // of the file
	// The runtime's own symbols, if it has any.
	symbols, symbolNames []byte
	firstGlobal          uint32

	contents []byte
}

func newExecutable(runtime []byte) (*executable, error) {
	file, err := elf.NewFile(bytes.NewReader(runtime))
	if err != nil {
		return nil, fmt.Errorf("the runtime is not an ELF executable: %w", err)
	}
	e := &executable{runtimeFile: runtime, segments: make([]elf.Prog64, len(file.Progs)), names: []byte{0}}
	if _, err := binary.Decode(runtime, binary.LittleEndian, &e.header); err != nil {
		return nil, err
	}
	if file.Machine != elf.EM_X86_64 || file.Type != elf.ET_EXEC {
		return nil, errors.New("the runtime must be a static x86-64 executable that is not position-independent")
	}
	if _, err := binary.Decode(runtime[e.header.Phoff:], binary.LittleEndian, e.segments); err != nil {
		return nil, err
	}
	loaded := uint64(0)
	for _, segment := range e.segments {
		loaded, e.freeAddress = max(loaded, segment.Off+segment.Filesz), max(e.freeAddress, segment.Vaddr+segment.Memsz)
	}
	if loaded > uint64(len(runtime)) {
		return nil, errors.New("the runtime's executable is truncated")
	}
	e.runtime = runtime[:loaded]
	return e, e.keepSections(file)
}

// keepSections carries over the runtime's loaded sections, under the numbers that its symbols know them by.
func (e *executable) keepSections(file *elf.File) error {
	headersEnd := e.header.Phoff + uint64(len(e.segments)+newSegments)*uint64(e.header.Phentsize)
	e.sections = make([]elf.Section64, max(1, len(file.Sections)))
	for i, s := range file.Sections {
		if s.Name == ".note.gnu.build-id" && s.Offset+s.Size <= uint64(len(e.runtime)) {
			e.buildID = region{s.Offset, s.Offset + s.Size}
		} else if s.Flags&elf.SHF_ALLOC != 0 {
			if s.Offset < headersEnd && s.Type != elf.SHT_NOBITS {
				return errors.New("the runtime's executable has no room for more program headers")
			}
			e.sections[i] = elf.Section64{
				Name: e.name(s.Name), Type: uint32(s.Type), Flags: uint64(s.Flags),
				Addr: s.Addr, Off: s.Offset, Size: s.Size, Addralign: s.Addralign,
			}
		}
	}
	e.symbols, e.symbolNames, e.firstGlobal = make([]byte, symbolSize), []byte{0}, 1
	if table := file.SectionByType(elf.SHT_SYMTAB); table != nil && int(table.Link) < len(file.Sections) {
		return e.keepFunctionSymbols(table, file.Sections[table.Link])
	}
	return nil
}

// keepFunctionSymbols leaves out the runtime's variables, because perf would place those that have no bytes in the file
// among the program's code.
func (e *executable) keepFunctionSymbols(table, names *elf.Section) error {
	symbols, err := table.Data()
	if err != nil {
		return err
	}
	for symbol := range slices.Chunk(symbols[:len(symbols)/symbolSize*symbolSize], symbolSize) {
		if info := symbol[unsafe.Offsetof(elf.Sym64{}.Info)]; elf.ST_TYPE(info) == elf.STT_FUNC {
			e.symbols = append(e.symbols, symbol...)
			if elf.ST_BIND(info) == elf.STB_LOCAL {
				e.firstGlobal++
			}
		}
	}
	e.symbolNames, err = names.Data()
	return err
}

func (e *executable) name(name string) uint32 {
	offset := len(e.names)
	e.names = append(append(e.names, name...), 0)
	return uint32(offset)
}

// reserve starts the file, with room for size bytes of segments and symbols. Segments must fit that room.
func (e *executable) reserve(size int) {
	size += len(e.runtime) + len(e.symbols) + len(e.symbolNames) + (newSegments+2)*pageSize
	e.contents = append(make([]byte, 0, size), e.runtime...)
	// Under the runtime's build ID, perf would take every program for the first that it saw. The note loses its
	// type and contents, and keeps its two lengths.
	if e.buildID.size() > 8 {
		clear(e.contents[e.buildID.start+8 : e.buildID.end])
	}
}

// extend returns the offset of size more zero bytes.
func (e *executable) extend(alignment, size uint64) uint64 {
	offset := alignUp(uint64(len(e.contents)), alignment)
	e.contents = slices.Grow(e.contents, int(offset+size)-len(e.contents))[:offset+size]
	return offset
}

// addSegment returns the bytes that will be loaded at addresses, for the caller to fill.
func (e *executable) addSegment(kind sectionKind, addresses region) []byte {
	size := addresses.size()
	offset := e.extend(pageSize, size)
	if kind == textSection {
		e.textIndex = uint16(len(e.sections))
	}
	e.segments = append(e.segments, elf.Prog64{
		Type: uint32(elf.PT_LOAD), Flags: uint32(kind.permits), Off: offset,
		Vaddr: addresses.start, Paddr: addresses.start, Filesz: size, Memsz: size, Align: pageSize,
	})
	e.sections = append(e.sections, elf.Section64{
		Name: e.name(kind.name), Type: uint32(elf.SHT_PROGBITS), Flags: uint64(kind.flags),
		Addr: addresses.start, Off: offset, Size: size, Addralign: pageSize,
	})
	return e.contents[offset:]
}

// addSection adds a section that is not loaded, made of the given parts.
func (e *executable) addSection(name string, kind elf.SectionType, parts ...[]byte) *elf.Section64 {
	section := elf.Section64{Name: e.name(name), Type: uint32(kind), Off: e.extend(8, 0), Addralign: 1}
	for _, part := range parts {
		e.contents = append(e.contents, part...)
	}
	section.Size = uint64(len(e.contents)) - section.Off
	e.sections = append(e.sections, section)
	return &e.sections[len(e.sections)-1]
}

// symbolTable lists functions, for profilers and debuggers.
type symbolTable struct {
	functions []function
	names     []byte
}

type function struct {
	name uint32
	region
}

func (t *symbolTable) size() int { return symbolSize*len(t.functions) + len(t.names) }

func (t *symbolTable) add(name string, start, size uint64) {
	t.functions = append(t.functions, function{uint32(len(t.names)), region{start, start + size}})
	t.names = append(append(t.names, name...), 0)
}

func (l *Linker) functionSymbols() *symbolTable {
	table := &symbolTable{}
	for _, thunk := range l.thunks {
		table.add(string(l.targets[thunk.target].name), l.targets[thunk.target].address, amd64.ThunkSize)
	}
	l.each(func(_ *unit, _ targetID, t *target) {
		if atom := t.atom; atom.Section == obj.Text {
			table.add(string(t.name), t.address-uint64(atom.Entry), uint64(atom.CodeSize))
		}
	})
	return table
}

func (e *executable) addSymbols(table *symbolTable) {
	le := binary.LittleEndian
	symbols := e.addSection(".symtab", elf.SHT_SYMTAB, e.symbols)
	for _, f := range table.functions {
		entry := le.AppendUint32(e.contents, uint32(len(e.symbolNames))+f.name)
		entry = le.AppendUint16(append(entry, elf.ST_INFO(elf.STB_GLOBAL, elf.STT_FUNC), 0), e.textIndex)
		e.contents = le.AppendUint64(le.AppendUint64(entry, f.start), f.size())
	}
	symbols.Size += uint64(symbolSize * len(table.functions))
	symbols.Link, symbols.Info, symbols.Entsize, symbols.Addralign = uint32(len(e.sections)), e.firstGlobal, symbolSize, 8
	e.addSection(".strtab", elf.SHT_STRTAB, e.symbolNames, table.names)
}

// finish adds the symbols and writes the headers.
func (e *executable) finish(table *symbolTable) ([]byte, error) {
	e.addSymbols(table)
	const namesSection = ".shstrtab"
	e.addSection(namesSection, elf.SHT_STRTAB, e.names, []byte(namesSection+"\x00"))

	header := &e.header
	header.Phnum, header.Shnum, header.Shstrndx = uint16(len(e.segments)), uint16(len(e.sections)), uint16(len(e.sections)-1)
	header.Shentsize = uint16(binary.Size(elf.Section64{}))
	header.Shoff = e.extend(8, uint64(header.Shnum)*uint64(header.Shentsize))
	for i := range e.segments {
		if segment := &e.segments[i]; elf.ProgType(segment.Type) == elf.PT_PHDR {
			segment.Filesz = uint64(header.Phnum) * uint64(header.Phentsize)
			segment.Memsz = segment.Filesz
		}
	}
	_, headerErr := binary.Encode(e.contents, binary.LittleEndian, header)
	_, segmentsErr := binary.Encode(e.contents[header.Phoff:], binary.LittleEndian, e.segments)
	_, sectionsErr := binary.Encode(e.contents[header.Shoff:], binary.LittleEndian, e.sections)
	return e.contents, errors.Join(headerErr, segmentsErr, sectionsErr)
}
