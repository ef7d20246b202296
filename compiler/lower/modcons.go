package lower

import (
	"slices"

	"caravan/compiler/diag"
	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/typed"
	"caravan/compiler/types"
)

// A [@tail_mod_cons] function is lowered twice. Its filler takes a block and an index before the other arguments, and
// stores its result there instead of returning it. A call under a constructor then becomes an allocation with a hole,
// followed by a call of the filler, which is a tail call when it is made from a filler.
type filler struct {
	closure emit.Ref
	arity   int // of the source function
}

const fillerParams = 2

func (l *lowerer) defineFiller(def *definition, kinds []ir.Kind) {
	if l.findCall(def.innermost.Body) == noCall && (def.innermost.Cases == nil || l.findCallIn(def.innermost.Cases.Cases) == noCall) {
		l.warn(def.Attributes.Warnings, diag.UnusedTmcAttribute, def.Span, "[@tail_mod_cons] does nothing here: no recursive call is an argument of a constructor in tail position.")
	}
	l.define(def.filler, slices.Concat([]ir.Kind{ir.Value, ir.Int}, kinds), ir.Int, func(args []ir.Var) {
		d := destination{form: toHole, modCons: true, filler: def, block: args[0], index: args[1]}
		l.functionBody(def.lambda, args[fillerParams:], false, d)
	})
}

func (l *lowerer) fill(d destination, v ir.Var) { l.f.SetSlot(d.block, d.index, v, ir.Value) }

// leaveHole ends the block once d's hole is filled.
func (l *lowerer) leaveHole(d destination, unit ir.Var) {
	if d.label == nil {
		l.f.Return(unit)
	} else {
		l.f.Goto(d.label)
	}
}

// fillerOf returns the filler that can stand in for a call.
func (l *lowerer) fillerOf(c call) (filler, bool) {
	callee, ok := c.callee.(*typed.IdentExpr)
	if !ok || callee.Path.Kind != types.IdentPath || c.attributes.Tailcall == typed.Never || slices.ContainsFunc(c.args, isOmitted) {
		return filler{}, false
	}
	known, ok := l.fillers[callee.Path.Ident]
	return known, ok && known.arity == len(c.args)
}

// intoModCons lowers e if it is a call of a filler or a constructor around one, and reports whether it was.
func (l *lowerer) intoModCons(e typed.Expr, d destination) bool {
	f := l.f
	if application, ok := e.(*typed.ApplyExpr); ok {
		c := flattenCall(application)
		known, ok := l.fillerOf(c)
		if !ok || d.form != toHole {
			l.checkLostTailCall(c, d)
			return false
		}
		args := slices.Concat([]ir.Var{d.block, d.index}, l.arguments(c.args))
		f.Span = c.node.Span
		l.leaveHole(d, f.ApplyHinted(hintsOf(c.attributes), f.Use(known.closure), ir.Int, args...))
		return true
	}
	if variant, ok := e.(*typed.ConstructExpr); ok && isTransparent(variant.Constructor) {
		l.into(variant.Args[0], d)
		return true
	}
	later := hole{argument: l.chooseHole(e)}
	if later.argument == nil {
		return false
	}
	block := l.construct(e, &later)
	inner := destination{form: toHole, modCons: true, label: d.label, block: block, index: f.Int(int64(later.index))}
	if d.form == toHole {
		l.fill(d, block)
		l.into(later.argument, inner)
		return true
	}
	inner.label = &emit.Label{}
	if l.into(later.argument, inner); l.reach(inner.label) {
		f.Return(block)
	}
	return true
}

// checkLostTailCall warns of a tail call that is none in a filler, which has yet to store the result.
// As in ocamlopt, calls of the functions of a module pass in silence unless they are marked.
func (l *lowerer) checkLostTailCall(c call, d destination) {
	if d.filler == nil || c.attributes.Tailcall == typed.Never {
		return
	}
	if c.attributes.Tailcall == typed.Always {
		l.checkTailcall(c, false)
	}
	callee, ok := c.callee.(*typed.IdentExpr)
	if ok && callee.Value.Kind == types.RegularValue && callee.Path.Kind == types.IdentPath && l.refOf(callee.Path.Ident).IsLocal() {
		l.warn(d.filler.Attributes.Warnings, diag.TmcBreaksTailcall, c.node.Span,
			"[@tail_mod_cons] takes this call out of tail position.\nGive the callee that attribute too, or mark the call with [@tailcall false].")
	}
}

// chooseHole returns the argument of a constructor that ends in a call of a filler, or nil.
func (l *lowerer) chooseHole(e typed.Expr) typed.Expr {
	var chosen typed.Expr
	best, tied := noCall, false
	for _, arg := range constructorArguments(e) {
		switch found := l.findCall(arg); {
		case found > best:
			chosen, best, tied = arg, found, false
		case found == best:
			tied = true
		}
	}
	if chosen != nil && tied {
		diag.Fail(diag.Errorf(e.Base().Span, "Under [@tail_mod_cons], more than one argument of this constructor could become the tail call").
			WithHint("Mark the one that should with [@tailcall], or the others with [@tailcall false]."))
	}
	return chosen
}

// constructorArguments returns the expressions whose values e stores in a new block, or wraps in no block.
func constructorArguments(e typed.Expr) []typed.Expr {
	switch e := e.(type) {
	case *typed.TupleExpr:
		return e.Elems
	case *typed.ConstructExpr:
		return e.Args
	case *typed.VariantExpr:
		return []typed.Expr{e.Arg}
	case *typed.RecordExpr:
		if kind := e.Fields[0].Field.Layout.Kind; kind == types.FloatRecord || kind == types.UnboxedRecord {
			return nil
		}
		args := make([]typed.Expr, len(e.Fields))
		for i, field := range e.Fields {
			args[i] = field.Value
		}
		return args
	}
	return nil
}

// fillerCall says whether an expression can end in a call of a filler.
type fillerCall uint8

const (
	noCall fillerCall = iota
	plainCall
	markedCall // [@tailcall]
)

func (l *lowerer) findCall(e typed.Expr) fillerCall {
	var ends []typed.Expr
	switch e := e.(type) {
	case *typed.ApplyExpr:
		c := flattenCall(e)
		switch _, ok := l.fillerOf(c); {
		case !ok:
			return noCall
		case c.attributes.Tailcall == typed.Always:
			return markedCall
		}
		return plainCall
	case *typed.IfExpr:
		ends = []typed.Expr{e.Then, e.Else}
	case *typed.MatchExpr:
		return l.findCallIn(e.Cases)
	case *typed.TryExpr:
		return l.findCallIn(e.Cases)
	default:
		if body := typed.BodyOf(e); body != nil {
			return l.findCall(body)
		}
		ends = constructorArguments(e)
	}
	found := noCall
	for _, end := range ends {
		found = max(found, l.findCall(end))
	}
	return found
}

func (l *lowerer) findCallIn(cases []*typed.Case) fillerCall {
	found := noCall
	for _, c := range cases {
		found = max(found, l.findCall(c.Body))
	}
	return found
}
