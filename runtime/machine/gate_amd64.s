#include "go_asm.h"
#include "funcdata.h"
#include "textflag.h"
#include "machine_amd64.h"

// enter leaves a frame on Go's stack, and each gate takes it over as its own. Go's unwinder then finds only Go frames
// and one assembly function of the size it expects, so Go's stack can grow, and be scanned, under a primitive.
// The frame holds the callee's spill area, the domain, and the distance to Go's frame pointer.
#define FRAME_BYTES 224
#define FRAME_DOMAIN const_DomainInGate
#define FRAME_BP 208

// Calls the Go function value R11, with the domain in AX. The assembler would mark a function that writes SP as one
// that cannot be unwound, so those two moves are bytes.
#define CALL_GO \
	MOVQ  Domain_fiber(AX), DX; \
	MOVQ  SP, const_fiberSP(DX); \
	MOVQ  R15, Domain_alloc(AX); \
	MOVQ  Domain_goG(AX), R14; \
	XORPS X15, X15; \
	ADJSP $FRAME_BYTES; \
	BYTE  $0x48; BYTE $0x8B; BYTE $0xA0; LONG $Domain_goSP; /* MOVQ Domain_goSP(AX), SP */ \
	MOVQ  R11, DX; \
	MOVQ  (R11), R11; \
	CALL  R11; \
	MOVQ  FRAME_DOMAIN(SP), R14; \
	MOVQ  SP, Domain_goSP(R14); \
	MOVQ  Domain_alloc(R14), R15; \
	MOVQ  Domain_fiber(R14), DX; \
	BYTE  $0x48; BYTE $0x8B; BYTE $0x62; BYTE $const_fiberSP /* MOVQ const_fiberSP(DX), SP */

// func enter(d *Domain, code uintptr, count int, arguments *[4]Value)
TEXT ·enter(SB), NOSPLIT|NOFRAME, $0-32
	MOVQ d+0(FP), DX
	MOVQ code+8(FP), R10
	MOVQ count+16(FP), R11
	MOVQ arguments+24(FP), DI
	JMP  caravan_enter(SB)

ROUTINE(caravan_enter)
	SUBQ $FRAME_BYTES, SP
	MOVQ DX, FRAME_DOMAIN(SP)
	SUBQ SP, BP
	MOVQ BP, FRAME_BP(SP)
	MOVQ SP, Domain_goSP(DX)
	MOVQ R14, Domain_goG(DX)
	MOVQ DX, R14
	MOVQ Domain_alloc(R14), R15
	MOVQ (DI), AX
	MOVQ 8(DI), BX
	MOVQ 16(DI), CX
	MOVQ 24(DI), DI
	MOVQ Domain_fiber(R14), DX
	MOVQ const_fiberSP(DX), SP
	CALL R10
	HANDLED_BY(caravan_leaveRaising)
	MOVQ AX, Domain_result(R14)
	JMP  caravan_leave(SB)

ROUTINE(caravan_leaveRaising)
	MOVQ AX, Domain_exception(R14)
	JMP  caravan_leave(SB)

ROUTINE(caravan_leave)
	MOVQ R15, Domain_alloc(R14)
	MOVQ Domain_goSP(R14), SP
	MOVQ FRAME_BP(SP), BP
	ADDQ SP, BP
	ADDQ $FRAME_BYTES, SP
	RET

// The arguments move up one place, to make room for the domain.
ROUTINE(caravan_gate)
	NO_LOCAL_POINTERS
	MOVQ R9, R10
	MOVQ R8, R9
	MOVQ SI, R8
	MOVQ DI, SI
	MOVQ CX, DI
	MOVQ BX, CX
	MOVQ AX, BX
	MOVQ R14, AX
	CALL_GO
	CMPQ Domain_exception(R14), $0
	JNE  raise
	RETURN

raise:
	JMP caravan_raisePending(SB)

// A gate that keeps every register. The caller has saved R11.
ROUTINE(caravan_preserve)
	NO_LOCAL_POINTERS
	MOVQ AX, Domain_registers+0(R14)
	MOVQ CX, Domain_registers+8(R14)
	MOVQ DX, Domain_registers+16(R14)
	MOVQ BX, Domain_registers+24(R14)
	MOVQ BP, Domain_registers+40(R14)
	MOVQ SI, Domain_registers+48(R14)
	MOVQ DI, Domain_registers+56(R14)
	MOVQ R8, Domain_registers+64(R14)
	MOVQ R9, Domain_registers+72(R14)
	MOVQ R10, Domain_registers+80(R14)
	MOVQ R12, Domain_registers+96(R14)
	MOVQ R13, Domain_registers+104(R14)
	MOVQ X0, Domain_floats+0(R14)
	MOVQ X1, Domain_floats+8(R14)
	MOVQ X2, Domain_floats+16(R14)
	MOVQ X3, Domain_floats+24(R14)
	MOVQ X4, Domain_floats+32(R14)
	MOVQ X5, Domain_floats+40(R14)
	MOVQ X6, Domain_floats+48(R14)
	MOVQ X7, Domain_floats+56(R14)
	MOVQ X8, Domain_floats+64(R14)
	MOVQ X9, Domain_floats+72(R14)
	MOVQ X10, Domain_floats+80(R14)
	MOVQ X11, Domain_floats+88(R14)
	MOVQ X12, Domain_floats+96(R14)
	MOVQ X13, Domain_floats+104(R14)
	MOVQ R14, AX
	CALL_GO
	CMPQ Domain_exception(R14), $0
	JNE  raise
	MOVQ Domain_registers+0(R14), AX
	MOVQ Domain_registers+8(R14), CX
	MOVQ Domain_registers+16(R14), DX
	MOVQ Domain_registers+24(R14), BX
	MOVQ Domain_registers+40(R14), BP
	MOVQ Domain_registers+48(R14), SI
	MOVQ Domain_registers+56(R14), DI
	MOVQ Domain_registers+64(R14), R8
	MOVQ Domain_registers+72(R14), R9
	MOVQ Domain_registers+80(R14), R10
	MOVQ Domain_registers+88(R14), R11
	MOVQ Domain_registers+96(R14), R12
	MOVQ Domain_registers+104(R14), R13
	MOVQ Domain_floats+0(R14), X0
	MOVQ Domain_floats+8(R14), X1
	MOVQ Domain_floats+16(R14), X2
	MOVQ Domain_floats+24(R14), X3
	MOVQ Domain_floats+32(R14), X4
	MOVQ Domain_floats+40(R14), X5
	MOVQ Domain_floats+48(R14), X6
	MOVQ Domain_floats+56(R14), X7
	MOVQ Domain_floats+64(R14), X8
	MOVQ Domain_floats+72(R14), X9
	MOVQ Domain_floats+80(R14), X10
	MOVQ Domain_floats+88(R14), X11
	MOVQ Domain_floats+96(R14), X12
	MOVQ Domain_floats+104(R14), X13
	RETURN

raise:
	JMP caravan_raisePending(SB)

ROUTINE(caravan_collect)
	PRESERVING(·goCollect)

ROUTINE(caravan_interrupt)
	PRESERVING(·goInterrupt)

// The gate of the light primitives, whose callers keep values in registers.
ROUTINE(caravan_lightGate)
	PRESERVING(·goLight)

ROUTINE(caravan_grow)
	PRESERVING(·goGrow)

ROUTINE(caravan_trace)
	PRESERVING(·goTrace)

// A frame that has not run since a minor collection is returned to through here, which keeps the carry flag.
ROUTINE(caravan_watermark)
	MOVQ Domain_fiber(R14), R10
	MOVQ const_fiberWatermarks+8(R10), R11
	DECQ R11
	MOVQ R11, const_fiberWatermarks+8(R10)
	MOVQ const_fiberWatermarks(R10), R10
	MOVQ (R10)(R11*8), R10
	JMP  R10

// func pause()
TEXT ·pause(SB), NOSPLIT, $0-0
	PAUSE
	RET

DATA ·Routines+0(SB)/8, $caravan_collect(SB)
DATA ·Routines+8(SB)/8, $caravan_interrupt(SB)
DATA ·Routines+16(SB)/8, $caravan_writeBarrier(SB)
DATA ·Routines+24(SB)/8, $caravan_raise(SB)
DATA ·Routines+32(SB)/8, $caravan_trace(SB)
DATA ·Routines+40(SB)/8, $caravan_gate(SB)
DATA ·Routines+48(SB)/8, $caravan_grow(SB)
DATA ·Routines+56(SB)/8, $caravan_entry(SB)
DATA ·Routines+64(SB)/8, $caravan_raiseHere(SB)
DATA ·Routines+72(SB)/8, $caravan_reraiseHere(SB)
DATA ·Routines+80(SB)/8, $caravan_goReserve(SB)
DATA ·Routines+88(SB)/8, $caravan_goMap(SB)
DATA ·Routines+96(SB)/8, $caravan_goAllocate(SB)
GLOBL ·Routines(SB), NOPTR, $104

DATA ·watermarkStub+0(SB)/8, $caravan_watermark(SB)
GLOBL ·watermarkStub(SB), NOPTR, $8
