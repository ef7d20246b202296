// Package support defines, as IR, what every program needs beside its own units: the code that applies a closure to
// too few or too many arguments, the predefined exceptions, and the empty array.
package support

import (
	"fmt"
	"slices"

	"caravan/compiler/ir"
	"caravan/runtime/abi"
)

// maxSpecialised is the most arguments that a mismatched application handles in one step. A longer one peels off
// its arguments one by one.
const maxSpecialised = 8

// EmptyArray returns the one block of size zero and tag zero.
func EmptyArray() *ir.Data { return (&ir.Data{Form: ir.BlockData}).Share() }

// ApplyStubs names the functions that apply a closure of another arity to one argument, to two, and so on.
func ApplyStubs() []ir.Symbol {
	names := make([]ir.Symbol, ir.MaxArity)
	for i := range names {
		names[i] = ir.Symbol(fmt.Sprintf("caravan.apply%d", i+1))
	}
	return names
}

// Unit returns the definitions, ready for code generation.
func Unit() *ir.Unit {
	u := &ir.Unit{Name: "caravan", Data: []*ir.Data{EmptyArray()}}
	for i, name := range abi.PredefinedExceptions {
		text := (&ir.Data{Form: ir.StringData, Bytes: name}).Share()
		u.Data = append(u.Data, text, &ir.Data{
			Name: ir.ExceptionSymbol(name), Form: ir.BlockData, Tag: abi.ObjectTag,
			Fields: []ir.VarInfo{ir.AddressConst(text.Name), ir.IntConst(int64(-1 - i))},
		})
	}
	for i, name := range ApplyStubs() {
		addApply(u, name, i+1)
	}
	return u
}

func newFunc(u *ir.Unit, name ir.Symbol, arity int) (b *ir.Builder, args []ir.Var, closure ir.Var) {
	b = ir.NewBuilder(ir.NewFunc(name))
	b.Results = []ir.Kind{ir.Value}
	for range arity {
		args = append(args, b.Param(ir.Value))
	}
	b.Env = b.Param(ir.Value)
	u.Funcs = append(u.Funcs, b.Func)
	return b, args, b.Env
}

func apply(b *ir.Builder, closure ir.Var, args []ir.Var) ir.Var {
	return b.Op(ir.OpApply, ir.Value, append(slices.Clip(args), closure)...)
}

// addApply defines the stub for count arguments.
func addApply(u *ir.Unit, name ir.Symbol, count int) {
	b, args, closure := newFunc(u, name, count)
	inTwoSteps := func(first int) { b.Return(apply(b, apply(b, closure, args[:first]), args[first:])) }
	if count > maxSpecialised {
		inTwoSteps(1)
		return
	}
	limit := maxSpecialised
	if count == 1 {
		limit = ir.MaxArity
	}
	entry := b.Block
	arity := b.Op(ir.OpArity, ir.Int, closure)
	var cases []int64
	var targets []*ir.Block
	for n := 1; n <= limit; n++ {
		if n == count {
			continue
		}
		b.Block = b.NewBlock()
		cases, targets = append(cases, int64(n)), append(targets, b.Block)
		if n < count {
			inTwoSteps(n)
		} else {
			partial := addPartial(u, count, n-count)
			b.Return(b.Emit(ir.Instr{Op: ir.OpClosure, Sym: partial, Args: append(slices.Clip(args), closure)}, ir.Value))
		}
	}
	b.Block = b.NewBlock()
	targets = append(targets, b.Block)
	if count == 1 {
		b.Unreachable()
	} else {
		inTwoSteps(1)
	}
	b.Block = entry
	b.Switch(arity, cases, targets)
}

// addPartial defines the function of a closure that holds some arguments and another closure, and waits for the rest.
func addPartial(u *ir.Unit, held, missing int) ir.Symbol {
	name := ir.Symbol(fmt.Sprintf("caravan.partial%dof%d", held, held+missing))
	b, args, env := newFunc(u, name, missing)
	// A chain of partial applications ends, so it needs no poll.
	b.Group, b.NoPoll = []ir.Symbol{name}, true
	captured := make([]ir.Var, held+1)
	for i := range captured {
		captured[i] = b.OpImm(ir.OpField, ir.CaptureField(0, int64(i)), ir.Value, env)
	}
	b.Return(apply(b, captured[held], append(captured[:held:held], args...)))
	return name
}
