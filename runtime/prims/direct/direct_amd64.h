// The routines take their arguments in AX, BX, CX, DI and SI, and the light ones change only those, R10, R11, X14 and X15.
// R14 is the domain and R15 the allocation pointer.
#define ROUTINE(name) TEXT name(SB), NOSPLIT|NOFRAME, $0-0

// Both tail-call a Go primitive with the arguments that are in the registers. Those that abi.IsLight names need the second.
#define THROUGH_GATE(function) \
	MOVQ function(SB), R11; \
	JMP  caravan_gate(SB)

#define THROUGH_LIGHT_GATE(function) \
	MOVQ function(SB), R11; \
	JMP  caravan_lightGate(SB)

#define WORDS(block, words) \
	MOVQ -8(block), words; \
	SHRQ $const_sizeShift, words

// Takes a string's size in words, and leaves its length there.
#define LENGTH(string, words, scratch) \
	MOVBLZX -1(string)(words*8), scratch; \
	LEAQ    -1(words*8), words; \
	SUBQ    scratch, words

// Allocates from 1 to maxYoungWords words, changing only block if it cannot. Its header is left to set.
#define ALLOCATE(words, block, otherwise) \
	LEAQ -1(words), block; \
	CMPQ block, $const_maxYoungWords; \
	JCC  otherwise; \
	NOTQ block; \
	LEAQ -8(R15)(block*8), block; \
	CMPQ block, const_allocLimit(R14); \
	JCS  otherwise; \
	MOVQ block, R15; \
	ADDQ $8, block

#define SET_HEADER(block, words, tag, scratch) \
	IMUL3Q $(1<<const_sizeShift), words, scratch; \
	ORQ    tag, scratch; \
	MOVQ   scratch, -8(block)

// Goes to wide if the unsigned count is at least the given one and the processor has 32-byte vectors.
#define IF_WIDE(count, least) \
	CMPQ count, $(least); \
	JCS  3(PC); \
	CMPB ·hasAVX2(SB), $0; \
	JNE  wide
