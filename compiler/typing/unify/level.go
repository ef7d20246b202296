package unify

import (
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

func updateScope(ctx *types.Context, scope types.Level, t *types.Type) *Error {
	if t = t.Repr(); t.Scope < scope {
		if t.Level < scope {
			return escape(EquationEscape, t)
		}
		ctx.SetScope(t, scope)
	}
	return nil
}

// EnforceLevel lowers t to the current level.
func EnforceLevel(e *env.Env, t *types.Type) *Error { return UnifyVar(e, e.Ctx.NewVar(), t) }

// UpdateLevel lowers t to level, expanding the abbreviations that would be out of scope there.
func UpdateLevel(e *env.Env, level types.Level, t *types.Type) *Error {
	if t = t.Repr(); t.Level <= level {
		return nil
	}
	snapshot := e.Ctx.Snapshot()
	err := lowering{e, level, false}.lower(t)
	if err != nil {
		// What escapes may be an argument that an abbreviation ignores.
		e.Ctx.Backtrack(snapshot)
		err = lowering{e, level, true}.lower(t)
	}
	e.Ctx.Release(snapshot)
	return err
}

// confine gives t the level and scope of a node that it is about to replace.
func confine(e *env.Env, replaced, t *types.Type) *Error {
	level, scope := replaced.Level, replaced.Scope
	if err := UpdateLevel(e, level, t); err != nil {
		return err
	}
	return updateScope(e.Ctx, scope, t)
}

type lowering struct {
	env       *env.Env
	level     types.Level
	expandAll bool
}

func (l lowering) lower(t *types.Type) *Error {
	if t = t.Repr(); t.Level <= l.level || t.Shared() {
		return nil
	}
	if l.level < t.Scope {
		return escape(EquationEscape, t)
	}
	ctx := l.env.Ctx
	switch t.Kind {
	case types.Constr:
		outOfScope := l.level < t.Path.Scope()
		if outOfScope || len(t.Args) > 0 && (l.expandAll || l.hasIgnoredArgument(t)) {
			if expansion := tryStep(l.env, t, false); expansion != nil && expansion != t {
				ctx.Link(t, expansion)
				return l.lower(expansion)
			}
		}
		if outOfScope {
			return escape(ConstructorEscape, t)
		}
	case types.Package:
		if l.level < t.Path.Scope() {
			normal := l.env.NormalizeModuleTypePath(t.Path)
			if l.level < normal.Scope() {
				return escape(ModuleTypeEscape, t)
			}
			ctx.Replace(t, ctx.NewPackage(normal, t.ConstraintNames(), t.Args))
		}
	case types.Object:
		if name := t.Abbreviation(); name != nil && l.level < name.Path.Scope() {
			ctx.SetAbbreviation(t, nil)
		}
	case types.Variant:
		if row := t.Row(); row.Name != nil && l.level < row.Name.Path.Scope() {
			ctx.SetRow(t, &types.Row{Cases: row.Cases, More: row.More, Closed: row.Closed, Fixed: row.Fixed})
		}
	case types.Field:
		if t.Name == types.DummyMethod && l.level < t.FieldType().Scope {
			return failure(SelfEscape, First)
		}
	}
	ctx.SetLevel(t, l.level)
	return eachChild(t, l.lower)
}

// hasIgnoredArgument reports whether lowering t would needlessly lower an argument that it does not depend on.
func (l lowering) hasIgnoredArgument(t *types.Type) bool {
	if t.Path.IsPredefined() {
		return false
	}
	for i, variance := range variances(l.env, t) {
		if variance == types.Bivariant && t.Args[i].Repr().Level > l.level {
			return true
		}
	}
	return false
}

// CheckScopeEscape checks that t would make sense at level, without lowering it.
func CheckScopeEscape(e *env.Env, level types.Level, t *types.Type) (err *Error) {
	var seen types.Set
	var visit func(*types.Type) bool
	visit = func(t *types.Type) bool {
		switch {
		case err != nil:
		case level < t.Scope:
			err = escape(EquationEscape, t)
		case t.Kind == types.Constr && level < t.Path.Scope():
			if expansion := tryStep(e, t, false); expansion != nil {
				expansion.Walk(&seen, visit)
			} else {
				err = escape(ConstructorEscape, t)
			}
		case t.Kind == types.Package && level < t.Path.Scope() && level < e.NormalizeModuleTypePath(t.Path).Scope():
			err = escape(ModuleTypeEscape, t)
		default:
			return true
		}
		return false
	}
	t.Walk(&seen, visit)
	return err
}
