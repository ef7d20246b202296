#include "go_asm.h"
#include "textflag.h"
#include "machine_amd64.h"

#define SYS_write 1
#define SYS_mmap 9
#define SYS_rt_sigaction 13
#define SYS_exit_group 231
#define PROT_READ_WRITE 3
#define MAP_PRIVATE_ANONYMOUS 0x22
#define MAP_FIXED 0x10

// The executable's entry point. It notes the signals' dispositions before Go's runtime replaces them.
ROUTINE(caravan_entry)
	MOVL $(const_standardSignals-1), DI
	LEAQ ·inheritedActions+((const_standardSignals-1)*signalAction__size)(SB), DX
	XORL SI, SI
	MOVL $8, R10

signal:
	MOVL $SYS_rt_sigaction, AX
	SYSCALL
	SUBQ $signalAction__size, DX
	DECL DI
	JNE  signal
	JMP  _rt0_amd64_linux(SB)

// (address, size): returns address space, unless it is wanted at a particular address. Go would map over a gigabyte that
// it never touches, which counts against `ulimit -v`. Nothing else uses this region, so it needs no mapping yet.
ROUTINE(caravan_goReserve)
	TESTQ AX, AX
	MOVL  $0, AX
	JNE   done
	LOCK
	XADDQ BX, reserved<>(SB)
	MOVQ  BX, AX

done:
	RET

DATA reserved<>(SB)/8, $const_goBase
GLOBL reserved<>(SB), NOPTR, $8

// (address, size)
ROUTINE(caravan_goMap)
	MOVQ AX, DI
	MOVQ BX, SI
	MOVL $(MAP_PRIVATE_ANONYMOUS|MAP_FIXED), R10
	JMP  mapOrExit<>(SB)

// (size)
ROUTINE(caravan_goAllocate)
	XORL DI, DI
	MOVQ AX, SI
	MOVL $MAP_PRIVATE_ANONYMOUS, R10
	JMP  mapOrExit<>(SB)

#define COMPLAINT_BYTES 27
DATA complaint<>(SB)/COMPLAINT_BYTES, $"Fatal error: out of memory\n"
GLOBL complaint<>(SB), RODATA|NOPTR, $COMPLAINT_BYTES

// Go would answer a failure with a trace of its goroutines.
ROUTINE(mapOrExit<>)
	MOVL  $PROT_READ_WRITE, DX
	MOVQ  $-1, R8
	XORL  R9, R9
	MOVL  $SYS_mmap, AX
	SYSCALL
	TESTQ AX, AX
	JMI   failed
	RET

failed:
	MOVL $SYS_write, AX
	MOVL $2, DI
	LEAQ complaint<>(SB), SI
	MOVL $COMPLAINT_BYTES, DX
	SYSCALL
	MOVL $SYS_exit_group, AX
	SYSCALL
	INT  $3
