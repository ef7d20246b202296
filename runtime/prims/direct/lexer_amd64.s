#include "go_asm.h"
#include "textflag.h"
#include "direct_amd64.h"

// The fields of Lexing.lex_tables, which are strings of 16-bit numbers.
#define BASES 0(AX)
#define ACCEPTS 8(AX)
#define DEFAULTS 16(AX)
#define ENTRIES 24(AX)
#define OWNERS 32(AX)

// The fields of Lexing.lexbuf.
#define BUFFER 8(CX)
#define FILLED 16(CX)
#define START 32(CX)
#define POSITION 40(CX)
#define LAST_POSITION 48(CX)
#define LAST_ACTION 56(CX)
#define AT_END 64(CX)

#define END_OF_INPUT 256
#define NO_ACTION -1

#define ELEMENT(table, index, result) \
	MOVQ    table, R13; \
	MOVWQSX (R13)(index*2), result

// Sets DX to the state that follows BX, whose base is R9, on the character DX. R11 is the default, and R12 the owners.
#define FOLLOW \
	ADDQ    R9, DX; \
	CMPW    BX, (R12)(DX*2); \
	ELEMENT(ENTRIES, DX, DX); \
	CMOVQNE R11, DX

// Notes that the input up to SI matches, if the state BX has an action.
#define ACCEPT(otherwise) \
	ELEMENT(ACCEPTS, BX, R10); \
	LEAQ 1(R10)(R10*1), R10; \
	TESTQ R10, R10; \
	JLT  otherwise; \
	MOVQ R10, LAST_ACTION; \
	LEAQ 1(SI)(SI*1), R10; \
	MOVQ R10, LAST_POSITION

// (tables, state, lexbuf) for rules that bind no part of their match. It returns an action, or a negative state to
// resume from when the buffer has more input. It reads the text R8 from SI to DI.
ROUTINE(caml_lex_engine)
	MOVQ POSITION, SI
	SARQ $1, BX
	JMI  resume
	MOVQ SI, START
	MOVQ SI, LAST_POSITION
	MOVQ $NO_ACTION, LAST_ACTION
	NOTQ BX

resume:
	NOTQ BX
	SARQ $1, SI
	MOVQ FILLED, DI
	SARQ $1, DI
	MOVQ BUFFER, R8
	MOVQ OWNERS, R12

state:
	ELEMENT(BASES, BX, R9)
	TESTQ R9, R9
	JLT   final
	ELEMENT(DEFAULTS, BX, R11)

	// While a state leads back to itself, as in a word or a comment, no load waits for the one before.
character:
	CMPQ    SI, DI
	JGE     exhausted
	MOVBLZX (R8)(SI*1), DX
	FOLLOW
	CMPQ    DX, BX
	JNE     leave
	INCQ    SI
	JMP     character

leave:
	ACCEPT(advance)

advance:
	INCQ  SI
	MOVQ  DX, BX
	TESTQ BX, BX
	JGE   state

backtrack:
	MOVQ LAST_POSITION, SI
	MOVQ SI, POSITION
	MOVQ LAST_ACTION, AX
	CMPQ AX, $NO_ACTION
	JEQ  empty
	RET

exhausted:
	ACCEPT(refill)

refill:
	MOVQ  BX, R10
	CMPQ  AT_END, $1
	JEQ   stop
	MOVL  $END_OF_INPUT, DX
	FOLLOW
	MOVQ  DX, BX
	TESTQ BX, BX
	JLT   backtrack
	MOVQ  $1, AT_END
	JMP   state

final:
	MOVQ R9, R10

	// Both an action in a base and a state in a result are stored as their complements.
stop:
	LEAQ 1(SI)(SI*1), SI
	MOVQ SI, POSITION
	NOTQ R10
	LEAQ 1(R10)(R10*1), AX
	RET

empty:
	THROUGH_GATE(·goEmptyToken)
