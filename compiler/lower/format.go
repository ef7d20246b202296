package lower

import (
	"caravan/compiler/ir"
	"caravan/compiler/lower/printf"
	"caravan/compiler/typed"
	"caravan/compiler/types"
)

// formatPlaces says which argument of the functions of Printf and Format is the format.
var formatPlaces = map[string]int{"printf": 0, "eprintf": 0, "sprintf": 0, "asprintf": 0, "fprintf": 1, "bprintf": 1}

// expandFormat lowers c if it is a full application of a printing function to a literal format, and else returns NoVar.
func (l *lowerer) expandFormat(callee *typed.IdentExpr, c call) ir.Var {
	if callee.Path.Kind != types.DotPath {
		return ir.NoVar
	}
	name := callee.Path.Name
	place, ok := formatPlaces[name]
	if !ok || place >= len(c.args) {
		return ir.NoVar
	}
	unit := callee.Env.NormalizePrefix(callee.Path).Parent
	pretty := unit.IsUnit("Stdlib__Format")
	if !pretty && !unit.IsUnit("Stdlib__Printf") {
		return ir.NoVar
	}
	format, ok := printf.Parse(c.args[place].Value, pretty)
	if !ok || format.Arguments != len(c.args)-place-1 {
		return ir.NoVar
	}
	args, target := l.arguments(c.args[place+1:]), ir.NoVar
	if place > 0 {
		target = l.value(c.args[0].Value)
	}
	l.f.Span = c.node.Span
	printer := printf.Printer{Function: l.f, Library: l}
	if pretty {
		return prettyPrint(printer, name, format, target, args)
	}
	switch name {
	case "sprintf":
		return printer.ToString(format, args)
	case "bprintf":
		printer.ToBuffer(format, target, args)
	case "fprintf":
		printer.ToChannel(format, target, args)
	case "printf":
		printer.ToChannel(format, l.LibraryValue("Stdlib", "stdout"), args)
	default:
		printer.ToChannel(format, l.LibraryValue("Stdlib", "stderr"), args)
	}
	return l.f.Int(0)
}

// prettyPrint does what the function of Format with the given name does.
func prettyPrint(printer printf.Printer, name string, format printf.Format, formatter ir.Var, args []ir.Var) ir.Var {
	unit := printer.Int(0)
	switch name {
	case "sprintf":
		return printer.ThroughFormatter(func(formatter ir.Var) { printer.ToFormatter(format, formatter, unit, args) })
	case "asprintf":
		return printer.ThroughFormatter(func(formatter ir.Var) { printer.ToFormatter(format, formatter, formatter, args) })
	case "printf":
		formatter = printer.Call("Stdlib__Format", "get_std_formatter", ir.Value, unit)
	case "eprintf":
		formatter = printer.Call("Stdlib__Format", "get_err_formatter", ir.Value, unit)
	}
	printer.ToFormatter(format, formatter, formatter, args)
	return unit
}
