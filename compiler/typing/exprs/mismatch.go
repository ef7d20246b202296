package exprs

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// reason says why a type is expected, where the source does not make that plain.
type reason uint8

const (
	noReason reason = iota
	ifCondition
	ifWithoutElse
	whileCondition
	forStart
	forEnd
	assertCondition
	caseGuard
	strictStatement
)

var reasonTexts = [...]string{
	ifCondition:     "the condition of an if",
	ifWithoutElse:   "the result of an if without an else",
	whileCondition:  "the condition of a while loop",
	forStart:        "the start of a for loop",
	forEnd:          "the limit of a for loop",
	assertCondition: "the condition of an assert",
	caseGuard:       "the guard of a case",
	strictStatement: "a statement, and -strict-sequence is on",
}

func (r reason) explain(d *diag.Diagnostic) *diag.Diagnostic {
	if r != noReason {
		d.Text += "\nbecause it is " + reasonTexts[r]
	}
	return d
}

const expectedExpression = "but it should have type"

// mismatch unifies got with the expected type itself. If that fails it returns the error about subject.
func (c *Checker) mismatch(e *env.Env, span source.Span, subject string, got *types.Type, want expectation) *diag.Diagnostic {
	if err := unify.Unify(e, got, want.typ); err != nil {
		return c.describeMismatch(e, span, subject, err, want)
	}
	return nil
}

func (c *Checker) describeMismatch(e *env.Env, span source.Span, subject string, err *unify.Error, want expectation) *diag.Diagnostic {
	wanted := expectedExpression
	if name := c.calleeName(want.call); name != "" {
		wanted = "but " + name + " expects type"
	}
	return want.why.explain(printer.Mismatch(e, span, err, subject+" has type", wanted))
}

// require unifies got, the type of the expression at span, with the expected type itself.
func (c *Checker) require(e *env.Env, span source.Span, got *types.Type, want expectation) {
	if d := c.mismatch(e, span, "This expression", got, want); d != nil {
		diag.Fail(d)
	}
}

// requireOf is require for a finished expression, about which more can be said.
func (c *Checker) requireOf(e *env.Env, x typed.Expr, want expectation) {
	if err := unify.Unify(e, typeOf(x), want.typ); err != nil {
		d := c.describeMismatch(e, x.Base().Span, c.subject(x), err, want)
		if len(d.Hints) == 0 {
			d = d.WithHint(c.mismatchHint(e, x, want))
		}
		diag.Fail(d)
	}
}

func (c *Checker) text(span source.Span) string { return c.reporter.File.Text(span) }

// calleeName returns the name of the function in call, or "" if either has none to show.
func (c *Checker) calleeName(call *ast.ApplyExpr) string {
	if call == nil {
		return ""
	}
	ident, ok := call.Func.(*ast.IdentExpr)
	// An indexing operator is not written as its name, and a pipe hands its argument on.
	if !ok || !strings.Contains(c.text(ident.Span), ident.Name.Name) || ident.Span == call.Span || ident.Name.Name == "|>" || ident.Name.Name == "@@" {
		return ""
	}
	if first := ident.Name.String()[0]; first < utf8.RuneSelf && first != '_' && !unicode.IsLetter(rune(first)) {
		return "( " + ident.Name.Name + " )"
	}
	return ident.Name.String()
}

// subject names x at the start of a message.
func (c *Checker) subject(x typed.Expr) string {
	const longest = 30
	span := x.Base().Span
	if _, annotated := c.annotated[x]; annotated || span.End-span.Start > longest {
		return "This expression"
	}
	switch x.(type) {
	case *typed.IdentExpr:
		return "The value " + c.text(span)
	case *typed.ConstantExpr:
		if typeOf(x).Is(types.StringPath) {
			return "This string"
		}
		return "The constant " + c.text(span)
	case *typed.FieldExpr:
		return "The field " + c.text(span)
	case *typed.ConstructExpr:
		if typeOf(x).Is(types.ListPath) {
			return "This list"
		}
	}
	return "This expression"
}

func patternMismatch(e *env.Env, span source.Span, err *unify.Error) *diag.Diagnostic {
	return printer.Mismatch(e, span, err,
		"This pattern has type", "but the value that it matches has type")
}

// requirePattern unifies got, the type of the pattern at span, with want.
func requirePattern(e *env.Env, span source.Span, got, want *types.Type) {
	if err := unify.Unify(e, got, want); err != nil {
		diag.Fail(patternMismatch(e, span, err))
	}
}

func fieldMismatch(e *env.Env, span source.Span, name string, err *unify.Error) *diag.Diagnostic {
	return printer.Mismatch(e, span, err,
		"The field "+name+" belongs to type", "but the rest of this record has type")
}
