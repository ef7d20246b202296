#include "go_asm.h"
#include "textflag.h"
#include "machine_amd64.h"

// Raises from a routine or a primitive. If its caller does not look at the carry flag, it has no handler either.
ROUTINE(caravan_raisePending)
	MOVQ Domain_exception(R14), AX
	MOVQ $0, Domain_exception(R14)
	MOVQ (SP), R10
	CMPB (R10), $const_descriptorOpcode
	JEQ  described
	CMPB (R10), $const_clearCarryOpcode
	JNE  2(PC)
	INCQ (SP)
	RETURN_RAISING

described:
	MOVLQSX 1(R10), R11
	TESTB   $1, R11
	JEQ     long
	ANDL    $const_inlineWordsField, R11
	LEAQ    8(SP)(R11*2), SP
	RETURN_RAISING

long:
	SARQ $1, R11
	MOVL const_longWords(R10)(R11*1), R11
	LEAQ 8(SP)(R11*8), SP
	RETURN_RAISING

ROUTINE(caravan_raise)
	CMPB Domain_tracing(R14), $0
	JNE  traced
	RETURN_RAISING

traced:
	THROUGH_GATE(·goTracedRaise)

// A Trace and a Raise in one call.
#define RAISE_HERE(again) \
	CMPB const_isRecording(R14), $0; \
	JNE  recording; \
	RETURN_RAISING; \
recording: \
	MOVL $again, BX; \
	THROUGH_GATE(·goRaiseHere)

ROUTINE(caravan_raiseHere)
	RAISE_HERE(0)

ROUTINE(caravan_reraiseHere)
	RAISE_HERE(1)
