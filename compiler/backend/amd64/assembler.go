package amd64

import (
	"encoding/binary"

	"caravan/compiler/backend/mir"
	"caravan/compiler/obj"
)

// assembler collects a function's instructions. It leaves out jumps and padding until it knows how long they are.
type assembler struct {
	code   []byte
	gaps   []gap
	labels []mark
	relocs []pendingReloc
	// growth holds, for each gap, the bytes that the gaps before it add. It has one more entry, for the end.
	growth []int32
}

// mark is a place in the code, and how many gaps come before it.
type mark struct{ offset, gaps int32 }

type label int32

// gap is a jump or, if its label is padding, room for an alignment.
type gap struct {
	offset int32
	label  label
	cond   condition
	size   uint8
	active bool // for padding
}

const padding label = -1

type pendingReloc struct {
	at   mark
	kind obj.RelocKind
	sym  mir.Symbol
}

const (
	functionAlignment = 4 // as a logarithm
	loopAlignment     = 16
	maxLoopPadding    = 11
	jumpSize          = 5
	shortJumpSize     = 2
)

// reset starts a function with the given number of labels.
func (a *assembler) reset(labels int) {
	a.code, a.gaps, a.relocs, a.labels = a.code[:0], a.gaps[:0], a.relocs[:0], mir.Cleared(a.labels, labels)
}

func (a *assembler) here() mark { return mark{int32(len(a.code)), int32(len(a.gaps))} }

func (a *assembler) newLabel() label {
	a.labels = append(a.labels, mark{})
	return label(len(a.labels) - 1)
}

func (a *assembler) bind(l label) label {
	a.labels[l] = a.here()
	return l
}

func (a *assembler) jump(cond condition, to label) {
	a.gaps = append(a.gaps, gap{offset: int32(len(a.code)), label: to, cond: cond, size: shortJumpSize})
}

// mayAlign leaves room for an alignment, which align can ask for later.
func (a *assembler) mayAlign() {
	a.gaps = append(a.gaps, gap{offset: int32(len(a.code)), label: padding})
}

// align aligns a label that was bound just after mayAlign.
func (a *assembler) align(l label) {
	if before := a.labels[l].gaps - 1; before >= 0 && a.gaps[before].offset == a.labels[l].offset {
		a.gaps[before].active = true
	}
}

func (a *assembler) relocate(kind obj.RelocKind, sym mir.Symbol) {
	a.relocs = append(a.relocs, pendingReloc{a.here(), kind, sym})
}

// offset returns where m ends up. It is valid after relax.
func (a *assembler) offset(m mark) int32 { return m.offset + a.growth[m.gaps] }

func (g *gap) longSize() uint8 {
	if g.cond == always {
		return jumpSize
	}
	return jumpSize + 1
}

// relax sizes the gaps. Jumps start short and grow; if that is slow to settle, all of them grow at once.
func (a *assembler) relax() {
	const maxRounds = 12
	a.growth = mir.Cleared(a.growth, len(a.gaps)+1)
	for round, grew := 0, true; grew; round++ {
		for i := range a.gaps {
			g := &a.gaps[i]
			if g.label == padding && g.active {
				if g.size = uint8(-(g.offset + a.growth[i]) & (loopAlignment - 1)); g.size > maxLoopPadding {
					g.size = 0
				}
			}
			a.growth[i+1] = a.growth[i] + int32(g.size)
		}
		grew = false
		for i := range a.gaps {
			if g := &a.gaps[i]; g.label != padding && g.size == shortJumpSize && (round == maxRounds || !fits8(int64(a.reach(i)))) {
				g.size, grew = g.longSize(), true
			}
		}
	}
}

// reach returns the displacement of the index'th gap, a jump.
func (a *assembler) reach(index int) int32 {
	g := &a.gaps[index]
	return a.offset(a.labels[g.label]) - g.offset - a.growth[index+1]
}

// nops holds the recommended instructions that do nothing, by length.
var nops = [...]string{
	"", "\x90", "\x66\x90", "\x0f\x1f\x00", "\x0f\x1f\x40\x00", "\x0f\x1f\x44\x00\x00", "\x66\x0f\x1f\x44\x00\x00",
	"\x0f\x1f\x80\x00\x00\x00\x00", "\x0f\x1f\x84\x00\x00\x00\x00\x00", "\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
	"\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00", "\x66\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00",
}

// assemble appends the code, with its gaps filled, to out.
func (a *assembler) assemble(out []byte) []byte {
	a.relax()
	done := int32(0)
	for i, g := range a.gaps {
		out, done = append(out, a.code[done:g.offset]...), g.offset
		switch {
		case g.label == padding:
			out = append(out, nops[g.size]...)
		case g.size == shortJumpSize && g.cond == always:
			out = append(out, opcodeJumpShort, byte(a.reach(i)))
		case g.size == shortJumpSize:
			out = append(out, 0x70|byte(g.cond), byte(a.reach(i)))
		case g.cond == always:
			out = binary.LittleEndian.AppendUint32(append(out, opcodeJump), uint32(a.reach(i)))
		default:
			out = binary.LittleEndian.AppendUint32(append(out, 0x0f, 0x80|byte(g.cond)), uint32(a.reach(i)))
		}
	}
	return append(out, a.code[done:]...)
}
