package abi

import (
	"encoding/binary"
	"slices"
)

// A function raises by returning with the carry flag set, and the exception in RAX. What follows a call is one of:
//
//	jc STUB           after a call of OCaml code
//	clc; jc STUB      after a call of the runtime under a handler
//	test eax, imm32   after any other call of the runtime
//
// A STUB starts with that same test, the descriptor. It has a handler if the next instruction is a jump.
const (
	ClearCarryOpcode       = 0xF8
	ShortJumpIfCarryOpcode = 0x72
	LongJumpIfCarryOpcode  = 0x0F // and then 0x82
	ShortJumpOpcode        = 0xEB
	LongJumpOpcode         = 0xE9
)

// DescriptorSize is the length of a descriptor's instruction.
const DescriptorSize = 5

// DescriptorOpcode is `test eax, imm32`, whose immediate describes the caller's frame in one of three forms:
//
//	bits 0-1  bits 2-6     bits 7-17   bits 18-31
//	01        frame words  live slots  more live slots
//	11        frame words  live slots  live registers
//	bit 0 clear: twice the signed distance from this instruction to a long descriptor
const DescriptorOpcode = 0xA9

// The layout of the immediate.
const (
	InlineBit            = 1
	InlineRegistersBit   = 2
	InlineWordsShift     = 2
	InlineWordsMask      = 31
	InlineSlotsShift     = 7
	InlineRegistersShift = 18
)

// The offsets in a long descriptor, which needs no alignment.
const (
	LongWords     = 0  // uint32
	LongResidents = 4  // uint32
	LongRegisters = 8  // uint16
	LongChunks    = 10 // uint16: how many uint32s the bitmap has
	LongBitmap    = 12
)

// Frame describes a stack frame at one return address. Slot i is at rsp+8i once the call has returned, and the
// frame's own return address is in slot Words.
type Frame struct {
	Words int
	// Slots are the slots that hold live values, each once, in any order.
	Slots []int
	// Registers has bit r set if Register r holds a live value. Only calls to Collect and Interrupt have any.
	Registers uint16
	// Residents is how many of the frame's last slots hold values, beside Slots.
	Residents int
}

// Inline returns the immediate that describes f by itself, if there is one.
func (f Frame) Inline() (immediate uint32, ok bool) {
	if f.Residents != 0 || f.Words > InlineWordsMask {
		return 0, false
	}
	immediate = InlineBit | uint32(f.Words)<<InlineWordsShift
	room := 32 - InlineSlotsShift
	if f.Registers != 0 {
		immediate |= InlineRegistersBit | uint32(f.Registers)<<InlineRegistersShift
		room = InlineRegistersShift - InlineSlotsShift
	}
	for _, slot := range f.Slots {
		if slot >= room {
			return 0, false
		}
		immediate |= 1 << (InlineSlotsShift + slot)
	}
	return immediate, true
}

// AppendLong appends f's long descriptor.
func (f Frame) AppendLong(text []byte) []byte {
	chunks := 0
	if len(f.Slots) > 0 {
		chunks = slices.Max(f.Slots)/32 + 1
	}
	text = binary.LittleEndian.AppendUint32(text, uint32(f.Words))
	text = binary.LittleEndian.AppendUint32(text, uint32(f.Residents))
	text = binary.LittleEndian.AppendUint16(text, f.Registers)
	text = binary.LittleEndian.AppendUint16(text, uint16(chunks))
	bitmap := len(text)
	text = append(text, make([]byte, 4*chunks)...)
	for _, slot := range f.Slots {
		text[bitmap+slot/8] |= 1 << (slot % 8)
	}
	return text
}

// LongImmediate returns the immediate for a long descriptor that lies distance bytes after its instruction.
func LongImmediate(distance int) uint32 { return uint32(distance << 1) }
