package exprs

import (
	"slices"

	"caravan/compiler/diag"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// mayGoUnused reports whether the name of v says that it need not be used.
func (v *Variable) mayGoUnused() bool { return v.IsModule || v.Ident.Name[0] == '_' }

func (v *Variable) isUsed() bool { return !v.IsModule && v.value.Usage.Uses != 0 }

func (c *Checker) warnUnused(v *Variable, warning diag.Warning) {
	defer c.reporter.Restore(c.reporter.Enter(v.Attrs))
	noun := "variable"
	switch warning {
	case diag.UnusedValueDeclaration:
		noun = "value"
	case diag.UnusedForIndex:
		noun = "for index"
	}
	c.reporter.Warnf(warning, v.Span, "the %s %s is never used.", noun, v.Ident.Name)
}

// trackVariable gives warning if v, which is in an environment, is never used.
func (c *Checker) trackVariable(e *env.Env, v *Variable, warning diag.Warning) {
	if v.mayGoUnused() || !c.reporter.Enabled(warning) {
		return
	}
	v.value.Usage = &types.Usage{}
	e.Later(func() {
		if !v.isUsed() {
			c.warnUnused(v, warning)
		}
	})
}

// trackPatternVariables watches the variables of a case or a parameter.
func (c *Checker) trackPatternVariables(e *env.Env, variables []Variable) {
	for i := range variables {
		if v := &variables[i]; v.IsAlias {
			c.trackVariable(e, v, diag.UnusedVar)
		} else {
			c.trackVariable(e, v, diag.UnusedVarStrict)
		}
	}
}

// watchUses makes sure that uses of variables are recorded.
func watchUses(variables []Variable) {
	for _, v := range variables {
		if !v.IsModule && v.value.Usage == nil {
			v.value.Usage = &types.Usage{}
		}
	}
}

// usedSoFar returns those of the watched variables that have been used.
func usedSoFar(variables []Variable) (used []*types.Ident) {
	for _, v := range variables {
		if v.isUsed() {
			used = append(used, v.Ident)
		}
	}
	return used
}

// groupUses watches the variables of a let. A use inside a recursive group counts only once the
// binding that contains it is used itself.
type groupUses struct {
	checker *Checker
	group   *group
	// current is the binding whose value is being checked, or -1.
	current int
	// deferred holds for each binding the variables of the group that its value uses.
	deferred    [][]*types.Usage
	isRecursive bool
}

func (c *Checker) trackGroup(e *env.Env, g *group) *groupUses {
	uses := &groupUses{checker: c, group: g, current: -1}
	if g.rec {
		uses.deferred = make([][]*types.Usage, len(g.bindings))
	}
	for i, b := range g.bindings {
		for _, v := range b.variables {
			if !v.IsModule {
				v.value.Usage = &types.Usage{}
				if g.rec {
					uses.intercept(v.value.Usage, i)
				}
			}
		}
		saved := c.reporter.Enter(g.written[i].Attrs)
		if g.topLevel && c.reporter.Enabled(diag.UnusedValueDeclaration) ||
			!g.topLevel && (c.reporter.Enabled(diag.UnusedVar) || c.reporter.Enabled(diag.UnusedVarStrict)) {
			e.Later(func() { c.reportUnusedBinding(b.variables, g.topLevel) })
		}
		c.reporter.Restore(saved)
	}
	return uses
}

// intercept routes the uses of a variable of the given binding.
func (u *groupUses) intercept(usage *types.Usage, binding int) {
	usage.Intercept = func(use types.Use) {
		if u.current >= 0 {
			u.deferred[u.current], u.isRecursive = append(u.deferred[u.current], usage), true
			return
		}
		usage.Uses |= use
		reached := u.deferred[binding]
		u.deferred[binding] = nil
		for _, other := range reached {
			other.Mark(types.Read)
		}
	}
}

func (u *groupUses) enter(binding int) { u.current = binding }

func (u *groupUses) finish() {
	u.current = -1
	if first, reporter := u.group.written[0], u.checker.reporter; u.group.rec && !u.isRecursive {
		defer reporter.Restore(reporter.Enter(first.Attrs))
		reporter.Warnf(diag.UnusedRecFlag, first.Pattern.Loc(), "this definition is not recursive, so rec is not needed.")
	}
}

// reportUnusedBinding is milder about an unused variable if another of the same pattern is used.
func (c *Checker) reportUnusedBinding(variables []Variable, topLevel bool) {
	warning := diag.UnusedVar
	if topLevel {
		warning = diag.UnusedValueDeclaration
	} else if slices.ContainsFunc(variables, func(v Variable) bool { return v.isUsed() }) {
		warning = diag.UnusedVarStrict
	}
	for i := range variables {
		if v := &variables[i]; !v.mayGoUnused() && !v.isUsed() {
			c.warnUnused(v, warning)
		}
	}
}
