package lower

import (
	"slices"

	"caravan/compiler/ir"
	"caravan/compiler/lower/printf"
	"caravan/compiler/typed"
	"caravan/compiler/types"
)

// formatPlaces says which argument of each function of Printf is the format.
var formatPlaces = map[string]int{"printf": 0, "eprintf": 0, "sprintf": 0, "fprintf": 1, "bprintf": 1}

// expandFormat lowers c if it is a full application of a function of Printf to a literal format, and else returns NoVar.
func (l *lowerer) expandFormat(c call) ir.Var {
	callee, ok := c.callee.(*typed.IdentExpr)
	if !ok || callee.Path.Kind != types.DotPath {
		return ir.NoVar
	}
	name := callee.Path.Name
	place, ok := formatPlaces[name]
	if !ok || place >= len(c.args) || slices.ContainsFunc(c.args, isOmitted) ||
		!isUnit(callee.Env.NormalizeValuePath(callee.Path).Parent, "Stdlib__Printf") {
		return ir.NoVar
	}
	format, ok := printf.Parse(c.args[place].Value)
	if !ok || format.Arguments != len(c.args)-place-1 {
		return ir.NoVar
	}
	args, target := l.arguments(c.args[place+1:]), l.arguments(c.args[:place])
	l.f.Span = c.node.Span
	printer := printf.Printer{Function: l.f, Library: l}
	switch name {
	case "sprintf":
		return printer.ToString(format, args)
	case "bprintf":
		printer.ToBuffer(format, target[0], args)
	case "fprintf":
		printer.ToChannel(format, target[0], args)
	case "printf":
		printer.ToChannel(format, l.LibraryValue("Stdlib", "stdout"), args)
	default:
		printer.ToChannel(format, l.LibraryValue("Stdlib", "stderr"), args)
	}
	return l.f.Int(0)
}
