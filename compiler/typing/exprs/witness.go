package exprs

import (
	"slices"

	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/unify"
)

// A witnessSearch looks for a well-typed instance of a pattern that a match does not cover.
// With GADTs and empty types there may be none.
type witnessSearch struct {
	patternChecker
}

// A continuation checks the rest of a witness given one part, and returns the whole or nil.
type continuation func(typed.Pattern) typed.Pattern

// The fuel that expanding a wildcard uses up.
const (
	unfoldCost = 1
	splitCost  = 5
)

// inhabitation returns the function with which coverage checking tests its witnesses.
// They share a budget of their own, as the match at span can be compiled without an answer.
func (c *Checker) inhabitation(e *env.Env, span source.Span, scope types.Level, scrutinee *types.Type) func(typed.Pattern, int) typed.Pattern {
	budget := types.BudgetFor(span)
	return func(witness typed.Pattern, fuel int) typed.Pattern {
		outer := c.ctx.SetBudget(budget)
		defer func() { budget = c.ctx.SetBudget(outer) }()
		s := witnessSearch{c.newPatternChecker(e, scope)}
		s.AllowRecursive = true
		return s.attempt(witness, c.mostGeneral(scrutinee), fuel, func(found typed.Pattern) typed.Pattern { return found })
	}
}

// mostGeneral returns a copy of t in which every variable is new and generic. The program may yet
// instantiate the variables of t in any way, so a witness must be free to.
func (c *Checker) mostGeneral(t *types.Type) *types.Type {
	defer c.undo(c.ctx.Snapshot())
	var seen types.Set
	t.Walk(&seen, func(t *types.Type) bool {
		c.ctx.SetLevel(t, types.GenericLevel)
		return true
	})
	return c.ctx.GenericInstance(t)
}

// attempt is search, but undoes its effects and returns nil on a type error.
func (s *witnessSearch) attempt(pattern typed.Pattern, want *types.Type, fuel int, next continuation) (found typed.Pattern) {
	snapshot, depth, before := s.ctx.Snapshot(), s.ctx.Depth(), s.Pattern
	failure := diag.Catch(func() { found = s.search(pattern, want, fuel, next) })
	s.ctx.LeaveTo(depth)
	s.undo(snapshot)
	s.Pattern = before
	if failure != nil && failure.Code == diag.TooLarge {
		diag.Fail(failure) // which says nothing of whether there is a witness
	}
	return found
}

func (s *witnessSearch) search(pattern typed.Pattern, want *types.Type, fuel int, next continuation) typed.Pattern {
	n := *pattern.Base()
	switch pattern := pattern.(type) {
	case *typed.AnyPattern, *typed.VarPattern:
		return s.expand(pattern, want, fuel, next)
	case *typed.AliasPattern:
		return s.search(pattern.Pattern, want, fuel, next)
	case *typed.OrPattern:
		return s.firstOf([]typed.Pattern{pattern.Left, pattern.Right}, want, fuel, next)
	case *typed.ConstantPattern:
		s.refine(n.Span, s.ctx.NewConstr(constantTypes[pattern.Value.Kind]), s.ctx.Instance(want), true)
	case *typed.TuplePattern:
		return s.searchAll(pattern.Elems, s.components(n.Span, len(pattern.Elems), want, true), fuel, func(elems []typed.Pattern) typed.Pattern {
			return next(&typed.TuplePattern{Node: n, Elems: elems})
		})
	case *typed.ConstructPattern:
		return s.searchAll(pattern.Args, s.argumentTypes(n.Span, pattern.Constructor, want, true), fuel, func(args []typed.Pattern) typed.Pattern {
			return next(&typed.ConstructPattern{Node: n, Constructor: pattern.Constructor, Args: args})
		})
	case *typed.RecordPattern:
		return s.searchRecord(pattern, want, fuel, next)
	case *typed.ArrayPattern:
		wants := slices.Repeat([]*types.Type{s.contents(n.Span, types.ArrayPath, want, true)}, len(pattern.Elems))
		return s.searchAll(pattern.Elems, wants, fuel, func(elems []typed.Pattern) typed.Pattern {
			return next(&typed.ArrayPattern{Node: n, Elems: elems})
		})
	case *typed.LazyPattern:
		// A suspension that never returns inhabits even an empty type, so its wildcards stay whole.
		return s.search(pattern.Pattern, s.contents(n.Span, types.LazyPath, want, true), 0, func(inner typed.Pattern) typed.Pattern {
			return next(&typed.LazyPattern{Node: n, Pattern: inner})
		})
	case *typed.VariantPattern:
		if t := unify.Expand(s.Env, want); t.Kind == types.Variant && !t.Row().Closed && t.Row().Field(pattern.Tag).Kind == types.Absent {
			// The tag stands for those that an open or private row does not list.
			break
		}
		if arg, _ := s.tagType(n.Span, pattern.Tag, pattern.Arg != nil, want, true); arg != nil {
			return s.search(pattern.Arg, arg, fuel, func(inner typed.Pattern) typed.Pattern {
				return next(&typed.VariantPattern{Node: n, Tag: pattern.Tag, Arg: inner})
			})
		}
	}
	return next(pattern)
}

func (s *witnessSearch) searchRecord(pattern *typed.RecordPattern, want *types.Type, fuel int, next continuation) typed.Pattern {
	record := s.ctx.GenericInstance(want)
	inner, wants := make([]typed.Pattern, len(pattern.Fields)), make([]*types.Type, len(pattern.Fields))
	for i, field := range pattern.Fields {
		inner[i], wants[i] = field.Pattern, s.fieldType(pattern.Span, field.Field, record, true)
	}
	return s.searchAll(inner, wants, fuel, func(found []typed.Pattern) typed.Pattern {
		fields := slices.Clone(pattern.Fields)
		for i := range fields {
			fields[i].Pattern = found[i]
		}
		return next(&typed.RecordPattern{Node: pattern.Node, Fields: fields})
	})
}

func (s *witnessSearch) searchAll(patterns []typed.Pattern, wants []*types.Type, fuel int, next func([]typed.Pattern) typed.Pattern) typed.Pattern {
	found := make([]typed.Pattern, len(patterns))
	var from func(int) typed.Pattern
	from = func(i int) typed.Pattern {
		if i == len(patterns) {
			return next(found)
		}
		return s.search(patterns[i], wants[i], fuel, func(part typed.Pattern) typed.Pattern {
			found[i] = part
			return from(i + 1)
		})
	}
	return from(0)
}

func (s *witnessSearch) firstOf(patterns []typed.Pattern, want *types.Type, fuel int, next continuation) typed.Pattern {
	for _, pattern := range patterns {
		if found := s.attempt(pattern, want, fuel, next); found != nil {
			return found
		}
	}
	return nil
}

// expand replaces a wildcard by the forms of its type, if knowing those could show that it matches nothing.
func (s *witnessSearch) expand(wildcard typed.Pattern, want *types.Type, fuel int, next continuation) typed.Pattern {
	if fuel <= 0 {
		return next(wildcard)
	}
	switch forms, informative := s.forms(wildcard, want); {
	case !informative:
		return next(wildcard)
	case len(forms) == 1:
		return s.search(forms[0], want, fuel-unfoldCost, next)
	default:
		return s.firstOf(forms, want, fuel-splitCost, next)
	}
}

func (s *witnessSearch) forms(wildcard typed.Pattern, t *types.Type) (forms []typed.Pattern, informative bool) {
	n := node(s.Env, wildcard.Base().Span, t)
	wildcards := func(count int) []typed.Pattern { return slices.Repeat([]typed.Pattern{wildcard}, count) }
	_, path, decl, _ := unify.ConcreteDecl(s.Env, t)
	switch {
	case decl == nil:
		if t = unify.Expand(s.Env, t); t.Kind == types.Tuple {
			return []typed.Pattern{&typed.TuplePattern{Node: n, Elems: wildcards(len(t.Args))}}, true
		}
	case decl.Kind == types.RecordType:
		record := &typed.RecordPattern{Node: n}
		for _, field := range s.Env.FieldsOf(path) {
			record.Fields = append(record.Fields, typed.FieldPattern{Field: field, Pattern: wildcard})
		}
		return []typed.Pattern{record}, true
	case decl.Kind == types.VariantType:
		constructors := s.Env.ConstructorsOf(path)
		if len(constructors) > 1 && slices.ContainsFunc(constructors, func(c *types.Constructor) bool { return !c.Generalized }) {
			return nil, false
		}
		for _, constructor := range constructors {
			forms = append(forms, &typed.ConstructPattern{Node: n, Constructor: constructor, Args: wildcards(constructor.Arity())})
		}
		return forms, true
	}
	return nil, false
}
