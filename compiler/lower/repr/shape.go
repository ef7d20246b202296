package repr

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/types"
	"caravan/compiler/typing/unify"
)

// Shape is as much of the structure of a type as is worth comparing without the runtime.
type Shape struct {
	Form Form
	// Kind is how a value is held. It is finer than Value exactly for a Base, and is Float in a flat record.
	Kind ir.Kind
	// Constants counts the immediate values of a Sum.
	Constants int
	// Blocks are those of a Sum, by tag, or the cell of a List without its tail.
	Blocks []Block
}

// Form is the outermost structure of a shape.
type Form uint8

// The forms.
const (
	Unknown Form = iota
	Base
	Sum  // a tuple, a record or a variant
	Wide // a variant that may have constant constructors, whose blocks are left to the runtime
	List
)

// Block is the contents of a tuple, a record or a constructor.
type Block struct {
	Fields  []Shape
	Mutable bool
}

// The bounds on the code of one expanded comparison. Each part that is left to the runtime costs a call.
const (
	maxShapeNodes = 12
	maxShapeCalls = 2
	// maxShapeReads bounds the work of finding a shape, which includes the parts that are given up.
	maxShapeReads = 4 * maxShapeNodes
)

// Shape returns the shape of t.
func (t Type) Shape() Shape {
	reader := shapeReader{nodes: maxShapeNodes, reads: maxShapeReads}
	return reader.read(t)
}

type shapeReader struct {
	// nodes and reads are what remains of the budgets.
	nodes, reads int
	// open holds the variants and records that are being read, so that recursion is left to the runtime.
	open []*types.TypeDecl
}

func (r *shapeReader) read(t Type) Shape {
	if kind := t.Kind(); kind != ir.Value {
		return Shape{Form: Base, Kind: kind}
	}
	if r.reads--; r.reads < 0 {
		return Shape{}
	}
	before := r.nodes
	shape, complete := r.structure(t, t.head())
	if complete && shape.calls() <= maxShapeCalls {
		return shape
	}
	if r.nodes = before; shape.Constants > 0 {
		return Shape{Form: Wide}
	}
	return Shape{}
}

func (r *shapeReader) structure(t Type, head *types.Type) (shape Shape, complete bool) {
	shape.Form = Sum
	switch {
	case head.Kind == types.Tuple:
		return shape, r.addBlock(&shape, t, head.Args, false)
	case head.Is(types.ListPath):
		shape.Form, shape.Constants = List, 1
		return shape, r.addBlock(&shape, t, head.Args, false) && shape.IsWhole()
	case head.Is(types.OptionPath):
		shape.Constants = 1
		return shape, r.addBlock(&shape, t, head.Args, false)
	case head.Kind == types.Variant:
		shape.Constants = 1
		return shape, false
	case head.Kind != types.Constr:
		return shape, false
	}
	decl := t.Env.FindType(head.Path)
	if decl == nil || decl.IsUnboxed() {
		return shape, false
	}
	var blocks []*types.ConstructorDecl
	for _, constructor := range decl.Constructors {
		if constructor.IsConstant() {
			shape.Constants++
		} else {
			blocks = append(blocks, constructor)
		}
	}
	if decl.Kind == types.RecordType && decl.Layout.Kind != types.ExtensionRecord && decl.Layout.Kind != types.InlineRecord {
		blocks = append(blocks, &types.ConstructorDecl{Record: decl.Labels})
	}
	size := 0
	for _, block := range blocks {
		size += len(block.Args) + len(block.Record)
	}
	if size == 0 || size > r.nodes || slices.Contains(r.open, decl) {
		return shape, false
	}
	r.open = append(r.open, decl)
	defer func() { r.open = r.open[:len(r.open)-1] }()
	for _, block := range blocks {
		if block.Result != nil {
			return shape, false
		}
		fields := slices.Clone(block.ArgTypes())
		for i, field := range fields {
			if len(decl.Params) > 0 {
				fields[i] = unify.Apply(t.Env, decl.Params, field, head.Args)
			}
		}
		if !r.addBlock(&shape, t, fields, slices.ContainsFunc(block.Record, func(l *types.LabelDecl) bool { return l.Mutable })) {
			return shape, false
		}
	}
	if decl.Kind == types.RecordType && decl.Layout.Kind == types.FloatRecord {
		for i := range shape.Blocks[0].Fields {
			shape.Blocks[0].Fields[i] = Shape{Form: Base, Kind: ir.Float}
		}
	}
	return shape, true
}

// addBlock gives shape a further block, if the budget allows.
func (r *shapeReader) addBlock(shape *Shape, t Type, fields []*types.Type, mutable bool) bool {
	if r.nodes -= len(fields); r.nodes < 0 {
		return false
	}
	block := Block{Mutable: mutable, Fields: make([]Shape, len(fields))}
	for i, field := range fields {
		block.Fields[i] = r.read(t.with(field))
	}
	shape.Blocks = append(shape.Blocks, block)
	return true
}

func (s Shape) count(holds func(Shape) bool) (total int) {
	if holds(s) {
		total++
	}
	for _, block := range s.Blocks {
		for _, field := range block.Fields {
			total += field.count(holds)
		}
	}
	return total
}

func (s Shape) calls() int {
	return s.count(func(part Shape) bool { return part.Form == Unknown || part.Form == Wide })
}

// IsWhole reports whether no part is left to the runtime.
func (s Shape) IsWhole() bool { return s.calls() == 0 }

// HasList reports whether a value may be of any length, or a cycle.
func (s Shape) HasList() bool { return s.count(func(part Shape) bool { return part.Form == List }) > 0 }

// IsTotal reports whether any two values are ordered and each is equal to itself, which a float need not be.
func (s Shape) IsTotal() bool {
	return s.IsWhole() && s.count(func(part Shape) bool { return part.Kind == ir.BoxedFloat || part.Kind == ir.Float }) == 0
}

// Size counts the blocks and the leaves.
func (s Shape) Size() int { return s.count(func(Shape) bool { return true }) }

// IsIntegers reports whether every value is made of the same blocks of tag 0, which hold only immediates and each other.
func (s Shape) IsIntegers() bool {
	return s.count(func(part Shape) bool {
		return part.Kind != ir.Int && (part.Form != Sum || part.Constants > 0 || len(part.Blocks) > 1)
	}) == 0
}
