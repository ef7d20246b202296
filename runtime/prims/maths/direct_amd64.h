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

#define SPLIT_SIGN(x, size, sign) \
	VPSLLQ $1, x, size; \
	VPSRLQ $1, size, size; \
	VXORPD x, size, sign
