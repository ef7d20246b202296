package amd64

import (
	"math/rand/v2"
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"caravan/compiler/backend/mir"
)

func decodedReg(r mir.Reg) x86asm.Reg {
	if r == mir.NoReg {
		return 0
	}
	return x86asm.RAX + x86asm.Reg(r)
}

func TestEveryAddressDecodes(t *testing.T) {
	var a assembler
	for base := mir.NoReg; base < xmm0; base++ {
		for index := mir.NoReg; index < xmm0; index++ {
			for i, disp := range []int32{0, 127, -128, 128, -1 << 31} {
				if index == rsp {
					continue
				}
				m, dst := memory{base: base, index: index, scale: uint8(i % 4), disp: disp}, (base+index+2)%xmm0
				a.reset(0)
				a.load(dst, m)
				inst, err := x86asm.Decode(a.code, 64)
				got, _ := inst.Args[1].(x86asm.Mem)
				m = m.shortest()
				if err != nil || inst.Len != len(a.code) || inst.Op != x86asm.MOV || inst.Args[0] != decodedReg(dst) ||
					got.Base != decodedReg(m.base) || got.Index != decodedReg(m.index) || int32(got.Disp) != disp ||
					m.index != mir.NoReg && got.Scale != 1<<m.scale {
					t.Fatalf("%+v: % x decodes as %v, %v", m, a.code, inst, err)
				}
			}
		}
	}
}

func TestJumpsReachTheirLabels(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	short := 0
	for range 200 {
		var a assembler
		count := 1 + random.IntN(40)
		a.reset(count)
		for l := range label(count) {
			a.mayAlign()
			if a.bind(l); random.IntN(4) == 0 {
				a.align(l)
			}
			for range random.IntN(30) {
				a.bytes(opcodeReturn)
			}
			a.jump([]condition{always, less}[random.IntN(2)], label(random.IntN(count)))
		}
		code := a.assemble(nil)
		for i, g := range a.gaps {
			if g.label == padding {
				continue
			}
			at := int(g.offset + a.growth[i])
			inst, err := x86asm.Decode(code[at:], 64)
			distance, _ := inst.Args[0].(x86asm.Rel)
			if want := int(a.offset(a.labels[g.label])); err != nil || at+inst.Len+int(distance) != want {
				t.Fatalf("%v at %#x should go to %#x (%v)", inst, at, want, err)
			}
			if inst.Len == shortJumpSize {
				short++
			}
		}
	}
	if short < 1000 {
		t.Errorf("only %d jumps are short", short)
	}
}
