#include "go_asm.h"
#include "textflag.h"
#include "direct_amd64.h"

// These follow package murmur, with the state in CX.

#define MIX(word) \
	IMUL3L $const_scramble1, word, word; \
	ROLL   $15, word; \
	IMUL3L $const_scramble2, word, word; \
	XORL   word, CX; \
	ROLL   $13, CX; \
	LEAL   const_increment(CX)(CX*4), CX

// Folds the 64 bits of DI into the low half of R10.
#define FOLD \
	MOVQ DI, R10; \
	SARQ $32, DI; \
	XORL DI, R10; \
	SARQ $31, DI; \
	XORL DI, R10

// Mixes in the string DI, using SI, R10 and R11.
#define MIX_STRING \
	WORDS(DI, SI); \
	LENGTH(DI, SI, R10); \
	LEAQ  -4(DI)(SI*1), R11; \
	CMPQ  DI, R11; \
	JHI   tail; \
group: \
	MOVL  (DI), R10; \
	ADDQ  $4, DI; \
	MIX(R10); \
	CMPQ  DI, R11; \
	JLS   group; \
tail: \
	TESTB $3, SI; \
	JEQ   length; \
	MOVL  (DI), R10; \
	ANDL  $0xffffff, R10; \
	MIX(R10); \
length: \
	XORL  SI, CX

// Mixes in the float at DI, unless it is NaN. Adding 0 turns -0 into 0.
#define MIX_FLOAT \
	XORPS   X14, X14; \
	ADDSD   (DI), X14; \
	UCOMISD X14, X14; \
	JPS     giveUp; \
	MOVL    X14, R10; \
	MIX(R10); \
	PEXTRD  $1, X14, R10; \
	MIX(R10)

#define SHIFT_IN(bits) \
	MOVL CX, AX; \
	SHRL $bits, AX; \
	XORL AX, CX

#define RETURN_SUM \
	SHIFT_IN(16); \
	IMUL3L $const_finish1, CX, CX; \
	SHIFT_IN(13); \
	IMUL3L $const_finish2, CX, CX; \
	SHIFT_IN(16); \
	ANDL   $const_resultMask, CX; \
	LEAL   1(CX)(CX*1), AX; \
	RET

// (seed, string)
ROUTINE(caml_string_hash)
	MOVQ AX, CX
	MOVQ BX, DI
	JMP  caravan_hashString(SB)

ROUTINE(caravan_hashString)
	SHRQ $1, CX
	MIX_STRING
	RETURN_SUM

// (meaningful, limit, seed, value)
ROUTINE(caml_hash)
	CMPQ  AX, $1
	JLE   slow
	TESTB $1, DI
	JEQ   block
	SHRQ  $1, CX
	FOLD
	MIX(R10)
	RETURN_SUM

block:
	CMPB -8(DI), $const_stringTag
	JNE  structure
	JMP  caravan_hashString(SB)

	// AX counts down the meaningful values. The queue is read at SI and written at R11, up to BX.
structure:
	CMPQ BX, $(2*const_maxHashed+1)
	JHI  slow
	MOVQ AX, const_savedArguments(R14)
	MOVQ BX, const_savedArguments+8(R14)
	MOVQ CX, const_savedArguments+16(R14)
	MOVQ DI, const_savedArguments+24(R14)
	SHRQ $1, AX
	SHRQ $1, CX
	LEAQ const_workStart(R14), SI
	MOVQ SI, R11
	LEAQ -12(SI)(BX*4), BX

visit:
	MOVQ   -8(DI), R10
	CMPB   R10, $const_firstOddTag
	JCC    odd
	MIX(R10)
	WORDS(DI, R10)
	LEAQ   (R11)(R10*8), R10
	CMPQ   R10, BX
	CMOVQHI BX, R10
	CMPQ   R11, R10
	JCC    next

enqueue:
	MOVQ (DI), X14
	MOVQ X14, (R11)
	ADDQ $8, DI
	ADDQ $8, R11
	CMPQ R11, R10
	JCS  enqueue

next:
	CMPQ  SI, R11
	JEQ   finish
	MOVQ  (SI), DI
	ADDQ  $8, SI
	TESTB $1, DI
	JEQ   visit

word:
	FOLD

mix:
	MIX(R10)

counted:
	DECQ AX
	JGT  next

finish:
	RETURN_SUM

odd:
	CMPB R10, $const_stringTag
	JNE  notString
	MOVQ SI, const_spilled(R14)
	MOVQ R11, const_spilled+8(R14)
	MIX_STRING
	MOVQ const_spilled(R14), SI
	MOVQ const_spilled+8(R14), R11
	JMP  counted

notString:
	CMPB R10, $const_customTag
	JEQ  custom
	CMPB R10, $const_doubleTag
	JEQ  float
	CMPB R10, $const_doubleArrayTag
	JNE  giveUp
	SHRQ $const_sizeShift, R10
	JEQ  next
	LEAQ (DI)(R10*8), R10
	MOVQ R10, const_spilled(R14)

element:
	MIX_FLOAT
	DECQ AX
	JLE  finish
	ADDQ $8, DI
	CMPQ DI, const_spilled(R14)
	JCS  element
	JMP  next

float:
	MIX_FLOAT
	JMP counted

custom:
	CMPQ (DI), $const_lastBoxedInt
	JHI  giveUp
	MOVL 8(DI), R10
	XORL 12(DI), R10
	CMPQ (DI), $const_customInt64
	JEQ  mix
	MOVQ 8(DI), DI
	JMP  word

giveUp:
	MOVQ const_savedArguments(R14), AX
	MOVQ const_savedArguments+8(R14), BX
	MOVQ const_savedArguments+16(R14), CX
	MOVQ const_savedArguments+24(R14), DI

slow:
	THROUGH_LIGHT_GATE(·goHash)
