package amd64

import (
	"caravan/compiler/backend/mir"
	"caravan/compiler/ir"
	"caravan/runtime/abi"
)

// The general registers have their hardware numbers, and the float registers follow.
const (
	rax = mir.Reg(abi.RAX)
	rcx = mir.Reg(abi.RCX)
	rdx = mir.Reg(abi.RDX)
	rbx = mir.Reg(abi.RBX)
	rsp = mir.Reg(abi.RSP)
	rbp = mir.Reg(abi.RBP)
	rsi = mir.Reg(abi.RSI)
	rdi = mir.Reg(abi.RDI)
	r8  = mir.Reg(abi.R8)
	r9  = mir.Reg(abi.R9)
	r10 = mir.Reg(abi.R10)
	r11 = mir.Reg(abi.R11)
	r12 = mir.Reg(abi.R12)
	r13 = mir.Reg(abi.R13)

	domainReg = mir.Reg(abi.DomainRegister)
	heapReg   = mir.Reg(abi.AllocRegister)

	xmm0 mir.Reg = 16
	// cycleScratch is the allocator's, and floatScratch the emitter's.
	cycleScratch = xmm0 + 14
	floatScratch = xmm0 + 15

	allRegs = ^mir.RegSet(0)
	// generalRegs are the allocatable ones.
	generalRegs mir.RegSet = 1<<domainReg - 1 - 1<<rsp
)

func isFloat(r mir.Reg) bool { return r >= xmm0 }

// registers puts late the first argument registers, which hints want, and those that the write barrier changes.
func registers() *mir.Registers {
	target := &mir.Registers{Scratch: cycleScratch}
	target.Order[mir.IntegerBank] = []mir.Reg{rdx, rsi, rbp, r8, r9, rdi, rcx, r12, r13, rbx, rax, r10, r11}
	for r := xmm0; r < cycleScratch; r++ {
		target.Order[mir.FloatBank] = append(target.Order[mir.FloatBank], r)
	}
	return target
}

// The operations. A "source" is a last operand that Mode makes a register, an immediate or memory.
const (
	opMove       = mir.FirstTargetOp + iota // result = source
	opLea                                   // result = address
	opLoad                                  // result = the ir.Access in Variant, from memory
	opStore                                 // stores a register or immediate as the ir.Access in Variant
	opBarrier                               // stores a value through the write barrier; Variant is a barrier
	opALU                                   // result = operand (alu in Variant) source
	opUpdate                                // memory (alu in Variant)= register or immediate
	opMultiply                              // result = operand * source
	opMultiplyBy                            // result = source * Imm
	opMultiplyHi                            // RDX = high word of RAX * operand
	opDivide                                // RAX, RDX = RAX / operand; Variant is 1 for the remainder, Cond 1 if it may overflow
	opNegate                                // result = -operand
	opShift                                 // result = operand (shift in Variant) Imm or RCX
	opRotate32                              // result = the low half of operand, rotated left by Imm
	opExtend                                // result = the low part of operand, as the ir.Access in Variant
	opByteSwap                              // result = the low Imm bits of operand, reversed
	opFloatALU                              // result = operand (SSE opcode in Variant) source
	opFloatMask                             // result = operand (SSE opcode in Variant) the bits of Imm
	opSqrt                                  // result = the square root of operand
	opToFloat                               // result = operand as a float
	opToWord                                // result = operand truncated
	opSet                                   // result = 1 if the test in Variant and Cond holds, else 0
	opSelect                                // result = first or second operand, by the test on the others
	opBranch                                // to the first successor if the test holds
	opJumpTable                             // to the successor that the table at Imm gives for an index
	opReserve                               // takes Imm bytes from the nursery
	opPoll                                  // lets the runtime interrupt
	opTrace                                 // notes a raise in the backtrace
	opCall                                  // calls Sym, or applies a closure to Imm arguments
	opTailCall                              // the same, in place of returning
	opRaise                                 // calls Sym, which does not return
	opReturn
)

// The bits of Instr.Mode, which say what the source is. The address's registers are the last operands.
const (
	modeMemory = 1 << iota
	modeBase
	modeIndex
	modeHeap      // relative to the allocation pointer
	modeDomain    // relative to the domain
	modePool      // a constant in the function's pool, with the bits of Imm
	modeImmediate // Imm
	modeSymbol    // with modeImmediate: Imm plus the address of Sym, which otherwise belongs to the memory operand
)

// weakStore in the Cond of a store says that it need not keep the static data that it writes to in the program.
const weakStore = 1

// The variants of opCall.
const (
	callOCaml   = iota // the callee returns with the carry flag set to raise, and otherwise clear
	callPerform        // likewise, but it comes back by a jump
	callRuntime        // the flags mean nothing
)

// raiseExpected in the Variant of opRaise says that its block is not marked cold.
const raiseExpected = 1

// The variants of opBarrier.
const (
	barrierPointer   = iota // the value may be young
	barrierImmediate        // the value is never young, so only marking needs to hear of the store
)

// The integer operations, as the hardware numbers them.
const (
	aluAdd = 0
	aluOr  = 1
	aluAnd = 4
	aluSub = 5
	aluXor = 6
	aluCmp = 7

	shiftRotate      = 0
	shiftRotateRight = 1
	shiftLeft        = 4
	shiftLogical     = 5
	shiftArithmetic  = 7
)

// The SSE opcodes.
const (
	sseAnd = 0x54
	sseXor = 0x57
	sseAdd = 0x58
	sseMul = 0x59
	sseSub = 0x5c
	sseDiv = 0x5e
)

// The tests, in the Variant of opSet, opSelect and opBranch.
const (
	testCompare    = iota // operand with source
	testMemory            // a word of memory with a register or immediate
	testByte              // a byte of memory with an immediate
	testMask              // source & Imm with zero
	testBit               // the bit of operand that a register numbers, as the carry
	testFloat             // operand with source
	testFloatEqual        // two registers; equal sets the parity flag
	testInterrupt         // the stack pointer with its limit
)

// condition is a condition code, as the hardware numbers them.
type condition uint8

const (
	below condition = iota + 2
	aboveEq
	equal
	notEqual
	belowEq
	above
	_
	_
	parity
	noParity
	less
	greaterEq
	lessEq
	greater
	always
)

func (c condition) negated() condition { return c ^ 1 }

func conditionOf(cond ir.Cond) condition {
	return [...]condition{equal, notEqual, less, lessEq, greater, greaterEq, below, belowEq, above, aboveEq}[cond]
}

func fits8(n int64) bool  { return n == int64(int8(n)) }
func fits32(n int64) bool { return n == int64(int32(n)) }
