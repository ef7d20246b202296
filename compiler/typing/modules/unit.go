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
	eachItem(nil, sig, func(_ *env.Env, item types.Item) { markExported(item) })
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
		publish(e.Ctx, exported)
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

// publish tidies the types of an inferred interface, and counts what it offers as used.
// What a functor requires of its argument is not offered.
func publish(ctx *types.Context, m types.ModuleType) {
	switch m := m.(type) {
	case *types.Functor:
		publish(ctx, m.Result)
	case *types.Signature:
		for _, item := range m.Items() {
			markExported(item)
			switch decl := item.Decl.(type) {
			case *types.Value:
				unify.Normalize(ctx, decl.Type)
			case *types.ModuleDecl:
				publish(ctx, decl.Type)
			case *types.ModuleTypeDecl:
				eachItem(nil, decl.Type, func(_ *env.Env, item types.Item) { markExported(item) })
			}
		}
	}
}

func markExported(item types.Item) {
	item.Decl.Common().Usage.Mark(types.Exported)
	if decl, ok := item.Decl.(*types.TypeDecl); ok {
		decls.MarkComponents(decl, types.Exported)
	}
}
