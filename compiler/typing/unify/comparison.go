package unify

import (
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// comparison is what every relation between two types keeps track of.
type comparison struct {
	env     *env.Env
	binders *binders
	// inExpansion is set while the arguments of an abbreviation are matched with its constraints.
	inExpansion bool
}

// sameLabel compares the labels of two arrows. If lenient, only optional ones matter.
func (c *comparison) sameLabel(a, b *types.Type, lenient bool) bool {
	first, second := a.Label(), b.Label()
	return first == second || (lenient || c.env.NoLabels) && first.Kind != ast.Optional && second.Kind != ast.Optional
}

// heads expands a and b, unless comparing their arguments will do.
func (c *comparison) heads(a, b *types.Type) (headA, headB *types.Type) {
	if c.sameInjectiveAbbreviation(a, b) {
		return a, b
	}
	return Expand(c.env, a), Expand(c.env, b)
}

// relateForms relates the children of two expanded nodes without rows, which must have the same form.
func (c *comparison) relateForms(a, b *types.Type, relate func(a, b *types.Type) *Error) *Error {
	switch {
	case a.Kind == types.Nil && b.Kind == types.Field:
		return failure(MissingMethod, First, b.Name)
	case a.Kind != b.Kind || a.Kind == types.Var || a.Kind == types.Constr && !a.Path.Same(b.Path):
		return clash()
	case a.Kind == types.Arrow && !c.sameLabel(a, b, false):
		return failure(LabelMismatch, First, a.Label().String(), b.Label().String())
	case a.Kind == types.Package:
		return c.relatePackages(a, b, relate)
	case a.Kind == types.Poly:
		return c.underPoly(a, b, relate)
	case a.Kind == types.Univar:
		return c.pairUnivars(a, b)
	}
	return pairwise(a.Args, b.Args, relate)
}

// align orders the conjuncts bs so that, where possible, each faces one of as that it might equal.
// The order in which inference gathers conjuncts is an accident.
func (c *comparison) align(as, bs []*types.Type) []*types.Type {
	if len(bs) < 2 {
		return bs
	}
	bs = slices.Clone(bs)
	for i, a := range as {
		isCandidate := func(b *types.Type) bool { return a.IsVar() == b.IsVar() && Compatible(c.env, a, b) }
		if j := slices.IndexFunc(bs[i:], isCandidate); j > 0 {
			bs[i], bs[i+j] = bs[i+j], bs[i]
		}
	}
	return bs
}

// relateDecided relates a field that is present or absent to one that must be alike.
func relateDecided(a, b *types.RowField, relate func(a, b *types.Type) *Error) *Error {
	if a.Kind != b.Kind || (a.Arg == nil) != (b.Arg == nil) {
		return clash()
	}
	if a.Arg == nil {
		return nil
	}
	return relate(a.Arg, b.Arg)
}

func sameConstant(a, b *types.Type) bool {
	return a.Kind == types.Constr && b.Kind == types.Constr && len(a.Args) == 0 && len(b.Args) == 0 && a.Path.Same(b.Path)
}

// sameInjectiveAbbreviation reports whether a and b apply one abbreviation, and are equal only if their arguments are.
func (c *comparison) sameInjectiveAbbreviation(a, b *types.Type) bool {
	if a.Kind != types.Constr || b.Kind != types.Constr || !a.Path.Same(b.Path) || a.Path.IsPredefined() {
		return false
	}
	decl := c.env.FindType(a.Path)
	return decl != nil && decl.Manifest != nil && len(decl.Variance) == len(a.Args) && types.ArePlainParams(decl.Params) &&
		!slices.ContainsFunc(decl.Variance, func(v types.Variance) bool { return !v.Has(types.Inj) })
}

// pairwise returns the first failure of relate on the corresponding members of two lists.
func pairwise(as, bs []*types.Type, relate func(a, b *types.Type) *Error) *Error {
	if len(as) != len(bs) {
		return clash()
	}
	for i, a := range as {
		if err := relate(a, bs[i]); err != nil {
			return err
		}
	}
	return nil
}

// each returns the first failure of check on the members of list.
func each(list []*types.Type, check func(*types.Type) *Error) *Error {
	for _, t := range list {
		if err := check(t); err != nil {
			return err
		}
	}
	return nil
}

// eachChild returns the first failure of check on the children of t.
func eachChild(t *types.Type, check func(*types.Type) *Error) (err *Error) {
	t.EachChild(func(child *types.Type) {
		if err == nil {
			err = check(child)
		}
	})
	return err
}

// pairSet remembers the pairs of nodes that a comparison has met.
type pairSet struct {
	count int
	few   [8]Pair
	many  map[Pair]struct{}
}

func (s *pairSet) has(a, b *types.Type) bool {
	_, found := s.many[Pair{a, b}]
	return found || slices.Contains(s.few[:s.count], Pair{a, b})
}

// add reports whether the pair is new.
func (s *pairSet) add(a, b *types.Type) bool {
	switch {
	case s.has(a, b):
		return false
	case s.count < len(s.few):
		s.few[s.count] = Pair{a, b}
		s.count++
	case s.many == nil:
		s.many = map[Pair]struct{}{{a, b}: {}}
	default:
		s.many[Pair{a, b}] = struct{}{}
	}
	return true
}
