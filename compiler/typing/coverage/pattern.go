package coverage

import (
	"iter"
	"math"
	"slices"

	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
)

type kind uint8

const (
	anyKind kind = iota
	orKind
	constantKind
	tupleKind
	recordKind
	lazyKind
	arrayKind
	constructorKind
	variantKind
)

// A head is what a pattern tests at its root. Patterns with equal heads differ only in their arguments.
type head struct {
	kind   kind
	arity  int32
	number int64
	text   string
}

// A pattern is a typed pattern without its variables, or an example of a value.
type pattern struct {
	head
	// args holds the arguments (every field, for a record) or the alternatives, flattened.
	args []*pattern

	constant    typed.Constant
	constructor *types.Constructor
	fields      []*types.RecordField
	// owner is the type that first declared constructor. It is nil for an extension, and in an example.
	owner *types.Path
	// variantType finds a tag's row, which changes while variants are being closed.
	variantType *types.Type

	span       source.Span
	hasVariant bool // here or below
	usage
}

// wildcard is shared, and so is never written.
var wildcard = &pattern{}

func (p *pattern) isGeneralised() bool { return p.constructor != nil && p.constructor.Generalized }

func (p *pattern) contains(wanted func(*pattern) bool) bool {
	return wanted(p) || slices.ContainsFunc(p.args, func(arg *pattern) bool { return arg.contains(wanted) })
}

// withArgs returns a pattern with the head of p.
func (p *pattern) withArgs(args []*pattern) *pattern {
	return &pattern{head: p.head, args: args, constant: p.constant, constructor: p.constructor, fields: p.fields}
}

func wildcards(n int) []*pattern { return slices.Repeat([]*pattern{wildcard}, n) }

// overlaps reports whether some value matches both patterns.
func overlaps(p, q *pattern) bool {
	switch {
	case p.kind == anyKind || q.kind == anyKind:
		return true
	case p.kind == orKind:
		return slices.ContainsFunc(p.args, func(alternative *pattern) bool { return overlaps(alternative, q) })
	case q.kind == orKind:
		return overlaps(q, p)
	}
	return p.head == q.head && slices.EqualFunc(p.args, q.args, overlaps)
}

func constantPattern(value typed.Constant) *pattern {
	p := &pattern{head: head{kind: constantKind, number: value.Int, text: value.String}, constant: value}
	if value.Kind == typed.FloatConstant && value.Float != 0 { // -0. matches 0.
		p.number = int64(math.Float64bits(value.Float))
	}
	return p
}

func constructorPattern(constructor *types.Constructor, args []*pattern) *pattern {
	return &pattern{
		head:        head{kind: constructorKind, arity: int32(len(args)), number: int64(constructor.Index)},
		constructor: constructor, args: args,
	}
}

func variantPattern(tag string, args []*pattern) *pattern {
	return &pattern{head: head{kind: variantKind, arity: int32(len(args)), text: tag}, args: args}
}

func productPattern(kind kind, args []*pattern) *pattern {
	return &pattern{head: head{kind: kind, arity: int32(len(args))}, args: args}
}

func anyOf(alternatives []*pattern) *pattern {
	if len(alternatives) == 1 {
		return alternatives[0]
	}
	return &pattern{head: head{kind: orKind}, args: alternatives}
}

// A converter simplifies the typed patterns of one match.
type converter struct {
	expand Expander // nil if rows are of no interest
	// paths numbers the extension constructors, and tells which types have been met.
	paths     types.PathMap[int64]
	pathCount int64
	// variantTypes lists the types of the constructors met, other than bool, unit, list and option.
	variantTypes   []*types.Path
	hasGeneralised bool
}

func newConverter(expand Expander) *converter { return &converter{expand: expand} }

func (c *converter) row(p typed.Pattern) row { return row{cells: cons(c.convert(p), nil)} }

func (c *converter) intern(path *types.Path) (number int64, isNew bool) {
	number, known := c.paths.Get(path)
	if !known {
		c.pathCount++
		number = c.pathCount
		c.paths.Put(path, number)
	}
	return number, !known
}

func (c *converter) convertAll(sources ...typed.Pattern) []*pattern {
	args := make([]*pattern, len(sources))
	for i, source := range sources {
		args[i] = c.convert(source)
	}
	return args
}

func (c *converter) convert(source typed.Pattern) *pattern {
	var p *pattern
	switch source := source.(type) {
	case *typed.AliasPattern:
		return c.convert(source.Pattern)
	case *typed.OrPattern:
		p = anyOf(c.appendAlternatives(nil, source))
	case *typed.ConstantPattern:
		p = constantPattern(source.Value)
	case *typed.TuplePattern:
		p = productPattern(tupleKind, c.convertAll(source.Elems...))
	case *typed.ArrayPattern:
		p = productPattern(arrayKind, c.convertAll(source.Elems...))
	case *typed.LazyPattern:
		p = productPattern(lazyKind, c.convertAll(source.Pattern))
	case *typed.RecordPattern:
		fields := source.Fields[0].Field.All
		p = productPattern(recordKind, wildcards(len(fields)))
		p.fields = fields
		for _, field := range source.Fields {
			p.args[field.Field.Index] = c.convert(field.Pattern)
		}
	case *typed.ConstructPattern:
		p = c.convertConstructor(source)
	case *typed.VariantPattern:
		p = c.convertVariant(source)
	default:
		return wildcard
	}
	p.span = source.Base().Span
	for _, arg := range p.args {
		p.hasVariant = p.hasVariant || arg.hasVariant
	}
	return p
}

func (c *converter) appendAlternatives(alternatives []*pattern, source typed.Pattern) []*pattern {
	if or, ok := source.(*typed.OrPattern); ok {
		return c.appendAlternatives(c.appendAlternatives(alternatives, or.Left), or.Right)
	}
	p := c.convert(source)
	if p == wildcard { // an alternative needs a usage of its own
		p = &pattern{span: source.Base().Span}
	}
	return append(alternatives, p)
}

var closedForever = []*types.Path{types.BoolPath, types.UnitPath, types.ListPath, types.OptionPath}

func (c *converter) convertConstructor(source *typed.ConstructPattern) *pattern {
	constructor := source.Constructor
	p := constructorPattern(constructor, c.convertAll(source.Args...))
	c.hasGeneralised = c.hasGeneralised || constructor.Generalized
	if constructor.Kind == types.ExtensionTag {
		p.number, _ = c.intern(constructor.Extension)
		return p
	}
	if p.owner = constructor.TypePath(); source.Env != nil {
		p.owner = source.Env.OriginalType(p.owner)
	}
	if !slices.ContainsFunc(closedForever, p.owner.Same) {
		if _, isNew := c.intern(p.owner); isNew {
			c.variantTypes = append(c.variantTypes, p.owner)
		}
	}
	return p
}

func (c *converter) convertVariant(source *typed.VariantPattern) *pattern {
	var args []*pattern
	if source.Arg != nil {
		args = c.convertAll(source.Arg)
	}
	p := variantPattern(source.Tag, args)
	p.hasVariant = true
	if c.expand != nil {
		if t := c.expand(source.Env, source.Type).Repr(); t.Kind == types.Variant {
			p.variantType = t
		}
	}
	return p
}

// instances yields typed patterns without alternatives such that p has values only if one of them does.
func (p *pattern) instances(span source.Span) iter.Seq[typed.Pattern] {
	return func(yield func(typed.Pattern) bool) { p.eachInstance(typed.Node{Span: span}, yield) }
}

func (p *pattern) eachInstance(node typed.Node, yield func(typed.Pattern) bool) bool {
	if p.kind != orKind {
		return p.eachInstanceFrom(node, nil, yield)
	}
	// An alternative that asks nothing of the types stands for all of them.
	if i := slices.IndexFunc(p.args, func(a *pattern) bool { return len(a.args) == 0 && !a.isGeneralised() }); i >= 0 {
		return p.args[i].eachInstance(node, yield)
	}
	return !slices.ContainsFunc(p.args, func(a *pattern) bool { return !a.eachInstance(node, yield) })
}

// eachInstanceFrom chooses instances for the arguments that come after those chosen.
func (p *pattern) eachInstanceFrom(node typed.Node, chosen []typed.Pattern, yield func(typed.Pattern) bool) bool {
	if len(chosen) == len(p.args) {
		return yield(p.typed(node, slices.Clone(chosen)))
	}
	return p.args[len(chosen)].eachInstance(node, func(arg typed.Pattern) bool {
		return p.eachInstanceFrom(node, append(chosen, arg), yield)
	})
}

func (p *pattern) typed(node typed.Node, args []typed.Pattern) typed.Pattern {
	switch {
	case p == otherExtension || p == otherTag:
	case p.kind == constantKind:
		return &typed.ConstantPattern{Node: node, Value: p.constant}
	case p.kind == tupleKind:
		return &typed.TuplePattern{Node: node, Elems: args}
	case p.kind == arrayKind:
		return &typed.ArrayPattern{Node: node, Elems: args}
	case p.kind == lazyKind:
		return &typed.LazyPattern{Node: node, Pattern: args[0]}
	case p.kind == constructorKind:
		return &typed.ConstructPattern{Node: node, Constructor: p.constructor, Args: args}
	case p.kind == variantKind:
		variant := &typed.VariantPattern{Node: node, Tag: p.text}
		if len(args) > 0 {
			variant.Arg = args[0]
		}
		return variant
	case p.kind == recordKind:
		record := &typed.RecordPattern{Node: node}
		for i, arg := range args {
			record.Fields = append(record.Fields, typed.FieldPattern{Field: p.fields[i], Pattern: arg})
		}
		return record
	}
	return &typed.AnyPattern{Node: node}
}
