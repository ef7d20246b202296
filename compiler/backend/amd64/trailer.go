package amd64

import (
	"encoding/binary"
	"slices"

	"caravan/compiler/backend/mir"
	"caravan/compiler/obj"
)

// trailer collects what follows a function's code, and the tables about that code that go in the object file.
type trailer struct {
	self   mir.Symbol
	tables []int32
	// depth is how many bytes lie between the stack pointer and the return address, at the end of the code so far.
	depth int32

	// Each use is marked at the end of the four bytes that refer to it.
	constantUses  []constantUse
	tableUses     []tableUse
	selfUses      []mark // of the address of that very mark
	lines, depths []note

	pooled map[int64]int32
	output []byte
}

type constantUse struct {
	at   mark
	bits int64
}

type tableUse struct {
	at    mark
	block mir.BlockID
	table int32
}

type note struct {
	at    mark
	value int32
}

func (t *trailer) reset(tables []int32) {
	t.tables, t.depth, t.selfUses = tables, 0, t.selfUses[:0]
	t.constantUses, t.tableUses, t.lines, t.depths = t.constantUses[:0], t.tableUses[:0], t.lines[:0], t.depths[:0]
}

func (e *emitter) noteFrame(depth int32) {
	if depth != e.depth {
		e.depth, e.depths = depth, append(e.depths, note{e.here(), depth})
	}
}

func (e *emitter) noteSite(site int32) {
	if site != 0 {
		e.lines = append(e.lines, note{e.here(), site})
	}
}

func (e *emitter) noteTable(b mir.BlockID, table int32) {
	e.tableUses = append(e.tableUses, tableUse{e.here(), b, table})
}

// fromPool encodes an instruction on r and a constant in memory.
func (e *emitter) fromPool(op opcode, r mir.Reg, bits int64) {
	e.modRM(op, r, memory{base: mir.NoReg, index: mir.NoReg, relative: true})
	e.constantUses = append(e.constantUses, constantUse{e.here(), bits})
}

// addBefore adds n to the four bytes that end at offset.
func addBefore(code []byte, offset, n int32) {
	binary.LittleEndian.PutUint32(code[offset-4:], binary.LittleEndian.Uint32(code[offset-4:])+uint32(n))
}

// finish assembles the code and appends its trailer.
func (e *emitter) finish() Code {
	code := Code{Atom: obj.Atom{Section: obj.Text, Align: functionAlignment, Entry: e.entry}, Symbols: slices.Clone(e.symbols)}
	e.output = e.assemble(e.output[:0])
	code.Relocs = make([]obj.Reloc, len(e.relocs))
	for i, reloc := range e.relocs {
		code.Relocs[i] = obj.Reloc{Offset: e.offset(reloc.at), Target: obj.SymbolID(reloc.sym - 1), Kind: reloc.kind}
	}
	code.Lines = make([]obj.Line, len(e.lines))
	for i, line := range e.lines {
		code.Lines[i] = obj.Line{Offset: e.offset(line.at), Frame: obj.FrameID(line.value)}
	}
	code.Stack = make([]obj.StackChange, len(e.depths))
	for i, depth := range e.depths {
		code.Stack[i] = obj.StackChange{Offset: e.offset(depth.at), Size: depth.value}
	}
	code.CodeSize = int32(len(e.output))
	for _, use := range e.selfUses {
		addBefore(e.output, e.offset(use), e.offset(use)-e.entry)
	}

	if len(e.constantUses)+len(e.tableUses) > 0 {
		for len(e.output)%8 != 0 {
			e.output = append(e.output, opcodeTrap)
		}
		e.appendConstants()
		e.appendTables(&code)
	}
	e.appendLongDescriptors()
	code.Bytes = slices.Clone(e.output)
	return code
}

func (e *emitter) appendConstants() {
	if e.pooled == nil {
		e.pooled = map[int64]int32{}
	}
	for _, use := range e.constantUses {
		if _, ok := e.pooled[use.bits]; !ok {
			e.pooled[use.bits] = int32(len(e.output))
			e.output = binary.LittleEndian.AppendUint64(e.output, uint64(use.bits))
		}
		addBefore(e.output, e.offset(use.at), e.pooled[use.bits]-e.offset(use.at))
	}
	for _, use := range e.constantUses {
		delete(e.pooled, use.bits)
	}
}

func (e *emitter) appendTables(code *Code) {
	starts := map[mir.BlockID]int32{}
	for _, use := range e.tableUses {
		start, isCopy := starts[use.block]
		if !isCopy {
			start = int32(len(e.output))
			starts[use.block] = start
		}
		if addBefore(e.output, e.offset(use.at), start-e.entry); isCopy {
			continue
		}
		for _, index := range e.tables[use.table+1:][:e.tables[use.table]] {
			target := e.offset(e.labels[e.successor(use.block, int(index))])
			code.Relocs = append(code.Relocs, obj.Reloc{Offset: int32(len(e.output)), Target: obj.SymbolID(e.self - 1), Kind: obj.Absolute64})
			e.output = binary.LittleEndian.AppendUint64(e.output, uint64(target-e.entry))
		}
	}
}
