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
}

type destinationForm uint8

const (
	toCaller destinationForm = iota
	toJoin                   // passed to label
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

func kindOf(e typed.Expr) ir.Kind { return repr.Of(e.Base()).Kind() }
