package abi

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// DescriptorOpcode is `test eax, imm32`. It follows every call that the runtime can see, and its immediate describes
// the caller's frame in one of three forms:
//
//	bits 0-1  bits 2-6     bits 7-17   bits 18-31
//	01        frame words  live slots  more live slots
//	11        frame words  live slots  live registers
//	bit 0 clear: twice the signed distance from the return address to a long descriptor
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
	LongHandler   = 4  // int32: Frame.Handler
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
	// Handler is the distance from the return address to the landing pad, or 0 if there is none.
	Handler int32
}

// Inline returns the immediate that describes f by itself, if there is one.
func (f Frame) Inline() (immediate uint32, ok bool) {
	if f.Handler != 0 || f.Words > InlineWordsMask {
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

// AppendLong appends f's long descriptor. Its length does not depend on Handler, which may be patched later.
func (f Frame) AppendLong(text []byte) []byte {
	chunks := 0
	if len(f.Slots) > 0 {
		chunks = slices.Max(f.Slots)/32 + 1
	}
	text = binary.LittleEndian.AppendUint32(text, uint32(f.Words))
	text = binary.LittleEndian.AppendUint32(text, uint32(f.Handler))
	text = binary.LittleEndian.AppendUint16(text, f.Registers)
	text = binary.LittleEndian.AppendUint16(text, uint16(chunks))
	bitmap := len(text)
	text = append(text, make([]byte, 4*chunks)...)
	for _, slot := range f.Slots {
		text[bitmap+slot/8] |= 1 << (slot % 8)
	}
	return text
}

// LongImmediate returns the immediate for a long descriptor that lies distance bytes after the return address.
func LongImmediate(distance int) uint32 { return uint32(distance << 1) }

// DecodeFrame reads the descriptor at a return address, given as an offset in text.
func DecodeFrame(text []byte, returnAddress int) Frame {
	immediate := binary.LittleEndian.Uint32(text[returnAddress+1:])
	if immediate&InlineBit != 0 {
		f := Frame{Words: int(immediate >> InlineWordsShift & InlineWordsMask)}
		if immediate&InlineRegistersBit != 0 {
			f.Registers = uint16(immediate >> InlineRegistersShift)
			immediate &= 1<<InlineRegistersShift - 1
		}
		f.Slots = appendSlots(nil, immediate>>InlineSlotsShift, 0)
		return f
	}
	long := text[returnAddress+int(int32(immediate)>>1):]
	f := Frame{
		Words:     int(binary.LittleEndian.Uint32(long[LongWords:])),
		Handler:   int32(binary.LittleEndian.Uint32(long[LongHandler:])),
		Registers: binary.LittleEndian.Uint16(long[LongRegisters:]),
	}
	for chunk := range int(binary.LittleEndian.Uint16(long[LongChunks:])) {
		f.Slots = appendSlots(f.Slots, binary.LittleEndian.Uint32(long[LongBitmap+4*chunk:]), 32*chunk)
	}
	return f
}

func appendSlots(slots []int, bitmap uint32, first int) []int {
	for ; bitmap != 0; bitmap &= bitmap - 1 {
		slots = append(slots, first+bits.TrailingZeros32(bitmap))
	}
	return slots
}
