#include "go_asm.h"
#include "textflag.h"
#include "direct_amd64.h"

// Loads the state of the channel AX, or goes to slow if it would need locking.
#define CHANNEL(state) \
	CMPB caravan∕runtime∕machine·parallel(SB), $0; \
	JNE  slow; \
	MOVQ 8(AX), state

// Moves the channel SI on by the tagged count DI, and leaves the count in SI, the address of those bytes of the buffer
// in buffer, and that of the string BX at the tagged offset CX in string. Goes to slow if it would reach the limit.
#define ADVANCE(limit, buffer, string) \
	CMPQ DI, $(2*const_longBytes); \
	JHI  slow; \
	MOVQ DI, string; \
	SHRQ $1, string; \
	MOVQ const_channelNext(SI), buffer; \
	ADDQ buffer, string; \
	CMPQ string, limit(SI); \
	JCC  slow; \
	MOVQ string, const_channelNext(SI); \
	ADDQ const_channelBuffer(SI), buffer; \
	SARQ $1, CX; \
	LEAQ (BX)(CX*1), string; \
	MOVQ DI, SI; \
	SHRQ $1, SI

// (channel, string, start, count)
ROUTINE(caml_ml_output)
	CHANNEL(SI)
	ADVANCE(const_channelRoom, R11, R10)
	MOVL $1, AX
	JMP  caravan_copy(SB)

slow:
	THROUGH_LIGHT_GATE(·goOutputBytes)

// (channel, bytes, start, count)
ROUTINE(caml_ml_input)
	CHANNEL(SI)
	ADVANCE(const_channelFilled, R10, R11)
	MOVQ DI, AX
	JMP  caravan_copy(SB)

slow:
	THROUGH_GATE(·goInputBytes)

// Moves the channel SI on by a byte, and leaves its address in CX.
#define STEP(limit) \
	MOVQ const_channelNext(SI), CX; \
	CMPQ CX, limit(SI); \
	JCC  slow; \
	LEAQ 1(CX), DI; \
	MOVQ DI, const_channelNext(SI); \
	ADDQ const_channelBuffer(SI), CX

// (channel, char)
ROUTINE(caml_ml_output_char)
	CHANNEL(SI)
	STEP(const_channelRoom)
	SHRL $1, BX
	MOVB BX, (CX)
	MOVL $1, AX
	RET

slow:
	THROUGH_LIGHT_GATE(·goOutputChar)

ROUTINE(caml_ml_input_char)
	CHANNEL(SI)
	STEP(const_channelFilled)
	MOVBLZX (CX), AX
	LEAL    1(AX)(AX*1), AX
	RET

slow:
	THROUGH_LIGHT_GATE(·goInputChar)
