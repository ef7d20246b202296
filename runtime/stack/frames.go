package stack

import (
	"iter"
	"math/bits"
	"slices"

	"caravan/runtime/abi"
	"caravan/runtime/memory"
	"caravan/runtime/value"
)

// watermarkSpacing is how many frames lie between two watermarks, and so the most that are scanned in vain.
const watermarkSpacing = 48

// WatermarkStub is the address of the code that returns to a fiber's newest watermark.
var WatermarkStub uintptr

// Registers holds the general registers of interrupted code, by hardware number.
type Registers [16]value.Value

// descriptor is the address of the instruction that describes a frame.
type descriptor uintptr

// descriptorAt follows the code at a return address, as package abi lays it out.
func descriptorAt(returnAddress uintptr) descriptor {
	if *memory.At[uint8](returnAddress) == abi.ClearCarryOpcode {
		returnAddress++
	}
	switch *memory.At[uint8](returnAddress) {
	case abi.ShortJumpIfCarryOpcode:
		returnAddress += 2 + uintptr(*memory.At[int8](returnAddress + 1))
	case abi.LongJumpIfCarryOpcode:
		returnAddress += 6 + uintptr(*memory.At[int32](returnAddress + 2))
	}
	return descriptor(returnAddress)
}

func (d descriptor) immediate() uint32 { return *memory.At[uint32](uintptr(d) + 1) }

func (d descriptor) long() uintptr { return uintptr(d) + uintptr(int32(d.immediate())>>1) }

func hasHandler(returnAddress uintptr) bool {
	stub := uintptr(descriptorAt(returnAddress))
	next := *memory.At[uint8](stub + abi.DescriptorSize)
	return stub != returnAddress && (next == abi.ShortJumpOpcode || next == abi.LongJumpOpcode)
}

// frame is a decoded descriptor. It has a bitmap of slots, or the address of a long descriptor.
type frame struct {
	words uintptr
	slots uint32
	long  uintptr
}

func (d descriptor) decode() frame {
	bits := d.immediate()
	if bits&abi.InlineBit == 0 {
		return frame{words: uintptr(*memory.At[uint32](d.long() + abi.LongWords)), long: d.long()}
	}
	if bits&abi.InlineRegistersBit != 0 {
		bits &= 1<<abi.InlineRegistersShift - 1
	}
	return frame{words: uintptr(bits >> abi.InlineWordsShift & abi.InlineWordsMask), slots: bits >> abi.InlineSlotsShift}
}

func (d descriptor) registers() uint16 {
	switch bits := d.immediate(); {
	case bits&abi.InlineBit == 0:
		return *memory.At[uint16](d.long() + abi.LongRegisters)
	case bits&abi.InlineRegistersBit != 0:
		return uint16(bits >> abi.InlineRegistersShift)
	}
	return 0
}

func (f frame) visit(base uintptr, visit func(*value.Value)) {
	visitBitmap(f.slots, base, visit)
	if f.long == 0 {
		return
	}
	chunks := int(*memory.At[uint16](f.long + abi.LongChunks))
	for i, bitmap := range memory.Slice[uint32](f.long+abi.LongBitmap, chunks) {
		visitBitmap(bitmap, base+uintptr(8*32*i), visit)
	}
	for slot := f.words - uintptr(*memory.At[uint32](f.long + abi.LongResidents)); slot < f.words; slot++ {
		visitBitmap(1, base+8*slot, visit)
	}
}

func visitBitmap(bitmap uint32, base uintptr, visit func(*value.Value)) {
	for ; bitmap != 0; bitmap &= bitmap - 1 {
		if slot := memory.At[value.Value](base + uintptr(8*bits.TrailingZeros32(bitmap))); slot.IsBlock() {
			visit(slot)
		}
	}
}

// VisitRegisters visits those of the registers that are live in the fiber's newest frame.
func (f *Fiber) VisitRegisters(registers *Registers, visit func(*value.Value)) {
	if f.SP < f.High {
		if returnAddress := *memory.At[uintptr](f.SP); returnAddress != WatermarkStub {
			visitBitmap(uint32(descriptorAt(returnAddress).registers()), memory.Address(registers), visit)
		}
	}
}

func (f *Fiber) visitHandlers(visit func(*value.Value)) {
	visit(&f.OnValue)
	visit(&f.OnException)
	visit(&f.OnEffect)
}

// VisitAll visits every slot of the fiber that may hold a block.
func (f *Fiber) VisitAll(visit func(*value.Value)) {
	f.visitHandlers(visit)
	for returnAddress, base := range f.frames() {
		descriptorAt(returnAddress).decode().visit(base, visit)
	}
}

// VisitRecent is VisitAll for a minor collection. It stops at the first watermark, since the frames from there on
// have not run since an earlier collection, and lays new watermarks by swapping return addresses for the stub.
func (f *Fiber) VisitRecent(visit func(*value.Value)) {
	f.visitHandlers(visit)
	known := len(f.Watermarks)
	for sp, untilMark := f.SP, watermarkSpacing; sp < f.High; untilMark-- {
		slot := memory.At[uintptr](sp)
		returnAddress := *slot
		if returnAddress == WatermarkStub {
			break
		}
		if untilMark == 0 {
			f.Watermarks = append(f.Watermarks, returnAddress)
			*slot, untilMark = WatermarkStub, watermarkSpacing
		}
		frame := descriptorAt(returnAddress).decode()
		frame.visit(sp+8, visit)
		sp += 8 + 8*frame.words
	}
	slices.Reverse(f.Watermarks[known:])
}

// frames yields each frame's true return address and first slot, newest first.
func (f *Fiber) frames() iter.Seq2[uintptr, uintptr] {
	return func(yield func(uintptr, uintptr) bool) {
		watermarks := len(f.Watermarks)
		for sp := f.SP; sp < f.High; {
			returnAddress := *memory.At[uintptr](sp)
			if returnAddress == WatermarkStub {
				watermarks--
				returnAddress = f.Watermarks[watermarks]
			}
			if !yield(returnAddress, sp+8) {
				return
			}
			sp += 8 + 8*descriptorAt(returnAddress).decode().words
		}
	}
}

// Calls yields each frame's return address, newest first, and whether it has a handler.
func (f *Fiber) Calls() iter.Seq2[uintptr, bool] {
	return func(yield func(uintptr, bool) bool) {
		for returnAddress := range f.frames() {
			if !yield(returnAddress, hasHandler(returnAddress)) {
				return
			}
		}
	}
}
