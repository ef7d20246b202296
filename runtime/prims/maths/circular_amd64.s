#include "go_asm.h"
#include "textflag.h"
#include "direct_amd64.h"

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
	SPLIT_SIGN(X0, X1, X8); \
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

ROUTINE(caravan_atan)
	VMOVSD numbers_one(SI), X1
	JMP    caravan_atan2(SB)
	OTHERWISE(·goAtan)

ROUTINE(caravan_atan2)
	REQUIRE_SIZE(X0, (-100), 100)
	REQUIRE_SIZE(X1, (-100), 100)
	SPLIT_SIGN(X0, X2, X8)
	SPLIT_SIGN(X1, X3, X9)
	VCMPSD $1, X2, X3, X10 // all ones if steep
	VMINSD X2, X3, X0
	VMAXSD X2, X3, X1
	VDIVSD X1, X0, X2
	NEAREST(X2, numbers_slopeSteps, X3)
	VMULSD numbers_slopeStep(SI), X3, X3

	// As angle: the rise is X2, the run X4 + X1, and their quotient X0 + X2.
	VMOVAPD      X0, X2
	VFNMADD231SD X3, X1, X2
	VMOVAPD      X1, X4
	VFMADD231SD  X3, X0, X4
	VSUBSD       X4, X1, X1
	VFMADD231SD  X3, X0, X1
	VMOVSD       numbers_one(SI), X7
	VDIVSD       X4, X7, X5
	VMULSD       X5, X2, X0
	VFNMADD231SD X4, X0, X2
	VFNMADD231SD X1, X0, X2

	SHLL        $4, AX
	LEAQ        ·arctangents(SB), CX
	VFMADD213SD 8(CX)(AX*1), X5, X2
	VMULSD      X0, X0, X1
	PAIR(numbers_atan+16, X1, X5)
	VFMADD213SD (numbers_atan+8)(SI), X1, X5
	VFMADD213SD numbers_atan(SI), X1, X5
	VMULSD      X0, X1, X1
	VFMADD231SD X5, X1, X2
	VMOVSD      (CX)(AX*1), X6
	ORDERED_SUM(X6, X0, X3, X4)
	VADDSD      X2, X4, X4

	// It is added to, or taken from, X2 right angles.
	VXORPD    X1, X1, X1
	VMOVSD    numbers_two(SI), X2
	VBLENDVPD X9, X2, X1, X2
	VBLENDVPD X10, X7, X2, X2
	VPSLLQ    $63, X10, X10
	VXORPD    X9, X10, X10
	BOTH(VXORPD, X10, X10, X3, X4)
	VMULSD      numbers_rightAngle(SI), X2, X5
	VFMADD231SD (numbers_rightAngle+8)(SI), X2, X4
	ORDERED_SUM(X5, X3, X0, X1)
	VADDSD      X4, X1, X1
	VADDSD      X1, X0, X0
	VORPD       X8, X0, X0
	RET
	OTHERWISE(·goAtan2)
