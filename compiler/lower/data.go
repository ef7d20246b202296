package lower

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/lower/prims"
	"caravan/compiler/lower/repr"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/layout"
	"caravan/runtime/abi"
)

// hole is an argument of a constructor that is left to be filled in later.
type hole struct {
	argument typed.Expr
	// index is the word of the block that awaits it.
	index int
}

// construct builds a tuple, a record or a variant, without evaluating the argument of later, if that is not nil.
func (l *lowerer) construct(e typed.Expr, later *hole) ir.Var {
	f := l.f
	switch e := e.(type) {
	case *typed.TupleExpr:
		return l.allocate(e, 0, ir.NoVar, e.Elems, later)
	case *typed.VariantExpr:
		tag := f.Int(int64(types.HashTag(e.Tag)))
		if e.Arg == nil {
			return tag
		}
		return l.allocate(e, 0, tag, []typed.Expr{e.Arg}, later)
	case *typed.RecordExpr:
		return l.record(e, later)
	}
	variant := e.(*typed.ConstructExpr)
	switch c := variant.Constructor; {
	case isTransparent(c):
		return l.evaluate(variant.Args[0])
	case c.Kind == types.ConstantTag:
		return f.Int(int64(c.Tag))
	case c.Kind == types.BlockTag:
		return l.allocate(e, uint8(c.Tag), ir.NoVar, variant.Args, later)
	case len(variant.Args) == 0:
		return l.Extension(c.Extension, variant.Env)
	default:
		return l.allocate(e, 0, l.Extension(c.Extension, variant.Env), variant.Args, later)
	}
}

// isTransparent reports whether a constructor's value is that of its argument.
func isTransparent(c *types.Constructor) bool { return c.Inline != nil || c.Kind == types.UnboxedTag }

// allocate builds the block of e from args, which follow prefix unless that is NoVar.
func (l *lowerer) allocate(e typed.Expr, tag uint8, prefix ir.Var, args []typed.Expr, later *hole) ir.Var {
	first := 0
	if prefix != ir.NoVar {
		first = 1
	}
	fields := l.f.Reserve(first + len(args))
	fields[0] = prefix
	for i, arg := range slices.Backward(args) {
		fields[first+i] = l.argument(arg, first+i, later)
	}
	l.f.Span = e.Base().Span
	return l.f.Alloc(tag, mutability(later != nil), fields...)
}

// retagged lowers c if it is Obj.with_tag of a block that is built there, with no copy, and else returns NoVar.
func (l *lowerer) retagged(c call) ir.Var {
	if callee := c.external(); callee == nil || callee.Value.Primitive.Name != "caml_obj_with_tag" || len(c.args) != 2 {
		return ir.NoVar
	}
	tag, ok := c.args[0].Value.(*typed.ConstantExpr)
	if !ok || tag.Value.Int < 0 || tag.Value.Int >= abi.ForcingTag {
		return ir.NoVar
	}
	for block := c.args[1].Value; ; {
		switch e := block.(type) {
		case *typed.TupleExpr:
			return l.allocate(e, uint8(tag.Value.Int), ir.NoVar, e.Elems, nil)
		case *typed.ConstructExpr:
			if e.Constructor.Kind == types.BlockTag && !isTransparent(e.Constructor) {
				return l.allocate(e, uint8(tag.Value.Int), ir.NoVar, e.Args, nil)
			}
		case *typed.ApplyExpr:
			switch inner := flattenCall(e); inner.primitiveName() {
			case "%identity":
				block = inner.args[0].Value
				continue
			case "%makemutable":
				return l.f.Alloc(uint8(tag.Value.Int), ir.FlagMutable, l.value(inner.args[0].Value))
			}
		}
		return ir.NoVar
	}
}

func (l *lowerer) argument(e typed.Expr, index int, later *hole) ir.Var {
	if later != nil && later.argument == e {
		later.index = index
		return l.f.Int(0)
	}
	return l.value(e)
}

func mutability(mutable bool) ir.Flags {
	if mutable {
		return ir.FlagMutable
	}
	return 0
}

func (l *lowerer) record(e *typed.RecordExpr, later *hole) ir.Var {
	f, form := l.f, e.Fields[0].Field.Layout
	original := ir.NoVar
	if e.With != nil {
		if original = l.value(e.With); len(e.Fields) > abi.MaxYoungWords && later == nil {
			return l.updateCopy(e, original)
		}
	}
	fields := f.Reserve(layout.FieldIndex(e.Fields[0].Field) + len(e.Fields))
	mutable, fixed := later != nil, ir.FixedFields(0)
	for _, field := range slices.Backward(e.Fields) {
		index := layout.FieldIndex(field.Field)
		if mutable = mutable || field.Field.Mutable; !field.Field.Mutable {
			fixed = fixed.With(index)
		}
		if field.Value != nil {
			fields[index] = l.argument(field.Value, index, later)
		} else {
			fields[index] = l.readField(original, field.Field, repr.Type{Env: e.Env, Type: field.KeptType}.Kind())
		}
	}
	tag := uint8(form.Tag)
	switch form.Kind {
	case types.UnboxedRecord:
		return fields[0]
	case types.ExtensionRecord:
		fields[0] = l.Extension(form.Extension, e.Env)
	case types.FloatRecord:
		tag = abi.DoubleArrayTag
		for i, v := range fields {
			fields[i] = f.Unbox(ir.BoxedFloat, v)
		}
	}
	f.Span = e.Span
	if mutable {
		return f.MutableRecord(tag, fixed, fields...)
	}
	return f.Alloc(tag, 0, fields...)
}

// updateCopy lowers { original with ... } in code that is as long as the source, however large the record is.
func (l *lowerer) updateCopy(e *typed.RecordExpr, original ir.Var) ir.Var {
	l.f.Span = e.Span
	block := l.f.External("caml_obj_dup", 0, ir.Value, original)
	for _, field := range slices.Backward(e.Fields) {
		if field.Value != nil {
			l.writeField(block, field.Field, l.value(field.Value), kindOf(field.Value))
		}
	}
	return block
}

func (l *lowerer) readField(record ir.Var, field *types.RecordField, kind ir.Kind) ir.Var {
	read := l.f.Field
	if field.Mutable {
		read = l.f.MutableField
	}
	switch field.Layout.Kind {
	case types.UnboxedRecord:
		return record
	case types.FloatRecord:
		return l.f.Box(ir.BoxedFloat, read(record, field.Index, ir.Float))
	}
	return read(record, layout.FieldIndex(field), kind)
}

func (l *lowerer) writeField(record ir.Var, field *types.RecordField, v ir.Var, kind ir.Kind) {
	if field.Layout.Kind == types.FloatRecord {
		v = l.f.Unbox(ir.BoxedFloat, v)
	}
	l.f.SetField(record, layout.FieldIndex(field), v, kind)
}

func (l *lowerer) array(e *typed.ArrayExpr) ir.Var {
	values := l.rightToLeft(e.Elems)
	l.f.Span = e.Span
	return prims.ElementsOf(repr.Of(&e.Node)).Make(l.f, values)
}

func (l *lowerer) lazy(e *typed.LazyExpr) ir.Var {
	var contents ir.Var
	tag := uint8(abi.ForwardTag)
	switch layout.LazyFormOf(e.Body) {
	case layout.Itself:
		return l.value(e.Body)
	case layout.Forwarded:
		contents = l.value(e.Body)
	default:
		l.f.Span = e.Span
		tag, contents = abi.LazyTag, l.thunk("lazy", e.Body)
	}
	l.f.Span = e.Span
	return l.f.Alloc(tag, ir.FlagMutable, contents)
}
