package modules

import (
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// lowerWeakVariables keeps the ungeneralised variables of m from being unified with anything newer than level.
func lowerWeakVariables(ctx *types.Context, m types.ModuleType, level types.Level) {
	eachItem(nil, m, func(_ *env.Env, item types.Item) {
		eachNode(item.Decl, func(t *types.Type) {
			if t.Kind == types.Var && t.Level > level && t.Level != types.GenericLevel {
				ctx.SetLevel(t, level)
			}
		})
	})
}

// reportWeakVariables reports each value of m whose type is not fully generalised.
// A value that has no position of its own is reported at span.
func (c *Checker) reportWeakVariables(e *env.Env, span source.Span, m types.ModuleType) {
	if c.weakItems == 0 {
		return
	}
	eachItem(e, m, func(e *env.Env, item types.Item) {
		value, ok := item.Decl.(*types.Value)
		if !ok || len(unify.WeakVars(e, value.Type)) == 0 {
			return
		}
		e.Reporter.Report(diag.Errorf(firstSpan(value.Span, span), "%s has type %s\nA weak variable stands for one type, which nothing in this module fixes, so it cannot be exported.",
			item.Ident.Name, printer.Scheme(e, value.Type)).WithHint("Add a type annotation, or give the definition an explicit parameter."))
	})
}
