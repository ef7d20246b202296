package modules

import (
	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/decls"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/unify"
)

// Interface checks the content of an .mli file.
func (c *Checker) Interface(e *env.Env, syntax ast.Signature) *types.Signature {
	sig := c.signature(e, syntax)
	eachWithBudget(e.Ctx, sig, markAllExported)
	return sig
}

// Implementation checks the content of an .ml file against its interface, which is nil if it has none.
// It returns the signature that the unit exports, and the coercion to that from the structure's own.
func (c *Checker) Implementation(e *env.Env, syntax ast.Structure, declared *types.Signature) (*typed.Structure, *types.Signature, typed.Coercion) {
	structure, items := c.structure(e, syntax, site{}, true)
	if declared == nil {
		exported, coercion := c.export(e, source.Span{}, structure, items)
		if !e.Reporter.HasErrors() {
			c.reportWeakVariables(structure.Env, source.Span{}, exported)
		}
		eachWithBudget(e.Ctx, exported, func(item types.Item) { publish(e.Ctx, item) })
		return structure, exported, coercion
	}

	items.exported(structure.Env) // what cannot be exported is an error even behind an interface
	structure.Signature = types.NewSignature(items.everything())
	in := c.inclusion(e, source.Span{})
	in.markParams = false
	coercion, failure := in.moduleTypes(structure.Signature, e.Ctx.NewSubst().Signature(declared))
	if failure != nil {
		c.reportAgainstInterface(e.Reporter, failure)
	}
	return structure, declared, coercion
}

// Located returns an .mli file with its signature, which has positions, unlike a compiled one. Either may be nil.
type Located func() (*source.File, *types.Signature)

func (c *Checker) reportAgainstInterface(reporter *diag.Reporter, failures *mismatch) {
	var file *source.File
	var signature *types.Signature
	if c.Declared != nil {
		file, signature = c.Declared()
	}
	for failure := range failures.all {
		failure.want = source.Span{}
		d := failure.diagnostic(failure.got, "This implementation does not match its .mli file.")
		if signature != nil {
			if span := failure.placeIn(signature); !span.IsZero() {
				d.Notes = append(d.Notes, diag.Note{File: file, Span: span, Text: requiredNote})
			}
		}
		reporter.Report(d)
	}
}

// eachWithBudget visits the items of a unit's signature. Parts of them are computed only now, so each has a budget again.
func eachWithBudget(ctx *types.Context, sig *types.Signature, visit func(types.Item)) {
	defer ctx.SetBudget(ctx.SetBudget(types.Budget{}))
	for _, item := range sig.Items() {
		ctx.StartPhrase(item.Decl.Common().Span)
		visit(item)
	}
}

// publish tidies the types in an item of an inferred interface, and counts what it offers as used.
// What a functor requires of its argument is not offered.
func publish(ctx *types.Context, item types.Item) {
	markExported(item)
	switch decl := item.Decl.(type) {
	case *types.Value:
		unify.Normalize(ctx, decl.Type)
	case *types.ModuleTypeDecl:
		markAllExported(item)
	case *types.ModuleDecl:
		m := decl.Type
		for functor, ok := m.(*types.Functor); ok; functor, ok = m.(*types.Functor) {
			m = functor.Result
		}
		if sig, ok := m.(*types.Signature); ok {
			for _, member := range sig.Items() {
				publish(ctx, member)
			}
		}
	}
}

// markAllExported counts item as used, and everything written inside it.
func markAllExported(item types.Item) {
	markExported(item)
	eachItem(nil, innerType(item.Decl), func(_ *env.Env, item types.Item) { markExported(item) })
}

func markExported(item types.Item) {
	item.Decl.Common().Usage.Mark(types.Exported)
	if decl, ok := item.Decl.(*types.TypeDecl); ok {
		decls.MarkComponents(decl, types.Exported)
	}
}
