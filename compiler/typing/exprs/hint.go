package exprs

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/unify"
)

// mismatchHint guesses at the slip that gave x a type other than the expected one.
func (c *Checker) mismatchHint(e *env.Env, x typed.Expr, expected expectation) string {
	got, want := unify.Expand(e, typeOf(x)), unify.Expand(e, expected.typ)
	if constant, ok := x.(*typed.ConstantExpr); ok {
		if hint := literalHint(constant.Value, want); hint != "" {
			return hint
		}
	}
	if _, isField := x.(*typed.FieldExpr); isField && operatorOf(expected.call) == ":=" && isReference(want) {
		return "A mutable field is assigned with <-."
	}
	if hint := operatorHint(operatorOf(expected.call), got, want); hint != "" {
		return hint
	}
	_, isCall := x.(*typed.ApplyExpr)
	_, isName := x.(*typed.IdentExpr)
	switch {
	case isCall && got.Kind == types.Arrow && want.Kind != types.Arrow:
		return "This call is partial: it lacks " + diag.Count(missingArguments(got), "argument") + "."
	case isName && isReference(got) && unify.Unifiable(e, got.Args[0], want):
		return fmt.Sprintf("This is a reference. Did you mean !%s?", c.text(x.Base().Span))
	case got.Is(types.OptionPath) && unify.Unifiable(e, got.Args[0], want):
		return "Match on the option to get at its content."
	case want.Is(types.OptionPath) && unify.Unifiable(e, got, want.Args[0]):
		return "Wrap it in Some to make an option."
	case want.Kind == types.Tuple && all(want.Args, func(t *types.Type) bool { return unify.Unifiable(e, got, t) }):
		return "A comma makes a tuple; the elements of a list are separated by semicolons."
	case got.Is(types.StringPath) && want.Is(types.ExnPath):
		return "Use failwith to raise an exception with a message."
	case got.Is(types.StringPath) && isFormat(want):
		return `A format must be a literal. To print a string, pass it after "%s".`
	case got.Is(types.ListPath) && want.Is(types.ArrayPath):
		return "A list is indexed with List.nth, and Array.of_list converts it."
	case expected.why == ifWithoutElse:
		return "Add an else branch of the same type."
	}
	for _, conversion := range conversions {
		if got.Is(conversion.from) && want.Is(conversion.to) {
			return conversion.function + " converts it."
		}
	}
	return ""
}

var conversions = []struct {
	from, to *types.Path
	function string
}{
	{types.IntPath, types.FloatPath, "float_of_int"},
	{types.FloatPath, types.IntPath, "int_of_float"},
	{types.IntPath, types.StringPath, "string_of_int"},
	{types.FloatPath, types.StringPath, "string_of_float"},
	{types.CharPath, types.StringPath, "String.make 1"},
	{types.BytesPath, types.StringPath, "Bytes.to_string"},
	{types.StringPath, types.BytesPath, "Bytes.of_string"},
}

func missingArguments(function *types.Type) (count int) {
	for ; function.Kind == types.Arrow; function = function.Result() {
		if function.Label().Kind != ast.Optional {
			count++
		}
	}
	return count
}

// operatorOf returns the unqualified name that call applies, or "".
func operatorOf(call *ast.ApplyExpr) string {
	if call != nil {
		if ident, ok := call.Func.(*ast.IdentExpr); ok && ident.Name.IsSimple() {
			return ident.Name.Name
		}
	}
	return ""
}

// operatorHint names the operator that would take an operand of type got.
func operatorHint(operator string, got, want *types.Type) string {
	onInts := slices.Contains([]string{"+", "-", "*", "/", "~-"}, operator) && want.Is(types.IntPath)
	onFloats := slices.Contains([]string{"+.", "-.", "*.", "/.", "~-."}, operator) && want.Is(types.FloatPath)
	written := strings.TrimPrefix(operator, "~")
	switch {
	case onInts && got.Is(types.FloatPath):
		return "Use " + written + ". for floats."
	case onFloats && got.Is(types.IntPath):
		return "Use " + strings.TrimSuffix(written, ".") + " for integers, or convert with float_of_int."
	case (operator == "-" || operator == "-.") && got.Kind == types.Arrow:
		return "This is read as a subtraction. A negative argument needs parentheses, as in f (-1)."
	case (operator == "+" || operator == "@") && got.Is(types.StringPath):
		return "Use ^ to join strings."
	case (operator == "+" || operator == "^") && got.Is(types.ListPath):
		return "Use @ to join lists."
	case operator == "@" && want.Is(types.ListPath):
		return "@ joins two lists. Use :: to put one element in front of a list."
	case operator == "=" && isReference(want):
		return "Use := to assign to a reference, or ! to compare its content."
	case operator == ":=" && isReference(want):
		return "Only a reference can be assigned; ref makes one."
	case operator == "!" && got.Is(types.BoolPath):
		return "Use not to negate a boolean."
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

var fieldAfterComma = regexp.MustCompile(`,\s*\w+\s*=`)

// tupleHint guesses why x is a tuple where something else is expected.
func (c *Checker) tupleHint(x *ast.TupleExpr, call *ast.ApplyExpr) string {
	before := strings.TrimRight(c.reporter.File.Content[:x.Span.Start], " \t\r\n")
	switch name := c.calleeName(call); {
	case strings.HasSuffix(before, "[") || strings.HasSuffix(before, "[|"):
		return "Separate the elements with semicolons; a comma makes a tuple."
	case fieldAfterComma.MatchString(c.text(x.Span)) && strings.HasSuffix(before, "="):
		return "Separate a record's fields with semicolons; a comma makes a tuple."
	case name != "" && len(call.Args) == 1:
		return "Separate the arguments with spaces, as in " + name + " x y."
	}
	return ""
}

// notFunctionHint guesses why a value of type t is followed by arg.
func (a *application) notFunctionHint(t *types.Type, arg ast.Expr) string {
	isBracketed := strings.HasPrefix(a.text(arg.Loc()), "[")
	switch {
	case isBracketed && t.Is(types.ArrayPath):
		return "An array is indexed as a.(i)."
	case isBracketed && t.Is(types.StringPath):
		return "A string is indexed as s.[i]."
	case a.reporter.File.Position(arg.Loc().Start).Column == 0:
		return "The next line is read as its argument. Start that line with 'let () ='."
	case t.Is(types.UnitPath):
		return "A ';' may be missing after it."
	}
	return ""
}

// extraArgumentHint guesses why a call with the given result has a further argument.
func (a *application) extraArgumentHint(result *types.Type) string {
	if last := a.slots[len(a.slots)-1]; last.value != nil && unify.Expand(a.e, last.typ).Kind != types.Arrow {
		if name, ok := last.value.(*ast.IdentExpr); ok && name.Name.IsSimple() {
			if _, value := a.e.ValueNamed(name.Name.Name); value != nil && unify.Expand(a.e, value.Type).Kind == types.Arrow {
				return "To pass the result of " + name.Name.Name + ", put its call in parentheses."
			}
		}
	}
	if result.Is(types.UnitPath) {
		return "A ';' may be missing before it."
	}
	return ""
}

// capturedCaseHint recognises a case that is laid out as a sibling of enclosing, but belongs to the match in its body.
func (c *Checker) capturedCaseHint(enclosing, written *ast.Case) string {
	file := c.reporter.File
	outer, inner := file.Position(enclosing.Pattern.Loc().Start), file.Position(written.Pattern.Loc().Start)
	if inner.Line != outer.Line && inner.Column > outer.Column {
		return ""
	}
	return "This case belongs to the inner match. Put that in parentheses to end it earlier."
}
