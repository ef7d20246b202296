package abi

import "unsafe"

// Register is an x86-64 general register, by its hardware number.
type Register uint8

// The general registers.
const (
	RAX Register = iota
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
)

// The registers with a fixed job. No other register survives a call.
const (
	DomainRegister = R14
	AllocRegister  = R15 // the header of the newest block; it moves down
	CountRegister  = R11 // how many arguments an application passes to a closure's generic entry
)

// IntegerArguments carry integer arguments and results, in order. They start as Go's do, which keeps the gate short.
var IntegerArguments = [...]Register{RAX, RBX, RCX, RDI, RSI, R8, R9, RDX, R12, R13}

// FloatArguments is how many registers from X0 carry float arguments and results.
const FloatArguments = 14

// A closure points to its function's generic entry, which checks CountRegister.
const (
	GenericEntrySize = 10 // the direct entry follows it
	ArityOffset      = 3  // where in it the function's arity can be read, as one byte
)

// MaxExtraArgs bounds the arguments that do not fit in registers.
const MaxExtraArgs = 2048

// SmallFrameBytes is the largest frame that needs no sum in its stack check, and no check at all in a leaf.
// A larger frame checks rsp-size before it is made, and calls Routines.Grow when the check fails.
const SmallFrameBytes = 256

// StackMargin is the room below Domain.StackLimit: a small frame, a leaf's below it, and the runtime's routines.
const StackMargin = 2*SmallFrameBytes + 128

// Domain is the part of a domain's state that generated code reaches through DomainRegister.
type Domain struct {
	AllocLimit uintptr // collect when the allocation pointer would fall below this
	StackLimit uintptr // interrupt when rsp is below this
	YoungStart uintptr // a block at or above this address is young
	// YoungHalved is what a young block, and no other value, is at least once it is rotated right by one bit.
	YoungHalved int64
	// PlainBelow bounds the values that need no write barrier: YoungStart, or the least number while Marking.
	PlainBelow int64
	LocalState uintptr // what caml_dls_get returns
	Backtrace  bool    // whether raises are being recorded
	Marking    bool    // whether the write barrier must log the values that it overwrites
	_          [6]byte
	// ExtraArgs is no root, and is not kept across Collect or Interrupt.
	ExtraArgs [MaxExtraArgs]uintptr
}

// The offsets of Domain's fields.
const (
	AllocLimitOffset  = int32(unsafe.Offsetof(Domain{}.AllocLimit))
	StackLimitOffset  = int32(unsafe.Offsetof(Domain{}.StackLimit))
	YoungStartOffset  = int32(unsafe.Offsetof(Domain{}.YoungStart))
	YoungHalvedOffset = int32(unsafe.Offsetof(Domain{}.YoungHalved))
	PlainBelowOffset  = int32(unsafe.Offsetof(Domain{}.PlainBelow))
	LocalStateOffset  = int32(unsafe.Offsetof(Domain{}.LocalState))
	BacktraceOffset   = int32(unsafe.Offsetof(Domain{}.Backtrace))
	MarkingOffset     = int32(unsafe.Offsetof(Domain{}.Marking))
	ExtraArgsOffset   = int32(unsafe.Offsetof(Domain{}.ExtraArgs))
)
