package emit

import (
	"slices"

	"caravan/compiler/ir"
)

// Bool returns a constant boolean.
func (f *Function) Bool(b bool) ir.Var {
	if b {
		return f.Int(1)
	}
	return f.Int(0)
}

// Field reads an immutable field.
func (f *Function) Field(block ir.Var, index int, kind ir.Kind) ir.Var {
	return f.OpImm(ir.OpField, int64(index), kind, block)
}

// MutableField reads a field that may change.
func (f *Function) MutableField(block ir.Var, index int, kind ir.Kind) ir.Var {
	return f.Emit(ir.Instr{Op: ir.OpField, Flags: ir.FlagMutable, Imm: int64(index), Args: f.Operands(block)}, kind)
}

// SetField stores v in a field, all of whose values have the given kind.
func (f *Function) SetField(block ir.Var, index int, v ir.Var, kind ir.Kind) {
	f.Emit(ir.Instr{Op: ir.OpSetField, Flags: barrierFlags(kind), Imm: int64(index), Args: f.Operands(block, v)})
}

// Element reads the word of a block at a computed index.
func (f *Function) Element(block, index ir.Var, kind ir.Kind) ir.Var {
	return f.Op(ir.OpElement, kind, block, index)
}

// SetElement is SetField at a computed index.
func (f *Function) SetElement(block, index, v ir.Var, kind ir.Kind) {
	f.Emit(ir.Instr{Op: ir.OpSetElement, Flags: barrierFlags(kind), Args: f.Operands(block, index, v)})
}

// Slot is Element for a word of an object or a method table, whose index may be a constant.
func (f *Function) Slot(block, index ir.Var, flags ir.Flags, kind ir.Kind) ir.Var {
	if constant := f.Vars[index]; constant.Form == ir.Number {
		return f.Emit(ir.Instr{Op: ir.OpField, Flags: flags, Imm: constant.Bits, Args: f.Operands(block)}, kind)
	}
	return f.Element(block, index, kind)
}

// SetSlot is SetField at an index that may be a constant.
func (f *Function) SetSlot(block, index, v ir.Var, kind ir.Kind) {
	if constant := f.Vars[index]; constant.Form == ir.Number {
		f.SetField(block, int(constant.Bits), v, kind)
	} else {
		f.SetElement(block, index, v, kind)
	}
}

func barrierFlags(kind ir.Kind) ir.Flags {
	if kind == ir.Int {
		return ir.FlagNoBarrier
	}
	return 0
}

// Box boxes a word or a float.
func (f *Function) Box(kind ir.Kind, number ir.Var) ir.Var {
	if f.IsConst(number) {
		return f.Const(f.Unit.BoxConst(kind, f.Vars[number]))
	}
	f.Locate()
	boxed := f.OpImm(ir.OpBox, int64(kind), kind, number)
	if f.contents == nil {
		f.contents = map[ir.Var]ir.Var{}
	}
	f.contents[boxed] = number
	return boxed
}

// Unbox returns the contents of a boxed number.
func (f *Function) Unbox(kind ir.Kind, boxed ir.Var) ir.Var {
	if number, ok := f.Unit.unboxConst(kind, f.Vars[boxed]); ok {
		return f.Const(number)
	}
	if number, ok := f.contents[boxed]; ok && f.Kind(boxed) == kind {
		return number
	}
	return f.OpImm(ir.OpUnbox, int64(kind), kind.Unboxed(), boxed)
}

// dropUnusedBoxes removes the boxes that only Unbox has looked at.
func (f *Function) dropUnusedBoxes() {
	used := make([]bool, len(f.Vars))
	mark := func(vars []ir.Var) {
		for _, v := range vars {
			used[v] = true
		}
	}
	for _, b := range f.Blocks {
		mark(b.Args)
		for i := range b.Instrs {
			mark(b.Instrs[i].Args)
		}
	}
	for _, b := range f.Blocks {
		b.Instrs = slices.Clip(slices.DeleteFunc(b.Instrs, func(in ir.Instr) bool { return in.Op == ir.OpBox && !used[in.Dst] }))
	}
}

// Tag turns a word into an integer.
func (f *Function) Tag(word ir.Var) ir.Var { return f.Op(ir.OpTag, ir.Int, word) }

// Untag turns an integer into a word.
func (f *Function) Untag(n ir.Var) ir.Var {
	if info := f.Vars[n]; info.Form == ir.Number {
		return f.Word(info.Bits)
	}
	return f.Op(ir.OpUntag, ir.Word, n)
}

// Tuple returns an immutable block of tag 0.
func (f *Function) Tuple(fields ...ir.Var) ir.Var { return f.Alloc(0, 0, fields...) }

// maxInlineCopy is the size above which a mutable block of constants is copied from static data.
const maxInlineCopy = 16

// Alloc returns a block of any size. An immutable one whose fields are all constants is static data.
func (f *Function) Alloc(tag uint8, flags ir.Flags, fields ...ir.Var) ir.Var {
	mutable := flags&ir.FlagMutable != 0 && len(fields) > 0
	constant := !slices.ContainsFunc(fields, func(v ir.Var) bool { return !f.IsConst(v) })
	switch {
	case constant && !mutable:
		return f.staticBlock(tag, fields)
	case constant && len(fields) > maxInlineCopy:
		return f.External("caml_obj_dup", 0, ir.Value, f.staticBlock(tag, fields))
	}
	f.Locate()
	return f.Emit(ir.Instr{Op: ir.OpAlloc, Flags: flags, Imm: int64(tag), Args: f.Operands(fields...)}, ir.Value)
}

// MutableRecord is Alloc for a mutable block of which some fields are fixed.
func (f *Function) MutableRecord(tag uint8, fixed ir.FixedFields, fields ...ir.Var) ir.Var {
	block := f.Alloc(tag, ir.FlagMutable, fields...)
	if made := f.Block.Last(); made.Op == ir.OpAlloc {
		made.Aux = int32(fixed)
	}
	return block
}

func (f *Function) staticBlock(tag uint8, fields []ir.Var) ir.Var {
	constants := make([]ir.VarInfo, len(fields))
	for i, v := range fields {
		constants[i] = f.Vars[v]
	}
	return f.Const(f.Unit.BlockConst(tag, constants...))
}

// Blank returns a mutable block of units, for the caller to fill.
func (f *Function) Blank(words int) ir.Var {
	return f.Alloc(0, ir.FlagMutable, slices.Repeat([]ir.Var{f.Int(0)}, words)...)
}

// External calls a primitive of the runtime.
func (f *Function) External(name ir.Symbol, flags ir.Flags, result ir.Kind, args ...ir.Var) ir.Var {
	f.Locate()
	return f.Builder.External(name, flags, result, args...)
}

// Hints are the inlining attributes of a call.
type Hints struct {
	Flags  ir.Flags
	Unroll int32
}

// Apply applies a closure to any number of arguments.
func (f *Function) Apply(closure ir.Var, result ir.Kind, args ...ir.Var) ir.Var {
	return f.ApplyHinted(Hints{}, closure, result, args...)
}

// ApplyHinted is Apply with inlining attributes.
func (f *Function) ApplyHinted(hints Hints, closure ir.Var, result ir.Kind, args ...ir.Var) ir.Var {
	for ; len(args) > ir.MaxArity; args = args[ir.MaxArity:] {
		closure = f.Apply(closure, ir.Value, args[:ir.MaxArity]...)
	}
	var operands [ir.MaxArity + 1]ir.Var
	count := copy(operands[:], args)
	operands[count] = closure
	f.Locate()
	return f.Emit(ir.Instr{Op: ir.OpApply, Flags: hints.Flags, Aux: hints.Unroll, Args: f.Operands(operands[:count+1]...)}, result)
}

// Poll lets the runtime interrupt.
func (f *Function) Poll() {
	f.Locate()
	f.Emit(ir.Instr{Op: ir.OpPoll})
}

// Throw raises exn. If a handler of this function caught it, its backtrace is extended rather than started afresh.
func (f *Function) Throw(exn ir.Var) {
	if f.caught[exn] {
		f.Rethrow(exn)
		return
	}
	f.Locate()
	f.Trace(exn, 0)
	f.Raise(exn)
}

// Rethrow raises exn and extends its backtrace.
func (f *Function) Rethrow(exn ir.Var) {
	f.Locate()
	f.Trace(exn, ir.FlagReraise)
	f.Raise(exn)
}

// ThrowAt raises a predefined exception whose argument is the current position.
func (f *Function) ThrowAt(exception string) {
	f.Throw(f.Tuple(f.Const(ExceptionConst(exception)), f.Const(f.Position())))
}

// Check raises the constant exn unless cond is true.
func (f *Function) Check(cond ir.Var, exn ir.VarInfo) {
	good, bad := f.NewBlock(), f.NewBlock()
	f.Branch(cond, good, bad)
	f.Block, bad.Cold = bad, true
	f.Throw(f.Const(exn))
	f.Block = good
}

// Try runs body under a new handler and returns it. body must end every block that it starts, but not by returning.
func (f *Function) Try(body func()) *ir.Block {
	outer, handler := f.Handler, f.NewBlock(ir.Value)
	f.Handler = handler
	body()
	f.Handler = outer
	return handler
}

// Catch continues the code at a handler that Try made, and returns the exception.
func (f *Function) Catch(handler *ir.Block) ir.Var {
	if f.caught == nil {
		f.caught = map[ir.Var]bool{}
	}
	f.Block, f.caught[handler.Params[0]] = handler, true
	return handler.Params[0]
}

// Reserve returns room for count operands.
func (f *Function) Reserve(count int) []ir.Var {
	var few [8]ir.Var
	if count > len(few) {
		return make([]ir.Var, count)
	}
	return f.Operands(few[:count]...)
}
