// Routines that generated code calls. R14 is the domain and R15 the allocation pointer, and the stack is a fiber's.
#define ROUTINE(name) TEXT name(SB), NOSPLIT|NOFRAME, $0-0

// The assembler would refuse a RET after the gate's change of stacks.
#define RETURN BYTE $0xC3

// Tail-calls a Go primitive with the arguments that are in the registers.
#define THROUGH_GATE(function) \
	MOVQ function(SB), R11; \
	JMP  caravan_gate(SB)

// Follows a call: describes a frame with no slots whose handler is the routine raised. It is the descriptor's
// instruction, a jump over the rest, a long descriptor, and the landing pad.
#define HANDLED_BY(raised) \
	BYTE $const_descriptorOpcode; LONG $(7<<1); \
	BYTE $0xEB; BYTE $17; \
	LONG $0; LONG $19; LONG $0; \
	JMP raised(SB)
