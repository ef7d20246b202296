#include "go_asm.h"
#include "textflag.h"
#include "machine_amd64.h"

#define SYS_rt_sigreturn 15
#define SYS_getpid 39
#define SYS_gettid 186
#define SYS_tgkill 234
#define SIGURG 23
#define SI_TKILL -6

// Called by the kernel, on any thread, with the signal in DI and its description at SI. It records the signal,
// interrupts the domains, and wakes those whose threads may be blocked in a system call.
ROUTINE(caravan_signalHandler)
	CMPL DI, $const_wakeSignal
	JEQ  done
	CMPL DI, $SIGURG
	JNE  record
	CMPL 8(SI), $SI_TKILL // Go's scheduler, asking for a preemption
	JEQ  done

record:
	LEAL -1(DI), CX
	MOVL $1, AX
	SHLQ CX, AX
	LOCK
	ORQ  AX, ·pendingSignals(SB)
	MOVL $SYS_gettid, AX
	SYSCALL
	MOVQ AX, R9
	MOVL ·domainCount(SB), R8

domain:
	LEAQ  ·domains(SB), AX
	MOVQ  -8(AX)(R8*8), AX
	MOVL  $1, Domain_attention(AX)
	MOVQ  $-1, const_stackLimit(AX)
	MOVQ  Domain_thread(AX), SI
	TESTQ SI, SI
	JEQ   next
	CMPQ  SI, R9
	JEQ   next
	MOVL  $SYS_getpid, AX
	SYSCALL
	MOVQ  AX, DI
	MOVL  $const_wakeSignal, DX
	MOVL  $SYS_tgkill, AX
	SYSCALL

next:
	DECL R8
	JNE  domain

done:
	RET

ROUTINE(caravan_signalReturn)
	MOVL $SYS_rt_sigreturn, AX
	SYSCALL
	INT  $3

DATA ·signalHandlerCode+0(SB)/8, $caravan_signalHandler(SB)
GLOBL ·signalHandlerCode(SB), NOPTR, $8
DATA ·signalReturnCode+0(SB)/8, $caravan_signalReturn(SB)
GLOBL ·signalReturnCode(SB), NOPTR, $8
