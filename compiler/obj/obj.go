// Package obj defines the .cvo file: one unit's machine code and static data, cut into atoms that the linker can keep
// or drop one by one.
package obj

import "caravan/compiler/ir"

// Digest identifies the contents of a .cvi or .cvx file. The zero Digest stands for no file.
type Digest [16]byte

// Assumption records the files of another unit that a unit was compiled against.
type Assumption struct {
	Unit     ir.Symbol
	CVI, CVX Digest
}

// File is one compiled unit. The driver fills After, CVI, CVX and Assumed, and the back end the rest.
type File struct {
	Name ir.Symbol
	// Init is the function that runs the unit's top level, or empty if there is none.
	Init ir.Symbol
	// Mentions are the units that must be linked and initialised before this one.
	Mentions []ir.Symbol
	// After are further units that are initialised before this one if they are linked at all.
	After    []ir.Symbol
	CVI, CVX Digest
	Assumed  []Assumption

	// Symbols are the names that the file uses. The first len(Atoms) of them name the atoms, in order.
	Symbols []ir.Symbol
	Atoms   []Atom
	// Frames are the source positions that the atoms' lines refer to.
	Frames []Frame
	// Scopes resolve the positions in this unit's source, wherever its code ended up.
	Scopes []Scope
}

// SymbolID is an index into File.Symbols.
type SymbolID int32

// Section says what an atom holds.
type Section uint8

// The sections.
const (
	Text  Section = iota
	Data          // never points into the heap
	Roots         // may come to point into the heap, so the collector scans it
)

// Atom is a function, a static value or a global.
type Atom struct {
	Section Section
	// Align is the base 2 logarithm of the alignment of Bytes.
	Align uint8
	// Entry is where in Bytes the symbol points: past a block's header, or at a function's direct entry.
	Entry int32
	// CodeSize is how many of a function's bytes are instructions. Its constants and tables follow them.
	CodeSize int32
	Bytes    []byte
	// Packed holds its Tables.
	Packed []byte
}

// RelocKind says how an address is written.
type RelocKind uint8

// The kinds of relocation. Each adds an address to the number that the atom already holds in that place.
const (
	Absolute32 RelocKind = iota
	Absolute64
	// Relative32 is measured from the end of the field.
	Relative32
	// Store32 is an Absolute32 that code only stores to. It does not keep its target in the program:
	// if nothing else does, the store goes to a word that is never read.
	Store32
	// Load32 is an Absolute32 from which code reads at most one word. It keeps its target in the program, but of all
	// that the target refers to, only what that word does.
	Load32

	relocKinds
)

// Size returns the bytes that a relocation of kind k rewrites.
func (k RelocKind) Size() int {
	if k == Absolute64 {
		return 8
	}
	return 4
}

// Reloc asks the linker to write the address of Target at Offset in an atom.
type Reloc struct {
	Offset int32
	Target SymbolID
	Kind   RelocKind
}

// FrameID is one more than an index into File.Frames, or zero for no frame.
type FrameID int32

// Frame is an ir.Site. Caller, if any, comes earlier in File.Frames.
type Frame struct {
	Scope   SymbolID
	Ordinal int32
	Caller  FrameID
}

// Line ties the code that ends at Offset to a source position.
type Line struct {
	Offset int32
	Frame  FrameID
}

// StackChange says that from Offset on, Size bytes lie between the stack pointer and the return address.
type StackChange struct {
	Offset, Size int32
}

// Scope holds the positions noted in one source function, by ordinal.
type Scope struct {
	Name   ir.Symbol
	Places []ir.Place
}

// Prefixes of the symbols that the linker binds to the runtime.
const (
	// PrimitivePrefix starts the symbol of an external. See PrimitiveSymbol.
	PrimitivePrefix = "primitive:"
	// RoutinePrefix starts the symbol of one of the runtime's assembly routines.
	RoutinePrefix = "runtime:"
)

// PrimitiveSymbol names the code that implements the external called name.
func PrimitiveSymbol(name ir.Symbol) ir.Symbol { return PrimitivePrefix + name }
