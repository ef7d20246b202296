package printer

import (
	"fmt"
	"strings"

	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/unify"
)

// Mismatch returns the error for two types that differ. Each text is followed by its type.
func Mismatch(e *env.Env, span source.Span, err *unify.Error, gotText, wantText string) *diag.Diagnostic {
	p := New(e)
	if len(err.Trace) == 0 {
		return diag.Errorf(span, "%s", p.Explain(err))
	}
	whole := err.Trace[0]
	p.prepare(whole.Got, whole.Want)
	got, want := p.Expanded(whole.Got), p.Expanded(whole.Want)
	text := gotText + " " + got + " " + wantText + " " + want
	if len(text) > lineWidth {
		text = introduce(gotText, got) + "\n" + introduce(wantText, want)
	}
	if explanation := p.Explain(err); explanation != "" {
		text += "\n" + explanation
	}
	return diag.Errorf(span, "%s", text).WithHint(unitHint(e, err))
}

func introduce(text, typ string) string {
	if len(text)+len(typ) < lineWidth {
		return text + " " + typ
	}
	return text + "\n  " + typ
}

// unitHint recognises a function of () that was not applied, or a value that should be one.
func unitHint(e *env.Env, err *unify.Error) string {
	if e == nil || err.Reason.Kind != unify.Clash {
		return ""
	}
	last := err.Trace[len(err.Trace)-1]
	isThunkOf := func(function, result *types.Type) bool {
		function = unify.Expand(e, function)
		return function.Kind == types.Arrow && unify.Expand(e, function.Param()).Is(types.UnitPath) &&
			unify.Unifiable(e, function.Result(), result)
	}
	switch {
	case isThunkOf(last.Got, last.Want):
		return "Did you forget to provide () as argument?"
	case isThunkOf(last.Want, last.Got):
		return "Did you forget to wrap the expression using fun () ->?"
	}
	return ""
}

// Explain returns the parts of two types that differ, and why, or "" if the types say it all.
func Explain(e *env.Env, err *unify.Error) string { return New(e).Explain(err) }

// Explain is the function Explain, with the names that p has given.
func (p *Printer) Explain(err *unify.Error) string {
	var lines []string
	if n := len(err.Trace); n > 1 && err.Reason.Kind != unify.Cyclic {
		first, last := err.Trace[0], err.Trace[n-1]
		if got, want := p.Expanded(last.Got), p.Expanded(last.Want); got != p.Expanded(first.Got) && got != want {
			lines = append(lines, "Type "+got+" is not compatible with type "+want)
		}
	}
	if reason := p.reason(err.Reason); reason != "" {
		lines = append(lines, reason)
	}
	return strings.Join(lines, "\n")
}

func (p *Printer) reason(r unify.Reason) string {
	side, other := "first", "second"
	if r.Side == unify.Second {
		side, other = other, side
	}
	tags := "`" + strings.Join(r.Names, ", `")
	switch r.Kind {
	case unify.Cyclic:
		if r.Type.IsVar() {
			return fmt.Sprintf("The type variable %s occurs inside %s", p.Type(r.Type), p.Type(r.Other))
		}
	case unify.ConstructorEscape:
		return fmt.Sprintf("The type constructor %s would escape its scope", p.typePath(r.Path))
	case unify.ModuleTypeEscape:
		return fmt.Sprintf("The module type %s would escape its scope", p.Path(r.Path))
	case unify.UnivarEscape:
		return fmt.Sprintf("The universal variable %s would escape its scope", p.Type(r.Type))
	case unify.EquationEscape:
		return fmt.Sprintf("This instance of %s is ambiguous:\nit would escape the scope of its equation", p.Type(r.Type))
	case unify.SelfEscape:
		return "Self type cannot escape its class"
	case unify.SelfClosed:
		return "Self type cannot be unified with a closed object type"
	case unify.BadConstraint:
		return "The arguments of a type abbreviation do not satisfy its constraints"
	case unify.MissingMethod:
		return fmt.Sprintf("The %s object type has no method %s", side, r.Names[0])
	case unify.AbstractRow:
		return fmt.Sprintf("The %s object type has an abstract row, it cannot be closed", side)
	case unify.MethodMismatch:
		return fmt.Sprintf("Types for method %s are incompatible", r.Names[0])
	case unify.PrivateMethod:
		return fmt.Sprintf("The public method %s cannot become private", r.Names[0])
	case unify.MissingTags:
		return fmt.Sprintf("The %s variant type does not allow tag(s) %s", side, tags)
	case unify.FixedRow:
		if len(r.Names) == 0 {
			return fmt.Sprintf("The %s variant type is private or universally quantified, it cannot be closed", side)
		}
		return fmt.Sprintf("The %s variant type is private or universally quantified, it may not allow the tag(s) %s", side, tags)
	case unify.OpenRow:
		return fmt.Sprintf("The %s variant type is open and the %s is not", side, other)
	case unify.TagMismatch:
		return fmt.Sprintf("Types for tag %s are incompatible", tags)
	case unify.NoCommonTag:
		return "These two variant types have no intersection"
	case unify.SameHash:
		return fmt.Sprintf("Variant tags %s have the same hash value. Change one of them.", tags)
	case unify.LabelMismatch:
		return labelMismatch(r.Names[0], r.Names[1])
	case unify.TooDeep:
		return "A type abbreviation expands without end"
	}
	return ""
}

func labelMismatch(got, want string) string {
	switch {
	case got == "":
		return "A label " + want + " was expected"
	case want == "":
		return "The first argument is labeled " + got + ", but an unlabeled argument was expected"
	}
	return "Labels " + got + " and " + want + " do not match"
}
