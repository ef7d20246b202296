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

// hasHandler is for the descriptor that was found from returnAddress.
func (d descriptor) hasHandler(returnAddress uintptr) bool {
	next := *memory.At[uint8](uintptr(d) + abi.DescriptorSize)
	return uintptr(d) != returnAddress && (next == abi.ShortJumpOpcode || next == abi.LongJumpOpcode)
}

func (d descriptor) words() uintptr {
	if bits := d.immediate(); bits&abi.InlineBit != 0 {
		return uintptr(bits >> abi.InlineWordsShift & abi.InlineWordsMask)
	}
	return uintptr(*memory.At[uint32](d.long() + abi.LongWords))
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

// visit visits the live slots of a frame that starts at base.
func (d descriptor) visit(base uintptr, visit func(*value.Value)) {
	if bits := d.immediate(); bits&abi.InlineBit != 0 {
		if bits&abi.InlineRegistersBit != 0 {
			bits &= 1<<abi.InlineRegistersShift - 1
		}
		visitBitmap(bits>>abi.InlineSlotsShift, base, visit)
		return
	}
	long, words := d.long(), d.words()
	for i, bitmap := range memory.Slice[uint32](long+abi.LongBitmap, int(*memory.At[uint16](long + abi.LongChunks))) {
		visitBitmap(bitmap, base+uintptr(8*32*i), visit)
	}
	for slot := words - uintptr(*memory.At[uint32](long + abi.LongResidents)); slot < words; slot++ {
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
	for call := range f.Calls() {
		call.descriptor.visit(call.base, visit)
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
		frame := descriptorAt(returnAddress)
		frame.visit(sp+8, visit)
		sp += 8 + 8*frame.words()
	}
	slices.Reverse(f.Watermarks[known:])
}

// Call is a frame that is waiting for a call to return.
type Call struct {
	ReturnAddress uintptr
	descriptor    descriptor
	base          uintptr
}

// HasHandler reports whether the frame would handle an exception.
func (c Call) HasHandler() bool { return c.descriptor.hasHandler(c.ReturnAddress) }

// Calls yields the fiber's frames, newest first.
func (f *Fiber) Calls() iter.Seq[Call] {
	return func(yield func(Call) bool) {
		watermarks := len(f.Watermarks)
		var call Call
		for sp := f.SP; sp < f.High; sp += 8 + 8*call.descriptor.words() {
			returnAddress := *memory.At[uintptr](sp)
			if returnAddress == WatermarkStub {
				watermarks--
				returnAddress = f.Watermarks[watermarks]
			}
			// In a recursion, this saves waiting for the code to be read.
			if returnAddress != call.ReturnAddress {
				call.ReturnAddress, call.descriptor = returnAddress, descriptorAt(returnAddress)
			}
			if call.base = sp + 8; !yield(call) {
				return
			}
		}
	}
}
