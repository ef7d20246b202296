package amd64

import (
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

	described map[string]int32 // the starts of descriptors that can be shared
	key       []byte
	slots     []int
	pooled    map[int64]int32
	output    []byte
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
	if t.described == nil || len(t.described) > 0 {
		t.described = map[string]int32{}
	}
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
	f, point := e.f, &e.f.Safepoints[safepoint]
	slots := f.SlotBits[point.Slots.Start:point.Slots.End]
	// In a large frame, look for the descriptor before paying to list its slots.
	key := e.key[:0]
	if e.depth/8 > abi.InlineWordsMask && handler == noHandler {
		key = binary.LittleEndian.AppendUint32(key, uint32(point.Pointers))
		for _, word := range slots {
			key = binary.LittleEndian.AppendUint64(key, word)
		}
		e.key = key
		if start, ok := e.described[string(key)]; ok {
			e.referTo(start, noHandler)
			return
		}
		e.described[string(key)] = int32(len(e.descriptors))
	}

	e.slots = e.slots[:0]
	for slot := range f.ResidentPointers {
		e.slots = append(e.slots, e.wordOf(slot))
	}
	for i, word := range slots {
		for ; word != 0; word &= word - 1 {
			e.slots = append(e.slots, e.wordOf(f.Residents+64*i+bits.TrailingZeros64(word)))
		}
	}
	e.describeFrame(abi.Frame{Words: int(e.depth / 8), Slots: e.slots, Registers: uint16(point.Pointers)}, handler)
}

func (e *emitter) describeFrame(frame abi.Frame, handler label) {
	if immediate, ok := frame.Inline(); ok && handler == noHandler {
		e.bytes(abi.DescriptorOpcode)
		e.int32(int32(immediate))
		return
	}
	e.referTo(int32(len(e.descriptors)), handler)
	e.descriptors = frame.AppendLong(e.descriptors)
}

// referTo encodes a reference to the long descriptor at start.
func (e *emitter) referTo(start int32, handler label) {
	e.bytes(abi.DescriptorOpcode, 0, 0, 0, 0)
	e.descriptorUses = append(e.descriptorUses, descriptorUse{e.here(), start, handler})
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
