#include "go_asm.h"
#include "textflag.h"
#include "direct_amd64.h"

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

// Returns e to the power X6 + X7.
#define RETURN_WIDE_EXP \
	VMOVAPD X6, X0; \
	REDUCE_EXP; \
	VADDSD  X7, X0, X0; \
	RETURN_EXP

ROUTINE(caravan_exp)
	REQUIRE_SIZE(X0, (-1023), 9)
	REDUCE_EXP
	RETURN_EXP
	OTHERWISE(·goExp)

ROUTINE(caravan_exp2)
	REQUIRE_SIZE(X0, (-1023), 9)
	PRODUCT(X0, numbers_fullLn2(SI), X6, X7)
	VFMADD231SD (numbers_fullLn2+8)(SI), X0, X7
	RETURN_WIDE_EXP
	OTHERWISE(·goExp2)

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

// Turns a natural logarithm into a decimal one, and adds X10 and X9.
#define TO_DECIMAL(x) \
	VMULSD numbers_log10E(SI), x, x; \
	VADDSD X10, x, x; \
	VADDSD X9, x, x

ROUTINE(caravan_log10)
	REQUIRE_SIZE(X0, (-1022), 1024)
	VMOVQ      X0, BX
	TESTQ      BX, BX
	JLT        slow
	SUBQ       $1022, AX
	BTQ        $63, AX
	ADCQ       $0, AX
	VXORPD     X9, X9, X9
	VCVTSI2SDQ AX, X9, X9
	SHLQ       $const_fractionBits, AX
	SUBQ       AX, BX
	VMOVQ      BX, X0
	FAIR_LOG

	ORDERED_SUM(X3, X4, X0, X1)
	VFMADD132SD numbers_log10Nudge(SI), X0, X1
	VMULSD      (numbers_log10Of2+8)(SI), X9, X10
	VMULSD      numbers_log10Of2(SI), X9, X9
	TO_DECIMAL(X0)
	TO_DECIMAL(X1)

	// Half the distance between the two, rounded towards 0, is how far to move.
	VMOVQ X0, AX
	VMOVQ X1, BX
	SUBQ  AX, BX
	MOVQ  BX, CX
	SHRQ  $63, CX
	ADDQ  CX, BX
	SARQ  $1, BX
	ADDQ  BX, AX
	VMOVQ AX, X0
	RET
	OTHERWISE(·goLog10)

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
	RETURN_WIDE_EXP

square:
	VMULSD X0, X0, X0
	RET
	OTHERWISE(·goPower)

ROUTINE(caravan_fma)
	VFMADD213SD X2, X1, X0
	RET
	OTHERWISE(·goFma)
