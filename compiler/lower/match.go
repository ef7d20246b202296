package lower

import (
	"caravan/compiler/ir"
	"caravan/compiler/lower/emit"
	"caravan/compiler/lower/matching"
	"caravan/compiler/source"
	"caravan/compiler/typed"
)

// Guard implements matching.Host.
func (l *lowerer) Guard(guard typed.Expr, arm *matching.Arm, values []ir.Var, yes, no *emit.Label) {
	l.bindAll(arm.Bound, values, inExpression)
	var holds, fails emit.Label
	// Both outcomes count as possible, since dead code too decides which units are linked.
	l.branch(guard, &holds, &fails)
	l.enter(&holds)
	l.f.Goto(yes)
	l.enter(&fails)
	l.f.Goto(no)
}

// matchFailure returns the code that raises Match_failure for the match at span.
func (l *lowerer) matchFailure(span source.Span) func() {
	return func() {
		l.f.Span = span
		l.f.ThrowAt("Match_failure")
	}
}

// destructure binds the variables of one pattern.
func (l *lowerer) destructure(pattern typed.Pattern, subject []ir.Var, total bool, span source.Span, at level) {
	switch p := pattern.(type) {
	case *typed.AnyPattern:
		return
	case *typed.VarPattern:
		l.bind(p.Ident, subject[0], at)
		return
	case *typed.ConstructPattern:
		if total && len(p.Args) == 0 {
			return
		}
	}
	var arm matching.Arm
	arm.Binds(pattern)
	l.f.Span = span
	l.dispatch(subject, []matching.Clause{{Pattern: pattern, Arm: &arm}}, total, l.matchFailure(span))
	values := l.f.Place(&arm.Label)
	l.bindAll(arm.Bound, values, at)
}

// dispatch ends the block with a match. otherwise ends the block in which no clause has matched.
func (l *lowerer) dispatch(subject []ir.Var, clauses []matching.Clause, total bool, otherwise func()) {
	var failure emit.Label
	matching.Compile(l.f, l, matching.Match{Subject: subject, Clauses: clauses, Total: total, Failure: &failure})
	if l.reach(&failure) {
		otherwise()
	}
}

// arms holds the arms of some cases, which one or two matches jump to.
type arms struct {
	cases []*typed.Case
	arms  []matching.Arm
}

func newArms(cases []*typed.Case) arms {
	a := arms{cases, make([]matching.Arm, len(cases))}
	for i, c := range cases {
		if c.Pattern != nil {
			a.arms[i].Binds(c.Pattern)
		} else {
			a.arms[i].Binds(c.Exception)
		}
	}
	return a
}

func valuePattern(c *typed.Case) typed.Pattern     { return c.Pattern }
func exceptionPattern(c *typed.Case) typed.Pattern { return c.Exception }

// clauses returns the cases that have the chosen pattern, but for refutations.
func (a arms) clauses(choose func(*typed.Case) typed.Pattern) []matching.Clause {
	clauses := make([]matching.Clause, 0, len(a.cases))
	for i, c := range a.cases {
		if _, refuted := c.Body.(*typed.UnreachableExpr); !refuted && choose(c) != nil {
			clauses = append(clauses, matching.Clause{Pattern: choose(c), Guard: c.Guard, Arm: &a.arms[i]})
		}
	}
	return clauses
}

// lowerArms lowers the bodies of the cases that can be reached.
func (l *lowerer) lowerArms(a arms, d destination) {
	for i, c := range a.cases {
		if values := l.f.Place(&a.arms[i].Label); l.f.Live() {
			l.bindAll(a.arms[i].Bound, values, inExpression)
			l.into(c.Body, d)
		}
	}
}

// selectCase matches subject against cases and lowers their bodies into d.
func (l *lowerer) selectCase(subject []ir.Var, cases []*typed.Case, total bool, otherwise func(), d destination) {
	a := newArms(cases)
	l.dispatch(subject, a.clauses(valuePattern), total, otherwise)
	l.lowerArms(a, d)
}

// handle matches an exception against clauses, and raises it again if none applies.
func (l *lowerer) handle(exn ir.Var, clauses []matching.Clause, span source.Span) {
	l.dispatch([]ir.Var{exn}, clauses, false, func() {
		l.f.Span = span
		l.f.Rethrow(exn)
	})
}

func (l *lowerer) match(e *typed.MatchExpr, d destination) {
	a := newArms(e.Cases)
	onValue := func(a arms, subject []ir.Var) {
		l.f.Span = e.Span
		l.dispatch(subject, a.clauses(valuePattern), e.Total, l.matchFailure(e.Span))
	}
	catches := false
	for _, c := range e.Cases {
		catches = catches || c.Exception != nil
	}
	switch tuple, isTuple := e.Scrutinee.(*typed.TupleExpr); {
	case len(e.Effects) > 0:
		l.deliver(l.runFiber(&e.Node, e.Scrutinee, e.Effects,
			func(v ir.Var) { onValue(a, []ir.Var{v}); l.lowerArms(a, returning) },
			func(exn ir.Var) { l.handle(exn, a.clauses(exceptionPattern), e.Span); l.lowerArms(a, returning) }), d)
		return
	case catches:
		var subject []ir.Var
		handler := l.f.Try(func() { subject = l.components(e.Scrutinee) })
		onValue(a, subject)
		l.handle(l.f.Catch(handler), a.clauses(exceptionPattern), e.Span)
	case isTuple:
		// This is the one place where a tuple is evaluated from left to right.
		subject := l.f.Reserve(len(tuple.Elems))
		for i, element := range tuple.Elems {
			subject[i] = l.value(element)
		}
		onValue(a, subject)
	case len(e.Cases) == 1 && isTuplePattern(e.Cases[0].Pattern):
		onValue(a, l.parts(e.Scrutinee))
	default:
		onValue(a, l.components(e.Scrutinee))
	}
	l.lowerArms(a, d)
}

func isTuplePattern(pattern typed.Pattern) bool {
	_, ok := pattern.(*typed.TuplePattern)
	return ok
}

// components returns the value of e, or its components if it is written as a tuple.
func (l *lowerer) components(e typed.Expr) []ir.Var {
	if tuple, ok := e.(*typed.TupleExpr); ok {
		return l.rightToLeft(tuple.Elems)
	}
	return l.f.Operands(l.value(e))
}

func (l *lowerer) try(e *typed.TryExpr, d destination) {
	onException := func(exn ir.Var, d destination) {
		a := newArms(e.Cases)
		l.handle(exn, a.clauses(valuePattern), e.Span)
		l.lowerArms(a, d)
	}
	var handler *ir.Block
	switch {
	case len(e.Effects) > 0:
		l.deliver(l.runFiber(&e.Node, e.Body, e.Effects,
			func(v ir.Var) { l.f.Return(v) },
			func(exn ir.Var) { onException(exn, returning) }), d)
		return
	case d.isTail():
		var v ir.Var
		handler = l.f.Try(func() { v = l.evaluate(e.Body) })
		l.deliver(v, d)
	default:
		handler = l.f.Try(func() { l.into(e.Body, d) })
	}
	onException(l.f.Catch(handler), d)
}

// runFiber evaluates body on a new stack whose handlers are onValue, onException and the effect cases.
func (l *lowerer) runFiber(node *typed.Node, body typed.Expr, effects []*typed.Case, onValue, onException func(ir.Var)) ir.Var {
	f := l.f
	f.Span = node.Span
	returned := l.closure("return", func() { onValue(l.f.Param(ir.Value)) })
	raised := l.closure("exception", func() { onException(l.f.Param(ir.Value)) })
	performed := l.closure("effect", func() {
		effect, continuation, lastFiber := l.f.Param(ir.Value), l.f.Param(ir.Value), l.f.Param(ir.Int)
		for _, c := range effects {
			if c.Continuation != nil {
				l.bind(c.Continuation, continuation, inExpression)
			}
		}
		l.selectCase([]ir.Var{effect}, effects, false, func() {
			l.f.Span = node.Span
			l.f.Return(l.f.External("caml_reperform", 0, ir.Value, effect, continuation, lastFiber))
		}, returning)
	})
	computation := l.thunk("fiber", body)
	stack := f.External("caml_alloc_stack", 0, ir.Int, returned, raised, performed)
	return f.External("caml_runstack", 0, ir.Value, stack, computation, f.Int(0))
}
