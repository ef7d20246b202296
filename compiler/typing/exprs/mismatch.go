package exprs

import (
	"fmt"
	"strconv"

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
	loopBody
	forStart
	forEnd
	assertCondition
	sequenceLeft
	caseGuard
)

var reasonTexts = [...]string{
	ifCondition:     "in the condition of an if-statement",
	ifWithoutElse:   "in the result of a conditional with no else branch",
	whileCondition:  "in the condition of a while-loop",
	loopBody:        "in the body of a loop",
	forStart:        "in a for-loop start index",
	forEnd:          "in a for-loop stop index",
	assertCondition: "in the condition of an assertion",
	sequenceLeft:    "in the left-hand side of a sequence",
	caseGuard:       "in a when-guard",
}

func (r reason) explain(d *diag.Diagnostic) *diag.Diagnostic {
	if r != noReason {
		d.Text += "\nbecause it is " + reasonTexts[r]
	}
	return d
}

const expectedExpression = "but an expression was expected of type"

// require unifies got, the type of the expression at span, with the expected type itself.
func (c *Checker) require(e *env.Env, span source.Span, got *types.Type, want expectation) {
	if err := unify.Unify(e, got, want.typ); err != nil {
		diag.Fail(want.why.explain(printer.Mismatch(e, span, err, "This expression has type", expectedExpression)))
	}
}

// requireOf is require for a finished expression, about which more can be said.
func (c *Checker) requireOf(e *env.Env, x typed.Expr, want expectation) {
	if err := unify.Unify(e, typeOf(x), want.typ); err != nil {
		d := printer.Mismatch(e, x.Base().Span, err, c.subject(x)+" has type", expectedExpression)
		diag.Fail(want.why.explain(d).WithHint(c.mismatchHint(e, x, want.typ)))
	}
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
		return "The value " + c.reporter.File.Text(span)
	case *typed.ConstantExpr:
		if typeOf(x).Is(types.StringPath) {
			return "This constant"
		}
		return "The constant " + c.reporter.File.Text(span)
	case *typed.FieldExpr:
		return "The field access " + c.reporter.File.Text(span)
	}
	return "This expression"
}

// mismatchHint guesses at the slip that gave x a type other than want.
func (c *Checker) mismatchHint(e *env.Env, x typed.Expr, want *types.Type) string {
	got := unify.Expand(e, typeOf(x))
	want = unify.Expand(e, want)
	if constant, ok := x.(*typed.ConstantExpr); ok {
		return literalHint(constant.Value, want)
	}
	if got.Kind == types.Arrow && want.Kind != types.Arrow {
		if _, ok := x.(*typed.ApplyExpr); ok {
			return "This function application is partial, maybe some arguments are missing."
		}
	}
	if _, ok := x.(*typed.IdentExpr); ok && isReference(got) && unify.Unifiable(e, got.Args[0], want) {
		return fmt.Sprintf("This is a reference. Did you mean !%s?", c.reporter.File.Text(x.Base().Span))
	}
	return ""
}

func isReference(t *types.Type) bool {
	return t.Kind == types.Constr && t.Path.Name == "ref" && len(t.Args) == 1 && t.Path.Head().Kind == types.GlobalIdent
}

var literalSuffixes = map[*types.Path]string{
	types.IntPath: "", types.Int32Path: "l", types.Int64Path: "L", types.NativeintPath: "n", types.FloatPath: ".",
}

// literalHint spells an integer literal at the numeric type want.
func literalHint(value typed.Constant, want *types.Type) string {
	if want.Kind != types.Constr || want.Path.Kind != types.IdentPath {
		return ""
	}
	suffix, wantsNumber := literalSuffixes[want.Path.Ident.Path()]
	switch value.Kind {
	case typed.IntConstant, typed.Int32Constant, typed.Int64Constant, typed.NativeintConstant:
		if wantsNumber {
			return "Did you mean " + strconv.FormatInt(value.Int, 10) + suffix + "?"
		}
	case typed.CharConstant:
		if want.Is(types.StringPath) {
			return "A string is written in double quotes."
		}
	case typed.StringConstant:
		if want.Is(types.CharPath) && len(value.String) == 1 {
			return "A character is written in single quotes."
		}
	}
	return ""
}

func patternMismatch(e *env.Env, span source.Span, err *unify.Error) *diag.Diagnostic {
	return printer.Mismatch(e, span, err,
		"This pattern matches values of type", "but a pattern was expected which matches values of type")
}

// requirePattern unifies got, the type of the pattern at span, with want.
func requirePattern(e *env.Env, span source.Span, got, want *types.Type) {
	if err := unify.Unify(e, got, want); err != nil {
		diag.Fail(patternMismatch(e, span, err))
	}
}

func fieldMismatch(e *env.Env, span source.Span, name string, err *unify.Error) *diag.Diagnostic {
	return printer.Mismatch(e, span, err,
		"The record field "+name+" belongs to the type", "but is mixed here with fields of type")
}

// plural counts things for a message.
func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
