package ir

// Builder appends code to a function.
type Builder struct {
	*Func
	// Block receives the next instruction. It is nil after an exit, until the caller sets it.
	Block *Block
	// Handler is the block, with the exception as its parameter, that catches what is raised here, or nil.
	Handler *Block
	// At is the site given to calls, allocations and raises.
	At *Site

	operands []Var
	instrs   []Instr
}

// NewBuilder returns a builder at the end of f's entry block.
func NewBuilder(f *Func) *Builder { return &Builder{Func: f, Block: f.Blocks[0]} }

// Param adds a parameter to the function.
func (b *Builder) Param(kind Kind) Var {
	v := b.NewVar(kind)
	b.Blocks[0].Params = append(b.Blocks[0].Params, v)
	return v
}

// Operands copies vars into storage that the function's instructions share.
func (b *Builder) Operands(vars ...Var) []Var {
	if len(vars) > cap(b.operands)-len(b.operands) {
		b.operands = make([]Var, 0, max(len(vars), min(2*cap(b.operands)+16, 1024)))
	}
	start := len(b.operands)
	b.operands = append(b.operands, vars...)
	return b.operands[start:len(b.operands):len(b.operands)]
}

// Emit appends in, defines results of the given kinds, and returns the first. It keeps in.Args.
// Under a Handler, an instruction that may raise ends the block and building goes on in a new one.
func (b *Builder) Emit(in Instr, results ...Kind) Var {
	in.Dst, in.Results = NoVar, uint8(len(results))
	for i, kind := range results {
		if v := b.NewVar(kind); i == 0 {
			in.Dst = v
		}
	}
	if in.Site == nil && (in.Op >= OpCall || in.Op.Allocates()) {
		in.Site = b.At
	}
	b.Append(in)
	if b.Handler != nil && in.MayRaise() {
		next, pad := b.NewBlock(), b.NewBlock()
		b.exit(Catch, nil, next, pad)
		b.Block = pad
		b.Jump(b.Handler, b.Emit(Instr{Op: OpCaught}, Value))
		b.Block = next
	}
	return in.Dst
}

// Append adds in to the block as it is, in storage that the function's blocks share.
func (b *Builder) Append(in Instr) {
	have := b.Block.Instrs
	atEnd := len(have) == 0 || len(b.instrs) > 0 && &have[len(have)-1] == &b.instrs[len(b.instrs)-1]
	if !atEnd && len(have) > 16 {
		b.Block.Instrs = append(have, in)
		return
	}
	if !atEnd || len(b.instrs) == cap(b.instrs) {
		if cap(b.instrs)-len(b.instrs) <= len(have) {
			b.instrs = make([]Instr, 0, max(2*len(have), min(2*cap(b.instrs), 128), 6))
		}
		b.instrs = append(b.instrs, have...)
	}
	b.instrs = append(b.instrs, in)
	end := len(b.instrs)
	b.Block.Instrs = b.instrs[end-len(have)-1 : end : end]
}

// Op appends an operation with one result.
func (b *Builder) Op(op Op, result Kind, args ...Var) Var { return b.OpImm(op, 0, result, args...) }

// OpImm appends an operation with an immediate and one result.
func (b *Builder) OpImm(op Op, imm int64, result Kind, args ...Var) Var {
	return b.Emit(Instr{Op: op, Imm: imm, Args: b.Operands(args...)}, result)
}

// Compare appends a comparison of two values or two words.
func (b *Builder) Compare(cond Cond, x, y Var) Var { return b.OpImm(OpCompare, int64(cond), Int, x, y) }

// External appends a call of a runtime primitive.
func (b *Builder) External(name Symbol, flags Flags, result Kind, args ...Var) Var {
	return b.Emit(Instr{Op: OpExternal, Sym: name, Flags: flags, Args: b.Operands(args...)}, result)
}

func (b *Builder) exit(exit Exit, args []Var, succs ...*Block) {
	b.Block.Exit, b.Block.Args, b.Block.Succs = exit, b.Operands(args...), succs
	b.Block = nil
}

// Jump ends the block with a jump.
func (b *Builder) Jump(to *Block, args ...Var) { b.exit(Jump, args, to) }

// Branch ends the block with a test of a boolean.
func (b *Builder) Branch(cond Var, yes, no *Block) { b.exit(Branch, []Var{cond}, yes, no) }

// Switch ends the block with a jump on an integer. targets has one more entry than the ascending cases: the default,
// which is an Unreachable block if the cases cover every value.
func (b *Builder) Switch(v Var, cases []int64, targets []*Block) {
	b.Block.Cases = cases
	b.exit(Switch, []Var{v}, targets...)
}

// Return ends the block with a return.
func (b *Builder) Return(results ...Var) { b.exit(Return, results) }

// Unreachable ends a block that cannot run.
func (b *Builder) Unreachable() { b.exit(Unreachable, nil) }

// Trace notes in the backtrace that exn is raised here; flags is 0 or FlagReraise.
func (b *Builder) Trace(exn Var, flags Flags) {
	b.Emit(Instr{Op: OpTrace, Flags: flags, Args: b.Operands(exn)})
}

// Raise ends the block by raising exn. On its own that is raise_notrace; the other raises call Trace first.
func (b *Builder) Raise(exn Var) {
	if b.Handler != nil {
		b.Jump(b.Handler, exn)
		return
	}
	b.exit(Raise, []Var{exn})
}
