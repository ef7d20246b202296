package obj

import (
	"encoding/binary"
	"fmt"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

// String returns the file for people to read, with its code disassembled.
func (f *File) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "unit %s\ninit %s\nmentions %s\nafter %s\ncvi %x\ncvx %x\n",
		f.Name, f.Init, f.Mentions, f.After, f.CVI, f.CVX)
	for _, assumed := range f.Assumed {
		fmt.Fprintf(&out, "assumes %s cvi %x cvx %x\n", assumed.Unit, assumed.CVI, assumed.CVX)
	}
	for i := range f.Atoms {
		out.WriteString("\n" + f.AtomString(i))
	}
	return out.String()
}

// AtomString returns the index'th atom for people to read.
func (f *File) AtomString(index int) string {
	atom := &f.Atoms[index]
	p := atomPrinter{file: f, atom: atom, relocs: map[int]Reloc{}, frames: map[int]FrameID{}}
	tables, err := new(Unpacker).Unpack(f, atom)
	if err != nil {
		return fmt.Sprintf("%s: %v\n", f.Symbols[index], err)
	}
	for _, reloc := range tables.Relocs {
		p.relocs[int(reloc.Offset)] = reloc
	}
	for _, line := range tables.Lines {
		p.frames[int(line.Offset)] = line.Frame
	}
	fmt.Fprintf(&p.out, "%s %s\n", [...]string{"func", "data", "root"}[atom.Section], f.Symbols[index])
	offset := 0
	if atom.Section == Text {
		offset = p.code()
	}
	p.words(offset)
	return p.out.String()
}

type atomPrinter struct {
	file   *File
	atom   *Atom
	relocs map[int]Reloc
	frames map[int]FrameID
	out    strings.Builder
}

// code prints a function's instructions and returns the offset of the tables that follow them.
func (p *atomPrinter) code() int {
	offset, end := 0, int(p.atom.CodeSize)
	for offset < end {
		inst, err := x86asm.Decode(p.atom.Bytes[offset:end], 64)
		if err != nil {
			break
		}
		text := x86asm.IntelSyntax(inst, uint64(offset), nil)
		if target, ok := inst.Args[0].(x86asm.Rel); ok {
			mnemonic, _, _ := strings.Cut(text, " ")
			text = fmt.Sprintf("%s %x", mnemonic, offset+inst.Len+int(target))
			if _, external := p.relocs[offset+inst.Len-4]; external && inst.Len > 4 {
				text = mnemonic
			}
		}
		p.line(offset, inst.Len, strings.ReplaceAll(text, "qword ptr ", ""))
		offset += inst.Len
	}
	return offset
}

func (p *atomPrinter) words(offset int) {
	for size := 0; offset < len(p.atom.Bytes); offset += size {
		var word [8]byte
		size = copy(word[:8-offset%8], p.atom.Bytes[offset:])
		text := fmt.Sprintf("%0*x", 2*size, binary.LittleEndian.Uint64(word[:]))
		if printable := strings.TrimRight(string(word[:size]), "\x00\x01\x02\x03\x04\x05\x06\x07"); isText(printable) {
			text += fmt.Sprintf(" %q", printable)
		}
		p.line(offset, size, text)
	}
}

func isText(s string) bool {
	return len(s) > 1 && !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' })
}

func (p *atomPrinter) line(offset, size int, text string) {
	fmt.Fprintf(&p.out, "%6x  %s", offset, text)
	for at := offset; at < offset+size; at++ {
		if reloc, ok := p.relocs[at]; ok {
			fmt.Fprintf(&p.out, " <%s>", p.file.Symbols[reloc.Target])
		}
	}
	separator := "  ; "
	for id := p.frames[offset+size]; id != 0; id = p.file.Frames[id-1].Caller {
		frame := p.file.Frames[id-1]
		fmt.Fprintf(&p.out, "%s%s#%d", separator, p.file.Symbols[frame.Scope], frame.Ordinal)
		separator = " in "
	}
	p.out.WriteByte('\n')
}
