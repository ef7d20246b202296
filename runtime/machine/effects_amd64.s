#include "go_asm.h"
#include "textflag.h"
#include "machine_amd64.h"

// Makes fiber the running one. A request for attention outlasts the change of limit.
#define SWITCH_TO(fiber) \
	MOVQ    fiber, Domain_fiber(R14); \
	MOVQ    const_fiberSP(fiber), SP; \
	MOVQ    const_fiberLimit(fiber), R11; \
	MOVQ    R11, const_stackLimit(R14); \
	CMPL    Domain_attention(R14), $0; \
	JEQ     2(PC); \
	MOVQ    $-1, const_stackLimit(R14)

// Tail-calls the closure, which is in the register after the last of count arguments.
#define APPLY(closure, count) \
	MOVL $count, R11; \
	MOVQ (closure), R10; \
	JMP  R10

// (effect)
ROUTINE(caml_perform)
retry:
	MOVQ Domain_fiber(R14), CX
	MOVQ const_fiberParent(CX), SI
	TESTQ SI, SI
	JEQ  unhandled
	LEAQ -const_continuationBytes(R15), BX
	CMPQ BX, const_allocLimit(R14)
	JCS  full
	MOVQ BX, R15
	MOVQ $const_continuationHeader, (BX)
	ADDQ $8, BX
	LEAQ 1(CX), DX
	MOVQ DX, 8*const_continuationFirst(BX)
	JMP  caravan_suspend(SB)

unhandled:
	THROUGH_GATE(·goRaiseUnhandled)

full:
	MOVQ ·goMakeRoomToPerform(SB), R11
	CALL caravan_gate(SB)
	BYTE $const_descriptorOpcode // an empty frame
	LONG $1
	JMP  retry

// (effect, continuation, its last fiber)
ROUTINE(caml_reperform)
	MOVQ  Domain_fiber(R14), DX
	MOVQ  const_fiberParent(DX), SI
	TESTQ SI, SI
	JEQ   unhandled
	MOVQ  DX, const_fiberParent-1(CX)
	MOVQ  DX, CX
	JMP   caravan_suspend(SB)

unhandled:
	THROUGH_GATE(·goResumeUnhandled)

// Ends the continuation BX with the running fiber CX, and calls that fiber's handler for effect AX on its parent SI.
ROUTINE(caravan_suspend)
	MOVQ SP, const_fiberSP(CX)
	MOVQ $0, const_fiberParent(CX)
	CMPB const_fiberDirty(CX), $0
	JEQ  clean

listed:
	MOVQ const_fiberOnEffect(CX), DI
	INCQ CX
	MOVQ CX, 8*const_continuationLast(BX)
	SWITCH_TO(SI)
	APPLY(DI, 3)

clean:
	MOVB $1, const_fiberDirty(CX)
	MOVQ Domain_dirtyFibers(R14), DX
	MOVQ DX, const_fiberNextDirty(CX)
	MOVQ CX, Domain_dirtyFibers(R14)
	JMP  listed

// Suspends the running fiber as the parent of last.
#define ADOPT(last) \
	MOVQ Domain_fiber(R14), DX; \
	MOVQ SP, const_fiberSP(DX); \
	MOVQ DX, const_fiberParent-1(last); \
	MOVQ $0, Domain_limbo(R14)

#define CLC_RET (0xC3F8-0x10000)

// (first fiber, function, argument, last fiber)
ROUTINE(caml_resume)
	DECQ AX
	JEQ  resumed
	ADOPT(DI)
	SWITCH_TO(AX)
	MOVQ CX, AX

	// `continue` passes the identity function. A perform is no call, so a jump back to it is predicted and a return is not.
	MOVQ (BX), R10
	CMPW const_genericEntrySize(R10), $CLC_RET
	JNE  apply
	CMPB const_arityOffset(R10), $1
	JNE  apply
	BYTE $0x5A // POPQ DX, which the assembler would find unbalanced
	JMP  DX

apply:
	APPLY(BX, 1)

resumed:
	THROUGH_GATE(·goRaiseAlreadyResumed)

// Frees the running fiber, and applies one of its handlers to AX on its parent.
#define FINISH(handler) \
	MOVQ Domain_fiber(R14), CX; \
	MOVQ handler(CX), BX; \
	MOVQ const_fiberParent(CX), SI; \
	MOVB $1, const_fiberFree(CX); \
	MOVQ Domain_freeFibers(R14), DX; \
	MOVQ DX, const_fiberNextFree(CX); \
	MOVQ CX, Domain_freeFibers(R14); \
	SWITCH_TO(SI); \
	APPLY(BX, 1)

// (new fiber, function, argument)
ROUTINE(caml_runstack)
	ADOPT(AX)
	DECQ AX
	SWITCH_TO(AX)
	MOVQ CX, AX
	MOVL $1, R11
	MOVQ (BX), R10
	CALL R10
	HANDLED_BY(caravan_fiberRaised)
	FINISH(const_fiberOnValue)

ROUTINE(caravan_fiberRaised)
	FINISH(const_fiberOnException)

// (value handler, exception handler, effect handler)
ROUTINE(caml_alloc_stack)
	MOVQ  Domain_freeFibers(R14), DI
	TESTQ DI, DI
	JEQ   none
	MOVQ  const_fiberNextFree(DI), DX
	MOVQ  DX, Domain_freeFibers(R14)
	MOVQ  AX, const_fiberOnValue(DI)
	MOVQ  BX, const_fiberOnException(DI)
	MOVQ  CX, const_fiberOnEffect(DI)
	MOVQ  const_fiberHigh(DI), DX
	MOVQ  DX, const_fiberSP(DI)
	MOVQ  $0, const_fiberParent(DI)
	MOVL  ·cycle(SB), DX
	MOVL  DX, const_fiberCycle(DI)
	MOVB  $0, const_fiberFree(DI)
	MOVQ  DI, Domain_limbo(R14)
	LEAQ  1(DI), AX
	RET

none:
	THROUGH_GATE(·goAllocStack)

// Empties the continuation AX and leaves its first fiber, untagged, in SI. It goes to slow, with nothing changed, if
// there is no fiber, the cycle has yet to scan it, or another domain takes it first.
#define TAKE_FIBERS(slow) \
	MOVQ 8*const_continuationFirst(AX), SI; \
	DECQ SI; \
	JEQ  slow; \
	MOVL ·cycle(SB), R10; \
	CMPL R10, const_fiberCycle(SI); \
	JNE  slow; \
	CMPB ·parallel(SB), $0; \
	JEQ  5(PC); \
	MOVL $1, R10; \
	XCHGQ R10, 8*const_continuationFirst(AX); \
	DECQ R10; \
	JEQ  slow; \
	MOVQ $1, 8*const_continuationFirst(AX); \
	MOVQ SI, Domain_limbo(R14)

// (continuation)
ROUTINE(caml_continuation_use_noexc)
	TAKE_FIBERS(slow)
	LEAQ 1(SI), AX
	RET

slow:
	THROUGH_LIGHT_GATE(·goUseContinuation)

// (continuation, value handler, exception handler, effect handler)
ROUTINE(caml_continuation_use_and_update_handler_noexc)
	TAKE_FIBERS(slow)
	MOVQ 8*const_continuationLast(AX), DX
	MOVQ BX, const_fiberOnValue-1(DX)
	MOVQ CX, const_fiberOnException-1(DX)
	MOVQ DI, const_fiberOnEffect-1(DX)
	LEAQ 1(SI), AX
	RET

slow:
	THROUGH_GATE(·goUseWithHandler)
