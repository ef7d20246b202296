#include "textflag.h"

// The frame holds the block, and then the one word of the state for which there is no register.
#define ELEVENTH 128(SP)

#define HALF_MIX(a, b, c, d, word, first, second) \
	ADDQ (8*word)(SP), a; \
	ADDQ b, a; \
	XORQ a, d; \
	RORQ $first, d; \
	ADDQ d, c; \
	XORQ c, b; \
	RORQ $second, b

// Applies a step to the four columns or the four diagonals side by side, since each alone is one long dependency.
#define COLUMNS(w0, w1, w2, w3, first, second) \
	HALF_MIX(AX, SI, R10, R12, w0, first, second); \
	HALF_MIX(BX, DI, R11, R13, w1, first, second); \
	HALF_MIX(CX, R8, BP, R14, w2, first, second); \
	HALF_MIX(DX, R9, ELEVENTH, R15, w3, first, second)

#define DIAGONALS(w0, w1, w2, w3, first, second) \
	HALF_MIX(AX, DI, BP, R15, w0, first, second); \
	HALF_MIX(BX, R8, ELEVENTH, R12, w1, first, second); \
	HALF_MIX(CX, R9, R10, R13, w2, first, second); \
	HALF_MIX(DX, SI, R11, R14, w3, first, second)

// The arguments are the order in which the round takes the block's words.
#define ROUND(w0, w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12, w13, w14, w15) \
	COLUMNS(w0, w2, w4, w6, 32, 24); \
	COLUMNS(w1, w3, w5, w7, 16, 63); \
	DIAGONALS(w8, w10, w12, w14, 32, 24); \
	DIAGONALS(w9, w11, w13, w15, 16, 63)

#define LOAD(i, register) MOVQ (8*i)(R15), register
#define STORE(i, register) MOVQ register, (8*i)(R15)
#define EACH_REGISTER(move) \
	move(0, AX); move(1, BX); move(2, CX); move(3, DX); move(4, SI); move(5, DI); move(6, R8); move(7, R9); \
	move(8, R10); move(9, R11); move(10, BP); move(12, R12); move(13, R13); move(14, R14)

// func mixRounds(state *[16]uint64, block *[blockBytes]byte)
TEXT ·mixRounds(SB), NOSPLIT, $136-16
	MOVQ block+8(FP), SI
	XORL CX, CX

copy:
	MOVOU (SI)(CX*1), X0
	MOVOU X0, (SP)(CX*1)
	ADDL  $16, CX
	CMPL  CX, $128
	JCS   copy

	MOVQ state+0(FP), R15
	LOAD(11, AX)
	MOVQ AX, ELEVENTH
	EACH_REGISTER(LOAD)
	LOAD(15, R15)

	ROUND(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
	ROUND(14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3)
	ROUND(11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4)
	ROUND(7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8)
	ROUND(9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13)
	ROUND(2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9)
	ROUND(12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11)
	ROUND(13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10)
	ROUND(6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5)
	ROUND(10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0)
	ROUND(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
	ROUND(14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3)

	MOVQ R15, X0
	MOVQ state+0(FP), R15
	EACH_REGISTER(STORE)
	STORE(15, X0)
	MOVQ ELEVENTH, AX
	STORE(11, AX)
	RET
