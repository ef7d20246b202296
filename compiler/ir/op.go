package ir

// Op is an instruction's operation. Indices, lengths and booleans are tagged integers.
type Op uint8

// The operations.
const (
	OpInvalid Op = iota

	// Arithmetic on two tagged integers, wrapping at 63 bits. A divisor is never zero. Shift counts are taken modulo 64.
	OpAdd
	OpSub
	OpMul
	OpDiv
	OpMod
	OpAnd
	OpOr
	OpXor
	OpShl
	OpShr // logical
	OpSar // arithmetic

	// The same on two words, wrapping at 64 bits. Dividing the least word by -1 gives that word, and remainder 0.
	OpWordAdd
	OpWordSub
	OpWordMul
	OpWordDiv
	OpWordMod
	OpWordAnd
	OpWordOr
	OpWordXor
	OpWordShl
	OpWordShr
	OpWordSar

	OpSignExtend // (word): its low Imm bits (8, 16 or 32), sign-extended
	OpByteSwap   // (word): its low Imm bits (16, 32 or 64) in reverse byte order, zero-extended
	OpTag        // (word) to int, dropping the top bit
	OpUntag      // (int) to word

	OpFloatAdd
	OpFloatSub
	OpFloatMul
	OpFloatDiv
	OpFloatNeg
	OpFloatAbs
	OpFloatSqrt
	OpWordToFloat
	OpFloatToWord // truncates; out of range or NaN gives the least word
	OpFloatBits   // (float) to word
	OpBitsFloat   // (word) to float

	OpCompare      // (a, b): Cond(Imm) on the bits of two values or two words
	OpFloatCompare // (a, b): Eq to Ge; all are false for NaN but Ne
	OpSelect       // (boolean, a, b), on values or words, with no branch

	OpBox   // (word or float) to the boxed number Kind(Imm)
	OpUnbox // (a boxed number of Kind(Imm)) to word or float

	OpIsInt        // (value)
	OpBlockTag     // (block): its tag; FlagMutable if that can change, as a lazy value's does
	OpLength       // (block): its size in words
	OpStringLength // (string)
	OpIsFloatArray // (array) or (array, a value about to be stored in it): whether its tag is the float array's

	// OpAlloc makes a block with tag Imm of one or more Args: values, or floats if the tag is the float array's.
	// FlagMutable says that a field may change or that the block's identity matters; Aux is then a FixedFields.
	OpAlloc
	OpField      // (block): word Imm, read as the result's kind; FlagMutable if it can change
	OpSetField   // (block, v): stores word Imm; a value goes through the write barrier unless FlagNoBarrier
	OpElement    // (block, index): like a mutable OpField
	OpSetElement // (block, index, v): like OpSetField
	OpLoad       // (string or word address, byte offset): reads an Access(Imm) as a word or float; FlagMutable unless it is a string
	OpStore      // (string or word address, byte offset, word or float): writes an Access(Imm)

	OpGetGlobal // reads the global Sym
	OpSetGlobal // (value): sets the global Sym, exactly once, in the unit's initialiser and outside any loop

	// OpClosure makes one closure for the whole group of the function Sym, capturing Args (values). It defines one
	// variable per member. The last optimiser pass replaces OpCapture with OpField; the other three reach the back end.
	OpClosure
	OpCapture // (closure of a member that has Aux members after it): captured value Imm
	OpSibling // (closure of a member): the closure of the member Imm places later, or earlier if negative
	OpArity   // (closure): how many arguments its function takes

	// These three exist only while a stream is being fused.
	OpRuns   // (closure): whether the function Sym can run it
	OpAs     // (closure): itself, where Sym can
	OpExcept // (closure): itself, where Sym cannot

	OpCall     // calls the function Sym with Args, its closure last if it takes one
	OpApply    // (arguments..., closure): applies a closure of any arity
	OpExternal // calls the runtime's primitive Sym, with any kinds, and has one result
	OpPoll     // lets the runtime collect, or run a signal handler or finaliser; every loop that may run long has one

	OpCaught // the exception, as the first instruction of a landing pad
	OpTrace  // (exception): notes a raise at Site in the backtrace, if one is being recorded; FlagReraise extends it
	OpOpaque // (v): v, about which nothing may be assumed; no load moves across it

	opCount
)

// Flags qualify an instruction.
type Flags uint16

// The flags.
const (
	FlagMutable   Flags = 1 << iota
	FlagNoBarrier       // the field only ever holds immediates
	FlagReraise
	FlagPure          // on OpExternal: cannot raise, run OCaml code or write memory, so it may be dropped if unused
	FlagInlined       // [@inlined]
	FlagInlinedHint   // [@inlined hint]: as FlagInlined, with no warning
	FlagNeverInlined  // [@inlined never]
	FlagSpecialised   // [@specialised]
	FlagUnspecialised // [@specialised never]
	FlagStatic        // on an allocation: it will become static data; on a store: it fills a hole in such data
	FlagTentative     // on OpUnbox, inside the optimiser: the operand may be any value, and the result then means nothing
	FlagEqualArms     // on OpSelect: the first choice has the contents of whichever is chosen
	FlagUnrolled      // [@unrolled Aux]
	FlagExpanded      // on a call, while a stream is being fused: it is to be inlined
)

// FixedFields has a bit for each of the first fields of a mutable record that is not declared mutable.
type FixedFields int32

// With adds a field to the set, if it is one of the first.
func (set FixedFields) With(field int) FixedFields { return set | 1<<uint(field) }

// Has reports whether a field is in the set.
func (set FixedFields) Has(field int64) bool { return uint32(set)>>uint64(field)&1 != 0 }

// Cond is a comparison.
type Cond uint8

// The comparisons. The last four are unsigned.
const (
	Eq Cond = iota
	Ne
	Lt
	Le
	Gt
	Ge
	Below
	BelowEq
	Above
	AboveEq
)

// Negated returns the comparison of integers that holds when c does not.
func (c Cond) Negated() Cond {
	return [...]Cond{Ne, Eq, Ge, Gt, Le, Lt, AboveEq, Above, BelowEq, Below}[c]
}

// Swapped returns the comparison that gives c's answer with the operands exchanged.
func (c Cond) Swapped() Cond {
	return [...]Cond{Eq, Ne, Gt, Ge, Lt, Le, Above, AboveEq, Below, BelowEq}[c]
}

// Access is the type of a raw, little-endian, possibly unaligned memory access.
type Access uint8

// The accesses.
const (
	Uint8 Access = iota
	Int8
	Uint16
	Int16
	Int32
	Int64
	Float32
	Float64
)

// Size returns the bytes that a touches.
func (a Access) Size() int { return [...]int{1, 1, 2, 2, 4, 8, 4, 8}[a] }

// IsCall reports whether op is one of the three calls.
func (op Op) IsCall() bool { return OpCall <= op && op <= OpExternal }

// MayRaise reports whether the instruction needs a Catch exit inside a handler's scope.
func (in *Instr) MayRaise() bool {
	return OpCall <= in.Op && in.Op <= OpPoll && in.Flags&FlagPure == 0
}

// HasEffect reports whether the instruction must run even if its results are unused.
func (in *Instr) HasEffect() bool {
	switch in.Op {
	case OpSetField, OpSetElement, OpStore, OpSetGlobal, OpTrace, OpOpaque, OpCaught:
		return true
	}
	return in.MayRaise()
}

// ReadsMutable reports whether a store can change the instruction's result. That goes for any read of a string, since
// Bytes.unsafe_to_string may have lent it for only a while.
func (in *Instr) ReadsMutable() bool {
	return in.Flags&FlagMutable != 0 && in.Op != OpAlloc || in.Op == OpElement || in.Op == OpLoad
}

// ReadsAddress reports whether the instruction, whose result has the given kind, reads the address of a bigarray's data.
// That does not keep the bigarray alive, so it must not be used after the collector may have run.
func (in *Instr) ReadsAddress(result Kind) bool {
	return in.Op == OpField && in.Flags&FlagMutable != 0 && result == Word
}

// Inspects reports whether op only looks inside its operand.
func (op Op) Inspects() bool {
	return op == OpField || op == OpUnbox || op == OpIsInt || op == OpBlockTag || op == OpCapture
}

// Allocates reports whether op makes a heap block.
func (op Op) Allocates() bool { return op == OpAlloc || op == OpBox || op == OpClosure }

// CaptureField returns the field, counted from a member's closure, that holds captured value index.
// A closure is the members' code pointers with an infix header between each two, and then the captured values.
func CaptureField(membersAfter int, index int64) int64 { return int64(2*membersAfter+1) + index }
