package repr

import (
	"caravan/compiler/ir"
	"caravan/compiler/types"
	"caravan/compiler/typing/unify"
)

// Shape is the whole structure of a small type whose values can be compared without the runtime.
type Shape struct {
	// Kind is finer than Value for a base type, which has no Fields.
	Kind   ir.Kind
	Fields []Shape
	// Optional says that the value may also be the integer 0, which is less than any block.
	Optional bool
}

// maxShapeNodes bounds the code of one expanded comparison.
const maxShapeNodes = 8

// Shape returns the shape of a base type, or of a few tuples, immutable records and options of those.
func (t Type) Shape() (Shape, bool) {
	budget := maxShapeNodes
	return t.shape(&budget)
}

func (t Type) shape(budget *int) (Shape, bool) {
	if *budget--; *budget < 0 {
		return Shape{}, false
	}
	if kind := t.Kind(); kind != ir.Value {
		return Shape{Kind: kind}, true
	}
	head := t.head()
	shape := Shape{Optional: head.Is(types.OptionPath)}
	fields := head.Args
	if head.Kind != types.Tuple && !shape.Optional {
		fields = t.recordFields(head)
	}
	for _, field := range fields {
		part, ok := t.with(field).shape(budget)
		if !ok {
			return Shape{}, false
		}
		shape.Fields = append(shape.Fields, part)
	}
	return shape, len(fields) > 0
}

// recordFields returns the types of the fields of a small, immutable, ordinary record, or nil.
func (t Type) recordFields(head *types.Type) []*types.Type {
	if head.Kind != types.Constr {
		return nil
	}
	decl := t.Env.FindType(head.Path)
	if decl == nil || decl.Kind != types.RecordType || decl.Layout.Kind != types.BoxedRecord || len(decl.Labels) > maxShapeNodes {
		return nil
	}
	fields := make([]*types.Type, len(decl.Labels))
	for i, label := range decl.Labels {
		if label.Mutable {
			return nil
		}
		fields[i] = unify.Apply(t.Env, decl.Params, label.Type, head.Args)
	}
	return fields
}

// HasFloat reports whether a float, which may be unordered, is part of the shape.
func (s Shape) HasFloat() bool {
	for _, field := range s.Fields {
		if field.HasFloat() {
			return true
		}
	}
	return s.Kind == ir.BoxedFloat
}
