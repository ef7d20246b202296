// Package prims expands externals: the compiler's own, whose names start with %, and calls of the runtime.
package prims

import (
	"strings"

	"caravan/compiler/diag"
	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/lower/repr"
	"caravan/compiler/source"
	"caravan/compiler/types"
)

// Library gives access to the standard library's support modules.
type Library interface {
	// LibraryValue returns, in the current function, a value of a unit such as CamlinternalLazy.
	LibraryValue(unit, name string) ir.Var
}

// Call is one full application of an external.
type Call struct {
	*emit.Function
	Args []ir.Var
	// Type is the external's type at this use.
	Type    repr.Type
	Library Library
	// Unsafe drops the bounds checks.
	Unsafe bool
	// AgainstConstant says that one argument is written as a constant constructor.
	AgainstConstant bool
	// ScopeNames are the parts of __FUNCTION__.
	ScopeNames []string
}

func (c *Call) param(index int) repr.Type {
	param, _ := c.Type.After(index).Arrow()
	return param
}

func (c *Call) resultKind() ir.Kind { return c.Type.After(len(c.Args)).Kind() }

func (c *Call) unit() ir.Var { return c.Int(0) }

// primitive is the expansion of an external. If it never returns, expand leaves the function not Live.
type primitive struct {
	arity  int
	expand func(*Call) ir.Var
}

// anyPosition is the arity of the %loc primitives, which take no argument or one.
const anyPosition = -1

type table map[string]primitive

func (t table) add(name string, arity int, expand func(*Call) ir.Var) {
	t[name] = primitive{arity, expand}
}

var primitives = func() table {
	t := table{}
	t.addIntegers()
	t.addBoxedIntegers()
	t.addFloats()
	t.addComparisons()
	t.addBlocks()
	t.addArrays()
	t.addStrings()
	t.addBigarrays()
	t.addControl()
	t.addObjects()
	t.addSystem()
	t.addPositions()
	return t
}()

func lookup(external *types.Primitive) (p primitive, known, fits bool) {
	p, known = primitives[external.Name]
	return p, known, known && (p.arity == external.Arity || p.arity == anyPosition && external.Arity <= 1)
}

// Expands reports whether the compiler writes the code of the named primitive itself.
func Expands(name string) bool {
	_, known := primitives[name]
	return known
}

// Check fails unless external is a call of the runtime or a primitive of the compiler with the right arity.
func Check(external *types.Primitive, span source.Span) {
	switch _, known, fits := lookup(external); {
	case fits || !strings.HasPrefix(external.Name, "%"):
	case known:
		diag.Failf(span, "The built-in primitive %q takes another number of arguments than this type has", external.Name)
	default:
		diag.Failf(span, "The compiler has no built-in primitive named %q", external.Name)
	}
}

// Expand emits c as a use of external. If that never returns, the function is no longer Live.
func Expand(external *types.Primitive, c *Call) ir.Var {
	if p, _, fits := lookup(external); fits {
		return p.expand(c)
	}
	Check(external, c.Span)
	return c.callRuntime(external)
}

// IsInline reports whether external is a well-formed primitive of the compiler.
func IsInline(external *types.Primitive) bool {
	_, _, fits := lookup(external)
	return fits && external.Name[0] == '%'
}
