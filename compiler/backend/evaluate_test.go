package backend_test

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"caravan/compiler/ir"
	"caravan/runtime/abi"
)

// datum is an untagged integer, a word, the bits of a float, or a block.
type datum struct {
	n     int64
	block *block
}

type block struct {
	tag    int64
	fields []datum
	bytes  []byte
	code   *ir.Func
	held   []datum // of a partial application of fields[0]
}

// evaluator runs IR directly, as the reference for the generated code.
type evaluator struct {
	funcs map[ir.Symbol]*ir.Func
	data  map[ir.Symbol]*block
	out   strings.Builder
	steps int
}

const maxSteps = 200_000

// evaluate returns what unit prints, unless it runs for too long.
func evaluate(unit *ir.Unit) (output string, finished bool) {
	e := &evaluator{funcs: map[ir.Symbol]*ir.Func{}, data: map[ir.Symbol]*block{}}
	for _, f := range unit.Funcs {
		e.funcs[f.Name] = f
	}
	for _, data := range unit.Data {
		b := &block{tag: int64(data.Tag), bytes: []byte(data.Bytes)}
		e.data[data.Name] = b
		for _, field := range data.Fields {
			b.fields = append(b.fields, e.constant(field))
		}
	}
	e.call(e.funcs[unit.Init], nil)
	return e.out.String(), e.steps < maxSteps
}

func (e *evaluator) constant(c ir.VarInfo) datum {
	if c.Form == ir.Address {
		return datum{block: e.data[c.Sym]}
	}
	return datum{n: c.Bits}
}

func (e *evaluator) call(f *ir.Func, args []datum) (results []datum, raised bool) {
	vars := make([]datum, len(f.Vars))
	for v, info := range f.Vars {
		vars[v] = e.constant(info)
	}
	read := func(list []ir.Var) (values []datum) {
		for _, v := range list {
			values = append(values, vars[v])
		}
		return values
	}
	for b := f.Blocks[0]; ; {
		for i, param := range b.Params {
			vars[param] = args[i]
		}
		for i := range b.Instrs {
			in := &b.Instrs[i]
			if e.steps++; e.steps >= maxSteps {
				return []datum{{}}, true
			}
			if in.Op != ir.OpCaught {
				results, raised = e.step(f, in, read(in.Args))
			} else {
				raised = false
			}
			if !raised {
				copy(vars[in.Dst:][:in.Results], results)
			} else if b.Exit != ir.Catch || in != b.Last() {
				return results, true
			}
		}
		args = read(b.Args)
		next := 0
		switch b.Exit {
		case ir.Return, ir.Raise:
			return args, b.Exit == ir.Raise
		case ir.Branch:
			next = 1 - int(args[0].n)
		case ir.Catch:
			next = int(truth(raised))
		case ir.Switch:
			if next = slices.Index(b.Cases, args[0].n); next < 0 {
				next = len(b.Cases)
			}
		}
		b = b.Succs[next]
	}
}

func (e *evaluator) apply(closure *block, args []datum) (results []datum, raised bool) {
	if closure.code == nil {
		return e.apply(closure.fields[0].block, slices.Concat(closure.held, args))
	}
	if len(args) < closure.code.Arity() {
		return []datum{{block: &block{held: args, fields: []datum{{block: closure}}}}}, false
	}
	count := closure.code.Arity()
	results, raised = e.call(closure.code, append(args[:count:count], datum{block: closure}))
	if raised || count == len(args) {
		return results, raised
	}
	return e.apply(results[0].block, args[count:])
}

func (e *evaluator) step(f *ir.Func, in *ir.Instr, args []datum) (results []datum, raised bool) {
	var result datum
	switch in.Op {
	case ir.OpCall:
		return e.call(e.funcs[in.Sym], args)
	case ir.OpApply:
		return e.apply(args[len(args)-1].block, args[:len(args)-1])
	case ir.OpExternal:
		switch in.Sym {
		case "show_word":
			fmt.Fprintln(&e.out, args[0].n)
		case "caml_compare":
			result.n = int64(cmp.Compare(args[0].n, args[1].n))
		case "show_float":
			fmt.Fprintln(&e.out, asFloat(args[0]))
		}
	case ir.OpPoll, ir.OpTrace:
	case ir.OpAlloc:
		result.block = &block{tag: in.Imm, fields: args}
	case ir.OpBox:
		result.block = &block{fields: args}
	case ir.OpClosure:
		result.block = &block{code: e.funcs[in.Sym], fields: append([]datum{{}}, args...)}
	case ir.OpUnbox:
		result = args[0].block.fields[0]
	case ir.OpField:
		result = args[0].block.fields[in.Imm]
	case ir.OpSetField:
		args[0].block.fields[in.Imm] = args[1]
	case ir.OpElement:
		result = args[0].block.fields[args[1].n]
	case ir.OpSetElement:
		args[0].block.fields[args[1].n] = args[2]
	case ir.OpLoad:
		result.n = load(ir.Access(in.Imm), args[0].block.bytes[args[1].n:])
	case ir.OpStore:
		n := args[2].n
		if ir.Access(in.Imm) == ir.Float32 {
			n = int64(math.Float32bits(float32(asFloat(args[2]))))
		}
		copy(args[0].block.bytes[args[1].n:], binary.LittleEndian.AppendUint64(nil, uint64(n))[:ir.Access(in.Imm).Size()])
	case ir.OpIsInt:
		result.n = truth(args[0].block == nil)
	case ir.OpIsFloatArray:
		result.n = truth(args[0].block.tag == abi.DoubleArrayTag)
	case ir.OpBlockTag:
		result.n = args[0].block.tag
	case ir.OpLength:
		result.n = int64(len(args[0].block.fields))
	case ir.OpStringLength:
		result.n = int64(len(args[0].block.bytes))
	case ir.OpSelect:
		result = args[2-args[0].n]
	case ir.OpOpaque:
		result = args[0]
	default:
		result.n = compute(in, args[0].n, args[len(args)-1].n)
		if f.Kind(in.Dst).IsValue() {
			result.n = result.n << 1 >> 1
		}
	}
	return []datum{result}, false
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func asFloat(v datum) float64   { return math.Float64frombits(uint64(v.n)) }
func floatBits(x float64) int64 { return int64(math.Float64bits(x)) }

func load(access ir.Access, from []byte) int64 {
	n := int64(binary.LittleEndian.Uint64(from))
	single := floatBits(float64(math.Float32frombits(uint32(n))))
	return [...]int64{n & 0xff, int64(int8(n)), n & 0xffff, int64(int16(n)), int64(int32(n)), n, single, n}[access]
}

func compute(in *ir.Instr, x, y int64) int64 {
	fx, fy := asFloat(datum{n: x}), asFloat(datum{n: y})
	switch in.Op {
	case ir.OpAdd, ir.OpWordAdd:
		return x + y
	case ir.OpSub, ir.OpWordSub:
		return x - y
	case ir.OpMul, ir.OpWordMul:
		return x * y
	case ir.OpDiv, ir.OpWordDiv:
		return x / y
	case ir.OpMod, ir.OpWordMod:
		return x % y
	case ir.OpAnd, ir.OpWordAnd:
		return x & y
	case ir.OpOr, ir.OpWordOr:
		return x | y
	case ir.OpXor, ir.OpWordXor:
		return x ^ y
	case ir.OpShl, ir.OpWordShl:
		return x << (y & 63)
	case ir.OpSar, ir.OpWordSar:
		return x >> (y & 63)
	case ir.OpShr:
		return int64(uint64(x) << 1 >> (y & 63) >> 1)
	case ir.OpWordShr:
		return int64(uint64(x) >> (y & 63))
	case ir.OpSignExtend:
		return x << (64 - in.Imm) >> (64 - in.Imm)
	case ir.OpByteSwap:
		return int64(bits.ReverseBytes64(uint64(x)) >> (64 - in.Imm))
	case ir.OpFloatAdd:
		return floatBits(fx + fy)
	case ir.OpFloatSub:
		return floatBits(fx - fy)
	case ir.OpFloatMul:
		return floatBits(fx * fy)
	case ir.OpFloatDiv:
		return floatBits(fx / fy)
	case ir.OpFloatNeg:
		return floatBits(-fx)
	case ir.OpFloatAbs:
		return floatBits(math.Abs(fx))
	case ir.OpFloatSqrt:
		return floatBits(math.Sqrt(fx))
	case ir.OpWordToFloat:
		return floatBits(float64(x))
	case ir.OpFloatToWord:
		if math.Abs(fx) < 1<<63 {
			return int64(fx)
		}
		return math.MinInt64
	case ir.OpCompare:
		ux, uy := uint64(x), uint64(y)
		return truth([...]bool{x == y, x != y, x < y, x <= y, x > y, x >= y, ux < uy, ux <= uy, ux > uy, ux >= uy}[in.Imm])
	case ir.OpFloatCompare:
		return truth([...]bool{fx == fy, fx != fy, fx < fy, fx <= fy, fx > fy, fx >= fy}[in.Imm])
	}
	return x
}
