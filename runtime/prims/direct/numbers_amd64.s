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
