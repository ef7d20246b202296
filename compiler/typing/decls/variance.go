package decls

import (
	"slices"
	"strings"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/source"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// InferVariances sets the variances of a group that e already holds, and checks them against the annotations.
func InferVariances(e *env.Env, group []Member) {
	for _, member := range group {
		member.Decl.Variance = make([]types.Variance, member.Decl.Arity())
	}
	leastFixedPoint(group, func(i int, decl *types.TypeDecl) bool {
		changed := false
		for j, v := range (varianceAnalysis{env: e, bounds: annotatedBounds(group[i].Params)}).ofDecl(decl) {
			changed = changed || !decl.Variance[j].Has(v)
			decl.Variance[j] |= v
		}
		return changed
	})
	for _, member := range group {
		varianceAnalysis{e, annotatedBounds(member.Params), true, member.Span}.ofDecl(member.Decl)
	}
}

const mayOccur = types.MayPos | types.MayNeg

// annotatedBounds returns, for each parameter, where it may occur and whether it must be injective.
func annotatedBounds(params []ast.TypeParam) []types.Variance {
	bounds := make([]types.Variance, len(params))
	for i, param := range params {
		bounds[i] = types.Bivariant.
			With(types.MayPos, param.Variance != ast.Contravariant).
			With(types.MayNeg, param.Variance != ast.Covariant).
			With(types.Inj, param.Injective)
	}
	return bounds
}

// strongest returns the variance of a parameter that does occur wherever bound allows.
func strongest(bound types.Variance) types.Variance {
	switch bound & mayOccur {
	case mayOccur:
		return types.Invariant
	case types.MayPos:
		return types.Covariant
	}
	return types.Contravariant
}

// varianceAnalysis finds the variances of one declaration. If checking, it fails where they exceed the bounds.
type varianceAnalysis struct {
	env      *env.Env
	bounds   []types.Variance
	checking bool
	span     source.Span
}

// component is a type within a definition, and the variance of its position.
type component struct {
	t  *types.Type
	at types.Variance
}

func appendLabels(parts []component, labels []*types.LabelDecl) []component {
	for _, label := range labels {
		parts = append(parts, component{label.Type, types.Covariant.With(types.Inv, label.Mutable)})
	}
	return parts
}

func appendArguments(parts []component, constructor *types.ConstructorDecl) []component {
	for _, arg := range constructor.Args {
		parts = append(parts, component{arg, types.Covariant})
	}
	return appendLabels(parts, constructor.Record)
}

func (a varianceAnalysis) ofDecl(decl *types.TypeDecl) []types.Variance {
	if decl.Arity() == 0 {
		return nil
	}
	concrete := decl.Kind != types.AbstractType
	result := make([]types.Variance, decl.Arity())
	if decl.Manifest == nil && (!concrete || decl.Kind == types.OpenType) {
		for i, bound := range a.bounds {
			result[i] = bound.With(types.Inj, concrete)
		}
		return result
	}

	var parts []component
	if decl.Manifest != nil {
		parts = append(parts, component{decl.Manifest, types.Covariant})
	}
	parts = appendLabels(parts, decl.Labels)
	include := func(variances []types.Variance) {
		for i, v := range variances {
			result[i] |= v
		}
	}
	generalized := slices.ContainsFunc(decl.Constructors, func(c *types.ConstructorDecl) bool { return c.Result != nil })
	for _, constructor := range decl.Constructors {
		if generalized {
			include(a.ofConstructor(decl.Params, constructor))
		} else {
			parts = appendArguments(parts, constructor)
		}
	}
	if !generalized || parts != nil {
		include(a.ofComponents(decl.Params, parts, concrete, decl.Private))
	}
	for i, v := range result {
		if concrete {
			v = v.Strengthen()
		}
		result[i] = v.With(types.Inv, v.Has(types.Pos|types.Neg))
	}
	return result
}

// ofConstructor analyses one constructor of a GADT or of an extensible type.
func (a varianceAnalysis) ofConstructor(params []*types.Type, constructor *types.ConstructorDecl) []types.Variance {
	if constructor.Result != nil {
		params = constructor.Result.Repr().Args
		for i, param := range params {
			if a.bounds[i].Has(mayOccur) {
				continue
			}
			if !param.IsVar() || slices.Contains(unify.FreeVars(nil, slices.Concat(params[:i], params[i+1:])...), param.Repr()) {
				diag.Failf(constructor.Span, "This constructor's result type constrains a parameter, so that parameter cannot be marked + or -")
			}
		}
	}
	return a.ofComponents(params, appendArguments(nil, constructor), true, true)
}

// ofComponents analyses a definition made of parts. If private, the bounds hold even where the parts need less.
func (a varianceAnalysis) ofComponents(params []*types.Type, parts []component, concrete, private bool) []types.Variance {
	found := occurrences{env: a.env}
	for _, part := range parts {
		found.add(part.t, part.at)
	}
	if !concrete {
		for _, param := range params {
			if !param.IsVar() && found.determines(param, &types.Map[bool]{}) {
				found.add(param, types.Inj)
			}
		}
	}
	if a.checking {
		a.checkParams(params, &found, concrete)
		a.checkConstrainedParams(params, parts, &found)
	}

	result := make([]types.Variance, len(params))
	for i, param := range params {
		result[i] = found.of(param).With(types.Inj, concrete)
		if private || !param.IsVar() {
			result[i] |= a.bounds[i] &^ types.Inj
		}
		if concrete && !param.IsVar() {
			result[i] |= strongest(a.bounds[i])
		}
	}
	return result
}

func (a varianceAnalysis) checkParams(params []*types.Type, found *occurrences, concrete bool) {
	for i, param := range params {
		actual, bound := found.of(param), a.bounds[i]
		if param.IsVar() && !bound.Has(actual&mayOccur) || !concrete && bound.Has(types.Inj) && !actual.Has(types.Inj) {
			diag.Failf(a.span, "Type parameter %d is declared %s, but the definition makes it %s.",
				i+1, describeVariance(bound), describeVariance(actual))
		}
	}
}

// checkConstrainedParams checks that a variable which is only part of a parameter
// varies in the definition no more than the parameters say.
func (a varianceAnalysis) checkConstrainedParams(params []*types.Type, parts []component, found *occurrences) {
	inner := slices.DeleteFunc(unify.FreeVars(nil, params...), func(v *types.Type) bool { return slices.ContainsFunc(params, v.Same) })
	if len(inner) == 0 {
		return
	}
	promised := occurrences{env: a.env}
	for i, param := range params {
		if !param.IsVar() {
			promised.add(param, strongest(a.bounds[i]))
		}
	}
	visit := func(t *types.Type) bool {
		actual, known := found.of(t), types.Bivariant
		for _, node := range promised.nodes {
			if unify.Equal(a.env, false, []*types.Type{t}, []*types.Type{node}) == nil {
				known |= promised.of(node)
			}
		}
		if (!actual.Has(types.MayPos) || known.Has(types.Pos)) && (!actual.Has(types.MayNeg) || known.Has(types.Neg)) {
			return false
		}
		if slices.Contains(inner, t) {
			problem := "is used with a variance that does not follow from"
			if !known.Has(types.Inj) {
				problem = "is not determined by"
			}
			diag.Failf(a.span, "The variable %s %s the parameters of this type.", printer.Type(a.env, t), problem)
		}
		return true
	}
	var seen types.Set
	for _, part := range parts {
		part.t.Walk(&seen, visit)
	}
}

func describeVariance(v types.Variance) string {
	var words []string
	if v.Has(types.Inj) {
		words = append(words, "injective")
	}
	words = append(words, map[types.Variance]string{
		mayOccur: "invariant", types.MayPos: "covariant", types.MayNeg: "contravariant", types.Bivariant: "unused",
	}[v&mayOccur])
	return strings.Join(words, " ")
}

// occurrences records the variance at which each node of some types occurs.
type occurrences struct {
	env       *env.Env
	variances types.Map[types.Variance]
	nodes     []*types.Type
}

func (o *occurrences) of(t *types.Type) types.Variance {
	v, _ := o.variances.Get(t.Repr())
	return v
}

func (o *occurrences) add(t *types.Type, at types.Variance) {
	t = t.Repr()
	before := o.of(t)
	if before.Has(at) {
		return
	}
	at |= before
	at = at.With(types.Inv, at.Has(types.Pos|types.Neg))
	if o.variances.Put(t, at) {
		o.nodes = append(o.nodes, t)
	}
	switch t.Kind {
	case types.Arrow:
		o.add(t.Param(), at.Conjugate())
		o.add(t.Result(), at)
	case types.Constr:
		o.addArguments(t, at)
	case types.Variant:
		row := t.Row()
		for _, c := range row.Cases {
			field := c.Field.Repr()
			if field.Arg != nil {
				o.add(field.Arg, at)
			}
			// A tag that may yet vanish tells nothing for certain.
			for _, conjunct := range field.Conjuncts {
				o.add(conjunct, at&types.UnknownVariance)
			}
		}
		o.add(row.More, at)
	case types.Package:
		for _, arg := range t.Args {
			o.add(arg, at.Compose(types.Invariant))
		}
	default:
		for _, arg := range t.Args {
			o.add(arg, at)
		}
	}
}

func (o *occurrences) addArguments(t *types.Type, at types.Variance) {
	if len(t.Args) == 0 {
		return
	}
	decl := o.env.FindType(t.Path)
	for i, arg := range t.Args {
		if decl == nil {
			o.add(arg, types.UnknownVariance)
		} else {
			o.add(arg, at.Compose(decl.Variance[i]))
		}
	}
}

// determines reports whether the nodes that occur injectively fix all the variables of t.
func (o *occurrences) determines(t *types.Type, visiting *types.Map[bool]) bool {
	t = t.Repr()
	if result, seen := visiting.Get(t); seen {
		return result
	}
	if o.of(t).Has(types.Inj) {
		return true
	}
	visiting.Put(t, true)
	result := t.Kind != types.Var
	t.EachChild(func(child *types.Type) { result = result && o.determines(child, visiting) })
	if !result && t.Kind == types.Constr {
		expansion := unify.ExpandPrivate(o.env, t)
		result = !expansion.Same(t) && o.determines(expansion, visiting)
	}
	visiting.Put(t, result)
	return result
}
