package summary

import (
	"caravan/compiler/ir"
	"caravan/compiler/wire"
)

const (
	functionEntry = iota
	dataEntry
	globalEntry
	entryKinds
)

// Encode returns the .cvx file that holds entries.
func Encode(entries []Entry) []byte {
	e := &encoder{}
	list(e, entries, func(entry Entry) {
		e.symbol(entry.Name)
		e.Section(func() { e.entry(entry) })
	})
	return e.Finish(Format)
}

type encoder struct{ wire.Writer }

func list[T any](e *encoder, items []T, write func(T)) {
	e.Uint(len(items))
	for _, item := range items {
		write(item)
	}
}

func (e *encoder) symbol(s ir.Symbol) { e.String(string(s)) }
func (e *encoder) kind(k ir.Kind)     { e.Uint(int(k)) }
func (e *encoder) variable(v ir.Var)  { e.Uint(int(v)) }

func (e *encoder) entry(entry Entry) {
	switch {
	case entry.Function != nil:
		e.Uint(functionEntry)
		e.function(entry.Function)
	case entry.Data != nil:
		e.Uint(dataEntry)
		e.data(entry.Data)
	default:
		e.Uint(globalEntry)
		e.fact(*entry.Global)
	}
}

func (e *encoder) info(c ir.VarInfo) {
	e.Uint(int(c.Kind)<<2 | int(c.Form))
	if c.Form != ir.Variable {
		e.Int(c.Bits)
	}
	if c.Form == ir.Number && c.Bits == 0 {
		e.Bool(c.Unread)
	}
	if c.Form == ir.Address {
		e.symbol(c.Sym)
	}
}

func (e *encoder) field(c ir.VarInfo) {
	if e.info(c); c.Form == ir.Variable {
		e.symbol(c.Sym)
	}
}

func (e *encoder) fact(f Fact) {
	e.info(f.VarInfo)
	e.symbol(f.Closure)
	if e.symbol(f.Holds); f.Holds != "" {
		e.Uint(f.HeldAt)
	}
}

func (e *encoder) data(d *ir.Data) {
	e.Uint(int(d.Form))
	e.Uint(int(d.Tag))
	e.Bool(d.Mutable)
	list(e, d.Fields, e.field)
	e.String(d.Bytes)
	list(e, d.Code, e.symbol)
}

func (e *encoder) function(f *Function) {
	list(e, f.Group, e.symbol)
	list(e, f.Captured, e.fact)
	e.fact(f.Result)
	e.fact(f.Applies)
	for _, n := range []int{f.Given, f.Arity, f.Generation, int(f.Inline), int(f.Specialise), f.Size} {
		e.Uint(n)
	}
	for _, flag := range []bool{f.HasEnv, f.NeverReturns, f.Recursive, f.Light, f.Functor, f.Stub, f.ReturnsBlock} {
		e.Bool(flag)
	}
	list(e, f.Uses, func(use Use) { e.Uint(int(use)) })
	e.code(f.Body)
	e.code(f.Wrapper)
}

func (e *encoder) code(f *ir.Func) {
	if e.Bool(f != nil); f == nil {
		return
	}
	list(e, f.Vars[1:], e.info)
	list(e, f.Results, e.kind)
	e.variable(f.Env)
	e.site(f.Site)
	list(e, f.Blocks, func(b *ir.Block) {
		e.Uint(int(b.Exit))
		e.Bool(b.Cold)
		list(e, b.Params, e.variable)
		list(e, b.Instrs, e.instr)
		list(e, b.Args, e.variable)
		list(e, b.Succs, func(succ *ir.Block) { e.Uint(int(succ.ID)) })
		list(e, b.Cases, e.Int)
	})
}

func (e *encoder) instr(in ir.Instr) {
	e.Uint(int(in.Op))
	e.Uint(int(in.Results))
	e.Uint(int(in.Flags))
	e.variable(in.Dst)
	e.Int(int64(in.Aux))
	e.Int(in.Imm)
	list(e, in.Args, e.variable)
	e.symbol(in.Sym)
	e.site(in.Site)
}

func (e *encoder) site(site *ir.Site) {
	for ; site != nil; site = site.Caller {
		e.Bool(true)
		e.symbol(site.Scope)
		e.Uint(int(site.Ordinal))
	}
	e.Bool(false)
}
