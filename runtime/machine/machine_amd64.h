// Routines that generated code calls. R14 is the domain and R15 the allocation pointer, and the stack is a fiber's.
#define ROUTINE(name) TEXT name(SB), NOSPLIT|NOFRAME, $0-0

// The assembler would refuse a RET after the gate's change of stacks.
#define RETURN BYTE $0xC3

// Tail-calls a Go primitive with the arguments that are in the registers.
#define THROUGH_GATE(function) \
	MOVQ function(SB), R11; \
	JMP  caravan_gate(SB)

// The same, from a primitive that abi.IsLight names.
#define THROUGH_LIGHT_GATE(function) \
	MOVQ function(SB), R11; \
	JMP  caravan_lightGate(SB)

// Tail-calls a Go function of the domain alone, and keeps every register.
#define PRESERVING(function) \
	MOVQ R11, Domain_registers+88(R14); \
	MOVQ function(SB), R11; \
	JMP  caravan_preserve(SB)

// Follows a call of OCaml code: describes a frame with no slots whose handler is the routine raised. It is a jc to the
// stub, a jump over that, and the stub.
#define HANDLED_BY(raised) \
	BYTE $0x72; BYTE $2; \
	BYTE $0xEB; BYTE $10; \
	BYTE $const_descriptorOpcode; LONG $1; \
	JMP raised(SB)

// Returns as OCaml code does to raise AX.
#define RETURN_RAISING \
	STC; \
	RET
