package matching

import (
	"math"
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/typed"
	"caravan/compiler/types"
)

// family is the sort of test that the top of a pattern needs.
type family uint8

const (
	products     family = iota // none
	alternatives               // an or-pattern that is more than a set of heads
	integers
	constructors
	extensions
	variants
	texts
	floats
	int32s
	int64s
	nativeints
	arrays
	lazyValues
)

var constantFamilies = [...]family{
	typed.IntConstant: integers, typed.CharConstant: integers, typed.StringConstant: texts, typed.FloatConstant: floats,
	typed.Int32Constant: int32s, typed.Int64Constant: int64s, typed.NativeintConstant: nativeints,
}

var familyKinds = [lazyValues + 1]ir.Kind{
	integers: ir.Int, texts: ir.String, floats: ir.BoxedFloat,
	int32s: ir.BoxedInt32, int64s: ir.BoxedInt64, nativeints: ir.BoxedNativeint,
}

// kind returns the kind of the values that the family tests.
func (f family) kind() ir.Kind { return familyKinds[f] }

func familyOf(pattern typed.Pattern) family {
	switch p := pattern.(type) {
	case *typed.ConstantPattern:
		return constantFamilies[p.Value.Kind]
	case *typed.VariantPattern:
		return variants
	case *typed.ArrayPattern:
		return arrays
	case *typed.LazyPattern:
		return lazyValues
	case *typed.OrPattern:
		return familyOfSet(p)
	case *typed.ConstructPattern:
		if p.Constructor.Kind == types.ExtensionTag {
			return extensions
		}
		if len(p.Constructor.All) > 1 {
			return constructors
		}
	}
	return products
}

// familyOfSet returns the family of an or-pattern whose alternatives neither bind nor test anything below their tops.
func familyOfSet(or *typed.OrPattern) family {
	set := products
	eachAlternative(or, func(choice typed.Pattern) {
		family := familyOf(choice)
		if !isBareHead(choice) || family == products || family == extensions || set != products && set != family {
			family = alternatives
		}
		set = family
	})
	return set
}

func isBareHead(pattern typed.Pattern) bool {
	matters := func(arg typed.Pattern) bool {
		_, ignored := arg.(*typed.AnyPattern)
		return !ignored
	}
	switch p := pattern.(type) {
	case *typed.ConstantPattern:
		return true
	case *typed.VariantPattern:
		return p.Arg == nil || !matters(p.Arg)
	case *typed.ConstructPattern:
		return !slices.ContainsFunc(p.Args, matters)
	}
	return false
}

// head is one outcome of a test. Within a family, different heads match different values.
type head struct {
	// number is an integer, a tag, a variant's hash, an array's length or the bits of a float.
	number  int64
	isBlock bool
	text    string
}

func headOf(pattern typed.Pattern) head {
	switch p := pattern.(type) {
	case *typed.ConstantPattern:
		if p.Value.Kind == typed.FloatConstant && p.Value.Float != 0 {
			return head{number: int64(math.Float64bits(p.Value.Float))}
		}
		return head{number: p.Value.Int, text: p.Value.String}
	case *typed.ConstructPattern:
		return head{number: int64(p.Constructor.Tag), isBlock: len(p.Args) > 0}
	case *typed.VariantPattern:
		return head{number: int64(types.HashTag(p.Tag)), isBlock: p.Arg != nil}
	case *typed.ArrayPattern:
		return head{number: int64(len(p.Elems))}
	}
	return head{}
}

// constructor returns one of the constructors that t tests for.
func (t *test) constructor() *types.Constructor {
	pattern := t.pattern
	for {
		or, ok := pattern.(*typed.OrPattern)
		if !ok {
			return pattern.(*typed.ConstructPattern).Constructor
		}
		pattern = or.Right
	}
}

// decides reports whether the outcome of t tells that of other, a test of the same part. It need not: two names may be
// one extension constructor, and GADTs can give one part a different type in each row.
func (t *test) decides(other *test) bool {
	switch {
	case t.family != other.family:
		return false
	case t.family == extensions:
		return t.constructor().SameTag(other.constructor())
	}
	return true
}
