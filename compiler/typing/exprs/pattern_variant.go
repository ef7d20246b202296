package exprs

import (
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/coverage"
	"caravan/compiler/typing/unify"
)

func (p *patternChecker) variant(x *ast.VariantPattern, want *types.Type) typed.Pattern {
	argType, t := p.tagType(x.Span, x.Tag, x.Arg != nil, want, false)
	result := &typed.VariantPattern{Tag: x.Tag}
	if x.Arg != nil {
		result.Arg = p.value(x.Arg, argType)
	}
	result.Node = node(p.Env, x.Span, t)
	p.variants = append(p.variants, result)
	return result
}

// tagType requires that want may have tag. It returns the tag's argument, or nil, and the pattern's type.
func (p *patternChecker) tagType(span source.Span, tag string, hasArg bool, want *types.Type, withEquations bool) (arg, t *types.Type) {
	if arg, declared := unify.DeclaredTag(p.Env, want, tag); declared && hasArg == (arg != nil) {
		return arg, p.ctx.Instance(want)
	}
	generic := p.ctx.Generic()
	var conjuncts []*types.Type
	if hasArg {
		arg = generic.NewVar()
		conjuncts = []*types.Type{arg}
	}
	row := &types.Row{Cases: []types.Case{{Tag: tag, Field: types.EitherField(!hasArg, conjuncts, true)}}, More: generic.NewVar()}
	want = p.ctx.GenericInstance(want)
	p.refine(span, generic.NewVariant(row), want, withEquations)
	return arg, p.ctx.Instance(want)
}

// variantsOfType checks #t, which stands for all the tags of t.
func (p *patternChecker) variantsOfType(x *ast.TypePattern, want *types.Type) typed.Pattern {
	path, decl := p.scope().LookupType(x.Name)
	name := &types.Abbreviation{Path: path, Args: p.ctx.NewVars(decl.Arity())}
	var present []types.Case
	if t := unify.Expand(p.Env, p.ctx.NewConstr(path, name.Args...)); t.Kind == types.Variant && t.Row().IsStatic() {
		present = slices.DeleteFunc(slices.Clone(t.Row().Cases), func(c types.Case) bool { return c.Field.Repr().Kind != types.Present })
	}
	if len(present) == 0 {
		diag.Failf(x.Name.Span, "A # pattern needs a polymorphic variant type, and %s is not one", x.Name)
	}
	n := node(p.Env, x.Span, p.requireTags(x.Span, present, name, p.ctx.Instance(want)))
	var result typed.Pattern
	for _, c := range present {
		tag := &typed.VariantPattern{Node: n, Tag: c.Tag}
		if arg := c.Field.Repr().Arg; arg != nil {
			tag.Arg = &typed.AnyPattern{Node: node(p.Env, x.Span, arg)}
		}
		p.variants = append(p.variants, tag)
		result = either(n, result, tag)
	}
	if p.written != nil {
		p.written[result] = writtenForm{row: &types.Row{Cases: present, Name: name}}
	}
	return result
}

// requireTags requires that want may have the tags that name stands for, and returns the pattern's type.
func (p *patternChecker) requireTags(span source.Span, present []types.Case, name *types.Abbreviation, want *types.Type) *types.Type {
	isDeclared := func(c types.Case) bool {
		own := c.Field.Repr().Arg
		arg, declared := unify.DeclaredTag(p.Env, want, c.Tag)
		return declared && (arg == nil) == (own == nil) && (arg == nil || unify.Unify(p.Env, own, arg) == nil)
	}
	if all(present, isDeclared) {
		return want
	}
	row := &types.Row{Cases: make([]types.Case, len(present)), More: p.ctx.NewVar(), Name: name}
	for i, c := range present {
		var conjuncts []*types.Type
		if arg := c.Field.Repr().Arg; arg != nil {
			conjuncts = []*types.Type{arg}
		}
		row.Cases[i] = types.Case{Tag: c.Tag, Field: types.EitherField(conjuncts == nil, conjuncts, true)}
	}
	t := p.ctx.NewVariant(row)
	requirePattern(p.Env, span, t, want)
	return t
}

// settleVariants decides the rows of the variant patterns among patterns. A row that no wildcard
// matches is closed, and each tag matched in one that stays open becomes present.
func (c *Checker) settleVariants(patterns []typed.Pattern, variants []*typed.VariantPattern) {
	if len(variants) == 0 {
		return
	}
	coverage.CloseVariants(c.ctx, unify.ExpandForTags, patterns)
	for _, pattern := range variants {
		row := unify.ExpandForTags(pattern.Env, pattern.Type).Row()
		field := row.Field(pattern.Tag)
		switch {
		case field.Kind != types.Either:
		case !row.Closed && field.Constant && len(field.Conjuncts) == 0:
			c.ctx.LinkField(field, types.PresentField(nil))
		case !row.Closed && !field.Constant && len(field.Conjuncts) > 0:
			c.ctx.LinkField(field, types.PresentField(field.Conjuncts[0]))
			arg := pattern.Arg.Base()
			for _, conjunct := range field.Conjuncts {
				requirePattern(arg.Env, arg.Span, arg.Type, conjunct)
			}
		case field.Matched && row.Fixedness() == types.NotFixed:
			c.ctx.LinkField(field, types.EitherField(field.Constant, nil, false))
		}
	}
}

// requirePossibleTags fails on a pattern whose tag was dropped from its row after it was checked.
func (c *Checker) requirePossibleTags(variants []*typed.VariantPattern) {
	for _, pattern := range variants {
		row := unify.ExpandForTags(pattern.Env, pattern.Type).Row()
		if row.Field(pattern.Tag).Kind != types.Absent || row.Fixedness() == types.NotFixed && !row.IsStatic() {
			continue
		}
		var conjuncts []*types.Type
		if pattern.Arg != nil {
			conjuncts = []*types.Type{c.ctx.Duplicate(pattern.Arg.Base().Type)}
		}
		cases := []types.Case{{Tag: pattern.Tag, Field: types.EitherField(pattern.Arg == nil, conjuncts, true)}}
		requirePattern(pattern.Env, pattern.Span, c.ctx.NewVariant(&types.Row{Cases: cases, More: c.ctx.NewVar()}), c.ctx.Duplicate(pattern.Type))
	}
}

// hasUndecidedTag reports whether t contains a variant with a tag that may yet be dropped.
func hasUndecidedTag(t *types.Type) bool {
	found := false
	var seen types.Set
	t.Walk(&seen, func(t *types.Type) bool {
		if t.Kind == types.Variant && t.Row().Fixedness() == types.NotFixed {
			found = found || slices.ContainsFunc(t.Row().Cases, func(c types.Case) bool { return c.Field.Repr().Kind == types.Either })
		}
		return !found
	})
	return found
}
