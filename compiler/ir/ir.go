// Package ir defines the one intermediate language between lowering and the back end: functions of blocks with
// parameters, in SSA form. Evaluation order is the order of the instructions, and no instruction but a call or a poll
// can raise: bounds and zero checks are ordinary branches.
package ir

// MaxArity is the most parameters that a closure's function takes, and the most arguments of one OpApply.
// Lowering curries longer functions and splits longer applications.
const MaxArity = 32

// MaxParams is the most parameters of any function, and MaxResults the most results.
const (
	MaxParams  = 96
	MaxResults = 6
)

// Var names a variable or a constant of one function. Constants have no defining instruction.
type Var int32

// NoVar is the absent variable.
const NoVar Var = 0

// Form tells variables from the two sorts of constant.
type Form uint8

// The forms of a Var.
const (
	Variable Form = iota
	Number        // Bits is the untagged integer, or the IEEE bits of a float
	Address       // the value of the static Data named Sym, plus Bits words for a later member of a closure
)

// VarInfo describes a Var.
type VarInfo struct {
	Kind Kind
	Form Form
	// Unread marks the zero that fills a place which nothing reads, so that any other value would do as well.
	Unread bool
	Bits   int64
	Sym    Symbol
}

// Instr is one instruction. It defines the Results consecutive variables that start at Dst.
type Instr struct {
	Op      Op
	Results uint8
	Flags   Flags
	Dst     Var
	Aux     int32
	Imm     int64
	Args    []Var
	Sym     Symbol
	Site    *Site
}

// Exit is the way in which control leaves a block.
type Exit uint8

// The exits. Only Jump passes arguments, so the successors of the others have no parameters.
const (
	Unreachable Exit = iota
	Jump             // to Succs[0], with Args as its parameters
	Branch           // to Succs[0] if the boolean Args[0] is true, else to Succs[1]
	Switch           // on the integer Args[0], to Succs[i] if it is Cases[i], else to the last successor
	Return           // Args are the results
	Raise            // Args[0] leaves the function; a raise that is caught in the same function is a Jump
	// Catch follows an instruction that may raise, the last of the block. Succs[0] continues normally. Succs[1] is a
	// landing pad: it has no other predecessor, starts with OpCaught, and cannot use that instruction's results.
	Catch
)

// Block is a basic block.
type Block struct {
	ID     int32 // its index in Func.Blocks
	Exit   Exit
	Cold   bool // rarely run; blocks that only lead to a raise need not say so
	Params []Var
	Instrs []Instr
	Args   []Var
	Succs  []*Block
	Cases  []int64 // ascending; one fewer than Succs
}

// Hint is an optimisation attribute that the user wrote.
type Hint uint8

// The hints.
const (
	Default Hint = iota
	Always
	Never
)

// Func is a function. It has no free variables: it reaches what it captured through Env.
type Func struct {
	Name Symbol
	// Blocks[0] is the entry and has no predecessor. Its parameters are the function's, with Env last.
	Blocks  []*Block
	Vars    []VarInfo
	Results []Kind
	// Env is the closure through which the function was reached, or NoVar if it takes none.
	Env Var
	// Group lists, in layout order, the functions that share a closure with this one, itself included. A function with
	// a group can be applied through a closure, so all its parameters and its one result are OCaml values.
	// A function without one is only ever the target of OpCall.
	Group      []Symbol
	Inline     Hint
	Specialise Hint
	Functor    bool
	Stub       bool // made by the compiler to adapt arguments, and always inlined
	NoPoll     bool // [@poll error]: must hold no call, allocation or poll, and gets no check on entry
	Site       *Site

	constants map[VarInfo]Var
}

// NewFunc returns a function with an empty entry block.
func NewFunc(name Symbol) *Func {
	f := &Func{Name: name, Vars: make([]VarInfo, 1, 16)}
	f.NewBlock()
	return f
}

// Params returns the parameters, with Env last if there is one.
func (f *Func) Params() []Var { return f.Blocks[0].Params }

// Arity counts the parameters other than Env.
func (f *Func) Arity() int {
	if f.Env != NoVar {
		return len(f.Params()) - 1
	}
	return len(f.Params())
}

// NewVar makes a variable.
func (f *Func) NewVar(kind Kind) Var {
	f.Vars = append(f.Vars, VarInfo{Kind: kind})
	return Var(len(f.Vars) - 1)
}

// NewBlock appends a block with parameters of the given kinds.
func (f *Func) NewBlock(params ...Kind) *Block {
	b := &Block{ID: int32(len(f.Blocks))}
	for _, kind := range params {
		b.Params = append(b.Params, f.NewVar(kind))
	}
	f.Blocks = append(f.Blocks, b)
	return b
}

// Kind returns the kind of v.
func (f *Func) Kind(v Var) Kind { return f.Vars[v].Kind }

// IsConst reports whether v is a constant.
func (f *Func) IsConst(v Var) bool { return f.Vars[v].Form != Variable }

// Const returns the one Var that stands for the constant c.
func (f *Func) Const(c VarInfo) Var {
	if v, ok := f.constants[c]; ok {
		return v
	}
	if f.constants == nil {
		f.constants = map[VarInfo]Var{}
	}
	f.Vars = append(f.Vars, c)
	v := Var(len(f.Vars) - 1)
	f.constants[c] = v
	return v
}

// Int returns the tagged integer n, which must fit 63 bits. It is also how unit, booleans and constant constructors are written.
func (f *Func) Int(n int64) Var { return f.Const(IntConst(n)) }

// Word returns the untagged integer n.
func (f *Func) Word(n int64) Var { return f.Const(WordConst(n)) }

// Float returns the unboxed float x.
func (f *Func) Float(x float64) Var { return f.Const(FloatConst(x)) }

// Filler returns what to put in a place of the given kind that nothing reads.
func (f *Func) Filler(kind Kind) Var {
	if kind.IsValue() {
		kind = Int
	}
	return f.Const(VarInfo{Kind: kind, Form: Number, Unread: true})
}

// Address returns the value of the static data named sym.
func (f *Func) Address(sym Symbol) Var { return f.Const(AddressConst(sym)) }

// Last returns the block's last instruction, or nil.
func (b *Block) Last() *Instr {
	if len(b.Instrs) == 0 {
		return nil
	}
	return &b.Instrs[len(b.Instrs)-1]
}

// TailCall returns the block's last instruction if it is a call whose results the block returns unchanged.
// Such a call must not grow the stack.
func (b *Block) TailCall() *Instr {
	call := b.Last()
	if b.Exit != Return || call == nil || !call.Op.IsCall() || int(call.Results) != len(b.Args) {
		return nil
	}
	for i, v := range b.Args {
		if v != call.Dst+Var(i) {
			return nil
		}
	}
	return call
}
