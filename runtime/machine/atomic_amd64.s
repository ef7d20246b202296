#include "go_asm.h"
#include "textflag.h"
#include "machine_amd64.h"

// With one domain these are plain loads and stores.

// Returns AX after an atomic instruction has replaced CX with BX at DI, and does what the write barrier would have.
ROUTINE(caravan_exchanged)
	CMPQ  DI, const_youngStart(R14)
	JCC   done
	TESTB $1, CX
	JNE   stored
	CMPQ  CX, const_youngStart(R14)
	JCC   done
	CMPB  const_isMarking(R14), $0
	JNE   slow

stored:
	TESTB $1, BX
	JNE   done
	CMPQ  BX, const_youngStart(R14)
	JCC   slow

done:
	RET

slow:
	THROUGH_LIGHT_GATE(·goExchanged)

// (atomic, new)
ROUTINE(caml_atomic_exchange)
	MOVQ AX, DI
	CMPB ·parallel(SB), $0
	JNE  locked
	MOVQ (DI), AX
	JMP  caravan_storeAtomic(SB)

locked:
	MOVQ  BX, CX
	XCHGQ CX, (DI)
	MOVQ  CX, AX
	JMP   caravan_exchanged(SB)

// Stores BX at DI and returns AX.
ROUTINE(caravan_storeAtomic)
	CMPQ DI, const_youngStart(R14)
	JCS  old
	MOVQ BX, (DI)
	RET

old:
	MOVQ DI, R10
	MOVQ BX, R11
	JMP  caravan_writeBarrier(SB)

// (atomic, expected, new)
ROUTINE(caml_atomic_cas)
	MOVQ AX, DI
	MOVQ BX, AX
	MOVQ CX, BX
	CMPB ·parallel(SB), $0
	JNE  locked
	CMPQ AX, (DI)
	JNE  differs
	MOVL $3, AX
	JMP  caravan_storeAtomic(SB)

locked:
	LOCK
	CMPXCHGQ BX, (DI)
	JNE      differs
	MOVQ     AX, CX
	MOVL     $3, AX
	JMP      caravan_exchanged(SB)

differs:
	MOVL $1, AX
	RET

// (atomic, increment)
ROUTINE(caml_atomic_fetch_add)
	DECQ BX
	CMPB ·parallel(SB), $0
	JNE  locked
	XADDQ BX, (AX)
	MOVQ BX, AX
	RET

locked:
	LOCK
	XADDQ BX, (AX)
	MOVQ  BX, AX
	RET

ROUTINE(caml_dls_get)
	MOVQ const_localState(R14), AX
	RET

ROUTINE(caml_fresh_oo_id)
	CMPB ·parallel(SB), $0
	JNE  locked
	MOVQ ·identities(SB), AX
	INCQ ·identities(SB)
	LEAQ 1(AX)(AX*1), AX
	RET

locked:
	MOVL $1, AX
	LOCK
	XADDQ AX, ·identities(SB)
	LEAQ 1(AX)(AX*1), AX
	RET
