// Package abi holds what generated code, the linker and the runtime must agree on.
package abi

// Block tags, as OCaml numbers them.
const (
	ForcingTag     = 244
	ContTag        = 245
	LazyTag        = 246
	ClosureTag     = 247
	ObjectTag      = 248
	InfixTag       = 249
	ForwardTag     = 250
	AbstractTag    = 251 // the collector scans no block from this tag up
	StringTag      = 252
	DoubleTag      = 253
	DoubleArrayTag = 254
	CustomTag      = 255
)

// SizeShift is where a header's size in words starts. The tag is its low byte; the two bits between are the runtime's.
const SizeShift = 10

// Header returns the header of a new or static block.
func Header(words int, tag uint8) uint64 { return uint64(words)<<SizeShift | uint64(tag) }

// MaxYoungWords is the largest block that generated code allocates in line.
const MaxYoungWords = 256

// CustomKind is field 0 of a custom block. It is odd, so it never looks like a pointer.
type CustomKind uint64

// The custom blocks that generated code makes. Field 1 is the number; an int32 is sign-extended to fill it.
const (
	CustomInt32 CustomKind = 2*iota + 1
	CustomInt64
	CustomNativeint
	// CustomBigarray has the fields below.
	CustomBigarray
	// CustomRuntime is the first of the kinds that only the runtime knows.
	CustomRuntime
)

// The fields of a bigarray, all raw words.
const (
	BigarrayData = iota + 1
	BigarrayRank
	BigarrayFlags
	BigarrayOwner
	BigarrayDims
)

// PredefinedExceptions lists the exceptions that the linker defines. The i'th has the identifier -1-i.
var PredefinedExceptions = [...]string{
	"Out_of_memory", "Sys_error", "Failure", "Invalid_argument", "End_of_file", "Division_by_zero", "Not_found",
	"Match_failure", "Stack_overflow", "Sys_blocked_io", "Assert_failure", "Undefined_recursive_module",
}
