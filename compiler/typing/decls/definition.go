package decls

import (
	"slices"

	"caravan/compiler/ast"
	"caravan/compiler/diag"
	"caravan/compiler/types"
	"caravan/compiler/typing/annot"
	"caravan/compiler/typing/env"
	"caravan/compiler/typing/printer"
	"caravan/compiler/typing/unify"
)

// maxBlockConstructors is the number of tags below those that the runtime reserves.
const maxBlockConstructors = 244

// definition translates one clause of a type definition. The result is not yet generalised.
func (c *Checker) definition(e *env.Env, id *types.Ident, syntax *ast.TypeDecl) *types.TypeDecl {
	defer e.Reporter.Restore(e.Reporter.Enter(syntax.Attrs))
	c.vars.Reset()
	e.Ctx.Enter()
	decl := &types.TypeDecl{Info: env.InfoOf(syntax), Params: c.params(e, syntax.Params), Private: syntax.Private}
	decl.Variance = types.UnknownVariances(decl.Arity(), false)
	equations := c.equations(e, syntax.Constraints)
	unboxed, byDefault := unboxing(syntax)
	decl.UnboxedByDefault = byDefault

	switch syntax.Kind {
	case ast.OpenKind:
		decl.Kind = types.OpenType
	case ast.VariantKind:
		decl.Kind, decl.Unboxed = types.VariantType, unboxed
		decl.Constructors = c.constructors(e, id.Path(), syntax)
	case ast.RecordKind:
		decl.Kind, decl.Labels = types.RecordType, c.labels(e, syntax.Labels, true, nil)
		if unboxed {
			decl.Layout.Kind = types.UnboxedRecord
		} else if !slices.ContainsFunc(decl.Labels, func(label *types.LabelDecl) bool { return !isFloat(e, label.Type) }) {
			decl.Layout.Kind = types.FloatRecord
		}
	}
	if syntax.Manifest != nil {
		decl.Manifest = c.vars.Type(e, syntax.Manifest, !isPrivateRow(syntax))
	}
	solve(e, equations)
	e.Ctx.Leave()
	if isPrivateRow(syntax) {
		row, _ := e.TypeNamed(id.Name + types.RowSuffix)
		closePrivateRow(e, syntax.Span, row, decl)
	}
	return decl
}

func (c *Checker) params(e *env.Env, written []ast.TypeParam) []*types.Type {
	params := make([]*types.Type, len(written))
	for i, param := range written {
		params[i] = c.vars.Param(e, param.Type)
	}
	return params
}

// equation is a translated "constraint" clause.
type equation struct {
	syntax      *ast.TypeEquation
	left, right *types.Type
}

func (c *Checker) equations(e *env.Env, written []ast.TypeEquation) []equation {
	var equations []equation
	for i := range written {
		syntax := &written[i]
		equations = append(equations, equation{syntax, c.vars.Type(e, syntax.Left, false), c.vars.Type(e, syntax.Right, false)})
	}
	return equations
}

func solve(e *env.Env, equations []equation) {
	for _, equation := range equations {
		if err := unify.Unify(e, equation.left, equation.right); err != nil {
			diag.Fail(printer.Mismatch(e, equation.syntax.Span, err, inconsistentConstraints, "with"))
		}
	}
}

const inconsistentConstraints = "This constraint cannot hold: it equates"

func (c *Checker) constructors(e *env.Env, path *types.Path, syntax *ast.TypeDecl) []*types.ConstructorDecl {
	constructors := make([]*types.ConstructorDecl, len(syntax.Constructors))
	seen := make(map[string]bool, len(constructors))
	blocks := 0
	for i, written := range syntax.Constructors {
		if seen[written.Name.Text] {
			diag.Failf(written.Name.Span, "This type has a constructor %s already", written.Name.Text)
		}
		seen[written.Name.Text] = true
		if written.Result != nil && len(syntax.Constraints) > 0 {
			e.Reporter.Warnf(diag.ConstraintOnGadt, syntax.Constraints[0].Span, "this constraint has no effect on the constructors that give their own result type.")
		}
		constructors[i] = c.constructor(e, path, written)
		if !constructors[i].IsConstant() {
			blocks++
		}
	}
	if blocks > maxBlockConstructors {
		diag.Failf(syntax.Span, "A type can have at most %d constructors with arguments", maxBlockConstructors)
	}
	return constructors
}

// constructor translates a constructor of the type at path.
func (c *Checker) constructor(e *env.Env, path *types.Path, syntax *ast.ConstructorDecl) *types.ConstructorDecl {
	defer e.Reporter.Restore(e.Reporter.Enter(syntax.Attrs))
	decl := &types.ConstructorDecl{Info: env.InfoOf(syntax), Name: syntax.Name.Text}
	if syntax.Result == nil {
		c.arguments(e, decl, syntax, true, nil)
		return decl
	}

	// A GADT constructor has variables of its own.
	defer c.vars.Narrow()()
	c.vars.Reset()
	var univars annot.Univars
	quantified := len(syntax.Vars) > 0
	if quantified {
		e.Ctx.Enter()
		univars = c.vars.NewUnivars(syntax.Vars)
	}
	c.arguments(e, decl, syntax, quantified, univars)
	decl.Result = c.vars.TypeWith(e, syntax.Result, quantified, univars)
	if !decl.Result.Is(path) {
		p := printer.New(e)
		diag.Failf(syntax.Result.Loc(), "The result of this constructor is %s\nbut it should be an instance of the type %s", p.Type(decl.Result), p.Path(path))
	}
	if quantified {
		e.Ctx.Leave()
		decl.EachType(e.Ctx.Generalize)
		c.vars.InstanceUnivars(e, syntax.Span, univars)
		decl.EachType(func(t *types.Type) { _ = unify.EnforceLevel(e, t) })
	}
	return decl
}

func (c *Checker) arguments(e *env.Env, decl *types.ConstructorDecl, syntax *ast.ConstructorDecl, closed bool, univars annot.Univars) {
	if syntax.Record != nil {
		decl.Record = c.labels(e, syntax.Record, closed, univars)
	}
	for _, arg := range syntax.Args {
		decl.Args = append(decl.Args, c.vars.TypeWith(e, arg, closed, univars))
	}
}

func (c *Checker) labels(e *env.Env, written []*ast.LabelDecl, closed bool, univars annot.Univars) []*types.LabelDecl {
	labels := make([]*types.LabelDecl, len(written))
	seen := make(map[string]bool, len(labels))
	for i, syntax := range written {
		if seen[syntax.Name.Text] {
			diag.Failf(syntax.Name.Span, "This record has a field %s already", syntax.Name.Text)
		}
		seen[syntax.Name.Text] = true
		saved := e.Reporter.Enter(syntax.Attrs)
		t := c.vars.TypeWith(e, syntax.Type, closed, univars).Repr()
		e.Reporter.Restore(saved)
		if t.Kind == types.Poly && len(t.Univars()) == 0 {
			t = t.Body()
		}
		labels[i] = &types.LabelDecl{Info: env.InfoOf(syntax), Name: syntax.Name.Text, Mutable: syntax.Mutable, Type: t}
	}
	return labels
}

func isFloat(e *env.Env, t *types.Type) bool {
	representation := unify.UnboxedRepresentation(e, t)
	return representation != nil && representation.Is(types.FloatPath)
}

// unboxing reports whether a type is unboxed, and whether it could be but has no attribute to say.
func unboxing(syntax *ast.TypeDecl) (unboxed, byDefault bool) {
	unboxed, boxed := syntax.Attrs.Has("unboxed"), syntax.Attrs.Has("boxed")
	obstacle := unboxingObstacle(syntax)
	switch {
	case unboxed && boxed:
		diag.Failf(syntax.Span, "[@@boxed] and [@@unboxed] contradict each other.")
	case unboxed && obstacle != "":
		diag.Failf(syntax.Span, "[@@unboxed] needs a type that wraps exactly one immutable value, but %s.", obstacle)
	}
	return unboxed, obstacle == "" && !unboxed && !boxed
}

func unboxingObstacle(syntax *ast.TypeDecl) string {
	fields := syntax.Labels
	switch syntax.Kind {
	case ast.AbstractKind:
		return "it is abstract"
	case ast.OpenKind:
		return "it is extensible"
	case ast.VariantKind:
		if len(syntax.Constructors) != 1 {
			return "it does not have exactly one constructor"
		}
		only := syntax.Constructors[0]
		if len(only.Args)+len(only.Record) != 1 {
			return "its constructor does not have exactly one argument"
		}
		fields = only.Record
	}
	switch {
	case len(fields) > 1:
		return "it has more than one field"
	case len(fields) == 1 && fields[0].Mutable:
		return "it is mutable"
	}
	return ""
}
