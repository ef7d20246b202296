#include "go_asm.h"
#include "textflag.h"
#include "machine_amd64.h"

// Stores R11 at R10. A field that held a young block is already remembered. Values are rotated as in Value.IsYoung.
ROUTINE(caravan_writeBarrier)
	MOVQ AX, Domain_scratch(R14)
	MOVQ (R10), AX
	MOVQ R11, (R10)
	RORQ $1, AX
	CMPQ AX, const_youngHalved(R14)
	JLT  wasOld

done:
	MOVQ Domain_scratch(R14), AX
	RET

wasOld:
	CMPB const_isMarking(R14), $0
	JNE  marking

logged:
	MOVQ Domain_scratch(R14), AX
	RORQ $1, R11
	CMPQ R11, const_youngHalved(R14)
	JLT  return
	MOVQ Domain_remembered+buffer_next(R14), R11
	CMPQ R10, -8(R11) // a stack or a queue that keeps emptying
	JEQ  return
	MOVQ R10, (R11)
	ADDQ $8, R11
	MOVQ R11, Domain_remembered+buffer_next(R14)
	CMPQ R11, Domain_remembered+buffer_end(R14)
	JEQ  full

return:
	RET

full:
	PRESERVING(·goSpillRemembered)

marking:
	MOVQ AX, Domain_scratch+8(R14)
	SHRQ $(const_majorShift-1), AX
	CMPL AX, $const_majorPrefix
	JNE  logged
	MOVQ R10, Domain_scratch+16(R14)
	MOVQ Domain_scratch+8(R14), AX
	ADDQ AX, AX
	MOVQ Domain_overwritten+buffer_next(R14), R10
	MOVQ AX, (R10)
	LEAQ 8(R10), AX
	MOVQ AX, Domain_overwritten+buffer_next(R14)
	MOVQ Domain_scratch+16(R14), R10
	CMPQ AX, Domain_overwritten+buffer_end(R14)
	JNE  logged
	MOVQ Domain_scratch(R14), AX
	PRESERVING(·goFullLog)
