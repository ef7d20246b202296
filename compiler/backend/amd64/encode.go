package amd64

import (
	"encoding/binary"
	"math"

	"caravan/compiler/backend/mir"
	"caravan/compiler/obj"
)

// opcode is an instruction's prefix, escape and opcode byte, with what it says of its operands' size.
type opcode uint32

const (
	prefix66 opcode = 0x66 << 8
	prefixF2 opcode = 0xf2 << 8
	prefixF3 opcode = 0xf3 << 8
	escape   opcode = 1 << 16 // 0F
	wide     opcode = 1 << 17 // 64-bit operands
	byteReg  opcode = 1 << 18 // the reg field names a byte register
	byteRM   opcode = 1 << 19 // the r/m field does
)

const (
	opcodeALU         = 0x03 // reg = reg op r/m, once the operation is added at bit 3
	opcodeALUImm      = 0x81
	opcodeALUImm8     = 0x83
	opcodeALUByte     = 0x80
	opcodeTest        = 0x85
	opcodeExchange    = 0x87
	opcodeStoreByte   = 0x88 | byteReg
	opcodeStore       = 0x89
	opcodeLoad        = 0x8b
	opcodeLea         = 0x8d
	opcodeShiftImm    = 0xc1
	opcodeShiftOne    = 0xd1
	opcodeShiftCL     = 0xd3
	opcodeStoreImm8   = 0xc6
	opcodeStoreImm    = 0xc7
	opcodeUnaryByte   = 0xf6 | byteRM
	opcodeUnary       = 0xf7
	opcodeIndirect    = 0xff
	opcodeMultiply    = escape | wide | 0xaf
	opcodeMultiplyImm = wide | 0x69
	opcodeMultiplyIm8 = wide | 0x6b
	opcodeBitTest     = escape | wide | 0xa3
	opcodeSet         = escape | byteRM | 0x90
	opcodeCmov        = escape | wide | 0x40
	opcodeZeroExtend8 = escape | byteRM | 0xb6

	opcodeMoveFloat    = escape | 0x28
	opcodeLoadFloat    = prefixF2 | escape | 0x10
	opcodeStoreFloat   = prefixF2 | escape | 0x11
	opcodeLoadSingle   = prefixF3 | escape | 0x10
	opcodeStoreSingle  = prefixF3 | escape | 0x11
	opcodeWiden        = prefixF3 | escape | 0x5a
	opcodeNarrow       = prefixF2 | escape | 0x5a
	opcodeSqrt         = prefixF2 | escape | 0x51
	opcodeToFloat      = prefixF2 | escape | wide | 0x2a
	opcodeToWord       = prefixF2 | escape | wide | 0x2c
	opcodeBitsToFloat  = prefix66 | escape | wide | 0x6e
	opcodeFloatToBits  = prefix66 | escape | wide | 0x7e
	opcodeCompareFloat = prefix66 | escape | 0x2e
	opcodeFloatMaskIf  = prefixF2 | escape | 0xc2

	opcodePush      = 0x50
	opcodePushImm   = 0x68
	opcodePop       = 0x58
	opcodeMoveImm   = 0xb8
	opcodeByteSwap  = escape | 0xc8
	opcodeReturn    = 0xc3
	opcodeCall      = 0xe8
	opcodeJump      = 0xe9
	opcodeJumpShort = 0xeb
	opcodeSetCarry  = 0xf9
	opcodeTrap      = 0xcc
)

// What the reg field selects under opcodeUnary and opcodeIndirect.
const (
	unaryTest      = 0
	unaryNegate    = 3
	unaryMultiply  = 5
	unaryDivide    = 6
	unaryDivSigned = 7

	indirectCall = 2
	indirectJump = 4
)

// memory is an r/m operand: the register base if direct is set, and otherwise an address.
type memory struct {
	base, index mir.Reg
	scale       uint8
	direct      bool
	reloc       obj.RelocKind // for sym
	relative    bool          // relative to the next instruction; the caller fills in the last four bytes
	disp        int32
	sym         mir.Symbol
}

func direct(r mir.Reg) memory            { return memory{base: r, index: mir.NoReg, direct: true} }
func at(base mir.Reg, disp int32) memory { return memory{base: base, index: mir.NoReg, disp: disp} }

func (m memory) is(r mir.Reg) bool   { return m.direct && m.base == r }
func (m memory) uses(r mir.Reg) bool { return m.base == r || m.index == r }

func (a *assembler) bytes(b ...byte) { a.code = append(a.code, b...) }
func (a *assembler) int32(n int32)   { a.code = binary.LittleEndian.AppendUint32(a.code, uint32(n)) }
func (a *assembler) int64(n int64)   { a.code = binary.LittleEndian.AppendUint64(a.code, uint64(n)) }

// low returns the three bits of r that go in an instruction, and high the one that goes in its REX prefix.
func low(r mir.Reg) byte { return byte(r) & 7 }

func high(r mir.Reg) byte {
	if r == mir.NoReg {
		return 0
	}
	return byte(r) >> 3 & 1
}

func (a *assembler) opcode(op opcode, rex byte) {
	if prefix := byte(op >> 8); prefix != 0 {
		a.code = append(a.code, prefix)
	}
	if op&wide != 0 {
		rex |= 8
	}
	if rex != 0 {
		a.code = append(a.code, 0x40|rex)
	}
	if op&escape != 0 {
		a.code = append(a.code, 0x0f)
	}
	a.code = append(a.code, byte(op))
}

// inOpcode encodes an instruction whose opcode byte holds its register.
func (a *assembler) inOpcode(op opcode, r mir.Reg) { a.opcode(op+opcode(low(r)), high(r)) }

// shortest returns an equivalent of m that needs fewer bytes, or takes less time.
func (m memory) shortest() memory {
	switch {
	case m.base == mir.NoReg && m.index != mir.NoReg && m.scale == 0:
		m.base, m.index = m.index, mir.NoReg
	case m.base == mir.NoReg && m.index != mir.NoReg && m.scale == 1:
		m.base, m.scale = m.index, 0
	case m.index != mir.NoReg && m.scale == 0 && low(m.base) == low(rbp):
		m.base, m.index = m.index, m.base
	}
	return m
}

// modRM encodes an instruction with a register, or an extension of its opcode, and an r/m operand.
func (a *assembler) modRM(op opcode, reg mir.Reg, m memory) {
	m = m.shortest()
	rex := high(reg)<<2 | high(m.index)<<1 | high(m.base)
	if op&byteReg != 0 && reg >= rsp || op&byteRM != 0 && m.direct && m.base >= rsp {
		rex |= 0x40
	}
	a.opcode(op, rex)
	const (
		hasSIB, noBase  = 4, 5
		disp8, disp32   = 0x40, 0x80
		registerOperand = 0xc0
	)
	mod := low(reg) << 3
	switch {
	case m.direct:
		a.code = append(a.code, registerOperand|mod|low(m.base))
		return
	case m.relative:
		a.code = append(a.code, mod|noBase, 0, 0, 0, 0)
		return
	case m.base == mir.NoReg:
	case m.sym != 0 || !fits8(int64(m.disp)):
		mod |= disp32
	case m.disp != 0 || low(m.base) == noBase:
		mod |= disp8
	}
	if m.index == mir.NoReg && m.base != mir.NoReg && low(m.base) != hasSIB {
		a.code = append(a.code, mod|low(m.base))
	} else {
		base, index := byte(noBase), byte(hasSIB)
		if m.base != mir.NoReg {
			base = low(m.base)
		}
		if m.index != mir.NoReg {
			index = low(m.index)
		}
		a.code = append(a.code, mod|hasSIB, m.scale<<6|index<<3|base)
	}
	switch {
	case mod&disp8 != 0:
		a.code = append(a.code, byte(m.disp))
	case m.sym != 0:
		a.relocate(m.reloc, m.sym)
		a.int32(m.disp)
	case mod&disp32 != 0 || m.base == mir.NoReg:
		a.int32(m.disp)
	}
}

// constant is an immediate: a number, plus the address of sym if there is one.
type constant struct {
	n   int64
	sym mir.Symbol
}

func (a *assembler) imm32(c constant) {
	if c.sym != 0 {
		a.relocate(obj.Absolute32, c.sym)
	}
	a.int32(int32(c.n))
}

// aluImmediate encodes m = m op c on whole words.
func (a *assembler) aluImmediate(op uint8, m memory, c constant) {
	if c.sym == 0 && fits8(c.n) {
		a.modRM(wide|opcodeALUImm8, mir.Reg(op), m)
		a.bytes(byte(c.n))
		return
	}
	a.modRM(wide|opcodeALUImm, mir.Reg(op), m)
	a.imm32(c)
}

// alu encodes r = r op m on whole words.
func (a *assembler) alu(op uint8, r mir.Reg, m memory) { a.modRM(wide|opcodeALU|opcode(op)<<3, r, m) }

func (a *assembler) shift(op uint8, r mir.Reg, count int64) {
	if count == 1 {
		a.modRM(wide|opcodeShiftOne, mir.Reg(op), direct(r))
		return
	}
	a.modRM(wide|opcodeShiftImm, mir.Reg(op), direct(r))
	a.bytes(byte(count))
}

// moveImmediate may change the flags.
func (a *assembler) moveImmediate(r mir.Reg, n int64) {
	switch {
	case n == 0:
		a.modRM(opcodeALU|aluXor<<3, r, direct(r))
	case n > 0 && n <= math.MaxUint32:
		a.inOpcode(opcodeMoveImm, r)
		a.int32(int32(n))
	case fits32(n):
		a.modRM(wide|opcodeStoreImm, 0, direct(r))
		a.int32(int32(n))
	default:
		a.inOpcode(wide|opcodeMoveImm, r)
		a.int64(n)
	}
}

// load copies a word from a register of either bank, or from memory, to r. It keeps the flags.
func (a *assembler) load(r mir.Reg, from memory) {
	switch fromFloat := from.direct && isFloat(from.base); {
	case from.is(r):
	case isFloat(r) && fromFloat:
		a.modRM(opcodeMoveFloat, r, from)
	case isFloat(r) && from.direct:
		a.modRM(opcodeBitsToFloat, r, from)
	case isFloat(r):
		a.modRM(opcodeLoadFloat, r, from)
	case fromFloat:
		a.modRM(opcodeFloatToBits, from.base, direct(r))
	default:
		a.modRM(wide|opcodeLoad, r, from)
	}
}

func (a *assembler) store(to memory, r mir.Reg) {
	if isFloat(r) {
		a.modRM(opcodeStoreFloat, r, to)
	} else {
		a.modRM(wide|opcodeStore, r, to)
	}
}

func (a *assembler) storeConstant(to memory, c constant) {
	if fits32(c.n) {
		a.modRM(wide|opcodeStoreImm, 0, to)
		a.imm32(c)
		return
	}
	a.modRM(opcodeStoreImm, 0, to)
	a.int32(int32(c.n))
	to.disp += 4
	a.modRM(opcodeStoreImm, 0, to)
	a.int32(int32(c.n >> 32))
}

// transfer encodes a call or jump to a symbol.
func (a *assembler) transfer(op byte, sym mir.Symbol) {
	a.bytes(op)
	a.relocate(obj.Relative32, sym)
	a.int32(0)
}
