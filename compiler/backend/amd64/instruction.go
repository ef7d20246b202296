package amd64

import (
	"math"

	"caravan/compiler/backend/mir"
	"caravan/compiler/ir"
	"caravan/compiler/obj"
	"caravan/runtime/abi"
)

// source returns the last operand of in, which is not an immediate alone.
func (e *emitter) source(in *mir.Instr) memory {
	locs := e.f.LocsOf(in)
	if in.Mode&modeMemory == 0 {
		return e.memoryOf(locs[len(locs)-1])
	}
	m := memory{base: mir.NoReg, index: mir.NoReg, scale: in.Scale, disp: in.Disp}
	if in.Mode&modeSymbol == 0 {
		m.sym = in.Sym
	}
	if in.Mode&(modeBase|modeIndex) == 0 && in.Op != opLea {
		m.reloc = obj.Load32
	}
	if in.Mode&modeIndex != 0 {
		m.index, locs = locs[len(locs)-1].Reg(), locs[:len(locs)-1]
	}
	switch {
	case in.Mode&modeBase != 0:
		m.base = locs[len(locs)-1].Reg()
	case in.Mode&modeHeap != 0:
		m.base = heapReg
	case in.Mode&modeDomain != 0:
		m.base = domainReg
	}
	return m
}

func immediateOf(in *mir.Instr) constant {
	if in.Mode&modeSymbol != 0 {
		return constant{in.Imm, in.Sym}
	}
	return constant{n: in.Imm}
}

func isImmediate(in *mir.Instr) bool { return in.Mode&modeImmediate != 0 }

// withSource encodes an instruction on r and the source of in, which may be in the pool.
func (e *emitter) withSource(op opcode, r mir.Reg, in *mir.Instr) {
	if in.Mode&modePool != 0 {
		e.fromPool(op, r, in.Imm)
	} else {
		e.modRM(op, r, e.source(in))
	}
}

// binary encodes dst = left op source with a two-address instruction.
func (e *emitter) binary(op opcode, in *mir.Instr, dst, left mir.Reg) {
	if dst != left && in.Flags&mir.Commutes != 0 && e.source(in).is(dst) {
		e.modRM(op, dst, direct(left))
		return
	}
	e.load(dst, direct(left))
	e.withSource(op, dst, in)
}

func (e *emitter) emitInstr(in *mir.Instr) {
	locs := e.f.LocsOf(in)
	first, second := mir.NoReg, mir.NoReg
	if len(locs) > 0 {
		first = locs[0].Reg()
	}
	if len(locs) > 1 {
		second = locs[1].Reg()
	}
	switch in.Op {
	case opMove:
		if isImmediate(in) {
			e.setConstant(direct(first), immediateOf(in))
		} else {
			e.load(first, e.source(in))
		}
	case opLea:
		e.lea(first, e.source(in))
	case opLoad, opExtend:
		e.extend(ir.Access(in.Variant), first, e.source(in))
	case opStore:
		e.storeOperand(in, ir.Access(in.Variant))
	case opUpdate:
		e.aluImmediate(in.Variant, e.target(in), immediateOf(in))
	case opBarrier:
		e.barrier(in)
	case opSet:
		e.test(in, locs[1:])
		e.modRM(opcodeSet+opcode(in.Cond), 0, direct(first))
		e.modRM(opcodeZeroExtend8, first, direct(first))
	case opSelect:
		e.test(in, locs[3:])
		cond, yes, no := condition(in.Cond), second, locs[2].Reg()
		if first == yes {
			cond, yes, no = cond.negated(), no, yes
		}
		e.load(first, direct(no))
		e.modRM(opcodeCmov+opcode(cond), first, direct(yes))
	case opReserve:
		e.reserve(in)
	case opTrace:
		e.compareFlag(abi.BacktraceOffset)
		e.bind(e.branchToSlowPath(notEqual, slowPath{kind: slowTrace, in: in}))
	case opFloatALU, opFloatMask, opSqrt, opToFloat, opToWord:
		e.floatArithmetic(in, first, second)
	default:
		e.arithmetic(in, first, second)
	}
}

// lea prefers an addition in place, which is shorter and runs on more ports.
func (e *emitter) lea(dst mir.Reg, m memory) {
	switch m = m.shortest(); {
	case m.sym != 0 || m.scale != 0 || !m.uses(dst) || m.index != mir.NoReg && m.disp != 0:
		e.modRM(wide|opcodeLea, dst, m)
	case m.index == mir.NoReg:
		e.aluImmediate(aluAdd, direct(dst), constant{n: int64(m.disp)})
	default:
		e.alu(aluAdd, dst, direct(m.base+m.index-dst))
	}
}

func (e *emitter) extend(access ir.Access, dst mir.Reg, from memory) {
	switch access {
	case ir.Int64, ir.Float64:
		e.load(dst, from)
	case ir.Float32:
		e.modRM(opcodeLoadSingle, dst, from)
		e.modRM(opcodeWiden, dst, direct(dst))
	default:
		e.modRM([...]opcode{
			ir.Uint8: opcodeZeroExtend8, ir.Int8: escape | wide | 0xbe, ir.Uint16: escape | 0xb7,
			ir.Int16: escape | wide | 0xbf, ir.Int32: wide | 0x63, accessUint32: opcodeLoad,
		}[access], dst, from)
	}
}

// target returns the memory that in stores to.
func (e *emitter) target(in *mir.Instr) memory {
	to := e.source(in)
	if in.Cond == weakStore {
		to.reloc = obj.Store32
	}
	return to
}

func (e *emitter) storeOperand(in *mir.Instr, access ir.Access) {
	to := e.target(in)
	size := [...]opcode{2: prefix66, 8: wide}[access.Size()]
	if isImmediate(in) {
		switch access.Size() {
		case 1:
			e.modRM(opcodeStoreImm8, 0, to)
			e.bytes(byte(in.Imm))
		case 2:
			e.modRM(size|opcodeStoreImm, 0, to)
			e.bytes(byte(in.Imm), byte(in.Imm>>8))
		default:
			e.modRM(size|opcodeStoreImm, 0, to)
			e.imm32(immediateOf(in))
		}
		return
	}
	switch r := e.f.LocsOf(in)[0].Reg(); access {
	case ir.Uint8, ir.Int8:
		e.modRM(opcodeStoreByte, r, to)
	case ir.Float32:
		e.load(floatScratch, direct(r))
		e.modRM(opcodeNarrow, floatScratch, direct(floatScratch))
		e.modRM(opcodeStoreSingle, floatScratch, to)
	case ir.Float64:
		e.store(to, r)
	default:
		e.modRM(size|opcodeStore, r, to)
	}
}

func (e *emitter) arithmetic(in *mir.Instr, dst, left mir.Reg) {
	switch in.Op {
	case opALU:
		if isImmediate(in) {
			e.load(dst, direct(left))
			e.aluImmediate(in.Variant, direct(dst), immediateOf(in))
		} else {
			e.binary(wide|opcodeALU|opcode(in.Variant)<<3, in, dst, left)
		}
	case opMultiply:
		e.binary(opcodeMultiply, in, dst, left)
	case opMultiplyBy:
		if fits8(in.Imm) {
			e.modRM(opcodeMultiplyIm8, dst, e.source(in))
			e.bytes(byte(in.Imm))
		} else {
			e.modRM(opcodeMultiplyImm, dst, e.source(in))
			e.int32(int32(in.Imm))
		}
	case opMultiplyHi:
		e.modRM(wide|opcodeUnary, unaryMultiply, e.source(in))
	case opDivide:
		e.divide(e.source(in), in.Cond != 0)
	case opNegate:
		e.load(dst, direct(left))
		e.modRM(wide|opcodeUnary, unaryNegate, direct(dst))
	case opShift:
		e.load(dst, direct(left))
		if isImmediate(in) {
			e.shift(in.Variant, dst, in.Imm)
		} else {
			e.modRM(wide|opcodeShiftCL, mir.Reg(in.Variant), direct(dst))
		}
	case opRotate32:
		e.load(dst, direct(left))
		e.modRM(opcodeShiftImm, shiftRotate, direct(dst))
		e.bytes(byte(in.Imm))
	case opByteSwap:
		e.load(dst, direct(left))
		if in.Imm == 64 {
			e.inOpcode(wide|opcodeByteSwap, dst)
		} else {
			e.inOpcode(opcodeByteSwap, dst)
		}
		if in.Imm == 16 {
			e.shift(shiftLogical, dst, 16)
		}
	}
}

// divide leaves the quotient of RAX in RAX and the remainder in RDX. Many processors divide 32-bit numbers several
// times as fast, so it tries that first.
func (e *emitter) divide(divisor memory, mayOverflow bool) {
	long, done := e.newLabel(), e.newLabel()
	e.load(rdx, direct(rax))
	e.alu(aluOr, rdx, divisor)
	e.shift(shiftLogical, rdx, 32)
	e.jump(notEqual, long)
	e.modRM(opcodeUnary, unaryDivide, divisor)
	e.bind(done)
	e.slowPaths = append(e.slowPaths, slowPath{kind: slowDivide, start: long, back: done, depth: e.depth, operand: divisor, mayOverflow: mayOverflow})
}

func (e *emitter) floatArithmetic(in *mir.Instr, dst, left mir.Reg) {
	switch in.Op {
	case opFloatALU:
		e.binary(prefixF2|escape|opcode(in.Variant), in, dst, left)
	case opFloatMask:
		e.fromPool(opcodeLoadFloat, floatScratch, in.Imm)
		e.load(dst, direct(left))
		e.modRM(escape|opcode(in.Variant), dst, direct(floatScratch))
	case opSqrt:
		e.load(dst, direct(left))
		e.modRM(opcodeSqrt, dst, direct(dst))
	case opToFloat:
		// The conversion keeps the register's upper half, and so would wait for whatever last wrote it.
		e.setConstant(direct(dst), constant{})
		e.modRM(opcodeToFloat, dst, direct(left))
	case opToWord:
		e.modRM(opcodeToWord, dst, direct(left))
	}
}

// test sets the flags for in, given the locations of the test's own operands.
func (e *emitter) test(in *mir.Instr, locs []mir.Loc) {
	switch in.Variant {
	case testCompare:
		left := locs[0].Reg()
		switch c := immediateOf(in); {
		case !isImmediate(in):
			e.alu(aluCmp, left, e.source(in))
		case c == constant{}:
			e.modRM(wide|opcodeTest, left, direct(left))
		default:
			e.aluImmediate(aluCmp, direct(left), c)
		}
	case testMemory:
		e.aluImmediate(aluCmp, e.source(in), immediateOf(in))
	case testByte:
		e.modRM(opcodeALUByte, aluCmp, e.source(in))
		e.bytes(byte(in.Imm))
	case testMask:
		if in.Imm >= 0 && in.Imm <= math.MaxUint8 {
			e.modRM(opcodeUnaryByte, unaryTest, e.source(in))
			e.bytes(byte(in.Imm))
		} else {
			e.modRM(wide|opcodeUnary, unaryTest, e.source(in))
			e.int32(int32(in.Imm))
		}
	case testBit:
		e.modRM(opcodeBitTest, locs[1].Reg(), direct(locs[0].Reg()))
	case testFloat:
		e.withSource(opcodeCompareFloat, locs[0].Reg(), in)
	case testFloatEqual:
		// Equal numbers give a mask of ones, which is a NaN.
		e.load(floatScratch, direct(locs[0].Reg()))
		e.modRM(opcodeFloatMaskIf, floatScratch, e.source(in))
		e.bytes(0)
		e.modRM(opcodeCompareFloat, floatScratch, direct(floatScratch))
	case testInterrupt:
		e.compareWithStackLimit(rsp)
	}
}
