package exprs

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

// Variable is a name that a pattern binds.
type Variable struct {
	Ident *types.Ident
	Type  *types.Type
	Span  source.Span
	Attrs ast.Attributes
	// IsAlias marks a name bound by "as", and IsModule one bound by (module M).
	IsAlias, IsModule bool
	// value is the variable's description, once it is in an environment.
	value *types.Value
}

// A nameTable gives each name of a pattern one identifier, whichever alternatives bind it.
type nameTable struct {
	entries []nameEntry
	// index is built once there are too many entries to scan.
	index map[string]int
}

type nameEntry struct {
	ident *types.Ident
	// bound says that the alternative being checked binds the name.
	bound bool
}

// find returns the entry for name, or nil.
func (t *nameTable) find(name string) *nameEntry {
	if t.index != nil {
		if i, ok := t.index[name]; ok {
			return &t.entries[i]
		}
		return nil
	}
	for i := range t.entries {
		if t.entries[i].ident.Name == name {
			return &t.entries[i]
		}
	}
	return nil
}

func (t *nameTable) add(ident *types.Ident) *nameEntry {
	const scanLimit = 16
	t.entries = append(t.entries, nameEntry{ident: ident})
	if len(t.entries) > scanLimit {
		if t.index == nil {
			t.index = map[string]int{}
		}
		for i := len(t.index); i < len(t.entries); i++ {
			t.index[t.entries[i].ident.Name] = i
		}
	}
	return &t.entries[len(t.entries)-1]
}

// bind records v as the variable called name, and returns its identifier.
func (p *patternChecker) bind(name string, v Variable) *types.Ident {
	entry := p.names.find(name)
	switch {
	case entry == nil && v.IsModule:
		entry = p.names.add(p.ctx.NewScopedIdent(name, p.moduleScope))
	case entry == nil:
		entry = p.names.add(p.ctx.NewIdent(name))
	case entry.bound:
		diag.Failf(v.Span, "The name %s is bound twice here", name)
	}
	entry.bound, v.Ident = true, entry.ident
	p.bound = append(p.bound, v)
	return v.Ident
}

// setBound marks variables as bound, or not, by the alternative being checked.
func (p *patternChecker) setBound(variables []Variable, bound bool) {
	for _, v := range variables {
		p.names.find(v.Ident.Name).bound = bound
	}
}

// requireSameVariables checks that two alternatives of the or-pattern at span bind the same names at the same types.
func (p *patternChecker) requireSameVariables(span source.Span, left, right []Variable) {
	byName := func(a, b Variable) int { return strings.Compare(a.Ident.Name, b.Ident.Name) }
	left, right = slices.SortedFunc(slices.Values(left), byName), slices.SortedFunc(slices.Values(right), byName)
	for i := range max(len(left), len(right)) {
		switch {
		case i == len(right) || i < len(left) && byName(left[i], right[i]) < 0:
			failOneSided(span, left[i], right)
		case i == len(left) || left[i].Ident != right[i].Ident:
			failOneSided(span, right[i], left)
		}
		_ = unify.EnforceLevel(p.Env, left[i].Type)
		if err := unify.Unify(p.Env, left[i].Type, right[i].Type); err != nil {
			diag.Fail(printer.Mismatch(p.Env, span, err,
				"On the left of this or-pattern, "+left[i].Ident.Name+" has type",
				"but on the right it has type"))
		}
	}
}

func failOneSided(span source.Span, v Variable, others []Variable) {
	names := make([]string, len(others))
	for i, other := range others {
		names[i] = other.Ident.Name
	}
	diag.Fail(diag.Errorf(span, "The name %s is bound on only one side of this or-pattern", v.Ident.Name).
		WithHint(diag.DidYouMean(v.Ident.Name, names)))
}

// addValues binds those of variables that are values.
func addValues(e *env.Env, variables []Variable) *env.Env {
	for i := range variables {
		if v := &variables[i]; !v.IsModule {
			v.value = &types.Value{Info: types.Info{Span: v.Span, Alerts: env.AlertsOf(v.Attrs)}, Type: v.Type}
			e = e.AddValue(v.Ident, v.value)
		}
	}
	return e
}

// addModules binds those of variables that are modules. Their types must be known by now.
func (c *Checker) addModules(e *env.Env, variables []Variable) *env.Env {
	for _, v := range variables {
		if v.IsModule {
			signature := c.UnpackedType(e, v.Span, c.ctx.Instance(v.Type))
			decl := &types.ModuleDecl{Info: types.Info{Span: v.Span}, Type: signature}
			e.Track(v.Ident.Name, decl)
			e = e.Add(v.Ident, decl)
		}
	}
	return e
}

// UnpackedType returns the module type of a first-class module of type t.
func (c *Checker) UnpackedType(e *env.Env, span source.Span, t *types.Type) types.ModuleType {
	pkg := c.packageType(e, span, t, "Only a first-class module can be unpacked, and this has type")
	if len(unify.FreeVars(nil, pkg.Args...)) > 0 {
		diag.Failf(span, "This module cannot be unpacked while its type has variables: %s", printer.Type(e, t))
	}
	return c.Modules.PackageSignature(e, span, pkg)
}

// packageType expands t to a Package, or fails with complaint.
func (c *Checker) packageType(e *env.Env, span source.Span, t *types.Type, complaint string) *types.Type {
	pkg := unify.Expand(e, t)
	if pkg.Kind == types.Var {
		c.noteGuess(true)
		diag.Fail(diag.Errorf(span, "The module type of this first-class module is not known here.").
			WithHint("Give its module type, as in (module M : S)."))
	} else if pkg.Kind != types.Package {
		diag.Failf(span, "%s %s", complaint, printer.Type(e, t))
	}
	return pkg
}
