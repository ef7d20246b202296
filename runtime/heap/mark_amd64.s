#include "go_asm.h"
#include "textflag.h"

// func markLoop(m *Marker, black uint8, stop int) value.Value
//
// DI marker, SI top of the stack, R8 its base, R9 head and R10 tail of the queue, R11 words left,
// R12 mark offset, R13 major base, R14 major mask, R15 black.
TEXT ·markLoop(SB), NOSPLIT, $8-32
	MOVQ    m+0(FP), DI
	MOVBLZX black+8(FP), R15
	MOVQ    stop+16(FP), R11
	SUBQ    Marker_Words(DI), R11
	MOVQ    Marker_stack(DI), R8
	MOVQ    Marker_stack+8(DI), SI
	LEAQ    (R8)(SI*8), SI
	MOVQ    Marker_stack+16(DI), AX
	LEAQ    -8*const_chunkWords(R8)(AX*8), AX
	MOVQ    AX, full-8(SP)
	MOVQ    Marker_head(DI), R9
	MOVQ    Marker_tail(DI), R10
	MOVQ    $const_markOffset, R12
	MOVQ    $const_majorBase, R13
	MOVQ    $const_majorMask, R14

fill:
	CMPQ       SI, R8
	JEQ        drain
	MOVQ       -8(SI), AX
	SUBQ       $8, SI
	PREFETCHT0 -8(AX)
	PREFETCHT0 16(AX)
	MOVL       R10, BX
	ANDL       $(const_queueLength-1), BX
	MOVQ       AX, Marker_queue(DI)(BX*8)
	INCQ       R10
	SHRQ       $const_granuleShift, AX
	PREFETCHT0 (R12)(AX*1)
	LEAQ       const_queueLength(R9), BX
	CMPQ       BX, R10
	JNE        fill

drain:
	CMPQ R9, R10
	JEQ  pause
	MOVL R9, BX
	ANDL $(const_queueLength-1), BX
	MOVQ Marker_queue(DI)(BX*8), AX
	INCQ R9

visit:
	MOVQ -8(AX), DX
	MOVQ DX, CX
	SHRQ $const_sizeShift, CX
	CMPB DX, $const_infixTag
	JEQ  infix
	MOVQ AX, BX
	SHRQ $const_granuleShift, BX
	CMPB R15, (R12)(BX*1)
	JEQ  fill
	MOVB R15, (R12)(BX*1)
	INCQ Marker_Blocks(DI)
	SUBQ CX, R11
	DECQ R11
	CMPB DX, $const_contTag
	JCC  unusual

scan:
	CMPQ CX, $const_chunkWords
	JHI  done

field:
	MOVQ  -8(AX)(CX*8), DX
	MOVQ  DX, (SI)
	ANDQ  R14, DX
	XORL  BX, BX
	CMPQ  DX, R13
	SETEQ BX
	LEAQ  (SI)(BX*8), SI
	DECQ  CX
	JNE   field
	CMPQ  SI, full-8(SP)
	JHI   pause

next:
	TESTQ R11, R11
	JGT   fill

pause:
	XORL AX, AX

done:
	MOVQ AX, ret+24(FP)
	SUBQ R8, SI
	SHRQ $3, SI
	MOVQ SI, Marker_stack+8(DI)
	MOVQ R9, Marker_head(DI)
	MOVQ R10, Marker_tail(DI)
	MOVQ stop+16(FP), AX
	SUBQ R11, AX
	MOVQ AX, Marker_Words(DI)
	RET

unusual:
	JEQ  done
	CMPB DX, $(const_infixTag+1)
	JLS  scan
	JMP  next

infix:
	SHLQ $3, CX
	SUBQ CX, AX
	JMP  visit
