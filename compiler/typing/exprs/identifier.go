package exprs

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

func (c *Checker) identifier(e *env.Env, name *ast.LongIdent, span source.Span, inline inlineUse) typed.Expr {
	path, value := e.LookupValue(name)
	scheme := c.typeInBranch(path, value).Repr()
	isInline := scheme.Kind == types.Constr && scheme.Path.IsInlineRecord()
	if isInline && inline == inlineRejected ||
		!isInline && inline == inlineRequired && (scheme.Kind == types.Var || scheme.Kind == types.Constr) {
		diag.Failf(name.Span, inlineRecordEscape)
	}
	n := node(e, span, c.instantiate(span, value, scheme))
	if value.Kind == types.RegularValue || value.Kind == types.PrimitiveValue {
		return &typed.IdentExpr{Node: n, Path: path, Value: value}
	}
	return classIdentifier(n, path, value)
}

// maxSchemeSize is the most nodes that a value's type may have. Each definition can double the
// size of the one before, so a short program could otherwise exhaust any machine.
const maxSchemeSize = 200_000

// instantiate returns the type of one use of value, given its scheme.
func (c *Checker) instantiate(span source.Span, value *types.Value, scheme *types.Type) *types.Type {
	if value.Doubtful {
		c.doubt = max(c.doubt, usedDoubtfulValue)
	}
	before := c.ctx.NodeCount()
	t := c.ctx.Instance(scheme)
	if c.ctx.NodeCount()-before > maxSchemeSize {
		failure := diag.Errorf(span, "The type of this value is too large: it has more than %d parts", maxSchemeSize)
		failure.Code = diag.TooLarge
		diag.Fail(failure.WithHint("A type doubles when a definition uses the one before it twice. An annotation with a type abbreviation stops that."))
	}
	return t
}

// outerValues gives a case with equations its own generic copy of the type of each value bound
// outside it, so that a use under the equations does not make the value's type ambiguous.
type outerValues struct {
	lastStamp int32
	copies    map[*types.Value]*types.Type
}

// typeInBranch returns the type scheme of a value.
func (c *Checker) typeInBranch(path *types.Path, value *types.Value) *types.Type {
	if c.outer == nil || value.Type.Shared() || path.Head().Stamp > c.outer.lastStamp {
		return value.Type
	}
	t, ok := c.outer.copies[value]
	if !ok {
		t = c.ctx.Duplicate(value.Type)
		c.outer.copies[value] = t
	}
	return t
}
