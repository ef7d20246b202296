package abi

// The two words that start a Descriptor. The second changes with anything in this package.
const (
	DescriptorMagic   = 0x8f4e_4156_4152_4143
	DescriptorVersion = 0xd35c_71b7_0000_0006
)

// Descriptor is the one variable through which the linker and the runtime's executable meet. Go must be able to
// initialise it, and all that it points to, statically: the linker reads it from the file, with package image.
type Descriptor struct {
	Magic, Version uint64
	Program        Program
	Routines       *Routines
	Primitives     []*[]Primitive
	// Direct lists tables that each end with a zero entry. A direct primitive hides a Go one of the same name.
	Direct []*DirectPrimitive
	// SavedStack tells debuggers where OCaml's stack pointer is while Go runs: from the stack pointer of a gate,
	// add each offset in turn and load a word.
	SavedStack [3]uint64
}

// Routines are the addresses of the assembly routines that generated code calls.
type Routines struct {
	// Collect makes room in the nursery for any in-line allocation of up to MaxCombinedBytes. The caller has undone
	// its subtraction, and retries. Every register is kept. It neither raises nor runs OCaml code.
	Collect uint64
	// Interrupt answers a failed stack check or poll; the caller goes on without checking again. Every register is
	// kept. It may raise.
	Interrupt uint64
	// WriteBarrier stores R11 at address R10, in a major block, static data or a global. It changes only those two
	// registers and the flags, never collects, and needs no frame descriptor.
	WriteBarrier uint64
	// Raise raises RAX. It is jumped to, in place of returning.
	Raise uint64
	// Trace notes its return address as the place where R10 is raised, or raised again if R11 is not zero. It changes
	// only those two registers and the flags, never collects, and needs a Site but no frame descriptor.
	Trace uint64
	// Gate calls the Go function value R11. A Go primitive's thunk is `mov r11d, closure; jmp Gate`.
	Gate uint64
	// Grow makes room for R11 bytes below rsp, or raises Stack_overflow, for which it needs a frame descriptor. It
	// never collects, and keeps every register and Domain.ExtraArgs.
	Grow uint64
	// Entry replaces the entry point of the runtime's executable.
	Entry uint64
	// RaiseHere and ReraiseHere are a Trace and a Raise of RAX in one call, which needs a descriptor and a Site.
	RaiseHere, ReraiseHere uint64
	// GoReserve, GoMap and GoAllocate replace the functions by which Go's runtime gets memory from the system.
	GoReserve, GoMap, GoAllocate uint64
}

// MaxCombinedBytes bounds the allocations that share one check of the limit.
const MaxCombinedBytes = 32 << 10

// Primitive is a primitive written in Go. Func is a top-level function or method expression that takes the domain
// and then at most seven integer and fourteen float arguments, and returns one result.
type Primitive struct {
	Name string
	Func any
}

// DirectPrimitive is a primitive written in assembly, in generated code's own convention.
type DirectPrimitive struct {
	Name [56]byte // padded with zeros
	Code uint64
}

// Span is the address of an array and the number of its elements.
type Span struct{ Address, Count uint64 }

// Program is what the linker writes into the Descriptor.
type Program struct {
	// Initialisers are the uint64 addresses of the units' top levels, in order. Each is called with no arguments.
	Initialisers Span
	// Roots are the words of all static data that can point into the heap. Headers and code pointers may be among
	// them, but no floats or strings. Only a major cycle reads them: every store goes through WriteBarrier.
	Roots Span
	// Text and Data are counted in bytes. Data is all static values, Roots included.
	Text, Data Span
	// Exceptions are the constructors of PredefinedExceptions.
	Exceptions [len(PredefinedExceptions)]uint64
	// EmptyArray is the program's one block of size 0 and tag 0.
	EmptyArray uint64
	// Sites are sorted by address. Names are strings, each ended by a zero byte.
	Sites, Locations, Names Span
}

// Site gives the position of a call, or of a call to Trace. Calls to Raise have none.
type Site struct {
	ReturnAddress uint32
	Location      uint32 // an index in Program.Locations
}

// Location is a source position, possibly in inlined code.
type Location struct {
	File, Function     uint32 // offsets in Program.Names; a function is named as in Stdlib__List.map
	Line, Column       uint32
	EndLine, EndColumn uint32
	// Caller is 1 more than the index of the call through which this code was inlined, or 0.
	Caller uint32
}
