package amd64

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"caravan/compiler/backend/mir"
	"caravan/compiler/obj"
	"caravan/runtime/abi"
)

const noHandler label = -1

// trailer collects what follows a function's code, and the tables about that code that go in the object file.
type trailer struct {
	self   mir.Symbol
	tables []int32
	// depth is how many bytes lie between the stack pointer and the return address, at the end of the code so far.
	depth int32

	// Each use is marked at the end of the four bytes that refer to it.
	constantUses   []constantUse
	tableUses      []tableUse
	descriptorUses []descriptorUse
	descriptors    []byte
	lines, depths  []note

	slots  []int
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

type descriptorUse struct {
	at      mark
	start   int32 // in descriptors
	handler label
}

type note struct {
	at    mark
	value int32
}

func (t *trailer) reset(tables []int32) {
	t.tables, t.depth = tables, 0
	t.constantUses, t.tableUses, t.descriptorUses = t.constantUses[:0], t.tableUses[:0], t.descriptorUses[:0]
	t.descriptors, t.lines, t.depths = t.descriptors[:0], t.lines[:0], t.depths[:0]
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

// describe follows a call with what the runtime must know about it.
func (e *emitter) describe(safepoint, site int32, handler label) {
	e.noteSite(site)
	point := &e.f.Safepoints[safepoint]
	e.slots = e.slots[:0]
	for i, word := range e.f.SlotBits[point.Slots.Start:point.Slots.End] {
		for ; word != 0; word &= word - 1 {
			e.slots = append(e.slots, e.wordOf(64*i+bits.TrailingZeros64(word)))
		}
	}
	e.describeFrame(abi.Frame{Words: int(e.depth / 8), Slots: e.slots, Registers: uint16(point.Pointers)}, handler)
}

func (e *emitter) describeFrame(frame abi.Frame, handler label) {
	e.bytes(abi.DescriptorOpcode)
	if immediate, ok := frame.Inline(); ok && handler == noHandler {
		e.int32(int32(immediate))
		return
	}
	e.int32(0)
	use := descriptorUse{e.here(), int32(len(e.descriptors)), handler}
	e.descriptors = frame.AppendLong(e.descriptors)
	if n := len(e.descriptorUses); n > 0 && handler == noHandler {
		last := e.descriptorUses[n-1]
		if last.handler == noHandler && bytes.Equal(e.descriptors[last.start:use.start], e.descriptors[use.start:]) {
			e.descriptors, use.start = e.descriptors[:use.start], last.start
		}
	}
	e.descriptorUses = append(e.descriptorUses, use)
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
	code.Stack = make([]obj.StackChange, len(e.depths)+1)
	for i, depth := range e.depths {
		code.Stack[i] = obj.StackChange{Offset: e.offset(depth.at), Size: depth.value}
	}
	code.Stack[len(e.depths)].Offset = int32(len(e.output))

	if len(e.constantUses)+len(e.tableUses) > 0 {
		for len(e.output)%8 != 0 {
			e.output = append(e.output, opcodeTrap)
		}
		e.appendConstants()
		e.appendTables(&code)
	}
	e.appendDescriptors()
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
	for _, use := range e.tableUses {
		addBefore(e.output, e.offset(use.at), int32(len(e.output))-e.entry)
		for _, index := range e.tables[use.table+1:][:e.tables[use.table]] {
			target := e.offset(e.labels[e.successor(use.block, int(index))])
			code.Relocs = append(code.Relocs, obj.Reloc{Offset: int32(len(e.output)), Target: obj.SymbolID(e.self - 1), Kind: obj.Absolute64})
			e.output = binary.LittleEndian.AppendUint64(e.output, uint64(target-e.entry))
		}
	}
}

func (e *emitter) appendDescriptors() {
	start := int32(len(e.output))
	e.output = append(e.output, e.descriptors...)
	for _, use := range e.descriptorUses {
		end := e.offset(use.at)
		returnAddress := end - 5
		addBefore(e.output, end, int32(abi.LongImmediate(int(start+use.start-returnAddress))))
		if use.handler != noHandler {
			addBefore(e.output, start+use.start+abi.LongHandler+4, e.offset(e.labels[use.handler])-returnAddress)
		}
	}
}
