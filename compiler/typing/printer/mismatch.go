package printer

import (
	"cmp"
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
	return diag.Errorf(span, "%s", text).WithHint(cmp.Or(formatHint(err), unitHint(e, err)))
}

func introduce(text, typ string) string {
	if len(text)+len(typ) < lineWidth {
		return text + " " + typ
	}
	return text + "\n  " + typ
}

// formatHint recognises a format literal that is followed by the wrong number of arguments.
func formatHint(err *unify.Error) string {
	whole, last := err.Trace[0].Got.Repr(), err.Trace[len(err.Trace)-1]
	if whole.Kind == types.Constr && whole.Path.Name == "fmt" && whole.Path.Head().Kind == types.GlobalIdent &&
		(last.Got.Repr().Kind == types.Arrow) != (last.Want.Repr().Kind == types.Arrow) {
		return "The number of arguments does not fit the conversions in this format."
	}
	return ""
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
		return "This is a function. Apply it to () to get its result."
	case isThunkOf(last.Want, last.Got):
		return "A function is needed. Put fun () -> in front to make one."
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
			lines = append(lines, "They differ where one has "+got+" and the other "+want)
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
			return fmt.Sprintf("%s would have to equal %s, which contains it", p.Type(r.Type), p.Type(r.Other))
		}
	case unify.ConstructorEscape:
		if name := p.typePath(r.Path); strings.HasPrefix(name, "$") {
			return fmt.Sprintf("%s is an existential type, which a constructor hides. It cannot leave the case that matches that constructor", name)
		}
		return fmt.Sprintf("The type %s would be used outside the scope that defines it", p.typePath(r.Path))
	case unify.ModuleTypeEscape:
		return fmt.Sprintf("The module type %s would be used outside the scope that defines it", p.Path(r.Path))
	case unify.UnivarEscape:
		return fmt.Sprintf("The variable %s would be used outside the type that quantifies it", p.Type(r.Type))
	case unify.EquationEscape:
		return fmt.Sprintf("This type is %s only by a GADT equation, which does not hold outside the case.\nAn annotation can say which type is meant there", p.Type(r.Type))
	case unify.SelfEscape:
		return "The type of self would be used outside its class"
	case unify.SelfClosed:
		return "The type of self must stay open, as subclasses may add methods"
	case unify.BadConstraint:
		return "The arguments of a type abbreviation do not satisfy its constraints"
	case unify.MissingMethod:
		return fmt.Sprintf("The %s type lacks the method %s", side, r.Names[0])
	case unify.AbstractRow:
		return fmt.Sprintf("The %s type may have further methods, which are not known here", side)
	case unify.MethodMismatch:
		return fmt.Sprintf("They disagree on the method %s", r.Names[0])
	case unify.PrivateMethod:
		return fmt.Sprintf("The method %s is public, but is required to be private", r.Names[0])
	case unify.MissingTags:
		return fmt.Sprintf("The %s type has no room for %s", side, tags)
	case unify.FixedRow:
		if len(r.Names) == 0 {
			return fmt.Sprintf("The %s type is private or quantified, so it may have further tags", side)
		}
		return fmt.Sprintf("The %s type is private or quantified, so it is not known to allow %s", side, tags)
	case unify.OpenRow:
		return fmt.Sprintf("The %s type allows further tags, unlike the %s", side, other)
	case unify.TagMismatch:
		return fmt.Sprintf("They disagree on the argument of %s", tags)
	case unify.NoCommonTag:
		return "No tag is allowed by both"
	case unify.SameHash:
		return fmt.Sprintf("The tags %s would be the same number at run time, so one type cannot have both", tags)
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
		return "The parameter should be labelled " + want
	case want == "":
		return "The parameter " + got + " should have no label"
	}
	return "The parameter " + got + " should be labelled " + want
}
