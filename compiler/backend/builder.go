package backend

import (
	"encoding/binary"

	"caravan/compiler/backend/amd64"
	"caravan/compiler/ir"
	"caravan/compiler/obj"
	"caravan/compiler/wire"
	"caravan/runtime/abi"
)

const wordAlignment = 3 // as a logarithm

// builder gathers atoms into an object file, in the order in which newBuilder numbered their symbols.
type builder struct {
	file    *obj.File
	symbols map[ir.Symbol]obj.SymbolID
	frames  map[obj.Frame]obj.FrameID
	packer  wire.Writer
	relocs  []obj.Reloc // of the value being made
}

func newBuilder(unit *ir.Unit, more []ir.Symbol) *builder {
	atoms := len(unit.Funcs) + len(unit.Data) + len(unit.Globals) + len(more)
	b := &builder{
		file: &obj.File{
			Name: unit.Name, Init: unit.Init, Mentions: unit.Mentions,
			Atoms: make([]obj.Atom, 0, atoms), Symbols: make([]ir.Symbol, 0, 2*atoms),
		},
		symbols: make(map[ir.Symbol]obj.SymbolID, 2*atoms),
		frames:  map[obj.Frame]obj.FrameID{},
	}
	for _, f := range unit.Funcs {
		b.declare(f.Name)
	}
	for _, data := range unit.Data {
		b.declare(data.Name)
	}
	for _, global := range unit.Globals {
		b.declare(global.Name)
	}
	for _, name := range more {
		b.declare(name)
	}
	return b
}

func (b *builder) declare(name ir.Symbol) obj.SymbolID {
	id := obj.SymbolID(len(b.file.Symbols))
	b.file.Symbols, b.symbols[name] = append(b.file.Symbols, name), id
	return id
}

func (b *builder) symbol(name ir.Symbol) obj.SymbolID {
	if id, ok := b.symbols[name]; ok {
		return id
	}
	return b.declare(name)
}

func (b *builder) frame(site *ir.Site) obj.FrameID {
	if site == nil {
		return 0
	}
	frame := obj.Frame{Scope: b.symbol(site.Scope), Ordinal: site.Ordinal, Caller: b.frame(site.Caller)}
	id, ok := b.frames[frame]
	if !ok {
		b.file.Frames = append(b.file.Frames, frame)
		id = obj.FrameID(len(b.file.Frames))
		b.frames[frame] = id
	}
	return id
}

func (b *builder) addCode(code amd64.Code) {
	for i := range code.Relocs {
		code.Relocs[i].Target = b.symbol(code.Symbols[code.Relocs[i].Target])
	}
	for i := range code.Lines {
		code.Lines[i].Frame = b.frame(code.Sites[code.Lines[i].Frame-1])
	}
	b.add(code.Atom, &code.Tables)
}

func (b *builder) add(atom obj.Atom, tables *obj.Tables) {
	atom.Packed = tables.Pack(&b.packer)
	b.file.Atoms = append(b.file.Atoms, atom)
}

// addValue adds an atom that was filled by appendField and its like.
func (b *builder) addValue(atom obj.Atom) {
	b.add(atom, &obj.Tables{Relocs: b.relocs})
	b.relocs = b.relocs[:0]
}

func appendWord(atom *obj.Atom, word uint64) {
	atom.Bytes = binary.LittleEndian.AppendUint64(atom.Bytes, word)
}

func (b *builder) appendAddress(atom *obj.Atom, name ir.Symbol, offset int64) {
	b.relocs = append(b.relocs, obj.Reloc{Offset: int32(len(atom.Bytes)), Target: b.symbol(name), Kind: obj.Absolute64})
	appendWord(atom, uint64(offset))
}

func (b *builder) appendField(atom *obj.Atom, field ir.VarInfo) {
	switch field.Form {
	case ir.Address:
		b.appendAddress(atom, field.Sym, 8*field.Bits)
	case ir.Number:
		appendWord(atom, uint64(field.Machine()))
	default:
		appendWord(atom, uint64(ir.IntConst(0).Machine()))
	}
}

func (b *builder) addGlobal(global *ir.Global) {
	atom := obj.Atom{Section: obj.Data, Align: wordAlignment}
	if global.Value.Form == ir.Variable {
		atom.Section = obj.Roots
	}
	b.appendField(&atom, global.Value)
	b.addValue(atom)
}

func (b *builder) addData(data *ir.Data) {
	const headerSize = 8
	atom := obj.Atom{Section: obj.Data, Align: wordAlignment, Entry: headerSize}
	atom.Bytes = make([]byte, headerSize, 8*(2+len(data.Fields)+2*len(data.Code))+len(data.Bytes))
	if data.IsRoot() {
		atom.Section = obj.Roots
	}
	tag := data.Tag
	switch data.Form {
	case ir.StringData:
		tag = abi.StringTag
		padding := 7 - len(data.Bytes)%8
		atom.Bytes = append(append(append(atom.Bytes, data.Bytes...), make([]byte, padding)...), byte(padding))
	case ir.Int32Data, ir.Int64Data, ir.NativeData:
		tag = abi.CustomTag
		appendWord(&atom, uint64([...]abi.CustomKind{abi.CustomInt32, abi.CustomInt64, abi.CustomNativeint}[data.Form-ir.Int32Data]))
	case ir.ClosureData:
		tag = abi.ClosureTag
		for i, member := range data.Code {
			if i > 0 {
				appendWord(&atom, abi.Header(2*i, abi.InfixTag))
			}
			b.appendAddress(&atom, member, -abi.GenericEntrySize)
		}
	}
	for _, field := range data.Fields {
		b.appendField(&atom, field)
	}
	binary.LittleEndian.PutUint64(atom.Bytes, abi.Header(len(atom.Bytes)/8-1, tag))
	b.addValue(atom)
}
