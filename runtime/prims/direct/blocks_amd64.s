#include "go_asm.h"
#include "textflag.h"
#include "direct_amd64.h"

// The most bytes that caravan_copy reads before it writes any.
#define OVERLAP_BYTES 32

#define COPY_WIDE(offset) \
	VMOVDQU (R10)(offset*1), Y14; \
	VMOVDQU 32(R10)(offset*1), Y15; \
	VMOVDQU Y14, (R11)(offset*1); \
	VMOVDQU Y15, 32(R11)(offset*1)

// Copies SI bytes from R10 to R11, as a first and a last piece that may overlap. It keeps AX.
ROUTINE(caravan_copy)
	CMPQ SI, $8
	JCS  below8
	CMPQ SI, $16
	JHI  above16
	MOVQ (R10), BX
	MOVQ -8(R10)(SI*1), CX
	MOVQ BX, (R11)
	MOVQ CX, -8(R11)(SI*1)
	RET

below8:
	CMPQ SI, $4
	JCS  below4
	MOVL (R10), BX
	MOVL -4(R10)(SI*1), CX
	MOVL BX, (R11)
	MOVL CX, -4(R11)(SI*1)
	RET

below4:
	TESTQ   SI, SI
	JEQ     done
	MOVBLZX (R10), BX
	MOVBLZX -1(R10)(SI*1), CX
	MOVQ    SI, DI
	SHRQ    $1, DI
	MOVBLZX (R10)(DI*1), R10
	MOVB    BX, (R11)
	MOVB    R10, (R11)(DI*1)
	MOVB    CX, -1(R11)(SI*1)

done:
	RET

above16:
	CMPQ  SI, $OVERLAP_BYTES
	JHI   long
	MOVOU (R10), X14
	MOVOU -16(R10)(SI*1), X15
	MOVOU X14, (R11)
	MOVOU X15, -16(R11)(SI*1)
	RET

long:
	IF_WIDE(SI, const_wideBytes)
	SUBQ $32, SI
	XORL BX, BX

piece:
	MOVOU (R10)(BX*1), X14
	MOVOU 16(R10)(BX*1), X15
	MOVOU X14, (R11)(BX*1)
	MOVOU X15, 16(R11)(BX*1)
	ADDQ  $32, BX
	CMPQ  BX, SI
	JCS   piece
	MOVOU (R10)(SI*1), X14
	MOVOU 16(R10)(SI*1), X15
	MOVOU X14, (R11)(SI*1)
	MOVOU X15, 16(R11)(SI*1)
	RET

	// Between the first and the last piece, the stores are aligned.
wide:
	VMOVDQU (R10), Y14
	VMOVDQU Y14, (R11)
	SUBQ    $64, SI
	MOVL    R11, BX
	NOTL    BX
	ANDL    $31, BX
	INCL    BX
	CMPQ    BX, SI
	JCC     wideLast

widePiece:
	COPY_WIDE(BX)
	ADDQ $64, BX
	CMPQ BX, SI
	JCS  widePiece

wideLast:
	COPY_WIDE(SI)
	VZEROUPPER
	RET

// Fills SI bytes at R11 with the word BX, over and over. It keeps AX.
ROUTINE(caravan_fill)
	CMPQ       SI, $16
	JCS        below16
	MOVQ       BX, X14
	IF_WIDE(SI, const_wideBytes)
	PUNPCKLQDQ X14, X14
	MOVOU      X14, -16(R11)(SI*1)
	LEAQ       -32(R11)(SI*1), SI
	CMPQ       R11, SI
	JHI        last

piece:
	MOVOU X14, (R11)
	MOVOU X14, 16(R11)
	ADDQ  $32, R11
	CMPQ  R11, SI
	JLS   piece
	ADDQ  $16, SI
	CMPQ  R11, SI
	JHI   done

last:
	MOVOU X14, (R11)

done:
	RET

	// Either R11 and SI are whole words or the bytes of BX are alike, so aligning R11 keeps the pattern.
wide:
	VPBROADCASTQ X14, Y14
	VMOVDQU      Y14, (R11)
	LEAQ         -64(R11)(SI*1), SI
	ADDQ         $32, R11
	ANDQ         $-32, R11
	CMPQ         R11, SI
	JCC          wideLast

widePiece:
	VMOVDQA Y14, (R11)
	VMOVDQA Y14, 32(R11)
	ADDQ    $64, R11
	CMPQ    R11, SI
	JCS     widePiece

wideLast:
	VMOVDQU Y14, (SI)
	VMOVDQU Y14, 32(SI)
	VZEROUPPER
	RET

below16:
	CMPQ SI, $8
	JCS  below8
	MOVQ BX, (R11)
	MOVQ BX, -8(R11)(SI*1)
	RET

below8:
	SUBQ $1, SI
	JCS  done
	MOVB BX, (R11)(SI*1)
	JMP  below8

// (length)
ROUTINE(caml_create_bytes)
	MOVQ AX, CX
	SHRQ $4, CX
	INCQ CX
	ALLOCATE(CX, DI, slow)
	SET_HEADER(DI, CX, $const_stringTag, BX)
	NOTL AX
	ANDL $14, AX
	SHLQ $55, AX
	MOVQ AX, -8(DI)(CX*8)
	MOVQ DI, AX
	RET

slow:
	THROUGH_LIGHT_GATE(·goCreateBytes)

// (source, from, target, to, count)
ROUTINE(caml_blit_bytes)
	CMPQ SI, $(2*OVERLAP_BYTES+1)
	JHI  long

copy:
	SARQ $1, BX
	SARQ $1, DI
	SARQ $1, SI
	LEAQ (AX)(BX*1), R10
	LEAQ (CX)(DI*1), R11
	MOVL $1, AX
	JMP  caravan_copy(SB)

long:
	CMPQ AX, CX
	JEQ  slow
	CMPQ SI, $(2*const_longBytes)
	JCS  copy

slow:
	THROUGH_LIGHT_GATE(·goBlitBytes)

// (bytes, start, count, char)
ROUTINE(caml_fill_bytes)
	SARQ    $1, BX
	LEAQ    (AX)(BX*1), R11
	MOVQ    CX, SI
	SARQ    $1, SI
	SHRL    $1, DI
	MOVBLZX DI, DI
	MOVQ    $0x0101010101010101, BX
	IMULQ   DI, BX
	MOVL    $1, AX
	CMPQ    SI, $const_longBytes
	JHI     long
	JMP     caravan_fill(SB)

long:
	MOVQ BX, AX
	MOVQ R11, DI
	MOVQ SI, CX
	REP; STOSB
	MOVL $1, AX
	RET

// (length, element)
ROUTINE(caml_array_make)
	MOVQ    AX, SI
	SARQ    $1, SI
	ALLOCATE(SI, R11, slow)
	XORL    DI, DI
	TESTB   $1, BX
	JNE     fill
	CMPB    -8(BX), $const_doubleTag
	JNE     fill
	MOVL    $const_doubleArrayTag, DI
	MOVQ    (BX), BX

fill:
	SET_HEADER(R11, SI, DI, CX)
	MOVQ R11, AX
	CMPQ SI, $4
	JHI  long

	// The first, the last and the middle two, some of which are the same.
	MOVQ BX, (AX)
	MOVQ BX, -8(AX)(SI*8)
	LEAL -1(SI), CX
	SHRL $1, CX
	SHRL $1, SI
	MOVQ BX, (AX)(CX*8)
	MOVQ BX, (AX)(SI*8)
	RET

long:
	SHLQ $3, SI
	JMP  caravan_fill(SB)

slow:
	THROUGH_LIGHT_GATE(·goMakeArray)

// (length)
ROUTINE(caml_array_create_float)
	MOVQ AX, SI
	SARQ $1, SI
	ALLOCATE(SI, R11, slow)
	SET_HEADER(R11, SI, $const_doubleArrayTag, CX)
	MOVQ R11, AX
	RET

slow:
	THROUGH_LIGHT_GATE(·goCreateFloats)

// (untagged length, element in X0)
ROUTINE(caml_floatarray_make_unboxed)
	ALLOCATE(AX, R11, slow)
	SET_HEADER(R11, AX, $const_doubleArrayTag, CX)
	LEAQ (AX*8), SI
	MOVQ R11, AX
	MOVQ X0, BX
	JMP  caravan_fill(SB)

slow:
	THROUGH_GATE(·goMakeFloats)

// (tag, size) for an object or a plain block.
ROUTINE(caml_obj_block)
	MOVQ AX, DI
	SHRQ $1, DI
	CMPQ DI, $const_objectTag
	JEQ  scanned
	CMPQ DI, $const_firstOddTag
	JCC  slow

scanned:
	MOVQ BX, SI
	SARQ $1, SI
	ALLOCATE(SI, R11, slow)
	SET_HEADER(R11, SI, DI, CX)
	MOVQ R11, AX
	MOVL $1, BX
	SHLQ $3, SI
	JMP  caravan_fill(SB)

slow:
	THROUGH_LIGHT_GATE(·goNewBlock)

// Returns the new block R11, with the tag DI and a copy of the SI words at R10.
#define RETURN_COPY \
	SET_HEADER(R11, SI, DI, CX); \
	MOVQ R11, AX; \
	SHLQ $3, SI; \
	JMP  caravan_copy(SB)

// (array, start, count)
ROUTINE(caml_array_sub)
	MOVQ    CX, SI
	SARQ    $1, SI
	ALLOCATE(SI, R11, slow)
	MOVBLZX -8(AX), DI
	LEAQ    -4(AX)(BX*4), R10
	RETURN_COPY

slow:
	THROUGH_LIGHT_GATE(·goSub)

ROUTINE(caml_obj_dup)
	TESTB   $1, AX
	JNE     slow
	MOVBLZX -8(AX), DI
	CMPB    DI, $const_infixTag
	JEQ     slow
	WORDS(AX, SI)
	ALLOCATE(SI, R11, slow)
	MOVQ    AX, R10
	RETURN_COPY

slow:
	THROUGH_LIGHT_GATE(·goDuplicate)

// (first, second)
ROUTINE(caml_array_append)
	WORDS(AX, SI)
	WORDS(BX, R10)
	LEAQ    (SI)(R10*1), DI
	ALLOCATE(DI, R11, slow)
	MOVBLZX -8(AX), CX
	ORB     -8(BX), CX
	SET_HEADER(R11, DI, CX, DI)
	MOVQ    BX, const_spilled(R14)
	MOVQ    AX, R10
	MOVQ    R11, AX
	SHLQ    $3, SI
	LEAQ    (R11)(SI*1), CX
	MOVQ    CX, const_spilled+8(R14)
	CALL    caravan_copy(SB)
	MOVQ    const_spilled(R14), R10
	MOVQ    const_spilled+8(R14), R11
	WORDS(R10, SI)
	SHLQ    $3, SI
	JMP     caravan_copy(SB)

slow:
	THROUGH_LIGHT_GATE(·goAppendArrays)

// (list of arrays)
ROUTINE(caml_array_concat)
	XORL DI, DI
	XORL CX, CX
	MOVQ AX, R8

measure:
	TESTB $1, R8
	JNE   allocate
	MOVQ  (R8), R10
	ORB   -8(R10), CX
	WORDS(R10, SI)
	ADDQ  SI, DI
	MOVQ  8(R8), R8
	CMPQ  DI, $const_maxYoungWords
	JLS   measure

allocate:
	ALLOCATE(DI, R9, slow)
	SET_HEADER(R9, DI, CX, DI)
	MOVQ AX, R8
	MOVQ R9, AX

part:
	MOVQ  (R8), R10
	WORDS(R10, SI)
	SHLQ  $3, SI
	MOVQ  R9, R11
	ADDQ  SI, R9
	CALL  caravan_copy(SB)
	MOVQ  8(R8), R8
	TESTB $1, R8
	JEQ   part
	RET

slow:
	THROUGH_GATE(·goConcat)

// (source, from, target, to, count). A young target or one of floats needs no write barrier. Between markings, nor do
// elements that lie below the nursery, as small integers do.
ROUTINE(caml_array_blit)
	CMPQ SI, $(const_longBytes/4)
	JHI  slow
	CMPQ CX, const_youngStart(R14)
	JCC  plain
	CMPB -8(CX), $const_doubleArrayTag
	JEQ  plain
	CMPB const_isMarking(R14), $0
	JNE  slow
	LEAQ -4(AX)(BX*4), R10
	MOVQ SI, R11

element:
	SUBQ $2, R11
	JCS  plain
	MOVQ -4(R10)(R11*4), DX
	CMPQ DX, const_youngStart(R14)
	JLT  element
	JMP  slow

plain:
	CMPQ SI, $(OVERLAP_BYTES/4+1)
	JLS  copy
	CMPQ AX, CX
	JEQ  slow

copy:
	LEAQ -4(AX)(BX*4), R10
	LEAQ -4(CX)(DI*4), R11
	LEAQ -4(SI*4), SI
	MOVL $1, AX
	JMP  caravan_copy(SB)

slow:
	THROUGH_GATE(·goBlit)

// (array, start, count, element)
ROUTINE(caml_array_fill)
	CMPQ  CX, $(const_longBytes/4)
	JHI   slow
	CMPB  -8(AX), $0
	JNE   floats
	CMPQ  AX, const_youngStart(R14)
	JCC   plain
	CMPB  const_isMarking(R14), $0
	JNE   slow
	CMPQ  DI, const_youngStart(R14)
	JGE   slow

plain:
	LEAQ -4(AX)(BX*4), R11
	LEAQ -4(CX*4), SI
	MOVQ DI, BX
	MOVL $1, AX
	JMP  caravan_fill(SB)

floats:
	CMPB -8(AX), $const_doubleArrayTag
	JNE  slow
	MOVQ (DI), DI
	JMP  plain

slow:
	THROUGH_GATE(·goFill)

// (array, untagged start, untagged count, element in X0)
ROUTINE(caml_floatarray_fill_unboxed)
	LEAQ (AX)(BX*8), R11
	LEAQ (CX*8), SI
	MOVQ X0, BX
	MOVL $1, AX
	JMP  caravan_fill(SB)

ROUTINE(caml_obj_tag)
	TESTB   $7, AX
	JNE     unaligned
	MOVBLZX -8(AX), AX
	LEAL    1(AX)(AX*1), AX
	RET

unaligned:
	TESTB $1, AX
	MOVL  $(2*const_intTag+1), AX
	JNE   done
	MOVL  $(2*const_unalignedTag+1), AX

done:
	RET
