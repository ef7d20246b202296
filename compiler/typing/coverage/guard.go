package coverage

import (
	"slices"
	"strconv"

	"caravan/compiler/diag"
	"caravan/compiler/typed"
	"caravan/compiler/types"
)

// maxReadings bounds the combinations of alternatives that are compared in one case.
const maxReadings = 64

// A reading is a pattern with one alternative chosen in each or-pattern that binds a variable.
type reading struct {
	pattern *pattern
	// place says which part of the value the variable is bound to.
	place string
}

// CheckGuards warns of a guard that reads a variable which two alternatives bind to different parts
// of one value. Only the first binding is tried, which is seldom what was meant.
func CheckGuards(m Match) {
	if !m.Reporter.Enabled(diag.AmbiguousVarInPatternGuard) {
		return
	}
	c := newConverter(m.Expand)
	for i, source := range m.Cases {
		for _, variable := range source.GuardUses {
			if c.isAmbiguous(variable, source.Pattern, m.Cases[:i]) {
				m.Reporter.Warnf(diag.AmbiguousVarInPatternGuard, source.Pattern.Base().Span,
					"the guard reads %s, which the alternatives of this pattern can bind to different parts of one value.\n"+
						"Only the first alternative that matches is tried.", variable.Name)
				break
			}
		}
	}
}

func (c *converter) isAmbiguous(variable *types.Ident, source typed.Pattern, earlier []Case) bool {
	readings := c.readings(variable, source)
	for i, first := range readings {
		for _, second := range readings[i+1:] {
			if first.place == second.place || !overlaps(first.pattern, second.pattern) {
				continue
			}
			var rows []row
			for _, before := range earlier {
				if !before.Guarded {
					rows = append(rows, c.row(before.Pattern))
				}
			}
			if s := (search{effort: effortFor(len(rows), source.Base().Span)}); s.run(rows, cons(intersect(first.pattern, second.pattern), nil)) {
				return true
			}
		}
	}
	return false
}

func (c *converter) readings(variable *types.Ident, source typed.Pattern) []reading {
	switch source := source.(type) {
	case *typed.VarPattern:
		if source.Ident == variable {
			return []reading{{wildcard, "."}}
		}
	case *typed.AliasPattern:
		if source.Ident == variable {
			return []reading{{c.convert(source), "."}}
		}
		return c.readings(variable, source.Pattern)
	case *typed.OrPattern:
		left := c.readings(variable, source.Left)
		if len(left) == 0 || len(left) >= maxReadings {
			return left
		}
		return append(left, c.readings(variable, source.Right)...)
	}
	var found []reading
	position := 0
	typed.EachSubpattern(source, func(child typed.Pattern) {
		index := position
		if record, ok := source.(*typed.RecordPattern); ok {
			index = record.Fields[position].Field.Index
		}
		for _, inner := range c.readings(variable, child) {
			whole := c.convert(source)
			whole.args[index] = inner.pattern
			found = append(found, reading{whole, strconv.Itoa(index) + "/" + inner.place})
		}
		position++
	})
	return found
}

// intersect returns the pattern of the values that match both p and q, which must overlap.
func intersect(p, q *pattern) *pattern {
	switch {
	case p.kind == anyKind:
		return q
	case q.kind == anyKind:
		return p
	case p.kind == orKind:
		var common []*pattern
		for _, alternative := range p.args {
			if overlaps(alternative, q) {
				common = append(common, intersect(alternative, q))
			}
		}
		return anyOf(common)
	case q.kind == orKind:
		return intersect(q, p)
	}
	common := *p
	common.args = slices.Clone(p.args)
	for i := range common.args {
		common.args[i] = intersect(p.args[i], q.args[i])
	}
	return &common
}
