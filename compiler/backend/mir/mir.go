// Package mir is the machine IR: a function in SSA form whose operations belong to a target, described just enough
// for the parts of the back end that know no target. A Func is flat slices that are reused from one function to the next.
//
// The condition flags never live from one instruction to the next: a comparison is part of the instruction that uses it.
package mir

import "caravan/compiler/ir"

// Var is a virtual register or a constant. Zero is no variable.
type Var int32

// Class says what a variable holds.
type Class uint8

// The classes.
const (
	Word    Class = iota // bits that the collector must not see
	Pointer              // an OCaml value that may point into the heap
	Float
)

// Bank returns the set of registers that holds variables of class c.
func (c Class) Bank() Bank {
	if c == Float {
		return FloatBank
	}
	return IntegerBank
}

// Symbol is one more than an index into Func.Symbols. Zero is no symbol.
type Symbol int32

// VarInfo describes a Var. A constant has no definition and takes up no register or slot. It may only be an
// argument of a jump or an operand with a fixed location.
type VarInfo struct {
	Class   Class
	IsConst bool
	Sym     Symbol // a constant is this symbol's address plus Bits
	Bits    int64
}

// Op is an operation.
type Op uint8

// The operations that every target has.
const (
	Nop     Op = iota
	Receive    // defines what the function or landing pad is given, in fixed locations
	Jump       // passes its operands to the parameters of the only successor
	Catch      // follows a call; the second successor is its landing pad
	Trap       // ends a block that cannot run
	// FirstTargetOp starts the target's own operations.
	FirstTargetOp
)

// Flags tell what an instruction needs.
type Flags uint16

// The flags.
const (
	Pure      Flags = 1 << iota // may go if its results are unused
	Tied                        // the result is best in the first operand's register, and cannot be in another operand's
	Commutes                    // with Tied: the second operand's register is as good
	Prefers                     // the result is best in the register of one of the first two operands
	SlotUse                     // the last operand may be read from its stack slot
	Fixed                       // has Clobbers, or operands with fixed locations
	Calls                       // is a call that clobbers every register
	Observed                    // needs a Safepoint
	Recursive                   // may lead back here without a stack check on the way, so one must precede it
	Raises                      // leaves the function by raising
)

// Span is a range of one of a Func's slices.
type Span struct{ Start, End int32 }

// Len returns the number of items in s.
func (s Span) Len() int { return int(s.End - s.Start) }

// Instr is one instruction. The fields from Variant to Imm mean what the target says.
type Instr struct {
	Op    Op
	Defs  uint8 // how many of the operands are results; they come first
	Flags Flags

	Variant, Cond, Scale, Mode uint8
	Sym                        Symbol
	Disp                       int32
	Imm                        int64

	Operands Span // of Func.Operands and Func.Locs
	// Clobbers are the registers that a Fixed instruction overwrites, with those of its fixed operands.
	Clobbers RegSet
	Site     int32 // one more than an index into Func.Sites

	Moves     Span  // set by the allocator: what to do first
	Safepoint int32 // set by the allocator: an index into Func.Safepoints
}

// BlockID is an index into Func.Blocks.
type BlockID int32

// NoBlock is the absent block.
const NoBlock BlockID = -1

// Block is a basic block. Its last instruction decides among its successors.
type Block struct {
	Instrs Span
	Params Span // of Func.Operands
	Succs  Span // of Func.Edges
	Cold   bool

	// Prepare sets the rest.

	Preds Span    // of Func.Edges, ascending
	Loop  BlockID // the header of the innermost loop that holds the block
	Outer BlockID // for a header, the header of the next loop out
	Depth int32
	// WillCall says that every likely path from here makes a call.
	WillCall bool
	// LoopCalls says, of a header, that a likely path through its loop makes a call.
	LoopCalls    bool
	HasInnerLoop bool
	// Checks says that the block starts with a stack check, for which the allocator sets Safepoint.
	Checks    bool
	Safepoint int32
	// Framed is set by the allocator if the frame exists at the block's start.
	Framed bool
}

// Safepoint tells what is live where the runtime can look.
type Safepoint struct {
	Live     RegSet
	Pointers RegSet
	Slots    Span // of Func.SlotBits: which of the slots after the residents hold pointers
}

// Func is one function.
type Func struct {
	Blocks   []Block
	Instrs   []Instr
	Vars     []VarInfo
	Operands []Var
	// Locs says where each operand is. Selection fills in the fixed locations, and the allocator the others.
	Locs    []Loc
	Edges   []BlockID
	Symbols []ir.Symbol
	Sites   []*ir.Site

	// The allocator's results.
	Moves      []Move
	Safepoints []Safepoint
	SlotBits   []uint64
	FrameSlots int
	// The first Residents slots each belong to one variable throughout. Of those, the first ResidentPointers always
	// hold values, and safepoints leave them all out.
	Residents, ResidentPointers int

	started []BlockID
	scratch graphScratch
}

// Reset empties f and keeps its storage.
func (f *Func) Reset() {
	*f = Func{
		Blocks: f.Blocks[:0], Instrs: f.Instrs[:0], Vars: append(f.Vars[:0], VarInfo{}),
		Operands: f.Operands[:0], Locs: f.Locs[:0], Edges: f.Edges[:0], Symbols: f.Symbols[:0], Sites: f.Sites[:0],
		Moves: f.Moves[:0], Safepoints: f.Safepoints[:0], SlotBits: f.SlotBits[:0],
		started: f.started[:0], scratch: f.scratch,
	}
}

// NewVar makes a variable or a constant.
func (f *Func) NewVar(info VarInfo) Var {
	f.Vars = append(f.Vars, info)
	return Var(len(f.Vars) - 1)
}

// NewSymbol returns a number for name.
func (f *Func) NewSymbol(name ir.Symbol) Symbol {
	f.Symbols = append(f.Symbols, name)
	return Symbol(len(f.Symbols))
}

// NewBlock makes a block, to be filled after Start.
func (f *Func) NewBlock() BlockID {
	f.Blocks = append(f.Blocks, Block{})
	return BlockID(len(f.Blocks) - 1)
}

// Start makes b the block that receives instructions. Blocks must be started in reverse postorder.
func (f *Func) Start(b BlockID, params ...Var) {
	f.started = append(f.started, b)
	f.Blocks[b].Instrs.Start = int32(len(f.Instrs))
	f.Blocks[b].Params = f.addOperands(params)
}

// Current returns the block that receives instructions.
func (f *Func) Current() BlockID { return f.started[len(f.started)-1] }

func (f *Func) addOperands(vars []Var) Span {
	start := len(f.Operands)
	for _, v := range vars {
		f.Operands = append(f.Operands, v)
		f.Locs = append(f.Locs, Anywhere)
	}
	return Span{int32(start), int32(len(f.Operands))}
}

// Add appends an instruction. The result is valid until the next call.
func (f *Func) Add(in Instr, operands ...Var) *Instr {
	in.Operands = f.addOperands(operands)
	f.Instrs = append(f.Instrs, in)
	return &f.Instrs[len(f.Instrs)-1]
}

// End closes the current block, whose last instruction chooses among succs. They must differ from one another.
func (f *Func) End(succs ...BlockID) {
	b := &f.Blocks[f.Current()]
	b.Instrs.End = int32(len(f.Instrs))
	b.Succs = Span{int32(len(f.Edges)), int32(len(f.Edges) + len(succs))}
	f.Edges = append(f.Edges, succs...)
}

// Succs returns the successors of b.
func (f *Func) Succs(b BlockID) []BlockID {
	return f.Edges[f.Blocks[b].Succs.Start:f.Blocks[b].Succs.End]
}

// Preds returns the predecessors of b.
func (f *Func) Preds(b BlockID) []BlockID {
	return f.Edges[f.Blocks[b].Preds.Start:f.Blocks[b].Preds.End]
}

// Params returns the parameters of b.
func (f *Func) Params(b BlockID) []Var {
	return f.Operands[f.Blocks[b].Params.Start:f.Blocks[b].Params.End]
}

// Code returns the instructions of b.
func (f *Func) Code(b BlockID) []Instr {
	return f.Instrs[f.Blocks[b].Instrs.Start:f.Blocks[b].Instrs.End]
}

// Last returns the instruction that ends b.
func (f *Func) Last(b BlockID) *Instr { return &f.Instrs[f.Blocks[b].Instrs.End-1] }

// OperandsOf returns the results and then the arguments of in.
func (f *Func) OperandsOf(in *Instr) []Var { return f.Operands[in.Operands.Start:in.Operands.End] }

// LocsOf returns the locations of the operands of in.
func (f *Func) LocsOf(in *Instr) []Loc { return f.Locs[in.Operands.Start:in.Operands.End] }

// IsLikely reports whether the edge from one block to another is neither exceptional nor into colder code.
func (f *Func) IsLikely(from, to BlockID) bool {
	if f.Blocks[from].Cold {
		return f.Last(from).Op != Catch || f.Succs(from)[0] == to
	}
	return !f.Blocks[to].Cold
}

// Cleared returns a zeroed slice of length n, in the storage of s if that is large enough.
func Cleared[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/2)
	}
	s = s[:n]
	clear(s)
	return s
}
