package lower

import (
	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/lower/repr"
	"caravan/compiler/typed"
)

// destination is what becomes of an expression's value.
type destination struct {
	form destinationForm
	// modCons says that a call under a constructor may be a tail call.
	modCons          bool
	label, otherwise *emit.Label
	// block and index are the field that toHole fills.
	block, index ir.Var
	// filler is the function, where toHole stands for its own tail position.
	filler *definition
	// components are the kinds of what toParts passes on.
	components []ir.Kind
}

type destinationForm uint8

const (
	toCaller destinationForm = iota
	toJoin                   // passed to label
	toParts                  // a tuple, whose components are passed to label
	toNext                   // dropped on the way to label
	toBranch                 // to label if true, else to otherwise
	toHole                   // stored on the way to label, or to the caller if that is nil
)

var returning = destination{form: toCaller}

// isTail reports whether a call into d may leave the function for good.
func (d destination) isTail() bool { return d.form == toCaller || d.form == toHole }

// deliver ends the block by sending v to d. It does nothing if computing v has ended the block.
func (l *lowerer) deliver(v ir.Var, d destination) {
	f := l.f
	switch {
	case !f.Live():
	case d.form == toCaller:
		f.Return(v)
	case d.form == toJoin:
		f.Goto(d.label, v)
	case d.form == toParts:
		parts := f.Reserve(len(d.components))
		for i, kind := range d.components {
			parts[i] = f.Field(v, i, kind)
		}
		f.Goto(d.label, parts...)
	case d.form == toNext:
		f.Goto(d.label)
	case d.form == toBranch:
		f.If(v, d.label, d.otherwise)
	default:
		l.fill(d, v)
		l.leaveHole(d, f.Int(0))
	}
}

// value lowers e and returns its value. The function is Live afterwards, even if e never returns.
func (l *lowerer) value(e typed.Expr) ir.Var { return l.revive(l.evaluate(e)) }

func (l *lowerer) revive(v ir.Var) ir.Var {
	if l.f.Live() {
		return v
	}
	l.f.Revive()
	return l.f.Int(0)
}

// rightToLeft returns the values of exprs, evaluating the last one first.
func (l *lowerer) rightToLeft(exprs []typed.Expr) []ir.Var {
	values := l.f.Reserve(len(exprs))
	for i := len(exprs) - 1; i >= 0; i-- {
		values[i] = l.value(exprs[i])
	}
	return values
}

// joined lowers an expression with several ends for its value.
func (l *lowerer) joined(e typed.Expr) ir.Var {
	var join emit.Label
	l.into(e, destination{form: toJoin, label: &join})
	return l.f.Join(&join, kindOf(e))
}

// parts lowers a tuple that is only taken apart, so that none is built where e ends in one. It returns the components,
// or the tuple alone if e has no end to choose.
func (l *lowerer) parts(e typed.Expr) []ir.Var {
	switch e = l.bindPrefix(e); e.(type) {
	case *typed.IfExpr, *typed.MatchExpr, *typed.TryExpr:
		if kinds := repr.Of(e.Base()).Components(); kinds != nil {
			var join emit.Label
			l.into(e, destination{form: toParts, label: &join, components: kinds})
			if values := l.f.JoinAll(&join, kinds...); l.f.Live() {
				return values
			}
			return []ir.Var{l.revive(ir.NoVar)}
		}
	}
	return l.components(e)
}

// effect lowers e and drops its value.
func (l *lowerer) effect(e typed.Expr) {
	switch e = l.bindPrefix(e); e.(type) {
	case *typed.IfExpr, *typed.MatchExpr, *typed.TryExpr:
		var next emit.Label
		l.into(e, destination{form: toNext, label: &next})
		l.f.Place(&next)
	default:
		l.evaluate(e)
	}
	l.f.Revive()
}

// branch lowers the boolean e as a jump to one of two labels.
func (l *lowerer) branch(e typed.Expr, yes, no *emit.Label) {
	l.into(e, destination{form: toBranch, label: yes, otherwise: no})
}

// reach continues at a label that takes no argument, and reports whether anything jumps there.
func (l *lowerer) reach(label *emit.Label) bool {
	l.f.Place(label)
	return l.f.Live()
}

// enter continues at a label even if nothing jumps there, since dead code too decides which units are linked.
func (l *lowerer) enter(label *emit.Label) {
	l.f.Place(label)
	l.f.Revive()
}

func kindOf(e typed.Expr) ir.Kind { return repr.Of(e.Base()).Kind() }
