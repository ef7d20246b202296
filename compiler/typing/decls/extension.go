package decls

import (
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/typed"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// extended is the type that some extension constructors are added to.
type extended struct {
	path    *types.Path
	decl    *types.TypeDecl
	params  []ast.TypeParam
	private bool
}

// Extension checks "type t += ...". A signature may specify constructors of a
// private type, but a structure, for which defining is set, may only rebind them.
func (c *Checker) Extension(e *env.Env, syntax *ast.TypeExtension, defining bool) ([]*typed.ExtensionConstructor, *env.Env) {
	defer e.Reporter.Restore(e.Reporter.Enter(syntax.Attrs))
	path, decl := e.LookupType(syntax.Name)
	if decl.Kind != types.OpenType {
		diag.Failf(syntax.Span, "Constructors can only be added to a type defined as .., and %s is not", syntax.Name)
	}
	for _, constructor := range syntax.Constructors {
		if defining && decl.Private && constructor.Rebind == nil {
			diag.Failf(constructor.Span, "The type %s is private, so constructors cannot be added to it here", syntax.Name)
		}
	}
	const mismatch = "These parameters are not those that %s was declared with.\n%s"
	if decl.Arity() != len(syntax.Params) {
		diag.Failf(syntax.Span, mismatch, syntax.Name, differentArities)
	}
	for i, annotated := range annotatedBounds(syntax.Params) {
		if !annotated.Has(decl.Variance[i] & mayOccur) {
			diag.Failf(syntax.Span, mismatch, syntax.Name, differentVariances)
		}
	}
	return c.extend(e, extended{path, decl, syntax.Params, syntax.Private}, syntax.Constructors)
}

// Exception checks the definition of an exception.
func (c *Checker) Exception(e *env.Env, syntax *ast.ExtensionConstructor) (*typed.ExtensionConstructor, *env.Env) {
	defer c.vars.Narrow()()
	constructors, after := c.extend(e, extended{path: types.ExnPath, decl: e.FindType(types.ExnPath)}, []*ast.ExtensionConstructor{syntax})
	return constructors[0], after
}

func (c *Checker) extend(e *env.Env, target extended, written []*ast.ExtensionConstructor) ([]*typed.ExtensionConstructor, *env.Env) {
	ctx := e.Ctx
	scope := ctx.NewScope()
	c.vars.Reset()
	ctx.Enter()
	params := c.params(e, target.params)
	for i, declared := range ctx.Instances(target.decl.Params) {
		ctx.Link(params[i], declared)
	}
	constructors := make([]*typed.ExtensionConstructor, len(written))
	for i, syntax := range written {
		ext := &types.Extension{TypePath: target.path, TypeParams: params, Private: target.private}
		constructors[i] = &typed.ExtensionConstructor{Span: syntax.Span, Ident: ctx.NewScopedIdent(syntax.Name.Text, scope), Decl: ext}
		if syntax.Rebind == nil {
			ext.ConstructorDecl = *c.constructor(e, target.path, &syntax.ConstructorDecl)
		} else {
			constructors[i].Rebind = rebind(e, target, ext, syntax)
		}
	}
	ctx.Leave()
	for _, param := range params {
		ctx.Generalize(param)
	}

	after := e
	for i, constructor := range constructors {
		ext := constructor.Decl
		ext.EachType(ctx.Generalize)
		if ext.Result == nil {
			ext.EachType(closedUnder(e, constructor.Span, params))
		}
		varianceAnalysis{e, target.decl.Variance, true, constructor.Span}.ofConstructor(params, &ext.ConstructorDecl)
		saved := e.Reporter.Enter(written[i].Attrs)
		if written[i].Rebind == nil {
			e.Track(ext.Name, ext)
		} else if ext.Name[0] != '_' {
			// The original may build the values that this name matches.
			ext.Usage = e.TrackAs(diag.UnusedExtension, ext.Span, "the constructor "+ext.Name+" is never used.")
		}
		e.Reporter.Restore(saved)
		after = after.Add(constructor.Ident, ext)
	}
	return constructors, after
}

// rebind completes ext as another name for an existing constructor, and returns the path of that one.
func rebind(e *env.Env, target extended, ext *types.Extension, syntax *ast.ExtensionConstructor) *types.Path {
	ctx, name := e.Ctx, syntax.Rebind
	original := e.LookupConstructor(name, exportUse(ext.Private))
	args, result, _ := ctx.InstanceConstructor(original)
	ext.Info, ext.Name = env.InfoOf(syntax), syntax.Name.Text
	wanted := ctx.NewConstr(target.path, ext.TypeParams...)
	if original.Generalized {
		params := ctx.Instances(target.decl.Params)
		wanted, ext.Result = ctx.NewConstr(target.path, params...), ctx.NewConstr(target.path, params...)
	}
	if err := unify.Unify(e, result, wanted); err != nil {
		diag.Fail(printer.Mismatch(e, name.Span, err, "The constructor "+name.String()+" has type", "but this definition extends"))
	}
	owner := original.TypePath()
	if original.Kind != types.ExtensionTag ||
		unify.Equal(e, true, applied(ctx, owner, e.FindType(owner).Params), applied(ctx, target.path, target.decl.Params)) != nil {
		p := printer.New(e)
		diag.Failf(name.Span, "The constructor %s belongs to %s, which is declared differently from %s", name, p.Path(owner), p.Path(target.path))
	}
	if original.Private && !ext.Private {
		diag.Failf(name.Span, "The constructor %s is private, so another name for it must be private too", name)
	}

	if original.Inline == nil {
		ext.Args = args
		return original.Extension
	}
	record := ctx.InstanceDecl(original.Inline)
	for i, arg := range args[0].Repr().Args {
		ctx.Link(record.Params[i], arg)
	}
	ext.Record = record.Labels
	return original.Extension
}

// applied returns params, followed by the type at path applied to them.
func applied(ctx *types.Context, path *types.Path, params []*types.Type) []*types.Type {
	return append(slices.Clip(params), ctx.Generic().NewConstr(path, params...))
}
