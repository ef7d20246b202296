#include "go_asm.h"
#include "textflag.h"

#define SUPPLY(field) (Promoter_Allocator+Allocator_supplies+field)(DI)(R14*1)

// func promoteLoop(p *Promoter)
//
// DI promoter, SI top of pending, R8 its base, R9 its limit, R10 words copied, R12 major base, R13 young base halved.
// AX is the young block, R11 the slot that refers to it, and BX its copy.
TEXT ·promoteLoop(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), DI
	MOVQ Promoter_pending(DI), R8
	MOVQ Promoter_pending+8(DI), SI
	SHLQ $4, SI
	ADDQ R8, SI
	MOVQ Promoter_pending+16(DI), R9
	SHLQ $4, R9
	LEAQ -16*const_exactClasses(R8)(R9*1), R9
	MOVQ Promoter_Words(DI), R10
	MOVQ $const_majorBase, R12
	MOVQ $const_youngHalved, R13

next:
	CMPQ SI, R8
	JEQ  done
	SUBQ $16, SI
	MOVQ reference_block(SI), AX
	MOVQ reference_slot(SI), R11
	MOVQ Promoter_home(DI), DX
	XORQ AX, DX
	TESTQ DX, Promoter_homeMask(DI)
	JNE  decline
	MOVQ -8(AX), DX
	CMPQ DX, $(const_exactClasses<<const_sizeShift)
	JCC  forwarded
	CMPB DX, $const_infixTag
	JEQ  decline
	CMPQ SI, R9
	JGT  decline
	MOVL DX, CX
	SHRL $const_sizeShift, CX
	IMUL3Q  $supply__size, CX, R14
	MOVQ    SUPPLY(supply_next), R15
	CMPQ    R15, SUPPLY(supply_end)
	JEQ     decline
	MOVWLZX (R15), BX
	ADDQ    $2, R15
	MOVQ    R15, SUPPLY(supply_next)
	MOVWLZX 2*const_lookAhead(R15), R15
	MOVQ    SUPPLY(supply_start), R14
	ADDQ    R14, BX
	PREFETCHT0 16(R14)(R15*1)

	// Blocks that point to each other were mostly allocated together, in one order or the other.
	PREFETCHT0 128(AX)
	PREFETCHT0 256(AX)
	PREFETCHT0 1024(AX)
	PREFETCHT0 -1024(AX)

	LEAQ 1(R10)(CX*1), R10
	MOVQ DX, (BX)
	ADDQ $8, BX
	MOVQ BX, -8(AX)
	MOVQ BX, (R11)
	CMPB DX, $(const_infixTag+1)
	JHI  raw

	// From the last field down, so that a list's elements are taken before its tail and pending stays short.
field:
	MOVQ -8(AX)(CX*8), DX
	MOVQ DX, -8(BX)(CX*8)
	MOVQ DX, R14
	RORQ $1, R14
	CMPQ R14, R13
	JLT  old
	PREFETCHT0 -8(DX)
	PREFETCHT0 40(DX)
	LEAQ -8(BX)(CX*8), R14
	MOVQ R14, reference_slot(SI)
	MOVQ DX, reference_block(SI)
	ADDQ $16, SI

old:
	DECL CX
	JNE  field
	JMP  next

raw:
	MOVQ -8(AX)(CX*8), DX
	MOVQ DX, -8(BX)(CX*8)
	DECL CX
	JNE  raw
	JMP  next

forwarded:
	CMPQ DX, R12
	JCS  decline
	MOVQ DX, (R11)
	JMP  next

decline:
	ADDQ $16, SI

done:
	SUBQ R8, SI
	SHRQ $4, SI
	MOVQ SI, Promoter_pending+8(DI)
	MOVQ R10, Promoter_Words(DI)
	RET
