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

// Registers holds the general registers of interrupted code, by hardware number.
type Registers [16]value.Value

// descriptor is the immediate that follows a return address. The watermark stub's is 0.
type descriptor uint32

func descriptorAt(returnAddress uintptr) descriptor { return *memory.At[descriptor](returnAddress + 1) }

func (d descriptor) long(returnAddress uintptr) uintptr { return returnAddress + uintptr(int32(d)>>1) }

// frame is a decoded descriptor. It has the first 32 bits of the bitmap, and the address of any others.
type frame struct {
	words uintptr
	slots uint32
	more  uintptr
}

func (d descriptor) decode(returnAddress uintptr) frame {
	if d&abi.InlineBit == 0 {
		long := d.long(returnAddress)
		return frame{words: uintptr(*memory.At[uint32](long + abi.LongWords)), more: long}
	}
	if d&abi.InlineRegistersBit != 0 {
		d &= 1<<abi.InlineRegistersShift - 1
	}
	return frame{words: uintptr(d >> abi.InlineWordsShift & abi.InlineWordsMask), slots: uint32(d >> abi.InlineSlotsShift)}
}

func (d descriptor) registers(returnAddress uintptr) uint16 {
	switch {
	case d&abi.InlineBit == 0:
		return *memory.At[uint16](d.long(returnAddress) + abi.LongRegisters)
	case d&abi.InlineRegistersBit != 0:
		return uint16(d >> abi.InlineRegistersShift)
	}
	return 0
}

func (f frame) visit(base uintptr, visit func(*value.Value)) {
	visitBitmap(f.slots, base, visit)
	if f.more != 0 {
		chunks := int(*memory.At[uint16](f.more + abi.LongChunks))
		for i, bitmap := range memory.Slice[uint32](f.more+abi.LongBitmap, chunks) {
			visitBitmap(bitmap, base+uintptr(8*32*i), visit)
		}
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
		returnAddress := *memory.At[uintptr](f.SP)
		if d := descriptorAt(returnAddress); d != 0 {
			visitBitmap(uint32(d.registers(returnAddress)), memory.Address(registers), visit)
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
		descriptorAt(returnAddress).decode(returnAddress).visit(base, visit)
	}
}

// VisitRecent is VisitAll for a minor collection. It stops at the first watermark, since the frames from there on
// have not run since an earlier collection, and lays new watermarks by swapping return addresses for stub.
func (f *Fiber) VisitRecent(stub uintptr, visit func(*value.Value)) {
	f.visitHandlers(visit)
	known := len(f.Watermarks)
	for sp, untilMark := f.SP, watermarkSpacing; sp < f.High; untilMark-- {
		slot := memory.At[uintptr](sp)
		returnAddress := *slot
		if returnAddress == stub {
			break
		}
		if untilMark == 0 {
			f.Watermarks = append(f.Watermarks, returnAddress)
			*slot, untilMark = stub, watermarkSpacing
		}
		frame := descriptorAt(returnAddress).decode(returnAddress)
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
			if descriptorAt(returnAddress) == 0 {
				watermarks--
				returnAddress = f.Watermarks[watermarks]
			}
			if !yield(returnAddress, sp+8) {
				return
			}
			sp += 8 + 8*descriptorAt(returnAddress).decode(returnAddress).words
		}
	}
}

// Calls yields each frame's return address, newest first, and whether it has a handler.
func (f *Fiber) Calls() iter.Seq2[uintptr, bool] {
	return func(yield func(uintptr, bool) bool) {
		for returnAddress := range f.frames() {
			d := descriptorAt(returnAddress)
			handles := d&abi.InlineBit == 0 && *memory.At[int32](d.long(returnAddress) + abi.LongHandler) != 0
			if !yield(returnAddress, handles) {
				return
			}
		}
	}
}
