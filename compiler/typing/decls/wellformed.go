package decls

import (
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// eachOwnType calls visit on the types of decl that are in the scope of its parameters,
// which leaves out GADT constructors.
func eachOwnType(decl *types.TypeDecl, visit func(*types.Type)) {
	if decl.Manifest != nil {
		visit(decl.Manifest)
	}
	for _, constructor := range decl.Constructors {
		if constructor.Result == nil {
			constructor.EachType(visit)
		}
	}
	for _, label := range decl.Labels {
		visit(label.Type)
	}
}

// checkClosed checks that every variable of decl is bound by its parameters.
func checkClosed(e *env.Env, span source.Span, decl *types.TypeDecl) {
	eachOwnType(decl, closedUnder(e, span, decl.Params))
}

// closedUnder returns a check that a type has no variables beyond those of params.
func closedUnder(e *env.Env, span source.Span, params []*types.Type) func(*types.Type) {
	var seen types.Set
	for _, param := range params {
		param.Walk(&seen, func(*types.Type) bool { return true })
	}
	return func(root *types.Type) {
		root.Walk(&seen, func(t *types.Type) bool {
			if t.Kind == types.Var {
				p := printer.New(e)
				whole := p.Type(root)
				diag.Failf(span, "The type %s has the variable %s, which is not a parameter of the type being defined.", whole, p.Type(t))
			}
			if t.Kind == types.Variant && t.Row().IsStatic() {
				seen.Add(t.Row().More)
			}
			return true
		})
	}
}

// checkConstraints checks that decl applies every type to arguments that meet its constraints,
// which were not yet known for its own group when it was translated.
func checkConstraints(e *env.Env, decl *types.TypeDecl) {
	var seen types.Set
	var visit func(*types.Type) bool
	visit = func(t *types.Type) bool {
		if t.Kind == types.Poly {
			_, body := e.Ctx.InstancePoly(t, false, false)
			body.Walk(&seen, visit)
			return false
		}
		if t.Kind != types.Constr || len(t.Args) == 0 {
			return true
		}
		if used := e.FindType(t.Path); used != nil && !types.ArePlainParams(used.Params) {
			if err := unify.Matches(e, t, e.Ctx.NewConstr(t.Path, e.Ctx.Instances(used.Params)...)); err != nil {
				diag.Fail(unsatisfiedConstraints(e, decl.Span, err))
			}
		}
		return true
	}
	decl.EachType(func(t *types.Type) { t.Walk(&seen, visit) })
}

func unsatisfiedConstraints(e *env.Env, span source.Span, err *unify.Error) *diag.Diagnostic {
	return printer.Mismatch(e, span, err, "This definition uses the type", "but a constraint allows only the form")
}

// CheckReexport checks that decl, the type at path, repeats exactly the definition
// of its manifest, if it has both a manifest and a definition.
func CheckReexport(e *env.Env, span source.Span, path *types.Path, decl *types.TypeDecl) {
	if decl.Manifest == nil || decl.Kind == types.AbstractType {
		return
	}
	manifest := decl.Manifest.Repr()
	reason := "That type is not a variant or a record."
	if manifest.Kind == types.Constr {
		original := e.FindType(manifest.Path)
		switch {
		case original == nil:
			reason = "The definition of that type is unavailable."
		case len(manifest.Args) != decl.Arity():
			reason = differentArities
		case unify.Equal(e, false, manifest.Args, decl.Params) != nil:
			reason = differentParams
		default:
			copied := e.Ctx.NewSubst().AddType(path, manifest.Path).TypeDecl(decl)
			match := Matcher{Env: e, Span: span, Mark: true, Got: "the original", Want: "this definition"}
			if reason = match.Types(path, original, copied); reason == "" {
				MarkComponents(decl, types.Exported)
				return
			}
		}
	}
	diag.Failf(span, "This is said to equal %s, but does not repeat its definition.\n%s", printer.Type(e, manifest), reason)
}
