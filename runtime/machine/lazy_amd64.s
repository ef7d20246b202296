#include "go_asm.h"
#include "textflag.h"
#include "machine_amd64.h"

// (lazy value): 0 if this call is the one that takes it, and otherwise 1.
ROUTINE(caml_lazy_update_to_forcing)
	TESTB $1, AX
	JNE   taken
	CMPB  -8(AX), $const_lazyTag
	JNE   taken
	CMPB  ·parallel(SB), $0
	JNE   locked
	MOVB  $const_forcingTag, -8(AX)
	MOVL  $1, AX
	RET

locked:
	MOVQ AX, BX
	MOVL $const_lazyTag, AX
	MOVL $const_forcingTag, CX
	LOCK
	CMPXCHGB CX, -8(BX)
	JNE  taken
	MOVL $1, AX
	RET

taken:
	MOVL $3, AX
	RET

ROUTINE(caml_lazy_reset_to_lazy)
	MOVB $const_lazyTag, -8(AX)
	MOVL $1, AX
	RET

ROUTINE(caml_lazy_update_to_forward)
	MOVB $const_forwardTag, -8(AX)
	MOVL $1, AX
	RET
