package unify

import (
	"slices"
	"strings"

	"caravan/compiler/types"
	"caravan/compiler/typing/env"
)

// constraintOf returns what a Package says of the type called name, in a constraint or
// in its module type. It is nil if there is nothing; then abstract says that there could be.
func constraintOf(e *env.Env, pkg *types.Type, name string) (t *types.Type, abstract bool) {
	if i := slices.Index(pkg.ConstraintNames(), name); i >= 0 {
		return pkg.Args[i], false
	}
	module := e.Ctx.NewIdent("Package")
	inner := e.Add(module, &types.ModuleDecl{Type: &types.NamedModuleType{Path: pkg.Path}})
	path := module.Path()
	for component := range strings.SplitSeq(name, ".") {
		path = path.Dot(component)
	}
	decl := inner.FindType(path)
	switch {
	case decl == nil:
		return nil, true
	case decl.Arity() > 0 || decl.Kind != types.AbstractType || decl.Private:
		return nil, false
	case decl.Manifest == nil:
		return nil, true
	}
	t, stuck := Nondep(inner, module.Same, decl.Manifest)
	if stuck != nil {
		return nil, true
	}
	return e.Ctx.At(pkg.Level).Instance(t), false
}

// pairConstraints pairs what two Packages say of the types that either constrains.
// If lenient, b may leave a type abstract.
func pairConstraints(e *env.Env, a, b *types.Type, lenient bool) (as, bs []*types.Type, ok bool) {
	names := slices.Concat(a.ConstraintNames(), b.ConstraintNames())
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		ofA, _ := constraintOf(e, a, name)
		ofB, abstract := constraintOf(e, b, name)
		if ofA == nil || ofB == nil && (!lenient || !abstract) {
			return nil, nil, false
		}
		if ofB != nil {
			as, bs = append(as, ofA), append(bs, ofB)
		}
	}
	return as, bs, true
}

func samePackagePath(e *env.Env, a, b *types.Type) bool {
	return a.Path.Same(b.Path) || e.NormalizeModuleTypePath(a.Path).Same(e.NormalizeModuleTypePath(b.Path))
}

func includesPackage(e *env.Env, sub, super *types.Type) bool {
	return e.Hooks.PackageSubtype != nil && e.Hooks.PackageSubtype(e, sub, super)
}

// relatePackages relates the constraints of two Packages, whose module types must be equivalent.
func (c *comparison) relatePackages(a, b *types.Type, relate func(a, b *types.Type) *Error) *Error {
	as, bs, ok := pairConstraints(c.env, a, b, false)
	if !ok {
		return clash()
	}
	if err := pairwise(as, bs, relate); err != nil {
		return err
	}
	if samePackagePath(c.env, a, b) || includesPackage(c.env, a, b) && includesPackage(c.env, b, a) {
		return nil
	}
	return clash()
}
