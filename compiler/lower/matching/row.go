package matching

import (
	"slices"

	"caravan/compiler/lower/prims"
	"caravan/compiler/lower/repr"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/layout"
)

// row is what remains to be done for one alternative of a clause. Rows and their lists are immutable.
type row struct {
	tests  *test
	bound  *binding
	clause *Clause
}

// test requires a part to match the top of a pattern, or of any alternative of an or-pattern.
type test struct {
	at      *part
	pattern typed.Pattern
	family  family
	next    *test
	total   int // caches weight
}

type binding struct {
	ident   *types.Ident
	pattern *typed.Node
	at      *part
	next    *binding
}

// final reports whether r is sure to match.
func (r *row) final() bool { return r.tests == nil && r.clause.Guard == nil }

// weight estimates the code that a copy of t and of the tests after it costs.
func (t *test) weight() int {
	if t == nil {
		return 0
	}
	if t.total == 0 {
		t.total = countTests(t.pattern) + t.next.weight()
	}
	return t.total
}

func countTests(pattern typed.Pattern) int {
	count := 0
	switch pattern.(type) {
	case *typed.AnyPattern, *typed.VarPattern:
		return 0
	case *typed.AliasPattern, *typed.TuplePattern, *typed.RecordPattern, *typed.OrPattern:
	default:
		count = 1
	}
	typed.EachSubpattern(pattern, func(child typed.Pattern) { count += countTests(child) })
	return count
}

// startRows appends the rows that match a clause against at.
func (m *matcher) startRows(rows []*row, clause *Clause, at *part) []*row {
	d := draft{row: row{clause: clause}}
	d.require(clause.Pattern, at)
	return m.finish(rows, d)
}

// draft is a row that is being built from right to left.
type draft struct {
	row
	hasAlternatives bool
}

// require puts first in the row the tests that match pattern against at, and notes what it binds.
func (d *draft) require(pattern typed.Pattern, at *part) {
	switch p := pattern.(type) {
	case *typed.AnyPattern:
		return
	case *typed.VarPattern:
		d.bound = &binding{p.Ident, &p.Node, at, d.bound}
		return
	case *typed.AliasPattern:
		d.require(p.Pattern, at)
		d.bound = &binding{p.Ident, &p.Node, at, d.bound}
		return
	}
	family := familyOf(pattern)
	if family == products {
		d.requireArguments(pattern, at)
		return
	}
	d.tests = &test{at: at, pattern: pattern, family: family, next: d.tests}
	d.hasAlternatives = d.hasAlternatives || family == alternatives
}

// requireArguments is require for what is inside a pattern whose top matches.
func (d *draft) requireArguments(pattern typed.Pattern, at *part) {
	switch p := pattern.(type) {
	case *typed.TuplePattern:
		d.requireEach(p.Elems, at, access{})
	case *typed.ArrayPattern:
		d.requireEach(p.Elems, at, access{by: byElement, mutable: true, elements: prims.ElementsOf(repr.Of(&p.Node))})
	case *typed.LazyPattern:
		d.require(p.Pattern, at.child(access{by: byForcing}))
	case *typed.VariantPattern:
		if p.Arg != nil {
			d.require(p.Arg, at.child(access{index: 1}))
		}
	case *typed.ConstructPattern:
		switch c := p.Constructor; {
		case c.Inline != nil || c.Kind == types.UnboxedTag:
			d.require(p.Args[0], at)
		case c.Kind == types.ExtensionTag:
			d.requireEach(p.Args, at, access{index: 1})
		default:
			d.requireEach(p.Args, at, access{})
		}
	case *typed.RecordPattern:
		for _, field := range slices.Backward(p.Fields) {
			d.require(field.Pattern, fieldOf(at, field.Field))
		}
	}
}

func (d *draft) requireEach(patterns []typed.Pattern, at *part, first access) {
	for i, pattern := range slices.Backward(patterns) {
		if _, ignored := pattern.(*typed.AnyPattern); !ignored {
			way := first
			way.index += i
			d.require(pattern, at.child(way))
		}
	}
}

func fieldOf(record *part, field *types.RecordField) *part {
	way := access{index: layout.FieldIndex(field), mutable: field.Mutable}
	switch field.Layout.Kind {
	case types.UnboxedRecord:
		return record
	case types.FloatRecord:
		way.by = byFloatField
	}
	return record.child(way)
}

// replace returns r with what fill requires in the place of one of its tests.
func (r *row) replace(old *test, fill func(*draft)) draft {
	d := draft{row: row{tests: old.next, bound: r.bound, clause: r.clause}}
	fill(&d)
	link, tail := &d.tests, d.tests
	for t := r.tests; t != old; t = t.next {
		*link = &test{at: t.at, pattern: t.pattern, family: t.family, next: tail}
		link = &(*link).next
	}
	return d
}

// finish appends d, as one row for each alternative of its or-patterns as far as the budget allows.
// A guarded row stays whole, because its guard must not run again for a second alternative.
func (m *matcher) finish(rows []*row, d draft) []*row {
	r := &row{d.tests, d.bound, d.clause}
	if !d.hasAlternatives || r.clause.Guard != nil {
		return append(rows, r)
	}
	or := r.tests
	for or != nil && or.family != alternatives {
		or = or.next
	}
	if or == nil {
		return append(rows, r)
	}
	choices := flatten(or.pattern)
	if alone := r.tests == or && or.next == nil; !alone && !m.afford((len(choices)-1)*(r.tests.weight()-countTests(or.pattern))) {
		return append(rows, r)
	}
	for _, choice := range choices {
		alternative := r.replace(or, func(d *draft) { d.require(choice, or.at) })
		alternative.hasAlternatives = true
		rows = m.finish(rows, alternative)
	}
	return rows
}

func (m *matcher) afford(cost int) bool {
	if cost > m.budget {
		return false
	}
	m.budget -= cost
	return true
}

// flatten returns the alternatives of a pattern, in order.
func flatten(pattern typed.Pattern) []typed.Pattern {
	var choices []typed.Pattern
	eachAlternative(pattern, func(choice typed.Pattern) { choices = append(choices, choice) })
	return choices
}

func eachAlternative(pattern typed.Pattern, visit func(typed.Pattern)) {
	if or, ok := pattern.(*typed.OrPattern); ok {
		eachAlternative(or.Left, visit)
		eachAlternative(or.Right, visit)
	} else {
		visit(pattern)
	}
}
