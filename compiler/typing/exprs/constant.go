package exprs

import (
	"errors"
	"strconv"
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/format"
	"caravan/compiler/typing/unify"
)

var constantTypes = [...]*types.Path{
	typed.IntConstant:       types.IntPath,
	typed.CharConstant:      types.CharPath,
	typed.StringConstant:    types.StringPath,
	typed.FloatConstant:     types.FloatPath,
	typed.Int32Constant:     types.Int32Path,
	typed.Int64Constant:     types.Int64Path,
	typed.NativeintConstant: types.NativeintPath,
}

func (c *Checker) constant(e *env.Env, x *ast.ConstantExpr, want expectation) typed.Expr {
	if x.Value.Kind == ast.StringConstant && isFormat(unify.Expand(e, forPeeking(e, want.typ))) {
		return c.check(e, format.Parse(x.Value.Text, x.Span), want)
	}
	value := literalValue(x.Span, x.Value)
	t := c.ctx.NewConstr(constantTypes[value.Kind])
	return c.conform(e, &typed.ConstantExpr{Node: node(e, x.Span, t), Value: value}, want)
}

func isFormat(t *types.Type) bool {
	if t.Kind != types.Constr || t.Path.Kind != types.DotPath || t.Path.Name != "format6" {
		return false
	}
	unit := t.Path.Parent
	return unit.Kind == types.IdentPath && unit.Ident.Kind == types.GlobalIdent && unit.Name == "CamlinternalFormatBasics"
}

// literalValue evaluates a literal, and fails if it is out of range.
func literalValue(span source.Span, literal ast.Constant) typed.Constant {
	switch {
	case literal.Kind == ast.StringConstant:
		return typed.Constant{Kind: typed.StringConstant, String: literal.Text}
	case literal.Kind == ast.CharConstant:
		return typed.Constant{Kind: typed.CharConstant, Int: int64(literal.Text[0])}
	case literal.Kind == ast.FloatConstant && literal.Suffix == 0:
		return typed.Constant{Kind: typed.FloatConstant, Float: floatValue(span, literal.Text)}
	case literal.Kind == ast.IntConstant:
		switch literal.Suffix {
		case 0:
			return integerValue(span, literal.Text, typed.IntConstant, 63)
		case 'l':
			return integerValue(span, literal.Text, typed.Int32Constant, 32)
		case 'L':
			return integerValue(span, literal.Text, typed.Int64Constant, 64)
		case 'n':
			return integerValue(span, literal.Text, typed.NativeintConstant, 64)
		}
	}
	panic(diag.Errorf(span, "A literal cannot have the suffix %c", literal.Suffix))
}

// integerValue reads an integer of the given width. A decimal one may be as large as -min_int, and
// any other may use all the bits; both wrap around.
func integerValue(span source.Span, text string, kind typed.ConstantKind, bits uint) typed.Constant {
	digits, negative := strings.CutPrefix(strings.TrimPrefix(text, "+"), "-")
	base, limit := 10, uint64(1)<<(bits-1)
	if len(digits) > 2 && digits[0] == '0' {
		if i := strings.IndexByte("bBoOxX", digits[1]); i >= 0 {
			base, limit, digits = [...]int{2, 8, 16}[i/2], 2*limit-1, digits[2:]
		}
	}
	magnitude, err := strconv.ParseUint(strings.ReplaceAll(digits, "_", ""), base, 64)
	if err != nil || magnitude > limit {
		diag.Failf(span, "This literal is out of range for type %s", constantTypes[kind])
	}
	if negative {
		magnitude = -magnitude
	}
	return typed.Constant{Kind: kind, Int: int64(magnitude<<(64-bits)) >> (64 - bits)}
}

func floatValue(span source.Span, text string) float64 {
	text = strings.ReplaceAll(text, "_", "")
	if strings.ContainsAny(text, "xX") && !strings.ContainsAny(text, "pP") {
		text += "p0"
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		diag.Failf(span, "%s is not a well-formed number", text)
	}
	return value
}
