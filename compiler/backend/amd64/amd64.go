// Package amd64 generates x86-64-v2 code: it selects instructions, has their registers allocated, and encodes them.
package amd64

import (
	"caravan/compiler/backend/mir"
	"caravan/compiler/backend/regalloc"
	"caravan/compiler/ir"
	"caravan/compiler/obj"
)

// Unit answers questions about the unit that holds the function being compiled.
type Unit interface {
	// Group returns the functions that share a closure with the named one, itself included.
	Group(function ir.Symbol) []ir.Symbol
	// MayCycle reports whether a tail call could be part of an endless chain that never checks the stack.
	MayCycle(caller, callee ir.Symbol) bool
}

// Code is a compiled function. Its relocations' targets index Symbols, and its lines' frames are one more than
// indices into Sites.
type Code struct {
	obj.Atom
	obj.Tables
	Symbols []ir.Symbol
	Sites   []*ir.Site
}

// Compiler compiles one function at a time, reusing its storage.
type Compiler struct {
	machine   mir.Func
	selector  selector
	allocator *regalloc.Allocator
	emitter   emitter
}

// NewCompiler returns a compiler for the functions of unit.
func NewCompiler(unit Unit) *Compiler {
	return &Compiler{selector: selector{unit: unit}, allocator: regalloc.New(registers())}
}

// Compile returns the machine code of f.
func (c *Compiler) Compile(f *ir.Func) Code {
	c.selector.selectFunc(f, &c.machine)
	c.machine.Prepare()
	c.allocator.Allocate(&c.machine)
	return c.emitter.emitFunc(f, &c.machine, c.selector.tables)
}

// The symbols of the runtime's routines.
const (
	CollectSymbol      ir.Symbol = obj.RoutinePrefix + "Collect"
	InterruptSymbol    ir.Symbol = obj.RoutinePrefix + "Interrupt"
	WriteBarrierSymbol ir.Symbol = obj.RoutinePrefix + "WriteBarrier"
	RaiseSymbol        ir.Symbol = obj.RoutinePrefix + "Raise"
	RaiseHereSymbol    ir.Symbol = obj.RoutinePrefix + "RaiseHere"
	ReraiseHereSymbol  ir.Symbol = obj.RoutinePrefix + "ReraiseHere"
	TraceSymbol        ir.Symbol = obj.RoutinePrefix + "Trace"
	GrowSymbol         ir.Symbol = obj.RoutinePrefix + "Grow"
)

// AdaptSymbol names the code that a function's generic entry goes to when given the wrong number of arguments.
const AdaptSymbol ir.Symbol = "caravan.adapt"

// Adapt returns the code of AdaptSymbol, which jumps to stubs[n-1] when there are n arguments.
func Adapt(stubs []ir.Symbol) Code {
	var e emitter
	e.assembler.reset(0)
	e.symbols = append(append(e.symbols, stubs...), AdaptSymbol)
	const tableOffset = 8
	e.modRM(opcodeIndirect, indirectJump, memory{
		base: mir.NoReg, index: r11, scale: 3, disp: tableOffset - 8, sym: mir.Symbol(len(e.symbols)),
	})
	code := e.finish()
	for i := range stubs {
		code.Relocs = append(code.Relocs, obj.Reloc{Offset: int32(len(code.Bytes)), Target: obj.SymbolID(i), Kind: obj.Absolute64})
		code.Bytes = append(code.Bytes, make([]byte, 8)...)
	}
	return code
}

// Thunk returns the code, to be placed at address, that enters the Go function value closure through the gate.
func Thunk(address, closure, gate uint64) []byte {
	var a assembler
	a.moveImmediate(r11, int64(closure))
	a.bytes(opcodeJump)
	a.int32(int32(gate - address - uint64(len(a.code)) - 4))
	return a.code
}

// ThunkSize is room enough for a Thunk.
const ThunkSize = 16
