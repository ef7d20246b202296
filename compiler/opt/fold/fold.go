// Package fold works out an instruction's result from what is known of its operands, and changes nothing.
//
// Inlining can put a value where its type says that it cannot be, on a path that never runs. Such uses are left alone.
package fold

import (
	"encoding/binary"
	"slices"

	"caravan/compiler/ir"
	"caravan/runtime/abi"
)

// Value is a constant, or a variable with the instruction that defines it, if that is known.
type Value struct {
	ir.VarInfo
	Var ir.Var
	Def *ir.Instr
}

// World answers questions about the function that Values belong to.
type World interface {
	// Describe returns what is known of a variable.
	Describe(ir.Var) Value
	// Data returns static data, or nil if its contents are not known.
	Data(ir.Symbol) *ir.Data
}

// IsKnown reports whether anything can be learnt from v's contents.
func (v Value) IsKnown() bool { return v.Form != ir.Variable || v.Def != nil && v.Def.Op.Allocates() }

// DefinedBy reports whether v is the result of op.
func (v Value) DefinedBy(op ir.Op) bool { return v.Def != nil && v.Def.Op == op }

func constant(c ir.VarInfo) (Value, bool) { return Value{VarInfo: c}, true }

// Evaluate returns the result of in, whose kind is result, on the operands a and b, if it is already known.
func Evaluate(w World, in *ir.Instr, result ir.Kind, a, b Value) (Value, bool) {
	if in.Op <= ir.OpFloatCompare {
		if a.Form == ir.Number && (len(in.Args) == 1 || b.Form == ir.Number) {
			c, ok := Numbers(in.Op, in.Imm, a.VarInfo, b.VarInfo)
			return Value{VarInfo: c}, ok
		}
		if in.Op == ir.OpCompare {
			return compare(ir.Cond(in.Imm), a, b)
		}
		return Value{}, false
	}
	switch {
	case in.Op == ir.OpIsInt && (a.Kind == ir.Int || a.IsKnown()):
		return constant(Bool(a.Kind == ir.Int))
	case in.Op == ir.OpIsFloatArray && len(in.Args) == 2 && isNoFloat(w, b):
		return constant(Bool(false))
	case a.Form == ir.Address:
		if data := w.Data(a.Sym); data != nil {
			return projectStatic(w, in, result, data, a, b)
		}
	case a.IsKnown() && a.Def != nil:
		return projectFresh(w, in, result, a)
	}
	return Value{}, false
}

func compare(cond ir.Cond, a, b Value) (Value, bool) {
	switch {
	case a.Form == ir.Variable && a.Var != ir.NoVar && a.Var == b.Var, a.Form == ir.Address && a.VarInfo == b.VarInfo:
		return constant(Bool(Holds(cond, 0, 0)))
	case cond > ir.Ne:
		return Value{}, false
	case a.Form == ir.Address && b.Form == ir.Address,
		a.Kind == ir.Int && b.Kind != ir.Int && b.IsKnown(), b.Kind == ir.Int && a.Kind != ir.Int && a.IsKnown():
		return constant(Bool(cond == ir.Ne))
	}
	return Value{}, false
}

func isNoFloat(w World, v Value) bool {
	kind := KindOf(w, v)
	return kind != ir.BoxedFloat && (kind != ir.Value || v.DefinedBy(ir.OpAlloc) || v.DefinedBy(ir.OpClosure))
}

// KindOf returns v's kind, looking into static data.
func KindOf(w World, v Value) ir.Kind {
	if v.Form != ir.Address {
		return v.Kind
	}
	data := w.Data(v.Sym)
	switch {
	case data == nil:
		return ir.Value
	case data.Form == ir.BlockData && data.Tag == abi.DoubleTag:
		return ir.BoxedFloat
	}
	return [...]ir.Kind{ir.StringData: ir.String, ir.Int32Data: ir.BoxedInt32, ir.Int64Data: ir.BoxedInt64,
		ir.NativeData: ir.BoxedNativeint, ir.ClosureData: ir.Value}[data.Form]
}

// BoxData returns the static form of the number c boxed as kind.
func BoxData(kind ir.Kind, c ir.VarInfo) *ir.Data {
	data := &ir.Data{Fields: []ir.VarInfo{c}}
	if kind == ir.BoxedFloat {
		data.Tag = abi.DoubleTag
	} else {
		data.Form = ir.Int32Data + ir.DataForm(kind-ir.BoxedInt32)
	}
	return data.Share()
}

func projectFresh(w World, in *ir.Instr, result ir.Kind, a Value) (Value, bool) {
	def := a.Def
	switch {
	case def.Op == ir.OpBox && in.Op == ir.OpUnbox && def.Imm == in.Imm:
		return w.Describe(def.Args[0]), true
	case def.Op == ir.OpBox && in.Op == ir.OpBlockTag && ir.Kind(def.Imm) == ir.BoxedFloat:
		return constant(ir.IntConst(abi.DoubleTag))
	case def.Op == ir.OpClosure && in.Op == ir.OpCapture && in.Imm < int64(len(def.Args)):
		return w.Describe(def.Args[in.Imm]), true
	case def.Op == ir.OpClosure && in.Op == ir.OpSibling:
		if member := a.Var + ir.Var(in.Imm); def.Dst <= member && member < def.Dst+ir.Var(def.Results) {
			return w.Describe(member), true
		}
	case def.Op != ir.OpAlloc:
	case in.Op == ir.OpField && in.Flags&ir.FlagMutable == 0 && uint64(in.Imm) < uint64(len(def.Args)):
		field := w.Describe(def.Args[in.Imm])
		return field, field.Kind.Erased() == result.Erased() && (def.Flags&ir.FlagMutable == 0 || ir.FixedFields(def.Aux).Has(in.Imm) && isClosure(w, field))
	default:
		return header(in, def.Imm, len(def.Args))
	}
	return Value{}, false
}

// isClosure tells what a mutable record's fixed field can be trusted to keep. Any other value could be a placeholder, as
// under [@tail_mod_cons] and in readers that fill a record in with Obj.set_field.
func isClosure(w World, v Value) bool {
	if v.Form == ir.Address {
		data := w.Data(v.Sym)
		return data != nil && data.Form == ir.ClosureData
	}
	return v.DefinedBy(ir.OpClosure)
}

func header(in *ir.Instr, tag int64, size int) (Value, bool) {
	switch {
	case in.Op == ir.OpBlockTag && tag != abi.LazyTag:
		return constant(ir.IntConst(tag))
	case in.Op == ir.OpIsFloatArray:
		return constant(Bool(tag == abi.DoubleArrayTag))
	case in.Op == ir.OpLength:
		return constant(ir.IntConst(int64(size)))
	}
	return Value{}, false
}

func projectStatic(w World, in *ir.Instr, result ir.Kind, data *ir.Data, a, b Value) (Value, bool) {
	field := func(index int64) (Value, bool) {
		if in.Flags&ir.FlagMutable != 0 || uint64(index) >= uint64(len(data.Fields)) {
			return Value{}, false
		}
		c := Value{VarInfo: data.Fields[index]}
		return c, c.Form != ir.Variable && c.Kind.Erased() == result.Erased() && (!data.Mutable || data.Fixed.Has(index) && isClosure(w, c))
	}
	switch {
	case in.Op == ir.OpUnbox:
		return field(0)
	case data.Form == ir.ClosureData && in.Op == ir.OpCapture, data.Form == ir.BlockData && in.Op == ir.OpField:
		return field(in.Imm)
	case data.Form == ir.ClosureData && in.Op == ir.OpSibling:
		a.Bits += 2 * in.Imm
		return constant(a.VarInfo)
	case data.Form == ir.BlockData:
		return header(in, int64(data.Tag), len(data.Fields))
	case data.Form != ir.StringData:
	case in.Op == ir.OpStringLength:
		return constant(ir.IntConst(int64(len(data.Bytes))))
	case in.Op == ir.OpBlockTag:
		return constant(ir.IntConst(abi.StringTag))
	case in.Op == ir.OpLength:
		return constant(ir.IntConst(int64(len(data.Bytes)/8 + 1)))
	case in.Op == ir.OpLoad && in.Flags&ir.FlagMutable == 0 && !data.Mutable && b.Form == ir.Number:
		return load(data.Bytes, ir.Access(in.Imm), b.Bits)
	}
	return Value{}, false
}

// load reads from a string, or from the padding that follows it.
func load(text string, access ir.Access, offset int64) (Value, bool) {
	size, padded := access.Size(), len(text)/8*8+8
	if access > ir.Int64 || offset < 0 || offset > int64(padded-size) {
		return Value{}, false
	}
	var word [8]byte
	copy(word[:size], text[min(int(offset), len(text)):])
	if int(offset)+size == padded {
		word[size-1] = byte(padded - 1 - len(text))
	}
	n := int64(binary.LittleEndian.Uint64(word[:]))
	if access != ir.Uint8 && access != ir.Uint16 {
		n = n << (64 - 8*size) >> (64 - 8*size)
	}
	return constant(ir.WordConst(n))
}

// Target returns the successor that a Branch or Switch takes on the number n.
func Target(b *ir.Block, n int64) *ir.Block {
	if b.Exit == ir.Branch {
		if n != 0 {
			return b.Succs[0]
		}
		return b.Succs[1]
	}
	if i, found := slices.BinarySearch(b.Cases, n); found {
		return b.Succs[i]
	}
	return b.Succs[len(b.Cases)]
}
