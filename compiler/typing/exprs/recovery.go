package exprs

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/typing/env"
)

// recovery lets checking go on after an error without blaming later phrases for it.
// A definition that fails gets a type that fits any use, which cannot cause a clash by itself.
// But it hides what would have selected a constructor, a field or a signature.
type recovery struct {
	doubt    doubt
	failures int
}

// maxFailures is how many phrases of one file may fail before checking stops.
const maxFailures = 100

// doubt says how far an earlier error may have affected the phrase being checked.
type doubt uint8

const (
	noDoubt doubt = iota
	usedDoubtfulValue
	guessedInDoubt
)

// noteGuess records, if guessed, that a decision was taken which a better known type might have changed.
func (r *recovery) noteGuess(guessed bool) {
	if guessed && r.doubt != noDoubt {
		r.doubt = guessedInDoubt
	}
}

// Phrase checks an item of a structure or a signature. If that fails it reports the error, unless an earlier one may be
// the cause, and puts the checker back as it was.
func (c *Checker) Phrase(e *env.Env, check func()) (succeeded, doubtful bool) {
	depth, delayed, warnings := c.ctx.Depth(), e.DelayedMark(), c.reporter.State
	outer, enclosing := c.outer, c.doubt
	c.doubt = noDoubt
	failure := diag.Catch(check)
	doubt := c.doubt
	if c.doubt = enclosing; failure == nil {
		return true, doubt != noDoubt
	}
	if c.failures++; failure.Code == diag.TooLarge || c.failures >= maxFailures {
		diag.Fail(failure)
	}
	c.ctx.LeaveTo(depth)
	e.DropDelayed(delayed)
	c.outer, c.reporter.State = outer, warnings
	if doubt != guessedInDoubt {
		c.reporter.Report(failure)
	}
	return false, true
}

// placeholders returns the variables of bindings that could not be checked, each of type 'a.
func (c *Checker) placeholders(bindings []*ast.ValueBinding) []Variable {
	var variables []Variable
	var collect func(ast.Pattern)
	add := func(name ast.Name) {
		variables = append(variables, Variable{Ident: c.ctx.NewIdent(name.Text), Type: c.ctx.Generic().NewVar(), Span: name.Span})
	}
	collect = func(x ast.Pattern) {
		switch x := x.(type) {
		case *ast.VarPattern:
			add(x.Name)
		case *ast.AliasPattern:
			add(x.Name)
		}
		eachSubpattern(x, collect)
	}
	for _, written := range bindings {
		collect(written.Pattern)
	}
	return variables
}
