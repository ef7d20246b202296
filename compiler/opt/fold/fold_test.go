package fold

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"caravan/compiler/ir"
)

// edgy returns a number of the given width that is often near a power of two.
func edgy(random *rand.Rand, width uint) int64 {
	n := int64(random.Uint64())
	if random.IntN(4) > 0 {
		n = (1<<random.IntN(64) + random.Int64N(5) - 2) * (1 - 2*random.Int64N(2))
	}
	return n << (64 - width) >> (64 - width)
}

// exact applies a word operation to unbounded integers, and then wraps the result.
func exact(op ir.Op, width uint, a, b int64) int64 {
	x, y, z, count := big.NewInt(a), big.NewInt(b), new(big.Int), uint(b&63)
	modulus := new(big.Int).Lsh(big.NewInt(1), width)
	switch op {
	case ir.OpWordShl:
		z.Lsh(x, count)
	case ir.OpWordShr:
		z.Rsh(x.Mod(x, modulus), count)
	case ir.OpWordSar:
		z.Rsh(x, count)
	default:
		map[ir.Op]func(x, y *big.Int) *big.Int{ir.OpWordAdd: z.Add, ir.OpWordSub: z.Sub, ir.OpWordMul: z.Mul, ir.OpWordDiv: z.Quo,
			ir.OpWordMod: z.Rem, ir.OpWordAnd: z.And, ir.OpWordOr: z.Or, ir.OpWordXor: z.Xor}[op](x, y)
	}
	if z.Mod(z, modulus).Bit(int(width)-1) == 1 {
		z.Sub(z, modulus)
	}
	return z.Int64()
}

func TestArithmeticWrapsExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for op := ir.OpAdd; op <= ir.OpWordSar; op++ {
		word, _ := WordForm(op)
		width, number := uint(63), ir.IntConst
		if word == op {
			width, number = 64, ir.WordConst
		}
		for range 3000 {
			a, b := edgy(random, width), edgy(random, width)
			got, ok := Numbers(op, 0, number(a), number(b))
			if b == 0 && (word == ir.OpWordDiv || word == ir.OpWordMod) {
				if ok {
					t.Fatalf("%s(%d, 0) was folded", op, a)
				}
			} else if want := number(exact(word, width, a, b)); !ok || got != want {
				t.Fatalf("%s(%d, %d) = %s, want %s", op, a, b, got, want)
			}
		}
	}
}

func TestComparisonsAgreeWithTheirRelatives(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	for range 3000 {
		a, b := edgy(random, 63), edgy(random, 63)
		for cond := ir.Eq; cond <= ir.AboveEq; cond++ {
			holds := Holds(cond, a, b)
			// Generated code compares the tagged forms.
			if Holds(cond.Negated(), a, b) == holds || Holds(cond.Swapped(), b, a) != holds || Holds(cond, 2*a+1, 2*b+1) != holds {
				t.Fatalf("%s(%d, %d)", cond, a, b)
			}
		}
	}
	if !Holds(ir.Lt, -1, 0) || !Holds(ir.Above, -1, 0) {
		t.Error("signed and unsigned comparisons are mixed up")
	}
}

func TestFloatsAndConversions(t *testing.T) {
	float, word, nan, negativeZero := ir.FloatConst, ir.WordConst, ir.FloatConst(math.NaN()), ir.FloatConst(math.Copysign(0, -1))
	var unfolded ir.VarInfo
	for _, test := range []struct {
		op         ir.Op
		imm        int64
		a, b, want ir.VarInfo
	}{
		{ir.OpFloatNeg, 0, float(0), unfolded, negativeZero},
		{ir.OpFloatAdd, 0, negativeZero, float(0), float(0)},
		{ir.OpFloatDiv, 0, float(1), negativeZero, float(math.Inf(-1))},
		{ir.OpFloatDiv, 0, float(0), float(0), unfolded},
		{ir.OpFloatSqrt, 0, float(-1), unfolded, unfolded},
		{ir.OpFloatCompare, int64(ir.Eq), negativeZero, float(0), Bool(true)},
		{ir.OpFloatCompare, int64(ir.Ge), nan, nan, Bool(false)},
		{ir.OpFloatCompare, int64(ir.Ne), nan, nan, Bool(true)},
		{ir.OpFloatToWord, 0, float(-2.9), unfolded, word(-2)},
		{ir.OpFloatToWord, 0, float(1 << 63), unfolded, word(math.MinInt64)},
		{ir.OpFloatToWord, 0, nan, unfolded, word(math.MinInt64)},
		{ir.OpTag, 0, word(1 << 62), unfolded, ir.IntConst(-1 << 62)},
		{ir.OpSignExtend, 32, word(1<<32 + 1<<31), unfolded, word(math.MinInt32)},
		{ir.OpByteSwap, 16, word(0x7f12ff), unfolded, word(0xff12)},
	} {
		if got, ok := Numbers(test.op, test.imm, test.a, test.b); ok != (test.want != unfolded) || ok && got != test.want {
			t.Errorf("%s.%d(%s, %s) = %s, %v; want %s", test.op, test.imm, test.a, test.b, got, ok, test.want)
		}
	}
}

// oneData is a world in which every symbol names the same data.
type oneData struct{ data ir.Data }

func (w oneData) Describe(ir.Var) Value   { return Value{} }
func (w oneData) Data(ir.Symbol) *ir.Data { return &w.data }

func (w oneData) evaluate(in ir.Instr, result ir.Kind, index int) (Value, bool) {
	return Evaluate(w, &in, result, Value{VarInfo: ir.AddressConst("data")}, Value{VarInfo: ir.IntConst(int64(index))})
}

func TestLoadsSeeAStringAsItIsInMemory(t *testing.T) {
	const text = "\x80\xff\x01abcdefgh\xfe\x90ijklm"
	for length := range len(text) {
		memory := append([]byte(text[:length]), make([]byte, 8-length%8)...)
		memory[len(memory)-1] = byte(len(memory) - 1 - length)
		world := oneData{ir.Data{Form: ir.StringData, Bytes: text[:length]}}
		for access, read := range map[ir.Access]func([]byte) int64{
			ir.Uint8:  func(b []byte) int64 { return int64(b[0]) },
			ir.Int8:   func(b []byte) int64 { return int64(int8(b[0])) },
			ir.Uint16: func(b []byte) int64 { return int64(binary.LittleEndian.Uint16(b)) },
			ir.Int32:  func(b []byte) int64 { return int64(int32(binary.LittleEndian.Uint32(b))) },
			ir.Int64:  func(b []byte) int64 { return int64(binary.LittleEndian.Uint64(b)) },
		} {
			for offset := -1; offset <= len(memory); offset++ {
				got, ok := world.evaluate(ir.Instr{Op: ir.OpLoad, Imm: int64(access)}, ir.Word, offset)
				if inside := offset >= 0 && offset+access.Size() <= len(memory); ok != inside || ok && got.Bits != read(memory[offset:]) {
					t.Errorf("%s at %d of %q = %s, %v", access, offset, memory, got.VarInfo, ok)
				}
			}
		}
	}
}

func TestOnlySettledFieldsAreRead(t *testing.T) {
	fields := []ir.VarInfo{ir.IntConst(7), {}}
	for name, test := range map[string]struct {
		data   ir.Data
		field  int64
		result ir.Kind
		folds  bool
	}{
		"a constant":         {ir.Data{Fields: fields}, 0, ir.Value, true},
		"a mutable block":    {ir.Data{Fields: fields, Mutable: true}, 0, ir.Value, false},
		"a hole":             {ir.Data{Fields: fields}, 1, ir.Value, false},
		"past the end":       {ir.Data{Fields: fields}, 2, ir.Value, false},
		"a value as a float": {ir.Data{Fields: fields}, 0, ir.Float, false},
	} {
		if got, ok := (oneData{test.data}).evaluate(ir.Instr{Op: ir.OpField, Imm: test.field}, test.result, 0); ok != test.folds || ok && got.Bits != 7 {
			t.Errorf("%s: got %s, %v", name, got.VarInfo, ok)
		}
	}
}
