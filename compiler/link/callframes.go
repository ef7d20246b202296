package link

import (
	"bytes"
	"debug/elf"
)

// The parts of DWARF's call-frame information that are used.
const (
	frameAdvance4, frameUndefined, frameOffset                     = 0x04, 0x07, 0x80
	frameDefineCFA, frameDefineCFAOffset, frameDefineCFAExpression = 0x0c, 0x0e, 0x0f
	opLoad, opAdd, opRegister                                      = 0x06, 0x23, 0x70
	dwarfRBP, dwarfRSP, dwarfReturnAddress                         = 6, 7, 16
)

func (w *dwarfWriter) pad() { w.bytes(make([]byte, -len(w.data)&7)...) }

// commonFrame writes the state on entry to any function: the return address is on top of the stack.
func (w *dwarfWriter) commonFrame() {
	w.sized(func() {
		w.uint32(^uint32(0))
		w.bytes(3, 0, 1) // the version, no augmentation, and the unit of code
		w.signed(-8)
		w.bytes(dwarfReturnAddress, frameDefineCFA, dwarfRSP, 8, frameOffset|dwarfReturnAddress, 1)
		w.pad()
	})
}

// describeFrame writes the entry for some code, with the instructions that fill writes.
func (w *dwarfWriter) describeFrame(start, size uint64, fill func()) {
	w.sized(func() {
		w.uint32(0)
		w.uint64(start)
		w.uint64(size)
		fill()
		w.pad()
	})
}

func (w *dwarfWriter) advance(bytes int) {
	w.bytes(frameAdvance4)
	w.uint32(uint32(bytes))
}

func (w *dwarfWriter) frame(f debugFunction) {
	w.describeFrame(f.start-uint64(f.atom.Entry), uint64(f.atom.CodeSize), func() {
		offset := int32(0)
		for _, change := range f.atom.Stack {
			w.advance(int(change.Offset - offset))
			w.bytes(frameDefineCFAOffset)
			w.unsigned(uint64(change.Size) + 8)
			offset = change.Offset
		}
	})
}

// goPrologue is push rbp; mov rbp, rsp. Only a stack check, of less than goPrologueWithin bytes, comes before it.
const goPrologue, goPrologueWithin = "\x55\x48\x89\xe5", 48

// runtimeFrames lets a debugger get from a primitive, through Go's frames and the gate, back to the OCaml code that
// called it. A runtime without symbols gets no entries.
func (w *dwarfWriter) runtimeFrames(runtime []byte, savedStack [3]uint64) {
	file, err := elf.NewFile(bytes.NewReader(runtime))
	if err != nil {
		return
	}
	symbols, _ := file.Symbols()
	for _, symbol := range symbols {
		if elf.ST_TYPE(symbol.Info) != elf.STT_FUNC || symbol.Size == 0 || int(symbol.Section) >= len(file.Sections) {
			continue
		}
		w.describeFrame(symbol.Value, symbol.Size, func() {
			switch symbol.Name {
			case "caravan_gate", "caravan_preserve":
				w.savedStack(savedStack)
			case "caravan_enter":
				w.bytes(frameUndefined, dwarfReturnAddress)
			default:
				text, head := file.Sections[symbol.Section], make([]byte, min(symbol.Size, goPrologueWithin))
				_, _ = text.ReadAt(head, int64(symbol.Value-text.Addr)) // what cannot be read has no prologue
				if at := bytes.Index(head, []byte(goPrologue)); at >= 0 {
					w.advance(at + len(goPrologue))
					w.bytes(frameDefineCFA, dwarfRBP, 16, frameOffset|dwarfRBP, 2)
				}
			}
		})
	}
}

// savedStack says that the return address is on top of the stack that offsets lead to.
func (w *dwarfWriter) savedStack(offsets [3]uint64) {
	var expression dwarfWriter
	expression.bytes(opRegister+dwarfRSP, 0)
	for _, offset := range offsets {
		expression.bytes(opAdd)
		expression.unsigned(offset)
		expression.bytes(opLoad)
	}
	expression.bytes(opAdd, 8)
	w.bytes(frameDefineCFAExpression, byte(len(expression.data)))
	w.bytes(expression.data...)
}
