package decls

import (
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/unify"
)

// inferProperties fills in the variance, immediacy and separability of a group that e already holds.
func inferProperties(e *env.Env, group []Member, syntax []*ast.TypeDecl) {
	InferVariances(e, group)
	leastFixedPoint(group, func(i int, decl *types.TypeDecl) bool {
		before := decl.Immediacy
		decl.Immediacy = max(before, immediacy(e, decl, syntax[i].Attrs))
		return decl.Immediacy != before
	})
	for i, member := range group {
		if wanted := declaredImmediacy(syntax[i].Attrs); member.Decl.Immediacy < wanted {
			diag.Failf(member.Span, "%s promises that no value of this type is a pointer, and that does not follow from its definition.", immediacyAttributes[wanted])
		}
		member.Decl.Separability = make([]types.Separability, member.Decl.Arity())
	}
	leastFixedPoint(group, func(i int, decl *types.TypeDecl) bool {
		demands := separability(e, group[i].Span, decl)
		for j, before := range decl.Separability {
			demands[j] = max(demands[j], before)
		}
		changed := !slices.Equal(demands, decl.Separability)
		decl.Separability = demands
		return changed
	})
}

// leastFixedPoint applies update to the members until it reports no change. Passes
// alternate in direction, so that a long chain of either direction settles at once.
func leastFixedPoint(group []Member, update func(i int, decl *types.TypeDecl) bool) {
	for pass, changed := 0, true; changed; pass++ {
		changed = false
		for i := range group {
			if pass%2 == 1 {
				i = len(group) - 1 - i
			}
			changed = update(i, group[i].Decl) || changed
		}
	}
}

var immediacyAttributes = [...]string{types.Immediate64: "immediate64", types.Immediate: "immediate"}

func declaredImmediacy(attrs ast.Attributes) types.Immediacy {
	for degree := types.Immediate; degree > types.NotImmediate; degree-- {
		if attrs.Has(immediacyAttributes[degree]) {
			return degree
		}
	}
	return types.NotImmediate
}

func immediacy(e *env.Env, decl *types.TypeDecl, attrs ast.Attributes) types.Immediacy {
	switch {
	case decl.IsUnboxed():
		if representation := unify.UnboxedRepresentation(e, unboxedContent(decl)); representation != nil {
			return statedImmediacy(e, representation)
		}
	case decl.Kind == types.VariantType:
		if !slices.ContainsFunc(decl.Constructors, func(c *types.ConstructorDecl) bool { return !c.IsConstant() }) {
			return types.Immediate
		}
	case decl.Kind == types.AbstractType && decl.Manifest != nil:
		return statedImmediacy(e, decl.Manifest)
	case decl.Kind == types.AbstractType:
		return declaredImmediacy(attrs)
	}
	return types.NotImmediate
}

// statedImmediacy trusts the declaration at the head of t, and does not look through it.
func statedImmediacy(e *env.Env, t *types.Type) types.Immediacy {
	if t = t.Repr(); t.Kind != types.Constr {
		return unify.Immediacy(e, t)
	}
	if decl := e.FindType(t.Path); decl != nil {
		return decl.Immediacy
	}
	return types.NotImmediate
}

func unboxedContent(decl *types.TypeDecl) *types.Type {
	if decl.Kind == types.RecordType {
		return decl.Labels[0].Type
	}
	return decl.Constructors[0].ArgTypes()[0]
}

// separability returns what decl needs of its parameters for its values to be all floats or all
// non-floats. Arrays rely on that, as they choose their layout from their first element.
func separability(e *env.Env, span source.Span, decl *types.TypeDecl) []types.Separability {
	result := make([]types.Separability, decl.Arity())
	params, content := decl.Params, decl.Manifest
	switch {
	case decl.IsUnboxed():
		content = unboxedContent(decl)
		if decl.Kind == types.VariantType && decl.Constructors[0].Result != nil {
			params = decl.Constructors[0].Result.Repr().Args
		}
	case decl.Kind != types.AbstractType, content == nil && decl.Immediacy != types.NotImmediate, len(params) == 0:
		return result
	case content == nil:
		return slices.Repeat([]types.Separability{types.DeeplySeparable}, len(result))
	}

	needs := demands{env: e}
	needs.require(content, types.Separable)
	for i, param := range params {
		for _, variable := range unify.FreeVars(nil, param) {
			need, _ := needs.of.Get(variable)
			if need != types.Independent && !param.IsVar() {
				need = types.DeeplySeparable
			}
			result[i] = max(result[i], need)
			needs.of.Put(variable, types.Independent)
		}
	}
	for _, variable := range needs.variables {
		if need, _ := needs.of.Get(variable); need != types.Independent {
			diag.Fail(diag.Errorf(span, "Unboxed, this existential type would mix floats with other values,\nwhich an array cannot hold together.").
				WithHint("Mark it [@@boxed]."))
		}
	}
	return result
}

// demands records the separability that each node of a type must have.
type demands struct {
	env       *env.Env
	of        types.Map[types.Separability]
	variables []*types.Type
}

func (d *demands) require(t *types.Type, need types.Separability) {
	t = t.Repr()
	if before, _ := d.of.Get(t); before >= need {
		return
	}
	d.of.Put(t, need)
	switch {
	case t.Kind == types.Var:
		d.variables = append(d.variables, t)
	case t.Kind == types.Poly:
		d.require(t.Body(), need)
	case t.Kind == types.Variant && t.Row().IsStatic() && need == types.DeeplySeparable:
		t.Row().EachType(func(child *types.Type) { d.require(child, need) })
	case need == types.DeeplySeparable:
		t.EachChild(func(child *types.Type) { d.require(child, need) })
	case t.Kind == types.Constr && len(t.Args) > 0:
		decl := d.env.FindType(t.Path)
		for i, arg := range t.Args {
			if decl == nil || decl.Separability == nil {
				d.require(arg, types.DeeplySeparable)
			} else {
				d.require(arg, decl.Separability[i])
			}
		}
	}
}
