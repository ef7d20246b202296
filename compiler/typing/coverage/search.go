package coverage

import (
	"slices"
	"strings"

	"caravan/compiler/typed"
	"caravan/compiler/types"
)

// A search looks for values that match a query and no row.
type search struct {
	effort *effort
	// accept is offered each such value until it takes one. If it is nil, the search only finds out whether there is any.
	accept func(witness *pattern) bool
	// extended is a type that is assumed to have one more constructor.
	extended *types.Path
	// closing assumes that polymorphic variants will be closed.
	closing bool

	// steps describes the value so far, in prefix order.
	steps []step
}

// A step is a finished pattern, or a head whose arguments are the steps that follow.
type step struct {
	pattern  *pattern
	finished bool
}

// run reports whether it found a value.
func (s *search) run(rows []row, query *cell) bool {
	if slices.ContainsFunc(rows, row.handlesAll) {
		return false
	}
	if len(rows) == 0 || query == nil {
		return s.offer(query)
	}
	q := query.pattern
	if q.kind == orKind {
		return slices.ContainsFunc(q.args, func(alternative *pattern) bool { return s.run(rows, cons(alternative, query.next)) })
	}
	if first := rows[0].cells; len(rows) == 1 && q.kind == anyKind && first.pattern.kind == orKind && first.next != nil && first.next.refutable {
		return s.runSingleRow(rows[0], query)
	}
	c := s.effort.split(rows)
	switch {
	case !c.isCoherent():
		return false
	case q.kind == anyKind:
		return s.runWildcard(c, query.next)
	}
	g := c.find(q.head)
	if g == nil {
		g = &group{first: q}
	}
	return s.after(step{q, false}, c.specialise(g, false), prepend(q.args, query.next))
}

// runSingleRow tries the first column and the others separately, where splitting would multiply their alternatives.
func (s *search) runSingleRow(r row, query *cell) bool {
	rest, first := r, r
	rest.cells = r.cells.next
	if s.after(step{r.cells.pattern, true}, []row{rest}, query.next) {
		return true
	}
	s.effort.spend(int(query.length) / cellsPerRow)
	first.cells = cons(r.cells.pattern, wildcardsLike(query.next))
	return s.run([]row{first}, query)
}

func (s *search) runWildcard(c *column, rest *cell) bool {
	complete := c.isComplete(s.closing) && !s.isExtended(c.groups[0].first)
	if !complete {
		// Every other branch has these rows too, so if they leave no gap then nothing does.
		if len(c.groups) == 0 || s.accept == nil {
			return s.after(step{wildcard, true}, c.others(), rest)
		}
		if probe := (search{effort: s.effort}); !probe.run(c.others(), rest) {
			return false
		}
	}
	for _, g := range c.possibleGroups() {
		if s.after(step{g.first, false}, c.specialise(&g, false), prependWildcards(g.first.arity, rest)) {
			return true
		}
	}
	if !complete {
		for missing := range c.missing {
			if s.after(step{missing, true}, c.others(), rest) {
				return true
			}
		}
	}
	return false
}

func (s *search) isExtended(p *pattern) bool {
	return s.extended != nil && p.owner != nil && s.extended.Same(p.owner)
}

func (s *search) after(next step, rows []row, query *cell) bool {
	if s.accept == nil {
		return s.run(rows, query)
	}
	s.steps = append(s.steps, next)
	found := s.run(rows, query)
	s.steps = s.steps[:len(s.steps)-1]
	return found
}

// offer assembles the steps, and the rest of the query, into a witness.
func (s *search) offer(query *cell) bool {
	if s.accept == nil {
		return true
	}
	steps := s.steps
	var assemble func() *pattern
	assemble = func() *pattern {
		if len(steps) == 0 {
			p := query.pattern
			query = query.next
			return p
		}
		next := steps[0]
		if steps = steps[1:]; next.finished {
			return next.pattern
		}
		args := make([]*pattern, next.pattern.arity)
		for i := range args {
			args[i] = assemble()
		}
		return next.pattern.withArgs(args)
	}
	return s.accept(assemble())
}

// These stand for values that no pattern can name. They are never written.
var (
	otherExtension = &pattern{head: head{kind: constructorKind, number: -1}, constructor: &types.Constructor{Name: "*extension*"}}
	otherTag       = variantPattern("AnyOtherTag", nil)
)

// missing yields patterns that together cover the values whose head is in no group of an incomplete column.
// The constructors of a large type come a few at a time, as the first are usually enough.
func (c *column) missing(yield func(*pattern) bool) {
	const maxAlternatives = shownAlternatives + 1
	first := c.groups[0].first
	if first.kind != constructorKind {
		yield(c.missingValue())
		return
	}
	if len(c.groups) >= len(first.constructor.All) {
		yield(otherExtension)
		return
	}
	var alternatives []*pattern
	for _, constructor := range first.constructor.All {
		if p := constructorPattern(constructor, wildcards(constructor.Arity())); c.find(p.head) == nil {
			alternatives = append(alternatives, p)
		}
		if len(alternatives) == maxAlternatives {
			if !yield(anyOf(alternatives)) {
				return
			}
			alternatives = nil
		}
	}
	if alternatives != nil {
		yield(anyOf(alternatives))
	}
}

// missingValue is missing for a column of tags, arrays or constants.
func (c *column) missingValue() *pattern {
	first := c.groups[0].first
	if first.kind != variantKind {
		for n := 0; ; n++ {
			if p := nthExample(first, n); c.find(p.head) == nil {
				return p
			}
		}
	}
	if first.variantType != nil {
		if alternatives := c.missingTags(first.variantType.Row(), false); alternatives != nil {
			return anyOf(alternatives)
		}
	}
	return otherTag
}

const readableChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// nthExample enumerates the arrays or constants of model's type, simplest first.
func nthExample(model *pattern, n int) *pattern {
	if model.kind == arrayKind {
		return productPattern(arrayKind, wildcards(n))
	}
	value := typed.Constant{Kind: model.constant.Kind}
	switch value.Kind {
	case typed.StringConstant:
		value.String = strings.Repeat("*", n)
	case typed.FloatConstant:
		value.Float = float64(n)
	case typed.CharConstant:
		if n < len(readableChars) {
			value.Int = int64(readableChars[n])
		} else {
			value.Int = int64(byte(n - len(readableChars) + ' '))
		}
	default:
		value.Int = int64(n)
	}
	return constantPattern(value)
}
