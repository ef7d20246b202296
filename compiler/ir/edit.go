package ir

import (
	"iter"
	"slices"
)

// Instrs yields every instruction with its block.
func (f *Func) Instrs() iter.Seq2[*Block, *Instr] {
	return func(yield func(*Block, *Instr) bool) {
		for _, b := range f.Blocks {
			for i := range b.Instrs {
				if !yield(b, &b.Instrs[i]) {
					return
				}
			}
		}
	}
}

// Operands yields the place of every operand, with its block and its instruction, which is nil for an exit.
func (b *Block) Operands() iter.Seq2[*Instr, *Var] {
	return func(yield func(*Instr, *Var) bool) {
		for i := range b.Instrs {
			in := &b.Instrs[i]
			for j := range in.Args {
				if !yield(in, &in.Args[j]) {
					return
				}
			}
		}
		for j := range b.Args {
			if !yield(nil, &b.Args[j]) {
				return
			}
		}
	}
}

// Symbols yields the symbols that f refers to, some of them more than once.
func (f *Func) Symbols() iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		for _, b := range f.Blocks {
			for i := range b.Instrs {
				if in := &b.Instrs[i]; in.Sym != "" && in.Op != OpExternal && in.Op != OpCapture && !yield(in.Sym) {
					return
				}
			}
			for _, v := range b.Operands() {
				if info := &f.Vars[*v]; info.Form == Address && !yield(info.Sym) {
					return
				}
			}
		}
	}
}

// Homes returns the ID of the block that defines each variable. A call's result exists only once the call has returned,
// so under a handler its home is the block that goes on normally.
func (f *Func) Homes() []int32 {
	homes := make([]int32, len(f.Vars))
	for _, b := range f.Blocks {
		for _, param := range b.Params {
			homes[param] = b.ID
		}
		for i := range b.Instrs {
			in, home := &b.Instrs[i], b.ID
			if b.Exit == Catch && in == b.Last() {
				home = b.Succs[0].ID
			}
			for result := range Var(in.Results) {
				homes[in.Dst+result] = home
			}
		}
	}
	return homes
}

// HasLoop reports whether the tidy function f has a loop.
func (f *Func) HasLoop() bool {
	for _, b := range f.Blocks {
		for _, succ := range b.Succs {
			if succ.ID <= b.ID {
				return true
			}
		}
	}
	return false
}

// Clone returns a copy of the tidy function f with its variables numbered afresh, in order of appearance.
func (f *Func) Clone() *Func {
	clone := *f
	clone.constants, clone.Vars, clone.Blocks = nil, make([]VarInfo, 1, len(f.Vars)), make([]*Block, len(f.Blocks))
	renamed := make([]Var, len(f.Vars))
	rename := func(v Var) Var {
		if renamed[v] == NoVar && f.IsConst(v) {
			renamed[v] = clone.Const(f.Vars[v])
		} else if renamed[v] == NoVar {
			renamed[v] = clone.NewVar(f.Kind(v))
		}
		return renamed[v]
	}
	renameAll := func(vars []Var) []Var {
		vars = slices.Clone(vars)
		for i, v := range vars {
			vars[i] = rename(v)
		}
		return vars
	}
	blocks := make([]Block, len(f.Blocks))
	for i, b := range f.Blocks {
		copied := &blocks[i]
		*copied, clone.Blocks[i] = *b, copied
		copied.Params, copied.Instrs, copied.Succs = renameAll(b.Params), slices.Clone(b.Instrs), slices.Clone(b.Succs)
		for j := range copied.Instrs {
			in := &copied.Instrs[j]
			in.Args = renameAll(in.Args)
			for result := range Var(in.Results) {
				rename(in.Dst + result)
			}
			in.Dst = renamed[in.Dst]
		}
		copied.Args = renameAll(b.Args)
		for j, succ := range b.Succs {
			copied.Succs[j] = &blocks[succ.ID]
		}
	}
	clone.Env = renamed[f.Env]
	return &clone
}

// NewEntry gives f an empty entry block, and returns the old one, which keeps its parameters.
func (f *Func) NewEntry() *Block {
	old, entry := f.Blocks[0], f.NewBlock()
	old.ID, entry.ID = entry.ID, 0
	f.Blocks[0], f.Blocks[old.ID] = entry, old
	return old
}
