#include "go_asm.h"
#include "textflag.h"
#include "direct_amd64.h"

#define STIR \
	MOVQ AX, CX; \
	SHRQ $32, CX; \
	XORQ CX, AX

// Random's generator, Steele and Vigna's L64X128: a linear congruence and a xoroshiro, added and mixed. Its state is a
// bigarray of the congruence's increment and value, and the xoroshiro's two words.
ROUTINE(caml_lxm_next_unboxed)
	MOVQ  const_bigarrayData(AX), SI
	MOVQ  8(SI), BX
	MOVQ  16(SI), DI
	LEAQ  (BX)(DI*1), AX
	MOVQ  $0xdaba0b6eb09322e3, R10
	STIR
	IMULQ R10, AX
	STIR
	IMULQ R10, AX
	STIR

	MOVQ  $0xd1342543de82ef95, R10
	IMULQ R10, BX
	ADDQ  (SI), BX
	MOVQ  BX, 8(SI)

	MOVQ 24(SI), BX
	XORQ DI, BX
	ROLQ $24, DI
	XORQ BX, DI
	MOVQ BX, CX
	SHLQ $16, CX
	XORQ CX, DI
	ROLQ $37, BX
	MOVQ DI, 16(SI)
	MOVQ BX, 24(SI)
	RET

ROUTINE(caml_floor)
	ROUNDSD $9, X0, X0
	RET

ROUTINE(caml_ceil)
	ROUNDSD $10, X0, X0
	RET

ROUTINE(caml_trunc)
	ROUNDSD $11, X0, X0
	RET

// The constructors of fpclass are normal, subnormal, zero, infinite and nan.
ROUTINE(caml_classify_float_unboxed)
	MOVQ X0, CX
	ADDQ CX, CX
	MOVQ CX, BX
	SHRQ $53, BX
	MOVL $1, AX
	DECL BX
	CMPL BX, $0x7fe
	JCS  done
	MOVL $7, AX
	MOVL $9, DI
	JEQ  fraction
	MOVL $5, AX
	MOVL $3, DI

fraction:
	SHLQ    $11, CX
	CMOVLNE DI, AX

done:
	RET

// Splits each number in the lanes of SI by a divisor: the quotient stays, and the remainder goes bits higher.
#define SPLIT_LANES(divisor, reciprocal, shift, mask, bits) \
	IMUL3Q $reciprocal, SI, DI; \
	SHRQ   $shift, DI; \
	MOVQ   $mask, CX; \
	ANDQ   CX, DI; \
	IMUL3Q $divisor, DI, CX; \
	SUBQ   CX, SI; \
	SHLQ   $bits, SI; \
	ORQ    DI, SI

// (format, n) for "%d" and a number that is not negative and fits one word, with all its digits found at once.
ROUTINE(caml_format_int)
	MOVQ $0x0500000000006425, CX
	CMPQ CX, (AX)
	JNE  slow
	CMPQ BX, $(2*10000000)
	JCC  slow
	MOVL $1, R10
	ALLOCATE(R10, R11, slow)
	MOVQ $((1<<const_sizeShift)|const_stringTag), -8(R11)

	MOVQ BX, SI
	SHRQ $1, SI
	SPLIT_LANES(10000, 109951163, 40, 0x3fff, 32)
	SPLIT_LANES(100, 10486, 20, 0x0000007f0000007f, 16)
	SPLIT_LANES(10, 103, 10, 0x000f000f000f000f, 8)

	// The leading zeros, of which there is at least one, make room for the padding.
	MOVQ SI, CX
	BTSQ $56, CX
	BSFQ CX, CX
	ANDL $56, CX
	MOVQ $0x3030303030303030, DI
	ORQ  DI, SI
	SHRQ CX, SI
	SUBL $8, CX
	SHLQ $53, CX
	ORQ  CX, SI
	MOVQ SI, (R11)
	MOVQ R11, AX
	RET

slow:
	THROUGH_LIGHT_GATE(·goFormatInt)
