#include "go_asm.h"
#include "textflag.h"
#include "direct_amd64.h"

// These serve the code that does not know a bigarray's kind or layout. They take the common kinds in C's layout, and
// keep the arguments for the Go primitive in DX, which takes the rest and raises.

#define OR_ELSE \
slow: \
	MOVQ DX, R11; \
	JMP  caravan_gate(SB)

// Leaves in R10 the place of the element at index along the first axis of the array AX.
#define FIRST_AXIS(primitive, index) \
	MOVQ primitive(SB), DX; \
	MOVQ index, R10; \
	SARQ $1, R10; \
	CMPQ R10, const_bigarrayDims(AX); \
	JCC  slow

#define NEXT_AXIS(index, extent) \
	MOVQ  index, R11; \
	SARQ  $1, R11; \
	CMPQ  R11, extent; \
	JCC   slow; \
	IMULQ extent, R10; \
	ADDQ  R11, R10

#define SECOND_AXIS NEXT_AXIS(CX, (const_bigarrayDims+8)(AX))
#define THIRD_AXIS NEXT_AXIS(DI, (const_bigarrayDims+16)(AX))

// The same for the array of indices BX.
#define ALL_AXES(primitive) \
	MOVQ primitive(SB), DX; \
	WORDS(BX, R9); \
	CMPQ R9, const_bigarrayRank(AX); \
	JNE  slow; \
	XORL R10, R10; \
	XORL R8, R8; \
	JMP  test; \
axis: \
	NEXT_AXIS((BX)(R8*8), const_bigarrayDims(AX)(R8*8)); \
	INCQ R8; \
test: \
	CMPQ R8, R9; \
	JCS  axis

#define STORE(element) \
	MOVQ element, R8; \
	JMP  caravan_storeElement(SB)

// (array, i)
ROUTINE(caml_ba_get_1)
	FIRST_AXIS(·goGet1, BX)
	JMP caravan_loadElement(SB)
	OR_ELSE

ROUTINE(caml_ba_get_2)
	FIRST_AXIS(·goGet2, BX)
	SECOND_AXIS
	JMP caravan_loadElement(SB)
	OR_ELSE

ROUTINE(caml_ba_get_3)
	FIRST_AXIS(·goGet3, BX)
	SECOND_AXIS
	THIRD_AXIS
	JMP caravan_loadElement(SB)
	OR_ELSE

ROUTINE(caml_ba_get_generic)
	ALL_AXES(·goGetGeneric)
	JMP caravan_loadElement(SB)
	OR_ELSE

// (array, i, element)
ROUTINE(caml_ba_set_1)
	FIRST_AXIS(·goSet1, BX)
	STORE(CX)
	OR_ELSE

ROUTINE(caml_ba_set_2)
	FIRST_AXIS(·goSet2, BX)
	SECOND_AXIS
	STORE(DI)
	OR_ELSE

ROUTINE(caml_ba_set_3)
	FIRST_AXIS(·goSet3, BX)
	SECOND_AXIS
	THIRD_AXIS
	STORE(SI)
	OR_ELSE

ROUTINE(caml_ba_set_generic)
	ALL_AXES(·goSetGeneric)
	STORE(CX)
	OR_ELSE

#define KIND(kind, label) \
	CMPQ R11, $kind; \
	JEQ  label

// Leaves the elements' address in R9, and goes to the label of their kind.
#define SWITCH_ON_KIND \
	MOVQ const_bigarrayData(AX), R9; \
	MOVQ const_bigarrayFlags(AX), R11; \
	KIND(const_float64Kind, float64); \
	KIND(const_intKind, int); \
	KIND(const_uint8Kind, byte); \
	KIND(const_charKind, byte); \
	KIND(const_float32Kind, float32); \
	KIND(const_int32Kind, int32); \
	KIND(const_int64Kind, int64); \
	OR_ELSE

// Allocates a box in AX.
#define BOX(words, tag) \
	LEAQ -(8*words+8)(R15), R11; \
	CMPQ R11, const_allocLimit(R14); \
	JCS  slow; \
	MOVQ R11, R15; \
	MOVQ $((words<<const_sizeShift)|tag), (R11); \
	LEAQ 8(R11), AX

ROUTINE(caravan_loadElement)
	SWITCH_ON_KIND

float64:
	BOX(1, const_doubleTag)
	MOVQ (R9)(R10*8), R10
	MOVQ R10, (AX)
	RET

float32:
	BOX(1, const_doubleTag)
	MOVSS    (R9)(R10*4), X0
	CVTSS2SD X0, X0
	MOVSD    X0, (AX)
	RET

int:
	MOVQ (R9)(R10*8), AX
	LEAQ 1(AX)(AX*1), AX
	RET

byte:
	MOVBLZX (R9)(R10*1), AX
	LEAL    1(AX)(AX*1), AX
	RET

int32:
	BOX(2, const_customTag)
	MOVLQSX (R9)(R10*4), R10
	MOVQ    $const_customInt32, (AX)
	MOVQ    R10, 8(AX)
	RET

int64:
	BOX(2, const_customTag)
	MOVQ (R9)(R10*8), R10
	MOVQ $const_customInt64, (AX)
	MOVQ R10, 8(AX)
	RET

#define STORED(move, from, bytes) \
	move from, (R9)(R10*bytes); \
	MOVL $1, AX; \
	RET

// Stores R8.
ROUTINE(caravan_storeElement)
	SWITCH_ON_KIND

float64:
	MOVQ (R8), R8
	STORED(MOVQ, R8, 8)

float32:
	MOVSD    (R8), X0
	CVTSD2SS X0, X0
	STORED(MOVSS, X0, 4)

int:
	SARQ $1, R8
	STORED(MOVQ, R8, 8)

byte:
	SHRL $1, R8
	STORED(MOVB, R8, 1)

int32:
	MOVQ 8(R8), R8
	STORED(MOVL, R8, 4)

int64:
	MOVQ 8(R8), R8
	STORED(MOVQ, R8, 8)
