// Package coverage checks that a match handles every value and that each of its cases can be reached.
//
// Cases are rows of a matrix that is split, column by column, on the constructors that appear, after
// Maranget's "Warnings for pattern matching" (2007). The matrix knows nothing of GADT equations: a
// value that it finds unhandled counts only if the type checker can give it a type.
package coverage

import (
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// Case is one case of a match.
type Case struct {
	Pattern    typed.Pattern
	Guarded    bool
	Refutation bool // its body is "."
	// GuardUses lists the variables of Pattern that the guard reads.
	GuardUses []*types.Ident
}

// Expander returns a type with the abbreviations at its root expanded.
type Expander func(*env.Env, *types.Type) *types.Type

// Match is a list of cases over one scrutinee.
type Match struct {
	Reporter *diag.Reporter
	Span     source.Span
	Cases    []Case
	// Expand finds the rows of polymorphic variant patterns.
	Expand Expander
	// Inhabited types a pattern, which has no alternatives and no node types, against the scrutinee.
	// It may replace wildcards by constructors up to explode deep. It returns the refined pattern,
	// or nil if no value has that shape. If Inhabited is nil, every shape has values.
	Inhabited func(witness typed.Pattern, explode int) typed.Pattern

	effort *effort
}

// explodeDepth is how far wildcards are split when looking for a reason that a pattern is empty.
const explodeDepth = 5

// CheckExhaustive reports whether the unguarded cases handle every value, and warns if they do not
// or if they would go on doing so after a type gained a constructor.
func CheckExhaustive(m Match) (total bool) {
	if len(m.Cases) == 1 && !m.Cases[0].Guarded && isIrrefutable(m.Cases[0].Pattern) {
		return true
	}
	c := newConverter(m.Expand)
	var rows, guarded []row
	for _, source := range m.Cases {
		if r := c.row(source.Pattern); source.Guarded {
			guarded = append(guarded, r)
		} else {
			rows = append(rows, r)
		}
	}
	if len(rows) == 0 {
		if len(guarded) > 0 {
			m.Reporter.Warnf(diag.PartialMatch, m.Span, "%s\nEvery case has a guard, and all the guards could fail.", notExhaustive)
		}
		return false
	}
	explode := 0
	if len(m.Cases) == 1 {
		explode = explodeDepth
	}
	var missing *pattern
	if m.effort = effortFor(len(rows), m.Span); !m.effort.suffices(func() { missing = m.unhandled(rows, wildcard, explode) }) {
		m.Reporter.Warnf(diag.PartialMatch, m.Span, "this match is too large to check, so it may not be exhaustive. A last case for _ settles that.")
		return false
	}
	if missing == nil {
		m.effort.suffices(func() { m.checkFragile(rows, c.variantTypes) })
		return true
	}
	if m.Reporter.Enabled(diag.PartialMatch) {
		m.Reporter.Warnf(diag.PartialMatch, m.Span, "%s", describeMissing(missing, guarded))
	}
	return false
}

const notExhaustive = "this match is not exhaustive."

func describeMissing(missing *pattern, guarded []row) string {
	text := notExhaustive + "\nNo case handles, for example: " + missing.String()
	for _, r := range guarded {
		if overlaps(r.cells.pattern, missing) {
			text += "\nA case with a guard does not count, as the guard could fail."
			break
		}
	}
	if missing.contains(func(p *pattern) bool { return p == otherExtension }) {
		text += "\nThe type is extensible: *extension* stands for a constructor added elsewhere,\n" +
			"which only a case for _ can handle."
	}
	return text
}

// isIrrefutable is the quick answer for most lets and parameters.
func isIrrefutable(p typed.Pattern) bool {
	switch p.(type) {
	case *typed.AnyPattern, *typed.VarPattern:
		return true
	case *typed.TuplePattern, *typed.RecordPattern, *typed.AliasPattern:
		all := true
		typed.EachSubpattern(p, func(child typed.Pattern) { all = all && isIrrefutable(child) })
		return all
	}
	return false
}

func (m Match) checkFragile(rows []row, variantTypes []*types.Path) {
	if !m.Reporter.Enabled(diag.FragileMatch) {
		return
	}
	for _, path := range variantTypes {
		if s := (search{effort: m.effort, extended: path}); !s.run(rows, cons(wildcard, nil)) {
			m.Reporter.Warnf(diag.FragileMatch, m.Span,
				"if the type %s gains a constructor, a wildcard in this match will take it without a warning.", env.SourceName(path))
		}
	}
}

// unhandled returns an example of a value that matches query and none of rows, or nil.
func (m Match) unhandled(rows []row, query *pattern, explode int) (example *pattern) {
	if s := (search{effort: m.effort}); !s.run(rows, cons(query, nil)) {
		return nil
	}
	s := search{effort: m.effort, accept: func(witness *pattern) bool {
		example = m.inhabitant(witness, explode)
		return example != nil
	}}
	s.run(rows, cons(query, nil))
	return example
}

// inhabitant returns witness, or a part of it, that has values. It returns nil if there is none.
func (m Match) inhabitant(witness *pattern, explode int) *pattern {
	generalised := witness.contains((*pattern).isGeneralised)
	if m.Inhabited == nil || !generalised && explode == 0 {
		return witness
	}
	for candidate := range witness.instances(m.Span) {
		refined := m.Inhabited(candidate, explode)
		switch {
		case refined == nil:
		case generalised:
			return newConverter(nil).convert(refined)
		default:
			return witness
		}
	}
	return nil
}
