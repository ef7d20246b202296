#include "go_asm.h"
#include "textflag.h"

// The arguments are in X0 and X1, which are kept until Go cannot be needed. The result is in X0.
#define ROUTINE(name) \
	TEXT name(SB), NOSPLIT|NOFRAME, $0-0; \
	CMPB ·hasFMA(SB), $0; \
	JEQ  slow; \
	LEAQ ·constants(SB), SI

#define OTHERWISE(function) \
slow: \
	MOVQ function(SB), R11; \
	JMP  caravan_gate(SB)

// Goes to slow unless 2^least <= |x| < 2^limit.
#define REQUIRE_SIZE(x, least, limit) \
	VMOVQ x, AX; \
	SHRQ  $const_fractionBits, AX; \
	ANDL  $0x7ff, AX; \
	SUBL  $(1023+least), AX; \
	CMPL  AX, $(limit-least); \
	JCC   slow

// Rounds x × factor to the float rounded, and to the low bits of AX.
#define NEAREST(x, factor, rounded) \
	VMOVSD      numbers_roundingShift(SI), rounded; \
	VFMADD231SD factor(SI), x, rounded; \
	VMOVQ       rounded, AX; \
	VSUBSD      numbers_roundingShift(SI), rounded, rounded

// Sets sum to the term at the given offset plus x times the next.
#define PAIR(terms, x, sum) \
	VMOVSD      (terms)(SI), sum; \
	VFMADD231SD (terms+8)(SI), x, sum

// Sets high and low to a + b exactly.
#define ORDERED_SUM(a, b, high, low) \
	VADDSD b, a, high; \
	VSUBSD high, a, low; \
	VADDSD b, low, low

// Sets high and low to a × b exactly.
#define PRODUCT(a, b, high, low) \
	VMULSD      b, a, high; \
	VMOVAPD     high, low; \
	VFMSUB231SD b, a, low

// Takes whole steps, counted in AX, off X0.
#define REDUCE_EXP \
	NEAREST(X0, numbers_expStepsPerUnit, X2); \
	VFNMADD231SD numbers_expStep(SI), X2, X0; \
	VFNMADD231SD (numbers_expStep+8)(SI), X2, X0

#define RETURN_EXP \
	MOVL        AX, BX; \
	ANDL        $(const_expSteps-1), BX; \
	SHLL        $4, BX; \
	LEAQ        ·powersOfTwo(SB), CX; \
	SHRQ        $const_expIndexBits, AX; \
	SHLQ        $const_fractionBits, AX; \
	ADDQ        powerEntry_power(CX)(BX*1), AX; \
	VADDSD      powerEntry_excess(CX)(BX*1), X0, X1; \
	VMULSD      X0, X0, X2; \
	PAIR(numbers_exp, X0, X3); \
	PAIR(numbers_exp+16, X0, X4); \
	VFMADD231SD X3, X2, X1; \
	VMULSD      X2, X2, X2; \
	VFMADD231SD X4, X2, X1; \
	VMOVQ       AX, X0; \
	VFMADD231SD X1, X0, X0; \
	RET

ROUTINE(caravan_exp)
	REQUIRE_SIZE(X0, (-1023), 9)
	REDUCE_EXP
	RETURN_EXP
	OTHERWISE(·goExp)

// As splitLog and logTail: leaves the sum in X3 and X4, r in X2, r² in X5 and the tail in X6.
#define SPLIT_LOG \
	VMOVQ       X0, AX; \
	MOVQ        AX, BX; \
	SHRQ        $const_fractionBits, BX; \
	DECL        BX; \
	CMPL        BX, $0x7fe; \
	JCC         slow; \
	MOVQ        $-const_logStart, BX; \
	ADDQ        AX, BX; \
	MOVQ        BX, CX; \
	SARQ        $const_fractionBits, CX; \
	VXORPD      X7, X7, X7; \
	VCVTSI2SDQ  CX, X7, X7; \
	SHLQ        $const_fractionBits, CX; \
	SUBQ        CX, AX; \
	SHRQ        $(const_fractionBits-const_logIndexBits), BX; \
	ANDL        $((1<<const_logIndexBits)-1), BX; \
	IMUL3L      $logEntry__size, BX, BX; \
	LEAQ        ·logarithms(SB), CX; \
	VMOVQ       AX, X2; \
	VMOVSD      logEntry_inverse(CX)(BX*1), X3; \
	VFMSUB213SD numbers_one(SI), X3, X2; \
	VMOVSD      logEntry_log(CX)(BX*1), X5; \
	VFMADD231SD numbers_ln2(SI), X7, X5; \
	ORDERED_SUM(X5, X2, X3, X4); \
	VMOVSD      (logEntry_log+8)(CX)(BX*1), X5; \
	VFMADD231SD (numbers_ln2+8)(SI), X7, X5; \
	VADDSD      X5, X4, X4; \
	VMULSD      X2, X2, X5; \
	PAIR(numbers_log+32, X2, X6); \
	PAIR(numbers_log+16, X2, X7); \
	PAIR(numbers_log, X2, X8); \
	VFMADD231SD (numbers_log+48)(SI), X5, X6; \
	VFMADD213SD X7, X5, X6; \
	VFMADD213SD X8, X5, X6

// Leaves the logarithm as X3 + X4.
#define FAIR_LOG \
	SPLIT_LOG; \
	VFMADD213SD numbers_minusHalf(SI), X2, X6; \
	VFMADD231SD X6, X5, X4

ROUTINE(caravan_log)
	FAIR_LOG
	VADDSD X4, X3, X0
	RET
	OTHERWISE(·goLog)

ROUTINE(caravan_log2)
	FAIR_LOG
	VMULSD      (numbers_log2E+8)(SI), X3, X0
	VFMADD231SD numbers_log2E(SI), X4, X0
	VFMADD231SD numbers_log2E(SI), X3, X0
	RET
	OTHERWISE(·goLog2)

ROUTINE(caravan_pow)
	VMOVQ X1, AX
	BTCQ  $62, AX // clears the only bit of 2
	TESTQ AX, AX
	JEQ   square
	SPLIT_LOG

	VMULSD      numbers_minusHalf(SI), X2, X7
	PRODUCT(X7, X2, X8, X9)
	ORDERED_SUM(X3, X8, X7, X10)
	VADDSD      X9, X4, X4
	VADDSD      X10, X4, X4
	VMULSD      X2, X5, X5
	VFMADD231SD X6, X5, X4
	ORDERED_SUM(X7, X4, X3, X5)

	PRODUCT(X3, X1, X6, X7)
	REQUIRE_SIZE(X6, (-1023), 9)
	VFMADD231SD X5, X1, X7
	VMOVAPD     X6, X0
	REDUCE_EXP
	VADDSD      X7, X0, X0
	RETURN_EXP

square:
	VMULSD X0, X0, X0
	RET
	OTHERWISE(·goPower)

// As reduce: leaves 16 times the steps in AX and the rest in X1 and X2, with its square in X3 and the even and odd
// series in X4 and X5.
#define REDUCE_ANGLE(least) \
	REQUIRE_SIZE(X0, least, 24); \
	NEAREST(X0, numbers_stepsPerRadian, X3); \
	SHLL         $4, AX; \
	LEAQ         ·sines(SB), CX; \
	VFNMADD231SD numbers_angleStep(SI), X3, X0; \
	PRODUCT(X3, (numbers_angleStep+8)(SI), X4, X5); \
	VSUBSD       X4, X0, X1; \
	VSUBSD       X1, X0, X2; \
	VSUBSD       X4, X2, X2; \
	VFMADD231SD  (numbers_angleStep+16)(SI), X3, X5; \
	VSUBSD       X5, X2, X2; \
	VMULSD       X1, X1, X3; \
	PAIR(numbers_cos+16, X3, X4); \
	VFMADD213SD  (numbers_cos+8)(SI), X3, X4; \
	VFMADD213SD  numbers_cos(SI), X3, X4; \
	PAIR(numbers_sin+8, X3, X5); \
	VFMADD213SD  numbers_sin(SI), X3, X5

// As wideSine, for an angle so many quarter turns further on.
#define WIDE_SINE(quarters, high, low) \
	LEAL        (16*const_quarterTurn*quarters)(AX), BX; \
	LEAL        (16*const_quarterTurn)(BX), DI; \
	ANDL        $(16*const_turnSteps-1), BX; \
	ANDL        $(16*const_turnSteps-1), DI; \
	VMOVSD      (CX)(BX*1), X6; \
	VMOVSD      (CX)(DI*1), X7; \
	VMOVAPD     X6, high; \
	VFMADD231SD X7, X1, high; \
	VSUBSD      high, X6, low; \
	VFMADD231SD X7, X1, low; \
	VMOVSD      8(CX)(BX*1), X8; \
	VFMADD231SD 8(CX)(DI*1), X1, X8; \
	VFMADD231SD X7, X2, X8; \
	VADDSD      X8, low, low; \
	VMULSD      X1, X7, X7; \
	VMULSD      X4, X6, X6; \
	VFMADD231SD X5, X7, X6; \
	VFMADD231SD X6, X3, low

ROUTINE(caravan_sin)
	REDUCE_ANGLE((-27))
	WIDE_SINE(0, X9, X10)
	VADDSD X10, X9, X0
	RET
	OTHERWISE(·goSin)

ROUTINE(caravan_cos)
	REDUCE_ANGLE((-1023))
	WIDE_SINE(1, X9, X10)
	VADDSD X10, X9, X0
	RET
	OTHERWISE(·goCos)

ROUTINE(caravan_tan)
	REDUCE_ANGLE((-27))
	WIDE_SINE(1, X11, X12)
	WIDE_SINE(0, X9, X10)
	VADDSD       X12, X11, X2
	VMOVSD       numbers_one(SI), X1
	VDIVSD       X2, X1, X1
	VMULSD       X1, X9, X0
	VFNMADD231SD X11, X0, X9
	VFNMADD231SD X12, X0, X10
	VADDSD       X10, X9, X9
	VFMADD231SD  X9, X1, X0
	RET
	OTHERWISE(·goTan)

// As smallArcsine: takes X1 + X2, and leaves X3 + X4.
#define SMALL_ARCSINE \
	NEAREST(X1, numbers_arcsineSteps, X3); \
	VFNMADD231SD numbers_arcsineStep(SI), X3, X1; \
	IMUL3L       $arcsineEntry__size, AX, AX; \
	LEAQ         ·arcsines(SB), CX; \
	ADDQ         AX, CX; \
	VMOVSD       (arcsineEntry_terms+64)(CX), X5; \
	ARCSINE_TERM(7); ARCSINE_TERM(6); ARCSINE_TERM(5); ARCSINE_TERM(4); \
	ARCSINE_TERM(3); ARCSINE_TERM(2); ARCSINE_TERM(1); ARCSINE_TERM(0); \
	VMOVSD       arcsineEntry_angle(CX), X6; \
	ORDERED_SUM(X6, X1, X3, X4); \
	VFMADD231SD  arcsineEntry_terms(CX), X2, X2; \
	VADDSD       (arcsineEntry_angle+8)(CX), X4, X4; \
	VADDSD       X2, X4, X4; \
	VFMADD231SD  X5, X1, X4

#define ARCSINE_TERM(i) VFMADD213SD (arcsineEntry_terms+8*i)(CX), X1, X5

// Leaves the sign bit of X0 in X8, and in X3 + X4 the arcsine of its size if that is below 1/2. Otherwise it goes to
// large with half the arccosine.
#define NEARER_ANGLE \
	REQUIRE_SIZE(X0, (-1023), 0); \
	MOVL         AX, DI; \
	VPSLLQ       $1, X0, X1; \
	VPSRLQ       $1, X1, X1; \
	VXORPD       X0, X1, X8; \
	VXORPD       X2, X2, X2; \
	CMPL         DI, $1022; \
	JNE          small; \
	VMOVSD       numbers_half(SI), X2; \
	VFNMADD231SD X2, X1, X2; \
	VSQRTSD      X2, X2, X1; \
	VFNMADD231SD X1, X1, X2; \
	VADDSD       X1, X1, X3; \
	VDIVSD       X3, X2, X2; \
small: \
	SMALL_ARCSINE; \
	CMPL         DI, $1022; \
	JEQ          large

// Sets X0 to high + low - (X3 + X4).
#define LESS(high, low) \
	VSUBSD X3, high, X0; \
	VSUBSD X0, high, high; \
	VSUBSD X3, high, high; \
	VSUBSD X4, low, low; \
	VADDSD low, high, high; \
	VADDSD high, X0, X0

#define BOTH(operation, a, b, high, low) \
	operation a, high, high; \
	operation b, low, low

#define RIGHT_ANGLE(high, low) \
	VMOVSD numbers_rightAngle(SI), high; \
	VMOVSD (numbers_rightAngle+8)(SI), low

ROUTINE(caravan_asin)
	NEARER_ANGLE
	VADDSD X4, X3, X0
	VORPD  X8, X0, X0
	RET

large:
	BOTH(VADDSD, X3, X4, X3, X4)
	RIGHT_ANGLE(X5, X6)
	LESS(X5, X6)
	VORPD X8, X0, X0
	RET
	OTHERWISE(·goAsin)

ROUTINE(caravan_acos)
	NEARER_ANGLE
	BOTH(VXORPD, X8, X8, X3, X4)
	RIGHT_ANGLE(X5, X6)
	LESS(X5, X6)
	RET

large:
	BOTH(VADDSD, X3, X4, X3, X4)
	VPTEST X8, X8
	JNE    obtuse
	VADDSD X4, X3, X0
	RET

obtuse:
	RIGHT_ANGLE(X5, X6)
	BOTH(VADDSD, X5, X6, X5, X6)
	LESS(X5, X6)
	RET
	OTHERWISE(·goAcos)

#define DIRECT(index, name, routine) \
	DATA ·Direct+(64*index)(SB)/56, $name; \
	DATA ·Direct+(64*index+56)(SB)/8, $routine(SB)

DIRECT(0, "exp", caravan_exp)
DIRECT(1, "log", caravan_log)
DIRECT(2, "caml_log2", caravan_log2)
DIRECT(3, "pow", caravan_pow)
DIRECT(4, "sin", caravan_sin)
DIRECT(5, "cos", caravan_cos)
DIRECT(6, "tan", caravan_tan)
DIRECT(7, "asin", caravan_asin)
DIRECT(8, "acos", caravan_acos)
GLOBL ·Direct(SB), NOPTR, $(64*const_directLength)
