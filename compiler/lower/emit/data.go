package emit

import (
	"caravan/compiler/ir"
	"caravan/runtime/abi"
)

// Share returns the immutable d as a constant, named after its contents.
func (u *Unit) Share(d *ir.Data) ir.VarInfo {
	if u.shared[d.Share().Name] == nil {
		u.shared[d.Name] = d
		u.out.Data = append(u.out.Data, d)
	}
	return ir.AddressConst(d.Name)
}

// StringConst returns a constant string.
func (u *Unit) StringConst(text string) ir.VarInfo {
	symbol, ok := u.strings[text]
	if !ok {
		symbol = u.Share(&ir.Data{Form: ir.StringData, Bytes: text}).Sym
		u.strings[text] = symbol
	}
	return ir.AddressConst(symbol)
}

// BlockConst returns a constant block.
func (u *Unit) BlockConst(tag uint8, fields ...ir.VarInfo) ir.VarInfo {
	return u.Share(&ir.Data{Tag: tag, Fields: fields})
}

// BoxConst returns the constant that boxes number, a word or a float, as the given kind.
func (u *Unit) BoxConst(kind ir.Kind, number ir.VarInfo) ir.VarInfo {
	d := &ir.Data{Fields: []ir.VarInfo{number}}
	switch kind {
	case ir.BoxedFloat:
		d.Tag = abi.DoubleTag
	case ir.BoxedInt32:
		d.Form = ir.Int32Data
	case ir.BoxedInt64:
		d.Form = ir.Int64Data
	default:
		d.Form = ir.NativeData
	}
	return u.Share(d)
}

// unboxConst returns the contents of c if it is a constant number boxed as kind.
func (u *Unit) unboxConst(kind ir.Kind, c ir.VarInfo) (ir.VarInfo, bool) {
	if c.Form != ir.Address {
		return c, false
	}
	d := u.shared[c.Sym]
	if d == nil || len(d.Fields) != 1 || d.Fields[0].Kind != kind.Unboxed() {
		return c, false
	}
	return d.Fields[0], true
}

// ExceptionConst returns the constructor of a predefined exception.
func ExceptionConst(name string) ir.VarInfo { return ir.AddressConst(ir.ExceptionSymbol(name)) }

// Private returns d as static data of its own, named after the current definition.
func (f *Function) Private(name string, d *ir.Data) ir.VarInfo {
	d.Name = f.Unit.Unique(f.Prefix, ":"+name)
	f.Unit.out.Data = append(f.Unit.out.Data, d)
	return ir.AddressConst(d.Name)
}

// String returns a constant string.
func (f *Function) String(text string) ir.Var { return f.Const(f.Unit.StringConst(text)) }

// Position returns the constant (file, line, column) of the start of the current span, followed by any further fields.
func (f *Function) Position(more ...ir.VarInfo) ir.VarInfo {
	start := f.Unit.File.Position(f.Span.Start)
	fields := []ir.VarInfo{
		f.Unit.StringConst(start.Filename), ir.IntConst(int64(start.Line)), ir.IntConst(int64(start.Column)),
	}
	return f.Private("position", &ir.Data{Opaque: true, Fields: append(fields, more...)})
}

// OutOfBounds returns the exception of a failed bounds check.
func (u *Unit) OutOfBounds() ir.VarInfo {
	if u.outOfBounds.Form == ir.Variable {
		u.outOfBounds = u.BlockConst(0, ExceptionConst("Invalid_argument"), u.StringConst("index out of bounds"))
	}
	return u.outOfBounds
}
