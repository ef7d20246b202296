package typed

import "caravan/compiler/types"

// Pattern is a pattern. The alternatives of an or-pattern bind the same identifiers.
type Pattern interface {
	Base() *Node
	isPattern()
}

// AnyPattern is _.
type AnyPattern struct {
	Node
}

// VarPattern binds a value, or the module of a (module M) pattern.
type VarPattern struct {
	Node
	Ident *types.Ident
}

// AliasPattern is Pattern as Ident.
type AliasPattern struct {
	Node
	Pattern Pattern
	Ident   *types.Ident
}

// ConstantPattern is a literal. A character range is an or-pattern of these.
type ConstantPattern struct {
	Node
	Value Constant
}

// TuplePattern has at least two elements.
type TuplePattern struct {
	Node
	Elems []Pattern
}

// ConstructPattern has one argument for each of Constructor.Args. With an inline record that is a
// pattern over the record, which is the constructor's own block.
type ConstructPattern struct {
	Node
	Constructor *types.Constructor
	Args        []Pattern
}

// VariantPattern is `Tag or `Tag Arg. Its Type expands to the row of the tags that can occur.
type VariantPattern struct {
	Node
	Tag string
	Arg Pattern
}

// RecordPattern lists at least one field, in order of Index.
type RecordPattern struct {
	Node
	Fields []FieldPattern
}

// FieldPattern is one field of a RecordPattern.
type FieldPattern struct {
	Field   *types.RecordField
	Pattern Pattern
}

// ArrayPattern is [| Elems |].
type ArrayPattern struct {
	Node
	Elems []Pattern
}

// LazyPattern is lazy Pattern.
type LazyPattern struct {
	Node
	Pattern Pattern
}

// OrPattern is Left | Right. Long alternatives nest in Left.
type OrPattern struct {
	Node
	Left, Right Pattern
}

func (*AnyPattern) isPattern()       {}
func (*VarPattern) isPattern()       {}
func (*AliasPattern) isPattern()     {}
func (*ConstantPattern) isPattern()  {}
func (*TuplePattern) isPattern()     {}
func (*ConstructPattern) isPattern() {}
func (*VariantPattern) isPattern()   {}
func (*RecordPattern) isPattern()    {}
func (*ArrayPattern) isPattern()     {}
func (*LazyPattern) isPattern()      {}
func (*OrPattern) isPattern()        {}

// EachSubpattern calls visit on the direct children of p, from left to right.
func EachSubpattern(p Pattern, visit func(Pattern)) {
	var children []Pattern
	switch p := p.(type) {
	case *AliasPattern:
		visit(p.Pattern)
	case *LazyPattern:
		visit(p.Pattern)
	case *OrPattern:
		visit(p.Left)
		visit(p.Right)
	case *VariantPattern:
		if p.Arg != nil {
			visit(p.Arg)
		}
	case *RecordPattern:
		for _, field := range p.Fields {
			visit(field.Pattern)
		}
	case *TuplePattern:
		children = p.Elems
	case *ArrayPattern:
		children = p.Elems
	case *ConstructPattern:
		children = p.Args
	}
	for _, child := range children {
		visit(child)
	}
}

// EachBound calls visit once on each identifier that p binds, from left to right, with the
// VarPattern or AliasPattern that binds it.
func EachBound(p Pattern, visit func(*types.Ident, Pattern)) {
	switch p := p.(type) {
	case *VarPattern:
		visit(p.Ident, p)
	case *AliasPattern:
		EachBound(p.Pattern, visit)
		visit(p.Ident, p)
	case *OrPattern:
		EachBound(p.Left, visit)
	default:
		EachSubpattern(p, func(child Pattern) { EachBound(child, visit) })
	}
}
