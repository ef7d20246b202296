package backend_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"caravan/compiler/ir"
	"caravan/runtime/abi"
)

// A random program has integers, words, floats and cells. A cell is a block of an integer and another cell, and it
// is the only thing of kind Value that is kept in scope.
var sorts = []ir.Kind{ir.Int, ir.Int, ir.Word, ir.Float, ir.Value}

const (
	arraySize = 8
	bytesSize = 75
)

type generator struct {
	*rand.Rand
	*ir.Builder
	unit  *ir.Unit
	scope []ir.Var
	// callable are the finished functions, and closures those among them that can be applied.
	callable, closures []*ir.Func
	// calm is how rarely the current function calls, so that some run short of registers and some never do.
	calm int
}

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func (g *generator) name(suffix string) ir.Symbol { return g.unit.Name + "." + ir.Symbol(suffix) }

func randomUnit(seed uint64) *ir.Unit {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), unit: &ir.Unit{Name: ir.Symbol(fmt.Sprint("Seed", seed))}}
	g.unit.Data = []*ir.Data{
		{Name: g.name("cell"), Mutable: true, Fields: []ir.VarInfo{ir.IntConst(7), ir.AddressConst(g.name("cell"))}},
		{Name: g.name("ints"), Mutable: true, Fields: slices.Repeat([]ir.VarInfo{ir.IntConst(3)}, arraySize)},
		{Name: g.name("floats"), Mutable: true, Tag: abi.DoubleArrayTag, Fields: slices.Repeat([]ir.VarInfo{ir.FloatConst(1.5)}, arraySize)},
		{Name: g.name("bytes"), Mutable: true, Form: ir.StringData, Bytes: strings.Repeat("a\xf1\x80", bytesSize/3)},
	}
	for i := range 6 {
		g.function(g.name(fmt.Sprint("f", i)))
	}
	g.unit.Init = g.name("init")
	g.start(g.unit.Init, ir.Value)
	g.Handler = g.NewBlock(ir.Value)
	for _, f := range g.callable {
		g.call(f)
	}
	g.showAll()
	g.Jump(g.Handler, g.Int(0))
	g.Block, g.Handler = g.Handler, nil
	g.Return(g.Int(0))
	return g.unit
}

func (g *generator) start(name ir.Symbol, results ...ir.Kind) {
	g.Builder, g.scope, g.calm = ir.NewBuilder(ir.NewFunc(name)), nil, pick(g, 1, 1, 3, 30)
	g.Results, g.unit.Funcs = results, append(g.unit.Funcs, g.Func)
}

func (g *generator) kinds(limit int) (kinds []ir.Kind) {
	for range g.IntN(limit + 1) {
		kinds = append(kinds, pick(g, sorts...))
	}
	return kinds
}

func (g *generator) function(name ir.Symbol) {
	isClosure := g.IntN(3) == 0
	params, results := g.kinds(pick(g, 3, 6, 70)), append(g.kinds(2), ir.Int)
	if isClosure {
		params, results = slices.Repeat([]ir.Kind{ir.Int}, 1+g.IntN(pick(g, 3, ir.MaxArity))), []ir.Kind{ir.Int}
	} else if len(g.callable) > 0 && g.IntN(2) == 0 {
		results = g.callable[len(g.callable)-1].Results
	}
	g.start(name, results...)
	for _, kind := range params {
		g.keep(g.Param(kind))
	}
	if isClosure {
		g.Group, g.Env = []ir.Symbol{name}, g.Param(ir.Value)
		g.keep(g.OpImm(ir.OpField, 1, ir.Value, g.Env))
	}
	g.statements(3, pick(g, 3, 3, 10, 10, 40, 40, 200))
	if g.IntN(2) == 0 {
		g.showAll()
	}
	g.finish()
	if isClosure {
		g.closures = append(g.closures, g.Func)
	} else {
		g.callable = append(g.callable, g.Func)
	}
}

func (g *generator) finish() {
	if n := len(g.callable); n > 0 && g.Handler == nil && slices.Equal(g.callable[n-1].Results, g.Results) {
		g.Return(g.call(g.callable[n-1])...)
		return
	}
	g.Return(g.operands(g.Results)...)
}

func (g *generator) keep(v ir.Var) ir.Var {
	g.scope = append(g.scope, v)
	return v
}

func (g *generator) number() int64 {
	return pick(g, g.Int64N(12)-2, g.Int64N(12), g.Int64N(300), 1<<g.IntN(64)-g.Int64N(2), -1<<g.IntN(64), int64(g.Uint64())>>g.IntN(64))
}

func (g *generator) constant(kind ir.Kind) ir.Var {
	switch kind {
	case ir.Int:
		return g.Int(g.number() << 1 >> 1)
	case ir.Word:
		return g.Word(g.number())
	case ir.Float:
		return g.Float(pick(g, 0, 1.5, -2, float64(g.number()), g.Float64(), math.Copysign(0, -1), math.NaN()))
	}
	return g.Address(g.name("cell"))
}

// operand returns an old variable, a constant, or a fresh expression that nothing else will use.
func (g *generator) operand(kind ir.Kind) ir.Var {
	if g.IntN(4) == 0 {
		return g.expression(kind)
	}
	for range min(len(g.scope), 12) {
		if v := pick(g, g.scope...); g.Kind(v) == kind && g.IntN(5) > 0 {
			return v
		}
	}
	return g.constant(kind)
}

func (g *generator) operands(kinds []ir.Kind) (vars []ir.Var) {
	for _, kind := range kinds {
		vars = append(vars, g.operand(kind))
	}
	return vars
}

func (g *generator) either(kind ir.Kind) ir.Var {
	if g.IntN(2) == 0 {
		return g.constant(kind)
	}
	return g.operand(kind)
}

// index returns an integer below twice size, a power of two.
func (g *generator) index(size int64) ir.Var {
	if g.IntN(5) == 0 {
		return g.Int(g.Int64N(2 * size))
	}
	masked := g.Op(ir.OpAnd, ir.Int, g.operand(ir.Int), g.Int(size-1))
	switch g.IntN(3) {
	case 0:
		return g.Op(ir.OpAdd, ir.Int, masked, g.Int(g.Int64N(size)))
	case 1:
		return g.Op(ir.OpMul, ir.Int, masked, g.Int(2))
	}
	return masked
}

func (g *generator) data(name string) ir.Var {
	if address := g.Address(g.name(name)); g.IntN(2) == 0 {
		return address
	}
	return g.Op(ir.OpOpaque, ir.Value, g.Address(g.name(name)))
}

func (g *generator) arithmetic(first ir.Op, kind ir.Kind) ir.Var {
	op := first + ir.Op(g.IntN(int(ir.OpSar-ir.OpAdd)+1))
	x, y := g.operand(kind), g.either(kind)
	if isDivision := op-first == ir.OpDiv-ir.OpAdd || op-first == ir.OpMod-ir.OpAdd; isDivision && g.Vars[y].Bits == 0 {
		y = g.Op(first+ir.OpOr-ir.OpAdd, kind, y, g.Const(ir.VarInfo{Kind: kind, Form: ir.Number, Bits: 1}))
	}
	return g.Op(op, kind, x, y)
}

func (g *generator) condition() ir.Var {
	switch g.IntN(8) {
	case 0:
		return g.OpImm(ir.OpFloatCompare, g.Int64N(6), ir.Int, g.operand(ir.Float), g.operand(ir.Float))
	case 1:
		return g.Op(ir.OpIsInt, ir.Int, g.operand(pick(g, ir.Int, ir.Value)))
	case 2:
		return g.Compare(pick(g, ir.Eq, ir.Ne), g.Op(ir.OpAnd, ir.Int, g.operand(ir.Int), g.constant(ir.Int)), g.Int(0))
	case 3:
		return g.Compare(pick(g, ir.Eq, ir.Ne), g.Op(ir.OpIsFloatArray, ir.Int, g.data(pick(g, "ints", "floats"))), g.Int(g.Int64N(2)))
	case 4:
		return g.Compare(ir.Cond(g.IntN(10)), g.index(pick[int64](g, 2, 64)), g.measure())
	}
	kind := pick(g, ir.Int, ir.Word)
	return g.Compare(ir.Cond(g.IntN(10)), g.operand(kind), g.either(kind))
}

func (g *generator) measure() ir.Var {
	if g.IntN(3) == 0 {
		return g.Op(ir.OpStringLength, ir.Int, g.data("bytes"))
	}
	return g.Op(pick(g, ir.OpLength, ir.OpBlockTag), ir.Int, g.operand(ir.Value))
}

func (g *generator) expression(kind ir.Kind) ir.Var {
	choice := g.IntN(12)
	switch {
	case choice == 0 && kind != ir.Float:
		return g.Op(ir.OpSelect, kind, g.condition(), g.operand(kind), g.operand(kind))
	case choice == 1 && !kind.IsValue():
		box := int64(ir.BoxedFloat)
		if kind == ir.Word {
			box = int64(ir.BoxedInt64)
		}
		return g.OpImm(ir.OpUnbox, box, kind, g.OpImm(ir.OpBox, box, ir.Value, g.operand(kind)))
	case kind == ir.Int:
		return g.intExpression(choice)
	case kind == ir.Word:
		return g.wordExpression(choice)
	case kind == ir.Float:
		return g.floatExpression(choice)
	case choice < 6:
		return g.OpImm(ir.OpField, 1, ir.Value, g.operand(ir.Value))
	}
	return g.OpImm(ir.OpAlloc, g.Int64N(8), ir.Value, g.operand(ir.Int), g.operand(ir.Value))
}

func (g *generator) intExpression(choice int) ir.Var {
	switch choice {
	case 1:
		return g.condition()
	case 2:
		return g.Op(ir.OpTag, ir.Int, g.operand(ir.Word))
	case 3:
		return g.OpImm(ir.OpField, 0, ir.Int, g.operand(ir.Value))
	case 4:
		return g.Op(ir.OpElement, ir.Int, g.data("ints"), g.index(arraySize/2))
	case 5:
		return g.measure()
	}
	return g.arithmetic(ir.OpAdd, ir.Int)
}

func (g *generator) wordExpression(choice int) ir.Var {
	switch choice {
	case 2:
		return g.Op(ir.OpUntag, ir.Word, g.operand(ir.Int))
	case 3:
		return g.OpImm(ir.OpLoad, g.Int64N(int64(ir.Float32)), ir.Word, g.data("bytes"), g.index(32))
	case 4:
		return g.OpImm(ir.OpSignExtend, 8<<g.IntN(3), ir.Word, g.operand(ir.Word))
	case 5:
		return g.OpImm(ir.OpByteSwap, 16<<g.IntN(3), ir.Word, g.operand(ir.Word))
	case 7:
		return g.rotation()
	case 6:
		if g.IntN(2) == 0 {
			return g.Op(ir.OpFloatBits, ir.Word, g.ordinaryFloat())
		}
		return g.Op(ir.OpFloatToWord, ir.Word, g.operand(ir.Float))
	}
	return g.arithmetic(ir.OpWordAdd, ir.Word)
}

// rotation returns two shifts that may amount to a rotation, of a word or of its low half.
func (g *generator) rotation() ir.Var {
	x, count, size := g.operand(ir.Word), g.Int64N(32), pick[int64](g, 32, 64)
	low := x
	if size == 32 {
		low = g.Op(ir.OpWordAnd, ir.Word, x, g.Word(math.MaxUint32))
	}
	left, right := g.Op(ir.OpWordShl, ir.Word, x, g.Word(count)), g.Op(ir.OpWordShr, ir.Word, low, g.Word(size-count))
	both := g.Op(pick(g, ir.OpWordOr, ir.OpWordXor), ir.Word, left, right)
	if g.IntN(2) == 0 {
		return both
	}
	return g.OpImm(ir.OpSignExtend, 32, ir.Word, g.Op(ir.OpWordAdd+ir.Op(g.IntN(3)), ir.Word, both, g.either(ir.Word)))
}

// ordinaryFloat is never a NaN, whose bits depend on the order of operands.
func (g *generator) ordinaryFloat() ir.Var {
	return g.Op(ir.OpWordToFloat, ir.Float, g.operand(ir.Word))
}

func (g *generator) floatExpression(choice int) ir.Var {
	switch choice {
	case 2:
		return g.ordinaryFloat()
	case 3:
		return g.Op(ir.OpBitsFloat, ir.Float, g.operand(ir.Word))
	case 4:
		return g.OpImm(ir.OpLoad, int64(pick(g, ir.Float32, ir.Float64)), ir.Float, g.data("bytes"), g.index(32))
	case 5:
		return g.Op(ir.OpElement, ir.Float, g.data("floats"), g.index(arraySize/2))
	case 6:
		return g.Op(pick(g, ir.OpFloatNeg, ir.OpFloatAbs, ir.OpFloatSqrt), ir.Float, g.operand(ir.Float))
	}
	return g.Op(ir.OpFloatAdd+ir.Op(g.IntN(4)), ir.Float, g.operand(ir.Float), g.operand(ir.Float))
}

func (g *generator) show(v ir.Var) {
	switch g.Kind(v) {
	case ir.Float:
		g.External("show_float", 0, ir.Value, v)
	case ir.Word:
		g.External("show_word", 0, ir.Value, v)
	case ir.Int:
		g.show(g.Op(ir.OpUntag, ir.Word, v))
	default:
		g.show(g.OpImm(ir.OpField, 0, ir.Int, g.OpImm(ir.OpField, 1, ir.Value, v)))
	}
}

func (g *generator) showAll() {
	for _, v := range g.scope {
		g.show(v)
	}
}

func (g *generator) call(f *ir.Func) (results []ir.Var) {
	first := g.Emit(ir.Instr{Op: ir.OpCall, Sym: f.Name, Args: g.operands(f.Kinds(f.Params()))}, f.Results...)
	for i := range f.Results {
		results = append(results, g.keep(first+ir.Var(i)))
	}
	return results
}

// applyInSteps gives a new closure its arguments a few at a time.
func (g *generator) applyInSteps(f *ir.Func) {
	result := g.Emit(ir.Instr{Op: ir.OpClosure, Sym: f.Name, Args: []ir.Var{g.operand(ir.Value)}}, ir.Value)
	for left := f.Arity(); left > 0; {
		count, kind := pick(g, left, 1+g.IntN(left)), ir.Value
		if left -= count; left == 0 {
			kind = ir.Int
		}
		result = g.Op(ir.OpApply, kind, append(g.operands(slices.Repeat([]ir.Kind{ir.Int}, count)), result)...)
	}
	g.keep(result)
}

func (g *generator) mutate() {
	switch cell := g.operand(ir.Value); g.IntN(7) {
	case 0:
		sum := g.Op(ir.OpAdd, ir.Int, g.OpImm(ir.OpField, 0, ir.Int, cell), g.either(ir.Int))
		g.Emit(ir.Instr{Op: ir.OpSetField, Flags: pick(g, 0, ir.FlagNoBarrier), Args: []ir.Var{cell, sum}})
	case 1, 2:
		g.Emit(ir.Instr{Op: ir.OpSetField, Imm: 1, Args: []ir.Var{cell, g.operand(ir.Value)}})
	case 3:
		args := []ir.Var{g.data("ints"), g.index(arraySize / 2), g.operand(ir.Int)}
		g.Emit(ir.Instr{Op: ir.OpSetElement, Flags: pick(g, 0, ir.FlagNoBarrier), Args: args})
	case 4:
		g.Emit(ir.Instr{Op: ir.OpSetElement, Args: []ir.Var{g.data("floats"), g.index(arraySize / 2), g.operand(ir.Float)}})
	default:
		access, v := g.Int64N(8), g.either(ir.Word)
		if ir.Access(access) >= ir.Float32 {
			v = g.ordinaryFloat()
		}
		g.Emit(ir.Instr{Op: ir.OpStore, Imm: access, Args: []ir.Var{g.data("bytes"), g.index(32), v}})
	}
}

func (g *generator) statements(depth, count int) {
	for range count {
		switch choice := g.IntN(20); {
		case choice < 2:
			g.mutate()
		case choice < 6 && g.IntN(g.calm) == 0:
			g.callSomething()
		case choice == 6 && depth > 0:
			yes, no := g.NewBlock(), g.NewBlock()
			g.Branch(g.condition(), yes, no)
			g.join(depth, yes, no)
		case choice == 7 && depth > 0:
			pick(g, g.loop, g.loop, g.try, g.choose)(depth)
		default:
			g.keep(g.expression(pick(g, sorts...)))
		}
	}
}

func (g *generator) callSomething() {
	switch choice := g.IntN(6); {
	case choice < 2 && len(g.callable) > 0:
		g.call(pick(g, g.callable...))
	case choice == 2 && len(g.closures) > 0:
		g.applyInSteps(pick(g, g.closures...))
	case choice == 3:
		g.External("caml_gc_minor", 0, ir.Value, g.Int(0))
	case choice == 4:
		// These two keep registers live, and the first may collect.
		g.External("caml_obj_block", 0, ir.Value, g.Int(0), g.Int(pick[int64](g, 200, 3000)))
		g.keep(g.External("caml_compare", pick(g, 0, ir.FlagPure), ir.Int, g.operand(ir.Int), g.operand(ir.Int)))
	default:
		g.show(g.operand(pick(g, sorts...)))
	}
}

// join fills the blocks and brings them together again. All but the last may leave instead.
func (g *generator) join(depth int, blocks ...*ir.Block) {
	kinds, outer := g.kinds(pick(g, 0, 2, 20)), len(g.scope)
	after := g.NewBlock(kinds...)
	for i, b := range blocks {
		g.Block, b.Cold = b, g.IntN(6) == 0
		g.statements(depth-1, g.IntN(6))
		switch choice := g.IntN(16); {
		case i < len(blocks)-1 && choice == 0:
			g.finish()
		case i < len(blocks)-1 && (choice == 1 || choice < 6 && g.Handler != nil):
			exception := g.operand(ir.Value)
			g.Trace(exception, 0)
			g.Raise(exception)
		default:
			g.Jump(after, g.operands(kinds)...)
		}
		g.scope = g.scope[:outer]
	}
	g.Block, g.scope = after, append(g.scope, after.Params...)
}

func (g *generator) choose(depth int) {
	blocks := make([]*ir.Block, pick(g, 2, 2, 3, 8))
	for i := range blocks {
		blocks[i] = g.NewBlock()
	}
	size, offset := pick[int64](g, 2, 4, 16, 64), pick[int64](g, 0, 0, 0, 3, -20, 1<<40)
	v := g.Op(ir.OpAdd, ir.Int, g.index(size), g.Int(offset))
	if offset == 0 && g.IntN(2) == 0 {
		v = g.Op(pick(g, ir.OpBlockTag, ir.OpLength), ir.Int, g.operand(ir.Value))
	}
	var cases []int64
	var targets []*ir.Block
	gaps := pick(g, 0, 0, 1, 12)
	for n := int64(0); n < 2*size; n += 1 + g.Int64N(int64(gaps)+1) {
		cases, targets = append(cases, n+offset), append(targets, pick(g, blocks...))
	}
	fallback := blocks[len(blocks)-1]
	if gaps == 0 && g.IntN(2) == 0 && (size >= 4 || offset != 0) {
		targets[0], fallback = fallback, g.NewBlock()
	}
	if fallback == blocks[len(blocks)-1] && g.IntN(3) == 0 {
		v = g.operand(ir.Int)
	}
	g.Switch(v, cases, append(targets, fallback))
	g.join(depth, blocks...)
}

func (g *generator) loop(depth int) {
	kinds := g.kinds(pick(g, 2, 20))
	header, body, exit := g.NewBlock(append(kinds, ir.Int)...), g.NewBlock(), g.NewBlock()
	g.Jump(header, append(g.operands(kinds), g.Int(g.Int64N(4)))...)
	g.Block, g.scope = header, append(g.scope, header.Params...)
	counter := header.Params[len(kinds)]
	g.statements(depth-1, g.IntN(2))
	outer := len(g.scope)
	g.Branch(g.Compare(ir.Gt, counter, g.Int(0)), body, exit)
	g.Block = body
	g.statements(depth-1, g.IntN(10))
	g.Emit(ir.Instr{Op: ir.OpPoll})
	g.Jump(header, append(g.operands(kinds), g.Op(ir.OpSub, ir.Int, counter, g.Int(1)))...)
	g.Block, g.scope = exit, g.scope[:outer]
}

func (g *generator) try(depth int) {
	kinds, outer, enclosing := g.kinds(3), len(g.scope), g.Handler
	handler, after := g.NewBlock(ir.Value), g.NewBlock(kinds...)
	g.Handler = handler
	g.statements(depth-1, 8)
	g.Jump(after, g.operands(kinds)...)
	g.Block, g.Handler, g.scope = handler, enclosing, append(g.scope[:outer], handler.Params[0])
	g.statements(depth-1, 2)
	g.Jump(after, g.operands(kinds)...)
	g.Block, g.scope = after, append(g.scope[:outer], after.Params...)
}

// Int is the builder's, not the random source's.
func (g *generator) Int(n int64) ir.Var { return g.Func.Int(n) }
