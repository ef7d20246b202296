package summary

import (
	"math"

	"caravan/compiler/ir"
	"caravan/compiler/wire"
)

type decoder struct {
	wire.Reader
	vars int // how many variables the function being read has
}

func readList[T any](d *decoder, read func() T) []T {
	n := d.Count()
	if n == 0 {
		return nil
	}
	items := make([]T, n)
	for i := range items {
		items[i] = read()
	}
	return items
}

func (d *decoder) symbol() ir.Symbol { return ir.Symbol(d.String()) }
func (d *decoder) kind() ir.Kind     { return ir.Kind(d.Index(int(ir.Float) + 1)) }
func (d *decoder) variable() ir.Var  { return ir.Var(d.Index(d.vars)) }
func (d *decoder) hint() ir.Hint     { return ir.Hint(d.Index(int(ir.Never) + 1)) }

func (d *decoder) entry(name ir.Symbol) Entry {
	entry := Entry{Name: name}
	switch d.Index(entryKinds) {
	case functionEntry:
		entry.Function = d.function(name)
	case dataEntry:
		entry.Data = d.data(name)
	case globalEntry:
		entry.Global = new(d.fact())
	}
	return entry
}

func (d *decoder) info() ir.VarInfo {
	head := d.Index(int(ir.Float+1) << 2)
	c := ir.VarInfo{Kind: ir.Kind(head >> 2), Form: ir.Form(head & 3)}
	if c.Form != ir.Variable {
		c.Bits = d.Int()
	}
	if c.Form == ir.Number && c.Bits == 0 {
		c.Unread = d.Bool()
	}
	if c.Form == ir.Address {
		c.Sym = d.symbol()
	}
	return c
}

func (d *decoder) field() ir.VarInfo {
	c := d.info()
	if c.Form == ir.Variable {
		c.Sym = d.symbol()
	}
	return c
}

func (d *decoder) fact() Fact {
	f := Fact{VarInfo: d.info(), Closure: d.symbol(), Holds: d.symbol()}
	if f.Holds != "" {
		f.HeldAt = d.Uint()
	}
	return f
}

func (d *decoder) data(name ir.Symbol) *ir.Data {
	return &ir.Data{Name: name, Form: ir.DataForm(d.Index(int(ir.ClosureData) + 1)), Tag: uint8(d.Uint()), Mutable: d.Bool(),
		Fields: readList(d, d.field), Bytes: d.String(), Code: readList(d, d.symbol)}
}

func (d *decoder) function(name ir.Symbol) *Function {
	f := &Function{Name: name, Group: readList(d, d.symbol), Captured: readList(d, d.fact), Result: d.fact(),
		Applies: d.fact(), Given: d.Index(ir.MaxArity),
		Arity: d.Index(ir.MaxParams + 1), Generation: d.Uint(), Inline: d.hint(), Specialise: d.hint(), Size: d.Uint(),
		HasEnv: d.Bool(), NeverReturns: d.Bool(), Recursive: d.Bool(), Light: d.Bool(), Functor: d.Bool(), Stub: d.Bool(),
		ReturnsBlock: d.Bool(),
		Uses:         readList(d, func() Use { return Use(d.Uint()) })}
	f.Body = d.code(name)
	f.Wrapper = d.code(name)
	return f
}

func (d *decoder) code(name ir.Symbol) *ir.Func {
	if !d.Bool() {
		return nil
	}
	f := &ir.Func{Name: name, Vars: make([]ir.VarInfo, 1+d.Count())}
	d.vars = len(f.Vars)
	for v := 1; v < d.vars; v++ {
		f.Vars[v] = d.info()
	}
	f.Results, f.Env, f.Site = readList(d, d.kind), d.variable(), d.site()
	blocks := make([]ir.Block, d.Count())
	if len(blocks) == 0 {
		d.Fail()
		return nil
	}
	f.Blocks = make([]*ir.Block, len(blocks))
	for i := range blocks {
		f.Blocks[i] = &blocks[i]
		blocks[i] = ir.Block{ID: int32(i), Exit: ir.Exit(d.Index(int(ir.Catch) + 1)), Cold: d.Bool(),
			Params: readList(d, d.variable), Instrs: readList(d, d.instr), Args: readList(d, d.variable),
			Succs: readList(d, func() *ir.Block { return &blocks[d.Index(len(blocks))] }), Cases: readList(d, d.Int)}
	}
	return f
}

func (d *decoder) instr() ir.Instr {
	in := ir.Instr{Op: ir.Op(d.Uint()), Results: uint8(d.Uint()), Flags: ir.Flags(d.Uint()), Dst: d.variable(),
		Aux: int32(d.Int()), Imm: d.Int(), Args: readList(d, d.variable), Sym: d.symbol(), Site: d.site()}
	if !in.IsWellFormed() || int(in.Dst)+int(in.Results) > d.vars {
		d.Fail()
	}
	return in
}

func (d *decoder) site() (first *ir.Site) {
	for link := &first; d.Bool(); link = &(*link).Caller {
		*link = &ir.Site{Scope: d.symbol(), Ordinal: int32(d.Index(math.MaxInt32))}
	}
	return first
}
