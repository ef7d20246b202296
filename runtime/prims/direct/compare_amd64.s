#include "go_asm.h"
#include "textflag.h"
#include "direct_amd64.h"

// Turns the flags into -1, 0 or 1 in CX, using scratch.
#define ORDER(above, below, scratch) \
	above   CX; \
	below   scratch; \
	SUBB    scratch, CX; \
	MOVBQSX CX, CX

// Goes to different if the words at the two addresses differ before their last byte. That decides between two strings,
// since padding is zeros up to the last byte.
#define FIRST_SEVEN(left, right, different) \
	MOVQ left, CX; \
	XORQ right, CX; \
	SHLQ $8, CX; \
	JNE  different

// Clears in Y15 each byte at which the strings AX and BX differ, in the 32 at an offset from the word SI.
#define MATCH_WIDE(offset) \
	VMOVDQU  offset(AX)(SI*8), Y14; \
	VPCMPEQB offset(BX)(SI*8), Y14, Y14; \
	VPAND    Y14, Y15, Y15

// Sets Y15 from the first 64 bytes.
#define START_MATCH \
	VMOVDQU  (AX)(SI*8), Y15; \
	VPCMPEQB (BX)(SI*8), Y15, Y15; \
	MATCH_WIDE(32)

#define UNLESS_MATCHED(different) \
	VPMOVMSKB Y15, CX; \
	INCL      CX; \
	JNE       different

// Goes to different, with SI at most 7 words before the difference, unless the strings AX and BX agree on their first
// DI words, which are at least 8. It leaves DI 8 less, and if they agree SI the same. Long strides align the loads from AX.
#define SCAN_WIDE(different) \
	SUBQ $8, DI; \
	XORL SI, SI; \
	CMPQ DI, $16; \
	JCS  scan; \
	START_MATCH; \
	UNLESS_MATCHED(different); \
	LEAQ 64(AX), SI; \
	ANDQ $-32, SI; \
	SUBQ AX, SI; \
	SHRQ $3, SI; \
stride: \
	START_MATCH; \
	MATCH_WIDE(64); \
	MATCH_WIDE(96); \
	UNLESS_MATCHED(scan); \
	LEAQ 24(SI), CX; \
	ADDQ $16, SI; \
	CMPQ CX, DI; \
	JCS  stride; \
	JMP  more; \
scan: \
	START_MATCH; \
	UNLESS_MATCHED(different); \
	ADDQ $8, SI; \
more: \
	CMPQ SI, DI; \
	JCS  scan; \
	MOVQ DI, SI; \
	START_MATCH; \
	UNLESS_MATCHED(different); \
	VZEROUPPER

// Orders the strings AX and BX into CX. It keeps R10 and R11.
ROUTINE(caravan_orderStrings)
	XORL SI, SI
	FIRST_SEVEN((AX), (BX), differ)
	MOVQ    -8(AX), DI
	CMPQ    DI, -8(BX)
	CMOVQHI -8(BX), DI
	SHRQ    $const_sizeShift, DI
	DECQ    DI
	JEQ     lengths
	CMPQ    DI, $4
	JCS     word
	IF_WIDE(DI, const_wideBytes/8)

	// DI words are free of padding in both.
pair:
	MOVOU    (AX)(SI*8), X14
	MOVOU    (BX)(SI*8), X15
	PCMPEQB  X14, X15
	PMOVMSKB X15, CX
	INCW     CX
	JNE      word
	ADDQ     $2, SI
	LEAQ     2(SI), CX
	CMPQ     CX, DI
	JCS      pair

word:
	MOVQ (AX)(SI*8), CX
	CMPQ CX, (BX)(SI*8)
	JNE  differ
	INCQ SI
	CMPQ SI, DI
	JCS  word

last:
	FIRST_SEVEN((AX)(SI*8), (BX)(SI*8), differ)

lengths:
	WORDS(AX, SI)
	LENGTH(AX, SI, CX)
	WORDS(BX, DI)
	LENGTH(BX, DI, CX)
	CMPQ SI, DI
	ORDER(SETHI, SETCS, AX)
	RET

differ:
	MOVQ   (AX)(SI*8), AX
	MOVQ   (BX)(SI*8), BX
	BSWAPQ AX
	BSWAPQ BX
	CMPQ   AX, BX
	SBBQ   CX, CX
	ORQ    $1, CX
	RET

wide:
	SCAN_WIDE(near)
	ADDQ $8, SI
	JMP  last

near:
	VZEROUPPER
	ADDQ $8, DI
	JMP  word

ROUTINE(caml_string_compare)
	MOVQ   (AX), CX
	MOVQ   (BX), DI
	BSWAPQ CX
	BSWAPQ DI
	SHRQ   $8, CX
	SHRQ   $8, DI
	CMPQ   CX, DI
	JEQ    alike
	SBBQ   AX, AX
	ANDQ   $-4, AX
	ADDQ   $3, AX
	RET

alike:
	XORL CX, CX
	CMPQ AX, BX
	JEQ  decided
	CALL caravan_orderStrings(SB)

decided:
	LEAQ 1(CX)(CX*1), AX
	RET

// Equal strings have equal words, padding included. The last word comes second, as the likeliest to differ.
#define STRING_EQUALITY(ifEqual, ifUnequal) \
	MOVQ     (AX), CX; \
	CMPQ     CX, (BX); \
	JNE      unequal; \
	MOVQ     -8(AX), CX; \
	CMPQ     CX, -8(BX); \
	JNE      unequal; \
	SHRQ     $const_sizeShift, CX; \
	MOVQ     -8(AX)(CX*8), DI; \
	CMPQ     DI, -8(BX)(CX*8); \
	JNE      unequal; \
	SUBQ     $3, CX; \
	JCS      equal; \
	CMPQ     AX, BX; \
	JEQ      equal; \
	IF_WIDE(CX, const_wideBytes/8-2); \
pair: \
	MOVOU    (AX)(CX*8), X14; \
	MOVOU    (BX)(CX*8), X15; \
	PCMPEQB  X14, X15; \
	PMOVMSKB X15, DI; \
	INCW     DI; \
	JNE      unequal; \
	SUBQ     $2, CX; \
	JCC      pair; \
equal: \
	MOVL     $ifEqual, AX; \
	RET; \
wide: \
	LEAQ     2(CX), DI; \
	SCAN_WIDE(different); \
	JMP      equal; \
different: \
	VZEROUPPER; \
unequal: \
	MOVL     $ifUnequal, AX; \
	RET

ROUTINE(caml_string_equal)
	STRING_EQUALITY(3, 1)

ROUTINE(caml_string_notequal)
	STRING_EQUALITY(1, 3)

// Orders the values AX and BX into CX, or leaves them as they were and is undecided: on a NaN, a lazy value, anything
// that raises, and deep nesting. It walks the fields from SI to R10, whose partners lie DI further on, and stacks the
// unfinished ones at R11.
ROUTINE(caravan_order)
	MOVQ AX, const_savedArguments(R14)
	MOVQ BX, const_savedArguments+8(R14)
	LEAQ const_workStart(R14), R11
	XORL SI, SI
	XORL R10, R10
	CMPQ AX, BX
	JNE  distinct

same:
	TESTB $1, AX
	JNE   next
	CMPB  const_isTotal(R14), $0
	JEQ   blocks

next:
	CMPQ SI, R10
	JEQ  pop

field:
	MOVQ (SI), AX
	MOVQ (SI)(DI*1), BX
	ADDQ $8, SI
	CMPQ AX, BX
	JEQ  same

distinct:
	TESTB $1, AX
	JNE   leftInt
	TESTB $1, BX
	JNE   rightInt

blocks:
	MOVQ -8(AX), CX
	CMPB CX, $const_firstOddTag
	JCC  odd
	CMPQ CX, -8(BX)
	JNE  headers
	SHRQ $const_sizeShift, CX
	JEQ  next
	CMPQ SI, R10
	JEQ  enter
	MOVQ SI, (R11)
	MOVQ DI, 8(R11)
	MOVQ R10, 16(R11)
	ADDQ $24, R11
	LEAQ const_workEnd(R14), SI
	CMPQ R11, SI
	JHI  giveUp

enter:
	MOVQ AX, SI
	MOVQ BX, DI
	SUBQ AX, DI
	LEAQ (AX)(CX*8), R10
	JMP  field

pop:
	LEAQ const_workStart(R14), CX
	SUBQ R11, CX
	JEQ  done
	SUBQ $24, R11
	MOVQ (R11), SI
	MOVQ 8(R11), DI
	MOVQ 16(R11), R10
	JMP  field

leftInt:
	TESTB $1, BX
	JEQ   intAndBlock
	CMPQ  AX, BX

signed:
	ORDER(SETGT, SETLT, AX)

done:
	RET

intAndBlock:
	CMPB -8(BX), $const_forwardTag
	JEQ  giveUp
	MOVQ $-1, CX
	RET

rightInt:
	CMPB -8(AX), $const_forwardTag
	JEQ  giveUp
	MOVL $1, CX
	RET

odd:
	CMPB CX, -8(BX)
	JNE  headers
	CMPB CX, $const_stringTag
	JNE  notString
	MOVQ (AX), CX
	CMPQ CX, (BX)
	JNE  strings
	MOVQ -8(AX), CX
	ORQ  -8(BX), CX
	CMPQ CX, $(2<<const_sizeShift)
	JCS  next

strings:
	MOVQ  SI, const_spilled(R14)
	MOVQ  DI, const_spilled+8(R14)
	CALL  caravan_orderStrings(SB)
	TESTL CX, CX
	JNE   done
	MOVQ  const_spilled(R14), SI
	MOVQ  const_spilled+8(R14), DI
	JMP   next

notString:
	CMPB CX, $const_objectTag
	JEQ  secondWords
	CMPB CX, $const_doubleTag
	JCS  giveUp
	CMPB CX, $const_customTag
	JEQ  customs
	CMPQ CX, -8(BX)
	JNE  headers
	SHRQ $const_sizeShift, CX
	JEQ  next

float:
	MOVSD   (AX), X14
	UCOMISD (BX), X14
	JPS     giveUp
	JNE     unsigned
	ADDQ    $8, AX
	ADDQ    $8, BX
	DECQ    CX
	JNE     float
	JMP     next

customs:
	MOVQ (AX), CX
	CMPQ CX, (BX)
	JNE  giveUp
	CMPQ CX, $const_lastBoxedInt
	JHI  giveUp

secondWords:
	MOVQ 8(AX), AX
	CMPQ AX, 8(BX)
	JEQ  next
	JMP  signed

	// The tags decide, and then the sizes, unless one block stands for another.
headers:
	MOVQ -8(AX), AX
	MOVQ -8(BX), BX
	LEAL -const_infixTag(AX), CX
	CMPB CX, $(const_forwardTag-const_infixTag)
	JLS  giveUp
	LEAL -const_infixTag(BX), CX
	CMPB CX, $(const_forwardTag-const_infixTag)
	JLS  giveUp
	RORQ $8, AX
	RORQ $8, BX
	CMPQ AX, BX

unsigned:
	SBBQ CX, CX
	ORQ  $1, CX
	RET

giveUp:
	MOVQ const_savedArguments(R14), AX
	MOVQ const_savedArguments+8(R14), BX
	MOVL $const_undecided, CX
	RET

// Leaves the flags as after a signed comparison of AX and BX, or goes to slow.
#define COMPARE(total) \
	MOVL  AX, CX; \
	ANDL  BX, CX; \
	TESTB $1, CX; \
	JNE   integers; \
	MOVB  $total, const_isTotal(R14); \
	CALL  caravan_order(SB); \
	CMPL  CX, $const_undecided; \
	JEQ   slow; \
	MOVQ  CX, AX; \
	XORL  BX, BX; \
integers: \
	XORL  CX, CX; \
	CMPQ  AX, BX

#define RELATION(holds, function) \
	COMPARE(0); \
	holds CX; \
	LEAL  1(CX)(CX*1), AX; \
	RET; \
slow: \
	THROUGH_LIGHT_GATE(function)

ROUTINE(caml_compare)
	COMPARE(1)
	ORDER(SETGT, SETLT, AX)
	LEAQ 1(CX)(CX*1), AX
	RET

slow:
	THROUGH_LIGHT_GATE(·goCompare)

ROUTINE(caml_equal)
	RELATION(SETEQ, ·goEqual)

ROUTINE(caml_notequal)
	RELATION(SETNE, ·goNotEqual)

ROUTINE(caml_lessthan)
	RELATION(SETLT, ·goLess)

ROUTINE(caml_lessequal)
	RELATION(SETLE, ·goLessOrEqual)

ROUTINE(caml_greaterthan)
	RELATION(SETGT, ·goGreater)

ROUTINE(caml_greaterequal)
	RELATION(SETGE, ·goGreaterOrEqual)
