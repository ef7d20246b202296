package exprs

import (
	"slices"
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/coverage"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/unify"
)

// A match is a list of cases over one scrutinee: of a match, a handler, a function or one parameter.
type match struct {
	span  source.Span
	cases []*ast.Case
	// scrutinee may be generic.
	scrutinee *types.Type
	result    expectation
	// mayRaise allows exception patterns.
	mayRaise bool
	// isHandler says that unmatched values pass on, so the cases need not be exhaustive.
	isHandler bool
	// enclosing is the case whose whole body this match is, or nil.
	enclosing *ast.Case
	// body checks what follows the guard of case i. It is nil if that is just the case's body.
	body func(i int, e *env.Env, result expectation, checked *typed.Case)

	// The outcome.
	checked []*typed.Case
	total   bool
	hasGADT bool
}

// A branch is the checked pattern of one case.
type branch struct {
	patternChecker
	typed.Case
	// scrutinee is this branch's own instance of the match's.
	scrutinee *types.Type
	// guardUses lists the variables that the guard reads.
	guardUses []*types.Ident
}

// checkMatch checks all the patterns, and only then the bodies, so that rows are settled by the patterns alone.
func (c *Checker) checkMatch(e *env.Env, m *match) {
	var features patternFeatures
	for _, written := range m.cases {
		features.add(written.Pattern)
	}
	outerLevel, lastStamp := c.ctx.Level, c.ctx.LastStamp()
	hasOwnScope := features.constructors || features.modules
	c.enterIf(hasOwnScope)
	level := c.ctx.Level
	branches, scrutinee := c.checkPatterns(e, m, features, outerLevel)

	result, outer := m.result.typ, c.outer
	inner := outer
	if m.hasGADT {
		result = c.ctx.Duplicate(result)
		inner = &outerValues{lastStamp, map[*types.Value]*types.Type{}}
	}
	overall := c.ctx.Instance(result)
	m.checked = make([]*typed.Case, len(branches))
	for i := range branches {
		b := &branches[i]
		want := m.result.with(result)
		if b.hasGADT {
			// A new copy lets what earlier branches found out reach this one.
			want.typ, c.outer = c.ctx.Duplicate(result), inner
		}
		scope := c.addModules(addValues(b.Env, b.bound), b.bound)
		c.trackPatternVariables(e, b.bound)
		if m.cases[i].Guard != nil {
			watchUses(b.bound)
		}
		m.checked[i] = &typed.Case{Pattern: b.Case.Pattern, Exception: b.Exception}
		c.caseGuard(scope, m.cases[i], m.checked[i])
		if m.cases[i].Guard != nil {
			b.guardUses = usedSoFar(b.bound)
		}
		if m.body != nil {
			m.body(i, scope, want, m.checked[i])
		} else {
			c.caseBody(scope, m.cases[i], want, m.checked[i])
		}
		c.outer = outer
	}
	c.checkCoverage(e, m, branches, scrutinee, features.variants, level)
	if hasOwnScope {
		c.ctx.Leave()
		c.require(e, m.span, overall, expectation{typ: c.ctx.NewVar()})
	}
}

func (c *Checker) caseGuard(e *env.Env, written *ast.Case, checked *typed.Case) {
	if written.Guard == nil {
		return
	}
	if checked.Pattern != nil && checked.Exception != nil {
		diag.Failf(written.Pattern.Loc(), "A case with a guard cannot match both values and exceptions.")
	}
	checked.Guard = c.check(e, written.Guard, c.expectBasic(types.BoolPath, caseGuard))
}

func (c *Checker) caseBody(e *env.Env, written *ast.Case, want expectation, checked *typed.Case) {
	c.lastCase = written
	checked.Body = c.check(e, written.Body, want)
}

// checkPatterns checks the pattern of each case, and returns the generalised type that they all match.
func (c *Checker) checkPatterns(e *env.Env, m *match, features patternFeatures, outerLevel types.Level) ([]branch, *types.Type) {
	// The patterns alone decide which undecided tags they need, so they see a copy without those.
	hidesTags := features.variants && hasUndecidedTag(m.scrutinee)
	given := m.scrutinee
	if features.constructors || hidesTags {
		given = c.ctx.Duplicate(given)
	}
	level := c.ctx.Level
	c.ctx.Enter()
	branches := make([]branch, len(m.cases))
	var variants []*typed.VariantPattern
	for i, written := range m.cases {
		b := &branches[i]
		b.patternChecker = c.newPatternChecker(e, level)
		b.moduleScope = level
		c.ctx.Enter()
		if hidesTags {
			b.scrutinee = c.ctx.PartialInstance(given, false)
		} else {
			b.scrutinee = c.ctx.Instance(given)
		}
		c.leaveStructure(b.scrutinee)
		if i == 0 || m.enclosing == nil {
			b.Case.Pattern = b.pattern(written.Pattern, b.scrutinee, m.mayRaise)
		} else if d := diag.Catch(func() { b.Case.Pattern = b.pattern(written.Pattern, b.scrutinee, m.mayRaise) }); d != nil {
			diag.Fail(d.WithHint(c.capturedCaseHint(m.enclosing, written)))
		}
		for _, exception := range b.exceptions {
			b.Exception = either(*exception.Base(), b.Exception, exception)
		}
		if b.hasGADT {
			m.hasGADT = true
			c.requireInScope(e, written.Pattern.Loc(), outerLevel, b.scrutinee)
		}
		variants = append(variants, b.variants...)
	}
	unifyAll := func(t *types.Type) {
		for i := range branches {
			requirePattern(e, m.cases[i].Pattern.Loc(), branches[i].scrutinee, t)
		}
	}
	common := c.ctx.NewVar()
	unifyAll(common)
	if len(variants) > 0 {
		c.settleCaseVariants(branches, variants)
	}
	for i := range branches {
		branches[i].tieAnnotations()
	}
	if hidesTags {
		unifyAll(c.ctx.Instance(given))
	}
	for i := range branches {
		for _, v := range branches[i].bound {
			_ = unify.EnforceLevel(branches[i].Env, v.Type)
		}
	}
	c.ctx.Leave()
	c.ctx.Generalize(common)
	for i := range branches {
		for _, v := range branches[i].bound {
			c.ctx.Generalize(v.Type)
		}
	}
	return branches, common
}

func (c *Checker) settleCaseVariants(branches []branch, variants []*typed.VariantPattern) {
	var values, exceptions []typed.Pattern
	for i := range branches {
		if pattern := branches[i].Case.Pattern; pattern != nil {
			values = append(values, pattern)
		}
		exceptions = append(exceptions, branches[i].exceptions...)
	}
	if len(exceptions) > 0 {
		coverage.CloseVariants(c.ctx, unify.ExpandForTags, exceptions)
	}
	c.settleVariants(values, variants)
}

// checkCoverage finds whether m is total, and reports missing and unused cases.
func (c *Checker) checkCoverage(e *env.Env, m *match, branches []branch, scrutinee *types.Type, hasVariants bool, level types.Level) {
	if len(m.cases) == 1 && m.cases[0].Guard == nil && !isRefutation(m.cases[0]) && alwaysMatches(m.checked[0].Pattern) {
		m.total = true
		return
	}
	values := coverage.Match{Expand: unify.ExpandForTags, Reporter: c.reporter, Span: m.span, Inhabited: c.inhabitation(e, m.span, level, scrutinee)}
	exceptions := coverage.Match{Expand: unify.ExpandForTags, Reporter: c.reporter, Span: m.span}
	for i, checked := range m.checked {
		entry := coverage.Case{Guarded: m.cases[i].Guard != nil, Refutation: isRefutation(m.cases[i]), GuardUses: branches[i].guardUses}
		if entry.Pattern = checked.Pattern; entry.Pattern != nil {
			values.Cases = append(values.Cases, entry)
		}
		if entry.Pattern = checked.Exception; entry.Pattern != nil {
			exceptions.Cases = append(exceptions.Cases, entry)
		}
	}
	if len(values.Cases) == 0 {
		failNoValueCase(m.span)
	}
	coverage.CheckGuards(values)
	if !m.isHandler {
		m.total = coverage.CheckExhaustive(values)
	}
	checkUnused := func() {
		for i := range branches {
			c.requirePossibleTags(branches[i].variants)
		}
		c.ctx.EnterAt(level)
		coverage.CheckUnused(values)
		if len(exceptions.Cases) > 0 {
			exceptions.Inhabited = c.inhabitation(e, m.span, level, c.ctx.NewConstr(types.ExnPath))
			coverage.CheckUnused(exceptions)
		}
		c.ctx.Leave()
	}
	if hasVariants {
		// Later code may still drop tags from the rows.
		e.Later(checkUnused)
	} else {
		checkUnused()
	}
}

func failNoValueCase(span source.Span) {
	diag.Failf(span, "This match needs a case for the value itself. To handle only exceptions or effects, use try.")
}

func isRefutation(written *ast.Case) bool {
	_, unreachable := written.Body.(*ast.UnreachableExpr)
	return unreachable
}

// alwaysMatches reports whether pattern is plainly irrefutable.
func alwaysMatches(pattern typed.Pattern) bool {
	switch pattern := pattern.(type) {
	case *typed.ConstructPattern:
		if len(pattern.Constructor.All) != 1 {
			return false
		}
	case *typed.AnyPattern, *typed.VarPattern, *typed.AliasPattern, *typed.TuplePattern, *typed.RecordPattern:
	default:
		return false
	}
	all := true
	typed.EachSubpattern(pattern, func(child typed.Pattern) { all = all && alwaysMatches(child) })
	return all
}

func (c *Checker) matchExpr(e *env.Env, x *ast.MatchExpr, want expectation, isLet bool) typed.Expr {
	enclosing := c.lastCase
	if enclosing != nil && (enclosing.Body != ast.Expr(x) || !strings.HasPrefix(c.text(x.Span), "match")) {
		enclosing = nil
	}
	scrutinee := c.inferScheme(e, x.Scrutinee)
	cases, effects := splitEffects(x.Cases)
	if len(cases) == 0 {
		failNoValueCase(x.Span)
	}
	m := match{span: x.Span, cases: cases, scrutinee: typeOf(scrutinee), result: want, mayRaise: !isLet, enclosing: enclosing}
	c.checkMatch(e, &m)
	if !slices.ContainsFunc(cases, func(written *ast.Case) bool { return !discardsValue(written.Pattern) }) {
		c.checkDiscarded(scrutinee, false)
	}
	handlers := c.effectCases(e, x.Span, effects, want)
	return &typed.MatchExpr{
		Node: node(e, x.Span, c.ctx.Instance(want.typ)), Scrutinee: scrutinee, Cases: m.checked, Effects: handlers, Total: m.total,
	}
}

func (c *Checker) try(e *env.Env, x *ast.TryExpr, want expectation) typed.Expr {
	body := c.check(e, x.Body, want)
	cases, effects := splitEffects(x.Cases)
	m := match{span: x.Span, cases: cases, scrutinee: c.ctx.Generic().NewConstr(types.ExnPath), result: want, isHandler: true}
	if len(cases) > 0 {
		c.checkMatch(e, &m)
	}
	return &typed.TryExpr{Node: node(e, x.Span, typeOf(body)), Body: body, Cases: m.checked, Effects: c.effectCases(e, x.Span, effects, want)}
}
